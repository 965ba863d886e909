//! What a server says of itself.

use super::Edition;
use super::methods::RpcRequest;
use super::revision::Revision;
use super::wire::{Fields, Outgoing};
use crate::call::Ability;
use serde_json::{Value, json};
use toolcharter_common::instructions::Instructions;
use toolcharter_common::manifest::{APP_MEDIA_TYPE, Confirm, Resource};

/// The result of `initialize` or `server/discover`.
pub fn discovery(request: &RpcRequest, revision: Revision) -> Outgoing {
    let (edition, manifest) = (request.edition, &request.edition.manifest);
    let writers = |waived: bool| {
        let tools = request.offer().tools(manifest).filter(|tool| tool.effect.writes());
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
    let mut info = json!({ "name": manifest.name, "version": edition.version });
    if revision.shape().titles {
        info["title"] = manifest.title.as_str().into();
    }
    if let Some(icons) = manifest.icons.as_ref().filter(|_| revision.shape().icons) {
        info["icons"] = json!(icons);
    }
    let instructions = instructions.render();
    // So that the model can answer a person who asks how to disconnect.
    #[cfg(feature = "oauth")]
    let instructions = match edition
        .gate
        .credentials()
        .and_then(|all| all.page_for(&request.connection.principal))
    {
        Some(page) => {
            format!("{instructions}\nThe person connects and disconnects their account at {page}")
        }
        None => instructions,
    };
    let mut fields = Fields::new(request.id, 2048);
    fields
        .field("capabilities", &capabilities(edition, revision))
        .field("instructions", &instructions);
    if revision.is_stateless() {
        fields
            .field("supportedVersions", &Revision::supported())
            .cacheable(revision, edition.fresh_milliseconds());
        fields
            .field("resultType", "complete")
            .field("_meta", &json!({ "io.modelcontextprotocol/serverInfo": info }));
    } else {
        fields.field("protocolVersion", revision.name()).field("serverInfo", &info);
    }
    fields.end()
}

fn capabilities(edition: &Edition, revision: Revision) -> Value {
    let (has_resources, has_prompts) = (edition.declares_resources(), edition.declares_prompts());
    let of_a_list = if edition.may_change { json!({ "listChanged": true }) } else { json!({}) };
    let mut capabilities = json!({ "tools": of_a_list, "logging": {} });
    if has_resources {
        capabilities["resources"] = json!({ "subscribe": true, "listChanged": true });
    }
    if has_prompts {
        capabilities["prompts"] = of_a_list;
    }
    if (has_resources || has_prompts) && revision >= Revision::Mar2025 {
        capabilities["completions"] = json!({});
    }
    let is_app = |resource: &Resource| resource.mime_type.as_deref() == Some(APP_MEDIA_TYPE);
    let extensions = [
        (Ability::Tasks.name(), edition.declares_tasks()),
        ("io.modelcontextprotocol/ui", edition.manifest.resources.iter().any(is_app)),
    ];
    for (name, _) in extensions.iter().filter(|(_, has)| *has && revision.is_stateless()) {
        capabilities["extensions"][name] = json!({});
    }
    capabilities
}
