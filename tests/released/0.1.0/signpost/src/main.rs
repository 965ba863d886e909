//! A server without handlers, in the default folders, with prefixes of its own.

toolcharter_runtime::include_spec!();

fn main() -> std::process::ExitCode {
    spec::run(async |_| Ok(()))
}
