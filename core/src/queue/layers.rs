//! The textures that layers are drawn to.

use crate::resource::{TargetShape, TextureData};
use crate::{Rect, Texture};

/// Sizes are rounded up to this, so that a layer that moves or grows a little keeps its texture.
const STEP: u32 = 128;

/// A texture is kept for as long as every frame uses it.
#[derive(Default)]
pub(crate) struct LayerPool {
    idle: Vec<Texture>,
    used: Vec<Texture>,
}

impl LayerPool {
    /// A texture that holds `area`, in the format of `target`, and that nothing else in this frame uses.
    pub fn take(&mut self, area: Rect, target: &Texture) -> Texture {
        let like = target.target_shape().expect("only targets are drawn to");
        let side = |wanted: u32, most: u32| wanted.next_multiple_of(STEP).min(most);
        let (width, height) = (side(area.width, like.width), side(area.height, like.height));
        let shape = TargetShape { width, height, is_layer: true, ..like };
        // From the end, where `next_frame` puts the first, so that a still scene's layers keep theirs.
        let idle = self.idle.iter().rposition(|texture| texture.target_shape() == Some(shape));
        let texture = idle.map_or_else(|| TextureData::Target(shape).into(), |index| self.idle.remove(index));
        self.used.push(texture.clone());
        texture
    }

    pub fn next_frame(&mut self) {
        self.idle.clear();
        self.idle.extend(self.used.drain(..).rev());
    }
}
