//! `command` as the manifest holds it.

use crate::jinja::{classify, option_before, start_of};
use crate::model::Command;
use crate::tree::Node;
use toolcharter_common::manifest::{self as data, Word, Words};

pub fn command(command: &Command, locals: &[&str]) -> data::Command {
    let template = |node: &Node| classify(node, locals);
    let word = |node: &Node, is_needed| Word {
        template: template(node),
        start: start_of(node),
        is_needed,
    };
    let words = command.words.iter().enumerate().map(|(index, entry)| match entry.is_list() {
        true => Words::Group(entry.items().iter().map(|item| word(item, false)).collect()),
        false => Words::One(word(entry, option_before(&command.words, index).is_some())),
    });
    data::Command {
        program: template(&command.program),
        words: words.collect(),
        folder: command.folder.as_ref().map(template),
        subfolder: command.subfolder.as_ref().map(template),
        stdin: command.stdin.as_ref().map(template),
        env: command.env.iter().map(|(name, value)| (name.to_string(), template(value))).collect(),
        answer: command.answer,
        refusals: command
            .refusals
            .iter()
            .map(|(status, code)| (*status, code.to_string()))
            .collect(),
    }
}
