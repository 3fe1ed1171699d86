//! A scene file's keys as a scene and its targets.

mod contents;
mod materials;
mod nodes;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use tercet_core::{Color, Material, Mesh, NodeId, RenderTarget, Texture, Viewport};

use super::loader::Loader;
use super::open::{DEFAULT_SIZE, Stage, add_camera};
use super::{Atlas, ViewOptions};
use crate::error::{Locate, ensure};
use crate::read::scene_file::values::{Real, Rgba, Whole};
use crate::read::scene_file::{self as file, Shape};
use crate::{Error, Result};

/// A stage in the making, and what the file's names stand for so far.
struct Builder<'a> {
    loader: &'a Loader<'a>,
    path: &'a Path,
    stage: Stage,
    atlases: Vec<Arc<Atlas>>,
    /// By the file's own words for them, `target:NAME` included.
    textures: HashMap<String, Texture>,
    materials: BTreeMap<String, Material>,
    cameras: BTreeMap<String, NodeId>,
    shapes: HashMap<Shape, Mesh>,
    /// For the meshes that name none.
    plain_material: Material,
}

impl Loader<'_> {
    pub(in crate::load) fn stage_scene_file(&self, path: &Path, options: &ViewOptions) -> Result<Stage> {
        let file = file::read(&self.bytes(path)?)?;
        let mut builder = Builder {
            loader: self,
            path,
            stage: Stage::new(
                options.target(file.size.map_or(DEFAULT_SIZE, size), background(&file)).at("size")?,
            ),
            atlases: Vec::new(),
            textures: HashMap::new(),
            materials: BTreeMap::new(),
            cameras: BTreeMap::new(),
            shapes: HashMap::new(),
            plain_material: tercet_core::Pass::phong().into(),
        };
        builder.add_resources(&file)?;
        for (index, node) in file.nodes.iter().enumerate() {
            builder.add_node(None, node).at(format_args!("nodes[{index}]"))?;
        }
        builder.add_viewports(&file, options)?;
        Ok(builder.stage)
    }
}

impl Builder<'_> {
    fn add_resources(&mut self, file: &file::Scene) -> Result<()> {
        if let Some(ambient) = file.ambient {
            self.stage.scene.ambient = ambient.0;
        }
        for (index, reference) in file.atlases.iter().enumerate() {
            let atlas = self.loader.follow(self.path, reference, Loader::atlas);
            let atlas = Arc::new(atlas.at(format_args!("atlases[{index}]"))?);
            self.stage.hold(atlas.clone());
            self.atlases.push(atlas);
        }
        for (name, keys) in &file.targets {
            let target = self.target(keys, background(file)).at(format_args!("targets.{name}"))?;
            self.textures.insert(format!("{TARGET_PREFIX}{name}"), target.texture().clone());
            self.stage.others.push(target);
        }
        for (name, keys) in &file.materials {
            let material = self.material(keys).at(format_args!("materials.{name}"))?;
            self.materials.insert(name.clone(), material);
        }
        Ok(())
    }

    fn target(&self, keys: &file::Target, background: Color) -> Result<RenderTarget> {
        let (width, height) = size(required(keys.size, "size")?);
        let target = RenderTarget::new(width, height)?;
        self.loader.limits.pixels.spend(width as usize * height as usize)?;
        Ok(target.background(keys.background.map_or(background, |color| color.0)))
    }

    /// Comes last, since viewports name cameras.
    fn add_viewports(&mut self, file: &file::Scene, options: &ViewOptions) -> Result<()> {
        for (index, (name, keys)) in file.targets.iter().enumerate() {
            let viewports = self.viewports(&keys.viewports, self.stage.others[index].background);
            self.stage.others[index].viewports = viewports.at(format_args!("targets.{name}"))?;
        }
        let written = self.viewports(&file.viewports, self.stage.picture.background)?;
        self.stage.picture.viewports = match (&options.camera, options.view) {
            (Some(name), _) => vec![Viewport::new().camera(self.camera_named(name)?)],
            (None, Some(view)) => vec![Viewport::new().camera(add_camera(&mut self.stage, view)?)],
            (None, None) => written,
        };
        Ok(())
    }

    fn viewports(&self, list: &[file::Viewport], background: Option<Color>) -> Result<Vec<Viewport>> {
        let viewport = |keys: &file::Viewport| {
            let rect = keys.rect.map_or(Viewport::new().rect, |rect| rect.map(|Real(fraction)| fraction));
            ensure!(rect.iter().all(|part| (0.0..=1.0).contains(part)), "`rect` takes fractions from 0 to 1");
            let mut viewport = Viewport::new().with(keys.z, |viewport, Whole(z)| viewport.z(z));
            viewport.rect = rect;
            viewport.camera = keys.camera.as_ref().map(|name| self.camera_named(name)).transpose()?;
            viewport.background = keys.background.map_or(background, |own| own.map(|Rgba(color)| color));
            Ok(viewport)
        };
        list.iter()
            .enumerate()
            .map(|(index, keys)| viewport(keys).at(format_args!("viewports[{index}]")))
            .collect()
    }

    fn camera_named(&self, name: &str) -> Result<NodeId> {
        self.cameras.get(name).copied().ok_or_else(|| Error::unknown("camera", name, self.cameras.keys()))
    }

    /// The texture of a file, or of `target:NAME`.
    fn texture(&mut self, reference: &str) -> Result<Texture> {
        if let Some(found) = self.textures.get(reference) {
            return Ok(found.clone());
        }
        if let Some(name) = reference.strip_prefix(TARGET_PREFIX) {
            let mut known: Vec<_> =
                self.textures.keys().filter_map(|key| key.strip_prefix(TARGET_PREFIX)).collect();
            known.sort_unstable();
            return Err(Error::unknown("target", name, known));
        }
        let shared = self.loader.follow(self.path, reference, Loader::texture)?;
        self.stage.hold(shared.clone());
        Ok(self.textures.entry(reference.into()).or_insert(Texture::clone(&shared)).clone())
    }
}

const TARGET_PREFIX: &str = "target:";

fn background(file: &file::Scene) -> Color {
    file.background.map_or(Color::BLACK, |Rgba(color)| color)
}

fn size([Whole(width), Whole(height)]: [Whole<u32>; 2]) -> (u32, u32) {
    (width, height)
}

fn required<T>(value: Option<T>, key: &str) -> Result<T> {
    value.ok_or_else(|| Error::Invalid(format!("the key `{key}` is missing")))
}

/// Applies a key to a builder, if the file has it.
trait With: Sized {
    fn with<T>(self, key: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match key {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<T> With for T {}
