//! One `sql:` of the spec, as a step.

use super::database::{Access, Database, Session};
use super::rows::Rows;
use crate::call::{Call, Contract, Denial};
use crate::exact_json::Scanned;
use crate::redact::Redactor;
use crate::sources::steps::{Action, StepAnswer, Transaction, Values};
use crate::sources::{Fetched, Output};
use crate::util::BoxFuture;
use serde_json::Value;
use std::any::Any;
use std::sync::{Arc, OnceLock};
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::json_cost::JsonCost;
use toolcharter_common::limits::Limits;
use toolcharter_common::manifest::Statement;
use toolcharter_common::schema::{Position, Types};
use toolcharter_common::template::{Failed, Template};
use toolcharter_common::text::{counted, series, unwrapped};

/// The field that a write without `RETURNING` gives.
const CHANGED: &str = "changed";

pub struct Query {
    pub database: Option<Arc<dyn Database>>,
    pub statement: Statement,
    pub writes: bool,
    pub limits: Limits,
}

pub fn too_many_rows(what: &str) -> Denial {
    Denial::built_in(BuiltIn::TooManyRows).with(format!("It {what}."))
}

/// The session that a tool's writes share.
struct Writes(Box<dyn Session>);

impl Transaction for Writes {
    fn commit(&self) -> BoxFuture<'_, Result<(), Denial>> {
        self.0.finish()
    }
}

impl Action for Query {
    fn templates(&self) -> Vec<&Template> {
        self.statement.values.iter().map(|(_, template)| template).collect()
    }

    fn describe(&self, values: &Values) -> Result<String, Denial> {
        self.bound_values(values)?;
        Ok(unwrapped(&self.statement.text('$')))
    }

    fn begin(&self) -> Option<BoxFuture<'_, Result<Arc<dyn Transaction>, Denial>>> {
        let begin = async {
            let session = self.connect(Access::Write).await?;
            Ok(Arc::new(Writes(session)) as Arc<dyn Transaction>)
        };
        self.writes.then(|| Box::pin(begin) as _)
    }

    fn perform<'a>(
        &'a self,
        _: &'a Call,
        values: &'a Values,
    ) -> BoxFuture<'a, Result<Box<dyn StepAnswer>, Denial>> {
        Box::pin(async move {
            // A database quotes the values that it refuses.
            let hide = |denial: Denial| {
                denial.redacted(&Redactor::default().with(values.secret_arguments))
            };
            let rows = self.run(values).await.map_err(hide)?;
            Ok(Box::new(self.answer(rows)?) as _)
        })
    }

    fn examine<'a>(
        &'a self,
        output: Option<Position<'a>>,
    ) -> Option<BoxFuture<'a, Result<(), Denial>>> {
        Some(Box::pin(async move {
            let session = self.connect(Access::Read).await?;
            let columns = session.columns(&self.statement).await?;
            session.finish().await?;
            output.map_or(Ok(()), |output| self.compare(columns, output))
        }))
    }
}

impl Query {
    async fn connect(&self, access: Access) -> Result<Box<dyn Session>, Denial> {
        let none = || Denial::built_in(BuiltIn::InternalError).with("Its spec names no database.");
        self.database.as_ref().ok_or_else(none)?.connect(access, self.limits.call_seconds).await
    }

    /// An absent value is NULL.
    fn bound_values(&self, values: &Values) -> Result<Vec<Value>, Denial> {
        let fill = |(name, template): &(String, Template)| match values.scope().fill(template) {
            Ok(value) => Ok(value.unwrap_or_default()),
            Err(Failed(kind)) => {
                Err(Denial::needs("", format!("must suit the expression of `:{name}` ({kind})")))
            }
        };
        self.statement.values.iter().map(fill).collect()
    }

