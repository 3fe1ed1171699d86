//! A set of node indices, one bit each.

#[derive(Default)]
pub(crate) struct BitSet {
    pub words: Vec<u64>,
}

impl BitSet {
    /// Makes room for the indices below `len`.
    pub fn grow(&mut self, len: usize) {
        if len > 64 * self.words.len() {
            self.words.resize(len.div_ceil(64), 0);
        }
    }

    #[inline]
    pub fn insert(&mut self, index: u32) {
        self.words[index as usize / 64] |= 1 << (index % 64);
    }

    /// Inserts an index, and returns whether it is new.
    pub fn replace(&mut self, index: u32) -> bool {
        let is_new = !self.contains(index);
        self.insert(index);
        is_new
    }

    pub fn remove(&mut self, index: u32) {
        self.words[index as usize / 64] &= !(1 << (index % 64));
    }

    #[inline]
    pub fn contains(&self, index: u32) -> bool {
        self.words[index as usize / 64] >> (index % 64) & 1 != 0
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.words
            .iter()
            .enumerate()
            .flat_map(|(index, &word)| ones(word).map(move |bit| (64 * index + bit) as u32))
    }
}

/// The positions of a word's set bits, lowest first.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
