//! How schemas nest.

/// How a keyword holds subschemas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holds {
    One,
    List,
    Map,
}

/// How `keyword` holds subschemas, if it does.
pub fn holds(keyword: &str) -> Option<Holds> {
    match keyword {
        "items"
        | "contains"
        | "additionalProperties"
        | "unevaluatedProperties"
        | "unevaluatedItems"
        | "propertyNames"
        | "not"
        | "if"
        | "then"
        | "else" => Some(Holds::One),
        "allOf" | "anyOf" | "oneOf" | "prefixItems" => Some(Holds::List),
        "properties" | "patternProperties" | "dependentSchemas" | "$defs" | "definitions" => {
            Some(Holds::Map)
        }
        _ => None,
    }
}

/// One step of a JSON pointer.
pub fn pointer_step(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}
