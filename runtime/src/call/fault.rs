//! What went wrong inside the server, for its author's eyes.

use crate::redact::Redactor;
use std::any::Any;
use std::error::Error;
use std::fmt;
use std::panic::{AssertUnwindSafe, Location, catch_unwind};

/// A chain of causes may be a circle.
const MOST_CAUSES: usize = 32;

/// The cause of a `Refused: internal_error`: a handler's error, a panic, or a result that breaks
/// its schema. No client and no log sees it, since it may quote an argument.
///
/// It holds the messages of the error and its causes, without the secret settings. `{}` prints the
/// first and `{:#}` all; [`Error::source`] walks them.
#[derive(Clone, Debug)]
pub struct Fault {
    message: String,
    cause: Option<Box<Fault>>,
    place: Option<&'static Location<'static>>,
    is_panic: bool,
}

impl Fault {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), cause: None, place: None, is_panic: false }
    }

    /// The messages are copied, since `?` also takes errors that cannot move between threads.
    pub(crate) fn of_error(error: &(dyn Error + 'static)) -> Self {
        let causes = std::iter::successors(error.source(), |&cause| cause.source());
        let mut messages = vec![error.to_string()];
        for cause in causes.take(MOST_CAUSES).map(ToString::to_string) {
            // Many errors print their cause themselves.
            if !messages.last().is_some_and(|outer| outer.ends_with(&cause)) {
                messages.push(cause);
            }
        }
        let wrap = |cause, outer| Self { cause: Some(Box::new(cause)), ..outer };
        messages.into_iter().rev().map(Self::new).reduce(wrap).unwrap_or_else(|| Self::new(""))
    }

    /// Runs the author's code, and gives its panic as a fault.
    pub(crate) fn catching<T>(work: impl FnOnce() -> T) -> Result<T, Self> {
        catch_unwind(AssertUnwindSafe(work)).map_err(|panic| Self::of_panic(&*panic))
    }

    fn of_panic(payload: &(dyn Any + Send)) -> Self {
        let formatted = || payload.downcast_ref::<String>().map(String::as_str);
        let message = payload.downcast_ref::<&str>().copied().or_else(formatted);
        Self { is_panic: true, ..Self::new(message.unwrap_or("(no message)")) }
    }

    pub(crate) fn at(self, place: &'static Location<'static>) -> Self {
        Self { place: Some(place), ..self }
    }

    pub(crate) fn redact(&mut self, redactor: &Redactor) {
        redactor.redact(&mut self.message);
        if let Some(cause) = &mut self.cause {
            cause.redact(redactor);
        }
    }

    /// Where a handler passed the error on.
    pub fn location(&self) -> Option<&'static Location<'static>> {
        self.place
    }

    /// Whether the message is that of a panic.
    pub fn is_panic(&self) -> bool {
        self.is_panic
    }

    fn causes(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(self.cause.as_deref(), |cause| cause.cause.as_deref())
    }

    /// For a terminal: a line for the error, for each cause and for the place.
    pub(crate) fn report(&self) -> String {
        let label = if self.is_panic { "panic" } else { "error" };
        let mut lines: Vec<_> =
            self.message.split('\n').map(|line| format!("{label}: {line}")).collect();
        lines.extend(self.causes().map(|cause| format!("  caused by: {cause}")));
        lines.extend(self.place.map(|place| format!("  at {place}")));
        lines.join("\n")
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if f.alternate() {
            for cause in self.causes() {
                write!(f, ": {}", cause.message)?;
            }
        }
        Ok(())
    }
}

impl Error for Fault {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(self.cause.as_deref()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug)]
    struct OwnCause(std::cell::Cell<u32>);

    impl fmt::Display for OwnCause {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "round {}", self.0.replace(self.0.get() + 1))
        }
    }

    impl Error for OwnCause {
        fn source(&self) -> Option<&(dyn Error + 'static)> {
            Some(self)
        }
    }

    #[test]
    fn a_circle_of_causes_ends() {
        let fault = Fault::of_error(&OwnCause(0.into()));
        assert_eq!(fault.causes().count(), MOST_CAUSES);
        assert!(format!("{fault:#}").starts_with("round 0: round 1: round 2"));
    }

    #[test]
    fn a_cause_that_its_error_prints_is_not_repeated() {
        let error = Fault { cause: Some(Box::new(Fault::new("full"))), ..Fault::new("disk: full") };
        assert_eq!(Fault::of_error(&error).report(), "error: disk: full");
    }
}
