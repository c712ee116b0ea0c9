//! The choices for a new game.

use std::time::Duration;

use anyhow::Context;
use crossterm::event::KeyCode;
use hexabang_engine::{OpeningRule, Rules, SearchOptions, Strategy, Variant};
use hexabang_play::form::default_opponent;
use hexabang_players::{Player, PlayerKind};
use hexabang_view::{GameInfo, clock, printable};

use super::app::Message;

const LONGEST_TEXT: usize = 100;
const USUAL_DEPTH: u32 = 4;
/// Minutes for the game, and seconds more with each move.
const CLOCKS: [(u64, u64); 5] = [(1, 1), (3, 2), (5, 3), (10, 5), (30, 0)];

/// A row of the form. The number is that of a seat, which keeps its player whoever starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Game,
    Size,
    Opening,
    Clock,
    Starter,
    Kind(usize),
    Name(usize),
    Address(usize),
    Level(usize),
    Depth(usize),
    Strategy(usize),
    Start,
}

/// What the user has asked of the form as a whole.
pub(super) enum Choice {
    Start,
    Cancel,
    Test(usize),
}

pub(super) struct Form {
    pub(super) variant: Variant,
    size: String,
    /// Whether the next character replaces the size, as it does after a preset.
    size_is_preset: bool,
    pub(super) opening_rule: Option<OpeningRule>,
    starter: usize,
    seats: [Draft; 2],
    pub(super) focus: Field,
    pub(super) message: Option<Message>,
}

/// A player whose texts have not been checked yet.
struct Draft {
    /// It carries the options that the form has no field for.
    player: Player,
    kind: Kind,
    name: String,
    address: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Human,
    Computer,
    Remote,
    /// The engine that the command line named.
    Program,
}

impl Form {
    pub(super) fn new(rules: Rules, opening_rule: Option<OpeningRule>, players: [Player; 2]) -> Self {
        Self {
            variant: rules.variant(),
            size: rules.size().to_string(),
            size_is_preset: true,
            opening_rule,
            starter: 0,
            seats: players.map(Draft::new),
            focus: Field::Game,
            message: None,
        }
    }

    /// The rows that apply, from the top.
    pub(super) fn fields(&self) -> Vec<Field> {
        let mut fields = vec![Field::Game, Field::Size];
        fields.extend((!self.opening_rules().is_empty()).then_some(Field::Opening));
        fields.extend([Field::Clock, Field::Starter]);
        for (seat, draft) in self.seats.iter().enumerate() {
            fields.extend([Field::Kind(seat), Field::Name(seat)]);
            fields.extend((draft.kind == Kind::Remote).then_some(Field::Address(seat)));
            if matches!(draft.kind, Kind::Computer | Kind::Remote) {
                fields.push(Field::Level(seat));
                if draft.player.options.level.is_none() {
                    fields.extend([Field::Depth(seat), Field::Strategy(seat)]);
                }
            }
        }
        fields.push(Field::Start);
        fields
    }

    /// The label of a row, and what it shows.
    pub(super) fn describe(&self, field: Field) -> (String, String) {
        let options = |seat: usize| &self.seats[seat].player.options;
        let number_or = |number: Option<u32>, word: &str| number.map_or(word.to_owned(), |n| n.to_string());
        let (label, value) = match field {
            Field::Game => ("Game", self.variant.title().to_owned()),
            Field::Size => ("Size", self.size.clone()),
            Field::Opening => {
                ("Opening", self.opening_rule.map_or("free".to_owned(), |rule| rule.to_string()))
            }
            Field::Clock => ("Clock", describe_clock(options(0))),
            Field::Starter => ("Who starts", format!("player {}", self.starter + 1)),
            Field::Kind(seat) => return (format!("Player {}", seat + 1), self.seats[seat].describe_kind()),
            Field::Name(seat) => ("  Name", self.seats[seat].name.clone()),
            Field::Address(seat) => ("  Address", self.seats[seat].address.clone()),
            Field::Level(seat) => ("  Level", number_or(options(seat).level.map(u32::from), "custom")),
            Field::Depth(seat) => ("  Depth", number_or(options(seat).depth, "by time")),
            Field::Strategy(seat) => ("  Strategy", options(seat).strategy.to_string()),
            Field::Start => ("", "Start".to_owned()),
        };
        (label.to_owned(), value)
    }

    pub(super) fn press(&mut self, key: KeyCode) -> Option<Choice> {
        match (key, self.focus) {
            (KeyCode::Esc, _) => return Some(Choice::Cancel),
            (KeyCode::Enter, Field::Address(seat)) => return Some(Choice::Test(seat)),
            (KeyCode::Enter, _) => return Some(Choice::Start),
            (KeyCode::Up | KeyCode::BackTab, _) => self.focus = cycle(&self.fields(), &self.focus, -1),
            (KeyCode::Down | KeyCode::Tab, _) => self.focus = cycle(&self.fields(), &self.focus, 1),
            (KeyCode::Left, _) => self.turn(-1),
            (KeyCode::Right, _) => self.turn(1),
            (KeyCode::Backspace, _) => _ = self.text()?.pop(),
            (KeyCode::Char(symbol), _) if !symbol.is_control() => {
                if self.focus == Field::Size && self.size_is_preset {
                    self.size.clear();
                }
                self.text().filter(|text| text.len() < LONGEST_TEXT)?.push(symbol);
            }
            _ => {}
        }
        None
    }

    fn text(&mut self) -> Option<&mut String> {
        match self.focus {
            Field::Size => {
                self.size_is_preset = false;
                Some(&mut self.size)
            }
            Field::Name(seat) => Some(&mut self.seats[seat].name),
            Field::Address(seat) => Some(&mut self.seats[seat].address),
            _ => None,
        }
    }

