use crate::finding::Level;
use crate::lint::{Concern, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "yaml-syntax",
    guidance: None,
    level: Level::Blocks,
    concern: Concern::Breakage,
    needs: Knowledge::Published,
    summary: "Every file parses.",
    reason: "A file is YAML 1.2 in UTF-8 or UTF-16, of at most 16 MiB, 100 levels and 1,000,000 nodes \
        once its aliases are expanded. In all, the aliases of a spec may repeat 64 MiB. \
        A repeated key is an error, since one of its values would \
        be lost.",
    bad: "# tools/example.yaml
description: Lists deliveries: newest first.",
    good: r#"# tools/example.yaml
description: "Lists deliveries: newest first.""#,
    check: None,
};
