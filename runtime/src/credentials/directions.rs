//! How a person connects their account, in words that their model passes on.

use super::Owner;
use crate::call::{KnownBy, Principal};
use crate::redact::without_passwords;
use crate::settings::Settings;
use serde_json::Value;
use toolcharter_common::manifest::{Manifest, Setting};

const NOWHERE: &str = "This server has no page on which this caller could connect it.";

pub struct Directions {
    /// The whole command `login`, in backticks, and the secrets that it needs.
    login: String,
    /// Where people sign in on the server's pages.
    #[cfg(feature = "oauth")]
    pages: Option<(crate::oauth::PublicUrl, crate::signer::Signer)>,
}

impl Directions {
    /// `arguments` are what the program is started with before the server's own.
    pub fn new(manifest: &Manifest, settings: &Settings, arguments: &[String]) -> Self {
        let mut words = [arguments, &["login".into()]].concat();
        let mut variables = Vec::new();
        // The person's shell lacks what their host gives the server.
        for setting in manifest.settings_of_oauth() {
            let Some(value) = settings.all.get(&setting.name) else { continue };
            let text =
                if let Value::String(text) = value { text.clone() } else { value.to_string() };
            if setting.default.as_ref() == Some(&text) {
                continue;
            }
            if setting.secret || without_passwords(&text) != text {
                variables.push(&*setting.env);
            } else {
                words.push(format!("--{}={text}", setting.flag()));
            }
        }
        let mut login = format!("`{}`", crate::platform::own_command(&manifest.name, &words));
        if !variables.is_empty() {
            login.push_str(&format!(", with {} set,", variables.join(" and ")));
        }
        Self {
            login,
            #[cfg(feature = "oauth")]
            pages: None,
        }
    }

    pub(super) fn to_a_token(&self, principal: &Principal) -> String {
        match principal.known_by() {
            _ if Owner::of(principal) != Some(Owner::OPERATOR) => self.to_the_page(principal),
            KnownBy::SharedToken => {
                "The server's operator connects it with its command `login`.".into()
            }
            _ => format!(
                "The person connects it by running {} in their own terminal. Then call again.",
                self.login
            ),
        }
    }

    pub(super) fn to_a_setting<'s>(
        &self,
        principal: &Principal,
        settings: impl IntoIterator<Item = &'s Setting>,
    ) -> String {
        if Owner::of(principal) != Some(Owner::OPERATOR) {
            return self.to_the_page(principal);
        }
        let variables: Vec<&str> = settings.into_iter().map(|setting| &*setting.env).collect();
        format!("Whoever starts the server gives it in {}.", variables.join(" and "))
    }

    #[cfg(not(feature = "oauth"))]
    fn to_the_page(&self, _: &Principal) -> String {
        NOWHERE.into()
    }
}

#[cfg(feature = "oauth")]
impl Directions {
    pub fn with_pages(
        self,
        pages: Option<(crate::oauth::PublicUrl, crate::signer::Signer)>,
    ) -> Self {
        Self { pages, ..self }
    }

    fn to_the_page(&self, principal: &Principal) -> String {
        match self.page_for(principal) {
            Some(url) => {
                format!("The person connects it at {url} and never in the chat. Then call again.")
            }
            None if self.pages.is_none() => crate::oauth::NO_PAGES.into(),
            None => NOWHERE.into(),
        }
    }

    /// Its last part stands for the person, so that the page can tell if another has signed in.
    pub(super) fn page_for(&self, principal: &Principal) -> Option<String> {
        let is_signed_in = matches!(principal.known_by(), KnownBy::Subject(_));
        let (address, signer) = self.pages.as_ref().filter(|_| is_signed_in)?;
        let whose = signer.digest(&("connect", principal.as_str()));
        Some(address.of_page(&format!("/connect/{}", &whose[..16])))
    }
}
