//! Depths and nodes, and reads that do not wait.

use tercet::glam::Vec2;
use tercet::{
    Camera, Color, DepthImage, EngineError, Group, IdImage, Image, IntoNode, Mesh, Model, Node, Pass,
};
use tercet::{Quad, QuadBatch, RenderTarget, Root, Scene, Viewport};

use crate::harness::art::*;
use crate::harness::reference::{Object, Pose, World};
use crate::harness::{Device, on_each_backend, on_one_backend};

#[test]
fn depths_and_nodes_are_those_that_rays_meet_at_pixel_centres() {
    let poses = [
        Pose::at(-0.4, 0.0, 0.0).turned(0.5, 0.4),
        Pose::at(0.5, 0.3, -1.0).turned(0.2, 0.9).scaled(2.0, 1.0, 1.0),
    ];
    let objects = poses.map(|pose| Object::unlit(&Mesh::cube(), pose, RED));
    let cameras = [Camera::perspective(0.9), Camera::orthographic(3.0).clip(-5.0, 50.0)];
    on_each_backend(|root| {
        for (camera, is_multisampled) in
            cameras.into_iter().flat_map(|camera| [(camera, false), (camera, true)])
        {
            let world = World { size: (48, 32), camera, ..World::new(objects.clone()) };
            root.scene = Scene::new();
            let nodes =
                poses.map(|pose| root.scene.add(pose.place(Model::new(&objects[0].mesh, Pass::unlit()))));
            let viewport = Viewport::new().camera(root.scene.add(world.eye.place(camera)));
            let target =
                root.add_target(RenderTarget::new(48, 32)?.with_depth().with_ids().viewport(viewport));
            root.target_mut(target)?.set_multisampled(is_multisampled);
            root.render_one_frame()?;
            let (depths, ids) = (root.read_depth(target)?, root.read_ids(target)?);
            root.remove_target(target)?;

            assert!(nodes.iter().all(|&node| ids.pixels.contains(&Some(node))));
            for (x, y) in (0..32).flat_map(|y| (0..48).map(move |x| (x, y))) {
                // Corners move to the grid of 256 steps to a pixel.
                let around =
                    [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0), Vec2::ZERO];
                let hits = around
                    .map(|way| world.nearest(world.ray(Vec2::new(x as f32, y as f32) + 0.5 + way / 128.0)));
                let exact = hits.map(|hit| hit.map_or(f32::INFINITY, |hit| hit.0));
                let (low, high) =
                    (exact.into_iter().fold(f32::INFINITY, f32::min), exact.into_iter().fold(0.0, f32::max));
                let (depth, id) = (depths.pixel(x, y).unwrap(), ids.pixel(x, y).unwrap());
                let label =
                    format!("{} at ({x}, {y}): {depth} and {id:?}, not {hits:?}", root.caps().backend);
                assert!((low - 1e-4..=high + 1e-4).contains(&depth), "{label}");
                assert!(hits.iter().any(|hit| hit.map(|hit| nodes[hit.1]) == id), "{label}");
            }
        }
        Ok(())
    });
}

#[test]
fn the_node_on_top_counts_where_it_is_half_opaque_through_clips_layers_and_commands() {
    for is_multisampled in [false, true] {
        on_each_backend(|root| {
            let scene = &mut root.scene;
            let raised = |x: i32, width| slab([x, 0, width, 1]).at_3d([x as f32, 0.0, 3.0]);
            let floor = scene.add(slab([0, 0, 11, 1]));
            scene.add(raised(0, 1).opacity(0.4));
            let veil = scene.add(raised(1, 1).opacity(0.6));
            let clip = scene.add(slab([2, 0, 1, 1]).group(Group::clip_shape()));
            let clipped = scene.add_child(clip, raised(-9, 30))?;
            let layer = scene.add(Node::new().group(Group::layer()).opacity(0.6));
            let [left, right] = [3, 5].map(|x| scene.add_child(layer, raised(x, 1)).unwrap());
            let faint = scene.add(Node::new().group(Group::layer()).opacity(0.4));
            scene.add_child(faint, raised(6, 1))?;
            let quads = |first: f32| [first, first + 1.0].map(|x| Quad::new(x, 0.0, 1.0, 1.0));
            let batch = QuadBatch::new(&block(1, 1), quads(9.0))?;
            let streamed = scene.add(submitting(move |commands| commands.quads(&block(1, 1), quads(7.0))));
            let prebuilt = scene.add(submitting(move |commands| commands.prebuilt(&batch)));

            let target = root.add_target(RenderTarget::new(12, 1)?.with_ids().with_depth());
            root.target_mut(target)?.set_multisampled(is_multisampled);
            root.render_one_frame()?;
            let nodes =
                [floor, veil, clipped, left, floor, right, floor, streamed, streamed, prebuilt, prebuilt];
            assert_eq!(root.read_ids(target)?.pixels, [&nodes.map(Some)[..], &[None]].concat());
            let depths = [0.0, -3.0, -3.0, -3.0, 0.0, -3.0, 0.0, 0.0, 0.0, 0.0, 0.0, f32::INFINITY];
            let found = root.read_depth(target)?.pixels;
            assert!(found.iter().zip(depths).all(|(&a, b)| a == b || (a - b).abs() < 1e-5), "{found:?}");
            Ok(())
        });
    }
}

#[test]
fn reads_in_flight_hold_their_own_frames_whatever_happens_next() {
    on_each_backend(|root| {
        let target = root.add_target(RenderTarget::new(1, 1)?.with_ids().with_depth());
        let mut reads = Vec::new();
        for frame in 0..6 {
            root.scene = Scene::new();
            let color = Color::from_bytes([40 * frame, 0, 0, 255]);
            let node = root.scene.add(block(1, 1).color(color).at_3d([0.0, 0.0, -f32::from(frame)]));
            root.render_one_frame()?;
            let abandoned = root.start_read::<Image>(target)?;
            let started = (
                root.start_read::<Image>(target)?,
                root.start_read::<IdImage>(target)?,
                root.start_read::<DepthImage>(target)?,
            );
            reads.push((frame, node, started));
            drop(abandoned);
        }
        root.remove_target(target)?;
        root.render_one_frame()?;
        root.finish()?;
        for (frame, node, (picture, ids, depths)) in reads.into_iter().rev() {
            while !root.is_read_ready(&picture)? {
                std::thread::yield_now();
            }
            assert_eq!(root.finish_read(picture)?.pixels(), [[40 * frame, 0, 0, 255]]);
            assert_eq!(root.finish_read(ids)?.pixels, [Some(node)]);
            assert!((root.finish_read(depths)?.pixels[0] - f32::from(frame)).abs() < 1e-5);
        }
        Ok(())
    });
}

#[test]
fn a_read_that_cannot_be_done_says_why() {
    on_one_backend(|root| {
        let target = root.add_target(RenderTarget::new(1, 1)?);
        assert_eq!(root.read_depth(target), Err(EngineError::NotRecorded("depth")));
        assert_eq!(root.read_ids(target), Err(EngineError::NotRecorded("ids")));
        let mut other = Root::new(Device::present().next().unwrap().options)?;
        assert_eq!(other.read_pixels(target).err(), Some(EngineError::StaleTarget));
        assert_eq!(other.finish_read(root.start_read::<Image>(target)?).err(), Some(EngineError::StaleRead));
        Ok(())
    });
}
