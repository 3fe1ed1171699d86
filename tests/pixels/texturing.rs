//! Materials' textures: perspective, wrapping and mip levels.

use std::f32::consts::FRAC_PI_2;

use tercet::glam::{Vec2, Vec4};
use tercet::{
    Camera, Color, Filter, IntoNode, Mesh, Model, Pass, RenderTarget, Sampler, Tolerance, Viewport, Wrap,
};

use crate::harness::art::*;
use crate::harness::reference::{Margin, Object, Pose, Texels, World};
use crate::harness::{draw, draw_each, verify};

/// A quad whose texture coordinates run from `first` to `last`.
fn mapped_quad(first: f32, last: f32) -> Mesh {
    let mut data = grid(1);
    data.uvs.iter_mut().for_each(|uv| *uv = first + *uv * (last - first));
    Mesh::new(data).unwrap()
}

#[test]
fn textures_are_mapped_in_perspective_and_upright_on_each_face() {
    let worlds = [Sampler::NEAREST, Sampler::LINEAR].map(|sampler| {
        let object =
            |mesh: Mesh, pose| Object::unlit(&mesh, pose, Color::WHITE).textured(&chart(8, 8), sampler);
        World::new([
            object(Mesh::quad(), Pose::at(-1.2, 0.0, 0.0).turned(1.3, 0.2).scaled(5.0, 2.0, 1.0)),
            object(Mesh::cube(), Pose::at(1.0, 0.0, 0.5).turned(0.6, 0.5).scaled(1.4, 1.4, 1.4)),
        ])
    });
    verify(Tolerance::ThreeD, Margin::subpixel(3), &worlds);
}

#[test]
fn each_wrap_mode_holds_on_each_axis_at_any_texture_size() {
    let quad = mapped_quad(-1.3, 2.4);
    let wraps = [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp];
    let worlds = [(4, 8), (5, 3), (1, 1), (1, 7)].map(|(width, height)| {
        let texture = noise(width, height, 1);
        [Sampler::NEAREST, Sampler::LINEAR].map(|sampler| {
            let objects = (0..3).map(|i| {
                let pose = Pose::at(25.0 + 50.0 * i as f32, 25.0, 0.0).scaled(47.3, 45.9, 1.0);
                let sampler = Sampler { wrap: [wraps[i], wraps[(i + 1) % 3]], ..sampler };
                Object::unlit(&quad, pose, Color::WHITE).textured(&texture, sampler)
            });
            World { size: (150, 50), camera: Camera::pixels(), ..World::new(objects) }
        })
    });
    verify(Tolerance::ThreeD, Margin::subpixel(3), worlds.as_flattened());
}

#[test]
fn an_opaque_material_keeps_the_colour_of_clear_texels() {
    let quad = Object::unlit(&Mesh::quad(), Pose::at(0.0, 0.0, 0.0).scaled(3.1, 3.1, 1.0), Color::WHITE);
    let world = World::new([quad.textured(&translucent_noise(8, 8, 2), Sampler::LINEAR)]);
    verify(Tolerance::ThreeD, Margin::subpixel(3), &[World { background: Color::TRANSPARENT, ..world }]);
}

/// Fills a 32×32 picture with a texture of which a pixel spans `2^level` texels along its longer side.
fn expect_levels(size: (u32, u32), tolerance: Tolerance, levels: u8, cases: &[(f32, Sampler)]) {
    let texture = noise(size.0, size.1, 3);
    let span = |level: f32| 32.0 * level.exp2() / size.0.max(size.1) as f32;
    let shots = draw_each(tolerance, cases, |root, &(level, sampler)| {
        let quad = mapped_quad(OFFSET, OFFSET + span(level));
        root.scene.add(
            Model::new(&quad, Pass::unlit().texture_with(&texture, sampler)).at(16.0, 16.0).scaled(32.0),
        );
        Ok(RenderTarget::new(32, 32)?)
    });
    for (&(level, sampler), shot) in shots {
        let filter = if level > 0.0 { sampler.minify } else { sampler.magnify };
        let read = match sampler.mipmaps {
            None => 0.0,
            Some(Filter::Nearest) => level.max(0.0).round(),
            Some(Filter::Linear) => level.max(0.0),
        };
        let pair = [read.floor(), read.ceil()].map(|level| Texels::of(&texture).level(level as u32));
        shot.expect(Margin::levels(levels), |point| {
            let uv = OFFSET + (point.floor() + 0.5) / 32.0 * span(level);
            let [fine, coarse] = pair.each_ref().map(|texels| texels.sample(uv, filter, sampler.wrap));
            Vec4::lerp(fine, coarse, read.fract())
        });
    }
}

/// Keeps samples off the borders of texels.
const OFFSET: f32 = 0.0043;

#[test]
fn whole_mip_levels_are_chosen_by_the_size_of_a_pixel() {
    let cases = [-1.0, 0.0, 1.0, 2.0, 4.0, 6.0, 9.0].map(|level| (level, Sampler::TRILINEAR));
    expect_levels((64, 64), Tolerance::TwoD, 3, &cases);
    expect_levels((45, 27), Tolerance::TwoD, 3, &cases);
}

#[test]
fn trilinear_filtering_mixes_two_levels() {
    // Devices may approximate the logarithm, by up to a tenth of a level here.
    expect_levels(
        (64, 64),
        Tolerance::ThreeD,
        12,
        &[0.5, 1.25, 2.5, 3.75].map(|level| (level, Sampler::TRILINEAR)),
    );
}

#[test]
fn each_filter_of_a_sampler_has_its_own_effect() {
    let filters = [Filter::Nearest, Filter::Linear];
    let mut cases = Vec::new();
    for (magnify, minify) in [(Filter::Nearest, Filter::Linear), (Filter::Linear, Filter::Nearest)] {
        for mipmaps in filters.map(Some).into_iter().chain([None]) {
            cases.extend(
                [-2.0, 2.0].map(|level| (level, Sampler { magnify, minify, mipmaps, ..Sampler::LINEAR })),
            );
        }
    }
    let between_levels = Sampler { mipmaps: Some(Filter::Nearest), ..Sampler::LINEAR };
    cases.extend([1.25, 1.75].map(|level| (level, between_levels)));
    expect_levels((64, 64), Tolerance::TwoD, 3, &cases);
}

#[test]
fn a_chequered_floor_fades_to_grey_in_the_distance() {
    let board =
        texture(
            64,
            64,
            |x, y| if (x / 32 + y / 32) % 2 == 0 { [200, 200, 200, 255] } else { [40, 40, 40, 255] },
        );
    let shot = draw(Tolerance::ThreeD, |root| {
        let floor = Model::new(&mapped_quad(0.0, 200.0), Pass::unlit().texture(&board));
        root.scene
            .add(Pose::at(0.0, -1.0, 0.0).turned(0.3, -FRAC_PI_2).scaled(400.0, 400.0, 1.0).place(floor));
        Ok(RenderTarget::new(240, 160)?
            .viewport(Viewport::new().camera(root.scene.add(Camera::perspective(1.0)))))
    });
    for (device, picture) in shot.pictures() {
        let range = |y| {
            let reds = (0..240).map(|x| f32::from(picture.pixel(x, y).unwrap()[0]));
            reds.fold(Vec2::new(255.0, 0.0), |range, red| Vec2::new(range.x.min(red), range.y.max(red)))
        };
        assert!(range(84).abs_diff_eq(Vec2::splat(120.0), 2.0), "far on {device}: {}", range(84));
        assert!(range(159).abs_diff_eq(Vec2::new(40.0, 200.0), 2.0), "near on {device}: {}", range(159));
    }
}
