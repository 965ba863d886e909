//! What its place in a spec says about a value.

use super::secrets::{is_placeholder, names_a_credential};
use crate::model::Spec;
use crate::released::texts::Piece;

/// Whether `piece` is a credential by its place, whatever it looks like.
pub fn is_literal_credential(spec: &Spec, piece: &Piece) -> bool {
    is_credential_slot(spec, piece) && is_literal(piece.text)
}

/// Whether `piece` can only look like personal data: an API's `/Users/name` is no home folder, and
/// a numeric bound is no card number.
pub fn is_structure(piece: &Piece) -> bool {
    matches!(piece.keys, ["http", "path"] | [.., "maximum" | "minimum"])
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
