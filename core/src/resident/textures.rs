//! Textures on the device.

use std::borrow::Cow;

use super::Resident;
use crate::encode::Plane;
use crate::render_system::{DeviceResult, PixelFormat, RenderSystem, TextureDesc, TextureId, TextureKind};
use crate::resource::TextureData;
use crate::{Alpha, Error, Image, Rect, Result, Texture};

/// One of the things that a [`Texture`] can be on the device.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// An image's pixels as one use wants them, or a target's picture.
    Sampled { premultiplied: bool, mipmaps: bool },
    /// A copy of a target's previous picture.
    Previous,
    /// A target's depths or ids.
    Plane(Plane),
    /// The depth buffer for a target's picture, or for one of its planes.
    Depth { stencil: bool, plane: Option<Plane> },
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
            (TextureData::Target(_), Form::Sampled { .. }) => Form::TARGET,
            (TextureData::Image { image, opaque: true }, Form::Sampled { mipmaps, .. }) => {
                Form::Sampled { premultiplied: image.alpha() == Alpha::Premultiplied, mipmaps }
            }
            _ => form,
        };
        let (id, ()) = self.textures.get_or_create((texture.0.address(), form), |id| {
            let desc = describe(texture, form);
            Image::check_size(desc.width, desc.height, self.system.caps().max_texture_size)?;
            if desc.kind == TextureKind::ColorTarget(PixelFormat::Rgba16Float)
                && !self.system.caps().half_float
            {
                return Err(Error::Unsupported("half-float targets"));
            }
            self.system.create_texture(id, &desc)?;
            if let (Some(image), Form::Sampled { premultiplied, .. }) = (texture.image(), form) {
                let image =
                    image.with_alpha(if premultiplied { Alpha::Premultiplied } else { Alpha::Straight });
                let written = write_levels(&mut *self.system, id, image, desc.levels);
                self.uploaded += written.inspect_err(|_| self.system.destroy_texture(id))?;
            }
            Ok(((), Some(texture.0.watch())))
        })?;
        Ok(id)
    }
}

fn describe(texture: &Texture, form: Form) -> TextureDesc {
    let (width, height) = texture.size();
    let desc = |kind, levels, samples| TextureDesc { kind, width, height, levels, samples };
    match (&*texture.0, form) {
        (TextureData::Image { image, .. }, Form::Sampled { mipmaps: true, .. }) => {
            desc(TextureKind::Image, image.mip_levels(), 1)
        }
        (TextureData::Image { .. }, _) => desc(TextureKind::Image, 1, 1),
        (TextureData::Target(shape), Form::Sampled { .. }) => {
            desc(TextureKind::ColorTarget(shape.format), 1, shape.samples)
        }
        (TextureData::Target(shape), Form::Previous) => desc(TextureKind::ColorTarget(shape.format), 1, 1),
        (TextureData::Target(_), Form::Plane(_)) => desc(TextureKind::ColorTarget(PixelFormat::Rgba8), 1, 1),
        (TextureData::Target(shape), Form::Depth { stencil, plane }) => {
            desc(TextureKind::DepthTarget { stencil }, 1, if plane.is_some() { 1 } else { shape.samples })
        }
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
