//! Many different meshes.

use tercet_core::glam::{Vec3, Vec4};
use tercet_core::{Color, Cull, IntoNode, Mesh, MeshData, Model, NodeId, Pass};

use super::spy::calls_of;
use super::{Strip, color, every_path};

/// A mesh that covers pixel `x` alone, with the last four of its vertices.
fn speck(x: u32, vertex_count: u32) -> MeshData {
    let mut positions = vec![Vec3::X * x as f32; vertex_count as usize];
    positions
        .iter_mut()
        .rev()
        .zip([Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, Vec3::Y])
        .for_each(|(at, by)| *at += by);
    let indices = [0, 1, 2, 0, 2, 3].map(|corner| vertex_count - 4 + corner).into();
    MeshData { normals: vec![Vec3::Z; positions.len()], positions, indices, ..MeshData::default() }
}

fn plain() -> Pass {
    Pass::unlit().cull(Cull::None)
}

/// The node has the colour, so a draw that takes another's instance shows it.
fn add_tinted(strip: &mut Strip, data: MeshData, number: u32) -> NodeId {
    let model = Model::new(&Mesh::new(data).unwrap(), plain());
    strip.root.scene.add(model.into_node().color(Color::from_bytes(color(number))))
}

#[test]
fn meshes_of_one_material_are_one_call_where_there_is_multi_draw() {
    for options in every_path() {
        let mut strip = Strip::new(options, 300);
        (0..300).for_each(|x| _ = add_tinted(&mut strip, speck(x, 4 + x % 5), x));
        assert_eq!(strip.draw(), if strip.features.multi_draw.is_some() { 1 } else { 300 });
        assert_eq!(strip.pixels(), (0..300).map(color).collect::<Vec<_>>());
    }
}

#[test]
fn a_mesh_with_a_material_of_its_own_costs_one_binding() {
    for options in every_path() {
        let [few, many] = [100, 300].map(|count| {
            let mut strip = Strip::new(options.clone(), count);
            for x in 0..count {
                let pass = plain().color(Color::from_bytes(color(x)));
                strip.root.scene.add(Model::new(&Mesh::new(speck(x, 4)).unwrap(), pass));
            }
            strip.draw();
            let mut calls = calls_of(|| assert_eq!(strip.draw(), count));
            assert_eq!(strip.pixels(), (0..count).map(color).collect::<Vec<_>>());
            let first_instances = calls.remove("glUniform1ui").unwrap_or(0);
            assert_eq!(first_instances, if strip.features.base_instance { 0 } else { count as usize });
            *calls.get_mut("glBindBufferRange").unwrap() -= count as usize;
            calls
        });
        assert_eq!((few["glBindVertexArray"], few["glUseProgram"]), (1, 1));
        assert_eq!(few, many);
    }
}

#[test]
fn meshes_of_any_size_and_layout_come_and_go_without_harming_their_neighbours() {
    // Five of the first size overflow a page. The others lie on both sides of sharing and of the index width.
    let sizes = [16_000, 16_383, 4, 16_000, 16_384, 16_000, 0xffff, 16_000, 0x10001, 9, 16_000];
    let count = sizes.len() as u32;
    let add = |strip: &mut Strip, x: u32, round: u32| {
        let mut data = speck(x, sizes[((x + round) % count) as usize]);
        if x % 4 == 3 {
            data.colors = vec![Vec4::ONE; data.positions.len()];
        }
        add_tinted(strip, data, x)
    };
    for options in every_path() {
        let mut strip = Strip::new(options, count);
        let mut nodes: Vec<_> = (0..count).map(|x| add(&mut strip, x, 0)).collect();
        for round in 1..5 {
            strip.draw();
            assert_eq!(strip.pixels(), (0..count).map(color).collect::<Vec<_>>());
            for x in (round % 2..count).step_by(2) {
                strip.root.scene.remove(nodes[x as usize]).unwrap();
                nodes[x as usize] = add(&mut strip, x, round);
            }
        }
    }
}
