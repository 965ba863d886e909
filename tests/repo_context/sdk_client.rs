//! The official Rust SDK as the client, before and after revision 2026-07-28.

use crate::harness::{Project, paths};
use rmcp::model::{
    ClientConfig, ElicitRequestParams, ElicitResult, ElicitationAction, ProtocolVersion,
};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, RequestContext};
use rmcp::{ClientHandler, ErrorData, RoleClient};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Declines the first question and accepts the rest.
struct Person {
    version: ProtocolVersion,
    questions: AtomicUsize,
}

impl ClientHandler for Person {
    fn get_info(&self) -> ClientConfig {
        let mut config = ClientConfig::default();
        config.protocol_version = self.version.clone();
        config.capabilities.elicitation = Some(typed(json!({ "form": {} })));
        config
    }

    async fn create_elicitation(
        &self,
        question: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        assert!(json!(question)["message"].as_str().unwrap().contains("uploads"));
        Ok(match self.questions.fetch_add(1, Ordering::SeqCst) {
            0 => ElicitResult::new(ElicitationAction::Decline),
            _ => ElicitResult::new(ElicitationAction::Accept)
                .with_content(json!({ "confirm": true })),
        })
    }
}

fn typed<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

async fn tour(version: ProtocolVersion, lifecycle: ClientLifecycleMode) {
    let project = Project::with(&[("upload.rs", "fn retry() {}"), ("other.rs", "fn draw() {}")]);
    let mut server =
        tokio::process::Command::from(project.server()).kill_on_drop(true).spawn().unwrap();
    let pipes = (server.stdout.take().unwrap(), server.stdin.take().unwrap());
    let person = Person { version: version.clone(), questions: AtomicUsize::new(0) };
    let client = person.serve_with_lifecycle(pipes, lifecycle).await.unwrap();
    assert_eq!(client.peer_info().unwrap().protocol_version, version);
    let call = async |name, arguments| {
        json!(
            client.call_tool(typed(json!({ "name": name, "arguments": arguments }))).await.unwrap()
        )
    };
    let read = async |uri| {
        let result = json!(client.read_resource(typed(json!({ "uri": uri }))).await.unwrap());
        serde_json::from_str::<Value>(result["contents"][0]["text"].as_str().unwrap()).unwrap()
    };

    let tools = client.list_all_tools().await.unwrap();
    assert!(
        ["rank_files", "distill", "create_session"]
            .iter()
            .all(|name| tools.iter().any(|tool| tool.name == *name))
    );
    assert_eq!(
        paths(&call("rank_files", json!({ "prompt": "retry" })).await["structuredContent"]),
        ["upload.rs"]
    );

    let refused = call("create_session", json!({ "name": "uploads" })).await;
    assert_eq!(refused["isError"], true);
    assert!(refused["content"][0]["text"].as_str().unwrap().starts_with("Needs confirmation:"));
    assert_eq!(read("context://sessions/list").await, json!({ "sessions": [] }));

    let created = call("create_session", json!({ "name": "uploads" })).await;
    assert_eq!(read("context://sessions/uploads/state").await, created["structuredContent"]);
    assert_eq!(client.service().questions.load(Ordering::SeqCst), 2);

    let request =
        json!({ "name": "code_review", "arguments": { "scope": "a < b", "focus": "security" } });
    let prompt = json!(client.get_prompt(typed(request)).await.unwrap());
    let text = prompt["messages"][0]["content"]["text"].as_str().unwrap();
    assert!(text.contains("a < b") && text.contains("security"), "{text}");

    client.cancel().await.unwrap();
    assert!(server.wait().await.unwrap().success());
}

#[tokio::test]
async fn a_client_that_initializes_uses_every_kind_of_definition() {
    tour(ProtocolVersion::V_2025_11_25, ClientLifecycleMode::Initialize).await;
}

#[tokio::test]
async fn a_client_that_discovers_uses_every_kind_of_definition() {
    let version = ProtocolVersion::V_2026_07_28;
    tour(version.clone(), ClientLifecycleMode::Discover { preferred_versions: vec![version] })
        .await;
}
