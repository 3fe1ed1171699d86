//! A node before it joins a scene.

use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::{Color, Content, Group};

/// The queue groups that have names. Any other number is as good; lower ones are drawn first.
pub mod queue_group {
    /// Before everything.
    pub const BACKGROUND: u8 = 0;
    /// A sky that is drawn first.
    pub const EARLY_SKY: u8 = 5;
    /// Terrain.
    pub const TERRAIN: u8 = 25;
    /// The default.
    pub const MAIN: u8 = 50;
    /// A sky that fills what is left.
    pub const LATE_SKY: u8 = 90;
    /// Overlays.
    pub const OVERLAY: u8 = 100;
}

/// What a node says of itself, apart from its position, which changes more often. One cache line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Local {
    pub rotation: Quat,
    pub color: Color,
    pub scale: Vec3,
    pub global_z: f32,
    pub z: i32,
    pub mask: u32,
    pub priority: u16,
    pub queue: u8,
    pub visible: bool,
    pub is_group: bool,
    pub is_layer: bool,
}

impl Local {
    #[inline]
    pub fn transform(&self, position: Vec3) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, position)
    }
}

/// A node to [add](crate::Scene::add) to a scene. [`IntoNode`] has the methods that describe it.
#[derive(Clone, Debug)]
pub struct Node {
    pub(super) position: Vec3,
    pub(super) local: Local,
    pub(super) name: Option<String>,
    pub(super) content: Content,
    pub(super) group: Option<Group>,
}

impl Node {
    /// A node that holds nothing, to group others under.
    pub fn new() -> Self {
        Content::Empty.into_node()
    }
}

impl Default for Node {
    fn default() -> Self {
        Self::new()
    }
}

/// A [`Node`], or any content, which then gets a node of its own.
///
/// ```
/// # use tercet_core::{Camera, IntoNode, Scene, glam::Vec3};
/// let mut scene = Scene::new();
/// let eye = scene.add(Camera::perspective(1.0).at_3d([0.0, 2.0, 5.0]).looking_at(Vec3::ZERO).named("eye"));
/// ```
pub trait IntoNode: Sized {
    /// The node.
    fn into_node(self) -> Node;

    /// Gives it a name to [find](crate::Scene::find) it by.
    fn named(self, name: impl Into<String>) -> Node {
        Node { name: Some(name.into()), ..self.into_node() }
    }

    /// Places it in its parent's xy plane.
    fn at(self, x: f32, y: f32) -> Node {
        self.at_3d([x, y, 0.0])
    }

    /// Places it in its parent's space.
    fn at_3d(self, position: impl Into<Vec3>) -> Node {
        Node { position: position.into(), ..self.into_node() }
    }

    /// Turns it counter-clockwise about z, in radians.
    fn turned(self, angle: f32) -> Node {
        self.rotated(Quat::from_rotation_z(angle))
    }

    /// Sets its rotation, a unit quaternion.
    fn rotated(self, rotation: Quat) -> Node {
        edit(self, |local| local.rotation = rotation)
    }

    /// Points its -z at a point of its parent's space, with +y up. Place it first.
    fn looking_at(self, target: impl Into<Vec3>) -> Node {
        let node = self.into_node();
        let rotation = facing(target.into() - node.position, Vec3::Y);
        node.rotated(rotation)
    }

    /// Scales it alike on every axis.
    fn scaled(self, scale: f32) -> Node {
        self.scaled_3d(Vec3::splat(scale))
    }

    /// Scales each axis. A negative factor mirrors.
    fn scaled_3d(self, scale: impl Into<Vec3>) -> Node {
        edit(self, |local| local.scale = scale.into())
    }

    /// Sets the local z order. Siblings are drawn by it, then by arrival; those below 0 before their parent.
    fn z(self, z: i32) -> Node {
        edit(self, |local| local.z = z)
    }

    /// Sets the global z order, which overrides the tree's where it is not 0. Not inherited.
    fn global_z(self, global_z: f32) -> Node {
        edit(self, |local| local.global_z = global_z)
    }

    /// Sets the [queue group](queue_group), 50 by default. Not inherited.
    fn queue(self, group: u8) -> Node {
        edit(self, |local| local.queue = group)
    }

    /// Sets the priority within the queue group: 100 by default, lowest first. Not inherited.
    fn priority(self, priority: u16) -> Node {
        edit(self, |local| local.priority = priority)
    }

    /// Shows it only to cameras whose mask shares a bit with this one; 1 by default. Not inherited.
    fn mask(self, mask: u32) -> Node {
        edit(self, |local| local.mask = mask)
    }

    /// Makes it and all below it a group: a clip or a layer.
    fn group(self, group: Group) -> Node {
        Node { group: Some(group), ..self.into_node() }
    }

    /// Shows or hides it and all below it.
    fn visible(self, visible: bool) -> Node {
        edit(self, |local| local.visible = visible)
    }

    /// Tints it and all below it. The colour's alpha is the opacity.
    fn color(self, color: Color) -> Node {
        edit(self, |local| local.color = color)
    }

    /// Sets the opacity, which multiplies down the tree.
    fn opacity(self, opacity: f32) -> Node {
        edit(self, |local| local.color.a = opacity)
    }
}

fn edit(node: impl IntoNode, change: impl FnOnce(&mut Local)) -> Node {
    let mut node = node.into_node();
    change(&mut node.local);
    node
}

impl IntoNode for Node {
    fn into_node(self) -> Node {
        self
    }
}

impl<C: Into<Content>> IntoNode for C {
    fn into_node(self) -> Node {
        let local = Local {
            rotation: Quat::IDENTITY,
            color: Color::WHITE,
            scale: Vec3::ONE,
            global_z: 0.0,
            z: 0,
            mask: 1,
            priority: 100,
            queue: queue_group::MAIN,
            visible: true,
            is_group: false,
            is_layer: false,
        };
        Node { position: Vec3::ZERO, local, name: None, content: self.into(), group: None }
    }
}

/// The rotation that points -z along `direction`. Looking straight up or down, +x stays to the right.
pub(super) fn facing(direction: Vec3, up: Vec3) -> Quat {
    let back = (-direction).normalize_or(Vec3::Z);
    let right = up.cross(back).try_normalize();
    let right = right.or_else(|| Vec3::X.reject_from(back).try_normalize()).unwrap_or(Vec3::Z);
    Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back))
}
