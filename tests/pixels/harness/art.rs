//! Textures, colours and meshes for scenes.

use fastrand::Rng;
use tercet::glam::{Vec2, Vec3};
use tercet::{Aabb, Alpha, Color, Commands, Content, EngineError, Filter, Image, IntoNode, Material, Mesh};
use tercet::{MeshData, Model, Node, Pass, Renderable, Shader, Sprite, Texture};

pub const RED: Color = Color::rgb(1.0, 0.0, 0.0);
pub const GREEN: Color = Color::rgb(0.0, 1.0, 0.0);
pub const BLUE: Color = Color::rgb(0.0, 0.0, 1.0);
pub const YELLOW: Color = Color::rgb(1.0, 1.0, 0.0);
/// A background whose channels all differ, and are whole 8-bit levels.
pub const SLATE: Color = Color::rgb(0.2, 0.4, 0.6);

/// A texture with straight alpha.
pub fn texture(width: u32, height: u32, texel: impl FnMut(u32, u32) -> [u8; 4]) -> Texture {
    Image::from_fn(width, height, Alpha::Straight, texel).unwrap().into()
}

/// Opaque random texels, which show any slip in position.
pub fn noise(width: u32, height: u32, seed: u64) -> Texture {
    let mut rng = Rng::with_seed(seed);
    texture(width, height, |_, _| [rng.u8(..), rng.u8(..), rng.u8(..), 255])
}

/// Random texels of which a quarter are clear and a quarter opaque. The clear ones hold colour too.
pub fn translucent_noise(width: u32, height: u32, seed: u64) -> Texture {
    let mut rng = Rng::with_seed(seed);
    texture(width, height, |_, _| {
        [rng.u8(..), rng.u8(..), rng.u8(..), rng.i32(-128..384).clamp(0, 255) as u8]
    })
}

/// Red grows to the right and green downwards; blue is a chequerboard of four by four.
pub fn chart(width: u32, height: u32) -> Texture {
    texture(width, height, |x, y| {
        let blue = if (4 * x / width + 4 * y / height).is_multiple_of(2) { 40 } else { 220 };
        [(255 * x / width) as u8, (255 * y / height) as u8, blue, 255]
    })
}

/// A colour of whole 8-bit levels.
pub fn random_color(rng: &mut Rng, alpha: u8) -> Color {
    Color::from_bytes([rng.u8(..), rng.u8(..), rng.u8(..), alpha])
}

/// A number from `low` to `high`.
pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

/// A white sprite of this size, with its bottom left corner on its node.
pub fn block(width: u32, height: u32) -> Sprite {
    Sprite::new(texture(width, height, |_, _| [255; 4])).anchor(0.0, 0.0).filter(Filter::Nearest)
}

/// A quad that covers an area of the 2D view from its bottom left corner, at a height above the plane.
pub fn panel(pass: Pass, corner: [f32; 3], width: f32, height: f32) -> Node {
    let center = Vec3::from(corner) + Vec3::new(width, height, 0.0) / 2.0;
    Model::new(&Mesh::quad(), pass).at_3d(center).scaled_3d([width, height, 1.0])
}

/// The unit quad cut into `cells` by `cells` squares, each of two triangles.
pub fn grid(cells: u32) -> MeshData {
    let mut data = MeshData::default();
    for (row, column) in (0..=cells).flat_map(|row| (0..=cells).map(move |column| (row, column))) {
        let uv = Vec2::new(column as f32, row as f32) / cells as f32;
        data.positions.push(Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0));
        data.normals.push(Vec3::Z);
        data.uvs.push(uv);
        if row < cells && column < cells {
            let above = row * (cells + 1) + column;
            let below = above + cells + 1;
            data.indices.extend([above, below, below + 1, above, below + 1, above + 1]);
        }
    }
    data
}

/// A quad that bulges towards +z, with smooth normals.
pub fn dome() -> Mesh {
    let mut data = grid(4);
    for (position, normal) in data.positions.iter_mut().zip(&mut data.normals) {
        *normal = Vec3::new(2.0 * position.x, 2.0 * position.y, 1.0).normalize();
        position.z = 0.25 - position.length_squared();
    }
    Mesh::new(data).unwrap()
}

/// A white sprite of any size that covers an area of the 2D view, from its bottom left corner.
pub fn slab([x, y, width, height]: [i32; 4]) -> Node {
    Sprite::solid(width as f32, height as f32).anchor(0.0, 0.0).at(x as f32, y as f32)
}

/// A material of a shader of its own, which shows the image's channels in an order such as `gbra`.
pub fn swizzled(channels: &str) -> Material {
    let source = format!(
        "fn fragment(input: Fragment) -> vec4f {{ return image(input.uv).{channels} * input.color; }}"
    );
    Pass::shader(&Shader::new(&source).unwrap()).into()
}

/// A renderable that is never culled.
pub fn submitting(
    submit: impl Fn(&mut Commands) -> Result<(), EngineError> + Send + Sync + 'static,
) -> Content {
    struct Submitting<F>(F);

    impl<F: Fn(&mut Commands) -> Result<(), EngineError> + Send + Sync + 'static> Renderable for Submitting<F> {
        fn bounds(&self) -> Option<Aabb> {
            None
        }

        fn submit(&self, commands: &mut Commands) -> Result<(), EngineError> {
            self.0(commands)
        }
    }

    Submitting(submit).into()
}
