use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;
use toolcharter_common::manifest::Prefixes;
use toolcharter_common::text::is_invisible;

pub const RULE: Rule = Rule {
    id: "refusal-prefixes",
    guidance: Some(super::REFUSALS),
    level: Level::Blocks,
    concern: Concern::Upkeep,
    needs: Knowledge::Spec,
    summary: "A refusal's prefix tells whose move it is.",
    reason: "The runtime starts each refusal with one of three prefixes: the caller must correct its \
        arguments, the person must approve, or the server declined. So none may be empty or \
        start with another, and a code's message must exist and claim no prefix of its own. \
        Callers know the standard prefixes from other servers, so replacing one needs an exception; \
        without it `lint` fails, and a build warns.",
    bad: r#"# server.yaml
refusals:
  prefixes: { input: "Error:", server: "Error:" }"#,
    good: r#"# server.yaml
refusals:
  prefixes: { input: "Fix:", server: "Error:" }
exceptions:
  - rule: refusal-prefixes
    reason: Our clients already match on these words.
    review_by: 2099-12-31"#,
    check: Some(check),
};

fn check(cx: &mut Check) {
    let server = &cx.spec.server;
    let (prefixes, standard) = (by_key(&server.prefixes), Prefixes::default());
    for (index, (key, prefix)) in prefixes.into_iter().enumerate() {
        let mut report = |message: String, help: &str| {
            cx.report(&server.name, server.prefixes_span, message).help(help);
        };
        let overlapping = prefixes[..index].iter().find(|(_, other)| overlap(prefix, other));
        let (_, usual) = by_key(&standard)[index];
        if prefix.is_empty() || prefix.contains(is_invisible) {
            report(format!("the prefix `{key}` is not one line of text"), OWN_WORDS);
        } else if let Some((other, _)) = overlapping {
            report(format!("the prefixes `{other}` and `{key}` cannot be told apart"), OWN_WORDS);
        } else if prefix != usual {
            report(format!("the prefix `{key}` replaces the standard `{usual}`"), EXCEPTION);
        }
    }
    for code in &server.codes {
        let message = code.message.trim();
        let fault = if message.is_empty() {
            "is empty"
        } else if prefixes
            .iter()
            .any(|(_, prefix)| !prefix.is_empty() && message.starts_with(prefix))
        {
            "starts with a prefix"
        } else {
            continue;
        };
        cx.report(&server.name, code.message.span, format!("the message of `{}` {fault}", code.id))
            .help("say only what went wrong; the runtime adds the prefix and the code");
    }
}

const OWN_WORDS: &str = "give each its own words, or remove `prefixes`";
const EXCEPTION: &str = "remove it, or add an exception that says why callers need other words";

fn by_key(prefixes: &Prefixes) -> [(&'static str, &str); 3] {
    [
        ("input", &prefixes.input),
        ("confirmation", &prefixes.confirmation),
        ("server", &prefixes.server),
    ]
}

fn overlap(prefix: &str, other: &str) -> bool {
    let (prefix, other) = (prefix.to_lowercase(), other.to_lowercase());
    !other.is_empty() && (prefix.starts_with(&other) || other.starts_with(&prefix))
}
