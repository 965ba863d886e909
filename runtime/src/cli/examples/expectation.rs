//! Compares what an example gave with its `expect`.

use crate::call::{Content, Denial};
use crate::cli::shell::ToolResult;
use crate::util::includes;
use toolcharter_common::manifest::{Example, Manifest, Tool};

/// What a model would read.
pub fn text_of(outcome: &Result<ToolResult, Denial>, manifest: &Manifest) -> String {
    match outcome {
        Ok(result) => {
            result.content.iter().filter_map(Content::as_text).collect::<Vec<_>>().join("\n")
        }
        Err(denial) => denial.text(manifest),
    }
}

pub fn unmet_expectation(
    tool: &Tool,
    example: &Example,
    outcome: &Result<ToolResult, Denial>,
    text: &str,
) -> Option<String> {
    match (&example.refusal, outcome) {
        (None, Ok(_)) => {}
        (None, Err(_)) => return Some("a result".into()),
        (Some(name), Err(denial)) if is_refusal_named(denial, text, name) => {}
        (Some(name), _) => return Some(format!("the refusal `{name}`")),
    }
    if let Some(part) = &example.contains
        && !text.contains(part)
    {
        return Some(format!("text that contains {part:?}"));
    }
    let expected = example.output.as_ref()?;
    let wrapper = tool.output.as_ref().and_then(|output| output.wrapper.as_ref());
    let has_output = outcome.as_ref().is_ok_and(|ToolResult { structure, .. }| {
        includes(structure, expected)
            || wrapper.is_some_and(|key| includes(&structure[key], expected))
    });
    (!has_output).then(|| format!("output that includes {expected}"))
}

/// An example names a refusal by its code, or by its prefix with or without the colon.
fn is_refusal_named(denial: &Denial, text: &str, name: &str) -> bool {
    denial.code() == Some(name)
        || (name.contains(':') && text.starts_with(name))
        || text.split(':').next() == Some(name)
}
