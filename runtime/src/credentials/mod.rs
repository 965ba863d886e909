//! What a server acts with on a person's behalf: their `per_caller` settings, and their token for
//! `api.oauth`. It keeps them, and says how to connect where they are missing.

mod api_client;
mod directions;
mod needs;
mod tokens;
mod vault;

pub use directions::Directions;
pub use needs::Needs;
pub use tokens::ApiTokens;
pub use vault::Owner;

use crate::call::{Call, Denial, Principal};
use crate::redact::Redactor;
use crate::settings::Settings;
use crate::store::StoreError;
use crate::store::records::Records;
use crate::util::StartError;
use std::collections::BTreeMap;
use std::sync::Arc;
use tokens::NoToken;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::manifest::{Manifest, Setting};
use vault::{Slot, Vault};

/// One person's `per_caller` settings, by name.
pub type OwnSettings = BTreeMap<String, String>;

pub struct Credentials {
    manifest: Arc<Manifest>,
    settings: Arc<Settings>,
    redactor: Arc<Redactor>,
    vault: Arc<Vault>,
    /// `None` unless the spec has `api.oauth`, and its client's id has a value.
    api_tokens: Option<Arc<ApiTokens>>,
    directions: Directions,
}

impl Credentials {
    /// `None` for a spec that has neither kind.
    pub fn of(
        manifest: &Arc<Manifest>,
        settings: &Arc<Settings>,
        redactor: &Arc<Redactor>,
        records: Arc<dyn Records>,
        directions: Directions,
    ) -> Result<Option<Self>, StartError> {
        if manifest.api_oauth().is_none() && manifest.per_caller_settings().next().is_none() {
            return Ok(None);
        }
        let vault = Arc::new(Vault::new(&manifest.name, records));
        let client = api_client::of(manifest, settings)?;
        Ok(Some(Self {
            manifest: manifest.clone(),
            settings: settings.clone(),
            redactor: redactor.clone(),
            api_tokens: client.map(|client| Arc::new(ApiTokens::new(client, vault.clone()))),
            vault,
            directions,
        }))
    }

    /// Gives the call its caller's own settings. Where it needs something that they have not
    /// connected, the person is sent to do that, or the call is refused with the way there.
    pub async fn provide(&self, call: &Call, needs: &Needs) -> Result<(), Denial> {
        // An example's requests go nowhere.
        if call.caller.script().is_some() {
            return Ok(());
        }
        let principal = call.caller.principal();
        let look = || self.look_up(principal, needs);
        let own = match look().await? {
            Ok(own) => own,
            #[cfg(feature = "oauth")]
            Err(not_connected) => {
                let page = self.page_for(principal).ok_or(not_connected)?;
                let message = format!("Connect your account to {}.", self.manifest.title);
                let link = crate::call::Link::new(message, page)?;
                let began = std::time::Instant::now();
                call.send_to_page("connect", link, || async { Ok(look().await?.is_ok()) }).await?;
                call.discount(began.elapsed());
                look().await??
            }
            #[cfg(not(feature = "oauth"))]
            Err(not_connected) => return Err(not_connected),
        };
        // The variables hold the operator's own, which must serve no other person.
        if Owner::of(principal) != Some(Owner::OPERATOR) && self.has_per_caller_settings() {
            call.hide(own.values(), &self.redactor);
            call.use_settings(self.settings.with_own(self.manifest.per_caller_settings(), own));
        }
        Ok(())
    }

    /// The inner error is one that the person can mend by connecting.
    async fn look_up(
        &self,
        principal: &Principal,
        needs: &Needs,
    ) -> Result<Result<OwnSettings, Denial>, Denial> {
        let owner = Owner::of(principal);
        let own = match &owner {
            Some(owner) if *owner != Owner::OPERATOR && !needs.settings.is_empty() => {
                self.own_settings(owner).await?
            }
            _ => OwnSettings::new(),
        };
        let has = |setting: &Setting| match owner == Some(Owner::OPERATOR) {
            true => self.settings.all.get(&setting.name).is_some(),
            false => own.contains_key(&setting.name),
        };
        if let Some(missing) =
            needs.settings.iter().find(|setting| !setting.optional && !has(setting))
        {
            let denial = Denial::built_in(BuiltIn::NotConnected)
                .with(format!("Their `{}` is missing.", missing.name));
            return Ok(Err(denial.with(self.directions.to_a_setting(principal, [missing]))));
        }
        let Some(tokens) = self.personal_tokens().filter(|_| needs.token) else {
            return Ok(Ok(own));
        };
        match tokens.access_token(owner, None).await {
            Ok(_) => Ok(Ok(own)),
            Err(lack @ (NoToken::NotConnected | NoToken::Revoked)) => {
                Ok(Err(self.explain(lack, principal)))
            }
            Err(failure) => Err(self.explain(failure, principal)),
        }
    }

