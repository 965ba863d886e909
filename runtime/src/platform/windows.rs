//! Private files, the standard streams and signals, on Windows.

#![allow(unsafe_code)]

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle, RawHandle};
use std::path::Path;

// A user's own folders pass their access list on to what is created in them.
pub fn private_folder(builder: &mut DirBuilder) -> &mut DirBuilder {
    builder
}

pub fn private_file(options: &mut OpenOptions) -> &mut OpenOptions {
    options
}

pub fn restrict(_folder: &Path) -> io::Result<()> {
    Ok(())
}

#[link(name = "kernel32")]
unsafe extern "system" {
    fn SetStdHandle(which: i32, handle: RawHandle) -> i32;
}

pub fn take_stdio() -> io::Result<(File, File)> {
    const STD_INPUT_HANDLE: i32 = -10;
    const STD_OUTPUT_HANDLE: i32 = -11;
    let input = io::stdin().as_handle().try_clone_to_owned()?;
    let output = io::stdout().as_handle().try_clone_to_owned()?;
    let nothing = File::open("NUL")?.into_raw_handle();
    for (which, handle) in
        [(STD_INPUT_HANDLE, nothing), (STD_OUTPUT_HANDLE, io::stderr().as_raw_handle())]
    {
        // SAFETY: both handles stay open for the life of the process.
        if unsafe { SetStdHandle(which, handle) } == 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok((input.into(), output.into()))
}

pub fn termination() -> io::Result<impl Future<Output = ()>> {
    let (mut close, mut interrupt) =
        (tokio::signal::windows::ctrl_close()?, tokio::signal::windows::ctrl_c()?);
    Ok(async move {
        crate::util::unless(close.recv(), interrupt.recv()).await;
    })
}

/// Windows has no such limit for sockets.
#[cfg(feature = "http")]
pub fn raise_open_file_limit(wanted: usize) -> usize {
    wanted
}
