//! How a handler says no.

use super::ask::AskError;
use crate::call::Denial;
use std::any::Any;
use std::marker::PhantomData;
use std::panic::Location;
use toolcharter_common::codes::BuiltIn;

/// A generated enum of problem codes. Name it to write one function for several handlers; only
/// generated code implements it.
pub trait ProblemCode: Send + 'static {
    /// The code as the spec spells it.
    fn as_str(&self) -> &'static str;
}

/// The problem codes of a handler that declares none.
#[derive(Clone, Copy, Debug)]
pub enum NoCode {}

/// A handler's refusal. `C` is the generated enum of the problem codes that it declares, so no
/// other code compiles: write `Err(MyCode::NotFound.into())` or `MyCode::NotFound.with("detail")`.
///
/// `?` passes on a plain `Refusal`, as a helper might return. It turns any [`std::error::Error`] into
/// `Refused: internal_error`; the log then gives the error's type and the place of the `?`, but not
/// its message, which could quote a value. For other failures, see [`Self::internal`].
///
/// ```
/// use toolcharter_runtime::Refusal;
///
/// fn days(from: &str, to: u32) -> Result<u32, Refusal> {
///     let from: u32 = from.parse().map_err(|_| Refusal::needs("from", "must be a day of the year"))?;
///     to.checked_sub(from).ok_or(Refusal::needs("to", "must not be before `from`"))
/// }
/// assert!(days("9", 3).is_err());
/// ```
#[derive(Debug)]
pub struct Refusal<C = NoCode>(Box<Denial>, PhantomData<fn() -> C>);

impl<C: ProblemCode> Refusal<C> {
    /// `Refused:`, with a declared code and its message.
    pub fn new(code: C) -> Self {
        Self::of(Denial::of_code(code.as_str()))
    }
}

impl<C> Refusal<C> {
    fn of(denial: Denial) -> Self {
        Self(Box::new(denial), PhantomData)
    }

    /// `Needs:`, for a field and what it must be, as in "must be a day of the year".
    pub fn needs(field: impl Into<String>, demand: impl Into<String>) -> Self {
        Self::of(Denial::needs(field, demand))
    }

    /// `Refused: not_implemented`.
    pub fn not_implemented() -> Self {
        Self::of(Denial::built_in(BuiltIn::NotImplemented))
    }

    /// `Refused: internal_error`, with this place in the log. For what `?` does not take, such as a
    /// boxed error or a `String`: `.map_err(|_| Refusal::internal())?`.
    #[track_caller]
    pub fn internal() -> Self {
        Self::of(Denial::internal(format_args!("event=handler_error at={}", Location::caller())))
    }

    /// Adds a sentence for the caller. It is never logged.
    #[must_use]
    pub fn with(self, detail: impl Into<String>) -> Self {
        Self::of(self.0.with(detail))
    }

    pub(crate) fn into_denial(self) -> Denial {
        *self.0
    }
}

impl<C: ProblemCode> From<Refusal> for Refusal<C> {
    fn from(plain: Refusal) -> Self {
        Self(plain.0, PhantomData)
    }
}

impl<C, E: std::error::Error + 'static> From<E> for Refusal<C> {
    #[track_caller]
    fn from(error: E) -> Self {
        Self::of(denial_for(Box::new(error), std::any::type_name::<E>(), Location::caller()))
    }
}

/// The runtime's own errors know their refusal. Any other is an internal error.
fn denial_for(error: Box<dyn Any>, type_name: &str, place: &Location) -> Denial {
    #[cfg(feature = "api")]
    let error = match error.downcast::<crate::sources::http::client::Error>() {
        Ok(error) => return error.denial,
        Err(other) => other,
    };
    match error.downcast::<AskError>() {
        Ok(error) => error.into_denial(),
        Err(_) => Denial::internal(format_args!("event=handler_error type={type_name} at={place}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use toolcharter_common::schema::Problem;

    #[test]
    fn a_sentence_is_added_to_what_a_field_needs() {
        let refusal: Refusal = Refusal::needs("due", "must be later.").with("Today is Monday.");
        let Denial::Input(problems) = refusal.into_denial() else {
            panic!("not the caller's move")
        };
        assert_eq!(problems, [Problem::new("due", "must be later. Today is Monday.")]);
    }
}
