//! What is skipped never changes a pixel, what has not changed is skipped, and steady frames allocate nothing.

mod allocations;
mod props;
mod random;
mod work;
mod world;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tercet_core::Root;
use tercet_core::render_system::{RenderSystem, Window};
use tercet_soft::{SoftOptions, SoftRenderSystem};

/// A root, and the count of the tiles that it draws.
struct Rig {
    root: Root,
    tiles: Arc<AtomicUsize>,
}

impl Rig {
    fn new(threads: usize, skips: bool) -> Self {
        let tiles = Arc::<AtomicUsize>::default();
        let counter = tiles.clone();
        let root = Root::new(move |_: Option<&Arc<dyn Window>>| {
            let options = SoftOptions { threads: Some(threads), ..SoftOptions::default() };
            let system = SoftRenderSystem::new(&options).counting_tiles(counter.clone());
            Ok(Box::new(if skips { system } else { system.without_skipping() }) as Box<dyn RenderSystem>)
        });
        Self { root: root.unwrap(), tiles }
    }

    /// Draws a frame, and returns the tiles that it took.
    fn frame(&mut self) -> usize {
        self.tiles.store(0, Ordering::Relaxed);
        self.root.render_one_frame().unwrap();
        self.tiles.load(Ordering::Relaxed)
    }
}
