//! A notice in plain text: short for a host's form, and whole for a terminal.
//!
//! A host may show only the first two or three lines, and cut each at the screen's width. So what
//! matters most comes first, in the text and in each line.

use super::Notice;
use super::field::Field;
use crate::call::{Wording, WriteCount};
use std::iter::once;
use toolcharter_common::text::{counted, one_line};

/// In characters, as are the next three.
const LONGEST_QUESTION: usize = 240;
/// For the arguments that follow a bare title.
const LONGEST_SUBJECT: usize = 80;
const LONGEST_IN_A_FORM: usize = 200;
/// A longer value gets its size, and a longer list a line for each item.
pub const SHORT_VALUE: usize = 100;
const MOST_FIELDS_IN_A_FORM: usize = 24;
/// A small terminal, in lines and columns.
const SCREEN: (usize, usize) = (20, 80);

const HOW_TO_SEE_ALL: &str =
    "Some of this is shortened. Close the form without an answer to get a command that shows all.";

/// A heading, and what stands under it.
pub type Section = (&'static str, Vec<Field>);

impl Notice {
    /// What would happen, for the model.
    pub fn summary(&self) -> String {
        format!("{} {}", self.short_question(), self.side_effects.join(" ")).trim_end().into()
    }

    /// For the person.
    pub fn text(&self) -> Wording {
        let sections = self.sections();
        Wording { short: self.short_text(&sections), whole: self.whole_text(&sections) }
    }

    /// The first has the details. Any may be empty.
    pub(super) fn sections(&self) -> [Section; 3] {
        let fields = |pairs: &[(String, String)]| pairs.iter().map(Field::of_pair).collect();
        [
            ("Details", self.details.iter().map(Field::of_detail).collect()),
            ("Arguments", fields(&self.arguments)),
            ("Settings", fields(&self.settings)),
        ]
    }

    pub(super) fn has_a_long_question(&self) -> bool {
        self.question.chars().nth(LONGEST_QUESTION).is_some()
    }

    /// It loses its middle, so that a long value pushes none of the author's last words out.
    pub(super) fn short_question(&self) -> String {
        if !self.has_a_long_question() {
            return self.question.clone();
        }
        let chars = || self.question.chars();
        let (count, kept) = (chars().count(), LONGEST_QUESTION / 3);
        let (start, end): (String, String) =
            (chars().take(kept).collect(), chars().skip(count - kept).collect());
        format!("{start}… ({count} characters in all) …{end}")
    }

    /// The arguments that fit after a bare title.
    pub(super) fn short_subject(&self) -> String {
        let mut shown = String::new();
        for (index, name) in self.subject.iter().enumerate() {
            let Some(pair) = self.arguments.iter().find(|(own, _)| own == name) else { break };
            let argument = Field::of_pair(pair).shortened(LONGEST_SUBJECT * 3 / 4);
            if index == 0 {
                shown = argument;
            } else if shown.chars().count() + argument.chars().count() <= LONGEST_SUBJECT {
                shown = format!("{shown}, {argument}");
            } else {
                return format!("{shown}, and {} more", self.subject.len() - index);
            }
        }
        shown
    }

    pub(super) fn count_of_writes(&self) -> Option<String> {
        let WriteCount { most, is_exact } = self.writes?;
        Some(format!("{}{}", if is_exact { "" } else { "up to " }, counted(most, "write")))
    }

    /// What will happen to what, and the side effects.
    fn opening(&self) -> Vec<String> {
        let is_one_write = self.writes.is_some_and(|count| count.most == 1);
        let warning = match (self.destructive, self.count_of_writes().filter(|_| !is_one_write)) {
            (true, Some(writes)) => format!("Destructive, {writes}: "),
            (true, None) => "Destructive: ".into(),
            (false, Some(writes)) => format!("Makes {writes}: "),
            (false, None) => String::new(),
        };
        let first = format!("{warning}{} {}", self.short_question(), self.short_subject());
        let mut lines = vec![first.trim_end().to_owned()];
        if !self.side_effects.is_empty() {
            lines.push(format!("Side effects: {}", self.side_effects.join(" ")));
        }
        lines
    }

    /// `lines_of` gives the lines of some fields, under their heading.
    fn lines(
        &self,
        [(_, details), rest @ ..]: &[Section; 3],
        lines_of: fn(Option<&str>, &[Field]) -> Vec<String>,
    ) -> Vec<String> {
        let mut lines = self.opening();
        // Without a heading, which would take the last line that some hosts show.
        lines.extend(lines_of(None, details));
        for (heading, fields) in rest.iter().filter(|(_, fields)| !fields.is_empty()) {
            lines.extend(lines_of(Some(heading), fields));
        }
        let effect = if self.destructive { "destructive" } else { "write" };
        let writes = self.count_of_writes().map_or(String::new(), |count| format!("; {count}"));
        lines.push(format!("Tool: {} ({effect}), of {}{writes}", self.tool, self.server));
        lines
    }

    fn short_text(&self, sections: &[Section; 3]) -> String {
        let mut lines = self.lines(sections, short_fields);
        let is_shortened = |(_, fields): &Section| {
            fields.len() > MOST_FIELDS_IN_A_FORM
                || fields.iter().any(|field| field.is_longer_than(LONGEST_IN_A_FORM))
        };
        if self.has_a_long_question() || sections.iter().any(is_shortened) {
            lines.push(HOW_TO_SEE_ALL.into());
        }
        joined(&lines)
    }

    fn whole_text(&self, sections: &[Section; 3]) -> String {
        let mut lines = self.lines(sections, whole_fields);
        if self.has_a_long_question() {
            lines.push(format!("Question: {}", self.question));
        }
        // Where the start has scrolled away, the prompt must not stand under a value's last words.
        let (height, width) = SCREEN;
        if lines.iter().map(|line| line.len().div_ceil(width)).sum::<usize>() > height {
            lines.push(String::new());
            lines.extend(self.opening());
        }
        joined(&lines)
    }
}

/// Fields that fit share their heading's line, so that a host's third line shows some.
fn short_fields(heading: Option<&str>, fields: &[Field]) -> Vec<String> {
    let (shown, rest) = fields.split_at(fields.len().min(MOST_FIELDS_IN_A_FORM));
    let more = (!rest.is_empty()).then(|| format!("and {} more", rest.len()));
    let lines: Vec<_> =
        shown.iter().map(|field| field.shortened(LONGEST_IN_A_FORM)).chain(more).collect();
    let Some(heading) = heading else { return lines };
    let together = lines.join(", ");
    if together.chars().count() <= LONGEST_IN_A_FORM {
        return vec![format!("{heading}: {together}")];
    }
    once(format!("{heading}:")).chain(lines.iter().map(|line| format!("- {line}"))).collect()
}

fn whole_fields(heading: Option<&str>, fields: &[Field]) -> Vec<String> {
    let bullet = heading.map_or("", |_| "- ");
    let heading = heading.map(|heading| format!("{heading}:"));
    heading.into_iter().chain(fields.iter().flat_map(|field| whole_field(field, bullet))).collect()
}

fn whole_field(field: &Field, bullet: &str) -> Vec<String> {
    let Field { name, value } = field;
    if !field.is_longer_than(SHORT_VALUE) {
        return vec![format!("{bullet}{name}: {value}")];
    }
    let heading = format!("{bullet}{name} ({}):", field.size());
    match field.items() {
        Some(items) => {
            once(heading).chain(items.iter().map(|item| format!("    {item}"))).collect()
        }
        None => vec![format!("{heading} {value}")],
    }
}

fn joined(lines: &[String]) -> String {
    lines.iter().map(|line| one_line(line)).collect::<Vec<_>>().join("\n")
}
