//! An OpenGL context, wherever it comes from, and what its device can do.

use std::ffi::{CStr, c_void};
use std::ops::Deref;

use glow::HasContext;
use tercet_core::render_system::{Caps, DeviceResult, TABLE_WIDTH};

use crate::debug::{self, Messages};

/// Parts of the names of renderers that run on the CPU, in lower case.
const SOFTWARE_RENDERERS: [&str; 6] =
    ["llvmpipe", "softpipe", "swiftshader", "software rasterizer", "software renderer", "basic render"];

/// The window system's side of a context for OpenGL 3.3 core or ES 3.0. Dropping it frees all its objects.
pub trait NativeContext {
    /// Makes it the thread's current context, unless it is already.
    fn make_current(&self) -> DeviceResult<()>;
    /// The address of an OpenGL function, or null.
    fn function(&self, name: &CStr) -> *const c_void;
}

pub struct Context {
    // First, so that it takes its debug callback back while the context lives.
    gl: Gl,
    native: Box<dyn NativeContext>,
}

/// The functions of a context that is current.
///
/// Only [`Context::enter`] lends one, and no call to the backend enters two contexts. So wherever a `&Gl` is
/// at hand its context is current, which every OpenGL call needs to be sound.
pub struct Gl {
    functions: glow::Context,
    /// `None` without validation.
    messages: Option<Messages>,
}

impl Context {
    pub fn new(native: Box<dyn NativeContext>, validation: bool) -> DeviceResult<Self> {
        native.make_current()?;
        // SAFETY: the context is current, and the addresses are those of its own functions.
        let mut functions = unsafe { glow::Context::from_loader_function_cstr(|name| native.function(name)) };
        // SAFETY: the context is current, and its functions were loaded just now.
        let messages = validation.then(|| unsafe { Messages::listen(&mut functions) });
        // SAFETY: the context is current.
        unsafe {
            functions.disable(glow::DITHER);
            functions.enable(glow::SCISSOR_TEST);
            functions.depth_func(glow::LEQUAL);
        }
        Ok(Self { gl: Gl { functions, messages }, native })
    }

    pub fn enter(&self) -> DeviceResult<&Gl> {
        self.native.make_current()?;
        Ok(&self.gl)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // Dropping the functions unsets the debug callback of whichever context is current. This fails only
        // for a lost context, which is about to go anyway.
        let _ = self.native.make_current();
    }
}

impl Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.functions
    }
}

impl Gl {
    pub fn is_es(&self) -> bool {
        self.version().is_embedded
    }

    pub fn renderer(&self) -> String {
        // SAFETY: the context is current, and every version has this string.
        unsafe { self.get_parameter_string(glow::RENDERER) }
    }

    pub fn is_hardware(&self) -> bool {
        let renderer = self.renderer().to_lowercase();
        !SOFTWARE_RENDERERS.iter().any(|name| renderer.contains(name))
    }

    pub fn caps(&self, threads: Option<usize>) -> Caps {
        let mut viewport = [0; 2];
        // SAFETY: the context is current, and the viewport's limit is two numbers.
        let (version, texture) = unsafe {
            self.get_parameter_i32_slice(glow::MAX_VIEWPORT_DIMS, &mut viewport);
            (self.get_parameter_string(glow::VERSION), self.get_parameter_i32(glow::MAX_TEXTURE_SIZE))
        };
        let max_texture_size = texture.min(viewport[0]).min(viewport[1]) as u32;
        // Only the version string of ES names its API.
        let api = if self.is_es() { "" } else { "OpenGL " };
        Caps {
            backend: crate::BACKEND,
            device: format!("{}, {api}{version}", self.renderer()),
            hardware: self.is_hardware(),
            max_texture_size,
            max_table_rows: max_texture_size.saturating_mul(TABLE_WIDTH),
            shares_memory: false,
            threads,
        }
    }

    /// Takes what has gone wrong since the last check. It may wait for the driver's thread.
    pub fn check(&self) -> DeviceResult<()> {
        debug::take_errors(self, self.messages.as_ref())
    }

    /// Checks only if validation is on: for what happens in every frame.
    pub fn validate(&self) -> DeviceResult<()> {
        if self.messages.is_some() { self.check() } else { Ok(()) }
    }

    /// Hands a new object back if it was `built` and the driver has no complaint, and destroys it otherwise.
    pub fn keep<T>(&self, object: T, built: DeviceResult<()>, destroy: fn(T, &Self)) -> DeviceResult<T> {
        match self.check().and(built) {
            Ok(()) => Ok(object),
            Err(error) => {
                destroy(object, self);
                Err(error)
            }
        }
    }
}
