//! Compiled programs compute what the interpreter does.

use ir::{Access, Atom, Op, Program, Signature, Statement};
use limbsmith_search::{Cpu, Error, Executable, Register, Target, compile, host_runs, statistics};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use x86::Routine;

use crate::random;

/// Runs the routine on carry-heavy inputs, apart and in place.
pub fn assert_computes(
    routine: &Routine,
    program: &Program,
    signature: &Signature,
    target: &Target,
    seed: u64,
) {
    if !host_runs(target) {
        return;
    }
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let executable = Executable::new(routine, target.abi).unwrap();
    for round in 0..8 {
        let inputs: Vec<u64> = program
            .inputs
            .iter()
            .map(|&bits| random::word(rng, bits))
            .collect();
        let shared = &signature.may_alias[..signature.may_alias.len().min(round % 2)];
        let outputs = executable.call_aliased(signature, &inputs, shared);
        assert_eq!(outputs, program.run(&inputs), "seed {seed}");
    }
}

#[test]
fn random_programs_agree_with_the_interpreter() {
    for seed in 0..3000 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let (signature, target) = (random::signature(rng), random::target(rng));
        let length = rng.random_range(0..5 + seed as u32 / 10);
        let program = random::program(rng, &signature, length);
        let routine = compile(&program, &signature, &target).unwrap();
        assert_computes(&routine, &program, &signature, &target, seed);
    }
}

#[test]
fn a_program_of_fifty_thousand_statements_compiles() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut signature, target) = (random::signature(rng), Target::default());
    // Many outputs keep most statements alive.
    signature
        .parameters
        .push(random::array("many", 64, 20_000, Access::Write));
    let program = random::program(rng, &signature, 50_000);
    let routine = compile(&program, &signature, &target).unwrap();
    assert!(statistics(&routine).instructions > 30_000);
    assert_computes(&routine, &program, &signature, &target, 1);
}

#[test]
fn reserved_registers_and_missing_extensions_are_never_used() {
    use iced_x86::{
        CpuidFeature, Decoder, InstructionInfoFactory,
        Register::{R14, R15},
    };
    let target = Target {
        cpu: Cpu::Baseline,
        reserved: vec![Register::R14, Register::R15],
        red_zone: false,
        ..Target::default()
    };
    let mut factory = InstructionInfoFactory::new();
    for seed in 0..50 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let signature = random::signature(rng);
        let routine = compile(&random::program(rng, &signature, 300), &signature, &target).unwrap();
        for instruction in Decoder::new(64, &routine.code, 0) {
            let mut registers = factory.info(&instruction).used_registers().iter();
            assert!(registers.all(|used| ![R14, R15].contains(&used.register().full_register())));
            let extensions = [CpuidFeature::ADX, CpuidFeature::BMI1, CpuidFeature::BMI2];
            assert!(
                !instruction
                    .cpuid_features()
                    .iter()
                    .any(|f| extensions.contains(f))
            );
            let on_stack = instruction.memory_base() == iced_x86::Register::RSP;
            assert!(!on_stack || instruction.memory_displacement64() as i64 >= 0);
        }
    }
}

#[test]
fn malformed_programs_and_impossible_targets_are_refused() {
    let signature = Signature {
        parameters: Vec::new(),
        returns: Some(64),
        may_alias: Vec::new(),
    };
    let program = |bits, op, output| Program {
        inputs: Vec::new(),
        statements: vec![Statement { bits, op }],
        outputs: vec![output],
    };
    let (one, result) = (Atom::Const(1), Atom::Low(0));
    for malformed in [
        program(64, Op::NonZero(result), result),
        program(64, Op::NonZero(Atom::Input(0)), result),
        program(64, Op::Shl(one, 64), result),
        program(0, Op::NonZero(one), result),
        program(64, Op::NonZero(one), Atom::Low(1)),
        Program::default(),
    ] {
        let refusal = compile(&malformed, &signature, &Target::default());
        assert!(matches!(refusal, Err(Error::Malformed(_))), "{malformed:?}");
    }
    let reserving = |reserved: &[Register]| {
        let target = Target {
            reserved: reserved.to_vec(),
            ..Target::default()
        };
        compile(&program(64, Op::NonZero(one), result), &signature, &target)
    };
    use Register::*;
    assert!(reserving(&[R14, R15]).is_ok());
    assert!(matches!(
        reserving(&[Rdx]),
        Err(Error::ReservedRegister(Rdx))
    ));
    assert!(matches!(
        reserving(&[Rbx, Rbp, R11, R12, R13, R14, R15]),
        Err(Error::TooFewRegisters(_))
    ));
}

#[test]
fn wiping_leaves_nothing_in_scratch_registers_or_on_the_stack() {
    use iced_x86::{Decoder, InstructionInfoFactory, Mnemonic, OpAccess, OpKind, Register::RSP};
    let mut factory = InstructionInfoFactory::new();
    for seed in 0..50 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let signature = Signature {
            returns: None,
            ..random::signature(rng)
        };
        let target = Target {
            wipe: true,
            frame_pointer: false,
            ..random::target(rng)
        };
        let routine = compile(&random::program(rng, &signature, 300), &signature, &target).unwrap();
        // Registers, and stack slots as (rsp, offset), that may hold something computed.
        let mut dirty = std::collections::BTreeSet::new();
        for instruction in Decoder::new(64, &routine.code, 0) {
            let source = instruction.op1_register();
            let clean = match instruction.mnemonic() {
                Mnemonic::Pop => true,
                Mnemonic::Xor => source == instruction.op0_register(),
                Mnemonic::Mov | Mnemonic::Movq => source.is_gpr() && !dirty.contains(&(source, 0)),
                _ => false,
            };
            let used = factory.info(&instruction).used_registers().iter();
            let written =
                used.filter(|used| !matches!(used.access(), OpAccess::Read | OpAccess::CondRead));
            let registers = written
                .map(|used| used.register().full_register())
                .filter(|&r| r != RSP);
            let spill =
                instruction.op0_kind() == OpKind::Memory && instruction.memory_base() == RSP;
            let slot = spill.then(|| (RSP, instruction.memory_displacement64()));
            for place in registers.map(|register| (register, 0)).chain(slot) {
                if clean {
                    dirty.remove(&place)
                } else {
                    dirty.insert(place)
                };
            }
        }
        assert!(dirty.is_empty(), "seed {seed}: {dirty:?}");
    }
}
