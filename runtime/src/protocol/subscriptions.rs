//! Notifications of changed resources and lists: by `resources/subscribe`, or by `subscriptions/listen`.

use super::message::{parsed, text};
use super::methods::{RpcRequest, Served};
use super::revision::Abilities;
use super::wire::{Fields, RpcError, id_value, notification};
use super::{Connection, Outlet};
use crate::call::{Ability, Change, Denial, Listener};
use crate::util::lock;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Bounds what one client can make the server hold.
const MOST_URI_BYTES: usize = 16 * 1024;

#[derive(Default)]
pub struct Subscriptions {
    pub is_registered: bool,
    /// Where an older client hears of changes, and the URIs that it cares about.
    standing: Option<Arc<dyn Outlet>>,
    uris: BTreeSet<String>,
    listens: Vec<Listen>,
}

pub struct Listen {
    /// Empty for an older client's standing stream.
    id: Box<str>,
    pub outlet: Arc<dyn Outlet>,
    filter: Filter,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Filter {
    tools_list_changed: bool,
    prompts_list_changed: bool,
    resources_list_changed: bool,
    resource_subscriptions: BTreeSet<String>,
    /// Never agreed to: a client polls for a task.
    task_ids: Option<serde::de::IgnoredAny>,
}

impl Filter {
    fn wants(&self, change: Change) -> bool {
        match change {
            Change::Tools => self.tools_list_changed,
            Change::Prompts => self.prompts_list_changed,
            Change::Resources => self.resources_list_changed,
            Change::Resource(uri) => self.resource_subscriptions.contains(uri),
        }
    }

    /// Drops what this server will never announce.
    fn narrow_to(&mut self, request: &RpcRequest) {
        let edition = request.edition;
        self.tools_list_changed &= edition.may_change;
        self.prompts_list_changed &= edition.may_change;
        self.resources_list_changed &= edition.declares_resources();
        self.resource_subscriptions.retain(|uri| is_readable(request, uri));
    }

