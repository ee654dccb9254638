//! Inversion, square roots and Legendre symbols: proved, run, and refused when wrong.

use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use field::prime::Prime;
use field::{Kind, Layout, Style, drivers};
use ir::driver::{Driver, DriverOperation, Link, Plan, Role, Script};
use ir::{Atom, Op};
use limbsmith_verify::{DriverFailure, DriverProver};
use search::{Cpu, Executable, Target};
use x86::{Abi, Image, Routine};

fn layout(prime: &str, word_bits: u32) -> Layout {
    let prime: Prime = prime.parse().unwrap();
    field::choose(prime.value(), word_bits, Kind::Auto, None).unwrap()
}

fn portable(layout: &Layout, plan: &Plan) -> Driver {
    let library = |operation| {
        field::variants(layout, operation, Style::Portable)
            .swap_remove(0)
            .program
    };
    drivers::portable(layout, plan, library).unwrap()
}

/// Each convention is tried with one instruction set.
fn target(abi: Abi) -> (Target, Style) {
    let (cpu, style) = match abi {
        Abi::Sysv => (Cpu::Adx, Style::Adx),
        Abi::Win64 => (Cpu::Baseline, Style::Baseline),
    };
    (
        Target {
            abi,
            cpu,
            ..Target::default()
        },
        style,
    )
}

fn kernels(layout: &Layout, plan: &Plan, script: &Script, abi: Abi) -> Vec<Routine> {
    let (target, style) = target(abi);
    let kernels = script
        .kernels
        .iter()
        .map(|(role, contract)| match (role, plan) {
            (Role::JumpSteps, Plan::BernsteinYang(safegcd)) => x86::jump_routine(safegcd, abi),
            _ => {
                let program = drivers::variants(layout, plan, *role, style).swap_remove(0);
                search::compile(&program, &contract.signature, &target).unwrap()
            }
        });
    kernels.collect()
}

/// How many half-delta divsteps take g to 0.
fn divsteps(p: &UBig, g: &UBig) -> u32 {
    let (mut d, mut f, mut g, mut count) = (0, IBig::from(p.clone()), IBig::from(g.clone()), 0);
    while g != IBig::ZERO {
        (d, f, g) = match g.bit(0) {
            true if d >= 0 => (-d, g.clone(), (g - f) >> 1),
            true => (d + 1, f.clone(), (g + f) >> 1),
            false => (d + 1, f, g >> 1),
        };
        count += 1;
    }
    count
}

/// Every element of a tiny field, and else the edges, powers of two and some others.
fn operands(p: &UBig) -> Vec<UBig> {
    if let Ok(p) = u8::try_from(p) {
        return (0..p).map(UBig::from).collect();
    }
    let powers = (0..p.bit_len())
        .step_by(21)
        .chain([1, p.bit_len() - 1])
        .map(|i| UBig::ONE << i);
    let others = (2..10).map(|i| UBig::from(0x9e37_79b9_7f4a_7c15u64).pow(17 * i) % p);
    [UBig::ZERO, p - 1u8, p - 2u8, p >> 1]
        .into_iter()
        .chain(powers)
        .chain(others)
        .collect()
}

fn assert_right(layout: &Layout, operation: DriverOperation, a: &UBig, outputs: &[u64]) {
    let (held, p) = (&layout.representation, &layout.representation.modulus);
    let euler = ConstDivisor::new(p.clone())
        .reduce(a.clone())
        .pow(&(p >> 1))
        .residue();
    let is_square = euler <= UBig::ONE;
    let result = || {
        assert!(held.is_valid(&outputs[..layout.limbs()]));
        held.decode(&outputs[..layout.limbs()])
    };
    let right = match operation {
        DriverOperation::Inv if a.is_zero() => result().is_zero(),
        DriverOperation::Inv => (result() * a % p).is_one(),
        DriverOperation::Sqrt if is_square => {
            outputs.last() == Some(&1) && result().sqr() % p == *a && !result().bit(0)
        }
        DriverOperation::Sqrt => outputs.last() == Some(&0) && result().is_zero(),
        DriverOperation::Legendre if is_square => UBig::from(outputs[0]) == euler,
        DriverOperation::Legendre => outputs[0] == u64::from(u32::MAX),
    };
    assert!(right, "{operation:?} of {a} modulo {p} gave {outputs:?}");
}

