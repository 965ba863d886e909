use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "distribution-stated",
    guidance: Some(super::DISTRIBUTION),
    level: Level::Blocks,
    concern: Concern::Upkeep,
    needs: Knowledge::Spec,
    summary: "The spec says how to install and update the server.",
    reason: "A user who cannot update keeps every fault that you have fixed. Both go at the top of \
        the generated manual. A package's name, under `npm`, `pypi` or `image`, says both.",
    bad: "# server.yaml
distribution:
  install: cargo install webhooks",
    good: "# server.yaml
distribution:
  install: cargo install webhooks
  update: cargo install --force webhooks",
    check: Some(check),
};

fn check(cx: &mut Check) {
    let (name, distribution) = (&cx.spec.server.name, &cx.spec.server.distribution);
    for (key, steps) in [("install", &distribution.install), ("update", &distribution.update)] {
        if steps.is_none() && !distribution.names_a_package() {
            cx.report(
                name,
                distribution.span.unwrap_or_default(),
                format!("the spec does not say how to {key} the server"),
            )
            .help(format!("add `{key}:` under `distribution`, with the command or the steps"));
        }
    }
}
