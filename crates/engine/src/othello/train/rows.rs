//! Which learned vectors make up each row of the evaluation.
//!
//! Most states are rare, so they share what they can. Mirror images have one vector between them.
//! A state of a large shape also adds the vector of its core, the shape without its last squares,
//! which it meets far more often. The engine's rows are the sums, so this costs it nothing.

use crate::othello::eval::ROWS;
use crate::othello::patterns::{SHAPES, Shape, reflect};

pub(super) struct Sharing {
    /// For each row, its own vector and its core's.
    pub vectors_of: Vec<(u32, Option<u32>)>,
    pub vectors: usize,
}

impl Sharing {
    pub(super) fn new() -> Self {
        let mut sharing = Self { vectors_of: Vec::new(), vectors: 0 };
        for shape in &SHAPES {
            let core_states = core_squares(shape).map(|squares| 3_usize.pow(squares));
            let (cores, start) = (sharing.vectors, sharing.vectors_of.len());
            sharing.vectors += core_states.unwrap_or(0);
            for (state, image) in mirror_images(shape).enumerate() {
                if image < state {
                    sharing.vectors_of.push(sharing.vectors_of[start + image]);
                } else {
                    sharing
                        .add(core_states.map(|states| (cores + (state % states).min(image % states)) as u32));
                }
            }
        }
        (sharing.vectors_of.len()..ROWS).for_each(|_| sharing.add(None));
        sharing
    }

    fn add(&mut self, core: Option<u32>) {
        self.vectors_of.push((self.vectors as u32, core));
        self.vectors += 1;
    }
}

/// The shapes list their squares so that these first ones are as symmetrical as the whole.
fn core_squares(shape: &Shape) -> Option<u32> {
    match shape.squares.len() {
        9 => Some(6),
        10 => Some(8),
        _ => None,
    }
}

/// For each state of `shape`, the state of its mirror image: itself, if the shape has no symmetry.
fn mirror_images(shape: &Shape) -> impl Iterator<Item = usize> {
    let place_of = |square| shape.squares.iter().position(|&one| one == square);
    let images = |symmetry| shape.squares.iter().map(|&square| place_of(reflect(square, symmetry))).collect();
    let identity: Vec<usize> = (0..shape.squares.len()).collect();
    let order: Vec<usize> = (1..8).filter_map(images).find(|order| *order != identity).unwrap_or(identity);
    (0..shape.states()).map(move |state| {
        let digit = |place: usize| state / 3_usize.pow(place as u32) % 3;
        order.iter().rev().fold(0, |image, &place| image * 3 + digit(place))
    })
}
