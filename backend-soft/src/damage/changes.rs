//! Which rows of the tables have changed since a target was last drawn.

use std::ops::Range;

use tercet_core::render_system::{Slots, Table, TableId};

/// With more changed rows than this, all of a table counts as changed.
const MOST_ROWS: usize = 1 << 14;

#[derive(Default)]
pub(super) struct Changes {
    /// Counts from 1.
    pub frame: u64,
    tables: Slots<TableId, TableChanges>,
}

#[derive(Default)]
struct TableChanges {
    /// The last frame that changed the table, and the one before.
    frames: [u64; 2],
    /// From the first row that the last one changed to past the last.
    span: Range<usize>,
    /// A bit for each row of the span; none if all count as changed.
    bits: Vec<u64>,
}

/// The changed rows of one table.
#[derive(Clone, Default)]
pub(super) struct ChangedRows<'a> {
    /// None lies outside.
    pub span: Range<usize>,
    bits: &'a [u64],
}

impl Changes {
    pub fn note(&mut self, tables: &[Table]) {
        self.frame += 1;
        for table in tables {
            let mut known = self.tables.remove(table.id).unwrap_or_default();
            if let Some((first, last)) = table.changed.first().zip(table.changed.last()) {
                known.frames = [self.frame, known.frames[0]];
                known.span = first.start as usize..last.end as usize;
                known.bits.clear();
                let count: usize = table.changed.iter().map(Range::len).sum();
                if count <= MOST_ROWS && table.changed.len() > 1 {
                    known.bits.resize(known.span.len().div_ceil(64), 0);
                    for row in table.changed.iter().cloned().flatten().map(|row| row - first.start) {
                        known.bits[row as usize / 64] |= 1 << (row % 64);
                    }
                }
            }
            self.tables.insert(table.id, known);
        }
    }

    /// Only the rows of the latest change are known. Whoever missed two must take all as changed.
    pub fn since(&self, frame: u64, table: TableId) -> ChangedRows<'_> {
        let known = &self.tables[table];
        match known.frames.map(|changed| changed > frame) {
            [false, _] => ChangedRows::default(),
            [true, false] => ChangedRows { span: known.span.clone(), bits: &known.bits },
            [true, true] => ChangedRows { span: 0..usize::MAX, bits: &[] },
        }
    }
}

impl ChangedRows<'_> {
    /// Whether any of `count` rows from `first` has changed.
    #[inline(always)]
    pub fn any(&self, first: usize, count: usize) -> bool {
        (first.max(self.span.start)..(first + count).min(self.span.end)).any(|row| {
            let row = row - self.span.start;
            self.bits.get(row / 64).is_none_or(|word| word >> (row % 64) & 1 != 0)
        })
    }
}
