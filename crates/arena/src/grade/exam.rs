//! One entrant's way through the checks, the tactics and the levels.

use std::time::Duration;

use hexabang_engine::{Game, SearchOptions, Side, Tactic, tactics};
use hexabang_players::check::{Finding, Grade, Scope, check_player};
use hexabang_players::{Ask, Fault, Generator, Player, PlayerKind, Seat};
use tokio::task::spawn_blocking;
use tokio::time::Instant;

use super::{Failure, Row, Settings, Stage};
use crate::game::{self, Conduct};
use crate::openings::move_list;
use crate::played::Thinking;
use crate::roster::with_timeout;
use crate::schedule::Fixture;
use crate::scheduler::joined;
use crate::{Entrant, level_openings};

/// The two players of a game.
const ENTRANT: usize = 0;
const LEVEL: usize = 1;
/// After this many faults in one stage, the rest of it counts as failed.
const MOST_FAULTS: usize = 3;
/// An entrant may lose to one level by bad luck, so it stops only after losing to this many in a row.
const MOST_LEVELS_LOST: u8 = 2;
/// How long an entrant may take to start, and over a move that has no time limit.
const TIMEOUT: Duration = Duration::from_secs(30);
/// How much longer than the margin a check waits, so that it can tell late from silent.
const EXTRA_PATIENCE: Duration = Duration::from_secs(3);

/// What is drawn from the seed, once for all entrants.
pub(super) struct Tasks {
    tactics: Vec<Tactic>,
    /// One for each pair of games.
    openings: Vec<Game>,
}

impl Tasks {
    /// Proving the tactics takes seconds, so it has a thread of its own.
    pub(super) async fn draw(settings: &Settings) -> Self {
        let &Settings { rules, seed, tactics: count, games, .. } = settings;
        let drawn = spawn_blocking(move || Self {
            tactics: tactics(rules, seed).take(count).collect(),
            openings: level_openings(rules, seed).take(games.div_ceil(2)).collect(),
        });
        joined(drawn.await)
    }
}

pub(super) async fn sit(entrant: &Entrant, settings: &Settings, tasks: &Tasks) -> Row {
    let Some(player) = &entrant.player else {
        return Row::ungraded(entrant, "it dials in; grading needs an address or a command");
    };
    let mut exam = Exam { player: with_a_limit(player, settings.time), settings, marks: Marks::default() };
    match exam.check().await {
        Ok(true) => {
            exam.set_tactics(&tasks.tactics).await;
            exam.climb(&tasks.openings).await;
        }
        // It runs but speaks no SHP, so it fails every task.
        Ok(false) => {}
        Err(cause) => return Row::ungraded(entrant, &cause),
    }
    exam.marks.into_row(entrant, tasks.tactics.len())
}

fn with_a_limit(player: &Player, time: Duration) -> Player {
    let mut player = with_timeout(player.clone(), TIMEOUT);
    let SearchOptions { time: own, clock, depth, nodes, level, .. } = player.options;
    if (own, clock, depth, nodes, level) == (None, None, None, None, None) {
        player.options.time = Some(time);
    }
    player
}

struct Exam<'a> {
    player: Player,
    settings: &'a Settings,
    marks: Marks,
}

#[derive(Default)]
struct Marks {
    tactics_solved: usize,
    level: u8,
    thinking: Thinking,
    fault: Option<Failure>,
    /// The first tactic that it answered wrongly.
    missed: Option<Failure>,
}

impl Marks {
    fn fail(&mut self, stage: Stage, message: String, dialogue: &str) {
        self.fault.get_or_insert_with(|| Failure { stage, message, dialogue: dialogue.to_owned() });
    }

    fn into_row(self, entrant: &Entrant, tactics_set: usize) -> Row {
        let Self { tactics_solved, level, thinking, fault, missed } = self;
        Row {
            name: entrant.name.clone(),
            conforms: Some(fault.is_none()),
            tactics: (tactics_set > 0).then(|| tactics_solved as f64 / tactics_set as f64),
            tactics_solved: Some(tactics_solved),
            tactics_set: Some(tactics_set),
            level: Some(level),
            ms_per_move: thinking.micros.checked_div(thinking.moves.into()).map(|mean| mean as f64 / 1000.0),
            failure: fault.or(missed),
        }
    }
}

