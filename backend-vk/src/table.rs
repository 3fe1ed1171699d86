//! Tables: integer images that keep their rows from frame to frame.

use std::ops::Range;
use std::rc::Rc;

use ash::vk;
use tercet_core::Workers;
use tercet_core::render_system::{DeviceResult, Rect, TABLE_WIDTH, Table};

use crate::barrier::State;
use crate::context::Context;
use crate::convert;
use crate::frames::Frames;
use crate::memory::Image;
use crate::staging::{Sender, Staging};

/// Changes with no more rows than this between them go as one: a region costs more than a kilobyte does.
const WIDEST_GAP: u32 = 64;

pub(crate) fn new(context: &Rc<Context>, rows: u32) -> DeviceResult<Image> {
    let extent = vk::Extent2D { width: TABLE_WIDTH, height: rows / TABLE_WIDTH };
    let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
    Image::new(context, convert::TABLE_FORMAT, usage, extent, 1, vk::SampleCountFlags::TYPE_1)
}

/// Brings a new table to its resting state.
pub(crate) fn initialize(frames: &mut Frames, image: &Image) -> DeviceResult<()> {
    frames.transfer()?.transition(image, image.whole, State::NEW, State::SAMPLED);
    Ok(())
}

/// Records the upload of the rows that changed.
pub(crate) fn update(
    frames: &mut Frames,
    staging: &mut Staging,
    image: &Image,
    table: &Table,
    workers: &Workers,
) -> DeviceResult<()> {
    let areas = joined(table.changed).flat_map(areas_of).map(|area| {
        let rows =
            &table.rows[(area.y * TABLE_WIDTH + area.x) as usize..][..(area.width * area.height) as usize];
        (area, bytemuck::cast_slice(rows))
    });
    staging.write_image(frames, image, 0, areas, Sender::Frame(workers))
}

fn joined(ranges: &[Range<u32>]) -> impl Iterator<Item = Range<u32>> {
    let runs = ranges.chunk_by(|before, after| after.start - before.end <= WIDEST_GAP);
    runs.map(|run| run[0].start..run[run.len() - 1].end)
}

/// The texels of a range of rows: the end of a line, whole lines, and the start of a line.
fn areas_of(mut rows: Range<u32>) -> impl Iterator<Item = Rect> {
    std::iter::from_fn(move || {
        let (x, y) = (rows.start % TABLE_WIDTH, rows.start / TABLE_WIDTH);
        let (width, height) = match rows.end - rows.start {
            0 => return None,
            left @ TABLE_WIDTH.. if x == 0 => (TABLE_WIDTH, left / TABLE_WIDTH),
            left => (left.min(TABLE_WIDTH - x), 1),
        };
        rows.start += width * height;
        Some(Rect::new(x, y, width, height))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_cut_at_the_ends_of_lines() {
        let areas = |rows| areas_of(rows).collect::<Vec<_>>();
        assert_eq!(areas(5..9), [Rect::new(5, 0, 4, 1)]);
        assert_eq!(areas(2048..4096), [Rect::new(0, 1, 2048, 1)]);
        assert_eq!(
            areas(2040..6150),
            [Rect::new(2040, 0, 8, 1), Rect::new(0, 1, 2048, 2), Rect::new(0, 3, 6, 1)]
        );
    }

    #[test]
    fn only_near_ranges_are_joined() {
        assert_eq!(joined(&[0..1, 65..70, 135..136, 136..140]).collect::<Vec<_>>(), [0..70, 135..140]);
    }
}
