//! Resources that come and go while frames are in flight.

use tercet_core::render_system::{DeviceError, RenderSystem, TextureId, TextureKind};

use super::canvas::{COLOR, Canvas, QUAD, color, desc};
use crate::frames::SLOTS;
use crate::memory::MIB;

const SWATCH: TextureId = TextureId(1);

#[test]
fn a_reused_id_shows_its_new_texture_and_nothing_piles_up() {
    let Some(mut canvas) = Canvas::new(300) else { return };
    let mut sizes = Vec::new();
    for x in 0..300 {
        canvas.make_swatch(SWATCH, color(x));
        canvas.draw([(x, SWATCH)]);
        canvas.system.destroy_texture(SWATCH);
        canvas.system.destroy_geometry(QUAD);
        canvas.make_quad(4);
        sizes.push((canvas.memory_in_use(), canvas.system.descriptors.texture_set_capacity()));
    }
    assert_eq!(canvas.pixels(), (0..300).map(color).collect::<Vec<_>>());
    assert_eq!(sizes[10], sizes[299]);
}

#[test]
fn sets_in_flight_are_not_rewritten_for_other_textures() {
    let Some(mut canvas) = Canvas::new(600) else { return };
    let id = |x| TextureId(1 + x);
    (0..600).for_each(|x| canvas.make_swatch(id(x), color(x)));
    for first in (0..600).step_by(50) {
        canvas.draw((first..first + 50).map(|x| (x, id(x))));
    }
    assert_eq!(canvas.pixels(), (0..600).map(color).collect::<Vec<_>>());
    assert!(canvas.system.descriptors.texture_set_capacity() < 600);
}

#[test]
fn destroyed_targets_are_freed_even_if_no_frame_is_drawn() {
    let Some(mut canvas) = Canvas::new(1) else { return };
    for _ in 0..40 {
        canvas
            .system
            .create_texture(SWATCH, &desc(TextureKind::DepthTarget { stencil: false }, 4096, 4096))
            .unwrap();
        canvas.system.destroy_texture(SWATCH);
        assert!(canvas.memory_in_use() < (SLOTS as u64 + 3) * 64 * MIB as u64);
    }
}

#[test]
fn a_texture_that_does_not_fit_leaves_nothing_behind() {
    let Some(mut canvas) = Canvas::on_small_device(1, 8 * MIB as u64) else { return };
    let before = canvas.memory_in_use();
    let large = desc(COLOR, 2048, 2048);
    assert_eq!(canvas.system.create_texture(SWATCH, &large), Err(DeviceError::OutOfMemory));
    assert_eq!(canvas.memory_in_use(), before);

    canvas.make_swatch(SWATCH, color(7));
    canvas.draw([(0, SWATCH)]);
    assert_eq!(canvas.pixels(), [color(7)]);
}

#[test]
fn a_steady_frame_neither_allocates_nor_waits_for_the_one_before() {
    let Some(mut canvas) = Canvas::new(8) else { return };
    (1..4).for_each(|id| canvas.make_swatch(TextureId(id), color(id)));
    let mut frame = || canvas.draw((0..8).map(|x| (x, TextureId(1 + x % 3))));
    (0..SLOTS).for_each(|_| frame());
    assert_eq!(allocation_counter::measure(|| (0..20).for_each(|_| frame())).count_total, 0);

    let frames = &canvas.system.frames;
    assert_eq!(frames.open_batch() - 1 - frames.completed_batch(), SLOTS as u64);
}
