//! What EGL needs on Wayland.

use tercet_core::render_system::raw_window_handle::RawDisplayHandle;

/// glutin panics if it needs this library and does not find it.
pub fn check_libraries(display: RawDisplayHandle) -> Result<(), String> {
    if matches!(display, RawDisplayHandle::Wayland(_)) && !wayland_sys::egl::is_lib_available() {
        return Err("the Wayland EGL library (libwayland-egl) is not installed".to_owned());
    }
    Ok(())
}
