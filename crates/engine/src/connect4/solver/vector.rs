//! The processor's vector instructions, chosen at run time. All of the solver's `unsafe` is here.

#![allow(unsafe_code)]

use super::{
    super::{bits::Bits, board::Board, shape::Shape},
    children::{Children, Part},
};

/// A set of instructions that this processor has. Only [`Instructions::available`] makes one.
#[derive(Clone, Copy)]
pub(super) struct Instructions(Level);

#[derive(Clone, Copy)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Instructions {
    pub(super) fn fastest() -> Instructions {
        Instructions::available().last().unwrap_or(Instructions(Level::Portable))
    }

    /// Slowest first.
    pub(super) fn available() -> impl Iterator<Item = Instructions> {
        let levels = [
            (Level::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, x86::has_avx2()),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx512, x86::has_avx512()),
        ];
        levels.into_iter().filter_map(|(level, is_there)| is_there.then_some(Instructions(level)))
    }

    #[inline(always)]
    pub(super) fn fill<B: Bits>(
        self,
        children: &mut Children<B>,
        shape: &Shape<B>,
        board: &Board<B>,
        moves: B,
        part: impl Part,
    ) {
        match self.0 {
            Level::Portable => portable(children, shape, board, moves, part),
            // SAFETY: `available` found every feature that the function is compiled for.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::avx2(children, shape, board, moves, part) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::avx512(children, shape, board, moves, part) },
        }
    }
}

#[inline(never)]
fn portable<B: Bits>(into: &mut Children<B>, shape: &Shape<B>, board: &Board<B>, moves: B, part: impl Part) {
    into.fill_each(shape, board, moves, part);
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::{Bits, Board, Children, Part, Shape};

    /// One list of features serves both the test and the compiler, so that they cannot differ.
    macro_rules! compiled_for {
        ($fill:ident, $detect:ident, counts_bits: $counts_bits:literal, $($feature:tt),*) => {
            pub(super) fn $detect() -> bool {
                $(is_x86_feature_detected!($feature))&&*
            }

            $(#[target_feature(enable = $feature)])*
            pub(super) fn $fill<B: Bits, P: Part>(
                into: &mut Children<B>,
                shape: &Shape<B>,
                board: &Board<B>,
                moves: B,
                part: P,
            ) {
                match (P::COUNTS_BITS, $counts_bits) {
                    (true, false) => into.fill_each(shape, board, moves, part),
                    _ => into.fill_lanes(shape, board, moves, part),
                }
            }
        };
    }

    compiled_for!(avx2, has_avx2, counts_bits: false, "avx2", "bmi1", "bmi2", "popcnt");
    compiled_for!(
        avx512,
        has_avx512,
        counts_bits: true,
        "avx512f",
        "avx512bw",
        "avx512dq",
        "avx512vl",
        "avx512vpopcntdq",
        "bmi1",
        "bmi2",
        "popcnt"
    );
}
