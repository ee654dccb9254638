//! The word program of the packed divsteps, spelled out from the stages that Coq proves.

use std::collections::HashMap;

use kernel::pattern::{self, Pattern};
use kernel::with_stack;

use super::Safegcd;
use crate::{Atom, FromKernel, Op, Program, Statement, ToKernel};

impl Safegcd {
    /// The length of the array that holds f and g.
    pub fn fg_length(&self) -> usize {
        5 + 2 * self.fg_words
    }

    /// Where that array holds z, and the low words of f and g.
    pub fn jump_inputs(&self) -> [usize; 3] {
        [0, 5, 5 + self.fg_words]
    }

    /// The kernel [`super::Role::JumpSteps`]. The checker accepts these statements in any order.
    pub fn jump_program(&self) -> Program {
        with_stack(|| {
            let mut spelling = Spelling::default();
            let mut stack = self.jump_inputs().map(|i| Atom::Input(i as u32)).to_vec();
            for stage in kernel::plan::stages_of(&self.to_kernel()).iter() {
                let produced = stage.produced.iter();
                let produced: Vec<Atom> =
                    produced.map(|word| spelling.atom(word, &stack)).collect();
                stack.splice(..usize::from_kernel(&stage.consumed), produced);
            }
            Program {
                inputs: vec![64; self.fg_length()],
                statements: spelling.statements,
                outputs: stack,
            }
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
