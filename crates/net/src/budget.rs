//! Something that can run out, such as memory or seats, and who gives way when it does.

use std::collections::{BTreeMap, HashMap};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio_util::sync::CancellationToken;

/// One IPv6 host is usually given all the addresses that share their first 64 bits.
const HOST_PREFIX: Ipv6Addr = Ipv6Addr::from_bits(u128::MAX << 64);

/// A connection, a request or a game that takes leases. It must end, and drop them, once it is evicted.
#[derive(Clone, Debug)]
pub struct Holder {
    address: IpAddr,
    /// Cancelled when one of its leases has been taken away.
    pub evicted: CancellationToken,
}

impl Holder {
    /// A new holder, whose leases count towards `address`.
    pub fn new(address: IpAddr) -> Self {
        let address = match address.to_canonical() {
            IpAddr::V6(address) => IpAddr::V6(address & HOST_PREFIX),
            address => address,
        };
        Self { address, evicted: CancellationToken::new() }
    }

    /// The same holder, whose new leases count towards another address.
    pub fn on_behalf_of(&self, address: IpAddr) -> Self {
        Self { evicted: self.evicted.clone(), ..Self::new(address) }
    }

    /// An IPv4 address, or an IPv6 /64 network.
    pub fn address(&self) -> IpAddr {
        self.address
    }
}

/// To whom a lease gives way when its budget is full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// To any address that holds no more, its own included. So idle strangers keep nobody out.
    Spare,
    /// To an address that would still hold less afterwards.
    InUse,
    /// To nobody.
    Kept,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoRoom {
    #[error("too many connections are open from your address; close some, and try again")]
    ForAddress,
    #[error("the server is full; try again later")]
    AtAll,
}

/// An amount that is handed out in [`Lease`]s. When it is full, the address that holds most of it loses its
/// oldest lease to a newcomer, as far as that lease's [`Standing`] allows.
#[derive(Debug)]
pub struct Budget {
    capacity: usize,
    ledger: Mutex<Ledger>,
}

#[derive(Debug, Default)]
struct Ledger {
    used: usize,
    accounts: HashMap<IpAddr, Account>,
}

/// The leases of one address, in the order in which they give way.
#[derive(Debug, Default)]
struct Account {
    used: usize,
    leases: BTreeMap<Rank, (usize, CancellationToken)>,
}

/// The number grows with time.
type Rank = (Standing, u64);

/// Part of a [`Budget`], until it is dropped or its holder is evicted.
#[derive(Debug)]
pub struct Lease {
    budget: Arc<Budget>,
    holder: Holder,
    rank: Rank,
    amount: usize,
}

