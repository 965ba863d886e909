//! What hosts and model APIs were reported to reject or cut, with the source of each report.

/// When the reports were read. A host may have changed since.
pub const AS_OF: &str = "2026-12";

pub const NAMES: [&str; 11] = [
    "anthropic",
    "claude-code",
    "claude-desktop",
    "codex",
    "copilot-cli",
    "cursor",
    "gemini-cli",
    "openai",
    "opencode",
    "vscode",
    "other",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Limit {
    DescriptionChars(usize),
    InstructionsChars(usize),
    /// At most this long, and only `[A-Za-z0-9_-]`.
    ToolName(usize),
    /// At most this long, and only `[A-Za-z0-9_.-]`.
    PropertyName(usize),
    ServerAndToolName(usize),
    SchemaBytes(usize),
    Tools(usize),
    Rejects(Construct),
}

/// A form of schema.
#[derive(Clone, Copy, PartialEq)]
pub enum Construct {
    RootUnion,
    Reference,
    OptionalTypeList,
    IntegerFormat,
    BooleanSchema,
    MissingMembers,
    Dialect,
    UnicodeClass,
    NumericEnum,
    OutputRoot,
}

pub struct Report {
    pub limit: Limit,
    pub hosts: &'static [&'static str],
    /// GitHub issues and pull requests.
    pub source: &'static str,
}

impl Report {
    pub fn citation(&self) -> String {
        format!("reported for {} ({}, as of {AS_OF})", self.hosts.join(", "), self.source)
    }
}

const fn report(limit: Limit, hosts: &'static [&'static str], source: &'static str) -> Report {
    Report { limit, hosts, source }
}

use Construct::*;
use Limit::*;

/// The model APIs, and the hosts that pass tools on to them.
const APIS: &[&str] = &[
    "anthropic",
    "openai",
    "claude-code",
    "claude-desktop",
    "codex",
    "copilot-cli",
    "cursor",
    "vscode",
];

pub const REPORTS: [Report; 18] = [
    report(DescriptionChars(1024), &["openai"], "getsentry/sentry-mcp#106"),
    report(DescriptionChars(2048), &["claude-code"], "anthropics/claude-code#41593"),
    report(InstructionsChars(2048), &["claude-code"], "anthropics/claude-code#41593"),
    report(ToolName(64), APIS, "microsoft/foundry-dev-tools#201, github/copilot-cli#1879"),
    report(PropertyName(64), APIS, "twilio-labs/mcp#56"),
    report(ServerAndToolName(60), &["cursor"], "ComposioHQ/composio#2788"),
    report(SchemaBytes(5000), &["codex"], "openai/codex#31497"),
    report(Tools(128), &["vscode"], "microsoft/vscode-copilot-release#11653"),
    report(
        Rejects(RootUnion),
        &["anthropic", "claude-code", "claude-desktop"],
        "makenotion/notion-mcp-server#341",
    ),
    report(
        Rejects(Reference),
        &["codex", "gemini-cli"],
        "openai/codex#3152, google-gemini/gemini-cli#13326",
    ),
    report(Rejects(OptionalTypeList), &["gemini-cli"], "google-gemini/gemini-cli#21094"),
    report(Rejects(IntegerFormat), &["opencode"], "anomalyco/opencode#31002"),
    report(Rejects(BooleanSchema), &["claude-code"], "anthropics/claude-code#92900"),
    report(Rejects(MissingMembers), &["vscode"], "microsoft/vscode-copilot-release#7462"),
    report(
        Rejects(Dialect),
        &["claude-code", "gemini-cli"],
        "anthropics/claude-code#86142, google-gemini/gemini-cli#14970",
    ),
    report(Rejects(UnicodeClass), &["other"], "langfuse/langfuse#14785"),
    report(Rejects(NumericEnum), &["other"], "rikkahub/rikkahub#477"),
    report(Rejects(OutputRoot), &["other"], "kenn-io/msgvault#626"),
];

/// The reports on `hosts`, or on every host where that is empty.
pub fn reports(hosts: &[String]) -> impl Iterator<Item = &'static Report> {
    let applies =
        move |report: &&Report| hosts.iter().any(|host| report.hosts.contains(&host.as_str()));
    REPORTS.iter().filter(move |report| hosts.is_empty() || applies(report))
}
