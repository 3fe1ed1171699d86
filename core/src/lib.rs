//! Tercet's core.
#![forbid(unsafe_code)]
#![allow(dead_code, unused_imports)]

mod bounds;
mod color;
mod error;
pub mod render_system;
mod resource;
pub mod shader;

pub use bounds::Aabb;
pub use color::Color;
pub use error::{Error, Result};
pub use glam;
pub use render_system::Rect;
pub use resource::*;
pub use shader::{Shader, ShaderError};
