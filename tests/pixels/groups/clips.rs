//! Clips by rectangles, shapes and alpha.

use tercet::glam::{Affine2, Vec2};
use tercet::{Color, EngineError, Filter, Group, IntoNode, Mesh, Model, Node, Pass, Primitive, RenderTarget};
use tercet::{Sprite, Tolerance, Vertex, Viewport};

use super::wash;
use crate::harness::art::*;
use crate::harness::reference::{Margin, is_in, topmost, upwards};
use crate::harness::{draw, draw_each, expect_equal, on_each_backend, on_one_backend, shoot};

/// The ways to clip to one rectangle.
#[derive(Clone, Copy)]
enum By {
    Rect,
    Sprite,
    Mesh,
    Renderable,
}

impl By {
    const ALL: [Self; 4] = [Self::Rect, Self::Sprite, Self::Mesh, Self::Renderable];

    /// The node stays at its parent's origin.
    fn clip(self, area: [i32; 4], inverted: bool) -> Node {
        let [x, y, width, height] = area.map(|number| number as f32);
        let corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height]];
        let (node, group) = match self {
            Self::Rect => (Node::new(), Group::clip_rect(x, y, width, height)),
            Self::Sprite => (
                Sprite::solid(width, height).anchor(-x / width, -y / height).into_node(),
                Group::clip_shape(),
            ),
            Self::Mesh => {
                let positions = corners.map(|[x, y]| [x, y, 0.0].into()).into();
                let data =
                    tercet::MeshData { positions, indices: vec![0, 1, 2, 0, 2, 3], ..Default::default() };
                (Model::new(&Mesh::new(data).unwrap(), Pass::unlit()).into_node(), Group::clip_shape())
            }
            Self::Renderable => {
                let corners = corners.map(|[x, y]| Vertex::new(x, y));
                let fan = submitting(move |commands| {
                    commands.primitive(&block(1, 1), Primitive::TriangleFan, &corners)
                });
                (fan.into_node(), Group::clip_shape())
            }
        };
        node.group(if inverted { group.inverted() } else { group })
    }
}

fn kinds() -> Vec<(By, bool)> {
    By::ALL.into_iter().flat_map(|by| [(by, false), (by, true)]).collect()
}

#[test]
fn nested_clips_intersect_and_later_siblings_get_the_outer_one_back() {
    let (outer, inner, after, last) = ([2, 2, 16, 8], [8, 4, 16, 16], [0, 8, 32, 4], [0, 0, 4, 4]);
    let cases: Vec<_> = kinds().into_iter().flat_map(|a| kinds().into_iter().map(move |b| (a, b))).collect();
    let shots = draw_each(Tolerance::Exact, &cases, |root, &(a, b)| {
        let parent = root.scene.add(a.0.clip(outer, a.1));
        root.scene.add_child(parent, wash(RED))?;
        let child = root.scene.add_child(parent, b.0.clip(inner, b.1))?;
        root.scene.add_child(child, wash(GREEN))?;
        let off_screen = root.scene.add_child(parent, b.0.clip([64, 0, 8, 8], false))?;
        root.scene.add_child(off_screen, wash(Color::WHITE))?;
        root.scene.add_child(parent, slab(after).color(BLUE))?;
        root.scene.add(slab(last).color(YELLOW));
        Ok(RenderTarget::new(28, 16)?)
    });
    for (&(a, b), shot) in shots {
        let picture = upwards(16, |point| {
            let (in_outer, in_inner) = (is_in(outer, point) != a.1, is_in(inner, point) != b.1);
            let in_after = in_outer && is_in(after, point);
            topmost([
                (in_outer, RED),
                (in_outer && in_inner, GREEN),
                (in_after, BLUE),
                (is_in(last, point), YELLOW),
            ])
        });
        shot.expect(Margin::EXACT, picture);
    }
}

#[test]
fn nothing_lets_a_descendant_out() {
    let area = [4, 2, 8, 8];
    let shots = draw_each(Tolerance::Exact, &By::ALL, |root, by| {
        let clip = root.scene.add(by.clip(area, false));
        let middle = root.scene.add_child(clip, Node::new())?;
        root.scene.add_child(middle, slab([0, 0, 8, 99]).color(GREEN).global_z(5.0).queue(200))?;
        root.scene.add_child(middle, wash(RED).global_z(-5.0).priority(0))?;
        root.scene.add_child(middle, panel(Pass::unlit().color(BLUE), [0.0; 3], 99.0, 4.0))?;
        root.scene.add(slab([0, 8, 99, 1]).color(YELLOW));
        Ok(RenderTarget::new(16, 12)?)
    });
    for (_, shot) in shots {
        let picture = upwards(12, |point| {
            let inside = is_in(area, point);
            let over = is_in([0, 8, 99, 1], point);
            topmost([
                (inside, RED),
                (inside && point.y < 4.0, BLUE),
                (inside && point.x < 8.0, GREEN),
                (over, YELLOW),
            ])
        });
        shot.expect(Margin::EXACT, picture);
    }
}

