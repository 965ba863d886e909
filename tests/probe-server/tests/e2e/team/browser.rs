//! A browser by hand: it keeps cookies, and signs in where it is sent to.

use super::{ORIGIN, Team};
use crate::support::authorization::{encoded, query_of, redirect_from};
use crate::support::web::{Connection, Head};
use serde_json::Value;
use std::collections::BTreeMap;

pub struct Browser<'a> {
    team: &'a Team,
    person: &'a str,
    pub cookies: BTreeMap<String, String>,
}

pub struct Page {
    pub url: String,
    pub head: Head,
    pub html: String,
}

impl Page {
    pub fn location(&self) -> &str {
        assert_eq!(self.head.status, 303, "{}", self.html);
        self.head.header("location").unwrap()
    }

    pub fn token(&self) -> &str {
        self.html
            .split_once("name=\"token\" value=\"")
            .expect(&self.html)
            .1
            .split('"')
            .next()
            .unwrap()
    }

    pub fn heading(&self) -> &str {
        self.html.split_once("<h1>").expect(&self.html).1.split("</h1>").next().unwrap()
    }
}

impl<'a> Browser<'a> {
    pub fn of(team: &'a Team, person: &'a str) -> Self {
        Self { team, person, cookies: BTreeMap::new() }
    }

    /// One request. With a `form`, it is a POST.
    pub fn send(
        &mut self,
        url: &str,
        form: Option<&[(&str, &str)]>,
        headers: &[(&str, &str)],
    ) -> Page {
        let cookies =
            Vec::from_iter(self.cookies.iter().map(|(name, value)| format!("{name}={value}")))
                .join("; ");
        let own = [("Cookie", &*cookies), ("Content-Type", "application/x-www-form-urlencoded")];
        let line = format!(
            "{} {}",
            if form.is_some() { "POST" } else { "GET" },
            url.strip_prefix(ORIGIN).unwrap()
        );
        let mut connection = Connection::open(&self.team.address);
        let (head, html) = connection
            .send(&line, &[&own, headers].concat(), &encoded(form.unwrap_or(&[])))
            .response();
        for cookie in head.lines.iter().filter_map(|line| line.strip_prefix("set-cookie: ")) {
            assert!(
                cookie.starts_with("__Host-")
                    && cookie.ends_with("; HttpOnly; SameSite=Lax; Secure"),
                "{cookie}"
            );
            let (name, value) = cookie.split(';').next().unwrap().split_once('=').unwrap();
            self.cookies.insert(name.into(), value.into());
        }
        self.cookies.retain(|_, value| !value.is_empty());
        Page { url: url.into(), head, html }
    }

    /// Where the issuer at `url` sends it back to, with an ID token that `change` has altered.
    pub fn sign_in(&self, url: &str, change: impl FnOnce(&mut Value)) -> String {
        let asked = query_of(url);
        let mut claims = self.team.issuer.claims(self.person, &asked["client_id"]);
        claims["nonce"] = asked["nonce"].as_str().into();
        change(&mut claims);
        redirect_from(url, claims)
    }

    pub fn open(&mut self, url: &str) -> Page {
        let next = if url.starts_with(&self.team.issuer.url()) {
            self.sign_in(url, |_| {})
        } else if url.starts_with(&self.team.api.url) {
            redirect_from(url, format!("{} at the API", self.person).into())
        } else {
            let page = self.send(url, None, &[]);
            if page.head.status != 303 {
                return page;
            }
            page.location().into()
        };
        self.open(&next)
    }

    pub fn submit(&mut self, page: &Page, fields: &[(&str, &str)]) -> Page {
        let form = [&[("token", page.token())], fields].concat();
        let answer = self.send(&page.url, Some(&form), &[("Origin", ORIGIN)]);
        if answer.head.status == 303 { self.open(answer.location()) } else { answer }
    }

    pub fn open_and_submit(&mut self, url: &str, fields: &[(&str, &str)]) -> Page {
        let page = self.open(url);
        self.submit(&page, fields)
    }
}
