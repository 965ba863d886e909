//! Serves a manifest that was made at run time, with the same command line and the same gate.

pub use crate::cli::Watch;
pub use crate::server::Reloader;

use super::{Dispatch, Engines};
use crate::cli;
use crate::server::{Blueprint, Choices, Origin};
use crate::sources::handler::NoHandlers;
use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::Arc;
use toolcharter_common::manifest::Manifest;

/// A spec whose definitions need no handlers, and how it was started.
pub struct ServedSpec {
    /// As a build would compile it.
    pub manifest: Manifest,
    /// The server's own version.
    pub version: String,
    /// The server's own flags and command.
    pub arguments: Vec<OsString>,
    /// What a person types before those.
    pub command: String,
    /// What a host passes to this program before those.
    pub host_arguments: Vec<String>,
    /// Called once the server is about to serve, and not for its other commands.
    pub watch: Option<Watch>,
}

impl ServedSpec {
    /// Runs the server's command line.
    pub fn run(self) -> ExitCode {
        let Self { manifest, version, arguments, command, host_arguments, watch } = self;
        let blueprint = Blueprint {
            manifest: Arc::new(manifest),
            version,
            engines: Engines::NONE.with_patterns().with_templates(),
            origin: Origin::Read {
                command,
                arguments: host_arguments,
                is_watched: watch.is_some(),
            },
            choices: Choices::default(),
        };
        let make_handlers: cli::MakeHandlers =
            Box::new(|_| Box::pin(async { Ok(Box::new(NoHandlers) as Box<dyn Dispatch>) }));
        cli::main(Ok(blueprint), cli::Program { arguments, make_handlers, watch })
    }
}
