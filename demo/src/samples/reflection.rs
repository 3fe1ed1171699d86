//! A sphere that reflects its moving surroundings.

use super::kit::scenery::{glazed, matte, spot};
use super::kit::*;

pub const SAMPLE: Sample = Sample {
    name: "reflection",
    title: "Reflecting sphere",
    caption: "A camera at the sphere's centre redraws a cube map on every frame. A mask keeps the sphere out of it.",
    build,
};

const CENTRE: Vec3 = Vec3::new(0.0, 2.0, 0.0);
const HAZE: Color = hex(0xffc9a0);
/// The mask of what the cube map leaves out.
const SPHERE: u32 = 2;

fn build(set: &mut Set) -> Result<()> {
    set.view_from(CENTRE - Vec3::Y * 0.25, |time| around(0.3 + 0.08 * time, 8.6, 2.7))?;
    set.add_lights();
    set.add_sky(&[HAZE, hex(0xf58f8c), hex(0x9a62b8), hex(0x45409a), NIGHT, INK])?;
    set.add_floor([hex(0xf3d3cf), hex(0x3c3278)], HAZE, 17.0)?;
    let shadow = spot(Blend::Alpha)?;

    let probe = set.add(Camera::perspective(1.0).clip(0.5, 300.0).sees(!SPHERE).at_3d(CENTRE));
    let cube = RenderTarget::cube(320, probe)?.multisampled();
    let chrome = Model::new(&Mesh::sphere(), Pass::reflective(cube.texture()).color(hex(0xf4f0ff)));
    set.add_target(cube);
    let sphere = set.add(chrome.at_3d(CENTRE).scaled(3.0).mask(SPHERE));
    set.add_shadow(&shadow, sphere, 3.2);

    let moons = [
        (glazed(shapes::ball(16))?, 0.75),
        (glazed(shapes::block([1.0; 3], 0.16))?, 0.58),
        (glazed(shapes::ring(0.42))?, 0.32),
    ];
    for (index, (moon, scale)) in (0..12).zip(moons.iter().cycle()) {
        let share = index as f32 / 12.0;
        let moon = moon.clone().scaled(*scale).color(ramp(&WHEEL, share));
        let moon = set.add_moving(moon, move |node, time| {
            let angle = TAU * share + 0.35 * time;
            node.set_position(around(angle, 3.1, 1.55 + 0.95 * (angle - 1.3 - 0.08 * time).sin()));
            node.set_rotation(Quat::from_scaled_axis(Vec3::new(0.7, 0.4, 0.3) * (time + 9.0 * share)));
        });
        set.add_shadow(&shadow, moon, 0.7);
    }

    let arch = matte(shapes::ring(0.085))?;
    for index in 0..9 {
        let angle = TAU * index as f32 / 9.0;
        let upright = Quat::from_rotation_y(angle) * Quat::from_rotation_x(FRAC_PI_2);
        let arch = arch.clone().at_3d(around(angle, 14.0, 0.0)).rotated(upright);
        set.add(arch.scaled_3d([3.4, 3.4, 4.6]).color(hex(0xffe2d2)));
    }
    Ok(())
}
