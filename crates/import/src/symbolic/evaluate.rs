//! The value of each instruction that does not end a block.

use ir::{Atom, BitOp};
use llvm::{Binary, Cast, Flags, Op, Operand, Predicate, Type};

use super::memory::Owner;
use super::wide::Int;
use super::words::{Words, ZERO};
use super::{Machine, NULL, Pointer, Result, Value};

const MAX_BITS: u32 = 1024;

impl<'a> Machine<'a> {
    /// The bits of an integer or a pointer.
    pub fn width(&self, ty: &Type) -> Result<u32> {
        match ty {
            Type::Int(bits @ ..=MAX_BITS) => Ok(*bits),
            Type::Pointer => Ok(64),
            _ => Err(self.unusable(ty)),
        }
    }

    pub fn operand(&mut self, operand: &'a Operand) -> Result<Value> {
        self.constant(&operand.ty, &operand.value)
    }

    /// The value of a constant, or of a local.
    pub fn constant(&mut self, ty: &Type, value: &'a llvm::Value) -> Result<Value> {
        Ok(match value {
            llvm::Value::Local(local) => {
                let value = self.frame.locals[local.0 as usize].clone();
                self.spend(ty.size() / 32)?;
                value.ok_or_else(|| self.malformed("a value is used before it is defined"))?
            }
            llvm::Value::Int(number) => Value::Int(Int::constant(self.width(ty)?, *number)),
            llvm::Value::Wide(words) => Value::Int(Int {
                bits: self.width(ty)?,
                words: words.iter().copied().map(Atom::Const).collect(),
            }),
            llvm::Value::Zero if *ty == Type::Pointer => Value::Pointer(NULL),
            llvm::Value::Zero if matches!(ty, Type::Int(_)) => {
                Value::Int(Int::of(self.width(ty)?, ZERO))
            }
            llvm::Value::Zero => {
                let members = self.members(ty)?.into_iter();
                Value::Aggregate(
                    members
                        .map(|(ty, _)| self.constant(ty, value))
                        .collect::<Result<_>>()?,
                )
            }
            llvm::Value::Undefined => {
                self.poison(self.undefined("an undefined value (`undef` or `poison`) is used"))
            }
            llvm::Value::Address(name, offset) if *ty == Type::Pointer => Value::Pointer(Pointer {
                offset: *offset,
                ..self.symbol(name)?
            }),
            llvm::Value::Aggregate(items) => {
                self.spend(items.len() as u64)?;
                Value::Aggregate(
                    items
                        .iter()
                        .map(|item| self.operand(item))
                        .collect::<Result<_>>()?,
                )
            }
            llvm::Value::Bytes(bytes) => {
                self.spend(bytes.len() as u64)?;
                Value::Aggregate(
                    bytes
                        .iter()
                        .map(|&byte| Value::Int(Int::constant(8, byte.into())))
                        .collect(),
                )
            }
            llvm::Value::Expression(op) => {
                self.evaluate(op, ty)?.ok_or_else(|| self.unusable(ty))?
            }
            _ => return Err(self.unusable(ty)),
        })
    }

    /// An integer on which the function's behaviour depends.
    pub fn defined(&self, value: Value) -> Result<Int> {
        match value {
            Value::Int(int) => Ok(int),
            Value::Undefined(cause) => Err(self.blame(cause)),
            Value::Pointer(_) => Err(self.general("an address used as a number")),
            Value::Aggregate(_) => Err(self.general("a vector used as a number")),
        }
    }

    pub fn integer(&mut self, operand: &'a Operand) -> Result<Int> {
        let value = self.operand(operand)?;
        self.defined(value)
    }

    /// A number that must not depend on the arguments. `what` names it if it does.
    pub fn fixed(&self, value: Value, what: &str) -> Result<i64> {
        let known = self.defined(value)?.known_signed();
        known
            .map(|number| number as i64)
            .ok_or_else(|| self.general(format!("{what} that depends on an argument")))
    }

    pub fn address(&self, value: Value) -> Result<Pointer> {
        match value {
            Value::Pointer(pointer) => Ok(pointer),
            Value::Undefined(cause) => Err(self.blame(cause)),
            _ => Err(self.general("a pointer that is read from memory or computed as a number")),
        }
    }

