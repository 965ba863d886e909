//! The settings and secrets that one call works with: the server's, or else its caller's own.

use super::Call;
use crate::redact::Redactor;
use crate::settings::Settings;
use std::borrow::Cow;
use std::sync::Arc;

#[cfg(feature = "api-oauth")]
#[derive(Default)]
pub struct OwnSecrets {
    /// In place of the server's.
    settings: std::sync::OnceLock<Box<Settings>>,
    /// The server's, with the secrets that this call has come to know.
    redactor: std::sync::Mutex<Option<Arc<Redactor>>>,
}

impl Call {
    pub fn settings<'a>(&'a self, of_server: &'a Settings) -> &'a Settings {
        #[cfg(feature = "api-oauth")]
        if let Some(own) = self.own_secrets.settings.get() {
            return own;
        }
        of_server
    }

    pub fn redactor<'a>(&self, of_server: &'a Arc<Redactor>) -> Cow<'a, Arc<Redactor>> {
        #[cfg(feature = "api-oauth")]
        if let Some(own) = crate::util::lock(&self.own_secrets.redactor).clone() {
            return Cow::Owned(own);
        }
        Cow::Borrowed(of_server)
    }

    #[cfg(feature = "api-oauth")]
    pub fn use_settings(&self, own: Settings) {
        self.own_secrets.settings.get_or_init(|| Box::new(own));
    }

    /// Keeps `secrets` out of all that this call sends its caller from now on.
    #[cfg(feature = "api-oauth")]
    pub fn hide<'s>(
        &self,
        secrets: impl IntoIterator<Item = &'s String>,
        of_server: &Arc<Redactor>,
    ) {
        let mut own = crate::util::lock(&self.own_secrets.redactor);
        let known = Redactor::clone(own.as_ref().unwrap_or(of_server));
        *own = Some(Arc::new(known.for_results(secrets)));
    }
}
