//! A server on Streamable HTTP, or on the HTTP+SSE transport that came before it.

use super::{Connection, Failure, LARGEST_MESSAGE, events, quoted, too_large};
use crate::source::encoding::without_marks;
use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::redirect::Policy;
use reqwest::{Method, Url};
use serde_json::Value;
use std::error::Error;
use std::io::{BufReader, Read};
use std::time::{Duration, Instant};

const SESSION: &str = "mcp-session-id";
const REVISION: &str = "mcp-protocol-version";
const EVENT_STREAM: &str = "text/event-stream";

pub struct Header(HeaderName, HeaderValue);

impl Header {
    /// The error does not quote `text`, which may hold a credential.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let parsed = text.split_once(':').and_then(|(name, value)| {
            Some(Self(name.trim().parse().ok()?, value.trim().parse().ok()?))
        });
        parsed.ok_or("write each `--header` as \"Name: value\", on one line")
    }
}

pub struct Endpoint {
    client: Client,
    /// Where messages are posted.
    url: Url,
    /// The user's, and those of the session.
    headers: HeaderMap,
    deadline: Instant,
    incoming: Incoming,
}

enum Incoming {
    Nothing,
    Message(Value),
    /// The answer to the last request.
    Stream(BufReader<Response>),
    /// HTTP+SSE: the answers to all requests.
    Channel(BufReader<Response>),
}

impl Endpoint {
    pub fn new(url: &str, headers: Vec<Header>, deadline: Instant) -> Result<Self, String> {
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or("`--url` takes an address such as http://127.0.0.1:8080/mcp")?;
        #[allow(deprecated, reason = "`ring` has no post-quantum ciphers, but builds with only cc")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        // The user's headers are for this origin alone.
        let origin = url.origin();
        let redirects = Policy::custom(move |attempt| {
            let stays = attempt.url().origin() == origin && attempt.previous().len() <= 5;
            if stays { attempt.follow() } else { attempt.stop() }
        });
        let agent = concat!("toolcharter/", env!("CARGO_PKG_VERSION"));
        let mut builder = Client::builder().user_agent(agent).redirect(redirects);
        if matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            builder = builder.no_proxy();
        }
        if url.scheme() == "http" {
            // Plain HTTP must work on a machine that has no root certificates.
            builder = builder.tls_certs_only([]);
        }
        let client = builder.build().map_err(|error| root_cause(&error))?;
        let headers = headers.into_iter().map(|Header(name, value)| (name, value)).collect();
        Ok(Self { client, url, headers, deadline, incoming: Incoming::Nothing })
    }

    fn request(&self, method: Method) -> RequestBuilder {
        let left = self.deadline.saturating_duration_since(Instant::now());
        self.client.request(method, self.url.clone()).headers(self.headers.clone()).timeout(left)
    }

    fn post(&self, message: &Value) -> Result<Response, Failure> {
        let mut request = self.request(Method::POST).header(CONTENT_TYPE, "application/json");
        request = request.header(ACCEPT, "application/json, text/event-stream");
        if let Some(method) = message["method"].as_str() {
            request = request.header("mcp-method", method);
        }
        request.body(message.to_string()).send().map_err(|error| broken(&error, self.deadline))
    }

    /// Changes to HTTP+SSE, if a GET opens a stream that names an endpoint on the same origin.
    fn open_channel(&mut self) -> Option<()> {
        let response = self.request(Method::GET).header(ACCEPT, EVENT_STREAM).send().ok()?;
        let mut stream = BufReader::new(Some(response).filter(is_event_stream)?);
        let event = events::next(&mut stream).ok()?.filter(|event| event.name == "endpoint")?;
        let endpoint = self.url.join(event.data.trim()).ok();
        self.url = endpoint.filter(|endpoint| endpoint.origin() == self.url.origin())?;
        self.incoming = Incoming::Channel(stream);
        Some(())
    }

    fn body(&self, response: Response) -> Result<Value, Failure> {
        let mut bytes = Vec::new();
        let read = response.take(LARGEST_MESSAGE as u64 + 1).read_to_end(&mut bytes);
        if read.map_err(|error| broken(&error, self.deadline))? > LARGEST_MESSAGE {
            return Err(Failure::Broken(too_large().to_string()));
        }
        parse(without_marks(&String::from_utf8_lossy(&bytes)))
    }
}

impl Connection for Endpoint {
    fn send(&mut self, message: &Value) -> Result<(), Failure> {
        let response = self.post(message)?;
        let status = response.status();
        let has_channel = matches!(self.incoming, Incoming::Channel(_));
        if !status.is_success() {
            let error = self.body(response).map(|mut body| body.get_mut("error").map(Value::take));
            let error = error.ok().flatten().unwrap_or_default();
            if let (Some(code), false) = (error["code"].as_i64(), status == 401 || status == 403) {
                let message = error["message"].as_str().unwrap_or("").into();
                return Err(Failure::Refused { code, message });
            }
            let may_be_older = matches!(status.as_u16(), 400 | 404 | 405)
                && message["method"] == "initialize"
                && !has_channel;
            return match may_be_older.then(|| self.open_channel()).flatten() {
                Some(()) => self.send(message),
                None => Err(Failure::Status(status)),
            };
        }
        if let Some(session) = response.headers().get(SESSION) {
            self.headers.insert(SESSION, session.clone());
        }
        let is_request = message.get("method").is_some() && message.get("id").is_some();
        if is_request && !has_channel {
            self.incoming = match is_event_stream(&response) {
                true => Incoming::Stream(BufReader::new(response)),
                false => Incoming::Message(self.body(response)?),
            };
        }
        Ok(())
    }

    fn receive(&mut self) -> Result<Value, Failure> {
        if let Incoming::Stream(stream) | Incoming::Channel(stream) = &mut self.incoming {
            while let Some(event) = events::next(stream).map_err(|e| broken(&e, self.deadline))? {
                if matches!(&*event.name, "" | "message") {
                    return parse(&event.data);
                }
            }
        }
        match std::mem::replace(&mut self.incoming, Incoming::Nothing) {
            Incoming::Message(message) => Ok(message),
            _ => Err(Failure::Broken("the response holds no JSON-RPC answer".into())),
        }
    }

    fn set_revision(&mut self, revision: &str) {
        if let Ok(revision) = revision.parse() {
            self.headers.insert(REVISION, revision);
        }
    }
}

impl Drop for Endpoint {
    fn drop(&mut self) {
        if self.headers.contains_key(SESSION) {
            let _ = self.request(Method::DELETE).timeout(Duration::from_secs(2)).send();
        }
    }
}

fn is_event_stream(response: &Response) -> bool {
    let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    kind.is_some_and(|kind| kind.to_ascii_lowercase().starts_with(EVENT_STREAM))
}

fn parse(text: &str) -> Result<Value, Failure> {
    serde_json::from_str(text).map_err(|error| {
        Failure::Broken(format!("the answer is not JSON ({error}); is this the MCP endpoint?"))
    })
}

fn broken(error: &dyn Error, deadline: Instant) -> Failure {
    if Instant::now() >= deadline { Failure::TimedOut } else { Failure::Broken(root_cause(error)) }
}

/// The outer errors name the URL, which may hold a credential.
fn root_cause(mut error: &dyn Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    quoted(&error.to_string())
}
