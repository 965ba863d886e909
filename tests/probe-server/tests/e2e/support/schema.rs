//! Checks every message from the server against its revision's official schema. The schemas are
//! outside the repository: `TOOLCHARTER_SHARED` names their folder and turns the check on.

use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

type Validators = HashMap<(String, &'static str), Arc<jsonschema::Validator>>;
static VALIDATORS: LazyLock<Mutex<Validators>> = LazyLock::new(Mutex::default);

fn fault(revision: &str, definition: &'static str, value: &Value) -> Option<String> {
    let folder = std::env::var("TOOLCHARTER_SHARED").ok()?;
    let compile = || {
        let mut schema: Value = serde_json::from_slice(
            &std::fs::read(format!("{folder}/mcp-schema/{revision}.json")).unwrap(),
        )
        .unwrap();
        let section = if schema.get("$defs").is_some() { "$defs" } else { "definitions" };
        schema["$ref"] = format!("#/{section}/{definition}").into();
        Arc::new(jsonschema::validator_for(&schema).unwrap())
    };
    let validator = VALIDATORS
        .lock()
        .unwrap()
        .entry((revision.into(), definition))
        .or_insert_with(compile)
        .clone();
    validator
        .validate(value)
        .err()
        .map(|error| format!("not a {definition} of {revision}: {error}"))
}

/// `method` is that of the request which `message` answers.
pub fn check(revision: &str, method: &str, message: &Value) {
    if message["error"].is_object() && message["id"].is_null() {
        return;
    }
    let result = &message["result"];
    let specific = match method {
        _ if message["method"].is_string() && message["id"].is_null() => {
            Some(("ServerNotification", message))
        }
        _ if message["method"].is_string() => Some(("ServerRequest", message)),
        _ if result["resultType"] == "input_required" => Some(("InputRequiredResult", result)),
        _ if result["resultType"] == "task" => Some(("Result", result)),
        _ if result.is_null() => None,
        "initialize" => Some(("InitializeResult", result)),
        "server/discover" => Some(("DiscoverResult", result)),
        "tools/list" => Some(("ListToolsResult", result)),
        "tools/call" => Some(("CallToolResult", result)),
        "prompts/list" => Some(("ListPromptsResult", result)),
        "prompts/get" => Some(("GetPromptResult", result)),
        "resources/list" => Some(("ListResourcesResult", result)),
        "resources/templates/list" => Some(("ListResourceTemplatesResult", result)),
        "resources/read" => Some(("ReadResourceResult", result)),
        "completion/complete" => Some(("CompleteResult", result)),
        "subscriptions/listen" => Some(("SubscriptionsListenResult", result)),
        _ => Some(("Result", result)),
    };
    for (definition, value) in [("JSONRPCMessage", message)].into_iter().chain(specific) {
        assert_eq!(fault(revision, definition, value), None, "{message}");
    }
}

#[test]
#[ignore = "without TOOLCHARTER_SHARED, no test checks messages against the protocol's schemas"]
fn the_check_is_on_and_can_fail() {
    for revision in super::REVISIONS {
        assert!(fault(revision, "CallToolResult", &json!({ "content": 1 })).is_some());
    }
}
