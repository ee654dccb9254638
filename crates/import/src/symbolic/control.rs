//! Runs a function's blocks.
//!
//! A branch on a known condition is followed, which unrolls loops. At a branch on an unknown one,
//! both sides are run up to the block where they meet again, and every local and byte in which
//! they differ becomes a selection. Meeting the same branch again before then means a loop whose
//! count is unknown.

use std::collections::{BTreeMap, BTreeSet};

use ir::Atom;
use llvm::{Function, Label, Op, Type};

use super::memory::{Byte, Object, Owner, follows};
use super::{Frame, Machine, Result, Value};

const MAX_CALL_DEPTH: usize = 200;
const MAX_OPEN_BRANCHES: usize = 200;

/// What one side of a branch left behind.
struct Side {
    locals: BTreeMap<usize, Value>,
    bytes: BTreeMap<(u32, usize), Byte>,
    certain: Vec<usize>,
}

impl<'a> Machine<'a> {
    /// Runs a function that has a body, and returns its result.
    pub fn run(&mut self, function: &'a Function, arguments: Vec<Value>) -> Result<Option<Value>> {
        if self
            .callers
            .iter()
            .any(|frame| std::ptr::eq(frame.function, function))
            || std::ptr::eq(self.frame.function, function) && !self.frame.locals.is_empty()
        {
            return Err(self.unsupported(format!("recursion, through `{}`", function.name)));
        }
        if self.callers.len() > MAX_CALL_DEPTH {
            return Err(self.unsupported(format!("calls nested more than {MAX_CALL_DEPTH} deep")));
        }
        self.spend(function.locals.len() as u64 / 8)?;
        let mut locals: Vec<_> = arguments.into_iter().map(Some).collect();
        // The result is kept as one more local.
        locals.resize(function.locals.len() + 1, None);
        let (here, caller) = (
            self.here,
            std::mem::replace(
                &mut self.frame,
                Frame {
                    locals,
                    ..Frame::new(function)
                },
            ),
        );
        self.callers.push(caller);
        self.run_blocks(Some(Label(0)), None)?;
        let caller = self.callers.pop().expect("the caller was pushed above");
        let mut frame = std::mem::replace(&mut self.frame, caller);
        for object in frame.variables {
            self.memory.objects[object as usize] = Object {
                owner: Owner::Nothing,
                bytes: Vec::new(),
            };
        }
        self.here = here;
        Ok(frame.locals.pop().flatten())
    }

    fn set(&mut self, local: usize, value: Value) {
        let old = self.frame.locals[local].replace(value);
        if !self.open_branches.is_empty() {
            self.frame.journal.push((local, old));
        }
    }

    /// Runs from the start of `next` until control is at `stop`. `None` is the function's end.
    fn run_blocks(&mut self, mut next: Option<Label>, stop: Option<Label>) -> Result<()> {
        let function = self.frame.function;
        while let Some(label) = next.filter(|_| next != stop) {
            for instruction in &function.blocks[label.0 as usize].instructions {
                self.here = &instruction.location;
                self.spend(1)?;
                next = match &instruction.op {
                    Op::Phi(_) => continue,
                    Op::Return(value) => {
                        if let Some(value) = value {
                            let value = self.operand(value)?;
                            self.set(function.locals.len(), value);
                        }
                        None
                    }
                    Op::Jump(target) => Some(self.enter(label, *target)?),
                    Op::Branch {
                        condition,
                        if_true,
                        if_false,
                    } => match self.integer(condition)?.words[0] {
                        Atom::Const(0) => Some(self.enter(label, *if_false)?),
                        Atom::Const(_) => Some(self.enter(label, *if_true)?),
                        bit => self.both_sides(bit, label, [*if_true, *if_false])?,
                    },
                    Op::Switch {
                        value,
                        default,
                        cases,
                    } => {
                        let known = self
                            .integer(value)?
                            .known()
                            .ok_or_else(|| self.general("a switch on a run-time value"))?;
                        self.spend(cases.len() as u64)?;
                        Some(
                            self.enter(
                                label,
                                cases
                                    .iter()
                                    .find(|case| case.0 == known)
                                    .map_or(*default, |case| case.1),
                            )?,
                        )
                    }
                    Op::Unreachable => return Err(self.undefined("control reaches `unreachable`")),
                    op => {
                        let value = self.evaluate(op, &instruction.ty)?;
                        if let (Some(local), Some(value)) = (instruction.result, value) {
                            self.set(local.0 as usize, value);
                        }
                        continue;
                    }
                };
            }
        }
        Ok(())
    }

    /// Sets the phis of `to`, all at once.
    fn enter(&mut self, from: Label, to: Label) -> Result<Label> {
        let mut values = Vec::new();
        for instruction in &self.frame.function.blocks[to.0 as usize].instructions {
            let (Op::Phi(incoming), Some(local)) = (&instruction.op, instruction.result) else {
                break;
            };
            self.spend(incoming.len() as u64)?;
            let edge = incoming
                .iter()
                .find(|edge| edge.1 == from)
                .ok_or_else(|| self.malformed("a phi has no value for this edge"))?;
            values.push((local, self.operand(&edge.0)?));
        }
        values
            .into_iter()
            .for_each(|(local, value)| self.set(local.0 as usize, value));
        Ok(to)
    }

