//! A server's entry in each host's configuration: what `install` writes and the manual shows.

use serde_json::{Map, Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    VsCode,
    Codex,
    GeminiCli,
    OpenCode,
}

/// The keys and values of a server's entry, in order.
pub type Entry = Vec<(&'static str, Value)>;

/// How a host reaches a server that runs elsewhere, on Streamable HTTP.
pub struct Remote {
    pub url: String,
    /// The variable that holds a bearer token. Without one, the host signs in if it is asked to.
    pub token_variable: Option<String>,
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
    pub const ALL: [Self; 7] = [
        Self::ClaudeDesktop,
        Self::ClaudeCode,
        Self::Cursor,
        Self::VsCode,
        Self::Codex,
        Self::GeminiCli,
        Self::OpenCode,
    ];

    /// The name that `install` takes.
    pub fn key(self) -> &'static str {
        match self {
            Self::ClaudeDesktop => "claude-desktop",
            Self::ClaudeCode => "claude-code",
            Self::Cursor => "cursor",
            Self::VsCode => "vscode",
            Self::Codex => "codex",
            Self::GeminiCli => "gemini-cli",
            Self::OpenCode => "opencode",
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
            Self::GeminiCli => "~/.gemini/settings.json",
            Self::OpenCode => "~/.config/opencode/opencode.json",
        }
    }

    /// The key that holds all servers.
    pub fn section(self) -> &'static str {
        match self {
            Self::VsCode => "servers",
            Self::Codex => "mcp_servers",
            Self::OpenCode => "mcp",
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

    /// The text that the host replaces with a variable's value.
    fn reference(self, name: &str) -> Option<String> {
        match self {
            // Without a default, they pass an unset variable on as the text `${NAME}`.
            Self::ClaudeCode | Self::GeminiCli => Some(format!("${{{name}:-}}")),
            Self::Cursor | Self::VsCode => Some(format!("${{env:{name}}}")),
            Self::OpenCode => Some(format!("{{env:{name}}}")),
            Self::ClaudeDesktop | Self::Codex => None,
        }
    }

    pub fn entry(self, launch: &Launch) -> Entry {
        if self == Self::OpenCode {
            // It passes all its variables on. A reference would be filled in before the file is
            // parsed, so that a quote in a secret would break the file.
            let command = [&launch.command].into_iter().chain(&launch.args).map(String::as_str);
            let mut entry = vec![("type", "local".into()), ("command", command.collect())];
            if !launch.values.is_empty() {
                entry.push(("environment", launch.values.iter().cloned().collect()));
            }
            return entry;
        }
        let mut entry = Vec::new();
        if self == Self::VsCode {
            entry.push(("type", "stdio".into()));
        }
        entry.push(("command", launch.command.as_str().into()));
        entry.push(("args", launch.args.clone().into()));
        let referred = || launch.secrets.iter().chain(&launch.references);
        let reference = |name: &String| Some((name.clone(), self.reference(name)?));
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

    /// `None` where the file cannot hold an address.
    pub fn remote_entry(self, remote: &Remote) -> Option<Entry> {
        let mut entry = match self {
            Self::ClaudeDesktop => return None,
            Self::ClaudeCode | Self::VsCode | Self::GeminiCli => vec![("type", "http".into())],
            Self::OpenCode => vec![("type", "remote".into())],
            Self::Cursor | Self::Codex => Vec::new(),
        };
        entry.push(("url", remote.url.as_str().into()));
        if let Some(name) = &remote.token_variable {
            entry.push(match self.reference(name) {
                Some(token) => ("headers", json!({ "Authorization": format!("Bearer {token}") })),
                None => ("bearer_token_env_var", name.as_str().into()),
            });
        }
        Some(entry)
    }

    /// A whole configuration file with this one server.
    pub fn snippet(self, name: &str, entry: &Entry) -> String {
        let (section, quoted) = (self.section(), Value::from(name));
        let entry = entry.iter();
        if self == Self::Codex {
            // JSON's strings and arrays of strings are TOML too, but for a bare DEL.
            let bare = name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
            let key = if bare { name.to_owned() } else { quoted.to_string() };
            let line = |(key, value): &(_, Value)| match value.as_object() {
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
