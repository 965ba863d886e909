//! The macros that generated code and `main.rs` expand.

/// Declares the module `spec`, with the code that `build.rs` generated.
///
/// `include_spec!(pub mod name)` gives it another name or visibility.
#[macro_export]
macro_rules! include_spec {
    () => {
        $crate::include_spec!(mod spec);
    };
    ($visibility:vis mod $name:ident) => {
        /// The code that toolcharter generated from the spec.
        // A server uses only some of it, and its names and prose are the author's.
        #[allow(dead_code, missing_docs, non_camel_case_types, non_snake_case, rustdoc::all)]
        #[allow(clippy::approx_constant, clippy::doc_lazy_continuation, clippy::doc_overindented_list_items)]
        #[allow(clippy::enum_variant_names, clippy::large_enum_variant, clippy::type_complexity)]
        #[allow(clippy::upper_case_acronyms, clippy::wrong_self_convention, clippy::pedantic)]
        $visibility mod $name {
            include!(concat!(env!("OUT_DIR"), "/toolcharter/server.rs"));
        }
    };
}

/// Gives an enum its strings. It compiles several times faster than serde's derives.
#[doc(hidden)]
#[macro_export]
macro_rules! string_enum {
    ($name:ident { $($variant:ident = $text:literal),* }) => {
        $crate::string_enum!($name { $($variant = $text),* }, without Serialize);

        impl $crate::Serialize for $name {
            fn serialize<S: $crate::serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_str(self.as_str())
            }
        }
    };
    ($name:ident { $($variant:ident = $text:literal),* }, without Serialize) => {
        impl $name {
            /// The value as the spec spells it.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl<'de> $crate::Deserialize<'de> for $name {
            fn deserialize<D: $crate::serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                Ok([$(Self::$variant),*][$crate::support::position(from, &[$($text),*])?])
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! problem_codes {
    ($name:ident { $($variant:ident = $text:literal),* }) => {
        impl $crate::ProblemCode for $name {
            fn as_str(&self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }
        }

        impl From<$name> for $crate::Refusal<$name> {
            fn from(code: $name) -> Self {
                Self::new(code)
            }
        }

        impl $name {
            /// Refuses with this code, and adds `detail` to its message.
            pub fn with(self, detail: impl ::std::convert::Into<String>) -> $crate::Refusal<Self> {
                $crate::Refusal::new(self).with(detail)
            }
        }
    };
}
