//! The tree of nodes.

use tercet_core::{Color, IntoNode, Node, NodeId};

use super::{Builder, With, required};
use crate::error::{Locate, ensure};
use crate::load::loader::Loader;
use crate::load::prefab;
use crate::read::scene_file as file;
use crate::read::scene_file::values::{Point, Real, Rgba, Rotation, Scale, Whole};
use crate::{Error, Result};

impl Builder<'_> {
    /// The JSON parser's limit on nesting bounds the recursion.
    pub(super) fn add_node(&mut self, parent: Option<NodeId>, keys: &file::Node) -> Result<()> {
        let mut contents = self.contents(keys)?;
        let node = ordered(placed(contents.next().unwrap_or_default().into_node(), keys)?, keys);
        let id = prefab::add(&mut self.stage.scene, parent, node)?;
        // A node holds one thing, so any more get a child each.
        for content in contents {
            self.stage.scene.add_child(id, ordered(content.into_node(), keys))?;
        }

        let aims = [
            keys.camera.as_ref().map(|camera| camera.look_at),
            keys.light.as_ref().map(|light| light.look_at),
        ];
        if let Some(Point(aim)) = aims.into_iter().flatten().flatten().next() {
            self.stage.scene.node_mut(id)?.look_at(aim);
        }
        if let (Some(name), Some(_)) = (&keys.name, &keys.camera) {
            ensure!(
                self.cameras.insert(name.clone(), id).is_none(),
                "another camera is already named {name:?}"
            );
        }
        if let Some(model) = &keys.model {
            self.add_model(id, model, keys).at("model")?;
        }
        let mut children = keys.children.iter().enumerate();
        children.try_for_each(|(index, child)| {
            self.add_node(Some(id), child).at(format_args!("children[{index}]"))
        })
    }

    fn add_model(&mut self, id: NodeId, model: &file::Model, keys: &file::Node) -> Result<()> {
        if model.animation.is_some() {
            return Err(Error::Unsupported("`animation`".into()));
        }
        let prefab = self.loader.follow(self.path, required(model.file.as_ref(), "file")?, Loader::model)?;
        self.loader.limits.spawned_nodes.spend(prefab.0.nodes.len())?;
        let nodes = prefab.spawn_under(&mut self.stage.scene, id, |node| ordered(node, keys))?;
        if let Some(name) = &keys.name {
            for (names, node) in &prefab.0.cameras {
                for own in names {
                    self.cameras.entry(format!("{name}/{own}")).or_insert(nodes[*node]);
                }
            }
        }
        self.stage.hold(prefab.0);
        Ok(())
    }
}

/// Applies the keys that reach all below the node.
fn placed(node: Node, keys: &file::Node) -> Result<Node> {
    let color = keys.color.map_or(Color::WHITE, |Rgba(color)| color);
    let opacity = keys.opacity.map_or(1.0, |Real(opacity)| opacity);
    ensure!((0.0..=1.0).contains(&opacity), "`opacity` must be from 0 to 1, not {opacity}");
    Ok(node
        .color(Color { a: color.a * opacity, ..color })
        .with(keys.name.as_ref(), Node::named)
        .with(keys.visible, Node::visible)
        .with(keys.position, |node, Point(position)| node.at_3d(position))
        .with(keys.rotation, |node, Rotation(rotation)| node.rotated(rotation))
        .with(keys.scale, |node, Scale(scale)| node.scaled_3d(scale))
        .with(keys.z, |node, Whole(z)| node.z(z)))
}

/// Applies the keys that are not inherited, which every part of the node's own content therefore needs.
fn ordered(node: Node, keys: &file::Node) -> Node {
    node.with(keys.global_z, |node, Real(z)| node.global_z(z))
        .with(keys.queue, |node, Whole(group)| node.queue(group))
        .with(keys.priority, |node, Whole(priority)| node.priority(priority))
        .with(keys.mask, |node, Whole(mask)| node.mask(mask))
}
