//! A statement for the server's database.

use crate::template::Template;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Statement {
    pub pieces: Vec<Piece>,
    /// What is bound to each distinct `:name`, in the order of their first use.
    pub values: Vec<(String, Template)>,
    pub changes_at_most: Option<u64>,
    /// The problem code for no row, where the answer is one.
    pub one_row: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Piece {
    Text(String),
    /// An index into the values.
    Value(usize),
}

impl Statement {
    /// Its text, with `$1` or `?1` for the first value, by `mark`.
    pub fn text(&self, mark: char) -> String {
        let spell = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Value(index) => format!("{mark}{}", index + 1),
        };
        self.pieces.iter().map(spell).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DatabaseKind {
    Sqlite,
    Postgres,
}

impl DatabaseKind {
    pub fn of_url(url: &str) -> Option<Self> {
        match url.trim_start().split_once(':')?.0 {
            "sqlite" => Some(Self::Sqlite),
            "postgres" | "postgresql" => Some(Self::Postgres),
            _ => None,
        }
    }

    /// The runtime's cargo feature.
    pub fn feature(self) -> &'static str {
        match self {
            Self::Sqlite => "sqlite",
            Self::Postgres => "postgres",
        }
    }
}
