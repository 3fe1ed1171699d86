//! Sets `cfg(wayland)` on the platforms that have Wayland.

fn main() {
    let system = std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(wayland)");
    if ["linux", "freebsd", "dragonfly", "netbsd", "openbsd"].contains(&&*system) {
        println!("cargo::rustc-cfg=wayland");
    }
}
