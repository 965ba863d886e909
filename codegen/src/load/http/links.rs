//! Checks what `api` and `http` say of arguments, settings and credentials.

use crate::finding::{Findings, Level};
use crate::load::templates::Visible;
use crate::model::{Api, Binding, OAuth, RefusalRule, Server};
use crate::tree::Text;
use toolcharter_common::manifest::SettingKind;
use toolcharter_common::template::{ANSWER, STATUS};

pub fn check_api(api: &Api, server: Option<&Server>, findings: &mut Findings) {
    let visible = Visible { server, arguments: Some(&[]), secrets: true, locals: &[] };
    visible.check_is_the_same_for_all(&api.base_url, findings);
    if let Some(oauth) = &api.oauth {
        check_oauth(oauth, visible, findings);
    }
    let credentials =
        api.credentials.iter().flat_map(|own| [&own.headers, &own.query, &own.cookies]);
    for part in [&api.headers, &api.query].into_iter().chain(credentials).flatten() {
        visible.check_all(part, findings);
    }
    check_refusal_rules(&api.refuse_when, visible, findings);
    if let Some((name, server)) = api.files_from.as_ref().zip(server) {
        check_is_a_path_setting(name, server, findings);
    }
}

fn check_oauth(oauth: &OAuth, visible: Visible, findings: &mut Findings) {
    let OAuth { authorize_url, token_url, client_id, client_secret, .. } = oauth;
    let addresses = || authorize_url.iter().chain([token_url]);
    for template in addresses().chain([client_id]).chain(client_secret) {
        visible.check_is_the_same_for_all(template, findings);
    }
    let starts = ["{", "/", "http://", "https://"];
    for address in addresses().filter(|address| !address.is_empty()) {
        if !starts.iter().any(|start| address.trim_start().starts_with(start)) {
            findings
                .malformed(address.span, "this is not an address")
                .help("write one that starts with `https://`, or a path that starts with `/`");
        }
    }
}

fn check_is_a_path_setting(name: &Text, server: &Server, findings: &mut Findings) {
    let settings = server.settings.iter().map(|(_, setting)| setting);
    let paths = settings.filter(|setting| setting.kind == SettingKind::Path);
    let paths: Vec<&str> = paths.map(|setting| &*setting.name).collect();
    if !paths.contains(&&**name) {
        findings
            .malformed(name.span, format!("there is no setting `{name}` with `type: path`"))
            .help("declare one under `settings`, and write only its name here")
            .suggest(name, paths);
    }
}

fn check_refusal_rules(rules: &[RefusalRule], visible: Visible, findings: &mut Findings) {
    let locals = [visible.locals, &[ANSWER, STATUS]].concat();
    let visible = Visible { secrets: false, locals: &locals, ..visible };
    for RefusalRule { condition, detail, .. } in rules {
        visible.check_expression(condition, findings);
        if let Some(detail) = detail {
            visible.check(detail, detail.span, findings);
        }
    }
}

/// `always_given` says whether an argument has a value in every call.
pub fn check_binding(
    http: &Binding,
    visible: Visible,
    always_given: &dyn Fn(&str) -> bool,
    findings: &mut Findings,
) {
    let visible = Visible { secrets: true, ..visible };
    match visible.server.map(|server| &server.api) {
        Some(Some(api)) => check_credentials(http, api, findings),
        Some(None) => {
            findings
                .malformed(http.method.span, "`http` needs an API to call")
                .help("add `api:` with a `base_url` to `server.yaml`");
        }
        None => {}
    }
    if let Some(base_url) = &http.base_url {
        visible.check_sees_only_settings(base_url, findings);
    }
    check_path(http, visible, always_given, findings);
    for part in http.parts() {
        visible.check_all(part, findings);
    }
    check_refusal_rules(&http.refuse_when, visible, findings);
    if let Some(query) = http.pages.as_ref().and_then(|pages| pages.next_query.as_ref()) {
        Visible { secrets: false, locals: &[ANSWER, STATUS], ..visible }.check_all(query, findings);
    }
}

fn check_credentials(http: &Binding, api: &Api, findings: &mut Findings) {
    let of_oauth = api.oauth.as_ref().map(|oauth| &*oauth.credential);
    let declared = || api.credentials.iter().map(|credential| &*credential.name).chain(of_oauth);
    for name in http.credentials.iter().flatten() {
        if !declared().any(|known| known == &**name) {
            findings
                .malformed(name.span, format!("there is no credential `{name}`"))
                .help("declare it under `api.credentials` in `server.yaml`")
                .suggest(name, declared());
        }
    }
}

fn check_path(
    http: &Binding,
    visible: Visible,
    always_given: &dyn Fn(&str) -> bool,
    findings: &mut Findings,
) {
    for name in http.template.variables() {
        if let Some(setting) = name.strip_prefix("settings.") {
            visible.check_setting(setting, || Level::Blocks, http.path.span, findings);
        } else if !always_given(name) {
            let known =
                visible.arguments.unwrap_or(&[]).iter().copied().filter(|known| *known != name);
            let message = format!("`{{{name}}}` in the path is not a required argument");
            let finding = findings.error("path-variables", http.path.span, message);
            let help = match name.split_once('.') {
                Some((step, _)) if !visible.locals.is_empty() => {
                    format!("there is no step `{step}` either")
                }
                _ => format!("declare `{name}`, and list it under `required`"),
            };
            finding.help(help).parameter(name);
            if !visible.arguments.is_some_and(|known| known.contains(&name)) {
                finding.suggest(name, known);
            }
        }
    }
}