    /// The token for one request to the API, if `api.oauth` is in use. `rejected` is one that the
    /// API has just answered with 401.
    pub async fn access_token(
        &self,
        call: &Call,
        rejected: Option<&str>,
    ) -> Result<Option<String>, Denial> {
        let Some(tokens) = &self.api_tokens else { return Ok(None) };
        let principal = call.caller.principal();
        let token = tokens.access_token(Owner::of(principal), rejected).await;
        let token = token.map_err(|failure| self.explain(failure, principal))?;
        call.hide([&token], &self.redactor);
        Ok(Some(token))
    }

    /// What a person can do about a 401 from the API.
    pub fn advice_on_a_401(&self, principal: &Principal, had_a_token: bool) -> Option<String> {
        let advice = match &self.api_tokens {
            Some(tokens) if had_a_token && !tokens.client.acts_for_a_person() => return None,
            Some(_) if had_a_token => self.directions.to_a_token(principal),
            _ if self.has_per_caller_settings() => {
                self.directions.to_a_setting(principal, self.manifest.per_caller_settings())
            }
            Some(_) => return None,
            None => {
                return api_client::how_to_turn_on(&self.manifest)
                    .map(|how| format!("It does not use OAuth until {how}."));
            }
        };
        Some(format!("The person's credential may be wrong or revoked. {advice}"))
    }

    fn explain(&self, failure: NoToken, principal: &Principal) -> Denial {
        let not_connected = Denial::built_in(BuiltIn::NotConnected);
        let denial = match failure {
            NoToken::NotConnected => not_connected,
            NoToken::Revoked => not_connected.with("The API no longer takes their earlier token."),
            NoToken::Store(error) => return error.of_a_lookup(),
            NoToken::NotGranted(error) => {
                let reason = format!(
                    "The API's authorization server {error}, so the request was not carried out."
                );
                let denial = Denial::built_in(BuiltIn::UpstreamError).with(reason);
                if self.personal_tokens().is_none()
                    || !matches!(error, crate::oauth::GrantError::Refused(_))
                {
                    return denial;
                }
                denial
            }
        };
        denial.with(self.directions.to_a_token(principal))
    }

    /// Where a person connects their account, if they have anything to connect and can sign in.
    #[cfg(feature = "oauth")]
    pub fn page_for(&self, principal: &Principal) -> Option<String> {
        let are_personal = self.has_per_caller_settings() || self.personal_tokens().is_some();
        self.directions.page_for(principal).filter(|_| are_personal)
    }

    /// `None` where people have no tokens of their own.
    pub fn personal_tokens(&self) -> Option<&Arc<ApiTokens>> {
        self.api_tokens.as_ref().filter(|tokens| tokens.client.acts_for_a_person())
    }

    /// The same for `login` and `logout`, with the reason where there are none.
    pub fn tokens_for_login(&self) -> Result<Arc<ApiTokens>, String> {
        self.personal_tokens().cloned().ok_or_else(|| {
            match api_client::how_to_turn_on(&self.manifest) {
                Some(how) if self.api_tokens.is_none() => format!("nobody can log in until {how}"),
                _ => "nobody logs in, since the spec has no `api.oauth.authorize_url`".into(),
            }
        })
    }

    fn has_per_caller_settings(&self) -> bool {
        self.manifest.per_caller_settings().next().is_some()
    }

    fn slot_of_settings(&self, owner: &Owner) -> Slot {
        self.vault.slot(owner, &["settings"])
    }

    pub async fn own_settings(&self, owner: &Owner) -> Result<OwnSettings, StoreError> {
        Ok(self.slot_of_settings(owner).get().await?.unwrap_or_default())
    }

    #[cfg(feature = "oauth")]
    pub async fn set_own_settings(
        &self,
        owner: &Owner,
        own: &OwnSettings,
    ) -> Result<(), StoreError> {
        self.slot_of_settings(owner).set(own).await
    }

    /// Forgets all that is kept for `owner`.
    #[cfg(feature = "oauth")]
    pub async fn disconnect(&self, owner: &Owner) -> Result<(), StoreError> {
        self.slot_of_settings(owner).clear().await?;
        if let Some(tokens) = &self.api_tokens {
            tokens.forget(owner).await?;
        }
        Ok(())
    }
}
