//! Keeps the device's tables in step with a scene and with the frame's instance list.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Resident;
use crate::render_system::{Row, TABLE_WIDTH, Table, TableId};
use crate::shader::layout::Instance;
use crate::support::{BitSet, ones};
use crate::{Error, Result, Scene};

/// Two changes this many rows apart, or fewer, are cheaper to send as one.
const GAP: u32 = 8;

/// One table on the device, and the rows that this frame sends to it.
#[derive(Default)]
struct Mirror {
    /// The id and the capacity.
    table: Option<(TableId, u32)>,
    /// Whether the device has every row that is not marked as stale.
    in_step: bool,
    changed: Vec<Range<u32>>,
}

impl Mirror {
    /// Makes room for `rows`. Returns whether the caller must then mark what changed.
    fn prepare(&mut self, resident: &mut Resident, rows: usize) -> Result<bool> {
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
        // It is out of step from here until the frame has reached the device.
        let in_step = std::mem::take(&mut self.in_step);
        if !in_step && rows > 0 {
            self.changed.push(0..rows as u32);
        }
        Ok(in_step)
    }

    fn mark(&mut self, rows: Range<u32>) {
        match self.changed.last_mut() {
            Some(last) if rows.start <= last.end + GAP => last.end = rows.end,
            _ => self.changed.push(rows),
        }
    }

    /// Sends the items that are `stale`, or only those of them that are `needed`.
    fn sync<T>(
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

    fn table<'a, T: Pod>(&'a self, items: &'a [T]) -> Table<'a> {
        let (id, _) = self.table.expect("the table was prepared for this frame");
        Table { id, rows: bytemuck::cast_slice(items), changed: &self.changed }
    }

    fn release(&mut self, resident: &mut Resident) {
        self.in_step = false;
        if let Some((id, _)) = self.table.take() {
            resident.system.destroy_table(id);
            resident.tables.give_back(id.0);
        }
    }
}

/// A scene's places, bases and looks on the device.
#[derive(Default)]
pub(crate) struct SceneMirror {
    tables: [Mirror; 3],
    /// The scene's revision when it was last sent.
    revision: u64,
    needed: BitSet,
}

impl SceneMirror {
    /// Finds the rows to send. `drawn` holds the frame's instances of this scene.
    pub fn sync<'a>(
        &mut self,
        resident: &mut Resident,
        scene: &mut Scene,
        drawn: impl Iterator<Item = &'a [Instance]> + Clone,
    ) -> Result<()> {
        // The scene was replaced, or another root has drawn it and taken its marks.
        if std::mem::replace(&mut self.revision, scene.revision) + 1 != scene.revision {
            self.tables.iter_mut().for_each(|table| table.in_step = false);
        }
        // A node that changed out of sight can wait until it is seen. That pays where most changes are such.
        let is_sparse = drawn.clone().map(<[_]>::len).sum::<usize>() < scene.places.len() / 2;
        let needed = (is_sparse && !resident.system.caps().shares_memory).then(|| {
            self.needed.grow(scene.places.len());
            self.needed.clear();
            drawn.flatten().for_each(|instance| self.needed.insert(instance.node() as u32));
            &self.needed
        });
        let [places, bases, looks] = &mut self.tables;
        places.sync(resident, &scene.places, &mut scene.stale_places, needed)?;
        bases.sync(resident, &scene.bases, &mut scene.stale_bases, needed)?;
        looks.sync(resident, &scene.drawables.looks, &mut scene.drawables.stale_looks, None)
    }

    pub fn tables<'a>(&'a self, scene: &'a Scene) -> [Table<'a>; 3] {
        let [places, bases, looks] = &self.tables;
        [places.table(&scene.places), bases.table(&scene.bases), looks.table(&scene.drawables.looks)]
    }

    /// Records that the frame reached the device.
    pub fn commit(&mut self) {
        self.tables.iter_mut().for_each(|table| table.in_step = true);
    }

    pub fn release(&mut self, resident: &mut Resident) {
        self.tables.iter_mut().for_each(|table| table.release(resident));
    }
}

/// The frame's instance list, of which only what differs from the last frame's is sent.
#[derive(Default)]
pub(crate) struct ListMirror {
    pub instances: Vec<Instance>,
    previous: Vec<Instance>,
    mirror: Mirror,
}

impl ListMirror {
    const PER_ROW: usize = size_of::<Row>() / size_of::<Instance>();
    /// The instances that are compared at once.
    const BLOCK: usize = 256;

    pub fn sync(&mut self, resident: &mut Resident) -> Result<()> {
        self.instances.resize(self.instances.len().next_multiple_of(Self::PER_ROW), Instance::zeroed());
        if self.mirror.prepare(resident, self.instances.len() / Self::PER_ROW)? {
            let mut previous = self.previous.chunks(Self::BLOCK).map(bytemuck::cast_slice::<_, u32>);
            for (index, block) in self.instances.chunks(Self::BLOCK).enumerate() {
                if previous.next() != Some(bytemuck::cast_slice(block)) {
                    let first = index * Self::BLOCK / Self::PER_ROW;
                    self.mirror.mark(first as u32..(first + block.len() / Self::PER_ROW) as u32);
                }
            }
        }
        Ok(())
    }

    pub fn table(&self) -> Table<'_> {
        self.mirror.table(&self.instances)
    }

    /// Records that the frame reached the device.
    pub fn commit(&mut self, resident: &Resident) {
        self.mirror.in_step = true;
        if !resident.system.caps().shares_memory {
            std::mem::swap(&mut self.instances, &mut self.previous);
        }
    }
}
