//! Gives equal values one small id, for as long as anything uses them.

use std::hash::Hash;

use super::FastMap;

/// Keys are found by hash and confirmed by value. Each carries data that is worked out once.
pub(crate) struct Interner<K, V> {
    ids: FastMap<K, u32>,
    entries: Vec<Option<Entry<K, V>>>,
    free: Vec<u32>,
}

struct Entry<K, V> {
    key: K,
    value: V,
    users: usize,
}

impl<K, V> Default for Interner<K, V> {
    fn default() -> Self {
        Self { ids: FastMap::default(), entries: Vec::new(), free: Vec::new() }
    }
}

impl<K: Clone + Eq + Hash, V> Interner<K, V> {
    /// Counts one more user of `key`. `describe` is called, with the new id, for the first.
    pub fn acquire(&mut self, key: K, describe: impl FnOnce(u32, &K) -> V) -> u32 {
        if let Some(&id) = self.ids.get(&key) {
            self.entry_mut(id).users += 1;
            return id;
        }
        let id = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() as u32 - 1
        });
        self.ids.insert(key.clone(), id);
        self.entries[id as usize] = Some(Entry { value: describe(id, &key), key, users: 1 });
        id
    }

    /// Counts one user fewer. After the last, the id is free and its data is returned.
    pub fn release(&mut self, id: u32) -> Option<V> {
        self.entry_mut(id).users -= 1;
        let entry = self.entries[id as usize].take_if(|entry| entry.users == 0)?;
        self.ids.remove(&entry.key);
        self.free.push(id);
        Some(entry.value)
    }

    #[inline]
    pub fn get(&self, id: u32) -> (&K, &V) {
        let entry = self.entries[id as usize].as_ref().expect("the id is in use");
        (&entry.key, &entry.value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.entries.iter().flatten().map(|entry| (&entry.key, &entry.value))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&K, &mut V)> {
        self.entries.iter_mut().flatten().map(|entry| (&entry.key, &mut entry.value))
    }

    /// One more than the highest id ever given.
    pub fn id_limit(&self) -> usize {
        self.entries.len()
    }

    fn entry_mut(&mut self, id: u32) -> &mut Entry<K, V> {
        self.entries[id as usize].as_mut().expect("the id is in use")
    }
}
