//! Cameras that follow the input.
//!
//! The camera's node is their only record of where it is, so a program may move the node between updates, and
//! nothing moves until the user does something.

mod fly;
mod gesture;
mod orbit;
mod pan;
mod rig;
#[cfg(test)]
mod tests;

pub use fly::FlyCamera;
pub use orbit::OrbitCamera;
pub use pan::PanCamera;
