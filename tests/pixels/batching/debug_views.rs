//! Pictures of the batches and of overdraw.

use tercet::{Blend, Color, DebugView, Group, IntoNode, Node, Pass, RenderTarget, Sprite, Tolerance};

use crate::harness::art::*;
use crate::harness::reference::{Margin, is_in, upwards};
use crate::harness::{draw, expect_equal, on_each_backend, shoot};

#[test]
fn overdraw_counts_fragments_that_pass_depth_and_clips_even_in_layers() {
    let areas = [[0, 0, 12, 8], [4, 2, 12, 8], [8, 4, 12, 8], [6, 0, 4, 16]];
    let shot = draw(Tolerance::Exact, |root| {
        root.set_debug_view(DebugView::Overdraw);
        root.scene.add(panel(Pass::unlit(), [0.0, 0.0, 5.0], 12.0, 8.0).priority(1));
        root.scene.add(panel(Pass::unlit(), [0.0, 0.0, 1.0], 12.0, 8.0));
        root.scene.add(slab(areas[1]).opacity(0.1));
        let layer = root.scene.add(Node::new().group(Group::layer()));
        root.scene.add_child(layer, slab(areas[2]))?;
        let clip = root.scene.add(slab(areas[3]).group(Group::clip_shape()));
        root.scene.add_child(clip, slab([-50, -50, 100, 100]))?;
        Ok(RenderTarget::new(24, 16)?.background(SLATE))
    });
    let picture = upwards(16, |point| {
        let count = areas.iter().filter(|&&area| is_in(area, point)).count() as u8;
        Color::from_bytes([32 * count, 16 * count, 8 * count, 255])
    });
    shot.expect(Margin::EXACT, picture);
}

#[test]
fn each_draw_has_a_colour_of_its_own_until_the_view_is_turned_off() {
    on_each_backend(|root| {
        for (i, blend) in [Blend::Alpha, Blend::Multiply, Blend::Screen, Blend::Add].into_iter().enumerate() {
            root.scene.add(Sprite::new(noise(2, 2, i as u64)).blend(blend).at(1.0 + 2.0 * i as f32, 1.0));
        }
        root.scene.add(Sprite::new(noise(2, 2, 9)).at(9.0, 1.0));
        let target = root.add_target(RenderTarget::new(10, 2)?);
        let usual = shoot(root, target)?;

        root.set_debug_view(DebugView::Batches);
        let picture = shoot(root, target)?;
        let [alpha, multiply, screen, add, last] = [0, 2, 4, 6, 8].map(|x| picture.pixel(x, 0).unwrap());
        assert_eq!((add, last), (alpha, alpha));
        assert!(alpha != multiply && multiply != screen && screen != alpha);

        root.set_debug_view(DebugView::Off);
        expect_equal(root.caps().backend, &shoot(root, target)?, &usual);
        Ok(())
    });
}
