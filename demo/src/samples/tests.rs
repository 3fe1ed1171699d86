//! Every sample as a pixel test.

use std::io::Write;

use tercet::prelude::*;
use tercet::{BackendOptions, Difference, FrameStats, Tolerance};

use super::{ALL, Moment, Sample, Showing};

const TIMES: [f32; 2] = [0.0, 7.3];
const SIZE: (u32, u32) = (400, 250);

/// The backends that start, with validation.
fn roots() -> Vec<Root> {
    let start = |backend| match Root::new(BackendOptions { backend, validation: true, ..Default::default() })
    {
        Ok(root) => Some(root),
        Err(error) => {
            assert!(std::env::var_os("TERCET_REQUIRE_DRIVERS").is_none(), "{error}");
            std::io::stderr().write_all(format!("skipped: {error}\n").as_bytes()).unwrap();
            None
        }
    };
    Backend::ALL.into_iter().filter_map(start).collect()
}

fn moment(time: f32, size: (u32, u32)) -> Moment {
    Moment { time, size, crowd: 2000 }
}

/// Builds a sample and draws some moments, one after another.
fn draw(root: &mut Root, sample: &Sample, moments: &[Moment]) -> Vec<(Image, FrameStats)> {
    let showing = Showing::new(sample, root).unwrap();
    play(root, showing, moments)
}

fn draw_unsmoothed(root: &mut Root, sample: &Sample, moments: &[Moment]) -> Vec<(Image, FrameStats)> {
    let showing = Showing::new(sample, root).unwrap();
    root.target_mut(*showing.targets().last().unwrap()).unwrap().set_multisampled(false);
    play(root, showing, moments)
}

fn play(root: &mut Root, mut showing: Showing, moments: &[Moment]) -> Vec<(Image, FrameStats)> {
    let drawn = moments.iter().map(|&moment| showing.draw(root, moment).unwrap()).collect();
    showing.close(root).unwrap();
    drawn
}

/// Some drivers move the edges of a multisampled scissor by half a pixel, so here the one multisampled 2D sample
/// has the tolerance for 3D edges.
#[test]
fn the_backends_agree() {
    compare_backends(draw, &["groups"]);
}

#[test]
fn the_backends_agree_without_multisampling() {
    compare_backends(draw_unsmoothed, &[]);
}

fn compare_backends(
    draw: impl Fn(&mut Root, &Sample, &[Moment]) -> Vec<(Image, FrameStats)>,
    as_3d: &[&str],
) {
    let (mut roots, mut failures) = (roots(), Vec::new());
    for sample in &ALL {
        let moments = TIMES.map(|time| moment(time, SIZE));
        let drawn: Vec<_> = roots.iter_mut().map(|root| draw(root, sample, &moments)).collect();
        let is_3d = |root: &Root| {
            let is_model = |id| matches!(root.scene.node(id).unwrap().content(), tercet::Content::Model(_));
            as_3d.contains(&sample.name) || root.scene.nodes().any(is_model)
        };
        for (root, own) in roots.iter().zip(&drawn) {
            assert!(own[0].0.bytes() != own[1].0.bytes(), "{} does not move", sample.name);
            for ((picture, _), (first, _)) in own.iter().zip(&drawn[0]) {
                let difference = Difference::between(picture, first).unwrap();
                if !difference.is_within(if is_3d(root) { Tolerance::ThreeD } else { Tolerance::TwoD }) {
                    failures.push(format!("{} on {}: {difference}", sample.name, root.caps().backend));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

/// The other moments differ in everything, so this also shows that a picture depends on nothing that came before.
#[test]
fn batching_and_earlier_frames_change_no_pixel() {
    let last = moment(TIMES[1], (160, 100));
    let earlier = [moment(3.0, (1, 1)), Moment { crowd: 3000, ..moment(-40.0, (31, 90)) }, last];
    for root in &mut roots() {
        for sample in &ALL {
            root.set_batching(Batching::Auto);
            let batched = draw(root, sample, &earlier).remove(2).0;
            root.set_batching(Batching::Off);
            let plain = draw(root, sample, &[last]).remove(0).0;
            let difference = Difference::between(&batched, &plain).unwrap();
            assert_eq!(difference.max, 0, "{} on {}: {difference}", sample.name, root.caps().backend);
        }
    }
}

#[test]
fn the_batching_samples_take_the_draws_that_their_captions_promise() {
    let table = [
        ("one-image", 1, 100),
        ("two-images", 200, 200),
        ("local-z", 2, 200),
        ("atlas", 1, 200),
        ("global-z", 2, 200),
    ];
    for root in &mut roots() {
        for (name, consecutive, off) in table {
            let sample = ALL.iter().find(|sample| sample.name == name).unwrap();
            assert!(sample.caption.ends_with(&format!("auto 1, consecutive {consecutive}, off {off}.")));
            for (mode, draws) in
                [(Batching::Auto, 1), (Batching::Consecutive, consecutive), (Batching::Off, off)]
            {
                root.set_batching(mode);
                for (_, stats) in
                    draw(root, sample, &[moment(TIMES[0], (160, 100)), moment(TIMES[1], (60, 100))])
                {
                    assert_eq!(stats.draw_calls, draws, "{name}, {mode:?}, on {}", root.caps().backend);
                }
            }
        }
    }
}
