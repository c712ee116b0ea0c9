//! Games between two people: each has a task, a file, and a key for each way in.

mod door;
mod folder;
mod room;
mod socket;

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hexabang_net::{Budget, Holder, Lease, NoRoom, Secret, Standing};
use hexabang_play::SharedGame;
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use self::door::Door;
pub(crate) use self::folder::{Folder, create_private_folder};
use self::room::{Keys, Room};
pub(crate) use self::socket::upgrade;
use crate::VisitorLimits;
use crate::caller::Caller;

/// Every shared game, by its name. A key is that name, a dot and a secret.
pub(crate) struct Games {
    doors: Mutex<HashMap<String, Door>>,
    folder: Folder,
    /// Each game has one of these, on the account of the address that invited.
    places: Arc<Budget>,
    pub(crate) expiry: Duration,
    shutdown: CancellationToken,
}

impl Games {
    /// Takes up the games in `folder`. One that cannot be read is left there.
    pub(crate) fn take_up(
        folder: Folder,
        limits: &VisitorLimits,
        shutdown: CancellationToken,
    ) -> io::Result<Arc<Self>> {
        let names = folder.names()?;
        let games = Arc::new(Self {
            doors: Mutex::default(),
            folder,
            places: Budget::new(limits.games),
            expiry: limits.expiry,
            shutdown,
        });
        for name in names {
            match Room::restore(&games, &name) {
                Ok((room, door)) => {
                    games.doors().insert(name, door);
                    tokio::spawn(room.run());
                }
                Err(error) => tracing::warn!(name, %error, "cannot take up a shared game"),
            }
        }
        Ok(games)
    }

    /// Keeps `game`, and returns its host's key.
    pub(crate) async fn add(self: &Arc<Self>, game: SharedGame, inviter: &Caller) -> Result<String, String> {
        let (games, place) = (self.clone(), self.place_for(inviter)?);
        let added =
            spawn_blocking(move || games.add_now(game, place)).await.map_err(io::Error::other).flatten();
        added
            .inspect_err(|error| tracing::warn!(%error, "cannot store a shared game"))
            .map_err(|_| "the host cannot store another game".to_owned())
    }

    /// A game under way gives way to nobody, and one address can take both of its seats. So an address gets
    /// at most half of the places that such games of others have left.
    fn place_for(&self, inviter: &Caller) -> Result<Lease, String> {
        let holder = Holder::new(inviter.holder.address());
        let is_exempt = inviter.is_owner || inviter.is_crowd();
        let most = if is_exempt { usize::MAX } else { self.places.open_to(&holder).div_ceil(2).max(1) };
        let all = self.places.capacity();
        self.places.open(&holder, Standing::InUse).take_up(1, most).map_err(|why| match why {
            NoRoom::ForAddress => {
                format!("this board keeps at most {all} shared games, and your address has its share")
            }
            NoRoom::AtAll => format!("this board keeps at most {all} shared games; try again later"),
        })
    }

    fn add_now(self: &Arc<Self>, game: SharedGame, place: Lease) -> io::Result<String> {
        let name = Secret::draw()?.reveal()[..16].to_owned();
        let (mut room, door) = Room::new(self, &name, place, Keys::draw()?, game, room::now());
        self.doors().insert(name.clone(), door);
        room.write().inspect_err(|_| self.remove(&name))?;
        let key = room.hosts_key();
        tokio::spawn(room.run());
        Ok(key)
    }

    /// The door of the game that `key` names, and the key's secret.
    fn find<'a>(&self, key: &'a str) -> Option<(Door, &'a str)> {
        let (name, secret) = key.split_once('.')?;
        Some((self.doors().get(name)?.clone(), secret))
    }

    fn remove(&self, name: &str) {
        self.folder.remove(name);
        self.doors().remove(name);
    }

    fn doors(&self) -> MutexGuard<'_, HashMap<String, Door>> {
        self.doors.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
