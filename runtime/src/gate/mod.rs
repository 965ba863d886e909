//! The only way to a source. Every tool, resource, prompt and completion passes the same stages,
//! whoever the caller is: see [`Gate::pass`].
//!
//! Each stage has a file of its own, and holds only what it needs. Its result is a type that no
//! other file can make, and that the next stage takes, so leaving one out does not compile.

mod arguments;
mod audit;
mod catalog;
mod check;
mod confirmation;
mod connection;
mod definition;
mod hooks;
mod in_process;
mod preview;
mod rate;
mod record;
mod run;
mod scope;
mod shorten;
mod structure;
mod timekeeper;

pub use catalog::Catalog;
pub use hooks::{CallInfo, Hooks, Outcome};
pub use in_process::Respondent;
pub use scope::{Offer, Scope};
pub use timekeeper::Timekeeper;

use crate::audit::AuditLog;
use crate::call::{Call, Denial, Kind, Reply, Request};
use crate::confirm::Confirmations;
use crate::platform::memory;
use crate::redact::Redactor;
use crate::sources::Sources;
use arguments::Validator;
use confirmation::Confirmer;
use connection::Connector;
use definition::Attempt;
use preview::Previewer;
use rate::RateLimit;
use record::Subject;
use run::Runner;
use std::sync::Arc;
use toolcharter_common::limits::Limits;
use toolcharter_common::manifest::Manifest;

pub struct Gate {
    pub catalog: Catalog,
    pub scope: Scope,
    rate: RateLimit,
    validator: Validator,
    hooks: Hooks,
    connector: Connector,
    previewer: Previewer,
    confirmer: Confirmer,
    runner: Runner,
    limits: Limits,
    audit_log: Option<Arc<AuditLog>>,
    redactor: Arc<Redactor>,
}

impl Gate {
    /// Answers one request, and logs its outcome. No refusal leaves with a secret in it.
    pub async fn answer(&self, call: &Arc<Call>, request: Request) -> Result<Reply, Denial> {
        let unknown;
        let (kind, found) = (request.kind(), self.find(call, request));
        let (subject, outcome) = match found {
            Ok(attempt) => (&attempt.definition.subject, self.pass(call, attempt).await),
            Err(denial) => {
                unknown = Arc::new(Subject::unknown(kind));
                (&unknown, Err(denial))
            }
        };
        let outcome = outcome.map_err(|denial| denial.redacted(&call.redactor(&self.redactor)));
        record::outcome(subject, call, outcome.as_ref().err());
        self.hooks.report(subject, call, outcome.as_ref().err());
        memory::release_when_quiet();
        outcome
    }

    /// For a request that the protocol refuses before it comes here.
    pub fn record_refusal(&self, call: &Call, request: Request, denial: &Denial) {
        drop(self.find(call, request));
        record::in_audit_log_and_span(call, Some(denial));
    }

