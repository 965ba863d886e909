//! The flags and subcommands, and what they set.

use super::{Outcome, subcommands};
use crate::log;
use crate::server::{Blueprint, Choices, Origin};
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, ValueHint, value_parser};
use toolcharter_common::manifest::{Manifest, Setting, SettingKind, Transport};
use toolcharter_common::text::{one_line, prose_line};

pub fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
}

pub fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

fn comma_list(name: &'static str, help: &'static str) -> Arg {
    option(name, "A,B", help).value_delimiter(',').action(ArgAction::Append)
}

pub fn command(manifest: &Manifest, version: &str) -> Command {
    let lacks = |transport| !manifest.transports.contains(&transport);
    let listening = [
        option(
            "host",
            "HOST",
            "The address to listen on [default: 127.0.0.1]. \
             Beyond loopback, it takes --oauth-issuer or a bearer token in TOOLCHARTER_HTTP_TOKEN",
        ),
        option("port", "PORT", "The port to listen on [default: 8080]")
            .value_parser(value_parser!(u16)),
        comma_list("allow-host", "Accept these `Host` names beside loopback"),
        comma_list("allow-origin", "Accept these browser origins beside loopback"),
        option("oauth-issuer", "URL", "Take callers with an access token from this issuer")
            .requires("public-url"),
        option(
            "public-url",
            "URL",
            "The address that clients use, with /mcp; the tokens' audience",
        )
        .requires("oauth-issuer"),
    ];
    let gate = [
        flag("read-only", "Hide and refuse the tools that write"),
        comma_list("use-cases", "Keep only what serves one of these use cases"),
        comma_list("permissions", "Keep only what needs no other permission"),
        option("confirm", "WHERE", "`outside` takes no yes from the host [default: auto]")
            .value_parser(["auto", "outside"]),
        comma_list("ignore-arguments", "Drop these undeclared arguments, which some hosts add"),
        option("audit-log", "FILE", "Add a line of JSON to this file for each call")
            .value_hint(ValueHint::FilePath),
        option("log-level", "LEVEL", "What to log on stderr; never a value [default: info]")
            .value_parser(log::LEVELS),
    ];
    let built_in = Command::new(manifest.name.clone())
        .version(version.to_owned())
        .about(format!(
            "{}\n\nWithout a command, it serves the Model Context Protocol.",
            prose_line(&manifest.description)
        ))
        .after_help(after_help(manifest))
        .arg(
            flag("http", "Serve Streamable HTTP at /mcp, in place of stdio")
                .hide(lacks(Transport::Http)),
        )
        .arg(flag("sse", "Serve the older HTTP+SSE transport at /sse").hide(lacks(Transport::Sse)))
        .group(ArgGroup::new("listener").args(["http", "sse"]))
        .args(listening.map(|arg| {
            arg.requires("listener").hide(lacks(Transport::Http) && lacks(Transport::Sse))
        }))
        .args(gate.map(|arg| arg.global(true)))
        .subcommands(subcommands::of_every_server());
    #[cfg(feature = "api-oauth")]
    let built_in = built_in.subcommands(
        manifest.api_oauth().map(|_| subcommands::login_and_logout()).into_iter().flatten(),
    );
    let settings = manifest.settings.iter().filter(|setting| !setting.secret);
    yield_to_settings(built_in, manifest).args(settings.map(setting))
}

/// The flag that stands for the built-in option `name`. A later release may add an option that an
/// author's setting already names. The setting then keeps its flag, and the option gets a prefix.
pub fn built_in_flag(manifest: &Manifest, name: &str) -> String {
    let mut flag = name.to_owned();
    while manifest.settings.iter().any(|setting| !setting.secret && setting.flag() == flag) {
        flag.insert_str(0, "toolcharter-");
    }
    flag
}

fn yield_to_settings(command: Command, manifest: &Manifest) -> Command {
    let rename = |arg: Arg| match arg.get_long().map(|name| built_in_flag(manifest, name)) {
        Some(flag) => arg.long(flag),
        None => arg,
    };
    command.mut_args(rename).mut_subcommands(|subcommand| yield_to_settings(subcommand, manifest))
}

fn after_help(manifest: &Manifest) -> String {
    let mut help = String::new();
    for secret in manifest.settings.iter().filter(|setting| setting.secret) {
        help.push_str(&format!("  {}  {}\n", secret.env, prose_line(&secret.description)));
    }
    if !help.is_empty() {
        help = format!("Secrets, from the environment only:\n{help}\n");
    }
    for (label, ids) in [("Use cases", &manifest.use_cases), ("Permissions", &manifest.permissions)]
    {
        if !ids.is_empty() {
            help.push_str(&format!("{label}: {}\n", ids.join(", ")));
        }
    }
    help
}

