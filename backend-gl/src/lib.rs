//! Tercet's backend for OpenGL 3.3 core and OpenGL ES 3.0.
//!
//! Without a window it needs no display: the context comes from an EGL device. With one, the context is made on
//! that window's display, through EGL on X11, Wayland and Android, WGL on Windows and CGL on macOS. The
//! libraries are loaded at run time.
//!
//! Vertex shaders flip y, so row 0 of every texture and target is the top one. Uploads, viewports and
//! read-backs therefore need no flipping: only the winding is reversed, and the copy to a window.
//!
//! Where the driver has them, it streams through persistently mapped buffers (OpenGL 4.4, or `EXT_buffer_storage`
//! on ES), and draws different meshes of one material in one call (OpenGL 4.3 with `ARB_shader_draw_parameters`).
//!
//! ```no_run
//! let root = tercet_core::Root::new(tercet_gl::GlOptions::default())?;
//! println!("{}", root.caps().device);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![allow(unsafe_code)]

mod context;
mod convert;
mod debug;
mod draw;
mod features;
mod fence;
mod framebuffer;
mod geometry;
mod multi_draw;
mod native;
mod pipeline;
mod program;
mod read;
mod renderbuffer;
mod reset;
mod resources;
mod shader;
mod state;
mod stream;
mod system;
mod table;
mod texture;

// Unit tests find a driver the way that the others do.
#[cfg(test)]
extern crate self as tercet_gl;
#[cfg(test)]
#[path = "../tests/common/mod.rs"]
mod common;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use tercet_core::render_system::{DeviceResult, OpenRenderSystem, RenderSystem, Window};

pub use system::GlRenderSystem;

const BACKEND: &str = "gl";

/// Which kind of OpenGL to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GlApi {
    /// Desktop OpenGL where the device has it, and OpenGL ES otherwise.
    #[default]
    Auto,
    /// OpenGL 3.3 core or later.
    Desktop,
    /// OpenGL ES 3.0 or later.
    Es,
}

/// How to start a [`GlRenderSystem`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GlOptions {
    /// Which kind of OpenGL to use.
    pub api: GlApi,
    /// Keeps to what OpenGL 3.3 and ES 3.0 guarantee, even where the driver has faster ways. The picture is the same.
    pub baseline: bool,
    /// Makes a call fail with [`DeviceError::Driver`] if the driver reports an error or undefined behaviour.
    /// It slows drawing down, and has a driver that draws on the CPU take the paths of a graphics processor.
    pub validation: bool,
    /// Refuses drivers that draw on the CPU, such as llvmpipe.
    pub require_hardware: bool,
    /// How many threads the core may use to prepare a frame; `None` for one on each core.
    pub threads: Option<usize>,
}

impl OpenRenderSystem for GlOptions {
    fn open(&self, window: Option<&Arc<dyn Window>>) -> DeviceResult<Box<dyn RenderSystem>> {
        Ok(Box::new(GlRenderSystem::new(self, window)?))
    }
}
