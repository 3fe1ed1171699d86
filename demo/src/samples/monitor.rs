//! A screen in the scene that shows what another camera sees.

use super::kit::scenery::{glaze, glazed, luminous, matte, spot};
use super::kit::*;

pub const SAMPLE: Sample = Sample {
    name: "monitor",
    title: "Monitor",
    caption: "The flying camera draws to a texture, which the screen shows in the same frame.",
    build,
};

const SUBJECT: Vec3 = Vec3::new(-2.9, 1.75, 0.2);
const HAZE: Color = hex(0x33307a);
/// The mask of the screen. If the flying camera saw it, each frame would depend on the one before.
const SCREEN: u32 = 2;

fn build(set: &mut Set) -> Result<()> {
    set.view_from(Vec3::new(0.0, 1.9, 0.0), |time| around(0.12 * (0.25 * time).sin(), 9.4, 2.9))?;
    set.add_lights();
    set.add_sky(&[HAZE, NIGHT, INK, INK])?;
    set.add_floor([hex(0x2c2f66), hex(0x1b1d44)], HAZE, 16.0)?;
    let (shadow, pool) = (spot(Blend::Alpha)?, spot(Blend::Add)?);

    let stage = SUBJECT.with_y(0.0);
    set.add(pool.clone().at_3d(stage).scaled_3d([8.0, 1.0, 8.0]).color(faded(ROSE, 0.7)));
    set.add(matte(shapes::drum(1.3, 0.4))?.at_3d(stage).color(CREAM));
    set.add(luminous(shapes::ring(0.025))?.at_3d(stage.with_y(0.06)).scaled(1.36).color(hex(0xffb0d4)));
    set.add(shadow.clone().at_3d(stage.with_y(0.4)).scaled_3d([2.2, 1.0, 2.2]).color(faded(NIGHT, 0.5)));
    set.add_moving(Model::new(&shapes::knot()?, glaze()).at_3d(SUBJECT), |node, time| {
        node.set_rotation(
            Quat::from_rotation_y(0.5 * (0.6 * time).sin()) * Quat::from_rotation_z(0.4 * time),
        );
    });

    let tube = luminous(shapes::block([0.1, 1.0, 0.1], 0.05))?;
    for index in 0..48 {
        let (share, angle) = (index as f32 / 48.0, TAU * index as f32 / 48.0);
        let (place, color) = (around(angle, 13.0, 0.0), ramp(&WHEEL, (2.0 * share).fract()));
        set.add(pool.clone().at_3d(place).scaled_3d([3.0, 1.0, 3.0]).color(faded(color, 0.35)));
        set.add_moving(tube.clone().at_3d(place).color(color), move |node, time| {
            node.set_scale([1.0, 4.5 + 2.0 * (5.0 * angle + 1.2 * time).sin(), 1.0]);
        });
    }

    let camera = add_flying_camera(set)?;
    set.add_shadow(&shadow, camera, 0.6);
    let feed = RenderTarget::new(768, 432)?.multisampled().viewport(Viewport::new().camera(camera));
    let screen = Model::new(
        &Mesh::quad(),
        Pass::unlit().texture_with(feed.texture(), Sampler::LINEAR.wrapping(tercet::Wrap::Clamp)),
    );
    set.add_target(feed);

    let monitor = set.add(Node::new().at_3d([2.2, 0.0, -0.9]).rotated(Quat::from_rotation_y(-0.42)));
    set.add_child(monitor, pool.at_3d([0.0, 0.0, 1.0]).scaled_3d([9.0, 1.0, 6.0]).color(faded(AZURE, 0.45)))?;
    for part in [
        screen.at_3d([0.0, 2.5, 0.11]).scaled_3d([4.8, 2.7, 1.0]),
        glazed(shapes::block([5.05, 2.95, 0.2], 0.09))?.at_3d([0.0, 2.5, 0.0]).color(CREAM),
        glazed(shapes::block([0.5, 1.4, 0.14], 0.06))?.at_3d([0.0, 0.7, -0.1]).color(hex(0xcfc4c8)),
        matte(shapes::drum(0.9, 0.1))?.color(CREAM),
    ] {
        set.add_child(monitor, part.mask(SCREEN))?;
    }
    Ok(())
}

fn add_flying_camera(set: &mut Set) -> Result<NodeId> {
    let camera = set.add_moving(Camera::perspective(1.1).clip(0.6, 300.0).sees(!SCREEN), |node, time| {
        let angle = 0.45 * time + 0.2;
        node.set_position(SUBJECT + around(angle, 2.2, 1.0 + 0.35 * (0.7 * time).sin())).look_at(SUBJECT);
    });
    let forward = scenery::lying();
    for part in [
        glazed(shapes::block([0.46, 0.42, 0.66], 0.1))?.at_3d([0.0, 0.0, 0.2]).color(AMBER),
        glazed(shapes::drum(0.16, 0.36))?.rotated(forward).color(NIGHT),
        luminous(shapes::ring(0.14))?.at_3d([0.0, 0.0, -0.36]).rotated(forward).scaled(0.15).color(MINT),
        luminous(shapes::ball(6))?.at_3d([0.0, 0.24, 0.05]).scaled(0.1).color(hex(0xff4d5e)),
    ] {
        set.add_child(camera, part)?;
    }
    Ok(camera)
}
