//! The least that answers a call which is bound to an API: it forwards the API's answer unread, as
//! text and as structure, on stdio. Takes: HOST:PORT

use serde::Deserialize;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Deserialize)]
struct Request {
    id: u64,
    params: Params,
}

#[derive(Deserialize)]
struct Params {
    arguments: Option<Arguments>,
}

#[derive(Deserialize)]
struct Arguments {
    count: u64,
}

fn get(api: &mut BufReader<TcpStream>, count: u64, body: &mut Vec<u8>) -> Result<()> {
    let request = format!("GET /records?count={count} HTTP/1.1\r\nHost: localhost\r\n\r\n");
    api.get_mut().write_all(request.as_bytes())?;
    let mut line = String::new();
    while api.read_line(&mut line)? > "\r\n".len() {
        if let Some(length) = line.strip_prefix("Content-Length: ") {
            body.resize(length.trim().parse()?, 0);
        }
        line.clear();
    }
    Ok(api.read_exact(body)?)
}

fn main() -> Result<()> {
    let address = std::env::args().nth(1).ok_or("usage: floor-forwarder HOST:PORT")?;
    let mut api = BufReader::new(TcpStream::connect(address)?);
    let (mut body, mut out) = (Vec::new(), Vec::new());
    for line in std::io::stdin().lines() {
        let Request { id, params } = serde_json::from_str(&line?)?;
        write!(out, r#"{{"jsonrpc":"2.0","id":{id},"result":"#)?;
        match params.arguments {
            Some(Arguments { count }) => {
                get(&mut api, count, &mut body)?;
                let answer = str::from_utf8(&body)?;
                out.extend_from_slice(br#"{"content":[{"type":"text","text":"#);
                serde_json::to_writer(&mut out, answer)?;
                write!(out, r#"}}],"structuredContent":{answer}}}"#)?;
            }
            None => out.extend_from_slice(br#"{"tools":[{"name":"a","inputSchema":{}}]}"#),
        }
        out.extend_from_slice(b"}\n");
        std::io::stdout().write_all(&out)?;
        out.clear();
    }
    Ok(())
}
