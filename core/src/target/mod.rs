//! Render targets, their viewports, and the order in which targets are drawn.

mod schedule;
mod viewport;

pub(crate) use schedule::Schedule;
pub use viewport::Viewport;

use crate::resource::{Shared, TextureData};
use crate::{Color, Image, Rect, Result, Texture};

/// A picture that a root draws on every frame, to read back or to use as a texture.
///
/// It is drawn before any target that shows its texture. One that shows itself, directly or through others,
/// sees the previous frame.
#[derive(Debug)]
pub struct RenderTarget {
    texture: Texture,
    /// What fills the whole target before its viewports are drawn: opaque black by default.
    pub background: Color,
    /// Drawn by ascending z, then in this order. With none, the main scene is drawn in the 2D view.
    pub viewports: Vec<Viewport>,
    /// Whether it is drawn. An inactive target keeps its picture.
    pub active: bool,
}

impl RenderTarget {
    /// A target of 8-bit RGBA pixels.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Image::check_size(width, height, Image::MAX_SIZE)?;
        let texture = Texture(Shared::new(TextureData::Target { width, height }));
        Ok(Self { texture, background: Color::BLACK, viewports: Vec::new(), active: true })
    }

    /// Sets the background.
    pub fn background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// Adds a viewport.
    pub fn viewport(mut self, viewport: Viewport) -> Self {
        self.viewports.push(viewport);
        self
    }

    /// The picture, for sprites and materials. It is premultiplied, and has no mipmaps.
    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    pub(crate) fn area(&self) -> Rect {
        let (width, height) = self.texture.size();
        Rect::new(0, 0, width, height)
    }
}
