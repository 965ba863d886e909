//! Finds the definition that a request names. Each is made on first use, so that a server with
//! thousands starts as quickly as one with few.

use super::definition::{Attempt, Definition, OutputKind};
use super::{Offer, Scope};
use crate::call::{CompletionOf, Denial, Kind, Permissions, Request};
use crate::sources::Sources;
use crate::sources::handler::Target;
use serde_json::json;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};
use toolcharter_common::manifest::{Argument, Manifest, Reach, Resource};
use toolcharter_common::uri_template::UriTemplate;

type Lazy<T> = OnceLock<Box<T>>;

pub struct Catalog {
    manifest: Arc<Manifest>,
    sources: Sources,
    /// Each name and alias, with the tool's index.
    tool_names: HashMap<String, usize>,
    // These three are in the manifest's order.
    tools: Vec<Lazy<Definition>>,
    resources: Vec<(UriTemplate, Completable)>,
    prompts: Vec<Completable>,
    instances: Lazy<Definition>,
}

/// A resource or prompt, and the completions of its arguments.
#[derive(Default)]
struct Completable {
    definition: Lazy<Definition>,
    completions: Lazy<Completions>,
}

struct Completions {
    by_argument: HashMap<String, Definition>,
    of_unknown_argument: Definition,
}

impl Catalog {
    pub fn new(manifest: Arc<Manifest>, sources: Sources) -> Self {
        let mut tool_names = HashMap::new();
        for (index, tool) in manifest.tools.iter().enumerate() {
            for name in std::iter::once(&tool.name).chain(&tool.aliases) {
                tool_names.insert(name.clone(), index);
            }
        }
        let with_template = |resource: &Resource| {
            (UriTemplate::parse(&resource.uri).unwrap_or_default(), Completable::default())
        };
        Self {
            tool_names,
            tools: manifest.tools.iter().map(|_| Lazy::new()).collect(),
            resources: manifest.resources.iter().map(with_template).collect(),
            prompts: manifest.prompts.iter().map(|_| Completable::default()).collect(),
            instances: Lazy::new(),
            manifest,
            sources,
        }
    }

