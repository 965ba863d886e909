//! Checks that templates parse, and read only what exists.

use crate::finding::{Findings, Span};
use crate::model::Server;
use toolcharter_common::template::{self, ARGUMENTS, SETTINGS};

/// What a template reads.
#[derive(Default)]
pub struct Reads {
    pub arguments: Vec<String>,
    /// An empty name stands for all of them.
    pub settings: Vec<String>,
    /// Whether it takes the arguments as a whole.
    pub all_arguments: bool,
    pub fault: Option<String>,
}

pub fn read_by(source: &str) -> Reads {
    let mut reads = Reads::default();
    match template::variables(source) {
        Ok(paths) => paths.iter().for_each(|path| reads.add(path)),
        Err(fault) => reads.fault = Some(fault),
    }
    reads
}

impl Reads {
    fn add(&mut self, path: &str) {
        match path.split_once('.').unwrap_or((path, "")) {
            (SETTINGS, rest) => self.settings.extend(rest.split('.').next().map(str::to_owned)),
            (ARGUMENTS, "") => self.all_arguments = true,
            (ARGUMENTS, name) | (name, _) => self.arguments.push(name.into()),
        }
    }
}

/// What a template may read.
pub struct Visible<'a> {
    /// `None` where `server.yaml` did not load.
    pub server: Option<&'a Server>,
    /// `None` where the input takes undeclared arguments too.
    pub arguments: Option<&'a [&'a str]>,
    /// Only a request to the API may hold a secret setting.
    pub secrets: bool,
}

impl Visible<'_> {
    pub fn check(&self, source: &str, span: Span, findings: &mut Findings) {
        const RULE: &str = "template-variables";
        let reads = read_by(source);
        if let Some(fault) = &reads.fault {
            let finding = findings.error(RULE, span, format!("this template is broken: {fault}"));
            finding.help("write `{{ name }}` for a value, and `{% raw %}` ... `{% endraw %}` around literal braces");
        }
        for name in &reads.arguments {
            // `_args.a.b` reads into `a`, and `_args['a.b']` reads `a.b`.
            let is_known = |known: &&str| known == name || name.split('.').next() == Some(known);
            if let Some(known) = self.arguments.filter(|known| !known.iter().any(is_known)) {
                let finding = findings.error(RULE, span, format!("there is no argument `{name}`"));
                finding
                    .help("declare it, or remove it here")
                    .suggest(name, known.iter().copied())
                    .parameter(name);
            }
        }
        reads.settings.iter().for_each(|name| self.check_setting(name, span, findings));
    }

    pub fn check_setting(&self, name: &str, span: Span, findings: &mut Findings) {
        let Some(server) = self.server.filter(|_| !name.is_empty()) else { return };
        let settings = || server.settings.iter().map(|(_, setting)| setting);
        match settings().find(|setting| setting.name == name) {
            None => {
                let finding = findings.error(
                    "template-variables",
                    span,
                    format!("there is no setting `{name}`"),
                );
                finding
                    .help("declare it under `settings`")
                    .suggest(name, settings().map(|each| &*each.name));
            }
            Some(setting) if setting.secret && !self.secrets => {
                let message = format!("this text is shown, and `{name}` is a secret setting");
                findings
                    .error("template-variables", span, message)
                    .help("use a secret only under `api` and `http`");
            }
            Some(_) => {}
        }
    }
}
