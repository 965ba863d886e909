//! A user's standard folders.

use super::{SYSTEM, System};
use crate::util::variable;
use etcetera::base_strategy::{Apple, BaseStrategy, Windows, Xdg};
use std::io;
use std::path::PathBuf;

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

fn state_home(system: System) -> io::Result<PathBuf> {
    // Honoured on every system, so that a test can keep out of the real folder.
    let chosen = variable("XDG_STATE_HOME").map(PathBuf::from);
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
/// else the system's usual place. The folder may not exist yet, and `confirmations` in it is taken.
///
/// ```
/// assert!(toolcharter_runtime::state_folder("notes")?.ends_with("notes"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn state_folder(server: &str) -> io::Result<PathBuf> {
    Ok(state_home(SYSTEM)?.join(server))
}
