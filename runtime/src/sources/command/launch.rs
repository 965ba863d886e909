//! What one call starts: the program, its words, its folder and its environment.

use super::failed;
use super::process::Running;
use super::words::{self, fill_text, needs, spelled};
use crate::call::Denial;
use crate::sources::handler::join_within;
use crate::sources::steps::Values;
use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use toolcharter_common::manifest::Command;
use toolcharter_common::template::{Scope, Template};

/// The variables that any program needs. The second line is for Windows.
const INHERITED: &str = "PATH HOME USER LOGNAME LANG LC_ALL LC_CTYPE TZ TMPDIR \
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT TEMP TMP USERPROFILE APPDATA LOCALAPPDATA";

pub struct Launch<'a> {
    command: &'a Command,
    program: PathBuf,
    pub words: Vec<String>,
    /// What the settings give.
    root: Option<PathBuf>,
    /// That, or the folder within it that the call names.
    folder: Option<PathBuf>,
    env: BTreeMap<&'a str, OsString>,
    stdin: Option<String>,
}

impl<'a> Launch<'a> {
    /// It does not ask whether the program and the folder exist: an earlier step may make them.
    pub fn of(command: &'a Command, values: &Values) -> Result<Self, Denial> {
        let (scope, with_secrets) = (values.scope(), &values.scope_with_secrets());
        let path = |template| {
            let text = fill_text(template, scope)?.filter(|text| !text.is_empty());
            text.map(PathBuf::from).ok_or_else(|| needs(template, "must have a value"))
        };
        let root = command.folder.as_ref().map(path).transpose()?;
        let folder = match (&root, &command.subfolder) {
            (Some(root), Some(subfolder)) => Some(within(root, subfolder, scope)?),
            _ => root.clone(),
        };
        let stdin = command.stdin.as_ref().map(|stdin| words::fill(stdin, with_secrets));
        Ok(Self {
            command,
            program: path(&command.program)?,
            words: words::fill_all(&command.words, scope)?,
            root,
            folder,
            env: environment(command, with_secrets)?,
            stdin: stdin.transpose()?.flatten().map(spelled),
        })
    }

    /// The program's, without its folder.
    pub fn name(&self) -> String {
        self.program.file_name().unwrap_or_default().to_string_lossy().into()
    }

    pub fn start(self) -> Result<Running, Denial> {
        let name = self.name();
        let folders = [(&self.root, &self.command.folder), (&self.folder, &self.command.subfolder)];
        for (folder, template) in folders {
            match (folder.as_ref().filter(|folder| !folder.is_dir()), template) {
                (Some(_), Some(template)) if !template.reads().is_empty() => {
                    return Err(needs(template, "must name a folder that exists"));
                }
                (Some(_), _) => return Err(failed("Its folder does not exist.")),
                (None, _) => {}
            }
        }
        let mut command = tokio::process::Command::new(self.located_program());
        command.args(&self.words).env_clear().envs(&self.env);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        Running::start(command, self.stdin).map_err(|error| match error.kind() {
            ErrorKind::NotFound => failed(format!(
                "The program `{name}` was not found. It must be installed where the server runs."
            )),
            ErrorKind::ArgumentListTooLong => {
                Denial::needs("", "must be shorter, to fit on a command line")
            }
            kind => failed(format!("The program `{name}` could not be started: {kind}.")),
        })
    }

    /// A relative path counts from the settings' folder, or the caller's would choose the program.
    fn located_program(&self) -> PathBuf {
        let is_a_path = self.program.components().count() > 1;
        let joined = self.root.as_ref().filter(|_| is_a_path).map(|root| root.join(&self.program));
        joined.map_or(self.program.clone(), |path| std::path::absolute(&path).unwrap_or(path))
    }
}

fn within(root: &Path, subfolder: &Template, scope: &Scope) -> Result<PathBuf, Denial> {
    let is_an_argument = matches!(subfolder, Template::Expression(_))
        && subfolder.reads().iter().all(|read| read.local().is_none());
    match fill_text(subfolder, scope)? {
        Some(path) => join_within(root, &path)
            .map_err(|_| needs(subfolder, "must name a path inside the folder, without `..`")),
        None if is_an_argument => Ok(root.into()),
        None => Err(needs(subfolder, "must have a value")),
    }
}

fn environment<'a>(
    command: &'a Command,
    scope: &Scope,
) -> Result<BTreeMap<&'a str, OsString>, Denial> {
    let inherited =
        INHERITED.split_whitespace().filter_map(|name| Some((name, env::var_os(name)?)));
    let mut all: BTreeMap<_, _> = inherited.collect();
    for (name, template) in &command.env {
        all.extend(fill_text(template, scope)?.map(|value| (&**name, value.into())));
    }
    // A relative entry would find programs in a folder that the caller chose.
    if let Some(path) = all.remove("PATH") {
        let absolute = env::join_paths(env::split_paths(&path).filter(|entry| entry.is_absolute()));
        all.extend(absolute.ok().filter(|path| !path.is_empty()).map(|path| ("PATH", path)));
    }
    Ok(all)
}
