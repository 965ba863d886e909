use crate::finding::Level;
use crate::lint::{Concern, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "path-variables",
    guidance: None,
    level: Level::Blocks,
    concern: Concern::Breakage,
    needs: Knowledge::Spec,
    summary: "Every variable in a path is a required argument, one with a default, or a setting.",
    reason: "Without its value, the request would go to another address: a DELETE meant for one item \
        could reach the collection.",
    bad: r#"# server.yaml
api: { base_url: "https://api.example.com" }
# tools/example.yaml
http: { method: GET, path: "/deliveries/{id}" }
input:
  properties:
    id: { type: string, description: Id of the delivery. }"#,
    good: r#"# server.yaml
api: { base_url: "https://api.example.com" }
# tools/example.yaml
http: { method: GET, path: "/deliveries/{id}" }
input:
  required: [id]
  properties:
    id: { type: string, description: Id of the delivery. }"#,
    check: None,
};
