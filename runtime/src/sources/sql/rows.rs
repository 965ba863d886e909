//! The answer of a statement, as JSON text that stops growing at a limit.

use super::failure::failed;
use crate::call::Denial;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

pub struct Rows {
    /// Each column's name, as JSON.
    columns: Vec<String>,
    /// The objects, with commas between them.
    pub json: String,
    pub count: u64,
    /// By a write.
    pub changed: u64,
    /// The limit `result_bytes`.
    most_bytes: usize,
    /// For a read that should give one row, the rest is never fetched.
    most_rows: u64,
}

impl Rows {
    pub fn new(most_bytes: usize, most_rows: u64) -> Self {
        Self {
            columns: Vec::new(),
            json: String::new(),
            count: 0,
            changed: 0,
            most_bytes,
            most_rows,
        }
    }

    pub fn set_columns(&mut self, names: &[&str]) -> Result<(), Denial> {
        if let Some((_, name)) =
            names.iter().enumerate().find(|(at, name)| names[..*at].contains(name))
        {
            return Err(failed(&format!(
                "The statement has two columns `{name}`; one needs an `AS`."
            )));
        }
        self.columns = names.iter().map(|name| string(name)).collect();
        Ok(())
    }

    pub fn has_columns(&self) -> bool {
        !self.columns.is_empty()
    }

    /// `cell` gives the JSON of the column at an index.
    pub fn add(
        &mut self,
        mut cell: impl FnMut(usize) -> Result<String, Denial>,
    ) -> Result<(), Denial> {
        if self.count == self.most_rows {
            return Err(super::query::too_many_rows("gives more than the one row that it should"));
        }
        self.json.push_str(if self.count == 0 { "{" } else { ",{" });
        for (index, name) in self.columns.iter().enumerate() {
            let cell = cell(index)?;
            if self.json.len() + cell.len() > self.most_bytes {
                return Err(Denial::too_large("result_bytes", self.most_bytes));
            }
            self.json.extend([if index == 0 { "" } else { "," }, name, ":", &cell]);
        }
        self.json.push('}');
        self.count += 1;
        Ok(())
    }
}

pub fn string(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

pub fn bytes(bytes: &[u8]) -> String {
    format!("\"{}\"", BASE64_STANDARD.encode(bytes))
}

/// JSON has no number for the infinities and NaN, so they are strings, as PostgreSQL spells them.
pub fn float(number: f64) -> String {
    match number {
        f64::INFINITY => string("Infinity"),
        f64::NEG_INFINITY => string("-Infinity"),
        _ if number.is_nan() => string("NaN"),
        _ => Value::from(number).to_string(),
    }
}
