//! The pass of Renju's black, when every empty cell is forbidden.

use hexabang_engine::{Move, Outcome};
use hexabang_records::{Format, Record};

use crate::{WHITE_WINS, read_one, written};

/// Written when such a position ended the game.
const DRAWS: [&str; 2] =
    [include_str!("../fixtures/renju-stuck-draw.jsonl"), include_str!("../fixtures/renju-stuck-draw.sgf")];

#[test]
fn a_game_that_was_stored_as_a_draw_stays_one() {
    for record in DRAWS.map(read_one) {
        assert_eq!((record.game.moves().len(), record.result), (34, Some(Outcome::Draw)));
        assert!(record.game.must_pass());
        assert_eq!(read_one(written(&record, Format::Sgf)), record);
    }
    assert_eq!(read_one(DRAWS[0]).to_json(), DRAWS[0].trim());
}

#[test]
fn the_pass_comes_back_from_every_format_that_takes_the_game() {
    let mut game = read_one(DRAWS[0]).game;
    game.play_list("pass d1").unwrap();
    let record = Record::new(game, "", "");
    assert_eq!((record.game.moves()[34], record.result), (Move::Pass, WHITE_WINS));
    for format in [Format::Json, Format::Sgf, Format::MoveList] {
        let text = written(&record, format);
        let without_pass = text.replace(r#""pass","#, "").replace(";B[]", "").replace("pass ", "");
        assert_ne!(text, without_pass);
        assert_eq!([read_one(text), read_one(without_pass)], [record.clone(), record.clone()]);
    }
    assert!(Format::Psq.check(&record).unwrap_err().to_string().contains("a pass"));
}
