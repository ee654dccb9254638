//! LLVM's values, and the operations that it has for numbers and vectors alike.

use llvm::{Binary, Predicate, Type};

use super::Refusal;
use super::builder::Builder;
use super::number::Number;
use super::vector::Vector;
use crate::program::{Op, Shift, Var};

/// The most bytes in one value.
const MAX_BYTES: u64 = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Number(Number),
    Vector(Vector),
    Aggregate(Vec<Value>),
}

impl Value {
    pub fn number(&self) -> Result<&Number, Refusal> {
        match self {
            Value::Number(number) => Ok(number),
            _ => Err("a vector or a structure in this place".into()),
        }
    }

    pub fn vector(&self) -> Result<&Vector, Refusal> {
        match self {
            Value::Vector(vector) => Ok(vector),
            _ => Err("a number or a structure in this place".into()),
        }
    }

    pub fn word(&self) -> Result<Var, Refusal> {
        Ok(self.number()?.words[0])
    }

    /// The width of a number or of a lane.
    pub fn bits(&self) -> usize {
        match self {
            Value::Number(number) => number.bits,
            Value::Vector(vector) if !vector.is_mask => 8 * vector.lane,
            _ => 1,
        }
    }
}

impl Builder {
    /// A value of this type, with each word and register from `make`, which is given its size.
    pub fn value_of(
        &mut self,
        ty: &Type,
        make: fn(&mut Builder, usize) -> Var,
    ) -> Result<Value, Refusal> {
        let bits = ty.lane().bits() as usize;
        Ok(match ty {
            Type::Void => Value::Aggregate(Vec::new()),
            Type::Float(_) => return Err("floating point".into()),
            _ if ty.size() > MAX_BYTES => {
                return Err(format!("a value of more than {MAX_BYTES} bytes"));
            }
            Type::Int(1..) | Type::Pointer => {
                let (size, count) = Number::layout(bits);
                Value::Number(Number {
                    words: (0..count).map(|_| make(self, size)).collect(),
                    bits,
                })
            }
            // Lanes of floating-point type are only moved, since any arithmetic on them is refused.
            &Type::Vector(count @ 1.., _) if matches!(bits, 1 | 8 | 16 | 32 | 64) => {
                let (count, lane) = (count as usize, Builder::usual_lane(bits, count as usize));
                let (size, registers) = self.vector_layout(lane * count);
                Value::Vector(Vector {
                    parts: (0..registers).map(|_| make(self, size)).collect(),
                    lane,
                    count,
                    is_mask: bits == 1,
                })
            }
            Type::Struct(_) | Type::Array(..=MAX_BYTES, _) => {
                let members = (0..).map_while(|index| ty.member(index));
                Value::Aggregate(
                    members
                        .map(|(ty, _)| self.value_of(ty, make))
                        .collect::<Result<_, _>>()?,
                )
            }
            _ => return Err(format!("the type {ty}")),
        })
    }

    pub fn zero(&mut self, ty: &Type) -> Result<Value, Refusal> {
        self.value_of(ty, |this, size| this.constant(vec![0; size]))
    }

    pub fn given(&mut self, ty: &Type) -> Result<Value, Refusal> {
        self.value_of(ty, |this, size| this.fresh(size, Op::Given))
    }

    /// The words and registers, as [`Builder::value_of`] lays them out.
    pub fn parts(&mut self, value: &Value) -> Vec<Var> {
        match value {
            Value::Number(number) => number.words.clone(),
            Value::Vector(vector) => {
                self.resize_lanes(vector, Builder::usual_lane(value.bits(), vector.count))
                    .parts
            }
            Value::Aggregate(members) => members
                .iter()
                .flat_map(|member| self.parts(member))
                .collect(),
        }
    }

    /// A constant of the same type, with this word, repeated as needed, in each lane.
    pub fn filled(&mut self, like: &Value, word: u64) -> Value {
        match like {
            Value::Vector(vector) if vector.is_mask => {
                Value::Vector(self.splat(vector, (word & 1).wrapping_neg()))
            }
            Value::Vector(vector) => Value::Vector(self.splat(vector, word)),
            _ => Value::Number(self.number(like.bits(), &vec![word; like.bits().div_ceil(64)])),
        }
    }

    /// A constant of the same type, with this number in each lane.
    pub fn like(&mut self, like: &Value, number: usize) -> Value {
        match like {
            Value::Number(other) => Value::Number(self.number(other.bits, &[number as u64])),
            _ => self.filled(like, number as u64),
        }
    }

