//! Every tool and resource is bound to the API in `spec/`, so there is no handler to write.

toolcharter_runtime::include_spec!();

fn main() -> std::process::ExitCode {
    spec::run(async |_settings| Ok(()))
}
