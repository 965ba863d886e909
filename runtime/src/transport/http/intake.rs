//! Reads request bodies, bounded in size, in time, and in memory for each caller.

use super::{Rejection, header};
use crate::call::{Denial, Principal, Shares};
use crate::protocol::Edition;
use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::StatusCode;
use hyper::body::Body;
use hyper::header::CONTENT_TYPE;
use hyper::http::request::Parts;
use std::time::{Duration, Instant};
use toolcharter_common::codes::BuiltIn;

const LONGEST_PAUSE: Duration = Duration::from_secs(10);
const LONGEST_UPLOAD: Duration = Duration::from_secs(30);
/// How many messages of the largest size one caller may be sending at once.
const LARGEST_AT_ONCE: usize = 4;
/// Bodies up to this size are always taken, so that large ones cannot crowd them out.
const SMALL_BYTES: usize = 16 * 1024;

#[derive(Default)]
pub struct Intake {
    bytes_in_transit: Shares,
}

impl Intake {
    pub async fn read(
        &self,
        edition: &Edition,
        caller: &Principal,
        head: &Parts,
        body: impl Body<Data = Bytes> + Send + 'static,
    ) -> Result<Bytes, Rejection> {
        // A browser can post other types across origins without asking first.
        let media_type = header(head, CONTENT_TYPE).and_then(|value| value.split(';').next());
        if !media_type
            .is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case("application/json"))
        {
            return Err(Rejection::Needs(
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                "`Content-Type: application/json`.",
            ));
        }
        let limit = edition.manifest.limits.message_bytes;
        let mut body = Box::pin(body);
        let too_large = |start: &[u8], rest| {
            tokio::spawn(tokio::time::timeout(
                LONGEST_PAUSE,
                discard(rest, limit.saturating_mul(2)),
            ));
            Rejection::Answered(
                StatusCode::PAYLOAD_TOO_LARGE,
                crate::protocol::oversized(edition, start, &[]),
            )
        };
        if body.size_hint().lower() > limit as u64 {
            return Err(too_large(&[], body));
        }
        let mut bytes = Vec::new();
        let mut share = None;
        let began = Instant::now();
        while !body.is_end_stream() {
            let chunk = match in_time(began, body.frame()).await {
                Some(None) => break,
                Some(Some(Ok(frame))) => frame.into_data().unwrap_or_default(),
                Some(Some(Err(_))) => {
                    return Err(Rejection::Needs(StatusCode::BAD_REQUEST, "a complete body."));
                }
                None => {
                    let denial = Denial::built_in(BuiltIn::TimedOut)
                        .with("A body must arrive within 30 s, and pause for 10 s at most.");
                    return Err(Rejection::Denied(StatusCode::REQUEST_TIMEOUT, denial));
                }
            };
            if bytes.len() + chunk.len() > limit {
                return Err(too_large(&bytes, body));
            }
            if bytes.is_empty() && body.is_end_stream() {
                return Ok(chunk);
            }
            let share =
                share.get_or_insert_with(|| self.bytes_in_transit.open(caller.shareholder()));
            let most = limit.saturating_mul(LARGEST_AT_ONCE);
            if share.grow(chunk.len()) - chunk.len() > most
                && bytes.len() + chunk.len() > SMALL_BYTES
            {
                return Err(Rejection::Denied(
                    StatusCode::SERVICE_UNAVAILABLE,
                    Denial::limited("bytes of bodies in transit", most),
                ));
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(bytes.into())
    }
}

/// `None` if the next part of a body that `began` then comes too late.
async fn in_time<T>(began: Instant, part: impl Future<Output = T>) -> Option<T> {
    let left = LONGEST_UPLOAD.checked_sub(began.elapsed())?;
    tokio::time::timeout(left.min(LONGEST_PAUSE), part).await.ok()
}

/// Reads on for a while: closing on a client that is still sending would lose it the refusal.
async fn discard(mut body: impl Body<Data = Bytes> + Unpin, mut most: usize) {
    while most > 0 {
        let Some(Ok(frame)) = body.frame().await else { return };
        most = most.saturating_sub(frame.data_ref().map_or(0, Bytes::len));
    }
}
