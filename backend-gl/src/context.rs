//! An OpenGL context, wherever it comes from, and what its device can do.

use std::ops::Deref;

use glow::HasContext;
use tercet_core::render_system::{Caps, DeviceError, DeviceResult, TABLE_WIDTH};

use crate::GlOptions;
use crate::debug::{self, Messages};
use crate::features::Features;
use crate::native::Native;
use crate::reset::ResetWatch;

/// Parts of the names of renderers that run on the CPU, in lower case. The last is Mesa's that draws nothing.
const SOFTWARE_RENDERERS: [&str; 7] = [
    "llvmpipe",
    "softpipe",
    "swiftshader",
    "software rasterizer",
    "software renderer",
    "basic render",
    "noop",
];

pub struct Context {
    // First, so that it takes its debug callback back while the context lives.
    gl: Gl,
    pub native: Native,
}

/// The functions of a context that is current.
///
/// Only [`Context::enter`] lends one, and no call to the backend enters two contexts. So wherever a `&Gl` is
/// at hand its context is current, which every OpenGL call needs to be sound.
pub struct Gl {
    functions: glow::Context,
    pub features: Features,
    /// `None` without validation.
    messages: Option<Messages>,
    reset: ResetWatch,
}

impl Context {
    pub fn new(native: Native, options: &GlOptions) -> DeviceResult<Self> {
        native.make_current()?;
        // SAFETY: the context is current, and the addresses are those of its own functions.
        let mut functions = unsafe { glow::Context::from_loader_function_cstr(|name| native.function(name)) };
        // WGL and CGL may give an older version than was asked for.
        let glow::Version { major, minor, is_embedded, .. } = *functions.version();
        if (major, minor) < if is_embedded { (3, 0) } else { (3, 3) } {
            return Err(DeviceError::Driver(format!("OpenGL {major}.{minor} is too old")));
        }
        // SAFETY: the addresses are those of the context's own functions.
        let reset = unsafe { ResetWatch::new(&functions, |name| native.function(name)) };
        let features = match options.baseline {
            true => Features::default(),
            // SAFETY: the addresses are those of the context's own functions.
            false => unsafe { Features::of(&functions, |name| native.function(name)) },
        };
        // SAFETY: the context is current, and its functions were loaded just now.
        let messages = options.validation.then(|| unsafe { Messages::listen(&mut functions) });
        // SAFETY: the context is current.
        unsafe {
            functions.disable(glow::DITHER);
            functions.enable(glow::SCISSOR_TEST);
            functions.depth_func(glow::LEQUAL);
        }
        Ok(Self { gl: Gl { functions, features, messages, reset }, native })
    }

    pub fn enter(&self) -> DeviceResult<&Gl> {
        if self.gl.reset.is_lost() {
            return Err(DeviceError::Lost);
        }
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

    /// Every version filters half floats, but ES before 3.2 draws to them only with an extension.
    fn draws_half_floats(&self) -> bool {
        let extensions = ["GL_EXT_color_buffer_float", "GL_EXT_color_buffer_half_float"];
        !self.is_es()
            || (self.version().major, self.version().minor) >= (3, 2)
            || extensions.iter().any(|&name| self.supported_extensions().contains(name))
    }

    pub fn caps(&self, presents: bool, threads: Option<usize>) -> Caps {
        let mut viewport = [0; 2];
        // SAFETY: the context is current, and the viewport's limit is two numbers.
        let (version, [texture, renderbuffer]) = unsafe {
            self.get_parameter_i32_slice(glow::MAX_VIEWPORT_DIMS, &mut viewport);
            let limits = [glow::MAX_TEXTURE_SIZE, glow::MAX_RENDERBUFFER_SIZE];
            (self.get_parameter_string(glow::VERSION), limits.map(|limit| self.get_parameter_i32(limit)))
        };
        let max_texture_size = texture.min(renderbuffer).min(viewport[0]).min(viewport[1]) as u32;
        // Only the version string of ES names its API.
        let api = if self.is_es() { "" } else { "OpenGL " };
        Caps {
            backend: crate::BACKEND,
            device: format!("{}, {api}{version}", self.renderer()),
            hardware: self.is_hardware(),
            presents,
            half_float: self.draws_half_floats(),
            max_texture_size,
            max_table_rows: max_texture_size.saturating_mul(TABLE_WIDTH),
            shares_memory: false,
            threads,
        }
    }

    /// Takes what has gone wrong since the last check. It may wait for the driver's thread.
    pub fn check(&self) -> DeviceResult<()> {
        self.check_reset()?;
        debug::take_errors(self, self.messages.as_ref())
    }

    /// Checks only that the device has not been reset.
    pub fn check_reset(&self) -> DeviceResult<()> {
        // SAFETY: the context is current.
        if unsafe { self.reset.poll() } { Err(DeviceError::Lost) } else { Ok(()) }
    }

    /// A new object's name, or the reason that the driver gave none.
    pub fn created<T>(&self, name: Result<T, String>) -> DeviceResult<T> {
        name.or_else(|cause| self.check().and(Err(DeviceError::Driver(cause))))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fence::Fence;

    #[test]
    fn a_reset_ends_a_wait_and_fails_every_later_call() {
        extern "system" fn status() -> u32 {
            glow::UNKNOWN_CONTEXT_RESET
        }
        for options in crate::common::both_apis() {
            let mut context = crate::native::open(&options, None).unwrap();
            assert_eq!(context.enter().unwrap().check(), Ok(()));
            context.gl.reset = ResetWatch::with_status(Some(status));
            let gl = context.enter().unwrap();
            assert_eq!(Fence::submit(gl).wait(gl), Err(DeviceError::Lost));
            assert_eq!(context.enter().err(), Some(DeviceError::Lost));
        }
    }
}
