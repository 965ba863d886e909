use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;
use crate::released::texts;
use toolcharter_common::bytes::is_plain;
use toolcharter_common::text::is_invisible;

pub const RULE: Rule = Rule {
    id: "hidden-unicode",
    guidance: None,
    level: Level::Fails,
    concern: Concern::Safety,
    needs: Knowledge::Published,
    summary: "No text holds invisible characters.",
    reason: "A model reads what a reviewer cannot see: tag characters can spell out orders, and \
        direction marks can reorder a line. Joiners and marks inside emoji and non-Latin words \
        pass.",
    bad: r#"# tools/example.yaml
description: "Lists\u200b deliveries, newest first.""#,
    good: "# tools/example.yaml
description: Lists deliveries, newest first.",
    check: Some(check),
};

fn check(cx: &mut Check) {
    texts::for_each(cx.spec, &mut |piece| {
        if let Some(hidden) = first_hidden(piece.text) {
            cx.report(
                piece.subject,
                piece.span,
                format!("this holds the invisible character U+{:04X}", u32::from(hidden)),
            )
            .help("remove it, and any others; retyping the text does")
            .parameter(&piece.parameter());
        }
    });
}

fn first_hidden(text: &str) -> Option<char> {
    if is_plain(text) {
        return None;
    }
    let mut before = ' ';
    text.chars().find(|&c| {
        let before = std::mem::replace(&mut before, c);
        let in_a_script = !before.is_ascii() && !is_invisible(before);
        match c {
            '\n' | '\r' | '\t' => false,
            '\u{fe0e}' | '\u{fe0f}' => is_invisible(before) || before.is_ascii_alphabetic(),
            '\u{200d}' if before == '\u{fe0f}' => false,
            '\u{200c}'..='\u{200f}' => !in_a_script,
            _ => is_invisible(c),
        }
    })
}
