//! The keywords of JSON Schema 2020-12, and what each one takes.

use toolcharter_common::schema::{Holds, holds};

#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Schemas(Holds),
    Types,
    Text,
    Pattern,
    Flag,
    Number,
    Positive,
    Count,
    Names,
    NamesByName,
    List,
    Anything,
}

/// The keywords that say something about a value without constraining it.
pub const ANNOTATIONS: [&str; 8] = [
    "title",
    "description",
    "default",
    "examples",
    "deprecated",
    "readOnly",
    "writeOnly",
    "$comment",
];

pub const ALL: [&str; 55] = [
    "type",
    "description",
    "properties",
    "required",
    "items",
    "enum",
    "const",
    "default",
    "examples",
    "title",
    "format",
    "pattern",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "uniqueItems",
    "prefixItems",
    "contains",
    "minContains",
    "maxContains",
    "unevaluatedItems",
    "minProperties",
    "maxProperties",
    "additionalProperties",
    "patternProperties",
    "unevaluatedProperties",
    "propertyNames",
    "dependentRequired",
    "dependentSchemas",
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
    "$ref",
    "$defs",
    "definitions",
    "$anchor",
    "$schema",
    "$id",
    "$comment",
    "deprecated",
    "readOnly",
    "writeOnly",
    "contentEncoding",
    "contentMediaType",
    "contentSchema",
];

/// `None` for an unknown keyword.
pub fn takes(keyword: &str) -> Option<Takes> {
    Some(match keyword {
        "type" => Takes::Types,
        "description" | "title" | "format" | "$ref" | "$anchor" | "$schema" | "$id"
        | "$comment" | "contentEncoding" | "contentMediaType" => Takes::Text,
        "pattern" => Takes::Pattern,
        "uniqueItems" | "deprecated" | "readOnly" | "writeOnly" => Takes::Flag,
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => Takes::Number,
        "multipleOf" => Takes::Positive,
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minContains" | "maxContains"
        | "minProperties" | "maxProperties" => Takes::Count,
        "required" => Takes::Names,
        "dependentRequired" => Takes::NamesByName,
        "enum" | "examples" => Takes::List,
        "const" | "default" | "contentSchema" => Takes::Anything,
        _ if keyword.starts_with("x-") => Takes::Anything,
        _ => Takes::Schemas(holds(keyword)?),
    })
}
