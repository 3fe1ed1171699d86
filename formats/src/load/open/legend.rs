//! What a scene file calls its nodes and targets.

use std::collections::HashMap;

use tercet_core::{NodeId, RenderTarget, Texture};

use crate::read::scene_file::Spot;

/// Traces a loaded scene's nodes and targets back to the scene file, for reports. It is empty for other files.
#[derive(Debug, Default)]
pub struct Legend {
    /// For each of the file's nodes, in order.
    pub(in crate::load) spots: Vec<Spot>,
    /// For each of those, how many nodes the scene had once it was added.
    pub(in crate::load) ends: Vec<usize>,
    pub(in crate::load) targets: HashMap<Texture, String>,
}

impl Legend {
    /// Where the file has a node, such as `nodes[3].children[0]`. A model's parts have their holder's path.
    pub fn path(&self, node: NodeId) -> Option<String> {
        let number = self.ends.partition_point(|&end| end <= node.index() as usize);
        (number < self.ends.len()).then(|| self.path_of_listed(number))
    }

    /// A target's key in `targets`. The picture has none.
    pub fn target_name(&self, target: &RenderTarget) -> Option<&str> {
        self.targets.get(target.texture()).map(String::as_str)
    }

    pub(in crate::load) fn path_of_listed(&self, number: usize) -> String {
        let lineage = std::iter::successors(Some(self.spots[number]), |spot| Some(self.spots[spot.parent?]));
        let mut steps: Vec<_> = lineage.map(|spot| spot.sibling.to_string()).collect();
        steps.reverse();
        format!("nodes[{}]", steps.join("].children["))
    }
}
