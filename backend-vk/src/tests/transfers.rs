//! Uploads and read-backs that are larger than the memory that they go through.

use tercet_core::render_system::{Rect, RenderSystem, TextureId};

use super::canvas::{COLOR, Canvas, QUAD, TARGET, color, desc};
use crate::memory::MIB;

#[test]
fn a_picture_larger_than_the_staging_ring_goes_there_and_back() {
    let Some(mut canvas) = Canvas::new(1) else { return };
    // The core writes only to images, but here a target can be written too, and it alone can be read back.
    let (id, width, height) = (TextureId(1), 4093, 4096);
    canvas.system.create_texture(id, &desc(COLOR, width, height)).unwrap();
    let before = canvas.memory_in_use();

    // The second write goes round the ring, over chunks that the first has just filled.
    let mut picture = vec![0_u32; (width * height) as usize];
    for seed in [1, 2] {
        picture.iter_mut().zip(0_u32..).for_each(|(texel, n)| *texel = n.wrapping_mul(2_654_435_761) ^ seed);
        let area = Rect::new(0, 0, width, if seed == 1 { height } else { height / 2 });
        let texels = &picture[..(width * area.height) as usize];
        canvas.system.write_texture(id, 0, area, bytemuck::cast_slice(texels)).unwrap();
    }
    picture[(width * height / 2) as usize..].iter_mut().for_each(|texel| *texel ^= 2 ^ 1);
    assert!(canvas.memory_in_use() - before < 64 * MIB as u64);

    assert!(canvas.read::<u32>(id) == picture);
}

#[test]
fn meshes_draw_on_both_sides_of_the_index_width_and_across_chunks() {
    let Some(mut canvas) = Canvas::new(3) else { return };
    canvas.make_swatch(TextureId(1), color(5));
    for (x, vertex_count) in [(0, 0xffff), (1, 0x10001), (2, 500_000)] {
        canvas.system.destroy_geometry(QUAD);
        canvas.make_quad(vertex_count);
        canvas.draw([(x, TextureId(1))]);
    }
    assert_eq!(canvas.pixels(), [color(5); 3]);
}

#[test]
fn writes_and_copies_take_effect_between_the_frames_around_them() {
    let Some(mut canvas) = Canvas::new(4) else { return };
    let (swatch, copy) = (TextureId(1), TextureId(2));
    canvas.system.create_texture(copy, &desc(COLOR, 4, 1)).unwrap();
    canvas.make_swatch(swatch, color(1));
    canvas.draw([(0, swatch)]);
    canvas.system.copy_texture(TARGET, copy).unwrap();
    canvas.system.write_texture(swatch, 0, Rect::new(0, 0, 1, 1), &color(2)).unwrap();
    canvas.draw([(0, swatch), (1, copy)]);
    canvas.system.copy_texture(TARGET, copy).unwrap();
    canvas.draw([(2, copy)]);
    assert_eq!(canvas.pixels(), [color(2), color(1), color(2), [0; 4]]);
}
