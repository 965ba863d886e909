//! The `toolcharter` command.

fn main() -> std::process::ExitCode {
    toolcharter::cli::main()
}
