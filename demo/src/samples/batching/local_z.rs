//! A wreath whose blossoms lie above all of its leaves.

use crate::samples::kit::paint::{leaf, stamp};
use crate::samples::kit::*;

pub const SAMPLE: Sample = Sample {
    name: "local-z",
    title: "Local z",
    caption: "200 sprites in turn: leaves at local z 0, blossoms at 1.\nDraw calls: auto 1, consecutive 2, off 200.",
    build,
};

fn build(set: &mut Set) -> Result<()> {
    set.view_flat(hex(0xfbeee0))?;
    let foliage = stamp(192, |texel| {
        let (at, edge) = (texel.at, leaf(texel.at, 0.27, 0.84));
        texel.blur(edge, 0.12, faded(NIGHT, 0.3));
        texel.fill(edge, Color::gray(0.84 + 0.14 * at.y + 0.07 * ease(-0.01, 0.01, at.x)));
        texel.fill(edge.max(at.x.abs() - 0.012 * (1.0 - at.y)), Color::WHITE);
    })?;
    let blossom = stamp(192, |texel| {
        let (distance, angle) = (texel.at.length(), texel.at.to_angle());
        let edge = 0.8 * (distance - 0.42 - 0.4 * (2.5 * angle).cos().abs().powf(0.6));
        texel.blur(distance - 0.68, 0.3, faded(NIGHT, 0.35));
        texel.fill(edge, mix(hex(0xe08aa0), Color::WHITE, ease(0.1, 0.62, distance)));
        texel.fill(distance - 0.17, hex(0x8c3a5c));
        texel.fill(distance - 0.11, hex(0xffe9a0));
    })?;
    for index in 0..200 {
        let chance = move |property| random(index, property);
        let (sprite, spread) = match index % 2 {
            0 => {
                let color = ramp(&[hex(0x1d6a78), hex(0x2a9d8f), hex(0x8fd6a8)], chance(0));
                (foliage.clone().anchor(0.5, 0.25).scaled(120.0 + 50.0 * chance(1)).color(color).z(0), 70.0)
            }
            _ => {
                let color = ramp(&[Color::WHITE, AMBER, CORAL, hex(0xff8fbd), Color::WHITE], chance(0));
                (blossom.clone().scaled(26.0 + 62.0 * chance(1).powi(3)).color(color).z(1), 115.0)
            }
        };
        set.add_moving(sprite, move |node, time| {
            // Three times round, so that no seam shows where the last leaf lies on the first.
            let angle = 3.0 * TAU * index as f32 / 200.0 + 0.05 * time;
            let at = Vec2::from_angle(angle) * (220.0 + spread * (chance(2) - 0.5));
            let sway = 0.12 * (1.5 * time + TAU * chance(3)).sin();
            node.set_xy(at.x, at.y).set_angle(angle + 1.9 * (0.45 - chance(2)) + sway);
        });
    }
    Ok(())
}