    /// The small constant that a number, or each lane, is.
    pub fn known(&self, value: &Value) -> Option<u64> {
        match value {
            Value::Number(number) => self.small(number),
            Value::Vector(vector) => self.uniform(vector),
            Value::Aggregate(_) => None,
        }
    }

    /// Does to vectors, lane by lane, what `f` does to numbers.
    pub fn by_lane(
        &mut self,
        operands: &[&Value],
        f: impl Fn(&mut Builder, &[Value]) -> Result<Value, Refusal>,
    ) -> Result<Value, Refusal> {
        self.emulated += 1;
        let vectors = operands
            .iter()
            .map(|operand| operand.vector())
            .collect::<Result<Vec<_>, _>>()?;
        let mut lanes = Vec::new();
        for index in 0..vectors[0].count {
            let operands: Vec<_> = vectors
                .iter()
                .map(|vector| Value::Number(self.lane(vector, index)))
                .collect();
            lanes.push(f(self, &operands)?.number()?.clone());
        }
        Ok(Value::Vector(self.vector_of(&lanes)))
    }

    pub fn binary(&mut self, op: Binary, a: &Value, b: &Value) -> Result<Value, Refusal> {
        if let Value::Number(a) = a {
            let result = self.number_binary(op, a, b.number()?).map(Value::Number);
            return result.ok_or_else(|| format!("division of {}-bit integers", a.bits));
        }
        match self.vector_binary(op, a.vector()?, b.vector()?) {
            Some(vector) => Ok(Value::Vector(vector)),
            None => self.by_lane(&[a, b], |this, lanes| this.binary(op, &lanes[0], &lanes[1])),
        }
    }

    /// An operation with a small constant.
    pub fn binary_by(&mut self, op: Binary, a: &Value, number: usize) -> Result<Value, Refusal> {
        let b = self.like(a, number);
        self.binary(op, a, &b)
    }

    pub fn complement(&mut self, a: &Value) -> Result<Value, Refusal> {
        let ones = self.filled(a, u64::MAX);
        self.binary(Binary::Xor, a, &ones)
    }

    pub fn compare(
        &mut self,
        predicate: Predicate,
        a: &Value,
        b: &Value,
    ) -> Result<Value, Refusal> {
        if let Value::Number(a) = a {
            return Ok(Value::Number(Number::of(
                self.compare_numbers(predicate, a, b.number()?),
                1,
            )));
        }
        match self.compare_vectors(predicate, a.vector()?, b.vector()?) {
            Some(mask) => Ok(Value::Vector(mask)),
            None => self.by_lane(&[a, b], |this, lanes| {
                this.compare(predicate, &lanes[0], &lanes[1])
            }),
        }
    }

    /// Never a branch, so that the choice stays secret.
    pub fn select(&mut self, condition: &Value, yes: &Value, no: &Value) -> Result<Value, Refusal> {
        Ok(match (condition, yes, no) {
            (_, Value::Aggregate(yes), Value::Aggregate(no)) => {
                let members = yes
                    .iter()
                    .zip(no)
                    .map(|(yes, no)| self.select(condition, yes, no));
                Value::Aggregate(members.collect::<Result<_, _>>()?)
            }
            (Value::Vector(mask), ..) => {
                Value::Vector(self.select_lanes(mask, yes.vector()?, no.vector()?))
            }
            (_, Value::Vector(yes), _) => {
                let word = self.convert(condition.number()?, 32, true).words[0];
                let mask = self.gather(yes.lane, yes.count, |_, index, at| {
                    Some((word, ((index * yes.lane + at) % 4) as u8))
                });
                Value::Vector(self.select_lanes(&mask, yes, no.vector()?))
            }
            _ => Value::Number(self.select_number(condition.word()?, yes.number()?, no.number()?)),
        })
    }

    /// Truncates or extends a number, or each lane.
    pub fn cast(&mut self, value: &Value, bits: usize, signed: bool) -> Result<Value, Refusal> {
        let Value::Vector(vector) = value else {
            return Ok(Value::Number(self.convert(value.number()?, bits, signed)));
        };
        Ok(Value::Vector(match bits {
            _ if bits == value.bits() => vector.clone(),
            1 => {
                let raised = self.shift_lanes(Shift::Left, vector, value.bits() - 1);
                Vector {
                    is_mask: true,
                    ..self.shift_lanes(Shift::Signed, &raised, value.bits() - 1)
                }
            }
            8 | 16 | 32 | 64 if vector.is_mask => {
                let extended = Value::Vector(Vector {
                    is_mask: false,
                    ..self.resize_lanes(vector, bits / 8)
                });
                return if signed {
                    Ok(extended)
                } else {
                    self.binary_by(Binary::And, &extended, 1)
                };
            }
            16 | 32 | 64 if signed && bits > value.bits() => {
                self.sign_extend_lanes(vector, bits / 8)
            }
            8 | 16 | 32 | 64 => self.resize_lanes(vector, bits / 8),
            _ => return Err(format!("a vector of {bits}-bit integers")),
        }))
    }

