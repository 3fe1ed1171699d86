//! 3D scenes as plain data, for the engine and the ray caster to draw alike.

use tercet::glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, Vec4};
use tercet::{Blend, Camera, Color, Cull, Depth, IntoNode, Light, Mesh, Model, Node, Pass, RenderTarget};
use tercet::{Result, Root, Sampler, Sprite, Texture, Viewport, Wrap};

use super::{Subject, Texels};
use crate::harness::art::SLATE;

/// A node's transform.
#[derive(Clone, Copy)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Pose {
    pub fn at(x: f32, y: f32, z: f32) -> Self {
        Self { position: Vec3::new(x, y, z), rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// Tips it about x, then turns it about y.
    pub fn turned(self, yaw: f32, pitch: f32) -> Self {
        Self { rotation: Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0), ..self }
    }

    pub fn scaled(self, x: f32, y: f32, z: f32) -> Self {
        Self { scale: Vec3::new(x, y, z), ..self }
    }

    pub fn place(self, content: impl IntoNode) -> Node {
        content.at_3d(self.position).rotated(self.rotation).scaled_3d(self.scale)
    }

    pub(super) fn transform(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

/// A mesh, its material and its node.
#[derive(Clone)]
pub struct Object {
    pub mesh: Mesh,
    pub pose: Pose,
    pub color: Color,
    pub texture: Option<(Texture, Texels, Sampler)>,
    pub lit: bool,
    pub highlight: Option<(Color, f32)>,
    pub cutoff: f32,
    pub blend: Blend,
    pub depth: Depth,
    pub cull: Cull,
    /// What the engine draws in its place.
    pub stand_in: Option<Node>,
}

impl Object {
    pub fn unlit(mesh: &Mesh, pose: Pose, color: Color) -> Self {
        Self {
            mesh: mesh.clone(),
            pose,
            color,
            texture: None,
            lit: false,
            highlight: None,
            cutoff: 0.0,
            blend: Blend::Opaque,
            depth: Depth::TestAndWrite,
            cull: Cull::Back,
            stand_in: None,
        }
    }

    pub fn lit(mesh: &Mesh, pose: Pose, color: Color) -> Self {
        Self { lit: true, ..Self::unlit(mesh, pose, color) }
    }

    /// A sprite of the size of a unit quad at `pose`.
    pub fn sprite(texture: &Texture, pose: Pose, in_world: bool) -> Self {
        let texels = Texels::of(texture).size().extend(1.0);
        let node = Pose { scale: pose.scale / texels, ..pose }.place(Sprite::new(texture).in_world(in_world));
        let quad = Self::unlit(&Mesh::quad(), pose, Color::WHITE).blended(Blend::Alpha);
        Self {
            depth: if in_world { Depth::Test } else { Depth::Off },
            cull: Cull::None,
            stand_in: Some(node),
            ..quad.textured(texture, Sampler::LINEAR.wrapping(Wrap::Clamp))
        }
    }

    /// Set the blend first, which decides whether the texture is premultiplied. Mipmaps are not followed.
    pub fn textured(self, texture: &Texture, sampler: Sampler) -> Self {
        let texels = Texels::of(texture);
        let texels = if self.blend == Blend::Opaque { texels } else { texels.premultiplied() };
        Self { texture: Some((texture.clone(), texels, sampler)), ..self }
    }

    pub fn blended(self, blend: Blend) -> Self {
        Self { blend, depth: if blend == Blend::Opaque { Depth::TestAndWrite } else { Depth::Test }, ..self }
    }

    fn node(&self) -> Node {
        let mut pass = if self.lit { Pass::phong() } else { Pass::unlit() };
        pass = pass
            .color(self.color)
            .alpha_test(self.cutoff)
            .blend(self.blend)
            .depth(self.depth)
            .cull(self.cull);
        if let Some((texture, _, sampler)) = &self.texture {
            pass = pass.texture_with(texture, *sampler);
        }
        if let Some((color, shininess)) = self.highlight {
            pass = pass.highlight(color, shininess);
        }
        self.stand_in.clone().unwrap_or_else(|| self.pose.place(Model::new(&self.mesh, pass)))
    }
}

/// Objects, listed in the order that they should be drawn, under lights and before a camera.
#[derive(Clone)]
pub struct World {
    pub size: (u32, u32),
    pub background: Color,
    pub camera: Camera,
    pub eye: Pose,
    pub ambient: Color,
    pub lights: Vec<(Light, Pose)>,
    pub objects: Vec<Object>,
    /// Whether each object gets its own priority. If not, they are added last first, for the engine to sort.
    pub prioritised: bool,
}

impl World {
    /// Seen from 4 units up +z, with one directional light from the top left.
    pub fn new(objects: impl IntoIterator<Item = Object>) -> Self {
        Self {
            size: (144, 96),
            background: SLATE,
            camera: Camera::perspective(0.9),
            eye: Pose::at(0.0, 0.0, 4.0),
            ambient: Color::gray(0.2),
            lights: vec![(Light::directional(Color::gray(0.8)), Pose::at(0.0, 0.0, 0.0).turned(-0.5, -0.6))],
            objects: objects.into_iter().collect(),
            prioritised: false,
        }
    }
}

impl Subject for World {
    fn stage(&self, root: &mut Root) -> Result<RenderTarget> {
        root.scene.ambient = self.ambient;
        for &(light, pose) in &self.lights {
            root.scene.add(pose.place(light));
        }
        for (index, object) in self.objects.iter().enumerate().rev() {
            root.scene.add(object.node().priority(if self.prioritised { index as u16 } else { 100 }));
        }
        let viewport = Viewport::new().camera(root.scene.add(self.eye.place(self.camera)));
        Ok(RenderTarget::new(self.size.0, self.size.1)?.background(self.background).viewport(viewport))
    }

    fn color_at(&self, point: Vec2) -> Vec4 {
        self.cast(point)
    }
}
