//! The keys that every window has, and the table that shows their settings.

use std::time::Duration;

use tercet::prelude::*;
use tercet::{DebugView, FrameStats};

use super::overlay::Hint;
use crate::options::EngineArgs;

pub const HINTS: [Hint; 3] = [("Space", "pause"), ("H", "hide"), ("Esc", "quit")];

const BATCHINGS: [(Batching, &str); 3] =
    [(Batching::Auto, "auto"), (Batching::Consecutive, "consecutive"), (Batching::Off, "off")];
const DEBUG_VIEWS: [(DebugView, &str); 3] =
    [(DebugView::Off, "off"), (DebugView::Batches, "batches"), (DebugView::Overdraw, "overdraw")];

pub struct Controls {
    /// The one last asked for, so that the key gets past one that cannot start.
    backend: usize,
    batching: usize,
    debug_view: usize,
    pub vsync: bool,
    pub is_paused: bool,
    pub is_hidden: bool,
    /// Why the backend did not change, until the next key.
    pub refusal: Option<String>,
}

impl Controls {
    pub fn new(root: &Root) -> Self {
        Self {
            backend: Backend::ALL
                .iter()
                .position(|backend| backend.name() == root.caps().backend)
                .unwrap_or(0),
            batching: BATCHINGS.iter().position(|&(mode, _)| mode == root.batching()).unwrap_or(0),
            debug_view: 0,
            vsync: true,
            is_paused: false,
            is_hidden: false,
            refusal: None,
        }
    }

    pub fn follow(&mut self, root: &mut Root, engine: &EngineArgs, input: &Input) {
        if !input.pressed_keys().is_empty() {
            self.refusal = None;
        }
        // The letters are those on the user's keys, whatever the layout.
        for letter in input.text().chars() {
            match letter.to_ascii_lowercase() {
                'b' => self.refusal = self.next_backend(root, engine).err().map(|error| error.to_string()),
                'm' => self.batching = (self.batching + 1) % BATCHINGS.len(),
                'd' => self.debug_view = (self.debug_view + 1) % DEBUG_VIEWS.len(),
                'v' => self.vsync ^= true,
                ' ' => self.is_paused ^= true,
                'h' => self.is_hidden ^= true,
                _ => {}
            }
        }
    }

    /// Runs `draw` under the user's settings. Whatever is drawn afterwards is left as it should be.
    pub fn applied<T>(&self, root: &mut Root, draw: impl FnOnce(&mut Root) -> T) -> T {
        root.set_batching(BATCHINGS[self.batching].0);
        root.set_debug_view(DEBUG_VIEWS[self.debug_view].0);
        let drawn = draw(root);
        root.set_batching(Batching::Auto);
        root.set_debug_view(DebugView::Off);
        drawn
    }

    pub fn table(
        &self,
        root: &Root,
        work: FrameStats,
        frame_time: Duration,
    ) -> [(&'static str, &'static str, String); 10] {
        [
            ("B", "backend", root.caps().backend.into()),
            ("M", "batching", BATCHINGS[self.batching].1.into()),
            ("D", "debug view", DEBUG_VIEWS[self.debug_view].1.into()),
            ("V", "vsync", if self.vsync { "on" } else { "off" }.into()),
            ("", "frame time", format!("{:.1} ms", 1e3 * frame_time.as_secs_f32())),
            ("", "draw calls", grouped(work.draw_calls)),
            ("", "triangles", grouped(work.triangles)),
            ("", "visible", grouped(work.visible)),
            ("", "culled", grouped(work.culled)),
            ("", "bytes uploaded", grouped(work.uploaded_bytes)),
        ]
    }

    fn next_backend(&mut self, root: &mut Root, engine: &EngineArgs) -> tercet::Result<()> {
        self.backend = (self.backend + 1) % Backend::ALL.len();
        Ok(root.set_backend(engine.backend_options(Some(Backend::ALL[self.backend]))?)?)
    }
}

/// A count with commas between its thousands.
fn grouped(count: impl ToString) -> String {
    let mut text = count.to_string();
    for place in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(place, ',');
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn thousands_are_grouped() {
        assert_eq!(
            [0, 999, 1000, 123_456, 1_234_567].map(super::grouped),
            ["0", "999", "1,000", "123,456", "1,234,567"]
        );
    }
}
