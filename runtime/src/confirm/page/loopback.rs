//! Just enough HTTP for a browser on this machine, so that a server on stdio needs no HTTP stack.

use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

const LONGEST_REQUEST: usize = 64 * 1024;
/// For a request, and again for its answer.
const TIMEOUT: Duration = Duration::from_secs(10);

/// One request, and the connection that it came on.
pub struct LoopbackRequest {
    stream: TcpStream,
    pub method: String,
    /// The path and the query.
    pub target: String,
    pub host: Option<String>,
    pub origin: Option<String>,
    pub body: Vec<u8>,
}

impl LoopbackRequest {
    /// `None` for one that is malformed, too long or too slow.
    pub async fn read(mut stream: TcpStream) -> Option<Self> {
        let mut received = Vec::with_capacity(4096);
        let reading = async move {
            while received.len() <= LONGEST_REQUEST
                && stream.read_buf(&mut received).await.ok()? > 0
            {
                let mut headers = [httparse::EMPTY_HEADER; 64];
                let mut head = httparse::Request::new(&mut headers);
                let httparse::Status::Complete(head_length) = head.parse(&received).ok()? else {
                    continue;
                };
                let header = |name: &str| {
                    let found =
                        head.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
                    found.map(|header| String::from_utf8_lossy(header.value).into_owned())
                };
                let length = header("content-length").and_then(|length| length.parse().ok());
                let Some(body) = received[head_length..].get(..length.unwrap_or(0)) else {
                    continue;
                };
                return Some(Self {
                    stream,
                    method: head.method?.into(),
                    target: head.path?.into(),
                    host: header("host"),
                    origin: header("origin"),
                    body: body.into(),
                });
            }
            None
        };
        timeout(TIMEOUT, reading).await.ok()?
    }

    /// A browser that has gone needs no report.
    pub async fn answer(mut self, status: &str, page: &str) {
        let mut response =
            format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n", page.len());
        for (name, value) in super::html::HEADERS {
            response.extend([name, ": ", value, "\r\n"]);
        }
        response.extend(["\r\n", page]);
        let _ = timeout(TIMEOUT, self.stream.write_all(response.as_bytes())).await;
    }
}
