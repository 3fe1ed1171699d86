//! Transparent objects whose order changes as they move.

use super::kit::scenery::{glazed, spot};
use super::kit::*;

pub const SAMPLE: Sample = Sample {
    name: "transparency",
    title: "Sorted transparency",
    caption: "Solids are drawn first, then the panes from far to near. They are sorted again on every frame.",
    build,
};

const PANES: u32 = 21;
const HAZE: Color = hex(0xf6e6e4);

fn build(set: &mut Set) -> Result<()> {
    set.view_from(Vec3::new(0.0, 1.2, 0.0), |time| around(0.0, 9.0, 3.9 + 0.4 * (0.3 * time).sin()))?;
    set.add_lights();
    set.add_sky(&[HAZE, hex(0xd9d4f2), hex(0xa9bdf0)])?;
    set.add_floor([hex(0xfdf6f0), hex(0xe6dcea)], HAZE, 10.0)?;

    let pearl = set.add_moving(glazed(shapes::ball(24))?.scaled(1.7).color(hex(0x39358c)), |node, time| {
        node.set_position([0.0, 1.7 + 0.2 * time.sin(), 0.0]);
    });
    set.add_shadow(&spot(Blend::Alpha)?, pearl, 1.3);

    let etched = paint(192, 384, |texel| {
        let (at, edge) = (texel.at, rounded_box(texel.at, Vec2::new(0.48, 0.98), 0.46));
        let sheen = 0.1 * ease(0.16, 0.1, (at.y - 1.2 * at.x - 0.2).abs());
        texel.fill(edge, faded(Color::WHITE, 0.5 - 0.17 * at.y - sheen + 0.2 * ease(-0.14, 0.0, edge)));
        texel.fill((edge + 0.008).abs() - 0.008, Color::gray(0.9));
    })?;
    let glass = Pass::unlit().texture(&etched).blend(Blend::Alpha).cull(Cull::None);
    let (pane, stain) = (Model::new(&Mesh::quad(), glass), spot(Blend::Alpha)?);
    for index in 0..PANES {
        let share = index as f32 / PANES as f32;
        let (color, angle) = (ramp(&WHEEL, share), move |time: f32| TAU * share + 0.2 * time);
        set.add_moving(pane.clone().scaled_3d([1.4, 2.8, 1.0]).color(color), move |node, time| {
            node.set_position(around(angle(time), 3.3, 1.65 + 0.22 * (3.0 * angle(time) + time).sin()));
            node.set_rotation(Quat::from_rotation_y(angle(time) + 0.8));
        });
        set.add_moving(
            stain.clone().scaled_3d([2.4, 1.0, 2.4]).color(faded(color, 0.4)),
            move |node, time| {
                node.set_position(around(angle(time), 3.3, 0.0));
            },
        );
    }
    Ok(())
}
