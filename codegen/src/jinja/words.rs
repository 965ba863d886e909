//! What the templates of a command line are to its program.

use super::openings::openings;
use super::reads;
use crate::tree::Node;
use toolcharter_common::manifest::{END_OF_OPTIONS, Start, is_open_option};
use toolcharter_common::template::Variable;

/// Whether nothing but the spec and the settings decide its value.
pub fn reads_only_settings(node: &Node) -> bool {
    let mut only_settings = true;
    node.for_each_string(&mut |source, _| {
        only_settings &= reads(source, &[])
            .iter()
            .all(|read| matches!(read.variable, Variable::Setting(_) | Variable::AllSettings));
    });
    only_settings
}

pub fn start_of(word: &Node) -> Start {
    match word.as_str().and_then(openings) {
        _ if reads_only_settings(word) => Start::Own(Vec::new()),
        Some(all) => {
            Start::Own(all.into_iter().filter(|own| own.goes_on).map(|own| own.text).collect())
        }
        None => Start::Value,
    }
}

/// The literal option whose value the entry at `index` of `words` may be. A list is none, nor is
/// a word that the spec begins as an option.
pub fn option_before(words: &[Node], index: usize) -> Option<&str> {
    let option = words[index.checked_sub(1)?].as_str()?;
    let is_an_option = openings(words[index].as_str()?)
        .is_some_and(|all| all.iter().all(|own| own.text.starts_with('-')));
    let has_ended = || words[..index].iter().any(|word| word.as_str() == Some(END_OF_OPTIONS));
    (is_open_option(option) && !option.contains('{') && !is_an_option && !has_ended())
        .then_some(option)
}
