//! What commands are made of: quads and vertices.

use glam::{Affine2, Affine3A, Vec2, Vec3, Vec4};

use crate::color::pack;
use crate::shader::layout::{PieceCorner, QuadPiece};
use crate::{Color, Error, Rect, Result, SpriteFrame};

/// Four corners that show a sprite's frame, or a part of it. Filtering never reads outside that part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad {
    /// Where the picture's top left, top right, bottom right and bottom left go.
    pub corners: [Vec3; 4],
    /// The texels shown, from the top left of the upright, trimmed frame; `None` for all of them.
    pub part: Option<Rect>,
    /// The tint.
    pub color: Color,
}

impl Quad {
    /// An upright rectangle, from its bottom left corner and size.
    #[inline]
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self::between([x, y + height, x + width, y])
    }

    /// From x and y of the top left corner, then of the bottom right.
    #[inline]
    pub(crate) fn between([x0, y0, x1, y1]: [f32; 4]) -> Self {
        let corners = [[x0, y0], [x1, y0], [x1, y1], [x0, y1]].map(|[x, y]| Vec3::new(x, y, 0.0));
        Self { corners, part: None, color: Color::WHITE }
    }

    /// Shows only a part of the frame.
    #[inline]
    pub fn part(self, part: Rect) -> Self {
        Self { part: Some(part), ..self }
    }

    /// Sets the tint.
    #[inline]
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Moves the corners in x and y.
    #[inline]
    pub fn transformed(self, transform: Affine2) -> Self {
        let moved = |corner: Vec3| transform.transform_point2(corner.truncate()).extend(corner.z);
        Self { corners: self.corners.map(moved), ..self }
    }

    /// `None` if it shows no texel.
    #[inline]
    pub(crate) fn piece(
        &self,
        frame: &SpriteFrame,
        transform: &Affine3A,
        tint: Vec4,
        look: u32,
    ) -> Result<Option<QuadPiece>> {
        let stored = Rect { x: 0, y: 0, ..frame.area };
        let upright =
            if frame.rotated { (stored.height, stored.width) } else { (stored.width, stored.height) };
        let part = match self.part {
            None => stored,
            Some(part @ Rect { x, y, width, height })
                if part.right() > upright.0 || part.bottom() > upright.1 =>
            {
                return Err(Error::FrameOutside { x, y, width, height, image: upright });
            }
            Some(part) if frame.rotated => {
                Rect::new(upright.1 - part.bottom(), part.x, part.height, part.width)
            }
            Some(part) => part,
        };
        let words = [
            pack(self.color.clamped_vec() * tint),
            part.x | part.y << 16,
            part.width | part.height << 16,
            look,
        ];
        let corner = |index: usize| PieceCorner {
            position: transform.transform_point3(self.corners[index]).into(),
            word: words[index],
        };
        Ok((!part.is_empty()).then(|| [corner(0), corner(1), corner(2), corner(3)]))
    }
}

/// A corner of a triangle, an end of a line, or a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// Where it is.
    pub position: Vec3,
    /// Its place in the sprite's frame, from (0, 0) at the top left to (1, 1).
    pub uv: Vec2,
    /// The tint.
    pub color: Color,
}

impl Vertex {
    /// A white vertex in the xy plane.
    pub fn new(x: f32, y: f32) -> Self {
        Self::at([x, y, 0.0])
    }

    /// A white vertex.
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), uv: Vec2::ZERO, color: Color::WHITE }
    }

    /// Sets its place in the frame.
    pub fn uv(self, u: f32, v: f32) -> Self {
        Self { uv: Vec2::new(u, v), ..self }
    }

    /// Sets the tint.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }
}
