//! Scenes with a great many resources, or a great many movers.

use tercet_core::Workers;
use tercet_core::render_system::{
    Frame, GeometryId, RenderSystem, Row, Shape, TABLE_WIDTH, Table, TableId, TextureId,
};

use super::canvas::{Canvas, color};
use crate::frames::SLOTS;
use crate::memory::MIB;
use crate::staging::IDLE_BATCHES;

#[test]
fn ten_thousand_meshes_and_textures_share_a_few_allocations_and_keep_their_sets() {
    const COUNT: u32 = 10_000;
    const WIDTH: u32 = 100;
    let Some(mut canvas) = Canvas::unchecked(WIDTH) else { return };
    for n in 1..=COUNT {
        canvas.make_quad_as(GeometryId(n), 24);
        canvas.make_swatch(TextureId(n), color(n));
    }
    let capacities = [(); 3].map(|()| {
        canvas.draw_edited((0..COUNT).map(|n| (n % WIDTH, TextureId(n + 1))), |passes, draws| {
            draws.iter_mut().zip(1..).for_each(|(draw, n)| draw.shape = Shape::Mesh(GeometryId(n)));
            // Each column's pass takes the draws of that column, in order.
            draws.sort_by_key(|draw| draw.scissor.x);
            passes.truncate(WIDTH as usize);
            let each = COUNT / WIDTH;
            passes.iter_mut().zip(0..).for_each(|(pass, x)| pass.draws = x * each..(x + 1) * each);
        });
        canvas.system.descriptors.texture_set_capacity()
    });
    assert_eq!(canvas.pixels(), (COUNT - WIDTH + 1..=COUNT).map(color).collect::<Vec<_>>());
    assert_eq!(capacities, [capacities[0]; 3]);
    // A device may allow only 4096, and may spend 64 KiB on each texture.
    let allocations = canvas.system.context.allocator.borrow().generate_report().blocks.len();
    assert!(allocations <= 16, "{allocations}");
}

#[test]
fn a_million_movers_overlap_frames_and_their_staging_goes_when_they_stop() {
    let Some(mut canvas) = Canvas::new(1) else { return };
    let (id, workers) = (TableId(2), Workers::new(Some(3)));
    let rows: Vec<Row> = vec![[0; 4]; 2048 * TABLE_WIDTH as usize];
    let all = 0..rows.len() as u32;
    canvas.system.create_table(id, all.end).unwrap();
    let resting = canvas.memory_in_use();
    let frame = |canvas: &mut Canvas, changed| {
        let tables = &[Table { id, rows: &rows, changed }];
        let frame =
            Frame { passes: &[], draws: &[], tables, textures: &[], uniforms: &[], workers: &workers };
        assert_eq!(canvas.system.render(&frame), Ok(0));
    };

    let changed = std::slice::from_ref(&all);
    (0..=SLOTS).for_each(|_| frame(&mut canvas, changed));
    let moving = canvas.memory_in_use();
    for _ in 0..SLOTS {
        let open = canvas.system.frames.open_batch();
        frame(&mut canvas, changed);
        // The frame was one batch, and waited only for the one whose slot it took.
        let frames = &canvas.system.frames;
        assert_eq!((frames.open_batch(), frames.completed_batch()), (open + 1, open - SLOTS as u64));
        assert_eq!(canvas.memory_in_use(), moving);
    }

    (0..IDLE_BATCHES + 2 * SLOTS as u64).for_each(|_| frame(&mut canvas, &[]));
    assert!(canvas.memory_in_use() < resting + 8 * MIB as u64);
}
