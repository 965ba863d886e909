//! Tells clients of changed resources.

use crate::util::lock;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

/// Tells subscribed clients of this process that resources have changed. A clone may be kept
/// beyond the call.
#[derive(Clone, Default)]
pub struct Announcer(Arc<Mutex<ListenersByAddress>>);

type ListenersByAddress = HashMap<usize, Weak<dyn Listener>>;

pub trait Listener: Send + Sync {
    /// The URI that changed, or `None` for the list.
    fn changed(&self, uri: Option<&str>);
}

impl Announcer {
    /// The content at `uri` has changed.
    pub fn resource_changed(&self, uri: &str) {
        self.announce(Some(uri));
    }

    /// Instances of a template have come or gone.
    pub fn resource_list_changed(&self) {
        self.announce(None);
    }

    fn announce(&self, uri: Option<&str>) {
        let listeners: Vec<_> = lock(&self.0).values().filter_map(Weak::upgrade).collect();
        for listener in listeners {
            listener.changed(uri);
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
