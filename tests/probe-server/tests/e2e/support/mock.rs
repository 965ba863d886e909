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
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let api = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            received: Arc::default(),
            pause: Arc::default(),
        };
        let format = |(status, body): &(&str, &str)| {
            (!status.is_empty()).then(|| {
                format!(
                    "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                    body.len()
                )
            })
        };
        let (mut answers, received) =
            (answers.iter().map(format).collect::<Vec<_>>().into_iter(), api.received.clone());
        let pause = api.pause.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().map(|stream| BufReader::new(stream.unwrap())) {
                let head = read_head(&mut stream);
                received
                    .lock()
                    .unwrap()
                    .push(Received { body: read_body(&mut stream, &head), head });
                drop(pause.lock());
                let _ = stream
                    .get_mut()
                    .write_all(answers.next().flatten().unwrap_or_default().as_bytes());
            }
        });
        api
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }
}
