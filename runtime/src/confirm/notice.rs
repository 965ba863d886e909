//! What the person is shown. Every part is one line of plain text, so no value can pose as the
//! server's words.

use crate::call::{Detail, WriteCount};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolcharter_common::manifest::{Effect, Tool};
use toolcharter_common::text::{excerpt, one_line, prose_line, unwrapped};

/// A long value is whole among the arguments; in the question it would push them out of view.
const LONGEST_QUESTION: usize = 400;

/// A waiting write is stored as this, in JSON, so its fields are a format.
#[derive(Clone, Serialize, Deserialize)]
pub struct Notice {
    pub server: String,
    pub tool: String,
    pub destructive: bool,
    pub question: String,
    pub side_effects: Vec<String>,
    pub settings: Vec<(String, String)>,
    pub arguments: Vec<(String, String)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<Detail>,
    /// For a tool with steps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub writes: Option<WriteCount>,
}

impl Notice {
    /// Neither `arguments` nor `settings` may hold a secret. `rendered` is the tool's own question.
    pub fn new(
        server: &str,
        tool: &Tool,
        arguments: &Value,
        settings: &Value,
        rendered: Option<String>,
    ) -> Self {
        let question = match rendered {
            Some(question) => excerpt(&unwrapped(&question), LONGEST_QUESTION),
            None => format!("{}?", prose_line(tool.title.trim_end_matches(['.', '?']))),
        };
        Self {
            server: server.into(),
            tool: tool.name.clone(),
            destructive: tool.effect == Effect::Destructive,
            question,
            side_effects: tool.side_effects.iter().map(|effect| prose_line(effect)).collect(),
            settings: pairs(settings),
            arguments: pairs(arguments),
            details: Vec::new(),
            writes: None,
        }
    }

    /// What would happen, for the model.
    pub fn summary(&self) -> String {
        format!("{} {}", self.question, self.side_effects.join(" ")).trim_end().into()
    }

    /// Everything, for the person.
    pub fn text(&self) -> String {
        let effect = if self.destructive { "destructive" } else { "write" };
        let mut lines = vec![
            self.question.clone(),
            String::new(),
            format!("Tool: {} ({effect}), of {}", self.tool, self.server),
        ];
        let assignments = |pairs: &[(String, String)]| {
            pairs.iter().map(|(name, value)| format!("{name}: {value}")).collect()
        };
        let sections: [(_, Vec<String>); 3] = [
            ("Side effects", self.side_effects.clone()),
            ("Settings", assignments(&self.settings)),
            ("Arguments", assignments(&self.arguments)),
        ];
        for (heading, items) in sections.into_iter().filter(|(_, items)| !items.is_empty()) {
            lines.push(format!("{heading}:"));
            lines.extend(items.iter().map(|item| format!("- {item}")));
        }
        lines.iter().map(|line| one_line(line)).collect::<Vec<_>>().join("\n")
    }
}

/// Values as JSON, whose quotes show where each one ends.
fn pairs(object: &Value) -> Vec<(String, String)> {
    let json = |value: &Value| one_line(&value.to_string()).into_owned();
    let is_plain =
        |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    let name =
        |name: &String| if is_plain(name) { name.clone() } else { json(&name.as_str().into()) };
    object.as_object().into_iter().flatten().map(|(key, value)| (name(key), json(value))).collect()
}
