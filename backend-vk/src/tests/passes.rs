//! What render passes load, store and resolve, for each set of attachments.

use tercet_core::Depth;
use tercet_core::glam::Vec3;
use tercet_core::render_system::*;

use super::canvas::{COLOR, Canvas, PLAIN, TARGET, desc};

const RED: TextureId = TextureId(1);
const GREEN: TextureId = TextureId(2);
const DEPTH: TextureId = TextureId(3);
const COPY: TextureId = TextureId(4);
const PIXELS: [[u8; 4]; 3] = [[0; 4], [255, 0, 0, 255], [0, 255, 0, 255]];

/// Three pixels, with a depth target.
fn canvas(kind: TextureKind, samples: u32, stencil: bool) -> Option<Canvas> {
    let mut canvas = Canvas::new(1)?;
    canvas.system.destroy_texture(TARGET);
    for (id, kind) in [(TARGET, kind), (DEPTH, TextureKind::DepthTarget { stencil })] {
        canvas.system.create_texture(id, &TextureDesc { samples, ..desc(kind, 3, 1) }).unwrap();
    }
    canvas.make_swatch(RED, PIXELS[1]);
    canvas.make_swatch(GREEN, PIXELS[2]);
    Some(canvas)
}

#[test]
fn samples_last_between_passes_and_the_picture_is_their_mean() {
    let kind = TextureKind::ColorTarget(PixelFormat::Rgba16Float);
    let Some(mut canvas) = canvas(kind, 4, false) else { return };
    canvas.draw([(0, RED)]);
    // Had only the mean been kept, green would not hide all of the red.
    canvas.move_quad(Vec3::NEG_X);
    canvas.draw_edited([(1, RED)], |passes, _| passes[0].clear = Some([0.0, 0.0, 8.0, -1.0]));
    canvas.draw_edited([(1, GREEN)], |passes, _| passes[0].clear = None);

    canvas.system.create_texture(COPY, &desc(kind, 3, 1)).unwrap();
    canvas.system.copy_texture(TARGET, COPY).unwrap();
    for id in [TARGET, COPY] {
        assert_eq!(canvas.read::<[f32; 4]>(id), [[1.0, 0.0, 0.0, 1.0], [0.0, 0.5, 4.0, 0.0], [0.0; 4]]);
    }
}

#[test]
fn depth_starts_far_and_is_cleared_only_in_the_viewport() {
    for (samples, stencil) in [(1, false), (1, true), (4, false), (4, true)] {
        let Some(mut canvas) = canvas(COLOR, samples, stencil) else { return };
        canvas.make_pipeline(PipelineId(1), RasterState { depth: Depth::TestAndWrite, ..PLAIN });
        let mut draw = |columns: &[u32], texture, z, clear, keep| {
            canvas.move_quad(Vec3::Z * z);
            canvas.draw_edited(columns.iter().map(|&x| (x, texture)), |passes, draws| {
                for (pass, draw) in passes.iter_mut().zip(draws) {
                    (pass.clear, pass.depth) = (None, Some(DepthAttachment { texture: DEPTH, clear, keep }));
                    draw.pipeline = PipelineId(1);
                }
            });
            canvas.pixels()
        };
        draw(&[0, 1], RED, 0.25, false, true);
        draw(&[1], RED, 0.75, true, true);
        assert_eq!(draw(&[0, 1, 2], GREEN, 0.5, false, true), [1, 2, 2].map(|n| PIXELS[n]));
        assert_eq!(draw(&[0], GREEN, 0.75, true, false), [PIXELS[2]; 3]);
    }
}

#[test]
fn the_stencil_counts_within_scissors_and_starts_each_pass_at_zero() {
    for samples in [1, 4] {
        let Some(mut canvas) = canvas(COLOR, samples, true) else { return };
        let (raise, lower, inside) = (PipelineId(1), PipelineId(2), PipelineId(3));
        for (id, stencil) in [(raise, Stencil::Raise), (lower, Stencil::Lower), (inside, Stencil::Inside)] {
            canvas.make_pipeline(id, RasterState { stencil, ..PLAIN });
        }
        // Each step is a pipeline, a level, the width of the scissor, and a texture. Scissors start at column 0,
        // because with several samples older llvmpipe puts their left edge half a pixel too far out.
        let mut draw = |steps: &[(PipelineId, u8, u32, TextureId)]| {
            canvas.draw_edited(steps.iter().map(|step| (0, step.3)), |passes, draws| {
                let depth = Some(DepthAttachment { texture: DEPTH, clear: false, keep: true });
                let (viewport, all) = (Rect::new(0, 0, 3, 1), 0..draws.len() as u32);
                *passes = vec![RenderPass { color: TARGET, depth, viewport, clear: None, draws: all }];
                for (draw, &(pipeline, level, width, _)) in draws.iter_mut().zip(steps) {
                    (draw.pipeline, draw.stencil_level, draw.scissor) =
                        (pipeline, level, Rect::new(0, 0, width, 1));
                }
            });
            canvas.pixels()
        };
        let steps = [
            (raise, 0, 2, GREEN),
            (raise, 1, 3, GREEN),
            (lower, 2, 1, GREEN),
            (inside, 2, 3, RED),
            (inside, 1, 3, GREEN),
        ];
        assert_eq!(draw(&steps), [2, 1, 0].map(|n| PIXELS[n]));
        assert_eq!(draw(&[(inside, 0, 3, RED)]), [PIXELS[1]; 3]);
    }
}
