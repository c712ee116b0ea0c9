//! The evaluation in floating point, as it learns.

use std::array::from_fn;

use super::rows::Sharing;
use crate::othello::eval::{DISC, HEADER, HEADS, SLOPE_SCALE, WIDTH};

/// The network's output of 1 is this many discs.
pub(super) const UNIT: f32 = 16.0;
/// How fast the heads learn, next to the rarest vectors.
const HEAD_RATE: f32 = 0.15;
/// How fast a vector fades with each use.
const DECAY: f32 = 0.001;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Vector([f32; WIDTH]);

impl Vector {
    #[inline(always)]
    fn plus(self, factor: f32, other: Self) -> Self {
        let mut sum = self;
        for lane in 0..WIDTH {
            sum.0[lane] += factor * other.0[lane];
        }
        sum
    }
}

#[derive(Clone, Copy)]
struct Head {
    start: Vector,
    /// The slopes of the sums, and what is added to a slope above zero.
    slopes: Vector,
    bends: Vector,
}

pub(super) struct Network {
    heads: Vec<Head>,
    pub vectors: Vec<Vector>,
}

impl Network {
    /// Every head starts alike, so that a sum comes to mean the same in all of them.
    pub(super) fn new(vectors: usize, rng: &mut fastrand::Rng) -> Self {
        let mut random = || Vector(from_fn(|_| (rng.f32() - 0.5) * 0.8));
        let head = Head { start: Vector::default(), slopes: random(), bends: random() };
        Self { heads: vec![head; HEADS], vectors: vec![Vector::default(); vectors] }
    }

    /// One step of gradient descent toward `target`. Each vector in `used` takes `rate` times its own pace.
    #[inline(always)]
    pub(super) fn learn(&mut self, head: usize, used: &[u32], target: f32, rate: f32, paces: &[f32]) {
        let head = &mut self.heads[head];
        let mut sums = head.start;
        for &vector in used {
            sums = sums.plus(1.0, self.vectors[vector as usize]);
        }
        let (mut slopes, mut raised, mut output) = (head.slopes, sums, 0.0);
        for lane in 0..WIDTH {
            slopes.0[lane] += if sums.0[lane] >= 0.0 { head.bends.0[lane] } else { 0.0 };
            raised.0[lane] = if sums.0[lane] >= 0.0 { sums.0[lane] } else { 0.0 };
            output += slopes.0[lane] * sums.0[lane];
        }
        // A wild target, such as a sudden wipe-out, pulls no harder than one a unit away.
        let pull = (target - output).clamp(-1.0, 1.0);
        let step = pull * rate * HEAD_RATE;
        *head = Head {
            start: head.start.plus(step, slopes),
            slopes: head.slopes.plus(step, sums),
            bends: head.bends.plus(step, raised),
        };
        for &vector in used {
            let (rate, vector) = (rate * paces[vector as usize], &mut self.vectors[vector as usize]);
            *vector = vector.plus(-rate * DECAY, *vector).plus(rate * pull, slopes);
        }
    }

    /// The engine's file. Each lane is scaled so that its largest entry just fits a byte.
    pub(super) fn export(&self, sharing: &Sharing) -> Vec<u8> {
        let vector = |number: u32| self.vectors[number as usize];
        let row =
            |&(own, core): &(u32, Option<u32>)| vector(own).plus(1.0, core.map(vector).unwrap_or_default());
        let rows: Vec<Vector> = sharing.vectors_of.iter().map(row).collect();
        let scales: [f32; WIDTH] =
            from_fn(|lane| 127.0 / rows.iter().map(|row| row.0[lane].abs()).fold(0.1, f32::max));
        let slope_scales = scales.map(|scale| UNIT * (DISC * SLOPE_SCALE) as f32 / scale);
        let scaled = |vector: Vector, scales: [f32; WIDTH]| {
            (0..WIDTH).map(move |lane| (vector.0[lane] * scales[lane]).round())
        };

        let mut file = HEADER.to_vec();
        for head in &self.heads {
            let above = head.slopes.plus(1.0, head.bends);
            let numbers = scaled(head.start, scales)
                .chain(scaled(head.slopes, slope_scales))
                .chain(scaled(above, slope_scales));
            file.extend(numbers.flat_map(|number| (number as i16).to_le_bytes()));
        }
        file.extend(rows.into_iter().flat_map(|row| scaled(row, scales)).map(|number| number as i8 as u8));
        file
    }
}
