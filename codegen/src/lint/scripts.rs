//! Finds the part of a command that a caller decides and a program would run as code.

use crate::jinja::{lone_path, reads_only_settings};
use crate::model::Command;
use crate::tree::Node;

/// Each field is a list of words.
struct Interpreter {
    names: &'static str,
    /// The options whose value is a script, or names one.
    script: &'static str,
    /// The other options that take the next word.
    valued: &'static str,
    after: AfterScript,
}

/// What the words after a script are.
#[derive(PartialEq)]
enum AfterScript {
    Data,
    /// They may give further scripts.
    Options,
    MoreScript,
}

use AfterScript::{Data, MoreScript, Options};

const fn interpreter(
    names: &'static str,
    script: &'static str,
    valued: &'static str,
    after: AfterScript,
) -> Interpreter {
    Interpreter { names, script, valued, after }
}

const INTERPRETERS: &[Interpreter] = &[
    interpreter(
        "sh ash bash dash ksh mksh zsh csh tcsh fish",
        "-c --command",
        "-o -O --rcfile",
        Data,
    ),
    interpreter("su runuser script flock", "-c --command", "", Options),
    interpreter("python pypy py", "-c -m", "-W -X", Data),
    interpreter(
        "node nodejs bun deno",
        "-e -p --eval --print eval run",
        "-r --require --import --input-type",
        Options,
    ),
    interpreter("perl", "-e -E", "-I", Options),
    interpreter("ruby lua luajit rscript osascript julia", "-e --eval", "-I -r -l", Options),
    interpreter("php", "-r -f", "-d -c", Options),
    interpreter("awk gawk mawk nawk", "-e -f --source --file", "-F -v", Options),
    interpreter("sed", "-e -f --expression --file", "", Options),
    interpreter(
        "pwsh powershell",
        "-Command -command -c -EncodedCommand",
        "-ExecutionPolicy",
        MoreScript,
    ),
    interpreter("cmd", "/c /C /k /K", "", MoreScript),
];

/// Programs whose first operand is another program, or for `timeout` the second.
const LAUNCHERS: &str = "env sudo doas nice nohup setsid stdbuf time timeout xargs busybox npx uvx";
/// Programs that may have another somewhere among their words.
const CARRIERS: &str = "docker podman kubectl find chroot uv poetry conda";
/// Programs that hand their words to a shell.
const RELAYS: &str = "ssh watch";

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

fn spelling(word: &Node) -> &str {
    word.as_str().unwrap_or("")
}

fn is_chosen(word: &Node) -> bool {
    !reads_only_settings(word)
}

/// `python` of `/usr/bin/python3.12`, and of `{{ settings.python }}`.
fn name_of(word: &Node) -> String {
    let setting = lone_path(spelling(word)).and_then(|mut path| path.pop());
    let path = setting.as_deref().unwrap_or(spelling(word)).to_ascii_lowercase();
    let file = path.rsplit(['/', '\\']).next().unwrap_or("").trim_end_matches(".exe");
    file.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').into()
}

/// That part, and the name of the program that would run it.
pub fn chosen_code(command: &Command) -> Option<(&Node, String)> {
    let line: Vec<&Node> = command.line().collect();
    let first = name_of(&command.program);
    let reach = if has(LAUNCHERS, &first) || has(CARRIERS, &first) { line.len() } else { 1 };
    for (index, word) in line[..reach].iter().enumerate().filter(|(_, word)| !is_chosen(word)) {
        let (name, rest) = (name_of(word), &line[index + 1..]);
        if let Some(known) = INTERPRETERS.iter().find(|known| has(known.names, &name)) {
            return Some((known.chosen_script(rest, command.stdin.as_ref())?, name));
        }
        let found = match &*name {
            name if has(RELAYS, name) => rest.iter().copied().find(|word| is_chosen(word)),
            name if has(LAUNCHERS, name) => chosen_program(rest, usize::from(name == "timeout")),
            _ => None,
        };
        if let Some(found) = found {
            return Some((found, name));
        }
    }
    None
}

fn chosen_program<'a>(words: &[&'a Node], operands_before: usize) -> Option<&'a Node> {
    let is_operand = |word: &&Node| {
        let own = spelling(word).split('{').next().unwrap_or("");
        !own.starts_with('-') && !own.contains('=')
    };
    let operands = words.iter().copied().filter(is_operand).skip(operands_before);
    // A number is an option's value.
    operands
        .into_iter()
        .find(|word| spelling(word).parse::<f64>().is_err())
        .filter(|word| is_chosen(word))
}

impl Interpreter {
    /// Whether `option` is one of those that give a script, alone or among others as in `-ec`.
    fn gives_script(&self, option: &str) -> bool {
        let letters = option.strip_prefix('-').filter(|rest| !rest.starts_with('-'));
        let mut letters =
            letters.filter(|_| self.after != MoreScript).into_iter().flat_map(str::chars);
        has(self.script, option.trim_end_matches('='))
            || letters.any(|letter| has(self.script, &format!("-{letter}")))
    }

    fn chosen_script<'a>(&self, words: &[&'a Node], stdin: Option<&'a Node>) -> Option<&'a Node> {
        let mut words = words.iter().copied();
        let (mut has_script, mut is_script_next) = (false, false);
        while let Some(word) = words.next() {
            let own = spelling(word).split('{').next().unwrap_or("");
            let is_option =
                own.starts_with('-') || self.after == MoreScript && own.starts_with('/');
            if own == "-" || own == "/dev/stdin" || own == "-s" && self.after == Data {
                break;
            } else if !is_script_next && has(self.valued, own) {
                // The value is the next word, unless it is joined to the option.
                if own == spelling(word) {
                    words.next();
                }
            } else if !is_script_next && self.gives_script(own) {
                if is_chosen(word) {
                    return Some(word);
                }
                is_script_next = true;
            } else if !is_option && (is_script_next || !has_script) {
                if is_chosen(word) {
                    return Some(word);
                }
                match self.after {
                    MoreScript => return words.find(|word| is_chosen(word)),
                    Options if is_script_next => (has_script, is_script_next) = (true, false),
                    _ => return None,
                }
            }
        }
        stdin.filter(|stdin| !has_script && is_chosen(stdin))
    }
}
