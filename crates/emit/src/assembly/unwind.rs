//! Unwind directives, read off the instructions that move the stack pointer or save a register.
//!
//! Generated procedures have one prologue, one epilogue and no path that skips either, so the
//! frame at an instruction follows from the instructions above it.

use iced_x86::{Instruction, Mnemonic, OpKind, Register};
use x86::Abi;

use super::Line;

/// What is known of a procedure's frame so far.
pub(super) struct Frame {
    abi: Abi,
    /// Each preserved register that was saved, and its offset from the stack pointer at entry.
    saved: Vec<(Register, i64)>,
    /// How far the stack pointer lies below its value at entry.
    depth: i64,
}

impl Frame {
    /// The directives that follow each line of a procedure.
    pub(super) fn describe(procedure: &[Line], abi: Abi) -> Vec<Vec<String>> {
        let mut frame = Frame {
            abi,
            saved: Vec::new(),
            depth: 0,
        };
        let instructions = procedure.iter().map(|line| &line.instruction);
        let mut notes: Vec<_> = instructions.map(|i| frame.step(i)).collect();
        let in_prologue = |notes: &Vec<String>| notes.iter().any(|note| note.contains("SEH"));
        let last = notes.iter().rposition(in_prologue).unwrap_or(0);
        notes[last].push("SEH(.seh_endprologue)".into());
        notes
    }

    fn step(&mut self, instruction: &Instruction) -> Vec<String> {
        let (first, second) = (instruction.op0_register(), instruction.op1_register());
        let on_stack = instruction.memory_base() == Register::RSP;
        let offset = instruction.memory_displacement64() as i64;
        let immediate = || instruction.try_immediate(1).map_or(0, |value| value as i64);
        match instruction.mnemonic() {
            Mnemonic::Push if self.is_unsaved(first) => {
                self.depth += 8;
                self.saved.push((first, -self.depth));
                let name = name(first);
                vec![
                    "CFI(.cfi_adjust_cfa_offset 8)".into(),
                    format!("CFI(.cfi_rel_offset {name}, 0) SEH(.seh_pushreg {name})"),
                ]
            }
            Mnemonic::Push => self.grow(8),
            Mnemonic::Pop => [self.restore(first, 0), self.grow(-8)].concat(),
            Mnemonic::Sub if first == Register::RSP => self.grow(immediate()),
            Mnemonic::Add if first == Register::RSP => self.grow(-immediate()),
            Mnemonic::Lea if first == Register::RSP && on_stack => self.grow(-offset),
            Mnemonic::Mov | Mnemonic::Movaps | Mnemonic::Movups | Mnemonic::Movdqu if on_stack => {
                if instruction.op0_kind() == OpKind::Memory {
                    self.save(second, offset)
                } else {
                    self.restore(first, offset)
                }
            }
            _ => Vec::new(),
        }
    }

    fn is_unsaved(&self, register: Register) -> bool {
        use Register::*;
        let preserved = match register {
            RBX | RBP | R12 | R13 | R14 | R15 => true,
            RSI | RDI => self.abi == Abi::Win64,
            _ => self.abi == Abi::Win64 && (XMM6..=XMM15).contains(&register),
        };
        preserved && self.saved.iter().all(|&(saved, _)| saved != register)
    }

    fn grow(&mut self, bytes: i64) -> Vec<String> {
        self.depth += bytes;
        let mut note = format!("CFI(.cfi_adjust_cfa_offset {bytes})");
        if bytes > 0 {
            note += &format!(" SEH(.seh_stackalloc {bytes})");
        }
        vec![note]
    }

    fn save(&mut self, register: Register, offset: i64) -> Vec<String> {
        if !self.is_unsaved(register) {
            return Vec::new();
        }
        self.saved.push((register, offset - self.depth));
        let name = name(register);
        let kind = if register.is_xmm() { "xmm" } else { "reg" };
        vec![format!(
            "CFI(.cfi_rel_offset {name}, {offset}) SEH(.seh_save{kind} {name}, {offset})"
        )]
    }

    fn restore(&self, register: Register, offset: i64) -> Vec<String> {
        let was_saved = self.saved.contains(&(register, offset - self.depth));
        let note = was_saved.then(|| format!("CFI(.cfi_restore {})", name(register)));
        note.into_iter().collect()
    }
}

fn name(register: Register) -> String {
    format!("%{register:?}").to_lowercase()
}
