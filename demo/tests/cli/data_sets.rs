//! Depths, ids and camera matrices.

use serde_json::{Value, json};
use tercet::glam::{Mat4, Vec3};

use crate::support::*;

/// A near square in the top left, and a far one in the top half.
fn scene(camera: Value) -> Value {
    let empty = std::iter::repeat_n(json!({}), 300);
    let nodes = [
        json!({"name": "eye", "position": [0, 0, 5], "camera": camera}),
        json!({"name": "near", "position": [-10, 10, 2], "scale": 20, "mesh": {"shape": "quad"}}),
        json!({"children": [{"position": [0, 20, -2], "scale": 40, "mesh": {"shape": "quad"}}]}),
    ];
    json!({"size": [4, 2], "viewports": [{"camera": "eye"}], "nodes": Value::from_iter(empty.chain(nodes))})
}

fn depths(folder: &Folder, name: &str) -> Vec<f32> {
    folder.read(name)[128..].as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

#[test]
fn depths_are_in_scene_units_and_ids_are_the_same_on_every_backend() {
    let folder = Folder::new();
    for backend in folder.backends() {
        for camera in [json!({}), json!({"height": 2})] {
            folder.draw(scene(camera), &format!("--depth d.npy --ids i.png --msaa --backend {backend}"));
            let depths = depths(&folder, "d.npy");
            assert!(depths.iter().zip([3.0, 3.0, 7.0, 7.0]).all(|(a, b)| (a - b).abs() < 1e-4), "{depths:?}");
            assert_eq!(depths[4..], [f32::INFINITY; 4]);
            let [near, far] = [[46, 1, 0, 255], [48, 1, 0, 255]];
            assert_eq!(folder.picture("i.png").pixels(), [near, near, far, far, BLACK, BLACK, BLACK, BLACK]);
        }
    }
    assert_eq!(
        folder.read_json("i.meta.json")["ids"],
        json!({"302": {"name": "near", "path": "nodes[301]"}, "304": {"name": null, "path": "nodes[302].children[0]"}})
    );
}

#[test]
fn the_matrices_are_rows_that_take_the_world_to_clip_space() {
    let folder = Folder::new();
    folder.draw(scene(json!({"fov": 90, "near": 1, "far": 5})), "--meta m.json");
    let view = &folder.read_json("m.json")["views"][0];
    let matrix =
        |key: &str| Mat4::from_cols_array_2d(&serde_json::from_value(view[key].clone()).unwrap()).transpose();
    let corner = (matrix("projection") * matrix("world_to_camera")).project_point3(Vec3::new(10.0, 5.0, 0.0));
    assert!(corner.abs_diff_eq(Vec3::ONE, 1e-5), "{corner}");
    assert_eq!(matrix("camera_to_world").w_axis.truncate(), Vec3::new(0.0, 0.0, 5.0));
    assert_eq!([&view["camera"], &view["area"]], [&json!("eye"), &json!([0, 0, 4, 2])]);
}

#[test]
fn every_file_and_frame_has_its_own_outputs() {
    let folder = Folder::new();
    ["a.json", "b.json"].into_iter().for_each(|name| folder.json(name, scene(json!({}))));
    folder
        .run("render a.json b.json -o out --frames 1..3 --fps 2 --depth out/d.pfm --ids out/i##.png")
        .done();
    let mut expected = Vec::new();
    for (file, n) in [("a", 1), ("a", 2), ("b", 1), ("b", 2)] {
        let ends = [
            format!("000{n}.png"),
            format!("d_000{n}.pfm"),
            format!("i0{n}.png"),
            format!("i0{n}.meta.json"),
        ];
        expected.extend(ends.map(|end| format!("{file}_{end}")));
    }
    expected.sort();
    assert_eq!(folder.list("out"), expected);
    assert_eq!(folder.read("out/a_i01.png"), folder.read("out/b_i02.png"));
    assert_eq!(folder.read_json("out/b_i01.meta.json")["time"], 0.5);
}
