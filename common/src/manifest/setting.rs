//! A setting, and the kinds of value that it takes.

use super::is_default;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setting {
    pub name: String,
    pub description: String,
    pub kind: SettingKind,
    pub default: Option<String>,
    pub env: String,
    pub secret: bool,
    pub optional: bool,
    /// A secret that each caller has their own of.
    #[serde(default, skip_serializing_if = "is_default")]
    pub per_caller: bool,
}

impl Setting {
    /// The long option, without its dashes.
    pub fn flag(&self) -> String {
        self.name.replace('_', "-")
    }

    pub fn is_required(&self) -> bool {
        self.default.is_none() && !self.optional
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SettingKind {
    String,
    Integer,
    Boolean,
    Path,
}

impl SettingKind {
    /// Reads a value as a flag or variable spells it. The error says what it must be.
    pub fn parse(self, text: &str) -> Result<Value, &'static str> {
        match self {
            Self::String | Self::Path => Ok(text.into()),
            Self::Integer => {
                let number = text.trim().parse::<i64>();
                number.map(Value::from).map_err(|_| "a whole number")
            }
            Self::Boolean => match text.trim().to_ascii_lowercase().as_str() {
                "true" | "1" | "yes" | "on" => Ok(true.into()),
                "false" | "0" | "no" | "off" => Ok(false.into()),
                _ => Err("true or false"),
            },
        }
    }
}
