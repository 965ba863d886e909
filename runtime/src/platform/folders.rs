//! A user's standard folders.

use super::{SYSTEM, System};
use crate::util::variable;
use std::io;
use std::path::PathBuf;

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
