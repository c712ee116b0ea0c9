//! What the two views of `play` share: the referee, the commands that can be typed, the files that are
//! kept up to date, and the words for what happens.

mod collection;
mod keeper;
mod order;
mod unfinished;
pub(crate) mod words;

use anyhow::{Context, bail, ensure};
use hexabang_engine::{Game, Move, Rules, SearchOptions, Side};
use hexabang_table::{Player, PlayerKind, Referee, Seat, Setup, Status};

pub(crate) use self::collection::Collection;
pub(crate) use self::keeper::Keeper;
pub(crate) use self::order::{HELP, Order};
pub(crate) use self::unfinished::Unfinished;

/// A newcomer's opponent: the AI at a middling level.
pub(crate) fn default_opponent() -> Player {
    let mut player = Player::new(PlayerKind::Ai);
    player.options.level = Some(5);
    player
}

/// One or more games, played one after the other.
pub(crate) struct Sitting {
    pub(crate) referee: Referee,
    setup: Setup,
    keeper: Keeper,
}

impl Sitting {
    /// Fails if a player cannot be started or the game cannot be saved.
    pub(crate) async fn begin(
        setup: Setup,
        players: [Player; 2],
        mut keeper: Keeper,
    ) -> anyhow::Result<Self> {
        let referee = Referee::new(setup.clone(), players.map(Seat::new));
        referee.prepare().await.map_err(|failed| crate::fault::fatal(&failed, &failed.fault))?;
        keeper.save(&referee)?;
        Ok(Self { referee, setup, keeper })
    }

    pub(crate) fn players(&self) -> [Player; 2] {
        Side::BOTH.map(|side| self.referee.player(side).clone())
    }

    /// Puts the present game aside and starts another.
    pub(crate) fn new_game(&mut self, rules: Rules, players: [Player; 2]) -> anyhow::Result<()> {
        for player in &players {
            player.check(rules).with_context(|| player.label())?;
        }
        self.keeper.turn_page(&self.referee, rules)?;
        self.setup.game = Game::new(rules);
        self.setup.clocks = [None, None];
        self.setup.pace = self.referee.pace();
        self.referee = Referee::new(self.setup.clone(), players.map(Seat::new));
        Ok(())
    }

    /// Brings the files up to date. Returns a warning the first time that fails, or when a file is copied.
    pub(crate) fn keep(&mut self) -> Option<String> {
        self.keeper.keep(&self.referee, self.setup.move_limit)
    }

    /// Saves for the last time, and says how to come back.
    pub(crate) fn leave(&mut self) -> anyhow::Result<()> {
        if self.keeper.remember(&self.referee, self.setup.move_limit).unwrap_or(false) {
            errln!("The game is kept: `hexabang play --resume` goes on with it.");
        }
        let saved = self.keeper.save(&self.referee);
        if let Some(news) = self.keeper.take_news() {
            errln!("{news}");
        }
        saved
    }

    /// Carries out an order that is about the game, and returns anything that there is to say.
    pub(crate) fn obey(&mut self, order: &Order) -> anyhow::Result<Option<String>> {
        let referee = &mut self.referee;
        let rules = referee.game().rules();
        match order {
            Order::Play(mv) => self.play(*mv)?,
            Order::Hint => referee.hint()?,
            Order::Undo => referee.undo()?,
            Order::Redo => referee.redo()?,
            Order::MoveNow => referee.move_now(),
            Order::Pause => referee.set_paused(!referee.is_paused()),
            Order::Step => referee.step(),
            Order::Resign => self.resign()?,
            Order::Depth(depth) => {
                return self.set_strength(|options| (options.depth, options.level) = (Some(*depth), None));
            }
            Order::Level(level) => {
                return self.set_strength(|options| (options.depth, options.level) = (None, Some(*level)));
            }
            Order::New(other) => self.new_game(other.unwrap_or(rules), self.players())?,
            Order::Rematch => {
                let [first, second] = self.players();
                self.new_game(rules, [second, first])?;
            }
            Order::Save(path) => {
                self.keeper.save_once(referee, path)?;
                return Ok(Some(format!("Saved to {}.", path.display())));
            }
            Order::Retry | Order::Local | Order::Claim => self.settle_fault(order)?,
            Order::Board | Order::Help | Order::Quit => {}
        }
        Ok(None)
    }

    fn play(&mut self, mv: Move) -> anyhow::Result<()> {
        self.referee.play(self.referee.game().moves().len(), mv)?;
        self.referee.set_paused(false);
        Ok(())
    }

    fn resign(&mut self) -> anyhow::Result<()> {
        let turn = self.referee.game().turn();
        let human = [turn, !turn].into_iter().find(|&side| self.referee.player(side).is_human());
        Ok(self.referee.resign(human.context("only a human can resign")?)?)
    }

    fn set_strength(&mut self, change: impl Fn(&mut SearchOptions)) -> anyhow::Result<Option<String>> {
        let mut news = Vec::new();
        for (side, mut player) in
            Side::BOTH.into_iter().zip(self.players()).filter(|(_, player)| !player.is_human())
        {
            change(&mut player.options);
            news.push(format!("{} is now {player}.", words::colour(self.referee.game(), side)));
            self.referee.set_player(side, player);
        }
        ensure!(!news.is_empty(), "only humans are playing");
        Ok(Some(news.join(" ")))
    }

    fn settle_fault(&mut self, order: &Order) -> anyhow::Result<()> {
        let Status::Failed(fault) = self.referee.status() else { bail!("no player has failed") };
        match order {
            Order::Local => self.referee.use_local_ai(fault.side),
            Order::Claim => self.referee.claim(),
            _ => self.referee.retry(),
        }
        Ok(())
    }
}
