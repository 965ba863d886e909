//! Calls a server in this process, through the same gate as any client, for your `cargo test`.
//!
//! ```
//! use toolcharter_runtime::serde_json::json;
//! use toolcharter_runtime::{Server, testing::Client};
//!
//! // In a test: `spec::builder().build(async |_| Ok(MyHandlers)).await?` gives the server.
//! async fn a_note_is_deleted_only_after_a_yes(server: &Server) {
//!     let refused = Client::new(server).saying_no().call("delete_note", json!({ "id": 7 })).await;
//!     assert!(refused.unwrap_err().text().starts_with("Needs confirmation:"));
//!
//!     let client = Client::new(server).saying_yes();
//!     assert!(client.call("delete_note", json!({ "id": 7 })).await.is_ok());
//!     assert!(client.confirmations()[0].contains("id: 7"));
//! }
//! ```

use crate::author::content::{Content, Message, ResourceContent};
use crate::author::context::LogLevel;
use crate::gate::{self, Asked, Call, Caller, CompletionOf, Denial, Query, ToolResult};
use crate::server::Server;
use crate::util::lock;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex};

/// Runs a test's async code, so that the test needs no runtime of its own.
///
/// ```
/// assert_eq!(toolcharter_runtime::testing::block_on(async { 6 * 7 }), 42);
/// ```
pub fn block_on<T>(test: impl Future<Output = T>) -> T {
    crate::threads::runtime().expect("a test can start an async runtime").block_on(test)
}

/// A client in the server's own process. It says no to every confirmation, unless told otherwise.
#[derive(Clone)]
#[must_use]
pub struct Client {
    server: Server,
    person: Person,
    forms: BTreeMap<String, Value>,
    confirmations: Arc<Mutex<Vec<String>>>,
}

/// Reads a confirmation, and says yes or no. `None` where nobody can be asked.
type Person = Option<fn(&str) -> bool>;

/// What a tool returned.
#[derive(Clone, Debug)]
pub struct Reply {
    content: Vec<Content>,
    output: Value,
}

impl Reply {
    /// Its text, as a model would read it.
    pub fn text(&self) -> String {
        self.content.iter().filter_map(Content::as_text).collect::<Vec<_>>().join("\n")
    }

    /// Its structured result; `null` for a tool without an output schema.
    pub fn output(&self) -> &Value {
        &self.output
    }

    /// Its content blocks.
    pub fn content(&self) -> &[Content] {
        &self.content
    }
}

/// A refusal, as a client would get it.
#[derive(Clone, Debug)]
pub struct Refused {
    text: String,
    code: Option<String>,
}

