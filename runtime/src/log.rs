//! The log on stderr. It holds names, outcomes, codes and durations, and never a value.

use std::fmt;
use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::{Duration, Instant, SystemTime};
use toolcharter_common::text::one_line;

/// In the order of [`LEVELS`].
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Error,
    Warn,
    Info,
    Debug,
    Trace,
}

pub const LEVELS: [&str; 5] = ["error", "warn", "info", "debug", "trace"];

static THRESHOLD: AtomicU8 = AtomicU8::new(Level::Info as u8);
static UNWRITTEN: AtomicUsize = AtomicUsize::new(0);
static DROPPED: AtomicUsize = AtomicUsize::new(0);

pub fn set_level(name: &str) {
    if let Some(level) = LEVELS.iter().position(|known| *known == name) {
        THRESHOLD.store(level as u8, Relaxed);
    }
}

pub fn enabled(level: Level) -> bool {
    level as u8 <= THRESHOLD.load(Relaxed)
}

pub fn write(level: Level, event: fmt::Arguments) {
    if !enabled(level) {
        return;
    }
    let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    let line = format!(
        "time={time:.3} level={} {}\n",
        LEVELS[level as usize],
        one_line(&event.to_string())
    );
    UNWRITTEN.fetch_add(1, Relaxed);
    if writer().try_send(line).is_err() {
        UNWRITTEN.fetch_sub(1, Relaxed);
        DROPPED.fetch_add(1, Relaxed);
    }
}

/// A thread of its own writes, so that a host that never reads stderr cannot stall the server.
fn writer() -> &'static SyncSender<String> {
    static WRITER: OnceLock<SyncSender<String>> = OnceLock::new();
    WRITER.get_or_init(|| {
        let (sender, lines) = sync_channel::<String>(4096);
        let drain = move || {
            for mut line in lines {
                if let dropped @ 1.. = DROPPED.swap(0, Relaxed) {
                    line.push_str(&format!("level=warn event=log_overflow dropped={dropped}\n"));
                }
                let _ = std::io::stderr().write_all(line.as_bytes());
                UNWRITTEN.fetch_sub(1, Relaxed);
            }
        };
        let _ = std::thread::Builder::new().name("log".into()).spawn(drain);
        sender
    })
}

/// Waits briefly for the log to be written.
pub fn flush() {
    let began = Instant::now();
    while UNWRITTEN.load(Relaxed) > 0 && began.elapsed() < Duration::from_millis(300) {
        std::thread::sleep(Duration::from_micros(200));
    }
}

/// Logs where a panic happened, in place of its message, which may quote an argument.
pub fn hide_panic_messages() {
    std::panic::set_hook(Box::new(|panic| match panic.location() {
        Some(place) => write(Level::Error, format_args!("event=panic at={place}")),
        None => write(Level::Error, format_args!("event=panic")),
    }));
}
