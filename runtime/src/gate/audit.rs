//! The stage that lets a write run only once the audit log has it, and what that log says of a call.

use super::definition::Attempt;
use super::preview::Unchanged;
use super::record::Subject;
use crate::audit::{About, AuditLog};
use crate::call::{Call, Denial, KnownBy};
use serde_json::Value;
use std::sync::Arc;
use toolcharter_common::codes::BuiltIn;

/// Proof that a call, if it is a write and there is an audit log, is in it.
pub struct Audited(());

/// Gives the call its entry. `attempt` is `None` where it has found no definition.
pub fn open_entry(log: &Arc<AuditLog>, call: &Call, subject: &Subject, attempt: Option<&Attempt>) {
    let principal = call.caller.principal();
    let caller = match principal.known_by() {
        KnownBy::Process => "local".into(),
        KnownBy::Nothing => "anonymous".into(),
        KnownBy::SharedToken => "shared-token".into(),
        KnownBy::Header => log.pseudonyms.digest(&("header", principal.lasting_id())),
        KnownBy::Name(name) | KnownBy::Subject(name) | KnownBy::Test(name) => {
            log.pseudonyms.of_name(name)
        }
    };
    let effect = attempt.map(|attempt| attempt.definition.effect.key());
    let about =
        About { kind: subject.kind_in_logs(), tool: subject.name.to_string(), effect, caller };
    let arguments = attempt.map_or(&Value::Null, |attempt| &attempt.arguments);
    call.audit.get_or_init(|| Box::new(log.entry(about, call.number, arguments)));
}

pub async fn write_start(call: &Call, unchanged: &Unchanged<'_>) -> Result<Audited, Denial> {
    if let Some(entry) = call.audit.get().filter(|_| unchanged.writes()) {
        // Boxed, so that the future of a read stays small.
        Box::pin(entry.write_start(call.began.elapsed())).await.map_err(|error| {
            let kind = error.kind();
            Denial::built_in(BuiltIn::InternalError)
                .with(format!("It cannot write its audit log ({kind}), so it changed nothing."))
        })?;
    }
    Ok(Audited(()))
}
