//! A shoal of two kinds of fish from one texture.

use tercet::{Rect, SpriteFrame};

use crate::samples::kit::paint::leaf;
use crate::samples::kit::*;

pub const SAMPLE: Sample = Sample {
    name: "atlas",
    title: "One atlas",
    caption: "200 sprites, two frames of one atlas in turn.\nDraw calls: auto 1, consecutive 1, off 200.",
    build,
};

fn build(set: &mut Set) -> Result<()> {
    set.view_flat(hex(0x082638))?;
    let atlas = paint(384, 192, |texel| {
        let is_koi = texel.at.x < 0.0;
        let at = texel.at - Vec2::X * texel.at.x.signum();
        let (skin, marks) = if is_koi { (CREAM, hex(0xff6a4d)) } else { (TEAL, MINT) };
        texel.glow(at.length(), faded(TEAL, 0.4));
        for (x, y, turn, length) in [(0.11, -0.62, 0.5, 0.24), (0.22, 0.2, 1.0, 0.17)] {
            let fin = Vec2::from_angle(-turn).rotate(Vec2::new(at.x.abs() - x, at.y - y));
            texel.fill(leaf(fin, 0.07, length), faded(mix(skin, marks, 0.5), 0.75));
        }
        let body = leaf(Vec2::new(at.x / (1.0 + 0.7 * at.y.max(-0.7)), at.y - 0.1), 0.13, 0.56) - 0.035;
        texel.fill(body, mix(skin, NIGHT, 1.5 * at.x.abs()));
        let pattern = if is_koi { 0.08 * (11.0 * at.y + 7.0 * at.x + 3.0).sin() } else { at.x.abs() - 0.03 };
        texel.fill((body + 0.015).max(pattern), marks);
        texel.fill(Vec2::new(at.x.abs() - 0.08, at.y - 0.52).length() - 0.022, INK);
    })?;
    for index in 0..200 {
        let frame = SpriteFrame::new(&atlas, Rect::new(192 * (index % 2), 0, 192, 192), false)?;
        let (depth, chance) = (1.0 - index as f32 / 200.0, move |property| random(index, property));
        let fish = Sprite::new(frame).mipmaps(true).scaled(0.62 - 0.36 * depth.sqrt());
        set.add_moving(fish.opacity(1.0 - 0.75 * depth * depth), move |node, time| {
            let reach = 0.2 + 0.8 * chance(0).powf(0.7);
            let heading =
                Vec2::from_angle(2.4 * index as f32 + (0.14 + 0.08 * chance(1)) * time / reach.sqrt());
            let axes = Vec2::new(540.0, 315.0) * reach;
            let wriggle = 0.12 * (6.0 * time + TAU * chance(2)).sin();
            node.set_position((heading * axes).extend(0.0));
            node.set_angle((heading.perp() * axes).to_angle() - FRAC_PI_2 + wriggle);
        });
    }
    Ok(())
}
