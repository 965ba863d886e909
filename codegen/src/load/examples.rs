//! Reads a tool's examples, with the requests that they expect and the API's canned answers.

use super::http::is_header_name;
use super::text;
use crate::finding::Findings;
use crate::model::{Example, Server, Tool};
use crate::tree::Node;
use std::collections::BTreeMap;
use toolcharter_common::manifest::{CannedAnswer, ExpectedRequest};

pub fn read(node: &Node, findings: &mut Findings) -> Example {
    let expect = node.get("expect");
    let requests = node.entry("requests").map(|(key, list)| {
        (list.items().iter().map(|each| request(each, findings)).collect(), key.span)
    });
    Example {
        arguments: node.get("arguments").cloned().unwrap_or_else(|| Node::map([]).at(node.span)),
        contains: expect.and_then(|expect| text(expect, "contains")),
        output: expect.and_then(|expect| expect.get("output")).cloned(),
        refusal: expect.and_then(|expect| text(expect, "refusal")),
        requests,
    }
}

/// A scalar as it was typed, so that `007` stays `007`.
fn spelling(node: &Node) -> String {
    node.as_text().map(|text| text.to_string()).unwrap_or_default()
}

fn request(node: &Node, findings: &mut Findings) -> ExpectedRequest {
    let path = text(node, "path");
    if let Some(path) = &path
        && (!path.starts_with('/') || path.contains(['?', '#']))
    {
        let finding = findings.malformed(path.span, "this is no path");
        finding.help("start with `/`, after the API's address, and put parameters under `query`");
    }
    let values = |node: &Node| node.one_or_many().iter().map(spelling).collect();
    let query =
        node.entries_at("query").iter().map(|(name, each)| (name.to_string(), values(each)));
    ExpectedRequest {
        method: node.str_at("method").unwrap_or_default().into(),
        path: path.unwrap_or_default().to_string(),
        query: query.collect(),
        headers: headers(node, findings),
        body: node.get("body").map(Node::to_value),
        answer: answer(node.get("answer").unwrap_or(&Node::map([])), findings),
    }
}

fn answer(node: &Node, findings: &mut Findings) -> CannedAnswer {
    let status = node.get("status").map_or(200, |status| {
        let number = status.as_number().and_then(|number| number.as_u64()?.try_into().ok());
        number.filter(|number| (200..600).contains(number)).unwrap_or_else(|| {
            findings.malformed(status.span, "a status is a number from 200 to 599");
            200
        })
    });
    let mut headers = headers(node, findings);
    let body = node.get("body").map(|body| match body.as_str() {
        Some(text) => (text.to_owned(), "text/plain; charset=utf-8"),
        None => (body.to_json(), "application/json"),
    });
    if let Some((_, media_type)) = &body {
        headers.entry("content-type".into()).or_insert((*media_type).into());
    }
    CannedAnswer { status, headers, body: body.map(|(body, _)| body).unwrap_or_default() }
}

/// With their names in lower case.
fn headers(node: &Node, findings: &mut Findings) -> BTreeMap<String, String> {
    let mut all = BTreeMap::new();
    for (name, value) in node.entries_at("headers") {
        let text = spelling(value).trim().to_owned();
        if !is_header_name(name) {
            findings.malformed(name.span, format!("`{name}` cannot be the name of a header"));
        } else if text.contains(|character: char| character.is_control() && character != '\t') {
            findings.malformed(value.span, "a header is one line of text");
        }
        all.insert(name.to_ascii_lowercase(), text);
    }
    all
}

/// Only requests can be canned, and such an example must reach nothing real.
pub fn check(tool: &Tool, server: Option<&Server>, findings: &mut Findings) {
    for (_, span) in tool.examples.iter().filter_map(|example| example.requests.as_ref()) {
        if let Some(step) = tool.all_steps().find(|step| step.action.http().is_none()) {
            let message =
                "this tool runs a statement or a command, which no example can stand in for";
            let finding = findings.malformed(*span, message);
            finding.help(format!("remove `requests`; `test` then really runs `{}`", step.name));
        } else if server.is_some_and(|server| server.api.is_none()) {
            let finding = findings.malformed(*span, "there is no API to expect requests of");
            finding.help("add `api` to `server.yaml`, or remove `requests`");
        }
    }
}
