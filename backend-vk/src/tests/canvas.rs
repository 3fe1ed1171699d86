//! Frames made by hand, in which each pixel of one row shows a texture of the test's choice.

use std::ops::Range;
use std::rc::Rc;

use tercet_core::glam::Mat4;
use tercet_core::render_system::*;
use tercet_core::shader::{Program, UNLIT, Variant};
use tercet_core::{Blend, Cull, Depth, Sampler, Workers};

use crate::VkRenderSystem;

pub const TARGET: TextureId = TextureId(0);
pub const QUAD: GeometryId = GeometryId(0);
const PIPELINE: PipelineId = PipelineId(0);
const ZEROS: TableId = TableId(0);
const BASES: TableId = TableId(1);

pub struct Canvas {
    pub system: VkRenderSystem,
    passes: Vec<RenderPass>,
    draws: Vec<Draw>,
    textures: Vec<TextureBinding>,
    uniforms: Vec<u8>,
    workers: Workers,
}

impl Canvas {
    pub fn new(width: u32) -> Option<Self> {
        super::open().map(|system| Self::on(system, width))
    }

    /// A canvas whose device refuses any larger allocation.
    pub fn on_small_device(width: u32, max_allocation_size: u64) -> Option<Self> {
        let mut context = super::open().map(|system| system.context)?;
        Rc::get_mut(&mut context).unwrap().adapter.max_allocation_size = max_allocation_size;
        Some(Self::on(VkRenderSystem::on(context, None).unwrap(), width))
    }

    fn on(mut system: VkRenderSystem, width: u32) -> Self {
        system.create_texture(TARGET, &desc(TextureKind::ColorTarget, width, 1)).unwrap();
        system.create_table(ZEROS, TABLE_WIDTH).unwrap();
        system.create_table(BASES, TABLE_WIDTH).unwrap();
        let program = Program::new(UNLIT, Variant::TEXTURED).unwrap();
        let (blend, depth, cull, front) = (Blend::Opaque, Depth::Off, Cull::Back, Winding::CounterClockwise);
        let state = RasterState { blend, depth, cull, front };
        system
            .create_pipeline(PIPELINE, &PipelineDesc { program: &program, state, stock_sprites: false })
            .unwrap();

        // The view block starts with an identity matrix, and the pass block with white.
        let mut uniforms = vec![0.0_f32; 128];
        uniforms[..16].copy_from_slice(&Mat4::IDENTITY.to_cols_array());
        uniforms[64..68].fill(1.0);
        let mut canvas = Self {
            system,
            passes: Vec::new(),
            draws: Vec::new(),
            textures: Vec::new(),
            uniforms: bytemuck::cast_slice(&uniforms).to_vec(),
            workers: Workers::new(Some(1)),
        };
        canvas.make_quad(4);
        canvas
    }

    /// Makes the quad that fills a viewport, from the last four of so many vertices.
    pub fn make_quad(&mut self, vertex_count: u32) {
        let zeros = vec![0.0; 3 * vertex_count as usize];
        let corners = [-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, 1.0, 1.0, 0.0, -1.0, 1.0, 0.0];
        let positions = [&zeros[12..], &corners].concat();
        let streams = [
            VertexStream { location: 2, components: 2, values: &zeros[..2 * vertex_count as usize] },
            VertexStream { location: 0, components: 3, values: &positions },
            VertexStream { location: 1, components: 3, values: &zeros },
        ];
        let indices = [0, 1, 2, 0, 2, 3].map(|corner| vertex_count - 4 + corner);
        self.system
            .create_geometry(QUAD, &GeometryDesc { vertex_count, streams: &streams, indices: &indices })
            .unwrap();
    }

    /// Makes a texture of one texel.
    pub fn make_swatch(&mut self, id: TextureId, color: [u8; 4]) {
        self.system.create_texture(id, &desc(TextureKind::Image, 1, 1)).unwrap();
        self.system.write_texture(id, 0, Rect::new(0, 0, 1, 1), &color).unwrap();
    }

    /// Draws a frame that fills some columns, each with the first texel of a texture.
    pub fn draw(&mut self, columns: impl IntoIterator<Item = (u32, TextureId)>) {
        self.passes.clear();
        self.draws.clear();
        self.textures.clear();
        for ((x, texture), n) in columns.into_iter().zip(0..) {
            self.textures.push(TextureBinding { texture, sampler: Sampler::NEAREST });
            self.draws.push(Draw {
                pipeline: PIPELINE,
                shape: Shape::Mesh(QUAD),
                instances: 0..1,
                // The program reads neither lights nor uniforms of its own, so those offsets mean nothing.
                uniforms: [0, u32::MAX, 256, 1],
                textures: n..n + 1,
            });
            self.passes.push(RenderPass {
                color: TARGET,
                depth: None,
                viewport: Rect::new(x, 0, 1, 1),
                clear: Some([9; 4]),
                tables: [0, 0, 1, 0],
                draws: n..n + 1,
            });
        }
        let (one, white) = (1.0_f32.to_bits(), u32::MAX);
        let bases = [[one, 0, 0, 0], [0, one, 0, white], [0, 0, one, 0]];
        let all = std::slice::from_ref(&Range { start: 0, end: 3 });
        let frame = Frame {
            passes: &self.passes,
            draws: &self.draws,
            tables: &[
                Table { id: ZEROS, rows: &[[0; 4]; 3], changed: all },
                Table { id: BASES, rows: &bases, changed: all },
            ],
            textures: &self.textures,
            uniforms: &self.uniforms,
            workers: &self.workers,
        };
        assert_eq!(self.system.render(&frame), Ok(self.draws.len() as u32));
    }

    pub fn pixels(&mut self) -> Vec<[u8; 4]> {
        let mut pixels = vec![[0; 4]; self.system.textures[TARGET].desc.width as usize];
        self.system.read_pixels(TARGET, pixels.as_flattened_mut()).unwrap();
        pixels
    }

    /// The bytes that buffers and images hold, retired ones too.
    pub fn memory_in_use(&self) -> u64 {
        self.system.context.allocator.borrow().generate_report().total_allocated_bytes
    }
}

pub fn desc(kind: TextureKind, width: u32, height: u32) -> TextureDesc {
    TextureDesc { kind, width, height, levels: 1 }
}

/// A different opaque colour for each number.
pub fn color(number: u32) -> [u8; 4] {
    (number | 0xff00_0000).to_le_bytes()
}
