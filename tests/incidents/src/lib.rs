//! Handlers that convert nothing: their arguments and results have the types that they work with.

toolcharter_runtime::include_spec!(pub mod spec);

use anyhow::Context as _;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spec::*;
use std::sync::Mutex;
use toolcharter_runtime::{Confirmed, Content, Context, OrInternal, ReadContext, Refusal};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Row {
    pub id: uuid::Uuid,
    pub title: String,
    pub opened: jiff::civil::Date,
}

/// Stricter than its schema.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Ticket(String);

impl TryFrom<String> for Ticket {
    type Error = &'static str;
    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.starts_with("OPS-") { Ok(Self(text)) } else { Err("no ticket") }
    }
}

/// What an embedding app's middleware finds out.
#[derive(Clone)]
pub struct SignedIn(pub String);

pub struct Tracker(pub Mutex<Vec<Row>>);

impl Handlers for Tracker {
    async fn list_incidents(
        &self,
        cx: &ReadContext,
        input: ListIncidentsInput,
    ) -> Result<ListIncidentsOutput, Refusal> {
        let mut incidents = self.0.lock().unwrap().clone();
        incidents.retain(|row| row.opened >= input.since);
        cx.attach(Content::image(b"chart", "image/png"));
        Ok(ListIncidentsOutput { incidents })
    }

    async fn purge_incidents(
        &self,
        _: &Context,
        _: Confirmed,
        input: PurgeIncidentsInput,
    ) -> Result<Vec<Content>, Refusal> {
        let (mut rows, except) = (self.0.lock().unwrap(), input.except.unwrap_or_default());
        rows.retain(|row| row.opened >= input.before || except.contains(&row.id));
        Ok(vec![Content::text(format!("{} left.", rows.len()))])
    }

    async fn export_report(
        &self,
        cx: &ReadContext,
        input: ExportReportInput,
    ) -> Result<Vec<Content>, Refusal> {
        if let Some(SignedIn(name)) = cx.extension() {
            return Ok(vec![Content::text(format!("For {name}."))]);
        }
        assert!(!input.team.is_empty(), "a team without a name");
        let path = format!("reports/{}", input.team);
        let report = std::fs::read_to_string(&path).with_context(|| format!("cannot read {path}"));
        Ok(vec![Content::text(report.or_internal()?)])
    }
}