fn setting(setting: &Setting) -> Arg {
    let default = setting
        .default
        .as_ref()
        .map(|default| format!(" [default: {}]", one_line(default)))
        .unwrap_or_default();
    let help = format!("{} [env: {}]{default}", prose_line(&setting.description), setting.env);
    let arg = Arg::new(format!("setting {}", setting.name))
        .long(setting.flag())
        .help(help)
        .help_heading("Settings")
        .global(true);
    match setting.kind {
        SettingKind::String => arg.value_name("TEXT"),
        SettingKind::Integer => arg.value_name("NUMBER").allow_negative_numbers(true),
        SettingKind::Boolean => {
            arg.value_name("true|false").num_args(0..=1).default_missing_value("true")
        }
        SettingKind::Path => arg.value_name("PATH").value_hint(ValueHint::AnyPath),
    }
}

pub fn list(matches: &ArgMatches, name: &str) -> Option<Vec<String>> {
    Some(
        matches
            .get_many::<String>(name)?
            .map(|item| item.trim().to_owned())
            .filter(|item| !item.is_empty())
            .collect(),
    )
}

/// A flag can narrow what the author set in code, and never widen it.
pub fn apply(matches: &ArgMatches, manifest: &Manifest, choices: &mut Choices) {
    let narrow = |own: &mut Option<Vec<String>>, name| {
        if let Some(mut given) = list(matches, name) {
            given.retain(|id| own.as_ref().is_none_or(|own| own.contains(id)));
            *own = Some(given);
        }
    };
    narrow(&mut choices.scope.use_cases, "use-cases");
    narrow(&mut choices.scope.permissions, "permissions");
    choices.scope.read_only |= matches.get_flag("read-only");
    choices.confirm_outside |=
        matches.get_one::<String>("confirm").is_some_and(|place| place == "outside");
    choices.ignored_arguments.extend(list(matches, "ignore-arguments").into_iter().flatten());
    if let Some(file) = matches.get_one::<String>("audit-log") {
        choices.audit_log = Some(file.into());
    }
    if let Some(level) = matches.get_one::<String>("log-level") {
        log::set_level(level);
    }
    for setting in manifest.settings.iter().filter(|setting| !setting.secret) {
        if let Some(value) = matches.get_one::<String>(&format!("setting {}", setting.name)) {
            choices.settings.insert(setting.name.clone(), value.clone());
        }
    }
}

pub fn print_completions(blueprint: &Blueprint, matches: &ArgMatches) -> Outcome {
    let Blueprint { manifest, version, origin, .. } = blueprint;
    let shell: clap_complete::Shell = *matches.get_one("SHELL").ok_or("name a shell")?;
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(manifest, version), &manifest.name, &mut script);
    super::terminal::print(&String::from_utf8_lossy(&script));
    if let Origin::Read { command, .. } = origin {
        let name = &manifest.name;
        super::terminal::note(&format!(
            "This completes the command `{name}`. Define it as an alias of: {command}"
        ));
    }
    Ok(std::process::ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;
    use toolcharter_common::limits::Limits;
    use toolcharter_common::manifest::Prefixes;

    fn manifest_with_setting(name: &str) -> Manifest {
        let setting = json!({
            "name": name, "description": "", "kind": "string", "env": "X",
            "secret": false, "optional": true,
        });
        let manifest = json!({
            "name": "notes", "title": "", "description": "", "transports": [], "use_cases": [],
            "permissions": [], "prefixes": Prefixes::default(), "codes": {}, "settings": [setting],
            "limits": Limits::default(), "types": {}, "tools": [], "resources": [], "prompts": [],
        });
        serde_json::from_str(&manifest.to_string()).unwrap()
    }

    /// Today's flags stand in for those of a later release, whose names a spec may already use.
    #[test]
    fn every_built_in_flag_yields_to_a_setting_of_its_name() {
        let plain = command(&manifest_with_setting("other"), "1");
        let commands = std::iter::once(&plain).chain(plain.get_subcommands());
        let flags: Vec<&str> =
            commands.flat_map(Command::get_arguments).filter_map(Arg::get_long).collect();
        assert!(flags.contains(&"read-only") && flags.contains(&"print"));
        for flag in flags {
            let name = flag.replace('-', "_");
            let manifest = manifest_with_setting(&name);
            let words =
                ["notes", "install", "cursor", &format!("--{flag}"), "mine"].map(String::from);
            let matches = command(&manifest, "1").try_get_matches_from(words).unwrap();
            let mut choices = Choices::default();
            apply(matches.subcommand().unwrap().1, &manifest, &mut choices);
            assert_eq!(choices.settings[&name], "mine");
            assert!(!choices.scope.read_only);
        }
    }

    #[test]
    fn a_flag_that_has_yielded_is_still_there_under_a_prefix() {
        let manifest = manifest_with_setting("read_only");
        let matches =
            command(&manifest, "1").get_matches_from(["notes", "--toolcharter-read-only"]);
        assert!(matches.get_flag("read-only"));
    }
}
