use xxhash_rust::xxh3::xxh3_64;

use super::*;
use crate::{
    Aabb, Blend, Color, Commands, Content, Group, IntoNode, Light, Mesh, Model, Pass, Renderable, Result,
    Sprite, Workers,
};

struct Blank;

impl Renderable for Blank {
    fn bounds(&self) -> Option<Aabb> {
        None
    }

    fn submit(&self, _: &mut Commands) -> Result<()> {
        Ok(())
    }
}

#[track_caller]
fn assert_equals_a_rebuild(scene: &Scene) {
    let (edited, mut rebuilt) = (&scene.order, DrawOrder::default());
    rebuilt.invalidate();
    rebuilt.refresh(scene, &Workers::new(Some(1)));
    assert_eq!(
        (&edited.entries, &edited.runs, &edited.lights),
        (&rebuilt.entries, &rebuilt.runs, &rebuilt.lights)
    );
    assert!(edited.labels.is_sorted_by(|a, b| a < b));
    let label = |entry: &Entry| {
        if entry.is_extra() { edited.extras[entry] } else { edited.label_of[entry.node() as usize] }
    };
    assert!(edited.entries.iter().map(label).eq(edited.labels.iter().copied()));
    let labelled = edited.extras.len() + edited.label_of.iter().filter(|&&label| label != NONE).count();
    assert_eq!(labelled, edited.entries.len());
}

#[test]
fn edits_give_the_order_that_a_rebuild_does() {
    let (mut scene, workers, mut draws) = (Scene::new(), Workers::new(Some(1)), 0_u32);
    let mut random = |limit: usize| {
        draws += 1;
        xxh3_64(&draws.to_le_bytes()) as usize % limit
    };
    let contents: [Content; 6] = [
        Content::Empty,
        Sprite::solid(1.0, 1.0).into(),
        Model::new(&Mesh::quad(), Pass::unlit()).into(),
        Model::new(&Mesh::quad(), Pass::unlit().blend(Blend::Add)).into(),
        Light::point(Color::WHITE).into(),
        Blank.into(),
    ];
    let groups = [None, Some(Group::layer()), Some(Group::clip_shape())];
    let mut nodes: Vec<_> = (0..1500).map(|_| scene.add(contents[random(6)].clone())).collect();
    let mut edited = 0;
    for _ in 0..400 {
        for _ in 0..=random(12) {
            let (id, other) = (nodes[random(nodes.len())], nodes[random(nodes.len())]);
            // Stale handles and cycles are refused, and change nothing.
            let _ = match random(10) {
                0 => scene.remove(id),
                1 | 2 => scene
                    .add_child(id, contents[random(6)].clone().z(random(3) as i32 - 1))
                    .map(|new| nodes.push(new)),
                3 => scene.set_parent(id, Some(other).filter(|_| random(4) > 0)),
                kind => scene.node_mut(id).map(|mut node| match kind {
                    4 | 5 => drop(node.set_z(random(5) as i32 - 2)),
                    6 => drop(node.set_global_z(random(3) as f32 - 1.0)),
                    7 => drop(node.set_queue(random(3) as u8).set_priority(random(2) as u16)),
                    8 => drop(node.set_group(groups[random(3)])),
                    _ => drop(node.set_content(contents[random(6)].clone())),
                }),
            };
        }
        edited += usize::from(scene.update(&workers).placed < scene.order.entries.len());
        assert_equals_a_rebuild(&scene);
    }
    assert!(edited > 350, "only {edited} updates were edits");
}

#[test]
fn one_busy_spot_never_runs_out_of_labels() {
    let (mut scene, workers, sprite) = (Scene::new(), Workers::new(Some(1)), Sprite::solid(1.0, 1.0));
    (0..2000).for_each(|z| _ = scene.add(sprite.clone().z(z % 3)));
    scene.update(&workers);
    for _ in 0..600 {
        [-1, 0, 0, 1, 2].into_iter().for_each(|z| _ = scene.add(sprite.clone().z(z)));
        assert_eq!(scene.update(&workers).placed, 5);
        assert!(scene.order.labels.is_sorted_by(|a, b| a < b));
    }
    assert_equals_a_rebuild(&scene);
}
