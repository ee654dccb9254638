//! The Coq model against the processor, one instruction at a time.
//!
//! Both start from the same carry-heavy registers, flags and memory. They must then agree on
//! every register, on memory, on the branch, and on each flag that the model calls defined.

mod forms;
mod processor;
mod rows;

use iced_x86::{Code, Mnemonic, OpCodeOperandKind, Register};
use ir::edge_word;
use kernel::micro::{self, Outcome};
use kernel::state::{self, Flag, Mapping, Process, State};
use kernel::{Int, List, step, table};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use forms::{Encoding, has_memory_operand};
use processor::{BRANCH_DISTANCE, Registers, Snippet};

const STATES_PER_ENCODING: usize = 4;
const BUFFER_WORDS: usize = 12;
const FLAG_BITS: [(Flag, u32); 5] = [
    (Flag::CF, 0),
    (Flag::PF, 2),
    (Flag::ZF, 6),
    (Flag::SF, 7),
    (Flag::OF, 11),
];

/// The machine of `Machine/Step.v`, or its extension by the instruction table in `Flow/Target.v`.
#[derive(Clone, Copy, PartialEq)]
enum Machine {
    Base,
    Extended,
}

/// One step of a model.
type Step<'a> = &'a dyn Fn(&Process, &State) -> Outcome<State>;

#[repr(C, align(32))]
struct Buffer([u64; BUFFER_WORDS]);

/// A word that is often a small count, or at the edge of a narrower operand.
fn word(rng: &mut impl Rng) -> u64 {
    let full = edge_word(rng, u64::MAX);
    match rng.random_range(0..8) {
        0 => rng.random_range(0..3),
        1 => rng.random_range(0..70) + 256 * rng.random_range(0..70),
        2 => full.rotate_right(8 << rng.random_range(0..3)),
        3 => rng.random(),
        _ => full,
    }
}

/// Points the registers that address memory into the buffer. Says whether there are any.
fn aim(encoding: &Encoding, words: &mut [u64; 80], buffer: u64, rng: &mut impl Rng) -> bool {
    let instruction = &encoding.instruction;
    // A call must find a whole word of the buffer, which is its target.
    let skew = u64::from(!instruction.is_call_near_indirect());
    let mut inside = || buffer + 32 + rng.random_range(0..16) * rng.random_range(0..=skew);
    let mut set = |register: Register, value| words[register.number()] = value;
    if instruction.is_stack_instruction() {
        set(Register::RSP, inside());
        set(Register::RBP, inside());
    }
    if instruction.is_string_instruction() {
        set(Register::RSI, inside());
        set(Register::RDI, inside());
        set(Register::RCX, inside() % 4);
    }
    if instruction.mnemonic() == Mnemonic::Idiv {
        set(Register::RDX, 0u64.wrapping_sub(inside() % 2));
    }
    if has_memory_operand(instruction) {
        let index = match instruction.memory_index() {
            Register::None => 0,
            index => words[index.full_register().number()],
        };
        let scaled = index.wrapping_mul(instruction.memory_index_scale().into());
        let offset = scaled.wrapping_add(instruction.memory_displacement64());
        words[instruction.memory_base().number()] = inside().wrapping_sub(offset);
    }
    instruction.is_stack_instruction()
        || instruction.is_string_instruction()
        || has_memory_operand(instruction)
}

fn model_state(rip: u64, registers: &Registers, memory: &[(u64, u64)]) -> State {
    let mut start = State {
        rip: rip.into(),
        registers: table::table_of(&registers.words.iter().map(|&w| w.into()).collect()),
        flags: table::empty_table(),
        memory: table::empty_table(),
        trace: List::default(),
    };
    for (flag, bit) in FLAG_BITS {
        start = micro::set_flag(&start, &flag, &Some((registers.rflags >> bit & 1).into()));
    }
    for &(address, word) in memory {
        start.memory = state::store(&start.memory, &address.into(), &8.into(), &word.into());
    }
    start
}

/// Steps until the instruction is left. `None` is a fault, where the model claims nothing.
fn execute(step: Step, process: &Process, mut state: State) -> Option<State> {
    while state.rip == process.code_origin {
        match step(process, &state) {
            Outcome::Continue(next) => state = next,
            Outcome::Faulted(_) => return None,
        }
    }
    Some(state)
}

