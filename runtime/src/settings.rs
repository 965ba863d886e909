//! A server's settings, from flags, the environment and defaults, in that order.

use crate::platform::home_folder;
use crate::util::variable;
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use toolcharter_common::manifest::{Setting, SettingKind};
use toolcharter_common::text::nearest;

pub struct Settings {
    /// An object with every setting that has a value.
    pub all: Value,
    /// The same without the secrets.
    pub shown: Value,
    /// The secrets' values, as they were typed.
    pub secrets: Vec<String>,
}

impl Settings {
    /// The error names everything that is missing or wrong. With `callers_bring_their_own`, a
    /// `per_caller` setting needs no value.
    pub fn resolve(
        declared: &[Setting],
        given: &BTreeMap<String, String>,
        callers_bring_their_own: bool,
    ) -> Result<Self, String> {
        let mut errors = unknown_names(declared, given);
        let mut all = Map::new();
        let mut shown = Map::new();
        let mut secrets = Vec::new();
        for setting in declared {
            let Setting { name, default, .. } = setting;
            let Some(text) =
                given.get(name).cloned().or_else(|| from_environment(setting)).or(default.clone())
            else {
                if !(setting.optional || setting.per_caller && callers_bring_their_own) {
                    errors.push(format!("the setting `{name}` is missing: {}", remedy(setting)));
                }
                continue;
            };
            let value = match parse(setting, &text) {
                Ok(value) => value,
                Err(wanted) => {
                    let remedy = remedy(setting);
                    errors.push(format!("the setting `{name}` must be {wanted}: {remedy}"));
                    continue;
                }
            };
            if setting.secret {
                secrets.push(text);
            } else {
                shown.insert(name.clone(), value.clone());
            }
            all.insert(name.clone(), value);
        }
        if !errors.is_empty() {
            return Err(errors.join("\n"));
        }
        Ok(Self { all: all.into(), shown: shown.into(), secrets })
    }

    /// These, with one caller's own values for the `per_caller` ones, or else with none.
    #[cfg(feature = "api-oauth")]
    pub fn with_own<'s>(
        &self,
        per_caller: impl Iterator<Item = &'s Setting>,
        mut own: BTreeMap<String, String>,
    ) -> Self {
        let (mut all, mut secrets) =
            (self.all.as_object().cloned().unwrap_or_default(), self.secrets.clone());
        for Setting { name, .. } in per_caller {
            all.remove(name);
            if let Some(value) = own.remove(name) {
                all.insert(name.clone(), value.as_str().into());
                secrets.push(value);
            }
        }
        Self { all: all.into(), shown: self.shown.clone(), secrets }
    }
}

/// A setting's variable. A host that has no value for it may pass on the reference itself, which
/// counts as unset.
pub fn from_environment(Setting { name, env, .. }: &Setting) -> Option<String> {
    let references = [
        format!("${{{env}}}"),
        format!("${{{env}:-}}"),
        format!("${{env:{env}}}"),
        format!("${{user_config.{name}}}"),
    ];
    variable(env).filter(|value| !references.contains(value))
}

/// An error for each given name that no setting has.
fn unknown_names(declared: &[Setting], given: &BTreeMap<String, String>) -> Vec<String> {
    let names = || declared.iter().map(|setting| &*setting.name);
    let unknown = given.keys().filter(|name| !names().any(|known| known == *name));
    let describe = |name: &String| match nearest(name, names()) {
        Some(near) => format!("there is no setting `{name}`; did you mean `{near}`?"),
        None => format!("there is no setting `{name}`"),
    };
    unknown.map(describe).collect()
}

fn remedy(setting: &Setting) -> String {
    if setting.secret {
        format!("set {}", setting.env)
    } else {
        format!("set {} or pass --{}", setting.env, setting.flag())
    }
}

/// Reads a setting's value. A path becomes absolute, so that a yes for `.` in one folder does not
/// cover `.` in another.
pub fn parse(setting: &Setting, text: &str) -> Result<Value, &'static str> {
    if setting.kind != SettingKind::Path {
        return setting.kind.parse(text);
    }
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(home_folder().ok()?.join(rest)));
    let absolute = std::path::absolute(in_home.unwrap_or(text.into())).map_err(|_| "a path")?;
    absolute.to_str().map(Value::from).ok_or("a path in UTF-8")
}
