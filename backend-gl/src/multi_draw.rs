//! Draws of different meshes that go out as one call.

use tercet_core::render_system::{DeviceResult, Draw, Frame, Shape};

use crate::context::Gl;
use crate::geometry::Geometries;
use crate::resources::Resources;
use crate::stream::StreamBuffer;

/// The index count, the instance count, the first index, the base vertex and the first instance.
type Command = [u32; 5];
pub const COMMAND_SIZE: usize = size_of::<Command>();

/// Whether two draws differ only in their instances, and in meshes of one page.
///
/// Draws of one mesh stay apart: the core would have made them one if it had been allowed to.
pub fn can_join(resources: &Resources, frame: &Frame, first: &Draw, second: &Draw) -> bool {
    let (Shape::Mesh(one), Shape::Mesh(other)) = (first.shape, second.shape) else { return false };
    let state = |draw: &Draw| (draw.pipeline, draw.tables, draw.scissor, draw.stencil_level);
    // Each mesh has its own copy of a material's blocks. The last block may be cut short.
    let is_same_block = |(slot, size): (usize, &Option<u32>)| {
        let (a, b) = (first.uniforms[slot] as usize, second.uniforms[slot] as usize);
        size.filter(|_| a != b).is_none_or(|size| {
            let size = (frame.uniforms.len() - a.max(b)).min(size as usize);
            frame.uniforms[a..][..size] == frame.uniforms[b..][..size]
        })
    };
    one != other
        && state(first) == state(second)
        && frame.textures_of(first) == frame.textures_of(second)
        && resources.pipelines[first.pipeline].program.uniform_sizes.iter().enumerate().all(is_same_block)
        && resources.geometries[one].vertex_array == resources.geometries[other].vertex_array
}

/// Writes and binds a command for each draw of a mesh, at that draw's place among the frame's.
pub fn write_commands(
    gl: &Gl,
    buffer: &mut StreamBuffer,
    geometries: &Geometries,
    draws: &[Draw],
) -> DeviceResult<()> {
    let write = |bytes: &mut [u8]| {
        for (Draw { shape, instances, .. }, place) in draws.iter().zip(bytes.chunks_exact_mut(COMMAND_SIZE)) {
            if let &Shape::Mesh(id) = shape {
                let indices = &geometries[id].indices;
                let command: Command =
                    [indices.len() as u32, instances.len() as u32, indices.start, 0, instances.start];
                place.copy_from_slice(bytemuck::bytes_of(&command));
            }
        }
    };
    buffer.fill(gl, draws.len() * COMMAND_SIZE, write).map(drop)
}
