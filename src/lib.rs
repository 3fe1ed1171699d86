#![doc = include_str!("../README.md")]

mod backend;
mod compare;

pub use backend::{Backend, BackendOptions};
pub use compare::{Difference, Tolerance};
pub use tercet_core::{Error as EngineError, *};
pub use tercet_formats as formats;
pub use tercet_formats::{Assets, Atlas, Prefab, load_image, save_png};
#[cfg(feature = "gl")]
pub use tercet_gl::GlApi;
#[cfg(feature = "soft")]
pub use tercet_soft::SimdCap;

/// What most programs use.
pub mod prelude {
    pub use tercet_core::glam::{Quat, Vec2, Vec3};
    pub use tercet_core::{
        Blend, Camera, Color, Cull, Filter, Image, IntoNode, Light, Material, Mesh, Model, Node, NodeId,
        Pass, RenderTarget, Root, Sampler, Scene, Shader, Sprite, Texture, Viewport,
    };

    pub use crate::{Assets, Backend, save_png};
}

/// The result of any call to Tercet.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Any of Tercet's errors.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The engine refused a call, or the device failed.
    #[error(transparent)]
    Engine(#[from] tercet_core::Error),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] tercet_formats::Error),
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
