//! From an OAuth scheme to `api.oauth`.

use super::arguments::template;
use super::settings::Settings;
use crate::cli::import::map_of;
use crate::tree::Node;

/// One of the two flows that a server can run.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Flow {
    /// `None` for client credentials.
    authorize_url: Option<String>,
    token_url: String,
}

impl Flow {
    /// Acting as a person comes before acting as the server itself.
    pub fn of_scheme(scheme: &Node) -> Option<Self> {
        // Swagger has one flow for each scheme, and other names.
        let flow = |name, in_swagger| {
            let whole = Some(scheme).filter(|_| scheme.str_at("flow") == Some(in_swagger));
            scheme.get("flows").and_then(|flows| flows.get(name)).or(whole)
        };
        let of_a_person = flow("authorizationCode", "accessCode").and_then(|flow| {
            let authorize_url = Some(address(flow, "authorizationUrl")?);
            Some(Self { authorize_url, token_url: address(flow, "tokenUrl")? })
        });
        of_a_person.or_else(|| {
            let token_url = address(flow("clientCredentials", "application")?, "tokenUrl")?;
            Some(Self { authorize_url: None, token_url })
        })
    }
}

/// `None` for one with a placeholder or a login, or that is relative to a file.
fn address(flow: &Node, key: &str) -> Option<String> {
    let text = flow.str_at(key)?.trim();
    let is_whole = ["https://", "http://", "/"].iter().any(|start| text.starts_with(start));
    let is_plain = !text.contains(|c: char| c.is_whitespace() || "{}<>@".contains(c));
    (is_whole && is_plain && !text.starts_with("//")).then(|| text.into())
}

/// The names of the two settings that hold a client's registration.
pub struct ClientSettings {
    id: String,
    secret: String,
}

impl ClientSettings {
    pub fn named_among(settings: &mut Settings) -> Self {
        let mut claim = |name: &str| settings.names.claim(name.into());
        Self { id: claim("client_id"), secret: claim("client_secret") }
    }

    /// Adds them to `settings`, and gives `api.oauth`. Both are optional, since a token that a
    /// person has made by hand serves without them.
    pub fn declare(
        &self,
        settings: &mut Node,
        flow: &Flow,
        credential: &str,
        scopes: Option<Node>,
    ) -> Node {
        let optional = || ("optional", true.into());
        let about_id = "Id of an OAuth client that is registered with the API. With it, the server gets its token by OAuth.";
        settings.set(&self.id, Node::map([("description", about_id.into()), optional()]));
        let about_secret = "Secret of that OAuth client, if it has one.";
        settings.set(
            &self.secret,
            Node::map([("description", about_secret.into()), ("secret", true.into()), optional()]),
        );
        map_of([
            ("authorize_url", flow.authorize_url.as_deref().map(Node::from)),
            ("token_url", Some(flow.token_url.as_str().into())),
            ("scopes", scopes),
            ("client_id", Some(template(&format!("settings.{}", self.id)))),
            ("client_secret", Some(template(&format!("settings.{}", self.secret)))),
            ("credential", Some(credential.into())),
        ])
    }
}
