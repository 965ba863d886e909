//! The schemas for editors, judged by an independent validator.

use super::{FULL, files, overlaid};
use crate::emit::editor;
use crate::finding::Findings;
use crate::lint::RULES;
use crate::source::Kind;
use crate::tree::yaml;
use serde_json::Value;
use std::collections::HashMap;

fn validators() -> HashMap<Kind, jsonschema::Validator> {
    let all: HashMap<_, _> = editor::schemas().into_iter().collect();
    let compile = |kind| {
        let schema = serde_json::from_str(&all[&editor::path(kind)]).unwrap();
        (kind, jsonschema::validator_for(&schema).unwrap())
    };
    Kind::ALL.map(compile).into()
}

fn documents(files: Vec<(String, String)>) -> Vec<(Kind, Value)> {
    let of_file = |(path, text): (String, String)| {
        let parsed = yaml::parse(0, &text, &mut Findings::default()).documents;
        parsed.into_iter().map(move |node| (Kind::of(&path).unwrap(), node.to_value()))
    };
    files.into_iter().flat_map(of_file).collect()
}

#[test]
fn good_specs_are_accepted() {
    let validators = validators();
    let specs = RULES.iter().map(|rule| overlaid(rule.good)).chain([files(FULL)]);
    for (kind, document) in specs.flat_map(documents) {
        validators[&kind].validate(&document).unwrap();
    }
}

#[test]
fn unknown_keys_are_rejected_at_every_level() {
    let (validators, mut tried) = (validators(), 0);
    for (kind, document) in documents(files(FULL)) {
        let places = "/distribution /settings/url /limits /http /input /input/properties/limit \
            /schema/properties/id /examples/0/expect /variables/id /messages/0";
        for pointer in places.split_whitespace().chain([""]) {
            let mut document = document.clone();
            let Some(object) = document.pointer_mut(pointer) else { continue };
            object["surplus"] = true.into();
            assert!(!validators[&kind].is_valid(&document), "{kind:?} {pointer}");
            tried += 1;
        }
    }
    assert_eq!(tried, 29);
}
