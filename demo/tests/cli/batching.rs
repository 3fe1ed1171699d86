//! The draws that standard scenes take, and their explanation.

use serde_json::{Value, json};

use crate::support::*;

fn sprites(count: usize, keys: impl Fn(usize) -> Value) -> Value {
    let node = |n: usize| with(json!({"position": [10 + n % 30 * 10, 10 + n / 30 % 20 * 10]}), keys(n));
    json!({"size": [320, 220], "atlases": ["atlas.plist"], "nodes": (0..count).map(node).collect::<Vec<_>>()})
}

fn image(n: usize) -> Value {
    json!({"sprite": {"image": format!("{n}.png")}})
}

/// Checks the counts in `auto` mode and, if given, in `consecutive`, which must give the same picture.
#[track_caller]
fn check(folder: &Folder, scene: Value, consecutive: Option<u64>, auto: impl Fn(u64) -> bool) {
    folder.json("scene.json", scene);
    for backend in folder.backends() {
        let draws = |mode: &str| {
            let run = folder.run(&format!(
                "render scene.json -o {mode}.png --json --backend {backend} --batching {mode}"
            ));
            run.line()["draw_calls"].as_u64().unwrap()
        };
        let found = draws("auto");
        assert!(auto(found), "{found} draws on {backend}");
        if let Some(expected) = consecutive {
            assert_eq!(draws("consecutive"), expected, "on {backend}");
            assert!(folder.read("auto.png") == folder.read("consecutive.png"), "on {backend}");
        }
    }
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.atlas();
    folder.image("0.png", 40, [255, 0, 0, 200]);
    folder.image("1.png", 40, [0, 0, 255, 200]);
    folder
}

#[test]
fn the_five_scenes_of_two_images_take_one_draw() {
    let (folder, frames) = (folder(), ["left", "right"]);
    for (scene, consecutive) in [
        (sprites(100, |_| image(0)), 1),
        (sprites(200, |n| image(n % 2)), 200),
        (sprites(200, |n| with(image(n % 2), json!({"z": n % 2}))), 2),
        (sprites(200, |n| json!({"sprite": {"frame": frames[n % 2]}})), 1),
        (sprites(200, |n| with(image(n % 2), json!({"global_z": 1 - n % 2}))), 2),
    ] {
        check(&folder, scene, Some(consecutive), |draws| draws == 1);
    }
}

#[test]
fn a_thousand_images_with_alpha_and_add_take_one_draw() {
    let (folder, blends) = (folder(), ["alpha", "add"]);
    (0..1000).for_each(|n| folder.image(&format!("{n}.png"), 16, [n as u8, (n / 4) as u8, 9, 128]));
    let scene =
        sprites(3000, |n| json!({"sprite": {"image": format!("{}.png", n % 1000), "blend": blends[n % 2]}}));
    check(&folder, scene, None, |draws| draws == 1);
}

#[test]
fn three_blends_or_shaders_on_sprites_that_lie_apart_take_three_draws() {
    let (folder, names) = (folder(), ["alpha", "multiply", "screen"]);
    let mut materials = json!({});
    for (name, order) in names.into_iter().zip(["rgba", "gbra", "brga"]) {
        folder.write(
            &format!("{name}.wgsl"),
            format!("fn fragment(input: Fragment) -> vec4f {{ return image(input.uv).{order}; }}"),
        );
        materials[name] = json!({"shader": format!("{name}.wgsl")});
    }
    for key in ["blend", "material"] {
        let node = |n: usize| json!({"position": [25 + n % 30 * 50, 25 + n / 30 * 50], "sprite": {"image": "0.png", key: names[n % 3]}});
        let scene = with(sprites(600, node), json!({"size": [1500, 1000], "materials": materials}));
        check(&folder, scene, None, |draws| draws == 3);
    }
}

