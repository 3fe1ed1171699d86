//! Device ids, and which resource each one stands for.

use std::hash::Hash;

use crate::Result;
use crate::resource::Watch;
use crate::support::FastMap;

/// Hands out small numbers, and reuses them.
#[derive(Default)]
pub(super) struct Ids {
    next: u32,
    free: Vec<u32>,
}

impl Ids {
    /// Takes an id, and keeps it only if `create` succeeds.
    pub fn take<T>(&mut self, create: impl FnOnce(u32) -> Result<T>) -> Result<(u32, T)> {
        let id = self.free.last().copied().unwrap_or(self.next);
        let created = create(id)?;
        self.next += u32::from(self.free.pop().is_none());
        Ok((id, created))
    }

    pub fn give_back(&mut self, id: u32) {
        self.free.push(id);
    }
}

/// An entry lasts as long as the resource that it watches, or for good if it watches none.
pub(super) struct Cache<K, Id, V> {
    entries: FastMap<K, (u32, V, Option<Watch>)>,
    ids: Ids,
    id: std::marker::PhantomData<Id>,
}

impl<K, Id, V> Default for Cache<K, Id, V> {
    fn default() -> Self {
        Self { entries: FastMap::default(), ids: Ids::default(), id: std::marker::PhantomData }
    }
}

impl<K: Eq + Hash, Id: From<u32>, V: Copy> Cache<K, Id, V> {
    pub fn get_or_create(
        &mut self,
        key: K,
        create: impl FnOnce(Id) -> Result<(V, Option<Watch>)>,
    ) -> Result<(Id, V)> {
        if let Some(&(id, value, _)) = self.entries.get(&key) {
            return Ok((id.into(), value));
        }
        let (id, (value, watch)) = self.ids.take(|id| create(id.into()))?;
        self.entries.insert(key, (id, value, watch));
        Ok((id.into(), value))
    }

    pub fn sweep(&mut self, mut destroy: impl FnMut(Id)) {
        for (_, (id, ..)) in
            self.entries.extract_if(|_, (.., watch)| watch.as_ref().is_some_and(Watch::is_dropped))
        {
            destroy(id.into());
            self.ids.give_back(id);
        }
    }
}
