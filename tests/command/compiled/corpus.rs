//! Real definitions import, lint, compile without a warning, and list as they came.

use crate::support::{Server, build, corpus, new_project, read_json, run, toolcharter};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

/// A tool's parameters, and the required ones among them.
type Signatures = BTreeMap<String, (BTreeSet<String>, BTreeSet<String>)>;

fn signatures(list: &Value) -> Signatures {
    let signature = |tool: &Value| {
        let schema = &tool["inputSchema"];
        let parameters = schema["properties"].as_object().into_iter().flat_map(|all| all.keys());
        let required = serde_json::from_value(schema["required"].clone()).unwrap_or_default();
        (tool["name"].as_str().unwrap().into(), (parameters.cloned().collect(), required))
    };
    list["tools"].as_array().unwrap().iter().map(signature).collect()
}

/// Returns the running server, and what the import printed.
fn serve(file: &Path) -> (Server, String) {
    let scratch = tempfile::tempdir().unwrap();
    let project = scratch.path().join("imported");
    let printed = new_project(&project, file);
    run(toolcharter().arg("lint").current_dir(&project));
    let mut command = Command::new(build(&project));
    // Listing calls no API.
    command.env("IMPORTED_API_URL", "http://127.0.0.1:9").env("IMPORTED_API_KEY", "unused");
    (Server::start(&mut command), printed)
}

#[test]
#[ignore = "reads the corpus and compiles projects"]
fn tool_lists_and_api_descriptions_come_out_as_they_went_in() {
    let (mut total, mut unimplemented) = (0, 0);
    for file in corpus("tools") {
        let (mut server, _) = serve(&file);
        let list = server.request("tools/list", json!({}));
        assert_eq!(signatures(&list), signatures(&read_json(&file)), "{file:?}");
        for tool in list["tools"].as_array().unwrap() {
            let refusal = server.call(tool["name"].as_str().unwrap(), &json!({})).unwrap_err();
            if tool["annotations"]["readOnlyHint"] == true && !refusal.starts_with("Needs:") {
                assert!(refusal.starts_with("Refused: not_implemented"), "{refusal}");
                unimplemented += 1;
            }
            total += 1;
        }
    }
    assert!(unimplemented > 0);
    println!("{total} tools imported, compiled and listed");
    for file in corpus("openapi") {
        let (mut server, printed) = serve(&file);
        let listed = signatures(&server.request("tools/list", json!({})));
        let skipped = printed.matches("not imported: ").count();
        let text = std::fs::read_to_string(&file).unwrap();
        assert_eq!(listed.len() + skipped, text.matches("operationId").count(), "{file:?}");
        assert!(skipped * 10 < listed.len(), "{printed}");
        if let Ok(document) = serde_json::from_str(&text) {
            assert_parameters_are_kept(&document, &listed, &printed);
        }
        println!(
            "{:?}: {} listed, {skipped} not imported",
            file.file_name().unwrap(),
            listed.len()
        );
    }
}

fn assert_parameters_are_kept(document: &Value, listed: &Signatures, printed: &str) {
    let items = document["paths"].as_object().unwrap().values();
    for operation in items.flat_map(|item| item.as_object().unwrap().values()) {
        let Some(id) = operation["operationId"].as_str() else { continue };
        // The corpus's long ids end in their path and method, which the tool's name leaves out.
        let starts = listed.iter().filter(|(name, _)| id.starts_with(*name));
        let Some((_, (parameters, required))) = starts.max_by_key(|(name, _)| name.len()) else {
            assert!(id.len() + "imported".len() > 60, "{id} is lost");
            continue;
        };
        for parameter in operation["parameters"].as_array().into_iter().flatten() {
            let name = parameter["name"].as_str().unwrap();
            if printed.contains(&format!("`{name}` is a credential")) && !parameters.contains(name)
            {
                continue;
            }
            assert!(parameters.contains(name), "{id} lost `{name}`");
            // A required parameter with a default is sent without being asked for.
            let is_demanded =
                parameter["required"] == true && parameter["schema"]["default"].is_null();
            assert_eq!(required.contains(name), is_demanded, "{id}: `{name}`");
        }
    }
}
