//! Suggests values for an argument of a prompt, or a variable of a resource template.

use super::handler::Handler;
use super::{Output, Source, Work};
use crate::call::Denial;
use crate::util::BoxFuture;

/// Its arguments are the fields of [`Completing`](super::handler::Completing).
pub struct Completer {
    /// The values that the spec lists.
    pub declared: Vec<String>,
    pub handler: Option<Handler>,
}

impl Source for Completer {
    /// The declared values that start with what has been typed, and then the handler's.
    fn run<'a>(&'a self, work: Work<'a>) -> BoxFuture<'a, Result<Output, Denial>> {
        Box::pin(async move {
            let typed = work.arguments["value"].as_str().unwrap_or("").to_lowercase();
            let matches = |value: &&String| value.to_lowercase().starts_with(&typed);
            let mut values: Vec<String> = self.declared.iter().filter(matches).cloned().collect();
            if let Some(handler) = &self.handler {
                let Output::Completions(suggested) = handler.run(work).await? else {
                    return Err(Denial::mismatched_output());
                };
                values.extend(suggested);
            }
            Ok(Output::Completions(values))
        })
    }
}
