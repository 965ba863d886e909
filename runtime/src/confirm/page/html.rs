//! The approval page's markup. It has no script, and loads nothing.

use crate::confirm::Notice;

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn page(title: &str, body: &str) -> String {
    format!(
        "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <title>{}</title><style>{}</style><main>{body}</main></html>",
        escaped(title),
        include_str!("style.css")
    )
}

pub fn outcome(title: &str, text: &str) -> String {
    page(title, &format!("<h1>{}</h1><p>{}</p>", escaped(title), escaped(text)))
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

pub fn question(notice: &Notice) -> String {
    let section = |heading: &str, tag: &str, items: String| {
        if items.is_empty() { items } else { format!("<h2>{heading}</h2><{tag}>{items}</{tag}>") }
    };
    let definitions = |pairs: &[(String, String)]| {
        pairs
            .iter()
            .map(|(name, value)| format!("<dt>{}</dt><dd>{}</dd>", escaped(name), escaped(value)))
            .collect()
    };
    let effects =
        notice.side_effects.iter().map(|effect| format!("<li>{}</li>", escaped(effect))).collect();
    let (class, effect) = if notice.destructive {
        ("destructive", "Destructive")
    } else {
        ("write", "Makes a change")
    };
    let body = format!(
        "<p class=\"from\"><b>{}</b> asks to run <code>{}</code>\
         <span class=\"{class}\">{effect}</span></p><h1>{}</h1>{}{}{}\
         <form method=\"post\"><button name=\"decision\" value=\"deny\">Deny</button>\
         <button name=\"decision\" value=\"approve\" class=\"{class}\">Approve</button></form>\
         <footer>Your yes covers this one call, once, within ten minutes. This page comes from the server on your own \
         computer, and the assistant does not know its address.</footer>",
        escaped(&notice.server),
        escaped(&notice.tool),
        escaped(&notice.question),
        section("Side effects", "ul", effects),
        section("Arguments", "dl", definitions(&notice.arguments)),
        section("Settings", "dl", definitions(&notice.settings)),
    );
    page(&format!("Approve a change by {}?", notice.server), &body)
}
