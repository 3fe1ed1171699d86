//! Ready-made meshes, each one unit across and centred on the origin.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::{Mesh, MeshData};

impl Mesh {
    /// A square that faces +z, with its texture upright.
    pub fn quad() -> Self {
        let mut data = MeshData::default();
        data.push_square(Vec3::ZERO, Vec3::Z, Vec3::Y);
        data.into_shape()
    }

    /// A cube with the whole texture on each face. The texture's top is towards +y on the sides, -z on top
    /// and +z below.
    pub fn cube() -> Self {
        let mut data = MeshData::default();
        for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
            let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
            data.push_square(normal / 2.0, normal, up);
        }
        data.into_shape()
    }

    /// A sphere, textured like a globe with the middle of the map towards +z.
    pub fn sphere() -> Self {
        const RINGS: u32 = 32;
        const SEGMENTS: u32 = 2 * RINGS;
        let mut data = MeshData::default();
        for ring in 0..=RINGS {
            for segment in 0..=SEGMENTS {
                let uv = Vec2::new(segment as f32 / SEGMENTS as f32, ring as f32 / RINGS as f32);
                // The seam and the poles must repeat their positions exactly, or they would crack.
                let around = Vec2::from_angle(TAU * uv.x.fract());
                let (height, radius) = (libm::cosf(PI * uv.y), libm::sinf(PI * uv.y.fract()));
                let normal = Vec3::new(-around.y * radius, height, -around.x * radius);
                data.positions.push(normal / 2.0);
                data.normals.push(normal);
                data.uvs.push(uv);
                if ring < RINGS && segment < SEGMENTS {
                    let above = ring * (SEGMENTS + 1) + segment;
                    let below = above + SEGMENTS + 1;
                    data.indices.extend([above, below, below + 1, above, below + 1, above + 1]);
                }
            }
        }
        data.into_shape()
    }
}

impl MeshData {
    fn push_square(&mut self, center: Vec3, normal: Vec3, up: Vec3) {
        let first = self.positions.len() as u32;
        for uv in [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO] {
            self.positions.push(center + up.cross(normal) * (uv.x - 0.5) + up * (0.5 - uv.y));
            self.normals.push(normal);
            self.uvs.push(uv);
        }
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    fn into_shape(self) -> Mesh {
        Mesh::new(self).expect("the built-in shapes are valid")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triangles_face_the_way_of_their_normals() {
        for mesh in [Mesh::quad(), Mesh::cube(), Mesh::sphere()] {
            let data = mesh.data();
            for corners in data.indices.as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|index| data.positions[index as usize]);
                assert!((b - a).cross(c - a).dot(data.normals[corners[0] as usize]) >= 0.0);
            }
            assert_eq!(mesh.bounds().size().truncate(), Vec2::ONE);
        }
    }
}
