//! Starting, and failing to.

use std::process::Command;
use std::sync::Arc;

use tercet_core::render_system::raw_window_handle::*;
use tercet_core::render_system::{DeviceError, RenderSystem, SurfaceId, Window};

use super::{open, validating};
use crate::{VkOptions, VkRenderSystem};

#[test]
fn a_cpu_device_is_refused_when_hardware_is_required() {
    let Some(best) = open() else { return };
    match VkRenderSystem::new(
        &VkOptions { require_hardware: true, threads: Some(3), validation: false },
        None,
    ) {
        Ok(system) => assert_eq!((best.caps().hardware, system.caps().threads), (true, Some(3))),
        Err(error) => assert!(!best.caps().hardware && error.to_string().contains("on the CPU"), "{error}"),
    }
}

/// A window of which only the kind of display is known.
struct Unopened(DisplayHandle<'static>);

impl HasDisplayHandle for Unopened {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Ok(self.0)
    }
}

impl HasWindowHandle for Unopened {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        Err(HandleError::Unavailable)
    }
}

#[test]
#[expect(clippy::arc_with_non_send_sync, reason = "the interface takes windows in an `Arc`")]
fn a_window_that_cannot_be_served_is_refused_with_the_cause() {
    let Some(mut headless) = open() else { return };
    assert!(!headless.caps().presents);
    let window: Arc<dyn Window> = Arc::new(Unopened(DisplayHandle::windows()));
    let error = headless.create_surface(SurfaceId(0), &window).unwrap_err();
    assert!(error.to_string().contains("not opened for a window"), "{error}");

    let canvas: Arc<dyn Window> = Arc::new(Unopened(DisplayHandle::web()));
    let error = VkRenderSystem::new(&validating(), Some(&canvas)).err().unwrap();
    assert!(error.to_string().contains("this kind of window"), "{error}");
}

/// The loader takes its search paths from the environment, so each case runs this test in a new process.
#[test]
fn a_missing_driver_or_layer_is_named() {
    const EXPECTED: &str = "TERCET_TEST_EXPECTED_CAUSE";
    if let Ok(expected) = std::env::var(EXPECTED) {
        let error = VkRenderSystem::new(&validating(), None).err();
        let Some(DeviceError::Unavailable { backend: "vk", cause }) = error else { panic!("{error:?}") };
        return assert!(cause.contains(&expected), "{cause}");
    }
    let Some(_) = open() else { return };
    let nowhere = concat!(env!("CARGO_MANIFEST_DIR"), "/nowhere");
    let cases =
        [(&["VK_DRIVER_FILES", "VK_ICD_FILENAMES"][..], "no Vulkan d"), (&["VK_LAYER_PATH"], "validation")];
    for (variables, expected) in cases {
        let output = Command::new(std::env::current_exe().unwrap())
            .arg("a_missing_driver_or_layer_is_named")
            .envs(variables.iter().map(|variable| (variable, nowhere)))
            .env(EXPECTED, expected)
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(report.contains(" 1 passed"), "{report}");
    }
}
