//! The tree of variations, the node on show, and the edits that can be taken back.

use hexabang_engine::{Game, IllegalMove, Move};
use hexabang_records::{NodeId, Record, Tree, TreeError};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::text::Text;

/// The most that is kept of earlier trees, apart from the latest. They are stored with every change.
const UNDO_BYTES: usize = 400_000;

#[derive(Clone, Debug)]
pub(crate) struct Study {
    tree: Tree,
    node: NodeId,
    /// The position at `node`.
    shown: Game,
    /// How things stood before each edit.
    pub(crate) earlier: Vec<StoredTree>,
    /// The node whose comment the last edit changed.
    commented: Option<NodeId>,
    /// How large an edit may make the stored tree, and how much is kept of earlier ones.
    pub(crate) most_bytes: usize,
}

/// A tree, and the way to the node on show: ids do not survive being stored.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct StoredTree {
    /// A JSON record.
    record: String,
    pub(super) shown: Vec<Text<Move>>,
}

impl StoredTree {
    pub(crate) fn check_size(&self, most_bytes: usize) -> Result<(), Error> {
        if self.record.len() > most_bytes { Err(Error::TooLarge) } else { Ok(()) }
    }
}

impl Study {
    /// Shows the last position of `game`, which is in the tree.
    pub(crate) fn at_end(tree: Tree, game: &Game) -> Self {
        let mut study = Self::new(tree);
        study.show(study.tree.find(game.moves()).unwrap_or(NodeId::ROOT));
        study
    }

    fn new(tree: Tree) -> Self {
        Self {
            shown: tree.start().clone(),
            tree,
            node: NodeId::ROOT,
            earlier: Vec::new(),
            commented: None,
            most_bytes: usize::MAX,
        }
    }

    pub(crate) fn store(&self) -> StoredTree {
        let mut record = Record::new(self.tree.start().clone(), "", "");
        record.set_tree(self.tree.clone());
        StoredTree { record: record.to_json(), shown: Text::wrap(self.shown.moves()) }
    }

    pub(crate) fn restore(stored: &StoredTree) -> Result<Self, Error> {
        let mut study = Self::new(Record::from_json(&stored.record)?.tree());
        study.show(study.tree.find(&Text::unwrap(&stored.shown)).unwrap_or(NodeId::ROOT));
        Ok(study)
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }

    pub(crate) fn node(&self) -> NodeId {
        self.node
    }

    pub(crate) fn shown(&self) -> &Game {
        &self.shown
    }

    pub(crate) fn show(&mut self, node: NodeId) {
        (self.node, self.shown) = (node, self.tree.game_at(node));
    }

    /// The nodes from the root to `node`.
    pub(crate) fn path_to(&self, node: NodeId) -> Vec<NodeId> {
        let mut path: Vec<_> = std::iter::successors(Some(node), |&node| self.tree.parent(node)).collect();
        path.reverse();
        path
    }

    /// The nodes from the root to the end of the line on show.
    pub(crate) fn line(&self) -> Vec<NodeId> {
        self.path_to(self.tree.end_of_line(self.node))
    }

    /// Whether `game` starts from this study's position, in whatever order its stones were set up.
    pub(crate) fn has_start_of(&self, game: &Game) -> bool {
        let picture = |game: &Game| (game.rules(), game.start().turn(), game.start_diagram());
        picture(self.tree.start()) == picture(game)
    }

    /// Whether the main line begins with `moves`.
    pub(crate) fn starts_with(&self, moves: &[Move]) -> bool {
        self.tree.line(self.tree.end_of_line(NodeId::ROOT)).starts_with(moves)
    }

    /// Makes `game` the main line, and returns its last node. No earlier tree has these moves, so none is kept.
    pub(crate) fn record_game(&mut self, game: &Game) -> NodeId {
        self.earlier.clear();
        let end = self.tree.add_line(game.moves()).unwrap_or_else(|_| {
            // The game matters more than the variations that have filled the tree.
            *self = Self { most_bytes: self.most_bytes, ..Self::new(Tree::new(game)) };
            self.tree.end_of_line(NodeId::ROOT)
        });
        self.tree.promote(end);
        end
    }

    /// Plays `moves` from the node on show, and any pass that they force, and shows where they lead.
    pub(crate) fn branch(&mut self, moves: &[Move]) -> Result<(), Error> {
        let from = self.node;
        self.edit(|tree| {
            let node = moves.iter().try_fold(from, |node, &mv| tree.play(node, mv))?;
            let reached = tree.game_at(node);
            if reached.is_too_intricate() {
                return Err(IllegalMove::TooIntricate.into());
            }
            if reached.must_pass() { tree.play(node, Move::Pass) } else { Ok(node) }
        })
    }

    /// Changes the tree so that it can be undone, and shows the node that `change` returns.
    pub(crate) fn edit(
        &mut self,
        change: impl FnOnce(&mut Tree) -> Result<NodeId, TreeError>,
    ) -> Result<(), Error> {
        self.apply(None, change)
    }

    /// Typing a comment is one edit, however many calls it takes.
    pub(crate) fn comment(&mut self, node: NodeId, text: &str) -> Result<(), Error> {
        let shown = self.node;
        self.apply(Some(node), |tree| tree.set_comment(node, text).map(|()| shown))
    }

    fn apply(
        &mut self,
        commented: Option<NodeId>,
        change: impl FnOnce(&mut Tree) -> Result<NodeId, TreeError>,
    ) -> Result<(), Error> {
        let mut edited = Self::new(self.tree.clone());
        let node = change(&mut edited.tree)?;
        if edited.tree != self.tree {
            let before = self.store();
            if edited.store().record.len() > self.most_bytes.max(before.record.len()) {
                return Err(Error::StudyFull);
            }
            if commented.is_none() || commented != self.commented || self.earlier.is_empty() {
                self.earlier.push(before);
                self.forget_oldest_edits();
            }
            self.commented = commented;
            self.tree = edited.tree;
        }
        self.show(node);
        Ok(())
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub(crate) fn undo(&mut self) -> Result<(), Error> {
        let stored = self.earlier.pop().ok_or(Error::NothingToUndo)?;
        let before = Self::restore(&stored)?;
        if !before.has_start_of(&self.shown) {
            return Err(Error::NoSuch("earlier state of this study"));
        }
        *self = Self { earlier: std::mem::take(&mut self.earlier), most_bytes: self.most_bytes, ..before };
        Ok(())
    }

    fn forget_oldest_edits(&mut self) {
        let mut bytes: usize = self.earlier.iter().map(|stored| stored.record.len()).sum();
        while bytes > self.most_bytes.min(UNDO_BYTES) && self.earlier.len() > 1 {
            bytes -= self.earlier.remove(0).record.len();
        }
    }
}

/// For how many moves two lines from one position are the same.
pub(crate) fn shared_moves(one: &[Move], other: &[Move]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one == other).count()
}
