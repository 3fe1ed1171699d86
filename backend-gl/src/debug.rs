//! What the driver reports: error flags always, and its debug messages under validation.

use std::sync::mpsc::{Receiver, channel};

use glow::HasContext;
use tercet_core::render_system::{DeviceError, DeviceResult};

use crate::context::Gl;
use crate::convert;

/// More than there are error flags. A lost context may raise its flag for ever.
const MAX_FLAGS: usize = 16;

/// The driver's messages about errors and undefined behaviour. Without `KHR_debug` there are none.
pub struct Messages(Receiver<String>);

impl Messages {
    /// # Safety
    /// The context must be current, and have no debug callback yet.
    pub unsafe fn listen(functions: &mut glow::Context) -> Self {
        let (sender, receiver) = channel();
        if functions.supports_debug() {
            // SAFETY: the context is current and has these functions.
            unsafe {
                functions.enable(glow::DEBUG_OUTPUT);
                functions.enable(glow::DEBUG_OUTPUT_SYNCHRONOUS);
                functions.debug_message_control(
                    glow::DONT_CARE,
                    glow::DONT_CARE,
                    glow::DONT_CARE,
                    &[],
                    false,
                );
                for kind in [glow::DEBUG_TYPE_ERROR, glow::DEBUG_TYPE_UNDEFINED_BEHAVIOR] {
                    functions.debug_message_control(glow::DONT_CARE, kind, glow::DONT_CARE, &[], true);
                }
                functions.debug_message_callback(move |_, _, _, _, message| {
                    // The receiver goes only when the context does.
                    let _ = sender.send(message.trim_end().to_owned());
                });
            }
        }
        Self(receiver)
    }
}

/// Clears the error flags and the messages, and makes one error of them.
pub fn take_errors(gl: &Gl, messages: Option<&Messages>) -> DeviceResult<()> {
    // SAFETY: the context is current.
    let flags = std::iter::repeat_with(|| unsafe { gl.get_error() });
    let flags: Vec<_> = flags.take(MAX_FLAGS).take_while(|&flag| flag != glow::NO_ERROR).collect();
    let mut causes: Vec<_> = messages.iter().flat_map(|messages| messages.0.try_iter()).collect();

    if flags.contains(&glow::CONTEXT_LOST) {
        return Err(DeviceError::Lost);
    }
    if flags.contains(&glow::OUT_OF_MEMORY) {
        return Err(DeviceError::OutOfMemory);
    }
    if causes.is_empty() {
        causes.extend(flags.into_iter().map(convert::error_name));
    }
    causes.dedup();
    if causes.is_empty() { Ok(()) } else { Err(DeviceError::Driver(causes.join("; "))) }
}
