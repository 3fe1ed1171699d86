//! Frames, filtering and textures of sprites.

use std::f32::consts::TAU;

use fastrand::Rng;
use tercet::glam::{BVec2, Vec2, Vec4};
use tercet::{Blend, Color, Filter, IntoNode, Rect, RenderTarget, Sprite, Tolerance, Wrap};

use crate::harness::art::*;
use crate::harness::reference::{Card, Flat, Margin, Subject, Texels};
use crate::harness::{draw_each, film, on_each_backend, shoot, verify};

/// A card at each of many scales and angles, off the pixel grid.
fn poses(card: &Card) -> Flat {
    let scales = [
        [0.3, 0.3],
        [0.77, 0.77],
        [1.0, 1.0],
        [1.37, 1.37],
        [2.0, 2.0],
        [2.9, 0.6],
        [-1.2, 2.3],
        [1.0, -1.0],
    ];
    let cards = [0.0, 0.01, 0.6, TAU / 4.0, 2.5, TAU / 2.0].into_iter().flat_map(|angle| {
        scales.map(|scale| Card { angle, scale: scale.into(), ..card.clone().at(0.3 + angle / 9.0, -0.2) })
    });
    Flat::table(32, SLATE, cards)
}

#[test]
fn linear_filtering_is_bilinear_within_the_frame() {
    let sheet = translucent_noise(23, 19, 1);
    let tables = [false, true].map(|rotated| poses(&Card::of_frame(&sheet, Rect::new(5, 4, 9, 7), rotated)));
    verify(Tolerance::TwoD, Margin::subpixel(3), tables.map(Flat::and_shaded).as_flattened());
}

#[test]
fn nearest_filtering_picks_the_texel_under_the_centre() {
    let card = Card::of_frame(&noise(23, 19, 2), Rect::new(5, 4, 9, 7), false).nearest();
    verify(Tolerance::TwoD, Margin::subpixel(0), &poses(&card).and_shaded());
}

#[test]
fn no_neighbour_shows_in_an_unpadded_atlas() {
    let mut tables = Vec::new();
    for area in [Rect::new(5, 4, 9, 7), Rect::new(22, 18, 1, 1), Rect::new(0, 7, 8, 1)] {
        let inside =
            |x: u32, y: u32| x.wrapping_sub(area.x) < area.width && y.wrapping_sub(area.y) < area.height;
        let sheet = texture(23, 19, |x, y| if inside(x, y) { GREEN } else { RED }.to_bytes());
        tables.extend(poses(&Card::of_frame(&sheet, area, false)).and_shaded());
    }
    verify(Tolerance::TwoD, Margin::subpixel(0), &tables);
}

#[test]
fn clear_texels_leave_no_fringe() {
    let dot = texture(7, 7, |x, y| if x.abs_diff(3) + y.abs_diff(3) < 3 { [255; 4] } else { [0, 90, 0, 0] });
    let tables = Flat { background: Color::WHITE, ..poses(&Card::new(&dot)) }.and_shaded();
    verify(Tolerance::TwoD, Margin::levels(1), &tables);
}

/// A 12×10 picture with a clear border, and the same trimmed to 7×4 and stored upright and rotated.
fn whole_and_packed() -> [Card; 3] {
    let core = noise(7, 4, 3);
    let texel = |x: u32, y: u32| core.image().unwrap().pixel(x, y).unwrap_or([0; 4]);
    let whole = texture(12, 10, |x, y| texel(x.wrapping_sub(1), y.wrapping_sub(2)));
    let sheet = texture(11, 7, |x, y| if x < 7 { texel(x, y) } else { texel(y, 10 - x) });
    let packed = |area, rotated| {
        Card::of_frame(&sheet, area, rotated).trimmed_from(Vec2::new(12.0, 10.0), Vec2::new(-1.5, 1.0))
    };
    [Card::new(&whole), packed(Rect::new(0, 0, 7, 4), false), packed(Rect::new(7, 0, 4, 7), true)]
}

#[test]
fn trimmed_and_rotated_frames_equal_the_whole_picture_at_every_flip_and_anchor() {
    let tables = whole_and_packed().map(|card| {
        let cards = [[0.5, 0.5], [0.0, 0.0], [1.0, 1.0], [0.25, 0.9]].into_iter().flat_map(|anchor| {
            let flips = [[false, false], [true, false], [false, true], [true, true]];
            flips.map(|flip| Card { anchor: anchor.into(), flip: flip.into(), ..card.clone() })
        });
        Flat::table(26, SLATE, cards).and_shaded()
    });
    for (_, shot) in draw_each(Tolerance::Exact, tables.as_flattened(), |root, table| table.stage(root)) {
        shot.expect(Margin::EXACT, |point| tables[0][0].color_at(point.floor() + 0.5));
    }
}

#[test]
fn flip_and_tint_survive_a_change_of_frame() {
    let dress =
        |card: Card| Card { flip: BVec2::new(true, false), color: YELLOW, ..card.nearest().at(10.0, 8.0) };
    let [whole, _, rotated] = whole_and_packed().map(dress);
    let shots = film(Tolerance::Exact, |root| {
        let node = root.scene.add(dress(Card::new(&noise(5, 5, 4))).node());
        let target = root.add_target(RenderTarget::new(20, 16)?.background(SLATE));
        root.render_one_frame()?;
        root.scene.node_mut(node)?.set_frame(&rotated.frame)?;
        Ok(vec![shoot(root, target)?])
    });
    let expected = Flat::new(20, 16, SLATE, [whole]);
    shots.iter().for_each(|shot| shot.expect(Margin::EXACT, |point| expected.color_at(point)));
}

