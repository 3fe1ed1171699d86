//! Polygon frames. A sprite is a rectangle, so such a frame gets a texture with only its own texels.

use std::ops::Range;

use tercet_core::glam::Vec2;
use tercet_core::{Image, Rect};

use crate::Result;
use crate::limits::Budget;

/// The `area` of a sheet, which it must lie in, cleared wherever no triangle covers a texel's centre.
/// `None` if the triangles cover it all.
pub fn cut(sheet: &Image, area: Rect, triangles: &[[Vec2; 3]], budget: &Budget) -> Result<Option<Image>> {
    let count = area.width as usize * area.height as usize;
    budget.spend(count)?;
    let mut covered = vec![false; count];
    let index = |x: u32, y: u32| (y * area.width + x) as usize;
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| corner - Vec2::new(area.x as f32, area.y as f32));
        let (columns, rows) = (span([a.x, b.x, c.x], area.width), span([a.y, b.y, c.y], area.height));
        budget.spend(columns.len().max(1) * rows.len())?;
        let winding = side(a, b, c);
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let centre = Vec2::new(x as f32, y as f32) + 0.5;
            let is_inside =
                [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| side(from, to, centre) * winding >= 0.0);
            covered[index(x, y)] |= is_inside && winding != 0.0;
        }
    }
    if covered.iter().all(|&covered| covered) {
        return Ok(None);
    }
    let texel =
        |x, y| sheet.pixel(area.x + x, area.y + y).filter(|_| covered[index(x, y)]).unwrap_or_default();
    Ok(Some(Image::from_fn(area.width, area.height, sheet.alpha(), texel)?))
}

/// The texels, of `length`, that three coordinates reach.
fn span([a, b, c]: [f32; 3], length: u32) -> Range<u32> {
    a.min(b).min(c) as u32..(a.max(b).max(c).ceil() as u32).min(length)
}

/// Which side of a line a point is on. Double precision is exact here, so no texel falls between triangles.
fn side(from: Vec2, to: Vec2, point: Vec2) -> f64 {
    let (along, across) = (to - from, point - from);
    f64::from(along.x) * f64::from(across.y) - f64::from(along.y) * f64::from(across.x)
}
