//! Subtrees that are drawn through a texture.

use tercet::glam::{Vec2, Vec4};
use tercet::{
    Blend, Color, Group, IntoNode, Mesh, Node, Pass, RenderTarget, Shader, Sprite, Tolerance, Viewport,
};

use super::wash;
use crate::harness::art::*;
use crate::harness::reference::{
    Margin, Object, Pose, Subject, World, blended, is_in, premultiplied, topmost, upwards,
};
use crate::harness::{draw, draw_each, film, shoot};

fn layer(opacity: f32) -> Node {
    Node::new().group(Group::layer()).opacity(opacity)
}

/// A colour in an area, and nothing outside it.
fn patch(area: [i32; 4], color: Color, point: Vec2) -> Vec4 {
    if is_in(area, point) { premultiplied(color) } else { Vec4::ZERO }
}

#[test]
fn a_layer_fades_as_one_and_joins_by_its_blend() {
    let (own, child, tint) = ([2, 2, 8, 8], [4, 4, 8, 8], Color::rgba(1.0, 0.6, 1.0, 0.6));
    let blends = [Blend::Alpha, Blend::Add, Blend::Multiply, Blend::Screen];
    let shots = draw_each(Tolerance::TwoD, &blends, |root, &blend| {
        let group = root.scene.add(slab(own).color(tint).group(Group::Layer { blend }));
        root.scene.add_child(group, slab(child).color(YELLOW))?;
        Ok(RenderTarget::new(16, 16)?.background(SLATE))
    });
    for (&blend, shot) in shots {
        let picture = upwards(16, |point| {
            let inside =
                blended(Blend::Alpha, patch(child, YELLOW, point - 2.0), patch(own, Color::WHITE, point));
            blended(blend, inside * premultiplied(tint), SLATE.into())
        });
        shot.expect(Margin::levels(1), picture);
    }
}

#[test]
fn what_is_in_a_layer_blends_in_isolation() {
    let shot = draw(Tolerance::TwoD, |root| {
        let group = root.scene.add(layer(1.0));
        root.scene.add_child(group, slab([0, 0, 4, 4]).color(YELLOW))?;
        root.scene.add_child(group, Sprite::solid(99.0, 99.0).blend(Blend::Multiply).color(RED))?;
        Ok(RenderTarget::new(8, 4)?.background(SLATE))
    });
    shot.expect(Margin::EXACT, |point| if point.x < 4.0 { RED } else { SLATE }.into());
}

#[test]
fn layers_nest_in_each_other_and_in_clips_and_hold_clips() {
    let (window, hole, spot) = ([3, 2, 20, 12], [8, 6, 4, 20], [14, 0, 20, 8]);
    let shot = draw(Tolerance::TwoD, |root| {
        let clip = root.scene.add(slab(window).group(Group::clip_shape()));
        let outer = root.scene.add_child(clip, layer(0.6).at(-3.0, -2.0))?;
        let inverted = root
            .scene
            .add_child(outer, Node::new().group(Group::clip_rect(8.0, 6.0, 4.0, 20.0).inverted()))?;
        root.scene.add_child(inverted, wash(RED))?;
        let inner = root.scene.add_child(outer, layer(0.4))?;
        root.scene.add_child(inner, slab(spot).color(BLUE))?;
        root.scene.add_child(inner, slab(spot).color(GREEN))?;
        Ok(RenderTarget::new(32, 20)?
            .background(SLATE)
            .viewport(Viewport::new().rect(0.125, 0.2, 0.875, 0.8)))
    });
    let picture = upwards(20, |point| {
        let point = point - Vec2::X * 4.0;
        let below = if is_in(hole, point) { Vec4::ZERO } else { RED.into() };
        let outer = blended(Blend::Alpha, patch(spot, GREEN, point) * 0.4, below);
        blended(Blend::Alpha, outer * if is_in(window, point) { 0.6 } else { 0.0 }, SLATE.into())
    });
    shot.expect(Margin::levels(1), picture);
}

#[test]
fn solids_in_a_layer_hide_each_other_and_then_fade() {
    let cube = |x, color| Object::lit(&Mesh::cube(), Pose::at(x, 0.3, 0.0).turned(0.6 + x, 0.4), color);
    let world = World { background: Color::TRANSPARENT, ..World::new([cube(0.3, RED), cube(0.9, GREEN)]) };
    let shot = draw(Tolerance::ThreeD, |root| {
        let target = world.stage(root)?.background(SLATE);
        let nodes: Vec<_> = root.scene.roots().collect();
        let group = root.scene.add(layer(0.6));
        nodes.into_iter().try_for_each(|node| root.scene.set_parent(node, Some(group)))?;
        Ok(target)
    });
    shot.expect_drawn(0.05);
    shot.expect(Margin::subpixel(2), |point| {
        blended(Blend::Alpha, world.color_at(point) * 0.6, SLATE.into())
    });
}

#[test]
fn a_shader_in_a_layer_sees_the_pixels_of_the_viewport() {
    let source = "fn fragment(input: Fragment) -> vec4f { return vec4f(floor(input.pixel) / 255.0, input.screen.x, 1.0); }";
    let pass = Pass::shader(&Shader::new(source).unwrap());
    let shot = draw(Tolerance::TwoD, |root| {
        let group = root.scene.add(layer(1.0));
        root.scene.add_child(group, block(10, 6).material(pass.clone()).at(7.0, 3.0))?;
        Ok(RenderTarget::new(32, 16)?.viewport(Viewport::new().rect(0.25, 0.25, 0.75, 0.75)))
    });
    shot.expect(Margin::levels(1), |point| {
        let pixel = point - Vec2::new(8.0, 4.0);
        let color = Color::rgb(pixel.x.floor() / 255.0, pixel.y.floor() / 255.0, pixel.x / 24.0);
        topmost([(is_in([7, 3, 10, 6], pixel), color)]).into()
    });
}

#[test]
fn layers_that_move_and_change_size_leave_no_trace() {
    let frames = [[0, 0, 150, 20], [40, 5, 9, 9], [-20, -5, 30, 12], [300, 0, 9, 9], [10, 2, 140, 3]];
    let shots = film(Tolerance::Exact, |root| {
        let target = root.add_target(RenderTarget::new(160, 24)?);
        let pictures = frames.iter().map(|&area| {
            root.scene = tercet::Scene::new();
            // More layers than one draw has slots for.
            for i in 0..10 {
                let group = root.scene.add(layer(1.0));
                root.scene
                    .add_child(group, slab(if i == 4 { area } else { [2 * i, 22, 1, 1] }).color(GREEN))?;
            }
            shoot(root, target)
        });
        pictures.collect()
    });
    for (shot, area) in shots.iter().zip(frames) {
        let is_dot = |point| (0..10).any(|i| i != 4 && is_in([2 * i, 22, 1, 1], point));
        shot.expect(
            Margin::EXACT,
            upwards(24, |point| topmost([(is_in(area, point) || is_dot(point), GREEN)])),
        );
    }
}
