//! The solver's move order far from the end. It needs no best move, only one that is good enough and quick to prove.
//!
//! A move's *ease* guesses at the size of its proof, on a logarithmic scale in hundredths of a disc. At a glance, a
//! move is easy if it is well above the bound and leaves few replies. A closer look adds up the work of refuting
//! every reply, each by its easiest answer.

use std::cmp::Reverse;

use super::board::{Squares, count};
use super::children::{Child, Children};
use super::eval::DISC;
use super::kernel::{Kernel, accelerated};
use super::midgame::Node;
use super::worker::Worker;
use crate::search::{Searched, Window};

/// Twice the work is so much less ease.
const DOUBLING: i32 = 450;
/// Beyond this surplus over the bound, being better still counts half.
const AMPLE_SURPLUS: i32 = 10 * DISC;

// What a reply costs at a glance, and what each of the first few costs on top.
const PER_REPLY: i32 = 220;
const FEW_REPLIES: i32 = 4;
const PER_EARLY_REPLY: i32 = 80;
/// A move that leaves so many more replies than another is not worth even a glance.
const TOO_MANY_REPLIES: i32 = 5;

// These bring a look of one ply, and of more, to the scale of a glance.
const PER_UNANSWERED_REPLY: i32 = 120;
const TWO_PLIES: i32 = 500;
/// What a reply costs that forces a pass, in place of the glance at an answer.
const NO_ANSWER: i32 = 800;

/// How far behind at a glance a move may be to get a closer look, where the order is the solver's own.
const BENEFIT_OF_DOUBT: i32 = 400;
/// How far a move that gets none falls behind those that do.
const PASSED_OVER: i32 = 300;

/// Beyond any ease.
const BEYOND: i32 = 1 << 20;

impl<K: Kernel> Worker<'_, K> {
    /// Ranks the `children` of `node` by how easily they beat `alpha`, looking `depth` plies past them.
    #[inline(always)]
    pub(super) fn rank_by_ease(
        &mut self,
        node: &Node,
        children: &mut Children,
        depth: i32,
        alpha: i32,
    ) -> Searched<()> {
        if children.0.len() > 1 {
            self.easiest(node, children, depth, alpha, BENEFIT_OF_DOUBT)?;
        }
        Ok(())
    }

    /// Ranks `children`, and returns the highest rank. Only those within `doubt` of it get more than a glance.
    #[inline(always)]
    fn easiest(
        &mut self,
        node: &Node,
        children: &mut Children,
        depth: i32,
        alpha: i32,
        doubt: i32,
    ) -> Searched {
        let fewest = children.0.iter().map(|child| count(child.replies)).min().unwrap_or(0);
        let mut best = -BEYOND;
        for child in &mut children.0 {
            let replies = count(child.replies);
            let is_crowded = depth <= 0 && replies >= fewest + TOO_MANY_REPLIES;
            child.rank = if is_crowded { -BEYOND - replies } else { self.glance(node, child, alpha)? };
            best = best.max(child.rank);
        }
        if depth <= 0 {
            return Ok(best);
        }
        children.0.sort_unstable_by_key(|child| (Reverse(child.rank), child.square));
        best = -BEYOND;
        for child in &mut children.0 {
            if child.rank + doubt <= best {
                child.rank -= PASSED_OVER;
            } else if child.replies != 0 {
                child.rank = self.ease(&node.after(child), depth, alpha, best)?;
            }
            best = best.max(child.rank);
        }
        Ok(best)
    }

    /// The ease of the move that led to `next`. It is not worked out in full once it is below `floor`.
    fn ease(&mut self, next: &Node, depth: i32, alpha: i32, floor: i32) -> Searched {
        accelerated!(self.kernel, {
            let offset = if depth == 1 { -count(next.moves) * PER_UNANSWERED_REPLY } else { TWO_PLIES };
            let mut ease = BEYOND;
            for square in Squares(next.moves) {
                let node = next.after(&Child::new(self.kernel, next.board, square));
                let refutation = if depth == 1 {
                    promise(self.rough_value(&node)?, alpha)
                } else if node.moves == 0 {
                    promise(self.rough_value(&node)?, alpha) - NO_ANSWER
                } else {
                    let mut answers = Children::new();
                    for square in Squares(node.moves) {
                        answers.0.push(Child::new(self.kernel, node.board, square));
                    }
                    self.easiest(&node, &mut answers, depth - 2, alpha, 0)?
                };
                ease = both(ease, refutation + offset);
                if ease < floor {
                    break;
                }
            }
            Ok(ease)
        })
    }

    #[inline(always)]
    fn glance(&mut self, node: &Node, child: &Child, alpha: i32) -> Searched {
        let early_replies = child.weighted_replies().min(FEW_REPLIES);
        let cost = count(child.replies) * PER_REPLY + early_replies * PER_EARLY_REPLY;
        Ok(promise(-self.rough_value(&node.after(child))?, alpha) - cost)
    }

    /// The evaluation, after a pass if there must be one.
    #[inline(always)]
    fn rough_value(&mut self, node: &Node) -> Searched {
        Ok(self.search(node, 0, Window::FULL)?.clamp(-64 * DISC, 64 * DISC))
    }
}

/// The part of a move's ease that comes from its `value`.
#[inline(always)]
fn promise(value: i32, alpha: i32) -> i32 {
    let surplus = value - alpha * DISC;
    surplus - (surplus - AMPLE_SURPLUS).max(0) / 2
}

/// The ease of two proofs together: that of the harder, less a doubling if they are alike. A parabola stands in
/// for the logarithm of the sum.
#[inline(always)]
fn both(one: i32, other: i32) -> i32 {
    let likeness = (4 * DOUBLING - (one - other).abs()).max(0);
    one.min(other) - likeness * likeness / (16 * DOUBLING)
}
