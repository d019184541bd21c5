//! The vector kernels, chosen at run time: the first gap in a union of sets, and unions of one-hot vectors.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::vectors::{Kernel, STRETCH, Vectors, Wide};

/// An instruction set that this processor has.
#[derive(Clone, Copy)]
pub struct Scanner {
    avx2: bool,
}

impl Scanner {
    /// The best that there is, or the portable one.
    pub fn new(portable: bool) -> Scanner {
        #[cfg(target_arch = "x86_64")]
        let available =
            is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
        #[cfg(not(target_arch = "x86_64"))]
        let available = false;
        Scanner { avx2: available && !portable }
    }

    pub fn name(self) -> &'static str {
        if self.avx2 { "AVX2" } else { "portable" }
    }

    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[allow(unsafe_code)]
            // SAFETY: `new` has found that the processor has these instructions.
            return unsafe { avx2::run(kernel) };
        }
        kernel.run(Portable)
    }
}

#[derive(Clone, Copy)]
struct Portable;

impl Vectors for Portable {
    #[inline(always)]
    fn skip<'a>(self, sets: impl Iterator<Item = &'a [AtomicU64]> + Clone, from: usize) -> usize {
        let is_full = |&word: &usize| sets.clone().fold(0, |union, set| union | set[word].load(Relaxed)) == u64::MAX;
        from + (from..from + STRETCH).take_while(is_full).count()
    }

    #[inline(always)]
    fn or(self, Wide(a): Wide, Wide(b): Wide) -> Wide {
        Wide([a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]])
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;
    use std::sync::atomic::AtomicU64;

    use crate::raster::vectors::{Kernel, STRETCH, Vectors, Wide};

    /// Only `run` makes one, so it is proof that the processor has AVX2.
    #[derive(Clone, Copy)]
    struct Avx2;

    #[target_feature(enable = "avx2,bmi1,bmi2")]
    pub fn run<K: Kernel>(kernel: K) -> K::Output {
        kernel.run(Avx2)
    }

    impl Vectors for Avx2 {
        #[inline(always)]
        fn skip<'a>(self, sets: impl Iterator<Item = &'a [AtomicU64]> + Clone, mut from: usize) -> usize {
            let end = sets.clone().fold(from + STRETCH, |end, set| end.min(set.len().saturating_sub(3)));
            while from < end {
                // SAFETY: the processor has AVX2, the four words lie within each set, and no other thread uses a set
                // while this one does.
                let full = unsafe {
                    let mut union = _mm256_setzero_si256();
                    for set in sets.clone() {
                        union = _mm256_or_si256(union, _mm256_loadu_si256(set.as_ptr().add(from).cast()));
                    }
                    _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(union, _mm256_set1_epi64x(-1))))
                };
                if full != 0b1111 {
                    return from.wrapping_add(full.trailing_ones() as usize);
                }
                from = from.wrapping_add(4);
            }
            from
        }

        #[inline(always)]
        fn or(self, a: Wide, b: Wide) -> Wide {
            // SAFETY: the processor has AVX2, and both types are any 256 bits.
            unsafe { transmute(_mm256_or_si256(transmute::<Wide, __m256i>(a), transmute::<Wide, __m256i>(b))) }
        }
    }
}
