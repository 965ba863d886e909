//! A person's yes: for one call, once, within ten minutes.
//!
//! The person is asked in their host where it can show a form, and otherwise outside it: on a page
//! in their browser, or by the command `approve`. One who has signed in at an issuer is asked on the
//! hosted server's own page.

mod elsewhere;
mod field;
#[cfg(feature = "oauth")]
mod hosted;
mod in_host;
mod notice;
mod outside;
mod page;
mod waiting;
mod wording;

#[cfg(feature = "oauth")]
pub use hosted::{Approvals, Waiting};
pub use notice::Notice;
#[cfg(feature = "api-oauth")]
pub use page::{LoopbackRequest, html};
pub use waiting::WaitingWrites;

use crate::audit::Approver;
use crate::call::{Call, Contract, Denial, Preview, Principal, Query};
use crate::engines::Engines;
use crate::settings::Settings;
use crate::signer::{SIGNING_KEY, Signer, Sorted, shared_key};
use crate::store::{Folder, Memory, REDIS_URL, Store};
use crate::util::{StartError, random_token, variable};
use elsewhere::Elsewhere;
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
    #[cfg(feature = "oauth")]
    pub approvals: Option<Approvals>,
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

/// One write, as it is put to the person.
#[derive(Clone, Copy)]
struct Question<'a> {
    call: &'a Call,
    notice: &'a Notice,
    covered: &'a Covered<'a>,
}

/// The key for what travels through clients: the one that replicas share, or one for this process.
pub fn signer_from_environment() -> Result<Signer, StartError> {
    let key = match (shared_key(), variable(REDIS_URL)) {
        (Some(key), _) if key.len() >= SHORTEST_SIGNING_KEY => key,
        (None, None) => random_token()? + &random_token()?,
        (_, redis) => {
            let who = if redis.is_some() { "replicas need a shared" } else { "the server needs a" };
            let wanted = format!("{SIGNING_KEY} of at least {SHORTEST_SIGNING_KEY} characters");
            return Err(format!("{who} {wanted}").into());
        }
    };
    Ok(Signer::new(key.as_bytes()))
}

impl Channels {
    pub fn new(
        manifest: &Manifest,
        signer: Signer,
        #[cfg(feature = "oauth")] pages: Option<(crate::oauth::PublicUrl, Signer)>,
    ) -> Result<Self, StartError> {
        let most = manifest.limits.waiting_confirmations;
        let tickets = Store::in_redis(&manifest.name, "", most)?
            .unwrap_or_else(|| Store::new(Memory::default(), most));
        Ok(Self {
            in_host: InHost::new(tickets, signer.clone()),
            signer,
            outside: Outside::new(Folder::of_server(&manifest.name), most)?,
            #[cfg(feature = "oauth")]
            approvals: pages
                .map(|(address, signer)| Approvals::new(manifest, address, signer))
                .transpose()?,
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
        let (question, in_host) =
            (Question { call, notice, covered: &covered }, &self.channels.in_host);
        // While Redis is down no write runs, however its yes would be given.
        in_host.check_store().await?;
        let (query, elsewhere) = (Query::Confirmation(notice.text()), self.elsewhere(call));
        if !self.distrusts_hosts && call.caller.can_answer(&query) {
            in_host.obtain(question, &query, elsewhere).await
        } else {
            elsewhere.obtain(question).await
        }
    }

    #[cfg_attr(not(feature = "oauth"), expect(unused_variables))]
    fn elsewhere(&self, call: &Call) -> Elsewhere<'_> {
        #[cfg(feature = "oauth")]
        if let crate::call::KnownBy::Subject(_) = call.caller.principal().known_by() {
            return self
                .channels
                .approvals
                .as_ref()
                .map_or(Elsewhere::Nowhere, Elsewhere::OnThePage);
        }
        Elsewhere::OnThisMachine(&self.channels.outside, &self.command)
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

fn not_approved(notice: &Notice) -> Denial {
    let summary = notice.summary();
    Denial::Confirmation(format!(
        "{summary} It was not approved, or an equal call has used the yes. \
         This call changed nothing."
    ))
}

/// What stands for `principal` in a stored key.
fn owner_of(principal: &Principal, signer: &Signer) -> String {
    if *principal == Principal::LOCAL {
        return String::new();
    }
    signer.digest(&("owner", principal.as_str()))[..16].to_owned()
}
