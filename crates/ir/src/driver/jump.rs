//! The word program of the packed divsteps, spelled out from the stages that Coq proves.

use std::collections::HashMap;

use kernel::pattern::{self, Pattern};
use kernel::with_stack;

use super::{Plan, Role};
use crate::{Atom, FromKernel, Op, Program, Statement, ToKernel};

impl Plan {
    /// The kernel in this role, if the plan has it [take divsteps](Role::takes_divsteps). The
    /// checker accepts these statements in any order.
    pub fn divsteps_program(&self, role: Role) -> Option<Program> {
        with_stack(|| {
            let (stages, start) = kernel::plan::stages_of(&self.to_kernel(), &role.to_kernel())?;
            let mut spelling = Spelling::default();
            let mut stack = Vec::from_iter(start.iter().map(u32::from_kernel).map(Atom::Input));
            for stage in stages.iter() {
                let produced = stage.produced.iter();
                let produced: Vec<Atom> =
                    produced.map(|word| spelling.atom(word, &stack)).collect();
                stack.splice(..usize::from_kernel(&stage.consumed), produced);
            }
            Some(Program {
                inputs: vec![64; self.batching()?.fg_length()],
                statements: spelling.statements,
                outputs: stack,
            })
        })
    }
}

/// Statements so far, each once.
#[derive(Default)]
struct Spelling {
    statements: Vec<Statement>,
    indices: HashMap<Op, u32>,
}

impl Spelling {
    fn atom(&mut self, word: &Pattern, stack: &[Atom]) -> Atom {
        match word {
            Pattern::Given(index) => stack[usize::from_kernel(index)],
            Pattern::Fixed(constant) => Atom::Const(u64::from_kernel(constant)),
            Pattern::Formed(former, a, b, c) => {
                let [a, b, c] = [a, b, c].map(|operand| self.atom(operand, stack).to_kernel());
                let op = Op::from_kernel(&pattern::op_of(former, &a, &b, &c));
                let index = *self.indices.entry(op).or_insert_with(|| {
                    self.statements.push(Statement { bits: 64, op });
                    self.statements.len() as u32 - 1
                });
                if pattern::uses_high(former) {
                    Atom::High(index)
                } else {
                    Atom::Low(index)
                }
            }
        }
    }
}
