//! What an API says went wrong, in whichever shape it says it.

use serde_json::Value;
use toolcharter_common::text::unwrapped;

/// The fields that hold a message, best first.
const MESSAGES: [&str; 9] = [
    "detail",
    "message",
    "errordescription",
    "errormessage",
    "msg",
    "error",
    "description",
    "reason",
    "title",
];

/// Fields that repeat the request or the status, or tell of the API's insides.
const NOISE: [&str; 16] = [
    "backtrace",
    "callstack",
    "documentationurl",
    "exception",
    "input",
    "instance",
    "ok",
    "requestid",
    "stack",
    "stacktrace",
    "status",
    "statuscode",
    "success",
    "timestamp",
    "trace",
    "traceid",
];

/// A field's name whatever its case: `errorMessage`, `error_message` and `ErrorMessage` are one.
fn plain(name: &str) -> String {
    name.to_ascii_lowercase().replace(['_', '-'], "")
}

/// The best message, followed by what is nested, such as the fields that were refused. Without a
/// message, all that is no noise. `told` is what the refusal says already.
pub fn of_json(body: &Value, told: &[&str]) -> String {
    let Value::Object(fields) = body else { return phrase(body) };
    let said = |wanted: &str| {
        let (_, value) = fields.iter().find(|(name, _)| plain(name) == wanted)?;
        value.as_str().filter(|text| !text.trim().is_empty() && !told.contains(text))
    };
    let message = MESSAGES.into_iter().find_map(said);
    let is_explained = message.is_some() || !told.is_empty();
    let others = fields.iter().filter(|(name, value)| {
        !is_noise(name, value) && (!is_explained || value.is_object() || value.is_array())
    });
    let others = others.map(|(name, value)| labelled(name, value));
    let parts: Vec<String> = message.map(str::to_owned).into_iter().chain(others).collect();
    join(parts, "; ")
}

fn phrase(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            let is_flat = !items.iter().any(Value::is_object);
            join(items.iter().map(phrase).collect(), if is_flat { ", " } else { "; " })
        }
        Value::Object(fields) => {
            let fields = fields.iter().filter(|(name, value)| !is_noise(name, value));
            join(fields.map(|(name, value)| labelled(name, value)).collect(), ", ")
        }
        other => other.to_string(),
    }
}

fn is_noise(name: &str, value: &Value) -> bool {
    // What is nested under `status` is an error too, or holds those of an argument of that name.
    let is_nested = value.is_array() || value.is_object();
    NOISE.contains(&&*plain(name)) && !(name == "status" && is_nested)
}

fn labelled(name: &str, value: &Value) -> String {
    match phrase(value) {
        text if text.is_empty() => text,
        text if value.is_object() => format!("{name}: ({text})"),
        text => format!("{name}: {text}"),
    }
}

fn join(mut parts: Vec<String>, between: &str) -> String {
    parts.retain(|part| !part.is_empty());
    parts.join(between)
}

/// Plain text as it is, and of XML or HTML the text between the tags.
pub fn of_text(body: &str) -> String {
    if !body.trim_start().starts_with('<') {
        return unwrapped(body);
    }
    let mut words = String::new();
    for piece in body.split('<').skip(1) {
        let (tag, text) = match piece.strip_prefix("![CDATA[") {
            Some(data) => ("", data.trim_end().trim_end_matches("]]>")),
            None => piece.split_once('>').unwrap_or_default(),
        };
        let name = tag.split_whitespace().next().unwrap_or("").to_ascii_lowercase();
        if !matches!(&*name, "script" | "style") {
            words.extend([text, " "]);
        }
    }
    unwrapped(&words)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn every_common_shape_gives_its_words() {
        for (body, expected) in [
            (json!({ "message": "No.", "url": "https://x", "code": 7 }), "No."),
            (
                json!({ "error": "invalid_grant", "error_description": "It expired." }),
                "It expired.",
            ),
            (
                json!({ "error": { "code": 17, "message": "Shut." } }),
                "error: (code: 17, message: Shut.)",
            ),
            (
                json!({ "message": "Invalid", "errors": [{ "field": "a" }, { "field": "b" }] }),
                "Invalid; errors: field: a; field: b",
            ),
            (
                json!({ "detail": [{ "loc": ["query", "a"], "msg": "Too big", "input": 9 }] }),
                "detail: loc: query, a, msg: Too big",
            ),
            (
                json!({ "name": ["Is taken."], "status": ["Is unknown."] }),
                "name: Is taken.; status: Is unknown.",
            ),
            (json!({ "fault": "Shut.", "stack": "at main" }), "fault: Shut."),
            (json!(["One.", "Two."]), "One., Two."),
        ] {
            assert_eq!(of_json(&body, &[]), expected);
        }
        assert_eq!(
            of_text("<?xml?><E><Code>Gone</Code>\n<M><![CDATA[A > b]]></M></E>"),
            "Gone A > b"
        );
        assert_eq!(of_text("<html><style>p {}</style><p>Too long</p>"), "Too long");
        assert_eq!(of_text("a < b\n"), "a < b");
    }
}
