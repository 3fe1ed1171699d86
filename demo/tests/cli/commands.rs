//! Each command, and the flags that choose what is shown.

use serde_json::{Value, json};

use crate::support::*;

/// A red square that faces +z, and a green one that faces +x.
fn two_faces() -> Value {
    json!({
        "size": [16, 16], "viewports": [{"camera": "front"}],
        "materials": {"red": {"color": [1, 0, 0]}, "green": {"color": [0, 1, 0]}},
        "nodes": [
            {"name": "front", "position": [0, 0, 2], "camera": {}},
            {"name": "side", "position": [2, 0, 0], "camera": {"look_at": [0, 0, 0]}},
            {"mesh": {"shape": "quad", "material": "red"}},
            {"rotation": [0, 1, 0, 1], "mesh": {"shape": "quad", "material": "green"}},
        ],
    })
}

#[test]
fn render_is_silent_unless_asked_for_its_statistics() {
    let folder = Folder::new();
    folder.json(
        "a.json",
        json!({"size": [8, 8], "nodes": [block([0, 0, 4, 4], RED), block([50, 0, 4, 4], RED)]}),
    );
    let run = folder.run("render a.json -o a.png").done();
    assert_eq!((run.out + &run.err).len(), 0);
    assert_eq!(at(&folder.picture("a.png"), [(0, 7), (0, 0)]), [RED, BLACK]);

    let line = folder.run("render a.json -o a.png --json --threads 1").line();
    let keys = ["backend", "device", "draw_calls", "triangles", "visible", "culled", "uploaded_bytes"];
    assert!(line.as_object().unwrap().keys().eq(keys), "{line}");
    assert_eq!(keys.map(|key| &line[key])[2..6], [1, 2, 1, 1]);
}

#[test]
fn flags_choose_the_size_the_camera_and_the_background() {
    let folder = Folder::new();
    let seen = |flags| at(&folder.draw(two_faces(), flags), [(7, 7), (0, 0)]);
    assert_eq!(seen(""), [RED, BLACK]);
    assert_eq!(seen("--camera side --background blue"), [GREEN, BLUE]);
    assert_eq!(seen("--view 90,0 --background transparent"), [GREEN, [0; 4]]);
    assert_eq!(seen("--background 1,1,1"), [RED, WHITE]);
    let sized = folder.draw(two_faces(), "--size 5x3");
    assert_eq!((sized.width(), sized.height()), (5, 3));
}

#[test]
fn the_flag_and_the_key_both_multisample() {
    let folder = Folder::new();
    let scene =
        json!({"size": [16, 16], "nodes": [with(block([8, 0, 8, 8], WHITE), json!({"rotation": 30}))]});
    let has_grey =
        |picture: &tercet::Image| picture.pixels().iter().any(|pixel| ![BLACK, WHITE].contains(pixel));
    let smooth = folder.draw(scene.clone(), "--msaa");
    assert!(has_grey(&smooth) && !has_grey(&folder.draw(scene.clone(), "")));
    assert_eq!(folder.draw(with(scene, json!({"msaa": 4})), ""), smooth);
}

#[test]
fn several_files_go_to_a_folder_under_their_own_names() {
    let folder = Folder::new();
    folder.atlas();
    folder.image("a.png", 3, BLUE);
    folder.json("more/a.json", json!({"size": [2, 2], "background": [1, 0, 0]}));
    let lines = folder.run("render a.png more/a.json atlas.plist -o new/out --json").done().lines();
    assert_eq!(
        lines.iter().map(|line| &line["file"]).collect::<Vec<_>>(),
        ["a.png", "more/a.json", "atlas.plist"]
    );
    assert_eq!(folder.list("new/out"), ["a-2.png", "a.png", "atlas.png"]);
    assert_eq!(folder.picture("new/out/a.png").pixels(), [BLUE; 9]);
    assert_eq!(folder.picture("new/out/a-2.png").pixels(), [RED; 4]);
}

#[test]
fn an_asset_root_widens_where_references_lead() {
    let folder = Folder::new();
    folder.image("a.png", 2, BLUE);
    folder.json("b/c/scene.json", json!({"size": [1, 1], "nodes": [{"sprite": {"image": "../../a.png"}}]}));
    folder.run("render b/c/scene.json -o out.png").fails(&["scene.json", "a.png", "--asset-root"]);
    folder.run("render b/c/scene.json -o out.png --asset-root .").done();
    assert_eq!(folder.picture("out.png").pixels(), [BLUE]);
}

#[test]
fn compare_draws_on_every_backend_that_starts() {
    let folder = Folder::new();
    folder.json("scene.json", two_faces());
    let (backends, run) = (folder.backends().len() as u32, folder.run("compare scene.json -o sheet.png"));
    if backends < 2 {
        run.fails(&["scene.json", "two backends"]);
        return;
    }
    assert_eq!(run.done().out.matches(" agree").count() as u32, backends * (backends - 1) / 2);
    let sheet = folder.picture("sheet.png");
    assert_eq!((sheet.width(), sheet.height()), (16 * backends, 32));
    assert_eq!(at(&sheet, [(7, 7), (23, 7)]), [RED; 2]);
}

#[test]
fn bench_prints_one_line_and_can_save_its_picture() {
    let folder = Folder::new();
    let line = folder.run("bench mixed --count 50 --frames 2 --warmup 0 --seed 3 --png last.png").line();
    assert_eq!([&line["count"], &line["frames"], &line["draw_calls"]], [50, 2, 1]);
    assert_eq!(folder.picture("last.png").width(), 1920);

    folder.json("a.json", json!({"nodes": [block([0, 0, 1, 1], RED)]}));
    assert_eq!(folder.run("bench file --file a.json --frames 1 --warmup 0").line()["draw_calls"], 1);
}

#[test]
fn names_stay_text() {
    let (folder, name) = (Folder::new(), "a\"b\\ \x1b[2J\n\u{9b}\u{202e}é");
    let node = with(block([0, 0, 1, 1], RED), json!({"name": name}));
    folder.json("a.json", json!({"size": [1, 1], "targets": {name: {"size": [1, 1]}}, "nodes": [node]}));
    folder.json("b.json", json!({"nodes": [{"sprite": {"frame": name}}]}));
    let runs = [
        folder.run("explain a.json --json").done(),
        folder.run("explain a.json").done(),
        folder.run("render b.json -o out.png").fails(&["b.json"]),
        Run::of(folder.command("render -o out.png").arg(name)).fails(&["é"]),
    ];
    assert_eq!(runs[0].lines()[0]["draws"][0]["nodes"][0]["name"], name);
    for run in runs {
        assert!(!(run.out + &run.err).contains(['\x1b', '\u{9b}', '\u{202e}']));
    }
    folder.run("render a.json -o out.png --meta out.json").done();
    assert_eq!(folder.read_json("out.json")["ids"]["1"]["name"], name);
}
