//! What a context offers beyond OpenGL 3.3 and ES 3.0.

use std::ffi::{CStr, c_void};
use std::mem::transmute;

use glow::HasContext;

/// The target, the size, any data and the flags.
type BufferStorage = unsafe extern "system" fn(u32, isize, *const c_void, u32);
/// The primitive, the index type, the offset of the commands, their number and their stride.
type MultiDraw = unsafe extern "system" fn(u32, u32, *const c_void, i32, i32);

/// The default has none of them.
#[derive(Clone, Copy, Default)]
pub struct Features {
    /// Makes buffers that can stay mapped. glow would call it by its desktop name on ES too.
    pub buffer_storage: Option<BufferStorage>,
    /// Whether a draw can have a first instance, and its shader can read that. `gl_InstanceID` leaves it out.
    pub base_instance: bool,
    /// `glMultiDrawElementsIndirect`, which glow lacks. Only with `base_instance`.
    pub multi_draw: Option<MultiDraw>,
}

impl Features {
    /// # Safety
    /// `function` must give the addresses of the functions of this context.
    pub unsafe fn of(gl: &glow::Context, function: impl Fn(&CStr) -> *const c_void) -> Self {
        let (version, has) = (gl.version(), |name| gl.supported_extensions().contains(name));
        let desktop =
            |since, name| !version.is_embedded && ((version.major, version.minor) >= since || has(name));
        // An address alone proves nothing: EGL has one for any name.
        let address = |name: Option<&CStr>| name.map_or(std::ptr::null(), &function);

        let storage = match version.is_embedded {
            true => has("GL_EXT_buffer_storage").then_some(c"glBufferStorageEXT"),
            false => desktop((4, 4), "GL_ARB_buffer_storage").then_some(c"glBufferStorage"),
        };
        // GLSL 3.30 has the second only as an extension, whatever the context's version.
        let base_instance = desktop((4, 2), "GL_ARB_base_instance") && has("GL_ARB_shader_draw_parameters");
        let multi_draw = (base_instance && desktop((4, 3), "GL_ARB_multi_draw_indirect"))
            .then_some(c"glMultiDrawElementsIndirect");
        // SAFETY: the functions have these signatures, and null becomes `None`.
        unsafe {
            Self {
                buffer_storage: transmute::<*const c_void, Option<BufferStorage>>(address(storage)),
                base_instance,
                multi_draw: transmute::<*const c_void, Option<MultiDraw>>(address(multi_draw)),
            }
        }
    }
}
