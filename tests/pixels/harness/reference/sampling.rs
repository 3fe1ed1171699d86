//! Texture filtering.

use tercet::glam::{Vec2, Vec4};
use tercet::{Color, Filter, Rect, Texture, Wrap};

use super::{premultiplied, stored};

/// A picture to sample.
#[derive(Clone)]
pub struct Texels {
    width: u32,
    height: u32,
    colors: Vec<Vec4>,
}

impl Texels {
    /// A texture's texels, as they are.
    pub fn of(texture: &Texture) -> Self {
        let image = texture.image().unwrap();
        let colors = image.pixels().iter().map(|&pixel| Color::from_bytes(pixel).into()).collect();
        Self { width: image.width(), height: image.height(), colors }
    }

    pub fn premultiplied(self) -> Self {
        Self { colors: self.colors.into_iter().map(|color| stored(premultiplied(color))).collect(), ..self }
    }

    pub fn cropped(&self, area: Rect) -> Self {
        Self::from_fn(area.width, area.height, |x, y| self.at(area.x + x, area.y + y))
    }

    pub fn turned_counter_clockwise(&self) -> Self {
        Self::from_fn(self.height, self.width, |x, y| self.at(self.width - 1 - y, x))
    }

    /// A mip level: each texel is the mean of the area that it covers in the level before.
    pub fn level(&self, level: u32) -> Self {
        (0..level).fold(self.clone(), |finer, _| finer.halved())
    }

    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    pub fn at(&self, x: u32, y: u32) -> Vec4 {
        self.colors[(y * self.width + x) as usize]
    }

    pub fn sample(&self, uv: Vec2, filter: Filter, wrap: [Wrap; 2]) -> Vec4 {
        let texel =
            |at: Vec2| self.at(wrapped(at.x, self.width, wrap[0]), wrapped(at.y, self.height, wrap[1]));
        let point = uv * self.size();
        if filter == Filter::Nearest {
            return texel(point.floor());
        }
        let first = (point - 0.5).floor();
        let weight = point - 0.5 - first;
        let row = |start: Vec2| texel(start).lerp(texel(start + Vec2::X), weight.x);
        row(first).lerp(row(first + Vec2::Y), weight.y)
    }

    fn halved(&self) -> Self {
        let (width, height) = ((self.width / 2).max(1), (self.height / 2).max(1));
        let shares = |index: u32, from: u32, to: u32| {
            let [start, end] = [index, index + 1].map(|edge| (edge * from) as f32 / to as f32);
            let share =
                move |source: u32| (end.min(source as f32 + 1.0) - start.max(source as f32)) / (end - start);
            (start as u32..end.ceil() as u32).map(move |source| (source, share(source)))
        };
        Self::from_fn(width, height, |x, y| {
            let row =
                |row| shares(x, self.width, width).map(|(x, share)| self.at(x, row) * share).sum::<Vec4>();
            shares(y, self.height, height).map(|(y, share)| row(y) * share).sum()
        })
    }

    fn from_fn(width: u32, height: u32, color: impl Fn(u32, u32) -> Vec4) -> Self {
        Self { width, height, colors: (0..width * height).map(|i| color(i % width, i / width)).collect() }
    }
}

fn wrapped(index: f32, size: u32, wrap: Wrap) -> u32 {
    let (index, size) = (index as i64, i64::from(size));
    let inside = match wrap {
        Wrap::Clamp => index.clamp(0, size - 1),
        Wrap::Repeat => index.rem_euclid(size),
        Wrap::Mirror => index.rem_euclid(2 * size).min((-1 - index).rem_euclid(2 * size)),
    };
    inside as u32
}
