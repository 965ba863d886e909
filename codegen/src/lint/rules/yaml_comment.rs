use crate::finding::Level;
use crate::lint::{Concern, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "yaml-comment",
    guidance: None,
    level: Level::Warns,
    concern: Concern::Breakage,
    needs: Knowledge::Spec,
    summary: "Text is not cut short by a `#`.",
    reason: "In YAML, a `#` after a space starts a comment, unless the text is in quotes.",
    bad: "# tools/example.yaml
description: Lists deliveries in channel #ops",
    good: r#"# tools/example.yaml
description: "Lists deliveries in channel #ops""#,
    check: None,
};
