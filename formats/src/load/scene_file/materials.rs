//! The `materials` key.

use tercet_core::{Color, Filter, Material, Pass, Sampler, Texture, Wrap};

use super::{Builder, TARGET_PREFIX, With, required};
use crate::error::{Locate, ensure};
use crate::load::loader::Loader;
use crate::read::scene_file::values::{Real, Rgba, Uniform};
use crate::read::scene_file::{self as file, Shading};
use crate::{Error, Result};

impl Builder<'_> {
    pub(super) fn material(&mut self, keys: &file::Material, file: &file::Scene) -> Result<Material> {
        let Some(passes) = &keys.passes else { return self.pass(keys, file).map(Material::new) };
        let pass = |(index, keys)| self.pass(keys, file).at(format_args!("passes[{index}]"));
        passes.iter().enumerate().map(pass).collect::<Result<_>>().map(Material::with_passes)
    }

    fn pass(&mut self, keys: &file::Material, file: &file::Scene) -> Result<Pass> {
        let mut pass = self
            .shading(keys, file)?
            .with(keys.unsorted.then_some(()), |pass, ()| pass.unsorted())
            .with(keys.color, |pass, Rgba(color)| pass.color(color))
            .with(keys.alpha_test, |pass, Real(cutoff)| pass.alpha_test(cutoff))
            .with(keys.blend.map(Into::into), Pass::blend)
            .with(keys.cull.map(Into::into), Pass::cull)
            .with(keys.depth.map(Into::into), Pass::depth)
            .with(keys.highlight.as_ref(), |pass, keys| {
                let color = keys.color.map_or(Color::WHITE, |Rgba(color)| color);
                pass.highlight(color, keys.shininess.map_or(32.0, |Real(shininess)| shininess))
            });
        let sampler = sampler(keys);
        if let Some(reference) = keys.texture.as_ref().filter(|_| !reflects(keys)) {
            pass = pass.texture_with(&self.texture(reference).at("texture")?, sampler);
        }
        for (name, value) in &keys.uniforms {
            let set = match value {
                Uniform::Numbers(numbers) => pass.uniform(name, numbers).map_err(Error::from),
                Uniform::Texture(reference) => {
                    self.texture(reference).and_then(|texture| Ok(pass.map(name, &texture, sampler)?))
                }
            };
            pass = set.at(format_args!("uniforms.{name}"))?;
        }
        Ok(pass)
    }

    fn shading(&mut self, keys: &file::Material, file: &file::Scene) -> Result<Pass> {
        if let Some(reference) = &keys.shader {
            ensure!(keys.shading.is_none(), "give `shading` or `shader`, not both");
            let shader = self.loader.follow(self.path, reference, Loader::shader).at("shader")?;
            self.stage.hold(shader.clone());
            return Ok(Pass::shader(&shader));
        }
        ensure!(keys.uniforms.is_empty(), "`uniforms` needs a `shader`");
        match keys.shading {
            Some(Shading::Unlit) | None => Ok(Pass::unlit()),
            Some(Shading::Phong) => Ok(Pass::phong()),
            Some(Shading::Pbr) => Err(Error::Unsupported("`pbr` shading".into())),
            Some(Shading::Mirror) => {
                let is_mirror =
                    |target: &file::Target| target.viewports.iter().any(|keys| keys.mirror.is_some());
                Ok(Pass::mirror(&self.reflection(keys, file, "a `mirror` viewport", is_mirror)?))
            }
            Some(Shading::Reflective) => {
                Ok(Pass::reflective(
                    &self.reflection(keys, file, "a `cube`", |target| target.cube.is_some())?,
                ))
            }
        }
    }

    fn reflection(
        &mut self,
        keys: &file::Material,
        file: &file::Scene,
        need: &str,
        suits: impl Fn(&file::Target) -> bool,
    ) -> Result<Texture> {
        let reference = required(keys.texture.as_ref(), "texture")?;
        let texture = self.texture(reference).at("texture")?;
        let target = reference.strip_prefix(TARGET_PREFIX).and_then(|name| file.targets.get(name));
        ensure!(target.is_some_and(suits), "with this `shading`, `texture` must be a target that has {need}");
        Ok(texture)
    }
}

fn reflects(keys: &file::Material) -> bool {
    matches!(keys.shading, Some(Shading::Mirror | Shading::Reflective))
}

fn sampler(keys: &file::Material) -> Sampler {
    let filter = keys.filter.map_or(Filter::Linear, Into::into);
    Sampler {
        magnify: filter,
        minify: filter,
        mipmaps: keys.mipmaps.unwrap_or(filter == Filter::Linear).then_some(filter),
        wrap: [keys.wrap.map_or(Wrap::Repeat, Into::into); 2],
    }
}
