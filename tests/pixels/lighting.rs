//! The `phong` material, against the ray caster.

use tercet::{
    Blend, Camera, Color, IntoNode, Light, Mesh, Node, Pass, RenderTarget, Sampler, Tolerance, Wrap,
};

use crate::harness::art::*;
use crate::harness::reference::{Margin, Object, Pose, World, rectangles};
use crate::harness::{draw, verify};

const WARM: Color = Color::rgb(1.0, 0.7, 0.4);
const COLD: Color = Color::rgb(0.3, 0.6, 1.0);

/// A wall, a dome and a cube under each set of lights.
fn expect_lit(dress: impl Fn(Object) -> Object, sets: &[&[(Light, Pose)]]) {
    let objects = [
        Object::lit(&Mesh::quad(), Pose::at(0.0, 0.0, -1.0).scaled(6.5, 4.2, 1.0), Color::WHITE),
        Object::lit(&dome(), Pose::at(-1.1, 0.0, 0.0).scaled(1.8, 1.8, 1.8), Color::rgb(0.8, 1.0, 0.6)),
        Object::lit(&Mesh::cube(), Pose::at(1.2, 0.0, 0.3).turned(0.6, 0.5), Color::rgb(1.0, 0.6, 0.8)),
    ];
    let world = World { ambient: Color::rgb(0.1, 0.15, 0.2), ..World::new(objects.map(dress)) };
    let worlds = sets.iter().flat_map(|lights| {
        [world.camera, Camera::orthographic(4.4)].map(|camera| World {
            camera,
            lights: lights.to_vec(),
            ..world.clone()
        })
    });
    verify(Tolerance::ThreeD, Margin::subpixel(2), &worlds.collect::<Vec<_>>());
}

fn sun() -> (Light, Pose) {
    (Light::directional(WARM).intensity(0.7), Pose::at(5.0, 5.0, 5.0).turned(0.7, -0.4))
}

fn lamp() -> (Light, Pose) {
    (Light::point(COLD).range(3.0), Pose::at(-0.2, 0.8, 1.0))
}

fn spot() -> (Light, Pose) {
    (Light::spot(Color::WHITE, 0.2, 0.45).range(8.0), Pose::at(1.0, -0.5, 3.0).turned(0.3, 0.1))
}

#[test]
fn a_white_surface_that_faces_a_light_takes_its_colour_and_hidden_lights_are_off() {
    let shot = draw(Tolerance::Exact, |root| {
        root.scene.ambient = Color::BLACK;
        root.scene.add(Light::directional(SLATE).color(RED));
        let hidden = root.scene.add(Node::new().visible(false));
        root.scene.add_child(hidden, Light::directional(Color::WHITE))?;
        root.scene.add(panel(Pass::phong(), [0.0; 3], 4.0, 4.0));
        Ok(RenderTarget::new(4, 4)?)
    });
    shot.expect(Margin::EXACT, rectangles(&[([0, 0, 4, 4], SLATE)]));
}

#[test]
fn each_kind_of_light_follows_its_formula() {
    let endless = (Light::point(WARM).intensity(2.0), Pose::at(3.0, 1.0, 0.5));
    expect_lit(|object| object, &[&[], &[sun()], &[lamp()], &[endless], &[spot()], &[lamp(), sun(), spot()]]);
}

#[test]
fn the_highlight_follows_blinn() {
    for shininess in [1.0, 40.0] {
        expect_lit(
            |object| Object { highlight: Some((Color::gray(0.6), shininess)), ..object },
            &[&[sun(), lamp(), spot()]],
        );
    }
}

#[test]
fn light_multiplies_the_texture_and_alpha_thins_the_result() {
    let texture = chart(8, 8);
    let dress = |object: Object| {
        let blend = if object.pose.position.z < 0.0 { Blend::Opaque } else { Blend::Alpha };
        let thin =
            Object { color: Color { a: 0.6, ..object.color }, highlight: Some((WARM, 12.0)), ..object };
        thin.blended(blend).textured(&texture, Sampler::NEAREST.wrapping(Wrap::Clamp))
    };
    expect_lit(dress, &[&[sun(), lamp()]]);
}

#[test]
fn many_lights_add_up_even_from_outside_the_view() {
    let ring = (0..40).map(|i| {
        let (sin, cos) = (i as f32 * 0.157).sin_cos();
        let light =
            Light::point(if i % 2 == 0 { WARM } else { COLD }).intensity(0.12).range(2.0 + (i % 3) as f32);
        (light, Pose::at(4.5 * cos, 2.5 * sin, 0.5))
    });
    expect_lit(|object| object, &[&ring.collect::<Vec<_>>()]);
}

#[test]
fn normals_stay_normal_under_any_scale() {
    let dome = dome();
    let stretched = [(-1.9, [1.0, 3.0, 0.3]), (-0.3, [1.5, 0.8, 4.0]), (1.6, [-2.0, 1.5, 1.0])];
    let objects = stretched.map(|(across, [x, y, z])| {
        Object::lit(&dome, Pose::at(across, 0.0, 0.0).turned(0.3, 0.2).scaled(x, y, z), Color::WHITE)
    });
    let resized = [1.0, 1e-3, 1e3].map(|factor| {
        let objects = objects.clone().map(|object| {
            let Pose { position, rotation, scale } = object.pose;
            Object { pose: Pose { position: position * factor, rotation, scale: scale * factor }, ..object }
        });
        let camera = Camera::perspective(0.9).clip(factor, 10.0 * factor);
        World { camera, eye: Pose::at(0.0, 0.0, 4.0 * factor), ..World::new(objects) }
    });
    verify(Tolerance::ThreeD, Margin::subpixel(2), &resized);
}
