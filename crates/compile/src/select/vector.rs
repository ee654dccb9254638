//! Instructions on vector registers.

use iced_x86::Mnemonic::{self, *};
use itertools::Itertools;

use super::Selector;
use super::shuffle::{Plan, Want};
use crate::features::Feature;
use crate::machine::Operand::{Immediate, Read, Write};
use crate::machine::{Home, Instruction, Operand, Size, Value, XMM0};
use crate::program::{Bitwise, Op, Shift, Var};

/// The rows whose two sources the validator lets change places.
const COMMUTING: [Mnemonic; 16] = [
    Pand, Por, Pxor, Paddb, Paddw, Paddd, Paddq, Pmullw, Pmulld, Pmuludq, Pmulhw, Pmulhuw, Pcmpeqb,
    Pcmpeqw, Pcmpeqd, Pcmpeqq,
];

/// What is wanted of each byte, with variables for sources.
type Request = Vec<Want<Var>>;

impl Selector<'_> {
    /// The mnemonic in the function's encoding.
    pub fn encoded(&self, legacy: Mnemonic) -> Mnemonic {
        self.forms
            .vex(legacy)
            .filter(|_| self.selected.function.vex)
            .unwrap_or(legacy)
    }

    /// An instruction with these sources, in whichever form it has for them.
    pub fn row(
        &mut self,
        legacy: Mnemonic,
        size: Size,
        sources: &[Operand],
        immediate: Option<u8>,
    ) -> Value {
        let mnemonic = self.encoded(legacy);
        let operands: Vec<_> = sources
            .iter()
            .copied()
            .chain(immediate.map(|byte| Immediate(byte.into())))
            .collect();
        let separate =
            Instruction::new(mnemonic, [&[Write(Value(0), size)], &operands[..]].concat());
        let result = match *sources {
            _ if self.forms.exists(&separate, None) => self.write(mnemonic, size, &operands),
            [Read(first, _), second, Read(third, _)] => {
                let result = self.modify(mnemonic, first, size, &[second]);
                self.last().fixed_reads.push((third, Home::Register(XMM0)));
                result
            }
            [Read(first, _), ..] => self.modify(mnemonic, first, size, &operands[1..]),
            _ => unreachable!("sources are values"),
        };
        self.last().commutes = COMMUTING.contains(&legacy);
        result
    }

    pub fn vector(&mut self, var: Var) -> Value {
        let size = self.size(var);
        match *self.program.op(var) {
            Op::Bitwise(kind, a, b) => {
                let negated = [(a, b), (b, a)]
                    .into_iter()
                    .find_map(|(a, b)| Some((self.complemented(a)?, b)));
                let (mnemonic, a, b) = match (kind, negated) {
                    (Bitwise::And, Some((a, b))) => (Pandn, a, b),
                    _ => ([Pand, Por, Pxor][kind as usize], a, b),
                };
                let sources = [self.read(a), self.read(b)];
                self.row(mnemonic, size, &sources, None)
            }
            Op::Shift {
                kind,
                lane,
                value,
                bits,
            } => {
                let mnemonics = match kind {
                    Shift::Left => &[Psllw, Pslld, Psllq][..],
                    Shift::Right => &[Psrlw, Psrld, Psrlq],
                    Shift::Signed => &[Psraw, Psrad],
                };
                let source = self.read(value);
                self.row(
                    mnemonics[lane.ilog2() as usize - 1],
                    size,
                    &[source],
                    Some(bits),
                )
            }
            Op::Shuffle(_) => {
                let demanded = self.usage[var.index()].demanded;
                let request = (0..size).map(|at| {
                    if demanded >> at & 1 == 1 {
                        self.origin(var, at)
                    } else {
                        Want::Any
                    }
                });
                let request = self.shortened(request.collect());
                self.shuffle(&request)
            }
            ref op => unreachable!("{op:?} gives no vector"),
        }
    }

    /// Where a byte of a shuffle comes from.
    fn origin(&self, var: Var, at: u8) -> Want<Var> {
        let Op::Shuffle(bytes) = self.program.op(var) else {
            return Want::From(var, at);
        };
        match bytes[usize::from(at)] {
            Some((source, at))
                if self
                    .program
                    .bytes(source)
                    .is_none_or(|bytes| bytes[usize::from(at)] != 0) =>
            {
                Want::From(source, at)
            }
            _ => Want::Zero,
        }
    }

    /// Goes past the shuffles that feed this one, where that saves instructions.
    fn shortened(&mut self, mut request: Request) -> Request {
        for inner in sources(&request) {
            if !matches!(self.local_op(inner), Op::Shuffle(_)) {
                continue;
            }
            let through = |&want: &Want<Var>| match want {
                Want::From(source, at) if source == inner => self.origin(inner, at),
                _ => want,
            };
            let direct: Request = request.iter().map(through).collect();
            let is_spared = self.usage[inner.index()].count == 1;
            if self.price(&direct) < self.price(&request) + if is_spared { Plan::STEP } else { 0 } {
                request = direct;
            }
        }
        request
    }

    fn price(&mut self, request: &Request) -> u32 {
        let (leaves, wants) = leaves(request);
        let moved = leaves
            .iter()
            .filter(|&&(var, is_high)| is_high || self.size(var) <= 8)
            .count() as u32;
        self.planner.plan(self.features, &wants).cost() + moved * Plan::STEP
    }

    fn shuffle(&mut self, request: &Request) -> Value {
        if let Some(value) = self.insertion(request) {
            return value;
        }
        let (leaves, wants) = leaves(request);
        let leaves: Vec<_> = leaves
            .into_iter()
            .map(|(var, is_high)| self.leaf(var, is_high))
            .collect();
        let plan = self.planner.plan(self.features, &wants);
        self.carry_out(&plan, request.len() as Size, &leaves, &mut Vec::new())
    }

    /// A word, a vector or the high half of one, in the low bytes of a vector register.
    fn leaf(&mut self, var: Var, is_high: bool) -> Value {
        let value = self.value(var);
        match self.size(var) {
            8 => self.row(Movq, 16, &[Read(value, 8)], None),
            ..8 => self.row(Movd, 16, &[Read(value, 4)], None),
            _ if is_high => self.row(Vextracti128, 16, &[Read(value, 32)], Some(1)),
            _ => value,
        }
    }

    /// Puts a word into a vector, if it is wanted once and whole.
    fn insertion(&mut self, request: &Request) -> Option<Value> {
        let word = sources(request)
            .into_iter()
            .rfind(|&source| self.size(source) <= 8)
            .filter(|_| request.len() == 16)?;
        let (size, is_word) = (
            usize::from(self.size(word)),
            |want: &Want<Var>| matches!(*want, Want::From(source, _) if source == word),
        );
        let start = request
            .iter()
            .position(is_word)
            .filter(|start| start % size == 0)?;
        let is_whole = (0..)
            .zip(&request[start..start + size])
            .all(|(at, &want)| want == Want::From(word, at));
        let rest: Request = request
            .iter()
            .map(|want| if is_word(want) { Want::Any } else { *want })
            .collect();
        if !is_whole || request.iter().filter(|want| is_word(want)).count() != size {
            return None;
        }
        if start == 0 && sources(&rest).is_empty() && (size >= 4 || !rest.contains(&Want::Zero)) {
            return Some(self.leaf(word, false));
        }
        if size != 2 && !self.features.has(Feature::Sse41) {
            return None;
        }
        let sources = [
            Read(self.shuffle(&rest), 16),
            Read(self.value(word), size.max(4) as Size),
        ];
        Some(self.row(
            [Pinsrb, Pinsrw, Pinsrd, Pinsrq][size.ilog2() as usize],
            16,
            &sources,
            Some((start / size) as u8),
        ))
    }

    fn carry_out<'p>(
        &mut self,
        plan: &'p Plan,
        size: Size,
        leaves: &[Value],
        done: &mut Vec<(&'p Plan, Value)>,
    ) -> Value {
        if let Some(&(_, value)) = done.iter().find(|(other, _)| *other == plan) {
            return value;
        }
        let value = match plan {
            Plan::Source(leaf) => leaves[usize::from(*leaf)],
            Plan::Constant(bytes) => self.vector_constant(bytes),
            Plan::Step {
                mnemonic,
                immediate,
                operands,
            } => {
                let operand = |(plan, read): &'p (Plan, Size)| {
                    Read(self.carry_out(plan, size, leaves, done), *read)
                };
                let sources: Vec<_> = operands.iter().map(operand).collect();
                self.row(*mnemonic, size, &sources, *immediate)
            }
        };
        done.push((plan, value));
        value
    }

    pub fn extract(&mut self, vector: Var, offset: u8, size: Size) -> Value {
        let (mut half, offset) = (self.leaf(vector, offset >= 16), offset % 16);
        if offset > 0 && (size < 4 || self.features.has(Feature::Sse41)) {
            let piece = if self.features.has(Feature::Sse41) {
                size
            } else {
                2
            };
            let mnemonic = [Pextrb, Pextrw, Pextrd, Pextrq][piece.ilog2() as usize];
            let word = self.row(
                mnemonic,
                piece.max(4),
                &[Read(half, 16)],
                Some(offset / piece),
            );
            return if offset % piece == 0 {
                word
            } else {
                self.modify(Shr, word, 4, &[Immediate(8)])
            };
        }
        if offset > 0 {
            let first = offset / 4;
            half = self.row(
                Pshufd,
                16,
                &[Read(half, 16)],
                Some(first | ((first + 1) % 4) << 2),
            );
        }
        self.row(
            if size == 8 { Movq } else { Movd },
            size.max(4),
            &[Read(half, 16)],
            None,
        )
    }
}

fn sources(request: &Request) -> Vec<Var> {
    let source = |want: &Want<Var>| match *want {
        Want::From(source, _) => Some(source),
        _ => None,
    };
    request.iter().filter_map(source).unique().collect()
}

/// Numbers the sources. For a result of 16 bytes, the high half of a source counts as another.
fn leaves(request: &Request) -> (Vec<(Var, bool)>, Vec<Want<u8>>) {
    let (mut leaves, size) = (Vec::new(), request.len() as u8);
    let mut number = |leaf| {
        leaves.extend((!leaves.contains(&leaf)).then_some(leaf));
        leaves.iter().take_while(|&&other| other != leaf).count() as u8
    };
    let want = |want: &Want<Var>| match *want {
        Want::Any => Want::Any,
        Want::Zero => Want::Zero,
        Want::From(source, at) => Want::From(number((source, at >= size)), at % size),
    };
    let wants = request.iter().map(want).collect();
    (leaves, wants)
}
