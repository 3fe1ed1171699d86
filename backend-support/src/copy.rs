//! Copies that are too large for one core.

use tercet_core::Workers;

/// Anything shorter is copied before other threads would have woken.
const SHORTEST_SHARED: usize = 1 << 20;
const PIECE: usize = 256 << 10;
/// This many cores use up the bandwidth of memory.
const MOST_THREADS: usize = 8;

/// Copies `from` to the start of `to`, on several threads if it is long.
///
/// # Panics
/// If `to` is the shorter.
pub fn copy_on(workers: &Workers, to: &mut [u8], from: &[u8]) {
    let to = &mut to[..from.len()];
    if from.len() < SHORTEST_SHARED {
        return to.copy_from_slice(from);
    }
    let pieces = to.chunks_mut(PIECE).zip(from.chunks(PIECE));
    workers.run(&mut [(); MOST_THREADS], pieces, |(), (to, from)| to.copy_from_slice(from));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_arrives_and_no_other_changes() {
        let from: Vec<_> = (0..SHORTEST_SHARED + PIECE + 3).map(|at| (at % 251) as u8).collect();
        for workers in [1, 3].map(|threads| Workers::new(Some(threads))) {
            for length in [0, SHORTEST_SHARED - 1, SHORTEST_SHARED, from.len()] {
                let mut to = vec![255; length + 2];
                copy_on(&workers, &mut to, &from[..length]);
                assert!(to[..length] == from[..length] && to[length..] == [255; 2], "{length} bytes");
            }
        }
    }
}
