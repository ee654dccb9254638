//! Inversion, square roots and Legendre symbols: proved, run, and refused when wrong.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::BitTest;
use field::prime::Prime;
use field::{Kind, Layout, Style, drivers};
use ir::driver::{Driver, DriverOperation, Link, Plan, Role, Script};
use ir::{Atom, BitOp, Op};
use limbsmith_verify::{DriverFailure, DriverProver};
use search::{Cpu, Executable, Target};
use x86::{Abi, Image, Routine, StepSchedule};

use crate::hardest::{divsteps, hardest};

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

/// Each convention is tried with one instruction set, and Win64 with the frame's options.
fn target(abi: Abi) -> (Target, Style) {
    let (cpu, style) = match abi {
        Abi::Sysv => (Cpu::Adx, Style::Adx),
        Abi::Win64 => (Cpu::Baseline, Style::Baseline),
    };
    (
        Target {
            abi,
            cpu,
            frame_pointer: abi == Abi::Win64,
            wipe: abi == Abi::Win64,
            endbr64: abi == Abi::Win64,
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
        .map(|(role, contract)| match role.takes_divsteps() {
            true => {
                let schedules = StepSchedule::starts(plan, target.cpu == Cpu::Adx);
                x86::jump_routine(plan, &schedules[0], target.platform())
            }
            false => {
                let program = drivers::variants(layout, plan, *role, style).swap_remove(0);
                search::compile(&program, &contract.signature, &target).unwrap()
            }
        });
    kernels.collect()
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
        target(abi).0.platform(),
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

const BY_DIVSTEPS: [DriverOperation; 2] = [DriverOperation::Inv, DriverOperation::Legendre];

#[test]
fn divsteps_are_right_at_word_and_batch_boundaries() {
    // 52, 78 and 104 bits need whole batches of 60 steps, and one bit more needs another.
    for prime in [
        "2^52 - 47",
        "2^52 + 21",
        "2^64 - 59",
        "2^64 + 13",
        "2^78 - 11",
        "2^78 + 7",
        "2^128 + 51",
        "p256",
    ] {
        let layout = layout(prime, 64);
        let p = &layout.representation.modulus;
        for operation in &BY_DIVSTEPS[..if p.bit_len() > 64 { 2 } else { 1 }] {
            let plan = drivers::plan(&layout, *operation);
            assert!(plan.batching().is_some());
            exercise(&layout, &plan, Some(Abi::Sysv), &operands(p));
        }
    }
}

#[test]
fn the_symbol_is_right_on_every_element_of_each_class_of_prime() {
    // One for each residue modulo 8. The rule would pick a power for these.
    for prime in ["251", "241", "229", "239"] {
        let (layout, runs) = (layout(prime, 64), [3, 2, 1, 4]);
        let plan = Plan::Hamburg {
            batches: 2,
            runs,
            fg_words: 1,
        };
        exercise(
            &layout,
            &plan,
            None,
            &operands(&layout.representation.modulus),
        );
    }
}

#[test]
fn divsteps_are_right_on_the_operands_that_take_the_most() {
    for bits in [78, 256] {
        let (p, g) = hardest(bits);
        let layout = layout(&p.to_string(), 64);
        // The steps start from the value of the limbs, Montgomery factor and all.
        let ring = ConstDivisor::new(p.clone());
        let factor = ring.reduce(UBig::ONE << layout.representation.montgomery_bits as usize);
        let operand = [(ring.reduce(g.clone()) / factor).residue()];
        for operation in BY_DIVSTEPS {
            let plan = drivers::plan(&layout, operation);
            let taken = plan.batching().map(|b| b.batches * b.steps).unwrap();
            let needed = divsteps(&p, &g);
            assert!(
                (taken - 12..=taken).contains(&needed),
                "{needed} of {taken}"
            );
            exercise(&layout, &plan, Some(Abi::Sysv), &operand);
        }
    }
}

#[test]
fn every_schedule_that_the_search_may_reach_is_proved() {
    let (layout, prover) = (layout("2^64 + 13", 64), DriverProver::default());
    let (held, abi) = (&layout.representation, Abi::Sysv);
    let platform = target(abi).0.platform();
    for operation in BY_DIVSTEPS {
        let plan = drivers::plan(&layout, operation);
        let script = Script::of(held, &plan).unwrap();
        let mut kernels = kernels(&layout, &plan, &script, abi);
        let place = script
            .kernels
            .iter()
            .position(|k| k.0.takes_divsteps())
            .unwrap();
        for start in [false, true]
            .into_iter()
            .flat_map(|bmi2| StepSchedule::starts(&plan, bmi2))
        {
            let wandered = (0..40).fold(start, |schedule, turn| {
                let mut neighbours = schedule.neighbours();
                neighbours.swap_remove(turn * 31 % neighbours.len())
            });
            kernels[place] = x86::jump_routine(&plan, &wandered, platform);
            let code = Image::from(&x86::link(&script, &kernels, platform)).decode();
            assert!(
                prover.prove_code(&code, abi, held, &plan).is_ok(),
                "{wandered:?}"
            );
        }
    }
}

#[test]
fn a_loop_with_too_few_steps_is_rejected() {
    let layout = layout("2^127 - 1", 64);
    let (held, abi) = (&layout.representation, Abi::Sysv);
    for operation in BY_DIVSTEPS {
        let plan = drivers::plan(&layout, operation);
        let mut script = Script::of(held, &plan).unwrap();
        let kernels = kernels(&layout, &plan, &script, abi);
        let code = |script: &Script| {
            Image::from(&x86::link(script, &kernels, target(abi).0.platform())).decode()
        };
        let proved = DriverProver::default().prove_code(&code(&script), abi, held, &plan);
        let certificates = proved.unwrap().certificates;
        script.body[1].count -= 1;
        assert_eq!(
            code(&script).check_driver(abi, held, &plan, &certificates),
            None
        );
    }

    // 127 bits need 293 steps. A run of 19, or one that starts too late, would read wrong bits.
    let is_accepted = |batches, runs| {
        Script::of(
            held,
            &Plan::Hamburg {
                batches,
                runs,
                fg_words: 2,
            },
        )
        .is_some()
    };
    assert!(is_accepted(5, [15, 15, 14, 15]));
    assert!(!is_accepted(4, [15, 15, 14, 15]));
    assert!(!is_accepted(5, [15, 15, 14, 14]));
    assert!(!is_accepted(5, [19, 11, 14, 15]));
    assert!(!is_accepted(5, [15, 15, 15, 14]));
    assert!(!is_accepted(5, [u32::MAX; 4]));

    // Nor does it help to shorten the plan as well, with every other constant put right.
    let Plan::BernsteinYang(mut safegcd) = drivers::plan(&layout, DriverOperation::Inv) else {
        panic!("the rule picks divsteps")
    };
    let first_e = |batches, k: u32| {
        (UBig::ONE << (2 * held.montgomery_bits + (64 - k) * batches) as usize) % &held.modulus
    };
    assert_eq!(
        safegcd.first_e,
        first_e(safegcd.batches, safegcd.batching().steps)
    );
    safegcd.batches -= 1;
    safegcd.first_e = first_e(safegcd.batches, safegcd.batching().steps);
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
fn a_symbol_that_misses_one_step_is_rejected() {
    let layout = layout("2^64 + 13", 64);
    let plan = drivers::plan(&layout, DriverOperation::Legendre);
    let mut driver = portable(&layout, &plan);
    let kernel = driver
        .kernels
        .iter_mut()
        .find(|k| k.name == Role::TallySteps.name());
    let mut statements = kernel.unwrap().program.statements.iter_mut();
    let either = statements
        .rfind(|s| matches!(s.op, Op::Bitwise(BitOp::Or, ..)))
        .unwrap();
    let Op::Bitwise(function, ..) = &mut either.op else {
        unreachable!()
    };
    *function = BitOp::And;
    let proof = DriverProver::default().prove(&layout.representation, &plan, &driver);
    assert!(matches!(proof, Err(DriverFailure::Rejected)));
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
