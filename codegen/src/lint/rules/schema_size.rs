use crate::finding::Level;
use crate::lint::{Concern, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "schema-size",
    guidance: None,
    level: Level::Blocks,
    concern: Concern::Breakage,
    needs: Knowledge::Spec,
    summary: "A published schema is at most 1 MiB and 100 levels deep.",
    reason: "Portable schemas have their references inlined, and a few lines that each repeat the one \
        before can grow without bound. A spec with handlers may also chain at most 500 shared types \
        by `$ref`, `allOf`, `anyOf` and `oneOf`, since each gets a Rust type that is made from all that follow it.",
    bad: r##"# tools/example.yaml
output:
  $ref: "#/$defs/f"
  $defs:
    a: { type: string, description: One of very many fields in a large record. }
    b: { prefixItems: [&aa { $ref: "#/$defs/a" }, *aa, *aa, *aa, *aa, *aa, *aa, *aa] }
    c: { prefixItems: [&bb { $ref: "#/$defs/b" }, *bb, *bb, *bb, *bb, *bb, *bb, *bb] }
    d: { prefixItems: [&cc { $ref: "#/$defs/c" }, *cc, *cc, *cc, *cc, *cc, *cc, *cc] }
    e: { prefixItems: [&dd { $ref: "#/$defs/d" }, *dd, *dd, *dd, *dd, *dd, *dd, *dd] }
    f: { prefixItems: [&ee { $ref: "#/$defs/e" }, *ee, *ee, *ee, *ee, *ee, *ee, *ee] }
"##,
    good: "# tools/example.yaml
output: { type: array, items: { type: string } }",
    check: None,
};
