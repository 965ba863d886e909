//! SQLite. Each session opens the file anew, which is cheap, and also finds one that was replaced.

use super::database::{Access, Database, Done, Session, WAIT_FOR_A_LOCK};
use super::failure;
use super::rows::{self, Rows};
use crate::call::Denial;
use crate::util::lock;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::{Value as Bound, ValueRef};
use rusqlite::{Connection, Error, ErrorCode, OpenFlags, params_from_iter};
use serde_json::Value;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::limits::Limits;
use toolcharter_common::manifest::Statement;

/// How many of its instructions SQLite runs between two looks at whether it should stop.
const INSTRUCTIONS_BETWEEN_LOOKS: i32 = 10_000;
/// They only describe the database. Full-text search uses the last two itself.
const HARMLESS_PRAGMAS: [&str; 9] = [
    "table_info",
    "table_xinfo",
    "table_list",
    "index_list",
    "index_info",
    "index_xinfo",
    "foreign_key_list",
    "data_version",
    "page_size",
];

pub struct Sqlite {
    path: PathBuf,
    /// The limit `message_bytes`, on one value.
    longest_value: i32,
}

impl Sqlite {
    /// The error says what the address must be.
    pub fn new(url: &str, limits: &Limits) -> Result<Self, String> {
        let path = url.trim_start_matches("sqlite:");
        let path = std::path::absolute(path.strip_prefix("//").unwrap_or(path));
        let path = path.map_err(|_| "must name a file after `sqlite:`")?;
        Ok(Self { path, longest_value: limits.message_bytes.try_into().unwrap_or(i32::MAX) })
    }
}

impl Database for Sqlite {
    fn connect(&self, access: Access, _: usize) -> Done<'_, Box<dyn Session>> {
        let (path, longest_value) = (self.path.clone(), self.longest_value);
        Box::pin(blocking(move || {
            // A read opens it for writing too where it may, since only then can it roll back the
            // journal that a crash has left.
            let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
            let mut connection = Connection::open_with_flags(path, flags).map_err(denial)?;
            let is_stopped = Arc::new(AtomicBool::new(false));
            configure(&mut connection, access, longest_value, is_stopped.clone())
                .map_err(denial)?;
            Ok(
                Box::new(Opened {
                    connection: Arc::new(Mutex::new(connection)),
                    is_stopped,
                    access,
                }) as _,
            )
        }))
    }
}

fn configure(
    connection: &mut Connection,
    access: Access,
    longest_value: i32,
    is_stopped: Arc<AtomicBool>,
) -> Result<(), Error> {
    connection.busy_timeout(WAIT_FOR_A_LOCK)?;
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, longest_value)?;
    connection
        .progress_handler(INSTRUCTIONS_BETWEEN_LOOKS, Some(move || is_stopped.load(Relaxed)))?;
    connection.execute_batch(match access {
        Access::Read => "PRAGMA query_only = ON",
        // Taking the lock at once keeps what a preview sees from changing before the write.
        Access::Write => "PRAGMA foreign_keys = ON; BEGIN IMMEDIATE",
    })
}

/// Denies what reaches another file, changes the connection or ends its transaction. `VACUUM INTO`
/// attaches its file.
fn authorize(context: AuthContext) -> Authorization {
    match context.action {
        AuthAction::Pragma { pragma_name, pragma_value } => {
            let name = pragma_name.to_ascii_lowercase();
            let sets_a_size = name == "page_size" && pragma_value.is_some();
            match HARMLESS_PRAGMAS.contains(&&*name) && !sets_a_size {
                true => Authorization::Allow,
                false => Authorization::Deny,
            }
        }
        AuthAction::Attach { .. }
        | AuthAction::Detach { .. }
        | AuthAction::Transaction { .. }
        | AuthAction::Savepoint { .. } => Authorization::Deny,
        _ => Authorization::Allow,
    }
}

struct Opened {
    connection: Arc<Mutex<Connection>>,
    is_stopped: Arc<AtomicBool>,
    access: Access,
}

/// A statement may still be running on its thread, which closes the connection when it has stopped.
impl Drop for Opened {
    fn drop(&mut self) {
        self.is_stopped.store(true, Relaxed);
    }
}