    /// Finds the request's definition, and names it in the call's span and its entry in the audit log.
    fn find(&self, call: &Call, request: Request) -> Result<Attempt<'_>, Denial> {
        let kind = request.kind();
        let found = self.catalog.find(request, &self.scope, call.permissions());
        let attempt = found.as_ref().ok();
        let subject = attempt.map(|attempt| &*attempt.definition.subject);
        match (kind, subject) {
            (Kind::Tool, Some(tool)) => call.caller.span().set_tool(&tool.name),
            (Kind::Prompt, Some(prompt)) => call.caller.span().set_prompt(&prompt.name),
            _ => {}
        }
        if let Some(log) = &self.audit_log {
            audit::open_entry(log, call, subject.unwrap_or(&Subject::unknown(kind)), attempt);
        }
        found
    }

    /// The stages, in order. The first to refuse ends the call.
    async fn pass(&self, call: &Arc<Call>, attempt: Attempt<'_>) -> Result<Reply, Denial> {
        // Do the operator's flags and the caller's token leave this on offer? Prompts always are. It
        // comes first, so that what is shut out uses up no rate, and tells nothing of its arguments.
        let in_scope = self.scope.offer(call.permissions()).admit(attempt)?;

        // Is the caller under `calls_per_second`? It comes before any work on the arguments.
        let within_rate = self.rate.admit(in_scope, call.caller.principal(), call.began)?;

        // Do a tool's or prompt's arguments fit its schema? This repairs them and adds defaults, so
        // it comes before the person sees them.
        let valid = self.validator.validate(within_rate)?;

        // Does one of the author's hooks refuse it? They come before anything is fetched or asked,
        // and letting a call pass is no yes.
        let screened = self.hooks.screen(&self.runner, call, valid).await?;

        // Has the person connected the credentials that it needs? It comes before the question, so
        // that nobody approves a call that cannot be made.
        let connected = self.connector.connect(call, screened).await?;

        // Is it a task? Then its request is answered here, so that only a valid call is stored, and
        // all that may take long comes after.
        if connected.starts_as_task() {
            call.caller.become_task(call).await?;
        }

        // What will a write hit? Only a tool with a preview looks. If that is refused, nobody is asked.
        let previewed = self.previewer.preview(call, connected).await?;

        // For a write, has a person said yes to exactly this call? A read passes, and so does
        // a write that the spec exempts. Asking may end the request, for the caller to repeat it
        // with the answer.
        let permitted = self.confirmer.confirm(call, previewed).await?;

        // Is the preview still what the person saw? It comes last before the write, since the
        // person may have taken minutes.
        let unchanged = self.previewer.preview_again(call, permitted).await?;

        // Is a write in the audit log, where the server has one? One that is not may not run.
        let audited = audit::write_start(call, &unchanged).await?;

        // The source does the work, within the time limit. A panic ends this call alone, and
        // cancellation ends a read but not a write.
        let finished = self.runner.run(call, unchanged, audited).await?;

        // Is the result within its size, true to its schema and free of secrets?
        check::check(finished, self.limits, &call.redactor(&self.redactor))
    }

    /// For `test`: how each source checks itself against its system, which changes nothing. Each
    /// comes with the names of the definition and the step, and does nothing until it is awaited.
    pub fn examinations(&self) -> Vec<(&str, &str, impl Future<Output = Result<(), Denial>>)> {
        let mut all = Vec::new();
        for definition in self.catalog.on_offer(self.scope.whole()) {
            for (step, examination) in definition.source.examinations(&definition.contract) {
                let redacted =
                    async { examination.await.map_err(|denial| denial.redacted(&self.redactor)) };
                all.push((&*definition.subject.name, step, redacted));
            }
        }
        all
    }

    #[cfg(feature = "oauth")]
    pub fn approvals(&self) -> Option<&crate::confirm::Approvals> {
        self.confirmer.0.channels.approvals.as_ref()
    }

    #[cfg(feature = "oauth")]
    pub fn credentials(&self) -> Option<&crate::credentials::Credentials> {
        self.connector.credentials.as_deref()
    }

    pub fn with_hooks(self, hooks: Hooks) -> Self {
        Self { hooks, ..self }
    }

    pub fn with_audit_log(self, audit_log: Option<Arc<AuditLog>>) -> Self {
        Self { audit_log, ..self }
    }

    pub fn new(
        manifest: Arc<Manifest>,
        scope: Scope,
        ignored_arguments: Vec<String>,
        sources: Sources,
        confirmations: Confirmations,
        timekeeper: Arc<Timekeeper>,
        redactor: Arc<Redactor>,
    ) -> Self {
        let limits = manifest.limits;
        let runner = Runner { timekeeper, limits };
        Self {
            scope,
            rate: RateLimit::new(limits.calls_per_second),
            validator: Validator { ignored: ignored_arguments },
            hooks: Hooks::default(),
            connector: Connector {
                #[cfg(feature = "api-oauth")]
                credentials: sources.credentials.clone(),
            },
            confirmer: Confirmer(confirmations),
            previewer: Previewer { runner: runner.clone(), redactor: redactor.clone() },
            runner,
            limits,
            audit_log: None,
            redactor,
            catalog: Catalog::new(manifest, sources),
        }
    }
}
