//! The vector kernels, chosen at run time: the first gap in a union of sets, and the values that a stencil reaches.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::vectors::{Kernel, Planes, Reached, STRETCH, Vectors};
use crate::Tuning;
use crate::grid::Cell;

/// An instruction set that this processor has.
#[derive(Clone, Copy)]
pub struct Scanner {
    avx2: bool,
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    avx512: bool,
}

impl Scanner {
    /// The best that there is, and that the tuning allows.
    pub fn new(tuning: Tuning) -> Scanner {
        #[cfg(target_arch = "x86_64")]
        let [avx2, avx512] = [
            is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2"),
            is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vbmi"),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let [avx2, avx512] = [false; 2];
        Scanner { avx2: avx2 && !tuning.portable, avx512: avx2 && avx512 && !tuning.portable && !tuning.narrow }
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
            return unsafe { avx2::run(kernel, self.avx512) };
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
    fn unite<C: Cell>(self, planes: &mut Planes, reached: Reached<C>) {
        reached.insert_into(planes, 0);
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;
    use std::sync::atomic::AtomicU64;

    use crate::batch::LANES;
    use crate::grid::Cell;
    use crate::raster::vectors::{Kernel, Planes, Reached, STRETCH, Vectors};

    /// Offsets whose cells stay in the first cache while each range of values reads them.
    const CACHED: usize = 128;

    /// Only `run` makes one, so it is proof that the processor has AVX2, and AVX-512 if it says so.
    #[derive(Clone, Copy)]
    struct Avx2 {
        avx512: bool,
    }

    /// # Safety
    ///
    /// If `avx512` is set, the processor must have AVX-512 with BW and VBMI.
    #[target_feature(enable = "avx2,bmi1,bmi2")]
    pub unsafe fn run<K: Kernel>(kernel: K, avx512: bool) -> K::Output {
        kernel.run(Avx2 { avx512 })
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
        fn unite<C: Cell>(self, planes: &mut Planes, reached: Reached<C>) {
            assert_eq!(size_of::<C>(), 1);
            // AVX2 masks a load only by whole words.
            if !self.avx512 && !reached.len.is_multiple_of(4) {
                Reached { ..reached }.insert_into(planes, reached.len & !3);
            }
            for distances in reached.distances.chunks(CACHED) {
                for (eight, first) in planes.0.as_chunks_mut().0.iter_mut().zip((0..=reached.greatest).step_by(64)) {
                    let (reached, code) = (Reached { distances, ..reached }, (first + 1) as i8);
                    // SAFETY: the processor has what `self` says, and the cells are bytes.
                    unsafe {
                        if self.avx512 { unite_512(eight, reached, code) } else { unite_256(eight, reached, code) }
                    }
                }
            }
        }
    }

    /// Fills the planes of the 64 values from the one with this code. The empty cell, 0, may show as the value 255.
    /// Lanes that do not fill a word of four are left out.
    ///
    /// # Safety
    ///
    /// The cells must be bytes.
    #[target_feature(enable = "avx2")]
    unsafe fn unite_256<C: Cell>(planes: &mut [[u8; LANES]; 8], reached: Reached<C>, code: i8) {
        let bits = _mm256_set1_epi64x(i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]));
        // SAFETY: both types are any bytes, and as many.
        let mut unions = unsafe { transmute::<[[u8; LANES]; 8], [[__m256i; 2]; 8]>(*planes) };
        for half in 0..(reached.len / 4).div_ceil(8) {
            let (mut own, words) = (unions.map(|plane| plane[half]), (reached.len / 4 - 8 * half) as i32);
            let mask = _mm256_cmpgt_epi32(_mm256_set1_epi32(words), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
            for &distance in reached.distances {
                let first = reached.by(distance)[32 * half..].as_ptr();
                // SAFETY: only bytes of the slice are read. They are finished, so no thread writes them.
                let codes = unsafe {
                    if words >= 8 {
                        _mm256_loadu_si256(first.cast())
                    } else {
                        _mm256_maskload_epi32(first.cast(), mask)
                    }
                };
                let values = _mm256_sub_epi8(codes, _mm256_set1_epi8(code));
                let bit = _mm256_shuffle_epi8(bits, _mm256_and_si256(values, _mm256_set1_epi8(7)));
                let high = _mm256_and_si256(values, _mm256_set1_epi8(!7));
                for (plane, union) in own.iter_mut().enumerate() {
                    let is_here = _mm256_cmpeq_epi8(high, _mm256_set1_epi8((plane << 3) as i8));
                    *union = _mm256_or_si256(*union, _mm256_and_si256(is_here, bit));
                }
            }
            unions.iter_mut().zip(own).for_each(|(plane, union)| plane[half] = union);
        }
        // SAFETY: as above.
        *planes = unsafe { transmute::<[[__m256i; 2]; 8], [[u8; LANES]; 8]>(unions) };
    }

    /// The same, with one look-up for each plane.
    ///
    /// # Safety
    ///
    /// The cells must be bytes.
    #[target_feature(enable = "avx512bw,avx512vbmi")]
    unsafe fn unite_512<C: Cell>(planes: &mut [[u8; LANES]; 8], reached: Reached<C>, code: i8) {
        let bits = i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]);
        let tables: [__m512i; 8] = std::array::from_fn(|plane| _mm512_maskz_set1_epi64(1 << plane, bits));
        // SAFETY: both types are any bytes, and as many.
        let mut unions = unsafe { transmute::<[[u8; LANES]; 8], [__m512i; 8]>(*planes) };
        let lanes = u64::MAX >> (LANES - reached.len);
        for &distance in reached.distances {
            // SAFETY: only the bytes of the slice are read. They are finished, so no thread writes them.
            let codes = unsafe { _mm512_maskz_loadu_epi8(lanes, reached.by(distance).as_ptr().cast()) };
            let values = _mm512_sub_epi8(codes, _mm512_set1_epi8(code));
            let within = _mm512_cmplt_epu8_mask(values, _mm512_set1_epi8(64));
            for (union, table) in unions.iter_mut().zip(tables) {
                *union = _mm512_or_si512(*union, _mm512_maskz_permutexvar_epi8(within, values, table));
            }
        }
        // SAFETY: as above.
        *planes = unsafe { transmute::<[__m512i; 8], [[u8; LANES]; 8]>(unions) };
    }
}
