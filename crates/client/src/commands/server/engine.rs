//! `server --engine`: somebody else's engine behind the server.

use anyhow::Context;
use hexabang_engine::{Game, Rules, SearchOptions, Variant};
use hexabang_players::{Ask, Fault, FaultKind, Generator, Player, PlayerKind, tighter};
use hexabang_protocol::{Choice, ErrorCode, Refusal};
use hexabang_server::{Backend, ChoiceFuture};
use tokio::sync::Mutex;

use crate::exit::wrong_call;

/// More than any machine runs, and a bound on the pool whatever `--max-searches` says.
const MOST_PROCESSES: usize = 4096;

/// A pool of processes of one engine.
pub(super) struct Engines {
    options: SearchOptions,
    name: String,
    variants: Vec<Variant>,
    /// One for each search that may run at once. Each starts its process when it is first asked.
    generators: Vec<Mutex<Generator>>,
}

impl Engines {
    /// Runs the engine once, so that a wrong command is an error now and not in every request.
    pub(super) async fn start(player: Player, searches: usize) -> anyhow::Result<Self> {
        let (PlayerKind::Foreign(program), Some(mut generator)) = (&player.kind, Generator::new(&player))
        else {
            return Err(wrong_call("--engine takes gomocup:COMMAND, gtp:COMMAND or nboard:COMMAND"));
        };
        let (mut variants, mut refusal) = (Vec::new(), None);
        let games = Variant::ALL.iter().map(|&variant| Rules::from(variant));
        for rules in games.filter(|&rules| program.protocol.check(rules).is_ok()) {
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
        let others = (1..searches.min(MOST_PROCESSES)).filter_map(|_| Generator::new(&player));
        let generators = [generator].into_iter().chain(others).map(Mutex::new).collect();
        Ok(Self { name, options: player.options, variants, generators })
    }

    /// A request's limits, within those that the engine was given.
    fn limits(&self, asked: &SearchOptions) -> SearchOptions {
        let (own, mut options) = (&self.options, asked.clone());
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

    fn search<'a>(&'a self, game: &'a Game, options: &'a SearchOptions) -> ChoiceFuture<'a> {
        Box::pin(async move {
            let free = self.generators.iter().find_map(|generator| generator.try_lock().ok());
            let mut generator = free.ok_or_else(|| Refusal::new(ErrorCode::Busy, "no process is free"))?;
            let answer = generator.generate(game, &Ask::new(self.limits(options)), &mut drop).await;
            let answer = answer.map_err(|fault| self.refusal(&fault))?;
            let mut choice = Choice::new(answer.mv);
            choice.analysis.score = answer.thought.score;
            Ok(choice)
        })
    }
}