    /// The same bits as a value of another type.
    pub fn bitcast(&mut self, value: &Value, ty: &Type) -> Result<Value, Refusal> {
        Ok(match (value, self.zero(ty)?) {
            (Value::Vector(mask), _) if mask.is_mask => {
                let bits = Value::Number(self.mask_bits(mask));
                self.bitcast(&bits, ty)?
            }
            (Value::Vector(from), Value::Vector(to)) if !to.is_mask => {
                Value::Vector(to.with(from.parts.clone()))
            }
            (Value::Vector(from), _) => {
                let bits = ty.bits() as usize;
                let (size, count) = Number::layout(bits);
                let words = (0..count)
                    .map(|at| self.extract_word(&from.parts, 8 * at, size))
                    .collect();
                let number = Value::Number(self.wrap(words, bits));
                self.bitcast(&number, ty)?
            }
            (Value::Number(from), Value::Vector(to)) if to.is_mask => {
                let bit = |index| {
                    let shifted = self.shift_number(Shift::Right, from, index);
                    self.convert(&shifted, 1, false)
                };
                let lanes: Vec<_> = (0..to.count).map(bit).collect();
                Value::Vector(self.vector_of(&lanes))
            }
            (Value::Number(from), Value::Vector(to)) => {
                Value::Vector(self.gather(to.lane, to.count, |this, index, at| {
                    Some(this.byte(&from.words, index * to.lane + at))
                }))
            }
            _ => value.clone(),
        })
    }

    /// An undefined lane is zero.
    pub fn shuffle_lanes(&mut self, a: &Vector, b: &Vector, mask: &[Option<u32>]) -> Vector {
        let b = self.resize_lanes(b, a.lane);
        self.emulated +=
            usize::from(a.parts.len() > 1 || self.vector_layout(a.lane * mask.len()).1 > 1);
        let shuffled = self.gather(a.lane, mask.len(), |this, index, at| {
            let from = mask[index]? as usize;
            Some(this.byte(
                if from < a.count { &a.parts } else { &b.parts },
                from % a.count * a.lane + at,
            ))
        });
        Vector {
            is_mask: a.is_mask,
            ..shuffled
        }
    }

    /// An index that is not constant is compared with each lane's, so that no address depends on it.
    pub fn extract(&mut self, vector: &Vector, index: &Value) -> Result<Value, Refusal> {
        if let Some(index) = self.known(index) {
            return Ok(Value::Number(
                self.lane(vector, index as usize % vector.count),
            ));
        }
        let (index, mut found) = (
            self.cast(index, 64, false)?,
            Value::Number(self.lane(vector, 0)),
        );
        for at in 1..vector.count {
            let (this, lane) = (self.like(&index, at), Value::Number(self.lane(vector, at)));
            let is_this = self.compare(Predicate::Eq, &index, &this)?;
            found = self.select(&is_this, &lane, &found)?;
        }
        Ok(found)
    }

    pub fn insert(
        &mut self,
        vector: &Vector,
        element: &Value,
        index: &Value,
    ) -> Result<Value, Refusal> {
        if let Some(index) = self.known(index) {
            let word = self.cast(element, 8 * vector.lane, true)?.word()?;
            let byte = |this: &Builder, lane, at| {
                Some(if lane as u64 == index {
                    (word, at as u8)
                } else {
                    this.byte(&vector.parts, lane * vector.lane + at)
                })
            };
            return Ok(Value::Vector(
                vector.with(self.gather(vector.lane, vector.count, byte).parts),
            ));
        }
        let (index, mut lanes) = (self.cast(index, 64, false)?, Vec::new());
        for at in 0..vector.count {
            let (this, lane) = (self.like(&index, at), self.lane(vector, at));
            let is_this = self.compare(Predicate::Eq, &index, &this)?.word()?;
            lanes.push(self.select_number(is_this, element.number()?, &lane));
        }
        Ok(Value::Vector(self.vector_of(&lanes)))
    }
}