/// Compares one run, and says whether there was one.
#[allow(unsafe_code)]
fn compare(step: Step, encoding: &Encoding, snippet: &Snippet, rng: &mut impl Rng) -> bool {
    let mut buffer = Buffer(std::array::from_fn(|_| word(rng)));
    let start = buffer.0.as_mut_ptr().expose_provenance() as u64;
    let mut words = std::array::from_fn(|_| word(rng));
    let uses_memory = aim(encoding, &mut words, start, rng);
    let fall_through = snippet.address() + encoding.bytes.len() as u64;
    let target = fall_through + u64::from(BRANCH_DISTANCE);
    if encoding.instruction.mnemonic() == Mnemonic::Ret {
        words[Register::RSP.number()] = start;
        buffer.0[0] = target;
    }
    if encoding.instruction.is_call_near_indirect() {
        match encoding.instruction.op0_register() {
            Register::None => buffer.0.fill(target),
            register => words[register.number()] = target,
        }
    }
    let rflags = FLAG_BITS.map(|(_, bit)| rng.random_range(0..2) << bit);
    let before = Registers::new(words, rflags.iter().sum());
    let cells = (start..).step_by(8).zip(buffer.0);
    let cells: Vec<_> = cells.filter(|_| uses_memory).collect();
    let mapping = Mapping {
        mapping_start: start.into(),
        mapping_size: (8 * cells.len()).into(),
        mapping_writable: true,
    };
    let process = Process {
        image_of: encoding.decoded.to_kernel(),
        code_origin: snippet.address().into(),
        data_origins: List::default(),
        mappings: [mapping].into_iter().collect(),
    };
    let Some(model) = execute(
        step,
        &process,
        model_state(snippet.address(), &before, &cells),
    ) else {
        return false;
    };
    // SAFETY: `aim` put every access inside the buffer, and the model has just confirmed it.
    let real = unsafe { snippet.run(before) };

    let context = || {
        let text = encoding.decoded.text_at(0).unwrap();
        let general = &before.words[..16];
        format!("`{text}` {:02x?} from {general:x?}", encoding.bytes)
    };
    let rip = [fall_through, target][usize::from(real.took_branch())];
    assert_eq!(model.rip, Int::from(rip), "rip after {}", context());
    for (number, &word) in real.words.iter().enumerate() {
        let modelled = state::register(&model, &number.into());
        assert_eq!(modelled, word.into(), "register {number}, {}", context());
    }
    for (flag, bit) in FLAG_BITS {
        if let Some(modelled) = state::flag_value(&model, &flag) {
            let real = Int::from(real.rflags >> bit & 1);
            assert_eq!(modelled, real, "{flag:?} after {}", context());
        }
    }
    for (&(address, _), word) in cells.iter().zip(std::hint::black_box(&mut buffer).0) {
        let modelled = state::load(&model.memory, &address.into(), &8.into());
        assert_eq!(modelled, word.into(), "memory after {}", context());
    }
    true
}

fn cosimulate(machine: Machine, seed: u64, states: usize) {
    let has_all = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("adx")
        && is_x86_feature_detected!("movbe");
    if !has_all {
        return eprintln!("skipped: the processor lacks AVX2, BMI2, ADX or MOVBE");
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let forms = forms::encodings(machine, &mut rng);
    let opaque = rows::opaque_rows(&forms);
    let mut runs = 0;
    let mut never_run = Vec::new();
    for (form, encodings) in &forms {
        let runs_before = runs;
        if !rows::processor_has(form.0) {
            continue;
        }
        for encoding in encodings {
            let snippet = Snippet::new(&encoding.bytes);
            let text = rows::text(&encoding.bytes);
            let step = |process: &Process, state: &State| match machine {
                Machine::Base => step::step(process, state),
                Machine::Extended => kernel::target::advance(&opaque, process, &text, state),
            };
            let compared = (0..states).filter(|_| compare(&step, encoding, &snippet, &mut rng));
            runs += compared.count();
        }
        never_run.extend((runs == runs_before).then_some(*form));
    }
    println!("{} forms, {runs} runs", forms.len());
    never_run.retain(|&(code, in_memory)| !is_left_out(code, in_memory));
    assert_eq!(never_run, [], "forms on which the model always faulted");
    if machine == Machine::Extended {
        rows::assert_all_are_among(&forms);
    }
    assert!(forms.len() > 1300, "the decoder has lost instructions");
}

/// Forms that the model has for few operands or none: bit strings, and rcl and rcr by a count.
fn is_left_out(code: Code, in_memory: bool) -> bool {
    let by_immediate = code.op_code().op1_kind() == OpCodeOperandKind::imm8;
    match code.mnemonic() {
        Mnemonic::Bt | Mnemonic::Bts | Mnemonic::Btr | Mnemonic::Btc => in_memory && !by_immediate,
        Mnemonic::Rcl | Mnemonic::Rcr => by_immediate,
        _ => false,
    }
}

#[test]
fn every_form_agrees_with_the_processor() {
    cosimulate(Machine::Base, 1, STATES_PER_ENCODING);
}

#[test]
fn every_form_in_the_table_agrees_with_the_processor() {
    cosimulate(Machine::Extended, 1, STATES_PER_ENCODING / 2);
}

#[test]
#[ignore = "takes minutes"]
fn every_form_agrees_on_many_states() {
    for machine in [Machine::Base, Machine::Extended] {
        (2..6).for_each(|seed| cosimulate(machine, seed, 10 * STATES_PER_ENCODING));
    }
}