    async fn run(&self, values: &Values<'_>) -> Result<Rows, Denial> {
        let bound = self.bound_values(values)?;
        let most_rows = if self.statement.one_row.is_some() { 1 } else { u64::MAX };
        let rows = Rows::new(self.limits.result_bytes, most_rows);
        let shared =
            values.transaction.as_deref().and_then(|open| (open as &dyn Any).downcast_ref());
        match (shared, self.writes) {
            (Some(Writes(session)), true) => {
                session.run(&self.statement, bound, Access::Write, rows).await
            }
            (Some(Writes(session)), false) => {
                session.run(&self.statement, bound, Access::Read, rows).await
            }
            (None, true) => {
                Err(Denial::internal(format_args!("event=write_outside_a_transaction")))
            }
            (None, false) => {
                let session = self.connect(Access::Read).await?;
                let rows = session.run(&self.statement, bound, Access::Read, rows).await?;
                session.finish().await?;
                Ok(rows)
            }
        }
    }

    fn answer(&self, rows: Rows) -> Result<Answered, Denial> {
        let Statement { changes_at_most, one_row, .. } = &self.statement;
        let most = changes_at_most.or(one_row.as_ref().map(|_| 1)).filter(|_| self.writes);
        if let Some(most) = most.filter(|most| rows.changed > *most) {
            let count = counted(rows.changed as usize, "row");
            return Err(too_many_rows(&format!("would change {count}, and may change {most}")));
        }
        let found = if rows.has_columns() { rows.count } else { rows.changed };
        let json = match one_row {
            Some(code) if found == 0 => return Err(Denial::of_code(code.clone())),
            _ if !rows.has_columns() => format!("{{\"{CHANGED}\":{}}}", rows.changed),
            Some(_) => rows.json,
            None => format!("[{}]", rows.json),
        };
        let bytes = json.len().saturating_add(JsonCost::of(json.as_bytes()).memory);
        // Giving it the declared types takes copies.
        let most_bytes = self.limits.parsed_answer_bytes() / 3;
        if bytes > most_bytes {
            return Err(Denial::too_large("parsed size of an answer", most_bytes));
        }
        Ok(Answered { json, bytes, for_templates: OnceLock::new() })
    }

    /// Whether the statement can give what `output` declares.
    fn compare(&self, mut columns: Vec<String>, output: Position) -> Result<(), Denial> {
        let is_a_list = !columns.is_empty() && self.statement.one_row.is_none();
        let misfit =
            |fault: String| Err(Denial::built_in(BuiltIn::DatabaseError).with_message(fault));
        if columns.is_empty() {
            columns.push(CHANGED.into());
        }
        let (wanted, given) = if is_a_list {
            (Types::ARRAY, "a list of rows")
        } else {
            (Types::OBJECT, "one object")
        };
        if !output.types().meets(wanted) {
            return misfit(format!(
                "The statement gives {given}, and `output` is {}.",
                output.types().describe()
            ));
        }
        let declared = if is_a_list { output.item(0) } else { output }.field_names();
        let quoted = |names: Vec<&str>| {
            series(&names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>(), "and")
        };
        let missing: Vec<&str> =
            declared.into_iter().filter(|name| !columns.iter().any(|own| own == name)).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let columns = quoted(columns.iter().map(String::as_str).collect());
        misfit(format!(
            "`output` declares {}, but the statement gives only {columns}.",
            quoted(missing)
        ))
    }
}

struct Answered {
    json: String,
    /// About its size in memory.
    bytes: usize,
    for_templates: OnceLock<Value>,
}

impl StepAnswer for Answered {
    fn value(&self) -> Result<(&Value, usize), Denial> {
        if let Some(value) = self.for_templates.get() {
            return Ok((value, self.bytes));
        }
        let value = Scanned::new(&self.json).parse_for_templates().map_err(unreadable)?;
        Ok((self.for_templates.get_or_init(|| value), self.bytes))
    }

    fn into_output(self: Box<Self>, contract: &Contract) -> Result<Output, Denial> {
        if let Some(output) = Output::in_one_pass(&self.json, contract) {
            return Ok(output);
        }
        let json = Scanned::new(&self.json).parse().map_err(unreadable)?;
        Ok(Fetched::from(json).in_declared_types(contract).into_output(contract))
    }
}

fn unreadable(_: serde_json::Error) -> Denial {
    super::failure::failed(
        "A value nests too deep, or is a number too large for JSON. Select it as text.",
    )
}
