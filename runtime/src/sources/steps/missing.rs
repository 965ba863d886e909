//! Finds where a template needs a value that a step's answer lacks.
//!
//! An absent argument, or the answer of a skipped step, is simply left out. An answer that is there
//! and lacks the value means that a lookup found nothing, or that a field is misspelt.

use toolcharter_common::template::{Condition, ITEM, Lookup, Scope, Template, TextTemplate};

/// A twin of a lenient template, which is absent where that would print or compare an absent value.
pub struct Probe(Template);

impl Probe {
    pub fn of_text(text: &TextTemplate) -> Self {
        Self(Template::Text(TextTemplate::new(&text.text, text.reads.clone())))
    }

    pub fn of_condition(Condition(condition): &Condition) -> Self {
        let text = format!("{{% if ({}) %}}{{% endif %}}", condition.expression);
        Self(Template::Text(TextTemplate::new(&text, condition.reads.clone())))
    }

    pub fn lacking(&self, scope: &Scope, has_fetched_items: bool) -> Option<Lookup> {
        lacking(&self.0, scope, has_fetched_items)
    }
}

/// What the first part that is absent for this reason reads of an answer.
pub fn lacking(template: &Template, scope: &Scope, has_fetched_items: bool) -> Option<Lookup> {
    let in_part = |part| lacking(part, scope, has_fetched_items);
    match template {
        Template::List(parts) => return parts.iter().find_map(in_part),
        Template::Object(parts) => return parts.values().find_map(in_part),
        _ => {}
    }
    let reads = template.reads();
    let is_of_an_answer =
        |read: &&Lookup| read.local().is_some_and(|name| name != ITEM || has_fetched_items);
    let (of_answers, others): (Vec<&Lookup>, _) = reads.into_iter().partition(is_of_an_answer);
    let first = of_answers.first()?;
    let has_run = |read: &&Lookup| scope.has(&Lookup { fields: Vec::new(), ..(*read).clone() });
    let has_all = of_answers.iter().all(has_run) && others.iter().all(|read| scope.has(read));
    let culprit = of_answers.iter().find(|read| !scope.has(read)).unwrap_or(first);
    (has_all && scope.fill(template) == Ok(None)).then(|| (*culprit).clone())
}

/// Such as "no `id` in `key`".
pub fn words(lacking: &Lookup, scope: &Scope) -> String {
    let (answer, field) = (lacking.local().unwrap_or_default(), lacking.fields.join("."));
    match in_another_case(lacking, scope) {
        Some(other) => format!("no `{field}` in `{answer}`, only `{other}`"),
        None if field.is_empty() => format!("no such value in `{answer}`"),
        None => format!("no `{field}` in `{answer}`"),
    }
}

/// A database may give a column in another case than the statement's.
fn in_another_case(lacking: &Lookup, scope: &Scope) -> Option<String> {
    let (field, parents) = lacking.fields.split_last()?;
    let parent = scope.value_of(&Lookup { fields: parents.into(), ..lacking.clone() })?;
    let differs_in_case = |key: &&String| *key != field && key.eq_ignore_ascii_case(field);
    parent.as_object()?.keys().find(differs_in_case).cloned()
}
