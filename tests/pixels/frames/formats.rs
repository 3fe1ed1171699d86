//! Half-float and multisampled targets.

use tercet::glam::{Vec2, Vec4};
use tercet::{
    Blend, Color, Filter, FloatImage, Group, IntoNode, Node, Pass, RenderTarget, Result, Root, Scene,
};
use tercet::{Sprite, Tolerance, Viewport};

use crate::harness::art::*;
use crate::harness::reference::{Margin, is_in, topmost, upwards};
use crate::harness::{draw_each, film, on_each_backend, shoot};

/// Draws a target, and returns a plain one that shows it.
fn relayed(root: &mut Root, source: RenderTarget) -> Result<RenderTarget> {
    let (mut scene, (width, height)) = (Scene::new(), source.size());
    scene.add(Sprite::new(source.texture()).anchor(0.0, 0.0).filter(Filter::Nearest));
    root.add_target(source);
    Ok(RenderTarget::new(width, height)?.viewport(Viewport::new().scene(root.add_scene(scene))))
}

#[test]
fn half_floats_hold_more_than_one_and_less_than_a_level_through_layers_and_samples() {
    for (is_multisampled, group) in [
        (false, None),
        (true, None),
        (false, Some(Group::layer())),
        (true, Some(Group::clip_rect(9.0, 9.0, 1.0, 1.0).inverted())),
    ] {
        on_each_backend(|root| {
            let parent = root.scene.add(Node::new());
            root.scene.node_mut(parent)?.set_group(group);
            for _ in 0..3 {
                root.scene.add_child(parent, block(2, 2).blend(Blend::Add).color(RED))?;
            }
            let mut source =
                RenderTarget::new(2, 2)?.half_float().background(Color::rgb(0.0, 1.0 / 1024.0, 0.5));
            source.set_multisampled(is_multisampled);
            let mut scene = Scene::new();
            scene.add(Sprite::new(source.texture()).at(1.0, 1.0).color(Color::gray(0.2)));
            let (source, viewport) = (root.add_target(source), Viewport::new().scene(root.add_scene(scene)));
            let dimmed = root.add_target(RenderTarget::new(2, 2)?.viewport(viewport));

            let label = format!("{} {is_multisampled} {group:?}", root.caps().backend);
            assert_eq!(
                shoot(root, dimmed)?.pixels().iter().map(|pixel| pixel[0]).collect::<Vec<_>>(),
                [153; 4],
                "{label}"
            );
            assert_eq!(
                root.read::<FloatImage>(source)?.pixels,
                [[3.0, 1.0 / 1024.0, 0.5, 1.0]; 4],
                "{label}"
            );
            assert_eq!(root.read_pixels(source)?.pixels(), [[255, 0, 128, 255]; 4], "{label}");
            Ok(())
        });
    }
}

#[test]
fn a_multisampled_edge_through_pixel_centres_covers_half_of_them() {
    type Build = fn(&mut Scene) -> Result<()>;
    fn shape() -> Node {
        slab([0, 0, 5, 3]).at(1.5, 1.0)
    }
    fn within(scene: &mut Scene, parent: Node, child: Node) -> Result<()> {
        let parent = scene.add(parent);
        Ok(scene.add_child(parent, child).map(drop)?)
    }
    let builds: [Build; 4] = [
        |scene| within(scene, Node::new(), shape()),
        |scene| within(scene, Node::new(), panel(Pass::unlit(), [1.5, 1.0, 0.0], 5.0, 3.0)),
        |scene| within(scene, shape().group(Group::clip_shape()), slab([-9, -9, 30, 30])),
        |scene| within(scene, Node::new().group(Group::layer()), shape()),
    ];
    let cases: Vec<_> = builds.into_iter().flat_map(|build| [(build, false), (build, true)]).collect();
    let shots = draw_each(Tolerance::TwoD, &cases, |root, &(build, is_relayed)| {
        build(&mut root.scene)?;
        match is_relayed {
            true => relayed(root, RenderTarget::new(8, 5)?.multisampled().half_float()),
            false => Ok(RenderTarget::new(8, 5)?.multisampled()),
        }
    });
    let coverage = |point: Vec2| {
        [[1, 1, 5, 3], [2, 1, 5, 3]].iter().filter(|&&area| is_in(area, point)).count() as f32 / 2.0
    };
    for (_, shot) in shots {
        shot.expect(Margin::levels(1), upwards(5, |point| Color::gray(coverage(point))));
    }
}

#[test]
fn triangles_that_share_an_edge_leave_no_seam_among_samples() {
    let shots = draw_each(Tolerance::TwoD, &[0.3, 1.1], |root, &angle| {
        root.scene.add(Sprite::solid(60.0, 60.0).at(8.0, 8.0).turned(angle).opacity(0.6));
        Ok(RenderTarget::new(16, 16)?.multisampled())
    });
    shots.iter().for_each(|(_, shot)| shot.expect(Margin::EXACT, |_| Vec4::new(0.6, 0.6, 0.6, 1.0)));
}

#[test]
fn a_target_can_grow_and_change_its_samples_between_frames() {
    let shapes = [(2, true), (70, true), (1, false), (9, true)];
    let shots = film(Tolerance::Exact, |root| {
        root.scene.add(panel(Pass::unlit().color(GREEN), [0.0; 3], 4.0, 4.0));
        let target = root.add_target(RenderTarget::new(1, 1)?.with_depth());
        let frames = shapes.iter().map(|&(side, is_multisampled)| {
            root.target_mut(target)?.resize(side, side)?;
            root.target_mut(target)?.set_multisampled(is_multisampled);
            shoot(root, target)
        });
        frames.collect()
    });
    for (shot, (side, _)) in shots.iter().zip(shapes) {
        shot.expect(Margin::EXACT, upwards(side, |point| topmost([(is_in([0, 0, 4, 4], point), GREEN)])));
    }
}
