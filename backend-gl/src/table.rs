//! Tables, kept as integer textures with a row in each texel. A row of the texture is called a line here.

use std::ops::Range;

use tercet_core::render_system::{DeviceResult, Rect, TABLE_WIDTH, Table, TextureDesc, TextureKind};

use crate::context::Gl;
use crate::convert::Format;
use crate::texture::Texture;

/// Unchanged rows are sent along if a gap has fewer than this: a call costs more than copying 4 KiB.
const MIN_GAP: u32 = 256;
/// The most spans that one table's changes are sent in.
const MAX_SPANS: usize = 64;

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

pub fn upload(gl: &Gl, texture: &Texture, table: &Table) -> DeviceResult<()> {
    spans(table.changed).flat_map(areas).try_for_each(|area| {
        let first = (area.y * TABLE_WIDTH + area.x) as usize;
        let rows = &table.rows[first..][..(area.width * area.height) as usize];
        texture.write(gl, 0, area, bytemuck::cast_slice(rows))
    })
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