    /// `scope` and `held` only filter lists and suggestions here; their own stage enforces them.
    pub(super) fn find(
        &self,
        request: Request,
        scope: &Scope,
        held: Permissions,
    ) -> Result<Attempt<'_>, Denial> {
        let offer = scope.offer(held);
        let (definition, arguments) = match request {
            Request::Tool { name, arguments } => (self.tool(&name, offer)?, arguments),
            Request::Resource { uri } => {
                let (index, variables) = self.match_uri(&uri).ok_or(Denial::UnknownResource)?;
                (self.resource(index), json!(variables))
            }
            Request::Instances => (self.instances(scope.whole()), json!({})),
            Request::Prompt { name, arguments } => (self.prompt(&name)?, arguments),
            Request::Completion { of, argument, typed, others } => {
                let completions = match of {
                    CompletionOf::Prompt(name) => self.prompt_completions(&name)?,
                    CompletionOf::Resource(uri) => self.template_completions(&uri, offer)?,
                };
                let definition = completions.by_argument.get(&argument);
                let arguments = json!({ "value": typed, "others": others });
                (definition.unwrap_or(&completions.of_unknown_argument), arguments)
            }
        };
        Ok(Attempt { definition, arguments })
    }

    /// What the spec declares of the tool with this name or alias.
    #[cfg(any(feature = "http", feature = "tasks"))]
    pub fn declared_tool(&self, name: &str) -> Option<&toolcharter_common::manifest::Tool> {
        Some(&self.manifest.tools[*self.tool_names.get(name)?])
    }

    /// Every tool and resource in `offer`.
    pub(super) fn on_offer<'a>(&'a self, offer: Offer<'a>) -> impl Iterator<Item = &'a Definition> {
        let tools =
            offer.tools(&self.manifest).filter_map(move |tool| self.tool(&tool.name, offer).ok());
        let resources = self.manifest.resources.iter().enumerate();
        tools.chain(
            resources
                .filter(move |(_, each)| offer.has(each))
                .map(|(index, _)| self.resource(index)),
        )
    }

    /// What the spec declares of the resource at `uri`.
    pub fn declared_resource(&self, uri: &str) -> Option<&Resource> {
        Some(&self.manifest.resources[self.match_uri(uri)?.0])
    }

    /// The `meta` of the resource at `uri`. Most servers have none, and need not match it again.
    pub fn resource_meta(&self, uri: &str) -> Option<&toolcharter_common::manifest::Json> {
        if self.manifest.resources.iter().all(|each| each.appearance.meta.is_none()) {
            return None;
        }
        self.declared_resource(uri)?.appearance.meta.as_ref()
    }

    fn tool(&self, name: &str, offer: Offer) -> Result<&Definition, Denial> {
        let Some(&index) = self.tool_names.get(name) else {
            let listed = offer.tools(&self.manifest).map(|tool| &*tool.name);
            return Err(Denial::unknown("tool", name, listed));
        };
        let tool = &self.manifest.tools[index];
        Ok(self.tools[index]
            .get_or_init(|| Box::new(Definition::of_tool(tool, &self.manifest, &self.sources))))
    }

    /// The resource's index, and its variables. Of several that match, the most literal wins.
    fn match_uri(&self, uri: &str) -> Option<(usize, BTreeMap<String, String>)> {
        let templates = self.resources.iter().map(|(template, _)| template).enumerate();
        let matching =
            templates.filter_map(|(index, template)| Some((index, template.matches(uri)?)));
        matching.min_by_key(|(_, values)| values.values().map(String::len).sum::<usize>())
    }

    fn resource(&self, index: usize) -> &Definition {
        let (_, entry) = &self.resources[index];
        let resource = &self.manifest.resources[index];
        entry.definition.get_or_init(|| {
            Box::new(Definition::of_resource(resource, &self.manifest, &self.sources))
        })
    }

    /// It serves all callers, and itself leaves out what one may not read.
    fn instances(&self, offer: Offer) -> &Definition {
        self.instances.get_or_init(|| {
            let all = self.manifest.resources.iter().enumerate();
            let listed: Vec<_> =
                all.filter(|(_, resource)| resource.list && offer.has(resource)).collect();
            let names: Vec<&str> = listed.iter().map(|(_, resource)| &*resource.name).collect();
            let source = self.sources.for_instances(&listed);
            Box::new(Definition::read_only(
                &self.manifest,
                Kind::Instances,
                &names.join(","),
                None,
                OutputKind::Instances,
                source,
            ))
        })
    }

    fn prompt_index(&self, name: &str) -> Result<usize, Denial> {
        let names = || self.manifest.prompts.iter().map(|prompt| &*prompt.name);
        names()
            .position(|known| known == name)
            .ok_or_else(|| Denial::unknown("prompt", name, names()))
    }

    fn prompt(&self, name: &str) -> Result<&Definition, Denial> {
        let index = self.prompt_index(name)?;
        let prompt = &self.manifest.prompts[index];
        let define = || Box::new(Definition::of_prompt(prompt, &self.manifest, &self.sources));
        Ok(self.prompts[index].definition.get_or_init(define))
    }

    fn prompt_completions(&self, name: &str) -> Result<&Completions, Denial> {
        let index = self.prompt_index(name)?;
        let prompt = &self.manifest.prompts[index];
        Ok(self.prompts[index].completions.get_or_init(|| {
            self.completions(&prompt.name, None, &prompt.arguments, Target::ArgumentCompletion)
        }))
    }

    fn template_completions(&self, uri: &str, offer: Offer) -> Result<&Completions, Denial> {
        let resources = &self.manifest.resources;
        let Some(index) = resources.iter().position(|resource| resource.uri == uri) else {
            let listed = offer.resources(&self.manifest).map(|resource| &*resource.uri);
            return Err(Denial::unknown("resource template", uri, listed));
        };
        let (_, entry) = &self.resources[index];
        let Resource { name, reach, variables, .. } = &resources[index];
        Ok(entry.completions.get_or_init(|| {
            self.completions(name, Some(reach), variables, Target::VariableCompletion)
        }))
    }

    fn completions<'a>(
        &self,
        name: &'a str,
        reach: Option<&Reach>,
        arguments: &'a [Argument],
        target: fn(&'a str, &'a str) -> Target<'a>,
    ) -> Box<Completions> {
        let define = |source| {
            Definition::read_only(
                &self.manifest,
                Kind::Completion,
                name,
                reach,
                OutputKind::Completions,
                source,
            )
        };
        let by_argument = arguments.iter().map(|argument| {
            let source = self.sources.for_completion(argument, target(name, &argument.name));
            (argument.name.clone(), define(source))
        });
        Box::new(Completions {
            by_argument: by_argument.collect(),
            of_unknown_argument: define(self.sources.for_no_completion()),
        })
    }
}
