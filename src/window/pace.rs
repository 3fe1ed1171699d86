//! When frames are due.
//!
//! Not every backend can wait for the display, and none says so. The loop therefore keeps its own beat, a little
//! faster than the display's: where presenting does wait, that is the slower of the two and sets the rate.

use std::time::{Duration, Instant};

/// The time between frames while no window shows.
pub(super) const IDLE_PERIOD: Duration = Duration::from_millis(100);

/// The time between frames with vsync. A display that gives no believable rate is taken to run at 60 Hz.
pub(super) fn refresh_period(millihertz: Option<u32>) -> Duration {
    let millihertz = millihertz.filter(|&rate| rate >= 10_000).unwrap_or(60_000);
    Duration::from_secs(980) / millihertz
}

/// When the frame after one that was `due` and `started` is. Small delays are made up for, and long ones are not.
pub(super) fn next_due(due: Instant, started: Instant, period: Duration) -> Instant {
    let on_the_beat = due + period;
    if on_the_beat > started { on_the_beat } else { started + period }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_beat_is_just_faster_than_the_display() {
        assert_eq!(refresh_period(Some(100_000)), Duration::from_micros(9_800));
        assert_eq!([None, Some(0)].map(refresh_period), [refresh_period(Some(60_000)); 2]);
    }

    #[test]
    fn a_late_frame_keeps_the_beat_and_a_stall_brings_no_burst() {
        let origin = Instant::now();
        let at = |milliseconds| origin + Duration::from_millis(milliseconds);
        assert_eq!(next_due(at(0), at(3), Duration::from_millis(10)), at(10));
        assert_eq!(next_due(at(0), at(500), Duration::from_millis(10)), at(510));
        assert_eq!(next_due(at(0), at(3), Duration::ZERO), at(3));
    }
}
