//! `install` and `uninstall`: this server's entry in a host's configuration.

mod edit;
mod lasting;
mod remote;
mod variables;

use super::arguments::{built_in_flag, list};
use super::{Outcome, terminal};
use crate::platform::{
    SYSTEM, System, configuration_folder, create_private_file, home_folder,
    packaged_configuration_folder,
};
use crate::redact::without_passwords;
use crate::server::{Blueprint, Choices};
use crate::settings::from_environment;
use crate::util::{StartError, as_text, random_token, variable};
use clap::ArgMatches;
use lasting::Place;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};
use toolcharter_common::hosts::{Entry, Host, Launch};
use toolcharter_common::manifest::{Manifest, Transport};

pub fn install(blueprint: &Blueprint, matches: &ArgMatches) -> Outcome {
    let Blueprint { manifest, choices, origin, .. } = blueprint;
    let (host, name) = chosen_entry(manifest, matches)?;
    let only_prints = matches.get_flag("print");
    let write = |entry: Entry| {
        if only_prints {
            terminal::print(&host.snippet(name, &entry));
            return Ok(());
        }
        change_entry(host, name, Some(&entry))
    };
    if let Some(url) = matches.get_one::<String>("remote") {
        write(remote::entry(manifest, matches, host, url)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut launch = launch(manifest, choices, matches)?;
    launch.args.splice(..0, origin.arguments().to_vec());
    variables::pass_on(&mut launch, host);
    let mut binary = env::current_exe()?;
    // macOS gives the path of the link that was started.
    let file = binary.canonicalize().unwrap_or_else(|_| binary.clone());
    let place = lasting::place_of(&file);
    if place == Place::PackageCache && !only_prints {
        binary = lasting::keep_a_copy(&file, &manifest.name).map_err(|error| {
            format!(
                "cannot keep a copy of this binary, perhaps since a host runs the last one: {error}"
            )
        })?;
    }
    launch.command = binary.to_str().ok_or("this binary's path is not UTF-8")?.into();
    write(host.entry(&launch))?;
    if !launch.secrets.is_empty() {
        terminal::note(&host.advice_on_secrets(&launch).unwrap_or_else(|| {
            format!("Set {} in the environment that the host starts in.", launch.secrets.join(", "))
        }));
    }
    match place {
        Place::Lasting => {}
        Place::CargoTarget => terminal::note(
            "This binary is in Cargo's target folder, which a build changes and `cargo clean` empties. \
             For a lasting entry, put it elsewhere with `cargo install`, and install from there.",
        ),
        Place::PackageCache => terminal::note(if only_prints {
            "This binary is in a cache, which may be emptied. Without --print, a copy is kept."
        } else {
            "This binary is in a cache, so the entry names a copy. To update that, run `install` \
             from the newer version."
        }),
    }
    Ok(ExitCode::SUCCESS)
}

pub fn uninstall(manifest: &Manifest, matches: &ArgMatches) -> Outcome {
    let (host, name) = chosen_entry(manifest, matches)?;
    change_entry(host, name, None)?;
    Ok(ExitCode::SUCCESS)
}

/// The host, and the name of the entry in its configuration.
fn chosen_entry<'a>(
    manifest: &'a Manifest,
    matches: &'a ArgMatches,
) -> Result<(Host, &'a str), StartError> {
    let key = matches.get_one::<String>("HOST").map_or("", String::as_str);
    let host = Host::ALL.into_iter().find(|host| host.key() == key).ok_or("name a host")?;
    Ok((host, matches.get_one::<String>("name").unwrap_or(&manifest.name)))
}

/// Sets the entry, or removes it, and says what was done.
fn change_entry(host: Host, name: &str, entry: Option<&Entry>) -> Result<(), StartError> {
    let path = std::path::absolute(location(host, SYSTEM)?)?;
    let untouched = |reason: String| format!("{} was left as it is: {reason}", path.display());
    let before = match fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        read => read.map_err(|error| untouched(error.to_string()))?,
    };
    let after = edit::apply(host, &before, name, entry).map_err(untouched)?;
    if after == before {
        let state = if entry.is_some() { "is already in" } else { "is not in" };
        terminal::print(&format!("`{name}` {state} {}.", path.display()));
    } else {
        replace(&path, after.as_bytes()).map_err(|error| untouched(error.to_string()))?;
        let was_there = edit::apply(host, &before, name, None).is_ok_and(|rest| rest != before);
        let done = match (entry, was_there) {
            (Some(_), false) => "was added to",
            (Some(_), true) => "was updated in",
            (None, _) => "was removed from",
        };
        terminal::print(&format!("`{name}` {done} {}. Restart the host.", path.display()));
    }
    Ok(())
}

