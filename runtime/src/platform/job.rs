//! Ties a program, and all that it starts, to the server's life, on Windows.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::ptr::null;
use tokio::process::{Child, Command};

/// Dropping it ends the tree: it is the only handle of the tree's job.
pub struct Tether {
    _job: OwnedHandle,
}

/// `JOBOBJECT_BASIC_LIMIT_INFORMATION`.
#[repr(C)]
#[derive(Default)]
struct BasicLimits {
    times: [i64; 2],
    flags: u32,
    working_set: [usize; 2],
    processes: u32,
    affinity: usize,
    classes: [u32; 2],
}

/// `JOBOBJECT_EXTENDED_LIMIT_INFORMATION`.
#[repr(C)]
#[derive(Default)]
struct Limits {
    basic: BasicLimits,
    counters: [u64; 6],
    memory: [usize; 4],
}

#[link(name = "kernel32")]
unsafe extern "system" {
    fn CreateJobObjectW(attributes: *const c_void, name: *const u16) -> RawHandle;
    fn SetInformationJobObject(job: RawHandle, class: i32, data: *const Limits, size: u32) -> i32;
    fn AssignProcessToJobObject(job: RawHandle, process: RawHandle) -> i32;
}

pub fn spawn_tethered(mut command: Command) -> io::Result<(Child, Tether)> {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    const EXTENDED_LIMITS: i32 = 9;
    const KILL_ON_JOB_CLOSE: u32 = 0x2000;
    let basic = BasicLimits { flags: KILL_ON_JOB_CLOSE, ..BasicLimits::default() };
    let limits = Limits { basic, ..Limits::default() };
    let succeeded = |is_done: bool| if is_done { Ok(()) } else { Err(io::Error::last_os_error()) };
    // SAFETY: the job's handle is new and checked, the size is that of `limits`, and `child` keeps
    // its own handle open.
    unsafe {
        let job = CreateJobObjectW(null(), null());
        succeeded(!job.is_null())?;
        let job = OwnedHandle::from_raw_handle(job);
        let (handle, size) = (job.as_raw_handle(), size_of::<Limits>() as u32);
        succeeded(SetInformationJobObject(handle, EXTENDED_LIMITS, &limits, size) != 0)?;
        let child = command.creation_flags(CREATE_NO_WINDOW).kill_on_drop(true).spawn()?;
        // It fails for a program that has ended already.
        child.raw_handle().map(|process| AssignProcessToJobObject(handle, process));
        Ok((child, Tether { _job: job }))
    }
}
