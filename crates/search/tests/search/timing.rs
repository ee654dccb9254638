//! The timing loops call a function as its signature says.

#![cfg(target_arch = "x86_64")]
// A function of the test itself stands in for generated code.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use ir::{Access, Parameter, Passing, Signature};
use limbsmith_search::{Contender, measure};
use x86::Abi;

use crate::random::array;

const MARK: u64 = 0x0123_4567_89ab_cdef;

static CALLS: AtomicU64 = AtomicU64::new(0);
static CHAINED: AtomicU64 = AtomicU64::new(0);
static MISPLACED: AtomicU64 = AtomicU64::new(0);

extern "win64" fn spy(out: &mut u64, a: &u64, _: u64, _: u64, fixed: &u64, last: u64) {
    let this_call = CALLS.fetch_add(1, Relaxed);
    CHAINED.fetch_add(u64::from(a.wrapping_add(1) == this_call), Relaxed);
    MISPLACED.fetch_add(u64::from((*fixed, last) != (MARK, !MARK)), Relaxed);
    *out = this_call;
}

#[test]
fn one_loop_chains_its_calls_and_both_pass_every_argument() {
    let mut parameters = vec![
        array("out", 64, 1, Access::Write),
        array("a", 64, 1, Access::Read),
    ];
    let others = [
        Passing::Scalar(64),
        Passing::Scalar(64),
        Passing::FixedArray(vec![MARK]),
        Passing::FixedScalar(!MARK),
    ];
    parameters.extend(others.map(|passing| Parameter {
        name: "x".into(),
        passing,
    }));
    let signature = Signature {
        parameters,
        returns: None,
        may_alias: Vec::new(),
    };
    // SAFETY: `spy` has this signature.
    let contender = unsafe { Contender::at(spy as *const u8, &signature, Abi::Win64) };
    assert_eq!(measure(&[contender], Duration::ZERO, 1).unwrap().len(), 1);
    assert_eq!(MISPLACED.load(Relaxed), 0);
    let (chained, calls) = (CHAINED.load(Relaxed), CALLS.load(Relaxed));
    assert!(0 < chained && chained < calls, "{chained} of {calls}");
}
