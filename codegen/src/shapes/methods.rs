//! The methods of the handler trait, and the types at their roots.
//!
//! The order in which names are claimed here decides who gets a contested one, and is released.
//! A new kind of method or type takes its name from `later_names` instead.

use super::later_names::LaterNames;
use super::mapper::{Hint, Mapper};
use super::names::{Case, Namer, convert, distinct};
use super::{Field, Presence, Shapes, Ty, TypeForm, Undeclared};
use crate::model::{About, Argument, Content, Preview, Spec, Tool};
use crate::schema_tree::View;
use std::rc::Rc;

/// A client can send `..%2Fx` for a variable that looks like one step of a path.
const DECODED: &str = "The value is percent-decoded, and may hold `/` or `..`.\n\
    To use it in a path, call `toolcharter_runtime::join_within(folder, value)`.";

pub struct Method {
    pub name: String,
    pub doc: String,
    pub target: Target,
    /// The type of its arguments, if it has any.
    pub input: Option<usize>,
    pub returns: Returns,
    pub codes: Option<Rc<Codes>>,
    pub confirmed: bool,
}

/// The enum of a definition's problem codes, which all its methods share.
pub struct Codes {
    pub name: String,
    pub definition: String,
    pub codes: Vec<String>,
}

/// What a method handles, by the names in the spec.
pub enum Target {
    Tool(String),
    Preview(String),
    /// With its URI, if that is a template.
    Resource(String, Option<String>),
    Instances(String),
    Prompt(String),
    VariableCompletion(String, String),
    ArgumentCompletion(String, String),
}

pub enum Returns {
    Structured(usize),
    Content,
    Resource,
    Instances(usize),
    Messages,
    Completions,
    Details,
}

pub fn collect(spec: &Spec, mapper: &mut Mapper) -> Vec<Method> {
    if !spec.has_handlers() {
        return Vec::new();
    }
    let mut collector =
        Collector { spec, mapper, methods: Vec::new(), namer: Namer::default(), codes: None };
    collector.shared_types();
    let tools: Vec<_> = spec.tools.iter().filter(|tool| tool.has_handler()).collect();
    let names =
        distinct(&tools.iter().map(|tool| &*tool.about.name).collect::<Vec<_>>(), Case::Snake);
    for (tool, name) in tools.into_iter().zip(names) {
        collector.tool(tool, name);
    }
    collector.resources();
    collector.prompts();
    collector.methods
}

/// Adds the method that previews each tool with `preview: true`.
pub fn add_previews(spec: &Spec, shapes: &mut Shapes) {
    let wanted = spec.tools.iter().filter(|tool| matches!(tool.preview, Some(Preview::Handler)));
    let mut names = LaterNames::after(shapes);
    let mut previews = Vec::new();
    for name in wanted.map(|tool| &*tool.about.name) {
        let is_its_own =
            |method: &&Method| matches!(&method.target, Target::Tool(own) if own == name);
        let Some(write) = shapes.methods.iter().find(is_its_own) else { continue };
        previews.push(Method {
            name: names.method(&format!("preview_{}", write.name)),
            doc: format!(
                "Reads what `{name}` will hit, for the person who is asked. It runs again after \
                 their yes,\nand the write is made only if the details are the same."
            ),
            target: Target::Preview(name.into()),
            input: write.input,
            returns: Returns::Details,
            codes: write.codes.clone(),
            confirmed: false,
        });
    }
    shapes.methods.extend(previews);
}

fn paragraphs(texts: [Option<&str>; 2]) -> Option<String> {
    let present: Vec<_> = texts.into_iter().flatten().map(str::trim).collect();
    (!present.is_empty()).then(|| present.join("\n\n"))
}

struct Collector<'a> {
    spec: &'a Spec,
    mapper: &'a mut Mapper,
    methods: Vec<Method>,
    namer: Namer,
    /// Those of the definition at hand, once it has a method.
    codes: Option<Rc<Codes>>,
}

