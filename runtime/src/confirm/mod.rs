//! A person's yes: for one call, once, within ten minutes.

mod ledger;
mod notice;
mod page;
#[cfg(feature = "redis")]
mod shared_ledger;
mod signer;
mod store;

pub use notice::Notice;
pub use signer::Signer;
pub use store::{Standing, Store};

use crate::builder::StartError;
use crate::gate::{Asked, Call, Denial, Query};
use crate::log::{self, Level};
use crate::util::{random_token, variable};
use ledger::Ledger;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::{Duration, Instant};
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::manifest::Manifest;

pub const VALIDITY: Duration = Duration::from_secs(600);
/// Short of the minute after which many hosts give up on a call.
const WAIT_FOR_A_CLICK: Duration = Duration::from_secs(45);

const SIGNING_KEY: &str = "TOOLCHARTER_SIGNING_KEY";
const REDIS_URL: &str = "TOOLCHARTER_REDIS_URL";
/// The key of the question, and of the form's one field.
const CONFIRM: &str = "confirm";
const TICKET: &str = "ticket";

pub struct Confirmations {
    /// Signs what travels through the client.
    pub signer: Signer,
    ledger: Ledger,
    store: Store,
    pages: page::Pages,
    /// Keeps an approval for a remote caller to the process that asked for it.
    process: String,
}

impl Confirmations {
    pub fn new(manifest: &Manifest) -> Result<Self, StartError> {
        let key = match (variable(SIGNING_KEY), variable(REDIS_URL)) {
            (Some(key), _) if key.len() >= 32 => key,
            (None, None) => random_token()? + &random_token()?,
            _ => {
                return Err(format!(
                    "replicas need a shared {SIGNING_KEY} of at least 32 characters"
                )
                .into());
            }
        };
        let most = manifest.limits.waiting_confirmations;
        Ok(Self {
            signer: Signer::new(key.as_bytes()),
            ledger: Ledger::new(variable(REDIS_URL), &manifest.name, most)
                .map_err(|reason| format!("{REDIS_URL}: {reason}"))?,
            store: Store::new(&manifest.name, most),
            pages: page::Pages::default(),
            process: random_token()?,
        })
    }
}

/// Returns once the person has said yes to exactly this call.
pub async fn obtain(call: &Arc<Call>, notice: Notice, arguments: &Value) -> Result<(), Denial> {
    let core = &call.core;
    let covered = json!([
        core.manifest.name,
        core.settings.all,
        call.caller.principal(),
        notice.tool,
        arguments
    ]);
    let query = Query::Confirmation(notice.text());
    if !core.options.confirm_outside && call.caller.can_answer(&query) {
        through_the_host(call, &notice, &query, &covered).await
    } else {
        core.confirmations.ledger.check().await?;
        outside(call, &notice, covered).await
    }
}

/// The schema of the form that asks.
pub fn form() -> Value {
    let field =
        json!({ "type": "boolean", "title": "Confirm", "description": "Yes, make this change." });
    json!({ "type": "object", "properties": { CONFIRM: field }, "required": [CONFIRM] })
}

/// The reply to [`form`] of someone who says `yes`.
pub fn reply(yes: bool) -> Value {
    json!({ "action": "accept", "content": { CONFIRM: yes } })
}

async fn through_the_host(
    call: &Arc<Call>,
    notice: &Notice,
    query: &Query,
    covered: &Value,
) -> Result<(), Denial> {
    let (Confirmations { signer, ledger, .. }, caller) = (&call.core.confirmations, &call.caller);
    let returning = caller.recall(TICKET).and_then(|ticket| ticket.as_str().map(str::to_owned));
    let ticket = returning.clone().map_or_else(random_token, Ok).map_err(failed)?;
    let entry = signer.digest(&json!([ticket, covered]));
    if returning.is_none() {
        ledger.issue(&entry).await?;
        caller.keep(TICKET, ticket.into());
    }
    // A reply that arrives before the question was put answers nothing.
    let reply = match caller
        .ask(CONFIRM, query, &|reply| returning.is_some() && reply.get("action").is_some())
    {
        Asked::NextRound => return Err(Denial::NextRound),
        Asked::Answered(reply) => Some(reply),
        Asked::Waiting(reply) => call.wait_for_the_person(reply).await.flatten(),
        Asked::Unable => None,
    };
    let is_live = ledger.redeem(&entry).await?;
    let is_yes =
        reply.is_some_and(|reply| reply["action"] == "accept" && reply["content"][CONFIRM] == true);
    match (is_live, is_yes) {
        (true, true) => Ok(()),
        (false, _) if returning.is_some() => Err(Denial::BadState),
        _ => Err(Denial::Confirmation(format!(
            "{} No yes came back, so nothing was changed. If the person never saw the question, their host may be \
             answering for them: start the server with `--confirm outside`.",
            notice.summary()
        ))),
    }
}

async fn outside(call: &Arc<Call>, notice: &Notice, mut covered: Value) -> Result<(), Denial> {
    let Confirmations { store, pages, process, .. } = &call.core.confirmations;
    if !call.caller.principal().is_empty() {
        covered = json!([process, covered]);
    }
    let id = store.identify(&covered).map_err(failed)?;
    if store.redeem(&id).map_err(failed)? {
        return Ok(());
    }
    if store.standing(&id) == Standing::Gone {
        pages.close(&id);
    }
    if !store.ask(&id, notice).map_err(failed)? {
        return Err(Denial::limited(
            "waiting_confirmations",
            call.core.manifest.limits.waiting_confirmations,
        ));
    }
    let has_page = pages.show(store, &id).await;
    if has_page {
        let began = Instant::now();
        while store.standing(&id) == Standing::Waiting && began.elapsed() < WAIT_FOR_A_CLICK {
            call.wait_for_the_person(tokio::time::sleep(Duration::from_millis(50)))
                .await
                .ok_or(Denial::Cancelled)?;
        }
        if store.redeem(&id).map_err(failed)? {
            return Ok(());
        }
        if store.standing(&id) != Standing::Waiting {
            return Err(Denial::Confirmation(format!(
                "{} It was not approved, so nothing was changed.",
                notice.summary()
            )));
        }
    }
    let page = if has_page { "on the page that has opened in their browser, or " } else { "" };
    Err(Denial::Confirmation(format!(
        "{} Nothing has been changed yet. The person approves {page}by running `{} approve {}` in their own terminal. \
         The same call then passes once, within ten minutes.",
        notice.summary(),
        call.core.manifest.name,
        Store::short(&id),
    )))
}

fn failed(error: std::io::Error) -> Denial {
    log::write(
        Level::Error,
        format_args!("event=confirmation_store_failed kind={:?}", error.kind()),
    );
    Denial::built_in(BuiltIn::InternalError).with(format!(
        "It cannot keep confirmations in its state folder ({}), so it changed nothing.",
        error.kind()
    ))
}
