use crate::finding::{Level, Span};
use crate::lint::sensitive::secrets;
use crate::lint::{Check, Concern, Rule};
use crate::model::{Knowledge, Spec};
use crate::released::sensitive::is_literal_credential;
use crate::released::texts::{self, Piece};
use crate::tree::Text;

pub const RULE: Rule = Rule {
    id: "no-secrets",
    guidance: Some(super::SECRETS),
    level: Level::Blocks,
    concern: Concern::Safety,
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

/// The released judgement knows the parts of `api` and `http`. Every other place that a value is
/// sent from is judged as a header of the same name.
fn is_credential_by_place(spec: &Spec, piece: &Piece) -> bool {
    match piece.keys {
        ["api", "oauth", name @ "client_secret"]
        | [
            "api" | "http" | "command" | "steps" | "preview",
            ..,
            "headers" | "query" | "cookies" | "body" | "form" | "env",
            name,
        ] => is_literal_credential(spec, &Piece { keys: &["api", "headers", name], ..*piece }),
        _ => is_literal_credential(spec, piece),
    }
}

pub fn find(spec: &Spec) -> Vec<Found> {
    let mut found = Vec::new();
    texts::for_each(spec, &mut |piece| {
        let by_place = || is_credential_by_place(spec, &piece).then_some("a credential");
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
