//! Sessions and principles, in one SQLite file for each served folder.

mod tables;

pub use tables::Tables;

use crate::failure::Failure;
use rusqlite::{Connection, TransactionBehavior};
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Kept in SQLite's `user_version`. A store with a later one is left untouched.
pub const FORMAT_VERSION: i32 = 1;
const SCHEMA: &str = "
    CREATE TABLE sessions (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        description TEXT NOT NULL,
        created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
    );
    CREATE TABLE pins (
        id INTEGER PRIMARY KEY,
        session TEXT NOT NULL REFERENCES sessions (name) ON DELETE CASCADE,
        path TEXT NOT NULL,
        UNIQUE (session, path)
    );
    CREATE TABLE principles (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, text TEXT NOT NULL);
";
const WAIT_FOR_OTHER_WRITERS: Duration = Duration::from_secs(30);

pub struct Store {
    /// `None` for a user without a home.
    file: Option<PathBuf>,
}

impl Store {
    /// Touches no file: the first write creates the store.
    pub fn for_folder(folder: &Path) -> Self {
        let digest = Sha256::digest(folder.as_os_str().as_encoded_bytes());
        let key: String = digest[..12].iter().map(|byte| format!("{byte:02x}")).collect();
        let state = toolcharter_runtime::state_folder(env!("CARGO_PKG_NAME"));
        Self { file: state.ok().map(|state| state.join(format!("{key}.sqlite"))) }
    }

    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Reads one consistent state. Before the first write, that is an empty one.
    pub fn read<T>(&self, work: impl FnOnce(Tables) -> Result<T, Failure>) -> Result<T, Failure> {
        if let Some(file) = self.file().filter(|file| file.try_exists().unwrap_or(true)) {
            let mut connection = connect(file)?;
            let transaction = connection.transaction()?;
            if has_tables(&transaction)? {
                return work(Tables(&transaction));
            }
        }
        let empty = Connection::open_in_memory()?;
        empty.execute_batch(SCHEMA)?;
        work(Tables(&empty))
    }

    /// Saves all that `work` does, or nothing.
    pub fn write<T>(&self, work: impl FnOnce(Tables) -> Result<T, Failure>) -> Result<T, Failure> {
        let file = self
            .file()
            .ok_or_else(|| Failure::StoreUnavailable("Set XDG_STATE_HOME or HOME.".into()))?;
        create_private(file).map_err(|error| {
            Failure::StoreUnavailable(format!("Cannot write {}: {error}.", file.display()))
        })?;
        let mut connection = connect(file)?;
        // Taking the write lock first makes a second process wait, where upgrading would fail.
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if !has_tables(&transaction)? {
            transaction.execute_batch(SCHEMA)?;
            transaction.pragma_update(None, "user_version", FORMAT_VERSION)?;
        }
        let result = work(Tables(&transaction))?;
        transaction.commit()?;
        Ok(result)
    }
}

/// SQLite gives its journal the mode of the file.
fn create_private(file: &Path) -> std::io::Result<()> {
    // Closing any descriptor of the file drops the locks that this process's connections hold on
    // it. So an existing file is not opened, and no write connects while another thread creates it.
    static CREATING: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _alone = CREATING.lock();
    let (mut folders, mut options) = (std::fs::DirBuilder::new(), std::fs::File::options());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    folders.recursive(true).create(file.parent().unwrap_or(file))?;
    match options.write(true).create_new(true).open(file) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

fn connect(file: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(file)?;
    connection.busy_timeout(WAIT_FOR_OTHER_WRITERS)?;
    connection.pragma_update(None, "foreign_keys", true)?;
    Ok(connection)
}

fn has_tables(connection: &Connection) -> Result<bool, Failure> {
    match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
        0 => Ok(false),
        FORMAT_VERSION => Ok(true),
        other => Err(Failure::StoreUnavailable(format!(
            "The store has format version {other}, and this release reads {FORMAT_VERSION}. Update repo-context."
        ))),
    }
}
