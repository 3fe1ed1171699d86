//! Which targets and viewports an update draws, and what they see of each other.

use tercet::{
    Color, EngineError, Filter, IntoNode, Mesh, Model, Pass, RenderTarget, Scene, Sprite, TargetListener,
};
use tercet::{Tolerance, Viewport};

use crate::harness::art::*;
use crate::harness::reference::{Margin, rectangles};
use crate::harness::{film, on_each_backend, on_one_backend, shoot};

/// Any target listener makes each viewport go to the backend by itself.
struct Silent;

impl TargetListener for Silent {}

fn shown(target: &RenderTarget) -> Sprite {
    Sprite::new(target.texture()).anchor(0.0, 0.0).filter(Filter::Nearest)
}

#[test]
fn targets_in_a_cycle_see_each_others_previous_frame() {
    for is_heard in [false, true] {
        let shots = film(Tolerance::Exact, |root| {
            is_heard.then(|| root.add_target_listener(Silent));
            let pair = [RenderTarget::new(4, 1)?, RenderTarget::new(4, 1)?];
            let scenes = [(1, RED), (0, GREEN)].map(|(other, color)| {
                let mut scene = Scene::new();
                scene.add(shown(&pair[other]).at(1.0, 0.0));
                scene.add(block(1, 1).color(color));
                root.add_scene(scene)
            });
            let targets = pair
                .into_iter()
                .zip(scenes)
                .map(|(target, scene)| target.viewport(Viewport::new().scene(scene)));
            let targets: Vec<_> = targets.map(|target| root.add_target(target)).collect();
            (0..3).map(|_| shoot(root, targets[1])).collect()
        });
        let trail = [([0, 0, 1, 1], GREEN), ([1, 0, 1, 1], RED), ([2, 0, 1, 1], GREEN)];
        for (frame, shot) in shots.iter().enumerate() {
            shot.expect(Margin::EXACT, rectangles(&trail[..=frame]));
        }
    }
}

#[test]
fn a_later_viewport_that_shows_its_own_target_sees_the_previous_frame() {
    for is_heard in [false, true] {
        let shots = film(Tolerance::Exact, |root| {
            is_heard.then(|| root.add_target_listener(Silent));
            let target =
                RenderTarget::new(2, 1)?.viewport(Viewport::new().mask(1)).viewport(Viewport::new().mask(2));
            let dot = root.scene.add(block(1, 1));
            root.scene.add(shown(&target).at(1.0, 0.0).mask(2));
            let target = root.add_target(target);
            let frames = [RED, GREEN].into_iter().map(|color| {
                root.scene.node_mut(dot)?.set_color(color);
                shoot(root, target)
            });
            frames.collect()
        });
        shots[1].expect(Margin::EXACT, rectangles(&[([0, 0, 1, 1], GREEN), ([1, 0, 1, 1], RED)]));
    }
}

#[test]
fn a_manual_target_is_drawn_only_on_request_and_an_inactive_one_never() {
    on_each_backend(|root| {
        let dot = root.scene.add(block(1, 1).color(RED));
        let target = root.add_target(RenderTarget::new(1, 1)?.manual());
        assert_eq!(shoot(root, target)?.pixels(), [[0; 4]]);
        assert_eq!(root.update_target(target)?.draw_calls, 1);
        root.scene.node_mut(dot)?.set_color(GREEN);
        assert_eq!(shoot(root, target)?.pixels(), [RED.to_bytes()]);
        root.target_mut(target)?.active = false;
        assert_eq!(root.update_target(target)?.draw_calls, 0);
        root.target_mut(target)?.active = true;
        root.update_target(target)?;
        assert_eq!(root.read_pixels(target)?.pixels(), [GREEN.to_bytes()]);
        assert_eq!(root.target(target)?.stats().frames, 2);
        Ok(())
    });
}

