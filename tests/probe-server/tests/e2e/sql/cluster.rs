//! A PostgreSQL server that ends with its test.

use crate::support::{Home, Process, eventually, output};
use rustix::process::{Signal, geteuid};
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

pub const PASSWORD: &str = "pw-4c1d/e@9";
pub const ENCODED_PASSWORD: &str = "pw-4c1d%2Fe%409";
/// PostgreSQL does not run as root.
const NOBODY: u32 = 65534;

pub struct Cluster {
    server: Option<Process>,
    pub port: u16,
    pub home: Home,
}

impl Cluster {
    pub fn new() -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut cluster = Self { server: None, port, home: Home::new() };
        if geteuid().is_root() {
            std::os::unix::fs::chown(cluster.home.path(""), Some(NOBODY), None).unwrap();
        }
        cluster.home.write("password", PASSWORD);
        cluster.run("initdb -N -D data -E UTF8 -U shop -A scram-sha-256 --pwfile password");
        cluster.start(&[]);
        cluster
    }

    fn command(&self, line: &str) -> Command {
        let words: Vec<&str> = line.split(' ').collect();
        let mut command = self.home.program(words[0], &words[1..]);
        command.env("PATH", std::env::var_os("PATH").unwrap());
        if geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    pub fn run(&self, line: &str) {
        let (status, printed) = output(self.command(line));
        assert_eq!(status, 0, "{printed}");
    }

    pub fn url(&self) -> String {
        format!("postgres://shop:{ENCODED_PASSWORD}@127.0.0.1:{}/postgres", self.port)
    }

    pub fn connect(&self) -> ::postgres::Client {
        eventually(|| ::postgres::Client::connect(&self.url(), ::postgres::NoTls).ok())
    }

    pub fn start(&mut self, options: &[&str]) {
        let line =
            format!("postgres -F -D data -h 127.0.0.1 -p {} --unix_socket_directories=", self.port);
        let mut command = self.command(&line);
        self.server = Some(Process(command.args(options).stderr(Stdio::null()).spawn().unwrap()));
        self.connect();
    }

    pub fn stop(&mut self) {
        if let Some(mut server) = self.server.take() {
            // It then ends its sessions, without waiting for their clients.
            server.signal(Signal::INT);
            server.exit_code();
        }
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.stop();
    }
}
