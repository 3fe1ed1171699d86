//! A dahlia of 100 petals.

use crate::samples::kit::paint::{leaf, stamp};
use crate::samples::kit::*;

pub const SAMPLE: Sample = Sample {
    name: "one-image",
    title: "One image",
    caption: "100 sprites of one petal, each with its own tint.\nDraw calls: auto 1, consecutive 1, off 100.",
    build,
};

/// The turn from one petal to the next that packs them best.
const GOLDEN_ANGLE: f32 = 2.399_963;

fn build(set: &mut Set) -> Result<()> {
    set.view_flat(hex(0x1c1236))?;
    let petal = stamp(256, |texel| {
        let (at, edge) = (texel.at, leaf(texel.at, 0.36, 0.8) - 0.02);
        texel.blur(edge, 0.13, faded(hex(0x200828), 0.6));
        let crease = 0.09 * ease(0.02, -0.02, at.x) * ease(-0.3, 0.0, -at.x.abs());
        texel.fill(edge, Color::gray(0.85 + 0.2 * at.y - crease + 0.14 * ease(-0.05, -0.01, edge)));
    })?;
    for index in 0..100 {
        let reach = (1.0 - index as f32 / 100.0).powf(0.72);
        let color = ramp(&[CREAM, AMBER, CORAL, ROSE, VIOLET], reach);
        set.add_moving(petal.clone().color(color), move |node, time| {
            let angle = GOLDEN_ANGLE * index as f32 + 0.08 * time;
            let breath = (1.3 * time - 5.0 * reach).sin();
            let at = Vec2::from_angle(angle) * (245.0 * reach) * (1.0 + 0.03 * breath);
            node.set_xy(at.x, at.y).set_angle(angle - FRAC_PI_2 + 0.08 * breath);
            node.set_scale(Vec3::splat(52.0 + 160.0 * reach));
        });
    }
    Ok(())
}