impl Refused {
    /// The whole text, starting with its prefix.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The problem code of a `Refused:`.
    pub fn code(&self) -> Option<&str> {
        self.code.as_deref()
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for Refused {}

impl Client {
    /// A client of `server`.
    pub fn new(server: &Server) -> Self {
        Self::for_person(server, Some(|_| false))
    }

    pub(crate) fn for_person(server: &Server, person: Person) -> Self {
        Self {
            server: server.clone(),
            person,
            forms: BTreeMap::new(),
            confirmations: Arc::default(),
        }
    }

    /// Says yes to every confirmation.
    pub fn saying_yes(self) -> Self {
        Self { person: Some(|_| true), ..self }
    }

    /// Says no to every confirmation.
    pub fn saying_no(self) -> Self {
        Self { person: Some(|_| false), ..self }
    }

    /// Fills in the form that a handler asks under `key`.
    pub fn filling_in(mut self, key: &str, values: Value) -> Self {
        self.forms.insert(key.into(), values);
        self
    }

    /// What the person was shown for each confirmation so far.
    pub fn confirmations(&self) -> Vec<String> {
        lock(&self.confirmations).clone()
    }

    /// Calls a tool.
    pub async fn call(&self, tool: &str, arguments: Value) -> Result<Reply, Refused> {
        let tool = tool.to_owned();
        Ok(
            match self
                .through_the_gate(|call| async move { gate::tool(&call, &tool, arguments).await })
                .await?
            {
                ToolResult::Content(content) => Reply { content, output: Value::Null },
                ToolResult::Structured(json) => Reply {
                    output: serde_json::from_str(&json).unwrap_or_default(),
                    content: vec![Content::text(json)],
                },
            },
        )
    }

    /// Reads a resource.
    pub async fn read(&self, uri: &str) -> Result<ResourceContent, Refused> {
        let uri = uri.to_owned();
        self.through_the_gate(|call| async move { gate::read(&call, &uri).await }).await
    }

    /// Gets a prompt.
    pub async fn prompt(&self, name: &str, arguments: Value) -> Result<Vec<Message>, Refused> {
        let name = name.to_owned();
        self.through_the_gate(
            |call| async move { Ok(gate::prompt(&call, &name, arguments).await?.1) },
        )
        .await
    }

    /// The URIs of the instances that handlers list for their templates.
    pub async fn instances(&self) -> Result<Vec<String>, Refused> {
        self.through_the_gate(|call| async move {
            Ok(gate::instances(&call).await?.into_iter().map(|instance| instance.uri).collect())
        })
        .await
    }

    /// Completes an argument of the prompt with the name `of`, or a variable of the URI template `of`.
    pub async fn complete(
        &self,
        of: &str,
        argument: &str,
        typed: &str,
    ) -> Result<Vec<String>, Refused> {
        // A name holds no colon, and a URI starts with its scheme.
        let of = if of.contains(':') {
            CompletionOf::Resource(of.into())
        } else {
            CompletionOf::Prompt(of.into())
        };
        let (argument, typed) = (argument.to_owned(), typed.to_owned());
        self.through_the_gate(|call| async move {
            gate::complete(&call, &of, &argument, &typed, json!({})).await
        })
        .await
    }

    async fn through_the_gate<T: Send + 'static, F>(
        &self,
        work: impl FnOnce(Arc<Call>) -> F,
    ) -> Result<T, Refused>
    where
        F: Future<Output = Result<T, Denial>> + Send + 'static,
    {
        let (core, (gave_up, mut giving_up)) =
            (&self.server.0, tokio::sync::mpsc::unbounded_channel());
        // A task of its own, so that a handler that blocks can still be given up on.
        let task = tokio::spawn(work(Call::new(
            core.clone(),
            Direct { client: self.clone(), gave_up: gave_up.clone() },
        )));
        let mut given_up = None;
        let finished = crate::util::unless(async { given_up = giving_up.recv().await }, task).await;
        let outcome = finished
            .and_then(Result::ok)
            .unwrap_or_else(|| Err(given_up.unwrap_or(Denial::Cancelled)));
        outcome.map_err(|denial| Refused {
            text: denial.text(&core.manifest),
            code: denial.code().map(str::to_owned),
        })
    }
}

struct Direct {
    client: Client,
    gave_up: tokio::sync::mpsc::UnboundedSender<Denial>,
}

impl Caller for Direct {
    fn principal(&self) -> &str {
        ""
    }

    fn progress(&self, _: f64, _: Option<f64>, _: Option<&str>) {}

    fn log(&self, _: LogLevel, _: &str) {}

    fn can_answer(&self, query: &Query) -> bool {
        match query {
            Query::Confirmation(_) => self.client.person.is_some(),
            Query::Form { .. } => !self.client.forms.is_empty(),
            Query::Sample { .. } | Query::Roots => false,
        }
    }

    fn ask(&self, key: &str, query: &Query, _: &dyn Fn(&Value) -> bool) -> Asked {
        let Query::Confirmation(text) = query else {
            let values = self.client.forms.get(key);
            return values.map_or(Asked::Unable, |values| {
                Asked::Answered(json!({ "action": "accept", "content": values }))
            });
        };
        lock(&self.client.confirmations).push(text.clone());
        self.client
            .person
            .map_or(Asked::Unable, |says| Asked::Answered(crate::confirm::reply(says(text))))
    }

    fn recall(&self, _: &str) -> Option<Value> {
        None
    }

    fn keep(&self, _: &str, _: Value) {}

    fn give_up(&self, denial: Denial) {
        let _ = self.gave_up.send(denial);
    }
}
