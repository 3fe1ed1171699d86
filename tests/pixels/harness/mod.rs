//! Draws a scene on every device, and holds the pictures to the engine's promises:
//!
//! - the backends agree within a [`Tolerance`], with no validation message or OpenGL error;
//! - the software backend gives the same bytes at every thread count and instruction set;
//! - batching and culling change no byte.
//!
//! What comes back is a [`Shot`] of each frame, to compare with what the picture should be.

pub mod art;
mod devices;
pub mod reference;
mod rig;
mod shot;

pub use devices::{Device, note_skipped};
pub use rig::Rig;
pub use shot::{Shot, expect_equal};
use tercet::{Image, RenderTarget, Result, Root, Scene, TargetId, Tolerance};

use reference::{Margin, Subject};

/// Runs a script that returns any number of pictures.
pub fn film(tolerance: Tolerance, script: impl Fn(&mut Root) -> Result<Vec<Image>>) -> Vec<Shot> {
    let mut shots = Vec::new();
    for device in Device::all() {
        let Some(pictures) = device.run(&script) else { continue };
        if shots.is_empty() {
            shots.extend((0..pictures.len()).map(Shot::new));
        }
        assert!(
            !shots.is_empty() && shots.len() == pictures.len(),
            "{device} gave {} pictures",
            pictures.len()
        );
        for (shot, picture) in shots.iter_mut().zip(pictures) {
            shot.add(device.to_string(), picture);
        }
        for variation in device.variations() {
            let pictures = variation.run(&script).expect("the device started a moment ago");
            assert_eq!(pictures.len(), shots.len(), "the number of pictures from {variation}");
            for (shot, picture) in shots.iter().zip(pictures) {
                shot.expect_latest_again(&variation.to_string(), &picture);
            }
        }
    }
    shots.iter().for_each(|shot| shot.expect_agreement(tolerance));
    shots
}

/// Draws one frame for each case, in an empty main scene and to the target that `stage` returns.
pub fn draw_each<T>(
    tolerance: Tolerance,
    cases: &[T],
    stage: impl Fn(&mut Root, &T) -> Result<RenderTarget>,
) -> Vec<(&T, Shot)> {
    let shots =
        film(tolerance, |root| cases.iter().map(|case| still(root, |root| stage(root, case))).collect());
    cases.iter().zip(shots).collect()
}

/// Draws one frame, to the target that `stage` returns.
pub fn draw(tolerance: Tolerance, stage: impl Fn(&mut Root) -> Result<RenderTarget>) -> Shot {
    let shots = film(tolerance, |root| Ok(vec![still(root, &stage)?]));
    shots.into_iter().next().unwrap_or_else(|| Shot::new(0))
}

/// Draws scenes that know their own picture, and compares each with it.
pub fn verify(tolerance: Tolerance, margin: Margin, subjects: &[impl Subject]) {
    for (subject, shot) in draw_each(tolerance, subjects, |root, subject| subject.stage(root)) {
        shot.expect(margin, |point| subject.color_at(point));
    }
}

/// Runs a check once on each backend, with the default batching and culling.
pub fn on_each_backend(check: impl Fn(&mut Root) -> Result<()>) {
    for device in Device::all() {
        device.run(&check);
    }
}

/// Runs a check of logic that no backend has a part in, on the first that starts.
pub fn on_one_backend(check: impl Fn(&mut Root) -> Result<()>) {
    Device::all().iter().find_map(|device| device.run(&check));
}

/// Draws the next frame and reads a target.
pub fn shoot(root: &mut Root, target: TargetId) -> Result<Image> {
    root.render_one_frame()?;
    Ok(root.read_pixels(target)?)
}

/// Replaces the main scene with one that `stage` fills, and draws it once.
pub fn still(root: &mut Root, stage: impl FnOnce(&mut Root) -> Result<RenderTarget>) -> Result<Image> {
    root.scene = Scene::new();
    let target = stage(root)?;
    let target = root.add_target(target);
    let picture = shoot(root, target);
    root.remove_target(target)?;
    picture
}
