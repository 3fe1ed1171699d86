//! The part of a texture that a sprite shows.

use glam::Vec2;

use super::Texture;
use crate::render_system::Rect;
use crate::{Error, Result};

/// A whole texture, or one frame of an atlas, which may be stored rotated and trimmed.
#[derive(Clone, Debug, PartialEq)]
pub struct SpriteFrame {
    pub(crate) texture: Texture,
    pub(crate) area: Rect,
    pub(crate) rotated: bool,
    pub(crate) offset: Vec2,
    pub(crate) size: Vec2,
}

impl SpriteFrame {
    /// The frame that covers `area` of a texture. If `rotated`, it is stored turned 90° clockwise, so its
    /// upright width is the area's height.
    pub fn new(texture: &Texture, area: Rect, rotated: bool) -> Result<Self> {
        let Rect { x, y, width, height } = area;
        let image = texture.size();
        if x.saturating_add(width) > image.0 || y.saturating_add(height) > image.1 {
            return Err(Error::FrameOutside { x, y, width, height, image });
        }
        let frame = Self { texture: texture.clone(), area, rotated, offset: Vec2::ZERO, size: Vec2::ZERO };
        Ok(Self { size: frame.trimmed_size(), ..frame })
    }

    /// Says that the frame was trimmed from a picture of `size`. `offset` runs from the centre of that picture
    /// to the centre of what is left, y up.
    pub fn trimmed_from(self, size: Vec2, offset: Vec2) -> Self {
        Self { size, offset, ..self }
    }

    /// The texture that holds it.
    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    /// The upright size before trimming: the sprite's size.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The upright size of what is stored.
    pub fn trimmed_size(&self) -> Vec2 {
        let Rect { width, height, .. } = self.area;
        let (width, height) = if self.rotated { (height, width) } else { (width, height) };
        Vec2::new(width as f32, height as f32)
    }
}

impl From<Texture> for SpriteFrame {
    fn from(texture: Texture) -> Self {
        let (width, height) = texture.size();
        let size = Vec2::new(width as f32, height as f32);
        Self { texture, area: Rect::new(0, 0, width, height), rotated: false, offset: Vec2::ZERO, size }
    }
}

impl From<&Texture> for SpriteFrame {
    fn from(texture: &Texture) -> Self {
        texture.clone().into()
    }
}

impl From<&SpriteFrame> for SpriteFrame {
    fn from(frame: &SpriteFrame) -> Self {
        frame.clone()
    }
}
