//! Morph targets and skins, applied once to give the default pose.

use gltf::json::accessor::Type;
use gltf::json::mesh::Semantic;
use gltf::json::{self, Index};
use tercet_core::MeshData;
use tercet_core::glam::{Affine3A, Mat3, Mat4, Vec3};

use super::accessor::Accessor;
use super::document::{Document, within};
use super::geometry::Vertices;
use crate::error::{Locate, ensure};
use crate::{Error, Result};

pub fn morph(vertices: &Vertices, weights: &[f32], mesh: &mut MeshData) -> Result<()> {
    let targets = vertices.primitive.targets.iter().flatten().zip(weights).enumerate();
    for (number, (target, &weight)) in targets.filter(|(_, (_, weight))| **weight != 0.0) {
        vertices.document.limits.reworked.spend(vertices.used.len())?;
        for (index, values) in [(target.positions, &mut mesh.positions), (target.normals, &mut mesh.normals)]
        {
            let Some(index) = index else { continue };
            let shifts = Accessor::new(vertices.document, index, &[Type::Vec3]);
            let shifts = shifts
                .and_then(|shifts| vertices.covered_by(shifts))
                .at(format_args!("targets[{number}]"))?;
            values
                .iter_mut()
                .zip(vertices.vectors(&shifts))
                .for_each(|(value, shift)| *value += shift * weight);
        }
    }
    Ok(())
}

/// For each joint, the transform from the mesh's space to the model's. `world` is that of every node.
pub fn joint_matrices(document: &Document, skin: Index<json::Skin>, world: &[Affine3A]) -> Result<Vec<Mat4>> {
    within("skins", &document.root.skins, skin, |skin| {
        document.limits.reworked.spend(skin.joints.len())?;
        let inverses = skin.inverse_bind_matrices.map(|index| Accessor::new(document, index, &[Type::Mat4]));
        let inverses = inverses.transpose()?;
        let count = inverses.as_ref().map_or(usize::MAX, |inverses| inverses.count);
        ensure!(count >= skin.joints.len(), "it has {} joints but {count} matrices", skin.joints.len());
        let matrix = |(number, &joint): (usize, &Index<json::Node>)| {
            let inverse = inverses.as_ref().map(|all| Mat4::from_cols_array(&all.floats(number, [0.0; 16])));
            within("nodes", &document.root.nodes, joint, |_| {
                Ok(world[joint.value()] * inverse.unwrap_or_default())
            })
        };
        skin.joints.iter().enumerate().map(matrix).collect()
    })
}

/// Moves the vertices into the model's space. A primitive with no weights is moved by `unskinned` instead.
pub fn skin(vertices: &Vertices, joints: &[Mat4], unskinned: Affine3A, mesh: &mut MeshData) -> Result<()> {
    let mut sets = Vec::new();
    for set in 0.. {
        let Some(weights) = vertices.attribute(Semantic::Weights(set), &[Type::Vec4])? else { break };
        let index = vertices.index_of(Semantic::Joints(set));
        let index = index.ok_or_else(|| Error::Invalid(format!("WEIGHTS_{set} has no JOINTS_{set}")))?;
        vertices.document.limits.reworked.spend(vertices.used.len())?;
        let indices = Accessor::of_integers(vertices.document, index, Type::Vec4);
        sets.push((
            indices.and_then(|indices| vertices.covered_by(indices)).at(format_args!("JOINTS_{set}"))?,
            weights,
        ));
    }
    for (number, vertex) in vertices.used.clone().enumerate() {
        let influences = sets
            .iter()
            .flat_map(|(indices, weights)| indices.integers(vertex).zip(weights.floats(vertex, [0.0; 4])));
        let (mut sum, mut total) = (Mat4::ZERO, 0.0);
        for (joint, weight) in influences.filter(|&(_, weight)| weight != 0.0) {
            ensure!((joint as usize) < joints.len(), "joint {joint} is past the skin's {}", joints.len());
            sum += joints[joint as usize] * weight;
            total += weight;
        }
        let matrix = if total > 0.0 { Affine3A::from_mat4(sum / total) } else { unskinned };
        mesh.positions[number] = matrix.transform_point3(mesh.positions[number]);
        if let Some(normal) = mesh.normals.get_mut(number) {
            *normal = (Mat3::from(matrix.matrix3).inverse().transpose() * *normal).normalize_or(Vec3::Z);
        }
    }
    // The node's transform no longer applies, but it still decides which side is the front.
    if unskinned.matrix3.determinant() < 0.0 {
        mesh.indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    Ok(())
}
