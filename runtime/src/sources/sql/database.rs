//! What a statement needs of a database, and the one that `server.yaml` names.

use super::rows::Rows;
use crate::call::Denial;
use crate::settings::Settings;
use crate::util::{BoxFuture, StartError};
use serde_json::Value;
use std::sync::Arc;
use toolcharter_common::manifest::{DatabaseKind, Manifest, Statement};
use toolcharter_common::template::Scope;

pub const WAIT_FOR_A_LOCK: std::time::Duration = std::time::Duration::from_secs(3);

pub type Done<'a, T> = BoxFuture<'a, Result<T, Denial>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// The database itself refuses any change.
    Read,
    Write,
}

pub trait Database: Send + Sync {
    /// With [`Access::Write`], a transaction begins. `call_seconds` is the limit of the call.
    fn connect(&self, access: Access, call_seconds: usize) -> Done<'_, Box<dyn Session>>;
}

/// One connection. Dropping it rolls back, and dropping a future cancels its statement.
pub trait Session: Send + Sync {
    /// Streams the answer into `rows`. A read is enforced within a writing session too.
    fn run<'a>(
        &'a self,
        statement: &'a Statement,
        values: Vec<Value>,
        access: Access,
        rows: Rows,
    ) -> Done<'a, Rows>;

    /// Prepares the statement without running it, and gives the names of its columns.
    fn columns<'a>(&'a self, statement: &'a Statement) -> Done<'a, Vec<String>>;

    /// Commits a write, and ends a read.
    fn finish(&self) -> Done<'_, ()>;
}

/// `None` for a spec without a `database`. Nothing is connected yet, so a server starts while its
/// database is down. No error repeats the address, which may hold a password.
pub fn open(
    manifest: &Manifest,
    settings: &Settings,
) -> Result<Option<Arc<dyn Database>>, StartError> {
    let Some(template) = &manifest.database else { return Ok(None) };
    let url = Scope::new(&Value::Null, &settings.all).prose(template).unwrap_or_default();
    let opened: Result<Arc<dyn Database>, String> = match DatabaseKind::of_url(&url) {
        #[cfg(feature = "sqlite")]
        Some(DatabaseKind::Sqlite) => {
            super::sqlite::Sqlite::new(url.trim(), &manifest.limits).map(|own| Arc::new(own) as _)
        }
        #[cfg(feature = "postgres")]
        Some(DatabaseKind::Postgres) => {
            super::postgres::Postgres::new(url.trim(), manifest).map(|own| Arc::new(own) as _)
        }
        #[cfg(not(all(feature = "sqlite", feature = "postgres")))]
        Some(kind) => Err(format!(
            "needs the feature `{}` of toolcharter-runtime, and this server was built without it",
            kind.feature()
        )),
        None => Err("must start with `sqlite:` or `postgres://`".into()),
    };
    opened.map(Some).map_err(|fault| {
        let is_read = |name: &str| template.reads.iter().any(|read| read.setting() == Some(name));
        let settings = manifest.settings.iter().filter(|setting| is_read(&setting.name));
        let checks: String = settings.map(|setting| format!("; check {}", setting.env)).collect();
        format!("the database's address {fault}{checks}").into()
    })
}
