//! Random trees of every kind of node, edited over many frames.

mod editor;
mod model;

use tercet::{Batching, Camera, Image, IntoNode, NodeId, RenderTarget, Result, Root, Scene, Viewport};

use crate::harness::art::SLATE;
use crate::harness::{Device, expect_equal, on_one_backend, still};
use editor::{Editor, Room};

#[test]
fn the_order_is_that_of_the_model() {
    on_one_backend(|root| {
        root.set_batching(Batching::Off);
        for seed in 0..40 {
            root.scene = Scene::new();
            let mut editor = Editor::new(&mut root.scene, seed, Room::Ample)?;
            let eye = root.scene.add(Camera::orthographic(1024.0).clip(-9000.0, 9000.0).sees(1).at(0.0, 0.0));
            let target = root.add_target(RenderTarget::new(128, 128)?.viewport(Viewport::new().camera(eye)));
            for frame in 0..20 {
                editor.step(&mut root.scene)?;
                let draws = root.explain()?.draws;
                let contents = draws.iter().filter(|draw| !draw.kind.starts_with("clip"));
                let mut found = contents.map(|draw| draw.nodes[0].id);
                for mut expected in editor.tree.draw_order() {
                    let mut next: Vec<NodeId> = found.by_ref().take(expected.len()).collect();
                    [&mut next, &mut expected].into_iter().for_each(|ids| ids.sort_by_key(|id| id.index()));
                    assert_eq!(next, expected, "seed {seed}, frame {frame}");
                }
                assert_eq!(found.next(), None, "seed {seed}, frame {frame}");
            }
            root.remove_target(target)?;
        }
        Ok(())
    });
}

const CHECKED: [usize; 4] = [1, 6, 15, 24];

fn target(editor: &Editor, seed: u64) -> Result<RenderTarget> {
    let mut target =
        RenderTarget::new(150, 100)?.background(SLATE).viewport(Viewport::new().camera(editor.camera));
    target.set_multisampled(seed % 4 == 3);
    Ok(target)
}

fn edited(root: &mut Root, seed: u64) -> Result<Vec<Image>> {
    root.scene = Scene::new();
    root.set_batching(if seed % 5 == 4 { Batching::Consecutive } else { Batching::Auto });
    let mut editor = Editor::new(&mut root.scene, seed, Room::Tight)?;
    let target = root.add_target(target(&editor, seed)?);
    let mut pictures = Vec::new();
    for frame in 1..=CHECKED[3] {
        editor.step(&mut root.scene)?;
        root.render_one_frame()?;
        pictures.extend(CHECKED.contains(&frame).then(|| root.read_pixels(target)).transpose()?);
    }
    root.remove_target(target)?;
    Ok(pictures)
}

fn afresh(root: &mut Root, seed: u64, frames: usize) -> Result<Image> {
    still(root, |root| {
        let mut editor = Editor::new(&mut root.scene, seed, Room::Tight)?;
        (0..frames).try_for_each(|_| editor.step(&mut root.scene))?;
        target(&editor, seed)
    })
}

#[test]
fn the_pixels_are_those_of_a_new_scene_with_batching_and_culling_off() {
    for (number, device) in Device::present().enumerate() {
        // Most of what can go wrong is above the backends, so one of them takes most of the seeds.
        let seeds = if number == 0 { 0..40 } else { 2..5 };
        let cases = || seeds.clone().flat_map(|seed| CHECKED.map(|frames| (seed, frames)));
        let found =
            device.run(|root| seeds.clone().map(|seed| edited(root, seed)).collect::<Result<Vec<_>>>());
        let expected = device
            .plain()
            .run(|root| cases().map(|(seed, frames)| afresh(root, seed, frames)).collect::<Result<Vec<_>>>());
        let pairs = found.iter().flatten().flatten().zip(expected.iter().flatten());
        for ((found, expected), (seed, frames)) in pairs.zip(cases()) {
            assert!(expected.pixels().iter().any(|&pixel| pixel != SLATE.to_bytes()));
            expect_equal(format_args!("{device}-seed-{seed}-frame-{frames}"), found, expected);
        }
    }
}
