//! Sends spans and metrics by OTLP over HTTP, from threads of the SDK's own. Where the collector does
//! not keep up, they are dropped.

use super::ENDPOINT;
use crate::log::{self, Level};
use crate::util::variable;
use opentelemetry::metrics::{Histogram, MeterProvider};
use opentelemetry::trace::TracerProvider;
use opentelemetry::{Key, KeyValue};
use opentelemetry_otlp::{MetricExporter, Protocol, SpanExporter, WithExportConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::metrics::SdkMeterProvider;
use opentelemetry_sdk::trace::{SdkTracer, SdkTracerProvider};
use std::sync::{OnceLock, mpsc};
use std::time::{Duration, Instant};

const LIBRARY: &str = "toolcharter";
/// In seconds, as the conventions give them.
const BUCKETS: [f64; 14] =
    [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0];
/// How long a process that is ending waits for the collector.
const LAST_EXPORT: Duration = Duration::from_secs(1);

/// It is not the SDK's global one, which is the author's to set.
static TELEMETRY: OnceLock<Option<Telemetry>> = OnceLock::new();

pub struct Telemetry {
    pub tracer: Option<SdkTracer>,
    pub operation_duration: Histogram<f64>,
    pub session_duration: Histogram<f64>,
    traces: Option<SdkTracerProvider>,
    metrics: SdkMeterProvider,
}

/// `None` unless the process exports anything.
pub fn telemetry() -> Option<&'static Telemetry> {
    TELEMETRY.get()?.as_ref()
}

/// Of several servers in one process, the first gives its name.
pub fn start(server: &str, version: &str) {
    TELEMETRY.get_or_init(|| {
        let spans = exporter("TRACES", |protocol| {
            SpanExporter::builder().with_http().with_protocol(protocol).build()
        });
        let metrics = exporter("METRICS", |protocol| {
            MetricExporter::builder().with_http().with_protocol(protocol).build()
        });
        (spans.is_some() || metrics.is_some())
            .then(|| Telemetry::new(spans, metrics, resource(server, version)))
    });
}

/// The variables are often set for a whole machine, so one that cannot be followed stops no server.
fn exporter<T, E>(signal: &str, build: impl FnOnce(Protocol) -> Result<T, E>) -> Option<T> {
    let is =
        |name: &str, value: &str| variable(name).is_some_and(|own| own.eq_ignore_ascii_case(value));
    if is("OTEL_SDK_DISABLED", "true") || is(&format!("OTEL_{signal}_EXPORTER"), "none") {
        return None;
    }
    variable(&format!("OTEL_EXPORTER_OTLP_{signal}_ENDPOINT")).or(variable(ENDPOINT))?;
    let unusable = |hint: &str| {
        log::write(Level::Warn, format_args!("event=no_telemetry signal={signal} hint=\"{hint}\""));
        None
    };
    let chosen = variable(&format!("OTEL_EXPORTER_OTLP_{signal}_PROTOCOL"))
        .or(variable("OTEL_EXPORTER_OTLP_PROTOCOL"));
    let protocol = match chosen.as_deref() {
        None | Some("http/protobuf") => Protocol::HttpBinary,
        Some("http/json") => Protocol::HttpJson,
        Some(_) => {
            return unusable("OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf or http/json");
        }
    };
    crate::outbound::prepare_tls();
    // The library's own error could quote a key in the address.
    build(protocol).map_or_else(|_| unusable("check the OTEL_EXPORTER_OTLP_ variables"), Some)
}

/// What the variables say comes first.
fn resource(server: &str, version: &str) -> Resource {
    let given = Resource::builder().build();
    let is_open = |(key, _): &(&'static str, &str)| {
        given.get(&Key::new(*key)).is_none_or(|value| value.as_str().starts_with("unknown_service"))
    };
    let own = [("service.name", server), ("service.version", version)].into_iter().filter(is_open);
    Resource::builder()
        .with_attributes(own.map(|(key, value)| KeyValue::new(key, value.to_owned())))
        .build()
}

impl Telemetry {
    fn new(
        spans: Option<SpanExporter>,
        metrics: Option<MetricExporter>,
        resource: Resource,
    ) -> Self {
        let traces = spans.map(|exporter| {
            SdkTracerProvider::builder()
                .with_resource(resource.clone())
                .with_batch_exporter(exporter)
                .build()
        });
        let builder = SdkMeterProvider::builder().with_resource(resource);
        let metrics = metrics
            .into_iter()
            .fold(builder, |builder, exporter| builder.with_periodic_exporter(exporter))
            .build();
        let meter = metrics.meter(LIBRARY);
        let duration =
            |name| meter.f64_histogram(name).with_unit("s").with_boundaries(BUCKETS.into()).build();
        Self {
            tracer: traces.as_ref().map(|traces| traces.tracer(LIBRARY)),
            operation_duration: duration("mcp.server.operation.duration"),
            session_duration: duration("mcp.server.session.duration"),
            traces,
            metrics,
        }
    }
}

/// Sends what is left, but does not wait long for a collector that is dead.
pub fn flush() {
    let Some(Telemetry { traces, metrics, .. }) = telemetry() else { return };
    let (done, finished) = mpsc::channel();
    let flushes: [Box<dyn FnOnce() + Send>; 2] = [
        Box::new(|| drop(traces.as_ref().map(SdkTracerProvider::force_flush))),
        Box::new(|| drop(metrics.force_flush())),
    ];
    for flush in flushes {
        let done = done.clone();
        let _ = std::thread::Builder::new().spawn(move || {
            flush();
            done.send(())
        });
    }
    drop(done);
    let began = Instant::now();
    while finished.recv_timeout(LAST_EXPORT.saturating_sub(began.elapsed())).is_ok() {}
}