    /// The members of a vector or an aggregate.
    pub fn items(&mut self, value: Value, ty: &Type) -> Result<Vec<Value>> {
        match value {
            Value::Aggregate(items) => Ok(items),
            undefined => Ok(vec![undefined; self.members(ty)?.len()]),
        }
    }

    /// Applies `f` to scalars, or lane by lane to vectors of the shape of `ty`.
    pub fn by_lanes(
        &mut self,
        ty: &Type,
        values: Vec<Value>,
        f: &dyn Fn(&mut Self, Vec<Value>) -> Result<Value>,
    ) -> Result<Value> {
        let Type::Vector(lanes, _) = ty else {
            return f(self, values);
        };
        let columns = values
            .into_iter()
            .map(|value| self.items(value, ty))
            .collect::<Result<Vec<_>>>()?;
        let lane = |index: usize| {
            f(
                self,
                columns.iter().map(|column| column[index].clone()).collect(),
            )
        };
        (0..*lanes as usize)
            .map(lane)
            .collect::<Result<_>>()
            .map(Value::Aggregate)
    }

    /// Applies `f` to integers. An undefined operand makes the result undefined.
    pub fn on_integers(
        &mut self,
        values: Vec<Value>,
        f: impl FnOnce(&mut Self, &[Int]) -> Result<Value>,
    ) -> Result<Value> {
        if let Some(undefined) = values
            .iter()
            .find(|value| matches!(value, Value::Undefined(_)))
        {
            return Ok(undefined.clone());
        }
        let ints = values
            .into_iter()
            .map(|value| self.defined(value))
            .collect::<Result<Vec<_>>>()?;
        f(self, &ints)
    }

    /// `a` if the bit is 1, and else `b`. Where one is undefined, the other will do.
    pub fn choose(&mut self, bit: Atom, a: Value, b: Value) -> Value {
        let is_free = |value: &Value| matches!(value, Value::Undefined(cause) if self.is_undefined_behaviour(*cause));
        match (bit, a, b) {
            (ZERO, _, b) => b,
            (Atom::Const(_), a, _) => a,
            (_, Value::Int(a), Value::Int(b)) => Value::Int(self.words.choose(bit, &a, &b)),
            (_, Value::Aggregate(a), Value::Aggregate(b)) => Value::Aggregate(
                a.into_iter()
                    .zip(b)
                    .map(|(a, b)| self.choose(bit, a, b))
                    .collect(),
            ),
            (_, a, b) if a == b || is_free(&b) => a,
            (_, a, b) if is_free(&a) => b,
            _ => self.poison(self.general("a choice of pointers that depends on an argument")),
        }
    }

