//! Starts the backend for a test, or says why the test is skipped.

use std::io::Write;

use tercet_gl::{GlApi, GlOptions, GlRenderSystem};

/// The options of a validating backend of one kind, if this machine has the driver. ES keeps to the baseline.
pub fn options(api: GlApi) -> Option<GlOptions> {
    let options = GlOptions { api, baseline: api == GlApi::Es, validation: true, ..GlOptions::default() };
    let cause = match GlRenderSystem::new(&options, None) {
        Ok(_) => return Some(options),
        Err(cause @ tercet_core::render_system::DeviceError::Unavailable { .. }) => cause,
        Err(error) => panic!("{error}"),
    };
    assert!(std::env::var_os("TERCET_REQUIRE_DRIVERS").is_none(), "{cause}");
    let thread = std::thread::current();
    let note = format!("skipped {} on {api:?}: {cause}\n", thread.name().unwrap_or("a test"));
    std::io::stderr().write_all(note.as_bytes()).unwrap();
    None
}

/// Options for desktop OpenGL, then for ES.
pub fn both_apis() -> impl Iterator<Item = GlOptions> {
    [GlApi::Desktop, GlApi::Es].into_iter().filter_map(options)
}
