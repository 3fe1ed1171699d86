//! A window's surface, through softbuffer. It has no way to wait for the display's refresh.

use std::num::NonZeroU32;
use std::sync::Arc;

use fearless_simd::Level;
use softbuffer::{Context, SoftBufferError};
use tercet_core::Workers;
use tercet_core::render_system::{DeviceError, DeviceResult, Window};

use crate::target::{Encoding, Target};

pub(crate) struct Surface(softbuffer::Surface<Arc<dyn Window>, Arc<dyn Window>>);

impl Surface {
    /// Leaves the window itself alone: another backend may still be drawing in it.
    pub fn check_display(window: &Arc<dyn Window>) -> DeviceResult<()> {
        Context::new(window.clone()).map(drop).map_err(refusal)
    }

    /// Each has a context of its own, since two windows need not share a display.
    pub fn new(window: &Arc<dyn Window>) -> DeviceResult<Self> {
        let context = Context::new(window.clone()).map_err(refusal)?;
        softbuffer::Surface::new(&context, window.clone()).map(Self).map_err(refusal)
    }

    /// Writes every pixel, so the buffer's age does not matter.
    pub fn present(&mut self, level: Level, workers: &Workers, target: &Target) -> DeviceResult<()> {
        let [width, height] = [target.desc.width, target.desc.height]
            .map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN));
        self.0.resize(width, height).map_err(failure)?;
        let mut buffer = self.0.buffer_mut().map_err(failure)?;
        // Where the system sets the buffer's size, it differs while the window is being resized.
        if (buffer.width(), buffer.height()) != (width, height) {
            return Ok(());
        }
        let stride = width.get() as usize * size_of::<u32>();
        target.export(level, workers, Encoding::Window, bytemuck::cast_slice_mut(&mut buffer), stride);
        buffer.present().map_err(failure)
    }
}

fn refusal(error: SoftBufferError) -> DeviceError {
    super::unavailable(format!("it cannot draw in this window: {error}"))
}

fn failure(error: SoftBufferError) -> DeviceError {
    match error {
        SoftBufferError::RawWindowHandle(_) => DeviceError::SurfaceLost,
        _ => DeviceError::Driver(error.to_string()),
    }
}
