//! A denial as each revision reports it.

use super::exchange::Exchange;
use super::wire::{
    Fields, INVALID_PARAMS, INVALID_REQUEST, Outgoing, RESOURCE_NOT_FOUND, RpcError,
};
use crate::call::{Caller, Denial, Kind};
use serde_json::json;

/// A refusal of a tool is a result, except where the protocol demands an error.
pub fn denied(exchange: &Exchange, denial: &Denial) -> Outgoing {
    let (edition, revision) = (&exchange.edition, exchange.revision);
    let mut failure = RpcError::denied(edition, denial);
    let is_not_found = denial
        .code()
        .and_then(|code| edition.manifest.codes.get(code))
        .is_some_and(|code| code.not_found);
    match denial {
        Denial::NextRound => return exchange.input_required(),
        Denial::MissingAbility(ability) if revision.is_stateless() => {
            failure = RpcError::missing(edition, *ability);
        }
        Denial::MissingAbility(_) => failure.code = INVALID_REQUEST,
        #[cfg(feature = "oauth")]
        Denial::MissingScope(scopes) => {
            failure.code = INVALID_REQUEST;
            failure.verdict = super::Verdict::InsufficientScope(scopes.clone().into());
        }
        Denial::Unknown(_) | Denial::BadState => failure.code = INVALID_PARAMS,
        _ if exchange.kind == Kind::Tool => {
            exchange.span().fail_as_a_tool();
            let mut fields = Fields::new(&exchange.id, failure.message.len());
            fields
                .field("content", &json!([{ "type": "text", "text": failure.message }]))
                .field("isError", &true);
            return fields.complete(edition, revision);
        }
        _ if exchange.kind == Kind::Resource
            && (is_not_found || matches!(denial, Denial::UnknownResource)) =>
        {
            failure.code =
                if revision.is_stateless() { INVALID_PARAMS } else { RESOURCE_NOT_FOUND };
            failure.data = Some(json!({ "uri": exchange.name }));
        }
        Denial::Input(_) => failure.code = INVALID_PARAMS,
        _ => {}
    }
    exchange.span().fail(failure.code);
    failure.answering(&exchange.id)
}
