//! What one step does. A kind of source takes part in steps by implementing [`Action`].

use crate::call::{Call, Contract, Denial};
use crate::settings::Settings;
use crate::sources::Output;
use crate::util::BoxFuture;
use serde_json::Value;
use std::any::Any;
use std::sync::{Arc, OnceLock};
use toolcharter_common::schema::Position;
use toolcharter_common::template::{SETTINGS, Scope, Template};

pub trait Action: Send + Sync {
    /// The templates that decide what it does.
    fn templates(&self) -> Vec<&Template>;

    /// A few words on what it would do, such as `DELETE /keys/7`. It refuses what
    /// [`Self::perform`] would refuse before doing anything.
    fn describe(&self, values: &Values) -> Result<String, Denial>;

    fn perform<'a>(
        &'a self,
        call: &'a Call,
        values: &'a Values,
    ) -> BoxFuture<'a, Result<Box<dyn StepAnswer>, Denial>>;

    /// For a write that can be undone: opens the transaction that the tool's other such writes share.
    /// Nothing happens until the future is polled.
    fn begin(&self) -> Option<BoxFuture<'_, Result<Arc<dyn Transaction>, Denial>>> {
        None
    }

    /// For `test`: checks it against the real system without doing it, if that can be done.
    /// `output` is given where its answer is the tool's result.
    fn examine<'a>(
        &'a self,
        _output: Option<Position<'a>>,
    ) -> Option<BoxFuture<'a, Result<(), Denial>>> {
        None
    }
}

/// Dropping it undoes its writes.
pub trait Transaction: Any + Send + Sync {
    fn commit(&self) -> BoxFuture<'_, Result<(), Denial>>;
}

pub trait StepAnswer: Send {
    /// As later templates see it, and about the memory that this takes.
    fn value(&self) -> Result<(&Value, usize), Denial>;

    /// As the result of the tool.
    fn into_output(self: Box<Self>, contract: &Contract) -> Result<Output, Denial>;
}

/// What the templates of one call see.
pub struct Values<'a> {
    pub arguments: &'a Value,
    /// The texts of the secret ones, which no refusal may repeat.
    pub secret_arguments: &'a [String],
    pub settings: &'a Settings,
    /// Made on first use: it copies the arguments, and most requests have no template.
    pub(super) scope: OnceLock<Scope>,
    /// From the first write that can be undone, until the end.
    pub transaction: Option<Arc<dyn Transaction>>,
}

impl<'a> Values<'a> {
    pub fn new(
        arguments: &'a Value,
        secret_arguments: &'a [String],
        settings: &'a Settings,
    ) -> Self {
        Self { arguments, secret_arguments, settings, scope: OnceLock::new(), transaction: None }
    }

    /// The arguments, the answers so far, and the settings that are no secrets.
    pub fn scope(&self) -> &Scope {
        self.scope.get_or_init(|| Scope::new(self.arguments, &self.settings.shown))
    }

    /// With one more variable. Without a value it still hides any argument of its name, which an
    /// open input would let a caller send in place of a skipped step's answer.
    #[must_use]
    pub fn with(&self, name: &str, value: Option<&Value>) -> Self {
        let scope = value
            .map_or_else(|| self.scope().without(name), |value| self.scope().with(name, value));
        self.with_scope(scope)
    }

    fn with_scope(&self, scope: Scope) -> Self {
        Self { scope: scope.into(), transaction: self.transaction.clone(), ..*self }
    }

    /// For what is sent, which alone sees the secret settings.
    pub fn scope_with_secrets(&self) -> Scope {
        self.scope().with(SETTINGS, &self.settings.all)
    }
}

/// Makes the scope first, so that a clone shares it and does not copy the arguments again.
impl Clone for Values<'_> {
    fn clone(&self) -> Self {
        self.with_scope(self.scope().clone())
    }
}
