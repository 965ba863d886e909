//! Reading resources, and listing the instances of templates.

use super::{
    Call, Denial, check_size, fault, from_json, invoke, json_of, mismatched_answer, record,
};
use crate::author::content::{Format, ResourceContent};
use crate::support::{Answer, Target};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;
use toolcharter_common::listing::Instance;
use toolcharter_common::manifest::{Content, Resource};
use toolcharter_common::text::excerpt;
use toolcharter_common::uri_template::UriTemplate;

pub async fn read(call: &Arc<Call>, uri: &str) -> Result<ResourceContent, Denial> {
    let (name, outcome) = match call.core.catalog.resource(&call.core.manifest, uri) {
        Some((resource, variables)) => {
            (&*resource.name, content(call, resource, json!(variables)).await)
        }
        None => ("(unknown)", Err(Denial::UnknownResource)),
    };
    record(call, "resource", name, false, &outcome);
    outcome
}

async fn content(
    call: &Arc<Call>,
    resource: &Resource,
    variables: Value,
) -> Result<ResourceContent, Denial> {
    let core = &call.core;
    core.options.scope.admit(&resource.reach, false)?;
    core.rate.admit(call.began)?;
    let mut content = match &resource.content {
        Content::Text(text) => ResourceContent::text(text),
        Content::Base64(data) => {
            ResourceContent { data: data.clone(), format: Format::Base64, mime_type: None }
        }
        Content::Template(template) => {
            let text = (core.engines.prose)(template, &variables, &core.settings.shown);
            ResourceContent::text(text.map_err(|_| {
                fault(format_args!("event=template_failed resource={}", resource.name))
            })?)
        }
        #[cfg(feature = "api")]
        Content::Http(binding) => {
            let request = crate::api::bind(core, binding, &variables, false)?;
            super::send(call, &request, binding, false)
                .await?
                .into_content(resource.mime_type.as_deref())
        }
        _ => match invoke(call, Target::Resource(&resource.name), variables, None, false).await? {
            Answer::Resource(content) => content,
            _ => return Err(mismatched_answer()),
        },
    };
    check_size(core, content.data.len())?;
    content.mime_type = content.mime_type.or(resource.mime_type.clone());
    Ok(content)
}

pub async fn instances(call: &Arc<Call>) -> Result<Vec<Instance<'_>>, Denial> {
    let core = &call.core;
    core.rate.admit(call.began)?;
    let mut all = Vec::new();
    for resource in core.options.scope.resources(&core.manifest).filter(|resource| resource.list) {
        let outcome = invoke(call, Target::Instances(&resource.name), json!({}), None, false).await;
        record(call, "instances", &resource.name, false, &outcome);
        let listed: Vec<BTreeMap<String, String>> = from_json(&json_of(outcome?)?)?;
        let template = UriTemplate::parse(&resource.uri).unwrap_or_default();
        all.extend(listed.iter().map(|values| {
            let given: Vec<_> = template
                .variables()
                .filter_map(|name| values.get(name))
                .map(String::as_str)
                .collect();
            let title = format!("{}: {}", resource.title, excerpt(&given.join(", "), 200));
            Instance { template: resource, uri: template.expand(values), title }
        }));
    }
    Ok(all)
}
