//! PostgreSQL, through a pool of connections.

mod address;
mod cell;
mod parameter;

use super::database::{Access, Database, Done, Session, WAIT_FOR_A_LOCK};
use super::failure;
use super::rows::Rows;
use crate::call::Denial;
use cell::Cell;
use deadpool_postgres::{
    Manager, ManagerConfig, Object, Pool, PoolError, RecyclingMethod, Runtime,
};
use futures_util::TryStreamExt;
use parameter::Parameter;
use serde_json::Value;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;
use tokio::sync::OnceCell;
use tokio_postgres::error::SqlState;
use tokio_postgres::{Client, Error};
use tokio_postgres_rustls::MakeRustlsConnect;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::manifest::{Manifest, Statement};

const MOST_CONNECTIONS: usize = 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const WATCH_THE_CLIENT: &str = "SELECT set_config('client_connection_check_interval', '1s', true)";

pub struct Postgres {
    pool: Pool,
    tls: MakeRustlsConnect,
    /// Whether the database notices a killed client within a statement, and frees its locks. That
    /// takes PostgreSQL 14, and not on Windows.
    watches_its_client: OnceCell<bool>,
}

impl Postgres {
    /// The error says what the address must be.
    pub fn new(url: &str, manifest: &Manifest) -> Result<Self, String> {
        let (mut config, tls) = address::read(url)?;
        if config.get_application_name().is_none() {
            config.application_name(&manifest.name);
        }
        // That takes a round trip, which also finds a connection that a restart has broken.
        let resetting = ManagerConfig { recycling_method: RecyclingMethod::Clean };
        let pool = Pool::builder(Manager::from_config(config, tls.clone(), resetting))
            .max_size(MOST_CONNECTIONS)
            .runtime(Runtime::Tokio1)
            .create_timeout(Some(CONNECT_TIMEOUT))
            .recycle_timeout(Some(CONNECT_TIMEOUT))
            .build()
            .map_err(|error| error.to_string())?;
        Ok(Self { pool, tls, watches_its_client: OnceCell::new() })
    }
}

impl Database for Postgres {
    fn connect(&self, access: Access, call_seconds: usize) -> Done<'_, Box<dyn Session>> {
        Box::pin(async move {
            let client = self.pool.get().await.map_err(|error| match error {
                PoolError::Backend(error) => failure::unreachable(&why_not_connected(&error)),
                _ => failure::unreachable("it does not answer"),
            })?;
            let try_watching = || async { client.batch_execute(WATCH_THE_CLIENT).await.is_ok() };
            let watches = *self.watches_its_client.get_or_init(try_watching).await;
            let watch = if watches { WATCH_THE_CLIENT } else { "" };
            let session = Opened {
                client: Some(client),
                tls: self.tls.clone(),
                access,
                is_finished: AtomicBool::new(false),
            };
            // One snapshot for a preview and its writes, which fail if their rows have changed since.
            let mode = if access == Access::Read {
                "READ ONLY"
            } else {
                "ISOLATION LEVEL REPEATABLE READ"
            };
            // The timeout ends a statement that nobody could cancel, because the network failed.
            // PostgreSQL takes at most 24 days.
            let (statement, lock) = ((call_seconds + 1).min(2_000_000), WAIT_FOR_A_LOCK.as_secs());
            let begin = format!(
                "BEGIN {mode}; SET LOCAL statement_timeout = '{statement}s'; SET LOCAL lock_timeout = '{lock}s'; {watch}"
            );
            session.client()?.batch_execute(&begin).await.map_err(denial)?;
            Ok(Box::new(session) as _)
        })
    }
}

struct Opened {
    /// `None` only while it is dropped.
    client: Option<Object>,
    tls: MakeRustlsConnect,
    access: Access,
    is_finished: AtomicBool,
}

/// A connection within a transaction never returns to the pool. It is closed, which rolls back,
/// once what it may be running has been cancelled.
impl Drop for Opened {
    fn drop(&mut self) {
        let Some(client) = self.client.take().filter(|_| !self.is_finished.load(SeqCst)) else {
            return;
        };
        let (client, tls) = (Object::take(client), self.tls.clone());
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            runtime.spawn(async move {
                let token = client.cancel_token();
                tokio::time::timeout(CONNECT_TIMEOUT, token.cancel_query(tls)).await
            });
        }
    }
}

impl Opened {
    fn client(&self) -> Result<&Client, Denial> {
        self.client
            .as_ref()
            .map(|client| &***client)
            .ok_or_else(|| Denial::built_in(BuiltIn::InternalError))
    }

