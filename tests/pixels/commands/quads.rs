//! Quads, triangles, models and prebuilt batches draw what nodes would.

use tercet::glam::{Affine3A, Vec2, Vec3};
use tercet::{Color, EngineError, Filter, IntoNode, Mesh, Model, Pass, Quad, QuadBatch, Rect, RenderTarget};
use tercet::{Sprite, Tolerance, Vertex};

use crate::harness::art::*;
use crate::harness::reference::{Card, Flat, Margin, Subject, Texels, upwards};
use crate::harness::{draw, draw_each, film, on_each_backend, on_one_backend, shoot};

#[test]
fn a_part_of_a_frame_is_upright_and_reads_nothing_around_it() {
    let sheet = noise(20, 20, 1);
    let (area, part) = (Rect::new(3, 2, 12, 9), Rect::new(2, 1, 5, 4));
    let shots = draw_each(Tolerance::TwoD, &[false, true], |root, &rotated| {
        let paint = Card::of_frame(&sheet, area, rotated).sprite();
        root.scene.add(submitting(move |commands| {
            commands.quads(&paint, [Quad::new(0.0, 0.0, 20.0, 16.0).part(part)])
        }));
        Ok(RenderTarget::new(20, 16)?)
    });
    for (&rotated, shot) in shots {
        let texels = Card::of_frame(&sheet, area, rotated).texels.cropped(part);
        let clamp = [tercet::Wrap::Clamp; 2];
        shot.expect(Margin::levels(2), |point| {
            texels.sample(point / Vec2::new(20.0, 16.0), Filter::Linear, clamp)
        });
    }
}

#[test]
fn a_sprite_command_is_anchored_trimmed_flipped_and_tinted_as_a_node_is() {
    let sheet = translucent_noise(20, 20, 2);
    let card = Card::of_frame(&sheet, Rect::new(1, 2, 9, 7), true)
        .trimmed_from(Vec2::new(13.0, 15.0), Vec2::new(2.0, -1.0));
    let card =
        Card { anchor: Vec2::new(0.2, 0.7), flip: [true, false].into(), angle: 0.3, color: YELLOW, ..card };
    let flat = Flat::new(40, 40, SLATE, [Card { scale: Vec2::splat(2.0), ..card.at(14.0, 24.0) }]);
    let shot = draw(Tolerance::TwoD, |root| {
        let sprite = flat.cards[0].sprite();
        root.scene.add(flat.cards[0].place(submitting(move |commands| commands.sprite(&sprite))));
        Ok(RenderTarget::new(40, 40)?.background(SLATE))
    });
    shot.expect(Margin::subpixel(3), |point| flat.color_at(point));
}

#[test]
fn triangles_of_either_winding_interpolate_texels_and_colours() {
    let image = noise(8, 8, 3);
    let shot = draw(Tolerance::TwoD, |root| {
        let paint = Sprite::new(&image).filter(Filter::Nearest);
        let corner =
            |[u, v]: [f32; 2]| Vertex::new(16.0 * u, 16.0 * (1.0 - v)).uv(u, v).color(Color::rgb(u, v, 1.0));
        let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(corner);
        root.scene.add(submitting(move |commands| commands.triangles(&paint, &corners, &[0, 1, 2, 0, 3, 2])));
        Ok(RenderTarget::new(16, 16)?)
    });
    let texels = Texels::of(&image);
    shot.expect(Margin::levels(1), |point| {
        texels.at(point.x as u32 / 2, point.y as u32 / 2) * (point / 16.0).extend(1.0).extend(1.0)
    });
}

#[test]
fn tiles_leave_no_seam_under_any_pan_and_zoom() {
    let sheet = texture(3, 3, |x, y| if (x, y) == (1, 1) { GREEN } else { RED }.to_bytes());
    let views = [(0.5, 1.0, 0.0), (0.37, 1.13, 0.0), (3.71, 2.5, 0.0), (0.2, 0.9, 0.6)];
    let shots = draw_each(Tolerance::TwoD, &views, |root, &(pan, zoom, angle)| {
        let tile = |i: i32| Quad::new((i % 20 * 3 - 30) as f32, (i / 20 * 3 - 30) as f32, 3.0, 3.0);
        let batch =
            QuadBatch::new(&Sprite::new(&sheet), (0..400).map(|i| tile(i).part(Rect::new(1, 1, 1, 1))))?;
        let map = submitting(move |commands| commands.prebuilt(&batch));
        root.scene.add(map.at(12.0 + pan, 12.0 - pan).scaled(zoom).turned(angle).opacity(0.6));
        Ok(RenderTarget::new(24, 24)?)
    });
    shots.iter().for_each(|(_, shot)| shot.expect(Margin::EXACT, |_| Color::rgb(0.0, 0.6, 0.0).into()));
}

