//! Models of the C library's functions, which are trusted.
//!
//! Copies and fills show their addresses and lengths, and nothing of the bytes. Comparisons and
//! searches are loops that stop at the first difference. The allocator hands out one block in order.

use iced_x86::Register;
use kernel::leak_language::{Exit, Expression, Operator};

use super::build::*;
use super::{Flow, STEP, flags};

/// The address of the first model, which no file reaches.
const MODELS: u64 = 1 << 46;
/// Each allocation is preceded by its size.
const HEADER: u64 = 16;

/// What a function does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    Copy,
    CopyToEnd,
    Fill,
    Clear,
    CompareBytes,
    CompareStrings,
    CompareBoundedStrings,
    Length,
    Search,
    Allocate,
    AllocateZeros,
    Free,
    Random,
    Lock,
    ErrorNumber,
    End,
}

const FUNCTIONS: &[(&str, Model)] = &[
    ("memcpy", Model::Copy),
    ("memmove", Model::Copy),
    ("__memcpy_chk", Model::Copy),
    ("__memmove_chk", Model::Copy),
    ("mempcpy", Model::CopyToEnd),
    ("__mempcpy_chk", Model::CopyToEnd),
    ("memset", Model::Fill),
    ("__memset_chk", Model::Fill),
    ("memset_explicit", Model::Fill),
    ("explicit_memset", Model::Fill),
    ("bzero", Model::Clear),
    ("explicit_bzero", Model::Clear),
    ("__explicit_bzero_chk", Model::Clear),
    ("memcmp", Model::CompareBytes),
    ("bcmp", Model::CompareBytes),
    ("__memcmpeq", Model::CompareBytes),
    ("strcmp", Model::CompareStrings),
    ("strncmp", Model::CompareBoundedStrings),
    ("strlen", Model::Length),
    ("memchr", Model::Search),
    ("malloc", Model::Allocate),
    ("calloc", Model::AllocateZeros),
    ("free", Model::Free),
    ("getrandom", Model::Random),
    ("getentropy", Model::Random),
    ("arc4random_buf", Model::Random),
    ("pthread_mutex_lock", Model::Lock),
    ("pthread_mutex_unlock", Model::Lock),
    ("__errno_location", Model::ErrorNumber),
    ("abort", Model::End),
    ("exit", Model::End),
    ("_exit", Model::End),
    ("_Exit", Model::End),
    ("__stack_chk_fail", Model::End),
    ("__stack_chk_fail_local", Model::End),
    ("__chk_fail", Model::End),
    ("__assert_fail", Model::End),
];

/// The address that stands for a function of the C library, if it has a model.
pub fn model_address(name: &str) -> Option<u64> {
    let name = name.split('@').next()?;
    FUNCTIONS
        .iter()
        .position(|(known, _)| *known == name)
        .map(|index| MODELS + index as u64)
}

/// The function that an address stands for.
pub fn model_name(address: u64) -> Option<(&'static str, Model)> {
    FUNCTIONS
        .get(address.checked_sub(MODELS)? as usize)
        .copied()
}

pub fn is_model(address: u64) -> bool {
    model_name(address).is_some()
}

