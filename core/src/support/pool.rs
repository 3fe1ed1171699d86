//! A few long-lived things behind handles that are never reused.

use std::hash::{BuildHasher, RandomState};

/// A different number on each call, so that one owner's handles do not fit another's contents.
pub(crate) fn random_word() -> u64 {
    RandomState::new().hash_one(())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Key(u64);

/// Keeps its items in the order of their creation.
pub(crate) struct Pool<T> {
    items: Vec<(Key, T)>,
    next: u64,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { items: Vec::new(), next: random_word() >> 1 }
    }
}

impl<T> Pool<T> {
    pub fn insert(&mut self, item: T) -> Key {
        self.next += 1;
        self.items.push((Key(self.next), item));
        Key(self.next)
    }

    pub fn remove(&mut self, key: Key) -> Option<T> {
        Some(self.items.remove(self.position(key)?).1)
    }

    pub fn get(&self, key: Key) -> Option<&T> {
        Some(&self.items[self.position(key)?].1)
    }

    pub fn get_mut(&mut self, key: Key) -> Option<&mut T> {
        self.position(key).map(|position| &mut self.items[position].1)
    }

    pub fn position(&self, key: Key) -> Option<usize> {
        self.items.binary_search_by_key(&key, |item| item.0).ok()
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn at(&self, position: usize) -> &T {
        &self.items[position].1
    }

    pub fn at_mut(&mut self, position: usize) -> &mut T {
        &mut self.items[position].1
    }

    pub fn key_at(&self, position: usize) -> Key {
        self.items[position].0
    }

    pub fn last_key(&self) -> Option<Key> {
        self.items.last().map(|item| item.0)
    }

    /// The key of the item that came next after one that may be gone, or of the first item.
    pub fn key_after(&self, key: Option<Key>) -> Option<Key> {
        self.items.get(self.items.partition_point(|item| Some(item.0) <= key)).map(|item| item.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.items.iter().map(|item| &item.1)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.items.iter_mut().map(|item| &mut item.1)
    }
}
