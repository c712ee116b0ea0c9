//! Who is shown a token that names no server.

use crate::{Access, Address, Player, PlayerKind};

/// What to do about a server that refuses us for want of a token.
pub(crate) const TOKEN_ADVICE: &str = "write it as HOST,token-file=FILE. HEXABANG_TOKEN and --token-file serve \
    only a command line that itself names exactly one server, not a roster or a resumed game";

/// The [`Access`] that a user gave for a whole command, and the one server that its token is meant for.
///
/// Any server can ask for a token. With several servers there is no telling whose it is, so none is shown it.
///
/// ```
/// use hexabang_players::{Access, Credentials, Player};
///
/// let mut access = Access::default();
/// access.set_token("s3cret")?;
/// let (mut named, mut other): (Player, Player) = ("club.example".parse()?, "rival.example".parse()?);
/// let credentials = Credentials::new(access, [&named]);
/// credentials.grant(&mut named);
/// credentials.grant(&mut other);
/// assert!(named.access.token().is_some() && other.access.token().is_none());
/// # Ok::<(), hexabang_players::PlayerError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Credentials {
    access: Access,
    server: Option<Address>,
}

impl Credentials {
    /// `named` are the players that the user gave together with the token: not those of a roster or a stored game.
    pub fn new<'a>(access: Access, named: impl IntoIterator<Item = &'a Player>) -> Self {
        let mut servers = named.into_iter().filter_map(address);
        let server = servers.next().filter(|&first| servers.all(|other| other == first)).cloned();
        Self { access, server }
    }

    /// Gives `player` the certificates, and the token if it is the one server and has none of its own.
    pub fn grant(&self, player: &mut Player) {
        if self.server.is_some() && address(player) == self.server.as_ref() {
            player.access.fill_from(&self.access);
        } else {
            player.access.trust_as(&self.access);
        }
    }
}

fn address(player: &Player) -> Option<&Address> {
    if let PlayerKind::Remote(address) = &player.kind { Some(address) } else { None }
}
