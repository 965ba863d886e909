//! Gives each value the type that the output declares, where that loses nothing.
//!
//! SQLite has no booleans and keeps JSON as text, a decimal may be wanted as a string, and a
//! template holds a large integer as one.

use crate::exact_json::{ExactJson, Scanned};
use serde_json::value::RawValue;
use serde_json::{Number, Value};
use toolcharter_common::schema::{Position, Types};

pub fn retyped(json: ExactJson, output: &Position) -> ExactJson {
    let mut text = String::new();
    write(&json.value, json.spelled(), output, &mut text);
    Scanned::new(&text).parse().unwrap_or(json)
}

/// `spelled` has the digits of the numbers in `value`.
fn write(value: &Value, spelled: &Value, position: &Position, out: &mut String) {
    let types = position.types();
    let fits = types.meets(Types::of(value));
    let digits =
        |number: &Number| spelled.as_str().map_or_else(|| number.to_string(), str::to_owned);
    match value {
        Value::Array(_) | Value::Object(_) if !fits && types.meets(Types::STRING) => {
            out.push_str(&Value::from(ExactJson::text_of(value, spelled)).to_string());
        }
        Value::Array(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { "," });
                write(item, &spelled[index], &position.item(index), out);
            }
            out.push(']');
        }
        Value::Object(fields) => {
            out.push('{');
            for (index, (name, field)) in fields.iter().enumerate() {
                out.extend([
                    if index == 0 { "" } else { "," },
                    &Value::from(&**name).to_string(),
                    ":",
                ]);
                write(field, &spelled[name], &position.field(name), out);
            }
            out.push('}');
        }
        Value::Number(number) => match number.as_u64() {
            Some(flag @ 0..=1) if !fits && types.meets(Types::BOOLEAN) => {
                out.push_str(if flag == 1 { "true" } else { "false" });
            }
            _ if !fits && types.meets(Types::STRING) => out.extend(["\"", &digits(number), "\""]),
            _ => out.push_str(&digits(number)),
        },
        Value::Bool(flag) if !fits && types.meets(Types::INTEGER) => {
            out.push(if *flag { '1' } else { '0' })
        }
        Value::String(text) if !fits && holds_json_of(text, types) => out.push_str(text),
        other => out.push_str(&other.to_string()),
    }
}

fn holds_json_of(text: &str, types: Types) -> bool {
    let its_type = match text.trim_start().bytes().next() {
        Some(b'{') => Types::OBJECT,
        Some(b'[') => Types::ARRAY,
        Some(b'-' | b'0'..=b'9') => Types::NUMBER,
        _ => return false,
    };
    // Its size in memory has not been counted with that of the answer around it.
    let is_cheap =
        !toolcharter_common::json_cost::JsonCost::exceeds(text.as_bytes(), 24 * text.len() + 4096);
    types.meets(its_type) && is_cheap && serde_json::from_str::<&RawValue>(text).is_ok()
}
