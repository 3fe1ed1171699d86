//! Textures on the device.

use std::borrow::Cow;

use super::Resident;
use crate::render_system::{DeviceResult, RenderSystem, TextureDesc, TextureId, TextureKind};
use crate::resource::TextureData;
use crate::{Alpha, Image, Rect, Result, Texture};

/// One of the things that a [`Texture`] can be on the device.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// An image's pixels as one use wants them, or a target's picture.
    Sampled { premultiplied: bool, mipmaps: bool },
    /// A target's depth buffer.
    Depth,
    /// A copy of a target's previous picture.
    Previous,
}

impl Form {
    /// A target's picture.
    pub const TARGET: Self = Self::Sampled { premultiplied: true, mipmaps: false };
}

impl Resident {
    pub fn white(&mut self) -> Result<TextureId> {
        self.texture(&self.white.clone(), Form::TARGET)
    }

    pub fn texture(&mut self, texture: &Texture, form: Form) -> Result<TextureId> {
        // Forms that would hold the same pixels share them.
        let form = match (&*texture.0, form) {
            (TextureData::Target { .. }, Form::Sampled { .. }) => Form::TARGET,
            (TextureData::Image { image, opaque: true }, Form::Sampled { mipmaps, .. }) => {
                Form::Sampled { premultiplied: image.alpha() == Alpha::Premultiplied, mipmaps }
            }
            _ => form,
        };
        let (id, ()) = self.textures.get_or_create((texture.0.address(), form), |id| {
            let (width, height) = texture.size();
            Image::check_size(width, height, self.system.caps().max_texture_size)?;
            let desc = |kind, levels| TextureDesc { kind, width, height, levels };
            match (texture.image(), form) {
                (Some(image), Form::Sampled { premultiplied, mipmaps }) => {
                    let levels = if mipmaps { image.mip_levels() } else { 1 };
                    self.system.create_texture(id, &desc(TextureKind::Image, levels))?;
                    let image =
                        image.with_alpha(if premultiplied { Alpha::Premultiplied } else { Alpha::Straight });
                    let written = write_levels(&mut *self.system, id, image, levels);
                    self.uploaded += written.inspect_err(|_| self.system.destroy_texture(id))?;
                }
                (_, Form::Depth) => self.system.create_texture(id, &desc(TextureKind::DepthTarget, 1))?,
                _ => self.system.create_texture(id, &desc(TextureKind::ColorTarget, 1))?,
            }
            Ok(((), Some(texture.0.watch())))
        })?;
        Ok(id)
    }
}

fn write_levels(
    system: &mut dyn RenderSystem,
    id: TextureId,
    mut image: Cow<Image>,
    levels: u32,
) -> DeviceResult<u64> {
    let mut bytes = 0;
    for level in 0..levels {
        if level > 0 {
            image = Cow::Owned(image.halved());
        }
        system.write_texture(id, level, Rect::new(0, 0, image.width(), image.height()), image.bytes())?;
        bytes += image.bytes().len() as u64;
    }
    Ok(bytes)
}
