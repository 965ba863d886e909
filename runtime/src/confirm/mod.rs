//! A person's yes: for one call, once, within ten minutes.
//!
//! The person is asked in their host where it can show a form, and otherwise outside it: on a page
//! in their browser, or by the command `approve`.

mod field;
mod in_host;
mod notice;
mod outside;
mod page;
mod waiting;
mod wording;

pub use notice::Notice;
pub use waiting::WaitingWrites;

use crate::audit::Approver;
use crate::call::{Call, Contract, Denial, Preview, Principal, Query};
use crate::engines::Engines;
use crate::settings::Settings;
use crate::signer::{SIGNING_KEY, Signer, Sorted, shared_key};
use crate::store::{Folder, Memory, REDIS_URL, Store};
use crate::util::{StartError, random_token, variable};
use in_host::InHost;
use outside::Outside;
use serde::Serialize;
use serde_json::Value;
use std::sync::Arc;
use toolcharter_common::manifest::{Api, Confirm, Manifest, Tool};
use toolcharter_common::template::TextTemplate;

const SHORTEST_SIGNING_KEY: usize = 32;
const PREVIEW_KEY: &str = "preview";

/// The ways to ask. They hold what waits for an answer, so they outlast a change to the spec.
pub struct Channels {
    in_host: InHost,
    outside: Outside,
    signer: Signer,
}

/// Obtains the yes for the writes of one manifest.
pub struct Confirmations {
    pub channels: Arc<Channels>,
    pub manifest: Arc<Manifest>,
    pub settings: Arc<Settings>,
    pub engines: Engines,
    /// The operator takes no yes from a host.
    pub distrusts_hosts: bool,
    /// The spec is read at run time, so a tool may change between a question and its answer.
    pub tools_may_change: bool,
    /// What a person types before `approve`.
    pub command: String,
}

/// All that one yes is valid for. Its digest is stored, so the fields and their order are a format.
#[derive(Serialize)]
struct Covered<'a>(
    /// The server's name.
    &'a str,
    /// Its settings.
    Sorted<'a>,
    /// The caller's principal.
    &'a str,
    /// The tool's name.
    &'a str,
    /// The arguments.
    Sorted<'a>,
    /// All that the spec says of the tool and of its API, where that may change.
    #[serde(skip_serializing_if = "Option::is_none")]
    Option<(&'a Tool, &'a Option<Api>)>,
    /// The address of its database, likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    Option<&'a TextTemplate>,
    /// The digest of its preview.
    #[serde(skip_serializing_if = "Option::is_none")]
    Option<&'a str>,
);

/// The key for what travels through clients: the one that replicas share, or one for this process.
pub fn signer_from_environment() -> Result<Signer, StartError> {
    let key = match (shared_key(), variable(REDIS_URL)) {
        (Some(key), _) if key.len() >= SHORTEST_SIGNING_KEY => key,
        (None, None) => random_token()? + &random_token()?,
        _ => {
            let wanted = format!("{SIGNING_KEY} of at least {SHORTEST_SIGNING_KEY} characters");
            return Err(format!("replicas need a shared {wanted}").into());
        }
    };
    Ok(Signer::new(key.as_bytes()))
}

impl Channels {
    pub fn new(manifest: &Manifest, signer: Signer) -> Result<Self, StartError> {
        let most = manifest.limits.waiting_confirmations;
        let tickets = match variable(REDIS_URL) {
            #[cfg(feature = "redis")]
            Some(url) => Store::new(crate::store::Redis::new(&url, &manifest.name)?, most),
            #[cfg(not(feature = "redis"))]
            Some(_) => return Err(crate::store::NO_REDIS.into()),
            None => Store::new(Memory::default(), most),
        };
        Ok(Self {
            in_host: InHost::new(tickets, signer.clone()),
            signer,
            outside: Outside::new(Folder::of_server(&manifest.name), most)?,
        })
    }

    /// Whether the channels that were made for `before` also serve `after`.
    pub fn carry_over(before: &Manifest, after: &Manifest) -> bool {
        before.name == after.name
            && before.limits.waiting_confirmations == after.limits.waiting_confirmations
    }
}

impl Confirmations {
    /// Returns once the person has said yes to exactly this call.
    pub async fn obtain(
        &self,
        call: &Call,
        tool: &Tool,
        contract: &Contract,
        arguments: &Value,
        preview: Option<&Preview>,
    ) -> Result<Approver, Denial> {
        if let Some(preview) = preview {
            self.compare_with_earlier_round(call, preview)?;
        }
        let notice = &self.notice(tool, contract, arguments, preview);
        let covered = Covered(
            &self.manifest.name,
            Sorted(&self.settings.all),
            call.caller.principal().as_str(),
            &tool.name,
            Sorted(arguments),
            self.tools_may_change.then_some((tool, &self.manifest.api)),
            self.manifest.database.as_ref().filter(|_| self.tools_may_change),
            preview.map(|preview| &*preview.digest),
        );
        let Channels { in_host, outside, .. } = &*self.channels;
        // While Redis is down no write runs, however its yes would be given.
        in_host.check_store().await?;
        let query = Query::Confirmation(notice.text());
        if !self.distrusts_hosts && call.caller.can_answer(&query) {
            self.channels.ask_in_host(call, notice, &query, &covered, &self.command).await
        } else {
            outside.obtain(call, notice, &covered, &self.command).await
        }
    }

    /// A ticket for another preview would not pass anyway. This gives the true reason.
    fn compare_with_earlier_round(&self, call: &Call, preview: &Preview) -> Result<(), Denial> {
        let digest = Value::from(self.channels.signer.digest(&(PREVIEW_KEY, &preview.digest)));
        if call.caller.recall(PREVIEW_KEY).is_some_and(|seen| seen != digest) {
            return Err(Denial::preview_changed());
        }
        call.caller.keep(PREVIEW_KEY, digest);
        Ok(())
    }

    fn notice(
        &self,
        tool: &Tool,
        contract: &Contract,
        arguments: &Value,
        preview: Option<&Preview>,
    ) -> Notice {
        let mut shown = arguments.clone();
        contract.mask_secrets(&mut shown);
        let settings = &self.settings.shown;
        let question = match (preview.and_then(|preview| preview.question.clone()), &tool.confirm) {
            (Some(filled_in), _) => Some(filled_in),
            (None, Confirm::Question(template)) => {
                (self.engines.question)(template, &shown, settings).ok()
            }
            _ => None,
        };
        let mut notice = Notice::new(&self.manifest.name, tool, &shown, settings, question);
        if let Some(preview) = preview {
            notice.details.clone_from(&preview.details);
            notice.writes = preview.writes;
        }
        notice.without_passwords_of(settings)
    }
}

/// What stands for `principal` in a stored key.
fn owner_of(principal: &Principal, signer: &Signer) -> String {
    if *principal == Principal::LOCAL {
        return String::new();
    }
    signer.digest(&("owner", principal.as_str()))[..16].to_owned()
}
