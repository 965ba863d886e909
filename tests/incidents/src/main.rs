use anyhow::anyhow;
use incidents::{Tracker, spec};
use std::process::ExitCode;
use toolcharter_runtime::StartError;

async fn start(settings: spec::Settings) -> Result<Tracker, StartError> {
    match settings.token {
        Some(token) if token.expose() == "broken" => {
            Err(anyhow!("the token {} has expired", token.expose())
                .context("cannot sign in")
                .into())
        }
        _ => Ok(Tracker(Default::default())),
    }
}

#[tokio::main]
async fn main() -> ExitCode {
    match std::env::var_os("NEST_RUNTIMES") {
        Some(_) => spec::run(start),
        None => spec::run_async(start).await,
    }
}
