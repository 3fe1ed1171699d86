//! Skies, floors, lights and shadows for the 3D samples.

use tercet::{Depth, MeshData, queue_group};

use super::*;

/// A glossy solid, to tint.
pub fn glaze() -> Pass {
    Pass::phong().highlight(Color::gray(0.45), 48.0)
}

pub fn glazed(shape: MeshData) -> Result<Model> {
    Ok(Model::new(&Mesh::new(shape)?, glaze()))
}

pub fn matte(shape: MeshData) -> Result<Model> {
    Ok(Model::new(&Mesh::new(shape)?, Pass::phong()))
}

/// A solid that looks lit from within.
pub fn luminous(shape: MeshData) -> Result<Model> {
    Ok(Model::new(&Mesh::new(shape)?, Pass::unlit()))
}

/// Turns what faces +z to face up.
pub fn lying() -> Quat {
    Quat::from_rotation_x(-FRAC_PI_2)
}

/// A soft, level spot one unit across. Tinted dark it is a shadow, and added it is a pool of light.
pub fn spot(blend: Blend) -> Result<Model> {
    let disc = lathe_disc(|edge| faded(Color::WHITE, ease(1.0, 0.0, edge).powf(1.5)))?;
    Ok(Model::new(&disc, Pass::unlit().blend(blend).unsorted()))
}

fn lathe_disc(color: impl Fn(f32) -> Color) -> Result<Mesh> {
    shapes::colored(shapes::lathe(32, 10, |v| Vec2::new(0.5 - v / 2.0, 0.015)), |uv| color(uv.y))
}

impl Set<'_> {
    /// A warm key light, a cool fill and a rosy rim, over a violet shade.
    pub fn add_lights(&mut self) {
        self.root.scene.ambient = Color::rgb(0.5, 0.47, 0.6);
        let lights = [
            (hex(0xfff2d2), 0.64, [-0.5, 0.8, 0.6]),
            (AZURE, 0.2, [0.9, 0.1, 0.4]),
            (CORAL, 0.4, [0.3, 0.3, -1.0]),
        ];
        for (color, intensity, from) in lights {
            self.add(Light::directional(color).intensity(intensity).looking_at(-Vec3::from(from)));
        }
    }

    /// A dome whose colours run from the horizon up.
    pub fn add_sky(&mut self, colors: &[Color]) -> Result<NodeId> {
        let color = |uv: Vec2| ramp(colors, (1.0 - 2.0 * uv.y).max(0.0).powf(0.6));
        let dome = shapes::lathe(24, 96, |v| Vec2::from_angle(PI * (v - 0.5)) * 150.0);
        let sky =
            Model::new(&shapes::colored(dome, color)?, Pass::unlit().cull(Cull::Front).depth(Depth::Test));
        Ok(self.add(sky.queue(queue_group::EARLY_SKY)))
    }

    /// A tiled plain that is a quarter as clear at a distance of `reach` from the origin.
    pub fn add_floor(&mut self, [light, dark]: [Color; 2], haze: Color, reach: f32) -> Result<()> {
        let mut pass = Pass::shader(&Shader::new(include_str!("floor.wgsl"))?);
        for (name, color) in [("light", light), ("dark", dark), ("haze", faded(haze, 1.4 / (reach * reach)))]
        {
            pass = pass.uniform(name, &<[f32; 4]>::from(color))?;
        }
        let plain = Mesh::new(shapes::lathe(24, 6, |v| Vec2::new(140.0 * (1.0 - v).powi(3), 0.0)))?;
        self.add(Model::new(&plain, pass));
        Ok(())
    }

    /// Keeps a shadow on the floor below a node, wider and fainter as it rises.
    pub fn add_shadow(&mut self, spot: &Model, node: NodeId, width: f32) {
        let shadow = self.add(spot.clone());
        self.each_frame(move |root, _| {
            let above = root.scene.node(node)?.position();
            let spread = width * 1.9 + 0.25 * above.y;
            let mut shadow = root.scene.node_mut(shadow)?;
            shadow.set_position(above.with_y(0.0)).set_scale([spread, 1.0, spread]);
            shadow.set_color(faded(hex(0x1a1038), 0.8 / (1.0 + 0.5 * above.y)));
            Ok(())
        });
    }
}
