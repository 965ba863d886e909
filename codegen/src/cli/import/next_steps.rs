//! What to do with a spec that was imported into a folder without a Rust project.

use crate::cli::shell::shell_word;
use crate::model::Spec;
use std::path::Path;
use toolcharter_common::text::{one_line, prose_line};

/// `folder` is the spec's, as the user named it.
pub fn describe(spec: &Spec, folder: &Path) -> String {
    if spec.has_handlers() {
        let project = folder.parent().filter(|parent| !parent.as_os_str().is_empty());
        let project = word(project.unwrap_or(Path::new(".")));
        let rename =
            if folder.ends_with("spec") { "" } else { "rename its folder to `spec`, and " };
        return format!(
            "\nSome definitions need handlers in Rust. Next, {rename}make a project around the spec:\n\n  \
             toolcharter new {project}\n"
        );
    }
    let mut text = String::new();
    let without_default =
        spec.server.settings.iter().filter(|(_, setting)| setting.default.is_none());
    for (_, setting) in without_default {
        let optional = if setting.optional { " Optional." } else { "" };
        let description = prose_line(&setting.description);
        text.push_str(&format!("  export {}=...    # {description}{optional}\n", setting.env));
    }
    let opening = if text.is_empty() { "Next, serve it:" } else { "Next, set these and serve it:" };
    let serve = if folder == Path::new("spec") {
        "toolcharter serve".into()
    } else {
        format!("toolcharter serve {}", word(folder))
    };
    format!(
        "\n{opening}\n\n{text}  {serve}\n\n\
         `{serve} -- call TOOL` tries a tool, and `{serve} -- install HOST` adds the server to a host.\n"
    )
}

fn word(path: &Path) -> String {
    one_line(&shell_word(&path.to_string_lossy())).into_owned()
}
