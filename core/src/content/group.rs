//! Groups: subtrees that are clipped, or drawn through a texture.

use glam::Vec2;

use crate::Blend;

/// What makes a node and all below it one entry of its parent's queue, with a queue of their own.
///
/// The entry is in the 2D band unless the node has a global z. No global z, queue group or priority lets a
/// descendant out of it. Groups nest up to [`MAX_DEPTH`](Self::MAX_DEPTH) deep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    /// Clips to a rectangle in the node's xy plane. Upright and not inverted, it costs no draws.
    ClipRect {
        /// The bottom left corner.
        min: Vec2,
        /// The top right corner.
        max: Vec2,
        /// Shows what lies outside instead.
        inverted: bool,
    },
    /// Clips the node's descendants to its own sprite, model or renderable, which is not drawn.
    ClipShape {
        /// Where the shape's alpha is below this, it has a hole. Tints and opacity do not count.
        alpha_threshold: f32,
        /// Shows what lies outside instead.
        inverted: bool,
    },
    /// Draws to a texture, in isolation, and then draws that with the node's colour and opacity. So parts that
    /// overlap fade as one.
    Layer {
        /// How the texture joins what is behind it.
        blend: Blend,
    },
}

impl Group {
    /// How deep groups can nest.
    pub const MAX_DEPTH: usize = 128;

    /// Clips to a rectangle, from its bottom left corner and size.
    pub fn clip_rect(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self::ClipRect { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height), inverted: false }
    }

    /// Clips to the node's own content, where it is at least half opaque.
    pub fn clip_shape() -> Self {
        Self::ClipShape { alpha_threshold: 0.5, inverted: false }
    }

    /// A layer with alpha blending.
    pub fn layer() -> Self {
        Self::Layer { blend: Blend::Alpha }
    }

    /// Makes a clip show what lies outside it. A layer stays as it is.
    pub fn inverted(mut self) -> Self {
        if let Self::ClipRect { inverted, .. } | Self::ClipShape { inverted, .. } = &mut self {
            *inverted = true;
        }
        self
    }
}