    fn both_sides(&mut self, bit: Atom, from: Label, targets: [Label; 2]) -> Result<Option<Label>> {
        let (function, here, branch) = (self.frame.function, self.here, (self.callers.len(), from));
        if self.open_branches.contains(&branch) {
            return Err(self.general("a loop whose count depends on an argument"));
        }
        if self.open_branches.len() > MAX_OPEN_BRANCHES {
            return Err(self.general(format!(
                "branches nested more than {MAX_OPEN_BRANCHES} deep"
            )));
        }
        let meeting = self
            .meetings
            .entry(&function.name)
            .or_insert_with(|| super::meeting::points(function))[from.0 as usize];
        self.open_branches.push(branch);
        let (taken, other) = (
            self.side(from, targets[0], meeting)?,
            self.side(from, targets[1], meeting)?,
        );
        self.open_branches.pop();
        self.here = here;
        for (usage, (a, b)) in self
            .memory
            .usage
            .iter_mut()
            .zip(taken.certain.iter().zip(&other.certain))
        {
            usage.certain = *a.min(b);
        }
        self.merge_locals(bit, &taken, &other)?;
        self.merge_bytes(bit, &taken, &other)?;
        Ok(meeting)
    }

    /// Runs one side of a branch, and undoes it.
    fn side(&mut self, from: Label, target: Label, meeting: Option<Label>) -> Result<Side> {
        let (locals_mark, bytes_mark) = (self.frame.journal.len(), self.memory.journal.len());
        let mut side = Side {
            locals: BTreeMap::new(),
            bytes: BTreeMap::new(),
            certain: self
                .memory
                .usage
                .iter()
                .map(|usage| usage.certain)
                .collect(),
        };
        self.enter(from, target)?;
        self.run_blocks(Some(target), meeting)?;
        for (local, old) in self.frame.journal.drain(locals_mark..).rev() {
            if let Some(value) = std::mem::replace(&mut self.frame.locals[local], old) {
                side.locals.entry(local).or_insert(value);
            }
        }
        for (object, offset, old) in self.memory.journal.drain(bytes_mark..).rev() {
            if let Some(byte) = self.memory.objects[object as usize].bytes.get_mut(offset) {
                side.bytes
                    .entry((object, offset))
                    .or_insert(std::mem::replace(byte, old));
            }
        }
        for (usage, certain) in self.memory.usage.iter_mut().zip(&mut side.certain) {
            std::mem::swap(&mut usage.certain, certain);
        }
        self.spend((side.locals.len() + side.bytes.len() / 8) as u64)?;
        Ok(side)
    }

    fn merge_locals(&mut self, bit: Atom, taken: &Side, other: &Side) -> Result<()> {
        for local in taken
            .locals
            .keys()
            .chain(other.locals.keys())
            .copied()
            .collect::<BTreeSet<_>>()
        {
            let [a, b] = [taken, other].map(|side| {
                side.locals
                    .get(&local)
                    .or(self.frame.locals[local].as_ref())
                    .cloned()
            });
            let value = match (a, b) {
                (Some(a), Some(b)) => self.choose(bit, a, b),
                (Some(value), None) | (None, Some(value)) => value,
                (None, None) => continue,
            };
            self.set(local, value);
        }
        Ok(())
    }

    fn merge_bytes(&mut self, bit: Atom, taken: &Side, other: &Side) -> Result<()> {
        let places: BTreeSet<_> = taken
            .bytes
            .keys()
            .chain(other.bytes.keys())
            .copied()
            .collect();
        let both = |place: (u32, usize)| {
            let before = self.memory.objects[place.0 as usize].bytes[place.1];
            (
                place,
                [taken, other].map(|side| side.bytes.get(&place).copied().unwrap_or(before)),
            )
        };
        let changed: Vec<_> = places.into_iter().map(both).collect();
        let runs = changed.chunk_by(|(p, a), (q, b)| {
            (p.0, p.1 + 1) == *q && follows(a[0], b[0]) && follows(a[1], b[1])
        });
        for run in runs.flat_map(|run| run.chunks(8)) {
            let ty = Type::Int(8 * run.len() as u32);
            let [mut bytes, others] =
                [0, 1].map(|side| run.iter().map(|(_, both)| both[side]).collect::<Vec<_>>());
            if bytes != others {
                let (a, b) = (self.decode(&bytes, &ty)?, self.decode(&others, &ty)?);
                let value = self.choose(bit, a, b);
                self.encode(&value, &ty, &mut bytes)?;
            }
            self.overwrite(run[0].0.0, run[0].0.1, &bytes);
        }
        Ok(())
    }
}
