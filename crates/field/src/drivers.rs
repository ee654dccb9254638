//! Inversion, square roots and Legendre symbols: the plan for each, and its kernels.
//!
//! The checker turns a plan into a script of calls, with a contract for each kernel. So nothing
//! here is trusted. `docs/inversion.md` derives the algorithms.

mod chain;
mod safegcd;

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use ir::driver::{Driver, DriverOperation, Link, Plan, Role, Script};
use ir::{Atom, Builder, Operation, Program};

use crate::multiword::{ZERO, bit_length};
use crate::templates::input;
use crate::{Layout, Style};
use chain::{OPERAND, POWER, power};

/// Up to this many bits, a power takes less time than setting up and leaving divsteps.
const FERMAT_BITS: u32 = 32;

/// And up to this many, less than following the Jacobi symbol through them.
const EULER_BITS: u32 = 64;

/// The plan that a fixed rule picks. The modulus is prime.
pub fn plan(layout: &Layout, operation: DriverOperation) -> Plan {
    let representation = &layout.representation;
    let p = &representation.modulus;
    let takes_divsteps = |above| representation.word_bits == 64 && bit_length(p) > above;
    match operation {
        DriverOperation::Inv if takes_divsteps(FERMAT_BITS) => {
            Plan::BernsteinYang(safegcd::parameters(representation))
        }
        DriverOperation::Inv => fermat(p),
        DriverOperation::Sqrt => tonelli_shanks(p),
        DriverOperation::Legendre if takes_divsteps(EULER_BITS) => safegcd::jacobi(p),
        DriverOperation::Legendre => {
            let (slots, chain) = power(&(p >> 1), 4);
            Plan::Euler { slots, chain }
        }
    }
}

/// Inversion as a power, whether or not [`plan`] would pick it.
pub fn fermat(p: &UBig) -> Plan {
    let (slots, chain) = power(&(p - 2u8), 3);
    Plan::Fermat { slots, chain }
}

fn tonelli_shanks(p: &UBig) -> Plan {
    const T: u32 = 3;
    let two_adicity = (p - 1u8).trailing_zeros().expect("p is above 1");
    let q = p >> two_adicity;
    let (slots, chain) = if two_adicity == 1 {
        let (slots, chain) = power(&((&q + 1u8) >> 1), 3);
        (slots.max(5), chain)
    } else if q.is_one() {
        (
            7,
            vec![Link::Copied(POWER, OPERAND), Link::Copied(T, OPERAND)],
        )
    } else {
        // From w = a^((q−1)/2) come both t = w²·a and z = w·a.
        let (slots, mut chain) = power(&(&q >> 1), 3);
        chain.extend([
            Link::Squared(T, POWER),
            Link::Multiplied(T, T, OPERAND),
            Link::Multiplied(POWER, POWER, OPERAND),
        ]);
        (slots.max(7), chain)
    };
    let field = ConstDivisor::new(p.clone());
    let is_non_square = |&c: &u32| field.reduce(c).pow(&(p >> 1)) == -field.reduce(1u8);
    let non_square = (2..)
        .find(is_non_square)
        .expect("half of the units are not squares");
    Plan::TonelliShanks {
        slots,
        chain,
        two_adicity: two_adicity as u32,
        root_of_unity: field.reduce(non_square).pow(&q).residue(),
    }
}

/// The portable driver, given the library's own functions. None if the checker refuses the plan.
pub fn portable(
    layout: &Layout,
    plan: &Plan,
    mut library: impl FnMut(Operation) -> Program,
) -> Option<Driver> {
    let script = Script::of(&layout.representation, plan)?;
    Some(script.driver(|role| match role {
        Role::Library(operation) => library(operation),
        _ => variants(layout, plan, role, Style::Portable).swap_remove(0),
    }))
}

/// Programs for a kernel of the plan's script, the one expected to be fastest first.
pub fn variants(layout: &Layout, plan: &Plan, role: Role, style: Style) -> Vec<Program> {
    let representation = &layout.representation;
    let mut ir = Builder::new(representation.word_bits);
    let outputs = match (role, plan) {
        (Role::Library(operation), _) => {
            let variants = crate::variants(layout, operation, style).into_iter();
            return variants.map(|variant| variant.program).collect();
        }
        (Role::SignedUnit, _) => {
            let [_, is_negative] = [0, 1].map(|_| ir.input(64));
            let (is_negative, is_zero) = (ir.split(is_negative, 1).0, flag(&mut ir));
            ir.at(32, |ir| {
                let twice = ir.add(is_negative, is_negative, ZERO).0;
                let [unit, kept] = [twice, is_zero].map(|x| ir.sub(Atom::Const(1), x, ZERO).0);
                vec![ir.mul(unit, kept).0]
            })
        }
        (_, Plan::BernsteinYang(_) | Plan::Hamburg { .. }) => {
            return safegcd::variants(layout, plan, role, style);
        }
        (Role::CopyElement, _) => input(&mut ir, representation),
        (Role::RootOfUnity, Plan::TonelliShanks { root_of_unity, .. }) => {
            let limbs = representation.encode(root_of_unity);
            limbs.into_iter().map(Atom::Const).collect()
        }
        (Role::KeepFlag, _) => vec![flag(&mut ir)],
        (Role::MakeSymbol, _) => {
            let is_one = ir.input(representation.word_bits);
            let (is_one, is_zero) = (ir.split(is_one, 1).0, flag(&mut ir));
            ir.at(32, |ir| {
                let sum = ir.add(is_one, is_one, ZERO).0;
                let sum = ir.add(sum, is_zero, ZERO).0;
                vec![ir.sub(sum, Atom::Const(1), ZERO).0]
            })
        }
        _ => panic!("{} does not call {}", plan.algorithm(), role.name()),
    };
    vec![ir.finish(outputs)]
}

/// Declares the flag as the next input, and returns its low bit.
fn flag(ir: &mut Builder) -> Atom {
    let flag = ir.input(64);
    ir.at(64, |ir| ir.split(flag, 1).0)
}
