//! The sprite stress test.

use super::kit::paint::halo;
use super::kit::*;

pub const SAMPLE: Sample = Sample {
    name: "sprites",
    title: "Sprite stress test",
    caption: "Every star is a node of its own, moved on every frame. Up and Down double and halve their number.",
    build,
};

/// A star goes round an ellipse. Larger ellipses are turned further, and crowd together into the arms.
struct Star {
    node: NodeId,
    axes: [Vec2; 2],
    offset: Vec2,
    phase: f32,
    speed: f32,
}

fn build(set: &mut Set) -> Result<()> {
    set.view_flat(hex(0x080a1c))?;
    for (width, height, color) in [(1700.0, 1000.0, faded(VIOLET, 0.7)), (520.0, 320.0, faded(AMBER, 0.7))] {
        set.add(halo()?.sized(width, height).turned(0.3).color(color));
    }
    let spark = Sprite::new(paint(16, 16, |texel| texel.glow(texel.at.length(), Color::WHITE))?);
    let (galaxy, mut stars) = (set.add(Node::new()), Vec::<Star>::new());
    set.each_frame(move |root, moment| {
        let scene = &mut root.scene;
        for star in stars.drain(stars.len().min(moment.crowd as usize)..) {
            scene.remove(star.node)?;
        }
        for index in stars.len() as u32..moment.crowd {
            stars.push(Star::new(scene, galaxy, &spark, index)?);
        }
        // More stars are each fainter, or they would add up to white.
        scene.node_mut(galaxy)?.set_opacity((30_000.0 / moment.crowd as f32).powf(0.6).min(1.0));
        for star in &stars {
            let turn = Vec2::from_angle(star.phase + star.speed * moment.time);
            let at = star.axes[0] * turn.x + star.axes[1] * turn.y + star.offset;
            scene.node_mut(star.node)?.set_xy(at.x, at.y);
        }
        Ok(())
    });
    Ok(())
}

impl Star {
    fn new(scene: &mut Scene, galaxy: NodeId, spark: &Sprite, index: u32) -> Result<Self> {
        let chance = |property| random(index, property);
        let is_stray = index.is_multiple_of(16);
        let reach = if is_stray { 2.2 * chance(0).sqrt() } else { 0.03 + chance(0).powf(0.85) };
        let tilted = |axis: Vec2| Vec2::from_angle(0.3).rotate(axis * Vec2::new(1.0, 0.58));
        let long = Vec2::from_angle(6.5 * reach) * 590.0 * reach;
        let color = ramp(&[AMBER, CORAL, ROSE, VIOLET, AZURE, TEAL], reach + 0.3 * (chance(1) - 0.6));
        let brightness = (0.45 + 0.5 * chance(2)) * ease(-0.2, 0.3, reach);
        let look = spark.clone().scaled(0.46 + 0.9 * chance(3).powi(20)).color(faded(color, brightness));
        Ok(Self {
            node: scene.add_child(galaxy, look)?,
            axes: [long, long.perp() * if is_stray { 1.0 } else { 0.7 }].map(tilted),
            offset: Vec2::from_angle(TAU * chance(4)) * (16.0 + 40.0 * reach) * chance(5).powi(2),
            phase: TAU * chance(6),
            speed: -0.12 / (0.25 + reach),
        })
    }
}
