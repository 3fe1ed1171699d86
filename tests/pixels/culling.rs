//! What is left out of a frame. The harness checks of every scene that it changes no pixel.

use fastrand::Rng;
use tercet::glam::Vec2;
use tercet::{Camera, IntoNode, Mesh, Model, Pass, RenderTarget, Sprite, SpriteFrame, Tolerance, Viewport};

use crate::harness::art::*;
use crate::harness::reference::Pose;
use crate::harness::{draw_each, on_each_backend};

#[test]
fn sprites_outside_the_view_are_counted_as_culled() {
    on_each_backend(|root| {
        let tile = block(8, 8);
        for i in 0..100 {
            root.scene.add(tile.clone().at(20.0 * (i % 10) as f32 - 44.0, 20.0 * (i / 10) as f32 - 44.0));
        }
        root.scene.add(tile.visible(false));
        root.add_target(RenderTarget::new(60, 40)?);
        let stats = root.render_one_frame()?;
        assert_eq!((stats.visible, stats.culled, stats.triangles, stats.draw_calls), (12, 88, 24, 1));
        root.set_culling(false);
        let stats = root.render_one_frame()?;
        assert_eq!((stats.visible, stats.culled), (100, 0));
        Ok(())
    });
}

#[test]
fn each_plane_of_the_frustum_culls() {
    on_each_backend(|root| {
        let cube = Model::new(&Mesh::cube(), Pass::unlit());
        let inside = [[0.0, 0.0, -5.0], [5.4, 0.0, -5.0], [0.0, 0.0, -20.4]];
        let outside = [
            [9.0, 0.0, -5.0],
            [-9.0, 0.0, -5.0],
            [0.0, 9.0, -5.0],
            [0.0, -9.0, -5.0],
            [0.0, 0.0, -0.5],
            [0.0, 0.0, -22.0],
        ];
        for position in inside.into_iter().chain(outside) {
            root.scene.add(cube.clone().at_3d(position));
        }
        let camera = root.scene.add(Camera::perspective(std::f32::consts::FRAC_PI_2).clip(2.0, 20.0));
        root.add_target(RenderTarget::new(32, 32)?.viewport(Viewport::new().camera(camera)));
        let stats = root.render_one_frame()?;
        assert_eq!((stats.visible, stats.culled, stats.triangles, stats.draw_calls), (3, 6, 36, 1));
        Ok(())
    });
}

#[test]
fn trimmed_sprites_survive_at_the_edges_of_any_camera() {
    let frame = SpriteFrame::from(chart(10, 6)).trimmed_from(Vec2::new(60.0, 40.0), Vec2::new(24.0, -16.0));
    let cameras = [
        Camera::pixels().at(-31.3, 12.7),
        Camera::pixels().at(20.0, -40.0).scaled(0.4).turned(0.5),
        Camera::pixels().at(60.0, 0.0).scaled_3d([-1.0, 1.0, 1.0]),
        Camera::orthographic(90.0).at_3d([0.0, 0.0, 5.0]),
        Pose::at(0.0, -60.0, 50.0).turned(0.2, 0.8).place(Camera::perspective(0.8)),
    ];
    let shots = draw_each(Tolerance::ThreeD, &cameras, |root, camera| {
        let mut rng = Rng::with_seed(1);
        for _ in 0..300 {
            let sprite =
                Sprite::new(&frame).flip_x(rng.bool()).flip_y(rng.bool()).anchor(rng.f32(), rng.f32());
            let (x, y) = (between(&mut rng, -120.0, 120.0), between(&mut rng, -120.0, 120.0));
            root.scene.add(sprite.at(x, y).turned(between(&mut rng, 0.0, 6.0)));
        }
        Ok(RenderTarget::new(96, 64)?.viewport(Viewport::new().camera(root.scene.add(camera.clone()))))
    });
    shots.iter().for_each(|(_, shot)| shot.expect_drawn(0.05));
}
