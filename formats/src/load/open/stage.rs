//! A file's scene and targets, before and while they are in a root.

use std::fmt::Debug;
use std::sync::Arc;

use tercet_core::glam::Vec2;
use tercet_core::{RenderTarget, Root, Scene, TargetId};

/// Keeps the files that a scene uses shared.
type Held = Vec<Arc<dyn Debug + Send + Sync>>;

/// It is built apart from any root, so that an error leaves nothing behind.
pub struct Stage {
    pub scene: Scene,
    pub picture: RenderTarget,
    /// The targets that serve as textures.
    pub others: Vec<RenderTarget>,
    held: Held,
}

impl Stage {
    pub fn new(picture: RenderTarget) -> Self {
        Self { scene: Scene::new(), picture, others: Vec::new(), held: Held::new() }
    }

    /// The picture's size.
    pub fn size(&self) -> Vec2 {
        let (width, height) = self.picture.texture().size();
        Vec2::new(width as f32, height as f32)
    }

    pub fn hold(&mut self, shared: Arc<impl Debug + Send + Sync + 'static>) {
        self.held.push(shared);
    }

    pub fn enter(mut self, root: &mut Root) -> Opened<'_> {
        self.scene.time = root.scene.time;
        let previous = std::mem::replace(&mut root.scene, self.scene);
        let mut targets: Vec<_> = self.others.into_iter().map(|target| root.add_target(target)).collect();
        let target = root.add_target(self.picture);
        targets.push(target);
        Opened { root, target, targets, previous, _held: self.held }
    }
}

/// A file that is ready to draw. Dropping it removes its targets, and gives the root its own scene back.
#[derive(Debug)]
pub struct Opened<'a> {
    /// The root, whose main scene is now the file's.
    pub root: &'a mut Root,
    /// The picture.
    pub target: TargetId,
    targets: Vec<TargetId>,
    previous: Scene,
    _held: Held,
}

impl Drop for Opened<'_> {
    fn drop(&mut self) {
        std::mem::swap(&mut self.root.scene, &mut self.previous);
        for &target in &self.targets {
            // The caller may have removed it already.
            self.root.remove_target(target).ok();
        }
    }
}
