//! Meshes, cut into meshlets that each fit one run of the vertex shader.

use std::ops::Range;

use tercet_core::render_system::GeometryDesc;

use crate::shader::LANES;

/// A corner is one byte.
const MAX_VERTICES: usize = 1 << u8::BITS;
const _: () = assert!(MAX_VERTICES <= LANES);
/// Keeps the work in a meshlet bounded where triangles reuse few vertices.
const MAX_TRIANGLES: usize = 2 * MAX_VERTICES;

pub(crate) struct Geometry {
    pub meshlets: Vec<Meshlet>,
    /// Corners, as indices among their meshlet's vertices.
    pub triangles: Vec<[u8; 3]>,
    /// For each location and component, the bits of its value at every meshlet's vertices.
    attributes: Vec<((u32, u32), Vec<u32>)>,
}

pub(crate) struct Meshlet {
    pub vertices: Range<usize>,
    pub triangles: Range<usize>,
}

impl Geometry {
    /// Triangles keep their order, which blending depends on.
    pub fn new(desc: &GeometryDesc) -> Self {
        let mut meshlets = Vec::new();
        let mut triangles = Vec::with_capacity(desc.indices.len() / 3);
        // The mesh's vertex behind each meshlet vertex, and for each of the former one more than its last place.
        let (mut sources, mut places) = (Vec::new(), vec![0; desc.vertex_count as usize]);
        let (mut first_vertex, mut first_triangle) = (0, 0);
        for corners in desc.indices.as_chunks::<3>().0 {
            if sources.len() - first_vertex + 3 > MAX_VERTICES
                || triangles.len() - first_triangle == MAX_TRIANGLES
            {
                meshlets.push(Meshlet {
                    vertices: first_vertex..sources.len(),
                    triangles: first_triangle..triangles.len(),
                });
                (first_vertex, first_triangle) = (sources.len(), triangles.len());
            }
            triangles.push(corners.map(|vertex| {
                let place = &mut places[vertex as usize];
                if *place <= first_vertex {
                    sources.push(vertex);
                    *place = sources.len();
                }
                (*place - 1 - first_vertex) as u8
            }));
        }
        meshlets.push(Meshlet {
            vertices: first_vertex..sources.len(),
            triangles: first_triangle..triangles.len(),
        });

        let mut attributes = Vec::new();
        for stream in desc.streams {
            for component in 0..stream.components {
                let value = |&vertex: &u32| {
                    stream.values[vertex as usize * stream.components as usize + component as usize]
                };
                attributes.push((
                    (stream.location, component),
                    sources.iter().map(value).map(f32::to_bits).collect(),
                ));
            }
        }
        Self { meshlets, triangles, attributes }
    }

    pub fn attribute(&self, location: u32, component: u32) -> &[u32] {
        let found = self.attributes.iter().find(|attribute| attribute.0 == (location, component));
        &found.expect("the core gives a program only geometry that has its inputs").1
    }
}
