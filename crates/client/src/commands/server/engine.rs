//! `server --engine`: somebody else's engine behind the server.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Context;
use hexabang_engine::{Game, Rules, SearchOptions, Strategy, Variant};
use hexabang_protocol::{Analysis, Choice, ErrorCode, Refusal};
use hexabang_server::Backend;
use hexabang_table::{Ask, Fault, FaultKind, Generator, Player, PlayerKind};
use tokio::runtime::Handle;

use crate::exit::wrong_call;

/// The server's stop flag wakes nobody, so it is looked at this often.
const STOP_POLL: Duration = Duration::from_millis(10);

/// A pool of processes of one engine. The server bounds how many search at once.
pub(super) struct Engines {
    player: Player,
    name: String,
    variants: Vec<Variant>,
    resting: Mutex<Vec<Generator>>,
    runtime: Handle,
}

impl Engines {
    /// Runs the engine once, so that a wrong command is an error now and not in every request.
    pub(super) async fn start(player: Player) -> anyhow::Result<Self> {
        let (PlayerKind::Foreign(program), Some(mut generator)) = (&player.kind, Generator::new(&player))
        else {
            return Err(wrong_call("--engine takes gomocup:COMMAND, gtp:COMMAND or nboard:COMMAND"));
        };
        let (mut variants, mut refusal) = (Vec::new(), None);
        for rules in Variant::ALL
            .iter()
            .map(|&variant| Rules::from(variant))
            .filter(|&rules| program.protocol.can_play(rules))
        {
            match generator.prepare(rules).await {
                // An engine that refuses the usual size may play another.
                Ok(()) => variants.push(rules.variant()),
                Err(fault) => refusal = Some(fault),
            }
        }
        if let Some(fault) = refusal.filter(|_| variants.is_empty()) {
            return Err(fault).context("--engine");
        }
        // Clients have no need of this machine's paths.
        let file_name =
            || Some(std::path::Path::new(program.argv.first()?).file_name()?.to_string_lossy().into_owned());
        let name = player.name.clone().or_else(file_name).unwrap_or_default();
        Ok(Self { name, player, variants, resting: Mutex::new(vec![generator]), runtime: Handle::current() })
    }

    fn resting(&self) -> MutexGuard<'_, Vec<Generator>> {
        self.resting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A request's limits, within those that the engine was given.
    fn limits(&self, asked: &SearchOptions) -> SearchOptions {
        fn tighter<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
            one.into_iter().chain(other).min()
        }
        let (own, mut options) = (&self.player.options, asked.clone());
        options.time = tighter(own.time, asked.time);
        options.depth = tighter(own.depth, asked.depth);
        options.nodes = tighter(own.nodes, asked.nodes);
        options.threads = own.threads;
        options
    }

    fn refusal(&self, fault: &Fault) -> Refusal {
        tracing::warn!("{}: {fault}\n{}", self.name, fault.dialogue);
        let code =
            if fault.kind == FaultKind::Unavailable { ErrorCode::BadGame } else { ErrorCode::Internal };
        Refusal::new(code, format!("{}: {fault}", self.name))
    }
}

impl Backend for Engines {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn variants(&self) -> &[Variant] {
        &self.variants
    }

    fn search(
        &self,
        game: &Game,
        options: &SearchOptions,
        stop: &AtomicBool,
        _progress: &mut dyn FnMut(Analysis),
    ) -> Result<Choice, Refusal> {
        let generator = self.resting().pop().or_else(|| Generator::new(&self.player));
        let mut generator =
            generator.ok_or_else(|| Refusal::new(ErrorCode::Internal, "there is no engine"))?;
        let (ask, mut unheard) = (Ask::new(self.limits(options)), |_| {});
        let answer = self.runtime.block_on(async {
            tokio::select! {
                answer = generator.generate(game, &ask, &mut unheard) => Some(answer),
                () = raised(stop) => None,
            }
        });
        self.resting().push(generator);
        let Some(answer) = answer else { return stand_in(game) };
        let answer = answer.map_err(|fault| self.refusal(&fault))?;
        let mut choice = Choice::new(answer.mv);
        choice.analysis.score = answer.thought.score;
        Ok(choice)
    }
}

async fn raised(flag: &AtomicBool) {
    while !flag.load(Ordering::Relaxed) {
        tokio::time::sleep(STOP_POLL).await;
    }
}

/// These protocols cannot ask for the best move so far, yet SHP owes a stopped search a legal move at once.
fn stand_in(game: &Game) -> Result<Choice, Refusal> {
    let mut options = SearchOptions::default();
    options.strategy = Strategy::Reflex;
    let report = game.search(&options).map_err(|over| Refusal::new(ErrorCode::GameOver, over))?;
    Ok(Choice::new(report.best))
}
