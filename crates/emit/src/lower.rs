//! From a word program to steps that every language spells in one line.
//!
//! Each statement becomes a few steps, by the definition of its operation. Two patterns are also
//! read as arithmetic on double words, which compilers handle better than explicit carries:
//!
//! - an addition, then an addition of its carry whose own carry is unused, add modulo W²;
//! - the high bits of one word, joined to the low bits of another, are a right shift.
//!
//! Masks pass through [`Form::Hide`], so that a compiler cannot learn that they take only two
//! values and branch on them. Steps whose results nothing uses are dropped.

use std::collections::{BTreeMap, BTreeSet};

use ir::{Atom, BitOp, Op, Program, Statement};

/// An operand of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    /// A constant.
    Const(u64),
    /// The program's input with this index.
    Input(u32),
    /// The first result of the step with this index.
    First(usize),
    /// Its second result.
    Second(usize),
}

/// An operation with one result. Arithmetic wraps, and a double word has twice the step's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// a.
    Copy,
    /// a, behind a barrier to the optimizer.
    Hide,
    /// a + b.
    Add,
    /// a − b.
    Sub,
    /// a·b.
    Mul,
    /// a op b.
    Bitwise(BitOp),
    /// a shifted left.
    Shl(u32),
    /// a shifted right.
    Shr(u32),
    /// a shifted right, copying its sign.
    Sar(u32),
    /// 1 if a ≠ 0, and else 0.
    NonZero,
    /// The bits of b where a has ones, and those of c elsewhere.
    Select,
    /// The double word a·b.
    WideMul,
    /// The double word signed(a)·signed(b).
    WideMulSigned,
    /// The double word a + W·b.
    WideJoin,
    /// The sum of two double words.
    WideAdd,
    /// The low word of a double word shifted right, by 0 to the step's bits.
    WideShr(u32),
}

/// An operation with a low and a high result, as the [`Op`] of the same name defines them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pair {
    /// a + b + c, and the carry.
    Add,
    /// a − b − c, and the borrow.
    Sub,
    /// a·b.
    Mul,
    /// signed(a)·signed(b).
    MulSigned,
}

/// What a step computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// One result.
    One(Form),
    /// Two results.
    Two(Pair),
}

/// An action at a word size.
#[derive(Clone, Debug)]
pub struct Step {
    /// What it computes.
    pub action: Action,
    /// The word size.
    pub bits: u32,
    /// a, b and c, as far as the action has them.
    pub operands: Vec<Value>,
}

impl Step {
    /// The width of each operand.
    pub fn operand_bits(&self) -> u32 {
        match self.action {
            Action::One(Form::WideAdd | Form::WideShr(_)) => 2 * self.bits,
            _ => self.bits,
        }
    }

    /// The width of each result.
    pub fn result_bits(&self) -> u32 {
        use Form::{WideAdd, WideJoin, WideMul, WideMulSigned};
        match self.action {
            Action::One(WideMul | WideMulSigned | WideJoin | WideAdd) => 2 * self.bits,
            _ => self.bits,
        }
    }
}

/// What a language offers.
#[derive(Clone, Copy, Debug)]
pub struct Features {
    /// The width of its widest integer.
    pub widest: u32,
    /// Whether it has a barrier to the optimizer.
    pub barriers: bool,
}

/// A lowered program. No output is a bare input, so storing one cannot change another.
#[derive(Clone, Debug)]
pub struct Steps {
    /// The steps, dead ones included.
    pub all: Vec<Step>,
    /// The program's outputs.
    pub outputs: Vec<Value>,
    /// The values on which the outputs depend.
    pub used: BTreeSet<Value>,
}

impl Steps {
    /// The steps with a result that is used, and their indices.
    pub fn live(&self) -> impl Iterator<Item = (usize, &Step)> {
        let steps = self.all.iter().enumerate();
        steps.filter(|&(index, _)| is_live(&self.used, index))
    }
}

fn is_live(used: &BTreeSet<Value>, step: usize) -> bool {
    used.contains(&Value::First(step)) || used.contains(&Value::Second(step))
}

/// Lowers a program whose statements all have 32 or 64 bits.
pub fn lower(program: &Program, features: Features) -> Steps {
    let operands = program.statements.iter().flat_map(|s| s.op.operands());
    let mut uses = BTreeMap::new();
    for atom in operands.chain(program.outputs.iter().copied()) {
        *uses.entry(atom).or_default() += 1;
    }
    let mut lowering = Lowering {
        program,
        features,
        uses,
        bits: 0,
        steps: Vec::new(),
        results: Vec::new(),
        wide: BTreeMap::new(),
        masks: BTreeMap::new(),
    };
    for &statement in &program.statements {
        let results = lowering.statement(statement);
        lowering.results.push(results);
    }
    let outputs = program.outputs.iter().map(|&atom| lowering.output(atom));
    let outputs: Vec<Value> = outputs.collect();
    let mut used: BTreeSet<Value> = outputs.iter().copied().collect();
    for (index, step) in lowering.steps.iter().enumerate().rev() {
        if is_live(&used, index) {
            used.extend(&step.operands);
        }
    }
    Steps {
        all: lowering.steps,
        outputs,
        used,
    }
}

