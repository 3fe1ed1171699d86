//! Real windows, on X servers that the tests start for themselves.
#![cfg(target_os = "linux")]

mod desktop;
mod presenting;
mod running;
mod server;
mod session;
