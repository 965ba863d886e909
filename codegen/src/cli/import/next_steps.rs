//! What to do first with a spec that was imported into.

use crate::analysis::Analysis;
use crate::finding::Level;
use crate::model::Spec;
use crate::model::host_limits::{Limit, reports};
use std::path::Path;
use toolcharter_common::text::{counted, one_line, prose_line, shell_word};

/// `folder` is the spec's, as the user named it.
pub fn describe(analysis: &Analysis, folder: &Path, has_crate: bool) -> String {
    let spec = &analysis.spec;
    let project = folder.parent().filter(|parent| !parent.as_os_str().is_empty());
    let of_folder =
        if folder == Path::new("spec") { "".into() } else { format!(" {}", word(folder)) };
    let mut text = String::new();
    let failures = analysis.findings.iter().filter(|finding| finding.level != Level::Warns).count();
    if failures > 0 {
        let failures = counted(failures, "error");
        text += &format!(
            "\nFirst, review the {failures} that `toolcharter lint{of_folder}` reports.\n"
        );
    }
    text += &too_many_tools(spec).unwrap_or_default();
    if spec.has_handlers() && !has_crate {
        let rename =
            if folder.ends_with("spec") { "" } else { "rename its folder to `spec`, and " };
        return format!(
            "{text}\nSome definitions need handlers in Rust. Next, {rename}make a project around the \
             spec:\n\n  toolcharter new {}\n",
            word(project.unwrap_or(Path::new(".")))
        );
    }
    let exports = exports(spec);
    let (verb, command) = if has_crate {
        ("run", "cargo run".into())
    } else {
        ("serve", format!("toolcharter serve{of_folder}"))
    };
    let fill_in = if spec.has_handlers() {
        "write the handlers that answer `not_implemented`, then "
    } else {
        ""
    };
    let set = if exports.is_empty() { "" } else { "set these and " };
    let enter = project
        .filter(|_| has_crate)
        .map_or("".into(), |project| format!("  cd {}\n", word(project)));
    let logs_in = spec
        .server
        .api
        .iter()
        .flat_map(|api| &api.oauth)
        .any(|oauth| oauth.authorize_url.is_some());
    let login = if logs_in {
        format!("With an OAuth client's id, `{command} -- login` gets your token.\n")
    } else {
        "".into()
    };
    format!(
        "{text}\nNext, {fill_in}{set}{verb} it:\n\n{exports}{enter}  {command}\n\n\
         `{command} -- call TOOL` tries a tool, and `{command} -- install HOST` adds the server to a host.\n{login}"
    )
}

fn too_many_tools(spec: &Spec) -> Option<String> {
    let limits = reports(&spec.server.demands.hosts).filter_map(|report| match report.limit {
        Limit::Tools(most) => Some(most),
        _ => None,
    });
    let most = limits.min().filter(|most| spec.tools.len() > *most)?;
    Some(format!(
        "\nSome hosts take only {most} tools, and a model chooses better among few. Delete the files in \
         `tools/` that you do not need, or import into a new folder with `--only`.\n"
    ))
}

fn exports(spec: &Spec) -> String {
    let without_default =
        spec.server.settings.iter().filter(|(_, setting)| setting.default.is_none());
    let lines = without_default.map(|(_, setting)| {
        let optional = if setting.optional { " Optional." } else { "" };
        format!(
            "  export {}=...    # {}{optional}\n",
            setting.env,
            prose_line(&setting.description)
        )
    });
    lines.collect()
}

fn word(path: &Path) -> String {
    one_line(&shell_word(&path.to_string_lossy())).into_owned()
}
