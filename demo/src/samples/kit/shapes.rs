//! Meshes from formulae.

use tercet::MeshData;

use super::*;

/// A smooth surface over the unit square. It faces the side from which u runs right and v up.
pub fn surface(columns: u32, rows: u32, point: impl Fn(f32, f32) -> Vec3) -> MeshData {
    const STEP: f32 = 1e-3;
    let mut data = MeshData::default();
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let (u, v) = (column as f32 / columns as f32, row as f32 / rows as f32);
        // A pole has no tangents of its own, so they are taken just beside it.
        let beside = v.clamp(2.0 * STEP, 1.0 - 2.0 * STEP);
        let along_u = point(u + STEP, beside) - point(u - STEP, beside);
        let along_v = point(u, beside + STEP) - point(u, beside - STEP);
        data.positions.push(point(u, v));
        data.normals.push(along_u.cross(along_v).normalize_or(Vec3::Y));
        data.uvs.push(Vec2::new(u, 1.0 - v));
        if row < rows && column < columns {
            let (below, above) = (row * (columns + 1) + column, (row + 1) * (columns + 1) + column);
            data.indices.extend([below, below + 1, above + 1, below, above + 1, above]);
        }
    }
    data
}

/// Colours each vertex by its texture coordinates.
pub fn colored(mut data: MeshData, color: impl Fn(Vec2) -> Color) -> Result<Mesh> {
    data.colors = data.uvs.iter().map(|&uv| color(uv).into()).collect();
    Ok(Mesh::new(data)?)
}

/// Turns a profile of radius and height, from the bottom up, around the y axis.
pub fn lathe(columns: u32, rows: u32, profile: impl Fn(f32) -> Vec2) -> MeshData {
    surface(columns, rows, |u, v| around(TAU * u, profile(v).x, profile(v).y))
}

/// A sphere one unit across, with fewer triangles than the engine's.
pub fn ball(rows: u32) -> MeshData {
    lathe(2 * rows, rows, |v| Vec2::from_angle(PI * (v - 0.5)) / 2.0)
}

/// A level ring of radius 1.
pub fn ring(thickness: f32) -> MeshData {
    lathe(72, 14, |v| Vec2::X + Vec2::from_angle(TAU * v) * thickness)
}

/// A cylinder with softened edges that stands on the origin.
pub fn drum(radius: f32, height: f32) -> MeshData {
    const BEVEL: f32 = 0.04;
    let mut data = lathe(64, 9, |v| Vec2::from_angle(PI * (v - 0.5)));
    for (position, normal) in data.positions.iter_mut().zip(&mut data.normals) {
        let is_cap = position.y.abs() > 0.999;
        let (rim, lift) = (position.with_y(0.0).normalize_or_zero(), f32::from(position.y > 0.0));
        let core = if is_cap { Vec3::ZERO } else { rim * (radius - BEVEL) };
        *normal = if position.y > 0.9 {
            Vec3::Y
        } else if position.y.abs() < 0.2 {
            rim
        } else {
            *normal
        };
        *position = core + *normal * BEVEL + Vec3::Y * (BEVEL + lift * (height - 2.0 * BEVEL));
    }
    data
}

/// A box around the origin, with edges rounded to `radius`.
pub fn block(size: impl Into<Vec3>, radius: f32) -> MeshData {
    // A sphere is pulled apart into its octants. Each border between them has its vertices twice.
    let quarter_turns = |index: f32| (index - ((index + 0.5) / 5.0).floor()) * FRAC_PI_2 / 4.0;
    let direction = |u: f32, v: f32, nudge: f32| {
        let [across, up] = [u * 20.0, (v * 11.0 - 1.0).clamp(0.0, 9.0)]
            .map(|index| quarter_turns(index) + nudge * (2.0 - (index + 0.01) % 5.0));
        around(across, up.sin(), -up.cos())
    };
    let core = size.into() / 2.0 - radius;
    let mut data = surface(20, 11, |_, _| Vec3::ZERO);
    for ((position, normal), uv) in data.positions.iter_mut().zip(&mut data.normals).zip(&data.uvs) {
        let octant = direction(uv.x, 1.0 - uv.y, 0.01).signum();
        let closes_an_end = !(0.01..0.99).contains(&uv.y);
        *normal = direction(uv.x, 1.0 - uv.y, 0.0);
        *position = *normal * radius + core * if closes_an_end { octant * Vec3::Y } else { octant };
    }
    data
}

/// A trefoil knot about two units across that faces +z, in all the hues.
pub fn knot() -> Result<Mesh> {
    let path = |u: f32| {
        let wave = Vec2::from_angle(3.0 * TAU * u) * 0.3;
        (Vec2::from_angle(2.0 * TAU * u) * (0.68 + wave.x)).extend(wave.y)
    };
    let tube = |u: f32, v: f32| {
        let forward = (path(u + 0.004) - path(u - 0.004)).normalize();
        let side = forward.cross(Vec3::Z).normalize();
        path(u) + Quat::from_axis_angle(forward, -TAU * v) * side * 0.19
    };
    colored(surface(160, 18, tube), |uv| ramp(&WHEEL, uv.x))
}
