//! The page on which a person gives the server their own credentials, and takes them back.

use super::Visit;
use super::outcome::{Page, link};
use super::session::{Session, not_begun_here};
use crate::call::VALIDITY;
use crate::confirm::html::{self, escaped};
use crate::credentials::{Credentials, OwnSettings, Owner};
use crate::oauth::{Flow, Parameters};
use hyper::StatusCode;
use serde::{Deserialize, Serialize};
use toolcharter_common::manifest::Setting;

/// Without `form-action`, which browsers also hold each redirect after a form to.
pub const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";
const LONGEST_SECRET: usize = 8192;

/// A visit to the API's authorization server that has begun.
#[derive(Serialize, Deserialize)]
struct Connecting {
    flow: Flow,
    /// Whose token it is to become.
    subject: String,
}

/// What is kept for one person.
struct Account<'a> {
    credentials: &'a Credentials,
    owner: Owner,
    settings: OwnSettings,
}

impl Visit<'_> {
    pub(super) async fn connect(&mut self) -> Result<Page, Page> {
        let credentials = self.edition.gate.credentials().ok_or_else(Page::not_found)?;
        let (session, principal) = self.signed_in().await?;
        let own_page = credentials.page_for(&principal).ok_or_else(Page::not_found)?;
        if self.path != "/connect" && own_page != self.url() {
            let text = "It was made for the account that called the server, which is not this one.";
            let whose = format!("<p>{}</p>", self.whose(&session));
            return Err(Page::with_a_way_on(
                StatusCode::FORBIDDEN,
                "This link is another person's",
                text,
                &whose,
            ));
        }
        let owner = Owner::of(&principal).ok_or_else(Page::not_found)?;
        let account =
            Account { settings: credentials.own_settings(&owner).await?, credentials, owner };
        let Some(form) = self.genuine_form(&session, "")? else {
            return Ok(Page::LeadingAway(self.markup(&session, &account).await?));
        };
        match form.get("intent") {
            Some("save") => self.save(form, account).await?,
            Some("authorize") => return self.begin_connecting(credentials, session),
            Some("disconnect") => credentials.disconnect(&account.owner).await?,
            _ => return Err(Page::forged()),
        }
        Ok(Page::Redirect(self.url()))
    }

    /// A field that is left empty keeps its value.
    async fn save(&self, form: &Parameters, mut account: Account<'_>) -> Result<(), Page> {
        for Setting { name, .. } in self.edition.manifest.per_caller_settings() {
            let value = form.get(&format!("setting.{name}")).unwrap_or("").trim();
            if value.len() > LONGEST_SECRET || value.contains(char::is_control) {
                let text = format!("`{name}` must be one line of at most {LONGEST_SECRET} bytes.");
                let back = format!("<p>{}</p>", link(&self.url(), "Go back"));
                return Err(Page::with_a_way_on(
                    StatusCode::BAD_REQUEST,
                    "Nothing was saved",
                    &text,
                    &back,
                ));
            }
            if !value.is_empty() {
                account.settings.insert(name.clone(), value.into());
            }
        }
        Ok(account.credentials.set_own_settings(&account.owner, &account.settings).await?)
    }

    fn begin_connecting(
        &mut self,
        credentials: &Credentials,
        session: Session,
    ) -> Result<Page, Page> {
        // Another address than that of signing in, so that neither server gets the other's code.
        let redirect_url = self.server.address.of_page("/connect/callback");
        let begun =
            credentials.personal_tokens().and_then(|tokens| tokens.client.begin(redirect_url, &[]));
        let (url, flow) = begun.ok_or_else(Page::not_found)?;
        let purpose = format!("connect {}", flow.state);
        self.cookies.set(
            &purpose,
            &Connecting { flow, subject: session.person.subject },
            VALIDITY,
        )?;
        Ok(Page::Redirect(url.into()))
    }

    pub(super) async fn finish_connecting(&mut self) -> Result<Page, Page> {
        let tokens = self
            .edition
            .gate
            .credentials()
            .and_then(Credentials::personal_tokens)
            .ok_or_else(Page::not_found)?;
        let purpose = format!("connect {}", self.query.get("state").unwrap_or(""));
        let Connecting { flow, subject } =
            self.cookies.take(&purpose).ok_or_else(not_begun_here)?;
        if self.session().is_some_and(|session| session.person.subject != subject) {
            return Err(not_begun_here());
        }
        let page = self.server.address.of_page("/connect");
        let granted = tokens.client.finish(flow, &self.query).await.map_err(|error| {
            let text = format!("The API's authorization server {error}.");
            Page::with_a_way_on(
                StatusCode::FORBIDDEN,
                "Not connected",
                &text,
                &format!("<p>{}</p>", link(&page, "Try again")),
            )
        })?;
        let owner = Owner::of(&self.server.principal_of(&subject)).ok_or_else(Page::not_found)?;
        tokens.keep(&owner, granted).await?;
        Ok(Page::Redirect(page))
    }

    /// It never shows a value that is kept.
    async fn markup(&self, session: &Session, account: &Account<'_>) -> Result<String, Page> {
        let manifest = &self.edition.manifest;
        let token = self.token_field(session, "");
        let form = |intent: &str, fields: &str, class: &str, label: &str| {
            format!(
                "<form method=\"post\">{token}<input type=\"hidden\" name=\"intent\" value=\"{intent}\">\
                 {fields}<button class=\"{class}\">{label}</button></form>"
            )
        };
        let has = |setting: &Setting| account.settings.contains_key(&setting.name);
        let mut is_complete = manifest.per_caller_settings().all(|each| each.optional || has(each));
        let mut has_any = !account.settings.is_empty();

        let mut forms = String::new();
        let fields: String =
            manifest.per_caller_settings().map(|each| field(each, has(each))).collect();
        if !fields.is_empty() {
            forms += &form("save", &fields, "write", "Save");
        }
        if let Some(tokens) = account.credentials.personal_tokens() {
            let is_kept = tokens.is_kept_for(&account.owner).await?;
            (is_complete, has_any) = (is_complete && is_kept, has_any || is_kept);
            let scopes =
                manifest.api_oauth().map(|oauth| oauth.scopes.join(", ")).unwrap_or_default();
            let scopes = if scopes.is_empty() {
                scopes
            } else {
                format!(" It asks for <code>{}</code>.", escaped(&scopes))
            };
            let about = format!(
                "<p>You allow access at <b>{}</b>.{scopes}</p>",
                escaped(tokens.client.host())
            );
            let (class, label) = if is_kept { ("", "Connect anew") } else { ("write", "Connect") };
            forms += &form("authorize", &about, class, label);
        }
        let (title, text) = match is_complete && has_any {
            true => (
                "Connected",
                "The server acts as you. If the assistant has stopped waiting, ask it to try again.",
            ),
            false => (
                "Connect your account",
                "The server will act as you. The assistant never sees what you give here.",
            ),
        };
        let disconnect =
            if has_any { form("disconnect", "", "", "Disconnect") } else { String::new() };
        let body = format!(
            "<style>{}</style><header><p class=\"from\"><b>{}</b></p><h1>{title}</h1><p>{text}</p></header>\
             <article>{forms}</article><footer><p>{}</p>{disconnect}</footer>",
            include_str!("connect.css"),
            escaped(&manifest.title),
            self.whose(session),
        );
        Ok(html::page(title, &body))
    }
}

fn field(setting: &Setting, is_kept: bool) -> String {
    let state = match (is_kept, setting.optional) {
        (true, _) => "placeholder=\"Saved. Type to replace it.\"",
        (false, true) => "placeholder=\"Optional\"",
        (false, false) => "required",
    };
    let name = escaped(&setting.name);
    format!(
        "<label><code>{name}</code><span>{}</span>\
         <input type=\"password\" name=\"setting.{name}\" autocomplete=\"off\" {state}></label>",
        escaped(&setting.description),
    )
}
