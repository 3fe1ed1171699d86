//! Meshes: depth, faces and clipping, against the ray caster.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use tercet::glam::{Vec3, Vec4};
use tercet::{Blend, Camera, Color, Cull, Depth, Mesh, MeshData, Model, Pass, RenderTarget, Sampler};
use tercet::{Tolerance, Viewport};

use crate::harness::art::*;
use crate::harness::reference::{Margin, Object, Pose, World};
use crate::harness::{draw_each, verify};

fn expect_as_cast(worlds: &[World]) {
    verify(Tolerance::ThreeD, Margin::subpixel(2), worlds);
}

#[test]
fn solids_that_pass_through_each_other_are_sorted_by_pixel() {
    let cube = Mesh::cube();
    let world = World::new([
        Object::lit(&cube, Pose::at(-0.5, 0.0, 0.0).turned(0.5, 0.4).scaled(1.6, 1.6, 1.6), RED),
        Object::lit(&cube, Pose::at(0.4, 0.2, 0.2).turned(1.1, -0.3).scaled(1.4, 1.4, 1.4), GREEN),
        Object::lit(&cube, Pose::at(0.0, -0.2, 0.3).turned(0.2, 0.1).scaled(5.0, 0.3, 0.9), YELLOW),
    ]);
    let cameras = [
        Camera::perspective(0.9),
        Camera::perspective(0.9).clip(0.5, f32::INFINITY),
        Camera::orthographic(3.3),
    ];
    expect_as_cast(&cameras.map(|camera| World { camera, ..world.clone() }));
}

#[test]
fn each_depth_mode_tests_and_writes_as_it_says() {
    let quad = Mesh::quad();
    let sheet = |y, yaw, color| {
        Object::unlit(&quad, Pose::at(0.0, y, 0.0).turned(yaw, 0.1).scaled(3.0, 1.5, 1.0), color)
    };
    let worlds = [Depth::Off, Depth::Test, Depth::TestAndWrite].map(|depth| {
        [Blend::Opaque, Blend::Alpha].map(|blend| {
            let middle = Object { depth, ..sheet(0.0, -0.6, Color::rgba(0.0, 1.0, 0.0, 0.6)).blended(blend) };
            World {
                prioritised: true,
                ..World::new([sheet(0.8, 0.5, RED), middle, sheet(-0.8, 0.3, YELLOW)])
            }
        })
    });
    expect_as_cast(worlds.as_flattened());
}

#[test]
fn faces_are_culled_and_lit_rightly_under_every_mirror() {
    let (cube, dome) = (Mesh::cube(), dome());
    let mirrors = [[1.0, 1.0, 1.0], [-1.0, 1.0, 1.0], [-1.0, -1.0, 1.0], [1.0, 1.0, -1.0]];
    let worlds = [Cull::Back, Cull::Front, Cull::None].map(|cull| {
        let objects = mirrors.into_iter().zip([-2.0, -0.7, 0.7, 2.0]).flat_map(|([x, y, z], across)| {
            [(&cube, 0.8), (&dome, -0.8)].map(|(mesh, up)| Object {
                cull,
                ..Object::lit(
                    mesh,
                    Pose::at(across, up, 0.0).turned(0.6, 0.5).scaled(0.9 * x, 0.9 * y, 0.9 * z),
                    YELLOW,
                )
            })
        });
        let world = World::new(objects);
        [World { eye: world.eye.scaled(-1.0, 1.0, 1.0), ..world.clone() }, world]
    });
    expect_as_cast(worlds.as_flattened());
}

#[test]
fn the_near_and_far_planes_cut_meshes() {
    let cube =
        Object::lit(&Mesh::cube(), Pose::at(0.0, 0.0, 0.0).turned(0.7, 0.5).scaled(2.2, 2.2, 2.2), YELLOW);
    let world = World::new([Object { cull: Cull::None, ..cube }]);
    let cameras = [Camera::perspective(0.9), Camera::orthographic(4.0)].map(|camera| camera.clip(2.7, 5.2));
    expect_as_cast(&cameras.map(|camera| World { camera, ..world.clone() }));
}

