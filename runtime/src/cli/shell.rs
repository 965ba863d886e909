//! The shell as a caller, for `call` and `test`. Its person is whoever is at the terminal.

use super::terminal;
use crate::audit::Approver;
use crate::call::{Answer, Content, Denial, Query, Request, Script};
use crate::gate::Respondent;
use crate::server::Server;
use serde_json::Value;
use std::sync::Arc;

/// What a tool returned.
pub struct ToolResult {
    pub content: Vec<Content>,
    /// `null` for a tool without an output schema.
    pub structure: Value,
}

pub async fn call_tool(
    server: &Server,
    name: &str,
    arguments: Value,
    script: Option<Arc<Script>>,
) -> Result<ToolResult, Denial> {
    let request = Request::Tool { name: name.into(), arguments };
    let reply = server.0.edition().gate.answer_in_process(request, Shell { script }).await?;
    let (content, structure) = reply.into_tool_result().map_err(|_| Denial::mismatched_output())?;
    Ok(ToolResult { content, structure })
}

struct Shell {
    script: Option<Arc<Script>>,
}

impl Respondent for Shell {
    fn script(&self) -> Option<&Script> {
        self.script.as_deref()
    }

    fn approver(&self) -> Approver {
        Approver::Terminal
    }

    fn can_answer(&self, query: &Query) -> bool {
        matches!(query, Query::Confirmation(_)) && terminal::is_attended()
    }

    fn answer(&self, _: &str, query: &Query) -> Option<Answer> {
        let Query::Confirmation(wording) = query else { return None };
        let is_yes = terminal::ask_yes_or_no(&wording.whole) == Some(true);
        Some(Answer::Confirmation(is_yes.into()))
    }
}
