#![doc = include_str!("../README.md")]

mod backend;
mod compare;
#[cfg(feature = "window")]
mod window;

pub use backend::{Backend, BackendOptions};
pub use compare::{Difference, Tolerance};
pub use tercet_core::{Error as EngineError, *};
pub use tercet_formats as formats;
pub use tercet_formats::{Assets, Atlas, Prefab, load_image, save_png};
#[cfg(feature = "gl")]
pub use tercet_gl::GlApi;
#[cfg(feature = "soft")]
pub use tercet_soft::SimdCap;
#[cfg(feature = "window")]
pub use window::*;
#[cfg(feature = "window")]
pub use winit;

/// What most programs use.
pub mod prelude {
    pub use tercet_core::glam::{Quat, Vec2, Vec3};
    pub use tercet_core::{
        Aabb, Batching, Blend, Camera, Color, Commands, Cull, Filter, Group, Image, IntoNode, Light,
        Material, Mesh, Model, Node, NodeId, Pass, Quad, RenderTarget, Renderable, Root, Sampler, Scaling,
        Scene, Shader, Sprite, TargetId, Texture, Viewport,
    };

    pub use crate::{Assets, Backend, save_png};
    #[cfg(feature = "window")]
    pub use crate::{
        FlyCamera, Frame, Input, KeyCode, MouseButton, OrbitCamera, PanCamera, Run, WindowOptions,
    };
}

/// The result of any call to Tercet.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Any of Tercet's errors.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The engine refused a call, or the device failed.
    #[error(transparent)]
    Engine(#[from] tercet_core::Error),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] tercet_formats::Error),
    /// There is no display to open a window on. Off-screen targets still work.
    #[error("there is no display: {0}")]
    NoDisplay(String),
    /// The window system refused a call.
    #[error("the window system failed: {0}")]
    Window(String),
}

impl From<render_system::DeviceError> for Error {
    fn from(error: render_system::DeviceError) -> Self {
        Self::Engine(error.into())
    }
}

impl From<ShaderError> for Error {
    fn from(error: ShaderError) -> Self {
        Self::Engine(error.into())
    }
}
