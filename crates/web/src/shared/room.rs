//! The task of one shared game, with everybody who is connected to it.

use std::io;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use hexabang_net::{Holder, Lease, Secret, Standing};
use hexabang_play::{Command, Error, Reply, Role, SharedGame, StoredGame, Update, Viewer};
use hexabang_players::{Driver, Generators};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::{mpsc, watch};
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, sleep_until};

use super::Games;
use super::door::{Admission, Door, Message, NO_SUCH_GAME, Screen, Visit, Wish};

const VERSION: u64 = 1;
/// How often a running clock is stored, unless its game is deserted: the most that killing the program gives back.
const CLOCK_INTERVAL: Duration = Duration::from_secs(5);
const INVITATION_EXPIRY: Duration = Duration::from_secs(24 * 3600);
const MOST_WATCHERS: usize = 100;
/// The oldest makes way, since it may be one that a sleeping phone has left behind.
const MOST_TABS_A_SEAT: usize = 4;

/// One line of a game's file.
#[derive(Deserialize, Serialize)]
struct Stored {
    version: u64,
    keys: Keys,
    /// The last change, in seconds since 1970.
    changed: u64,
    /// The address on whose account the game is. Older files lack it.
    inviter: Option<IpAddr>,
    game: StoredGame,
}

/// The host sees the invitation, so it cannot be what holds the guest's seat.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Keys {
    host: Secret,
    guest: Secret,
    invitation: Secret,
    watcher: Secret,
}

impl Keys {
    pub(super) fn draw() -> io::Result<Self> {
        let draw = Secret::draw;
        Ok(Self { host: draw()?, guest: draw()?, invitation: draw()?, watcher: draw()? })
    }
}

struct Connection {
    number: u64,
    viewer: Viewer,
    screen: watch::Sender<Screen>,
}

pub(super) struct Room {
    games: Arc<Games>,
    name: String,
    place: Lease,
    keys: Keys,
    game: Driver<SharedGame>,
    changed: Duration,
    inbox: mpsc::UnboundedReceiver<Message>,
    connections: Vec<Connection>,
    next_number: u64,
    /// The length of the file, if it is known to end with a whole line.
    file_bytes: Option<usize>,
    written: Instant,
    has_warned: bool,
    has_expired: bool,
}

enum Work {
    Message(Message),
    Changed,
    StoreClock,
}

pub(super) fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

impl Room {
    pub(super) fn restore(games: &Arc<Games>, name: &str) -> io::Result<(Self, Door)> {
        let line: Value = games.folder.read(name)?;
        if line["version"] != VERSION {
            return Err(io::Error::other(Error::OtherVersion));
        }
        let Stored { keys, changed, inviter, game, .. } = Stored::deserialize(line)?;
        let game = SharedGame::restore(game).map_err(io::Error::other)?;
        let mut place =
            games.places.open(&Holder::new(inviter.unwrap_or(Ipv4Addr::UNSPECIFIED.into())), Standing::InUse);
        place.overdraw(1);
        let (mut room, door) = Self::new(games, name, place, keys, game, Duration::from_secs(changed));
        room.update_standing();
        room.game.machine_mut().shelve();
        Ok((room, door))
    }

    pub(super) fn new(
        games: &Arc<Games>,
        name: &str,
        place: Lease,
        keys: Keys,
        game: SharedGame,
        changed: Duration,
    ) -> (Self, Door) {
        let (door, inbox) = mpsc::unbounded_channel();
        let room = Self {
            games: games.clone(),
            name: name.to_owned(),
            place,
            keys,
            game: Driver::new(game, Generators::default()),
            changed,
            inbox,
            connections: Vec::new(),
            next_number: 0,
            file_bytes: None,
            written: Instant::now(),
            has_warned: false,
            has_expired: false,
        };
        (room, door)
    }

    pub(super) fn hosts_key(&self) -> String {
        self.key(&self.keys.host)
    }

