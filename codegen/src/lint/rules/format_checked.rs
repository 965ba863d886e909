use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::{Knowledge, Tool};
use crate::schema_tree::{FormatUse, formats_in};

pub const RULE: Rule = Rule {
    id: "format-checked",
    guidance: None,
    level: Level::Warns,
    concern: Concern::Safety,
    needs: Knowledge::Spec,
    summary: "An argument's `format` is checked, by the server or by the API behind it.",
    reason: "Without `formats: check`, a format is only a hint: `last year` passes for a date, and \
        reaches the handler, the database or the command. A tool that only sends requests is left \
        alone, since its API refuses what it cannot read.",
    bad: "# tools/example.yaml
input:
  properties:
    since: { type: string, description: The first day., format: date }",
    good: "# server.yaml
formats: check
# tools/example.yaml
input:
  properties:
    since: { type: string, description: The first day., format: date }",
    check: Some(check),
};

fn check(cx: &mut Check) {
    let spec = cx.spec;
    if spec.server.checks_formats {
        return;
    }
    for tool in spec.tools.iter().filter(|tool| !only_sends_requests(tool)) {
        for FormatUse { format, path, span } in formats_in(spec.view(&tool.input)) {
            let argument = if path.is_empty() { "an argument".into() } else { format!("`{path}`") };
            let message =
                format!("nothing checks that {argument} has the format `{}`", format.name());
            cx.report(&tool.about.name, span, message)
                .help("add `formats: check` to `server.yaml`")
                .parameter(&path);
        }
    }
}

fn only_sends_requests(tool: &Tool) -> bool {
    !tool.has_handler() && tool.all_steps().all(|step| step.action.http().is_some())
}
