//! Sessions and principles, in one SQLite file for each served folder.

use crate::failure::Failure;
use crate::spec::{Principle, Session};
use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior};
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

/// The store within one transaction.
#[derive(Clone, Copy)]
pub struct Tables<'a>(&'a Connection);

impl Tables<'_> {
    fn rows<T>(
        self,
        query: &str,
        values: &[&str],
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, Failure> {
        Ok(self
            .0
            .prepare(query)?
            .query_map(rusqlite::params_from_iter(values), read)?
            .collect::<Result<_, _>>()?)
    }

    /// Runs a statement that must change a row.
    fn change(self, statement: &str, values: &[&str], otherwise: Failure) -> Result<(), Failure> {
        if self.0.execute(statement, rusqlite::params_from_iter(values))? == 0 {
            Err(otherwise)
        } else {
            Ok(())
        }
    }

    pub fn session_names(self) -> Result<Vec<String>, Failure> {
        self.rows("SELECT name FROM sessions ORDER BY id", &[], |row| row.get(0))
    }

    pub fn sessions(self) -> Result<Vec<Session>, Failure> {
        self.session_names()?.iter().map(|name| self.session(name)).collect()
    }

    pub fn session(self, name: &str) -> Result<Session, Failure> {
        let query = "SELECT description, created FROM sessions WHERE name = ?";
        let found = self.0.query_row(query, [name], |row| row.try_into()).optional()?;
        let (description, created) = found.ok_or(Failure::SessionNotFound)?;
        let pinned_files =
            self.rows("SELECT path FROM pins WHERE session = ? ORDER BY id", &[name], |row| {
                row.get(0)
            })?;
        Ok(Session { name: name.into(), description, created, pinned_files })
    }

    pub fn create_session(self, name: &str, description: &str) -> Result<Session, Failure> {
        let statement = "INSERT OR IGNORE INTO sessions (name, description) VALUES (?, ?)";
        self.change(statement, &[name, description], Failure::SessionExists)?;
        self.session(name)
    }

    pub fn delete_session(self, name: &str) -> Result<Session, Failure> {
        let session = self.session(name)?;
        self.0.execute("DELETE FROM sessions WHERE name = ?", [name])?;
        Ok(session)
    }

    pub fn pin(self, session: &str, paths: &[String]) -> Result<Session, Failure> {
        self.session(session)?;
        for path in paths {
            self.0.execute(
                "INSERT OR IGNORE INTO pins (session, path) VALUES (?, ?)",
                [session, path],
            )?;
        }
        self.session(session)
    }

    pub fn unpin(self, session: &str, paths: &[String]) -> Result<Session, Failure> {
        let pinned = self.session(session)?.pinned_files;
        for path in paths {
            if !pinned.contains(path) {
                return Err(Failure::NotPinned(path.clone()));
            }
            self.0.execute("DELETE FROM pins WHERE session = ? AND path = ?", [session, path])?;
        }
        self.session(session)
    }

    pub fn principles(self) -> Result<Vec<Principle>, Failure> {
        let read = |row: &Row| Ok(Principle { name: row.get(0)?, text: row.get(1)? });
        self.rows("SELECT name, text FROM principles ORDER BY id", &[], read)
    }

    pub fn create_principle(self, principle: Principle) -> Result<Principle, Failure> {
        let statement = "INSERT OR IGNORE INTO principles (name, text) VALUES (?, ?)";
        self.change(statement, &[&principle.name, &principle.text], Failure::PrincipleExists)?;
        Ok(principle)
    }

    pub fn update_principle(self, principle: Principle) -> Result<Principle, Failure> {
        let statement = "UPDATE principles SET text = ?2 WHERE name = ?1";
        self.change(statement, &[&principle.name, &principle.text], Failure::PrincipleNotFound)?;
        Ok(principle)
    }

    pub fn delete_principle(self, name: String) -> Result<Principle, Failure> {
        let deleted =
            self.rows("DELETE FROM principles WHERE name = ? RETURNING text", &[&name], |row| {
                row.get(0)
            })?;
        Ok(Principle { name, text: deleted.into_iter().next().ok_or(Failure::PrincipleNotFound)? })
    }
}
