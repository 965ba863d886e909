//! Where each rule that stops a build objected when it was released.

use super::english::description::is_declarative;
use super::english::polarity::negation;
use super::english::title::is_imperative;
use super::sensitive::{is_literal_credential, is_structure, personal_data, secrets};
use super::texts::{self, Piece};
use crate::finding::Span;
use crate::model::{About, Labelled, Server, Spec, Tool};
use crate::tree::Text;
use std::collections::HashSet;
use std::rc::Rc;
use toolcharter_common::manifest::{Confirm, Effect};
use toolcharter_common::schema::Types;
use toolcharter_common::text::is_invisible;

/// The places in a spec to which one released rule objects, each with the name of its definition.
#[derive(Default)]
pub struct Objections(HashSet<(Rc<str>, Span)>);

impl Objections {
    /// None for a rule that stopped no build when it was released, or that came later.
    pub fn of(rule: &str, spec: &Spec) -> Self {
        let mut found = Self::default();
        let server = &spec.server;
        match rule {
            "instructions-complete" => {
                if server.description.is_none() || server.audience.is_none() {
                    found.add(&server.name, server.name.span);
                }
            }
            "distribution-stated" => {
                let distribution = &server.distribution;
                if distribution.install.is_none() || distribution.update.is_none() {
                    found.add(&server.name, distribution.span.unwrap_or_default());
                }
            }
            "refusal-prefixes" => found.add_unclear_refusals(server),
            "use-cases-named" => {
                found.add_undeclared(spec, &server.use_cases, |about| &about.use_cases)
            }
            "permissions-named" => {
                found.add_undeclared(spec, &server.permissions, |about| &about.permissions)
            }
            "no-secrets" => found.add_texts(spec, |piece| {
                !secrets(piece.text).is_empty() || is_literal_credential(spec, piece)
            }),
            "no-personal-data" => found.add_texts(spec, |piece| {
                !personal_data(piece.text).is_empty() && !is_structure(piece)
            }),
            "boolean-polarity" => found.add_negative_booleans(spec),
            _ => {
                for tool in &spec.tools {
                    if let Some(span) = objection_to_tool(rule, tool) {
                        found.add(&tool.about.name, span);
                    }
                }
            }
        }
        found
    }

    pub fn include(&self, subject: &Rc<str>, span: Span) -> bool {
        self.0.contains(&(subject.clone(), span))
    }

    /// What no file holds is reported at its definition's name.
    fn add(&mut self, subject: &Text, span: Span) {
        let span = if span == Span::NONE { subject.span } else { span };
        self.0.insert((subject.value.clone(), span));
    }

    fn add_texts(&mut self, spec: &Spec, objects: impl Fn(&Piece) -> bool) {
        texts::for_each(spec, &mut |piece| {
            if objects(&piece) {
                self.add(piece.subject, piece.span);
            }
        });
    }

    fn add_negative_booleans(&mut self, spec: &Spec) {
        for tool in &spec.tools {
            for field in spec.view(&tool.input).fields() {
                let is_boolean = field.view.types() - Types::NULL == Types::BOOLEAN;
                if is_boolean && negation(&field.name).is_some() {
                    self.add(&tool.about.name, field.name.span);
                }
            }
        }
    }

    fn add_undeclared(&mut self, spec: &Spec, declared: &[Labelled], ids: fn(&About) -> &[Text]) {
        for tool in spec.tools.iter().filter(|tool| ids(&tool.about).is_empty()) {
            self.add(&tool.about.name, Span::NONE);
        }
        let known: HashSet<&str> = declared.iter().map(|each| &*each.id).collect();
        for about in spec.abouts() {
            for id in ids(about).iter().filter(|id| !known.contains(&*id.value)) {
                self.add(&about.name, id.span);
            }
        }
    }

    fn add_unclear_refusals(&mut self, server: &Server) {
        let prefixes =
            [&server.prefixes.input, &server.prefixes.confirmation, &server.prefixes.server];
        for (index, prefix) in prefixes.iter().enumerate() {
            let starts_with_another = (0..prefixes.len()).any(|other| {
                other != index && prefix.to_lowercase().starts_with(&prefixes[other].to_lowercase())
            });
            if prefix.is_empty() || prefix.contains(is_invisible) || starts_with_another {
                self.add(&server.name, server.prefixes_span);
            }
        }
        for code in &server.codes {
            let message = code.message.trim();
            let is_prefixed =
                prefixes.iter().any(|prefix| !prefix.is_empty() && message.starts_with(*prefix));
            if message.is_empty() || is_prefixed {
                self.add(&server.name, code.message.span);
            }
        }
    }
}

/// The rules that object to at most one place in a tool.
fn objection_to_tool(rule: &str, tool: &Tool) -> Option<Span> {
    let unless_it = |passes: fn(&str) -> bool, text: &Option<Text>| match text {
        Some(text) if passes(text) => None,
        Some(text) => Some(text.span),
        None => Some(Span::NONE),
    };
    match rule {
        "title-imperative" => unless_it(is_imperative, &tool.about.title),
        "description-declarative" => unless_it(is_declarative, &tool.about.description),
        "side-effects-stated" => {
            let (effect, span) = tool.effect?;
            (effect.writes() && tool.side_effects.is_empty()).then_some(span)
        }
        "write-confirmed" => match tool.confirm {
            Some((Confirm::Waived, span)) if tool.writes() => Some(span),
            _ => None,
        },
        "method-matches-effect" => {
            let method = &tool.http.as_ref()?.method;
            let may_write = !matches!(&**method, "GET" | "HEAD");
            (tool.effect() == Some(Effect::Read) && may_write).then_some(method.span)
        }
        _ => None,
    }
}
