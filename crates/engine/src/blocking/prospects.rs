//! Estimates the number of pairings of a position, by belief propagation.
//!
//! Strips and cells exchange messages. A strip sends each of its cells the odds that it uses that cell, and the
//! cell sends back the chance that the other strips leave it free. A strip may also go uncovered, at a heavy
//! penalty, so that positions without any pairing can be compared. The arithmetic is sums, products, quotients and
//! square roots, which round alike on every machine.

use arrayvec::ArrayVec;

use super::{
    MOST_CELLS,
    covers::{Covers, PLACES},
    layout::{Layout, MOST_STRIPS, State, Strip, members},
};

const ROUNDS: usize = 3;
const FIRST_GUESS: f32 = 0.4;
/// The weight of a strip that goes uncovered, and of one that has no cover at all.
const UNCOVERED: f32 = 2.5e-3;
const UNCOVERABLE: f64 = 6e-6;

struct Belief<'a> {
    strip: &'a Strip,
    covers: &'a Covers,
    possible: u64,
    /// For each place: the chance that the other strips leave it free, and the odds that this one takes it.
    free: [f32; PLACES],
    wanted: [f32; PLACES],
}

/// Higher is better for the defender.
pub(super) fn estimate(layout: &Layout, state: State) -> f64 {
    let (mut beliefs, mut estimate) = (ArrayVec::<Belief<'_>, MOST_STRIPS>::new(), 1.0);
    for strip in &layout.strips {
        match strip.covers(state) {
            None => {}
            Some((_, 0)) => estimate *= UNCOVERABLE,
            Some((covers, possible)) => {
                beliefs.push(Belief {
                    strip,
                    covers,
                    possible,
                    free: [FIRST_GUESS; PLACES],
                    wanted: [0.0; PLACES],
                });
            }
        }
    }
    let mut demand = [1.0; MOST_CELLS];
    for _ in 0..ROUNDS {
        demand.fill(1.0);
        beliefs.iter_mut().for_each(|belief| belief.send_messages(&mut demand));
        beliefs.iter_mut().for_each(|belief| belief.receive_messages(&demand));
    }
    let factors = beliefs.iter().map(Belief::factor).chain(demand[..layout.cells.len()].iter().copied());
    factors.fold(estimate, |product, factor| product * f64::from(factor))
}

impl Belief<'_> {
    /// Each possible cover's places, and the chance that they are all free.
    fn weights(&self) -> impl Iterator<Item = (u16, f32)> {
        let covers = members(self.possible).map(|cover| self.covers.places[cover]);
        covers.map(|places| (places, members(places).map(|place| self.free[place]).product()))
    }

    fn send_messages(&mut self, demand: &mut [f32]) {
        let (mut total, mut using) = (UNCOVERED, [0.0; PLACES]);
        for (places, weight) in self.weights() {
            total += weight;
            members(places).for_each(|place| using[place] += weight);
        }
        for (place, cell) in self.strip.places() {
            self.wanted[place] = using[place] / self.free[place] / (total - using[place]).max(UNCOVERED);
            demand[cell] += self.wanted[place];
        }
    }

    /// Damps the update by a geometric mean with the last belief, which keeps it from oscillating.
    fn receive_messages(&mut self, demand: &[f32]) {
        for (place, cell) in self.strip.places() {
            self.free[place] = (self.free[place] / (demand[cell] - self.wanted[place]).max(1.0)).sqrt();
        }
    }

    /// The strip's factor in the Bethe approximation.
    fn factor(&self) -> f32 {
        let total = UNCOVERED + self.weights().map(|(_, weight)| weight).sum::<f32>();
        total / self.free.iter().zip(self.wanted).map(|(free, wanted)| 1.0 + free * wanted).product::<f32>()
    }
}
