//! The queries and changes of sessions, pins and principles.

use crate::failure::Failure;
use crate::spec::{Principle, Session};
use rusqlite::{Connection, OptionalExtension, Row};

/// The store within one transaction.
#[derive(Clone, Copy)]
pub struct Tables<'a>(pub(super) &'a Connection);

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

    pub fn principle(self, name: &str) -> Result<Principle, Failure> {
        let query = "SELECT text FROM principles WHERE name = ?";
        let text = self.0.query_row(query, [name], |row| row.get(0)).optional()?;
        Ok(Principle { name: name.into(), text: text.ok_or(Failure::PrincipleNotFound)? })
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
