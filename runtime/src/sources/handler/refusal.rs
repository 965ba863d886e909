//! How a handler says no.

use super::ask::AskError;
use crate::call::{Denial, Fault};
use std::error::Error;
use std::fmt;
use std::marker::PhantomData;
use std::panic::Location;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::manifest::Prefixes;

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
/// its message, which could quote a value. That is kept as a [`Fault`]. For `anyhow` and boxed
/// errors, see [`OrInternal`].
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

    /// `Refused: not_permitted`.
    pub fn not_permitted() -> Self {
        Self::of(Denial::built_in(BuiltIn::NotPermitted))
    }

    /// `Refused: internal_error`, with this place in the log. Where there is an error,
    /// [`OrInternal`] keeps it.
    #[track_caller]
    pub fn internal() -> Self {
        let place = Location::caller();
        let denial = Denial::internal(format_args!("event=handler_error at={place}"));
        Self::of(denial.caused_by(Fault::new("`Refusal::internal()`").at(place)))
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

/// What the caller reads, but for a declared code's message and any replaced prefix.
impl<C> fmt::Display for Refusal<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.worded(&Prefixes::default(), None).trim_end_matches(':'))
    }
}

impl<C: ProblemCode> From<Refusal> for Refusal<C> {
    fn from(plain: Refusal) -> Self {
        Self(plain.0, PhantomData)
    }
}

impl<C, E: Error + 'static> From<E> for Refusal<C> {
    #[track_caller]
    fn from(error: E) -> Self {
        Self::of(denial_for(Box::new(error), std::any::type_name::<E>(), Location::caller()))
    }
}

/// Does for `anyhow::Error`, a boxed error or a `String` what `?` does for other errors.
///
/// ```
/// use toolcharter_runtime::{OrInternal, Refusal};
///
/// fn port(text: &str) -> Result<u16, Box<dyn std::error::Error>> {
///     Ok(text.parse()?)
/// }
/// let refusal: Refusal = port("x").or_internal().unwrap_err();
/// assert!(refusal.to_string().starts_with("Refused: internal_error"));
/// ```
///
/// `SENDS` only tells the two implementations apart.
pub trait OrInternal<T, const SENDS: bool>: sealed::IsResult {
    /// Turns the error into `Refused: internal_error`, and keeps it and its causes as a [`Fault`].
    #[track_caller]
    fn or_internal(self) -> Result<T, Refusal>;
}

mod sealed {
    /// Keeps other crates from implementing [`super::OrInternal`], so that it can gain methods.
    pub trait IsResult {}
    impl<T, E> IsResult for Result<T, E> {}
}

impl<T, E: Into<Box<dyn Error + Send + Sync>>> OrInternal<T, true> for Result<T, E> {
    fn or_internal(self) -> Result<T, Refusal> {
        let (type_name, place) = (std::any::type_name::<E>(), Location::caller());
        self.map_err(|error| Refusal::of(denial_for(error.into(), type_name, place)))
    }
}

impl<T> OrInternal<T, false> for Result<T, Box<dyn Error>> {
    fn or_internal(self) -> Result<T, Refusal> {
        let place = Location::caller();
        self.map_err(|error| Refusal::of(denial_for(error, "Box<dyn Error>", place)))
    }
}

/// The runtime's own errors know their refusal. Any other is an internal error.
fn denial_for(error: Box<dyn Error>, type_name: &str, place: &'static Location) -> Denial {
    #[cfg(feature = "api")]
    let error = match error.downcast::<crate::sources::http::client::Error>() {
        Ok(error) => return error.denial,
        Err(other) => other,
    };
    match error.downcast::<AskError>() {
        Ok(error) => error.into_denial(),
        Err(error) => {
            Denial::internal(format_args!("event=handler_error type={type_name} at={place}"))
                .caused_by(Fault::of_error(&*error).at(place))
        }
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

    #[test]
    fn a_refusal_prints_whose_move_it_is_and_never_its_cause() {
        struct Gone;
        impl ProblemCode for Gone {
            fn as_str(&self) -> &'static str {
                "gone"
            }
        }
        let needs: Refusal = Refusal::needs("due", "must be later");
        assert_eq!(needs.to_string(), "Needs: `due` must be later.");
        assert_eq!(Refusal::new(Gone).to_string(), "Refused: gone");
        assert_eq!(Refusal::new(Gone).with("Since May.").to_string(), "Refused: gone: Since May.");
        let failed = Err::<(), _>("row 7").or_internal().unwrap_err();
        assert!(!failed.to_string().contains("row 7"));
        assert_eq!(failed.into_denial().fault().unwrap().to_string(), "row 7");
    }
}