/// One step of a model.
pub(super) fn lower(
    body: &mut Body,
    address: u64,
    step: u64,
    lanes: usize,
) -> Option<(Exit, Flow)> {
    const RETURN: u64 = 9;
    let (name, model) = model_name(address)?;
    let at = |step: u64| address + step * STEP;
    // The first bytes are compared before the loop, where it is still known exactly whose they are.
    let (done, first_turn, again) = (at(RETURN), at(4), at(5));
    let [first, second, third, ..] = ARGUMENTS.map(var);
    let byte = |body: &mut Body, pointer: Expression| {
        let address = body.address(pointer);
        body.load(1, address)
    };
    if name.ends_with("_chk") && step == 0 {
        body.observe(var(if model == Model::Clear { RDX } else { RCX }));
    }
    let exit = match (model, step) {
        (_, RETURN) => return Some((leave(body, lanes), Flow::Return)),
        (Model::End, _) => Exit::Stop,
        (Model::Copy | Model::CopyToEnd, _) => {
            body.copy(first.clone(), second, third.clone());
            body.assign(
                RAX,
                if model == Model::Copy {
                    first
                } else {
                    add(first, third)
                },
            );
            goto(done)
        }
        (Model::Fill, _) => {
            body.fill(first.clone(), low(8, second), third);
            body.assign(RAX, first);
            goto(done)
        }
        (Model::Clear, _) => {
            body.fill(first, lit(0), second);
            body.assign(RAX, var(ENTROPY));
            goto(done)
        }
        (Model::CompareStrings, 0) => goto(first_turn),
        (Model::CompareStrings, 5) => goto(at(1)),
        (Model::CompareBytes | Model::CompareBoundedStrings | Model::Search, 0 | 5) => {
            body.assign(RAX, lit(0));
            body.name(&third, 64);
            body.branch(third, if step == 0 { first_turn } else { at(1) }, done)
        }
        (Model::CompareBytes | Model::CompareStrings | Model::CompareBoundedStrings, 1 | 4) => {
            let (a, b) = (byte(body, first), byte(body, second));
            body.assign(RCX, a.clone());
            body.opaque(&[RAX], &[a.clone(), b.clone()]);
            body.branch(
                equal(a, b),
                at(if model == Model::CompareBytes { 3 } else { 2 }),
                done,
            )
        }
        (Model::CompareStrings | Model::CompareBoundedStrings, 2) => {
            body.branch(var(RCX), at(3), done)
        }
        (Model::Search, 1 | 4) => {
            let found = byte(body, first.clone());
            body.assign(RAX, first);
            body.branch(equal(found, low(8, second)), done, at(3))
        }
        (
            Model::CompareBytes
            | Model::CompareStrings
            | Model::CompareBoundedStrings
            | Model::Search,
            _,
        ) => {
            body.assign(RDI, offset(first, 1));
            body.assign(RSI, offset(second, u64::from(model != Model::Search)));
            body.assign(RDX, sub(third, lit(1)));
            goto(again)
        }
        (Model::Length, 0) => {
            body.assign(RAX, lit(0));
            let found = byte(body, first);
            body.branch(found, at(1), done)
        }
        (Model::Length, _) => {
            body.assign(RAX, offset(var(RAX), 1));
            let found = byte(body, add(first, var(RAX)));
            body.branch(found, at(1), done)
        }
        (Model::Allocate | Model::AllocateZeros, 0) => {
            if model == Model::AllocateZeros {
                body.assign(RDI, binary(Operator::Mul, first.clone(), second));
            }
            body.observe(first.clone());
            may_fail(body, RCX);
            body.assign(RAX, lit(0));
            body.branch(var(RCX), at(1), done)
        }
        (Model::Allocate | Model::AllocateZeros, _) => {
            let size = body.shown(first);
            let rounded = offset(size.clone(), HEADER - 1);
            let rounded = body.keep(sub(rounded.clone(), low(HEADER.ilog2(), rounded)));
            body.store(8, var(HEAP), rounded.clone());
            body.assign(RAX, offset(var(HEAP), HEADER));
            body.assign(HEAP, add(var(RAX), rounded));
            body.fill(
                var(RAX),
                if model == Model::Allocate {
                    var(ENTROPY)
                } else {
                    lit(0)
                },
                size,
            );
            goto(done)
        }
        (Model::Free, 0) => {
            body.observe(first.clone());
            body.assign(RAX, var(ENTROPY));
            body.branch(first, at(1), done)
        }
        (Model::Free, _) => {
            // Only the newest allocation is taken back.
            let header = body.address(sub(first.clone(), lit(HEADER)));
            let end = add(first, body.load(8, header.clone()));
            body.assign(HEAP, select(equal(end, var(HEAP)), header, var(HEAP)));
            goto(done)
        }
        (Model::Random, _) => {
            body.fill(first, var(ENTROPY), second);
            may_fail(body, RAX);
            goto(done)
        }
        (Model::Lock, _) => {
            body.observe(first);
            body.opaque(&[SYSTEM, RAX], &[var(SYSTEM)]);
            goto(done)
        }
        (Model::ErrorNumber, _) => {
            body.assign(RAX, error_number());
            goto(done)
        }
    };
    Some((exit, Flow::Within))
}

/// The address of `errno`.
fn error_number() -> Expression {
    sub(var(THREAD), lit(8))
}

/// Gives `outcome` and `errno` public values that the system chooses.
fn may_fail(body: &mut Body, outcome: Variable) {
    body.opaque(&[SYSTEM, outcome], &[var(SYSTEM)]);
    let (address, number) = (body.address(error_number()), body.mix(&[var(SYSTEM)]));
    body.store(4, address, number);
}

/// Returns, with a secret in each register that the calling convention lets a function change.
fn leave(body: &mut Body, lanes: usize) -> Exit {
    let vectors = (0..32)
        .flat_map(|number: u32| (0..lanes).map(move |index| lane(Register::ZMM0 + number, index)));
    let others = (0..8).flat_map(|number: u32| {
        [
            lane(Register::K0 + number, 0),
            lane(Register::MM0 + number, 0),
        ]
    });
    let changed: Vec<_> = VOLATILE[1..]
        .iter()
        .copied()
        .chain(flags::ALL)
        .chain(vectors)
        .chain(others)
        .collect();
    body.opaque(&changed, &[var(ENTROPY)]);
    Exit::Jump(body.pop())
}
