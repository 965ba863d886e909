//! Reads `preview` and `steps`, and checks what each may hold.

pub mod links;

use super::http::binding::{self, Unplaced};
use super::text;
use crate::finding::Findings;
use crate::model::{Preview, Step, Tool};
use crate::tree::Node;

const DEFAULT_PAUSE_SECONDS: f64 = 1.0;
const SHORTEST_PAUSE_SECONDS: f64 = 0.01;
const LONGEST_PAUSE_SECONDS: f64 = 3600.0;

/// Adds to `tool`, whose effect and binding have been read.
pub fn read(tool: &mut Tool, node: &Node, findings: &mut Findings) {
    tool.preview = node.get("preview").and_then(|value| match value.as_bool() {
        Some(is_wanted) => is_wanted.then_some(Preview::Handler),
        None => Some(Preview::Steps(steps(value, findings))),
    });
    tool.steps = node.get("steps").map(|list| steps(list, findings));
    tool.details = node.entries_at("details").to_vec();
    tool.result = node.get("result").cloned();
    let codes: Vec<_> = tool.all_steps().flat_map(|step| step.http.codes()).cloned().collect();
    for code in codes {
        if !tool.about.refusals.iter().any(|known| known.value == code.value) {
            tool.about.refusals.push(code);
        }
    }
    let writes = tool.writes();
    if let Some(steps) = tool.steps.as_mut().filter(|_| writes)
        && !steps.iter().any(|step| step.writes)
        && let Some(last) = steps.iter_mut().rfind(|step| step.until.is_none())
    {
        // The tool is declared a write, so the API must write on a GET.
        last.writes = last.http.only_reads.is_none();
    }
    check_keys_suit_the_tool(tool, node, findings);
    check_reads(tool, findings);
}

fn steps(list: &Node, findings: &mut Findings) -> Vec<Step> {
    if list.items().is_empty() {
        findings.malformed(list.span, "this list has no step").help("add one, or remove the key");
    }
    list.items().iter().filter_map(|node| step(node, findings)).collect()
}

fn step(node: &Node, findings: &mut Findings) -> Option<Step> {
    let name = node.get("name")?.as_text()?;
    let http = binding::read(node.get("http")?, Unplaced::StayBehind, findings)?;
    if let Some(pages) = &http.pages {
        findings
            .malformed(pages.key.span, "a step has no pages")
            .help("page through a list with a tool that has `http` alone");
    }
    let until = node.get("until").and_then(Node::as_text);
    if let Some(until) = until.as_ref().filter(|_| !http.is_read()) {
        findings
            .malformed(until.span, format!("`until` would repeat this {}", http.method))
            .help("wait in a step of its own, which reads");
    }
    Some(Step {
        name,
        writes: !http.is_read(),
        http,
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
    let is_bound = node.has_any(&["http", "steps"]);
    let is_a_read = tool.effect().is_some_and(|effect| !effect.writes());
    let gives_content = tool.http.as_ref().is_some_and(|http| http.gives_content.is_some());
    for (key, _) in node.entries() {
        let (message, help) = match (&**key, &tool.preview) {
            ("steps", _) if node.has("http") => {
                ("a tool has `http` or `steps`, not both", "make the request one of the steps")
            }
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
        let method = &step.http.method;
        findings
            .malformed(method.span, format!("{place} runs without a yes, and {method} may write"))
            .help(format!("{remedy}, or say under `only_reads` why this POST changes nothing"));
    }
}
