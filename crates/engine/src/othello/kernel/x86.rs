//! The x86-64 kernels: the four axes of the board in the four lanes of a 256-bit vector.
//!
//! `unsafe` is needed because the instructions are chosen at run time. A kernel value can be had
//! only from its `detect`, so holding one proves that the processor has them.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::Kernel;
use crate::othello::board::{Board, INNER_COLUMNS, RAYS, Square, index};
use crate::othello::eval::{Row, Words};

/// How far the square number moves with one step along each axis.
const STEPS: [u64; 4] = [1, 8, 9, 7];

/// AVX2, or AVX-512, which adds a leading-zero count, lane masks and three-input logic to the same vectors.
#[derive(Clone, Copy)]
pub(in crate::othello) struct X86<const AVX512: bool>(());

pub(in crate::othello) type Avx2 = X86<false>;
pub(in crate::othello) type Avx512 = X86<true>;

impl<const AVX512: bool> X86<AVX512> {
    pub(in crate::othello) fn detect() -> Option<Self> {
        let has_avx2 = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        let has_avx512 = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd");
        (has_avx2 && (has_avx512 || !AVX512)).then_some(Self(()))
    }

    #[inline(always)]
    fn lanes(self, [a, b, c, d]: [u64; 4]) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_setr_epi64x(a as i64, b as i64, c as i64, d as i64) }
    }

    #[inline(always)]
    fn union(self, lanes: __m256i) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let half = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
            _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64
        }
    }
}

impl<const AVX512: bool> Kernel for X86<AVX512> {
    type Sums = __m256i;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512cd,avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found each of these features.
        unsafe { if AVX512 { avx512(work) } else { avx2(work) } }
    }

    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        let (own, step) = (self.lanes([board.own; 4]), self.lanes(STEPS));
        let no_wrap = self.lanes([INNER_COLUMNS, !0, INNER_COLUMNS, INNER_COLUMNS]);
        // SAFETY: `self` proves AVX2.
        let ends = unsafe {
            let other = _mm256_and_si256(self.lanes([board.other; 4]), no_wrap);
            let mut up = _mm256_and_si256(other, _mm256_sllv_epi64(own, step));
            let mut down = _mm256_and_si256(other, _mm256_srlv_epi64(own, step));
            up = _mm256_or_si256(up, _mm256_and_si256(other, _mm256_sllv_epi64(up, step)));
            down = _mm256_or_si256(down, _mm256_and_si256(other, _mm256_srlv_epi64(down, step)));
            let pairs_up = _mm256_and_si256(other, _mm256_sllv_epi64(other, step));
            let pairs_down = _mm256_srlv_epi64(pairs_up, step);
            let stride = _mm256_add_epi64(step, step);
            for _ in 0..2 {
                up = _mm256_or_si256(up, _mm256_and_si256(pairs_up, _mm256_sllv_epi64(up, stride)));
                down = _mm256_or_si256(down, _mm256_and_si256(pairs_down, _mm256_srlv_epi64(down, stride)));
            }
            _mm256_or_si256(_mm256_sllv_epi64(up, step), _mm256_srlv_epi64(down, step))
        };
        self.union(ends) & board.empty()
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        let rays = &RAYS[index(square)];
        let (up, down) = (self.lanes(rays.up), self.lanes(rays.down));
        let (own, other, step) =
            (self.lanes([board.own; 4]), self.lanes([board.other; 4]), self.lanes(STEPS));
        let ones = self.lanes([!0; 4]);
        if AVX512 {
            // SAFETY: `self` proves AVX2 and AVX-512 F, VL and CD.
            return self.union(unsafe {
                let stops = _mm256_andnot_si256(other, up);
                let reach = _mm256_and_si256(_mm256_xor_si256(stops, _mm256_add_epi64(stops, ones)), up);
                let flips_up = _mm256_maskz_and_epi64(_mm256_test_epi64_mask(reach, own), reach, other);

                let gap = _mm256_lzcnt_epi64(_mm256_andnot_si256(other, down));
                let nearest = _mm256_srlv_epi64(self.lanes([1 << 63; 4]), gap);
                let before = _mm256_andnot_si256(_mm256_srlv_epi64(ones, gap), down);
                _mm256_mask_or_epi64(flips_up, _mm256_test_epi64_mask(nearest, own), flips_up, before)
            });
        }
        // SAFETY: `self` proves AVX2.
        self.union(unsafe {
            let zero = _mm256_setzero_si256();
            let stops = _mm256_andnot_si256(other, up);
            let nearest = _mm256_and_si256(stops, _mm256_sub_epi64(zero, stops));
            let anchor = _mm256_and_si256(nearest, own);
            let before = _mm256_and_si256(_mm256_add_epi64(anchor, ones), up);
            let flips_up = _mm256_andnot_si256(_mm256_cmpeq_epi64(anchor, zero), before);

            // There is no vector count of leading zeros: smear each stop down its ray instead.
            let stops = _mm256_andnot_si256(other, down);
            let mut hidden = _mm256_or_si256(stops, _mm256_srlv_epi64(stops, step));
            hidden = _mm256_or_si256(hidden, _mm256_srlv_epi64(hidden, _mm256_slli_epi64::<1>(step)));
            hidden = _mm256_or_si256(hidden, _mm256_srlv_epi64(hidden, _mm256_slli_epi64::<2>(step)));
            let anchor = _mm256_andnot_si256(_mm256_srlv_epi64(hidden, step), _mm256_and_si256(own, down));
            let before = _mm256_andnot_si256(hidden, down);
            _mm256_or_si256(flips_up, _mm256_andnot_si256(_mm256_cmpeq_epi64(anchor, zero), before))
        })
    }

    #[inline(always)]
    fn sums(self, start: &Words) -> __m256i {
        bytemuck::cast(*start)
    }

    #[inline(always)]
    fn add_row(self, sums: __m256i, row: &Row) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_add_epi16(sums, _mm256_cvtepi8_epi16(bytemuck::cast(*row))) }
    }

    #[inline(always)]
    fn weigh(self, sums: __m256i, below: &Words, above: &Words) -> i32 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let slopes =
                _mm256_blendv_epi8(self.sums(above), self.sums(below), _mm256_srai_epi16::<15>(sums));
            let eight = _mm256_madd_epi16(sums, slopes);
            let four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(two).wrapping_add(_mm_extract_epi32::<1>(two))
        }
    }
}
