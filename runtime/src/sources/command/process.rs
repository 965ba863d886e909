//! Feeds a program and reads it at the same time, within bounds.

use crate::platform::{Tether, spawn_tethered};
use crate::util::unless;
use std::future::pending;
use std::io;
use std::process::Stdio;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStderr, Command};

/// At least this much of the end of stderr is kept.
const KEPT_OF_STDERR: usize = 64 << 10;

/// Dropping it ends the program, and all that it has started.
pub struct Running {
    child: Child,
    input: String,
    _tether: Tether,
}

/// What becomes of a program that prints too much.
#[derive(PartialEq)]
pub enum Overflow {
    Stop,
    Discard,
}

#[derive(Default)]
pub struct Ended {
    /// `None` after a signal.
    pub status: Option<i32>,
    /// `None` where it was too long.
    pub stdout: Option<Vec<u8>>,
    pub stderr: Vec<u8>,
    /// Whether `stderr` has lost its start.
    pub is_stderr_cut: bool,
}

impl Running {
    pub fn start(mut command: Command, input: Option<String>) -> io::Result<Self> {
        command.stdin(if input.is_some() { Stdio::piped() } else { Stdio::null() });
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let (child, tether) = spawn_tethered(command)?;
        Ok(Self { child, input: input.unwrap_or_default(), _tether: tether })
    }

    /// `None` where it was stopped for printing more than `most_bytes`.
    pub async fn finish(
        mut self,
        most_bytes: usize,
        overflow: Overflow,
    ) -> io::Result<Option<Ended>> {
        let (stdin, child) = (self.child.stdin.take(), &mut self.child);
        let (Some(mut stdout), Some(mut stderr)) = (child.stdout.take(), child.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let mut ended = Ended::default();
        let feeding = async {
            if let Some(mut stdin) = stdin {
                // A program need not read its input.
                let _ = stdin.write_all(self.input.as_bytes()).await;
            }
            pending::<()>().await;
        };
        let listening = async {
            ended.read_stderr(&mut stderr).await;
            pending::<()>().await;
        };
        let reading = async {
            let mut printed = Vec::new();
            (&mut stdout)
                .take((most_bytes as u64).saturating_add(1))
                .read_to_end(&mut printed)
                .await?;
            let printed = Some(printed).filter(|printed| printed.len() <= most_bytes);
            if printed.is_none() && overflow == Overflow::Stop {
                return Ok(None);
            }
            tokio::io::copy(&mut stdout, &mut tokio::io::sink()).await?;
            io::Result::Ok(Some((child.wait().await?.code(), printed)))
        };
        let read = unless(feeding, unless(listening, reading)).await.flatten();
        let Some((status, stdout)) = read.transpose()?.flatten() else { return Ok(None) };
        ended.read_stderr(&mut stderr).await;
        Ok(Some(Ended { status, stdout, ..ended }))
    }
}

impl Ended {
    async fn read_stderr(&mut self, stream: &mut ChildStderr) {
        self.stderr.reserve(4096);
        while let Ok(1..) = stream.read_buf(&mut self.stderr).await {
            if self.stderr.len() > 2 * KEPT_OF_STDERR {
                self.stderr.drain(..self.stderr.len() - KEPT_OF_STDERR);
                self.is_stderr_cut = true;
            }
            // A flood here must not use up the task's turn before stdout is read.
            tokio::task::yield_now().await;
        }
    }
}
