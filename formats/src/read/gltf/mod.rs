//! glTF 2.0 and GLB: one scene in its default pose, with base colour.

mod accessor;
mod document;
mod geometry;
mod hierarchy;
mod material;
mod optics;
mod pose;

use std::collections::HashMap;
use std::ops::Range;

use gltf::json::{Index, Mesh, Node};
use tercet_core::glam::Affine3A;

use self::document::{Document, Fetch, within};
use self::geometry::Vertices;
use self::hierarchy::Hierarchy;
use self::material::Materials;
use super::model::{ModelData, NodeData, PrimitiveData};
use crate::Result;
use crate::error::Locate;
use crate::limits::Limits;

/// Reads either container. `fetch` gives the buffers that lie in other files.
pub fn read(bytes: &[u8], fetch: Fetch, limits: &Limits) -> Result<ModelData> {
    let document = Document::parse(bytes, fetch, limits)?;
    let hierarchy = Hierarchy::new(&document.root)?;
    let mut reader = Reader {
        document: &document,
        hierarchy: &hierarchy,
        model: ModelData::default(),
        materials: Materials::default(),
        node_slots: vec![None; document.root.nodes.len()],
        meshes: HashMap::new(),
    };
    for index in hierarchy.shown(&document.root)? {
        reader.add_node(index).at(format_args!("nodes[{index}]"))?;
    }
    Ok(ModelData { materials: reader.materials.list, images: reader.materials.images, ..reader.model })
}

struct Reader<'a> {
    document: &'a Document<'a>,
    hierarchy: &'a Hierarchy,
    model: ModelData,
    materials: Materials,
    /// Where each of the file's nodes is in the model.
    node_slots: Vec<Option<usize>>,
    /// The primitives of each mesh that is in its own default pose, which its nodes share.
    meshes: HashMap<usize, Range<usize>>,
}

impl Reader<'_> {
    fn add_node(&mut self, index: usize) -> Result<()> {
        let root = &self.document.root;
        let (json, world) = (&root.nodes[index], self.hierarchy.world[index]);
        let primitives =
            json.mesh.map(|mesh| self.primitives(mesh, json, world)).transpose()?.unwrap_or_default();
        let node = NodeData {
            name: json.name.clone(),
            parent: self.hierarchy.parents[index].and_then(|parent| self.node_slots[parent]),
            local: self.hierarchy.local[index],
            world,
            primitives: 0..0,
            camera: optics::camera(root, json)?,
            light: optics::light(root, json)?,
        };
        self.node_slots[index] = Some(self.model.nodes.len());
        if json.skin.is_some() {
            // Joints alone place a skinned mesh, so it hangs from the model's root.
            self.model
                .nodes
                .extend([node, NodeData { name: json.name.clone(), primitives, ..NodeData::default() }]);
        } else {
            self.model.nodes.push(NodeData { primitives, ..node });
        }
        Ok(())
    }

    fn primitives(&mut self, index: Index<Mesh>, node: &Node, world: Affine3A) -> Result<Range<usize>> {
        let is_shared = node.skin.is_none() && node.weights.is_none();
        if let Some(found) = self.meshes.get(&index.value()).filter(|_| is_shared) {
            return Ok(found.clone());
        }
        let document = self.document;
        let joints =
            node.skin.map(|skin| pose::joint_matrices(document, skin, &self.hierarchy.world)).transpose()?;
        let first = self.model.primitives.len();
        within("meshes", &document.root.meshes, index, |json| {
            document.limits.nodes.spend(json.primitives.len())?;
            let weights = node.weights.as_deref().or(json.weights.as_deref()).unwrap_or_default();
            for (number, primitive) in json.primitives.iter().enumerate() {
                let mut add = || -> Result<()> {
                    let (material, mapping) = self.materials.get(document, primitive.material)?;
                    let Some((vertices, mut mesh)) = Vertices::read(document, primitive, mapping)? else {
                        return Ok(());
                    };
                    pose::morph(&vertices, weights, &mut mesh)?;
                    if let Some(joints) = &joints {
                        pose::skin(&vertices, joints, world, &mut mesh)?;
                    }
                    let place = format!("meshes[{index}]: primitives[{number}]");
                    self.model.primitives.push(PrimitiveData {
                        place,
                        mesh,
                        topology: vertices.topology,
                        material,
                    });
                    Ok(())
                };
                add().at(format_args!("primitives[{number}]"))?;
            }
            Ok(())
        })?;
        let added = first..self.model.primitives.len();
        if is_shared {
            self.meshes.insert(index.value(), added.clone());
        }
        Ok(added)
    }
}

#[cfg(test)]
mod tests;
