//! The draws that each backend really issues.

use fastrand::Rng;
use tercet::{
    Batching, Blend, Camera, Color, IntoNode, Material, Mesh, Model, Node, Pass, Rect, RenderTarget,
};
use tercet::{Sampler, Shader, Sprite, SpriteFrame, Viewport};

use crate::harness::art::*;
use crate::harness::{expect_equal, on_each_backend, shoot};

/// The counts are those of `Consecutive` and of `Auto`. Both give the picture of `Off`, in every frame of a pan.
fn expect_draws(counts: [u32; 2], size: (u32, u32), nodes: &[Node]) {
    on_each_backend(|root| {
        nodes.iter().for_each(|node| _ = root.scene.add(node.clone()));
        let eye = root.scene.add(Camera::pixels());
        let target = RenderTarget::new(size.0, size.1)?.background(SLATE);
        let target = root.add_target(target.viewport(Viewport::new().camera(eye)));
        for pan in [0.0, -1.37] {
            root.scene.node_mut(eye)?.set_xy(pan, pan);
            root.set_batching(Batching::Off);
            let unbatched = shoot(root, target)?;
            assert_eq!(root.target(target)?.stats().work.draw_calls as usize, nodes.len());
            assert!(unbatched.pixels().iter().any(|&pixel| pixel != SLATE.to_bytes()));
            for (mode, count) in [Batching::Consecutive, Batching::Auto].into_iter().zip(counts) {
                root.set_batching(mode);
                let label = format!("{}-{mode:?}", root.caps().backend);
                assert_eq!(root.render_one_frame()?.draw_calls, count, "{label}");
                expect_equal(label, &root.read_pixels(target)?, &unbatched);
            }
        }
        Ok(())
    });
}

/// The nodes overlap each other all over the view.
fn expect_draws_of_heap(counts: [u32; 2], nodes: impl Iterator<Item = Node>) {
    let mut rng = Rng::with_seed(3);
    let placed = nodes.map(|node| node.at(between(&mut rng, 4.0, 92.0), between(&mut rng, 4.0, 60.0)));
    expect_draws(counts, (96, 64), &placed.collect::<Vec<_>>());
}

/// The nodes are 40 pixels wide and 10 apart.
fn expect_draws_of_table(counts: [u32; 2], sprite: impl Fn(Sprite, usize) -> Sprite) {
    let plain = Sprite::new(translucent_noise(40, 40, 1));
    let node = |i| sprite(plain.clone(), i).at((25 + i % 30 * 50) as f32, (25 + i / 30 * 50) as f32);
    expect_draws(counts, (1500, 1000), &(0..600).map(node).collect::<Vec<_>>());
}

/// 200 sprites of two images in turn, each with the number of its image.
fn alternating() -> impl Iterator<Item = (Sprite, i32)> {
    [0, 1]
        .map(|kind| (Sprite::new(translucent_noise(14, 12, kind as u64)), kind))
        .into_iter()
        .cycle()
        .take(200)
}

#[test]
fn sprites_of_one_image() {
    expect_draws_of_heap([1, 1], alternating().step_by(2).map(|(sprite, _)| sprite.into_node()));
}

#[test]
fn two_images_in_turn() {
    expect_draws_of_heap([200, 1], alternating().map(|(sprite, _)| sprite.into_node()));
}

#[test]
fn two_images_apart_by_local_z() {
    expect_draws_of_heap([2, 1], alternating().map(|(sprite, kind)| sprite.z(kind)));
}

#[test]
fn two_images_apart_by_global_z() {
    expect_draws_of_heap([2, 1], alternating().map(|(sprite, kind)| sprite.global_z((1 - kind) as f32)));
}

#[test]
fn two_frames_of_one_atlas_in_turn() {
    let sheet = translucent_noise(300, 20, 1);
    let frames = [(0, false), (14, true)]
        .map(|(x, rotated)| SpriteFrame::new(&sheet, Rect::new(x, 2, 14, 12), rotated).unwrap());
    expect_draws_of_heap([1, 1], (0..200).map(|i| Sprite::new(frames[i % 2].clone()).into_node()));
}

#[test]
fn a_thousand_images_with_alpha_and_add_in_turn() {
    let images: Vec<_> = (0..1000).map(|i| translucent_noise(3 + i % 11, 3 + i % 7, i.into())).collect();
    let sprite = |i: usize| Sprite::new(&images[i % 1000]).blend([Blend::Alpha, Blend::Add][i % 2]);
    expect_draws_of_heap([3000, 1], (0..3000).map(|i| sprite(i).opacity(0.4)));
}

#[test]
fn three_blends_in_turn() {
    let blends = [Blend::Alpha, Blend::Multiply, Blend::Screen];
    expect_draws_of_table([600, 3], |sprite, i| sprite.blend(blends[i % 3]));
}

#[test]
fn three_shaders_in_turn() {
    let materials = ["gbra", "brga", "rrra"].map(swizzled);
    expect_draws_of_table([600, 3], |sprite, i| sprite.material(materials[i % 3].clone()));
}

#[test]
fn cubes_of_sixteen_materials_with_their_own_tints() {
    let (cube, mut rng) = (Mesh::cube(), Rng::with_seed(1));
    let materials: Vec<Material> =
        (0..16).map(|_| Pass::unlit().color(random_color(&mut rng, 255)).into()).collect();
    let node = |i: usize| {
        let model = Model::new(&cube, materials[i % 16].clone());
        model
            .at((1 + i % 100 * 2) as f32, (1 + i / 100 * 2) as f32)
            .color(random_color(&mut rng, 255))
            .scaled(1.5)
    };
    expect_draws([16, 16], (204, 204), &(0..10_000).map(node).collect::<Vec<_>>());
}

#[test]
fn transparent_meshes_are_instanced_in_their_order() {
    let (quad, mut rng) = (Mesh::quad(), Rng::with_seed(1));
    let glass = || Model::new(&quad, Pass::unlit().blend(Blend::Alpha)).scaled(20.0);
    expect_draws_of_heap([1, 1], (0..50).map(|_| glass().color(random_color(&mut rng, 150))));
}

#[test]
fn materials_of_equal_values_share_a_draw_and_others_keep_their_own() {
    let shader = Shader::new(
        "struct Values { level: f32 }
         var<uniform> values: Values;
         var pattern: texture_2d<f32>;
         var smooth_sampler: sampler;
         fn fragment(input: Fragment) -> vec4f {
             return vec4f(values.level, textureSample(pattern, smooth_sampler, input.uv).gb, 1.0);
         }",
    )
    .unwrap();
    let pattern = noise(4, 4, 1);
    let node = |i: u8| {
        let pass = Pass::shader(&shader).uniform("level", &[f32::from(i % 2)]).unwrap();
        let pass = pass.map("pattern", &pattern, Sampler::NEAREST).unwrap();
        block(4, 4).frame(&pattern).material(pass).at(f32::from(i) * 6.0, 0.0)
    };
    expect_draws([6, 2], (40, 8), &(0..6).map(node).collect::<Vec<_>>());
}

#[test]
fn what_overlaps_is_not_reordered() {
    let blends = [Blend::Alpha, Blend::Multiply].into_iter().cycle();
    let sprites =
        blends.map(|blend| Sprite::solid(9.0, 9.0).blend(blend).color(Color::rgba(0.9, 0.5, 0.2, 0.5)));
    let nodes: Vec<_> = sprites.zip(0..6).map(|(node, i)| node.at(6.0 + 8.0 * i as f32, 6.0)).collect();
    expect_draws([6, 6], (56, 14), &nodes);
}
