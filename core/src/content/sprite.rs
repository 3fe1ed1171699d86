//! Sprites: textured rectangles.

use std::hash::{Hash, Hasher};

use glam::{BVec2, Vec2};

use crate::shader::layout::Look;
use crate::{Blend, Filter, Material, Rect, SpriteFrame, Texture};

/// A frame of a texture, one unit to a texel, facing +z. Both of its sides are drawn.
#[derive(Clone, Debug)]
pub struct Sprite {
    pub(crate) frame: SpriteFrame,
    anchor: Vec2,
    /// The untrimmed size, if it is not the frame's own.
    size: Option<Vec2>,
    flip: BVec2,
    filter: Filter,
    pub(crate) mipmaps: bool,
    pub(crate) blend: Option<Blend>,
    pub(crate) material: Option<Material>,
    pub(crate) in_world: bool,
}

impl Sprite {
    /// A sprite of a whole [`Texture`] or of a [`SpriteFrame`], centred on its node.
    pub fn new(frame: impl Into<SpriteFrame>) -> Self {
        Self {
            frame: frame.into(),
            anchor: Vec2::splat(0.5),
            size: None,
            flip: BVec2::FALSE,
            filter: Filter::Linear,
            mipmaps: false,
            blend: None,
            material: None,
            in_world: false,
        }
    }

    /// A white rectangle, to tint. Also the paint for untextured quads, triangles and lines.
    pub fn solid(width: f32, height: f32) -> Self {
        Self::new(Texture::white()).sized(width, height)
    }

    /// Stretches it to a size, whatever its frame's. Unlike a node's scale, that leaves the children alone.
    pub fn sized(self, width: f32, height: f32) -> Self {
        Self { size: Some(Vec2::new(width, height)), ..self }
    }

    /// Shows another frame, and keeps everything else.
    pub fn frame(self, frame: impl Into<SpriteFrame>) -> Self {
        Self { frame: frame.into(), ..self }
    }

    /// Sets the point that lies on the node's origin, in fractions of the untrimmed size from the bottom left.
    pub fn anchor(self, x: f32, y: f32) -> Self {
        Self { anchor: Vec2::new(x, y), ..self }
    }

    /// Mirrors left and right, within the untrimmed rectangle.
    pub fn flip_x(mut self, flip: bool) -> Self {
        self.flip.x = flip;
        self
    }

    /// Mirrors top and bottom, within the untrimmed rectangle.
    pub fn flip_y(mut self, flip: bool) -> Self {
        self.flip.y = flip;
        self
    }

    /// Sets the filter; linear by default. Neither reads outside the frame.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Lets the linear filter use mipmaps, for a sprite shown at under half its size. They are built for the
    /// whole texture, so the frames of an atlas need padding.
    pub fn mipmaps(self, mipmaps: bool) -> Self {
        Self { mipmaps, ..self }
    }

    /// Sets the blend, overriding the material's. Without either it is [`Blend::Alpha`].
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend: Some(blend), ..self }
    }

    /// Draws with a material, whose shader reads the frame through `image`.
    pub fn material(self, material: impl Into<Material>) -> Self {
        Self { material: Some(material.into()), ..self }
    }

    /// Places the sprite among the 3D objects: it is tested against their depth and sorted by distance.
    pub fn in_world(self, in_world: bool) -> Self {
        Self { in_world, ..self }
    }

    pub(crate) fn look(&self) -> Look {
        let frame = &self.frame;
        let mirror = Vec2::select(self.flip, Vec2::NEG_ONE, Vec2::ONE);
        let center = frame.size * (0.5 - self.anchor) + frame.offset * mirror;
        let to_top_left = frame.trimmed_size() * Vec2::new(-0.5, 0.5) * mirror;
        let stretch = self.size.map_or(Vec2::ONE, |size| size / frame.size);
        let (first, last) = ((center + to_top_left) * stretch, (center - to_top_left) * stretch);
        let flag = |flag: u32, set: bool| if set { flag } else { 0 };
        let Rect { x, y, width, height } = frame.area;
        Look {
            quad: [first.x, first.y, last.x, last.y],
            area: [x, y, width, height].map(|texels| texels as f32),
            flags: flag(Look::ROTATED, frame.rotated)
                | flag(Look::NEAREST, self.filter == Filter::Nearest)
                | flag(Look::ADDITIVE, self.blend == Some(Blend::Add)),
            padding: [0; 3],
        }
    }

    /// Everything that tells sprites apart, with floats as their bits.
    fn identity(&self) -> impl Eq + Hash {
        let Self { frame, anchor, size: own_size, flip, filter, mipmaps, blend, material, in_world } = self;
        let SpriteFrame { texture, area, rotated, offset, size } = frame;
        let floats: [u32; 8] = bytemuck::cast([*anchor, *offset, *size, own_size.unwrap_or(Vec2::NAN)]);
        let area = [area.x, area.y, area.width, area.height];
        let switches = [flip.x, flip.y, *mipmaps, *in_world, *rotated, *filter == Filter::Nearest];
        (texture, area, floats, switches.map(u8::from), blend, material)
    }
}

impl PartialEq for Sprite {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Sprite {}

impl Hash for Sprite {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
