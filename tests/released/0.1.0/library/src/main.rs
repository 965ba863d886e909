use library::{Library, api};

fn main() -> std::process::ExitCode {
    api::run(async |settings| Library::open(settings))
}
