//! Asks, yeses, changes upstream, restarts and cancellations, in random order.

use crate::previews::{question, shop_with};
use crate::support::spec::Shop;
use crate::support::stdio::Client;
use crate::support::*;
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};

const CALL: &str = "tools/call";
const SEEDS: u64 = 6;
const EVENTS: usize = 70;

/// Each call has a tag of its own, so that a write shows which question it came from.
const TOOL: &str = r#"
effect: destructive
input: { required: [tag], properties: { tag: { type: string } } }
preview: [{ name: shelf, http: { method: GET, path: /shelf } }]
confirm: "Delete <{{ shelf.books | map(attribute='id') | join(' ') }}>?"
steps:
  - { name: gone, for_each: "{{ shelf.books }}", http: { method: DELETE, path: "/{tag}/{item.id}" } }"#;

/// One question that the person has been shown.
struct Asked {
    params: Value,
    /// The message that asked in the host. `None` where the write waits outside it.
    form: Option<Value>,
    /// The writes that were shown, in order.
    shown: Vec<String>,
    has_a_yes: bool,
}

struct World {
    shop: Shop,
    upstream: Arc<Mutex<Value>>,
    random: fastrand::Rng,
    revision: &'static str,
    capabilities: Value,
    client: Client,
    asked: Vec<Asked>,
}

fn books(ids: &[u8], seen: u8) -> Value {
    json!({ "books": ids.iter().map(|id| json!({ "id": id, "seen": seen })).collect::<Vec<_>>() })
}

fn shown_in(text: &str, tag: &str) -> Vec<String> {
    let (ids, _) = text.split_once('<').unwrap().1.split_once('>').unwrap();
    ids.split(' ').map(|id| format!("DELETE /{tag}/{id}")).collect()
}

impl World {
    fn new(seed: u64) -> Self {
        let (revision, capabilities) =
            [(NEW, forms()), (OLD, forms()), (NEW, json!({}))][seed as usize % 3].clone();
        let (shop, upstream) = shop_with(TOOL, books(&[1, 2], 0));
        let client = Self::start(&shop, revision, &capabilities);
        let random = fastrand::Rng::with_seed(seed);
        Self { shop, upstream, random, revision, capabilities, client, asked: Vec::new() }
    }

    /// With a fixed key, what a client carries is still valid after a restart.
    fn start(shop: &Shop, revision: &'static str, capabilities: &Value) -> Client {
        let mut command = shop.command(&[]);
        command.env("TOOLCHARTER_SIGNING_KEY", "k".repeat(32));
        Client::of(command, revision, capabilities.clone())
    }

    /// Skips what earlier, cancelled or abandoned calls still send.
    fn next_where(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.client.next()).find(is_wanted).unwrap()
    }

    fn answer_to(&mut self, id: &Value) -> Value {
        self.next_where(|message| message["id"] == *id && message.get("method").is_none())
    }

    fn ask(&mut self) {
        let tag = format!("t{}", self.asked.len());
        let params = call("act", json!({ "tag": tag }));
        let id = self.client.send(CALL, params.clone());
        let mut message = match self.revision {
            OLD => self.next_where(|message| message["method"] == "elicitation/create"),
            _ => self.answer_to(&id),
        };
        message["call"] = id;
        let is_outside = self.capabilities != forms();
        let shown = shown_in(if is_outside { text(&message) } else { question(&message) }, &tag);
        self.asked.push(Asked {
            params,
            form: (!is_outside).then_some(message),
            shown,
            has_a_yes: false,
        });
    }

    /// Also for a question that has had its yes already.
    fn say_yes(&mut self, then_cancel: bool) {
        let recent = self.asked.len().saturating_sub(3)..self.asked.len();
        let Some(index) = self.random.choice(recent) else { return };
        let Asked { params, form, has_a_yes, .. } = &mut self.asked[index];
        let (params, is_first) = (params.clone(), !std::mem::replace(has_a_yes, true));
        let id = match form.clone() {
            Some(form) if self.revision == NEW => {
                self.client.send(CALL, retry(params, &form, yes()))
            }
            Some(form) if is_first => {
                self.client.reply(&form, yes());
                form["call"].clone()
            }
            Some(form) => return self.client.reply(&form, yes()),
            None => {
                let tag = format!("\"{}\"", params["arguments"]["tag"].as_str().unwrap());
                if is_first {
                    self.shop.approve_oldest_that_shows(&tag);
                }
                self.client.send(CALL, params)
            }
        };
        if then_cancel {
            self.client.cancel(&id);
        } else {
            self.answer_to(&id);
        }
    }

    fn restart(&mut self) {
        self.client = Self::start(&self.shop, self.revision, &self.capabilities);
        // A question within a session ends with it, and its id may be used again.
        for asked in self.asked.iter_mut().filter(|_| self.revision == OLD) {
            asked.form = Some(json!({ "id": "of an earlier session" }));
            asked.shown.retain(|_| asked.has_a_yes);
            asked.has_a_yes = true;
        }
    }

    fn change_upstream(&mut self) {
        let ids = self.random.choice([&[1, 2][..], &[1, 2], &[1, 3], &[2], &[1, 2, 3]]).unwrap();
        *self.upstream.lock().unwrap() = books(ids, self.random.u8(..));
    }
}

#[test]
fn no_write_differs_from_what_was_shown_and_none_runs_twice() {
    let (mut whole, mut withheld) = (0, 0);
    for seed in 0..SEEDS {
        let mut world = World::new(seed);
        for _ in 0..EVENTS {
            match world.random.u8(..20) {
                0..6 => world.ask(),
                6..12 => world.say_yes(false),
                12..14 => world.say_yes(true),
                14..19 => world.change_upstream(),
                _ => world.restart(),
            }
        }
        let World { shop, client, asked, .. } = world;
        drop(client);
        let writes = shop.writes();
        for (index, Asked { shown, has_a_yes, .. }) in asked.iter().enumerate() {
            let made: Vec<_> = writes
                .iter()
                .filter(|write| write.contains(&format!("/t{index}/")))
                .cloned()
                .collect();
            let allowed = if *has_a_yes { &shown[..] } else { &[] };
            assert!(allowed.starts_with(&made), "seed {seed}: {made:?} were made, of {allowed:?}");
            whole += usize::from(!made.is_empty() && made == *shown);
            withheld += usize::from(*has_a_yes && made.is_empty());
        }
    }
    assert!(
        whole >= 10 && withheld >= 10,
        "too little was tried: {whole} made, {withheld} withheld"
    );
}
