//! One table on the device, and the rows that must be sent to keep it in step.

use std::ops::Range;

use super::Resident;
use crate::render_system::{Row, TABLE_WIDTH, Table, TableId};
use crate::support::{BitSet, ones};
use crate::{Error, Result};

/// Two changes this many rows apart, or fewer, are cheaper to send as one.
const GAP: u32 = 8;
/// The rows that are compared at once.
const BLOCK: usize = 64;

#[derive(Default)]
pub(super) struct Mirror {
    /// The id and the capacity.
    table: Option<(TableId, u32)>,
    /// Whether the device has every row that is not marked as changed since.
    pub in_step: bool,
    changed: Vec<Range<u32>>,
}

impl Mirror {
    /// Makes room for `rows`. Returns whether the caller must then mark what changed.
    ///
    /// The table counts as out of step from here until the frame has reached the device.
    pub fn prepare(&mut self, resident: &mut Resident, rows: usize) -> Result<bool> {
        self.changed.clear();
        if self.table.is_none_or(|(_, capacity)| (capacity as usize) < rows) {
            let limit = (resident.system.caps().max_table_rows / TABLE_WIDTH * TABLE_WIDTH) as usize;
            if rows > limit {
                return Err(Error::Limit {
                    what: "rows of instance data (three to a node)",
                    found: rows,
                    limit,
                });
            }
            self.release(resident);
            let capacity = (rows + rows / 2 + 1).next_multiple_of(TABLE_WIDTH as usize).min(limit) as u32;
            let (id, ()) =
                resident.tables.take(|id| Ok(resident.system.create_table(id.into(), capacity)?))?;
            self.table = Some((id.into(), capacity));
        }
        if resident.system.caps().shares_memory {
            return Ok(false);
        }
        let in_step = std::mem::take(&mut self.in_step);
        if !in_step && rows > 0 {
            self.changed.push(0..rows as u32);
        }
        Ok(in_step)
    }

    /// Sends the items that are `stale`, or only those of them that are `needed`.
    pub fn sync_marked<T>(
        &mut self,
        resident: &mut Resident,
        items: &[T],
        stale: &mut BitSet,
        needed: Option<&BitSet>,
    ) -> Result<()> {
        let size = size_of::<T>() / size_of::<Row>();
        if !self.prepare(resident, items.len() * size)? {
            stale.clear();
            return Ok(());
        }
        for (index, word) in stale.words.iter_mut().enumerate() {
            let sent = *word & needed.map_or(u64::MAX, |needed| needed.words[index]);
            *word &= !sent;
            let rows = |bit: usize| ((64 * index + bit) * size) as u32;
            match sent {
                u64::MAX => self.mark(rows(0)..rows(64)),
                _ => ones(sent).for_each(|bit| self.mark(rows(bit)..rows(bit + 1))),
            }
        }
        Ok(())
    }

    /// Sends the rows that differ from those sent last.
    pub fn sync_differing(&mut self, resident: &mut Resident, rows: &[Row], sent: &[Row]) -> Result<()> {
        if self.prepare(resident, rows.len())? {
            let mut sent = sent.chunks(BLOCK);
            for (index, block) in
                rows.chunks(BLOCK).enumerate().filter(|(_, block)| sent.next() != Some(block))
            {
                self.mark((index * BLOCK) as u32..(index * BLOCK + block.len()) as u32);
            }
        }
        Ok(())
    }

    pub fn table<'a>(&'a self, rows: &'a [Row]) -> Table<'a> {
        let (id, _) = self.table.expect("the table was prepared for this frame");
        Table { id, rows, changed: &self.changed }
    }

    pub fn release(&mut self, resident: &mut Resident) {
        self.in_step = false;
        if let Some((id, _)) = self.table.take() {
            resident.system.destroy_table(id);
            resident.tables.give_back(id.0);
        }
    }

    fn mark(&mut self, rows: Range<u32>) {
        match self.changed.last_mut() {
            Some(last) if rows.start <= last.end + GAP => last.end = rows.end,
            _ => self.changed.push(rows),
        }
    }
}
