//! What children take from their parents.

use tercet::glam::{Quat, Vec2};
use tercet::{Blend, Color, IntoNode, Node, Pass, RenderTarget, Tolerance};

use crate::harness::art::*;
use crate::harness::draw;
use crate::harness::reference::{Card, Margin, rectangles};

#[test]
fn transforms_multiply_in_full_and_so_can_shear() {
    let card = Card::new(&chart(16, 12));
    let chain = [
        Card { scale: Vec2::new(2.5, 0.8), angle: 0.2, ..card.clone().at(40.0, 30.0) },
        Card { angle: 0.8, ..card.clone().at(14.0, 12.0) },
        Card { scale: Vec2::new(-1.0, 1.4), angle: -0.3, ..card.clone().at(20.0, 3.0) },
    ];
    let shot = draw(Tolerance::TwoD, |root| {
        let top = root.scene.add(chain[0].node());
        chain[1..].iter().try_fold(top, |parent, card| root.scene.add_child(parent, card.node()))?;
        Ok(RenderTarget::new(144, 96)?.background(SLATE))
    });
    shot.expect(Margin::subpixel(3), |point| {
        let start = (SLATE.into(), Vec2::new(point.x, 96.0 - point.y));
        let (color, _) = chain.iter().fold(start, |(below, point), card| {
            (card.over(below, point), card.transform().inverse().transform_point2(point))
        });
        color
    });
}

#[test]
fn colour_and_opacity_multiply_down_the_tree() {
    let colors =
        [Color::rgba(1.0, 0.8, 0.6, 0.8), Color::rgba(0.5, 1.0, 0.9, 0.9), Color::rgba(0.9, 0.7, 1.0, 0.5)];
    let shot = draw(Tolerance::TwoD, |root| {
        let top = root.scene.add(block(2, 2).color(colors[0]));
        let group = root.scene.add_child(top, Node::new().color(colors[1]))?;
        root.scene.add_child(group, block(2, 2).at(2.0, 0.0).color(colors[2]))?;
        root.scene.add_child(
            group,
            panel(Pass::unlit().color(colors[2]).blend(Blend::Alpha), [4.0, 0.0, 0.0], 2.0, 2.0),
        )?;
        root.scene.add_child(group, panel(Pass::unlit(), [6.0, 0.0, 0.0], 2.0, 2.0))?;
        Ok(RenderTarget::new(8, 2)?)
    });
    let [a, b, c] = colors;
    let expected = [([0, 0, 2, 2], a), ([2, 0, 4, 2], a * b * c), ([6, 0, 2, 2], Color { a: 1.0, ..a * b })];
    shot.expect(Margin::levels(1), rectangles(&expected));
}

#[test]
fn a_hidden_node_hides_all_below_it() {
    let shot = draw(Tolerance::Exact, |root| {
        let shown = root.scene.add(block(1, 1));
        let hidden = root.scene.add_child(shown, block(1, 1).at(1.0, 0.0).visible(false))?;
        root.scene.add_child(hidden, block(1, 1).at(1.0, 0.0).global_z(1.0))?;
        root.scene.add_child(shown, block(1, 1).at(3.0, 0.0))?;
        Ok(RenderTarget::new(4, 1)?)
    });
    shot.expect(Margin::EXACT, rectangles(&[([0, 0, 1, 1], Color::WHITE), ([3, 0, 1, 1], Color::WHITE)]));
}

#[test]
fn a_very_deep_tree_is_drawn() {
    let shot = draw(Tolerance::Exact, |root| {
        let top = root.scene.add(Node::new());
        let last = (0..20_480)
            .try_fold(top, |parent, _| root.scene.add_child(parent, Node::new().at(1.0 / 4096.0, 0.0)))?;
        root.scene.add_child(last, block(2, 1).color(GREEN))?;
        Ok(RenderTarget::new(8, 1)?)
    });
    shot.expect(Margin::EXACT, rectangles(&[([5, 0, 2, 1], GREEN)]));
}

#[test]
fn a_rotation_of_any_length_only_turns() {
    let mut scene = tercet::Scene::new();
    let node = scene.add(Node::new().rotated(Quat::from_xyzw(0.0, 0.0, 2.0, 0.0)));
    assert_eq!(scene.node(node).unwrap().rotation(), Quat::from_xyzw(0.0, 0.0, 1.0, 0.0));
    scene.node_mut(node).unwrap().set_rotation(Quat::from_xyzw(0.0, 0.0, 0.0, 0.0));
    assert_eq!(scene.node(node).unwrap().rotation(), Quat::IDENTITY);
}
