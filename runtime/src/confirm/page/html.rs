//! The markup of the pages. They have no script, and load nothing.

use crate::confirm::Notice;
use crate::confirm::field::Field;
use crate::confirm::wording::SHORT_VALUE;

/// Every page is sent with these. None may be kept, framed, or named to another site.
pub const HEADERS: [(&str, &str); 6] = [
    ("content-type", "text/html; charset=utf-8"),
    ("cache-control", "no-store"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    (
        "content-security-policy",
        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'",
    ),
];

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// `body` is markup.
pub fn page(title: &str, body: &str) -> String {
    format!(
        "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <title>{}</title><style>{}</style><main>{body}</main></html>",
        escaped(title),
        include_str!("style.css")
    )
}

pub fn outcome(title: &str, text: &str) -> String {
    outcome_with(title, text, "")
}

/// `further` is markup.
pub fn outcome_with(title: &str, text: &str, further: &str) -> String {
    page(
        title,
        &format!("<header><h1>{}</h1><p>{}</p>{further}</header>", escaped(title), escaped(text)),
    )
}

pub fn decided(is_yes: bool) -> String {
    if is_yes {
        let text = "This one call can now run. If the assistant has stopped waiting, \
            ask it to try again. You can close this tab.";
        outcome("Approved", text)
    } else {
        outcome("Denied", "Nothing was changed. You can close this tab.")
    }
}

/// `origin` says why the page can be trusted, and `fields` go into its form. Both are markup.
pub fn question(notice: &Notice, origin: &str, fields: &str) -> String {
    let body = format!(
        "<header>{}</header><article tabindex=\"0\">{}\
         <p class=\"more\" aria-hidden=\"true\">↓ Scroll for more</p></article><footer>\
         <p>Your yes covers this one call, once, within ten minutes. {origin}</p>\
         <form method=\"post\">{fields}<button name=\"decision\" value=\"deny\">Deny</button>\
         <button name=\"decision\" value=\"approve\" class=\"{}\">Approve</button></form></footer>",
        heading(notice),
        particulars(notice),
        class(notice),
    );
    page(&format!("Approve a change by {}?", notice.server), &body)
}

fn class(notice: &Notice) -> &'static str {
    if notice.destructive { "destructive" } else { "write" }
}

fn heading(notice: &Notice) -> String {
    let effect = if notice.destructive { "Destructive" } else { "Makes a change" };
    let writes = notice.count_of_writes().map_or(String::new(), |count| format!(", {count}"));
    let subject = match notice.short_subject().as_str() {
        "" => String::new(),
        subject => format!("<p><code>{}</code></p>", escaped(subject)),
    };
    format!(
        "<p class=\"from\"><span><b>{}</b> asks to run <code>{}</code></span>\
         <span class=\"{}\">{effect}{writes}</span></p><h1>{}</h1>{subject}",
        escaped(&notice.server),
        escaped(&notice.tool),
        class(notice),
        escaped(&notice.short_question()),
    )
}

fn particulars(notice: &Notice) -> String {
    let section = |heading: &str, tag: &str, items: String| {
        if items.is_empty() { items } else { format!("<h2>{heading}</h2><{tag}>{items}</{tag}>") }
    };
    let effects = notice.side_effects.iter().map(|effect| format!("<li>{}</li>", escaped(effect)));
    let mut html = section("Side effects", "ul", effects.collect());
    for (heading, fields) in notice.sections() {
        html += &section(heading, "dl", fields.iter().map(definition).collect());
    }
    if notice.has_a_long_question() {
        let whole = Field { name: "In full".into(), value: notice.question.clone() };
        html += &section("Question", "dl", definition(&whole));
    }
    html
}

/// A long value gets its size, and a box that scrolls.
fn definition(field: &Field) -> String {
    let name = escaped(&field.name);
    if !field.is_longer_than(SHORT_VALUE) {
        return format!("<dt>{name}</dt><dd>{}</dd>", escaped(&field.value));
    }
    let value = match field.items() {
        Some(items) => {
            let items = items.iter().map(|item| format!("<li>{}</li>", escaped(item)));
            format!("<ul>{}</ul>", items.collect::<String>())
        }
        None => escaped(&field.value),
    };
    let size = field.size();
    format!("<dt class=\"long\">{name} ({size})</dt><dd class=\"long\" tabindex=\"0\">{value}</dd>")
}
