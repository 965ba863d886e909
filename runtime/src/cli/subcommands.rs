//! The commands of a server, each with its own arguments.

use super::arguments::{flag, option};
use clap::{Arg, Command, value_parser};
use toolcharter_common::hosts::Host;

pub fn of_every_server() -> [Command; 7] {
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
            .about(
                "Run the examples in the spec; a real write runs only after a yes on the terminal",
            )
            .arg(flag("deny-skipped", "Fail if an example is skipped")),
        Command::new("install")
            .about(
                "Add this server to a host's configuration, with the settings and flags given here",
            )
            .args(entry.clone())
            .arg(flag("print", "Print the entry, and change nothing"))
            .arg(option("remote", "URL", "Write the address of a server that runs elsewhere"))
            .arg(
                option(
                    "token-from",
                    "VARIABLE",
                    "Have the host send it the token in this variable",
                )
                .requires("remote"),
            ),
        Command::new("uninstall")
            .about("Remove this server from a host's configuration")
            .args(entry),
        Command::new("pseudonym").about("Print what stands for a caller in the audit log").arg(
            Arg::new("SUBJECT")
                .required(true)
                .allow_hyphen_values(true)
                .help("The `sub` of their token"),
        ),
        Command::new("completions").about("Print the completion script for a shell").arg(
            Arg::new("SHELL").required(true).value_parser(value_parser!(clap_complete::Shell)),
        ),
    ]
}

#[cfg(feature = "api-oauth")]
pub fn login_and_logout() -> [Command; 2] {
    let port = option("port", "PORT", "The port that the browser comes back to [default: any]");
    [
        Command::new("login")
            .about("Get your token for the API, in your browser")
            .arg(port.value_parser(value_parser!(u16))),
        Command::new("logout").about("Drop your token for the API"),
    ]
}
