//! What a node can hold.

mod camera;
mod light;
mod model;
mod sprite;

pub use camera::{Camera, Projection};
pub use light::{Light, LightKind};
pub use model::Model;
pub use sprite::Sprite;

/// What a node holds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Content {
    /// Nothing: the node only groups its children.
    #[default]
    Empty,
    /// A sprite.
    Sprite(Sprite),
    /// A mesh with a material.
    Model(Model),
    /// A camera.
    Camera(Camera),
    /// A light.
    Light(Light),
}

macro_rules! contents {
    ($($name:ident),*) => {$(
        impl From<$name> for Content {
            fn from(content: $name) -> Self {
                Self::$name(content)
            }
        }
    )*};
}

contents!(Sprite, Model, Camera, Light);
