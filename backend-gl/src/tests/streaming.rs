//! What changes in every frame.

use tercet_core::{Color, Image, IntoNode, Mesh, Model, NodeId, Pass, Sprite};

use super::spy::calls_of;
use super::{Strip, color, every_path};
use crate::GlOptions;
use crate::stream::FRAMES_IN_FLIGHT;

const WIDTH: u32 = 64;

/// Sprites that take the pixels in turn. Only the last of each pixel shows.
fn add_dots(strip: &mut Strip, count: u32) -> Vec<NodeId> {
    let dot = |n| Sprite::solid(1.0, 1.0).anchor(0.0, 0.0).at((n % WIDTH) as f32, 0.0);
    (0..count).map(|n| strip.root.scene.add(dot(n))).collect()
}

fn paint(strip: &mut Strip, dots: &[NodeId], frame: u32) {
    for (&dot, n) in dots.iter().zip(0..) {
        strip.root.scene.node_mut(dot).unwrap().set_color(Color::from_bytes(color(n % WIDTH + frame)));
    }
}

#[test]
fn each_frame_in_flight_shows_its_own_rows() {
    // Without validation, a driver that is no graphics processor takes the rows unstaged.
    let unstaged = crate::common::both_apis().map(|options| GlOptions { validation: false, ..options });
    for options in every_path().chain(unstaged) {
        let mut strip = Strip::new(GlOptions { threads: Some(3), ..options }, WIDTH);
        let (mut dots, mut reads) = (Vec::new(), Vec::new());
        // The buffers grow, until the rows are enough to be copied on several threads.
        for (added, frame) in [1, 0, 0, 0, 30, 0, 350, 0].into_iter().zip(0..) {
            dots.extend(add_dots(&mut strip, added * WIDTH));
            paint(&mut strip, &dots, frame);
            strip.draw();
            reads.push(strip.root.start_read::<Image>(strip.target).unwrap());
        }
        for (read, frame) in reads.into_iter().zip(0..) {
            let image = strip.root.finish_read(read).unwrap();
            assert_eq!(image.pixels(), (frame..frame + WIDTH).map(color).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_steady_frame_allocates_nothing_and_maps_only_what_cannot_stay_mapped() {
    for options in every_path() {
        let mut strip = Strip::new(GlOptions { threads: Some(1), ..options }, WIDTH);
        let dots = add_dots(&mut strip, WIDTH);
        for mesh in [Mesh::quad(), Mesh::cube()] {
            strip.root.scene.add(Model::new(&mesh, Pass::unlit()));
        }
        let is_persistent = strip.features.buffer_storage.is_some();
        let mut run = |frames: std::ops::Range<u32>| {
            for frame in frames {
                paint(&mut strip, &dots, frame);
                strip.draw();
            }
        };
        run(0..2 * FRAMES_IN_FLIGHT as u32);
        assert_eq!(allocation_counter::measure(|| run(10..20)).count_total, 0);

        let calls = calls_of(|| run(20..30));
        let count = |name| calls.get(name).copied().unwrap_or(0);
        assert_eq!(["glGenBuffers", "glFinish"].map(count), [0; 2]);
        // One buffer is for uniforms, and one for rows.
        assert_eq!(["glBufferData", "glMapBufferRange"].map(count), [if is_persistent { 0 } else { 20 }; 2]);
    }
}

#[test]
fn the_buffer_of_one_large_frame_is_given_back() {
    for options in every_path() {
        let mut strip = Strip::new(options, WIDTH);
        let dots = add_dots(&mut strip, 100 * WIDTH);
        strip.draw();
        dots.into_iter().for_each(|dot| strip.root.scene.remove(dot).unwrap());
        let calls = calls_of(|| (0..200).for_each(|_| _ = strip.draw()));
        assert_eq!(calls.get("glDeleteBuffers"), Some(&1));
    }
}
