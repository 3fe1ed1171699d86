//! Random edits, checked against backends that skip nothing.

use std::ops::Range;

use tercet_core::Result;

use crate::Rig;
use crate::world::World;

const FRAMES: usize = 80;

/// Compares every frame with that of a twin that draws it whole, and the last, if it can, with a fresh root's.
fn check(seeds: Range<u64>, has_memory: bool) -> Result<()> {
    let (mut partial, mut frames) = (0, 0);
    for seed in seeds {
        let world = |threads, skips| World::new(Rig::new(threads, skips), seed, has_memory);
        let (mut skipping, mut twin) = (world(1 + seed as usize % 2, true)?, world(1, false)?);
        for frame in 0..FRAMES {
            // Every target has a picture before any stops being updated.
            if frame > 0 {
                skipping.step()?;
                twin.step()?;
            }
            let (drawn, all) = (skipping.rig.frame(), twin.rig.frame());
            assert!(skipping.pictures()? == twin.pictures()?, "seed {seed}, frame {frame}");
            (partial, frames) = (partial + usize::from(drawn > 0 && 2 * drawn <= all), frames + 1);
        }
        if !has_memory {
            let mut fresh = world(1, true)?;
            (1..FRAMES).try_for_each(|_| fresh.step())?;
            fresh.rig.frame();
            assert!(skipping.pictures()? == fresh.pictures()?, "seed {seed}, against a fresh root");
        }
    }
    assert!(8 * partial > frames, "only {partial} of {frames} frames were drawn in part");
    Ok(())
}

#[test]
fn edits_leave_the_picture_of_a_whole_redraw() -> Result<()> {
    check(0..8, false)
}

#[test]
fn so_do_manual_updates_feedback_and_kept_pictures() -> Result<()> {
    check(8..16, true)
}
