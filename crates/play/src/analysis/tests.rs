use super::*;

fn game(rules: &str, moves: &str) -> Game {
    let mut game = Game::new(rules.parse().unwrap());
    game.play_list(moves).unwrap();
    game
}

fn to_depth(depth: u32) -> SearchOptions {
    let mut options = SearchOptions::default();
    options.depth = Some(depth);
    options
}

fn judge_alone(before: &Game, played: Move, options: &SearchOptions, searcher: &mut Searcher) -> Judgement {
    let never = AtomicBool::new(false);
    let report = examine(searcher, before, options, &never).unwrap();
    judge_against(searcher, before, &report, played, options, &never).unwrap()
}

fn analyze(game: &Game, options: &SearchOptions) -> Vec<Judgement> {
    let mut searcher = Searcher::new();
    let judge_move =
        |(ply, &played)| judge_alone(&hexabang_view::rewound(game, ply), played, options, &mut searcher);
    game.moves().iter().enumerate().map(judge_move).collect()
}

#[test]
fn a_four_left_open_is_a_blunder_and_the_block_is_the_better_move() {
    let game = game("gomoku:9x9", "a1 i9 b1 i7 c1 g9 d1 e9 e1");
    let judgements = analyze(&game, &to_depth(2));
    let [.., blunder, win] = judgements[..] else { panic!("{judgements:?}") };
    assert_eq!((blunder.ply, blunder.side, blunder.verdict), (7, Side::Second, Verdict::Blunder));
    assert_eq!(blunder.best.to_string(), "e1");
    assert_eq!(blunder.value.score.win_in(), Some((Side::First, 2)));
    assert_eq!((win.verdict, win.value.score.win_in()), (Verdict::Best, Some((Side::First, 1))));
}

#[test]
fn another_way_to_win_at_once_is_as_good_as_the_one_found() {
    let before = game("connect4", "334455");
    for column in ["2", "6"] {
        let played = column.parse().unwrap();
        let judgement = judge_alone(&before, played, &to_depth(2), &mut Searcher::new());
        assert_eq!((judgement.verdict, judgement.best), (Verdict::Best, played));
    }
}

#[test]
fn a_stopped_search_gives_nothing_to_judge_by() {
    let stop = AtomicBool::new(true);
    assert!(examine(&mut Searcher::new(), &game("othello", "f5d6"), &to_depth(2), &stop).is_none());
}

/// Black is to move, and wins by 8 discs with e8.
const ENDGAME: &str =
    "e6d6c5f6d3e3f4c4e7f5f3f7g5g6d7c3f8d2b4g4c1g3e2c2f2c6b6f1c7a7a6a5e1d1b5b1a3b7g7d8b3h8a8a4b8c8";

/// The discs that black ends ahead by after each legal move, and the verdict on that move.
fn discs_and_verdicts(before: &Game, lines: usize) -> Vec<(i32, Verdict)> {
    let (mut searcher, mut options, never) = (Searcher::new(), to_depth(30), AtomicBool::new(false));
    options.lines = lines;
    let report = examine(&mut searcher, before, &options, &never).unwrap();
    let judge = |played| {
        let judgement = judge_against(&mut searcher, before, &report, played, &options, &never).unwrap();
        (judgement.value.proof.unwrap().discs.unwrap(), judgement.verdict)
    };
    before.legal_moves().into_iter().map(judge).collect()
}

#[test]
fn a_ranked_line_and_a_search_after_its_move_agree() {
    let before = game("othello", ENDGAME);
    let judged = discs_and_verdicts(&before, 1);
    assert_eq!(judged, discs_and_verdicts(&before, SearchOptions::ALL_LINES));
    for expected in [(8, Verdict::Best), (4, Verdict::Good), (-4, Verdict::Blunder), (-22, Verdict::Blunder)]
    {
        assert!(judged.contains(&expected), "{judged:?}");
    }
}

#[test]
fn discs_that_are_given_away_count_even_if_the_result_stays() {
    // White wins by 22 at best.
    let judged = discs_and_verdicts(&game("othello", &format!("{ENDGAME}a2")), 1);
    let mut lesser_wins = judged.iter().filter(|(discs, _)| (-16..0).contains(discs)).peekable();
    assert!(lesser_wins.peek().is_some(), "{judged:?}");
    assert!(lesser_wins.all(|&(_, verdict)| verdict >= Verdict::Mistake), "{judged:?}");
}

#[test]
fn a_forced_move_keeps_the_win_that_was_found_before_it() {
    let game = game("gomoku", "h8 i9 i7 j8 g9 j6 h10 i11 h9 h7 f10 e11 i10");
    let mut options = SearchOptions::default();
    options.nodes = Some(20_000);
    let judgements = analyze(&game, &options);
    let winners: Vec<_> =
        judgements[10..].iter().map(|one| one.value.score.win_in().map(|(side, _)| side)).collect();
    assert_eq!(winners, [Some(Side::First); 3]);
}

#[test]
fn an_overlooked_short_win_or_threat_is_a_mistake_though_the_result_stays() {
    let open_four = "d5 a1 e5 a3 f5 a5 g5";
    for (rules, moves, played, verdict) in [
        ("gomoku:9x9", &*format!("{open_four} c5"), "h5", Verdict::Best),
        ("gomoku:9x9", &format!("{open_four} i9"), "d6", Verdict::Mistake),
        ("gomoku:9x9", open_four, "i9", Verdict::Best),
        ("connect4", "445511", "3", Verdict::Best),
        ("connect4", "44551137", "7", Verdict::Mistake),
    ] {
        let judged =
            judge_alone(&game(rules, moves), played.parse().unwrap(), &to_depth(4), &mut Searcher::new());
        assert_eq!(judged.verdict, verdict, "{moves}: {judged:?}");
    }
}
