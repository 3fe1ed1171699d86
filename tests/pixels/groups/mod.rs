//! Subtrees that are clipped, or drawn through a texture.

mod clips;
mod layers;

use tercet::{Color, IntoNode, Node};

use crate::harness::art::slab;

/// Covers every view.
fn wash(color: Color) -> Node {
    slab([-500, -500, 1000, 1000]).color(color)
}