#[test]
fn a_floor_that_reaches_behind_the_camera_fills_the_bottom_of_the_picture() {
    let worlds = [20.0, 600.0].map(|side| {
        let pose = Pose::at(0.0, -1.0, 0.0).turned(0.3, -FRAC_PI_2).scaled(side, side, 1.0);
        World::new([Object::lit(&Mesh::quad(), pose, Color::WHITE).textured(&chart(16, 16), Sampler::LINEAR)])
    });
    verify(Tolerance::ThreeD, Margin::subpixel(3), &worlds);
}

#[test]
fn vertex_colours_are_interpolated_in_perspective() {
    let colors = [RED, GREEN, BLUE, Color::WHITE].map(Vec4::from).into();
    let mesh = Mesh::new(MeshData { colors, ..grid(1) }).unwrap();
    let pose = |x: f32| Pose::at(x, 0.0, 0.0).turned(-0.4 * x, -0.9).scaled(2.2, 3.0, 1.0);
    let tinted = Object::lit(&mesh, pose(1.3), Color::rgba(1.0, 0.6, 0.8, 0.6)).blended(Blend::Alpha);
    expect_as_cast(&[World::new([Object::unlit(&mesh, pose(-1.3), Color::WHITE), tinted])]);
}

#[test]
fn what_fails_the_alpha_test_writes_neither_colour_nor_depth() {
    let (quad, fence) = (Mesh::quad(), translucent_noise(7, 6, 1));
    let cut = |pose: Pose, cutoff| Object {
        cutoff,
        ..Object::unlit(&quad, pose.scaled(3.0, 2.5, 1.0), Color::WHITE).textured(&fence, Sampler::NEAREST)
    };
    let wall = |z, color| Object::unlit(&quad, Pose::at(z, 0.0, z).scaled(3.0, 2.0, 1.0), color);
    let objects = [
        wall(-2.0, RED),
        cut(Pose::at(-0.4, 0.0, 0.5).turned(0.4, 0.0), 0.5),
        cut(Pose::at(0.6, 0.1, 0.0), 0.9),
        wall(-0.7, GREEN),
    ];
    expect_as_cast(&[World { prioritised: true, ..World::new(objects.clone()) }, World::new(objects)]);
}

#[test]
fn a_closed_mesh_around_the_camera_covers_each_pixel_once() {
    let mut rng = Rng::with_seed(2);
    let mut rough = grid(24);
    for position in &mut rough.positions {
        *position += Vec3::new(rng.f32() - 0.5, rng.f32() - 0.5, 0.0) / 80.0;
    }
    let meshes = [Mesh::sphere(), Mesh::cube(), Mesh::new(rough).unwrap()];
    let cases: Vec<_> =
        (0..18).map(|i| (i % 3, between(&mut rng, -3.0, 3.0), between(&mut rng, -1.5, 1.5))).collect();
    let shots = draw_each(Tolerance::Exact, &cases, |root, &(mesh, yaw, pitch)| {
        let pass = Pass::unlit().color(Color::rgb(0.4, 0.0, 0.2)).blend(Blend::Add).cull(Cull::None);
        let pose = match mesh {
            2 => Pose::at(0.0, 0.0, -0.3).turned(yaw / 12.0, pitch / 6.0).scaled(4.0, 4.0, 1.0),
            _ => Pose::at(0.1, -0.05, 0.1).turned(yaw, pitch),
        };
        root.scene.add(pose.place(Model::new(&meshes[mesh], pass)));
        let camera = root.scene.add(Camera::perspective(1.2).clip(0.02, 10.0));
        Ok(RenderTarget::new(200, 140)?.viewport(Viewport::new().camera(camera)))
    });
    shots.iter().for_each(|(_, shot)| shot.expect(Margin::EXACT, |_| Vec4::new(0.4, 0.0, 0.2, 1.0)));
}

#[test]
fn instances_of_transparent_meshes_blend_from_far_to_near() {
    let cube = Mesh::cube();
    let cubes = (0..7).map(|i| {
        let pose =
            Pose::at(0.25 * i as f32 - 0.9, 0.1 * i as f32 - 0.3, 0.6 * i as f32 - 3.0).turned(i as f32, 0.4);
        let color =
            if i % 3 == 0 { Color::rgba(1.0, 0.2, 0.2, 0.6) } else { Color::rgba(0.2, 1.0, 0.4, 0.4) };
        Object::lit(&cube, pose, color).blended(Blend::Alpha)
    });
    verify(Tolerance::ThreeD, Margin::subpixel(3), &[World::new(cubes)]);
}
