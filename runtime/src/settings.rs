//! A server's settings, from flags, the environment and defaults, in that order.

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
    pub secrets: Vec<String>,
}

impl Settings {
    /// The error names everything that is missing or wrong.
    pub fn resolve(declared: &[Setting], given: &BTreeMap<String, String>) -> Result<Self, String> {
        let names = || declared.iter().map(|setting| &*setting.name);
        let unknown =
            given.keys().filter(|name| !names().any(|known| known == *name)).map(|name| {
                let hint = nearest(name, names()).map(|near| format!("; did you mean `{near}`?"));
                format!("there is no setting `{name}`{}", hint.unwrap_or_default())
            });
        let mut faults: Vec<String> = unknown.collect();
        let (mut all, mut shown, mut secrets) = (Map::new(), Map::new(), Vec::new());
        for setting in declared {
            let text = given
                .get(&setting.name)
                .cloned()
                .or_else(|| variable(&setting.env))
                .or(setting.default.clone());
            let Setting { name, env, .. } = setting;
            let flag = if setting.secret {
                String::new()
            } else {
                format!(" or pass --{}", setting.flag())
            };
            match text.map(|text| parse(setting, &text)) {
                None if setting.optional => {}
                None => faults.push(format!("the setting `{name}` is missing: set {env}{flag}")),
                Some(Err(wanted)) => {
                    faults.push(format!("the setting `{name}` must be {wanted}: set {env}{flag}"))
                }
                Some(Ok(value)) => {
                    match setting.secret {
                        true => secrets.extend(value.as_str().map(str::to_owned)),
                        false => drop(shown.insert(name.clone(), value.clone())),
                    }
                    all.insert(name.clone(), value);
                }
            }
        }
        if faults.is_empty() {
            Ok(Self { all: all.into(), shown: shown.into(), secrets })
        } else {
            Err(faults.join("\n"))
        }
    }
}

/// A path becomes absolute: a yes for one folder's `.` is none for another's.
pub fn parse(setting: &Setting, text: &str) -> Result<Value, &'static str> {
    if setting.kind != SettingKind::Path {
        return setting.kind.parse(text);
    }
    let in_home = text
        .strip_prefix("~/")
        .and_then(|rest| Some(crate::platform::Folders::CURRENT.home().ok()?.join(rest)));
    let absolute = std::path::absolute(in_home.unwrap_or(text.into())).map_err(|_| "a path")?;
    absolute.to_str().map(Value::from).ok_or("a path in UTF-8")
}
