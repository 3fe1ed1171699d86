//! Hash maps on xxhash.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use xxhash_rust::xxh3::xxh3_64_with_seed;

pub(crate) type FastMap<K, V> = HashMap<K, V, BuildHasherDefault<Chained>>;

/// Seeds each field's hash with the last one's. Keys are short, and the streaming form is slow to set up.
#[derive(Default)]
pub(crate) struct Chained(u64);

impl Hasher for Chained {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxh3_64_with_seed(bytes, self.0);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
