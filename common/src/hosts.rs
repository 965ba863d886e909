//! A server's entry in each host's configuration: what `install` writes and the manual shows.

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    VsCode,
    Codex,
}

/// How a host starts a server.
pub struct Launch {
    pub command: String,
    pub args: Vec<String>,
    /// The variables that hold its secrets.
    pub secrets: Vec<String>,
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

    /// What is left to do by hand where the file cannot refer to a variable.
    pub fn advice_on_secrets(self, launch: &Launch) -> Option<String> {
        (self == Self::ClaudeDesktop && !launch.secrets.is_empty()).then(|| {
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
        if launch.secrets.is_empty() {
            return entry;
        }
        let references = |prefix: &str| {
            let refer = |name: &String| (name.clone(), format!("${{{prefix}{name}}}").into());
            Value::Object(launch.secrets.iter().map(refer).collect())
        };
        match self {
            Self::ClaudeDesktop => {}
            Self::ClaudeCode => entry.push(("env", references(""))),
            Self::Cursor | Self::VsCode => entry.push(("env", references("env:"))),
            Self::Codex => entry.push(("env_vars", launch.secrets.clone().into())),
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
            let lines: String = entry.map(|(key, value)| format!("{key} = {value}\n")).collect();
            return format!("[{section}.{key}]\n{lines}").replace('\u{7f}', "\\u007F");
        }
        let lines: Vec<_> = entry.map(|(key, value)| format!("      \"{key}\": {value}")).collect();
        let lines = lines.join(",\n");
        format!("{{\n  \"{section}\": {{\n    {quoted}: {{\n{lines}\n    }}\n  }}\n}}\n")
    }
}
