//! Keeps a template's parsed form beside its source, so that it is parsed once.

use minijinja::{Environment, Error, ErrorKind, Expression, Value};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// Filled on first use. It is no part of its owner's value: all are equal.
pub struct Parsed<T>(OnceLock<Result<Arc<T>, ErrorKind>>);

pub type ParsedExpression = Parsed<Expression<'static, 'static>>;
/// minijinja keeps an owned template only inside an environment.
pub type ParsedText = Parsed<Environment<'static>>;

impl<T> Parsed<T> {
    fn get(&self, parse: impl FnOnce() -> Result<T, Error>) -> Result<&T, Error> {
        let parsed = self.0.get_or_init(|| parse().map(Arc::new).map_err(|error| error.kind()));
        parsed.as_deref().map_err(|kind| Error::from(*kind))
    }
}

impl ParsedExpression {
    pub fn evaluate(
        &self,
        environment: &'static Environment<'static>,
        source: &str,
        context: &Value,
    ) -> Result<Value, Error> {
        self.get(|| environment.compile_expression_owned(source.to_owned()))?.eval(context)
    }
}

impl ParsedText {
    pub fn render(
        &self,
        environment: &Environment<'static>,
        source: &str,
        context: &Value,
    ) -> Result<String, Error> {
        let parse = || {
            let mut own = environment.clone();
            own.add_template_owned("", source.to_owned())?;
            Ok(own)
        };
        self.get(parse)?.get_template("")?.render(context)
    }
}

impl<T> Default for Parsed<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Clone for Parsed<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Parsed<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> fmt::Debug for Parsed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("_")
    }
}