/// Proves and runs the portable driver, and the machine code if there is a convention.
fn exercise(layout: &Layout, plan: &Plan, abi: Option<Abi>, operands: &[UBig]) {
    let (held, prover) = (&layout.representation, DriverProver::default());
    let blame = |why| panic!("{} modulo {}: {why}", plan.algorithm(), held.modulus);
    let driver = portable(layout, plan);
    prover
        .prove(held, plan, &driver)
        .map(drop)
        .unwrap_or_else(blame);
    for a in operands {
        assert_right(layout, plan.operation(), a, &driver.run(&held.encode(a)));
    }
    let Some(abi) = abi else { return };
    let script = Script::of(held, plan).unwrap();
    let routine = x86::link(
        &script,
        &kernels(layout, plan, &script, abi),
        abi,
        abi == Abi::Win64,
    );
    prover
        .prove_code(&Image::from(&routine).decode(), abi, held, plan)
        .map(drop)
        .unwrap_or_else(blame);
    if !search::host_runs(&target(abi).0) {
        return;
    }
    let code = Executable::new(&routine, abi).unwrap();
    for a in operands {
        let (signature, limbs) = (&script.signature, held.encode(a));
        assert_right(layout, plan.operation(), a, &code.call(signature, &limbs));
        assert_right(
            layout,
            plan.operation(),
            a,
            &code.call_aliased(signature, &limbs, &signature.may_alias),
        );
    }
}

fn exercise_all(prime: &str, word_bits: u32, abi: Option<Abi>) {
    let layout = layout(prime, word_bits);
    for operation in DriverOperation::ALL {
        exercise(
            &layout,
            &drivers::plan(&layout, operation),
            abi,
            &operands(&layout.representation.modulus),
        );
    }
}

#[test]
fn tiny_fields_are_right_on_every_element() {
    for prime in ["3", "5", "13", "17", "41"] {
        exercise_all(prime, 64, Some(Abi::Sysv));
    }
}

#[test]
fn every_kind_of_square_root_is_proved() {
    exercise_all("2^127 - 1", 64, Some(Abi::Win64));
    exercise_all("2^254 - 245", 64, Some(Abi::Sysv));
    exercise_all("p224", 64, Some(Abi::Sysv));
    exercise_all("2^64 - 2^32 + 1", 32, None);
}

#[test]
fn inversion_is_right_at_word_and_batch_boundaries() {
    // 52 bits need exactly two batches of 60 steps, and 53 bits need a third.
    for prime in [
        "2^52 - 47",
        "2^52 + 21",
        "2^64 - 59",
        "2^64 + 13",
        "2^128 + 51",
        "p256",
    ] {
        let layout = layout(prime, 64);
        let plan = drivers::plan(&layout, DriverOperation::Inv);
        assert!(matches!(plan, Plan::BernsteinYang(_)));
        exercise(
            &layout,
            &plan,
            Some(Abi::Sysv),
            &operands(&layout.representation.modulus),
        );
    }
}

#[test]
fn inversion_is_right_on_the_operands_that_take_the_most_steps() {
    for prime in ["2^33 - 9", "2^52 - 47"] {
        let layout = layout(prime, 64);
        let (held, p) = (&layout.representation, &layout.representation.modulus);
        let mut values: Vec<UBig> = (1..30_000u32)
            .map(|i| UBig::from(i) * 0x9e37_79b9_7f4a_7c15u64 % p)
            .collect();
        values.sort_by_cached_key(|g| std::cmp::Reverse(divsteps(p, g)));
        assert!(divsteps(p, &values[0]) as usize > 2 * p.bit_len());
        // The steps start from the value of the limbs, Montgomery factor and all.
        let ring = ConstDivisor::new(p.clone());
        let factor = ring.reduce(UBig::ONE << held.montgomery_bits as usize);
        let hardest: Vec<UBig> = values[..8]
            .iter()
            .map(|g| (ring.reduce(g.clone()) / &factor).residue())
            .collect();
        exercise(
            &layout,
            &drivers::plan(&layout, DriverOperation::Inv),
            Some(Abi::Sysv),
            &hardest,
        );
    }
}

