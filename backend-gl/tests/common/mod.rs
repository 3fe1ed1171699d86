//! Starts the backend for a test, or says why the test is skipped.

use std::io::Write;

use tercet_gl::{GlApi, GlOptions, GlRenderSystem};

/// A validating backend of one kind, if this machine has the driver.
pub fn open(api: GlApi) -> Option<GlRenderSystem> {
    let cause = match GlRenderSystem::new(&GlOptions { api, validation: true, ..GlOptions::default() }) {
        Ok(system) => return Some(system),
        Err(cause @ tercet_core::render_system::DeviceError::Unavailable { .. }) => cause,
        Err(error) => panic!("{error}"),
    };
    assert!(std::env::var_os("TERCET_REQUIRE_DRIVERS").is_none(), "{cause}");
    let thread = std::thread::current();
    let note = format!("skipped {} on {api:?}: {cause}\n", thread.name().unwrap_or("a test"));
    std::io::stderr().write_all(note.as_bytes()).unwrap();
    None
}

/// A backend for desktop OpenGL, then one for ES.
pub fn both_apis() -> impl Iterator<Item = GlRenderSystem> {
    [GlApi::Desktop, GlApi::Es].into_iter().filter_map(open)
}
