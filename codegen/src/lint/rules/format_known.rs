use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;
use crate::schema_tree::walk;
use std::collections::HashSet;
use toolcharter_common::schema::{Format, integer_format};
use toolcharter_common::text::{edit_distance, excerpt};

pub const RULE: Rule = Rule {
    id: "format-known",
    guidance: None,
    level: Level::Warns,
    concern: Concern::Upkeep,
    needs: Knowledge::Published,
    summary: "A `format` is not a slip for a known one.",
    reason: "A validator passes over a format that it does not know, so `datetime` checks nothing. \
        The formats of JSON Schema and of OpenAPI's registry are left alone, and so is a name of \
        your own that resembles none of them. With `formats: check`, `url` and `guid` are reported \
        too, since only `uri` and `uuid` are checked.",
    bad: "# tools/example.yaml
input:
  properties:
    since: { type: string, description: The first moment., format: datetime }",
    good: "# server.yaml
formats: check
# tools/example.yaml
input:
  properties:
    since: { type: string, description: The first moment., format: date-time }",
    check: Some(check),
};

/// The formats of JSON Schema and of OpenAPI's registry, beside those that can be checked.
const REGISTERED: &str = "idn-email idn-hostname uri-reference uri-template iri iri-reference \
    json-pointer relative-json-pointer regex base64url binary byte char commonmark date-time-local \
    decimal decimal128 double double-int float html http-date int8 int16 int32 int64 uint8 uint16 \
    uint32 uint64 ipv4-cidr ipv6-cidr language media-range password sf-binary sf-boolean \
    sf-decimal sf-integer sf-string sf-token time-local unixtime";

/// Other names in wide use. They mislead only where the author expects a check.
const SYNONYMS: [(&str, Format); 2] = [("url", Format::Uri), ("guid", Format::Uuid)];

fn check(cx: &mut Check) {
    let spec = cx.spec;
    let mut used = HashSet::new();
    for (subject, schema) in spec.schemas() {
        walk(schema, &mut |node, place| {
            let Some((at, name)) = node.get("format").and_then(|at| Some((at, at.as_str()?)))
            else {
                return;
            };
            used.insert(name);
            let synonym = SYNONYMS.iter().find(|(other, _)| name.eq_ignore_ascii_case(other));
            let meant = match synonym {
                Some((_, format)) => spec.server.checks_formats.then(|| format.name()),
                None => meant_by(name),
            };
            if let Some(meant) = meant.filter(|_| spec.server.rust.format(name).is_none()) {
                cx.report(
                    subject,
                    at.span,
                    format!("`{}` is not a known format", excerpt(name, 80)),
                )
                .help(format!("did you mean `{meant}`?"))
                .parameter(&place.dotted());
            }
        });
    }
    for (name, _) in spec.server.rust.formats.iter().filter(|(name, _)| !used.contains(&**name)) {
        if let Some(meant) = meant_by(name) {
            cx.report(&spec.server.name, name.span, format!("no schema has the format `{name}`"))
                .help(format!("did you mean `{meant}`?"));
        }
    }
}

/// The known format that `name` is a slip for.
fn meant_by(name: &str) -> Option<&'static str> {
    let known = || Format::ALL.map(Format::name).into_iter().chain(REGISTERED.split(' '));
    if name.len() > 40 || integer_format(name).is_some() || known().any(|known| known == name) {
        return None;
    }
    let plain = |name: &str| name.to_ascii_lowercase().replace(['-', '_', ' '], "");
    let name = plain(name);
    let respelled = known().find(|known| plain(known) == name);
    respelled.or_else(|| known().find(|known| is_one_slip_apart(&name, &plain(known))))
}

fn is_one_slip_apart(name: &str, known: &str) -> bool {
    let sorted = |text: &str| {
        let mut letters: Vec<_> = text.chars().collect();
        letters.sort_unstable();
        letters
    };
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    // One letter turns a short word into another, as with `ulid`, `mime` and `data`. Among those,
    // only swapped and doubled letters count.
    let has_the_same_letters = || {
        let [mut own, mut other] = [name, known].map(sorted);
        own.dedup();
        other.dedup();
        own == other && name.len() >= known.len()
    };
    // Another number is another format, as with `uuid4` and `base32url`.
    digits(name) == digits(known)
        && edit_distance(name, known) == 1
        && (known.len() > 4 || has_the_same_letters())
}
