//! Reloading, with no window.

use std::fs;
use std::path::PathBuf;

use tercet::formats::ViewOptions;
use tercet::prelude::*;

use super::viewer::Viewer;
use crate::browser::{Exhibit, draw};

const SIZE: (u32, u32) = (32, 32);
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

/// A viewer of `scene.json`, in a folder that also has a red `paint.wgsl`.
struct Desk {
    folder: tempfile::TempDir,
    root: Root,
    viewer: Viewer,
}

fn shader(color: &str) -> String {
    format!("fn fragment(input: Fragment) -> vec4f {{ return vec4f({color}, 1.0); }}")
}

fn cube(shader: &str, distance: f32) -> String {
    serde_json::json!({
        "size": SIZE,
        "materials": {"paint": {"shader": shader}},
        "viewports": [{"camera": "eye"}],
        "nodes": [
            {"name": "eye", "position": [0, 0, distance], "camera": {}},
            {"mesh": {"shape": "cube", "material": "paint"}},
        ],
    })
    .to_string()
}

impl Desk {
    fn new(scene: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.json");
        fs::write(folder.path().join("paint.wgsl"), shader("1, 0, 0")).unwrap();
        save_png(folder.path().join("dot.png"), &square(RED)).unwrap();
        fs::write(&path, scene).unwrap();
        let mut root = Root::new(Backend::Auto).unwrap();
        let viewer = Viewer::open(&mut root, Assets::new(), &path, ViewOptions::default()).unwrap();
        Self { folder, root, viewer }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Saves as many editors do, by renaming a new file over the old.
    fn save(&mut self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path("draft"), content).unwrap();
        // The clock of a file system may be too coarse to tell two saves of one test apart.
        let before = self.path(name).metadata().and_then(|old| old.modified());
        let later = before.unwrap_or(std::time::UNIX_EPOCH) + std::time::Duration::from_secs(2);
        fs::File::options().write(true).open(self.path("draft")).unwrap().set_modified(later).unwrap();
        fs::rename(self.path("draft"), self.path(name)).unwrap();
        self.settle();
    }

    fn settle(&mut self) {
        (0..2).for_each(|_| self.viewer.poll(&mut self.root));
    }

    fn frame(&mut self, input: &Input) -> Image {
        self.viewer.update(&mut self.root, input, SIZE, 0.0).unwrap();
        draw(&mut self.root, self.viewer.targets()).unwrap();
        self.root.read_pixels(*self.viewer.targets().last().unwrap()).unwrap()
    }

    fn picture(&mut self) -> Vec<u8> {
        self.frame(&Input::new()).into_bytes()
    }

    fn middle(&mut self) -> [u8; 4] {
        self.frame(&Input::new()).pixel(16, 16).unwrap()
    }
}

fn square(color: [u8; 4]) -> Image {
    Image::from_fn(8, 8, tercet::Alpha::Straight, |_, _| color).unwrap()
}

fn drag() -> Input {
    let mut input = Input::new();
    input.move_cursor(Vec2::splat(10.0));
    input.set_button(MouseButton::Left, true);
    input.move_cursor(Vec2::splat(17.0));
    input
}

#[test]
fn a_shader_reloads_whether_it_is_rewritten_or_replaced() {
    let mut desk = Desk::new(&cube("paint.wgsl", 3.0));
    assert_eq!(desk.middle(), RED);
    fs::write(desk.path("paint.wgsl"), shader("0.0, 1.0, 0.0")).unwrap();
    desk.settle();
    assert_eq!(desk.middle(), GREEN);
    desk.save("paint.wgsl", shader("1.0, 0.0, 0.0"));
    assert_eq!(desk.middle(), RED);
}

#[test]
fn an_error_keeps_the_last_good_state_until_it_is_mended() {
    let mut desk = Desk::new(&cube("paint.wgsl", 3.0));
    desk.save("paint.wgsl", shader("oops"));
    assert!(desk.viewer.error().unwrap().contains("paint.wgsl"));
    assert_eq!(desk.middle(), RED);

    desk.save("scene.json", cube("new.wgsl", 3.0));
    assert!(desk.viewer.error().unwrap().contains("new.wgsl"));
    desk.save("new.wgsl", shader("0, 1, 0"));
    assert_eq!((desk.middle(), desk.viewer.error()), (GREEN, None));

    fs::remove_file(desk.path("scene.json")).unwrap();
    desk.settle();
    assert!(desk.viewer.error().unwrap().contains("scene.json"));
    assert_eq!(desk.middle(), GREEN);
    desk.save("scene.json", cube("new.wgsl", 3.0));
    assert_eq!(desk.viewer.error(), None);
}

#[test]
fn the_camera_is_the_files_until_the_user_moves_it() {
    let mut desk = Desk::new(&cube("paint.wgsl", 3.0));
    let near = desk.picture();
    desk.save("scene.json", cube("paint.wgsl", 5.0));
    let far = desk.picture();
    assert_ne!(far, near);

    let turned = desk.frame(&drag()).into_bytes();
    assert_ne!(turned, far);
    desk.save("scene.json", cube("paint.wgsl", 3.0));
    assert_eq!(desk.picture(), turned);

    let mut home = Input::new();
    home.set_key(KeyCode::Home, true);
    assert_eq!(desk.frame(&home).into_bytes(), near);
}

#[test]
fn an_image_reloads_under_a_panned_view() {
    let mut desk =
        Desk::new(r#"{"size": [32, 32], "nodes": [{"position": [9, 23], "sprite": {"image": "dot.png"}}]}"#);
    assert_eq!(desk.middle(), [0, 0, 0, 255]);
    desk.frame(&drag());
    assert_eq!(desk.middle(), RED);
    desk.save("dot.png", tercet::formats::encode_png(&square(GREEN)).unwrap());
    assert_eq!(desk.middle(), GREEN);
}

#[test]
fn a_mirror_follows_the_shape_of_the_window() {
    let scene = |size: (u32, u32)| {
        serde_json::json!({
            "size": size,
            "viewports": [{"camera": "eye"}],
            "targets": {"floor": {"size": [64, 64], "viewports": [{"mirror": "floor"}]}},
            "materials": {"polish": {"shading": "mirror", "texture": "target:floor"}},
            "nodes": [
                {"name": "eye", "position": [0, 1.2, 3], "camera": {"look_at": [0, 0, 0]}},
                {"name": "floor", "rotation": [-1, 0, 0, 1], "scale": 6, "mesh": {"shape": "quad", "material": "polish"}},
                {"position": [0.7, 0.6], "mesh": {"shape": "cube"}},
            ],
        })
        .to_string()
    };
    assert_eq!(Desk::new(&scene((96, 32))).picture(), Desk::new(&scene(SIZE)).picture());
}
