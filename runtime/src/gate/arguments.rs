//! The stage that validates the arguments, repairs what hosts garble, and adds the defaults.

use super::definition::{Attempt, Definition};
use super::rate::WithinRate;
use crate::call::Denial;
use serde_json::Value;

pub struct Validator {
    /// Undeclared arguments that some hosts add, and that the operator has chosen to drop.
    pub ignored: Vec<String>,
}

/// An attempt whose arguments are as its source will get them.
pub struct Valid<'a>(Attempt<'a>);

impl<'a> Valid<'a> {
    pub fn into_attempt(self) -> Attempt<'a> {
        self.0
    }
}

impl Validator {
    pub fn validate<'a>(&self, within_rate: WithinRate<'a>) -> Result<Valid<'a>, Denial> {
        let mut attempt = within_rate.into_attempt();
        let Definition { contract, source, .. } = attempt.definition;
        let Some(input) = contract.input else { return Ok(Valid(attempt)) };
        if let Value::Object(given) = &mut attempt.arguments {
            for name in &self.ignored {
                if !contract.schemas.declares(input, name) {
                    given.remove(name);
                }
            }
        }
        contract
            .schemas
            .admit(input, &mut attempt.arguments, source.numbers())
            .map_err(Denial::Input)?;
        if let Some(input_type) = &contract.input_type {
            input_type
                .check(&contract.schemas, input, &attempt.arguments)
                .map_err(Denial::Input)?;
        }
        Ok(Valid(attempt))
    }
}
