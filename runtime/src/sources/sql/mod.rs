//! A database as a source: SQLite or PostgreSQL, behind one trait.

mod database;
mod failure;
#[cfg(feature = "postgres")]
mod postgres;
mod query;
mod rows;
#[cfg(feature = "sqlite")]
mod sqlite;

pub use database::{Database, open};
pub use query::Query;
