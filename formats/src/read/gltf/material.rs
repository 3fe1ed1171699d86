//! Materials, as far as base colour goes, with their samplers and images.

use std::collections::HashMap;

use gltf::json::material::AlphaMode;
use gltf::json::texture::{self, MagFilter, MinFilter, WrappingMode};
use gltf::json::{self, Index};
use tercet_core::glam::{Affine2, Vec2};
use tercet_core::{Color, Filter, Sampler, Wrap};

use super::document::{Document, source, valid, within};
use super::geometry::Mapping;
use crate::read::model::{Coverage, ImageData, MaterialData, Source};
use crate::{Error, Result};

/// The materials and images that have been asked for, each read once.
#[derive(Default)]
pub struct Materials {
    pub list: Vec<MaterialData>,
    pub images: Vec<ImageData>,
    material_slots: HashMap<Option<usize>, (usize, Option<Mapping>)>,
    image_slots: HashMap<usize, usize>,
}

impl Materials {
    /// A material's place in `list`, and the texture coordinates that it needs.
    pub fn get(
        &mut self,
        document: &Document,
        index: Option<Index<json::Material>>,
    ) -> Result<(usize, Option<Mapping>)> {
        let key = index.map(|index| index.value());
        if let Some(&found) = self.material_slots.get(&key) {
            return Ok(found);
        }
        let found = match index {
            Some(index) => {
                within("materials", &document.root.materials, index, |json| self.add(document, json))
            }
            None => self.add(document, &json::Material::default()),
        }?;
        self.material_slots.insert(key, found);
        Ok(found)
    }

    fn add(&mut self, document: &Document, json: &json::Material) -> Result<(usize, Option<Mapping>)> {
        let base = &json.pbr_metallic_roughness;
        let info = base.base_color_texture.as_ref();
        let material = MaterialData {
            color: Color::from_linear(base.base_color_factor.0),
            texture: info.map(|info| self.texture(document, info.index)).transpose()?.flatten(),
            coverage: match valid(&json.alpha_mode, "alphaMode")? {
                AlphaMode::Opaque => Coverage::Opaque,
                AlphaMode::Mask => Coverage::Mask { cutoff: json.alpha_cutoff.unwrap_or_default().0 },
                AlphaMode::Blend => Coverage::Blend,
            },
            lit: json.extensions.as_ref().is_none_or(|extensions| extensions.unlit.is_none()),
            double_sided: json.double_sided,
        };
        self.list.push(material);
        Ok((self.list.len() - 1, info.map(mapping)))
    }

    fn texture(
        &mut self,
        document: &Document,
        index: Index<json::Texture>,
    ) -> Result<Option<(usize, Sampler)>> {
        within("textures", &document.root.textures, index, |texture| {
            // The schema's stand-in for a texture whose only image is in an optional extension.
            if texture.source.value() == u32::MAX as usize {
                return Ok(None);
            }
            let sampler =
                texture.sampler.map(|index| within("samplers", &document.root.samplers, index, sampler));
            Ok(Some((self.image(document, texture.source)?, sampler.transpose()?.unwrap_or_default())))
        })
    }

    fn image(&mut self, document: &Document, index: Index<json::Image>) -> Result<usize> {
        if let Some(&slot) = self.image_slots.get(&index.value()) {
            return Ok(slot);
        }
        let source =
            within("images", &document.root.images, index, |image| match (&image.uri, image.buffer_view) {
                (_, Some(view)) => {
                    let (bytes, _) = document.view(view)?;
                    document.limits.bytes.spend(bytes.len())?;
                    Ok(Source::Embedded(bytes.to_vec()))
                }
                (Some(uri), None) => source(uri),
                (None, None) => Err(Error::invalid("it has neither `uri` nor `bufferView`")),
            })?;
        self.image_slots.insert(index.value(), self.images.len());
        self.images.push(ImageData { place: format!("images[{index}]"), source });
        Ok(self.images.len() - 1)
    }
}

fn mapping(info: &texture::Info) -> Mapping {
    match info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref()) {
        None => Mapping { set: info.tex_coord, transform: Affine2::IDENTITY },
        Some(json) => Mapping {
            set: json.tex_coord.unwrap_or(info.tex_coord),
            // The rotation is counter-clockwise as seen, and v runs down.
            transform: Affine2::from_scale_angle_translation(
                Vec2::from(json.scale.0),
                -json.rotation.0,
                Vec2::from(json.offset.0),
            ),
        },
    }
}

fn sampler(json: &texture::Sampler) -> Result<Sampler> {
    use Filter::{Linear, Nearest};
    let wrap = |mode, key| {
        valid(mode, key).map(|mode| match mode {
            WrappingMode::ClampToEdge => Wrap::Clamp,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::Repeat => Wrap::Repeat,
        })
    };
    let magnify = match json.mag_filter.map(|filter| valid(&filter, "magFilter")).transpose()? {
        Some(MagFilter::Nearest) => Nearest,
        Some(MagFilter::Linear) | None => Linear,
    };
    let (minify, mipmaps) = match json.min_filter.map(|filter| valid(&filter, "minFilter")).transpose()? {
        Some(MinFilter::Nearest) => (Nearest, None),
        Some(MinFilter::Linear) => (Linear, None),
        Some(MinFilter::NearestMipmapNearest) => (Nearest, Some(Nearest)),
        Some(MinFilter::LinearMipmapNearest) => (Linear, Some(Nearest)),
        Some(MinFilter::NearestMipmapLinear) => (Nearest, Some(Linear)),
        Some(MinFilter::LinearMipmapLinear) | None => (Linear, Some(Linear)),
    };
    Ok(Sampler {
        magnify,
        minify,
        mipmaps,
        wrap: [wrap(&json.wrap_s, "wrapS")?, wrap(&json.wrap_t, "wrapT")?],
    })
}
