//! The span of one message from a client, and those of the requests that it causes.

use super::export::{Telemetry, telemetry};
use crate::util::lock;
use opentelemetry::propagation::TextMapPropagator;
use opentelemetry::trace::{SpanKind, Status, TraceContextExt, Tracer};
use opentelemetry::{Context, KeyValue};
use opentelemetry_sdk::propagation::TraceContextPropagator;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// The value that the conventions give a method which is not known.
const OTHER: &str = "_OTHER";
/// That of W3C Trace Context.
const LONGEST_TRACESTATE: usize = 512;

/// Clones share it. It ends with [`Self::end`], or else with the last of them.
#[derive(Clone)]
pub struct Span(Option<Arc<Operation>>);

struct Operation {
    telemetry: &'static Telemetry,
    context: Context,
    method: &'static str,
    began: Instant,
    /// Those with few values, which the metric has too. `None` once it has ended.
    attributes: Mutex<Option<Vec<KeyValue>>>,
}

/// What is known of a message when it arrives.
pub struct Opening {
    /// `None` for one that the protocol lacks, since its name is the client's text.
    pub method: Option<&'static str>,
    pub request_id: Option<String>,
    pub is_on_stdio: bool,
    pub parent: Option<Parent>,
}

/// The client's place in its trace.
#[derive(Clone)]
pub struct Parent {
    pub traceparent: String,
    pub tracestate: Option<String>,
}

impl Parent {
    /// One that is malformed counts as none.
    fn into_context(self) -> Context {
        let mut fields = HashMap::from([("traceparent".to_owned(), self.traceparent)]);
        let state = self.tracestate.filter(|state| state.len() <= LONGEST_TRACESTATE);
        fields.extend(state.map(|state| ("tracestate".to_owned(), state)));
        TraceContextPropagator::new().extract_with_context(&Context::new(), &fields)
    }
}

fn of_transport(is_on_stdio: bool) -> Vec<KeyValue> {
    if is_on_stdio {
        return vec![KeyValue::new("network.transport", "pipe")];
    }
    vec![KeyValue::new("network.transport", "tcp"), KeyValue::new("network.protocol.name", "http")]
}

pub fn record_session(duration: Duration, revision: &'static str, is_on_stdio: bool) {
    if let Some(telemetry) = telemetry() {
        let mut attributes = of_transport(is_on_stdio);
        attributes.push(KeyValue::new("mcp.protocol.version", revision));
        telemetry.session_duration.record(duration.as_secs_f64(), &attributes);
    }
}

impl Telemetry {
    /// Without a tracer, it is the parent's own, which is still passed on.
    fn child_of(&self, parent: &Context, name: String, kind: SpanKind) -> Context {
        let Some(tracer) = &self.tracer else { return parent.clone() };
        parent
            .with_span(tracer.span_builder(name).with_kind(kind).start_with_context(tracer, parent))
    }
}

impl Span {
    pub const NONE: Self = Self(None);

    /// `opening` is asked only in a process that exports.
    pub fn of_message(opening: impl FnOnce() -> Opening) -> Self {
        let Some(telemetry) = telemetry() else { return Self::NONE };
        let Opening { method, request_id, is_on_stdio, parent } = opening();
        let method = method.unwrap_or(OTHER);
        let parent = parent.map_or_else(Context::new, Parent::into_context);
        let context = telemetry.child_of(&parent, method.into(), SpanKind::Server);
        context.span().set_attributes(request_id.map(|id| KeyValue::new("jsonrpc.request.id", id)));
        let mut attributes = of_transport(is_on_stdio);
        attributes.push(KeyValue::new("mcp.method.name", method));
        let attributes = Mutex::new(Some(attributes));
        Self(Some(Arc::new(Operation {
            telemetry,
            context,
            method,
            began: Instant::now(),
            attributes,
        })))
    }

    /// Changes nothing once it has ended, as a task's has.
    fn update(&self, change: impl FnOnce(&Operation, &mut Vec<KeyValue>)) {
        if let Some(operation) = &self.0
            && let Some(attributes) = &mut *lock(&operation.attributes)
        {
            change(operation, attributes);
        }
    }

