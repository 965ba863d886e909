//! What a server says of itself.

use super::lists::FRESH_MILLISECONDS;
use super::methods::Request;
use super::revision::Revision;
use super::wire::{Answer, Fields};
use crate::server::Core;
use serde_json::{Value, json};
use toolcharter_common::instructions::Instructions;
use toolcharter_common::manifest::Confirm;

/// The result of `initialize` or `server/discover`.
pub fn discovery(request: &Request, revision: Revision) -> Answer {
    let (core, manifest) = (request.core(), &request.core().manifest);
    let writers = |waived: bool| {
        let tools = core.options.scope.tools(manifest).filter(|tool| tool.effect.writes());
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
    let mut info = json!({ "name": manifest.name, "version": core.version });
    if revision.shape().titles {
        info["title"] = manifest.title.as_str().into();
    }
    let mut fields = Fields::new(request.id, 2048);
    fields
        .field("capabilities", &capabilities(core, revision))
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

fn capabilities(core: &Core, revision: Revision) -> Value {
    let (has_resources, has_prompts) =
        (!core.manifest.resources.is_empty(), !core.manifest.prompts.is_empty());
    let all = [
        ("tools", true, json!({})),
        ("logging", true, json!({})),
        ("resources", has_resources, json!({ "subscribe": true, "listChanged": true })),
        ("prompts", has_prompts, json!({})),
        ("completions", (has_resources || has_prompts) && revision >= Revision::Mar2025, json!({})),
    ];
    all.into_iter().filter(|(_, has, _)| *has).map(|(name, _, options)| (name, options)).collect()
}
