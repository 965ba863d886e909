//! Requests to an authorization server, bounded in time and size.

use crate::outbound;
use std::sync::LazyLock;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(10);
const MOST_BYTES: usize = 1 << 20;

static CLIENT: LazyLock<Option<reqwest::Client>> = LazyLock::new(outbound::http_client);

/// Why there is no answer, as the end of a sentence about the other server.
#[derive(Debug)]
pub struct NoAnswer(pub &'static str);

impl std::fmt::Display for NoAnswer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for NoAnswer {}

impl From<reqwest::Error> for NoAnswer {
    fn from(error: reqwest::Error) -> Self {
        Self(match error {
            _ if outbound::is_untrusted_certificate(&error) => "has an untrusted certificate",
            _ if error.is_timeout() => "did not answer in time",
            _ => "could not be reached",
        })
    }
}

pub async fn send(request: http::Request<Vec<u8>>) -> Result<http::Response<Vec<u8>>, NoAnswer> {
    let client = CLIENT.as_ref().ok_or(NoAnswer("cannot be reached without an HTTP client"))?;
    let mut request = reqwest::Request::try_from(request)?;
    *request.timeout_mut() = Some(TIMEOUT);
    // Some firewalls refuse a request that names no program.
    request.headers_mut().insert("user-agent", http::HeaderValue::from_static("toolcharter"));
    let mut answer = client.execute(request).await?;
    let mut response = http::Response::new(Vec::new());
    *response.status_mut() = answer.status();
    while let Some(chunk) = answer.chunk().await? {
        if response.body().len() + chunk.len() > MOST_BYTES {
            return Err(NoAnswer("sent an answer of more than 1 MiB"));
        }
        response.body_mut().extend_from_slice(&chunk);
    }
    Ok(response)
}
