//! Finds the definitions that need Rust, which `serve` cannot run.

use super::version::crate_beside;
use crate::finding::{Finding, Findings};
use crate::model::{Argument, Content, Spec};
use crate::tree::Text;
use std::path::Path;

/// It is no rule of lint, since such a spec is fine for a build.
const NEEDS_A_HANDLER: &str = "needs-handler";

/// An error at each such definition, in the order of the files.
pub fn needed_by(spec: &Spec, folder: &Path) -> Vec<Finding> {
    let build = if crate_beside(folder).is_some() {
        "build the server with `cargo build`"
    } else {
        "make a Rust project with `toolcharter new .` in the folder that holds the spec"
    };
    let mut findings = Findings::default();
    let mut report = |name: &Text, what: &str, alternative: &str| {
        let message = format!("{what} `{name}` needs a handler, and `serve` compiles none");
        findings
            .error(NEEDS_A_HANDLER, name.span, message)
            .help(format!("{alternative}, or {build}"));
    };
    let mut arguments: Vec<&Argument> = Vec::new();
    for tool in spec.tools.iter().filter(|tool| tool.has_handler()) {
        report(&tool.about.name, "the tool", "give it `http`, `sql` or `command`");
    }
    for resource in &spec.resources {
        if matches!(resource.content, Content::Handler) {
            report(&resource.about.name, "the resource", "give it `text`, `file` or `http`");
        }
        if resource.list {
            report(&resource.about.name, "listing the instances of", "remove `list`");
        }
        arguments.extend(&resource.variables);
    }
    for prompt in &spec.prompts {
        if prompt.messages.is_none() {
            report(&prompt.about.name, "the prompt", "give it `messages`");
        }
        arguments.extend(&prompt.arguments);
    }
    for argument in arguments.into_iter().filter(|argument| argument.complete) {
        report(&argument.name, "completing", "write `values` in place of `complete`");
    }
    findings.list.sort_by_key(|finding| (finding.span.file, finding.span.start));
    findings.list
}
