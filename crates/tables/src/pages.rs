//! Memory that several threads are about to fill.
//!
//! A fresh page that is read before it is written faults twice, and the second time interrupts every other thread. On
//! Linux that cost as much as the raster of a small table, so pages are asked for in large units, or ahead of time.

use bytemuck::Zeroable;
use grundy_rules::{Budget, Limit};

/// Zeros, which cost no memory until they are written.
pub fn zeros<T: Zeroable>(count: usize, budget: &Budget) -> Result<Vec<T>, Limit> {
    let needed = count as u128 * size_of::<T>() as u128;
    budget.fits(needed)?;
    bytemuck::allocation::try_zeroed_vec(count)
        .map_err(|()| Limit::Reach(format!("the system has no room for a table of {} MB", needed >> 20)))
}

/// Zeros, most of which will be written.
pub fn dense_zeros<T: Zeroable>(count: usize, budget: &Budget) -> Result<Vec<T>, Limit> {
    let mut memory = zeros(count, budget)?;
    advise(&mut memory);
    Ok(memory)
}

#[cfg(target_os = "linux")]
fn advise<T>(memory: &mut [T]) {
    /// A multiple of every usual page size.
    const PAGE: usize = 1 << 16;
    /// Larger tables are left to huge pages, because a raster that overflows its cells touches only their first rows.
    const POPULATED: usize = 4 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / PAGE * PAGE;
    let hints = [libc::MADV_HUGEPAGE, libc::MADV_POPULATE_WRITE];
    for &hint in hints.iter().take(if length == 0 { 0 } else { 1 + usize::from(length < POPULATED) }) {
        #[allow(unsafe_code)]
        // SAFETY: the range lies within `memory`, and neither hint changes its contents. A refusal is harmless.
        unsafe {
            libc::madvise(start.add(skipped).cast(), length, hint)
        };
    }
}

#[cfg(not(target_os = "linux"))]
fn advise<T>(_: &mut [T]) {}