    /// Takes the next or the previous value of the row that has the focus.
    fn turn(&mut self, step: isize) {
        match self.focus {
            Field::Game => {
                self.variant = cycle(Variant::ALL, &self.variant, step);
                (self.size, self.size_is_preset) = (GameInfo::new(self.variant).default_size, true);
                self.opening_rule = self.opening_rule.filter(|rule| self.opening_rules().contains(rule));
            }
            Field::Size => {
                (self.size, self.size_is_preset) =
                    (cycle(&GameInfo::new(self.variant).presets, &self.size, step), true)
            }
            Field::Opening => {
                self.opening_rule = cycle(&none_and(self.opening_rules()), &self.opening_rule, step)
            }
            Field::Clock => self.turn_clock(step),
            Field::Starter => self.starter = 1 - self.starter,
            Field::Kind(seat) => self.seats[seat].turn_kind(step),
            Field::Level(seat) => {
                let options = &mut self.seats[seat].player.options;
                options.level = cycle(&none_and(SearchOptions::LEVELS), &options.level, step);
                options.depth = options.level.is_none().then_some(USUAL_DEPTH);
                options.strategy = Strategy::default();
            }
            Field::Depth(seat) => {
                let options = &mut self.seats[seat].player.options;
                options.depth = cycle(&none_and(1..=30), &options.depth, step);
            }
            Field::Strategy(seat) => {
                let options = &mut self.seats[seat].player.options;
                options.strategy = cycle(Strategy::ALL, &options.strategy, step);
            }
            Field::Name(_) | Field::Address(_) | Field::Start => {}
        }
    }

    fn turn_clock(&mut self, step: isize) {
        let clocks = none_and(
            CLOCKS.map(|(minutes, seconds)| (Duration::from_mins(minutes), Duration::from_secs(seconds))),
        );
        let options = &self.seats[0].player.options;
        let (clock, increment) = cycle(&clocks, &options.clock.zip(options.increment), step).unzip();
        for Draft { player, .. } in &mut self.seats {
            (player.options.clock, player.options.increment) = (clock, increment);
        }
    }

    /// Those that suit the game.
    fn opening_rules(&self) -> Vec<OpeningRule> {
        OpeningRule::ALL.iter().copied().filter(|rule| rule.suits(self.variant.into())).collect()
    }

    pub(super) fn rules(&self) -> anyhow::Result<Rules> {
        Ok(format!("{}:{}", self.variant, self.size.trim()).parse()?)
    }

    pub(super) fn player(&self, seat: usize) -> anyhow::Result<Player> {
        self.seats[seat].finish().with_context(|| format!("Player {}", seat + 1))
    }

    /// The players, the one who starts first.
    pub(super) fn players(&self) -> anyhow::Result<[Player; 2]> {
        Ok([self.player(self.starter)?, self.player(1 - self.starter)?])
    }
}

impl Draft {
    fn new(player: Player) -> Self {
        let (kind, address) = match &player.kind {
            PlayerKind::Human => (Kind::Human, None),
            PlayerKind::Ai => (Kind::Computer, None),
            PlayerKind::Remote(address) => (Kind::Remote, Some(address.to_string())),
            _ => (Kind::Program, None),
        };
        let address = address.unwrap_or_else(|| format!("localhost:{}", hexabang_protocol::DEFAULT_PORT));
        Self { kind, address, name: player.name.clone().unwrap_or_default(), player }
    }

    fn describe_kind(&self) -> String {
        match self.kind {
            Kind::Human => "human".to_owned(),
            Kind::Computer => "computer".to_owned(),
            Kind::Remote => "remote generator".to_owned(),
            Kind::Program => printable(&self.player.kind.to_string()),
        }
    }

    fn turn_kind(&mut self, step: isize) {
        if self.kind == Kind::Human && self.player.is_human() {
            self.player.options.level = default_opponent().options.level;
        }
        let mut kinds = vec![Kind::Human, Kind::Computer, Kind::Remote];
        kinds.extend(
            matches!(self.player.kind, PlayerKind::Foreign(_) | PlayerKind::Stdio(_))
                .then_some(Kind::Program),
        );
        self.kind = cycle(&kinds, &self.kind, step);
    }

    fn finish(&self) -> anyhow::Result<Player> {
        let kind = match self.kind {
            Kind::Human => PlayerKind::Human,
            Kind::Computer => PlayerKind::Ai,
            Kind::Remote => PlayerKind::Remote(hexabang_play::form::address(&self.address)?),
            Kind::Program => self.player.kind.clone(),
        };
        // A token that was given for one server must not follow the seat to another.
        let mut player = if kind == self.player.kind { self.player.clone() } else { Player::new(kind) };
        player.options = self.player.options.clone();
        if player.is_human() {
            player.options = SearchOptions::default();
            (player.options.clock, player.options.increment) =
                (self.player.options.clock, self.player.options.increment);
        }
        player.name = Some(self.name.trim().to_owned()).filter(|name| !name.is_empty());
        Ok(player)
    }
}

fn describe_clock(options: &SearchOptions) -> String {
    let increment = options.increment.unwrap_or_default().as_secs();
    options.clock.map_or("none".to_owned(), |left| format!("{} + {increment} s a move", clock(left)))
}

fn none_and<T>(values: impl IntoIterator<Item = T>) -> Vec<Option<T>> {
    [None].into_iter().chain(values.into_iter().map(Some)).collect()
}

/// The value `step` places from `present`, going round; the first if `present` is none of them.
fn cycle<T: Clone + PartialEq>(values: &[T], present: &T, step: isize) -> T {
    let next = |index: usize| (index as isize + step).rem_euclid(values.len() as isize) as usize;
    values[values.iter().position(|value| value == present).map_or(0, next)].clone()
}
