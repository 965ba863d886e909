//! JSON Schemas of the spec format, with which editors complete and check the YAML.

use super::GeneratedFiles;
use crate::load::keys::{self, Form, Key};
use crate::schema_tree::keywords::{self, Takes};
use crate::source::Kind;
use crate::tree::Node;
use toolcharter_common::schema::{Holds, Types};

/// Maps that stand in many places, and are written once.
const REPEATED: [(&str, &[Key]); 2] = [("request", keys::BINDING), ("style", keys::STYLE)];

pub fn path(kind: Kind) -> String {
    format!("editor/{}.schema.json", kind.noun())
}

pub fn schemas() -> GeneratedFiles {
    let document = |kind: Kind| {
        let mut schema = Node::map([
            ("$schema", "http://json-schema.org/draft-07/schema#".into()),
            ("title", format!("toolcharter {}", kind.noun()).into()),
        ]);
        object(keys::of(kind))
            .entries()
            .iter()
            .for_each(|(key, value)| schema.set(key, value.clone()));
        if matches!(kind, Kind::Tool | Kind::Resource | Kind::Type) {
            let mut definitions = Node::map([("schema", json_schema())]);
            for (name, keys) in REPEATED.into_iter().filter(|_| kind != Kind::Type) {
                definitions.set(name, object(keys));
            }
            schema.set("definitions", definitions);
        }
        (path(kind), schema.to_json_file())
    };
    Kind::ALL.map(document).into()
}

fn of_type(name: &str) -> Node {
    Node::map([("type", name.into())])
}

fn words<'a>(all: impl IntoIterator<Item = &'a str>) -> Node {
    Node::list(all.into_iter().map(Node::from))
}

fn with(mut schema: Node, keyword: &str, value: impl Into<Node>) -> Node {
    schema.set(keyword, value);
    schema
}

fn object(keys: &[Key]) -> Node {
    let properties =
        keys.iter().map(|key| (key.name, with(form(key.form), "description", key.meaning)));
    Node::map([
        ("type", "object".into()),
        ("required", words(keys.iter().filter(|key| key.required).map(|key| key.name))),
        ("properties", Node::map(properties)),
        ("additionalProperties", false.into()),
    ])
}

fn form(of: Form) -> Node {
    match of {
        Form::Text => of_type("string"),
        Form::Flag => of_type("boolean"),
        Form::Count => with(of_type("integer"), "minimum", 0),
        Form::Scalar => Node::map([("type", words(["string", "number", "boolean"]))]),
        Form::Choice(choices) => Node::map([("enum", words(choices.iter().copied()))]),
        Form::Schema => Node::map([("allOf", Node::list([subschema()]))]),
        Form::Anything => Node::map([]),
        Form::Object(keys) => {
            let names = |keys: &'static [Key]| keys.iter().map(|key| key.name);
            match REPEATED.iter().find(|(_, own)| names(own).eq(names(keys))) {
                Some((name, _)) => {
                    let reference = Node::map([("$ref", format!("#/definitions/{name}").into())]);
                    Node::map([("allOf", Node::list([reference]))])
                }
                None => object(keys),
            }
        }
        Form::List(item) => with(of_type("array"), "items", form(*item)),
        Form::Map(value) => with(of_type("object"), "additionalProperties", form(*value)),
        Form::Either(first, second) => {
            Node::map([("anyOf", Node::list([form(*first), form(*second)]))])
        }
    }
}

fn subschema() -> Node {
    Node::map([("$ref", "#/definitions/schema".into())])
}

fn json_schema() -> Node {
    let list_of = |item| with(of_type("array"), "items", item);
    let map_of = |value| with(of_type("object"), "additionalProperties", value);
    let type_name = || Node::map([("enum", words(Types::NAMED.map(|(name, _)| name)))]);
    let holding = |takes| match takes {
        Takes::Schemas(Holds::One) => subschema(),
        Takes::Schemas(Holds::List) => list_of(subschema()),
        Takes::Schemas(Holds::Map) => map_of(subschema()),
        Takes::Types => Node::map([("anyOf", Node::list([type_name(), list_of(type_name())]))]),
        Takes::Text | Takes::Pattern => of_type("string"),
        Takes::Flag => of_type("boolean"),
        Takes::Number | Takes::Positive => of_type("number"),
        Takes::Count => form(Form::Count),
        Takes::Names => list_of(of_type("string")),
        Takes::NamesByName => map_of(list_of(of_type("string"))),
        Takes::List => of_type("array"),
        Takes::Anything => Node::map([]),
    };
    let known = keywords::ALL
        .into_iter()
        .filter_map(|keyword| Some((keyword, holding(keywords::takes(keyword)?))));
    Node::map([
        ("type", words(["object", "boolean"])),
        ("properties", Node::map(known)),
        ("patternProperties", Node::map([("^x-", Node::map([]))])),
        ("additionalProperties", false.into()),
    ])
}
