//! Finds definitions by what a client calls them, and compiles a tool's schemas on its first call.

use serde_json::Value;
use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;
use toolcharter_common::manifest::{Json, Manifest, Resource, Tool};
use toolcharter_common::schema::{Id, Schemas};
use toolcharter_common::uri_template::UriTemplate;

pub struct Catalog {
    tools: HashMap<String, usize>,
    contracts: Vec<OnceLock<Contract>>,
    templates: Vec<UriTemplate>,
    new_schemas: fn() -> Schemas,
}

/// What a tool takes and gives.
pub struct Contract {
    pub schemas: Schemas,
    pub input: Id,
    pub output: Option<Id>,
}

impl Catalog {
    pub fn new(manifest: &Manifest, new_schemas: fn() -> Schemas) -> Self {
        let names = manifest.tools.iter().enumerate().flat_map(|(index, tool)| {
            std::iter::once(&tool.name).chain(&tool.aliases).map(move |name| (name.clone(), index))
        });
        let template = |resource: &Resource| UriTemplate::parse(&resource.uri).unwrap_or_default();
        Self {
            tools: names.collect(),
            contracts: manifest.tools.iter().map(|_| OnceLock::new()).collect(),
            templates: manifest.resources.iter().map(template).collect(),
            new_schemas,
        }
    }

    /// The tool's index in the manifest.
    pub fn tool(&self, name: &str) -> Option<usize> {
        self.tools.get(name).copied()
    }

    pub fn contract(&self, manifest: &Manifest, index: usize) -> &Contract {
        self.contracts[index].get_or_init(|| {
            let tool: &Tool = &manifest.tools[index];
            let parse =
                |json: &Json| serde_json::from_str(json.get()).unwrap_or(Value::Bool(false));
            let mut schemas = (self.new_schemas)();
            let mut add =
                |json| schemas.add(&parse(json), &|name| manifest.types.get(name).map(parse)).root;
            let (open, output) =
                (add(&tool.input), tool.output.as_ref().map(|output| add(&output.schema)));
            Contract { input: schemas.closed(open), output, schemas }
        })
    }

    /// The resource at `uri`, and its variables. Of several that match, the most literal wins.
    pub fn resource<'a>(
        &self,
        manifest: &'a Manifest,
        uri: &str,
    ) -> Option<(&'a Resource, BTreeMap<String, String>)> {
        let matching = manifest
            .resources
            .iter()
            .zip(&self.templates)
            .filter_map(|(resource, template)| Some((resource, template.matches(uri)?)));
        matching.min_by_key(|(_, values)| values.values().map(String::len).sum::<usize>())
    }
}