    pub fn set_revision(&self, name: &'static str) {
        self.update(|_, all| all.push(KeyValue::new("mcp.protocol.version", name)));
    }

    /// `name` is the spec's, and not what the client wrote.
    pub fn set_tool(&self, name: &str) {
        self.set_target("gen_ai.tool.name", name);
        self.update(|_, all| all.push(KeyValue::new("gen_ai.operation.name", "execute_tool")));
    }

    pub fn set_prompt(&self, name: &str) {
        self.set_target("gen_ai.prompt.name", name);
    }

    fn set_target(&self, key: &'static str, name: &str) {
        self.update(|operation, all| {
            operation.context.span().update_name(format!("{} {name}", operation.method));
            all.push(KeyValue::new(key, name.to_owned()));
        });
    }

    /// As the log has them. The conventions do not tell one refusal from another.
    pub fn set_outcome(&self, outcome: &'static str, code: Option<&str>) {
        self.update(|_, all| {
            all.push(KeyValue::new("toolcharter.outcome", outcome));
            all.extend(code.map(|code| KeyValue::new("toolcharter.code", code.to_owned())));
        });
    }

    pub fn fail_as_a_tool(&self) {
        self.fail_with("tool_error".into());
    }

    pub fn fail(&self, rpc_code: i32) {
        self.update(|_, all| {
            all.push(KeyValue::new("rpc.response.status_code", rpc_code.to_string()))
        });
        self.fail_with(rpc_code.to_string());
    }

    /// The status has no description, since an error's message may repeat an argument.
    fn fail_with(&self, error_type: String) {
        self.update(|operation, all| {
            operation.context.span().set_status(Status::error(""));
            all.push(KeyValue::new("error.type", error_type));
        });
    }

    pub fn end(&self) {
        if let Some(operation) = &self.0 {
            operation.end();
        }
    }

    /// Opens the span of one request to the API, and names it in that request's headers. It has no
    /// path and no query, which hold arguments.
    #[cfg(feature = "api")]
    pub fn of_api_request(
        &self,
        method: &str,
        host: &str,
        port: u16,
        headers: &mut http::HeaderMap,
    ) -> ApiSpan {
        let Some(operation) = &self.0 else { return ApiSpan(None) };
        let context =
            operation.telemetry.child_of(&operation.context, method.into(), SpanKind::Client);
        context.span().set_attributes([
            KeyValue::new("http.request.method", method.to_owned()),
            KeyValue::new("server.address", host.to_owned()),
            KeyValue::new("server.port", i64::from(port)),
        ]);
        let mut fields = HashMap::new();
        TraceContextPropagator::new().inject_context(&context, &mut fields);
        for (name, value) in fields.into_iter().filter(|(_, value)| !value.is_empty()) {
            if let (Ok(name), Ok(value)) = (http::HeaderName::try_from(name), value.try_into()) {
                headers.insert(name, value);
            }
        }
        ApiSpan(Some(context))
    }
}

impl Operation {
    fn end(&self) {
        let Some(attributes) = lock(&self.attributes).take() else { return };
        self.telemetry.operation_duration.record(self.began.elapsed().as_secs_f64(), &attributes);
        self.context.span().set_attributes(attributes);
        self.context.span().end();
    }
}

impl Drop for Operation {
    fn drop(&mut self) {
        self.end();
    }
}

/// It ends when it is dropped.
#[cfg(feature = "api")]
pub struct ApiSpan(Option<Context>);

#[cfg(feature = "api")]
impl ApiSpan {
    /// `status` is `None` where no answer came.
    pub fn finish(self, status: Option<u16>) {
        let Some(context) = self.0 else { return };
        let span = context.span();
        span.set_attributes(
            status.map(|code| KeyValue::new("http.response.status_code", i64::from(code))),
        );
        if status.is_none_or(|code| code >= 400) {
            span.set_attribute(KeyValue::new(
                "error.type",
                status.map_or(OTHER.into(), |code| code.to_string()),
            ));
            span.set_status(Status::error(""));
        }
    }
}