const ZERO: Value = Value::Const(0);

struct Lowering<'a> {
    program: &'a Program,
    features: Features,
    uses: BTreeMap<Atom, usize>,
    /// The word size of the statement at hand.
    bits: u32,
    steps: Vec<Step>,
    /// The low and high results of each statement so far.
    results: Vec<(Value, Value)>,
    /// The double word that holds a low and a high word, by word size.
    wide: BTreeMap<(u32, Value, Value), Value>,
    /// The mask of each bit that has selected, by word size.
    masks: BTreeMap<(u32, Value), Value>,
}

impl Lowering<'_> {
    fn value(&self, atom: Atom) -> Value {
        match atom {
            Atom::Const(c) => Value::Const(c),
            Atom::Input(i) => Value::Input(i),
            Atom::Low(i) => self.results[i as usize].0,
            Atom::High(i) => self.results[i as usize].1,
        }
    }

    fn output(&mut self, atom: Atom) -> Value {
        let value = self.value(atom);
        let Value::Input(i) = value else { return value };
        self.bits = self.program.inputs[i as usize].next_multiple_of(32);
        self.one(Form::Copy, &[value])
    }

    fn statement(&mut self, statement: Statement) -> (Value, Value) {
        let bits = statement.bits;
        assert!(matches!(bits, 32 | 64), "printed words have 32 or 64 bits");
        self.bits = bits;
        let operands: Vec<Value> = statement.op.operands().map(|a| self.value(a)).collect();
        if operands.iter().all(|v| matches!(v, Value::Const(_))) {
            let (low, high) = statement.evaluate(|atom| match self.value(atom) {
                Value::Const(c) => c,
                _ => unreachable!("every operand is a constant"),
            });
            return (Value::Const(low), Value::Const(high));
        }
        let [a, b, c] = [0, 1, 2].map(|i| operands.get(i).copied().unwrap_or(ZERO));
        let high_is_used = self
            .uses
            .contains_key(&Atom::High(self.results.len() as u32));
        let low = match statement.op {
            Op::Add(..) if high_is_used => return self.two(Pair::Add, &operands),
            Op::Sub(..) if high_is_used => return self.two(Pair::Sub, &operands),
            Op::Mul(..) if high_is_used => return self.product(Pair::Mul, a, b),
            Op::MulSigned(..) if high_is_used => return self.product(Pair::MulSigned, a, b),
            Op::Split(_, k) => return (self.low_bits(a, k), self.one(Form::Shr(k), &[a])),
            Op::Add(_, _, carry) => match self.wide_sum(a, b, carry) {
                Some(high) => high,
                // A compiler keeps a carry in its flag only between additions of one form.
                None if bits == 64 && matches!(c, Value::Second(_)) => {
                    self.two(Pair::Add, &operands).0
                }
                None => self.chain(Form::Add, a, b, c),
            },
            Op::Sub(..) if matches!(a, Value::Const(_)) || a == b => {
                let mask = self.chain(Form::Sub, a, b, c);
                self.hide(mask)
            }
            Op::Sub(..) => self.chain(Form::Sub, a, b, c),
            Op::Mul(..) | Op::MulSigned(..) => {
                let factors = [a, b].map(|factor| self.hide_carry(factor));
                self.one(Form::Mul, &factors)
            }
            Op::Join(low, _, k) => match self.wide_shift(low, b, k) {
                Some(shifted) => shifted,
                None => self.join(a, b, k),
            },
            Op::Shl(_, k) => self.one(Form::Shl(k), &[a]),
            Op::Sar(_, k) if k == bits - 1 => self.hidden(Form::Sar(k), &[a]),
            Op::Sar(_, k) => self.one(Form::Sar(k), &[a]),
            Op::Bitwise(op, ..) => self.one(Form::Bitwise(op), &[a, b]),
            Op::Select(..) => self.select(a, b, c),
            Op::NonZero(_) => self.hidden(Form::NonZero, &[a]),
        };
        (low, ZERO)
    }

    fn push(&mut self, action: Action, operands: &[Value]) -> usize {
        self.steps.push(Step {
            action,
            bits: self.bits,
            operands: operands.to_vec(),
        });
        self.steps.len() - 1
    }

    fn one(&mut self, form: Form, operands: &[Value]) -> Value {
        Value::First(self.push(Action::One(form), operands))
    }

    fn two(&mut self, pair: Pair, operands: &[Value]) -> (Value, Value) {
        let step = self.push(Action::Two(pair), operands);
        (Value::First(step), Value::Second(step))
    }

    fn hide(&mut self, value: Value) -> Value {
        if self.features.barriers {
            self.one(Form::Hide, &[value])
        } else {
            value
        }
    }

    fn hidden(&mut self, form: Form, operands: &[Value]) -> Value {
        let value = self.one(form, operands);
        self.hide(value)
    }

    /// A product with a carry is a selection too.
    fn hide_carry(&mut self, factor: Value) -> Value {
        match factor {
            Value::Second(_) => self.hide(factor),
            _ => factor,
        }
    }

    /// a + b + c or a − b − c. Two constants never meet, since Go and Zig refuse to wrap them.
    fn chain(&mut self, form: Form, a: Value, b: Value, c: Value) -> Value {
        let terms = match b {
            Value::Const(_) => [c, b],
            _ => [b, c],
        };
        let terms = terms.into_iter().filter(|&term| term != ZERO);
        terms.fold(a, |total, term| self.one(form, &[total, term]))
    }

    fn low_bits(&mut self, a: Value, k: u32) -> Value {
        let mask = (1 << k) - 1;
        match a {
            Value::Const(a) => Value::Const(a & mask),
            _ => self.one(Form::Bitwise(BitOp::And), &[a, Value::Const(mask)]),
        }
    }

    fn join(&mut self, a: Value, b: Value, k: u32) -> Value {
        let low = self.low_bits(a, k);
        let high = match b {
            Value::Const(b) => Value::Const(b << k & u64::MAX >> (64 - self.bits)),
            _ => self.one(Form::Shl(k), &[b]),
        };
        self.one(Form::Bitwise(BitOp::Or), &[low, high])
    }

    fn select(&mut self, bit: Value, a: Value, b: Value) -> Value {
        let mask = match (bit, self.masks.get(&(self.bits, bit))) {
            (Value::Const(bit), _) => return if bit == 0 { b } else { a },
            (_, Some(&mask)) => mask,
            (_, None) => self.hidden(Form::Sub, &[ZERO, bit]),
        };
        self.masks.insert((self.bits, bit), mask);
        match b {
            ZERO => self.one(Form::Bitwise(BitOp::And), &[mask, a]),
            _ => self.one(Form::Select, &[mask, a, b]),
        }
    }

    fn product(&mut self, pair: Pair, a: Value, b: Value) -> (Value, Value) {
        if self.features.widest < 2 * self.bits {
            return self.two(pair, &[a, b]);
        }
        let form = match pair {
            Pair::MulSigned => Form::WideMulSigned,
            _ => Form::WideMul,
        };
        let product = self.one(form, &[a, b]);
        self.halves(product)
    }

    fn halves(&mut self, wide: Value) -> (Value, Value) {
        let low = self.one(Form::WideShr(0), &[wide]);
        let high = self.one(Form::WideShr(self.bits), &[wide]);
        self.wide.insert((self.bits, low, high), wide);
        (low, high)
    }

    /// The operation that gave `atom` as its high result, if it has the present word size.
    fn source_of_high(&self, atom: Atom) -> Option<(usize, Op)> {
        let Atom::High(index) = atom else { return None };
        let statement = self.program.statements[index as usize];
        (statement.bits == self.bits).then_some((index as usize, statement.op))
    }

    /// a + b + carry as the high word of a sum of double words, if one of them is at hand. The
    /// addition that gave the carry takes its result from that sum from now on.
    fn wide_sum(&mut self, a: Value, b: Value, carry: Atom) -> Option<Value> {
        let (index, Op::Add(x, y, Atom::Const(0))) = self.source_of_high(carry)? else {
            return None;
        };
        let (x, y) = (self.value(x), self.value(y));
        let known = |&(low, high): &(Value, Value)| self.wide.contains_key(&(self.bits, low, high));
        let pairings = [[(x, a), (y, b)], [(x, b), (y, a)]];
        let terms = pairings.into_iter().find(|terms| terms.iter().any(known))?;
        if self.uses[&carry] > 1 {
            return None;
        }
        let terms = terms.map(|(low, high)| match self.wide.get(&(self.bits, low, high)) {
            Some(&wide) => wide,
            None => self.one(Form::WideJoin, &[low, high]),
        });
        let sum = self.one(Form::WideAdd, &terms);
        let (low, high) = self.halves(sum);
        self.results[index].0 = low;
        Some(high)
    }

    /// `Join(top, high, k)` as a shift of a double word, if `top` is the top k bits of its low word.
    fn wide_shift(&mut self, top: Atom, high: Value, k: u32) -> Option<Value> {
        let (_, Op::Split(low, count)) = self.source_of_high(top)? else {
            return None;
        };
        let wide = *self.wide.get(&(self.bits, self.value(low), high))?;
        (count + k == self.bits).then(|| self.one(Form::WideShr(count), &[wide]))
    }
}
