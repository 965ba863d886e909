use crate::finding::Level;
use crate::lint::sensitive::personal_data;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;
use crate::released::sensitive::is_structure;
use crate::released::texts;

pub const RULE: Rule = Rule {
    id: "no-personal-data",
    guidance: Some(super::SECRETS),
    level: Level::Blocks,
    concern: Concern::Safety,
    needs: Knowledge::Published,
    summary: "No text holds personal data.",
    reason: "Descriptions, defaults and examples reach every client and its model. The rule finds \
        email addresses, phone, card and US social security numbers, and home folders. \
        Placeholders such as `user@example.com`, `+1 555 0100` and `/home/user` pass.",
    bad: "# tools/example.yaml
description: Lists the deliveries under /home/kosei/hooks.",
    good: "# tools/example.yaml
description: Lists the deliveries under ~/hooks.",
    check: Some(check),
};

fn check(cx: &mut Check) {
    texts::for_each(cx.spec, &mut |piece| {
        if let Some((kind, _)) = personal_data(piece.text).first().filter(|_| !is_structure(&piece))
        {
            cx.report(piece.subject, piece.span, format!("this holds {kind}"))
                .help("remove it, or use a placeholder such as `user@example.com`")
                .parameter(&piece.parameter());
        }
    });
}
