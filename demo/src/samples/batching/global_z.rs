//! Lanterns that rise before all of the clouds.

use crate::samples::kit::paint::stamp;
use crate::samples::kit::*;

pub const SAMPLE: Sample = Sample {
    name: "global-z",
    title: "Global z",
    caption: "200 sprites in turn: lanterns at global z 1, clouds at 0.\nDraw calls: auto 1, consecutive 2, off 200.",
    build,
};

fn build(set: &mut Set) -> Result<()> {
    set.view_flat(hex(0x161a42))?;
    let lantern = stamp(256, |texel| {
        let at = texel.at;
        texel.glow(at.length(), faded(CORAL, 0.75));
        let paper =
            rounded_box(Vec2::new(at.x / (1.0 + 0.8 * at.y.max(-0.5)), at.y), Vec2::new(0.16, 0.22), 0.1);
        let flame = at.distance(Vec2::new(0.0, -0.17));
        let ribs = 0.04 * (60.0 * at.x / (1.0 + 0.8 * at.y.max(-0.5))).cos();
        texel.fill(paper, ramp(&[CREAM, AMBER, CORAL, hex(0xd8486a)], 2.2 * flame + ribs));
        texel.glow(flame / 0.2, faded(CREAM, 0.8));
    })?;
    let cloud = paint(320, 160, |texel| {
        let puffs = [
            (-1.25, -0.25, 0.5),
            (-0.55, 0.1, 0.62),
            (0.25, 0.25, 0.7),
            (1.0, -0.05, 0.55),
            (1.5, -0.35, 0.4),
        ];
        let edge = puffs.map(|(x, y, radius)| texel.at.distance(Vec2::new(x, y)) - radius);
        let opacity = ease(-0.7, 0.5, texel.at.y);
        texel.fill(
            edge.into_iter().fold(1.0, f32::min),
            faded(Color::gray(0.88 + 0.12 * texel.at.y), opacity),
        );
    })?;
    let cloud = Sprite::new(cloud).mipmaps(true);
    for index in 0..100 {
        let (nearness, chance) = (index as f32 / 100.0, move |property| random(index, property));
        let across = (0.618_034 * index as f32).fract() * 2.0 - 1.0;
        let light = set.add(lantern.clone().global_z(1.0));
        let color = ramp(&[hex(0x232460), hex(0x4a3690), hex(0x9a4c9e), hex(0xe8748c)], nearness);
        let bank = set.add(cloud.clone().flip_x(index % 2 == 0).color(color));
        // The sky fills a view of any shape.
        set.each_frame(move |root, moment| {
            let (time, half) = (moment.time, moment.flat_size() / 2.0);
            let scale = Vec3::splat((moment.flat_size() / Set::FLAT_SIZE).element_product().sqrt());
            let height = (chance(0) + (0.008 + 0.022 * nearness) * time).rem_euclid(1.0);
            let sway = (0.7 * time + TAU * chance(1)).sin();
            root.scene
                .node_mut(light)?
                .set_xy(half.x * (0.96 * across + 0.02 * sway), half.y * (2.0 * height - 1.0))
                .set_angle(-0.08 * sway)
                .set_scale(scale * (44.0 + 230.0 * nearness.powi(6)))
                .set_opacity(ease(0.0, 0.1, height.min(1.0 - height)) * (0.6 + 0.4 * nearness));
            let drift = 0.05 * (0.15 * time + TAU * chance(3)).sin();
            root.scene
                .node_mut(bank)?
                .set_xy(half.x * (1.05 * across + drift), half.y * (0.3 - 1.33 * nearness.powf(0.7)))
                .set_scale(scale * (0.9 + 0.5 * chance(2)));
            Ok(())
        });
    }
    Ok(())
}
