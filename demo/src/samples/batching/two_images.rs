//! A necklace of pearls and gems in turn.

use crate::samples::kit::paint::stamp;
use crate::samples::kit::*;

pub const SAMPLE: Sample = Sample {
    name: "two-images",
    title: "Two images",
    caption: "200 overlapping sprites, pearl and gem in turn.\nDraw calls: auto 1, consecutive 200, off 200.",
    build,
};

fn build(set: &mut Set) -> Result<()> {
    set.view_flat(INK)?;
    let pearl = stamp(160, |texel| {
        let (distance, shine) = (texel.at.length(), texel.at.distance(Vec2::new(-0.12, 0.14)));
        texel.glow(distance, Color::gray(0.75));
        texel.fill(distance - 0.34, Color::gray(1.1 - shine));
        texel.glow(shine / 0.2, Color::WHITE);
    })?;
    let gem = stamp(128, |texel| {
        let at = texel.at;
        texel.blur(at.abs().element_sum() - 0.7, 0.25, faded(INK, 0.5));
        let facet = 0.82 + 0.11 * at.y.signum() - 0.07 * at.x.signum();
        texel.fill((at.abs().element_sum() - 0.7) * 0.7, Color::gray(facet));
        texel.fill((at.abs().element_sum() - 0.34) * 0.7, Color::WHITE);
    })?;
    for index in 0..200 {
        let share = index as f32 / 200.0;
        let color = ramp(&WHEEL, share);
        let (bead, size) = match index % 2 {
            0 => (pearl.clone().color(color), 122.0),
            _ => (gem.clone().color(mix(color, CREAM, 0.7)), 46.0),
        };
        set.add_moving(bead, move |node, time| {
            let along = TAU * share + 0.05 * time;
            let at = Vec2::from_angle(3.0 * along) * Vec2::new(340.0, 200.0)
                + Vec2::from_angle(-2.0 * along + 0.2 * time) * Vec2::new(140.0, 82.0);
            let swell = 1.0 + 0.25 * (5.0 * along - 1.5 * time).sin();
            node.set_xy(at.x, at.y - 10.0).set_scale(Vec3::splat(size * swell));
        });
    }
    Ok(())
}
