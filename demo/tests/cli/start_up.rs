//! The choice of backend, with drivers and without.

use crate::support::*;

fn render(folder: &Folder, flags: &str, variables: &[(&str, &str)]) -> Run {
    folder.image("a.png", 4, RED);
    let mut command = folder.command(format!("render a.png -o out.png --json {flags}").trim_end());
    Run::of(command.envs(variables.iter().copied()))
}

#[test]
fn the_variable_names_a_backend_unless_the_flag_does() {
    let folder = Folder::new();
    for backend in folder.backends() {
        assert_eq!(render(&folder, "", &[("TERCET_BACKEND", backend)]).line()["backend"], backend);
    }
    assert_eq!(render(&folder, "--backend soft", &[("TERCET_BACKEND", "vk")]).line()["backend"], "soft");
    render(&folder, "", &[("TERCET_BACKEND", "metal")]).fails(&["TERCET_BACKEND", "metal"]);
}

#[test]
fn a_cap_on_the_instruction_set_leaves_the_picture_as_it_is() {
    let folder = Folder::new();
    for cap in ["sse4", "avx2", "avx512", "neon", "scalar"] {
        let line = render(&folder, "", &[("TERCET_SIMD", cap)]).line();
        assert_eq!(folder.picture("out.png").pixels(), [RED; 16]);
        let is_wide = line["device"].as_str().unwrap().contains("avx");
        assert!(!is_wide || cap.starts_with("avx"), "{cap}: {line}");
    }
    render(&folder, "", &[("TERCET_SIMD", "mmx")]).fails(&["TERCET_SIMD", "mmx"]);
}

#[test]
fn auto_never_takes_a_cpu_driver() {
    let line = render(&Folder::new(), "--backend auto", &[]).line();
    assert!(!line["device"].as_str().unwrap().contains("llvmpipe"), "{line}");
}

#[cfg(target_os = "linux")]
#[test]
fn without_drivers_auto_reaches_soft_and_a_named_backend_gives_the_cause() {
    let folder = Folder::new();
    folder.write("garbage.json", "{{{");
    folder.write("garbage.so", "not a library");
    let driver = serde_json::json!({"library_path": folder.path("garbage.so"), "api_version": "1.3.0"});
    folder.json("broken.json", serde_json::json!({"file_format_version": "1.0.0", "ICD": driver}));
    for manifest in ["absent.json", "garbage.json", "broken.json"].map(|name| folder.path(name)) {
        let names = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES"];
        let variables = names.map(|name| (name, manifest.to_str().unwrap()));
        assert_eq!(render(&folder, "--backend auto", &variables).line()["backend"], "soft");
        let info = Run::of(folder.command("info").envs(variables)).done().out;
        assert!(info.ends_with("auto  chooses soft\n"), "{info}");
        for backend in ["gl", "vk"] {
            let start = format!("the {backend} backend is unavailable: ");
            let message = render(&folder, &format!("--backend {backend}"), &variables).fails(&[&start]).err;
            assert!(info.contains(message.trim_start_matches("error: ")), "{info}");
        }
    }
}
