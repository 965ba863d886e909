//! All that the person is told of one write.

use crate::call::{Detail, WriteCount};
use crate::redact::without_passwords;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolcharter_common::manifest::{Effect, Tool};
use toolcharter_common::schema::MASK;
use toolcharter_common::text::{one_line, prose_line};

/// The first release wrote no version. The second format added `subject`, `details` and `writes`.
const VERSION: u32 = 2;

/// A waiting write is stored as this, in JSON, so its fields are a format.
#[derive(Clone, Serialize, Deserialize)]
pub struct Notice {
    #[serde(default)]
    version: u32,
    pub server: String,
    pub tool: String,
    pub destructive: bool,
    pub question: String,
    /// Where the question is only a title, the arguments that say what it is about, by importance.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subject: Vec<String>,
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
        let (question, subject) = match rendered {
            Some(question) => (prose_line(&question), Vec::new()),
            None => {
                let title = prose_line(tool.title.trim_end_matches(['.', '?']));
                (format!("{title}?"), subject(tool, arguments))
            }
        };
        Self {
            version: VERSION,
            server: server.into(),
            tool: tool.name.clone(),
            destructive: tool.effect == Effect::Destructive,
            question,
            subject,
            side_effects: tool.side_effects.iter().map(|effect| prose_line(effect)).collect(),
            settings: pairs(settings),
            arguments: pairs(arguments),
            details: Vec::new(),
            writes: None,
        }
    }

    /// Masks the passwords in the URLs of `settings`, wherever they are shown. Other people's URLs
    /// stay whole, since a mask could hide where one leads.
    pub fn without_passwords_of(mut self, settings: &Value) -> Self {
        let mut shown = settings.clone();
        for value in shown.as_object_mut().into_iter().flat_map(|all| all.values_mut()) {
            let Value::String(text) = value else { continue };
            let masked = without_passwords(text);
            if masked != *text {
                let details = self.details.iter_mut().flat_map(|detail| &mut detail.values);
                for part in details.chain([&mut self.question]) {
                    *part = part.replace(text.as_str(), &masked);
                }
                *text = masked;
            }
        }
        Self { settings: pairs(&shown), ..self }
    }

    /// `None` where `json` is damaged, or of a later release, which may say more than this one
    /// would show.
    pub fn from_stored(json: &[u8]) -> Option<Self> {
        serde_json::from_slice(json).ok().filter(Self::is_of_a_known_format)
    }

    pub fn is_of_a_known_format(&self) -> bool {
        self.version <= VERSION
    }
}

/// The required arguments in their author's order, and then the others. A mask says nothing.
fn subject(tool: &Tool, arguments: &Value) -> Vec<String> {
    #[derive(Default, Deserialize)]
    struct Input {
        required: Vec<String>,
    }
    let Input { required } = serde_json::from_str(tool.published_input.get()).unwrap_or_default();
    let mut given: Vec<_> = arguments.as_object().into_iter().flatten().collect();
    given.retain(|(_, value)| *value != MASK);
    given.sort_by_cached_key(|(name, _)| {
        required.iter().position(|each| each == *name).unwrap_or(usize::MAX)
    });
    given.into_iter().map(|(name, _)| shown_name(name)).collect()
}

/// As JSON, whose quotes show where the text ends.
pub(super) fn quoted(text: &str) -> String {
    one_line(&Value::from(text).to_string()).into_owned()
}

fn shown_name(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    if is_plain { name.into() } else { quoted(name) }
}

fn pairs(object: &Value) -> Vec<(String, String)> {
    let pair = |(name, value): (&String, &Value)| {
        (shown_name(name), one_line(&value.to_string()).into_owned())
    };
    object.as_object().into_iter().flatten().map(pair).collect()
}
