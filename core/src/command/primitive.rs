//! Points, lines, strips and fans. They become quads and triangles here, because graphics APIs disagree on them.

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::{Commands, Quad, Vertex};
use crate::cull::View;
use crate::{Result, Sprite};

/// How a list of vertices is drawn. Sizes and widths are in pixels of the target, at any distance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are sizes in pixels")]
pub enum Primitive {
    /// An upright square around each vertex, showing the whole frame.
    Points { size: f32 },
    /// A line between each pair, with flat ends.
    Lines { width: f32 },
    /// A line from each vertex to the next.
    LineStrip { width: f32 },
    /// The same, and from the last to the first.
    LineLoop { width: f32 },
    /// A triangle from each three.
    Triangles,
    /// A triangle from each vertex and the two before it.
    TriangleStrip,
    /// A triangle from the first vertex and each later pair of neighbours.
    TriangleFan,
}

impl Commands<'_> {
    /// Draws vertices with a sprite's frame, filter, blend and material. Any that are left over are ignored.
    pub fn primitive(&mut self, paint: &Sprite, primitive: Primitive, vertices: &[Vertex]) -> Result<()> {
        let (view, transform, count) = (self.view, self.transform, vertices.len());
        let placed = |index: usize| Vertex {
            position: transform.transform_point3(vertices[index % count].position),
            ..vertices[index % count]
        };
        let (step, lines, width) = match primitive {
            Primitive::Points { size } => {
                let squares = (0..count).filter_map(|index| square(view, placed(index), size));
                return self.quads_through(&Affine3A::IDENTITY, paint, squares);
            }
            Primitive::Lines { width } => (2, count / 2, width),
            Primitive::LineStrip { width } => (1, count.saturating_sub(1), width),
            Primitive::LineLoop { width } => (1, if count > 2 { count } else { count / 2 }, width),
            Primitive::Triangles | Primitive::TriangleStrip | Primitive::TriangleFan => {
                let step = if primitive == Primitive::Triangles { 3 } else { 1 };
                let first = |last: usize| if primitive == Primitive::TriangleFan { 0 } else { last - 2 };
                let corners = (2..count).step_by(step).map(|last| [first(last), last - 1, last].map(placed));
                return self.world_triangles(paint, corners);
            }
        };
        let ribbons =
            (0..lines).filter_map(|line| ribbon(view, placed(step * line), placed(step * line + 1), width));
        self.world_triangles(paint, ribbons.flatten())
    }
}

/// A point of the world, moved by some pixels as the view shows it.
fn nudged(view: &View, position: Vec3, pixels: Vec2) -> Vec3 {
    let w = view.to_pixels.row(3).dot(position.extend(1.0));
    position + (view.pixel_axes[0] * pixels.x + view.pixel_axes[1] * pixels.y) * w
}

fn square(view: &View, center: Vertex, size: f32) -> Option<Quad> {
    let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
    let corners = corners.map(|corner| nudged(view, center.position, Vec2::from(corner) * size));
    (size > 0.0).then_some(Quad { corners, part: None, color: center.color })
}

fn ribbon(view: &View, from: Vertex, to: Vertex, width: f32) -> Option<[[Vertex; 3]; 2]> {
    // What lies behind the near plane has no direction on screen, so it is cut off first.
    let project = |vertex: Vertex| view.to_pixels * vertex.position.extend(1.0);
    let (start, end) = (project(from).z, project(to).z);
    let cut = || {
        let t = start / (start - end);
        let color = Vec4::from(from.color).lerp(to.color.into(), t).to_array().into();
        Vertex { position: from.position.lerp(to.position, t), uv: from.uv.lerp(to.uv, t), color }
    };
    let (from, to) = match (start >= 0.0, end >= 0.0) {
        (true, true) => (from, to),
        (true, false) => (from, cut()),
        (false, true) => (cut(), to),
        (false, false) => return None,
    };
    let [a, b] = [from, to].map(project).map(|point| Vec2::new(point.x, point.y) / point.w);
    let aside = (b - a).try_normalize().filter(|_| width > 0.0)?.perp() * (width / 2.0);
    let edge = |vertex: Vertex, side: f32| Vertex {
        position: nudged(view, vertex.position, aside * side),
        ..vertex
    };
    let [a, b, c, d] = [edge(from, -1.0), edge(to, -1.0), edge(to, 1.0), edge(from, 1.0)];
    Some([[a, b, c], [a, c, d]])
}
