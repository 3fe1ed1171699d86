//! What a backend is told when it creates a resource.

use crate::shader::Program;
use crate::{Blend, Cull, Depth};

/// An area in pixels, from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Rect {
    /// An area from its top left corner and size.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// Whether it holds no pixel.
    pub const fn is_empty(&self) -> bool {
        self.width == 0 || self.height == 0
    }
}

/// What a texture holds and is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureKind {
    /// 8-bit RGBA with no sRGB conversion: written and sampled.
    Image,
    /// 8-bit RGBA with no sRGB conversion: drawn to, sampled, copied and read back.
    ColorTarget,
    /// Depth of at least 24 bits: drawn to.
    DepthTarget,
}

/// A two-dimensional texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureDesc {
    /// Its format and use.
    pub kind: TextureKind,
    /// The width of level 0.
    pub width: u32,
    /// The height of level 0.
    pub height: u32,
    /// The number of mip levels; 1 for a target.
    pub levels: u32,
}

impl TextureDesc {
    /// The width and height of a mip level.
    pub fn level_size(&self, level: u32) -> (u32, u32) {
        ((self.width >> level).max(1), (self.height >> level).max(1))
    }
}

/// One attribute of every vertex.
#[derive(Clone, Copy, Debug)]
pub struct VertexStream<'a> {
    /// The `@location` of the vertex input that it feeds.
    pub location: u32,
    /// Floats to a vertex, 1 to 4: as many as that input has.
    pub components: u32,
    /// The values, tightly packed.
    pub values: &'a [f32],
}

/// An indexed triangle list with at least one triangle.
#[derive(Clone, Copy, Debug)]
pub struct GeometryDesc<'a> {
    /// The number of vertices in each stream.
    pub vertex_count: u32,
    /// The attributes. A program that draws the geometry may leave some unread.
    pub streams: &'a [VertexStream<'a>],
    /// Three to a triangle, each below `vertex_count`.
    pub indices: &'a [u32],
}

/// The order, as displayed, of a front face's corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Winding {
    /// The usual order.
    CounterClockwise,
    /// The order under a mirroring transform.
    Clockwise,
}

/// The fixed-function part of a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RasterState {
    /// How fragments join the target; see [`Blend::factors`].
    pub blend: Blend,
    /// Anything but [`Depth::Off`] is used only in passes that have a depth target.
    pub depth: Depth,
    /// Which faces are dropped.
    pub cull: Cull,
    /// Which faces are the front ones.
    pub front: Winding,
}

/// A program and its fixed-function state.
#[derive(Clone, Copy, Debug)]
pub struct PipelineDesc<'a> {
    /// The vertex and fragment stages.
    pub program: &'a Program,
    /// Blending, depth and faces.
    pub state: RasterState,
    /// Whether the program is the stock sprite shader, with no material and no mipmaps. A backend may then
    /// draw the same picture by its own means, from the data in [`layout`](crate::shader::layout).
    pub stock_sprites: bool,
}

/// What a colour is multiplied by before source and destination are added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlendFactor {
    /// 0.
    Zero,
    /// 1.
    One,
    /// 1 minus the source's alpha.
    OneMinusSourceAlpha,
    /// 1 minus the source's same channel.
    OneMinusSource,
    /// The destination's same channel.
    Destination,
}

/// The factors of the source and of the destination, in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlendFactors {
    /// For red, green and blue.
    pub color: [BlendFactor; 2],
    /// For alpha.
    pub alpha: [BlendFactor; 2],
}

impl Blend {
    /// The blend as graphics APIs state it; `None` where the source replaces the destination.
    pub fn factors(self) -> Option<BlendFactors> {
        use BlendFactor::*;
        let (color, alpha) = match self {
            Blend::Opaque => return None,
            Blend::Alpha => ([One, OneMinusSourceAlpha], [One, OneMinusSourceAlpha]),
            Blend::Add => ([One, One], [Zero, One]),
            Blend::Multiply => ([Destination, OneMinusSourceAlpha], [Zero, One]),
            Blend::Screen => ([One, OneMinusSource], [One, OneMinusSourceAlpha]),
        };
        Some(BlendFactors { color, alpha })
    }
}
