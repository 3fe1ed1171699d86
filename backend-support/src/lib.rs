//! What Tercet's OpenGL and Vulkan backends share. Programs have no need of it.

#[allow(unsafe_code)]
#[cfg_attr(not(all(unix, not(any(target_vendor = "apple", target_os = "android")))), path = "no_wayland.rs")]
mod wayland;

mod copy;

pub use copy::copy_on;
pub use wayland::FrameClock;
