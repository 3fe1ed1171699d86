//! Without the feature `window`, no surface can exist.

use std::sync::Arc;

use fearless_simd::Level;
use tercet_core::Workers;
use tercet_core::render_system::{DeviceResult, Window};

use crate::target::Target;

pub(crate) enum Surface {}

impl Surface {
    pub fn check_display(window: &Arc<dyn Window>) -> DeviceResult<()> {
        Self::new(window).map(drop)
    }

    pub fn new(_: &Arc<dyn Window>) -> DeviceResult<Self> {
        Err(super::unavailable(
            "windows need the feature `window`, which this program was built without".into(),
        ))
    }

    pub fn present(&mut self, _: Level, _: &Workers, _: &Target) -> DeviceResult<()> {
        match *self {}
    }
}
