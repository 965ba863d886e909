//! Reads history through the `git` command.

mod history;

pub use history::History;

use crate::files::Root;
use crate::work::{Cancelled, Watcher};
use jiff::Timestamp;
use regex::Regex;
use std::cmp::Reverse;
use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdout, Command, Stdio};
use std::sync::LazyLock;

const LONGEST_TEXT: usize = 200;

pub struct Commit {
    pub id: String,
    pub time: Timestamp,
    pub author: String,
    pub subject: String,
    /// Relative to the root, and only those within it.
    pub paths: Vec<String>,
}

#[derive(Default)]
pub struct Range<'a> {
    pub path: &'a str,
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
    pub most: usize,
}

/// A repository's own configuration can name programs to run, and remotes to fetch missing objects
/// from. Neither happens here.
fn git(root: &Root) -> Command {
    let mut command = Command::new("git");
    for variable in
        ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_INDEX_FILE"]
    {
        command.env_remove(variable);
    }
    command
        .envs([
            ("GIT_NO_LAZY_FETCH", "1"),
            ("GIT_ALLOW_PROTOCOL", ""),
            ("GIT_OPTIONAL_LOCKS", "0"),
            ("GIT_FLUSH", "0"),
        ])
        .arg("-C")
        .arg(root.path())
        .args([
            "--no-pager",
            "--literal-pathspecs",
            "-c",
            "core.fsmonitor=false",
            "-c",
            "log.follow=false",
        ])
        .args(["-c", "log.mailmap=false"])
        .stdin(Stdio::null())
        .stderr(Stdio::null());
    command
}

/// The current commit; `None` without git, a repository or a commit.
pub fn head(root: &Root) -> Option<String> {
    let output = git(root).args(["rev-parse", "--verify", "--quiet", "HEAD"]).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}

/// The commits in a range, newest first and merges aside; `None` where git fails.
pub fn log(
    root: &Root,
    range: &Range,
    watcher: &dyn Watcher,
) -> Result<Option<Vec<Commit>>, Cancelled> {
    let mut command = git(root);
    command
        .args(["log", "-z", "--name-only", "--relative", "--root", "--no-merges", "--no-renames"])
        .args(["--no-color", "--no-show-signature", "--no-ext-diff", "--no-textconv"])
        .arg("--encoding=UTF-8")
        // No path is empty, so an empty field starts a commit.
        .arg("--format=%x00%H %ct %an%n%s");
    let mut input = String::new();
    if range.since.is_none() && range.until.is_none() {
        command.arg(format!("--max-count={}", range.most)).arg("HEAD");
    } else {
        let Some(ids) = ids_in_period(root, range, watcher)? else { return Ok(None) };
        // Without any id, git would show `HEAD`.
        if ids.is_empty() {
            return Ok(Some(Vec::new()));
        }
        command.args(["--no-walk=unsorted", "--stdin"]);
        input = ids.join("\n");
    }
    limit_to_path(&mut command, root, range.path);
    run(command, &input, |output| parse(output, watcher))
}

/// The latest commits of a period, from the whole history. Git's own `--since` stops at the first
/// older commit, and so loses the newer ones behind it; `--since-as-filter` needs git 2.37.
fn ids_in_period(
    root: &Root,
    range: &Range,
    watcher: &dyn Watcher,
) -> Result<Option<Vec<String>>, Cancelled> {
    let period = range.since.unwrap_or(Timestamp::MIN)..=range.until.unwrap_or(Timestamp::MAX);
    let mut command = git(root);
    command.args(["rev-list", "--timestamp", "--no-merges", "HEAD"]);
    limit_to_path(&mut command, root, range.path);
    run(command, "", |output| {
        let mut found = Vec::new();
        for line in output.lines().map_while(Result::ok) {
            watcher.check()?;
            let Some((seconds, id)) = line.split_once(' ') else { continue };
            let time = parse_time(seconds);
            if period.contains(&time) {
                found.push((time, id.to_owned()));
            }
        }
        found.sort_by_key(|(time, _)| Reverse(*time));
        Ok(found.into_iter().take(range.most).map(|(_, id)| id).collect())
    })
}

fn limit_to_path(command: &mut Command, root: &Root, path: &str) {
    command.arg("--");
    // Naming a path makes git compare each commit twice, so the top of a repository goes unnamed.
    if !path.is_empty() || !root.path().join(".git").exists() {
        command.arg(format!("./{path}"));
    }
}

/// What `read` makes of the command's output; `None` where the command fails.
fn run<T>(
    mut command: Command,
    input: &str,
    read: impl FnOnce(BufReader<ChildStdout>) -> Result<T, Cancelled>,
) -> Result<Option<T>, Cancelled> {
    let Ok(mut child) = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn() else {
        return Ok(None);
    };
    // Git reads all its input before it prints, so neither side waits for the other.
    let was_sent = child.stdin.take().is_some_and(|mut to| to.write_all(input.as_bytes()).is_ok());
    let outcome = child.stdout.take().map(|output| read(BufReader::new(output))).transpose();
    if outcome.is_err() {
        let _already_ended = child.kill();
    }
    let succeeded = child.wait().is_ok_and(|status| status.success());
    Ok(outcome?.filter(|_| was_sent && succeeded))
}

fn parse(output: impl BufRead, watcher: &dyn Watcher) -> Result<Vec<Commit>, Cancelled> {
    let mut commits = Vec::<Commit>::new();
    let mut at_header = false;
    for field in output.split(0).map_while(Result::ok) {
        let field = String::from_utf8_lossy(&field);
        if field.is_empty() {
            watcher.check()?;
        } else if at_header {
            commits.push(parse_header(&field));
        } else if let Some(commit) = commits.last_mut() {
            let path =
                field.strip_prefix('\n').filter(|_| commit.paths.is_empty()).unwrap_or(&field);
            commit.paths.push(path.into());
        }
        at_header = field.is_empty();
    }
    Ok(commits)
}

fn parse_header(header: &str) -> Commit {
    let (about, subject) = header.split_once('\n').unwrap_or((header, ""));
    let mut fields = about.splitn(3, ' ');
    let mut next = || fields.next().unwrap_or_default();
    Commit {
        id: next().chars().take(12).collect(),
        time: parse_time(next()),
        author: without_addresses(next()),
        subject: without_addresses(subject),
        paths: Vec::new(),
    }
}

fn parse_time(seconds: &str) -> Timestamp {
    seconds.parse().ok().and_then(|whole| Timestamp::from_second(whole).ok()).unwrap_or_default()
}

/// People put addresses in their names and subjects too.
fn without_addresses(text: &str) -> String {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[^ <>()@]+@[^ <>()@]*[^ <>()@0-9.,][^ <>()@]*").expect("the pattern is valid")
    });
    let text =
        if text.contains('@') { ADDRESS.replace_all(text, "[address]") } else { text.into() };
    text.chars().take(LONGEST_TEXT).collect()
}

impl Commit {
    /// The day of the commit, in UTC.
    pub fn date(&self) -> String {
        self.time.strftime("%F").to_string()
    }
}
