//! Checks what definitions say of each other, and works out what each tool publishes.

use super::http::is_header_name;
use super::http::links::{check_api, check_binding};
use super::subschemas::RULE;
use super::templates::Visible;
use super::{examples, sql, steps};
use crate::finding::Findings;
use crate::model::{Argument, Content, Knowledge, Server, Spec, Tool};
use crate::schema_tree::publish::{Cycles, Published, TooLarge, publish};
use crate::schema_tree::{View, added_fields, outline, walk};
use crate::tree::Text;
use std::collections::HashSet;
use toolcharter_common::manifest::Fit;
use toolcharter_common::schema::Types;

pub fn check(spec: &mut Spec, findings: &mut Findings) {
    let links = Links { spec, server: (spec.knowledge >= Knowledge::Spec).then_some(&spec.server) };
    links.check_names(findings);
    links.check_api(findings);
    findings.subject = Some(spec.server.name.value.clone());
    sql::check_database(&spec.server, findings);
    links.check_codes(findings);
    links.check_resources_and_prompts(findings);
    let mut cycles = Cycles::default();
    let published: Vec<_> =
        spec.tools.iter().map(|tool| links.check_tool(tool, &mut cycles, findings)).collect();
    for (tool, published) in spec.tools.iter_mut().zip(published) {
        tool.published = published;
    }
}

struct Links<'a> {
    spec: &'a Spec,
    server: Option<&'a Server>,
}

