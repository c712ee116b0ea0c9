//! `server --engine`: somebody else's engine behind the server.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Context;
use hexabang_engine::{Game, Rules, SearchOptions, Variant};
use hexabang_players::{Ask, Fault, FaultKind, Generator, Player, PlayerKind, tighter};
use hexabang_protocol::{Choice, ErrorCode, Refusal};
use hexabang_server::{Backend, ChoiceFuture};

use crate::exit::wrong_call;

/// A pool of processes of one engine. The server bounds how many search at once.
pub(super) struct Engines {
    player: Player,
    name: String,
    variants: Vec<Variant>,
    idle: Mutex<Vec<Generator>>,
}

impl Engines {
    /// Runs the engine once, so that a wrong command is an error now and not in every request.
    pub(super) async fn start(player: Player) -> anyhow::Result<Self> {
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
        Ok(Self { name, player, variants, idle: Mutex::new(vec![generator]) })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Generator>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A request's limits, within those that the engine was given.
    fn limits(&self, asked: &SearchOptions) -> SearchOptions {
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

    fn search<'a>(&'a self, game: &'a Game, options: &'a SearchOptions) -> ChoiceFuture<'a> {
        Box::pin(async move {
            let generator = self.idle().pop().or_else(|| Generator::new(&self.player));
            let mut loan = Loan { generator, engines: self };
            let generator = loan.generator.as_mut();
            let generator =
                generator.ok_or_else(|| Refusal::new(ErrorCode::Internal, "there is no engine"))?;
            let answer = generator.generate(game, &Ask::new(self.limits(options)), &mut drop).await;
            let answer = answer.map_err(|fault| self.refusal(&fault))?;
            let mut choice = Choice::new(answer.mv);
            choice.analysis.score = answer.thought.score;
            Ok(choice)
        })
    }
}

/// A process that goes back to the pool even if its search is dropped.
struct Loan<'a> {
    generator: Option<Generator>,
    engines: &'a Engines,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.engines.idle().extend(self.generator.take());
    }
}
