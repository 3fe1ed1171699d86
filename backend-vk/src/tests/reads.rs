//! Read-backs that overlap frames and each other.

use tercet_core::render_system::{ReadId, Rect, RenderSystem, TextureId};

use super::canvas::{Canvas, TARGET, color};

const SWATCH: TextureId = TextureId(1);

#[test]
fn each_of_many_reads_in_flight_shows_its_own_frame() {
    let Some(mut canvas) = Canvas::new(1) else { return };
    canvas.make_swatch(SWATCH, color(0));
    for n in 0..100 {
        canvas.system.write_texture(SWATCH, 0, Rect::new(0, 0, 1, 1), &color(n)).unwrap();
        canvas.draw([(0, SWATCH)]);
        canvas.system.start_read(ReadId(n), TARGET).unwrap();
        if n % 3 == 0 {
            canvas.system.finish_read(ReadId(n), None).unwrap();
        }
    }
    canvas.system.destroy_texture(TARGET);
    while !canvas.system.is_read_ready(ReadId(98)).unwrap() {
        std::thread::yield_now();
    }
    for n in (0..100).rev().filter(|n| n % 3 != 0) {
        let mut pixel = [0; 4];
        canvas.system.finish_read(ReadId(n), Some(&mut pixel)).unwrap();
        assert_eq!(pixel, color(n));
    }
}

#[test]
fn reads_make_neither_themselves_nor_the_next_frame_wait() {
    let Some(mut canvas) = Canvas::new(1) else { return };
    canvas.make_swatch(SWATCH, color(1));
    canvas.draw([(0, SWATCH)]);
    (0..10).for_each(|n| canvas.system.start_read(ReadId(n), TARGET).unwrap());
    canvas.draw([(0, SWATCH)]);
    assert_eq!(canvas.system.frames.completed_batch(), 0);
}

#[test]
fn half_floats_are_widened_across_bands_and_into_unaligned_bytes() {
    let Some(mut canvas) = Canvas::new(1) else { return };
    let (width, height) = (2047, 2100);
    let values: Vec<_> = (0..4 * width * height).map(|n| (n % 4001) as f32 / 4.0 - 500.0).collect();
    canvas.make_half_float(SWATCH, width, &values);

    let mut bytes = vec![0; 1 + 4 * values.len()];
    canvas.system.start_read(ReadId(0), SWATCH).unwrap();
    canvas.system.finish_read(ReadId(0), Some(&mut bytes[1..])).unwrap();
    assert!(&bytes[1..] == bytemuck::cast_slice::<f32, u8>(&values));
}
