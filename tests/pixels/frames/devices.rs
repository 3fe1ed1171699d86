//! Changing the backend, and devices that fail.

use tercet::render_system::DeviceError;
use tercet::{
    Blend, EngineError, Error, Group, Image, IntoNode, Pass, Quad, QuadBatch, RenderTarget, Result, Root,
};
use tercet::{Scene, Sprite, TargetId, Viewport};

use crate::harness::art::*;
use crate::harness::{Device, Rig, expect_equal, shoot};

/// A target that needs a page, a large texture, a mesh, a prebuilt batch, a layer, a stencil, and the picture of
/// a manual target. It is the same on every backend.
fn stage(root: &mut Root) -> Result<TargetId> {
    let mut scene = Scene::new();
    scene.add(block(1, 1).frame(noise(4, 4, 1)));
    let manual = RenderTarget::new(4, 4)?.manual().viewport(Viewport::new().scene(root.add_scene(scene)));
    root.scene.add(block(1, 1).frame(manual.texture()));
    let manual = root.add_target(manual);
    root.update_target(manual)?;

    root.scene.add(panel(Pass::unlit().color(BLUE), [4.0, 0.0, 0.0], 4.0, 4.0));
    let clip = root.scene.add(slab([8, 0, 4, 4]).group(Group::clip_shape()));
    root.scene.add_child(clip, block(1, 1).frame(noise(300, 4, 2)).group(Group::layer()))?;
    let batch = QuadBatch::new(&block(2, 2), [Quad::new(12.0, 0.0, 4.0, 4.0).color(GREEN)])?;
    root.scene.add(submitting(move |commands| commands.prebuilt(&batch)));
    Ok(root.add_target(RenderTarget::new(16, 4)?))
}

fn staged_picture(device: &Device) -> Image {
    let picture = device.run(|root| stage(root).and_then(|target| shoot(root, target))).unwrap();
    assert!(!picture.pixels().contains(&[0, 0, 0, 255]));
    picture
}

#[test]
fn scenes_pictures_and_reads_in_flight_survive_a_tour_of_the_backends() {
    let devices: Vec<_> = Device::present().collect();
    let Some(first) = devices.first() else { return };
    let expected = staged_picture(first);
    first.run(|root| {
        let target = stage(root)?;
        let mut scene = Scene::new();
        let glow = scene
            .add(Sprite::solid(9.0, 9.0).blend(Blend::Add).color(RED).opacity(0.8).at_3d([0.0, 0.0, -2.0]));
        let light =
            RenderTarget::new(1, 1)?.background(tercet::Color::TRANSPARENT).multisampled().half_float();
        let viewport = Viewport::new().scene(root.add_scene(scene));
        let light = root.add_target(light.with_ids().with_depth().manual().viewport(viewport));
        root.update_target(light)?;
        let depths = root.read_depth(light)?;
        root.render_one_frame()?;

        for device in devices.iter().skip(1).chain([first]) {
            let read = root.start_read::<Image>(target)?;
            root.set_backend(device.options)?;
            assert_eq!(root.caps().backend, device.options.backend.name());
            expect_equal(format_args!("{device}-pending"), &root.finish_read(read)?, &expected);
            expect_equal(format_args!("{device}-kept"), &root.read_pixels(target)?, &expected);
            expect_equal(format_args!("{device}-drawn"), &shoot(root, target)?, &expected);
            assert_eq!(root.read_pixels(light)?.pixels(), [[204, 0, 0, 0]], "{device}");
            assert_eq!(root.read_ids(light)?.pixels, [Some(glow)], "{device}");
            assert_eq!(root.read_depth(light)?, depths, "{device}");
        }
        Ok(())
    });
}

#[test]
fn a_backend_that_fails_to_take_over_leaves_the_old_one() {
    for device in Device::present() {
        let expected = staged_picture(&device);
        device.run(|root| {
            let target = stage(root)?;
            root.render_one_frame()?;
            let rig = Rig::new(device.options, |_| {});
            rig.fail_after(2, DeviceError::OutOfMemory);
            assert_eq!(root.set_backend(rig), Err(DeviceError::OutOfMemory.into()));
            expect_equal(&device, &shoot(root, target)?, &expected);
            Ok(())
        });
    }
}

/// Makes each call of a first frame, of its read and of a second frame fail in turn. Drivers are slow to start, so all but
/// the first device take only some of the calls.
fn fail_each_call(
    error: DeviceError,
    check: impl Fn(&Rig, &mut Root, TargetId, Result<Image>) -> Result<Image>,
) -> Result<()> {
    for (number, device) in Device::present().enumerate() {
        let expected = staged_picture(&device);
        for calls in (number..).step_by(if number == 0 { 1 } else { 7 }) {
            let rig = Rig::new(device.options, |_| {});
            let mut root = rig.root()?;
            let target = stage(&mut root)?;
            rig.fail_after(calls, error.clone());
            let outcome = shoot(&mut root, target).and_then(|_| shoot(&mut root, target));
            if !rig.has_failed() {
                assert!(calls > 15);
                break;
            }
            expect_equal(
                format_args!("{device}-call-{calls}"),
                &check(&rig, &mut root, target, outcome)?,
                &expected,
            );
            root.finish()?;
        }
    }
    Ok(())
}

