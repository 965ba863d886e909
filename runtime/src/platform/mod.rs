//! All that differs between operating systems.

mod command;
mod folders;
pub mod memory;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
#[cfg(feature = "commands")]
#[cfg_attr(unix, path = "keeper.rs")]
#[cfg_attr(windows, path = "job.rs")]
mod tether;
pub mod threads;

pub use command::own_command;
pub use folders::{configuration_folder, home_folder, packaged_configuration_folder, state_folder};
#[cfg(feature = "http")]
pub use os::raise_open_file_limit;
pub use os::{take_stdio, termination};
#[cfg(feature = "commands")]
pub use tether::{Tether, spawn_tethered};

use crate::util::variable;
use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::path::Path;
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

/// Returns whether a browser could be started.
pub fn open_in_browser(url: &str) -> bool {
    let Some(mut opener) = browser().and_then(|mut browser| browser.arg(url).spawn().ok()) else {
        return false;
    };
    // A browser that was not running yet exits only when the person closes it.
    let _ = std::thread::Builder::new().spawn(move || opener.wait());
    true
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

/// Opens a file to add to its end. A new one is for this user only.
pub fn append_to_private_file(path: &Path) -> io::Result<File> {
    os::private_file(OpenOptions::new().append(true).create(true)).open(path)
}

/// Creates a file that does not exist yet, for this user only.
pub fn create_private_file(path: &Path) -> io::Result<File> {
    os::private_file(OpenOptions::new().write(true).create_new(true)).open(path)
}
