//! `sql` as the manifest holds it.

use crate::jinja;
use crate::model::Sql;
use crate::tree::Text;
use toolcharter_common::manifest::Statement;
use toolcharter_common::template::ARGUMENTS;

pub fn statement(sql: &Sql, locals: &[&str]) -> Statement {
    let value = |(name, _): &(String, usize)| {
        let argument = || format!("{{{{ {ARGUMENTS}[\"{name}\"] }}}}").into();
        let expression = sql.expression_of(name).cloned().unwrap_or_else(argument);
        (name.clone(), jinja::classify(&expression, locals))
    };
    Statement {
        pieces: sql.pieces.clone(),
        values: sql.names.iter().map(value).collect(),
        changes_at_most: sql.changes_at_most,
        one_row: sql.one_row.as_ref().map(Text::to_string),
    }
}
