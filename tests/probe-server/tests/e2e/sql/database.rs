//! A small catalogue in either kind of database, and a spec that is served against it.

use super::cluster::Cluster;
use crate::support::Home;
use crate::support::mock::Api;
use crate::support::spec::Shop;
use ::postgres::SimpleQueryMessage;
use std::any::Any;
use std::fs;

const CATALOGUE: &str = "
CREATE TABLE books (id integer PRIMARY KEY, title text NOT NULL UNIQUE, copies integer CHECK (copies >= 0));
CREATE TABLE loans (book integer NOT NULL REFERENCES books (id));
INSERT INTO books VALUES (1, 'Emma', 2), (2, 'Ulysses', 1), (3, 'Walden', 1);
INSERT INTO loans VALUES (1);";
const FILE: &str = "books.db";

/// What [`Database::books`] gives at first.
pub const UNCHANGED: &str = "Emma 2, Ulysses 1, Walden 1";
/// It gives no row, and never ends.
pub const ENDLESS: &str =
    "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n WHERE i < 0";

pub enum Database {
    Sqlite(Home),
    Postgres(Cluster),
}

impl Database {
    pub fn sqlite() -> Self {
        Self::Sqlite(Home::new()).filled()
    }

    pub fn postgres() -> Self {
        Self::Postgres(Cluster::new()).filled()
    }

    fn filled(self) -> Self {
        self.run(CATALOGUE);
        self
    }

    /// The one of the two that suits this kind.
    pub fn either<T>(&self, sqlite: T, postgres: T) -> T {
        if matches!(self, Self::Sqlite(_)) { sqlite } else { postgres }
    }

    pub fn url(&self) -> String {
        match self {
            Self::Sqlite(home) => format!("sqlite:{}", home.path(FILE).display()),
            Self::Postgres(cluster) => cluster.url(),
        }
    }

    /// `server` is further keys of `server.yaml`.
    pub fn shop(&self, server: &str, tools: &[(&str, &str)]) -> Shop {
        shop_at(&self.url(), server, tools)
    }

    /// Returns the connection, which holds any lock that `script` took.
    pub fn run(&self, script: &str) -> Box<dyn Any> {
        match self {
            Self::Sqlite(home) => {
                let connection = rusqlite::Connection::open(home.path(FILE)).unwrap();
                connection.execute_batch(script).unwrap();
                Box::new(connection)
            }
            Self::Postgres(cluster) => {
                let mut connection = cluster.connect();
                connection.batch_execute(script).unwrap();
                Box::new(connection)
            }
        }
    }

    /// The first column, which is text, of each row.
    pub fn column(&self, query: &str) -> Vec<String> {
        match self {
            Self::Sqlite(home) => {
                let connection = rusqlite::Connection::open(home.path(FILE)).unwrap();
                let mut statement = connection.prepare(query).unwrap();
                statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
            }
            Self::Postgres(cluster) => {
                let first = |message| match message {
                    SimpleQueryMessage::Row(row) => row.get(0).map(str::to_owned),
                    _ => None,
                };
                cluster
                    .connect()
                    .simple_query(query)
                    .unwrap()
                    .into_iter()
                    .filter_map(first)
                    .collect()
            }
        }
    }

    pub fn books(&self) -> String {
        self.column("SELECT title || ' ' || copies FROM books ORDER BY id").join(", ")
    }

    /// Whether a transaction has changed something, and has not ended.
    pub fn has_open_writes(&self) -> bool {
        match self {
            Self::Sqlite(home) => home.path(&format!("{FILE}-journal")).exists(),
            Self::Postgres(_) => !self
                .column("SELECT pid FROM pg_stat_activity WHERE backend_xid IS NOT NULL")
                .is_empty(),
        }
    }

    pub fn stop(&mut self) {
        match self {
            Self::Sqlite(home) => fs::rename(home.path(FILE), home.path("away")).unwrap(),
            Self::Postgres(cluster) => cluster.stop(),
        }
    }

    pub fn start(&mut self) {
        match self {
            Self::Sqlite(home) => fs::rename(home.path("away"), home.path(FILE)).unwrap(),
            Self::Postgres(cluster) => cluster.start(&[]),
        }
    }
}

/// The address is in a setting that is not marked secret, and its password must stay hidden even so.
pub fn shop_at(url: &str, server: &str, tools: &[(&str, &str)]) -> Shop {
    let server = format!("database: {{ url: '{{{{ settings.other_url }}}}' }}\n{server}");
    let mut shop = Shop::new(&server, tools, Api::start(&[]));
    shop.variables.push(("SHOP_OTHER_URL", url.into()));
    shop
}
