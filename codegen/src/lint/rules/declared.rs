//! The check that use cases and permissions share.

use crate::lint::Check;
use crate::model::{About, Labelled};
use crate::tree::Text;
use std::collections::HashSet;

pub fn check(
    cx: &mut Check,
    key: &str,
    noun: &str,
    declared: &[Labelled],
    ids: fn(&About) -> &[Text],
) {
    let spec = cx.spec;
    for about in spec.tools.iter().map(|tool| &tool.about).filter(|about| ids(about).is_empty()) {
        cx.report(&about.name, about.name.span, format!("`{}` names no {noun}", about.name))
            .help(format!("add `{key}: [...]`, with ids that `server.yaml` declares"));
    }
    let known: HashSet<&str> = declared.iter().map(|each| &*each.id).collect();
    for about in spec.abouts() {
        for id in ids(about).iter().filter(|id| !known.contains(&***id)) {
            cx.report(&about.name, id.span, format!("the {noun} `{id}` is not declared"))
                .help(format!("add it with one sentence to `{key}` in `server.yaml`"))
                .suggest(id, declared.iter().map(|each| &*each.id));
        }
    }
}
