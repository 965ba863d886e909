use super::texts::{self, Piece};
use crate::finding::{Level, Span};
use crate::lint::sensitive::{is_placeholder, names_a_credential, secrets};
use crate::lint::{Check, Rule};
use crate::model::{Knowledge, Spec};
use crate::tree::Text;

pub const RULE: Rule = Rule {
    id: "no-secrets",
    guidance: Some(super::SECRETS),
    level: Level::Blocks,
    needs: Knowledge::Published,
    summary: "No text holds a token, a key or a password.",
    reason: "Whatever is in a spec is built into the binary, and most of it is sent to every client \
        and on to a model. The rule finds providers' tokens, private keys, JSON Web Tokens, \
        credentials in URLs and assignments, and literal values of secret settings, secret \
        arguments and authorization headers. Placeholders such as `<token>` or `YOUR_KEY` pass. \
        A finding never repeats the value.",
    bad: "# server.yaml
settings:
  api_key: { secret: true, default: q8Zr2LmX0v }",
    good: "# server.yaml
settings:
  api_key: { secret: true }",
    check: Some(check),
};

fn check(cx: &mut Check) {
    for found in find(cx.spec) {
        cx.report(&found.subject, found.span, format!("this holds {}", found.kind))
            .help("remove it, and revoke it if it is real; a secret comes from a setting with `secret: true`")
            .parameter(&found.parameter);
    }
}

pub struct Found {
    subject: Text,
    pub span: Span,
    pub text: String,
    kind: &'static str,
    parameter: String,
}

pub fn find(spec: &Spec) -> Vec<Found> {
    let mut found = Vec::new();
    texts::for_each(spec, &mut |piece| {
        let by_place = || {
            (is_credential_slot(spec, &piece) && is_literal(piece.text)).then_some("a credential")
        };
        if let Some(kind) = secrets(piece.text).first().map(|(kind, _)| *kind).or_else(by_place) {
            found.push(Found {
                subject: piece.subject.clone(),
                span: piece.span,
                text: piece.text.into(),
                kind,
                parameter: piece.parameter(),
            });
        }
    });
    found
}

/// Whether a value stands where a credential goes.
fn is_credential_slot(spec: &Spec, piece: &Piece) -> bool {
    let is_secret_argument = |name: &str| {
        let tool = spec.tools.iter().find(|tool| tool.about.name.value == piece.subject.value);
        let fields = tool.map_or(Vec::new(), |tool| spec.view(&tool.input).fields());
        fields
            .iter()
            .any(|field| &*field.name == name && field.view.node.bool_at("writeOnly") == Some(true))
    };
    // A word could be the name of a mode; a credential has some length, or digits.
    let could_be_one = || {
        piece.text.len() >= 16
            || piece.text.len() >= 6 && piece.text.contains(|c: char| c.is_ascii_digit())
    };
    match piece.keys {
        _ if piece.is_key => false,
        ["settings", name, "default"] => {
            spec.server.settings.iter().any(|(_, setting)| setting.secret && setting.name == *name)
                || could_be_one() && names_a_credential(name)
        }
        [.., "properties", name, "default" | "examples" | "example" | "const"]
        | ["examples", "arguments", .., name]
        | ["api" | "http", "headers" | "query" | "body" | "form", .., name] => {
            could_be_one() && (names_a_credential(name) || is_secret_argument(name))
        }
        _ => false,
    }
}

fn is_literal(value: &str) -> bool {
    let credential = value.split_once(' ').map_or(value, |(_scheme, credential)| credential);
    !is_placeholder(credential) && !value.contains("{{")
}
