//! Keeps a template's parsed form beside its source, so that it is parsed once.

use minijinja::{Environment, Error, ErrorKind, Value};
use std::any::Any;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// Filled on first use. It is no part of its owner's value: all are equal.
///
/// It hides the type of what it holds, so that a server which never fills one links no part of the
/// template engine to drop it.
#[derive(Clone, Default)]
pub struct Parsed(OnceLock<Result<Arc<dyn Any + Send + Sync>, ErrorKind>>);

impl Parsed {
    fn get<T: Any + Send + Sync>(
        &self,
        parse: impl FnOnce() -> Result<T, Error>,
    ) -> Result<&T, Error> {
        let parsed = self.0.get_or_init(|| Ok(Arc::new(parse().map_err(|error| error.kind())?)));
        let parsed = parsed.as_deref().map_err(|kind| Error::from(*kind))?;
        parsed.downcast_ref().ok_or_else(|| ErrorKind::InvalidOperation.into())
    }

    pub fn evaluate(
        &self,
        environment: &'static Environment<'static>,
        source: &str,
        context: &Value,
    ) -> Result<Value, Error> {
        self.get(|| environment.compile_expression_owned(source.to_owned()))?.eval(context)
    }

    pub fn render(
        &self,
        environment: &Environment<'static>,
        source: &str,
        context: &Value,
    ) -> Result<String, Error> {
        // minijinja keeps an owned template only inside an environment.
        let parse = || {
            let mut own = environment.clone();
            own.add_template_owned("", source.to_owned())?;
            Ok(own)
        };
        self.get(parse)?.get_template("")?.render(context)
    }
}

impl PartialEq for Parsed {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Parsed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("_")
    }
}
