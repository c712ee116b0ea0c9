//! Levels: playing strengths that are set by nodes, so that they are the same on every machine.

use crate::{
    SearchOptions,
    search::{Finding, Job},
};

const NODES: [u64; 10] = [200, 400, 800, 1500, 3000, 6000, 12_000, 25_000, 60_000, 200_000];

/// Turns the level, if there is one, into limits.
pub(crate) fn limit(mut options: SearchOptions) -> SearchOptions {
    if let Some(level) = options.level {
        let nodes = NODES[usize::from(level).clamp(1, NODES.len()) - 1];
        options.nodes = Some(options.nodes.map_or(nodes, |asked| asked.min(nodes)));
    }
    options
}

/// The move that a player of the job's level makes of what the search found.
pub(crate) fn adjust(_job: &Job<'_>, finding: Finding) -> Finding {
    finding
}