    pub(super) async fn run(mut self) -> Option<()> {
        loop {
            let (time_left, game) = (self.time_left(), self.game.machine());
            let stores_clock = game.is_clock_running() && !game.is_shelved();
            let evicted = self.place.holder().evicted.clone();
            let work = tokio::select! {
                () = evicted.cancelled() => return self.expire(),
                message = self.inbox.recv(), if !time_left.is_zero() && !evicted.is_cancelled() => Work::Message(message?),
                _ = self.game.next_event() => Work::Changed,
                () = sleep_until(self.written + CLOCK_INTERVAL), if stores_clock => Work::StoreClock,
                () = sleep(time_left) => return self.expire(),
                () = self.games.shutdown.cancelled() => return None,
            };
            // Writing a file, or finding Renju's fouls, must not hold up other games.
            self = spawn_blocking(move || self.carry_out(work)).await.ok()??;
        }
    }

    pub(super) fn write(&mut self) -> io::Result<()> {
        let (keys, changed) = (self.keys.clone(), self.changed.as_secs());
        let inviter = Some(self.place.holder().address());
        let game = self.game.machine_mut().store();
        let line = serde_json::to_string(&Stored { version: VERSION, keys, changed, inviter, game })? + "\n";
        self.written = Instant::now();
        self.file_bytes = Some(self.games.folder.write(&self.name, &line, self.file_bytes.take())?);
        Ok(())
    }

    fn carry_out(mut self, work: Work) -> Option<Self> {
        let began = Instant::now();
        self.unshelve()?;
        match work {
            Work::Message(Message::Knock(secret, wish, answer)) => {
                if let Err(Admission::Joined(visit)) = answer.send(self.admit(&secret, wish)) {
                    self.disconnect(visit.number);
                }
            }
            Work::Message(Message::Command(number, command, answer)) => {
                _ = answer.send(self.obey(number, *command))
            }
            Work::Message(Message::Leave(number)) => self.disconnect(number),
            Work::Changed => self.note_change(),
            Work::StoreClock => self.store(),
        }
        if self.connections.is_empty() {
            self.shelve(began);
        }
        Some(self)
    }

    /// Connections pay for the memory of their game. Without one it stays on disk, if it can be written.
    fn shelve(&mut self, last_change: Instant) {
        if self.written < last_change {
            self.store();
        }
        if !self.has_warned {
            self.game.machine_mut().shelve();
        }
    }

    fn unshelve(&mut self) -> Option<()> {
        if !self.game.machine().is_shelved() {
            return Some(());
        }
        let stored = self.games.folder.read::<Stored>(&self.name);
        let unshelved =
            stored.and_then(|stored| self.game.machine_mut().unshelve(stored.game).map_err(io::Error::other));
        unshelved
            .inspect_err(|error| tracing::warn!(name = self.name, %error, "cannot take up a shared game"))
            .ok()
    }

    fn admit(&mut self, secret: &str, wish: Wish) -> Admission {
        let Keys { host, guest, invitation, watcher } = &self.keys;
        let is_invited = invitation.is(secret);
        if is_invited && wish == Wish::Accept && !self.game.machine().is_accepted() {
            // Drawn afresh each time, so that whoever looked earlier has nothing.
            let Ok(guest) = Secret::draw() else { return Admission::Refused("The host cannot make a key.") };
            self.keys.guest = guest;
            return Admission::Seat(self.key(&self.keys.guest));
        }
        let roles =
            [(host, Role::Host), (guest, Role::Guest), (invitation, Role::Watcher), (watcher, Role::Watcher)];
        let role = roles.into_iter().find_map(|(key, role)| key.is(secret).then_some(role));
        role.map_or(Admission::Refused(NO_SUCH_GAME), |role| self.connect(role, is_invited))
    }

