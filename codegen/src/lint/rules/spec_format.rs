use crate::finding::Level;
use crate::lint::{Concern, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "spec-format",
    guidance: None,
    level: Level::Blocks,
    concern: Concern::Breakage,
    needs: Knowledge::Published,
    summary: "A definition has the keys of the format, and its names are valid, distinct and declared.",
    reason: "A misspelt key would otherwise be ignored, and with it whatever it was meant to enforce. \
        A file that defines nothing is only a warning.",
    bad: "# tools/example.yaml
efect: read",
    good: "# tools/example.yaml
effect: read",
    check: None,
};
