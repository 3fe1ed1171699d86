//! The 3D workloads.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use tercet::prelude::*;
use tercet::{Alpha, MeshData, Result};

use super::{Random, Staged, Workload};

/// Adds the light, and returns a camera at `eye`.
fn light_and_camera(scene: &mut Scene, eye: [f32; 3]) -> NodeId {
    scene.add(Light::directional(Color::WHITE).intensity(0.8).looking_at([-1.0, -2.0, -3.0]));
    scene.add(Camera::perspective(60_f32.to_radians()).clip(0.5, 400.0).at_3d(eye))
}

fn check(t: u8) -> Result<Pass> {
    let color = |x: u32, y: u32| {
        if (x / 32 + y / 32).is_multiple_of(2) { [255; 4] } else { [16 * t, 255 - 16 * t, 128, 255] }
    };
    Ok(Pass::phong().texture(&Texture::new(Image::from_fn(256, 256, Alpha::Straight, color)?)))
}

/// Numbered cubes, which take the sixteen materials in turn.
fn checked_cubes(count: u32, finish: impl Fn(Pass) -> Pass) -> Result<impl Iterator<Item = (u32, Model)>> {
    let cube = Mesh::cube();
    let models = (0..16).map(|t| Ok(Model::new(&cube, finish(check(t)?)))).collect::<Result<Vec<_>>>()?;
    Ok((0..count).zip(models.into_iter().cycle()))
}

/// Turns each node from its own starting rotation.
fn turn(root: &mut Root, nodes: &mut [(NodeId, Quat)], frame: u32) -> Result<()> {
    let (workers, since_start) = (root.workers(), turning(0.02 * frame as f32));
    Ok(root.scene.move_nodes(
        &workers,
        nodes,
        |node| node.0,
        |_, (_, start), node| node.set_rotation(*start * since_start),
    )?)
}

fn turning(angle: f32) -> Quat {
    Quat::from_axis_angle(Vec3::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0), angle)
}

pub(super) fn cubes(workload: Workload, scene: &mut Scene, count: u32, random: Random) -> Result<Staged> {
    let add = |(i, mut cube): (u32, Model)| {
        let u = |property| random.unit(i, property);
        if workload == Workload::Unique {
            let passes =
                cube.material.passes().into_iter().map(|pass| pass.color(Color::rgb(u(4), u(5), u(6))));
            cube = Model::new(&Mesh::cube(), Material::with_passes(passes.collect()));
        }
        (
            scene.add(cube.at_3d([120.0 * u(0) - 60.0, 68.0 * u(1) - 34.0, -60.0 - 60.0 * u(2)])),
            turning(TAU * u(3)),
        )
    };
    let finish = |pass: Pass| match workload {
        Workload::Glass => pass.color(Color::rgba(1.0, 1.0, 1.0, 0.5)).blend(Blend::Alpha),
        _ => pass,
    };
    let mut cubes: Vec<_> = checked_cubes(count, finish)?.map(add).collect();
    let animate = move |root: &mut Root, frame| turn(root, &mut cubes, frame);
    Ok(Staged { camera: light_and_camera(scene, [0.0; 3]), animate: Box::new(animate) })
}

pub(super) fn city(scene: &mut Scene, count: u32, random: Random) -> Result<Staged> {
    let mut turners = Vec::new();
    for (i, cube) in checked_cubes(count, |pass| pass)? {
        let u = |property| random.unit(i, property);
        let building = cube.at_3d([4000.0 * u(0) - 2000.0, 0.0, 4000.0 * u(1) - 2000.0]);
        let node = scene.add(building.scaled_3d([2.0, 2.0 + 10.0 * u(2), 2.0]));
        turners.extend((i % 100 == 0).then(|| (node, turning(TAU * u(3)))));
    }
    let camera = light_and_camera(scene, [0.0; 3]);
    scene.node_mut(camera)?.look_at([0.0, -0.25, -1.0]);

    let animate = move |root: &mut Root, frame: u32| {
        root.scene.node_mut(camera)?.set_position([0.0, 30.0, -0.5 * frame as f32]);
        turn(root, &mut turners, frame)
    };
    Ok(Staged { camera, animate: Box::new(animate) })
}

pub(super) fn torus(scene: &mut Scene, triangles: u32) -> Result<Staged> {
    let m = ((f64::from(triangles) / 4.0).sqrt().round() as u32).max(1);
    let mut data = MeshData::default();
    for (i, j) in (0..=2 * m).flat_map(|i| (0..=m).map(move |j| (i, j))) {
        let (s, t) = (i as f32 / (2 * m) as f32, j as f32 / m as f32);
        let (ring, tube) = (Vec2::from_angle(TAU * s), Vec2::from_angle(TAU * t));
        let normal = (ring * tube.x).extend(tube.y);
        data.positions.push(ring.extend(0.0) + 0.45 * normal);
        data.normals.push(normal);
        data.uvs.push(Vec2::new(8.0 * s, 4.0 * t));
        if i < 2 * m && j < m {
            let (here, next) = (i * (m + 1) + j, (i + 1) * (m + 1) + j);
            data.indices.extend([here, next, next + 1, here, next + 1, here + 1]);
        }
    }
    let torus = scene.add(Model::new(&Mesh::new(data)?, check(0)?));

    let animate = move |root: &mut Root, frame: u32| {
        root.scene.node_mut(torus)?.set_rotation(Quat::from_rotation_x(0.6 + 0.02 * frame as f32));
        Ok(())
    };
    Ok(Staged { camera: light_and_camera(scene, [0.0, 0.0, 2.8]), animate: Box::new(animate) })
}

pub(super) fn walls(scene: &mut Scene, count: u32) -> Result<Staged> {
    let add = |(i, cube): (u32, Model)| {
        scene.add(cube.at_3d([0.0, 0.0, i as f32 - 18.0]).scaled_3d([60.0, 40.0, 0.1]))
    };
    let walls: Vec<_> = checked_cubes(count, |pass| pass)?.map(add).collect();

    let animate = move |root: &mut Root, frame: u32| {
        let rotation = Quat::from_rotation_y(0.2 * (0.02 * frame as f32 + 1.0).sin());
        for &wall in &walls {
            root.scene.node_mut(wall)?.set_rotation(rotation);
        }
        Ok(())
    };
    Ok(Staged { camera: light_and_camera(scene, [0.0; 3]), animate: Box::new(animate) })
}
