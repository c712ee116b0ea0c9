//! What every generator must do, because our client counts on it.

use std::time::Duration;

use hexabang_engine::variant::Placement;
use hexabang_engine::{Game, Rules, Side, Size};
use hexabang_play::Margin;
use hexabang_protocol::{Body, ErrorCode};
use tokio::time::Instant;

use super::wire::{Problem, Wire, choice, expect, move_request, wrong};
use super::{Checker, Outcome, play_randomly, random_game};

/// The milliseconds allowed for a move whose quality does not matter.
pub(super) const QUICKLY: u64 = 10;
/// A slow generator plays only as much of a game as fits in this time.
const GAME_TIME: Duration = Duration::from_secs(2);

pub(super) async fn run(checker: &mut Checker<'_>, played: &[Rules]) {
    let mut sound = None;
    for &rules in played {
        let name = format!("plays legal moves in {rules}");
        if checker.must(&name, rules, plays).await {
            sound.get_or_insert(rules);
        }
    }
    let game = &random_game(played[0], 4, 1);
    checker.must("answers within `time` and the margin", (game, checker.target.margin), is_punctual).await;
    // These two can tell nothing new about a game whose rules it gets wrong anyway.
    if let Some(rules) = sound {
        if checker.target.games.is_empty() {
            checker.must("plays another size legally, or refuses it", rules, other_size).await;
        }
        checker.must("takes each position from its request", rules, has_no_memory).await;
    }
    checker.must("answers each request exactly once", game, answers_once).await;
    checker.must("answers an unknown verb with an error, and goes on", game, unknown_verb).await;
    checker.must("ignores keys that it does not know", game, other_keys).await;
    checker.must("reads a request that arrives in pieces", game, in_pieces).await;
    if checker.is_a_server() {
        checker.must("outlives a client that hangs up", game, outlives_client).await;
    }
}

async fn plays(wire: &mut Wire, rules: Rules) -> Outcome {
    for side in Side::BOTH {
        let (mut game, mut random) = (Game::new(rules), fastrand::Rng::with_seed(side.index() as u64));
        let began = Instant::now();
        while game.outcome().is_none() && (began.elapsed() < GAME_TIME || game.moves().len() < 4) {
            if game.turn() == side {
                game.play(wire.legal_move(&game, QUICKLY).await?.best).map_err(wrong)?;
            } else {
                play_randomly(&mut game, &mut random);
            }
        }
    }
    if let Some(game) = before_a_pass(rules) {
        wire.legal_move(&game, QUICKLY).await?;
    }
    // Crowded boards are where a generator runs out of ideas, or off the edge.
    wire.legal_move(&random_game(rules, 200, 2), QUICKLY).await.map(drop)
}

/// A position in which the player to move must pass, if the game has such.
fn before_a_pass(rules: Rules) -> Option<Game> {
    let games = if rules.description().placement == Placement::Flanking { 50 } else { 0 };
    (0..games).find_map(|seed| {
        let (mut game, mut random) = (Game::new(rules), fastrand::Rng::with_seed(seed));
        while play_randomly(&mut game, &mut random) && !game.must_pass() {}
        game.must_pass().then_some(game)
    })
}

async fn other_size(wire: &mut Wire, rules: Rules) -> Outcome {
    let narrow = Rules::new(rules.variant(), Size::Bounded { width: 6, height: 10 }).map_err(wrong)?;
    for plies in [0, 9, 50] {
        match wire.legal_move(&random_game(narrow, plies, 3), QUICKLY).await {
            Ok(_) | Err(Problem::Declined(_)) => {}
            Err(problem) => return Err(problem),
        }
    }
    Ok(())
}

/// Undo and reconnecting rely on this.
async fn has_no_memory(wire: &mut Wire, rules: Rules) -> Outcome {
    for (plies, seed) in [(12, 4), (3, 4), (0, 4), (8, 5)] {
        let mut game = random_game(rules, plies, seed);
        // A generator that remembers rather than reads is likely to repeat the move that is now taken.
        game.play(wire.legal_move(&game, QUICKLY).await?.best).map_err(wrong)?;
        if game.outcome().is_none() {
            wire.legal_move(&game, QUICKLY).await?;
        }
    }
    Ok(())
}

async fn answers_once(wire: &mut Wire, game: &Game) -> Outcome {
    wire.any_move(game, QUICKLY).await?;
    let surplus = wire.reply(Instant::now() + Duration::from_millis(200)).await?;
    expect(surplus.is_none(), "a line came after the answer, and would be taken for the next one's")?;
    // The client cancels with `stop`. Any one answer will do.
    wire.ask("stop").await?;
    wire.any_move(game, QUICKLY).await.map(drop)
}

async fn unknown_verb(wire: &mut Wire, game: &Game) -> Outcome {
    let answer = wire.ask("dance style=tango").await?;
    let is_refusal = matches!(answer.body, Body::Error(refusal) if refusal.code() != ErrorCode::Internal);
    expect(is_refusal, "expected `error unknown-command ...`")?;
    wire.any_move(game, QUICKLY).await.map(drop)
}

async fn other_keys(wire: &mut Wire, game: &Game) -> Outcome {
    for keys in ["x-note=hello", "depth=2 nodes=1000 seed=7 clock=60000 inc=100 lines=1 threads=1"] {
        choice(wire.ask(&format!("{} {keys}", move_request(game, QUICKLY))).await?)?;
    }
    Ok(())
}

async fn is_punctual(wire: &mut Wire, (game, mut margin): (&Game, Margin)) -> Outcome {
    for milliseconds in [100, 0, 100, 200] {
        let (began, time) = (Instant::now(), Duration::from_millis(milliseconds));
        wire.any_move(game, milliseconds).await?;
        let (taken, left) = (began.elapsed(), margin.allowance());
        let late =
            format!("time={milliseconds} took {taken:.1?}, with {left:.1?} of margin left: a lost game");
        expect(taken <= time + left, late)?;
        margin.spend(Some(time), taken);
    }
    Ok(())
}

async fn in_pieces(wire: &mut Wire, game: &Game) -> Outcome {
    let request = move_request(game, QUICKLY) + "\n";
    let (head, tail) = request.split_at(request.len() / 2);
    wire.send(head).await?;
    let early = wire.reply(Instant::now() + Duration::from_millis(100)).await?;
    expect(early.is_none(), "it answered before the line feed; one read is not one line")?;
    wire.send(tail).await?;
    choice(wire.answer(Duration::ZERO).await?).map(drop)
}

/// The client cancels in this way when `stop` does nothing.
async fn outlives_client(wire: &mut Wire, game: &Game) -> Outcome {
    const ABANDONED: u64 = 300;
    wire.send(&(move_request(game, ABANDONED) + "\n")).await?;
    wire.reconnect().await?;
    // A generator that cannot be interrupted finishes the abandoned move first.
    wire.any_move(game, 2 * ABANDONED).await.map(drop)
}
