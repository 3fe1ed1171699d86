//! Sprites and meshes with transforms far from the usual.

use tercet::glam::{Quat, Vec2, Vec3};
use tercet::{
    Camera, Color, Cull, IntoNode, Mesh, Model, Node, Pass, RenderTarget, Sprite, Tolerance, Viewport,
};

use crate::harness::art::*;
use crate::harness::reference::{Card, Flat, Margin, Object, Pose, World, rectangles};
use crate::harness::{draw_each, verify};

/// Draws a stock sprite, a shaded one and a mesh under each transform, in both views, and expects none to show.
fn expect_nothing_drawn(transforms: &[fn(Node) -> Node]) {
    let sprite = Sprite::new(noise(8, 8, 1));
    let shaded = sprite.clone().material(Pass::unlit().color(YELLOW));
    let quad = Model::new(&Mesh::quad(), Pass::unlit().cull(Cull::None));
    let cases: Vec<_> =
        transforms.iter().flat_map(|transform| [(transform, false), (transform, true)]).collect();
    let shots = draw_each(Tolerance::Exact, &cases, |root, &(transform, perspective)| {
        for content in [sprite.clone().into_node(), shaded.clone().into_node(), quad.clone().into_node()] {
            root.scene.add(transform(content.at(16.5, 16.5)));
        }
        // What shares a draw with them must survive.
        root.scene.add(block(4, 4).color(GREEN).mask(2));
        let eye = if perspective {
            Camera::perspective(1.0).sees(1).at_3d([16.0, 16.0, 30.0])
        } else {
            Camera::pixels().into_node()
        };
        let eyes = [eye, Camera::pixels().sees(if perspective { 2 } else { 0 }).into_node()];
        let viewports = eyes.map(|eye| Viewport::new().camera(root.scene.add(eye)));
        Ok(viewports.into_iter().fold(RenderTarget::new(32, 32)?, RenderTarget::viewport))
    });
    for (_, shot) in shots {
        shot.expect(Margin::EXACT, rectangles(&[([0, 28, 4, 4], GREEN)]));
    }
}

#[test]
fn what_is_far_away_draws_nothing() {
    expect_nothing_drawn(&[
        |node| node.at(40_000.0, 16.0),
        |node| node.at(16.0, -65_536.0 + 16.0),
        |node| node.at(16_777_216.0 + 16.0, 16.0).turned(0.3),
        |node| node.at(-1e20, 1e20),
        |node| node.at(f32::MAX, 16.0),
        |node| node.at_3d([16.0, 16.0, 20_000.0]),
        |node| node.at_3d([16.0, 16.0, -20_000.0]),
    ]);
}

#[test]
fn what_has_no_area_draws_nothing() {
    expect_nothing_drawn(&[
        |node| node.scaled(0.0),
        |node| node.scaled_3d([0.0, 3.0, 1.0]),
        |node| node.scaled_3d([3.0, 0.0, 1.0]).turned(0.7),
        |node| node.scaled(1e-30),
    ]);
}

#[test]
fn what_is_not_finite_draws_nothing() {
    expect_nothing_drawn(&[
        |node| node.at(f32::NAN, 16.0),
        |node| node.at_3d([16.0, 16.0, f32::NAN]),
        |node| node.at(16.0, f32::INFINITY),
        |node| node.scaled(f32::NAN),
        |node| node.scaled(f32::INFINITY),
        |node| node.scaled_3d([f32::NEG_INFINITY, 1.0, 1.0]),
        |node| node.rotated(Quat::NAN),
    ]);
}

#[test]
fn enormous_sprites_show_the_right_texels() {
    let card = Card::new(&noise(4, 4, 2)).nearest().at(70.0, 30.0);
    // Four texels meet in the picture. The larger sprites reach beyond any guard band.
    let scaled = [100.0, 5_000.0, 30_000.0].map(|scale| Card { scale: Vec2::splat(scale), ..card.clone() });
    let thin = Card { scale: Vec2::new(20_000.0, 3.0), ..card.clone() };
    let flats =
        scaled.into_iter().chain([thin]).flat_map(|card| Flat::new(140, 70, SLATE, [card]).and_shaded());
    verify(Tolerance::Exact, Margin::EXACT, &flats.collect::<Vec<_>>());
}

#[test]
fn what_is_vastly_larger_than_the_view_fills_it() {
    let cases = [1e3, 1e5, 1e7].map(|scale| [0.0, 0.5].map(|angle| [0, 1].map(|kind| (scale, angle, kind))));
    let shots =
        draw_each(Tolerance::Exact, cases.as_flattened().as_flattened(), |root, &(scale, angle, kind)| {
            let contents = [
                block(2, 2).anchor(0.5, 0.5).into_node(),
                Model::new(&Mesh::quad(), Pass::unlit()).into_node(),
            ];
            let center = Vec3::new(0.1, 0.2, 0.0) * scale;
            root.scene.add(contents[kind].clone().at_3d(center).scaled(scale).turned(angle).color(GREEN));
            Ok(RenderTarget::new(140, 70)?)
        });
    shots.iter().for_each(|(_, shot)| shot.expect(Margin::EXACT, |_| GREEN.into()));
}

#[test]
fn sprites_under_perspective_are_textured_in_perspective_from_both_sides() {
    let texture = chart(16, 16);
    let sprite = |pose: Pose| Object::sprite(&texture, pose.scaled(1.6, 1.6, 1.0), false);
    let poses = [
        Pose::at(-1.8, 0.2, 0.0).turned(1.0, 0.2),
        Pose::at(0.0, 0.1, -1.0),
        Pose::at(1.7, 0.0, 0.0).turned(2.6, -0.8),
    ];
    verify(Tolerance::ThreeD, Margin::subpixel(3), &[World::new(poses.map(sprite))]);
}

#[test]
fn sprites_are_cut_by_the_near_and_far_planes() {
    let texture = chart(16, 16);
    let worlds = [false, true].map(|in_world| {
        let floor = Object::sprite(
            &texture,
            Pose::at(0.0, -0.5, 0.0).turned(0.2, -1.5).scaled(4.0, 20.0, 1.0),
            in_world,
        );
        [(0.1, 100.0), (2.0, 7.0)].map(|(near, far)| World {
            camera: Camera::perspective(0.9).clip(near, far),
            ..World::new([floor.clone()])
        })
    });
    verify(Tolerance::ThreeD, Margin::subpixel(3), worlds.as_flattened());
}

#[test]
fn only_sprites_in_the_world_are_hidden_by_solids() {
    let texture = translucent_noise(8, 8, 3);
    let cube = Object::lit(
        &Mesh::cube(),
        Pose::at(0.0, 0.0, 0.0).turned(0.6, 0.4).scaled(1.5, 1.5, 1.5),
        Color::WHITE,
    );
    let sprite =
        |x, z, in_world| Object::sprite(&texture, Pose::at(x, 0.1, z).scaled(1.8, 1.8, 1.0), in_world);
    let world =
        World::new([cube, sprite(-1.3, -1.0, true), sprite(-0.7, 0.6, true), sprite(1.2, -1.5, false)]);
    verify(Tolerance::ThreeD, Margin::subpixel(3), &[world]);
}
