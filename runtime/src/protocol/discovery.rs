//! What a server says of itself.

use super::Endpoint;
use super::lists::FRESH_MILLISECONDS;
use super::methods::RpcRequest;
use super::revision::Revision;
use super::wire::{Fields, Outgoing};
use serde_json::{Value, json};
use toolcharter_common::instructions::Instructions;
use toolcharter_common::manifest::Confirm;

/// The result of `initialize` or `server/discover`.
pub fn discovery(request: &RpcRequest, revision: Revision) -> Outgoing {
    let (endpoint, manifest) = (request.endpoint(), &request.endpoint().manifest);
    let writers = |waived: bool| {
        let tools = endpoint.gate.scope.tools(manifest).filter(|tool| tool.effect.writes());
        tools
            .filter(|tool| (tool.confirm == Confirm::Waived) == waived)
            .map(|tool| &*tool.name)
            .collect()
    };
    let instructions = Instructions {
        description: &manifest.description,
        audience: manifest.audience.as_deref(),
        transport: request.connection.transport,
        confirmed: writers(false),
        unconfirmed: writers(true),
        prefixes: &manifest.prefixes,
        authors_text: manifest.instructions.as_deref(),
    };
    let mut info = json!({ "name": manifest.name, "version": endpoint.version });
    if revision.shape().titles {
        info["title"] = manifest.title.as_str().into();
    }
    let mut fields = Fields::new(request.id, 2048);
    fields
        .field("capabilities", &capabilities(endpoint, revision))
        .field("instructions", &instructions.render());
    if revision.is_stateless() {
        fields
            .field("supportedVersions", &Revision::supported())
            .cacheable(revision, FRESH_MILLISECONDS);
        fields
            .field("resultType", "complete")
            .field("_meta", &json!({ "io.modelcontextprotocol/serverInfo": info }));
    } else {
        fields.field("protocolVersion", revision.name()).field("serverInfo", &info);
    }
    fields.end()
}

fn capabilities(endpoint: &Endpoint, revision: Revision) -> Value {
    let has_resources = !endpoint.manifest.resources.is_empty();
    let has_prompts = !endpoint.manifest.prompts.is_empty();
    let mut capabilities = json!({ "tools": {}, "logging": {} });
    if has_resources {
        capabilities["resources"] = json!({ "subscribe": true, "listChanged": true });
    }
    if has_prompts {
        capabilities["prompts"] = json!({});
    }
    if (has_resources || has_prompts) && revision >= Revision::Mar2025 {
        capabilities["completions"] = json!({});
    }
    capabilities
}
