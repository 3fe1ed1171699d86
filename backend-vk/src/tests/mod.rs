//! Tests of what is particular to Vulkan. Pictures are compared across backends in the root package.

mod canvas;
mod lifetimes;
mod painting;
mod passes;
mod reads;
mod sampling;
mod scale;
mod starting;
mod transfers;
mod validation;

use std::io::Write;

use crate::{VkOptions, VkRenderSystem};

fn validating() -> VkOptions {
    VkOptions { validation: true, ..VkOptions::default() }
}

/// A validating backend, if this machine has a driver and the layer.
fn open() -> Option<VkRenderSystem> {
    let cause = match VkRenderSystem::new(&validating(), None) {
        Ok(system) => return Some(system),
        Err(cause) => cause,
    };
    assert!(std::env::var_os("TERCET_REQUIRE_DRIVERS").is_none(), "{cause}");
    let note = format!("skipped {}: {cause}\n", std::thread::current().name().unwrap_or("a test"));
    std::io::stderr().write_all(note.as_bytes()).unwrap();
    None
}
