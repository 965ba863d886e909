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

use crate::call::{
    self, Answer, CompletionOf, Content, Denial, Fault, FormAnswer, KnownBy, Message, Principal,
    Query, Request, ResourceContent,
};
use crate::gate::Respondent;
use crate::server::Server;
use crate::util::lock;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex};

/// Runs a test's async code, so that the test needs no runtime of its own.
///
/// ```
/// assert_eq!(toolcharter_runtime::testing::block_on(async { 6 * 7 }), 42);
/// ```
pub fn block_on<T>(test: impl Future<Output = T>) -> T {
    crate::platform::threads::runtime().expect("a test can start an async runtime").block_on(test)
}

/// A client in the server's own process. It says no to every confirmation, unless told otherwise.
#[derive(Clone)]
#[must_use]
pub struct Client {
    server: Server,
    person: ScriptedPerson,
}

/// Answers the server's questions as the test has said.
#[derive(Clone, Default)]
struct ScriptedPerson {
    /// `None` for the local user.
    principal: Option<Principal>,
    says_yes: bool,
    forms: BTreeMap<String, Value>,
    confirmations: Arc<Mutex<Vec<String>>>,
}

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

/// A refusal, as a client would get it. `unwrap` also shows the cause of an `internal_error`.
#[derive(Clone)]
pub struct Refused {
    text: String,
    code: Option<String>,
    fault: Option<Box<Fault>>,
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

    /// What lies behind an `internal_error`, which no real client sees.
    pub fn fault(&self) -> Option<&Fault> {
        self.fault.as_deref()
    }
}

impl fmt::Debug for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        self.fault().map_or(Ok(()), |fault| write!(f, "\n{}", fault.report()))
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for Refused {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.fault()?)
    }
}

impl Client {
    /// A client of `server`.
    pub fn new(server: &Server) -> Self {
        Self { server: server.clone(), person: ScriptedPerson::default() }
    }

    /// Calls as this person, whom handlers and hooks see in [`Identity::name`](crate::Identity::name).
    pub fn calling_as(mut self, name: &str) -> Self {
        let id = format!("test {name}");
        self.person.principal = Some(Principal::remote(id.clone(), id, KnownBy::Test(name.into())));
        self
    }

    /// Says yes to every confirmation.
    pub fn saying_yes(mut self) -> Self {
        self.person.says_yes = true;
        self
    }

    /// Says no to every confirmation.
    pub fn saying_no(mut self) -> Self {
        self.person.says_yes = false;
        self
    }

    /// Fills in the form that a handler asks under `key`.
    pub fn filling_in(mut self, key: &str, values: Value) -> Self {
        self.person.forms.insert(key.into(), values);
        self
    }

    /// What the person was shown for each confirmation so far.
    pub fn confirmations(&self) -> Vec<String> {
        lock(&self.person.confirmations).clone()
    }

    /// Calls a tool.
    pub async fn call(&self, tool: &str, arguments: Value) -> Result<Reply, Refused> {
        match self.send(Request::Tool { name: tool.into(), arguments }).await?.into_tool_result() {
            Ok((content, output)) => Ok(Reply { content, output }),
            Err(other) => mismatched(&other),
        }
    }

    /// Reads a resource.
    pub async fn read(&self, uri: &str) -> Result<ResourceContent, Refused> {
        match self.send(Request::Resource { uri: uri.into() }).await? {
            call::Reply::Resource(content) => Ok(content),
            other => mismatched(&other),
        }
    }

    /// Gets a prompt.
    pub async fn prompt(&self, name: &str, arguments: Value) -> Result<Vec<Message>, Refused> {
        match self.send(Request::Prompt { name: name.into(), arguments }).await? {
            call::Reply::Prompt { messages, .. } => Ok(messages),
            other => mismatched(&other),
        }
    }

    /// The URIs of the instances that handlers list for their templates.
    pub async fn instances(&self) -> Result<Vec<String>, Refused> {
        match self.send(Request::Instances).await? {
            call::Reply::Instances(all) => {
                Ok(all.into_iter().map(|instance| instance.uri).collect())
            }
            other => mismatched(&other),
        }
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
        let (argument, typed) = (argument.into(), typed.into());
        match self
            .send(Request::Completion { of, argument, typed, others: BTreeMap::new() })
            .await?
        {
            call::Reply::Completions(values) => Ok(values),
            other => mismatched(&other),
        }
    }

    async fn send(&self, request: Request) -> Result<call::Reply, Refused> {
        let edition = self.server.0.edition();
        let outcome = edition.gate.answer_in_process(request, self.person.clone()).await;
        outcome.map_err(|denial: Denial| Refused {
            text: denial.text(&edition.manifest),
            code: denial.code().map(str::to_owned),
            fault: denial.fault().cloned().map(Box::new),
        })
    }
}

fn mismatched(reply: &call::Reply) -> ! {
    unreachable!("the gate gives each kind of request its own kind of reply, not {reply:?}")
}

impl Respondent for ScriptedPerson {
    fn principal(&self) -> &Principal {
        self.principal.as_ref().unwrap_or(&Principal::LOCAL)
    }

    fn can_answer(&self, query: &Query) -> bool {
        let is_form = matches!(query, Query::Form { .. });
        matches!(query, Query::Confirmation(_)) || (is_form && !self.forms.is_empty())
    }

    fn answer(&self, key: &str, query: &Query) -> Option<Answer> {
        if let Query::Confirmation(text) = query {
            lock(&self.confirmations).push(text.whole.clone());
            return Some(Answer::Confirmation(self.says_yes.into()));
        }
        let values = self.forms.get(key)?.as_object().cloned().unwrap_or_default();
        Some(Answer::Form(FormAnswer::Accepted(values)))
    }
}
