//! The object that owns a backend, the scenes and the targets.

use crate::render_system::{Caps, OpenRenderSystem};
use crate::renderer::{Renderer, Scenes};
use crate::resident::Form;
use crate::support::{Key, Pool};
use crate::{Alpha, Batching, Error, FrameStats, Image, RenderTarget, Result, Scene};

/// Names a render target of one root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TargetId(Key);

/// Names a scene, other than the main one, of one root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SceneId(pub(crate) Key);

/// A backend, the scenes that it draws, and the targets that it draws them to. Roots are independent.
pub struct Root {
    /// The main scene.
    pub scene: Scene,
    scenes: Pool<Scene>,
    targets: Pool<RenderTarget>,
    renderer: Renderer,
}

impl Root {
    /// Starts a backend, with an empty scene and no targets.
    pub fn new(backend: impl OpenRenderSystem) -> Result<Self> {
        let renderer = Renderer::new(backend.open()?)?;
        Ok(Self { scene: Scene::new(), scenes: Pool::default(), targets: Pool::default(), renderer })
    }

    /// The backend's device and limits.
    pub fn caps(&self) -> &Caps {
        self.renderer.resident.system.caps()
    }

    /// Sets how draw calls are shared.
    pub fn set_batching(&mut self, mode: Batching) {
        self.renderer.batcher.mode = mode;
    }

    /// Turns frustum culling on, as it is by default, or off. The picture is the same.
    pub fn set_culling(&mut self, culling: bool) {
        self.renderer.culling = culling;
    }

    /// Adds a scene beside the main one, for [viewports](crate::Viewport::scene) to show.
    pub fn add_scene(&mut self, scene: Scene) -> SceneId {
        SceneId(self.scenes.insert(scene))
    }

    /// A scene that was added.
    pub fn scene_mut(&mut self, id: SceneId) -> Result<&mut Scene> {
        self.scenes.get_mut(id.0).ok_or(Error::StaleScene)
    }

    /// Takes a scene out.
    pub fn remove_scene(&mut self, id: SceneId) -> Result<Scene> {
        self.scenes.remove(id.0).ok_or(Error::StaleScene)
    }

    /// Adds a target, which every frame then draws.
    pub fn add_target(&mut self, target: RenderTarget) -> TargetId {
        TargetId(self.targets.insert(target))
    }

    /// A target, to read.
    pub fn target(&self, id: TargetId) -> Result<&RenderTarget> {
        self.targets.get(id.0).ok_or(Error::StaleTarget)
    }

    /// A target, to change.
    pub fn target_mut(&mut self, id: TargetId) -> Result<&mut RenderTarget> {
        self.targets.get_mut(id.0).ok_or(Error::StaleTarget)
    }

    /// Takes a target out. Its texture keeps the last picture.
    pub fn remove_target(&mut self, id: TargetId) -> Result<RenderTarget> {
        self.targets.remove(id.0).ok_or(Error::StaleTarget)
    }

    /// Draws every active target. A GPU may still be at work when this returns.
    pub fn render_one_frame(&mut self) -> Result<FrameStats> {
        self.renderer.render(Scenes { main: &mut self.scene, others: &mut self.scenes }, &self.targets)
    }

    /// Waits until every frame is drawn.
    pub fn finish(&mut self) -> Result<()> {
        Ok(self.renderer.resident.system.finish()?)
    }

    /// A target's picture after the latest frame, premultiplied. Before the first it is transparent.
    pub fn read_pixels(&mut self, id: TargetId) -> Result<Image> {
        let texture = self.targets.get(id.0).ok_or(Error::StaleTarget)?.texture();
        let (resident, (width, height)) = (&mut self.renderer.resident, texture.size());
        let id = resident.texture(texture, Form::TARGET)?;
        let mut bytes = vec![0; width as usize * height as usize * 4];
        resident.system.read_pixels(id, &mut bytes)?;
        Image::new(width, height, Alpha::Premultiplied, bytes)
    }
}

impl std::fmt::Debug for Root {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Root").field("caps", self.caps()).field("scene", &self.scene).finish_non_exhaustive()
    }
}