#[test]
fn clips_follow_their_transform_in_an_offset_viewport() {
    let area = [-8, -4, 16, 8];
    let poses = [(0.0, 1.3), (0.5, 1.0), (std::f32::consts::FRAC_PI_2, -1.1)];
    let cases: Vec<_> = kinds().into_iter().flat_map(|kind| poses.map(|pose| (kind, pose))).collect();
    let shots = draw_each(Tolerance::ThreeD, &cases, |root, &((by, inverted), (angle, scale))| {
        let clip =
            root.scene.add(by.clip(area, inverted).at(15.3, 12.2).turned(angle).scaled_3d([scale, 1.0, 1.0]));
        root.scene.add_child(clip, wash(GREEN))?;
        Ok(RenderTarget::new(40, 32)?.viewport(Viewport::new().rect(0.2, 0.25, 0.8, 0.75)))
    });
    for (&((_, inverted), (angle, scale)), shot) in shots {
        let to_clip =
            Affine2::from_scale_angle_translation(Vec2::new(scale, 1.0), angle, Vec2::new(23.3, 12.2))
                .inverse();
        let is_shown =
            |point| is_in([8, 0, 32, 24], point) && is_in(area, to_clip.transform_point2(point)) != inverted;
        shot.expect(Margin::subpixel(0), upwards(32, |point| topmost([(is_shown(point), GREEN)])));
    }
}

#[test]
fn a_rectangle_with_edges_on_pixel_centres_clips_what_a_sprite_would_cover() {
    let shots = draw_each(Tolerance::Exact, &[By::Rect, By::Sprite], |root, by| {
        let clip = root.scene.add(by.clip([0, 0, 4, 3], false).at(1.5, 2.5));
        root.scene.add_child(clip, wash(GREEN))?;
        Ok(RenderTarget::new(8, 8)?)
    });
    for (_, shot) in shots {
        shot.expect(Margin::EXACT, upwards(8, |point| topmost([(is_in([1, 3, 4, 3], point), GREEN)])));
    }
}

#[test]
fn a_sprite_clips_by_its_own_alpha_and_not_by_its_opacity() {
    let ramp = texture(16, 2, |x, _| [255, 0, 0, 17 * x as u8]);
    let cases = [(0.5, false), (0.5, true), (0.1, false), (0.0, false), (1.0, false)];
    let shots = draw_each(Tolerance::Exact, &cases, |root, &(alpha_threshold, inverted)| {
        let shape = Sprite::new(&ramp).anchor(0.0, 0.0).filter(Filter::Nearest).opacity(0.2);
        let clip = root.scene.add(shape.group(Group::ClipShape { alpha_threshold, inverted }));
        root.scene.add_child(clip, wash(GREEN))?;
        Ok(RenderTarget::new(18, 2)?)
    });
    for (&(threshold, inverted), shot) in shots {
        let is_shown = |x: f32| (x < 16.0 && x.floor() / 15.0 >= threshold) != inverted;
        shot.expect(Margin::EXACT, |point| topmost([(is_shown(point.x), Color::rgb(0.0, 0.2, 0.0))]).into());
    }
}

#[test]
fn clips_side_by_side_share_their_draws() {
    on_each_backend(|root| {
        let disc = texture(8, 8, |x, y| [255, 255, 255, if (x + y) % 3 == 0 { 0 } else { 255 }]);
        for i in 0..40 {
            let at = (6.0 + (i % 8 * 12) as f32, 6.0 + (i / 8 * 12) as f32);
            let clip = root.scene.add(Sprite::new(&disc).group(Group::clip_shape()).at(at.0, at.1));
            root.scene.add_child(clip, Sprite::new(noise(10, 10, i)))?;
        }
        let target = root.add_target(RenderTarget::new(96, 60)?);
        assert_eq!(root.render_one_frame()?.draw_calls, 3);
        let shared = root.read_pixels(target)?;
        root.set_batching(tercet::Batching::Off);
        assert_eq!(root.render_one_frame()?.draw_calls, 120);
        expect_equal(root.caps().backend, &shared, &root.read_pixels(target)?);
        Ok(())
    });
}

#[test]
fn an_upright_rectangle_costs_no_draw_and_an_empty_one_draws_nothing() {
    on_one_backend(|root| {
        let clip = root.scene.add(Node::new());
        root.scene.add_child(clip, wash(GREEN))?;
        let target = root.add_target(RenderTarget::new(4, 4)?);
        for (width, draws, shown) in [(2.0, 1, 8), (0.0, 0, 0), (-2.0, 0, 0)] {
            root.scene.node_mut(clip)?.set_group(Some(Group::clip_rect(2.0, 0.0, width, 4.0)));
            assert_eq!(root.render_one_frame()?.draw_calls, draws);
            assert_eq!(
                root.read_pixels(target)?.pixels().iter().filter(|pixel| pixel[1] == 255).count(),
                shown
            );
        }
        Ok(())
    });
}

#[test]
fn shapes_nest_as_deep_as_groups_may() {
    let shot = draw(Tolerance::Exact, |root| {
        let mut parent = root.scene.add(Node::new());
        for left in 0..Group::MAX_DEPTH as i32 {
            parent = root.scene.add_child(parent, By::Renderable.clip([left, 0, 200, 2], false))?;
        }
        root.scene.add_child(parent, wash(GREEN))?;
        Ok(RenderTarget::new(140, 2)?)
    });
    shot.expect(Margin::EXACT, |point| topmost([(point.x > 127.0, GREEN)]).into());
}

#[test]
fn deeper_groups_are_an_error_and_the_next_frame_draws() {
    on_one_backend(|root| {
        let mut parent = root.scene.add(block(1, 1).color(GREEN));
        for _ in 0..=Group::MAX_DEPTH {
            parent = root.scene.add_child(parent, By::Rect.clip([0, 0, 9, 9], false))?;
        }
        let target = root.add_target(RenderTarget::new(1, 1)?);
        assert!(matches!(root.render_one_frame(), Err(EngineError::Limit { what: "nested groups", .. })));
        root.scene.remove(parent)?;
        assert_eq!(shoot(root, target)?.pixels(), [GREEN.to_bytes()]);
        Ok(())
    });
}
