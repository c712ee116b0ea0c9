//! Failures after which a request may be made again.

use crate::Fault;

/// A failed attempt, by whether another may do better.
#[derive(Debug)]
pub(crate) enum Setback {
    /// No connection could be made.
    Unreachable(Fault),
    /// The connection closed before the greeting, as behind a balancer whose server is down.
    TurnedAway(Fault),
    /// The connection was made and then lost.
    HungUp(Fault),
    /// The server is full for now.
    Busy(Fault),
    /// Trying again is pointless.
    Final(Fault),
}

impl Setback {
    pub(crate) fn fault(&self) -> &Fault {
        let (Self::Unreachable(fault)
        | Self::TurnedAway(fault)
        | Self::HungUp(fault)
        | Self::Busy(fault)
        | Self::Final(fault)) = self;
        fault
    }
}

impl From<Fault> for Setback {
    fn from(fault: Fault) -> Self {
        Self::Final(fault)
    }
}
