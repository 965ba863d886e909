//! The webhooks example, compiled.

#[allow(dead_code, reason = "a server uses only some of what is generated")]
mod spec {
    include!(concat!(env!("OUT_DIR"), "/webhooks/server.rs"));
}

fn main() -> std::process::ExitCode {
    spec::run(async |_| Ok(()))
}