    /// A prepared statement is one statement, whatever its text holds.
    async fn stream(
        &self,
        statement: &Statement,
        values: &[Value],
        access: Access,
        rows: &mut Rows,
    ) -> Result<(), Denial> {
        let client = self.client()?;
        let prepared = client.prepare(&statement.text('$')).await.map_err(denial)?;
        // A read-only transaction allows `SET`, `DO` and `COPY TO`, and none of them gives rows.
        if access == Access::Read && prepared.columns().is_empty() {
            return Err(failure::not_a_read());
        }
        if prepared.params().len() != values.len() {
            return Err(failure::unbound_placeholders());
        }
        rows.set_columns(
            &prepared.columns().iter().map(|column| column.name()).collect::<Vec<_>>(),
        )?;
        let mut parameters = Vec::new();
        for ((value, wanted), (name, _)) in
            values.iter().zip(prepared.params()).zip(&statement.values)
        {
            parameters
                .push(Parameter::new(value, wanted).map_err(|demand| Denial::needs(name, demand))?);
        }
        let mut found = pin!(client.query_raw(&prepared, parameters).await.map_err(denial)?);
        while let Some(row) = found.try_next().await.map_err(denial)? {
            rows.add(|index| match row.try_get(index) {
                Ok(Cell(json)) => Ok(json),
                Err(_) => {
                    let (name, kind) =
                        (row.columns()[index].name(), row.columns()[index].type_().name());
                    Err(failure::failed(&format!(
                        "A value of `{name}` ({kind}) has no form in JSON. Select it with `::text`."
                    )))
                }
            })?;
        }
        rows.changed = found.rows_affected().unwrap_or(0);
        Ok(())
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
        Box::pin(async move {
            let is_read_among_writes = access != self.access;
            if is_read_among_writes {
                let read_only = "SAVEPOINT a_read; SET LOCAL transaction_read_only = on";
                self.client()?.batch_execute(read_only).await.map_err(denial)?;
            }
            self.stream(statement, &values, access, &mut rows).await?;
            if is_read_among_writes {
                self.client()?
                    .batch_execute("ROLLBACK TO a_read; RELEASE a_read")
                    .await
                    .map_err(denial)?;
            }
            Ok(rows)
        })
    }

    fn columns<'a>(&'a self, statement: &'a Statement) -> Done<'a, Vec<String>> {
        Box::pin(async move {
            let prepared = self.client()?.prepare(&statement.text('$')).await.map_err(denial)?;
            Ok(prepared.columns().iter().map(|column| column.name().into()).collect())
        })
    }

    /// A read rolls back, which also undoes any setting that a function in it has changed.
    fn finish(&self) -> Done<'_, ()> {
        Box::pin(async move {
            let commits = self.access == Access::Write;
            let ended =
                self.client()?.batch_execute(if commits { "COMMIT" } else { "ROLLBACK" }).await;
            ended.map_err(|error| match commits && is_connection_lost(&error) {
                true => denial(error).with_unknown_outcome(),
                false => denial(error),
            })?;
            self.is_finished.store(true, SeqCst);
            Ok(())
        })
    }
}

fn is_connection_lost(error: &Error) -> bool {
    error.code().is_none_or(|code| code.code().starts_with("57P") || code.code().starts_with("08"))
}

/// Neither the driver's errors nor the server's quote a password.
fn why_not_connected(error: &Error) -> String {
    match (error.as_db_error(), std::error::Error::source(error)) {
        (Some(said), _) => said.message().into(),
        (None, Some(cause)) => format!("{error} ({cause})"),
        (None, None) => error.to_string(),
    }
}

fn denial(error: Error) -> Denial {
    let Some(said) = error.as_db_error().filter(|_| !is_connection_lost(&error)) else {
        return failure::failed("The connection broke. Try again shortly.");
    };
    match *said.code() {
        SqlState::READ_ONLY_SQL_TRANSACTION => failure::not_a_read(),
        SqlState::INSUFFICIENT_PRIVILEGE => {
            Denial::built_in(BuiltIn::NotPermitted).with(format!("{}.", said.message()))
        }
        SqlState::LOCK_NOT_AVAILABLE
        | SqlState::T_R_SERIALIZATION_FAILURE
        | SqlState::T_R_DEADLOCK_DETECTED => failure::busy(),
        // Their detail names only the key. That of the others has the whole row, with columns that
        // the output may leave out.
        SqlState::UNIQUE_VIOLATION | SqlState::FOREIGN_KEY_VIOLATION => {
            failure::violated(&format!("{}. {}", said.message(), said.detail().unwrap_or("")))
        }
        _ if said.code().code().starts_with("23") => failure::violated(said.message()),
        // The context names a parameter that could not be read as its type.
        _ if said.code().code().starts_with("22")
            && said.where_().is_some_and(|place| place.contains('$')) =>
        {
            Denial::needs("", format!("must suit the statement: {}", said.message()))
        }
        _ => failure::failed(&format!("{}.", said.message())),
    }
}
