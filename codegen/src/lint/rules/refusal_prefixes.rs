use crate::finding::Level;
use crate::lint::{Check, Rule};
use crate::model::Knowledge;
use toolcharter_common::text::is_invisible;

pub const RULE: Rule = Rule {
    id: "refusal-prefixes",
    guidance: Some(super::REFUSALS),
    level: Level::Blocks,
    needs: Knowledge::Spec,
    summary: "A refusal's prefix tells whose move it is.",
    reason: "The runtime starts each refusal with one of three prefixes: the caller must correct its \
        arguments, the person must approve, or the server declined. So none may be empty or \
        start with another, and a code's message must exist and claim no prefix of its own.",
    bad: r#"# server.yaml
refusals:
  prefixes: { input: "Error:", server: "Error:" }"#,
    good: r#"# server.yaml
refusals:
  prefixes: { input: "Fix:", server: "Error:" }"#,
    check: Some(check),
};

fn check(cx: &mut Check) {
    let server = &cx.spec.server;
    let own = &server.prefixes;
    let prefixes =
        [("input", &own.input), ("confirmation", &own.confirmation), ("server", &own.server)];
    for (index, (key, prefix)) in prefixes.into_iter().enumerate() {
        let overlaps = |(_, other): &&(&str, &String)| {
            let (one, other) = (prefix.to_lowercase(), other.to_lowercase());
            !other.is_empty() && (one.starts_with(&other) || other.starts_with(&one))
        };
        let message = match prefixes[..index].iter().find(overlaps) {
            _ if prefix.is_empty() || prefix.contains(is_invisible) => {
                format!("the prefix `{key}` is not one line of text")
            }
            Some((other, _)) => format!("the prefixes `{other}` and `{key}` cannot be told apart"),
            None => continue,
        };
        cx.report(&server.name, server.prefixes_span, message)
            .help("give each its own words, or remove `prefixes`");
    }
    for code in &server.codes {
        let message = code.message.trim();
        let fault = match prefixes
            .iter()
            .any(|(_, prefix)| !prefix.is_empty() && message.starts_with(*prefix))
        {
            _ if message.is_empty() => "is empty",
            true => "starts with a prefix",
            false => continue,
        };
        cx.report(&server.name, code.message.span, format!("the message of `{}` {fault}", code.id))
            .help("say only what went wrong; the runtime adds the prefix and the code");
    }
}
