use super::*;
use crate::platform::threads::runtime;

fn key(id: &str, owner: &str) -> Key {
    Key { id: id.into(), owner: owner.into(), status: Status::Waiting }
}

async fn ids(store: &Store) -> Vec<String> {
    store.unanswered().await.unwrap().into_iter().map(|entry| entry.key.id).collect()
}

fn keeps_the_contract(backend: impl Backend) {
    runtime().unwrap().block_on(async {
        let waiting = key("a1", "0f");
        let approved = waiting.with_status(Status::Approved);
        assert!(!backend.take(&waiting).await.unwrap());
        assert!(!backend.rename(&waiting, &approved).await.unwrap());
        assert!(backend.list().await.unwrap().is_empty());

        backend.insert(&waiting, b"first").await.unwrap();
        backend.insert(&waiting, b"second").await.unwrap();
        assert!(backend.rename(&waiting, &waiting).await.unwrap());
        assert_eq!(backend.get(&waiting).await.unwrap().unwrap(), b"first");

        assert!(backend.rename(&waiting, &approved).await.unwrap());
        assert!(!backend.contains(&waiting).await.unwrap());
        assert_eq!(backend.get(&waiting).await.unwrap(), None);
        let listed = backend.list().await.unwrap();
        assert!(matches!(&listed[..], [Entry { key, bytes: 5 }] if *key == approved));

        assert!(backend.contains(&approved).await.unwrap());
        assert!(backend.take(&approved).await.unwrap());
        assert!(!backend.take(&approved).await.unwrap());
    });
}

#[test]
fn memory_keeps_the_contract() {
    keeps_the_contract(Memory::default());
}

#[test]
fn a_folder_keeps_the_contract() {
    let parent = tempfile::tempdir().unwrap();
    keeps_the_contract(Folder::at(&parent.path().join("not yet there")));
}

#[cfg(feature = "redis")]
#[test]
#[ignore = "needs a Redis server at TOOLCHARTER_REDIS_URL"]
fn redis_keeps_the_contract() {
    let url = std::env::var("TOOLCHARTER_REDIS_URL").unwrap();
    keeps_the_contract(redis::Redis::new(&url, "contract-test", "").unwrap());
}

#[test]
fn the_owner_of_the_most_entries_loses_their_oldest() {
    runtime().unwrap().block_on(async {
        let store = Store::new(Memory::default(), 3);
        for (id, owner) in [("1", "a"), ("2", "b"), ("3", "b"), ("4", "b"), ("5", "c")] {
            store.put(&key(id, owner), b"").await.unwrap();
        }
        assert_eq!(ids(&store).await, ["1", "4", "5"]);
    });
}

#[test]
fn large_entries_make_room_before_small_ones() {
    runtime().unwrap().block_on(async {
        let store = Store { most_bytes: 100, ..Store::new(Memory::default(), 10) };
        for (id, bytes) in [("1", 2), ("2", 45), ("3", 45), ("4", 45)] {
            store.put(&key(id, ""), &vec![0; bytes]).await.unwrap();
        }
        assert!(matches!(store.put(&key("5", ""), &[0; 101]).await, Err(StoreError::TooLarge)));
        assert_eq!(ids(&store).await, ["1", "3", "4"]);
    });
}