fn location(host: Host, system: System) -> io::Result<PathBuf> {
    Ok(match host {
        Host::ClaudeDesktop => {
            let packaged = packaged_configuration_folder(system, "Claude");
            packaged
                .map_or_else(|| configuration_folder(system), Ok)?
                .join("Claude")
                .join(host.file())
        }
        Host::ClaudeCode | Host::VsCode => host.file().into(),
        Host::Cursor => home_folder()?.join(".cursor/mcp.json"),
        Host::Codex => match variable("CODEX_HOME") {
            Some(folder) => Path::new(&folder).join("config.toml"),
            None => home_folder()?.join(".codex/config.toml"),
        },
        Host::GeminiCli => {
            let home = variable("GEMINI_CLI_HOME").map_or_else(home_folder, |home| Ok(home.into()));
            home?.join(".gemini/settings.json")
        }
        // It follows Linux's convention on every system, and reads a file with either ending.
        Host::OpenCode => {
            let file = configuration_folder(System::Linux)?.join("opencode/opencode.jsonc");
            if file.exists() { file } else { file.with_extension("json") }
        }
    })
}

/// The arguments and secrets for what was chosen on this command line.
fn launch(
    manifest: &Manifest,
    choices: &Choices,
    matches: &ArgMatches,
) -> Result<Launch, StartError> {
    if !manifest.transports.contains(&Transport::Stdio) {
        return Err(
            "this server does not serve stdio, so a host cannot start it; give its address to --remote"
                .into(),
        );
    }
    choices.scope.check_ids(manifest)?;
    let mut args = Vec::new();
    if choices.scope.read_only {
        args.push(format!("--{}", built_in_flag(manifest, "read-only")));
    }
    // After a space, a value that starts with a dash would be read as a flag.
    let mut add = |flag: &str, value: String| match value.starts_with('-') {
        true => args.push(format!("--{flag}={value}")),
        false => args.extend([format!("--{flag}"), value]),
    };
    for option in ["use-cases", "permissions", "ignore-arguments", "confirm", "log-level"] {
        if let Some(values) = list(matches, option) {
            add(&built_in_flag(manifest, option), values.join(","));
        }
    }
    if let Some(file) = matches.get_one::<String>("audit-log") {
        add(
            &built_in_flag(manifest, "audit-log"),
            std::path::absolute(file)?.display().to_string(),
        );
    }
    let mut secrets = Vec::new();
    for setting in &manifest.settings {
        // A host does not start the server in this shell, so a variable set here is written down.
        let flag = choices.settings.get(&setting.name);
        let given = flag.cloned().or_else(|| from_environment(setting));
        let has_password = given.as_ref().is_some_and(|text| without_passwords(text) != *text);
        if setting.secret || (has_password && flag.is_none()) {
            if setting.is_required() || given.is_some() {
                secrets.push(setting.env.clone());
            }
            continue;
        }
        if has_password {
            terminal::note(&format!(
                "The password in --{} is written down. To keep it out, set {} instead.",
                setting.flag(),
                setting.env
            ));
        }
        match given {
            Some(text) => {
                let value = crate::settings::parse(setting, &text)
                    .map_err(|wanted| format!("--{} must be {wanted}", setting.flag()))?;
                add(&setting.flag(), as_text(&value));
            }
            None if setting.is_required() => terminal::note(&format!(
                "The server will not start without --{} or {}.",
                setting.flag(),
                setting.env
            )),
            None => {}
        }
    }
    Ok(Launch { args, secrets, ..Launch::default() })
}

/// Writes a file whole or not at all, through any link, and with the permissions that it had.
fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))?;
    let draft = path.with_extension(random_token()?);
    let written = create_private_file(&draft).and_then(|mut file| {
        file.write_all(contents)?;
        fs::metadata(&path).map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        file.sync_all()
    });
    written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn claude_desktop_is_found_on_each_system() {
        // The folders come from the environment, so the test runs again in one that it chooses.
        if variable("APPDATA").as_deref() != Some("appdata") {
            let local = tempfile::tempdir().unwrap();
            let again = std::process::Command::new(env::current_exe().unwrap())
                .arg("claude_desktop_is_found_on_each_system")
                .env_remove("XDG_CONFIG_HOME")
                .env("LOCALAPPDATA", local.path())
                .envs([("HOME", "home"), ("USERPROFILE", "home"), ("APPDATA", "appdata")])
                .output()
                .unwrap();
            let report = String::from_utf8_lossy(&again.stdout);
            assert!(report.contains(" 1 passed"), "{report}");
            return;
        }
        let on = |system| location(Host::ClaudeDesktop, system).unwrap();
        assert_eq!(on(System::Linux), Path::new("home/.config/Claude/claude_desktop_config.json"));
        assert_eq!(
            on(System::MacOs),
            Path::new("home/Library/Application Support/Claude/claude_desktop_config.json")
        );
        assert_eq!(on(System::Windows), Path::new("appdata/Claude/claude_desktop_config.json"));
        let packaged = Path::new(&variable("LOCALAPPDATA").unwrap())
            .join("Packages/Claude_publisher/LocalCache/Roaming/Claude");
        fs::create_dir_all(&packaged).unwrap();
        assert_eq!(on(System::Windows), packaged.join("claude_desktop_config.json"));
        let cursor = location(Host::Cursor, System::Windows).unwrap();
        assert_eq!(cursor, Path::new("home/.cursor/mcp.json"));
    }
}