#[test]
fn a_loop_with_too_few_steps_is_rejected() {
    let layout = layout("2^127 - 1", 64);
    let (held, abi) = (&layout.representation, Abi::Sysv);
    let plan = drivers::plan(&layout, DriverOperation::Inv);
    let mut script = Script::of(held, &plan).unwrap();
    let kernels = kernels(&layout, &plan, &script, abi);
    let whole = Image::from(&x86::link(&script, &kernels, abi, false)).decode();
    let certificates = DriverProver::default()
        .prove_code(&whole, abi, held, &plan)
        .unwrap()
        .certificates;
    script.body[1].count -= 1;
    let short = Image::from(&x86::link(&script, &kernels, abi, false)).decode();
    assert_eq!(short.check_driver(abi, held, &plan, &certificates), None);

    // Nor does it help to shorten the plan as well, with every other constant put right.
    let Plan::BernsteinYang(mut safegcd) = plan else {
        panic!("the rule picks divsteps")
    };
    let first_e = |batches, k: u32| {
        (UBig::ONE << (2 * held.montgomery_bits + (64 - k) * batches) as usize) % &held.modulus
    };
    assert_eq!(
        safegcd.first_e,
        first_e(safegcd.batches, safegcd.batch_steps())
    );
    safegcd.batches -= 1;
    safegcd.first_e = first_e(safegcd.batches, safegcd.batch_steps());
    assert_eq!(Script::of(held, &Plan::BernsteinYang(safegcd)), None);
}

#[test]
fn wrong_plans_and_kernels_are_rejected() {
    let layout = layout("2^64 - 2^32 + 1", 64);
    let (held, prover) = (&layout.representation, DriverProver::default());

    let Plan::Fermat { slots, mut chain } = drivers::fermat(&held.modulus) else {
        panic!("a power")
    };
    assert!(
        Script::of(
            held,
            &Plan::Fermat {
                slots,
                chain: chain.clone()
            }
        )
        .is_some()
    );
    chain.push(Link::Squared(2, 2));
    assert_eq!(Script::of(held, &Plan::Fermat { slots, chain }), None);

    let mut plan = drivers::plan(&layout, DriverOperation::Sqrt);
    let Plan::TonelliShanks { root_of_unity, .. } = &mut plan else {
        panic!("a root")
    };
    *root_of_unity = root_of_unity.sqr() % &held.modulus;
    assert_eq!(Script::of(held, &plan), None);

    let plan = drivers::plan(&layout, DriverOperation::Inv);
    let mut driver = portable(&layout, &plan);
    let jump = driver
        .kernels
        .iter_mut()
        .find(|kernel| kernel.name == Role::JumpSteps.name())
        .unwrap();
    let mut statements = jump.program.statements.iter_mut();
    let negation = statements
        .rfind(|s| matches!(s.op, Op::Sub(Atom::Const(c), ..) if c == u64::MAX - 1))
        .unwrap();
    negation.op = negation.op.map(|a| {
        if a == Atom::Const(u64::MAX - 1) {
            Atom::Const(u64::MAX)
        } else {
            a
        }
    });
    assert!(matches!(
        prover.prove(held, &plan, &driver),
        Err(DriverFailure::Rejected)
    ));
}

#[test]
#[ignore = "takes minutes"]
fn large_fields_are_proved() {
    for prime in [
        "curve25519",
        "secp256k1",
        "bn254",
        "bls12-381",
        "p384",
        "p521",
        "2^1024 - 105",
        "2^216 * 3^137 - 1",
    ] {
        exercise_all(prime, 64, Some(Abi::Sysv));
    }
}
