//! Any bytes are records or an error, in any format; and records keep their moves when written and read.

#![no_main]

use hexabang_engine::Rules;
use hexabang_records::{Format, read, write};

const GAMES: [&str; 6] = ["hexabang:9x9", "gomoku", "gomoku:unbounded", "renju", "connect4", "othello"];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // The last byte picks the options, so that a real file is a good seed. Out of range means "detect".
    let Some((&choice, file)) = data.split_last() else { return };
    let format = Format::ALL.get(usize::from(choice % 16)).copied();
    let rules = GAMES.get(usize::from(!choice / 16)).map(|name| name.parse::<Rules>().unwrap());
    let Ok(records) = read(file, format, rules) else { return };
    for (record, &format) in records.iter().take(3).flat_map(|one| Format::ALL.iter().map(move |f| (one, f)))
    {
        if let Ok(text) = write(std::slice::from_ref(record), format) {
            let again = read(text.as_bytes(), Some(format), Some(record.game.rules()));
            let again = again.unwrap_or_else(|error| panic!("{format:?}: {error}\n{text}"));
            assert_eq!(again.len(), 1, "{text}");
            assert_eq!(again[0].game.moves(), record.game.moves(), "{text}");
        }
    }
});
