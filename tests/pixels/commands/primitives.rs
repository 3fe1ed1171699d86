//! Points, lines, strips and fans, to the pixel.

use tercet::glam::{Vec2, Vec3};
use tercet::{Camera, Color, IntoNode, Primitive, RenderTarget, Tolerance, Vertex, Viewport};

use crate::harness::art::*;
use crate::harness::reference::{Margin, is_in, upwards};
use crate::harness::{draw, draw_each};

/// Each covering adds a fifth of red, so that a pixel that is drawn twice shows.
fn covered(times: usize) -> Color {
    Color::rgb(1.0 - 0.8_f32.powi(times as i32), 0.0, 0.0)
}

#[test]
fn each_primitive_covers_its_pixels_once() {
    type Case = (Primitive, &'static [[i32; 2]], &'static [[i32; 4]]);
    const SQUARE: &[[i32; 2]] = &[[3, 3], [13, 3], [13, 11], [3, 11]];
    const SIDES: [[i32; 4]; 4] = [[3, 2, 10, 2], [12, 3, 2, 8], [3, 10, 10, 2], [2, 3, 2, 8]];
    let cases: [Case; 13] = [
        (Primitive::Points { size: 4.0 }, &[[3, 3], [10, 8]], &[[1, 1, 4, 4], [8, 6, 4, 4]]),
        // Edges that lie on pixel centres take those at the top and left.
        (Primitive::Points { size: 1.0 }, &[[3, 3]], &[[2, 3, 1, 1]]),
        (
            Primitive::Lines { width: 1.0 },
            &[[3, 3], [9, 3], [12, 9], [12, 2], [0, 0]],
            &[[3, 3, 6, 1], [11, 2, 1, 7]],
        ),
        (Primitive::Lines { width: 2.0 }, SQUARE, &[SIDES[0], SIDES[2]]),
        (Primitive::LineStrip { width: 2.0 }, SQUARE, &[SIDES[0], SIDES[1], SIDES[2]]),
        (Primitive::LineLoop { width: 2.0 }, SQUARE, &SIDES),
        (Primitive::LineLoop { width: 2.0 }, &[[3, 3], [13, 3]], &[SIDES[0]]),
        (Primitive::Triangles, &[[1, 1], [9, 1], [9, 9], [1, 1], [1, 9], [9, 9], [15, 15]], &[[1, 1, 8, 8]]),
        (Primitive::TriangleStrip, &[[1, 1], [1, 7], [7, 1], [7, 7], [14, 1], [14, 7]], &[[1, 1, 13, 6]]),
        (Primitive::TriangleFan, &[[7, 7], [3, 3], [13, 3], [13, 11], [3, 11], [3, 3]], &[[3, 3, 10, 8]]),
        (Primitive::LineLoop { width: 2.0 }, &[], &[]),
        (Primitive::LineStrip { width: 2.0 }, &[[3, 3], [3, 3]], &[]),
        (Primitive::Lines { width: f32::NAN }, SQUARE, &[]),
    ];
    let shots = draw_each(Tolerance::TwoD, &cases, |root, &(primitive, corners, _)| {
        let vertices: Vec<_> =
            corners.iter().map(|&[x, y]| Vertex::new(x as f32, y as f32).color(RED)).collect();
        root.scene.add(
            submitting(move |commands| commands.primitive(&block(1, 1), primitive, &vertices)).opacity(0.2),
        );
        Ok(RenderTarget::new(16, 14)?)
    });
    for ((.., areas), shot) in shots {
        shot.expect(
            Margin::levels(1),
            upwards(14, |point| covered(areas.iter().filter(|&&area| is_in(area, point)).count())),
        );
    }
}

#[test]
fn a_slanted_line_is_a_rectangle_of_its_width_at_any_zoom() {
    let (from, to) = (Vec2::new(5.2, 4.4), Vec2::new(40.7, 27.1));
    let shots = draw_each(Tolerance::TwoD, &[1.0, 8.0], |root, &zoom| {
        let ends = [from, to].map(|end| Vertex::at((end / zoom).extend(0.0)));
        let line = submitting(move |commands| {
            commands.primitive(&block(1, 1), Primitive::Lines { width: 5.0 }, &ends)
        });
        root.scene.add(line.scaled(zoom));
        Ok(RenderTarget::new(48, 32)?)
    });
    let along = (to - from).normalize();
    let is_on = |point: Vec2| {
        (0.0..from.distance(to)).contains(&along.dot(point)) && along.perp_dot(point).abs() < 2.5
    };
    for (_, shot) in shots {
        shot.expect(
            Margin::subpixel(0),
            upwards(32, |point| if is_on(point - from) { Color::WHITE } else { Color::BLACK }),
        );
    }
}

#[test]
fn lines_and_points_keep_their_size_in_perspective_and_stop_at_the_near_plane() {
    let shot = draw(Tolerance::TwoD, |root| {
        // 16 pixels to a unit at a distance of 1, where the near plane is.
        let eye = root.scene.add(Camera::perspective(std::f32::consts::FRAC_PI_2).clip(1.0, 100.0));
        root.scene.add(submitting(|commands| {
            let place =
                |points: &[[f32; 3]]| points.iter().map(|&at| Vertex::at(Vec3::from(at))).collect::<Vec<_>>();
            let through = [[0.0, -0.75, -6.0], [0.0, -0.75, 9.0], [0.5, 0.0, 3.0], [0.5, 0.0, -2.0]];
            let behind = [[-1.0, 0.0, 2.0], [1.0, 1.0, 5.0]];
            commands.primitive(
                &block(1, 1),
                Primitive::Lines { width: 4.0 },
                &place(&[&through[..], &behind].concat()),
            )?;
            let points = [[-1.0, 1.0, -2.0], [20.0, 20.0, -40.0], [1.0, 1.0, 2.0]];
            commands.primitive(&block(1, 1), Primitive::Points { size: 4.0 }, &place(&points))
        }));
        Ok(RenderTarget::new(32, 32)?.viewport(Viewport::new().camera(eye)))
    });
    let areas = [[14, 4, 4, 10], [20, 14, 4, 4], [6, 22, 4, 4], [22, 22, 4, 4]];
    let is_drawn = |point| areas.iter().any(|&area| is_in(area, point));
    shot.expect(
        Margin::EXACT,
        upwards(32, |point| if is_drawn(point) { Color::WHITE } else { Color::BLACK }),
    );
}
