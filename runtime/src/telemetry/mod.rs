//! OpenTelemetry, by its semantic conventions for MCP. No span or metric holds an argument, a result
//! or a person. Without the feature `otel`, all of this does nothing.

#[cfg(feature = "otel")]
mod export;
#[cfg_attr(feature = "otel", path = "span.rs")]
#[cfg_attr(not(feature = "otel"), path = "no_span.rs")]
mod span;

#[cfg(feature = "otel")]
pub use export::{flush, start};
pub use span::Span;
#[cfg(feature = "otel")]
pub use span::{Opening, Parent, record_session};

const ENDPOINT: &str = "OTEL_EXPORTER_OTLP_ENDPOINT";

#[cfg(not(feature = "otel"))]
pub fn start(_server: &str, _version: &str) {
    if crate::util::variable(ENDPOINT).is_some() {
        let hint = "this server was built without the `otel` feature of toolcharter-runtime";
        crate::log::write(
            crate::log::Level::Warn,
            format_args!("event=no_telemetry hint=\"{hint}\""),
        );
    }
}

#[cfg(not(feature = "otel"))]
pub fn flush() {}
