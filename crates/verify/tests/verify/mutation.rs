//! Accepted code is changed one instruction at a time, and each mutant is proved afresh.
//!
//! A mutant that is accepted must be harmless. That is judged on the processor, which owes
//! nothing to the model.

use iced_x86::{
    Code, Decoder, Encoder, Instruction, MemoryOperand, OpCodeOperandKind, OpKind, Register,
};
use ir::{Contract, Sampler};
use limbsmith_verify::{Failure, prove_routine};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use search::Executable;
use x86::{Abi, Reason, Routine};

use crate::generated::{Function, functions};

const MUTANTS_PER_KIND: usize = 6;
const INPUTS: usize = 2000;

fn disassemble(routine: &Routine) -> Vec<Instruction> {
    Decoder::new(64, &routine.code, 0).into_iter().collect()
}

/// Generated code has no branches, so only the references to its constants move.
fn reassemble(original: &Routine, instructions: &[Instruction]) -> Routine {
    let encode = |moved_by: usize| {
        let mut encoder = Encoder::new(64);
        let mut address = 0;
        for mut instruction in instructions.iter().copied() {
            if instruction.is_ip_rel_memory_operand() {
                let target = instruction.ip_rel_memory_address();
                instruction.set_memory_displacement64(target.wrapping_add(moved_by as u64));
            }
            address += encoder.encode(&instruction, address).unwrap() as u64;
        }
        Routine {
            code: encoder.take_buffer(),
            constants: original.constants.clone(),
        }
    };
    encode((encode(0).constants_offset()).wrapping_sub(original.constants_offset()))
}

fn drop_carry(mut instruction: Instruction, _: &mut Xoshiro256PlusPlus) -> Option<Instruction> {
    instruction.set_code(match instruction.code() {
        Code::Adc_rm64_r64 => Code::Add_rm64_r64,
        Code::Adc_rm64_imm8 => Code::Add_rm64_imm8,
        Code::Adc_r64_rm64 | Code::Adcx_r64_rm64 | Code::Adox_r64_rm64 => Code::Add_r64_rm64,
        Code::Sbb_rm64_r64 => Code::Sub_rm64_r64,
        Code::Sbb_r64_rm64 => Code::Sub_r64_rm64,
        Code::Sbb_rm64_imm8 => Code::Sub_rm64_imm8,
        _ => return None,
    });
    Some(instruction)
}

fn swap_register(
    mut instruction: Instruction,
    rng: &mut Xoshiro256PlusPlus,
) -> Option<Instruction> {
    use Register::{R8, R9, R10, R11, RAX, RCX, RDX};
    let operands = 0..instruction.op_count();
    let operands: Vec<_> = operands
        .filter(|&i| instruction.op_register(i).is_gpr64())
        .collect();
    let &operand = operands.choose(rng)?;
    let &other = [RAX, RCX, RDX, R8, R9, R10, R11].choose(rng)?;
    let differs = other != instruction.op_register(operand);
    let is_free = instruction.code().op_code().op_kind(operand) != OpCodeOperandKind::rax;
    instruction.set_op_register(operand, other);
    (differs && is_free).then_some(instruction)
}

/// Changes an immediate, or which word a memory operand means.
fn change_number(mut instruction: Instruction, _: &mut Xoshiro256PlusPlus) -> Option<Instruction> {
    let last = instruction.op_count().checked_sub(1)?;
    if instruction.op_kinds().any(|kind| kind == OpKind::Memory) {
        instruction.set_memory_displacement64(instruction.memory_displacement64() ^ 8);
        instruction.set_memory_displ_size(8);
    } else {
        let changed = instruction.try_immediate(last).ok().filter(|&n| n != 1)? ^ 2;
        instruction.set_immediate_u64(last, changed);
    }
    Some(instruction)
}

fn mutants(routine: &Routine, rng: &mut Xoshiro256PlusPlus) -> Vec<Routine> {
    let original = disassemble(routine);
    let mut mutants = Vec::new();
    for mutate in [drop_carry, swap_register, change_number] {
        let mut places: Vec<_> = (0..original.len()).collect();
        places.shuffle(rng);
        let mutant = |place: usize| {
            let mut instructions = original.clone();
            instructions[place] = mutate(original[place], rng)?;
            Some(reassemble(routine, &instructions))
        };
        mutants.extend(places.into_iter().filter_map(mutant).take(MUTANTS_PER_KIND));
    }
    for index in (0..routine.constants.len()).take(MUTANTS_PER_KIND) {
        let mut mutant = routine.clone();
        mutant.constants[index] ^= 1 << rng.random_range(0..64);
        mutants.push(mutant);
    }
    mutants
}

fn assert_harmless(function: &Function, mutant: &Routine, rng: &mut impl Rng) {
    let contract = Contract::of(&function.representation, function.operation);
    let sampler = Sampler::new(&contract);
    let [original, mutant] =
        [&function.routine, mutant].map(|routine| Executable::new(routine, Abi::Sysv).unwrap());
    for _ in 0..INPUTS {
        let inputs = sampler.sample(rng).unwrap();
        let [expected, actual] = [&original, &mutant].map(|f| f.call(&contract.signature, &inputs));
        // A representation with slack has several right answers.
        assert!(
            actual == expected || contract.ensures.holds(&inputs, &actual),
            "an accepted mutant of {} is wrong on {inputs:x?}",
            function.name
        );
    }
}

#[test]
fn no_wrong_mutant_is_accepted() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let (mut accepted, mut refused) = (0, 0);
    for function in functions().iter().filter(|function| function.runs_here) {
        for mutant in mutants(&function.routine, &mut rng) {
            if prove_routine(&mutant, Abi::Sysv, function.claim()).is_ok() {
                assert_harmless(function, &mutant, &mut rng);
                accepted += 1;
            } else {
                refused += 1;
            }
        }
    }
    println!("{accepted} mutants accepted, {refused} refused");
    assert!(refused > 4 * accepted, "the mutations change too little");
}

/// The reason for refusing the function with an instruction added, first or before its return.
fn refusal_with(function: &Function, extra: Instruction, first: bool) -> Reason {
    let mut instructions = disassemble(&function.routine);
    instructions.insert(if first { 0 } else { instructions.len() - 1 }, extra);
    let mutant = reassemble(&function.routine, &instructions);
    match prove_routine(&mutant, Abi::Sysv, function.claim()) {
        Err(Failure::Refused(refusal)) => refusal.reason,
        other => panic!("{}: {other:?}", function.name),
    }
}

#[test]
fn a_write_past_the_first_argument_is_refused() {
    for function in functions() {
        let beyond = MemoryOperand::with_base_displ(Register::RDI, 64);
        let store = Instruction::with2(Code::Mov_rm8_imm8, beyond, 0).unwrap();
        let reason = refusal_with(function, store, true);
        assert!(matches!(reason, Reason::OutOfBounds { writes: true, .. }));
    }
}

#[test]
fn a_clobbered_register_is_refused() {
    use Register::{R12, R13, R14, R15, RBP, RBX};
    for (function, &register) in functions()
        .iter()
        .zip([RBX, RBP, R12, R13, R14, R15].iter().cycle())
    {
        let clobber = Instruction::with1(Code::Not_rm64, register).unwrap();
        let lost = x86::Register(register.number() as u8);
        assert_eq!(
            refusal_with(function, clobber, false),
            Reason::Clobbers(lost)
        );
    }
}
