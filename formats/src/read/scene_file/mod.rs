//! The scene file's keys. `docs/scene-file.md` gives their meanings.

pub mod values;

use std::collections::BTreeMap;

use serde::Deserialize;

use self::values::{Point, Real, Rgba, Rotation, Scale, Shade, Uniform, Whole, nullable};
use crate::error::ensure;
use crate::{Error, Result};

pub fn read(bytes: &[u8]) -> Result<Scene> {
    let text = super::text(bytes)?;
    ensure!(text.trim_start().starts_with('{'), "not a scene file: it must be a JSON object");
    let mut json = serde_json::Deserializer::from_str(&text);
    let scene = serde_path_to_error::deserialize(&mut json)?;
    json.end().map_err(Error::invalid)?;
    Ok(scene)
}

/// Declares JSON objects in which every key may be left out, and no other is allowed.
macro_rules! objects {
    ($($name:ident { $($(#[$attribute:meta])* $key:ident: $type:ty,)* })*) => {$(
        #[derive(Debug, Default, Deserialize)]
        #[serde(default, deny_unknown_fields, expecting = "an object")]
        pub struct $name { $($(#[$attribute])* pub $key: $type,)* }
    )*};
}

objects! {
    Scene {
        size: Option<[Whole<u32>; 2]>,
        background: Option<Rgba>,
        ambient: Option<Shade>,
        atlases: Vec<String>,
        materials: BTreeMap<String, Material>,
        targets: BTreeMap<String, Target>,
        viewports: Vec<Viewport>,
        nodes: Vec<Node>,
    }
    Target {
        size: Option<[Whole<u32>; 2]>,
        background: Option<Rgba>,
        viewports: Vec<Viewport>,
    }
    Viewport {
        camera: Option<String>,
        rect: Option<[Real; 4]>,
        z: Option<Whole<i32>>,
        #[serde(deserialize_with = "nullable")]
        background: Option<Option<Rgba>>,
    }
    Material {
        shading: Option<Shading>,
        shader: Option<String>,
        uniforms: BTreeMap<String, Uniform>,
        color: Option<Rgba>,
        texture: Option<String>,
        filter: Option<Filter>,
        mipmaps: Option<bool>,
        wrap: Option<Wrap>,
        highlight: Option<Highlight>,
        alpha_test: Option<Real>,
        blend: Option<Blend>,
        cull: Option<Cull>,
        depth: Option<Depth>,
    }
    Highlight {
        color: Option<Rgba>,
        shininess: Option<Real>,
    }
    Node {
        name: Option<String>,
        children: Vec<Node>,
        position: Option<Point>,
        scale: Option<Scale>,
        rotation: Option<Rotation>,
        z: Option<Whole<i32>>,
        global_z: Option<Real>,
        queue: Option<Whole<u8>>,
        priority: Option<Whole<u16>>,
        mask: Option<Whole<u32>>,
        visible: Option<bool>,
        color: Option<Rgba>,
        opacity: Option<Real>,
        sprite: Option<Sprite>,
        mesh: Option<Mesh>,
        model: Option<Box<Model>>,
        camera: Option<Box<Camera>>,
        light: Option<Box<Light>>,
    }
    Sprite {
        image: Option<String>,
        frame: Option<String>,
        anchor: Option<[Real; 2]>,
        flip_x: bool,
        flip_y: bool,
        filter: Option<Filter>,
        mipmaps: bool,
        blend: Option<Blend>,
        material: Option<String>,
        in_world: bool,
    }
    Mesh {
        shape: Option<Shape>,
        material: Option<String>,
    }
    Model {
        file: Option<String>,
        animation: Option<serde::de::IgnoredAny>,
    }
    Camera {
        look_at: Option<Point>,
        fov: Option<Real>,
        height: Option<Real>,
        pixels: bool,
        near: Option<Real>,
        far: Option<Real>,
        mask: Option<Whole<u32>>,
    }
    Light {
        kind: Option<LightKind>,
        color: Option<Rgba>,
        intensity: Option<Real>,
        range: Option<Real>,
        look_at: Option<Point>,
        inner_angle: Option<Real>,
        outer_angle: Option<Real>,
    }
}

/// Declares choices among words. One that ends in `=> core` converts to the core's type of the same name.
macro_rules! words {
    ($name:ident: $($word:ident),*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
        #[serde(variant_identifier, rename_all = "snake_case", expecting = "a word")]
        pub enum $name { $($word),* }
    };
    ($name:ident: $($word:ident),* => core) => {
        words!($name: $($word),*);

        impl From<$name> for tercet_core::$name {
            fn from(word: $name) -> Self {
                match word { $($name::$word => Self::$word),* }
            }
        }
    };
}

words!(Shading: Unlit, Phong, Pbr);
words!(Shape: Cube, Quad, Sphere);
words!(LightKind: Directional, Point, Spot);
words!(Blend: Alpha, Add, Multiply, Screen, Opaque => core);
words!(Cull: Back, Front, None => core);
words!(Depth: Off, Test, TestAndWrite => core);
words!(Filter: Linear, Nearest => core);
words!(Wrap: Repeat, Mirror, Clamp => core);
