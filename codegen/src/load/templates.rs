//! Checks that templates parse, and read only what exists.

use crate::finding::{Findings, Level, Span};
use crate::jinja::{self, Uses};
use crate::model::Server;
use crate::released::templates::TemplateCheck;
use crate::tree::{Node, Text};
use toolcharter_common::template::{ANSWER, ITEM, Lookup, STATUS, Variable};

pub const RULE: &str = "template-variables";
const SYNTAX_HELP: &str =
    "write `{{ name }}` for a value, and `{% raw %}` ... `{% endraw %}` around literal braces";
const NAME_HELP: &str = "correct the name; templates have minijinja's built-in filters and tests";

/// What a template may read.
#[derive(Clone, Copy)]
pub struct Visible<'a> {
    /// `None` where `server.yaml` did not load.
    pub server: Option<&'a Server>,
    /// `None` where the input takes undeclared arguments too.
    pub arguments: Option<&'a [&'a str]>,
    /// Only what nobody is shown may hold a secret setting.
    pub secrets: bool,
    /// The variables that its place adds, such as `answer`.
    pub locals: &'a [&'a str],
}

impl Visible<'_> {
    /// Checks each string in `node`.
    pub fn check_all(&self, node: &Node, findings: &mut Findings) {
        node.for_each_string(&mut |source, span| self.check(source, span, findings));
    }

    /// Checks what must be one `{{ expression }}`.
    pub fn check_expression(&self, source: &Text, findings: &mut Findings) {
        self.check(source, source.span, findings);
        if jinja::uses(source, &[]).is_ok() && jinja::lone_expression(source, &[]).is_none() {
            findings
                .error(RULE, source.span, "this must be one expression")
                .help("write it in quotes and braces, as in `\"{{ answer.ok == false }}\"`");
        }
    }

    /// Checks an address, which no caller may choose.
    pub fn check_sees_only_settings(&self, source: &Text, findings: &mut Findings) {
        let is_setting = |read: &Lookup| matches!(read.variable, Variable::Setting(_));
        if jinja::reads(source, &[]).iter().all(is_setting) {
            return self.check_is_the_same_for_all(source, findings);
        }
        findings
            .error(RULE, source.span, "an address may depend on settings only")
            .help("credentials go there, so a caller must not choose it; put arguments in `path`");
    }

    /// Checks a template that is filled in once, when the server starts.
    pub fn check_is_the_same_for_all(&self, source: &Text, findings: &mut Findings) {
        self.check(source, source.span, findings);
        let reads = jinja::reads(source, &[]);
        let is_read = |name: &str| {
            reads
                .iter()
                .any(|read| read.variable == Variable::AllSettings || read.setting() == Some(name))
        };
        let settings = self.server.iter().flat_map(|server| &server.settings);
        for (_, setting) in settings.filter(|(_, each)| each.per_caller && is_read(&each.name)) {
            let message =
                format!("this is the same for all callers, and `{}` is `per_caller`", setting.name);
            findings
                .error(RULE, source.span, message)
                .help("use it in a request's headers, query, path or body, or in a command's `env` or `stdin`");
        }
    }

    pub fn check(&self, source: &str, span: Span, findings: &mut Findings) {
        let uses = match jinja::uses(source, self.locals) {
            Ok(uses) => uses,
            Err(fault) => {
                findings
                    .error(RULE, span, format!("this template is broken: {fault}"))
                    .help(SYNTAX_HELP);
                return;
            }
        };
        check_filters_and_tests(&uses, span, findings);
        let released = TemplateCheck::new(source, self.arguments.unwrap_or(&[]));
        for used in &uses.variables {
            // No released key has locals, so no released spec is newly stopped.
            let level = || Level::blocks_if(!self.locals.is_empty() || released.saw(used));
            match &used.lookup.variable {
                Variable::Argument(_) if used.lookup.is_local => {}
                Variable::Argument(name) => self.check_argument(name, level, span, findings),
                Variable::Setting(name) => self.check_setting(name, level, span, findings),
                Variable::AllArguments | Variable::AllSettings => {}
            }
        }
    }

    fn check_argument(
        &self,
        name: &str,
        level: impl Fn() -> Level,
        span: Span,
        findings: &mut Findings,
    ) {
        if let Some(known) = self.arguments.filter(|known| !known.contains(&name)) {
            let has_steps = self.locals.iter().any(|local| ![ANSWER, ITEM, STATUS].contains(local));
            let kind = if has_steps { "argument or step" } else { "argument" };
            findings
                .add(RULE, level(), span, format!("there is no {kind} `{name}`"))
                .help("declare it, or remove it here")
                .suggest(name, known.iter().chain(self.locals).copied())
                .parameter(name);
        }
    }

    /// `level` is asked only if there is something to report.
    pub fn check_setting(
        &self,
        name: &str,
        level: impl Fn() -> Level,
        span: Span,
        findings: &mut Findings,
    ) {
        let Some(server) = self.server.filter(|_| !name.is_empty()) else { return };
        let settings = || server.settings.iter().map(|(_, setting)| setting);
        match settings().find(|setting| setting.name == name) {
            None => {
                findings
                    .add(RULE, level(), span, format!("there is no setting `{name}`"))
                    .help("declare it under `settings`")
                    .suggest(name, settings().map(|each| &*each.name));
            }
            Some(setting) if setting.secret && !self.secrets => {
                let message = format!("this text is shown, and `{name}` is a secret setting");
                findings
                    .add(RULE, level(), span, message)
                    .help("use a secret only under `api`, `http` and `database`, or in a command's `env` and `stdin`");
            }
            Some(_) => {}
        }
    }
}

fn check_filters_and_tests(uses: &Uses, span: Span, findings: &mut Findings) {
    for filter in &uses.unknown_filters {
        let message = format!("this template is broken: there is no filter `{}`", filter.name);
        let level = Level::blocks_if(TemplateCheck::saw_filter(filter));
        findings.add(RULE, level, span, message).help(NAME_HELP);
    }
    for test in &uses.unknown_tests {
        let message = format!("this template is broken: there is no test `{test}`");
        findings.add(RULE, Level::Fails, span, message).help(NAME_HELP);
    }
}
