//! The validation layer's messages must reach a test, or the other tests prove less than they seem to.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ash::vk;
use tercet_core::render_system::{DeviceError, RenderSystem, TextureId};

use super::canvas::{COLOR, desc};
use super::open;
use crate::VkRenderSystem;
use crate::memory::{Access, Buffer};

/// Records two writes to one buffer with no barrier between them.
fn race(system: &mut VkRenderSystem) {
    let buffer =
        Buffer::new(&system.context, 16, vk::BufferUsageFlags::TRANSFER_DST, Access::Device).unwrap();
    for value in [1, 2] {
        system.staging.write_buffer(&mut system.frames, &buffer, 0, &[value; 16]).unwrap();
    }
    system.frames.retire(buffer);
}

#[test]
fn a_missing_barrier_fails_the_next_call_which_creates_nothing() {
    let Some(mut system) = open() else { return };
    race(&mut system);
    let (id, desc) = (TextureId(0), desc(COLOR, 1, 1));
    let result = system.create_texture(id, &desc);
    assert!(
        matches!(&result, Err(DeviceError::Driver(text)) if text.contains("WRITE_AFTER_WRITE")),
        "{result:?}"
    );
    assert!(system.textures.remove(id).is_none());
    assert_eq!(system.create_texture(id, &desc).and_then(|()| system.finish()), Ok(()));
}

#[test]
fn a_leak_fails_the_drop() {
    let Some(system) = open() else { return };
    // SAFETY: the call has no preconditions.
    unsafe { system.context.device.create_fence(&Default::default(), None) }.unwrap();
    let panic = catch_unwind(AssertUnwindSafe(|| drop(system))).unwrap_err();
    let text = panic.downcast_ref::<String>().unwrap();
    assert!(text.contains("VUID-vkDestroyDevice-device"), "{text}");
}

#[test]
fn a_message_does_not_turn_another_panic_into_an_abort() {
    let Some(mut system) = open() else { return };
    let unwound = catch_unwind(AssertUnwindSafe(move || {
        race(&mut system);
        panic!("first");
    }));
    assert_eq!(unwound.unwrap_err().downcast_ref(), Some(&"first"));
}
