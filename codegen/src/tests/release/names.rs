//! A code, a method or a type that a later release adds yields to an author's own.

use crate::analysis::Analysis;
use crate::emit;
use crate::released::names::{RESERVED_CODES, TAKEN_TYPES};
use crate::shapes::Shapes;
use crate::shapes::later_names::LaterNames;
use crate::tests::{FULL, analyse, analyse_files, files, lines};
use std::collections::BTreeSet;
use toolcharter_common::codes::BuiltIn;

fn generated(analysis: &Analysis, file: &str) -> String {
    let files = emit::all(&analysis.spec, &analysis.shapes).unwrap();
    files.into_iter().find(|(path, _)| path == file).unwrap().1
}

fn declaring(code: &str) -> Analysis {
    analyse(&format!(
        "# server.yaml\nrefusals: {{ codes: {{ {code}: Our own words. }} }}
# tools/example.yaml\nrefusals: [{code}]"
    ))
}

#[test]
fn only_the_released_codes_are_closed_to_an_author() {
    for code in BuiltIn::ALL.map(BuiltIn::code).into_iter().chain(["too_many_rows"]) {
        assert_eq!(declaring(code).blocks_a_build(), RESERVED_CODES.contains(&code), "{code}");
    }
}

#[test]
fn an_authors_code_hides_the_built_in_one_of_its_name() {
    // The loader refuses this one, but the model is what a later built-in code would give.
    let mut analysis = declaring("timed_out");
    analysis.shapes = Shapes::of(&analysis.spec);
    let (manual, rust) = (generated(&analysis, "README.md"), generated(&analysis, "server.rs"));
    assert_eq!(manual.matches("| `timed_out` |").count(), 1);
    for text in [manual, rust] {
        assert!(text.contains("Our own words.") && !text.contains(BuiltIn::TimedOut.message()));
    }
}

#[test]
fn a_later_method_or_type_is_named_after_the_authors() {
    let analysis = analyse(
        "# server.yaml
refusals: { codes: { gone: It is gone. } }
# types/all.yaml
name: ReviewPreview
schema: { type: object, properties: { text: { type: string } } }
# tools/example.yaml
name: review
refusals: [gone]
output: { $ref: ReviewPreview }
---
name: preview_review
title: Preview a review
description: Shows what a review would cover.",
    );
    assert_eq!(lines(&analysis), [""; 0]);
    let rust = generated(&analysis, "server.rs");
    for authors in ["fn preview_review(", "struct ReviewPreview {", "enum ReviewCode {"] {
        assert!(rust.contains(authors), "{authors}");
    }
    let mut later = LaterNames::after(&analysis.shapes);
    assert_eq!(later.method("preview_review"), "preview_review2");
    assert_eq!(later.method("preview_preview_review"), "preview_preview_review");
    assert_eq!(later.rust_type("ReviewPreview"), "ReviewPreview2");
    assert_eq!(later.rust_type("ReviewCode"), "ReviewCode2");
    assert_eq!(later.rust_type("Settings"), "SettingsType");
}

/// Any other fixed name would collide with an author's type, or rename it.
#[test]
fn generated_rust_declares_no_fixed_type_but_the_released_ones() {
    let analysis = analyse_files(files(FULL));
    let module = syn::parse_file(&generated(&analysis, "server.rs")).unwrap();
    let mut declared = BTreeSet::new();
    for item in &module.items {
        declared.insert(match item {
            syn::Item::Struct(item) => item.ident.to_string(),
            syn::Item::Enum(item) => item.ident.to_string(),
            syn::Item::Trait(item) => item.ident.to_string(),
            syn::Item::Type(item) => item.ident.to_string(),
            syn::Item::Use(item) => quote::quote!(#item).to_string(),
            _ => continue,
        });
    }
    assert!(declared.remove("use toolcharter_runtime as rt ;"));
    for named in &analysis.shapes.types {
        assert!(declared.remove(&named.name));
    }
    for codes in analysis.shapes.methods.iter().filter_map(|method| method.codes.as_ref()) {
        declared.remove(&codes.name);
    }
    assert_eq!(Vec::from_iter(&declared), ["Dispatcher", "Handlers", "Settings"]);
    assert!(declared.iter().all(|name| TAKEN_TYPES.contains(&name.as_str())));
}
