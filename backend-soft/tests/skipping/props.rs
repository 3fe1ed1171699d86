//! Things to fill scenes with.

use fastrand::Rng;
use tercet_core::glam::{Affine3A, Vec3};
use tercet_core::*;

pub const PULSING: &str = "fn fragment(input: Fragment) -> vec4f {
    return image(input.uv) * input.color * fract(input.time);
}";

pub const SWAYING: &str = "fn vertex(input: Vertex) -> Vertex {
    var moved = input;
    moved.position.x += 30.0 * sin(input.time);
    return moved;
}
fn fragment(input: Fragment) -> vec4f { return image(input.uv) * input.color; }";

pub const STRIPED: &str = "struct Uniforms { gain: f32, unread: f32, stripes: array<vec4f, 2> }
var<uniform> uniforms: Uniforms;
fn fragment(input: Fragment) -> vec4f {
    return uniforms.stripes[u32(input.uv.x * 1.99)] * uniforms.gain * input.color;
}";

pub fn shaded(source: &str) -> Pass {
    Pass::shader(&Shader::new(source).unwrap()).blend(Blend::Alpha)
}

pub fn noise(size: u32, rng: &mut Rng) -> Texture {
    Texture::new(Image::from_fn(size, size, Alpha::Straight, |_, _| rng.u32(..).to_le_bytes()).unwrap())
}

/// One of each kind of command.
pub struct Doodle {
    pub paint: Sprite,
    pub quads: Vec<Quad>,
    pub tip: f32,
    pub batch: Option<QuadBatch>,
    pub model: Option<Model>,
}

impl Doodle {
    pub fn new(paint: Sprite) -> Self {
        Self { paint, quads: vec![Quad::new(0.0, 0.0, 9.0, 7.0)], tip: 12.0, batch: None, model: None }
    }
}

impl Renderable for Doodle {
    fn bounds(&self) -> Option<Aabb> {
        Aabb::around([Vec3::splat(-60.0), Vec3::splat(60.0)])
    }

    fn submit(&self, commands: &mut Commands) -> Result<()> {
        commands.quads(&self.paint, self.quads.iter().copied())?;
        let corners =
            [Vertex::new(0.0, 0.0), Vertex::new(-9.0, 2.0).uv(1.0, 0.0), Vertex::new(-3.0, self.tip)];
        commands.triangles(&self.paint, &corners, &[0, 1, 2])?;
        self.batch.iter().try_for_each(|batch| commands.prebuilt(batch))?;
        let size = Affine3A::from_scale(Vec3::splat(self.tip));
        commands.nested(size, Color::WHITE, |commands| {
            self.model.iter().try_for_each(|model| commands.model(model))
        })
    }
}
