//! A user's standard folders.

use super::{SYSTEM, System};
use crate::util::variable;
use etcetera::base_strategy::{Apple, BaseStrategy, Windows, Xdg};
use std::io;
use std::path::PathBuf;

pub(super) const STATE_HOME: &str = "XDG_STATE_HOME";

fn no_home(_: etcetera::HomeDirError) -> io::Error {
    io::Error::other("there is no home folder; set HOME")
}

pub fn home_folder() -> io::Result<PathBuf> {
    etcetera::home_dir().map_err(no_home)
}

/// Where desktop programs keep their configuration on `system`.
pub fn configuration_folder(system: System) -> io::Result<PathBuf> {
    let folder = match system {
        System::Linux => Xdg::new().map(|folders| folders.config_dir()),
        System::MacOs => Apple::new().map(|folders| folders.data_dir()),
        System::Windows => Windows::new().map(|folders| folders.config_dir()),
    };
    folder.map_err(no_home)
}

/// The same for a program from the Windows store, if it is installed. Windows gives such a program
/// a folder of its own in place of `%APPDATA%`.
pub fn packaged_configuration_folder(system: System, program: &str) -> Option<PathBuf> {
    let local = Windows::new().ok().filter(|_| system == System::Windows)?.cache_dir();
    let packages = std::fs::read_dir(local.join("Packages")).ok()?.flatten();
    // A package is named for its program and its publisher.
    let start = format!("{program}_");
    let own = packages.filter(|package| package.file_name().to_string_lossy().starts_with(&start));
    let folders = own.map(|package| package.path().join("LocalCache/Roaming"));
    folders.filter(|folder| folder.join(program).is_dir()).min()
}

pub(super) fn state_home(system: System) -> io::Result<PathBuf> {
    // Honoured on every system, so that a test can keep out of the real folder.
    let chosen = variable(STATE_HOME).map(PathBuf::from);
    if let Some(folder) = chosen.filter(|folder| folder.is_absolute()) {
        return Ok(folder);
    }
    let folder = match system {
        System::Linux => {
            Xdg::new().map(|folders| folders.state_dir().unwrap_or(folders.data_dir()))
        }
        System::MacOs => Apple::new().map(|folders| folders.data_dir()),
        // This is `%LOCALAPPDATA%`, which does not roam between machines.
        System::Windows => Windows::new().map(|folders| folders.cache_dir()),
    };
    folder.map_err(no_home)
}

/// Where the server of this name keeps its state for the current user: under `XDG_STATE_HOME`, or
/// else the system's usual place. The folder may not exist yet. In it, `confirmations` and the names
/// that start with `toolcharter-` are taken.
///
/// ```
/// assert!(toolcharter_runtime::state_folder("notes")?.ends_with("notes"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn state_folder(server: &str) -> io::Result<PathBuf> {
    Ok(state_home(SYSTEM)?.join(server))
}
