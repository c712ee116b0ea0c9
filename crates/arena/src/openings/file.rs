//! Files of openings, one to a line.

use hexabang_engine::{Cell, Game, Rules, Variant};

const COMMENT: char = '#';

/// What may stand between moves, or round them once a spreadsheet has saved the file.
const SEPARATORS: [char; 3] = [',', ';', '"'];

/// Every opening in `text`, at least one, or what is wrong and on which line.
pub(super) fn parse(text: &str, rules: Rules) -> Result<Vec<Game>, String> {
    let mut games = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split(COMMENT).next().unwrap_or_default();
        let words = line.split(|symbol: char| symbol.is_whitespace() || SEPARATORS.contains(&symbol));
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        if !words.is_empty() {
            games.push(parse_opening(&words, rules).map_err(|cause| format!("line {number}: {cause}"))?);
        }
    }
    if games.is_empty() { Err("it holds no opening".to_owned()) } else { Ok(games) }
}

fn parse_opening(words: &[&str], rules: Rules) -> Result<Game, String> {
    let mut game = Game::new(rules);
    // In Connect Four a number is a column.
    let may_be_offsets = rules.variant() != Variant::ConnectFour;
    match words.iter().map(|word| word.parse()).collect::<Result<Vec<i32>, _>>() {
        Ok(numbers) if may_be_offsets => play_offsets(&mut game, &numbers)?,
        _ => game.play_list(&words.join(" ")).map_err(|error| error.to_string())?,
    }
    if game.outcome().is_some() { Err("the game is already over".to_owned()) } else { Ok(game) }
}

/// Gomocup's notation: `dx,dy` from the centre for each stone.
fn play_offsets(game: &mut Game, numbers: &[i32]) -> Result<(), String> {
    let (offsets, []) = numbers.as_chunks() else {
        return Err("offsets from the centre come in pairs, such as 0,0, 1,-1".to_owned());
    };
    let (width, height) = game.rules().dimensions().unwrap_or_default();
    for (number, &[dx, dy]) in (1..).zip(offsets) {
        let cell = Cell::new(dx.saturating_add(width / 2), dy.saturating_add(height / 2));
        game.play(game.rules().move_at(cell)).map_err(|why| format!("move {number} ({dx},{dy}) {why}"))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::openings::move_list;

    fn read(rules: &str, text: &str) -> String {
        match parse(text, rules.parse().unwrap()) {
            Ok(games) => games.iter().map(move_list).collect::<Vec<_>>().join(" | "),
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
    }

    #[test]
    fn names_the_line_and_the_cause() {
        assert_eq!(read("gomoku", "h8\n\nh8 h8"), "line 3: move 2 (h8) is taken");
        assert_eq!(read("gomoku", "0,0, 8,2147483647"), "line 1: move 2 (8,2147483647) is off the board");
        assert!(read("gomoku", "0,0, 1").starts_with("line 1: offsets from the centre come in pairs"));
        assert_eq!(read("connect4", "1212121"), "line 1: the game is already over");
        assert_eq!(read("connect4", "# none\n"), "it holds no opening");
    }
}