#[test]
fn a_manual_viewport_keeps_its_picture_between_requests() {
    on_each_backend(|root| {
        let dot = root.scene.add(block(1, 1).color(RED).opacity(0.2));
        let [left, right] = [0.0, 0.5].map(|x| Viewport::new().rect(x, 0.0, 0.5, 1.0));
        let target = root.add_target(RenderTarget::new(2, 1)?.viewport(left).viewport(right.manual()));
        let (black, red, green) = ([0, 0, 0, 255], [51, 0, 0, 255], [0, 51, 0, 255]);
        assert_eq!(shoot(root, target)?.pixels(), [red, black]);
        root.update_viewport(target, 1)?;
        root.scene.node_mut(dot)?.set_color(Color { a: 0.2, ..GREEN });
        assert_eq!(shoot(root, target)?.pixels(), [green, red]);
        root.update_viewport(target, 1)?;
        assert_eq!(root.read_pixels(target)?.pixels(), [green, green]);
        assert_eq!(root.update_viewport(target, 2), Err(EngineError::NoViewport(2)));
        Ok(())
    });
}

#[test]
fn frames_do_not_pile_up_beneath_a_manual_viewport() {
    on_each_backend(|root| {
        root.scene.add(block(2, 1).color(RED).opacity(0.2).mask(1));
        root.scene.add(block(1, 1).color(GREEN).mask(2));
        let inset = Viewport::new().rect(0.5, 0.0, 0.5, 1.0).mask(2).manual();
        let target =
            root.add_target(RenderTarget::new(2, 1)?.viewport(Viewport::new().mask(1)).viewport(inset));
        root.render_one_frame()?;
        root.update_viewport(target, 1)?;
        assert_eq!(root.read_pixels(target)?.pixels(), [[51, 0, 0, 255], GREEN.to_bytes()]);
        for _ in 0..2 {
            assert_eq!(shoot(root, target)?.pixels(), [[51, 0, 0, 255]; 2]);
        }
        Ok(())
    });
}

#[test]
fn a_target_with_no_background_builds_on_its_last_picture_until_it_is_resized() {
    on_each_backend(|root| {
        root.scene.add(block(9, 9).blend(tercet::Blend::Add).color(RED).opacity(0.2));
        let target = root.add_target(RenderTarget::new(1, 1)?);
        root.target_mut(target)?.background = None;
        for red in [51, 102, 153] {
            assert_eq!(shoot(root, target)?.pixels(), [[red, 0, 0, 0]]);
        }
        root.target_mut(target)?.resize(2, 1)?;
        assert_eq!(shoot(root, target)?.pixels(), [[51, 0, 0, 0]; 2]);
        Ok(())
    });
}

#[test]
fn each_target_counts_its_own_work() {
    on_one_backend(|root| {
        for x in [0.0, 10.0, 20.0] {
            root.scene.add(block(2, 2).at(x, 0.0));
        }
        root.scene.add(Model::new(&Mesh::cube(), Pass::unlit()).at(21.0, 1.0));
        let [narrow, wide] =
            [8, 32].map(|width| root.add_target(RenderTarget::new(width, 4).unwrap().with_depth()));
        for is_heard in [false, true] {
            is_heard.then(|| root.add_target_listener(Silent));
            let total = root.render_one_frame()?;
            let [narrow, wide] = [narrow, wide].map(|target| root.target(target).unwrap().stats().work);
            let counts = [narrow, wide, total]
                .map(|work| (work.draw_calls, work.triangles, work.visible, work.culled));
            assert_eq!(counts, [(1, 2, 1, 3), (2, 18, 4, 0), (3, 20, 5, 3)]);
            assert_eq!(narrow.uploaded_bytes + wide.uploaded_bytes, total.uploaded_bytes);
            assert!(is_heard || (narrow.uploaded_bytes > 0 && wide.uploaded_bytes > 0));
        }
        let stats = root.target(wide)?.stats();
        assert_eq!((stats.frames, stats.best_frame_time), (2, stats.worst_frame_time));
        Ok(())
    });
}
