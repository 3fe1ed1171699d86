//! Sets `cfg(egl)` on the platforms where glutin has EGL.

fn main() {
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(egl)");
    if ["unix", "windows"].contains(&&*target("FAMILY")) && target("VENDOR") != "apple" {
        println!("cargo::rustc-cfg=egl");
    }
}
