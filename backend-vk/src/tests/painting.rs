//! What a window would show, in formats that the display at hand may not offer.

use ash::vk;
use tercet_core::Sampler;
use tercet_core::render_system::{RenderSystem, TextureBinding, TextureId};

use super::canvas::{COLOR, Canvas, desc};
use crate::VkRenderSystem;
use crate::barrier::State;
use crate::memory::Image;
use crate::present::painter::Painter;

const PICTURE: TextureId = TextureId(1);
const WINDOW: TextureId = TextureId(2);

/// The bytes that an image of this format and size holds once the picture is painted over it.
fn painted(canvas: &mut Canvas, format: vk::Format, width: u32, height: u32) -> Vec<[u8; 4]> {
    canvas.system.create_texture(WINDOW, &desc(COLOR, width, height)).unwrap();
    let VkRenderSystem { context, compiler, descriptors, frames, textures, .. } = &mut canvas.system;
    let extent = vk::Extent2D { width, height };
    let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT
        | vk::ImageUsageFlags::TRANSFER_SRC
        | vk::ImageUsageFlags::SAMPLED;
    let image = Image::new(context, format, usage, extent, 1, vk::SampleCountFlags::TYPE_1).unwrap();
    let painter = Painter::new(context, compiler, format, State::SAMPLED.layout).unwrap();
    let easel = painter.easel(context, image.raw(), extent).unwrap();
    frames.retire(std::mem::replace(&mut textures[WINDOW].image, image));

    let binding = [TextureBinding { texture: PICTURE, sampler: Sampler::NEAREST }];
    let picture = descriptors.texture_set(frames, textures, &binding).unwrap();
    painter.paint(frames.begin_without_slot().unwrap(), compiler, picture, &easel);
    let pixels = canvas.read(WINDOW);
    drop(easel);
    canvas.system.destroy_texture(WINDOW);
    pixels
}

#[test]
fn every_value_reaches_an_srgb_image_as_it_does_a_plain_one() {
    let Some(mut canvas) = Canvas::new(1) else { return };
    let expected: Vec<_> = (0..=255).map(|n| [n, 255 - n, n / 2, 255]).collect();
    let values: Vec<_> = expected.as_flattened().iter().map(|&byte| f32::from(byte) / 255.0).collect();
    canvas.make_half_float(PICTURE, 32, &values);
    for format in [vk::Format::R8G8B8A8_UNORM, vk::Format::R8G8B8A8_SRGB] {
        assert_eq!(painted(&mut canvas, format, 32, 8), expected, "{format:?}");
    }
}

#[test]
fn a_picture_is_clamped_opaque_and_stretched_to_fit() {
    let Some(mut canvas) = Canvas::new(1) else { return };
    canvas.make_half_float(PICTURE, 2, &[7.0, -1.0, f32::NAN, 0.0, 0.2, f32::INFINITY, 0.0, 0.5]);
    let (left, right) = ([255, 0, 0, 255], [51, 255, 0, 255]);
    assert_eq!(painted(&mut canvas, vk::Format::R8G8B8A8_UNORM, 4, 1), [left, left, right, right]);
}
