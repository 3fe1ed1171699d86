//! A model as plain data, whatever format it came in.

use tercet_core::glam::Affine3A;
use tercet_core::{Color, MeshData, Sampler};

use super::placement::Placement;

/// Only what is drawn. Every index in it is in range.
#[derive(Debug, Default, PartialEq)]
pub struct ModelData {
    /// In tree order, so that a parent comes before its children.
    pub nodes: Vec<NodeData>,
    pub primitives: Vec<PrimitiveData>,
    pub materials: Vec<MaterialData>,
    pub images: Vec<ImageData>,
}

#[derive(Debug, Default, PartialEq)]
pub struct NodeData {
    pub name: Option<String>,
    pub parent: Option<usize>,
    /// Into the parent's space.
    pub local: Placement,
    /// Into the model's space.
    pub world: Affine3A,
    pub primitives: std::ops::Range<usize>,
    pub camera: Option<CameraData>,
    pub light: Option<LightData>,
}

#[derive(Debug, PartialEq)]
pub struct PrimitiveData {
    /// Where the file has it, for errors.
    pub place: String,
    /// Its indices are a list of the topology's shapes.
    pub mesh: MeshData,
    pub topology: Topology,
    pub material: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topology {
    Points,
    Lines,
    Triangles,
}

#[derive(Debug, PartialEq)]
pub struct MaterialData {
    pub color: Color,
    /// An image and how it is read.
    pub texture: Option<(usize, Sampler)>,
    pub coverage: Coverage,
    pub lit: bool,
    pub double_sided: bool,
}

/// What a material's alpha does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coverage {
    Opaque,
    Mask { cutoff: f32 },
    Blend,
}

/// An image that is not yet decoded, so that those in files can be shared between models.
#[derive(Debug, PartialEq)]
pub struct ImageData {
    /// Where the file has it, for errors.
    pub place: String,
    pub source: Source,
}

#[derive(Debug, PartialEq)]
pub enum Source {
    /// A path, relative to the model.
    File(String),
    Embedded(Vec<u8>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct CameraData {
    pub name: Option<String>,
    pub lens: Lens,
    pub near: f32,
    pub far: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// The vertical field of view, in radians.
    Perspective {
        fov: f32,
    },
    Orthographic {
        height: f32,
    },
}

/// A light in physical units, shining down its node's -z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightData {
    pub beam: Beam,
    /// Linear.
    pub color: [f32; 3],
    /// Lux for a directional light, otherwise candela.
    pub intensity: f32,
    pub range: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beam {
    Directional,
    Point,
    /// Radians from the axis.
    Spot {
        inner: f32,
        outer: f32,
    },
}
