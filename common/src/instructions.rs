//! The instructions that a server gives a model.

use crate::manifest::{Prefixes, Transport};

/// Keeps a long list of tools from pushing the rest past what hosts read.
const NAMES_BUDGET: usize = 700;

/// What the instructions say of one running process.
pub struct Instructions<'a> {
    pub description: &'a str,
    pub audience: Option<&'a str>,
    pub transport: Transport,
    /// The writing tools that wait for a yes.
    pub confirmed: Vec<&'a str>,
    /// The writing tools that an exception lets run without one.
    pub unconfirmed: Vec<&'a str>,
    pub prefixes: &'a Prefixes,
    pub authors_text: Option<&'a str>,
}

impl Instructions<'_> {
    pub fn render(&self) -> String {
        let mut lines = vec![self.description.trim().to_owned()];
        lines.extend(self.audience.map(|audience| format!("Audience: {}", audience.trim())));
        lines.push(format!("Transport: {}.", self.transport.label()));
        if self.confirmed.is_empty() && self.unconfirmed.is_empty() {
            lines.push("Writes: none. This server is read-only.".into());
        }
        if !self.confirmed.is_empty() {
            lines.push(format!(
                "Writes: {}. Each runs only after the person confirms that very call; \
                 no argument stands in for their yes.",
                names(&self.confirmed)
            ));
        }
        if !self.unconfirmed.is_empty() {
            lines.push(format!("Writes without confirmation: {}.", names(&self.unconfirmed)));
        }
        let Prefixes { input, confirmation, server } = self.prefixes;
        lines.push(format!(
            "Refusals start with whose move it is. \"{input}\" means that the arguments need \
             correcting. \"{confirmation}\" means that the person has yet to approve. \
             \"{server}\" means that the server or its API declined, and gives a problem code."
        ));
        lines.extend(self.authors_text.map(|text| format!("\n{}", text.trim())));
        lines.join("\n")
    }
}

fn names(tools: &[&str]) -> String {
    let mut length = 0;
    let fitting = tools.iter().take_while(|name| {
        length += name.len() + 2;
        length <= NAMES_BUDGET
    });
    let (shown, rest) = tools.split_at(fitting.count());
    match rest.len() {
        0 => shown.join(", "),
        more => format!("{}, and {more} more whose readOnlyHint is false", shown.join(", ")),
    }
}
