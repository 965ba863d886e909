use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::{About, Knowledge};
use crate::tree::Text;
use std::collections::HashSet;

pub const RULE: Rule = Rule {
    id: "unused-declaration",
    guidance: None,
    level: Level::Warns,
    concern: Concern::Upkeep,
    needs: Knowledge::Whole,
    summary: "Every use case, permission, problem code and type is used.",
    reason: "The manual lists what is declared, so an unused permission overstates what the server \
        reaches. It is often left over from a removed tool, or misspelt in a present one.",
    bad: "# server.yaml
permissions:
  deliveries:read: Read deliveries.
  deliveries:write: Change deliveries.",
    good: "# server.yaml
permissions:
  deliveries:read: Read deliveries.",
    check: Some(check),
};

fn check(cx: &mut Check) {
    let (spec, server) = (cx.spec, &cx.spec.server);
    let of_the_api = server.api.iter().flat_map(|api| &api.refuse_when);
    let codes_of_the_api: Vec<&str> = of_the_api.map(|rule| &*rule.code).collect();
    let mut report = |noun: &str, declared: Vec<&Text>, ids: fn(&About) -> &[Text]| {
        let used: HashSet<&str> = spec.abouts().flat_map(ids).map(|id| &**id).collect();
        for id in declared.into_iter().filter(|id| !used.contains(&***id)) {
            cx.report(&server.name, id.span, format!("nothing names the {noun} `{id}`"))
                .help("use it, or remove it");
        }
    };
    report("use case", server.use_cases.iter().map(|each| &each.id).collect(), |about| {
        &about.use_cases
    });
    report("permission", server.permissions.iter().map(|each| &each.id).collect(), |about| {
        &about.permissions
    });
    report(
        "problem code",
        server
            .codes
            .iter()
            .map(|each| &each.id)
            .filter(|id| !codes_of_the_api.contains(&&***id))
            .collect(),
        |about| &about.refusals,
    );

    let roots = spec.tools.iter().flat_map(|tool| std::iter::once(&tool.input).chain(&tool.output));
    let roots = roots.chain(spec.resources.iter().flat_map(|resource| &resource.output));
    let mut pending: Vec<_> = roots.flat_map(|root| spec.view(root).references()).collect();
    let mut reached = HashSet::new();
    while let Some(target) = pending.pop() {
        if reached.insert(target.identity()) {
            pending.extend(target.references());
        }
    }
    for (name, _) in
        spec.types.iter().filter(|(_, schema)| !reached.contains(&spec.view(schema).identity()))
    {
        cx.report(name, name.span, format!("no tool uses the type `{name}`"))
            .help("refer to it with `$ref`, or remove it");
    }
}
