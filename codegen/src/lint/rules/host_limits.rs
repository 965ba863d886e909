use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::host_limits::{Limit, Report, reports};
use crate::model::{Knowledge, Spec, Tool};
use crate::schema_tree::walk;
use toolcharter_common::instructions::Instructions;
use toolcharter_common::manifest::Transport;

pub const RULE: Rule = Rule {
    id: "host-limits",
    guidance: None,
    level: Level::Warns,
    concern: Concern::Breakage,
    needs: Knowledge::Published,
    summary: "Names, descriptions and lists fit what hosts accept.",
    reason: "Hosts cut or reject what passes their limits, often with the whole server. Each finding \
        cites its report. `lint.hosts` in `server.yaml`, or `--hosts`, chooses the hosts.",
    bad: "# tools/example.yaml
name: deliveries.list",
    good: "# tools/example.yaml
name: list_deliveries",
    check: Some(check),
};

fn check(cx: &mut Check) {
    let (spec, server) = (cx.spec, &cx.spec.server);
    let is_tighter = |report: &Report, than| matches!(report.limit, Limit::DescriptionChars(most) if most < than);
    for report in reports(&server.demands.hosts) {
        match report.limit {
            // One finding for a description is enough.
            Limit::DescriptionChars(most)
                if reports(&server.demands.hosts).any(|other| is_tighter(other, most)) => {}
            Limit::InstructionsChars(most) if instructions_chars(spec) > most => {
                let at = server.instructions.as_ref().map(|text| text.span).unwrap_or_default();
                cx.report(
                    &server.name,
                    at,
                    format!("the instructions are cut after {most} characters"),
                )
                .help(format!("shorten them; {}", report.citation()));
            }
            Limit::Tools(most) if spec.tools.len() > most => {
                let first_over = &spec.tools[most].about.name;
                cx.report(
                    &server.name,
                    first_over.span,
                    format!("{} tools are more than the {most} that fit", spec.tools.len()),
                )
                .help(format!("serve fewer, or split the server; {}", report.citation()));
            }
            Limit::InstructionsChars(_) | Limit::Tools(_) | Limit::Rejects(_) => {}
            _ => spec.tools.iter().for_each(|tool| check_tool(cx, tool, report)),
        }
    }
}

fn check_tool(cx: &mut Check, tool: &Tool, report: &Report) {
    let (name, server) = (&tool.about.name, &cx.spec.server.name);
    let fits = |name: &str, most, marks: &str| {
        name.len() <= most && name.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
    };
    let (span, message, advice) = match report.limit {
        Limit::DescriptionChars(most) if tool.published_description().chars().count() > most => {
            let at = tool.about.description.as_ref().map_or(name.span, |text| text.span);
            let with = if tool.side_effects.is_empty() { "" } else { ", with its side effects," };
            (
                at,
                format!("the description of `{name}`{with} passes {most} characters"),
                "shorten it",
            )
        }
        Limit::ToolName(most) if !fits(name, most, "_-") => (
            name.span,
            format!("`{name}` is not 1 to {most} letters, digits, `_` and `-`"),
            "rename it",
        ),
        Limit::ServerAndToolName(most) if server.len() + name.len() > most => (
            name.span,
            format!("with the server's name, `{name}` passes {most} characters"),
            "shorten either",
        ),
        Limit::SchemaBytes(most) if tool.published.input_bytes > most => (
            name.span,
            format!("the input schema of `{name}` passes {most} bytes, and loses its descriptions"),
            "trim it",
        ),
        Limit::PropertyName(most) => {
            return walk(&tool.published.input, &mut |_, place| {
                if let Some(property) = place
                    .property()
                    .filter(|property| property.is_empty() || !fits(property, most, "_-."))
                {
                    cx.report(
                        name,
                        place.span,
                        format!(
                            "`{property}` is not 1 to {most} letters, digits, `_`, `-` and `.`"
                        ),
                    )
                    .help(format!("rename it; {}", report.citation()))
                    .parameter(&place.dotted());
                }
            });
        }
        _ => return,
    };
    cx.report(name, span, message).help(format!("{advice}; {}", report.citation()));
}

fn instructions_chars(spec: &Spec) -> usize {
    let server = &spec.server;
    if spec.knowledge == Knowledge::Published {
        return server.instructions.as_deref().map_or(0, |text| text.chars().count());
    }
    let generated = Instructions {
        description: server.description.as_deref().unwrap_or(""),
        audience: server.audience.as_deref(),
        transport: Transport::Http,
        confirmed: spec
            .tools
            .iter()
            .filter(|tool| tool.writes())
            .map(|tool| &*tool.about.name)
            .collect(),
        unconfirmed: Vec::new(),
        prefixes: &server.prefixes,
        authors_text: server.instructions.as_deref(),
    };
    generated.render().chars().count()
}
