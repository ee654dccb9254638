//! A routine's disassembly, with labels in place of addresses.

use std::collections::{BTreeMap, BTreeSet};

use iced_x86::{
    Decoder, DecoderOptions, Formatter, GasFormatter, Instruction, MemorySizeOptions,
    NasmFormatter, OpKind, SymbolResolver, SymbolResult,
};
use x86::Routine;

/// An assembler's dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// AT&T, for the GNU assembler, Clang and Rust's `att_syntax`.
    Att,
    /// NASM.
    Nasm,
}

/// Bytes that no source text reproduces.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the instruction at offset {0:#x} is invalid, or refers to neither an instruction nor a constant"
)]
pub struct Unprintable(pub u64);

/// One instruction.
#[derive(Clone, Debug)]
pub struct Line {
    /// The label that calls use, if this starts a procedure.
    pub procedure: Option<String>,
    /// The label that jumps use, if any lands here.
    pub label: Option<String>,
    /// The instruction.
    pub instruction: Instruction,
    /// Its source text.
    pub text: String,
}

/// A routine's instructions as source text.
#[derive(Clone, Debug)]
pub struct Listing {
    /// The instructions, in order.
    pub lines: Vec<Line>,
    /// The label that the text expects on the routine's constants.
    pub constants: String,
}

impl Listing {
    /// Disassembles a routine. Its named labels start with `prefix`.
    pub fn of(routine: &Routine, syntax: Syntax, prefix: &str) -> Result<Listing, Unprintable> {
        let instructions = decode(routine)?;
        let targets = |calls: bool| -> BTreeSet<u64> {
            let branches = instructions.iter().filter(|i| is_branch(i));
            let wanted = branches.filter(|i| i.is_call_near() == calls);
            wanted.map(Instruction::near_branch_target).collect()
        };
        let named = |offset: u64, kind| (offset, format!("{prefix}_{kind}{offset:x}"));
        let procedures = targets(true).into_iter().map(|offset| named(offset, "p"));
        // Mach-O takes a named label for the start of a function; a numbered one is local anywhere.
        let labels = targets(false)
            .into_iter()
            .zip(2..)
            .map(|(offset, number)| match syntax {
                Syntax::Att => (offset, format!("2{number}")),
                Syntax::Nasm => named(offset, "l"),
            });
        let names = Names {
            syntax,
            procedures: procedures.collect(),
            labels: labels.collect(),
            constants: format!("{prefix}_constants"),
            constants_offset: routine.constants_offset() as u64,
        };
        let mut formatter = names.formatter();
        let lines = instructions.iter().map(|instruction| {
            let mut text = String::new();
            formatter.format(instruction, &mut text);
            Line {
                procedure: names.procedures.get(&instruction.ip()).cloned(),
                label: names.labels.get(&instruction.ip()).cloned(),
                instruction: *instruction,
                text,
            }
        });
        Ok(Listing {
            lines: lines.collect(),
            constants: names.constants,
        })
    }

    /// The labels and instructions, a line each.
    pub fn text(&self) -> impl Iterator<Item = String> {
        self.lines.iter().flat_map(|line| {
            let labels = line.procedure.iter().chain(&line.label);
            let labels = labels.map(|label| format!("{label}:"));
            labels.chain([format!("\t{}", line.text)])
        })
    }

    /// The entry point's lines, then those of each procedure that is called.
    pub fn procedures(&self) -> impl Iterator<Item = &[Line]> {
        self.lines.chunk_by(|_, next| next.procedure.is_none())
    }
}

fn is_branch(instruction: &Instruction) -> bool {
    instruction.op0_kind() == OpKind::NearBranch64
}

/// The instructions, provided that every address in them can be written as a label.
fn decode(routine: &Routine) -> Result<Vec<Instruction>, Unprintable> {
    let decoder = Decoder::new(64, &routine.code, DecoderOptions::NONE);
    let instructions: Vec<_> = decoder.into_iter().collect();
    let starts: BTreeSet<_> = instructions.iter().map(Instruction::ip).collect();
    let first_constant = routine.constants_offset() as u64;
    let constants = first_constant..first_constant + 8 * routine.constants.len() as u64;
    let printable = |i: &Instruction| {
        let target = i.near_branch_target();
        !i.is_invalid()
            && (!is_branch(i) || starts.contains(&target) && !(i.is_call_near() && target == 0))
            && (!i.is_ip_rel_memory_operand() || constants.contains(&i.ip_rel_memory_address()))
    };
    match instructions.iter().find(|i| !printable(i)) {
        Some(instruction) => Err(Unprintable(instruction.ip())),
        None => Ok(instructions),
    }
}

#[derive(Clone)]
struct Names {
    syntax: Syntax,
    procedures: BTreeMap<u64, String>,
    labels: BTreeMap<u64, String>,
    constants: String,
    constants_offset: u64,
}

impl Names {
    fn formatter(&self) -> Box<dyn Formatter> {
        let resolver: Option<Box<dyn SymbolResolver>> = Some(Box::new(self.clone()));
        let mut formatter: Box<dyn Formatter> = match self.syntax {
            Syntax::Att => Box::new(GasFormatter::with_options(resolver, None)),
            Syntax::Nasm => Box::new(NasmFormatter::with_options(resolver, None)),
        };
        let options = formatter.options_mut();
        options.set_space_after_operand_separator(true);
        options.set_hex_prefix("0x");
        options.set_hex_suffix("");
        options.set_uppercase_hex(false);
        options.set_show_branch_size(false);
        options.set_memory_size_options(MemorySizeOptions::Default);
        options.set_rip_relative_addresses(self.syntax == Syntax::Att);
        formatter
    }
}

impl SymbolResolver for Names {
    fn symbol(
        &mut self,
        instruction: &Instruction,
        _operand: u32,
        instruction_operand: Option<u32>,
        address: u64,
        _address_size: u32,
    ) -> Option<SymbolResult<'_>> {
        let name = match instruction.op_kind(instruction_operand?) {
            OpKind::Memory if instruction.is_ip_rel_memory_operand() => {
                return Some(SymbolResult::with_str(
                    self.constants_offset,
                    &self.constants,
                ));
            }
            OpKind::NearBranch64 if instruction.is_call_near() => self.procedures[&address].clone(),
            OpKind::NearBranch64 => {
                let direction = match self.syntax {
                    Syntax::Att if address > instruction.ip() => "f",
                    Syntax::Att => "b",
                    Syntax::Nasm => "",
                };
                format!("{}{direction}", self.labels[&address])
            }
            _ => return None,
        };
        Some(SymbolResult::with_string(address, name))
    }
}
