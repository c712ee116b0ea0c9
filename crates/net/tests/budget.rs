//! Who gives way when a budget is full.

use std::sync::Arc;

use hexabang_net::Standing::{InUse, Kept, Spare};
use hexabang_net::{Budget, Holder, Lease, NoRoom, Standing};

fn holder(address: &str) -> Holder {
    Holder::new(address.parse().unwrap())
}

fn one(budget: &Arc<Budget>, address: &str, standing: Standing) -> Result<Lease, NoRoom> {
    budget.open(&holder(address), standing).take_up(1, usize::MAX)
}

fn evicted<const N: usize>(leases: &[Lease; N]) -> [bool; N] {
    leases.each_ref().map(|lease| lease.holder().evicted.is_cancelled())
}

#[test]
fn leases_share_the_capacity_and_return_it() {
    let (budget, holder) = (Budget::new(100), holder("192.0.2.1"));
    let mut first = budget.lease(&holder, 60).unwrap();
    assert!(budget.lease(&holder, 41).is_none());
    let second = budget.lease(&holder, 40).unwrap();
    assert!(!first.resize(61) && !first.resize(usize::MAX));
    assert_eq!(budget.used(), 100);
    assert!(first.resize(10));
    drop(second);
    assert_eq!(budget.used(), 10);
    drop(first);
    assert_eq!(budget.used(), 0);
}

#[test]
fn the_largest_holder_loses_its_oldest_until_the_shares_are_even() {
    let budget = Budget::new(6);
    let modest = [one(&budget, "192.0.2.1", InUse).unwrap()];
    let mut greedy = [(); 5].map(|()| one(&budget, "192.0.2.2", InUse).unwrap());
    assert_eq!(one(&budget, "192.0.2.2", InUse).err(), Some(NoRoom::AtAll));
    let late: Vec<_> = std::iter::from_fn(|| one(&budget, "192.0.2.3", InUse).ok()).collect();
    assert_eq!(
        (late.len(), evicted(&modest), evicted(&greedy)),
        (2, [false], [true, true, false, false, false])
    );
    assert!(!greedy[0].resize(2));
    drop(greedy);
    assert_eq!(budget.used(), 3);
}

#[test]
fn a_spare_lease_goes_first_even_for_its_own_address_and_a_kept_one_never() {
    let budget = Budget::new(4);
    let held = [Kept, Kept, InUse, Spare].map(|standing| one(&budget, "192.0.2.1", standing).unwrap());
    let _own = one(&budget, "192.0.2.1", Kept).unwrap();
    assert_eq!(evicted(&held), [false, false, false, true]);
    let _other = one(&budget, "192.0.2.2", InUse).unwrap();
    assert_eq!(one(&budget, "192.0.2.3", InUse).err(), Some(NoRoom::AtAll));
    assert_eq!(evicted(&held), [false, false, true, true]);
    assert_eq!(["192.0.2.1", "192.0.2.2"].map(|address| budget.open_to(&holder(address))), [4, 1]);
}

#[test]
fn a_host_counts_once_however_it_is_spelled() {
    let budget = Budget::new(100);
    let admit = |address| budget.open(&holder(address), InUse).take_up(1, 1);
    let admitted = ["192.0.2.1", "192.0.2.2", "2001:db8::1", "2001:db8:0:1::1"].map(admit);
    assert!(admitted.iter().all(Result::is_ok));
    assert_eq!(
        ["::ffff:192.0.2.1", "2001:db8::2"].map(|again| admit(again).err()),
        [Some(NoRoom::ForAddress); 2]
    );
}
