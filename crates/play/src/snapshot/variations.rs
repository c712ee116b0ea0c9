//! The tree of variations, as a list.

use std::collections::{HashMap, HashSet};

use hexabang_records::NodeId;
use hexabang_view::SideIndex;
use serde::Serialize;

use crate::Document;

/// A larger tree is listed only around the line on show.
const MOST_NODES: usize = 5_000;

/// Every line that has been played or tried.
#[derive(Clone, Debug, Serialize)]
pub struct Variations {
    /// The root, then each node before its children. A first child goes on with its parent's line.
    pub nodes: Vec<Node>,
    /// The node on show.
    pub current: NodeId,
    /// The line through that one, from the root to its end.
    pub line: Vec<NodeId>,
}

/// A position in the tree.
#[derive(Clone, Debug, Serialize)]
pub struct Node {
    pub id: NodeId,
    pub parent: Option<NodeId>,
    #[serde(rename = "move")]
    pub name: Option<String>,
    /// The number of that move, from 1.
    pub number: usize,
    pub side: Option<SideIndex>,
    pub comment: String,
    /// Whether it arose in the game or, in a study, is in the main line.
    pub played: bool,
}

impl Document {
    pub(super) fn variations(&self) -> Variations {
        let tree = self.study.tree();
        let played: HashSet<NodeId> = self.main_nodes().into_iter().collect();
        let starter = tree.start().turn();
        let line = self.study.line();
        let spine: HashSet<NodeId> = played.iter().chain(&line).copied().collect();
        let is_whole = tree.move_count() <= MOST_NODES;
        let is_listed =
            |&id: &NodeId| is_whole || tree.parent(id).is_none_or(|parent| spine.contains(&parent));
        let mut numbers = HashMap::new();
        let node = |id| {
            let parent = tree.parent(id);
            let number = parent.and_then(|parent| numbers.get(&parent)).map_or(0, |before| before + 1);
            numbers.insert(id, number);
            Node {
                id,
                parent,
                name: tree.move_to(id).map(|mv| mv.to_string()),
                number,
                side: parent.map(|_| SideIndex(if number % 2 == 1 { starter } else { !starter })),
                comment: tree.comment(id).to_owned(),
                played: played.contains(&id),
            }
        };
        Variations {
            nodes: tree.nodes().filter(is_listed).map(node).collect(),
            current: self.study.node(),
            line,
        }
    }
}
