//! `install` and `uninstall`: this server's entry in a host's configuration.

mod edit;

use super::{Outcome, terminal};
use crate::platform::{Folders, create_private_file};
use crate::server::Options;
use crate::util::{random_token, variable};
use clap::ArgMatches;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};
use toolcharter_common::hosts::{Host, Launch};
use toolcharter_common::manifest::{Manifest, Transport};

pub fn run(manifest: &Manifest, options: &Options, matches: &ArgMatches, adding: bool) -> Outcome {
    let host = Host::ALL
        .into_iter()
        .find(|host| matches.get_one::<String>("HOST").is_some_and(|key| key == host.key()))
        .ok_or("name a host")?;
    let name = matches.get_one::<String>("name").unwrap_or(&manifest.name);
    let launch = adding.then(|| launch(manifest, options, matches)).transpose()?;
    let advice = launch.as_ref().filter(|launch| !launch.secrets.is_empty()).map(|launch| {
        host.advice_on_secrets(launch).unwrap_or_else(|| {
            format!("Set {} in the environment that the host starts in.", launch.secrets.join(", "))
        })
    });
    if let Some(launch) = launch.as_ref().filter(|_| matches.get_flag("print")) {
        terminal::print(&host.snippet(name, launch));
    } else {
        let path = std::path::absolute(location(host, Folders::CURRENT)?)?;
        let untouched = |reason: String| format!("{} was left as it is: {reason}", path.display());
        let before = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.map_err(|error| untouched(error.to_string()))?,
        };
        let after = edit::apply(host, &before, name, launch.as_ref()).map_err(untouched)?;
        if after != before {
            replace(&path, &after).map_err(|error| untouched(error.to_string()))?;
        }
        let done = match (adding, after != before) {
            (true, true) => "was added to",
            (true, false) => "is already in",
            (false, true) => "was removed from",
            (false, false) => "is not in",
        };
        terminal::print(&format!(
            "`{name}` {done} {}.{}",
            path.display(),
            if after != before { " Restart the host." } else { "" }
        ));
    }
    advice.inspect(|advice| terminal::note(advice));
    if launch.is_some_and(|launch| is_in_a_target_folder(Path::new(&launch.command))) {
        terminal::note(
            "This binary is in Cargo's target folder, which a build changes and `cargo clean` empties. \
             For a lasting entry, run `cargo install --locked --path .` and install from there.",
        );
    }
    Ok(ExitCode::SUCCESS)
}

/// Cargo marks that folder as a cache. A binary is in `PROFILE/` or `TRIPLE/PROFILE/` below it.
fn is_in_a_target_folder(binary: &Path) -> bool {
    binary.ancestors().skip(2).take(2).any(|folder| folder.join("CACHEDIR.TAG").exists())
}

fn location(host: Host, folders: Folders) -> io::Result<PathBuf> {
    Ok(match host {
        Host::ClaudeDesktop => folders.configuration()?.join("Claude").join(host.file()),
        Host::ClaudeCode | Host::VsCode => host.file().into(),
        Host::Cursor => folders.home()?.join(".cursor/mcp.json"),
        Host::Codex => folders
            .named("CODEX_HOME")
            .map_or_else(|| folders.home().map(|home| home.join(".codex")), Ok)?
            .join("config.toml"),
    })
}

/// How the host is to start this binary, with what was chosen on this command line.
fn launch(
    manifest: &Manifest,
    options: &Options,
    matches: &ArgMatches,
) -> Result<Launch, crate::StartError> {
    if !manifest.transports.contains(&Transport::Stdio) {
        return Err(
            "this server does not serve stdio, so a host cannot start it; give the host its URL"
                .into(),
        );
    }
    options.scope.check(manifest)?;
    let mut args = Vec::from_iter(options.scope.read_only.then(|| "--read-only".to_owned()));
    // After a space, a value that starts with a dash would be read as a flag.
    let mut add = |flag: &str, value: String| match value.starts_with('-') {
        true => args.push(format!("--{flag}={value}")),
        false => args.extend([format!("--{flag}"), value]),
    };
    for flag in ["use-cases", "permissions", "ignore-arguments", "confirm", "log-level"] {
        super::arguments::list(matches, flag).inspect(|values| add(flag, values.join(",")));
    }
    let mut secrets = Vec::new();
    for setting in &manifest.settings {
        // A host does not start the server in this shell, so a variable set here is written down.
        let given = options.settings.get(&setting.name).cloned().or_else(|| variable(&setting.env));
        match given {
            _ if setting.secret => secrets
                .extend((setting.is_required() || given.is_some()).then(|| setting.env.clone())),
            Some(text) => {
                let value = crate::settings::parse(setting, &text)
                    .map_err(|wanted| format!("--{} must be {wanted}", setting.flag()))?;
                add(
                    &setting.flag(),
                    value.as_str().map_or_else(|| value.to_string(), str::to_owned),
                );
            }
            None if setting.is_required() => terminal::note(&format!(
                "The server will not start without --{} or {}.",
                setting.flag(),
                setting.env
            )),
            None => {}
        }
    }
    let command = env::current_exe()?
        .into_os_string()
        .into_string()
        .map_err(|_| "this binary's path is not UTF-8")?;
    Ok(Launch { command, args, secrets })
}

/// Writes a file whole or not at all, through any link, and with the permissions that it had.
fn replace(path: &Path, contents: &str) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))?;
    let draft = path.with_extension(random_token()?);
    let written = create_private_file(&draft).and_then(|mut file| {
        file.write_all(contents.as_bytes())?;
        fs::metadata(&path).map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        file.sync_all()
    });
    written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::System;

    #[test]
    fn a_binary_is_known_to_be_in_a_target_folder_by_its_mark() {
        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join("CACHEDIR.TAG"), "").unwrap();
        let is_in = |path| is_in_a_target_folder(&root.path().join(path));
        assert_eq!(["debug/a", "triple/release/a", "x/y/bin/a"].map(is_in), [true, true, false]);
    }

    #[test]
    fn claude_desktop_is_found_on_each_system() {
        let variable = |name: &str| {
            ["HOME", "USERPROFILE", "APPDATA"].contains(&name).then(|| name.to_lowercase())
        };
        let on = |system| location(Host::ClaudeDesktop, Folders { system, variable }).unwrap();
        assert_eq!(on(System::Linux), Path::new("home/.config/Claude/claude_desktop_config.json"));
        assert_eq!(
            on(System::MacOs),
            Path::new("home/Library/Application Support/Claude/claude_desktop_config.json")
        );
        assert_eq!(on(System::Windows), Path::new("appdata/Claude/claude_desktop_config.json"));
        let cursor = location(Host::Cursor, Folders { system: System::Windows, variable }).unwrap();
        assert_eq!(cursor, Path::new("userprofile/.cursor/mcp.json"));
    }
}
