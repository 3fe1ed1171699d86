//! How many draws a scene takes, and why.

mod counts;
mod debug_views;
mod explain;
mod pages;
