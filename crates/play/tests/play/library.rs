//! The simplest list of games, and the things in it that a person would miss.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use hexabang_play::{Id, Revision, Shelf};
use serde_json::{Value, json};

use crate::board::Board;

/// Something that was entered. A line is written as a position's text, so it names the start too.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Piece {
    Line(String),
    Comment(String, String),
    Result(String, String),
    /// A half-built position in the editor.
    Stones(String),
}

impl Piece {
    /// Whether it is the purpose of the command with this name to do away with such a piece.
    pub(crate) fn may_be_deleted_by(&self, command: &str, is_same_document: bool) -> bool {
        let commands: &[&str] = match self {
            Self::Stones(_) if command == "edit-done" => return true,
            Self::Line(_) => &["delete", "undo-edit", "undo"],
            Self::Comment(..) => &["delete", "undo-edit", "undo", "comment"],
            Self::Result(..) => &["undo", "redo"],
            Self::Stones(_) => &["put", "edit", "edit-cancel"],
        };
        is_same_document && commands.contains(&command)
    }
}

/// All that can be reached in the open document.
pub(crate) fn pieces(board: &Board) -> BTreeSet<Piece> {
    let (snapshot, tree) = (board.0.snapshot(), board.0.record().tree());
    let start = format!("{} {:?}", tree.start().rules(), tree.start().start_diagram());
    let name = |moves: &[_]| moves.iter().fold(start.clone(), |name, mv| format!("{name} {mv}"));
    let mut pieces = BTreeSet::new();
    for node in tree.nodes() {
        let (line, comment) = (tree.line(node), tree.comment(node));
        pieces.extend((!comment.is_empty()).then(|| Piece::Comment(name(&line), comment.to_owned())));
        let is_set_up = *tree.start() != hexabang_engine::Game::new(tree.start().rules());
        pieces.extend((!line.is_empty() || is_set_up).then(|| Piece::Line(name(&line))));
    }
    let sheet = snapshot.facts.scoresheet;
    let result = sheet.result.filter(|_| sheet.game.outcome().is_none());
    pieces.extend(result.map(|result| Piece::Result(name(sheet.game.moves()), result.to_string())));
    pieces.extend(snapshot.editor.map(|_| Piece::Stones(json!(snapshot.position.stones).to_string())));
    pieces
}

#[derive(Default)]
pub(crate) struct Library {
    games: Vec<Option<Stored>>,
    /// Each document's index in `games`.
    places: HashMap<Id, usize>,
}

struct Stored {
    revision: Revision,
    /// What opening it in a fresh session brings to light.
    pieces: BTreeSet<Piece>,
}

impl Library {
    /// Stores what the session hands out, as a keeper does.
    pub(crate) fn keep(&mut self, board: &mut Board) {
        for revision in board.0.take_closed().into_iter().chain([board.0.revision()]) {
            if revision.is_worth_keeping && !self.places.contains_key(&revision.document) {
                self.places.insert(revision.document, self.games.len());
                self.games.push(None);
            }
            let Some(&place) = self.places.get(&revision.document) else { continue };
            // A change that leaves the fingerprint as it was could be overwritten by another tab.
            let earlier = self.games[place].take();
            let pieces = pieces(&Board::restored(&json!(revision.saved)));
            if let Some(earlier) =
                earlier.filter(|it| it.revision.summary.fingerprint == revision.summary.fingerprint)
            {
                assert_eq!(earlier.pieces, pieces);
            }
            self.games[place] = (!revision.is_empty()).then_some(Stored { revision, pieces });
        }
    }

    pub(crate) fn pieces(&self) -> BTreeSet<Piece> {
        self.games.iter().flatten().flat_map(|game| game.pieces.clone()).collect()
    }

    pub(crate) fn shelves(&self) -> impl Iterator<Item = Shelf> {
        self.games.iter().flatten().map(|game| game.revision.summary.shelf)
    }

    /// Goes on with the same game in another session.
    pub(crate) fn reload(&mut self, board: &mut Board) {
        let place = self.places.get(&board.0.revision().document).copied();
        *board = board.reloaded();
        self.places.extend(place.map(|place| (board.0.revision().document, place)));
    }

    pub(crate) fn open_any(&mut self, board: &mut Board, random: &mut Rng) {
        let stored = self.games.iter().enumerate();
        let stored: Vec<(usize, Value)> =
            stored.filter_map(|(place, game)| Some((place, json!(game.as_ref()?.revision.saved)))).collect();
        if let Some((place, saved)) = random.choice(stored) {
            board.send(json!({"type": "restore", "saved": saved}));
            self.places.insert(board.0.revision().document, place);
        }
    }
}
