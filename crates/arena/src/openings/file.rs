//! Files of openings, one to a line.

use hexabang_engine::variant::Placement;
use hexabang_engine::{Cell, Game, Rules};
use hexabang_records::ListLine;

use super::{move_list, replay};

const SEPARATORS: [char; 2] = [',', ';'];

const MAX_OPENINGS: usize = 200_000;
/// In all of a file's openings together.
const MAX_MOVES: usize = 4_000_000;
/// The steps that Renju's fouls may cost in any file, and those that each move adds to that.
const FOUL_STEPS: (u64, u64) = (5_000_000, 16);
/// Room for the longest game in any notation.
const MAX_LINE_BYTES: usize = 128 << 10;

pub struct List {
    /// As move lists. There is at least one.
    pub(super) openings: Vec<Box<str>>,
    /// The moves of the longest.
    pub(super) longest: usize,
}

impl List {
    /// Reads every opening in `text`, or says what is wrong and on which line.
    pub(super) fn parse(text: &str, rules: Rules) -> Result<Self, String> {
        let (mut list, mut moves, mut steps) = (Self { openings: Vec::new(), longest: 0 }, 0, 0);
        for (number, line) in (1..).zip(text.lines()) {
            let at_line = |cause| format!("line {number}: {cause}");
            let Some(game) = parse_line(line, rules).map_err(at_line)? else { continue };
            moves += game.moves().len();
            if list.openings.len() == MAX_OPENINGS || moves > MAX_MOVES {
                return Err(at_line(format!(
                    "a file holds at most {MAX_OPENINGS} openings and {MAX_MOVES} moves"
                )));
            }
            steps += game.foul_work() + game.position_foul_work();
            if steps > FOUL_STEPS.0 + FOUL_STEPS.1 * moves as u64 || game.is_too_intricate() {
                return Err(at_line("the fouls of these openings take too much work to check".to_owned()));
            }
            list.longest = list.longest.max(game.moves().len());
            list.openings.push(move_list(game.moves()).into());
        }
        if list.openings.is_empty() { Err("it holds no opening".to_owned()) } else { Ok(list) }
    }
}

fn parse_line(line: &str, rules: Rules) -> Result<Option<Game>, String> {
    let line = ListLine::new(line).map_err(|error| error.to_string())?.content;
    if line.len() > MAX_LINE_BYTES {
        return Err("it is longer than any game".to_owned());
    }
    let words = line.split(|symbol: char| symbol.is_whitespace() || SEPARATORS.contains(&symbol));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        return Ok(None);
    }
    // Where stones fall, a number is a column.
    let may_be_offsets = rules.description().placement != Placement::Falling;
    let offset = |word: &&str| word.parse().map_err(|_| format!("`{word:.24}` is not a whole number"));
    let game = match may_be_offsets && offset(&words[0]).is_ok() {
        true => play_offsets(rules, &words.iter().map(offset).collect::<Result<Vec<i32>, _>>()?)?,
        false => replay(rules, &words.join(" "))?,
    };
    if game.outcome().is_some() { Err("the game is already over".to_owned()) } else { Ok(Some(game)) }
}

/// Gomocup's notation: `dx,dy` from the centre for each stone.
fn play_offsets(rules: Rules, numbers: &[i32]) -> Result<Game, String> {
    let (offsets, []) = numbers.as_chunks() else {
        return Err("offsets from the centre come in pairs, such as 0,0, 1,-1".to_owned());
    };
    let (mut game, (width, height)) = (Game::new(rules), rules.dimensions().unwrap_or_default());
    for (number, &[dx, dy]) in (1..).zip(offsets) {
        let cell = Cell::new(dx.saturating_add(width / 2), dy.saturating_add(height / 2));
        game.play(rules.move_at(cell)).map_err(|why| format!("move {number} ({dx},{dy}) {why}"))?;
    }
    Ok(game)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(rules: &str, text: &str) -> String {
        match List::parse(text, rules.parse().unwrap()) {
            Ok(list) => list.openings.join(" | "),
            Err(cause) => cause,
        }
    }

    #[test]
    fn reads_each_notation() {
        assert_eq!(read("gomoku", "h8 i9\nH8I7\n0,0, -1,2, 3,-3"), "h8,i9 | h8,i7 | h8,g10,k5");
        assert_eq!(read("gomoku:20x20", "0,0, -10,9"), "k11,a20");
        assert_eq!(read("gomoku:unbounded", "0:0 3:-4\n1,-1"), "0:0,3:-4 | 1:-1");
        assert_eq!(read("othello", "f5d6c3\nF5F6"), "f5,d6,c3 | f5,f6");
        assert_eq!(read("connect4", "4453\n1,2"), "4,4,5,3 | 1,2");
    }

    #[test]
    fn skips_comments_and_what_a_spreadsheet_adds() {
        let text = "# mine\n\n\"h8\";\"i9\";;\n;;;\n h8\ti7,, # indirect";
        assert_eq!(read("gomoku", text), "h8,i9 | h8,i7");
        assert_eq!(read("gomoku", "```csv\nsep=;\n0;0;\u{2212}1;2\n```"), "h8,g10");
        assert_eq!(
            read("gomoku", "h8,#REF!,i7"),
            "line 1: #REF! is a spreadsheet's error in place of a cell"
        );
        assert_eq!(read("gomoku", "0,0,(1),2"), "line 1: `(1)` is not a whole number");
    }

    #[test]
    fn names_the_line_and_the_cause() {
        assert_eq!(read("gomoku", "h8\n\nh8 h8"), "line 3: move 2 (h8) is taken");
        assert_eq!(read("gomoku", "0,0, 8,2147483647"), "line 1: move 2 (8,2147483647) is off the board");
        assert!(read("gomoku", "0,0, 1").starts_with("line 1: offsets from the centre come in pairs"));
        assert_eq!(read("connect4", "1212121"), "line 1: the game is already over");
        assert_eq!(read("connect4", "# none\n"), "it holds no opening");
    }

    #[test]
    fn a_file_is_bounded() {
        assert!(read("connect4", &"4\n".repeat(MAX_OPENINGS + 9)).starts_with("line 200001: a file holds"));
        assert_eq!(read("connect4", &"4 ".repeat(MAX_LINE_BYTES)), "line 1: it is longer than any game");
    }
}
