//! An API that gives prepared answers, and records what it was sent.

use super::web::{read_body, read_head};
use std::io::{BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

pub struct Api {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
    /// While a test holds it, requests are received but not answered.
    pub pause: Arc<Mutex<()>>,
}

#[derive(Clone, Debug)]
pub struct Received {
    pub head: Vec<String>,
    pub body: String,
}

impl Api {
    /// Each answer is a status with any headers, and a body. An empty status hangs up.
    pub fn start(answers: &[(&str, &str)]) -> Self {
        let owned = |(status, body): &(&str, &str)| (status.to_string(), body.as_bytes().to_vec());
        Self::start_with_bytes(answers.iter().map(owned).collect())
    }

    pub fn start_with_bytes(answers: Vec<(String, Vec<u8>)>) -> Self {
        let mut answers = answers.into_iter();
        Self::answering(move |_| answers.next().unwrap_or_default())
    }

    pub fn answering(
        mut answer: impl FnMut(&Received) -> (String, Vec<u8>) + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let api = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            received: Arc::default(),
            pause: Arc::default(),
        };
        let (received, pause) = (api.received.clone(), api.pause.clone());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().map(|stream| BufReader::new(stream.unwrap())) {
                let head = read_head(&mut stream);
                // A server that is killed may have connected and sent nothing.
                if head.is_empty() {
                    continue;
                }
                let request = Received { body: read_body(&mut stream, &head), head };
                received.lock().unwrap().push(request.clone());
                drop(pause.lock());
                let (status, body) = answer(&request);
                if !status.is_empty() {
                    let length = body.len();
                    let head = format!(
                        "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n"
                    );
                    let _ = stream.get_mut().write_all(&[head.as_bytes(), &body].concat());
                }
            }
        });
        api
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }
}
