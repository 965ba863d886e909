//! Which uses in a template the released check saw. Only a mistake in one of those stops a build.

use crate::jinja::{self, UnknownFilter, VariableUse};
use std::cell::OnceCell;
use std::collections::HashSet;
use toolcharter_common::template::{ARGUMENTS, SETTINGS, Variable, environment};

pub struct TemplateCheck<'a> {
    source: &'a str,
    arguments: &'a [&'a str],
    /// The dotted paths that minijinja's `undeclared_variables` gives.
    names: OnceCell<HashSet<String>>,
}

impl<'a> TemplateCheck<'a> {
    pub fn new(source: &'a str, arguments: &'a [&'a str]) -> Self {
        Self { source, arguments, names: OnceCell::new() }
    }

    pub fn saw_filter(filter: &UnknownFilter) -> bool {
        filter.in_plain_tag && !filter.name.contains('.')
    }

    pub fn saw(&self, used: &VariableUse) -> bool {
        match &used.lookup.variable {
            Variable::Argument(name) if self.is_ambiguous(name) => false,
            Variable::Argument(name) if used.is_plain_subscript => !name.contains(ARGUMENTS),
            Variable::Argument(name) => {
                self.has_path(&[ARGUMENTS, name])
                    || self.has_path(&[name]) && !jinja::is_function(name)
            }
            Variable::Setting(name) => self.has_path(&[SETTINGS, name]),
            Variable::AllArguments | Variable::AllSettings => false,
        }
    }

    /// It joined paths with dots, and so could not tell `_args.a.b` from `_args['a.b']`.
    fn is_ambiguous(&self, name: &str) -> bool {
        name.contains('.')
            || self.arguments.iter().any(|known| known.starts_with(&format!("{name}.")))
    }

    fn has_path(&self, start: &[&str]) -> bool {
        let names = self.names.get_or_init(|| {
            let template = environment().template_from_str(self.source);
            template.map(|template| template.undeclared_variables(true)).unwrap_or_default()
        });
        names.iter().any(|path| path.split('.').take(start.len()).eq(start.iter().copied()))
    }
}
