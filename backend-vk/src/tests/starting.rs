//! Starting, and failing to.

use std::process::Command;

use tercet_core::render_system::{DeviceError, RenderSystem};

use super::open;
use crate::{VkOptions, VkRenderSystem};

#[test]
fn a_cpu_device_is_refused_when_hardware_is_required() {
    let Some(best) = open() else { return };
    match VkRenderSystem::new(&VkOptions { require_hardware: true, threads: Some(3), validation: false }) {
        Ok(system) => assert_eq!((best.caps().hardware, system.caps().threads), (true, Some(3))),
        Err(error) => assert!(!best.caps().hardware && error.to_string().contains("on the CPU"), "{error}"),
    }
}

/// The loader takes its search paths from the environment, so each case runs this test in a new process.
#[test]
fn a_missing_driver_or_layer_is_named() {
    const EXPECTED: &str = "TERCET_TEST_EXPECTED_CAUSE";
    if let Ok(expected) = std::env::var(EXPECTED) {
        let error = VkRenderSystem::new(&VkOptions { validation: true, ..VkOptions::default() }).err();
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
