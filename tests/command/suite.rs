//! End-to-end tests of the real `toolcharter` command.
//!
//! They belong to the package in `codegen/`. If this file were called `main.rs`, cargo would also
//! take it for a test of the package at the repository's root.

mod adoption;
mod bundle;
mod compiled;
mod diff;
mod fix;
mod generate;
mod import;
mod lint;
mod lint_http;
#[cfg(unix)]
mod lint_stdio;
mod new;
mod openapi;
mod scaffold;
mod support;
