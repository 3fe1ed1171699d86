//! Every blend, by its formula.

use tercet::glam::Vec2;
use tercet::{Blend, Camera, Color, IntoNode, Mesh, Pass, RenderTarget, Sampler, Tolerance};

use crate::harness::art::*;
use crate::harness::reference::{Card, Flat, Margin, Object, Pose, Subject, World, rectangles};
use crate::harness::{draw, draw_each, verify};

const BLENDS: [Blend; 5] = [Blend::Alpha, Blend::Add, Blend::Multiply, Blend::Screen, Blend::Opaque];
const BACKGROUNDS: [Color; 3] = [SLATE, Color::TRANSPARENT, Color::rgba(1.0, 0.5, 0.0, 0.4)];
const TINTS: [Color; 3] = [Color::WHITE, Color::rgba(1.0, 0.6, 0.2, 0.8), Color::rgba(0.4, 1.0, 1.0, 0.0)];

#[test]
fn sprites_blend_by_the_formulas() {
    let card = Card::new(&translucent_noise(20, 20, 1));
    let tables = BACKGROUNDS.map(|background| {
        let cards = BLENDS.map(|blend| TINTS.map(|color| Card { blend, color, ..card.clone() }));
        Flat::table(22, background, cards.into_iter().flatten()).and_shaded()
    });
    verify(Tolerance::TwoD, Margin::levels(2), tables.as_flattened());
}

#[test]
fn a_materials_blend_applies_to_sprites_unless_they_have_their_own() {
    let card = Card::new(&translucent_noise(20, 20, 2)).at(10.0, 10.0);
    let cases = BLENDS.map(|blend| [(blend, None), (blend, Some(Blend::Add)), (Blend::Add, Some(blend))]);
    let shots = draw_each(Tolerance::TwoD, cases.as_flattened(), |root, &(of_material, own)| {
        let sprite = tercet::Sprite::new(&card.frame).material(Pass::unlit().blend(of_material));
        root.scene.add(card.place(own.into_iter().fold(sprite, tercet::Sprite::blend)));
        Ok(RenderTarget::new(20, 20)?.background(BACKGROUNDS[2]))
    });
    for (&(of_material, own), shot) in shots {
        let expected =
            Flat::new(20, 20, BACKGROUNDS[2], [Card { blend: own.unwrap_or(of_material), ..card.clone() }]);
        shot.expect(Margin::levels(2), |point| expected.color_at(point));
    }
}

#[test]
fn meshes_blend_by_the_formulas() {
    let (quad, texture) = (Mesh::quad(), translucent_noise(16, 16, 3));
    let mut objects = Vec::new();
    for (column, blend) in BLENDS.into_iter().enumerate() {
        for (row, tint) in TINTS.into_iter().enumerate() {
            let center = Vec2::new(column as f32, row as f32) * 20.0 + 10.0;
            let pose = Pose::at(center.x, center.y, 0.0).scaled(16.0, 16.0, 1.0);
            objects
                .push(Object::unlit(&quad, pose, tint).blended(blend).textured(&texture, Sampler::NEAREST));
        }
    }
    let world = World { size: (100, 60), camera: Camera::pixels(), ..World::new(objects) };
    verify(
        Tolerance::TwoD,
        Margin::levels(1),
        &BACKGROUNDS.map(|background| World { background, ..world.clone() }),
    );
}

#[test]
fn half_white_over_black_is_128_and_no_opacity_is_nothing() {
    let shot = draw(Tolerance::Exact, |root| {
        root.scene.add(block(4, 4).opacity(0.5));
        root.scene.add(tercet::Sprite::new(texture(4, 4, |_, _| [255, 255, 255, 128])).at(6.0, 2.0));
        root.scene.add(panel(Pass::unlit().blend(Blend::Alpha), [8.0, 0.0, 0.0], 4.0, 4.0).opacity(0.5));
        root.scene.add(block(16, 4).opacity(0.0));
        Ok(RenderTarget::new(16, 4)?)
    });
    shot.expect(Margin::EXACT, rectangles(&[([0, 0, 12, 4], Color::from_bytes([128, 128, 128, 255]))]));
}

#[test]
fn many_faint_layers_do_not_drift() {
    let layer = Card { color: Color::from_bytes([255, 200, 90, 20]), ..Card::new(&noise(24, 24, 4)) };
    let layers = (0..24).map(|i| layer.clone().at(12.0 + i as f32, 12.0));
    verify(Tolerance::TwoD, Margin::levels(3), &Flat::new(48, 24, SLATE, layers).and_shaded());
}
