//! The least that answers the benchmark: parse, call, write. It checks nothing, and is no MCP server.

use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::io::{BufRead, BufReader, Write};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Deserialize)]
struct Request<'a> {
    #[serde(borrow)]
    id: &'a RawValue,
    params: Params,
}

#[derive(Deserialize)]
struct Params {
    arguments: Option<SearchInput>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Fast,
    Balanced,
    Thorough,
}

#[derive(Deserialize)]
struct SearchInput {
    query: String,
    limit: Option<i64>,
    mode: Mode,
    #[expect(dead_code)]
    tags: Option<Vec<String>>,
}

#[derive(Serialize)]
struct SearchOutput {
    query: String,
    count: i64,
    mode: Mode,
}

/// Takes a request with arguments for a call of `search`, and any other for `tools/list`.
fn answer(request: &[u8], tools: &[u8], out: &mut Vec<u8>) -> Result<()> {
    let Request { id, params } = serde_json::from_slice(request)?;
    write!(out, r#"{{"jsonrpc":"2.0","id":{id},"result":"#)?;
    match params.arguments {
        Some(SearchInput { query, limit, mode, .. }) => {
            let output = SearchOutput { query, count: limit.unwrap_or(10), mode };
            let output = serde_json::to_string(&output)?;
            out.extend_from_slice(br#"{"content":[{"type":"text","text":"#);
            serde_json::to_writer(&mut *out, &output)?;
            write!(out, r#"}}],"structuredContent":{output}}}"#)?;
        }
        None => out.extend_from_slice(tools),
    }
    out.extend_from_slice(b"}\n");
    Ok(())
}

fn serve_stdio(tools: &[u8]) -> Result<()> {
    let mut input = BufReader::with_capacity(64 * 1024, std::io::stdin());
    let (mut line, mut out) = (Vec::new(), Vec::new());
    while input.read_until(b'\n', &mut line)? > 0 {
        answer(&line, tools, &mut out)?;
        line.clear();
        if input.buffer().is_empty() {
            std::io::stdout().write_all(&out)?;
            out.clear();
        }
    }
    Ok(())
}

async fn serve_http(tools: &'static [u8], port: u16) -> Result<()> {
    let respond = move |request: hyper::Request<Incoming>| async move {
        let mut out = Vec::with_capacity(256);
        answer(&request.into_body().collect().await?.to_bytes(), tools, &mut out)?;
        let response = hyper::Response::builder().header("content-type", "application/json");
        Result::Ok(response.body(Full::new(Bytes::from(out)))?)
    };
    let listener = tokio::net::TcpListener::bind(("127.0.0.1", port)).await?;
    loop {
        let (stream, _) = listener.accept().await?;
        stream.set_nodelay(true)?;
        let stream = TokioIo::new(stream);
        tokio::spawn(http1::Builder::new().serve_connection(stream, service_fn(respond)));
    }
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let list = arguments.next().ok_or("usage: floor-server LIST_RESULT.json [PORT]")?;
    let tools = std::fs::read(list)?.leak();
    match arguments.next() {
        None => serve_stdio(tools),
        Some(port) => {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
            runtime.block_on(serve_http(tools, port.parse()?))
        }
    }
}