    /// As the acknowledgement lists it.
    fn agreed(&self) -> Value {
        let mut agreed = json!({});
        for (key, is_agreed) in [
            ("toolsListChanged", self.tools_list_changed),
            ("promptsListChanged", self.prompts_list_changed),
            ("resourcesListChanged", self.resources_list_changed),
        ] {
            if is_agreed {
                agreed[key] = true.into();
            }
        }
        if !self.resource_subscriptions.is_empty() {
            agreed["resourceSubscriptions"] = json!(self.resource_subscriptions);
        }
        agreed
    }
}

impl Subscriptions {
    pub fn remove(&mut self, chosen: impl Fn(&str, &Arc<dyn Outlet>) -> bool) -> Vec<Listen> {
        let standing = self.standing.take_if(|outlet| chosen("", outlet));
        let standing =
            standing.map(|outlet| Listen { id: "".into(), outlet, filter: Filter::default() });
        self.listens
            .extract_if(.., |listen| chosen(&listen.id, &listen.outlet))
            .chain(standing)
            .collect()
    }
}

fn tag(id: &str) -> Value {
    json!({ "io.modelcontextprotocol/subscriptionId": id_value(id) })
}

impl Listen {
    /// Tells the client that the server has ended it.
    pub fn end(&self) {
        let result = || {
            Fields::new(&self.id, 0)
                .field("resultType", "complete")
                .field("_meta", &tag(&self.id))
                .end()
        };
        self.outlet.finish((!self.id.is_empty()).then(result));
    }
}

/// Has the connection told of changes from now on.
pub fn register(request: &RpcRequest) {
    let connection = request.connection;
    if !request.edition.declares_resources() {
        return;
    }
    let was_registered =
        std::mem::replace(&mut lock(&connection.state).subscriptions.is_registered, true);
    if !was_registered {
        connection.endpoint.announcer.add(connection);
    }
}

/// Whether the caller may read a resource at `uri`.
fn is_readable(request: &RpcRequest, uri: &str) -> bool {
    let declared = request.edition.gate.catalog.declared_resource(uri);
    declared.is_some_and(|resource| request.offer().has(resource))
}

fn check_size(request: &RpcRequest, uris: &BTreeSet<String>, more: usize) -> Result<(), RpcError> {
    let fits = uris.iter().map(String::len).sum::<usize>() + more <= MOST_URI_BYTES;
    if fits {
        Ok(())
    } else {
        Err(request.needs("fewer subscriptions: their URIs may take 16 KiB in all."))
    }
}

pub fn subscribe(request: &RpcRequest, wanted: bool) -> Result<(), RpcError> {
    let uri = text(request.params.uri).ok_or_else(|| request.needs("a `uri` that is a string."))?;
    let uris = &mut lock(&request.connection.state).subscriptions.uris;
    uris.remove(&*uri);
    if wanted && is_readable(request, &uri) {
        check_size(request, uris, uri.len())?;
        uris.insert(uri.into());
    }
    Ok(())
}

pub fn listen(request: &RpcRequest, abilities: Abilities) -> Result<Served, RpcError> {
    let (edition, most) = (request.edition, request.edition.manifest.limits.calls_in_flight);
    let mut filter: Filter = parsed(request.params.notifications)
        .ok_or_else(|| request.needs("`notifications` as an object."))?;
    check_size(request, &filter.resource_subscriptions, 0)?;
    if !request.outlet.streams() {
        return Err(request.needs("`text/event-stream` in the `Accept` header."));
    }
    if lock(&request.connection.state).subscriptions.listens.len() >= most {
        return Err(RpcError::denied(edition, &Denial::limited("calls_in_flight", most)));
    }
    if filter.task_ids.is_some() && !abilities.has(Ability::Tasks) {
        return Err(RpcError::missing(request.edition, Ability::Tasks));
    }
    filter.narrow_to(request);
    register(request);
    // Under the lock, so that no change falls between the acknowledgement and the listening.
    let mut state = lock(&request.connection.state);
    request.outlet.send(notification(
        "notifications/subscriptions/acknowledged",
        &json!({ "_meta": tag(request.id), "notifications": filter.agreed() }),
    ));
    state.subscriptions.listens.push(Listen {
        id: request.id.into(),
        outlet: request.outlet.clone(),
        filter,
    });
    Ok(Served::Later(None))
}

impl Connection {
    /// Sets where the messages go that belong to no request.
    pub fn stand_by(&self, outlet: Arc<dyn Outlet>) {
        let replaced = lock(&self.state).subscriptions.standing.replace(outlet);
        if let Some(outlet) = replaced {
            outlet.finish(None);
        }
    }

    #[cfg(feature = "http")]
    pub fn is_standing_by(&self) -> bool {
        lock(&self.state).subscriptions.standing.is_some()
    }
}

impl Listener for Connection {
    fn changed(&self, change: Change) {
        let (method, params) = match change {
            Change::Tools => ("notifications/tools/list_changed", json!({})),
            Change::Prompts => ("notifications/prompts/list_changed", json!({})),
            Change::Resources => ("notifications/resources/list_changed", json!({})),
            Change::Resource(uri) => ("notifications/resources/updated", json!({ "uri": uri })),
        };
        let state = lock(&self.state);
        let Subscriptions { standing, uris, listens, .. } = &state.subscriptions;
        let mut messages = Vec::new();
        for listen in listens.iter().filter(|listen| listen.filter.wants(change)) {
            let mut params = params.clone();
            params["_meta"] = tag(&listen.id);
            messages.push((listen.outlet.clone(), params));
        }
        // A session hears of every list, and of the resources that it has subscribed to.
        let is_for_the_session = match change {
            Change::Resource(uri) => uris.contains(uri),
            _ => true,
        };
        if let Some(outlet) = standing
            && state.session.is_some()
            && is_for_the_session
        {
            messages.push((outlet.clone(), params));
        }
        // Sending may block.
        drop(state);
        for (outlet, params) in messages {
            outlet.send(notification(method, &params));
        }
    }
}
