//! Playing, undoing and counting moves.

use hexabang_engine::{Cell, Foul, Game, IllegalMove, Move, Outcome, Side};

use crate::{EVERY_KIND, game, random_game};

#[test]
fn undo_restores_everything() {
    for (seed, rules) in (0..).zip(EVERY_KIND) {
        let mut positions = random_game(rules, seed);
        let mut undone = positions.pop().unwrap();
        while let Some(earlier) = positions.pop() {
            undone.undo().unwrap();
            assert_eq!(undone, earlier, "{rules}");
        }
        assert_eq!(undone.undo(), None);
    }
}

#[test]
fn perft_matches_the_known_counts() {
    let known: [(&str, &[u64]); 5] = [
        ("hexabang:8x8", &[1, 64, 322, 2204, 18_540, 182_968]),
        ("connect4", &[1, 7, 49, 343, 2401, 16_807, 117_649, 823_536]),
        ("othello", &[1, 4, 12, 56, 244, 1396, 8200, 55_092]),
        ("hexabang-inner:4x3", &[1, 2, 12]),
        ("gomoku:unbounded", &[1, 1, 8, 88]),
    ];
    for (rules, counts) in known {
        for (depth, &count) in (0..).zip(counts) {
            assert_eq!(game(rules, "").perft(depth), count, "{rules} at depth {depth}");
        }
    }
}

#[test]
fn a_hexagon_touches_six_others() {
    let touching =
        |cell| game("hexabang", cell).legal_moves().iter().map(Move::to_string).collect::<Vec<_>>();
    assert_eq!(touching("c2"), ["b2", "c1", "c3", "d1", "d2", "d3"]);
    assert_eq!(touching("c3"), ["b2", "b3", "b4", "c2", "c4", "d3"]);
}

#[test]
fn discs_flip_ray_by_ray_from_the_move_outward() {
    let diagram = "x...../o...../o...../.ooox./oo..../..x...";
    let mut game = Game::from_diagram("othello:6x6".parse().unwrap(), diagram, Side::First).unwrap();
    game.play_list("a4").unwrap();
    let names =
        |ray: &Vec<Cell>| ray.iter().map(|&cell| game.rules().cell_name(cell)).collect::<Vec<_>>().join(" ");
    assert_eq!(game.last_flips().iter().map(names).collect::<Vec<_>>(), ["a3 a2", "b4 c4 d4", "b5"]);
}

#[test]
fn othello_gives_the_empty_cells_to_the_winner() {
    let wipe_out = game("othello", "d3c3b3d2e1d6d7e3f4");
    assert_eq!((wipe_out.outcome(), wipe_out.final_discs()), (Some(Outcome::Win(Side::First)), Some(64)));
}

/// Black's verdict on the `*` of a diagram whose missing cells are empty.
fn renju_verdict(rows: &[&str]) -> Option<Foul> {
    let padded: Vec<String> = (0..11).map(|y| format!("{:.<11}", rows.get(y).unwrap_or(&""))).collect();
    let (diagram, star) = (padded.join("/"), padded.concat().find('*').unwrap() as i32);
    let game =
        Game::from_diagram("renju:11x11".parse().unwrap(), &diagram.replace('*', "."), Side::First).unwrap();
    match game.check(Move::Place(Cell::new(star % 11, star / 11))) {
        Err(IllegalMove::Forbidden(foul)) => Some(foul),
        other => other.map(|_| None).unwrap(),
    }
}

#[test]
fn renju_forbids_exactly_its_fouls() {
    assert_eq!(renju_verdict(&["xxx*xx"]), Some(Foul::Overline));
    assert_eq!(renju_verdict(&["x.x*x.x"]), Some(Foul::DoubleFour));
    assert_eq!(renju_verdict(&["*xxx", "x", "x", "x"]), Some(Foul::DoubleFour));
    assert_eq!(renju_verdict(&["", "", "..*xx", "..x", "..x"]), Some(Foul::DoubleThree));
    assert_eq!(renju_verdict(&["*xxxx", "xx", "x.x", "x..x"]), None, "five outranks a foul");
    assert_eq!(renju_verdict(&["", "", "..*xxx", "..x", "..x"]), None, "a four and a three");
    assert_eq!(
        renju_verdict(&["", "", "o.*xx.o", "..x", "..x"]),
        None,
        "the row cannot become a straight four"
    );
    let false_three = ["", "", "..*x.x", "..x", "..x"];
    assert_eq!(renju_verdict(&false_three), Some(Foul::DoubleThree));
    let gap_is_overline = ["....x", "....x", "..*x.x", "..x.x", "..x.x", "....x"];
    assert_eq!(renju_verdict(&gap_is_overline), None, "black may not fill the row's gap");
    let gap_is_five = ["....x", "....x", "..*x.x", "..x.x", "..x.x"];
    assert_eq!(renju_verdict(&gap_is_five), None, "filling the row's gap makes five, not a straight four");
}

#[test]
fn black_without_a_legal_cell_passes_and_white_plays_on() {
    let diagram = "xxx.xx/xxoooo/ooxoox/ooxoox/xoxoxx/oxoxxo";
    let stuck = Game::from_diagram("renju:6x6".parse().unwrap(), diagram, Side::First).unwrap();
    assert_eq!((stuck.outcome(), stuck.must_pass(), stuck.legal_moves()), (None, true, vec![Move::Pass]));
    assert_eq!([1, 2, 3].map(|depth| stuck.perft(depth)), [1, 1, 0]);
    let white_wins = Outcome::Win(Side::Second);
    for (moves, outcome) in [("pass,d1", white_wins), ("d1", white_wins), ("pass,pass", Outcome::Draw)] {
        let mut game = stuck.clone();
        game.play_list(moves).unwrap();
        assert_eq!((game.outcome(), game.moves().len(), game.must_pass()), (Some(outcome), 2, false));
        assert_eq!(game.start(), stuck);
    }
}
