//! What the instruction table leaves open.
//!
//! An opaque row claims that all forms of an instruction compute one function of the sources that
//! the row names. So that function is taken to be one form's, run with fixed registers and zeros in
//! all the others, as its intrinsic would be.

use std::collections::BTreeMap;
use std::rc::Rc;

use flow::table::{self, ROWS, Row};
use flow::{Expr, lanes_of};
use iced_x86::{Code, CpuidFeature, Encoder, Instruction, OpKind, Register};
use kernel::target::Text;
use kernel::{Fun, Int, List};

use super::forms::{Encoding, Form};
use super::processor::{Registers, Snippet};

type Forms = BTreeMap<Form, Vec<Encoding>>;

pub fn text(bytes: &[u8]) -> Text {
    let code = flow::Code {
        bytes: bytes.to_vec(),
        ..Default::default()
    };
    flow::decode(&code, true)
}

pub fn is_in_table(bytes: &[u8]) -> bool {
    kernel::map::find_at(&text(bytes).lines, &0.into()).is_some()
}

pub fn processor_has(code: Code) -> bool {
    code.cpuid_features().iter().all(|feature| match feature {
        CpuidFeature::AES => is_x86_feature_detected!("aes"),
        CpuidFeature::SHA => is_x86_feature_detected!("sha"),
        CpuidFeature::VAES => is_x86_feature_detected!("vaes"),
        CpuidFeature::PCLMULQDQ => is_x86_feature_detected!("pclmulqdq"),
        CpuidFeature::VPCLMULQDQ => is_x86_feature_detected!("vpclmulqdq"),
        _ => true,
    })
}

pub fn assert_all_are_among(forms: &Forms) {
    for &name in ROWS.iter().flat_map(|(names, _)| *names) {
        assert!(
            forms.keys().any(|(code, _)| code.mnemonic() == name),
            "{name:?} was never run"
        );
    }
}

/// The sources of an opaque instruction, if it takes values of these sizes and this immediate.
fn sources(
    instruction: &mut Instruction,
    number: u64,
    operands: &[Vec<u8>],
) -> Option<Vec<Register>> {
    let (name, row) = table::row(instruction.mnemonic())?;
    let mut registers = Vec::new();
    let mut immediate = None;
    for index in 0..instruction.op_count() {
        if instruction.op_kind(index) == OpKind::Immediate8 {
            instruction.set_immediate8(number as u8);
            immediate = Some(number as u8);
            continue;
        }
        let old = instruction.op_register(index);
        let new = if old.is_gpr8() {
            Register::R8L + index
        } else {
            old - old.number() as u32 + (8 + index)
        };
        instruction.set_op_register(index, new);
        registers.push(new);
    }
    registers.extend((registers.len() < operands.len()).then_some(Register::XMM0));
    let registers = registers[registers.len().checked_sub(operands.len())?..].to_vec();
    let size = |i: usize| {
        if i == 1 && matches!(row, Row::Shift(..)) {
            8
        } else {
            registers[i].size()
        }
    };
    let blanks: Vec<_> = (0..registers.len())
        .map(|i| Expr::int(size(i), 0))
        .collect();
    (table::opaque_number(name, &blanks, immediate) == number).then_some(registers)
}

#[allow(unsafe_code)]
fn on_processor(candidates: &[Instruction], number: u64, operands: &[Vec<u8>]) -> Vec<u8> {
    let fitted = |&(mut instruction): &Instruction| {
        Some((sources(&mut instruction, number, operands)?, instruction))
    };
    let mut named = candidates.iter();
    let (registers, instruction) = named
        .find_map(fitted)
        .expect("each opaque row has a register form");
    let mut words = [0; 80];
    for (&register, bytes) in registers.iter().zip(operands) {
        for (lane, chunk) in lanes_of(register).unwrap().zip(bytes.chunks(8)) {
            words[usize::from(lane)] = number_of(chunk) as u64;
        }
    }
    let mut encoder = Encoder::new(64);
    encoder.encode(&instruction, 0).unwrap();
    // SAFETY: the instruction has only registers for operands, and does not branch.
    let after = unsafe { Snippet::new(&encoder.take_buffer()).run(Registers::new(words, 0)) };
    let result = lanes_of(instruction.op0_register()).unwrap();
    result
        .flat_map(|lane| after.words[usize::from(lane)].to_le_bytes())
        .collect()
}

fn number_of(bytes: &[u8]) -> u128 {
    bytes
        .iter()
        .rfold(0, |high, &byte| high << 8 | u128::from(byte))
}

fn signed_division(part: u64, [low, divisor, high]: &[Vec<u8>; 3]) -> Vec<u8> {
    let signed = |x: u128, size: usize| (x << (128 - 8 * size)) as i128 >> (128 - 8 * size);
    let size = low.len();
    let (x, y) = (
        signed(number_of(&[&low[..], high].concat()), 2 * size),
        signed(number_of(divisor), size),
    );
    let quotient = x.checked_div(y).filter(|&q| signed(q as u128, size) == q);
    let parts = quotient.map_or([0; 3], |q| [1, q, x % y]);
    parts[part as usize].to_le_bytes().to_vec()
}

pub fn opaque_rows(forms: &Forms) -> kernel::term::Rows {
    let mut by_name: BTreeMap<u64, Vec<Instruction>> = BTreeMap::new();
    for ((code, _), encodings) in forms.iter().filter(|((_, in_memory), _)| !in_memory) {
        if let Some((name, _)) = table::row(code.mnemonic()) {
            by_name
                .entry(name as u64)
                .or_default()
                .push(encodings[0].instruction);
        }
    }
    let apply = Rc::new(move |number: u64, operands: [List<Int>; 3]| -> List<Int> {
        let operands = operands.map(|bytes| {
            bytes
                .iter()
                .map(|byte| byte.to().unwrap())
                .collect::<Vec<u8>>()
        });
        let used = operands.iter().filter(|bytes| !bytes.is_empty()).count();
        let result = match number - Expr::SIGNED_DIVISION {
            part @ 0..3 => signed_division(part, &operands),
            _ => on_processor(&by_name[&(number >> 40)], number, &operands[..used]),
        };
        result.into_iter().map(Int::from).collect()
    });
    Fun::new(move |number: &Int| {
        let (apply, number) = (apply.clone(), number.to().unwrap());
        Fun::new(move |a: &List<Int>| {
            let (apply, a) = (apply.clone(), a.clone());
            Fun::new(move |b: &List<Int>| {
                let (apply, a, b) = (apply.clone(), a.clone(), b.clone());
                Fun::new(move |c: &List<Int>| apply(number, [a.clone(), b.clone(), c.clone()]))
            })
        })
    })
}
