//! Flipping y leaves the samples of a pixel where Vulkan has them.

mod common;

use tercet_core::{Color, FloatImage, IntoNode, RenderTarget, Root, Sprite};

/// In eighths of a pixel, from its top left.
const STANDARD_POSITIONS: [[u32; 2]; 4] = [[3, 1], [7, 3], [1, 5], [5, 7]];

#[test]
fn four_samples_lie_at_the_standard_positions() {
    for options in common::both_apis() {
        let mut root = Root::new(options).unwrap();
        // Each pixel has a speck on a different one of the 16 places where a sample could be.
        let places: Vec<_> = (0..16).map(|pixel| [pixel % 4 * 2 + 1, pixel / 4 * 2 + 1]).collect();
        for (pixel, [right, down]) in (0u8..).zip(&places) {
            let (x, y) = (f32::from(pixel) + *right as f32 / 8.0, 1.0 - *down as f32 / 8.0);
            root.scene.add(Sprite::solid(0.0625, 0.0625).anchor(0.5, 0.5).at(x, y));
        }
        let target = || RenderTarget::new(16, 1).unwrap().background(Color::TRANSPARENT).multisampled();
        let mut targets = vec![root.add_target(target())];
        if root.caps().half_float {
            targets.push(root.add_target(target().half_float()));
        }
        root.render_one_frame().unwrap();

        let expected: Vec<_> =
            places.iter().map(|place| f32::from(STANDARD_POSITIONS.contains(place))).collect();
        for target in targets {
            let pixels = root.read::<FloatImage>(target).unwrap().pixels;
            let covered: Vec<_> = pixels.iter().map(|[.., alpha]| (4.0 * alpha).round()).collect();
            assert_eq!(covered, expected, "on {}", root.caps().device);
        }
    }
}
