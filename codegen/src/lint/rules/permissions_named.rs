use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "permissions-named",
    guidance: Some(super::SCOPE),
    level: Level::Blocks,
    concern: Concern::Safety,
    needs: Knowledge::Spec,
    summary: "Each tool names the permissions that it needs, and they are declared.",
    reason: "An operator has to see what a tool reaches before granting it. `--permissions` serves \
        only the tools that need nothing beyond those given. A tool that touches nothing can \
        name a permission that says so.",
    bad: "# tools/example.yaml
permissions: [deliveries:raed]",
    good: "# tools/example.yaml
permissions: [deliveries:read]",
    check: Some(check),
};

fn check(cx: &mut Check) {
    let spec = cx.spec;
    super::declared::check(cx, "permissions", "permission", &spec.server.permissions, |about| {
        &about.permissions
    });
}