    pub fn evaluate(&mut self, op: &'a Op, ty: &Type) -> Result<Option<Value>> {
        let operands = op.operands();
        if operands
            .iter()
            .any(|operand| matches!(operand.ty, Type::Vector(..)))
        {
            self.vector_steps += 1;
            self.first_vector.get_or_insert(self.here);
        }
        if let Op::Call(call) = op {
            self.overrun = None;
            return self.call(call, ty);
        }
        let mut values = operands
            .into_iter()
            .map(|operand| self.operand(operand))
            .collect::<Result<Vec<_>>>()?;
        if let (Some((pointer, index, length)), Op::Load { .. } | Op::Store { .. }) =
            (self.overrun.take(), op)
            && values.last() == Some(&Value::Pointer(pointer))
        {
            return Err(self.undefined(format!(
                "the index {index} is out of bounds: the array has {length} elements"
            )));
        }
        Ok(Some(match op {
            Op::Binary { op, flags, .. } => {
                self.by_lanes(ty, values, &|m, values| m.binary(*op, *flags, values))?
            }
            Op::Compare { predicate, .. } => {
                self.by_lanes(ty, values, &|m, values| m.compare(*predicate, values))?
            }
            Op::Cast {
                op: Cast::Bitcast,
                value,
                ..
            } if value.ty == *ty => values.remove(0),
            Op::Cast {
                op: Cast::Bitcast,
                value,
                ..
            } => {
                self.scalar_width(&value.ty)?;
                self.scalar_width(ty)?;
                self.reinterpret(&values[0], &value.ty, ty)?
            }
            Op::Cast { op, value, .. } => {
                self.scalar_width(&value.ty)?;
                let bits = self.scalar_width(ty)?;
                self.by_lanes(ty, values, &|m, values| m.convert(*op, bits, values))?
            }
            Op::Select { condition, .. } => self.by_lanes(&condition.ty, values, &Self::select)?,
            Op::Freeze(_) => values.remove(0),
            Op::Alloca { element, .. } => {
                let count = self.fixed(values.remove(0), "an array's length")?;
                let pointer =
                    self.allocate(Owner::Stack, element.size().saturating_mul(count as u64))?;
                self.frame.variables.push(pointer.object);
                Value::Pointer(pointer)
            }
            Op::Load { volatile, .. } => {
                self.load(self.address(values.remove(0))?, ty, *volatile)?
            }
            Op::Store {
                value, volatile, ..
            } => {
                self.store(
                    self.address(values.remove(1))?,
                    &values[0],
                    &value.ty,
                    *volatile,
                )?;
                return Ok(None);
            }
            Op::Offset {
                offset,
                indices,
                flags,
                ..
            } if *ty == Type::Pointer => {
                let (mut pointer, mut last) = (self.address(values.remove(0))?, 0);
                pointer.offset = pointer.offset.wrapping_add(*offset);
                for (index, (_, stride)) in values.into_iter().zip(indices) {
                    last = self.fixed(index, "an index")?;
                    pointer.offset = pointer
                        .offset
                        .wrapping_add(last.wrapping_mul(*stride as i64));
                }
                // An array of one element may stand for a longer one at the end of a structure.
                if let (true, Some((length @ 2.., known))) = (self.is_c, flags.subscript) {
                    let index = known.unwrap_or(last);
                    self.overrun = (index as u64 >= length).then_some((pointer, index, length));
                }
                Value::Pointer(pointer)
            }
            Op::Float(opcode) => {
                return Err(self.unsupported(format!("floating point (`{opcode}`)")));
            }
            Op::Other(opcode) if opcode == "va_arg" => {
                return Err(self.unsupported("variable arguments"));
            }
            Op::Other(opcode) => {
                return Err(self.unsupported(format!("the instruction `{opcode}`")));
            }
            _ => self.rearrange(op, ty, values)?,
        }))
    }

    fn scalar_width(&self, ty: &Type) -> Result<u32> {
        self.width(ty.lane())
    }

    /// The instructions that move lanes and members.
    fn rearrange(&mut self, op: &Op, ty: &Type, mut values: Vec<Value>) -> Result<Value> {
        match op {
            Op::ExtractElement { vector, .. } => {
                let index = self.lane(values.remove(1), &vector.ty)?;
                Ok(self.items(values.remove(0), &vector.ty)?.swap_remove(index))
            }
            Op::InsertElement { .. } => {
                let (index, element) = (self.lane(values.remove(2), ty)?, values.remove(1));
                let mut lanes = self.items(values.remove(0), ty)?;
                lanes[index] = element;
                Ok(Value::Aggregate(lanes))
            }
            Op::Shuffle { left, mask, .. } => {
                let lanes = [
                    self.items(values.remove(0), &left.ty)?,
                    self.items(values.remove(0), &left.ty)?,
                ]
                .concat();
                let unset = self.poison(self.undefined("an undefined lane is used"));
                Ok(Value::Aggregate(
                    mask.iter()
                        .map(|index| index.map_or(&unset, |i| &lanes[i as usize]).clone())
                        .collect(),
                ))
            }
            Op::ExtractValue { path, .. } => {
                Ok(path
                    .iter()
                    .fold(values.remove(0), |value, &index| match value {
                        Value::Aggregate(mut items) => items.swap_remove(index as usize),
                        undefined => undefined,
                    }))
            }
            Op::InsertValue { path, .. } => {
                self.insert(values.remove(0), ty, path, values.remove(0))
            }
            _ => Err(self.general(format!("an address of type {ty}"))),
        }
    }

