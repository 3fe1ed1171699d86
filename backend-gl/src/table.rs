//! Tables, kept as integer textures with a row in each texel. A row of the texture is called a line here.

use std::ops::Range;

use glow::{HasContext, PixelUnpackData};
use tercet_backend_support::copy_on;
use tercet_core::render_system::{
    DeviceResult, Frame, Rect, Slots, TABLE_WIDTH, TableId, TextureDesc, TextureKind,
};

use crate::context::Gl;
use crate::convert::Format;
use crate::stream::StreamBuffer;
use crate::texture::Texture;

/// Unchanged rows are sent along if a gap has fewer than this: a call costs more than copying 4 KiB.
const MIN_GAP: u32 = 256;
/// The most spans that one table's changes are sent in.
const MAX_SPANS: usize = 64;
/// The most bytes that a frame stages. The driver has its own ways with more.
const MAX_STAGED: usize = 256 << 20;

pub fn create(gl: &Gl, rows: u32) -> DeviceResult<Texture> {
    let desc = TextureDesc {
        kind: TextureKind::Image,
        width: TABLE_WIDTH,
        height: rows / TABLE_WIDTH,
        levels: 1,
        samples: 1,
    };
    Texture::new(gl, Format::TABLE, &desc)
}

/// Sends the rows that changed.
pub struct Uploader {
    /// Whether rows go through a buffer, from which a graphics processor fetches them in its own time. Any other
    /// driver would only copy them a second time.
    stages: bool,
    /// The frame's areas, each with the index of its table. Kept so that a frame allocates nothing.
    areas: Vec<(usize, Rect)>,
}

impl Uploader {
    pub fn new(stages: bool) -> Self {
        Self { stages, areas: Vec::new() }
    }

    pub fn upload(
        &mut self,
        gl: &Gl,
        frame: &Frame,
        textures: &Slots<TableId, Texture>,
        staging: &mut StreamBuffer,
    ) -> DeviceResult<()> {
        self.areas.clear();
        for (index, table) in frame.tables.iter().enumerate() {
            self.areas.extend(spans(table.changed).flat_map(areas).map(|area| (index, area)));
        }
        let mut uploads = self.areas.iter().map(|&(index, area)| {
            let (table, first) = (&frame.tables[index], (area.y * TABLE_WIDTH + area.x) as usize);
            let rows = &table.rows[first..][..(area.width * area.height) as usize];
            (&textures[table.id], area, bytemuck::cast_slice::<_, u8>(rows))
        });
        let total = uploads.clone().map(|(.., bytes)| bytes.len()).sum();
        if !self.stages || !(1..=MAX_STAGED).contains(&total) {
            return uploads.try_for_each(|(texture, area, bytes)| texture.write(gl, 0, area, bytes));
        }

        let placed =
            uploads.scan(0, |end, upload| Some((std::mem::replace(end, *end + upload.2.len()), upload)));
        let staged = staging.fill(gl, total, |buffer| {
            placed
                .clone()
                .for_each(|(offset, (.., bytes))| copy_on(frame.workers, &mut buffer[offset..], bytes));
        });
        if staged.is_ok() {
            for (offset, (texture, area, _)) in placed {
                // SAFETY: filling the buffer has bound it.
                unsafe { texture.unpack(gl, 0, area, PixelUnpackData::BufferOffset(offset as u32)) };
            }
        }
        // SAFETY: the context is current. Everywhere else, texels are passed by pointer.
        unsafe { gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None) };
        staged.map(drop)
    }
}

/// Joins the changed ranges across their narrowest gaps, until few are left.
fn spans(changed: &[Range<u32>]) -> impl Iterator<Item = Range<u32>> {
    let joined = move |gap: u32| {
        let groups = changed.chunk_by(move |before, after| after.start - before.end < gap);
        groups.map(|group| group[0].start..group[group.len() - 1].end)
    };
    let mut gap = MIN_GAP;
    while joined(gap).nth(MAX_SPANS).is_some() {
        gap *= 2;
    }
    joined(gap)
}

/// Covers a span with areas whose rows are consecutive: whole lines, then a part of one. None goes past the
/// span's end, where the table may end too.
fn areas(span: Range<u32>) -> impl Iterator<Item = Rect> {
    let (first_line, last_line) = (span.start / TABLE_WIDTH, span.end / TABLE_WIDTH);
    let x = span.start % TABLE_WIDTH;
    let (whole, part) = if x as usize + span.len() <= TABLE_WIDTH as usize {
        (Rect::default(), Rect::new(x, first_line, span.end - span.start, 1))
    } else {
        let whole = Rect::new(0, first_line, TABLE_WIDTH, last_line - first_line);
        (whole, Rect::new(0, last_line, span.end % TABLE_WIDTH, 1))
    };
    [whole, part].into_iter().filter(|area| !area.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_uploads_cover_every_change_and_stay_inside_the_table() {
        for step in [2, 255, 257, 300, 2047, 2048, 2049, 5000, 40_000] {
            for length in [1, step / 2, step - 1] {
                let changed: Vec<_> = (7..400_000).step_by(step as usize).map(|at| at..at + length).collect();
                let mut sent = vec![false; changed.last().unwrap().end as usize];
                let areas: Vec<_> = spans(&changed).flat_map(areas).collect();
                assert!(areas.len() <= 2 * MAX_SPANS);
                for Rect { x, y, width, height } in areas {
                    assert!(x + width <= TABLE_WIDTH && (height == 1 || width == TABLE_WIDTH));
                    sent[(y * TABLE_WIDTH + x) as usize..][..(width * height) as usize].fill(true);
                }
                assert!(changed.into_iter().flatten().all(|row| sent[row as usize]), "{step}, {length}");
            }
        }
    }

    #[test]
    fn a_few_distant_changes_are_sent_alone() {
        let areas: Vec<_> = spans(&[3..4, 10..12, 5000..5003]).flat_map(areas).collect();
        assert_eq!(areas, [Rect::new(3, 0, 9, 1), Rect::new(904, 2, 3, 1)]);
    }
}
