//! More vertices, triangles and sprites than fit in 16 bits or in one go.

use tercet::glam::Vec4;
use tercet::{Blend, Camera, Color, IntoNode, Mesh, Model, Pass, RenderTarget, Sampler, Tolerance, Viewport};

use crate::harness::art::*;
use crate::harness::draw;
use crate::harness::reference::{Margin, Texels, rectangles};

#[test]
fn a_mesh_of_over_65536_vertices_is_drawn_in_full() {
    let (mesh, texture) = (Mesh::new(grid(270)).unwrap(), noise(150, 100, 1));
    let shot = draw(Tolerance::Exact, |root| {
        let model = Model::new(&mesh, Pass::unlit().texture_with(&texture, Sampler::NEAREST));
        root.scene.add(model.at(75.0, 50.0).scaled_3d([150.0, 100.0, 1.0]));
        Ok(RenderTarget::new(150, 100)?)
    });
    let texels = Texels::of(&texture);
    shot.expect(Margin::EXACT, |point| texels.at(point.x as u32, point.y as u32));
}

#[test]
fn colour_and_depth_carry_through_a_pass_of_over_a_million_triangles() {
    const LAYERS: u16 = 33;
    let mesh = Mesh::new(grid(128)).unwrap();
    assert!(mesh.triangles() * usize::from(LAYERS) > 1 << 20);
    let shot = draw(Tolerance::Exact, |root| {
        root.scene.add(panel(Pass::unlit().color(GREEN), [0.0, 0.0, 5.0], 132.0, 4.0).priority(0));
        let layer =
            Model::new(&mesh, Pass::unlit().color(Color::from_bytes([5, 0, 0, 255])).blend(Blend::Add));
        for _ in 0..LAYERS {
            root.scene.add(layer.clone().at(128.0, 8.0).scaled_3d([16.0, 16.0, 1.0]));
        }
        root.scene.add(panel(Pass::unlit().color(BLUE), [0.0, 2.0, 1.0], 10.0, 6.0).priority(200));
        Ok(RenderTarget::new(140, 16)?)
    });
    let sum = Color::from_bytes([5 * LAYERS as u8, 0, 0, 255]);
    shot.expect(
        Margin::EXACT,
        rectangles(&[([120, 0, 16, 16], sum), ([0, 8, 10, 6], BLUE), ([0, 12, 132, 4], GREEN)]),
    );
}

#[test]
fn a_map_of_300_by_300_sprites_is_drawn_in_full() {
    let color =
        |x: u32, y: u32| Color::from_bytes([x as u8, y as u8, (x / 256 * 100 + y / 256 * 50) as u8, 255]);
    let tile = block(4, 4);
    let shot = draw(Tolerance::Exact, |root| {
        for (x, y) in (0..300).flat_map(|y| (0..300).map(move |x| (x, y))) {
            root.scene.add(tile.clone().at(4.0 * x as f32, 4.0 * (299 - y) as f32).color(color(x, y)));
        }
        Ok(RenderTarget::new(300, 300)?
            .viewport(Viewport::new().camera(root.scene.add(Camera::pixels().scaled(4.0)))))
    });
    shot.expect(Margin::EXACT, |point| Vec4::from(color(point.x as u32, point.y as u32)));
}
