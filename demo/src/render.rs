//! `tercet render`: files to PNG, with no display.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use clap::Args;
use tercet::{Assets, FrameStats, Image, Root, save_png};

use crate::options::{EngineArgs, ViewArgs};
use crate::report::{Failure, Outcome, print_line};

#[derive(Args)]
pub struct Render {
    /// Scene files, models, atlases or images
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The PNG to write or, for several files, the folder
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Print each picture's statistics as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    view: ViewArgs,
}

impl Render {
    pub fn run(&self, engine: &EngineArgs) -> Outcome {
        let outputs = self.outputs()?;
        let (mut root, assets) = (engine.start()?, engine.assets());
        let mut outcome = Ok(());
        for (file, output) in self.files.iter().zip(outputs) {
            if let Err(failure) = self.render(&mut root, &assets, file, &output) {
                failure.print();
                outcome = Err(Failure::Reported);
            }
        }
        outcome
    }

    fn render(&self, root: &mut Root, assets: &Assets, file: &Path, output: &Path) -> Outcome {
        let Drawn { picture, stats, .. } = draw(root, assets, file, &self.view)?;
        save_png(output, &picture)?;
        if !self.json {
            return Ok(());
        }
        print_line(serde_json::json!({
            "backend": root.caps().backend,
            "device": root.caps().device,
            "draw_calls": stats.draw_calls,
            "triangles": stats.triangles,
            "visible": stats.visible,
            "culled": stats.culled,
            "uploaded_bytes": stats.uploaded_bytes,
        }))
    }

    /// One path for each file. None overwrites another, or an input.
    fn outputs(&self) -> Outcome<Vec<PathBuf>> {
        let ends_in_separator = self.output.to_string_lossy().ends_with(std::path::is_separator);
        let outputs = if self.files.len() > 1 || ends_in_separator || self.output.is_dir() {
            std::fs::create_dir_all(&self.output).map_err(|cause| Failure::drawing(&self.output, cause))?;
            let mut taken = HashSet::new();
            let name = |file: &PathBuf| {
                let stem = file.file_stem().unwrap_or_default().to_string_lossy();
                let mut names =
                    (1..).map(|n| if n == 1 { format!("{stem}.png") } else { format!("{stem}-{n}.png") });
                // Some file systems ignore case.
                let free = names.find(|name| taken.insert(name.to_lowercase()));
                self.output.join(free.unwrap_or_default())
            };
            self.files.iter().map(name).collect()
        } else {
            vec![self.output.clone()]
        };
        let inputs: HashMap<_, _> =
            self.files.iter().filter_map(|file| Some((file.canonicalize().ok()?, file))).collect();
        match outputs.iter().find_map(|output| inputs.get(&output.canonicalize().ok()?)) {
            Some(file) => Err(Failure::drawing(file, "the output would overwrite this input")),
            None => Ok(outputs),
        }
    }
}

pub struct Drawn {
    pub picture: Image,
    pub stats: FrameStats,
    pub has_meshes: bool,
}

pub fn draw(root: &mut Root, assets: &Assets, file: &Path, view: &ViewArgs) -> Outcome<Drawn> {
    let opened = assets.open(file, root, &view.options())?;
    opened.root.scene.time = view.time;
    let failed = |cause| Failure::drawing(file, cause);
    let stats = opened.root.render_one_frame().map_err(failed)?;
    let picture = opened.root.read_pixels(opened.target).map_err(failed)?;
    let scene = &opened.root.scene;
    let is_model = |id| scene.node(id).is_ok_and(|node| matches!(node.content(), tercet::Content::Model(_)));
    Ok(Drawn { picture, stats, has_meshes: scene.nodes().any(is_model) })
}