#[test]
fn commands_share_draws_with_nodes() {
    on_each_backend(|root| {
        let model = Model::new(&Mesh::quad(), Pass::unlit());
        root.scene.add(model.clone().at(0.5, 0.5).color(RED));
        root.scene.add(block(1, 1).at(2.0, 0.0).color(BLUE));
        root.scene.add(submitting(move |commands| {
            commands.quads(
                &block(2, 2),
                [Quad::new(2.0, 0.0, 2.0, 1.0).color(Color::rgba(1.0, 0.0, 0.0, 0.2))],
            )?;
            let corners = [[4.0, -1.0], [5.4, 0.5], [4.0, 2.0]].map(|[x, y]| Vertex::new(x, y).color(YELLOW));
            commands.triangles(&block(3, 3), &corners, &[0, 1, 2])?;
            let aside = Affine3A::from_translation(Vec3::new(1.5, 0.5, 0.0));
            commands.nested(aside, GREEN, |commands| commands.model(&model))
        }));
        root.scene.add(block(1, 1).at(3.0, 0.0));
        let target = root.add_target(RenderTarget::new(5, 1)?);
        let stats = root.render_one_frame()?;
        assert_eq!((stats.draw_calls, stats.visible), (2, 4));
        let expected = [RED, GREEN, Color::rgb(0.2, 0.0, 0.8), Color::WHITE, YELLOW].map(Color::to_bytes);
        assert_eq!(root.read_pixels(target)?.pixels(), expected);
        Ok(())
    });
}

#[test]
fn a_mirrored_model_command_keeps_its_faces() {
    let shot = draw(Tolerance::Exact, |root| {
        let model = Model::new(&Mesh::quad(), Pass::unlit().color(GREEN));
        root.scene
            .add(submitting(move |commands| commands.model(&model)).at(2.0, 2.0).scaled_3d([-4.0, 4.0, 1.0]));
        Ok(RenderTarget::new(4, 4)?)
    });
    shot.expect(Margin::EXACT, |_| GREEN.into());
}

#[test]
fn a_prebuilt_batch_moves_and_is_tinted_with_no_upload_of_its_quads() {
    let cell = |i: u32| Quad::new((i % 16) as f32, (i / 16) as f32, 1.0, 1.0);
    let color = |i: u32| Color::from_bytes([i as u8, 255 - i as u8, 90, 255]);
    let poses = [(0.0, Color::WHITE), (3.0, YELLOW), (7.0, GREEN)];
    let shots = film(Tolerance::Exact, |root| {
        let batch = QuadBatch::new(&block(1, 1), (0..256).map(|i| cell(i).color(color(i))))?;
        let node = root.scene.add(submitting(move |commands| commands.prebuilt(&batch)));
        let target = root.add_target(RenderTarget::new(24, 16)?);
        root.render_one_frame()?;
        let frames = poses.iter().map(|&(x, tint)| {
            root.scene.node_mut(node)?.set_xy(x, 0.0).set_color(tint);
            let stats = root.render_one_frame()?;
            assert_eq!((stats.draw_calls, stats.triangles), (1, 512));
            assert!(stats.uploaded_bytes <= 64, "no more than the place and basis of the node itself");
            Ok(root.read_pixels(target)?)
        });
        frames.collect()
    });
    for (shot, (x, tint)) in shots.iter().zip(poses) {
        let picture = upwards(16, |point| match (x..x + 16.0).contains(&point.x) {
            true => {
                tercet::glam::Vec4::from(color((point.x - x) as u32 + 16 * point.y as u32))
                    * tercet::glam::Vec4::from(tint)
            }
            false => Color::BLACK.into(),
        });
        shot.expect(Margin::EXACT, picture);
    }
}

#[test]
fn commands_that_are_the_same_as_before_upload_nothing() {
    on_each_backend(|root| {
        let paint = block(3, 3);
        root.scene.add(submitting(move |commands| {
            commands.quads(&paint, (0..99).map(|x| Quad::new(x as f32, 0.0, 1.0, 1.0)))
        }));
        root.add_target(RenderTarget::new(8, 8)?);
        root.render_one_frame()?;
        for _ in 0..3 {
            assert_eq!(root.render_one_frame()?.uploaded_bytes, 0);
        }
        Ok(())
    });
}

#[test]
fn a_bad_command_fails_its_frame_and_no_other() {
    on_one_backend(|root| {
        let target = root.add_target(RenderTarget::new(1, 1)?);
        root.scene.add(block(1, 1).color(GREEN));
        let part = |part| {
            submitting(move |commands| {
                commands.quads(&block(4, 4), [Quad::new(0.0, 0.0, 1.0, 1.0).part(part)])
            })
        };
        let indexed = |indices: &'static [u32]| {
            submitting(move |commands| commands.triangles(&block(1, 1), &[Vertex::new(0.0, 0.0)], indices))
        };
        let outside = |x, width| EngineError::FrameOutside { x, y: 0, width, height: 1, image: (4, 4) };
        let cases = [
            (part(Rect::new(2, 0, 3, 1)), outside(2, 3)),
            (part(Rect::new(u32::MAX, 0, 2, 1)), outside(u32::MAX, 2)),
            (indexed(&[0, 0]), EngineError::IndexCount(2)),
            (indexed(&[0, 0, 1]), EngineError::IndexRange { index: 1, vertices: 1 }),
        ];
        for (content, error) in cases {
            let node = root.scene.add(content);
            assert_eq!(root.render_one_frame(), Err(error));
            root.scene.remove(node)?;
            assert_eq!(shoot(root, target)?.pixels(), [GREEN.to_bytes()]);
        }
        Ok(())
    });
}
