//! From one operation to a tool.

use super::answer::{Answer, Content};
use super::api::{ImportedApi, Needs};
use super::arguments::{Request, template};
use super::failure::Failure;
use super::operations::Operation;
use super::place::Place;
use super::security::{Access, Credential, Security};
use super::servers::ServerUrl;
use super::{effect, parameters};
use crate::cli::import::dialect::is_sensitive;
use crate::cli::import::direction::Use;
use crate::cli::import::shape::Shape;
use crate::cli::import::translator::Translator;
use crate::cli::import::wording::{self, first_paragraph};
use crate::cli::import::{DraftTool, Reason, Remark, map_of};
use crate::released::words::split;
use crate::tree::Node;
use toolcharter_common::manifest::Effect;

const METHODS: [&str; 8] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "QUERY"];

/// Each part of a request adds its own methods to this.
pub struct Builder<'a, 'd> {
    pub operation: &'a Operation<'d>,
    pub translator: &'a mut Translator<'d>,
    security: &'a Security<'d>,
    api: &'a mut ImportedApi,
    access: Access,
    pub request: Request,
    pub needs: Needs,
}

pub fn build<'d>(
    operation: &Operation<'d>,
    translator: &mut Translator<'d>,
    security: &Security<'d>,
    api: &mut ImportedApi,
) -> Result<DraftTool, Reason> {
    match &*operation.method {
        "TRACE" => return Err("TRACE would echo the credentials".into()),
        method if !METHODS.contains(&method) => {
            return Err(format!("a binding cannot send {method}"));
        }
        _ => {}
    }
    let (access, request) = (security.access(operation)?, Request::default());
    let needs = Needs { scopes: access.scopes.clone(), ..Needs::default() };
    Builder { operation, translator, security, api, access, request, needs }.tool()
}

/// Ends an argument's description with `sentence`. Without one of its own, it has that of `given`.
pub fn add_sentence(schema: &mut Node, given: &Shape, sentence: &str) {
    let inherited = || given.parts.iter().find_map(|part| wording::text_at(part, "description"));
    let text = match schema.str_at("description").map(str::to_owned).or_else(inherited) {
        Some(text) if text.contains('\n') => format!("{text}\n\n{sentence}"),
        Some(text) if text.ends_with(['.', '?', '!']) => format!("{text} {sentence}"),
        Some(text) => format!("{text}. {sentence}"),
        None => sentence.into(),
    };
    schema.set("description", text);
}

impl Builder<'_, '_> {
    fn tool(mut self) -> Result<DraftTool, Reason> {
        let operation = self.operation;
        self.note_what_has_no_place();
        for credential in self.access.sent.clone() {
            self.send(&credential, self.access.is_demanded);
        }
        let (effect, doubt) = effect::of(operation);
        doubt.into_iter().for_each(|text| self.note(text.into()));
        let mut lost = Vec::new();
        let parameters = parameters::declared(operation, &mut lost)?;
        lost.iter().for_each(|reason| self.note(format!("left out: a parameter: {reason}")));
        self.add_parameters(&parameters)?;
        self.add_body(&parameters)?;
        let answer = Answer::of(operation).unwrap_or_else(|reason| {
            self.note(format!("its answer is left open: {reason}"));
            Answer::open()
        });
        let (input, http) = self.binding(&answer, effect);
        let output = answer
            .schema()
            .map(|schema| self.translator.translate(schema, Use::Answer, &operation.name));
        let (use_cases, permissions) = (use_cases(operation), self.access.permissions);
        let ids = |all: &[(String, String)]| {
            let mut seen = std::collections::HashSet::new();
            let ids = all.iter().map(|(id, _)| id.as_str()).filter(|id| seen.insert(*id));
            (!all.is_empty()).then(|| Node::list(ids.map(Node::from)))
        };
        let (summary, details) = (operation.text("summary"), operation.text("description"));
        let description = wording::description(summary.as_deref(), details.as_deref());
        // A name made of method and path is no title.
        let title = wording::title(summary.as_deref(), operation.id().unwrap_or(""));
        let effect = match effect {
            Effect::Read => "read",
            Effect::Write => "write",
            Effect::Destructive => "destructive",
        };
        let definition = map_of([
            ("name", Some(operation.name.as_str().into())),
            ("title", title.map(Node::from)),
            ("description", description.map(Node::from)),
            ("use_cases", ids(&use_cases)),
            ("permissions", ids(&permissions)),
            ("effect", Some(effect.into())),
            ("idempotent", matches!(&*operation.method, "PUT" | "DELETE").then(|| true.into())),
            ("input", input),
            ("output_fit", output.is_some().then(|| "loose".into())),
            ("output", output.map(|schema| if schema.is_map() { schema } else { Node::map([]) })),
            ("http", Some(http)),
        ]);
        Ok(DraftTool {
            name: operation.name.clone(),
            definition,
            use_cases,
            permissions,
            needs: self.needs,
        })
    }

