//! `install --remote`: the entry for a server that runs elsewhere.

use crate::cli::arguments::built_in_flag;
use crate::redact::without_passwords;
use crate::util::{StartError, is_loopback};
use clap::ArgMatches;
use toolcharter_common::hosts::{Entry, Host, Remote};
use toolcharter_common::manifest::Manifest;

/// Options that mean something only to a server that the host starts.
const OF_A_LOCAL_SERVER: [&str; 7] = [
    "read-only",
    "use-cases",
    "permissions",
    "ignore-arguments",
    "confirm",
    "log-level",
    "audit-log",
];

pub fn entry(
    manifest: &Manifest,
    matches: &ArgMatches,
    host: Host,
    url: &str,
) -> Result<Entry, StartError> {
    let options = OF_A_LOCAL_SERVER.map(|id| (id.to_owned(), built_in_flag(manifest, id)));
    let settings = manifest.settings.iter().filter(|setting| !setting.secret);
    let settings = settings.map(|setting| (format!("setting {}", setting.name), setting.flag()));
    let is_given =
        |id: &str| matches.value_source(id) == Some(clap::parser::ValueSource::CommandLine);
    if let Some((_, flag)) = options.into_iter().chain(settings).find(|(id, _)| is_given(id)) {
        return Err(format!("--{flag} would have no effect: give it where the server runs").into());
    }
    let Some(authority) = ["https://", "http://"]
        .iter()
        .find_map(|scheme| url.strip_prefix(scheme)?.split(['/', '?', '#']).next())
        .filter(|authority| !authority.is_empty() && !url.contains(|c: char| c <= ' '))
    else {
        return Err("give the server's whole address, such as https://example.com/mcp".into());
    };
    if authority.contains('@') || without_passwords(url) != url {
        return Err("the address holds a login, which would be written down; \
                    name the variable that holds a token with --token-from"
            .into());
    }
    let token_variable = matches.get_one::<String>("token-from").cloned();
    if let Some(name) = &token_variable {
        // Its text is not repeated, since it may be the token itself.
        if name.is_empty() || !name.bytes().all(|b| matches!(b, b'A'..=b'Z' | b'0'..=b'9' | b'_')) {
            return Err("--token-from takes the name of a variable, in capitals".into());
        }
        if url.starts_with("http://") && !is_loopback(authority) {
            return Err("a token would cross the network in the clear; use https://".into());
        }
    }
    host.remote_entry(&Remote { url: url.into(), token_variable }).ok_or_else(|| {
        "Claude Desktop's file holds only servers that it starts; \
         add the address in its settings, as a custom connector"
            .into()
    })
}
