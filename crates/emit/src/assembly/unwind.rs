//! Unwind directives, read off the instructions that move the stack pointer or save a register.
//!
//! Generated procedures have one prologue, one epilogue and no path that skips either, so the
//! frame at an instruction follows from the instructions above it.

use std::fmt;

use iced_x86::{Instruction, Mnemonic, OpKind, Register};
use x86::Abi;

use super::Line;

/// A change to the frame. Each prints as a macro of `prelude.S`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Note {
    Push(Register),
    Grow(i64),
    Save(Register, i64),
    /// The prologue has ended.
    Body,
    Restore(Register),
    Shrink(i64),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |register: Register| format!("%{register:?}").to_lowercase();
        match *self {
            Note::Push(register) => write!(f, "UNWIND_PUSH({})", name(register)),
            Note::Grow(bytes) => write!(f, "UNWIND_GROW({bytes})"),
            Note::Save(register, offset) => {
                let kind = if register.is_xmm() { "_XMM" } else { "" };
                write!(f, "UNWIND_SAVE{kind}({}, {offset})", name(register))
            }
            Note::Body => write!(f, "UNWIND_BODY"),
            Note::Restore(register) => write!(f, "UNWIND_RESTORE({})", name(register)),
            Note::Shrink(bytes) => write!(f, "UNWIND_SHRINK({bytes})"),
        }
    }
}

/// What is known of a procedure's frame so far.
pub(super) struct Frame {
    abi: Abi,
    /// Each preserved register that was saved, and its offset from the stack pointer at entry.
    saved: Vec<(Register, i64)>,
    /// The registers that the caller has saved. Unless they are pushed, storing them is a spill.
    scratch: Vec<Register>,
    /// How far the stack pointer lies below its value at entry.
    depth: i64,
}

impl Frame {
    /// The frame at a function's entry.
    pub(super) fn new(abi: Abi) -> Frame {
        Frame {
            abi,
            saved: Vec::new(),
            scratch: Vec::new(),
            depth: 0,
        }
    }

    /// The frame at the entry of a procedure that this one calls.
    pub(super) fn of_callee(&self) -> Frame {
        Frame {
            scratch: self.saved.iter().map(|&(register, _)| register).collect(),
            ..Frame::new(self.abi)
        }
    }

    /// The notes that follow each line of a procedure.
    pub(super) fn describe(&mut self, procedure: &[Line]) -> Vec<Vec<Note>> {
        let instructions = procedure.iter().map(|line| &line.instruction);
        let mut notes: Vec<_> = instructions.map(|i| self.step(i)).collect();
        let in_prologue = |notes: &Vec<Note>| {
            matches!(notes[..], [Note::Push(_) | Note::Grow(_) | Note::Save(..)])
        };
        let last = notes.iter().rposition(in_prologue).unwrap_or(0);
        notes[last].push(Note::Body);
        notes
    }

    fn step(&mut self, instruction: &Instruction) -> Vec<Note> {
        let (first, second) = (instruction.op0_register(), instruction.op1_register());
        let on_stack = instruction.memory_base() == Register::RSP;
        let offset = instruction.memory_displacement64() as i64;
        let immediate = || instruction.try_immediate(1).map_or(0, |value| value as i64);
        match instruction.mnemonic() {
            Mnemonic::Push if self.is_unsaved(first) => {
                self.depth += 8;
                self.saved.push((first, -self.depth));
                vec![Note::Push(first)]
            }
            Mnemonic::Push => vec![self.grow(8)],
            Mnemonic::Pop => self
                .restore(first, 0)
                .into_iter()
                .chain([self.grow(-8)])
                .collect(),
            Mnemonic::Sub if first == Register::RSP => vec![self.grow(immediate())],
            Mnemonic::Add if first == Register::RSP => vec![self.grow(-immediate())],
            Mnemonic::Lea if first == Register::RSP && on_stack => vec![self.grow(-offset)],
            Mnemonic::Mov | Mnemonic::Movaps | Mnemonic::Movups | Mnemonic::Movdqu if on_stack => {
                let is_store = instruction.op0_kind() == OpKind::Memory;
                Vec::from_iter(if is_store {
                    self.save(second, offset)
                } else {
                    self.restore(first, offset)
                })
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

    fn grow(&mut self, bytes: i64) -> Note {
        self.depth += bytes;
        if bytes > 0 {
            Note::Grow(bytes)
        } else {
            Note::Shrink(-bytes)
        }
    }

    fn save(&mut self, register: Register, offset: i64) -> Option<Note> {
        (self.is_unsaved(register) && !self.scratch.contains(&register)).then(|| {
            self.saved.push((register, offset - self.depth));
            Note::Save(register, offset)
        })
    }

    fn restore(&self, register: Register, offset: i64) -> Option<Note> {
        let was_saved = self.saved.contains(&(register, offset - self.depth));
        was_saved.then_some(Note::Restore(register))
    }
}