impl Opened {
    /// Runs one of the spec's statements, on a thread of its own.
    fn guarded<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, Denial> + Send + 'static,
    ) -> Done<'_, T> {
        let connection = self.connection.clone();
        Box::pin(blocking(move || {
            let mut connection = lock(&connection);
            connection.authorizer(Some(authorize)).map_err(denial)?;
            let outcome = work(&connection);
            connection.authorizer(None::<fn(AuthContext) -> Authorization>).map_err(denial)?;
            outcome
        }))
    }
}

impl Session for Opened {
    fn run<'a>(
        &'a self,
        statement: &'a Statement,
        values: Vec<Value>,
        access: Access,
        mut rows: Rows,
    ) -> Done<'a, Rows> {
        let text = statement.text('?');
        self.guarded(move |connection| {
            let mut prepared = connection.prepare(&text).map_err(denial)?;
            // SQLite's own verdict on the compiled statement.
            if access == Access::Read && (!prepared.readonly() || prepared.column_count() == 0) {
                return Err(failure::not_a_read());
            }
            if prepared.parameter_count() != values.len() {
                return Err(failure::unbound_placeholders());
            }
            rows.set_columns(&Vec::from_iter(prepared.column_names()))?;
            let before = connection.total_changes();
            let mut found =
                prepared.query(params_from_iter(values.into_iter().map(bound))).map_err(denial)?;
            while let Some(row) = found.next().map_err(denial)? {
                rows.add(|index| row.get_ref(index).map(cell).map_err(denial))?;
            }
            // After a statement that changes no rows, `changes` still counts those of the one before.
            rows.changed =
                if connection.total_changes() == before { 0 } else { connection.changes() };
            Ok(rows)
        })
    }

    fn columns<'a>(&'a self, statement: &'a Statement) -> Done<'a, Vec<String>> {
        let (text, values) = (statement.text('?'), statement.values.len());
        self.guarded(move |connection| {
            let prepared = connection.prepare(&text).map_err(denial)?;
            if prepared.parameter_count() != values {
                return Err(failure::unbound_placeholders());
            }
            Ok(prepared.column_names().map(str::to_owned).collect())
        })
    }

    fn finish(&self) -> Done<'_, ()> {
        let connection = self.connection.clone();
        match self.access {
            Access::Read => Box::pin(async { Ok(()) }),
            Access::Write => Box::pin(blocking(move || {
                lock(&connection).execute_batch("COMMIT").map_err(denial)
            })),
        }
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Denial> + Send + 'static,
) -> Result<T, Denial> {
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|_| Err(Denial::built_in(BuiltIn::InternalError)))
}

/// A list or an object is JSON text, which `json_each` and `->>` read.
fn bound(value: Value) -> Bound {
    match value {
        Value::Null => Bound::Null,
        Value::Bool(flag) => Bound::Integer(flag.into()),
        Value::Number(number) => match (number.as_i64(), number.as_f64()) {
            (Some(integer), _) => Bound::Integer(integer),
            (None, Some(float)) if number.is_f64() => Bound::Real(float),
            _ => Bound::Text(number.to_string()),
        },
        Value::String(text) => Bound::Text(text),
        nested => Bound::Text(nested.to_string()),
    }
}

fn cell(value: ValueRef) -> String {
    match value {
        ValueRef::Null => "null".into(),
        ValueRef::Integer(integer) => integer.to_string(),
        ValueRef::Real(float) => rows::float(float),
        ValueRef::Text(text) => rows::string(&String::from_utf8_lossy(text)),
        ValueRef::Blob(bytes) => rows::bytes(bytes),
    }
}

fn denial(error: Error) -> Denial {
    let (code, message) = match &error {
        Error::SqliteFailure(failure, message) => (Some(failure.code), message.clone()),
        Error::SqlInputError { error, msg, .. } => (Some(error.code), Some(msg.clone())),
        _ => (None, None),
    };
    let message = message.unwrap_or_else(|| error.to_string());
    match code {
        Some(ErrorCode::ConstraintViolation | ErrorCode::TypeMismatch) => {
            failure::violated(&message)
        }
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => failure::busy(),
        Some(ErrorCode::CannotOpen) => {
            failure::unreachable("its file is missing, or may not be read")
        }
        Some(ErrorCode::NotADatabase) => failure::unreachable("its file is no SQLite database"),
        Some(ErrorCode::AuthorizationForStatementDenied) => Denial::built_in(BuiltIn::NotPermitted)
            .with("A statement may not reach another file, or change its connection."),
        _ => failure::failed(&format!("{message}.")),
    }
}