#[test]
fn mipmaps_are_used_only_when_asked_for() {
    let sheet = noise(128, 64, 5);
    let cases = [(0, true), (1, true), (2, true), (3, true), (3, false)];
    let shots = draw_each(Tolerance::TwoD, &cases, |root, &(level, mipmaps)| {
        root.scene.add(Sprite::new(&sheet).anchor(0.0, 0.0).mipmaps(mipmaps).scaled(0.5_f32.powi(level)));
        Ok(RenderTarget::new(128 >> level, 64 >> level)?)
    });
    for (&(level, mipmaps), shot) in shots {
        let texels = Texels::of(&sheet).level(if mipmaps { level as u32 } else { 0 });
        let size = Vec2::new(128.0, 64.0) * 0.5_f32.powi(level);
        shot.expect(Margin::levels(2), |point| {
            texels.sample((point.floor() + 0.5) / size, Filter::Linear, [Wrap::Clamp; 2])
        });
    }
}

#[test]
fn a_mipmapped_chequerboard_is_grey_at_any_small_scale_and_angle() {
    let board =
        texture(512, 512, |x, y| if (x + y) % 2 == 0 { [200, 200, 200, 255] } else { [0, 0, 0, 255] });
    let cases = [(0.45, 0.0), (0.3, 0.7), (0.17, 2.0), (0.1, 4.0)];
    let shots = draw_each(Tolerance::TwoD, &cases, |root, &(scale, angle)| {
        root.scene.add(Sprite::new(&board).mipmaps(true).at(16.3, 16.1).scaled(scale).turned(angle));
        Ok(RenderTarget::new(32, 32)?)
    });
    for (_, shot) in shots {
        shot.expect(Margin::levels(1), |_| Vec4::new(100.0, 100.0, 100.0, 255.0) / 255.0);
    }
}

#[test]
fn many_textures_share_draws_and_keep_their_own_texels() {
    let textures: Vec<_> = (0..19).map(|i| noise(3 + i, 22 - i, i.into())).collect();
    let cards = |kinds: usize| (0..64).map(move |i| i * 5 % kinds).map(|i| Card::new(&textures[i]).nearest());
    verify(Tolerance::Exact, Margin::EXACT, &Flat::table(18, SLATE, cards(19)).and_shaded());
    on_each_backend(|root| {
        let target = Flat::table(18, SLATE, cards(8)).stage(root)?;
        root.add_target(target);
        assert_eq!(root.render_one_frame()?.draw_calls, 1);
        Ok(())
    });
}

/// A card of any kind, as upright, aligned or plain as a backend's special cases might need.
fn random_card(rng: &mut Rng, sheets: &[tercet::Texture]) -> Card {
    let area = Rect::new(rng.u32(..16), rng.u32(..16), rng.u32(1..=24), rng.u32(1..=24));
    let card = Card::of_frame(&sheets[rng.usize(..sheets.len())], area, rng.bool());
    let position = Vec2::new(between(rng, -5.0, 205.0), between(rng, -5.0, 145.0));
    let scale = Vec2::new(between(rng, 0.4, 2.5), between(rng, 0.4, 2.5));
    let (position, scale, angle) = match rng.u8(..4) {
        0 => (position.round(), Vec2::ONE, 0.0),
        1 => (position, Vec2::ONE, 0.0),
        2 => (position, scale, 0.0),
        _ => (position, scale, between(rng, 0.0, TAU)),
    };
    let blends = [Blend::Alpha, Blend::Alpha, Blend::Add, Blend::Multiply, Blend::Screen, Blend::Opaque];
    let alpha = rng.u8(..);
    Card {
        position,
        scale,
        angle,
        anchor: Vec2::splat(if rng.bool() { 0.0 } else { 0.5 }),
        flip: BVec2::new(rng.u8(..4) == 0, rng.u8(..4) == 0),
        filter: if rng.bool() { Filter::Linear } else { Filter::Nearest },
        blend: blends[rng.usize(..blends.len())],
        color: if rng.bool() { Color::WHITE } else { random_color(rng, alpha) },
        ..card
    }
}

#[test]
fn random_stock_sprites_match_the_same_through_a_shader() {
    let mut rng = Rng::with_seed(6);
    let sheets = [noise(40, 40, 7), translucent_noise(47, 41, 8)];
    let flats = [SLATE, Color::TRANSPARENT].repeat(6).into_iter().flat_map(|background| {
        Flat::new(200, 140, background, (0..60).map(|_| random_card(&mut rng, &sheets))).and_shaded()
    });
    let flats: Vec<_> = flats.collect();
    for [(_, stock), (_, shaded)] in
        draw_each(Tolerance::TwoD, &flats, |root, flat| flat.stage(root)).as_chunks().0
    {
        stock.expect_drawn(0.1);
        stock.expect_like(shaded, |difference| difference.is_within(Tolerance::TwoD));
    }
}
