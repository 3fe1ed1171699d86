//! Tests of the work that frames give the driver, on every path through the backend.

mod meshes;
pub mod spy;
mod streaming;

use tercet_core::{Color, RenderTarget, Root, TargetId};

use crate::features::Features;
use crate::{GlOptions, common};

/// A root with a black target of one row.
struct Strip {
    root: Root,
    target: TargetId,
    features: Features,
}

impl Strip {
    fn new(options: GlOptions, width: u32) -> Self {
        let context = crate::native::open(&options, None).unwrap();
        let features = context.enter().unwrap().features;
        assert!(!options.baseline || features.buffer_storage.is_none() && !features.base_instance);
        let mut root = Root::new(options).unwrap();
        let target = root.add_target(RenderTarget::new(width, 1).unwrap().background(Color::BLACK));
        Self { root, target, features }
    }

    /// Returns the number of draw calls.
    fn draw(&mut self) -> u32 {
        self.root.render_one_frame().unwrap().draw_calls
    }

    fn pixels(&mut self) -> Vec<[u8; 4]> {
        self.root.read_pixels(self.target).unwrap().pixels().to_vec()
    }
}

/// Both APIs, each with and without newer features.
fn every_path() -> impl Iterator<Item = GlOptions> {
    common::both_apis().flat_map(|options| [false, true].map(|baseline| GlOptions { baseline, ..options }))
}

/// A different opaque colour for each number.
fn color(number: u32) -> [u8; 4] {
    ((number + 1) | 0xff00_0000).to_le_bytes()
}