    fn lane(&mut self, index: Value, vector: &Type) -> Result<usize> {
        let (index, lanes) = (
            self.fixed(index, "a lane's index")? as usize,
            self.members(vector)?.len(),
        );
        if index < lanes {
            Ok(index)
        } else {
            Err(self.undefined(format!("lane {index} of {vector} is out of bounds")))
        }
    }

    fn insert(
        &mut self,
        aggregate: Value,
        ty: &Type,
        path: &[u32],
        element: Value,
    ) -> Result<Value> {
        let Some((&index, rest)) = path.split_first() else {
            return Ok(element);
        };
        let (member, _) = ty.member(index.into()).ok_or_else(|| self.unusable(ty))?;
        let mut items = self.items(aggregate, ty)?;
        items[index as usize] =
            self.insert(items[index as usize].clone(), member, rest, element)?;
        Ok(Value::Aggregate(items))
    }

    fn select(&mut self, mut values: Vec<Value>) -> Result<Value> {
        let (b, a) = (values.remove(2), values.remove(1));
        self.on_integers(values, |m, condition| {
            Ok(m.choose(condition[0].words[0], a, b))
        })
    }

    fn convert(&mut self, op: Cast, bits: u32, mut values: Vec<Value>) -> Result<Value> {
        if matches!(values[0], Value::Pointer(_)) && bits == 64 {
            return Ok(values.remove(0));
        }
        self.on_integers(values, |m, ints| {
            Ok(Value::Int(m.words.resize(&ints[0], bits, op == Cast::SExt)))
        })
    }

    /// Numbers that compare as the two pointers do.
    fn places(&mut self, predicate: Predicate, a: Pointer, b: Pointer) -> Result<[i64; 2]> {
        if a.object == b.object {
            return Ok([a.offset, b.offset]);
        }
        let is_equality = matches!(predicate, Predicate::Eq | Predicate::Ne);
        match [a, b].map(|pointer| &self.memory.objects[pointer.object as usize].owner) {
            // No other pointer leads to this call's own variables.
            [Owner::Stack, _] | [_, Owner::Stack] if is_equality => {}
            [&Owner::Argument(i), &Owner::Argument(j)] if is_equality && a.offset == b.offset => {
                self.memory
                    .compared
                    .entry((i.min(j), i.max(j)))
                    .or_insert_with(|| self.here.clone());
            }
            _ => return Err(self.general("a comparison of pointers")),
        }
        Ok([0, 1])
    }

    /// Applies `step` with each power of two below the width whose bit is set in `count`.
    pub fn by_stages(
        &mut self,
        start: &Int,
        count: &Int,
        step: impl Fn(&mut Words, &Int, u32) -> Int,
    ) -> Int {
        self.first_variable_shift.get_or_insert(self.here);
        (0..start.bits.next_power_of_two().ilog2()).fold(start.clone(), |value, position| {
            let shifted = self.words.shr(count.words[0], position);
            let (bit, moved) = (
                self.words.low_bits(shifted, 1),
                step(&mut self.words, &value, 1 << position),
            );
            self.words.choose(bit, &moved, &value)
        })
    }

    fn compare(&mut self, predicate: Predicate, mut values: Vec<Value>) -> Result<Value> {
        if let [Value::Pointer(a), Value::Pointer(b)] = values[..] {
            values = self
                .places(predicate, a, b)?
                .map(|offset| {
                    Value::Int(Int::constant(64, (i128::from(offset) + (1 << 62)) as u128))
                })
                .into();
        }
        self.on_integers(values, |m, ints| {
            Ok(Value::Int(Int::of(
                1,
                m.words.compare(predicate, &ints[0], &ints[1]),
            )))
        })
    }

