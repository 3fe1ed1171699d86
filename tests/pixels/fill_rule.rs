//! Which way up pictures are, and who gets a pixel whose centre is on an edge.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use tercet::glam::{BVec2, Vec2};
use tercet::{Blend, Camera, Color, IntoNode, Pass, Rect, RenderTarget, Sampler, Sprite, SpriteFrame};
use tercet::{Tolerance, Viewport};

use crate::harness::art::*;
use crate::harness::reference::{Card, Flat, Margin, rectangles};
use crate::harness::{draw, draw_each, verify};

#[test]
fn the_origin_is_at_the_bottom_left_and_textures_are_upright() {
    let colors = [RED, GREEN, BLUE, YELLOW];
    let corners = texture(2, 2, |x, y| colors[(2 * y + x) as usize].to_bytes());
    let shot = draw(Tolerance::Exact, |root| {
        root.scene.add(Sprite::new(&corners).anchor(0.0, 0.0).at(1.0, 2.0));
        root.scene.add(panel(
            Pass::unlit().texture_with(&corners, Sampler::NEAREST),
            [5.0, 2.0, 0.0],
            2.0,
            2.0,
        ));
        Ok(RenderTarget::new(9, 7)?)
    });
    let texels = |left: u32| (0..4).map(move |i| ([left + i % 2, 3 + i / 2, 1, 1], colors[i as usize]));
    shot.expect(Margin::EXACT, rectangles(&texels(1).chain(texels(5)).collect::<Vec<_>>()));
}

#[test]
fn top_and_left_edges_take_the_ties() {
    let shot = draw(Tolerance::Exact, |root| {
        root.scene.add(block(3, 3).anchor(0.5, 0.5).at(4.0, 4.0).color(RED));
        // Blended, so that a pixel on the diagonal would show if both triangles drew it.
        let glass = Pass::unlit().color(Color::rgba(0.0, 1.0, 0.0, 0.6)).blend(Blend::Alpha);
        root.scene.add(panel(glass, [8.5, 2.5, 0.0], 4.0, 4.0));
        Ok(RenderTarget::new(16, 8)?)
    });
    shot.expect(Margin::EXACT, rectangles(&[([2, 2, 3, 3], RED), ([8, 1, 4, 4], Color::rgb(0.0, 0.6, 0.0))]));
}

#[test]
fn nearest_samples_on_ties_are_exact_at_every_scale_flip_and_quarter_turn() {
    let sheet = noise(16, 16, 1);
    let mut tables = Vec::new();
    for scale in [1.0, 0.5, 1.5, 2.0] {
        let cards = (0..128).map(|bits: u32| {
            let bit = |index: u32| bits >> index & 1 == 1;
            let area = if bit(0) { Rect::new(3, 2, 7, 5) } else { Rect::new(5, 9, 6, 4) };
            Card {
                flip: BVec2::new(bit(1), bit(2)),
                angle: (bits >> 3 & 3) as f32 * FRAC_PI_2,
                position: Vec2::splat(if bit(5) { 0.5 } else { 0.0 }),
                scale: Vec2::splat(scale),
                ..Card::of_frame(&sheet, area, bit(6)).nearest()
            }
        });
        tables.extend(Flat::table(18, SLATE, cards).and_shaded());
    }
    verify(Tolerance::Exact, Margin::EXACT, &tables);
}

#[test]
fn sprites_cross_tile_borders_and_the_edges_of_the_target() {
    let card = Card::new(&noise(37, 21, 2)).nearest();
    let places =
        [0.0, 128.0, 256.5, 300.0].into_iter().flat_map(|x| [0.0, 22.5, 86.0, 150.0].map(|y| (x, y)));
    let cards = places.map(|(x, y)| card.clone().at(x, y));
    verify(Tolerance::Exact, Margin::EXACT, &Flat::new(300, 150, SLATE, cards).and_shaded());
}

#[test]
fn targets_of_awkward_sizes_are_filled() {
    let card = Card { anchor: Vec2::ZERO, ..Card::new(&noise(260, 130, 3)).nearest() };
    let sizes = [(1, 1), (1, 70), (131, 1), (127, 63), (128, 64), (129, 65), (257, 129)];
    let flats = sizes.map(|(width, height)| Flat::new(width, height, SLATE, [card.clone()]).and_shaded());
    verify(Tolerance::Exact, Margin::EXACT, flats.as_flattened());
}

#[test]
fn tiles_leave_no_seam_under_fractional_pan_and_zoom() {
    // The tiles to draw alternate with red ones in the sheet. A gap or an overlap would change the green.
    let sheet =
        texture(24, 24, |x, y| if x / 8 == 1 && y / 8 == 1 { [0, 255, 0, 102] } else { [255, 0, 0, 255] });
    let tile = Sprite::new(SpriteFrame::new(&sheet, Rect::new(8, 8, 8, 8), false).unwrap());
    let mut rng = Rng::with_seed(4);
    let mut views = vec![(0.5, 0.5, 1.0, 0.0), (0.25, 0.75, 0.5, 0.0), (0.0, 0.0, 1.0 / 1.5, 0.0)];
    views.extend((0..24).map(|i| {
        let angle = if i < 18 { 0.0 } else { between(&mut rng, -0.2, 0.2) };
        (between(&mut rng, 0.0, 8.0), between(&mut rng, 0.0, 8.0), between(&mut rng, 0.3, 1.1), angle)
    }));
    let shots = draw_each(Tolerance::Exact, &views, |root, &(x, y, zoom, angle)| {
        for (column, row) in (-4..23).flat_map(|column| (-5..16).map(move |row| (column, row))) {
            root.scene.add(tile.clone().at(8.0 * column as f32, 8.0 * row as f32));
        }
        let camera = root.scene.add(Camera::pixels().at(x, y).scaled(zoom).turned(angle));
        Ok(RenderTarget::new(140, 72)?.viewport(Viewport::new().camera(camera)))
    });
    for (_, shot) in shots {
        shot.expect(Margin::EXACT, |_| Color::rgb(0.0, 0.4, 0.0).into());
    }
}
