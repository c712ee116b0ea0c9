//! One line of input: a position, and what it claims about it.

use anyhow::{Context, anyhow, bail, ensure};
use hexabang_engine::{Game, Move, Outcome, Rules, Side, Variant};

/// The empty move list, which a blank line cannot stand for.
const START: &str = "-";
/// What is printed in place of an answer, and so claims nothing when it is read back.
pub(super) const UNKNOWN: &str = "unknown";

pub(super) struct Problem {
    pub(super) game: Game,
    /// The position, to be printed before its answer.
    pub(super) label: String,
    pub(super) claim: Option<Claim>,
}

pub(super) enum Claim {
    /// Connect Four: Pons's score, for the player to move.
    Score(i32),
    /// Othello: moves with the mover's final lead. A finished game has no move.
    Leads(Vec<(Option<Move>, i32)>),
    /// Five in a row.
    Result(Outcome),
}

/// The line without its comment, unless nothing is left.
pub(super) fn content(line: &str) -> Option<&str> {
    let text = line.split(['#', '%']).next()?;
    text.contains(|symbol: char| !symbol.is_whitespace() && !",;\"".contains(symbol)).then(|| text.trim())
}

impl Problem {
    pub(super) fn parse(rules: Rules, text: &str) -> anyhow::Result<Problem> {
        // Spreadsheets quote their cells and pad their rows, and editors set minus signs as dashes.
        let text = text.replace(['"', '\''], "").replace(['\u{2212}', '\u{2013}'], "-");
        let text = text.trim_matches(|symbol: char| symbol.is_whitespace() || ",;".contains(symbol));
        match rules.variant() {
            Variant::ConnectFour => connect_four(rules, text),
            Variant::Othello => othello(rules, text),
            _ => five_in_a_row(rules, text),
        }
    }

    fn of_moves(rules: Rules, list: &str, claim: Option<Claim>) -> anyhow::Result<Problem> {
        let (mut game, list) = (Game::new(rules), list.trim());
        if list != START {
            game.play_list(list)?;
        }
        // One word, so that an answer after it is not read back as a move.
        Ok(Problem { game, label: words(list).collect::<Vec<_>>().join(","), claim })
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|symbol: char| symbol.is_whitespace() || ",;".contains(symbol)).filter(|word| !word.is_empty())
}

fn connect_four(rules: Rules, text: &str) -> anyhow::Result<Problem> {
    let (list, score) = split_score(rules, text);
    let claim = score.filter(|&score| score != UNKNOWN).map(number).transpose()?;
    Problem::of_moves(rules, list, claim.map(Claim::Score))
}

/// Moves and scores are both numbers, so the separators have to tell them apart.
fn split_score(rules: Rules, text: &str) -> (&str, Option<&str>) {
    let runs_together = rules.dimensions().is_some_and(|(width, _)| width <= 9);
    let is_one_list = |list: &str| list == START || (runs_together && list.len() > 1 && !list.contains(','));
    if let Some((list, score)) = text.split_once(';') {
        return (list, Some(score.trim()));
    }
    match (&words(text).collect::<Vec<_>>()[..], &text.split_whitespace().collect::<Vec<_>>()[..]) {
        (&[list, score], _) if is_one_list(list) => (list, Some(score)),
        (_, &[list, score]) if !list.ends_with(',') => (list, Some(score)),
        _ => (text, None),
    }
}

fn number(text: &str) -> anyhow::Result<i32> {
    text.trim().parse().map_err(|_| anyhow!("the score {} is not a whole number", quoted(text)))
}

fn othello(rules: Rules, text: &str) -> anyhow::Result<Problem> {
    let is_cell = |symbol: char| "XxOo*-.".contains(symbol);
    let cells = text.chars().take_while(|&symbol| is_cell(symbol)).count();
    // No move list starts with two such symbols.
    if cells < 2 {
        let (list, answers) = text.split_once(';').unwrap_or((text, ""));
        return Problem::of_moves(rules, list, leads(answers)?);
    }
    let (width, height) = rules.dimensions().context("the board has no size")?;
    let wanted = (width * height) as usize;
    let (board, rest) = text.split_at(cells);
    ensure!(cells == wanted, "the board has {cells} cells of X, O or -, not {wanted}");
    let mover = words(rest).next().unwrap_or_default();
    let turn = match mover.to_ascii_lowercase().as_str() {
        "x" | "*" | "b" | "black" => Side::First,
        "o" | "w" | "white" => Side::Second,
        _ => bail!("the board must be followed by the side to move, X or O"),
    };
    let diagram = board.to_ascii_lowercase().replace('*', "x");
    let rows: Vec<&str> =
        (0..wanted).step_by(width as usize).map(|at| &diagram[at..][..width as usize]).collect();
    let game = Game::from_diagram(rules, &rows.join("/"), turn)?;
    let answers = rest.split_once(mover).map_or("", |(_, answers)| answers);
    Ok(Problem { game, label: format!("{board} {mover}"), claim: leads(answers)? })
}

fn leads(answers: &str) -> anyhow::Result<Option<Claim>> {
    let lead = |answer: &str| {
        let not_an_answer = || anyhow!("{} is not MOVE:SCORE", quoted(answer));
        let (mv, score) = answer.split_once(':').ok_or_else(not_an_answer)?;
        let mv = match mv.to_ascii_lowercase().as_str() {
            "--" => None,
            "ps" | "pa" => Some(Move::Pass),
            other => Some(other.parse().map_err(|_| not_an_answer())?),
        };
        anyhow::Ok((mv, number(score)?))
    };
    let answers = answers.replace(": ", ":");
    let leads: Vec<_> =
        words(&answers).filter(|&word| word != UNKNOWN).map(lead).collect::<Result<_, _>>()?;
    Ok((!leads.is_empty()).then_some(Claim::Leads(leads)))
}

fn five_in_a_row(rules: Rules, text: &str) -> anyhow::Result<Problem> {
    let (list, answer) = text.split_once(';').unwrap_or((text, ""));
    let mut claim = None;
    for word in words(&answer.to_ascii_lowercase()) {
        claim = match word.split_once('=') {
            Some(("result", "first")) => Some(Outcome::Win(Side::First)),
            Some(("result", "second")) => Some(Outcome::Win(Side::Second)),
            Some(("result", "draw")) => Some(Outcome::Draw),
            // Another solver may rightly give another move, or another bound on the length.
            Some(("result", UNKNOWN) | ("move" | "plies", _)) => claim,
            _ => bail!("{} is not result=first, result=second or result=draw", quoted(word)),
        };
    }
    Problem::of_moves(rules, list, claim.map(Claim::Result))
}

/// Short, and safe to print on a terminal.
fn quoted(text: &str) -> String {
    const LONGEST: usize = 24;
    format!("{:?}", text.chars().take(LONGEST).collect::<String>())
}
