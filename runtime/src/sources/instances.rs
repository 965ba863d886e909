//! Lists the instances of resource templates, through each template's handler.

use super::handler::{Handler, Handlers, Target};
use super::{Output, Source, Work};
use crate::call::{Denial, Instance};
use crate::redact::Redactor;
use crate::util::BoxFuture;
use serde_json::json;
use std::collections::BTreeMap;
use std::sync::Arc;
use toolcharter_common::manifest::{Reach, Resource};
use toolcharter_common::text::excerpt;
use toolcharter_common::uri_template::UriTemplate;

/// The values of one instance's variables.
type Variables = BTreeMap<String, String>;

pub struct InstanceLister {
    templates: Vec<ListedTemplate>,
    redactor: Arc<Redactor>,
}

struct ListedTemplate {
    index: usize,
    title: String,
    reach: Reach,
    uri: UriTemplate,
    handler: Handler,
}

impl InstanceLister {
    pub fn new(handlers: &Handlers, templates: &[(usize, &Resource)]) -> Self {
        let listed = templates.iter().map(|&(index, resource)| ListedTemplate {
            index,
            title: resource.title.clone(),
            reach: resource.reach.clone(),
            uri: UriTemplate::parse(&resource.uri).unwrap_or_default(),
            handler: handlers.source(Target::Instances(&resource.name)),
        });
        Self { templates: listed.collect(), redactor: handlers.services.redactor.clone() }
    }
}

impl ListedTemplate {
    fn instance(&self, variables: &Variables, redactor: &Redactor) -> Instance {
        let values: Vec<&str> =
            self.uri.variables().filter_map(|name| Some(variables.get(name)?.as_str())).collect();
        // Redacted before it is cut, since the gate would not find half a secret.
        let values = excerpt(&redactor.redacted(&values.join(", ")), 200);
        Instance {
            template: self.index,
            uri: self.uri.expand(variables),
            title: format!("{}: {values}", self.title),
        }
    }
}

impl Source for InstanceLister {
    fn run<'a>(&'a self, work: Work<'a>) -> BoxFuture<'a, Result<Output, Denial>> {
        Box::pin(async move {
            let mut instances = Vec::new();
            let redactor = work.call.redactor(&self.redactor);
            let held = work.call.permissions();
            for template in self.templates.iter().filter(|template| held.cover(&template.reach)) {
                let work = Work { arguments: json!({}), confirmed: None, ..work };
                let listed = variables_in(template.handler.run(work).await?)
                    .ok_or_else(Denial::mismatched_output)?;
                instances
                    .extend(listed.iter().map(|variables| template.instance(variables, &redactor)));
            }
            Ok(Output::Instances(instances))
        })
    }
}

fn variables_in(output: Output) -> Option<Vec<Variables>> {
    let Output::Json { json: Ok(json), .. } = output else { return None };
    serde_json::from_str(&json).ok()
}
