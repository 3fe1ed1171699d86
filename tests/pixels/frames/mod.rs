//! The flow of a frame from the root to the viewport, and what comes back.

mod devices;
mod events;
mod formats;
mod read_back;
mod reflections;
mod updates;
mod viewports;
