//! The render queue: what a view draws, in draw order.
//!
//! Most of the order does not depend on the camera, and a scene keeps it in a [`DrawOrder`]. Each frame culls
//! that list, and sorts only the 3D bands.

mod order;
mod sort;

pub(crate) use order::DrawOrder;

use crate::cull::{Culler, View};
use crate::{Scene, Workers};
use sort::{Sorter, ordered_bits};

/// The parts of one priority of one queue group, in draw order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Band {
    /// Global z below 0.
    Behind,
    Solid,
    Transparent,
    /// 2D.
    Flat,
    /// Global z above 0.
    InFront,
}

/// A node to draw.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Item {
    pub node: u32,
    pub drawable: u32,
}

/// Items that are drawn with the same passes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch {
    /// Where it ends among the queue's items.
    pub end: usize,
    /// The one pass that is drawn of each item; `None` for all of its passes together.
    pub pass: Option<usize>,
}

#[derive(Default)]
pub(crate) struct RenderQueue {
    pub items: Vec<Item>,
    pub stretches: Vec<Stretch>,
    pub visible: usize,
    pub culled: usize,
    culler: Culler,
    sorter: Sorter<Item>,
    solids: Vec<Item>,
    /// For each draw state and winding, its place in `groups` if it has one.
    group_of: Vec<u32>,
    groups: Vec<Group>,
}

/// The solids that can share a draw.
struct Group {
    state: usize,
    nearest: u16,
}

impl RenderQueue {
    pub fn fill(&mut self, scene: &Scene, view: &View, workers: &Workers) {
        self.items.clear();
        self.stretches.clear();
        (self.visible, self.culled) = (0, 0);
        for (band, nodes) in scene.order.runs() {
            let start = self.items.len();
            self.culled += self.culler.cull(scene, view, nodes, workers, &mut self.items);
            self.visible += self.items.len() - start;
            if band == Band::Solid {
                self.sort_solids(scene, view, start);
                continue;
            }
            if band == Band::Transparent {
                let far_to_near =
                    self.items.drain(start..).map(|item| (u64::from(!distance(scene, view, item)), item));
                self.sorter.load(far_to_near);
                self.items.extend(self.sorter.sorted());
            }
            self.stretches.push(Stretch { end: self.items.len(), pass: None });
        }
    }

    /// Orders the items from `start` by pass index, then by this key:
    ///
    /// ```text
    /// 63             48 47                           16 15             0
    /// group's distance | group, in order of appearance | own distance
    /// ```
    ///
    /// So each group is one draw, and both groups and their members go roughly front to back.
    fn sort_solids(&mut self, scene: &Scene, view: &View, start: usize) {
        self.solids.clear();
        self.solids.extend(self.items.drain(start..));
        self.group_of.resize(self.group_of.len().max(2 * scene.drawables.states.id_limit()), u32::MAX);
        for pass in 0.. {
            self.solids.retain(|item| pass < scene.drawables.traits(item.drawable).states.len());
            if self.solids.is_empty() {
                break;
            }
            self.sorter.load(self.solids.iter().map(|&item| {
                let state = scene.drawables.traits(item.drawable).states[pass] as usize;
                let state = 2 * state + usize::from(scene.is_mirrored(item.node));
                if self.group_of[state] == u32::MAX {
                    self.group_of[state] = self.groups.len() as u32;
                    self.groups.push(Group { state, nearest: u16::MAX });
                }
                let (group, distance) = (self.group_of[state], (distance(scene, view, item) >> 16) as u16);
                let nearest = &mut self.groups[group as usize].nearest;
                *nearest = distance.min(*nearest);
                (u64::from(group) << 16 | u64::from(distance), item)
            }));
            for key in self.sorter.keys_mut() {
                *key |= u64::from(self.groups[(*key >> 16) as usize].nearest) << 48;
            }
            self.groups.drain(..).for_each(|group| self.group_of[group.state] = u32::MAX);
            self.items.extend(self.sorter.sorted());
            self.stretches.push(Stretch { end: self.items.len(), pass: Some(pass) });
        }
    }
}

/// To the centre of the item's bounds, as an integer of the same order.
fn distance(scene: &Scene, view: &View, item: Item) -> u32 {
    let center = scene.drawables.traits(item.drawable).bounds.center();
    ordered_bits(view.distance(scene.world(item.node).transform_point3(center)))
}
