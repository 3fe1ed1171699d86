//! The part of Tercet that knows no graphics API, window or file format.
//!
//! Programs depend on the `tercet` crate, which re-exports this one. Backends depend on this one alone, and
//! implement [`RenderSystem`](render_system::RenderSystem).
#![forbid(unsafe_code)]

// What users describe.
mod bounds;
mod color;
mod content;
mod error;
mod resource;
mod root;
pub mod shader;

// The stages of a frame, which `renderer` runs.
mod batch;
mod cull;
mod queue;
pub mod render_system;
mod renderer;
mod resident;
mod scene;
mod target;

mod support;
mod workers;

pub use batch::Batching;
pub use bounds::Aabb;
pub use color::Color;
pub use content::{Camera, Content, Light, LightKind, Model, Projection, Sprite};
pub use error::{Error, Result};
pub use glam;
pub use render_system::Rect;
pub use renderer::FrameStats;
pub use resource::{
    Alpha, Blend, Cull, Depth, Filter, Image, Material, Mesh, MeshData, Pass, Sampler, SpriteFrame, Texture,
    Wrap,
};
pub use root::{Root, SceneId, TargetId};
pub use scene::{IntoNode, Node, NodeId, NodeMut, NodeRef, Scene, queue_group};
pub use shader::{Shader, ShaderError};
pub use target::{RenderTarget, Viewport};
pub use workers::Workers;
