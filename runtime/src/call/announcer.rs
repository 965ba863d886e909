//! Tells clients of changed resources and lists.

use crate::util::lock;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

/// Tells subscribed clients of this process that resources have changed. A clone may be kept
/// beyond the call.
#[derive(Clone, Default)]
pub struct Announcer(Arc<Mutex<ListenersByAddress>>);

type ListenersByAddress = HashMap<usize, Weak<dyn Listener>>;

#[derive(Clone, Copy)]
pub enum Change<'a> {
    /// The list of tools.
    Tools,
    Prompts,
    Resources,
    /// The content at this URI.
    Resource(&'a str),
}

pub trait Listener: Send + Sync {
    fn changed(&self, change: Change);
}

impl Announcer {
    /// The content at `uri` has changed.
    pub fn resource_changed(&self, uri: &str) {
        self.announce(Change::Resource(uri));
    }

    /// Instances of a template have come or gone.
    pub fn resource_list_changed(&self) {
        self.announce(Change::Resources);
    }

    pub(crate) fn announce(&self, change: Change) {
        let listeners: Vec<_> = lock(&self.0).values().filter_map(Weak::upgrade).collect();
        for listener in listeners {
            listener.changed(change);
        }
    }

    pub(crate) fn add<L: Listener + 'static>(&self, listener: &Arc<L>) {
        lock(&self.0)
            .insert(Arc::as_ptr(listener).addr(), Arc::downgrade(listener) as Weak<dyn Listener>);
    }

    pub(crate) fn remove<L: Listener>(&self, listener: &L) {
        lock(&self.0).remove(&std::ptr::from_ref(listener).addr());
    }
}
