//! Small textures share pages, and that never shows.

use fastrand::Rng;
use tercet::glam::Vec2;
use tercet::{IntoNode, RenderTarget, Scene, Sprite, Tolerance};

use crate::harness::art::*;
use crate::harness::reference::{Card, Flat, Margin, Subject};
use crate::harness::{expect_equal, film, on_each_backend, shoot};

#[test]
fn textures_that_come_and_go_keep_their_own_texels_and_show_no_neighbour() {
    let mut rng = Rng::with_seed(5);
    let card = move || {
        let (width, height) = (rng.u32(1..9), rng.u32(1..9));
        Card { scale: Vec2::splat(1.5), ..Card::new(&noise(width, height, rng.u64(..))) }
    };
    // The textures are made anew on each run, so that they are really dropped.
    let generations = move || {
        let mut card = card.clone();
        let mut cards: Vec<_> = (0..32).map(|_| card()).collect();
        (0..6).map(move |frame| {
            cards.iter_mut().skip(frame % 3).step_by(2).for_each(|old| *old = card());
            Flat::table(16, SLATE, cards.clone())
        })
    };
    let shots = film(Tolerance::TwoD, |root| {
        let target = root.add_target(RenderTarget::new(128, 64)?.background(SLATE));
        let frames = generations().map(|flat| {
            root.scene = Scene::new();
            flat.stage(root)?;
            root.render_one_frame()?;
            shoot(root, target)
        });
        frames.collect()
    });
    for (shot, flat) in shots.iter().zip(generations()) {
        shot.expect(Margin::subpixel(3), |point| flat.color_at(point));
    }
}

#[test]
fn a_texture_looks_the_same_wherever_it_is_packed() {
    on_each_backend(|root| {
        let target = root.add_target(RenderTarget::new(64, 64)?);
        let mut first = None;
        // These fill pages of each size, out of sight beneath a cover.
        for (fillers, side) in [(0, 1), (3, 37), (6, 250), (30, 255)] {
            root.scene = Scene::new();
            (0..fillers).for_each(|_| _ = root.scene.add(Sprite::new(texture(side, side, |_, _| [255; 4]))));
            root.scene.add(slab([0, 0, 64, 64]).color(SLATE));
            root.scene.add(Sprite::new(translucent_noise(23, 17, 1)).at(31.3, 32.1).turned(0.4).scaled(1.9));
            assert_eq!(root.render_one_frame()?.draw_calls, 1);
            let picture = root.read_pixels(target)?;
            let label = format!("{}-after-{fillers}", root.caps().backend);
            expect_equal(label, &picture, first.get_or_insert(picture.clone()));
        }
        Ok(())
    });
}
