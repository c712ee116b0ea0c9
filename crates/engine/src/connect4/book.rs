//! The opening book of 7x6: the positions that the solver needs too long for, as the solver answered them.
//!
//! After its header, each line of `book.txt` is `MOVES COLUMN SCORE`, with `-` for no moves and the score as
//! the solver counts it. The `connect4_book` example writes it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{board::Board, shape::Shape};
use crate::{Game, Rules, Variant};

const TEXT: &str = include_str!("book.txt");
const HEADER: &str = "hexabang connect4 book 1";
const WIDTH: u8 = 7;
const HEIGHT: u8 = 6;

static BOOK: LazyLock<Book> = LazyLock::new(|| Book::parse(TEXT).expect("a test reads the book"));

/// The best column and the exact score, if the position is in the book.
pub(super) fn look_up(game: &Game) -> Option<(u8, i32)> {
    (game.rules().dimensions() == Some((WIDTH.into(), HEIGHT.into()))).then(|| BOOK.look_up(game))?
}

struct Book {
    shape: Shape<u64>,
    entries: FxHashMap<u64, (u8, i32)>,
}

impl Book {
    fn parse(text: &str) -> Option<Book> {
        let mut lines = text.lines();
        lines.next().filter(|&header| header == HEADER)?;
        let mut book = Book { shape: Shape::new(WIDTH.into(), HEIGHT.into()), entries: FxHashMap::default() };
        let start = Board::new(&book.shape, &Game::new(Rules::from(Variant::ConnectFour)));
        for line in lines {
            let mut words = line.split(' ');
            let (moves, column, score) = (words.next()?, words.next()?, words.next()?);
            let board = moves.trim_matches('-').bytes().try_fold(start, |board, digit| {
                let cell = board.playable(&book.shape) & book.shape.columns[usize::from(column_of(digit)?)];
                (cell != 0).then(|| board.play(&book.shape, cell))
            })?;
            let entry = (column_of(column.bytes().next()?)?, score.parse().ok()?);
            book.entries.insert(board.key(&book.shape), entry);
        }
        Some(book)
    }

    fn look_up(&self, game: &Game) -> Option<(u8, i32)> {
        let key = Board::new(&self.shape, game).key(&self.shape);
        let mirrored = || self.entries.get(&self.shape.mirror(key));
        self.entries
            .get(&key)
            .copied()
            .or_else(|| mirrored().map(|&(column, score)| (WIDTH - 1 - column, score)))
    }
}

fn column_of(digit: u8) -> Option<u8> {
    digit.checked_sub(b'1').filter(|&column| column < WIDTH)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Move;

    fn game(moves: &str) -> Game {
        let mut game = Game::new(Variant::ConnectFour.into());
        game.play_list(moves.trim_matches('-')).unwrap();
        game
    }

    #[test]
    fn version_1_is_read_with_mirror_images_and_transpositions() {
        let book = Book::parse("hexabang connect4 book 1\n- 4 1\n123 2 -3\n").unwrap();
        let found = ["", "321", "765", "12"].map(|moves| book.look_up(&game(moves)));
        assert_eq!(found, [Some((3, 1)), Some((1, -3)), Some((5, -3)), None]);
        assert!(Book::parse("hexabang connect4 book 2\n").is_none());
    }

    #[test]
    fn every_line_of_the_book_is_loaded() {
        assert_eq!(BOOK.entries.len(), TEXT.lines().count() - 1);
    }

    /// After a best move no reply can lower the score.
    #[test]
    fn the_book_agrees_with_itself() {
        let mut comparisons = 0;
        for line in TEXT.lines().skip(1) {
            let mut game = game(line.split(' ').next().unwrap());
            let (column, score) = look_up(&game).unwrap();
            game.play(Move::Drop(column)).unwrap();
            assert!(look_up(&game).is_none_or(|(_, theirs)| theirs == -score), "{line}");
            for reply in game.legal_moves() {
                game.play(reply).unwrap();
                if let Some((_, later)) = look_up(&game) {
                    assert!(later >= score, "{line} {reply}");
                    comparisons += 1;
                }
                game.undo();
            }
        }
        assert!(comparisons > 100);
    }
}
