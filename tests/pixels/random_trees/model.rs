//! The rules of draw order, as plainly as they can be put.

use tercet::{Group, NodeId};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Band {
    Behind,
    Solid,
    /// With the place of its material among those made.
    Unsorted(usize),
    Transparent,
    Flat,
    InFront,
}

#[derive(Clone)]
pub struct Member {
    pub id: NodeId,
    pub parent: Option<NodeId>,
    pub z: i32,
    pub global_z: i8,
    pub queue: u8,
    pub priority: u16,
    pub visible: bool,
    /// Whether the camera's mask takes it.
    pub seen: bool,
    /// Above its parent, towards the camera.
    pub height: i32,
    pub group: Option<Group>,
    /// The band and the number of passes of each thing that it draws.
    pub parts: Vec<(Band, usize)>,
}

/// In the order of arrival.
#[derive(Default)]
pub struct Tree(pub Vec<Member>);

/// The nodes of consecutive draws. Those in one list are solids, which may come in any order.
type Order = Vec<Vec<NodeId>>;

impl Tree {
    pub fn draw_order(&self) -> Order {
        let mut layers = Order::new();
        let own = self.queue(None, &mut layers);
        [layers, own].concat()
    }

    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = &Member> {
        let find = |id| self.0.iter().find(|member| Some(member.id) == id);
        std::iter::successors(find(Some(id)), move |member| find(member.parent))
    }

    /// What the scene's queue draws, or a group's. A layer's contents are drawn ahead of it, into `layers`.
    fn queue(&self, owner: Option<&Member>, layers: &mut Order) -> Order {
        let is_owner = |member: &Member| owner.is_some_and(|owner| owner.id == member.id);
        let mut entries = Vec::new();
        for member in self.tree_order(owner) {
            let is_group = member.group.is_some() && !is_owner(member);
            let parts = match member.group {
                _ if is_group => &[(Band::Flat, 1)][..],
                Some(Group::ClipShape { .. }) => &[],
                _ if !member.seen => &[],
                _ => &member.parts,
            };
            for (band, pass) in
                parts.iter().flat_map(|&(band, passes)| (0..passes).map(move |pass| (band, pass)))
            {
                let (band, within) = match (member.global_z, band) {
                    (..0, _) => (Band::Behind, member.global_z.into()),
                    (1.., _) => (Band::InFront, member.global_z.into()),
                    (0, Band::Solid) => (band, pass as i32),
                    (0, Band::Transparent) => (band, self.lineage(member.id).map(|above| above.height).sum()),
                    (0, _) => (band, 0),
                };
                entries.push(((member.queue, member.priority, band, within), member, is_group));
            }
        }
        entries.sort_by_key(|entry| entry.0);

        let mut order = Order::new();
        for equals in entries.chunk_by(|a, b| a.0 == b.0 && a.0.2 == Band::Solid) {
            let (_, member, is_group) = equals[0];
            let contents = if is_group { self.queue(Some(member), layers) } else { Order::new() };
            if is_group && !matches!(member.group, Some(Group::Layer { .. })) {
                order.extend(contents);
            } else {
                layers.extend(contents);
                order.push(equals.iter().map(|entry| entry.1.id).collect());
            }
        }
        order
    }

    /// A node and what is visible below it, down to the groups.
    fn tree_order<'a>(&'a self, top: Option<&'a Member>) -> Vec<&'a Member> {
        let is_child = |member: &&Member| member.visible && member.parent == top.map(|top| top.id);
        let mut children: Vec<_> = self.0.iter().filter(is_child).collect();
        children.sort_by_key(|child| child.z);
        let (behind, rest) = children.split_at(children.partition_point(|child| child.z < 0));
        let below = |&child: &&'a Member| {
            if child.group.is_some() { vec![child] } else { self.tree_order(Some(child)) }
        };
        behind.iter().flat_map(below).chain(top).chain(rest.iter().flat_map(below)).collect()
    }
}
