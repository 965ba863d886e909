//! A hosted server's own pages, on which a person approves their writes and connects their account.
//!
//! A page knows its visitor only by a cookie that signing in at the issuer gives. Neither a link nor
//! an access token counts here, since the model may hold both.

mod approve;
mod connect;
mod cookies;
mod outcome;
mod session;

use super::{Body, Response, empty, header};
use crate::confirm::html;
use crate::oauth::{NO_PAGES, Parameters, ResourceServer, SignIn};
use crate::protocol::Edition;
use bytes::Bytes;
use cookies::Cookies;
use http_body_util::BodyExt;
use hyper::header::{self as names, HeaderValue};
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};
use outcome::Page;
use std::time::Duration;

const LONGEST_FORM: usize = 64 * 1024;
const FORM_TIMEOUT: Duration = Duration::from_secs(10);

/// One request for a page.
struct Visit<'a> {
    server: &'a ResourceServer,
    sign_in: &'a SignIn,
    edition: &'a Edition,
    /// Below the endpoint's.
    path: &'a str,
    query: Parameters,
    /// For a POST.
    form: Option<Parameters>,
    cookies: Cookies<'a>,
}

/// `path` is that of a page, below the endpoint's.
pub async fn respond(
    server: &ResourceServer,
    edition: &Edition,
    path: &str,
    head: &Parts,
    body: impl hyper::body::Body<Data = Bytes>,
) -> Response {
    let Some(sign_in) = &server.sign_in else {
        return response(
            Page::saying(StatusCode::NOT_FOUND, "There is no such page", NO_PAGES),
            Vec::new(),
        );
    };
    let form = match head.method {
        Method::GET => None,
        Method::POST if is_from_own_page(head, server) => match read_form(body).await {
            Some(form) => Some(form),
            None => return response(Page::unreadable_form(), Vec::new()),
        },
        _ => return response(Page::forged(), Vec::new()),
    };
    let query = Parameters::parse(head.uri.query().unwrap_or(""));
    let cookies = Cookies::of(head, &server.address, &sign_in.signer);
    let mut visit = Visit { server, sign_in, edition, path, query, form, cookies };
    let page = visit.route().await.unwrap_or_else(|early| early);
    response(page, visit.cookies.to_set)
}

impl Visit<'_> {
    /// The error is a page too: one that ends the visit early.
    async fn route(&mut self) -> Result<Page, Page> {
        let parts: Vec<&str> = self.path.split('/').skip(1).collect();
        match parts[..] {
            ["callback"] => self.finish_signing_in().await,
            ["approve", id] => self.approve(id).await,
            ["connect", "callback"] => self.finish_connecting().await,
            ["connect"] | ["connect", _] => self.connect().await,
            _ => Err(Page::not_found()),
        }
    }

    fn url(&self) -> String {
        self.server.address.of_page(self.path)
    }
}

/// A form also has a token. This keeps out one that has leaked, where the browser says enough.
fn is_from_own_page(head: &Parts, server: &ResourceServer) -> bool {
    header(head, names::ORIGIN).is_none_or(|origin| origin == server.address.origin())
        && header(head, "sec-fetch-site").is_none_or(|site| site == "same-origin")
}

async fn read_form(body: impl hyper::body::Body<Data = Bytes>) -> Option<Parameters> {
    let reading = async {
        let (mut body, mut bytes) = (Box::pin(body), Vec::new());
        while let Some(frame) = body.frame().await {
            bytes.extend(frame.ok()?.into_data().unwrap_or_default());
            if bytes.len() > LONGEST_FORM {
                return None;
            }
        }
        Some(Parameters::parse(bytes))
    };
    tokio::time::timeout(FORM_TIMEOUT, reading).await.ok()?
}

fn response(page: Page, cookies: Vec<String>) -> Response {
    let (mut response, own_header) = match page {
        Page::Html(status, markup) => (empty(status).map(|_| Body::whole(markup.into())), None),
        Page::LeadingAway(markup) => (
            empty(StatusCode::OK).map(|_| Body::whole(markup.into())),
            Some((names::CONTENT_SECURITY_POLICY, connect::POLICY.into())),
        ),
        Page::Redirect(url) => (empty(StatusCode::SEE_OTHER), Some((names::LOCATION, url))),
    };
    let headers = response.headers_mut();
    for (name, value) in html::HEADERS {
        headers.insert(name, HeaderValue::from_static(value));
    }
    if let Some((name, Ok(value))) = own_header.map(|(name, text)| (name, text.try_into())) {
        headers.insert(name, value);
    }
    for cookie in cookies.into_iter().filter_map(|text| text.try_into().ok()) {
        headers.append(names::SET_COOKIE, cookie);
    }
    response
}
