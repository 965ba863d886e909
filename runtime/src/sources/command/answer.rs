//! What a program printed, as a step's answer or a result.

use super::{Program, failed};
use crate::call::{Content, Contract, Denial};
use crate::exact_json::Scanned;
use crate::sources::steps::StepAnswer;
use crate::sources::{Fetched, Output};
use serde_json::Value;
use std::cell::OnceCell;
use toolcharter_common::json_cost::JsonCost;
use toolcharter_common::limits::Limits;
use toolcharter_common::manifest::Printed;

/// About the memory of one line beside its text.
const LINE_BYTES: usize = 64;

pub struct Answer {
    /// `None` where it was too long.
    text: Option<String>,
    format: Printed,
    writes: bool,
    limits: Limits,
    for_templates: OnceCell<Result<(Value, usize), Denial>>,
}

pub fn too_long(limits: &Limits) -> Denial {
    Denial::too_large("message_bytes", limits.message_bytes)
}

impl Answer {
    pub fn new(stdout: Option<Vec<u8>>, program: &Program) -> Self {
        let decoded = |bytes| {
            String::from_utf8(bytes)
                .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
        };
        let Program { command, writes, limits } = program;
        let (text, for_templates) = (stdout.map(decoded), OnceCell::new());
        Self { text, format: command.answer, writes: *writes, limits: *limits, for_templates }
    }

    fn text(&self) -> Result<&str, Denial> {
        self.text.as_deref().ok_or_else(|| too_long(&self.limits))
    }

    /// The value, and about its memory. `parse` makes it of JSON.
    fn read<T: From<Value>>(
        &self,
        parse: impl Fn(&Scanned) -> serde_json::Result<T>,
    ) -> Result<(T, usize), Denial> {
        let text = self.text()?;
        let afford = |beside_text: usize| match self.limits.parsed_answer_bytes() {
            most if beside_text > most => Err(Denial::too_large("parsed size of an answer", most)),
            _ => Ok(text.len() + beside_text),
        };
        match self.format {
            Printed::Text => {
                let line = text.strip_suffix("\r\n").or(text.strip_suffix('\n'));
                Ok((Value::from(line.unwrap_or(text)).into(), text.len()))
            }
            Printed::Lines => {
                let bytes = afford(text.lines().count().saturating_mul(LINE_BYTES))?;
                Ok((Value::from_iter(text.lines()).into(), bytes))
            }
            Printed::Json if text.trim().is_empty() => Ok((Value::Null.into(), 0)),
            Printed::Json => {
                let scanned = Scanned::new(text.trim_start_matches('\u{feff}'));
                let bytes =
                    afford(JsonCost::of(text.as_bytes()).memory.saturating_mul(scanned.copies()))?;
                let value = parse(&scanned).map_err(|error| {
                    let (line, column) = (error.line(), error.column());
                    failed(format!("Its output is not JSON, at line {line}, column {column}."))
                })?;
                Ok((value, bytes))
            }
        }
    }
}

impl StepAnswer for Answer {
    fn value(&self) -> Result<(&Value, usize), Denial> {
        match self.for_templates.get_or_init(|| self.read(|json| json.parse_for_templates())) {
            Ok((value, bytes)) => Ok((value, *bytes)),
            Err(denial) if self.writes => Err(denial.clone().after_a_successful_write()),
            Err(denial) => Err(denial.clone()),
        }
    }

    fn into_output(self: Box<Self>, contract: &Contract) -> Result<Output, Denial> {
        if contract.output.is_some() {
            let (json, _) = self.read(|json| json.parse())?;
            return Ok(Fetched::from(json).in_declared_types(contract).into_output(contract));
        }
        let text = match self.text()? {
            "" => "The command succeeded, and printed nothing.",
            text => text,
        };
        Ok(Output::Content(vec![Content::text(text)]))
    }
}
