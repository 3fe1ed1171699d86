//! What the outputs are called.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Render;
use crate::report::{Failure, Outcome};

/// The outputs of one file.
pub struct Names {
    pub picture: Name,
    pub depth: Option<Name>,
    pub ids: Option<Name>,
    pub meta: Option<Name>,
}

/// A path, with a place for a frame's number.
pub struct Name {
    whole: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Names {
    /// Those of each file, which all differ. It makes the output folder.
    pub fn all(args: &Render) -> Outcome<Vec<Self>> {
        let ends_in_separator = args.output.to_string_lossy().ends_with(std::path::is_separator);
        let is_folder = args.files.len() > 1 || ends_in_separator || args.output.is_dir();
        let beside = args.ids.as_ref().or(args.depth.as_ref()).map(|path| path.with_extension("meta.json"));
        let meta = args.meta.clone().or(beside);

        let mut stems = HashSet::new();
        let names = |file: &PathBuf| {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            let mut choices = (1..).map(|n| if n == 1 { stem.to_string() } else { format!("{stem}-{n}") });
            // Some file systems ignore case.
            let stem = choices.find(|choice| stems.insert(choice.to_lowercase())).unwrap_or_default();
            let extra = |path: &Path| Name::pattern(path).prefixed((args.files.len() > 1).then_some(&stem));
            Self {
                picture: match is_folder {
                    true => Name::plain(&args.output.join(format!("{stem}.png"))),
                    false => Name::pattern(&args.output),
                },
                depth: args.depth.as_deref().map(extra),
                ids: args.ids.as_deref().map(extra),
                meta: meta.as_deref().map(extra),
            }
        };
        let all: Vec<_> = args.files.iter().map(names).collect();

        let (first, mut taken) = (args.frames.as_ref().map(|frames| frames.start), HashSet::new());
        for path in all.iter().flat_map(|names| names.paths(first)) {
            if !taken.insert(std::path::absolute(&path).map_err(|cause| Failure::drawing(&path, cause))?) {
                return Err(Failure::drawing(&path, "two outputs would have this name"));
            }
        }
        if is_folder {
            std::fs::create_dir_all(&args.output).map_err(|cause| {
                Failure::drawing(&args.output, format_args!("cannot make the folder: {cause}"))
            })?;
        }
        Ok(all)
    }

    pub fn paths(&self, frame: Option<u32>) -> impl Iterator<Item = PathBuf> {
        let extras = [&self.depth, &self.ids, &self.meta].into_iter().flatten();
        [&self.picture].into_iter().chain(extras).map(move |name| name.path(frame))
    }
}

impl Name {
    /// The number goes before the extension.
    fn plain(path: &Path) -> Self {
        let name = file_name(path);
        let stem = name.strip_suffix(".meta.json").map(str::len).or(name.rfind('.')).unwrap_or(name.len());
        Self {
            whole: path.into(),
            before: format!("{}_", &name[..stem]),
            digits: 4,
            after: name[stem..].into(),
        }
    }

    /// The number takes the place of the last `%d`, `%0Nd` or run of `#`, if the file's name has one.
    fn pattern(path: &Path) -> Self {
        let name = file_name(path);
        let printf = name.rmatch_indices('%').find_map(|(start, _)| {
            let (width, after) = name[start + 1..].split_once('d')?;
            let digits = if width.is_empty() { 1 } else { width.parse::<u8>().ok()? };
            Some((&name[..start], digits.into(), after))
        });
        let hashes = name.rsplit_once('#').map(|(rest, after)| {
            let before = rest.trim_end_matches('#');
            (before, rest.len() - before.len() + 1, after)
        });
        match printf.or(hashes) {
            Some((before, digits, after)) => {
                Self { whole: path.into(), before: before.into(), digits, after: after.into() }
            }
            None => Self::plain(path),
        }
    }

    fn prefixed(self, stem: Option<&String>) -> Self {
        let Some(stem) = stem else { return self };
        let whole = self.whole.with_file_name(format!("{stem}_{}", file_name(&self.whole)));
        Self { whole, before: format!("{stem}_{}", self.before), ..self }
    }

    pub fn path(&self, frame: Option<u32>) -> PathBuf {
        let Self { whole, before, digits, after } = self;
        frame.map_or_else(
            || whole.clone(),
            |frame| whole.with_file_name(format!("{before}{frame:0digits$}{after}")),
        )
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_fills_the_pattern_or_comes_before_the_extension() {
        for (given, numbered) in [
            ("a.b.png", "a.b_0007.png"),
            ("#1/a", "#1/a_0007"),
            ("a.meta.json", "a_0007.meta.json"),
            ("%d.png", "7.png"),
            ("100%-%03d.png", "100%-007.png"),
            ("50%sold.png", "50%sold_0007.png"),
            ("é#-##.png", "é#-07.png"),
        ] {
            let name = Name::pattern(given.as_ref());
            assert_eq!((name.path(None), name.path(Some(7))), (given.into(), numbered.into()));
        }
    }
}
