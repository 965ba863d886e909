//! Without a command: serving, on the transport that the flags choose.

use super::{Launcher, Outcome, terminal};
use crate::transport::stdio;
use clap::ArgMatches;
use std::io::{self, IsTerminal};
use std::process::ExitCode;
use toolcharter_common::manifest::Transport;

pub fn run(launcher: Launcher, matches: &ArgMatches) -> Outcome {
    let (manifest, runtime) = (&launcher.manifest, launcher.runtime);
    let chosen = [Transport::Http, Transport::Sse]
        .into_iter()
        .find(|transport| matches.get_flag(transport.key()));
    let transport = chosen.unwrap_or(Transport::Stdio);
    if !manifest.transports.contains(&transport) {
        let declared: Vec<_> =
            manifest.transports.iter().map(|transport| transport.key()).collect();
        return Err(format!(
            "this server does not serve {}; its `transports` are: {}",
            transport.key(),
            declared.join(", ")
        )
        .into());
    }
    #[cfg(feature = "http")]
    if transport != Transport::Stdio {
        use super::arguments;
        use crate::transport::http::{Options, listen};
        let options = arguments::list(matches, "allow-host")
            .into_iter()
            .flatten()
            .fold(Options::new(), Options::allow_host);
        let options = arguments::list(matches, "allow-origin")
            .into_iter()
            .flatten()
            .fold(options, Options::allow_origin);
        let host = matches.get_one::<String>("host").map_or("127.0.0.1", String::as_str);
        let listening =
            listen::prepare(host, matches.get_one("port").copied().unwrap_or(8080), options)?;
        runtime.block_on(listen::serve(launcher.launch()?.0, transport, listening))?;
        return Ok(ExitCode::SUCCESS);
    }
    let by_hand = io::stdin().is_terminal().then(|| {
        let name = &manifest.name;
        format!(
            "{name} is waiting for an MCP host to send JSON-RPC on stdin. Ctrl-C stops it.\n\
             `{name} install HOST` adds it to a host, `{name} call TOOL` tries a tool, \
             and `{name} --help` lists the rest."
        )
    });
    // Taken before the author's code runs, since that may print too.
    let streams = crate::platform::take_stdio()?;
    let server = launcher.launch()?;
    by_hand.inspect(|notice| terminal::note(notice));
    stdio::serve(server.0, streams, runtime.handle().clone())?;
    Ok(ExitCode::SUCCESS)
}
