use crate::finding::Level;
use crate::lint::{Concern, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "schema-valid",
    guidance: None,
    level: Level::Blocks,
    concern: Concern::Breakage,
    needs: Knowledge::Published,
    summary: "A schema is JSON Schema 2020-12, and its defaults and examples pass it.",
    reason: "A misspelt keyword checks nothing, and a default that fails its schema reaches the \
        handler unchecked. Keys of your own start with `x-`. Another server's schema is held only \
        to what every draft demands: known types, keywords of the right form, and references that \
        lead somewhere.",
    bad: "# tools/example.yaml
input:
  properties:
    limit: { type: integer, description: Most to return., minimum: 1, default: 0 }",
    good: "# tools/example.yaml
input:
  properties:
    limit: { type: integer, description: Most to return., minimum: 1, default: 20 }",
    check: None,
};
