//! Reads `preview` and `steps`, and checks what each may hold.

pub mod links;

use super::http::binding::{self, Unplaced};
use super::{command, sql, text};
use crate::finding::Findings;
use crate::jinja;
use crate::model::{About, Action, Preview, Step, Tool};
use crate::tree::{Node, Text};
use toolcharter_common::manifest::Confirm;
use toolcharter_common::template::ANSWER;
use toolcharter_common::text::series;

/// The keys that say what does the work.
pub const ACTIONS: [&str; 3] = ["http", "sql", "command"];

/// Whether a step may write, by where it stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// In a preview.
    BeforeTheQuestion,
    /// In a reading tool or a resource.
    InARead,
    InAWrite,
}

const DEFAULT_PAUSE_SECONDS: f64 = 1.0;
const SHORTEST_PAUSE_SECONDS: f64 = 0.01;
const LONGEST_PAUSE_SECONDS: f64 = 3600.0;

/// Adds to `tool`, whose effect and binding have been read.
pub fn read(tool: &mut Tool, node: &Node, findings: &mut Findings) {
    tool.preview = node.get("preview").and_then(|value| match value.as_bool() {
        Some(is_wanted) => is_wanted.then_some(Preview::Handler),
        None => Some(Preview::Steps(steps(value, Standing::BeforeTheQuestion, findings))),
    });
    let standing = if tool.writes() { Standing::InAWrite } else { Standing::InARead };
    tool.steps = match node.get("steps") {
        Some(list) => Some(steps(list, standing, findings)),
        None => alone(node, standing, findings).map(|step| vec![step]),
    };
    if let Some((Confirm::Question(question), span)) = &tool.confirm {
        // Only now is it known which of its names are steps.
        let question = jinja::as_text(&question.text, &tool.step_names());
        tool.confirm = Some((Confirm::Question(question), *span));
    }
    tool.details = node.entries_at("details").to_vec();
    tool.result = node.get("result").cloned();
    let codes = tool.all_steps().flat_map(|step| step.action.codes()).cloned().collect();
    add_codes(&mut tool.about, codes);
    let writes = tool.writes();
    if let Some(steps) = tool.steps.as_mut().filter(|_| writes)
        && !steps.iter().any(|step| step.writes)
        && let Some(last) = steps.iter_mut().rfind(|step| step.until.is_none())
    {
        // The tool is declared a write, so the API must write on a GET.
        last.writes = last.action.http().is_some_and(|http| http.only_reads.is_none());
    }
    check_keys_suit_the_tool(tool, node, findings);
    check_reads(tool, findings);
}

pub fn add_codes(about: &mut About, codes: Vec<Text>) {
    for code in codes {
        if !about.refusals.iter().any(|known| known.value == code.value) {
            about.refusals.push(code);
        }
    }
}

/// A definition's own action as a step, unless that is `http`.
pub fn alone(node: &Node, standing: Standing, findings: &mut Findings) -> Option<Step> {
    let (key, _) =
        ACTIONS.iter().find_map(|key| node.entry(key)).filter(|(key, _)| &**key != "http")?;
    let (action, writes) = action(node, standing, findings)?;
    let name = Text { value: ANSWER.into(), span: key.span };
    Some(Step {
        name,
        is_alone: true,
        action,
        writes,
        when: None,
        for_each: None,
        until: None,
        every_ms: 0,
    })
}

fn steps(list: &Node, standing: Standing, findings: &mut Findings) -> Vec<Step> {
    if list.items().is_empty() {
        findings.malformed(list.span, "this list has no step").help("add one, or remove the key");
    }
    list.items().iter().filter_map(|node| step(node, standing, findings)).collect()
}

/// The first action of `node`, and whether it counts as a write.
fn action(node: &Node, standing: Standing, findings: &mut Findings) -> Option<(Action, bool)> {
    if let Some(http) = node.get("http") {
        let http = binding::read(http, Unplaced::StayBehind, findings)?;
        if let Some(pages) = &http.pages {
            findings
                .malformed(pages.key.span, "a step has no pages")
                .help("page through a list with a tool that has `http` alone");
        }
        let writes = !http.is_read();
        return Some((Action::Http(Box::new(http)), writes));
    }
    if let Some(own) = node.get("command") {
        let command = command::read(own, findings)?;
        // Nothing can check what a program does. A reading tool's `effect` speaks for its commands.
        let writes = standing != Standing::InARead && command.only_reads.is_none();
        return Some((Action::Command(Box::new(command)), writes));
    }
    let sql = sql::read(node.get("sql")?, findings)?;
    // Anywhere else, the database holds it to reading.
    let writes = standing == Standing::InAWrite && sql.only_reads.is_none();
    if sql.changes_at_most.is_some() && !writes {
        findings
            .malformed(sql.statement.span, "this statement runs read-only, so it changes no rows")
            .help("remove `changes_at_most`, or make it a write");
    }
    Some((Action::Sql(Box::new(sql)), writes))
}

