//! The parts of a server that have to do with who calls: the audit log, the issuer, and credentials.

use super::Blueprint;
use crate::audit::{AuditLog, Pseudonyms};
use crate::confirm::signer_from_environment;
use crate::signer::{SIGNING_KEY, Signer};
use crate::store::lasting_signer;
use crate::util::StartError;
use std::sync::Arc;
#[cfg(feature = "api-oauth")]
use {
    crate::credentials::{ApiTokens, Credentials, Directions},
    crate::redact::Redactor,
    crate::settings::Settings,
};

impl Blueprint {
    fn lasting_signer(&self) -> Result<Signer, StartError> {
        // It refuses a shared key that is too short.
        signer_from_environment()?;
        lasting_signer(&self.manifest.name).map_err(|error| {
            format!("cannot keep a key in the state folder ({error}); set {SIGNING_KEY}").into()
        })
    }

    pub fn pseudonyms(&self) -> Result<Pseudonyms, StartError> {
        Ok(Pseudonyms(self.lasting_signer()?))
    }

    pub(super) fn open_audit_log(&self) -> Result<Option<Arc<AuditLog>>, StartError> {
        let Some(path) = &self.choices.audit_log else { return Ok(None) };
        let opened = AuditLog::open(path, self.pseudonyms()?);
        let failure = |error| format!("cannot write the audit log {}: {error}", path.display());
        Ok(Some(Arc::new(opened.map_err(failure)?)))
    }

    #[cfg(feature = "oauth")]
    pub(super) fn start_resource_server(
        &self,
    ) -> Result<Option<Arc<crate::oauth::ResourceServer>>, StartError> {
        let Some(hosting) = &self.choices.hosting else { return Ok(None) };
        let server = crate::oauth::ResourceServer::start(hosting, || self.lasting_signer())?;
        let needs_pages = self.choices.confirm_outside
            || self.manifest.per_caller_settings().next().is_some()
            || self.manifest.api_oauth().is_some_and(|oauth| oauth.authorize_url.is_some());
        if needs_pages && server.sign_in.is_none() {
            let event = format_args!("event=no_pages hint=\"{}\"", crate::oauth::NO_PAGES);
            crate::log::write(crate::log::Level::Warn, event);
        }
        Ok(Some(Arc::new(server)))
    }

    #[cfg(feature = "api-oauth")]
    pub(super) fn credentials(
        &self,
        settings: &Arc<Settings>,
        redactor: &Arc<Redactor>,
        shared: &super::CommonParts,
    ) -> Result<Option<Arc<Credentials>>, StartError> {
        let directions = Directions::new(&self.manifest, settings, self.origin.arguments());
        #[cfg(feature = "oauth")]
        let directions = directions
            .with_pages(shared.resource_server.as_ref().and_then(|server| server.pages()));
        let records = shared.records.clone();
        Ok(Credentials::of(&self.manifest, settings, redactor, records, directions)?.map(Arc::new))
    }

    /// It needs only the settings that a token depends on.
    #[cfg(feature = "api-oauth")]
    pub fn tokens_for_login(&self) -> Result<Arc<ApiTokens>, StartError> {
        self.lasting_signer()?;
        let declared: Vec<_> = self.manifest.settings_of_oauth().cloned().collect();
        let mut given = self.choices.settings.clone();
        given.retain(|name, _| declared.iter().any(|setting| setting.name == *name));
        let settings = Arc::new(Settings::resolve(&declared, &given, false)?);
        let directions = Directions::new(&self.manifest, &settings, self.origin.arguments());
        let records = crate::store::records::open(&self.manifest.name)?;
        let credentials =
            Credentials::of(&self.manifest, &settings, &Arc::default(), records, directions)?;
        Ok(credentials
            .ok_or("nobody logs in, since the spec has no `api.oauth`")?
            .tokens_for_login()?)
    }
}
