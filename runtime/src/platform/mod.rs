//! All that differs between operating systems.

use crate::util::variable;
use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

/// Other kinds of Unix follow Linux's conventions.
pub const SYSTEM: System = match (cfg!(windows), cfg!(target_os = "macos")) {
    (true, _) => System::Windows,
    (_, true) => System::MacOs,
    _ => System::Linux,
};

/// A user's standard folders, as `variable` describes them.
#[derive(Clone, Copy)]
pub struct Folders {
    pub system: System,
    pub variable: fn(&str) -> Option<String>,
}

impl Folders {
    pub const CURRENT: Self = Self { system: SYSTEM, variable };

    pub fn named(self, name: &str) -> Option<PathBuf> {
        (self.variable)(name).map(PathBuf::from)
    }

    pub fn home(self) -> io::Result<PathBuf> {
        let home = self.named(if self.system == System::Windows { "USERPROFILE" } else { "HOME" });
        home.or_else(std::env::home_dir)
            .ok_or_else(|| io::Error::other("there is no home folder; set HOME"))
    }

    /// The folder in a variable, or else one below the home folder. macOS has one for everything.
    fn application_data(self, variable: &str, below_home: &str) -> io::Result<PathBuf> {
        match self.system {
            System::MacOs => Ok(self.home()?.join("Library/Application Support")),
            _ => self.named(variable).map_or_else(|| Ok(self.home()?.join(below_home)), Ok),
        }
    }

    fn state(self) -> io::Result<PathBuf> {
        // Honoured everywhere, so that a test can keep out of the real one.
        let chosen = self.named("XDG_STATE_HOME").filter(|folder| folder.is_absolute());
        match (chosen, self.system) {
            (Some(folder), _) => Ok(folder),
            (None, System::Linux) => Ok(self.home()?.join(".local/state")),
            (None, _) => self.application_data("LOCALAPPDATA", "AppData/Local"),
        }
    }

    pub fn configuration(self) -> io::Result<PathBuf> {
        match self.system {
            System::Windows => self.application_data("APPDATA", "AppData/Roaming"),
            _ => self.application_data("XDG_CONFIG_HOME", ".config"),
        }
    }
}

/// Where the server of this name keeps its state for the current user: under `XDG_STATE_HOME`, or
/// else the system's usual place. The folder may not exist yet, and `confirmations` in it is taken.
///
/// ```
/// assert!(toolcharter_runtime::state_folder("notes")?.ends_with("notes"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn state_folder(server: &str) -> io::Result<PathBuf> {
    Ok(Folders::CURRENT.state()?.join(server))
}

/// The command that opens an address for the person, where there is a desktop.
pub fn browser() -> Option<Command> {
    let words = match (variable("BROWSER"), SYSTEM) {
        (Some(chosen), _) if chosen == "none" => return None,
        (Some(chosen), _) => vec![chosen],
        _ if variable("SSH_CONNECTION").is_some() && SYSTEM != System::Linux => return None,
        (_, System::MacOs) => vec!["open".into()],
        (_, System::Windows) => vec!["rundll32".into(), "url.dll,FileProtocolHandler".into()],
        (_, System::Linux) => {
            variable("DISPLAY").or(variable("WAYLAND_DISPLAY")).map(|_| vec!["xdg-open".into()])?
        }
    };
    let mut command = Command::new(&words[0]);
    // What it prints could hold the address, and the client reads our output.
    command.args(&words[1..]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    Some(command)
}

/// Creates a folder, and those above it, for this user only.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    os::private_folder(DirBuilder::new().recursive(true)).create(path)?;
    os::restrict(path)
}

/// Creates a file that does not exist yet, for this user only.
pub fn create_private_file(path: &Path) -> io::Result<File> {
    os::private_file(OpenOptions::new().write(true).create_new(true)).open(path)
}

pub use os::{take_stdio, termination};

#[cfg(unix)]
mod os {
    use super::*;
    use std::os::fd::AsFd;
    use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
    use tokio::signal::unix::{SignalKind, signal};

    pub fn private_folder(builder: &mut DirBuilder) -> &mut DirBuilder {
        builder.mode(0o700)
    }

    pub fn private_file(options: &mut OpenOptions) -> &mut OpenOptions {
        options.mode(0o600)
    }

    pub fn restrict(folder: &Path) -> io::Result<()> {
        std::fs::set_permissions(folder, PermissionsExt::from_mode(0o700))
    }

    /// Takes stdin and stdout for the protocol. What anything else prints goes to stderr, and what
    /// it reads is empty.
    pub fn take_stdio() -> io::Result<(File, File)> {
        let (input, output) =
            (io::stdin().as_fd().try_clone_to_owned()?, io::stdout().as_fd().try_clone_to_owned()?);
        rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
        rustix::stdio::dup2_stdout(io::stderr())?;
        Ok((input.into(), output.into()))
    }

    /// Listens, from this call on, for the request to stop.
    pub fn termination() -> io::Result<impl Future<Output = ()>> {
        let (mut terminate, mut interrupt) =
            (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
        Ok(async move {
            crate::util::unless(terminate.recv(), interrupt.recv()).await;
        })
    }
}

#[cfg(windows)]
#[allow(unsafe_code)]
mod os {
    use super::*;
    use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle, RawHandle};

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
}
