//! Times and ranges of frames.

use serde_json::{Value, json};

use crate::support::*;

/// A pixel whose red is the time.
fn clock(folder: &Folder) -> Value {
    folder.write(
        "clock.wgsl",
        "fn fragment(input: Fragment) -> vec4f { return vec4f(input.time, 0.0, 0.0, 1.0); }",
    );
    let sprite = json!({"size": [1, 1], "anchor": [0, 0], "material": "clock"});
    json!({"size": [1, 1], "materials": {"clock": {"shader": "clock.wgsl"}}, "nodes": [{"sprite": sprite}]})
}

/// Scenes that get 10 redder with each frame: one keeps its picture, and in one a target sees itself.
fn accumulating() -> [Value; 2] {
    let mut glow = block([0, 0, 1, 1], [10, 0, 0, 255]);
    glow["sprite"]["blend"] = "add".into();
    let echo = |mask| json!({"mask": mask, "sprite": {"image": "target:echo", "anchor": [0, 0]}});
    let scene = |background, nodes| {
        let target = json!({"size": [1, 1], "background": background, "viewports": [{"mask": 1}]});
        json!({"size": [1, 1], "targets": {"echo": target}, "viewports": [{"mask": 2}], "nodes": nodes})
    };
    [scene(Value::Null, json!([echo(2), glow])), scene(json!([0, 0, 0]), json!([echo(3), glow]))]
}

fn red(folder: &Folder, name: &str) -> u8 {
    folder.picture(name).pixels()[0][0]
}

#[test]
fn a_frame_shows_its_number_over_the_rate() {
    let folder = Folder::new();
    assert_eq!(folder.draw(clock(&folder), "--time 0.2").pixels(), [[51, 0, 0, 255]]);
    let run = folder.run("render scene.json -o out/ --frames 1..4 --fps 5 --json").done();
    assert_eq!(run.lines().iter().map(|line| &line["frame"]).collect::<Vec<_>>(), [1, 2, 3]);
    assert_eq!(run.err, "", "there is no progress bar without a terminal");
    assert_eq!(folder.list("out"), ["scene_0001.png", "scene_0002.png", "scene_0003.png"]);
    assert_eq!([1, 2, 3].map(|n| red(&folder, &format!("out/scene_000{n}.png"))), [51, 102, 153]);

    folder.run("render scene.json -o %03d.png --frames 6..=6").done();
    assert_eq!(folder.read("006.png"), folder.read("out.png"));
}

#[test]
fn ranges_drawn_apart_join_up_even_when_targets_remember() {
    for scene in accumulating() {
        let folder = Folder::new();
        folder.json("a.json", scene);
        for backend in folder.backends() {
            for flags in [
                "whole#.png --frames 0..5",
                "part#.png --frames 0..2",
                "part#.png --frames 2..5",
                "t.png --time 0.1",
            ] {
                folder.run(&format!("render a.json --backend {backend} -o {flags}")).done();
            }
            for n in 0..5 {
                assert_eq!(red(&folder, &format!("whole{n}.png")), 10 * (n + 1), "on {backend}");
                assert_eq!(folder.read(&format!("part{n}.png")), folder.read(&format!("whole{n}.png")));
            }
            assert_eq!(folder.read("t.png"), folder.read("whole3.png"));
        }
        folder.run("render a.json -o t.png --time 1e20").fails(&["a.json", "replayed"]);
    }
}

#[test]
fn a_scene_with_no_history_is_not_replayed() {
    let folder = Folder::new();
    assert_eq!(folder.draw(clock(&folder), "--time 1e20").pixels(), [RED]);
}
