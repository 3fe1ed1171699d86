//! From files on disk to the core's types.

mod assets;
mod atlas;
mod cache;
mod exposure;
mod files;
mod loader;
mod open;
mod polygon;
mod prefab;
mod scene_file;
mod strokes;

pub use assets::{Assets, decode_image, load_image};
pub use atlas::Atlas;
pub use open::{Legend, Opened, Stage, ViewOptions, fit_mirrors};
pub use prefab::Prefab;