impl Budget {
    pub fn new(capacity: usize) -> Arc<Self> {
        Arc::new(Self { capacity, ledger: Mutex::default() })
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn used(&self) -> usize {
        self.ledger().used
    }

    /// What `holder` could get at most: all but what other addresses have [`Standing::Kept`].
    pub fn open_to(&self, holder: &Holder) -> usize {
        let ledger = self.ledger();
        let others = ledger.accounts.iter().filter(|(address, _)| **address != holder.address);
        let kept = others.flat_map(|(_, account)| account.leases.range((Standing::Kept, 0)..));
        self.capacity.saturating_sub(kept.map(|(_, (amount, _))| amount).sum())
    }

    /// A lease of nothing yet.
    pub fn open(self: &Arc<Self>, holder: &Holder, standing: Standing) -> Lease {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let rank = (standing, NEXT.fetch_add(1, Relaxed));
        Lease { budget: self.clone(), holder: holder.clone(), rank, amount: 0 }
    }

    /// A lease of `amount` that is [`Standing::InUse`], if there is room or room can be made.
    pub fn lease(self: &Arc<Self>, holder: &Holder, amount: usize) -> Option<Lease> {
        self.open(holder, Standing::InUse).take_up(amount, usize::MAX).ok()
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Lease {
    /// Fills a new lease with `amount`, unless its address already has `most` leases and none to spare.
    pub fn take_up(mut self, amount: usize, most: usize) -> Result<Self, NoRoom> {
        self.change(amount, most).map(|()| self)
    }

    /// Holds `amount` from now on. Returns false, and stays as it is, if no room can be made.
    pub fn resize(&mut self, amount: usize) -> bool {
        amount == self.amount || self.change(amount, usize::MAX).is_ok()
    }

    /// Like [`resize`](Self::resize), but it never shrinks.
    pub fn grow_to(&mut self, amount: usize) -> bool {
        self.resize(amount.max(self.amount))
    }

    /// Holds `amount` even beyond the capacity, and evicts nobody: for what exists already and must stay.
    pub fn overdraw(&mut self, amount: usize) {
        self.rebook(|lease| lease.amount = amount);
    }

    /// Changes to whom it gives way, and counts as the newest lease of that standing.
    pub fn set_standing(&mut self, standing: Standing) {
        let rank = self.budget.open(&self.holder, standing).rank;
        self.rebook(|lease| lease.rank = rank);
    }

    /// Counts towards `holder`'s address from now on.
    pub(crate) fn move_to(&mut self, holder: &Holder) {
        self.rebook(|lease| lease.holder.address = holder.address);
    }

    /// Hands over all that it holds.
    pub(crate) fn take(&mut self) -> Self {
        let empty = self.budget.open(&self.holder, self.rank.0);
        std::mem::replace(self, empty)
    }

    pub fn holder(&self) -> &Holder {
        &self.holder
    }

    fn change(&mut self, amount: usize, most: usize) -> Result<(), NoRoom> {
        let mut ledger = self.budget.ledger();
        let held = ledger.remove(self.holder.address, self.rank).map_or(0, |(amount, _)| amount);
        let room = match amount <= held {
            true => Ok(()),
            false => ledger.make_room(&self.holder, amount, most, self.budget.capacity),
        };
        self.amount = if room.is_ok() { amount } else { held };
        ledger.insert(self);
        room
    }

    fn rebook(&mut self, edit: impl FnOnce(&mut Self)) {
        let budget = self.budget.clone();
        let mut ledger = budget.ledger();
        self.amount = ledger.remove(self.holder.address, self.rank).map_or(0, |(amount, _)| amount);
        edit(self);
        ledger.insert(self);
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.resize(0);
    }
}

impl Ledger {
    fn make_room(
        &mut self,
        holder: &Holder,
        amount: usize,
        most: usize,
        capacity: usize,
    ) -> Result<(), NoRoom> {
        if amount > capacity || holder.evicted.is_cancelled() {
            return Err(NoRoom::AtAll);
        }
        let own = self.accounts.get(&holder.address);
        if own.map_or(0, |own| own.leases.len()) >= most {
            let spare = own.and_then(Account::first).filter(|rank| rank.0 == Standing::Spare);
            self.evict(holder.address, spare.ok_or(NoRoom::ForAddress)?);
        }
        while self.used > capacity - amount {
            let (address, rank) = self.victim(holder, amount).ok_or(NoRoom::AtAll)?;
            self.evict(address, rank);
        }
        Ok(())
    }

    /// Of the leases that give way to `holder`, the first of the address that holds most.
    fn victim(&self, holder: &Holder, amount: usize) -> Option<(IpAddr, Rank)> {
        let own = self.accounts.get(&holder.address).map_or(0, |own| own.used);
        let candidates = self.accounts.iter().filter_map(|(&address, account)| {
            let rank = account.first()?;
            let gives_way = match rank.0 {
                Standing::Spare => account.used >= own,
                Standing::InUse => account.used > own + amount,
                Standing::Kept => false,
            };
            gives_way.then_some((account.used, std::cmp::Reverse(rank), address))
        });
        candidates.max().map(|(_, rank, address)| (address, rank.0))
    }

    fn evict(&mut self, address: IpAddr, rank: Rank) {
        if let Some((_, evicted)) = self.remove(address, rank) {
            evicted.cancel();
        }
    }

    fn insert(&mut self, lease: &Lease) {
        if lease.amount > 0 {
            let account = self.accounts.entry(lease.holder.address).or_default();
            account.leases.insert(lease.rank, (lease.amount, lease.holder.evicted.clone()));
            account.used += lease.amount;
            self.used += lease.amount;
        }
    }

    fn remove(&mut self, address: IpAddr, rank: Rank) -> Option<(usize, CancellationToken)> {
        let account = self.accounts.get_mut(&address)?;
        let (amount, evicted) = account.leases.remove(&rank)?;
        account.used -= amount;
        self.used -= amount;
        if account.leases.is_empty() {
            self.accounts.remove(&address);
        }
        Some((amount, evicted))
    }
}

impl Account {
    fn first(&self) -> Option<Rank> {
        self.leases.keys().next().copied()
    }
}