impl Collector<'_> {
    fn shared_types(&mut self) {
        let names = distinct(
            &self.spec.types.iter().map(|(name, _)| &**name).collect::<Vec<_>>(),
            Case::Pascal,
        );
        let mut shared = Vec::new();
        for ((subject, schema), name) in self.spec.types.iter().zip(names) {
            let (view, name) = (self.spec.view(schema), self.mapper.namer.claim_type(name));
            self.mapper.reserve(view, &name);
            shared.push((subject, view, name));
        }
        for (subject, view, name) in shared {
            self.mapper.start(&subject.value, &name);
            let ty = self.mapper.map(&[view], Hint::named(&name));
            let own = if let Ty::Nullable(inner) = &ty { inner } else { &ty };
            if !matches!(own, Ty::Named(index) if self.mapper.types[*index].name == name) {
                self.mapper.push(name, view.description().map(str::to_owned), TypeForm::Alias(ty));
            }
        }
    }

    /// The type called `name` at the root of a schema: its own, or an alias.
    fn root(&mut self, view: View, hint: Hint, doc: String) -> usize {
        let first = self.mapper.types.len();
        let is_nullable = view.types().meets(toolcharter_common::schema::Types::NULL);
        let inner = format!("{}Value", hint.name);
        match self.mapper.map(&[view], if is_nullable { Hint::named(&inner) } else { hint }) {
            Ty::Named(index)
                if index == first && self.mapper.types[index].name.starts_with(hint.name) =>
            {
                self.mapper.types[index].doc.get_or_insert(doc);
                index
            }
            ty => {
                let name = self.mapper.namer.claim_type(hint.name.into());
                self.mapper.push(name, Some(doc), TypeForm::Alias(ty))
            }
        }
    }

    fn add(
        &mut self,
        name: String,
        about: &About,
        target: Target,
        input: Option<usize>,
        returns: Returns,
    ) -> &mut Method {
        let name = self.namer.claim(name);
        if self.codes.is_none() && !about.refusals.is_empty() {
            let stem = if matches!(target, Target::Tool(_)) { &name } else { &*about.name };
            self.codes = Some(Rc::new(Codes {
                name: self.mapper.namer.claim_type(format!("{}Code", convert(stem, Case::Pascal))),
                definition: about.name.to_string(),
                codes: about.refusals.iter().map(ToString::to_string).collect(),
            }));
        }
        let codes = self.codes.clone();
        let (index, doc) = (self.methods.len(), about.description().into());
        self.methods.push(Method { name, doc, target, input, returns, codes, confirmed: false });
        &mut self.methods[index]
    }

    fn tool(&mut self, tool: &Tool, method: String) {
        self.codes = None;
        let (name, prefix) = (&tool.about.name, convert(&method, Case::Pascal));
        self.mapper.start(&name.value, &prefix);
        let hint = Hint { name: &format!("{prefix}Input"), closed: true };
        let input =
            self.root(self.spec.view(&tool.input), hint, format!("The arguments of `{name}`."));
        let returns = tool.output.as_ref().map_or(Returns::Content, |output| {
            let (hint, doc) = (format!("{prefix}Output"), format!("The result of `{name}`."));
            Returns::Structured(self.root(self.spec.view(output), Hint::named(&hint), doc))
        });
        let confirmed = self.spec.takes_confirmed(tool);
        let method =
            self.add(method, &tool.about, Target::Tool(name.to_string()), Some(input), returns);
        (method.confirmed, method.doc) = (confirmed, tool.published_description());
    }

    fn resources(&mut self) {
        for resource in &self.spec.resources {
            self.codes = None;
            let (about, name) = (&resource.about, resource.about.name.to_string());
            let (stem, handled) =
                (convert(&name, Case::Snake), matches!(resource.content, Content::Handler));
            let input = (!resource.variables.is_empty() && (handled || resource.list))
                .then(|| self.strings(about, "Variables", &resource.variables, Some(DECODED)));
            if handled {
                let target =
                    Target::Resource(name.clone(), input.map(|_| resource.uri.to_string()));
                self.add(format!("read_{stem}"), about, target, input, Returns::Resource);
            }
            if let Some(input) = input.filter(|_| resource.list) {
                let target = Target::Instances(name.clone());
                let method = self.add(
                    format!("list_{stem}_instances"),
                    about,
                    target,
                    None,
                    Returns::Instances(input),
                );
                method.doc = format!("Lists the instances of the resource `{name}`.");
            }
            self.completions(about, &resource.variables, Target::VariableCompletion);
        }
    }

    fn prompts(&mut self) {
        for prompt in &self.spec.prompts {
            self.codes = None;
            let about = &prompt.about;
            if prompt.messages.is_none() {
                let input = self.strings(about, "Arguments", &prompt.arguments, None);
                let name = format!("prompt_{}", convert(&about.name, Case::Snake));
                self.add(
                    name,
                    about,
                    Target::Prompt(about.name.to_string()),
                    Some(input),
                    Returns::Messages,
                );
            }
            self.completions(about, &prompt.arguments, Target::ArgumentCompletion);
        }
    }

    fn completions(
        &mut self,
        about: &About,
        arguments: &[Argument],
        target: fn(String, String) -> Target,
    ) {
        for argument in arguments.iter().filter(|argument| argument.complete) {
            let name = convert(&format!("complete {} {}", about.name, argument.name), Case::Snake);
            let target = target(about.name.to_string(), argument.name.to_string());
            let method = self.add(name, about, target, None, Returns::Completions);
            method.doc = format!("Suggests values for `{}` of `{}`.", argument.name, about.name);
        }
    }

    /// A struct with a string for each argument. `note` ends the documentation of each field.
    fn strings(
        &mut self,
        about: &About,
        suffix: &str,
        arguments: &[Argument],
        note: Option<&str>,
    ) -> usize {
        let names = distinct(
            &arguments.iter().map(|argument| &*argument.name).collect::<Vec<_>>(),
            Case::Snake,
        );
        let field = |(argument, name): (&Argument, String)| Field {
            name,
            wire: argument.name.to_string(),
            doc: paragraphs([argument.description.as_deref(), note]),
            ty: Ty::String,
            constant: None,
            presence: if argument.required { Presence::Required } else { Presence::Optional },
        };
        let form = TypeForm::Struct {
            fields: arguments.iter().zip(names).map(field).collect(),
            rest: Undeclared::Refused,
        };
        let name =
            self.mapper.namer.claim_type(format!("{}{suffix}", convert(&about.name, Case::Pascal)));
        self.mapper.push(
            name,
            Some(format!("The {} of `{}`.", suffix.to_lowercase(), about.name)),
            form,
        )
    }
}
