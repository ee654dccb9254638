//! Turns accesses of neighbouring bytes, as portable code makes them, into accesses of words.
//!
//! The word covers just the bytes that the source touches, and no access moves past a store or, if
//! it is a store, past a load. So overlapping pointers see no difference.

use rustc_hash::FxHashMap;

use super::builder::Builder;
use crate::program::{Arithmetic, Bitwise, Byte, Op, Shift, Statement, Var};

/// How many operations deep a byte is traced.
const MAX_DEPTH: usize = 12;

/// The address of each byte that was loaded since the last store.
type Loads = FxHashMap<Var, Var>;

impl Builder {
    pub fn merge_accesses(&mut self) {
        let mut merged = Vec::new();
        for index in 0..self.program.blocks.len() {
            let body = std::mem::take(&mut self.program.blocks[index].body);
            self.enter(index);
            // The stores of single bytes since the last other access, which are held back.
            let (mut loads, mut stores) = (Loads::default(), Vec::new());
            for statement in body {
                match statement {
                    Statement::Store { address, value, .. } => {
                        loads.clear();
                        if self.size(value) == 1 {
                            stores.push((address, value));
                            continue;
                        }
                        self.merge_stores(&mut stores);
                    }
                    Statement::Let(var) => match *self.program.op(var) {
                        Op::Load {
                            address, volatile, ..
                        } => {
                            self.merge_stores(&mut stores);
                            loads.extend(
                                (self.size(var) == 1 && !volatile).then_some((var, address)),
                            );
                        }
                        Op::Bitwise(Bitwise::Or, ..)
                            if !loads.is_empty() && self.size(var) <= 8 =>
                        {
                            merged.extend(self.merge_loads(var, &loads).map(|word| (var, word)));
                        }
                        _ => {}
                    },
                    Statement::Chain(_) => {}
                }
                self.push(statement);
            }
            self.merge_stores(&mut stores);
        }
        merged
            .into_iter()
            .for_each(|(var, word)| self.program.variables[var.index()].1 = Op::Resize(word));
    }

    /// An address as a constant's kind or a variable, and an offset.
    fn place(&self, address: Var) -> (Result<Op, Var>, i64) {
        match *self.program.op(address) {
            Op::Local(offset) => (Ok(Op::Local(0)), offset),
            Op::Symbol(symbol, offset) => (Ok(Op::Symbol(symbol, 0)), offset),
            Op::Arithmetic(Arithmetic::Add, base, offset) => self
                .program
                .word(offset)
                .map_or((Err(address), 0), |offset| (Err(base), offset as i64)),
            _ => (Err(address), 0),
        }
    }

    /// The byte that this one is a copy of, or `None` if it is zero.
    fn traced(&self, var: Var, at: usize, depth: usize) -> Option<Byte> {
        let of = |var, at| self.traced(var, at, depth - 1);
        match *self.program.op(var) {
            _ if at >= self.size(var) => None,
            _ if depth == 0 => Some((var, at as u8)),
            Op::Resize(a) => of(a, at),
            Op::Shift {
                kind: Shift::Left,
                value,
                bits,
                ..
            } if bits % 8 == 0 => of(value, at.checked_sub(usize::from(bits / 8))?),
            Op::Shift {
                kind: Shift::Right,
                value,
                bits,
                ..
            } if bits % 8 == 0 => of(value, at + usize::from(bits / 8)),
            Op::Bitwise(Bitwise::Or, a, b) => match (of(a, at), of(b, at)) {
                (Some(_), Some(_)) => Some((var, at as u8)),
                (a, b) => a.or(b),
            },
            _ => Some((var, at as u8)),
        }
    }

    /// The lowest of these addresses, and whether they descend, if they are neighbours in order.
    fn run_of(&self, addresses: &[Var]) -> Option<(Var, bool)> {
        let (base, first) = self.place(addresses[0]);
        let steps_by = |step: i64| {
            (0..).zip(addresses).all(|(at, &address)| {
                self.place(address) == (base.clone(), first.wrapping_add(step * at))
            })
        };
        match (steps_by(1), steps_by(-1)) {
            (true, _) => Some((addresses[0], false)),
            (_, true) => Some((addresses[addresses.len() - 1], true)),
            _ => None,
        }
    }

    fn swapped_if(&mut self, is_reversed: bool, word: Var) -> Var {
        match self.size(word) {
            _ if !is_reversed => word,
            2 => self.define(
                2,
                Op::Funnel {
                    high: word,
                    low: word,
                    bits: 8,
                },
            ),
            size => self.define(size, Op::SwapBytes(word)),
        }
    }

    /// Loads whole a word that is put together from bytes.
    fn merge_loads(&mut self, var: Var, loads: &Loads) -> Option<Var> {
        let mut bytes: Vec<_> = (0..self.size(var))
            .map(|at| self.traced(var, at, MAX_DEPTH))
            .collect();
        while bytes.pop_if(|byte| byte.is_none()).is_some() {}
        let addresses: Vec<Var> = bytes
            .into_iter()
            .map(|byte| loads.get(&byte?.0).copied())
            .collect::<Option<_>>()?;
        let size = Some(addresses.len()).filter(|size| [2, 4, 8].contains(size))?;
        let (address, is_reversed) = self.run_of(&addresses)?;
        let word = self.define(
            size,
            Op::Load {
                address,
                alignment: 1,
                volatile: false,
            },
        );
        Some(self.swapped_if(is_reversed, word))
    }

    /// Makes the stores, each an address and a byte, with one for those that hold a word's low bytes.
    fn merge_stores(&mut self, stores: &mut Vec<(Var, Var)>) {
        let mut rest = &stores[..];
        while let [first, ..] = rest {
            let (address, value) = [8, 4, 2]
                .into_iter()
                .find_map(|size| self.word_of(rest.get(..size)?))
                .unwrap_or(*first);
            self.push(Statement::Store {
                address,
                value,
                alignment: 1,
            });
            rest = &rest[self.size(value)..];
        }
        stores.clear();
    }

    fn word_of(&mut self, stores: &[(Var, Var)]) -> Option<(Var, Var)> {
        let traced = |&(address, byte): &(Var, Var)| {
            let (mut word, mut at) = (byte, 0);
            loop {
                match *self.program.op(word) {
                    Op::Resize(wider) if self.size(wider) > self.size(word) => word = wider,
                    Op::Shift {
                        kind: Shift::Right,
                        value,
                        bits,
                        ..
                    } if bits % 8 == 0 && at + usize::from(bits / 8) < self.size(word) => {
                        (word, at) = (value, at + usize::from(bits / 8));
                    }
                    _ => return (word, at, address),
                }
            }
        };
        let mut bytes: Vec<_> = stores.iter().map(traced).collect();
        bytes.sort();
        let (word, start, _) = bytes[0];
        if !(start..)
            .zip(&bytes)
            .all(|(at, byte)| (byte.0, byte.1) == (word, at))
        {
            return None;
        }
        let (address, is_reversed) =
            self.run_of(&Vec::from_iter(bytes.iter().map(|byte| byte.2)))?;
        let size = self.size(word);
        let lowered = if start == 0 {
            word
        } else {
            self.define(
                size,
                Op::Shift {
                    kind: Shift::Right,
                    lane: size as u8,
                    value: word,
                    bits: 8 * start as u8,
                },
            )
        };
        let word = self.define(bytes.len(), Op::Resize(lowered));
        Some((address, self.swapped_if(is_reversed, word)))
    }
}
