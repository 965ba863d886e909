//! One task in the store, as every process sees it.
//!
//! Only the process that runs a task changes its snapshot. What several may decide, such as how it
//! ends, is a record that is set once, so the first decision stands.

use crate::call::{Denial, Principal};
use crate::store::StoreError;
use crate::store::records::{Name, Records};
use crate::util::unix_milliseconds;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use std::sync::Arc;
use std::time::Duration;

/// Of the records' format. It is part of their names, so no release reads another's by mistake.
const VERSION: u32 = 1;
/// A task whose process has been silent for this long is taken for dead.
pub const LEASE: Duration = Duration::from_secs(15);

const WRITE_BEGAN: &[u8] = b"began";
const WRITE_BARRED: &[u8] = b"barred";

/// It is stored as JSON, so its fields are a format. Times are milliseconds since 1970.
#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    pub created: u64,
    pub updated: u64,
    pub expires: u64,
    pub status: Status,
    pub message: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// With the questions that wait for the client, by their keys.
    Working(Map<String, Value>),
    /// With the tool's result, which may be a refusal.
    Completed(Box<RawValue>),
    /// With a JSON-RPC error.
    Failed(Box<RawValue>),
    Cancelled,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Part<'a> {
    Snapshot,
    /// There for as long as its process lives.
    Lease,
    /// Whether its write began, or was barred first.
    Write,
    /// There once its process should stop it.
    Stop,
    Answer(&'a str),
    /// Its last snapshot.
    End,
}

/// The records' names hold the caller, so another caller finds none.
pub struct StoredTask {
    pub records: Arc<dyn Records>,
    pub owner: Principal,
    pub id: String,
    /// How long it is kept after its end.
    pub kept_for: Duration,
}

impl StoredTask {
    fn name(&self, part: Part) -> Name {
        Name::of(&("task", VERSION, self.owner.lasting_id(), &self.id, part))
    }

    fn lifetime(&self) -> Duration {
        self.kept_for + LEASE
    }

    async fn read(&self, part: Part<'_>) -> Result<Option<Snapshot>, StoreError> {
        let json = self.records.get(&self.name(part)).await?;
        json.map(|json| parse(&json)).transpose()
    }

    fn stamped(&self, mut snapshot: Snapshot) -> Vec<u8> {
        snapshot.expires = unix_milliseconds() + self.kept_for.as_millis() as u64;
        serde_json::to_vec(&snapshot).unwrap_or_default()
    }

    /// Also says that its process lives.
    pub async fn save(&self, snapshot: Snapshot) -> Result<(), StoreError> {
        self.records.set(&self.name(Part::Lease), Vec::new(), LEASE).await?;
        self.records.set(&self.name(Part::Snapshot), self.stamped(snapshot), self.lifetime()).await
    }

    /// Without the questions that have been answered.
    pub async fn load(&self) -> Result<Option<Snapshot>, StoreError> {
        // In this order, a task that ends between the two is still found.
        let latest = self.read(Part::Snapshot).await?;
        let Some(mut snapshot) = self.read(Part::End).await?.or(latest) else { return Ok(None) };
        if let Status::Working(questions) = &mut snapshot.status {
            for key in Vec::from_iter(questions.keys().cloned()) {
                if self.answer_to(&key).await?.is_some() {
                    questions.remove(&key);
                }
            }
        }
        Ok(Some(snapshot))
    }

    pub async fn has_lease(&self) -> Result<bool, StoreError> {
        Ok(self.records.get(&self.name(Part::Lease)).await?.is_some())
    }

    /// Gives the end that stands, which is another's if that came first.
    pub async fn end(&self, last: Snapshot) -> Result<Snapshot, StoreError> {
        let json = self.stamped(Snapshot { updated: unix_milliseconds(), ..last });
        let stands = self.records.settle(&self.name(Part::End), json, self.kept_for).await?;
        self.records.take(&self.name(Part::Snapshot)).await?;
        parse(&stands)
    }

    /// Refuses a write that was barred. `longest` is how long the write may take.
    pub async fn begin_write(&self, longest: Duration) -> Result<(), Denial> {
        let (name, lifetime) = (self.name(Part::Write), longest + self.lifetime());
        let stands = self.records.settle(&name, WRITE_BEGAN.into(), lifetime).await?;
        if stands == WRITE_BEGAN { Ok(()) } else { Err(Denial::Cancelled) }
    }

    /// Tells its process to stop it. Returns whether it is sure to have written nothing, ever.
    pub async fn stop(&self) -> Result<bool, StoreError> {
        let name = self.name(Part::Write);
        let stands = self.records.settle(&name, WRITE_BARRED.into(), self.lifetime()).await?;
        self.records.set(&self.name(Part::Stop), Vec::new(), self.lifetime()).await?;
        Ok(stands == WRITE_BARRED)
    }

    pub async fn is_stopped(&self) -> Result<bool, StoreError> {
        Ok(self.records.get(&self.name(Part::Stop)).await?.is_some())
    }

    /// The first answer to a question stands.
    pub async fn answer(&self, key: &str, reply: &Value) -> Result<(), StoreError> {
        let (name, json) = (self.name(Part::Answer(key)), reply.to_string().into_bytes());
        self.records.settle(&name, json, LEASE * 4).await.map(drop)
    }

    pub async fn answer_to(&self, key: &str) -> Result<Option<Value>, StoreError> {
        let json = self.records.get(&self.name(Part::Answer(key))).await?;
        json.map(|json| parse(&json)).transpose()
    }
}

fn parse<T: serde::de::DeserializeOwned>(json: &[u8]) -> Result<T, StoreError> {
    Ok(serde_json::from_slice(json).map_err(std::io::Error::from)?)
}
