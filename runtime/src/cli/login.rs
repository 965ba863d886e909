//! `login` and `logout`: get and drop the user's token for `api.oauth`.

use super::{Outcome, terminal};
use crate::call::VALIDITY;
use crate::confirm::{LoopbackRequest, html};
use crate::credentials::Owner;
use crate::oauth::Parameters;
use crate::server::Blueprint;
use crate::util::StartError;
use std::net::Ipv4Addr;
use std::process::ExitCode;
use tokio::net::TcpListener;
use tokio::sync::mpsc;

const CALLBACK: &str = "/callback";

/// The code comes back to a listener on loopback (RFC 8252), on `port` or on any.
pub async fn login(blueprint: &Blueprint, port: Option<u16>) -> Outcome {
    let tokens = blueprint.tokens_for_login()?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0))).await;
    let listener = listener.map_err(|error| format!("cannot listen for the browser: {error}"))?;
    let redirect_url = format!("http://{}{CALLBACK}", listener.local_addr()?);
    let (url, flow) = tokens
        .client
        .begin(redirect_url, &[])
        .ok_or("cannot name the address that the browser comes back to")?;
    terminal::print(&format!("Allow access in your browser, at:\n\n{url}\n"));
    crate::platform::open_in_browser(url.as_str());

    let returned = tokio::time::timeout(VALIDITY, callback(listener, flow.state.clone())).await;
    let (request, query) =
        returned.map_err(|_| "the browser did not come back within ten minutes")??;
    let failure = match tokens.client.finish(flow, &query).await {
        Ok(granted) => tokens
            .keep(&Owner::OPERATOR, granted)
            .await
            .err()
            .map(|error| format!("The token cannot be kept: {error}.")),
        Err(error) => Some(format!("The API's authorization server {error}.")),
    };
    let (title, text) = match &failure {
        None => ("Connected", format!("{} now acts as you.", blueprint.manifest.name)),
        Some(reason) => ("Not connected", reason.clone()),
    };
    request.answer("200 OK", &html::outcome(title, &text)).await;
    terminal::print(&format!("{title}. {text}"));
    Ok(if failure.is_none() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Waits for the request that has `state`. Any other program can send one that has not.
async fn callback(
    listener: TcpListener,
    state: String,
) -> Result<(LoopbackRequest, Parameters), StartError> {
    let (sender, mut found) = mpsc::channel(1);
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let (sender, state) = (sender.clone(), state.clone());
            // Each apart, since browsers open connections on which they send nothing.
            tokio::spawn(async move {
                let Some(request) = LoopbackRequest::read(stream).await else { return };
                let (path, query) = request.target.split_once('?').unwrap_or_default();
                let query = Parameters::parse(query);
                if path == CALLBACK && query.get("state") == Some(&state) {
                    let _ = sender.send((request, query)).await;
                } else {
                    let page = html::outcome(
                        "Nothing is waiting here",
                        "This is not the login that is under way.",
                    );
                    request.answer("400 Bad Request", &page).await;
                }
            });
        }
    });
    Ok(found.recv().await.ok_or("cannot listen for the browser")?)
}

pub async fn logout(blueprint: &Blueprint) -> Outcome {
    let had_one = blueprint.tokens_for_login()?.forget(&Owner::OPERATOR).await;
    terminal::print(match had_one.map_err(|error| format!("cannot drop the token: {error}"))? {
        true => {
            "The token is dropped here. To end its access too, revoke it in your account at the API."
        }
        false => "No token was kept.",
    });
    Ok(ExitCode::SUCCESS)
}