    fn connect(&mut self, role: Role, is_invited: bool) -> Admission {
        let alike: Vec<&Connection> = self.connections.iter().filter(|it| it.viewer.role == role).collect();
        if role == Role::Watcher && alike.len() >= MOST_WATCHERS {
            return Admission::Refused("This game has as many watchers as it can take.");
        }
        if role != Role::Watcher && alike.len() >= MOST_TABS_A_SEAT {
            _ = alike[0].screen.send(Err("This seat has been opened in other tabs."));
            let oldest = alike[0].number;
            self.disconnect(oldest);
        }
        let ((sender, screen), number) = (watch::channel(Ok(Arc::default())), self.next_number);
        self.next_number += 1;
        self.connections.push(Connection { number, viewer: Viewer::new(role), screen: sender });
        let was_accepted = self.game.machine().is_accepted();
        self.game.machine_mut().arrive(role);
        self.update_standing();
        if self.game.machine().is_accepted() == was_accepted {
            self.show(None)
        } else {
            self.note_change()
        }
        let invitation = (role == Role::Host && !was_accepted).then(|| self.key(&self.keys.invitation));
        let watchers_key = self.key(&self.keys.watcher);
        Admission::Joined(Visit { number, screen, is_invited, invitation, watchers_key })
    }

    fn disconnect(&mut self, number: u64) {
        if let Some(place) = self.connections.iter().position(|it| it.number == number) {
            self.game.machine_mut().leave(self.connections.remove(place).viewer.role);
            self.update_standing();
            self.show(None);
        }
    }

    fn obey(&mut self, number: u64, command: Command) -> Result<Reply, Error> {
        let connection = self.connections.iter_mut().find(|it| it.number == number);
        let reply =
            self.game.machine_mut().obey(&mut connection.ok_or(Error::NoSuch("seat"))?.viewer, command)?;
        match reply {
            Reply::Done => self.note_change(),
            Reply::Ignored => self.show(Some(number)),
            _ => {}
        }
        Ok(reply)
    }

    /// Nobody is shown what a restart would take back.
    fn note_change(&mut self) {
        self.changed = now();
        self.update_standing();
        self.store();
        self.show(None);
    }

    /// To make room for a new game, one that is over and deserted goes first, and then an invitation that nobody
    /// has taken. Any other stays.
    fn update_standing(&mut self) {
        let has_player = self.connections.iter().any(|it| it.viewer.role != Role::Watcher);
        let standing = match self.game.machine().is_accepted() {
            false => Standing::InUse,
            true if has_player || !self.game.machine().is_over() => Standing::Kept,
            true => Standing::Spare,
        };
        self.place.set_standing(standing);
    }

    /// A game goes on even if the disk is full.
    fn store(&mut self) {
        let failure = self.write().err();
        if let Some(error) = failure.as_ref().filter(|_| !self.has_warned) {
            tracing::warn!(name = self.name, %error, "cannot store a shared game");
        }
        self.has_warned = failure.is_some();
    }

    /// Sends the state to one connection, or to all. Those that see the same share one text.
    fn show(&mut self, only: Option<u64>) {
        let mut drawn: Vec<(Viewer, Arc<str>)> = Vec::new();
        for connection in self.connections.iter_mut().filter(|it| only.is_none_or(|only| it.number == only)) {
            let known =
                drawn.iter().find(|(viewer, _)| *viewer == connection.viewer).map(|(_, text)| text.clone());
            let text = known.unwrap_or_else(|| {
                let state = Update::State(Box::new(self.game.machine_mut().snapshot(&mut connection.viewer)));
                let text = Arc::<str>::from(serde_json::to_string(&state).unwrap_or_default());
                drawn.push((connection.viewer, text.clone()));
                text
            });
            _ = connection.screen.send(Ok(text));
        }
    }

    fn time_left(&self) -> Duration {
        let expiry = self.games.expiry;
        let life = if self.game.machine().is_accepted() { expiry } else { expiry.min(INVITATION_EXPIRY) };
        self.changed.saturating_add(life).saturating_sub(now())
    }

    fn expire(mut self) -> Option<()> {
        self.has_expired = true;
        self.games.remove(&self.name);
        None
    }

    fn key(&self, secret: &Secret) -> String {
        format!("{}.{}", self.name, secret.reveal())
    }
}

/// When the program stops, the clocks are stored as they stand, and a game that could not be stored is tried again.
impl Drop for Room {
    fn drop(&mut self) {
        if !self.has_expired
            && (self.game.machine().is_clock_running() || self.has_warned)
            && self.unshelve().is_some()
        {
            self.store();
        }
    }
}
