//! One frame as every device drew it, and what can be expected of it.

use std::path::{Path, PathBuf};

use tercet::glam::{Vec2, Vec4};
use tercet::{Alpha, Difference, Image, Tolerance, save_png};

use super::devices::test_name;
use super::reference::Margin;

/// Each device's picture of one frame.
pub struct Shot {
    name: String,
    pictures: Vec<Named>,
}

type Named = (String, Image);

impl Shot {
    pub(super) fn new(frame: usize) -> Self {
        Self { name: format!("{}-{frame}", test_name().replace("::", "-")), pictures: Vec::new() }
    }

    pub(super) fn add(&mut self, device: String, picture: Image) {
        if let Some(folder) = std::env::var_os("TERCET_SAVE_PICTURES") {
            self.save(folder.as_ref(), &device, &picture);
        }
        self.pictures.push((device, picture));
    }

    /// Each device's name and picture.
    pub fn pictures(&self) -> impl Iterator<Item = (&str, &Image)> {
        self.pictures.iter().map(|(device, picture)| (device.as_str(), picture))
    }

    /// Every pixel of every picture has the premultiplied colour, from 0 to 1, that `color_at` gives for its
    /// centre. Points are in pixels from the top left.
    pub fn expect(&self, margin: Margin, color_at: impl Fn(Vec2) -> Vec4) {
        let Some((_, first)) = self.pictures.first() else { return };
        let (width, height) = (first.width(), first.height());
        let columns_and_rows = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let ranges: Vec<_> = columns_and_rows.map(|(x, y)| margin.range(x, y, &color_at)).collect();
        fail_on(self.pictures().map(|(device, picture)| {
            let nearest_allowed = picture.pixels().iter().zip(&ranges).flat_map(|(pixel, [low, high])| {
                std::array::from_fn::<_, 4, _>(|channel| pixel[channel].clamp(low[channel], high[channel]))
            });
            let expected =
                Image::new(width, height, Alpha::Premultiplied, nearest_allowed.collect()).unwrap();
            let name = format!("expected-of-{device}");
            self.compare((device, picture), (&name, &expected), |found| found.max <= margin.levels)
        }));
    }

    /// On each device, the picture is close enough to that of another frame.
    pub fn expect_like(&self, other: &Self, is_close: impl Fn(&Difference) -> bool) {
        fail_on(self.pictures().zip(other.pictures()).map(|(own, (device, picture))| {
            self.compare(own, (&format!("{device}-counterpart"), picture), &is_close)
        }));
    }

    /// On each device, the picture has the same bytes as that of another frame.
    pub fn expect_same(&self, other: &Self) {
        self.expect_like(other, |found| found.is_within(Tolerance::Exact));
    }

    /// At least this share of each picture differs from its top left pixel, so agreement was not on a blank.
    pub fn expect_drawn(&self, share: f64) {
        for (device, picture) in self.pictures() {
            let pixels = picture.pixels();
            let drawn =
                pixels.iter().filter(|&&pixel| pixel != pixels[0]).count() as f64 / pixels.len() as f64;
            assert!(drawn >= share, "{}: only {drawn} of the picture is drawn on {device}", self.name);
        }
    }

    pub(super) fn expect_agreement(&self, tolerance: Tolerance) {
        let pairs =
            self.pictures().enumerate().flat_map(|(i, a)| self.pictures().skip(i + 1).map(move |b| (a, b)));
        fail_on(pairs.map(|(a, b)| self.compare(a, b, |found| found.is_within(tolerance))));
    }

    pub(super) fn expect_latest_again(&self, device: &str, picture: &Image) {
        let is_same = |found: &Difference| found.is_within(Tolerance::Exact);
        fail_on(self.pictures().last().map(|latest| self.compare(latest, (device, picture), is_same)));
    }

    /// If two pictures are not close enough, saves them and says how they differ.
    fn compare(
        &self,
        (a_name, a): (&str, &Image),
        (b_name, b): (&str, &Image),
        is_close: impl Fn(&Difference) -> bool,
    ) -> Option<String> {
        let difference = Difference::between(a, b).expect("the pictures have one size");
        if is_close(&difference) {
            return None;
        }
        let pairs = a.pixels().iter().zip(b.pixels()).enumerate();
        let distance = |a: &[u8; 4], b: &[u8; 4]| a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max();
        let (index, (a_pixel, b_pixel)) = pairs.rev().max_by_key(|(_, (a, b))| distance(a, b))?;
        let (x, y) = (index as u32 % a.width(), index as u32 / a.width());

        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pixels");
        let files =
            [(a_name, a), (b_name, b), (&format!("{a_name}-against-{b_name}"), &Difference::picture(a, b)?)]
                .map(|(name, picture)| format!("\n    {}", self.save(&folder, name, picture).display()));
        Some(format!(
            "{a_name} against {b_name}: {difference}; at ({x}, {y}), {a_pixel:?} against {b_pixel:?}{}",
            files.concat()
        ))
    }

    fn save(&self, folder: &Path, label: &str, picture: &Image) -> PathBuf {
        std::fs::create_dir_all(folder).unwrap();
        let path = folder.join(format!("{}-{label}.png", self.name));
        save_png(&path, picture).unwrap();
        path
    }
}

/// Two pictures have the same bytes. The label goes into the failure, and into the names of its files.
pub fn expect_equal(label: impl std::fmt::Display, found: &Image, expected: &Image) {
    let is_same = |found: &Difference| found.is_within(Tolerance::Exact);
    fail_on([Shot::new(0).compare((&label.to_string(), found), ("expected", expected), is_same)]);
}

fn fail_on(comparisons: impl IntoIterator<Item = Option<String>>) {
    let failures: Vec<_> = comparisons.into_iter().flatten().collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
