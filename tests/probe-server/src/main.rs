fn main() -> std::process::ExitCode {
    probe_server::spec::run(async |_settings| Ok(probe_server::Probe::default()))
}