fn step(node: &Node, standing: Standing, findings: &mut Findings) -> Option<Step> {
    let name = node.get("name")?.as_text()?;
    if ACTIONS.iter().filter(|key| node.has(key)).count() != 1 {
        let keys = ACTIONS.map(|key| format!("`{key}`"));
        findings
            .malformed(name.span, format!("the step `{name}` must do one thing"))
            .help(format!("give it one of {}", series(&keys, "and")));
    }
    let (action, writes) = action(node, standing, findings)?;
    let until = node.get("until").and_then(Node::as_text);
    if let Some(until) = until.as_ref().filter(|_| writes) {
        findings
            .malformed(until.span, "`until` would repeat this write")
            .help("wait in a step of its own, which has `only_reads` or is a GET");
    }
    Some(Step {
        name,
        is_alone: false,
        action,
        writes,
        when: node.get("when").and_then(Node::as_text),
        for_each: node.get("for_each").cloned(),
        every_ms: (pause_seconds(node, findings) * 1000.0) as u64,
        until,
    })
}

fn pause_seconds(node: &Node, findings: &mut Findings) -> f64 {
    let Some(given) = node.get("every_seconds") else { return DEFAULT_PAUSE_SECONDS };
    let seconds = given.as_f64().unwrap_or(0.0);
    if text(node, "until").is_none() {
        findings
            .malformed(given.span, "nothing is repeated here")
            .help("add `until`, or remove this");
    } else if !(SHORTEST_PAUSE_SECONDS..=LONGEST_PAUSE_SECONDS).contains(&seconds) {
        findings.malformed(given.span, "`every_seconds` is out of range").help(format!(
            "write a number from {SHORTEST_PAUSE_SECONDS} to {LONGEST_PAUSE_SECONDS}"
        ));
    }
    seconds
}

fn check_keys_suit_the_tool(tool: &Tool, node: &Node, findings: &mut Findings) {
    let mut sources =
        node.entries().iter().filter(|(key, _)| &**key == "steps" || ACTIONS.contains(&&**key));
    let is_bound = sources.next().is_some();
    if let Some((second, _)) = sources.next() {
        findings
            .malformed(second.span, "this tool says twice what does its work")
            .help("make each a step under `steps`");
    }
    let is_a_read = tool.effect().is_some_and(|effect| !effect.writes());
    let gives_content = tool.http.as_ref().is_some_and(|http| http.gives_content.is_some());
    for (key, _) in node.entries() {
        let (message, help) = match (&**key, &tool.preview) {
            ("preview", Some(_)) | ("details", _) if is_a_read => (
                "nobody is asked before a read, so nobody would see this",
                "remove it; a read that needs several requests has `steps`",
            ),
            ("preview", Some(Preview::Handler)) if is_bound => {
                ("a bound tool has no handler to preview it", "write a list of steps that read")
            }
            ("preview", Some(Preview::Steps(..))) | ("details", _) if !is_bound => (
                "a tool with a handler previews in Rust",
                "write `preview: true`, and return the details from its method",
            ),
            ("result", _) if !is_bound => {
                ("a handler returns its own result", "remove `result`, or add `http` or `steps`")
            }
            ("result", _) if gives_content => (
                "a tool gives its `result` or the answer's content",
                "keep `result` or `answer: content`",
            ),
            _ => continue,
        };
        findings.malformed(key.span, message).help(help);
    }
}

/// What runs without a yes holds only reads.
fn check_reads(tool: &Tool, findings: &mut Findings) {
    let unasked =
        tool.steps().iter().filter(|_| tool.effect().is_some_and(|effect| !effect.writes()));
    let of_a_read = unasked.map(|step| (step, "a reading tool", "write `effect: write`"));
    let of_the_preview =
        tool.preview_steps().iter().map(|step| (step, "a preview", "move it to `steps`"));
    for (step, place, remedy) in of_the_preview.chain(of_a_read).filter(|(step, ..)| step.writes) {
        if let Action::Command(command) = &step.action {
            findings
                .malformed(
                    command.span(),
                    format!("{place} runs without a yes, and a command may write"),
                )
                .help(format!("{remedy}, or say under `only_reads` why it changes nothing"));
        }
        let Some(method) = step.action.http().map(|http| &http.method) else { continue };
        findings
            .malformed(method.span, format!("{place} runs without a yes, and {method} may write"))
            .help(format!("{remedy}, or say under `only_reads` why this POST changes nothing"));
    }
}
