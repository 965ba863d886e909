//! The flags and subcommands, and what they set.

use super::Outcome;
use crate::log;
use crate::server::Options;
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, ValueHint, value_parser};
use toolcharter_common::hosts::Host;
use toolcharter_common::manifest::{Manifest, Setting, SettingKind, Transport};
use toolcharter_common::text::{one_line, prose_line};

fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
}

fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

fn comma_list(name: &'static str, help: &'static str) -> Arg {
    option(name, "A,B", help).value_delimiter(',').action(ArgAction::Append)
}

pub fn command(manifest: &Manifest, version: &'static str) -> Command {
    let lacks = |transport| !manifest.transports.contains(&transport);
    let listening = [
        option(
            "host",
            "HOST",
            "The address to listen on [default: 127.0.0.1]. \
             Beyond loopback, TOOLCHARTER_HTTP_TOKEN must hold a bearer token",
        ),
        option("port", "PORT", "The port to listen on [default: 8080]")
            .value_parser(value_parser!(u16)),
        comma_list("allow-host", "Accept these `Host` names beside loopback"),
        comma_list("allow-origin", "Accept these browser origins beside loopback"),
    ];
    let gate = [
        flag("read-only", "Hide and refuse the tools that write"),
        comma_list("use-cases", "Keep only what serves one of these use cases"),
        comma_list("permissions", "Keep only what needs no other permission"),
        option("confirm", "WHERE", "`outside` takes no yes from the host [default: auto]")
            .value_parser(["auto", "outside"]),
        comma_list("ignore-arguments", "Drop these undeclared arguments, which some hosts add"),
        option("log-level", "LEVEL", "What to log on stderr; never a value [default: info]")
            .value_parser(log::LEVELS),
    ];
    let (secret, open): (Vec<_>, Vec<_>) =
        manifest.settings.iter().partition(|setting| setting.secret);
    let secrets: String = secret
        .iter()
        .map(|setting| format!("\n  {}  {}", setting.env, prose_line(&setting.description)))
        .collect();
    let ids = |label: &str, ids: &[String]| {
        if ids.is_empty() { String::new() } else { format!("{label}: {}\n", ids.join(", ")) }
    };
    let secrets = if secrets.is_empty() {
        secrets
    } else {
        format!("Secrets, from the environment only:{secrets}\n\n")
    };
    Command::new(manifest.name.clone())
        .version(version)
        .about(format!(
            "{}\n\nWithout a command, it serves the Model Context Protocol.",
            prose_line(&manifest.description)
        ))
        .after_help(format!(
            "{secrets}{}{}",
            ids("Use cases", &manifest.use_cases),
            ids("Permissions", &manifest.permissions)
        ))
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
        .args(open.into_iter().map(setting))
        .subcommands(subcommands())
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

fn subcommands() -> [Command; 6] {
    let entry = [
        Arg::new("HOST").required(true).value_parser(Host::ALL.map(Host::key)),
        option(
            "name",
            "NAME",
            "The entry's name, to have one for each project [default: the server's]",
        ),
    ];
    [
        Command::new("call")
            .about("Call one tool from the shell, through the same gate as any client")
            .arg(Arg::new("tool").value_name("TOOL").required(true))
            .arg(
                Arg::new("json").value_name("JSON").help(
                    "The arguments as an object, or `-` to read them from stdin [default: {}]",
                ),
            ),
        Command::new("approve")
            .about("Show each write that waits for a yes, and ask y/N")
            .arg(Arg::new("id").value_name("ID").help("Only the write with this id")),
        Command::new("test")
            .about("Run the examples in the spec; a write runs only after a yes on the terminal"),
        Command::new("install")
            .about(
                "Add this server to a host's configuration, with the settings and flags given here",
            )
            .args(entry.clone())
            .arg(flag("print", "Print the entry, and change nothing")),
        Command::new("uninstall")
            .about("Remove this server from a host's configuration")
            .args(entry),
        Command::new("completions").about("Print the completion script for a shell").arg(
            Arg::new("SHELL").required(true).value_parser(value_parser!(clap_complete::Shell)),
        ),
    ]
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
pub fn apply(matches: &ArgMatches, manifest: &Manifest, options: &mut Options) {
    let narrow = |own: &mut Option<Vec<String>>, name| {
        if let Some(mut given) = list(matches, name) {
            given.retain(|id| own.as_ref().is_none_or(|own| own.contains(id)));
            *own = Some(given);
        }
    };
    narrow(&mut options.scope.use_cases, "use-cases");
    narrow(&mut options.scope.permissions, "permissions");
    options.scope.read_only |= matches.get_flag("read-only");
    options.confirm_outside |=
        matches.get_one::<String>("confirm").is_some_and(|place| place == "outside");
    options.ignored_arguments.extend(list(matches, "ignore-arguments").into_iter().flatten());
    matches.get_one::<String>("log-level").inspect(|level| log::set_level(level));
    for setting in manifest.settings.iter().filter(|setting| !setting.secret) {
        let given = matches.get_one::<String>(&format!("setting {}", setting.name));
        options.settings.extend(given.map(|value| (setting.name.clone(), value.clone())));
    }
}

pub fn print_completions(
    manifest: &Manifest,
    version: &'static str,
    matches: &ArgMatches,
) -> Outcome {
    let shell: clap_complete::Shell = *matches.get_one("SHELL").ok_or("name a shell")?;
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(manifest, version), &manifest.name, &mut script);
    super::terminal::print(&String::from_utf8_lossy(&script));
    Ok(std::process::ExitCode::SUCCESS)
}