    fn binary(&mut self, op: Binary, flags: Flags, values: Vec<Value>) -> Result<Value> {
        match (op, &values[..]) {
            (Binary::Sub, [Value::Pointer(a), Value::Pointer(b)]) if a.object == b.object => {
                return Ok(Value::Int(Int::constant(
                    64,
                    a.offset.wrapping_sub(b.offset) as u128,
                )));
            }
            // Setting the first bit-field of a variable reads the variable and clears that field.
            (Binary::And, [Value::Undefined(cause), Value::Int(mask)])
                if self.is_undefined_behaviour(*cause)
                    && mask.known_signed().is_some_and(|m| m < -1) =>
            {
                return Ok(Value::Int(Int::of(mask.bits, ZERO)));
            }
            _ => {}
        }
        self.on_integers(values, |m, ints| {
            let (a, b) = (&ints[0], &ints[1]);
            if flags.nsw && overflows(op, a, b) {
                return Ok(m.poison(m.undefined("signed overflow")));
            }
            Ok(Value::Int(match op {
                Binary::Add => m.words.sum(a, b),
                Binary::Sub => m.words.difference(a, b),
                Binary::Mul => m.words.product(a, b),
                Binary::And => m.words.logic(BitOp::And, a, b),
                Binary::Or => m.words.logic(BitOp::Or, a, b),
                Binary::Xor => m.words.logic(BitOp::Xor, a, b),
                Binary::Shl | Binary::LShr | Binary::AShr => match b.known() {
                    None if a.bits.is_power_of_two() && a.bits >= 32 => {
                        m.by_stages(a, b, |words, value, k| match op {
                            Binary::Shl => words.shift_left(value, k),
                            _ => words.shift_right(value, k, op == Binary::AShr),
                        })
                    }
                    None => return Err(m.general("a shift whose count depends on an argument")),
                    Some(k) if k >= a.bits.into() => {
                        let count = b.known_signed().unwrap_or(k as i128);
                        return Ok(m.poison(m.undefined(format!(
                            "a shift of a {}-bit integer by {count}",
                            a.bits
                        ))));
                    }
                    Some(k) if op == Binary::Shl => m.words.shift_left(a, k as u32),
                    Some(k) => m.words.shift_right(a, k as u32, op == Binary::AShr),
                },
                Binary::UDiv | Binary::URem | Binary::SDiv | Binary::SRem => m.divide(op, a, b)?,
            }))
        })
    }

    fn divide(&mut self, op: Binary, a: &Int, b: &Int) -> Result<Int> {
        let signed = matches!(op, Binary::SDiv | Binary::SRem);
        let [a_sign, b_sign] = [a, b].map(|int| {
            if signed {
                self.words.sign_bit(int)
            } else {
                ZERO
            }
        });
        let magnitude = self.words.negate_if(a_sign, a);
        let quotient = match (magnitude.known(), self.words.negate_if(b_sign, b).known()) {
            (_, Some(0)) => return Err(self.undefined("a division by zero")),
            (Some(dividend), Some(divisor)) => Int::constant(a.bits, dividend / divisor),
            (_, Some(divisor)) if divisor.is_power_of_two() => {
                self.words.shift_right(&magnitude, divisor.ilog2(), false)
            }
            (_, Some(divisor)) if a.bits <= 64 => self.words.quotient(&magnitude, divisor as u64),
            (_, Some(_)) => {
                return Err(self.general(format!("a division of {}-bit integers", a.bits)));
            }
            (_, None) => {
                return Err(self.general("a division whose divisor depends on an argument"));
            }
        };
        let sign = self.words.bitwise(BitOp::Xor, a_sign, b_sign);
        let quotient = self.words.negate_if(sign, &quotient);
        if matches!(op, Binary::UDiv | Binary::SDiv) {
            return Ok(quotient);
        }
        let multiple = self.words.product(&quotient, b);
        Ok(self.words.difference(a, &multiple))
    }
}

/// Whether signed arithmetic on constants leaves its type.
fn overflows(op: Binary, a: &Int, b: &Int) -> bool {
    let (Some(x), Some(y)) = (a.known_signed(), b.known_signed()) else {
        return false;
    };
    let exact = match op {
        Binary::Add => x.checked_add(y),
        Binary::Sub => x.checked_sub(y),
        Binary::Mul => x.checked_mul(y),
        _ => return false,
    };
    exact.is_none_or(|exact| Int::constant(a.bits, exact as u128).known_signed() != Some(exact))
}
