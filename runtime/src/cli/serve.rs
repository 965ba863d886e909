//! Without a command: serving, on the transport that the flags choose.

use super::{Launcher, Next, terminal};
use crate::transport::stdio;
use crate::util::StartError;
use clap::ArgMatches;
use std::io::{self, IsTerminal};
use toolcharter_common::manifest::Transport;

pub async fn run(launcher: Launcher<'_>, matches: &ArgMatches) -> Result<Next, StartError> {
    crate::platform::memory::keep_little();
    let declared = &launcher.blueprint.manifest.transports;
    let mut with_flags = [Transport::Http, Transport::Sse].into_iter();
    let transport =
        with_flags.find(|each| matches.get_flag(each.key())).unwrap_or(Transport::Stdio);
    if !declared.contains(&transport) {
        let declared: Vec<_> = declared.iter().map(|transport| transport.key()).collect();
        let (wanted, declared) = (transport.key(), declared.join(", "));
        return Err(format!(
            "this server does not serve {wanted}; the `transports` in its server.yaml are: {declared}"
        )
        .into());
    }
    // The build refuses these transports where their feature is off.
    #[cfg(feature = "http")]
    if transport != Transport::Stdio {
        return serve_http(launcher, transport, matches).await;
    }
    serve_stdio(launcher).await
}

#[cfg(feature = "http")]
async fn serve_http(
    mut launcher: Launcher<'_>,
    transport: Transport,
    matches: &ArgMatches,
) -> Result<Next, StartError> {
    use super::arguments::list;
    use crate::transport::http::{Options, listen};

    let mut options = Options::new();
    for host in list(matches, "allow-host").unwrap_or_default() {
        options = options.allow_host(host);
    }
    for origin in list(matches, "allow-origin").unwrap_or_default() {
        options = options.allow_origin(origin);
    }
    let host = matches.get_one::<String>("host").map_or("127.0.0.1", String::as_str);
    let port = matches.get_one("port").copied().unwrap_or(8080);
    if let Some(issuer) = matches.get_one::<String>("oauth-issuer") {
        let public_url = matches.get_one::<String>("public-url").cloned().unwrap_or_default();
        launcher.blueprint.choices.set_issuer(issuer.clone(), public_url)?;
    }
    let has_issuer = launcher.blueprint.choices.has_issuer();
    let (address, options) = listen::resolve(host, port, options, has_issuer)?;
    listen::serve(launcher.launch_and_watch().await?.0, transport, address, options).await?;
    Ok(Next::Exit(std::process::ExitCode::SUCCESS))
}

async fn serve_stdio(launcher: Launcher<'_>) -> Result<Next, StartError> {
    let is_started_by_hand = io::stdin().is_terminal();
    let runtime = tokio::runtime::Handle::current();
    let (name, command) =
        (launcher.blueprint.manifest.name.clone(), launcher.blueprint.command().to_owned());
    // Taken before the author's code runs, since that may print too.
    let streams = crate::platform::take_stdio()?;
    let server = launcher.launch_and_watch().await?;
    if is_started_by_hand {
        terminal::note(&format!(
            "{name} is waiting for an MCP host to send JSON-RPC on stdin. Ctrl-C stops it.\n\
             `{command} install HOST` adds it to a host, `{command} call TOOL` tries a tool, \
             and `{command} --help` lists the rest."
        ));
    }
    Ok(Next::Block(Box::new(move || stdio::serve(server.0, streams, runtime))))
}
