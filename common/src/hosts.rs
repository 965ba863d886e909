//! A server's entry in each host's configuration: what `install` writes and the manual shows.

use serde_json::{Map, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    VsCode,
    Codex,
}

/// How a host starts a server.
#[derive(Default)]
pub struct Launch {
    pub command: String,
    pub args: Vec<String>,
    /// The variables that hold its secrets.
    pub secrets: Vec<String>,
    /// Further variables that the host is to pass on.
    pub references: Vec<String>,
    /// Variables that are written down.
    pub values: Vec<(String, String)>,
}

impl Host {
    pub const ALL: [Self; 5] =
        [Self::ClaudeDesktop, Self::ClaudeCode, Self::Cursor, Self::VsCode, Self::Codex];

    /// The name that `install` takes.
    pub fn key(self) -> &'static str {
        match self {
            Self::ClaudeDesktop => "claude-desktop",
            Self::ClaudeCode => "claude-code",
            Self::Cursor => "cursor",
            Self::VsCode => "vscode",
            Self::Codex => "codex",
        }
    }

    /// The configuration file, as a manual names it.
    pub fn file(self) -> &'static str {
        match self {
            Self::ClaudeDesktop => "claude_desktop_config.json",
            Self::ClaudeCode => ".mcp.json",
            Self::Cursor => "~/.cursor/mcp.json",
            Self::VsCode => ".vscode/mcp.json",
            Self::Codex => "~/.codex/config.toml",
        }
    }

    /// The key that holds all servers.
    pub fn section(self) -> &'static str {
        match self {
            Self::VsCode => "servers",
            Self::Codex => "mcp_servers",
            _ => "mcpServers",
        }
    }

    pub fn can_refer_to_variables(self) -> bool {
        self != Self::ClaudeDesktop
    }

    /// What is left to do by hand where the file cannot refer to a variable.
    pub fn advice_on_secrets(self, launch: &Launch) -> Option<String> {
        (!self.can_refer_to_variables() && !launch.secrets.is_empty()).then(|| {
            format!(
                "Claude Desktop cannot refer to a variable: install the server's MCPB bundle, which \
                 asks for secrets, or add `{}` under the entry's `env` yourself.",
                launch.secrets.join("`, `")
            )
        })
    }

    /// The entry's keys and values, in order.
    pub fn entry(self, launch: &Launch) -> Vec<(&'static str, Value)> {
        let mut entry = Vec::new();
        if self == Self::VsCode {
            entry.push(("type", "stdio".into()));
        }
        entry.push(("command", launch.command.as_str().into()));
        entry.push(("args", launch.args.clone().into()));
        let referred = || launch.secrets.iter().chain(&launch.references);
        let reference = |name: &String| match self {
            // Without a default, it passes an unset variable on as the text `${NAME}`.
            Self::ClaudeCode => Some((name.clone(), format!("${{{name}:-}}"))),
            Self::Cursor | Self::VsCode => Some((name.clone(), format!("${{env:{name}}}"))),
            Self::ClaudeDesktop | Self::Codex => None,
        };
        if self == Self::Codex && referred().next().is_some() {
            entry.push(("env_vars", referred().map(String::as_str).collect()));
        }
        let variables = referred().filter_map(reference).chain(launch.values.clone());
        let variables: Map<_, _> = variables.map(|(name, value)| (name, value.into())).collect();
        if !variables.is_empty() {
            entry.push(("env", variables.into()));
        }
        entry
    }

    /// A whole configuration file with this one server.
    pub fn snippet(self, name: &str, launch: &Launch) -> String {
        let (section, quoted) = (self.section(), Value::from(name));
        let entry = self.entry(launch).into_iter();
        if self == Self::Codex {
            // JSON's strings and arrays of strings are TOML too, but for a bare DEL.
            let bare = name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
            let key = if bare { name.to_owned() } else { quoted.to_string() };
            let line = |(key, value): (_, Value)| match value.as_object() {
                Some(table) => {
                    table.iter().map(|(name, value)| format!("{key}.{name} = {value}\n")).collect()
                }
                None => format!("{key} = {value}\n"),
            };
            let lines: String = entry.map(line).collect();
            return format!("[{section}.{key}]\n{lines}").replace('\u{7f}', "\\u007F");
        }
        let lines: Vec<_> = entry.map(|(key, value)| format!("      \"{key}\": {value}")).collect();
        let lines = lines.join(",\n");
        format!("{{\n  \"{section}\": {{\n    {quoted}: {{\n{lines}\n    }}\n  }}\n}}\n")
    }
}
