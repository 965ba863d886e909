use super::{Outcome, status, terminal};
use crate::lint::{self, RULES};
use toolcharter_common::text::{excerpt, nearest};

/// Explain a lint rule with a bad and a good example, or list them all
#[derive(clap::Args)]
pub struct ExplainArgs {
    /// A rule's id, or a guidance rule's; without one, every rule is listed
    rule: Option<String>,
}

pub fn run(args: ExplainArgs) -> Outcome {
    let wanted = args.rule.as_deref();
    if let Some(rule) = wanted.and_then(lint::rule) {
        terminal::print(&format!("# {}\n\n{}", rule.id, rule.explained()))?;
        return status(false);
    }
    let listed: String = RULES
        .iter()
        .filter(|rule| wanted.is_none() || rule.guidance == wanted)
        .map(|rule| format!("{:<25} {}\n", rule.id, rule.summary))
        .collect();
    if let Some(wanted) = wanted.filter(|_| listed.is_empty()) {
        let help = match nearest(wanted, RULES.iter().map(|rule| rule.id)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`toolcharter explain` lists them".into(),
        };
        return Err(format!("there is no rule `{}`; {help}", excerpt(wanted, 80)).into());
    }
    terminal::print(&listed)?;
    status(false)
}
