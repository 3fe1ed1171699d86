//! Makes a small frame out of the instances that touch the damage.

use bytemuck::Zeroable;
use fearless_simd::dispatch;
use tercet_core::render_system::{Draw, Frame, RenderPass, Row, Table, TableId};
use tercet_core::shader::layout::{INSTANCES_TABLE, Instance};

use super::Submission;
use super::record::Record;
use super::region::{Extent, Region};

/// The extents that are tested at once, with no branch between them.
const BLOCK: usize = 32;

#[derive(Default)]
pub(super) struct Selection {
    /// Positions in the record.
    chosen: Vec<usize>,
    passes: Vec<RenderPass>,
    draws: Vec<Draw>,
    /// It becomes a table after the frame's own.
    list: Vec<Instance>,
    tables: Vec<Table<'static>>,
}

impl Selection {
    pub fn choose(&mut self, submission: Submission, record: &Record, extents: &[Extent], region: &Region) {
        self.chosen.clear();
        dispatch!(submission.level, _simd => find_touching(extents, region, &mut self.chosen));

        self.draws.clear();
        self.list.clear();
        self.passes.clear();
        let (mut chosen, mut draws) = (&self.chosen[..], record.draws.iter().peekable());
        for (index, pass) in submission.passes().enumerate() {
            let first = self.draws.len() as u32;
            while let Some(recorded) = draws.next_if(|draw| draw.pass == index) {
                let own;
                (own, chosen) = chosen.split_at(chosen.partition_point(|&at| at < recorded.instances.end));
                if own.is_empty() {
                    continue;
                }
                let mut draw = recorded.in_frame(submission).clone();
                // An id is a position in the list, so a draw of ids keeps its own.
                if !submission.store.pipelines[draw.pipeline].inputs.draws_ids {
                    draw.instances = self.list.len() as u32..(self.list.len() + own.len()) as u32;
                    draw.tables[INSTANCES_TABLE] = submission.frame.tables.len() as u32;
                    self.list.extend(own.iter().map(|&at| record.instances[at]));
                }
                self.draws.push(draw);
            }
            self.passes.push(RenderPass { draws: first..self.draws.len() as u32, ..*pass });
        }
        let per_row = size_of::<Row>() / size_of::<Instance>();
        self.list.resize(self.list.len().next_multiple_of(per_row), Instance::zeroed());
    }

    /// Lends what was chosen from `frame`, as a frame.
    pub fn with_frame(&mut self, frame: &Frame, borrower: impl FnOnce(&Frame)) {
        let mut tables = Table::recycle(std::mem::take(&mut self.tables));
        tables.extend_from_slice(frame.tables);
        tables.push(Table { id: TableId(u32::MAX), rows: bytemuck::cast_slice(&self.list), changed: &[] });
        borrower(&Frame { passes: &self.passes, draws: &self.draws, tables: &tables, ..*frame });
        self.tables = Table::recycle(tables);
    }
}

#[inline(always)]
fn find_touching(extents: &[Extent], region: &Region, chosen: &mut Vec<usize>) {
    let Some(is_near) = region.bounds().map(Extent::touching) else { return };
    for (block, extents) in extents.chunks(BLOCK).enumerate() {
        let mut any = false;
        for &extent in extents {
            any |= is_near(extent);
        }
        if any {
            for (index, &extent) in extents.iter().enumerate() {
                if is_near(extent) && region.touches(extent) {
                    chosen.push(BLOCK * block + index);
                }
            }
        }
    }
}
