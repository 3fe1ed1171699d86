//! Large buffers, and hints to the memory system. No hint changes a result.
#![allow(unsafe_code)]

use tercet_core::render_system::{DeviceError, DeviceResult};

/// Zeros, which take neither time nor memory until they are touched.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(length: usize) -> DeviceResult<Vec<T>> {
    let mut buffer = bytemuck::allocation::try_zeroed_vec(length).map_err(|()| DeviceError::OutOfMemory)?;
    prefer_huge_pages(&mut buffer);
    Ok(buffer)
}

/// A tile reads a little of each of many rows, which with small pages is a miss of the TLB for every row.
pub(crate) fn prefer_huge_pages<T>(buffer: &mut Vec<T>) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let (start, bytes) = (buffer.as_mut_ptr().cast::<u8>(), buffer.capacity() * size_of::<T>());
        let skipped = start.align_offset(HUGE_PAGE);
        let whole = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if whole > 0 {
            // SAFETY: the range is whole pages of the buffer's own allocation, and this advice keeps their contents.
            // A system that refuses it loses nothing.
            let _ = unsafe {
                rustix::mm::madvise(start.add(skipped).cast(), whole, rustix::mm::Advice::LinuxHugepage)
            };
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = buffer;
}

/// Starts to bring an item into the cache. The index may be anything.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address is harmless.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(
            items.as_ptr().wrapping_add(index).cast(),
        );
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, index);
}

/// The same for a range of items.
#[inline(always)]
pub(crate) fn prefetch_all<T>(items: &[T], range: std::ops::Range<usize>) {
    const CACHE_LINE: usize = 64;
    range.step_by((CACHE_LINE / size_of::<T>()).max(1)).for_each(|index| prefetch(items, index));
}