#[test]
fn a_device_that_is_lost_at_any_call_is_replaced_unnoticed() -> Result<()> {
    fail_each_call(DeviceError::Lost, |rig, _, _, outcome| outcome.inspect(|_| assert_eq!(rig.starts(), 2)))
}

#[test]
fn any_allocation_that_fails_is_an_error_and_the_next_frame_draws() -> Result<()> {
    fail_each_call(DeviceError::OutOfMemory, |_, root, target, outcome| {
        assert!(matches!(outcome, Err(Error::Engine(EngineError::Device(DeviceError::OutOfMemory)))));
        shoot(root, target)
    })
}

#[test]
fn a_device_that_is_lost_as_the_backend_changes_has_its_pictures_drawn_again() -> Result<()> {
    let Some(device) = Device::present().next() else { return Ok(()) };
    let rig = Rig::new(device.options, |_| {});
    let mut root = rig.root()?;
    let target = stage(&mut root)?;
    rig.fail_after(0, DeviceError::Lost);
    root.set_backend(device.options)?;
    expect_equal(&device, &shoot(&mut root, target)?, &staged_picture(&device));
    Ok(())
}

#[test]
fn a_retired_target_whose_camera_is_gone_does_not_spoil_a_recovery() -> Result<()> {
    let Some(device) = Device::present().next() else { return Ok(()) };
    let rig = Rig::new(device.options, |_| {});
    let mut root = rig.root()?;
    let eye = root.scene.add(tercet::Camera::pixels());
    let retired = root.add_target(RenderTarget::new(1, 1)?.manual().viewport(Viewport::new().camera(eye)));
    root.update_target(retired)?;
    root.scene.remove(eye)?;
    let target = stage(&mut root)?;
    rig.fail_after(0, DeviceError::Lost);
    expect_equal(&device, &shoot(&mut root, target)?, &staged_picture(&device));
    Ok(())
}

#[test]
fn what_exceeds_the_device_is_an_error_and_the_next_frame_draws() -> Result<()> {
    for device in Device::present() {
        let mut root =
            Rig::new(device.options, |caps| (caps.max_texture_size, caps.half_float) = (2048, false))
                .root()?;
        let target = stage(&mut root)?;
        let too_large = EngineError::Size { width: 2049, height: 1, limit: 2048 };
        let half_floats =
            (RenderTarget::new(1, 1)?.half_float(), EngineError::Unsupported("half-float targets"));
        for (other, error) in [(RenderTarget::new(2049, 1)?, too_large.clone()), half_floats] {
            let other = root.add_target(other);
            assert_eq!(root.render_one_frame(), Err(error));
            root.remove_target(other)?;
        }
        let node = root.scene.add(block(2049, 1));
        assert_eq!(root.render_one_frame(), Err(too_large));
        root.scene.remove(node)?;
        expect_equal(&device, &shoot(&mut root, target)?, &staged_picture(&device));
    }
    Ok(())
}

#[test]
fn a_long_run_that_makes_and_drops_everything_keeps_its_picture_and_leaks_nothing() -> Result<()> {
    for device in Device::present() {
        let rig = Rig::new(device.options, |_| {});
        let (root, mut first, mut resources) = (&mut rig.root()?, None, Vec::new());
        for _ in 0..60 {
            root.scene = Scene::new();
            let clip = root.scene.add(slab([1, 0, 2, 4]).group(Group::clip_shape()));
            root.scene.add_child(clip, block(1, 1).frame(noise(4, 4, 1)).group(Group::layer()))?;
            root.scene.add(panel(Pass::unlit().texture(&noise(2, 2, 1)), [0.0; 3], 4.0, 4.0));
            let batch = QuadBatch::new(&block(1, 1), [Quad::new(0.0, 0.0, 1.0, 1.0)])?;
            root.scene.add(submitting(move |commands| commands.prebuilt(&batch)));
            let target = root.add_target(RenderTarget::new(4, 4)?.with_ids());
            let picture = shoot(root, target)?;
            expect_equal(&device, &picture, first.get_or_insert(picture.clone()));
            root.remove_target(target)?;
            resources.push(rig.resources());
        }
        assert!(resources[5..].iter().all(|&count| count == resources[5]), "{device}: {resources:?}");
    }
    Ok(())
}
