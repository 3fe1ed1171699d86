//! Counts of the work done, and times.

use std::time::{Duration, Instant};

/// The work that a frame took, for one target or for all. What targets share is counted for the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// The draw calls that the backend issued; not clears, copies or the drawing of depths and ids.
    pub draw_calls: u32,
    /// The triangles in those draws, two to a sprite.
    pub triangles: u64,
    /// The nodes drawn, counted once for each viewport.
    pub visible: usize,
    /// The nodes left out because they lay outside the view.
    pub culled: usize,
    /// The nodes whose bounds were tested against a view.
    pub tested: usize,
    /// The nodes whose world transform and colour were worked out.
    pub updated: usize,
    /// The nodes that were given a place in the draw order.
    pub reordered: usize,
    /// The bytes of textures, meshes and instance data sent to the device.
    pub uploaded_bytes: u64,
}

impl std::ops::AddAssign for FrameStats {
    fn add_assign(&mut self, other: Self) {
        self.draw_calls += other.draw_calls;
        self.triangles += other.triangles;
        self.visible += other.visible;
        self.culled += other.culled;
        self.tested += other.tested;
        self.updated += other.updated;
        self.reordered += other.reordered;
        self.uploaded_bytes += other.uploaded_bytes;
    }
}

/// A target's record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TargetStats {
    /// The work of its latest update.
    pub work: FrameStats,
    /// How many times it has been drawn.
    pub frames: u64,
    /// How long the latest update took to cull, sort and batch.
    pub prepare_time: Duration,
    /// The time from the update before the latest to the latest.
    pub frame_time: Duration,
    /// A running mean of that, over about the last 16 frames.
    pub average_frame_time: Duration,
    /// The shortest frame time so far.
    pub best_frame_time: Duration,
    /// The longest frame time so far.
    pub worst_frame_time: Duration,
    last_update: Option<Instant>,
}

impl TargetStats {
    pub(crate) fn record(&mut self, work: FrameStats, prepare_time: Duration) {
        (self.work, self.prepare_time, self.frames) = (work, prepare_time, self.frames + 1);
        let now = Instant::now();
        let Some(last) = self.last_update.replace(now) else { return };
        self.frame_time = now - last;
        let intervals = (self.frames - 1).min(16) as u32;
        self.average_frame_time = (self.average_frame_time * (intervals - 1) + self.frame_time) / intervals;
        self.best_frame_time =
            if intervals == 1 { self.frame_time } else { self.best_frame_time.min(self.frame_time) };
        self.worst_frame_time = self.worst_frame_time.max(self.frame_time);
    }
}