impl Exam<'_> {
    /// Runs the conformance checks, and returns whether it greeted. It is an error if it could not be started or
    /// reached, or wants a token: that may not be its author's fault.
    async fn check(&mut self) -> Result<bool, String> {
        let mut findings: Vec<Finding> = Vec::new();
        let mut note = |finding| findings.push(finding);
        let (rules, patience) = (self.settings.rules, self.settings.margin + EXTRA_PATIENCE);
        check_player(&self.player, &[rules], patience, Scope::UntilFailure, &mut note).await;
        let Some(greeting) = findings.first() else {
            // The only check for a player that does not speak SHP is that it starts.
            Seat::new(self.player.clone()).prepare(rules).await.map_err(|fault| fault.message)?;
            return Ok(true);
        };
        match findings.iter().find(|finding| finding.grade == Grade::Failed) {
            Some(failed) if failed.is_inconclusive => return Err(failed.cause.clone()),
            Some(Finding { name, cause, dialogue, .. }) => {
                self.marks.fail(Stage::Conformance, format!("{name}: {cause}"), dialogue);
            }
            None => {}
        }
        Ok(greeting.grade == Grade::Passed)
    }

    async fn set_tactics(&mut self, tactics: &[Tactic]) {
        let Some(mut generator) = self.generator() else { return };
        let mut faults = 0;
        for tactic in tactics {
            if let Err(fault) = self.set_tactic(&mut generator, tactic).await {
                self.marks.fail(Stage::Tactics, fault.message, &fault.dialogue);
                faults += 1;
            }
            if faults == MOST_FAULTS {
                break;
            }
        }
    }

    async fn set_tactic(&mut self, generator: &mut Generator, tactic: &Tactic) -> Result<(), Fault> {
        let mut ask = Ask::new(self.player.options.clone());
        ask.margin = self.settings.margin;
        generator.prepare(self.settings.rules).await?;
        let started = Instant::now();
        let played = generator.generate(&tactic.game, &ask, &mut |_| {}).await?.mv;
        self.marks.thinking.add(started.elapsed());
        let posed = tactic.clone();
        if joined(spawn_blocking(move || posed.accepts(played)).await) {
            self.marks.tactics_solved += 1;
        } else if self.marks.missed.is_none() {
            let answers = move_list(&tactic.answers).replace(',', " or ");
            let message = format!("missed a {}: played {played}, not {answers}", tactic.kind);
            let dialogue = Some(generator.dialogue()).filter(|dialogue| !dialogue.is_empty());
            let dialogue =
                dialogue.unwrap_or_else(|| format!("# after {}\n", move_list(tactic.game.moves())));
            self.marks.missed = Some(Failure { stage: Stage::Tactics, message, dialogue });
        }
        Ok(())
    }

    async fn climb(&mut self, openings: &[Game]) {
        let Some(generator) = self.generator() else { return };
        let (seat, mut faults) = (Seat::with_generator(self.player.clone(), generator), 0);
        for level in 1..=self.settings.max_level {
            if self.beats(level, &seat, openings, &mut faults).await {
                self.marks.level = level;
            }
            if level - self.marks.level == MOST_LEVELS_LOST {
                break;
            }
        }
    }

    /// Whether the entrant scores more than half against `level`. It stops as soon as that is decided.
    async fn beats(&mut self, level: u8, seat: &Seat, openings: &[Game], faults: &mut usize) -> bool {
        let mut ai = Player::new(PlayerKind::Ai);
        ai.options.level = Some(level);
        let (seats, games) = ([seat.clone(), Seat::new(ai)], self.settings.games);
        let (mut half_points, mut conceded) = (0, 0);
        for fixture in (0..games).map(|number| Fixture::numbered([ENTRANT, LEVEL], number)) {
            if half_points > games || conceded >= games || *faults == MOST_FAULTS {
                break;
            }
            let won = self.play(fixture, &openings[fixture.round], &seats).await.unwrap_or_else(|fault| {
                self.marks.fail(Stage::Levels, format!("against level {level}: {fault}"), &fault.dialogue);
                *faults += 1;
                0
            });
            (half_points, conceded) = (half_points + won, conceded + 2 - won);
        }
        half_points > games
    }

    /// Plays one game, and returns the entrant's half points.
    async fn play(&mut self, fixture: Fixture, opening: &Game, seats: &[Seat; 2]) -> Result<usize, Fault> {
        let mut terms = crate::Settings::new(self.settings.rules, Vec::new());
        (terms.margin, terms.seed) = (self.settings.margin, self.settings.seed);
        let seats = fixture.players.map(|player| seats[player].clone());
        let game = game::play(&terms, fixture, opening.clone(), seats, Conduct::default()).await;
        let (played, forfeit) = game.map_err(|unavailable| unavailable.fault)?;
        let side = if fixture.players[0] == ENTRANT { Side::First } else { Side::Second };
        let Thinking { moves, micros } = played.notes.thinking[side.index()];
        self.marks.thinking.moves += moves;
        self.marks.thinking.micros += micros;
        forfeit.map_or(Ok(played.half_points(side)), Err)
    }

    fn generator(&self) -> Option<Generator> {
        Generator::new(&self.player).map(Generator::strict)
    }
}
