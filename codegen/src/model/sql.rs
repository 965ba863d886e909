//! A statement for the server's database.

use crate::tree::{Node, Text};
use toolcharter_common::manifest::Piece;

pub struct Sql {
    pub statement: Text,
    pub pieces: Vec<Piece>,
    /// Each distinct `:name`, in the order of first use, with the offset of that use's colon.
    pub names: Vec<(String, usize)>,
    /// The expressions of further names.
    pub with: Vec<(Text, Node)>,
    pub changes_at_most: Option<u64>,
    pub one_row: Option<Text>,
    pub only_reads: Option<Text>,
}

impl Sql {
    pub fn expression_of(&self, name: &str) -> Option<&Node> {
        self.with.iter().find(|(own, _)| &**own == name).map(|(_, expression)| expression)
    }

    /// The names that bind an argument.
    pub fn arguments(&self) -> impl Iterator<Item = &(String, usize)> {
        self.names.iter().filter(|(name, _)| self.expression_of(name).is_none())
    }
}
