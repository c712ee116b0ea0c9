//! The answers to `about` and `help`.

use hexabang_engine::{Strategy, Variant};
use hexabang_protocol::{Fields, Verb};

use crate::interpret::Answer;
use crate::slots::Claim;
use crate::{NAME, Shared, VERSION};

const HELP: &str = "\
a request is one line: [ID] VERB KEY=VALUE ... and times are milliseconds
a POSITION is game=NAME[:WxH] [board=ROW/ROW/... turn=first|second] [moves=a,b,c]
move POSITION [strategy= depth= nodes= time= clock= inc= level= seed= lines= threads= book=] chooses a move
solve POSITION [time= nodes= threads= book=] proves the result, or says unknown
legal POSITION lists the legal moves, or gives the result of a finished game
stop has every earlier search answer at once with its best so far
about lists the games, the strategies and this server's limits
auth token=SECRET comes first where the server has tokens
help shows this, ping only answers, and quit closes the connection
try: move game=hexabang:10x10 moves=e5,e6 depth=4";

pub(crate) fn help() -> Answer {
    Answer { info: HELP.lines().map(Fields::from_text).collect(), ok: Fields::new() }
}

pub(crate) fn about(shared: &Shared, claim: Claim<'_>) -> Answer {
    let Shared { limits, backend, .. } = shared;
    let games = backend.as_ref().map_or(Variant::ALL, |backend| backend.variants());
    let keys: Vec<_> = Verb::Move.keys().chain(Verb::Auth.keys()).collect();
    let ok = Fields::new()
        .with("name", NAME)
        .with("version", VERSION)
        .with_some("engine", backend.as_ref().map(|backend| backend.name()))
        .with_list("games", games)
        .with_list("strategies", if backend.is_none() { Strategy::ALL } else { &[] })
        .with_list("verbs", Verb::ALL)
        .with_list("keys", &keys)
        .with("max-time", limits.max_time.as_millis())
        .with("max-threads", limits.max_threads.min(claim.searches()))
        .with("max-searches", claim.searches())
        .with("max-queue", claim.places())
        .with("memory", limits.memory)
        .with("io-timeout", limits.io_timeout.as_millis());
    Answer { info: games.iter().copied().map(game).collect(), ok }
}

fn game(variant: Variant) -> Fields {
    let ((width, height), sides) = (variant.default_size(), variant.side_lengths());
    Fields::new()
        .with("game", variant)
        .with("default", format_args!("{width}x{height}"))
        .with("min", sides.start())
        .with("max", sides.end())
}
