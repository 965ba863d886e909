//! Checks the values that a spec gives against their schemas: defaults and examples.

use super::subschemas::RULE;
use crate::finding::Findings;
use crate::model::{Spec, Tool};
use crate::schema_tree::{SharedTypes, View, for_each_child_mut, walk};
use crate::tree::{Node, Text};
use std::collections::HashSet;
use std::rc::Rc;
use toolcharter_common::schema::{Document, Formats, Numbers, Problem, Schemas, Types};

pub fn check(spec: &mut Spec, unsound: &HashSet<Rc<str>>, findings: &mut Findings) {
    let types = spec.types.clone();
    for (_, schema) in spec.types.iter_mut() {
        respell_schema(schema, &types);
    }
    for tool in &mut spec.tools {
        std::iter::once(&mut tool.input)
            .chain(&mut tool.output)
            .for_each(|root| respell_schema(root, &types));
        for example in &mut tool.examples {
            respell(&mut example.arguments, View::new(&tool.input, &types));
            if let (Some(expected), Some(output)) = (&mut example.output, &tool.output) {
                respell(expected, View::new(output, &types));
            }
        }
    }
    let mut checker = Checker { types: &spec.types, schemas: Schemas::default(), findings };
    let checked = with_checked_formats(spec);
    let sound = spec.schemas().filter(|(name, _)| !unsound.contains(&name.value));
    let (inputs, others): (Vec<_>, Vec<_>) =
        sound.partition(|(_, schema)| checked.contains(&spec.view(schema).identity()));
    checker.check_schemas(&others);
    if spec.server.checks_formats {
        // A build that lacks a format's feature goes on to name it.
        checker.schemas.set_formats(Formats::CheckedWhereBuilt);
    }
    checker.check_schemas(&inputs);
    for tool in spec.tools.iter().filter(|tool| !unsound.contains(&tool.about.name.value)) {
        checker.findings.subject = Some(tool.about.name.value.clone());
        checker.check_examples(tool);
    }
}

/// The identities of the schemas whose formats are checked: the inputs, and all that they reach.
fn with_checked_formats(spec: &Spec) -> HashSet<usize> {
    let tools = spec.tools.iter().filter(|_| spec.server.checks_formats);
    let mut pending: Vec<_> = tools.map(|tool| spec.view(&tool.input)).collect();
    let mut reached = HashSet::new();
    while let Some(schema) = pending.pop() {
        if reached.insert(schema.identity()) {
            pending.extend(schema.references());
        }
    }
    reached
}

/// Reads `1.10` and `true` as typed wherever a schema's own values must be strings.
fn respell_schema(root: &mut Node, types: &SharedTypes) {
    fn descend(schema: &mut Node, root: View) {
        if schema.has_any(&["default", "const", "enum", "examples"]) {
            let before = schema.clone();
            for (keyword, value) in schema.entries_mut() {
                match &**keyword {
                    "default" | "const" => respell(value, root.with(&before)),
                    "enum" | "examples" => {
                        value.items_mut().iter_mut().for_each(|v| respell(v, root.with(&before)))
                    }
                    _ => {}
                }
            }
        }
        for_each_child_mut(schema, |_, child| descend(child, root));
    }
    let before = root.clone();
    descend(root, View::new(&before, types));
}

fn respell(value: &mut Node, schema: View) {
    if value.spelling.is_some() {
        let types = schema.declared_types();
        if types.meets(Types::STRING) && !types.meets(Types::of(&value.to_value())) {
            *value = value.as_text().map(Node::from).unwrap_or_default();
        }
    } else if value.is_map() {
        let properties = schema.properties();
        for (name, entry) in value.entries_mut() {
            let declared = properties.iter().find(|(known, _)| known.value == name.value);
            if let Some(schema) =
                declared.map(|(_, view)| *view).or(schema.get("additionalProperties"))
            {
                respell(entry, schema);
            }
        }
    } else if value.is_list()
        && let Some(items) =
            schema.closure(View::in_place).into_iter().find_map(|part| part.get("items"))
    {
        value.items_mut().iter_mut().for_each(|item| respell(item, items));
    }
}

struct Checker<'a> {
    types: &'a SharedTypes,
    schemas: Schemas,
    findings: &'a mut Findings,
}

impl Checker<'_> {
    fn compile(&mut self, schema: &Node) -> Document {
        self.schemas.add(&schema.to_value(), &|name| self.types.get(name).map(Node::to_value))
    }

    fn check_schemas(&mut self, schemas: &[(&Text, &Node)]) {
        for (name, schema) in schemas {
            self.findings.subject = Some(name.value.clone());
            self.check_schema(schema);
        }
    }

    fn check_schema(&mut self, schema: &Node) {
        let mut document = None;
        walk(schema, &mut |node, place| {
            let default = node.get("default").map(|value| ("default", value));
            let examples = node.items_at("examples").iter().map(|value| ("example", value));
            for (what, value) in default.into_iter().chain(examples) {
                let document = document.get_or_insert_with(|| self.compile(schema));
                let Some(id) = document.at(&place.pointer()) else { continue };
                let mut given = value.to_value();
                let mut problems = self.schemas.problems(id, &given);
                if problems.is_empty() {
                    problems = self
                        .schemas
                        .complete(id, &mut given, Numbers::Rust)
                        .err()
                        .unwrap_or_default();
                }
                self.report(value, what, &problems, &place.dotted());
            }
        });
    }

    fn check_examples(&mut self, tool: &Tool) {
        let mut input = None;
        for example in tool.examples.iter().filter(|example| example.refusal.is_none()) {
            let id = *input.get_or_insert_with(|| {
                let open = self.compile(&tool.input).root;
                self.schemas.closed(open)
            });
            let outcome = self.schemas.admit(id, &mut example.arguments.to_value(), Numbers::Json);
            for problem in outcome.err().unwrap_or_default() {
                let field = problem
                    .path
                    .split(['.', '['])
                    .next()
                    .and_then(|name| example.arguments.get(name));
                let at = field.unwrap_or(&example.arguments);
                self.report(at, "example", std::slice::from_ref(&problem), &problem.path);
            }
        }
    }

    fn report(&mut self, value: &Node, what: &str, problems: &[Problem], parameter: &str) {
        if let Some(problem) = problems.first() {
            let message = format!("this {what} fails its own schema: {problem}");
            let finding = self.findings.error(RULE, value.span, message);
            finding.help(format!("correct the {what}, or the schema")).parameter(parameter);
        }
    }
}