impl Links<'_> {
    fn check_names(&self, findings: &mut Findings) {
        let spec = self.spec;
        let named = spec.documents.iter().map(|document| (document.kind.noun(), &document.name));
        let aliases = spec.tools.iter().flat_map(|tool| &tool.aliases).map(|alias| ("tool", alias));
        let uris = spec.resources.iter().map(|resource| ("URI", &resource.uri));
        let mut seen = HashSet::new();
        for (noun, name) in named.chain(aliases).chain(uris) {
            if !name.is_empty() && noun != "server" && !seen.insert((noun, &**name)) {
                findings.subject = Some(name.value.clone());
                let finding =
                    findings.malformed(name.span, format!("there is already a {noun} `{name}`"));
                finding.help("rename or remove one of the two");
            }
        }
    }

    fn check_api(&self, findings: &mut Findings) {
        let Some(api) = &self.spec.server.api else { return };
        findings.subject = Some(self.spec.server.name.value.clone());
        check_api(api, self.server, findings);
    }

    fn check_codes(&self, findings: &mut Findings) {
        let Some(server) = self.server else { return };
        let declared: HashSet<&str> = server.codes.iter().map(|code| &*code.id).collect();
        let of_the_api = server.api.iter().flat_map(|api| &api.refuse_when);
        let of_the_api: Vec<Text> = of_the_api.map(|rule| rule.code.clone()).collect();
        let of_definitions = self.spec.abouts().map(|about| (&about.name, &about.refusals));
        for (name, codes) in of_definitions.chain([(&server.name, &of_the_api)]) {
            findings.subject = Some(name.value.clone());
            let unknown =
                |code: &&Text| !declared.contains(&***code) && self.spec.message_of(code).is_none();
            for code in codes.iter().filter(unknown) {
                findings
                    .malformed(code.span, format!("the problem code `{code}` is not declared"))
                    .help("add it with its message to `refusals.codes` in `server.yaml`")
                    .suggest(code, server.codes.iter().map(|code| &*code.id));
            }
        }
    }

    fn check_resources_and_prompts(&self, findings: &mut Findings) {
        fn names(arguments: &[Argument]) -> Vec<&str> {
            arguments.iter().map(|argument| &*argument.name).collect()
        }
        for resource in &self.spec.resources {
            findings.subject = Some(resource.about.name.value.clone());
            let all = names(&resource.variables);
            let visible =
                Visible { server: self.server, arguments: Some(&all), secrets: false, locals: &[] };
            let given = |name: &str| {
                resource.variables.iter().any(|own| own.required && &*own.name == name)
            };
            match &resource.content {
                Content::Text(text) if !all.is_empty() => visible.check(text, text.span, findings),
                Content::Http(http) => check_binding(http, visible, &given, findings),
                Content::Step(step) => steps::links::check_step(step, visible, &given, findings),
                _ => {}
            }
        }
        for prompt in &self.spec.prompts {
            findings.subject = Some(prompt.about.name.value.clone());
            let visible = Visible {
                server: self.server,
                arguments: Some(&names(&prompt.arguments)),
                secrets: false,
                locals: &[],
            };
            for (_, text) in prompt.messages.iter().flatten() {
                visible.check(text, text.span, findings);
            }
        }
    }

    fn check_tool(&self, tool: &Tool, cycles: &mut Cycles, findings: &mut Findings) -> Published {
        findings.subject = Some(tool.about.name.value.clone());
        let input = self.spec.view(&tool.input);
        if input.types() != Types::OBJECT {
            let at = tool.input.get("type").unwrap_or(&tool.input).span;
            let finding = findings.error(RULE, at, "the root of `input` must be an object");
            finding.help("write `type: object`, with each argument under `properties`");
        }
        if tool.confirm.is_some() || !tool.has_handler() {
            self.check_templates(tool, input, findings);
        }
        examples::check(tool, self.server, findings);
        let output = tool.output.as_ref().map(|output| self.spec.view(output));
        let (strict, loose) = match tool.output_fit {
            Fit::Strict => (output, None),
            Fit::Loose => (None, output),
        };
        let mut published =
            publish(input, strict, tool.verbatim, cycles).unwrap_or_else(|TooLarge| {
                let message =
                    "with its references inlined, a schema of this tool passes 1 MiB or 100 levels";
                let finding = findings.error("schema-size", tool.about.name.span, message);
                finding.help(
                    "declare fewer fields, or write `publish: verbatim` to keep the references",
                );
                Published::default()
            });
        published.output = published.output.or(loose.map(outline));
        if let Some(output) = &mut published.output {
            if tool.pages().is_some() {
                added_fields::declare_next_cursor(output);
            }
            let may_be_cut =
                !tool.writes() && self.spec.server.limits.with(tool.limits).result_tokens > 0;
            if may_be_cut || tool.pages().is_some() {
                added_fields::allow_left_out(output);
            }
        }
        check_header_arguments(self.spec.view(&published.input), findings);
        published
    }

    fn check_templates(&self, tool: &Tool, input: View, findings: &mut Findings) {
        let (properties, required) = (input.properties(), input.required());
        let names: Vec<&str> =
            properties.iter().map(|(name, _)| &***name).chain(required.iter().copied()).collect();
        let is_open =
            input.find("additionalProperties").is_some_and(|rest| rest.as_bool() != Some(false));
        let visible = Visible {
            server: self.server,
            arguments: (!is_open).then_some(&names),
            secrets: false,
            locals: &[],
        };
        let has_default = |name: &str| {
            properties.iter().any(|(own, view)| &***own == name && view.find("default").is_some())
        };
        let always_given = |name: &str| required.contains(&name) || has_default(name);
        steps::links::check(tool, visible, &always_given, findings);
    }
}

/// Clients drop a tool whose `x-mcp-header` breaks the protocol's rules.
fn check_header_arguments(input: View, findings: &mut Findings) {
    let mut seen = HashSet::new();
    walk(input.node, &mut |node, place| {
        let Some(header) = node.get("x-mcp-header") else { return };
        let name = header.as_str().unwrap_or("");
        let primitive = Types::STRING | Types::INTEGER | Types::BOOLEAN | Types::NULL;
        let help = if !is_header_name(name) || !seen.insert(name.to_ascii_lowercase()) {
            "give it a name of its own, in letters, digits and `-`"
        } else if place.is_root() || !place.ancestry().all(|place| place.property().is_some()) {
            "put it on a field that only `properties` lead to"
        } else if input.with(node).types() - primitive != Types::NONE || node.has("writeOnly") {
            "put it on a string, an integer or a boolean that is no secret"
        } else {
            return;
        };
        findings.error(RULE, header.span, "clients will reject this `x-mcp-header`").help(help);
    });
}
