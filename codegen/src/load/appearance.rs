//! Reads how a host presents a definition: its `icons`, its `meta`, and a tool's `app`.

use super::{text, texts};
use crate::finding::Findings;
use crate::model::{Appearance, Spec};
use crate::tree::{Node, Text};
use toolcharter_common::manifest::APP_MEDIA_TYPE;
use toolcharter_common::text::excerpt;

/// In the protocol's spelling.
pub fn read(node: &Node, findings: &mut Findings) -> Appearance {
    let meta = node.get("meta").filter(|meta| !meta.entries().is_empty());
    for (key, _) in node.entries_at("meta") {
        check_meta_key(key, findings);
    }
    let icons = node.items_at("icons").iter().map(|each| icon(each, findings));
    Appearance { icons: icons.collect(), meta: meta.cloned() }
}

fn icon(node: &Node, findings: &mut Findings) -> Node {
    let source = text(node, "src").unwrap_or_default();
    let has_a_safe_scheme = ["https://", "data:image/"].iter().any(|own| source.starts_with(own));
    if node.has("src") && (!has_a_safe_scheme || source.contains(char::is_whitespace)) {
        let finding = findings.malformed(source.span, "hosts do not load an icon from there");
        finding.help("write an `https://` address without spaces, or `data:image/png;base64,...`");
    }
    let mut icon = Node::map([("src", (*source).into())]);
    for (key, published) in [("mime_type", "mimeType"), ("theme", "theme")] {
        if let Some(value) = text(node, key) {
            icon.set(published, &*value);
        }
    }
    let sizes = texts(node, "sizes");
    let is_number = |part: &str| part.parse::<u32>().is_ok();
    for size in sizes.iter().filter(|size| &***size != "any") {
        if !size.split_once('x').is_some_and(|(wide, high)| is_number(wide) && is_number(high)) {
            findings.malformed(size.span, "this is no size").help("write `48x48`, or `any`");
        }
    }
    if !sizes.is_empty() {
        icon.set("sizes", Node::list(sizes.iter().map(|size| Node::from(&**size))));
    }
    icon
}

/// `[label.label/]name`, by the protocol's rules for `_meta`.
fn check_meta_key(key: &Text, findings: &mut Findings) {
    let is_word = |word: &str, inner: &str| {
        word.chars().all(|c| c.is_ascii_alphanumeric() || inner.contains(c))
            && word.trim_matches(|c| inner.contains(c)) == word
    };
    let is_label =
        |label: &&str| label.starts_with(|c: char| c.is_ascii_alphabetic()) && is_word(label, "-");
    let (labels, name) = match key.split_once('/') {
        Some((prefix, name)) => (prefix.split('.').collect(), name),
        None => (Vec::new(), &**key),
    };
    if !labels.iter().all(is_label) || !is_word(name, "-_.") {
        findings
            .malformed(key.span, format!("`{}` cannot be a key of `_meta`", excerpt(key, 80)))
            .help("write a name with an optional prefix, as in `com.example/owner`");
    }
}

/// Ties each tool to the resource that its `app` names.
pub fn link_apps(spec: &mut Spec, findings: &mut Findings) {
    for tool in &mut spec.tools {
        let Some(app) = &tool.app else { continue };
        findings.subject = Some(tool.about.name.value.clone());
        let named = spec.resources.iter().position(|each| each.about.name.value == app.value);
        let Some(resource) = named.map(|index| &mut spec.resources[index]) else {
            // It may be in a file that could not be read.
            if findings.unreadable.is_empty() {
                findings
                    .malformed(app.span, format!("there is no resource `{}`", excerpt(app, 80)))
                    .help("give the name of a resource with a `ui://` URI")
                    .suggest(app, spec.resources.iter().map(|each| &*each.about.name));
            }
            continue;
        };
        if !resource.uri.starts_with("ui://") || !resource.variables.is_empty() {
            findings
                .malformed(app.span, format!("the resource `{app}` cannot be an app"))
                .help("give it a URI without variables that starts with `ui://`");
        }
        let implied = Text { value: APP_MEDIA_TYPE.into(), span: resource.uri.span };
        let media_type = resource.mime_type.get_or_insert(implied);
        if &**media_type != APP_MEDIA_TYPE {
            findings
                .malformed(media_type.span, "hosts show no app of this media type")
                .help(format!("remove `mime_type`, or write `{APP_MEDIA_TYPE}`"));
        }
        let meta = tool.about.appearance.meta.get_or_insert(Node::map([]));
        let mut ui = meta.get("ui").cloned().unwrap_or(Node::map([]));
        if !ui.is_map() || ui.has("resourceUri") {
            let finding = findings.malformed(ui.span, "`app` sets `resourceUri` in this map");
            finding.help("keep only other keys under `ui`, such as `visibility`");
            continue;
        }
        ui.set("resourceUri", &*resource.uri);
        meta.set("ui", ui);
        // Early hosts read only this spelling.
        meta.set("ui/resourceUri", &*resource.uri);
    }
}