    /// The tool's `input` and `http`.
    fn binding(&mut self, answer: &Answer, effect: Effect) -> (Option<Node>, Node) {
        let operation = self.operation;
        let pages =
            if effect == Effect::Read { answer.pages(operation.document) } else { Ok(None) };
        let pages = pages.unwrap_or_else(|why| {
            self.note(format!("it has a Link header but gets no `pages`: {why}"));
            None
        });
        self.request.reserved.extend(pages.is_some().then_some("cursor"));
        if let Some(accept) = &answer.accept {
            self.request.fixed.push((Place::Headers, "Accept".into(), accept.as_str().into()));
        }
        let note = |text| self.translator.notes.push(Remark::new(&operation.name, text));
        let (input, mut http) = self.request.finish(&operation.method, note);
        let failure = Failure::of(operation, answer).filter(|failure| !self.api.refuses(*failure));
        let more = map_of([
            ("base_url", self.api.base_url(&ServerUrl::of_operation(operation), &mut self.needs)),
            ("answer", matches!(answer.content, Content::File).then(|| "content".into())),
            ("refuse_when", failure.map(Failure::refuse_when)),
            ("pages", pages),
        ]);
        more.entries().iter().for_each(|(key, value)| http.set(key, value.clone()));
        (input, http)
    }

    fn note_what_has_no_place(&mut self) {
        let Operation { node, document, .. } = self.operation;
        if self.access.is_demanded && self.access.sent.is_empty() {
            self.note(
                "none of its security schemes is a token, a key or Basic; set up `api` by hand"
                    .into(),
            );
        }
        // Marks that became `_` leave a name easy to find.
        if self.operation.id().is_some_and(|id| split(id) != split(&self.operation.name)) {
            self.note(
                "not the whole `operationId`, which is too long for some hosts, or taken".into(),
            );
        }
        if node.bool_at("deprecated") == Some(true) {
            self.note("deprecated by the API".into());
        }
        if !node.entries_at("callbacks").is_empty() {
            self.note("left out: its callbacks, which are requests that the API sends".into());
        }
        if let Err(reason) = document.get(node, "description") {
            self.note(format!("left out: its description: {reason}"));
        }
    }

    pub fn note(&mut self, text: String) {
        self.translator.notes.push(Remark::new(&self.operation.name, text));
    }

    /// An argument's schema, with the description and example of `about`, its parameter or body.
    pub fn described(&mut self, given: &Node, about: &Node, usage: Use) -> Node {
        let mut schema = self.translator.translate(given, usage, &self.operation.name);
        if !schema.is_map() {
            schema = Node::map([]);
        }
        if let Some(description) = self.operation.document.text_at(about, "description") {
            schema.set("description", description);
        }
        if let Some(example) = about.get("example").filter(|example| !is_sensitive(example)) {
            schema.set("examples", Node::list([example.clone()]));
        }
        schema
    }

    pub fn add_style(&mut self, place: Place, key: &str, style: Result<Option<Node>, Reason>) {
        match style {
            Ok(style) => self.request.styles.extend(style.map(|style| (place, key.into(), style))),
            Err(why) => self.note(format!("`{key}` is written in the default style: {why}")),
        }
    }

    /// Whether a parameter or a body's field is a credential, which a setting then gives.
    pub fn takes_as_credential(
        &mut self,
        place: Place,
        name: &str,
        about: &Node,
        is_required: bool,
    ) -> bool {
        let is_here = |credential: &Credential| credential.is_at(place, name);
        if self.access.sent.iter().any(is_here)
            || !is_required && self.access.passed_over.iter().any(is_here)
        {
            return true;
        }
        let Some(credential) = self.credential_in(place, name, about) else { return false };
        if !self.access.sent.iter().any(|sent| sent.stands_for(name)) {
            self.send(&credential, is_required);
        }
        self.note(format!("`{name}` is a credential, so a secret setting takes its place"));
        true
    }

    pub fn credential_in(&self, place: Place, name: &str, about: &Node) -> Option<Credential> {
        // Where the request proves who calls in another way, a key in its JSON is someone else's.
        let is_proven = !self.access.sent.is_empty() || !self.needs.credentials.is_empty();
        self.security
            .in_parameter(place, name, about)
            .filter(|_| place != Place::Json || !is_proven)
    }

    fn send(&mut self, credential: &Credential, is_demanded: bool) {
        let means = self.api.means(credential);
        self.needs.credentials.extend(means.entry);
        let Some(setting) = means.setting else { return };
        if matches!(credential.place, Place::Form | Place::Multipart | Place::Json) {
            let value = template(&format!("settings.{setting}"));
            self.request.fixed.push((credential.place, credential.key.clone(), value));
        }
        *self.needs.settings.entry(setting).or_default() |= is_demanded;
    }
}

fn use_cases(operation: &Operation) -> Vec<(String, String)> {
    let document = operation.document;
    let all = document.get(&document.root, "tags").unwrap_or_default();
    let use_case = |tag: String| {
        let mut declared = all.items().iter().filter_map(|each| document.resolve(each).ok());
        let declared = declared.find(|each| each.str_at("name") == Some(&tag));
        let sentence = declared.and_then(|tag| document.text_at(&tag, "description"));
        let words = tag.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let id = words.collect::<Vec<_>>().join("-").to_lowercase();
        let fallback = || format!("What the API files under `{id}`.");
        (id.clone(), sentence.map_or_else(fallback, |text| first_paragraph(&text)))
    };
    operation.tags().into_iter().map(use_case).filter(|(id, _)| !id.is_empty()).collect()
}
