//! Reading and writing records through the public interface.

mod bad_files;
mod disk;
mod other_programs;
mod round_trips;

use hexabang_engine::Game;
use hexabang_records::{Record, read};

fn game(rules: &str, moves: &str) -> Game {
    let mut game = Game::new(rules.parse().unwrap());
    game.play_list(moves).unwrap();
    game
}

#[track_caller]
fn read_all(text: impl AsRef<[u8]>) -> Vec<Record> {
    read(text.as_ref(), None, None).unwrap()
}

#[track_caller]
fn read_one(text: impl AsRef<[u8]>) -> Record {
    let [record] = read_all(text).try_into().unwrap();
    record
}
