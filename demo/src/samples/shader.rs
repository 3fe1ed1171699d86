//! One shader of a user's own, on a mesh and on sprites.

use super::kit::paint::{halo, leaf, stamp};
use super::kit::*;

pub const SAMPLE: Sample = Sample {
    name: "shader",
    title: "Custom shader",
    caption: "One WGSL source swells and marbles the sphere and colours the white sprites, on all three backends.",
    build,
};

fn build(set: &mut Set) -> Result<()> {
    set.view_from(Vec3::ZERO, |_| Vec3::Z * 9.0)?;
    set.picture()?.background = Some(INK);
    set.add_lights();
    set.add(halo()?.in_world(true).at_3d(Vec3::NEG_Z * 3.0).scaled(22.0).color(faded(VIOLET, 0.9)));

    let marbled = Pass::shader(&Shader::new(include_str!("shader.wgsl"))?);
    let swelling = marbled.clone().uniform("swell", &[0.028])?.uniform("shading", &[1.0])?;
    let blob = Model::new(&Mesh::sphere(), swelling.highlight(Color::gray(0.8), 70.0));
    set.add_moving(blob.scaled(3.4), |node, time| {
        node.set_rotation(Quat::from_rotation_y(0.2 * time));
    });

    let rosette = stamp(384, |texel| {
        for (count, distance, length) in [(8.0, 0.27, 0.17), (16.0, 0.56, 0.15), (16.0, 0.83, 0.14)] {
            let step = TAU / count;
            let turn = (texel.at.to_angle() + if distance > 0.8 { step / 2.0 } else { 0.0 }).rem_euclid(step);
            let folded = Vec2::from_angle(turn - step / 2.0) * texel.at.length();
            texel.fill(leaf(Vec2::new(folded.y, folded.x - distance), 0.07, length), Color::WHITE);
        }
        texel.fill(texel.at.length() - 0.06, Color::WHITE);
    })?;
    let rosette = rosette.material(marbled).in_world(true);
    for side in [-1.0, 1.0] {
        set.add_moving(rosette.clone().at(3.35 * side, 0.0).scaled(2.3), move |node, time| {
            node.set_angle(0.2 * side * time);
        });
    }
    Ok(())
}
