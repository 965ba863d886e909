//! Reads and checks `command:`.

use super::templates::{RULE, Visible};
use super::{only_reads, text};
use crate::finding::Findings;
use crate::jinja::{self, option_before, reads_only_settings};
use crate::model::Command;
use crate::tree::{Node, Text};
use serde_json::{Map, Value};
use toolcharter_common::manifest::Printed;
use toolcharter_common::template::Scope;

/// Variables that choose which code a program runs. A `*` stands for any ending.
const STEERING: &str = "PATH PATHEXT COMSPEC SHELL HOME XDG_CONFIG_* LD_* DYLD_* LIBPATH SHLIB_PATH \
    GCONV_PATH GLIBC_TUNABLES BASH_ENV BASH_FUNC_* ENV IFS PS4 SHELLOPTS ZDOTDIR EDITOR VISUAL PAGER \
    PYTHONPATH PYTHONHOME PYTHONSTARTUP PYTHONWARNINGS NODE_OPTIONS NODE_PATH PERL5* PERLLIB \
    RUBYLIB RUBYOPT CLASSPATH JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS DOTNET_STARTUP_HOOKS \
    GIT_SSH* GIT_EXEC_PATH GIT_CONFIG* GIT_ASKPASS GIT_EDITOR GIT_PAGER GIT_EXTERNAL_DIFF";

pub fn read(node: &Node, findings: &mut Findings) -> Option<Command> {
    let run = node.get("run")?;
    let Some((program, words)) = run.items().split_first().filter(|(first, _)| is_a_word(first))
    else {
        findings
            .malformed(run.span, "`run` does not begin with a program")
            .help("write a list such as `[git, status]`");
        return None;
    };
    let (folder, subfolder) = text(node, "folder").map(|all| folder(&all, findings)).unzip();
    let refusals = node.entries_at("refusals").iter();
    let command = Command {
        only_reads: only_reads(node, "command", findings),
        program: program.clone(),
        words: words.to_vec(),
        folder,
        subfolder: subfolder.flatten(),
        stdin: node.get("stdin").filter(|stdin| !stdin.is_null()).cloned(),
        env: node.entries_at("env").to_vec(),
        answer: match node.str_at("answer") {
            Some("lines") => Printed::Lines,
            Some("json") => Printed::Json,
            _ => Printed::Text,
        },
        refusals: refusals.filter_map(|each| refusal(each, findings)).collect(),
    };
    check_program(&command, findings);
    command.env.iter().for_each(|variable| check_variable(variable, findings));
    Some(command)
}

fn is_a_word(node: &Node) -> bool {
    node.as_str().is_some_and(|word| !word.trim().is_empty())
}

/// The part that the settings decide, and the path within it that a call does.
fn folder(whole: &Text, findings: &mut Findings) -> (Node, Option<Node>) {
    let part = |source: &str| Node::from(source).at(whole.span);
    if reads_only_settings(&part(whole)) {
        return (part(whole), None);
    }
    // A slash within a tag leaves a start that does not parse.
    let is_fixed = |start: &str| {
        !start.is_empty() && jinja::uses(start, &[]).is_ok() && reads_only_settings(&part(start))
    };
    let Some((slash, _)) = whole.rmatch_indices('/').find(|(at, _)| is_fixed(&whole[..*at])) else {
        findings
            .error(RULE, whole.span, "a caller could lead this folder anywhere")
            .help("begin with a setting, as in `\"{{ settings.root }}/{{ project }}\"`");
        return (part(whole), None);
    };
    (part(&whole[..slash]), Some(part(&whole[slash + 1..])))
}

fn refusal((status, code): &(Text, Node), findings: &mut Findings) -> Option<(i32, Text)> {
    let number = status.parse().ok().filter(|number| *number > 0);
    if number.is_none() {
        findings
            .malformed(status.span, format!("`{status}` is not the exit status of a failure"))
            .help("write a whole number from 1 up");
    }
    Some((number?, code.as_text()?))
}

fn check_program(command: &Command, findings: &mut Findings) {
    let program = command.program.as_str().unwrap_or("");
    if !reads_only_settings(&command.program) {
        findings
            .error(RULE, command.span(), "the program may depend on settings only")
            .help("a caller must not choose what runs; write a tool for each program");
    } else if program.contains(' ') && !program.contains(['/', '\\', '{']) {
        findings
            .malformed(command.span(), format!("no shell splits `{program}` into words"))
            .help(format!("write `[{}]`", Vec::from_iter(program.split_whitespace()).join(", ")));
    }
}

fn check_variable((name, value): &(Text, Node), findings: &mut Findings) {
    let upper = name.to_ascii_uppercase();
    let is_it = |known: &str| {
        known.strip_suffix('*').map_or(upper == known, |start| upper.starts_with(start))
    };
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c)) {
        findings
            .malformed(name.span, format!("`{name}` cannot name a variable"))
            .help("use letters, digits and `_`");
    } else if STEERING.split_whitespace().any(is_it) && !reads_only_settings(value) {
        findings
            .error(RULE, value.span, format!("`{name}` may depend on settings only"))
            .help("it decides which code runs, so a caller must not choose it");
    }
}

/// `always_given` says whether an argument has a value in every call.
pub fn check(
    command: &Command,
    visible: Visible,
    always_given: &dyn Fn(&str) -> bool,
    findings: &mut Findings,
) {
    for part in command.shown_parts() {
        Visible { secrets: false, ..visible }.check_all(part, findings);
    }
    for part in command.hidden_parts() {
        Visible { secrets: true, ..visible }.check_all(part, findings);
    }
    for (index, word) in command.words.iter().enumerate() {
        if may_be_absent(word, visible, always_given)
            && let Some(option) = option_before(&command.words, index)
        {
            let source = word.as_str().unwrap_or("");
            findings
                .error(RULE, word.span, format!("without this optional word, `{option}` would take the next"))
                .help(format!(
                    "write `[{option}, \"{source}\"]` to drop both; or `[\"{source}\"]`, if `{option}` takes no value"
                ));
        }
    }
}

/// Tries the word with only what every call has, since it may have a default of its own.
fn may_be_absent(word: &Node, visible: Visible, always_given: &dyn Fn(&str) -> bool) -> bool {
    let is_set = |name: &str| {
        let mut settings = visible.server.iter().flat_map(|server| &server.settings);
        !settings.any(|(_, own)| own.name == name && own.optional && own.default.is_none())
    };
    let template = jinja::classify(word, visible.locals);
    let (mut arguments, mut settings, mut lacks_one) = (Map::new(), Map::new(), false);
    for read in template.reads() {
        let (name, given) = match (read.argument(), read.setting(), read.local()) {
            (Some(name), ..) => (name, always_given(name).then_some(&mut arguments)),
            (_, Some(name), _) => (name, is_set(name).then_some(&mut settings)),
            (.., Some(name)) => (name, Some(&mut arguments)),
            _ => continue,
        };
        lacks_one |= given.is_none();
        given.map(|given| given.insert(name.into(), "1".into()));
    }
    lacks_one && Scope::new(&Value::from(arguments), &settings.into()).fill(&template) == Ok(None)
}