#[test]
fn ten_thousand_cubes_take_a_draw_for_each_material_at_most() {
    let material =
        |n: u32| (n.to_string(), json!({"shading": "phong", "color": [f64::from(n) / 16.0, 1, 1]}));
    let cube = |n: u32| json!({"position": [n % 100 * 2, n / 100 * 2], "mesh": {"shape": "cube", "material": (n % 16).to_string()}});
    let eye = json!({"name": "eye", "position": [100, 100, 200], "camera": {}});
    let scene = json!({
        "size": [200, 200], "viewports": [{"camera": "eye"}], "materials": Value::from_iter((0..16).map(material)),
        "nodes": Value::from_iter((0..10_000).map(cube).chain([eye])),
    });
    let folder = Folder::new();
    check(&folder, scene, None, |draws| (1..=16).contains(&draws));
    assert_eq!(folder.run("render scene.json -o out.png --json").line()["visible"], 10_000);
}

fn sandwich() -> Value {
    let mut middle = with(block([2, 0, 4, 4], GREEN), json!({"name": "shade"}));
    middle["sprite"]["blend"] = "multiply".into();
    json!({"size": [12, 4], "nodes": [block([0, 0, 4, 4], WHITE), middle, {"children": [block([4, 0, 4, 4], WHITE)]}]})
}

#[test]
fn explain_names_the_field_and_the_node_in_the_way() {
    let folder = Folder::new();
    folder.json("scene.json", sandwich());
    let text = folder.run("explain scene.json").done().out;
    assert!(text.starts_with("3 draw calls\n"), "{text}");
    assert!(
        text.contains(r#""nodes[2].children[0]" could join draw 0, but it overlaps "shade" of draw 1"#),
        "{text}"
    );

    let report = folder.run("explain scene.json --json").line();
    let last = &report["draws"][2];
    assert_eq!(last["nodes"], json!([{"id": 4, "name": null, "path": "nodes[2].children[0]"}]));
    assert_eq!(
        [&last["reason"], &last["like"], &last["differences"]],
        [&json!("blocked"), &json!(0), &json!(["blend"])]
    );
    assert_eq!(last["blocker"], json!({"node": {"id": 2, "name": "shade", "path": "nodes[1]"}, "draw": 1}));
}

#[test]
fn explain_follows_the_mode_and_tells_targets_apart() {
    let folder = folder();
    let targets = json!({"targets": {"map": {"size": [20, 20], "viewports": [{"mask": 2}]}}});
    folder.json(
        "scene.json",
        with(sprites(10, |n| with(image(n / 5), json!({"mask": if n == 0 { 3 } else { 1 }}))), targets),
    );
    for (mode, draws) in [("auto", 2), ("consecutive", 3), ("off", 11)] {
        let report = folder.run(&format!("explain scene.json --json --batching {mode}")).line();
        let drawn = folder.run(&format!("render scene.json -o out.png --json --batching {mode}")).line();
        assert_eq!([&report["draw_calls"], &drawn["draw_calls"]], [draws; 2], "{mode}");
        assert_eq!(
            [&report["draws"][0]["target"], &report["draws"][1]["target"]],
            [&json!("map"), &Value::Null]
        );
    }
    let short = folder.run("explain scene.json").done().out;
    assert!(short.contains("and 2 more") && short.ends_with("draw 0 is for the target \"map\"\n"), "{short}");
    assert!(folder.run("explain scene.json --all").done().out.contains("\"nodes[9]\""));
}

#[test]
fn debug_views_show_batches_and_overdraw() {
    let (folder, points) = (Folder::new(), [(0, 0), (3, 0), (7, 0), (11, 0)]);
    let [first, second, third, none] = at(&folder.draw(sandwich(), "--debug batches"), points);
    assert!(first != second && second != third && third != first && none == BLACK);
    let once = [32, 16, 8, 255];
    assert_eq!(
        at(&folder.draw(sandwich(), "--debug overdraw"), points),
        [once, [64, 32, 16, 255], once, BLACK]
    );
}
