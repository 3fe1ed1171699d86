//! The 2D workloads. Their definitions have y down, and the engine has y up.

use std::f32::consts::TAU;

use tercet::prelude::*;
use tercet::{Alpha, Result};

use super::{HEIGHT, Random, Staged, WIDTH, Workload};

/// The workloads' alphas are not multiples of 1/255, so they are applied here, before any rounding.
fn texel(color: [u32; 3], alpha: f64) -> [u8; 4] {
    [color[0], color[1], color[2], 255].map(|channel| (f64::from(channel % 256) * alpha + 0.5) as u8)
}

pub(super) fn discs(count: u32, filter: Filter) -> Result<Vec<Sprite>> {
    let disc = |t: u32| {
        let image = Image::from_fn(32, 32, Alpha::Premultiplied, |x, y| {
            let distance = (f64::from(x) - 15.5).hypot(f64::from(y) - 15.5);
            texel([8 * x, 8 * y, 32 * t + 16], 0.75 * (15.5 - distance).clamp(0.0, 1.0))
        })?;
        Ok(Sprite::new(Texture::new(image)).filter(filter))
    };
    (0..count).map(disc).collect()
}

/// A sprite that drifts down and to the right, and wraps round.
pub(super) struct Drifter {
    pub node: NodeId,
    start: [u16; 2],
}

impl Drifter {
    pub fn new(node: NodeId, i: u32, random: Random) -> Self {
        Self { node, start: [random.below(WIDTH, i, 0) as u16, random.below(HEIGHT, i, 1) as u16] }
    }

    #[inline]
    pub fn at(&self, i: u32, frame: u32) -> [i32; 2] {
        let [x, y] = self.start.map(u32::from);
        [((x + frame * (1 + i % 3)) % WIDTH) as i32, (HEIGHT - (y + frame * (1 + i % 2)) % HEIGHT) as i32]
    }
}

pub(super) fn moving(workload: Workload, scene: &mut Scene, count: u32, random: Random) -> Result<Staged> {
    let (discs, scale) = match workload {
        Workload::Mixed => (discs(8, Filter::Nearest)?, 1.0),
        Workload::Spin => (discs(1, Filter::Linear)?, 1.25),
        Workload::Dust => (discs(1, Filter::Linear)?, 1.0 / 16.0),
        _ => (discs(1, Filter::Nearest)?, 1.0),
    };
    let add = |(i, disc): (u32, &Sprite)| Drifter::new(scene.add(disc.clone().scaled(scale)), i, random);
    let mut sprites: Vec<_> = (0..count).zip(discs.iter().cycle()).map(add).collect();
    let turning = if workload == Workload::Spin { count } else { 0 };
    let angles: Vec<_> = (0..turning).map(|i| TAU * random.unit(i, 2)).collect();

    let animate = move |root: &mut Root, frame: u32| {
        let workers = root.workers();
        Ok(root.scene.move_nodes(
            &workers,
            &mut sprites,
            |sprite| sprite.node,
            |i, sprite, node| {
                let [x, y] = sprite.at(i as u32, frame);
                node.set_xy(x as f32, y as f32);
                if let Some(angle) = angles.get(i) {
                    node.set_angle(-(angle + 0.02 * frame as f32));
                }
            },
        )?)
    };
    Ok(Staged { camera: scene.add(Camera::pixels()), animate: Box::new(animate) })
}

pub(super) fn layers(scene: &mut Scene, count: u32) -> Result<Staged> {
    let add = |i: u32| {
        let color = |x: u32, y: u32| texel([x + 31 * i, y + 17 * i, x ^ y], 0.5);
        Ok(scene.add(Sprite::new(Texture::new(Image::from_fn(2048, 1208, Alpha::Premultiplied, color)?))))
    };
    let layers = (0..count).map(add).collect::<Result<Vec<_>>>()?;

    let animate = move |root: &mut Root, frame: u32| {
        let scene = &mut root.scene;
        for (i, &node) in (1..).zip(&layers) {
            let shift = (i * (frame % 16)) as f32;
            scene.node_mut(node)?.set_xy(960.0 + 0.37 * shift, 540.0 - 0.23 * shift);
        }
        Ok(())
    };
    Ok(Staged { camera: scene.add(Camera::pixels()), animate: Box::new(animate) })
}

pub(super) fn world(scene: &mut Scene, count: u32, random: Random) -> Result<Staged> {
    let mut movers = Vec::new();
    for (i, disc) in (0..count).zip(discs(8, Filter::Nearest)?.iter().cycle()) {
        let (x, y) = (random.below(30720, i, 0) as f32, -(random.below(17280, i, 1) as f32));
        let node = scene.add(disc.clone().at(x, y));
        movers.extend((i % 100 == 0).then_some((node, x, y)));
    }
    let camera = scene.add(Camera::pixels());

    let animate = move |root: &mut Root, frame: u32| {
        let scene = &mut root.scene;
        for &(node, x, y) in &movers {
            scene.node_mut(node)?.set_xy(x + (frame % 64) as f32, y);
        }
        scene.node_mut(camera)?.set_xy((8000 + 7 * frame) as f32, -((4000 + 3 * frame + HEIGHT) as f32));
        Ok(())
    };
    Ok(Staged { camera, animate: Box::new(animate) })
}
