//! A folder to run the command in.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;
use tercet::{Alpha, Image, load_image, save_png};

pub const BLACK: [u8; 4] = [0, 0, 0, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];

pub struct Folder(TempDir);

/// A run that has ended.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn json(&self, name: &str, json: Value) {
        self.write(name, json.to_string());
    }

    pub fn image(&self, name: &str, side: u32, color: [u8; 4]) {
        save_png(self.path(name), &Image::from_fn(side, side, Alpha::Straight, |_, _| color).unwrap())
            .unwrap();
    }

    /// An atlas of two frames of 8×8, `left` and `right`. The first has an anchor at its bottom left.
    pub fn atlas(&self) {
        let sheet = Image::from_fn(16, 8, Alpha::Straight, |x, _| if x < 8 { RED } else { GREEN });
        save_png(self.path("atlas.png"), &sheet.unwrap()).unwrap();
        let frame = |name, x, more| {
            format!(
                "<key>{name}</key><dict><key>textureRect</key><string>{{{{{x},0}},{{8,8}}}}</string>\
                 <key>spriteSourceSize</key><string>{{8,8}}</string>{more}</dict>"
            )
        };
        let frames = frame("left", 0, "<key>anchor</key><string>{0,0}</string>") + &frame("right", 8, "");
        let metadata = "<key>metadata</key><dict><key>format</key><integer>3</integer></dict>";
        self.write(
            "atlas.plist",
            format!("<plist><dict><key>frames</key><dict>{frames}</dict>{metadata}</dict></plist>"),
        );
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> Image {
        load_image(self.path(name)).unwrap()
    }

    /// The sorted names in a folder, hidden ones too.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The words are split at spaces. It has no display, and draws on `soft` unless it is told otherwise.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tercet"));
        command.args(words.split(' ')).current_dir(&self.0).env("TERCET_BACKEND", "soft");
        command.env_remove("TERCET_SIMD").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, words: &str) -> Run {
        Run::of(&mut self.command(words))
    }

    pub fn draw(&self, scene: Value, flags: &str) -> Image {
        self.json("scene.json", scene);
        self.run(format!("render scene.json -o out.png {flags}").trim_end()).done();
        self.picture("out.png")
    }

    /// Those that start. A missing driver is a failure only if `TERCET_REQUIRE_DRIVERS` is set.
    pub fn backends(&self) -> Vec<&'static str> {
        self.json("probe.json", json!({"size": [1, 1]}));
        let starts = |backend: &&str| {
            let run = self.run(&format!("explain probe.json --backend {backend}"));
            if run.status != Some(0) {
                assert!(run.err.contains("is unavailable"), "{run:?}");
                assert!(std::env::var_os("TERCET_REQUIRE_DRIVERS").is_none(), "{run:?}");
                std::io::stderr().write_all(format!("skipped {backend}: {}", run.err).as_bytes()).unwrap();
            }
            run.status == Some(0)
        };
        let built = [("soft", true), ("gl", cfg!(feature = "gl")), ("vk", cfg!(feature = "vk"))];
        built
            .into_iter()
            .filter_map(|(backend, is_built)| is_built.then_some(backend))
            .filter(starts)
            .collect()
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn done(self) -> Self {
        assert_eq!(self.status, Some(0), "{self:?}");
        self
    }

    /// Checks for a status of 1, and one line that has all the parts.
    #[track_caller]
    pub fn fails(self, parts: &[&str]) -> Self {
        assert_eq!((self.status, self.err.lines().count()), (Some(1), 1), "{self:?}");
        assert!(
            self.err.starts_with("error: ") && parts.iter().all(|part| self.err.contains(part)),
            "{self:?}"
        );
        self
    }

    pub fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn line(self) -> Value {
        let [line] = self.done().lines().try_into().unwrap();
        line
    }
}

/// A node with a solid sprite, from its bottom left corner.
pub fn block([x, y, width, height]: [u32; 4], color: [u8; 4]) -> Value {
    let color = color.map(|channel| f64::from(channel) / 255.0);
    json!({"position": [x, y], "sprite": {"size": [width, height], "color": color, "anchor": [0, 0]}})
}

/// An object with more keys.
pub fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

pub fn at<const N: usize>(picture: &Image, points: [(u32, u32); N]) -> [[u8; 4]; N] {
    points.map(|(x, y)| picture.pixel(x, y).unwrap())
}
