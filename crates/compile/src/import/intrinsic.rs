//! The intrinsics that compute a value: LLVM's generic ones, and those of x86.

use iced_x86::Mnemonic;
use llvm::Binary::{self, AShr, Add, And, LShr, Mul, Or, Shl, Sub, URem, Xor};
use llvm::{Predicate, Type};

use super::Refusal;
use super::builder::{Builder, ones};
use super::memory::Pointer;
use super::number::Number;
use super::table::{self, Operands};
use super::value::Value;
use super::vector::Vector;
use crate::features::Feature;
use crate::program::{Arithmetic, Op};

/// The name without the types that LLVM appends, such as `.v4i32`.
pub fn family(name: &str) -> &str {
    let is_type = |part: &str| {
        part.starts_with(['i', 'v', 'p', 'f'])
            && part[1..].starts_with(|c: char| c.is_ascii_digit())
    };
    match name.rsplit_once('.') {
        Some((rest, last)) if is_type(last) => family(rest),
        _ => name,
    }
}

impl Builder {
    /// `None` if no generic intrinsic of this family takes these arguments.
    pub fn generic(&mut self, family: &str, arguments: &[Value]) -> Result<Option<Value>, Refusal> {
        let vectors: Vec<_> = arguments
            .iter()
            .map_while(|argument| argument.vector().ok())
            .collect();
        if let Some(result) = vectors.first().and_then(|_| self.native(family, &vectors)) {
            return Ok(Some(Value::Vector(result)));
        }
        Ok(Some(match (family, arguments) {
            ("expect" | "expect.with.probability" | "ssa.copy", [a, ..]) => a.clone(),
            ("load.relative", [table, offset]) => {
                let offset = self.cast(offset, 64, true)?;
                let entry = self.binary(Add, table, &offset)?.word()?;
                let distance = self.load(&Type::Int(32), Pointer::plain(entry))?;
                let distance = self.cast(&distance, 64, true)?;
                self.binary(Add, table, &distance)?
            }
            ("ptrmask", [a, b]) => self.binary(And, a, b)?,
            ("umin", [a, b]) => self.choose(Predicate::Ult, a, b)?,
            ("umax", [a, b]) => self.choose(Predicate::Ugt, a, b)?,
            ("smin", [a, b]) => self.choose(Predicate::Slt, a, b)?,
            ("smax", [a, b]) => self.choose(Predicate::Sgt, a, b)?,
            ("abs", [a, _]) => {
                let sign = self.binary_by(AShr, a, a.bits() - 1)?;
                let flipped = self.binary(Xor, a, &sign)?;
                self.binary(Sub, &flipped, &sign)?
            }
            ("fshl" | "fshr", [a, b, count]) => self.funnel_shift(family == "fshl", a, b, count)?,
            ("bswap", [a]) => self.swap_bytes(a)?,
            ("bitreverse", [a]) => self.reverse_bits(a)?,
            ("ctpop" | "ctlz" | "cttz", [a, ..]) => self.count_bits(family, a)?,
            ("uadd.sat" | "usub.sat" | "sadd.sat" | "ssub.sat", [a, b]) => {
                self.saturate(&family[..4], a, b)?
            }
            (_, [a, b]) if family.ends_with(".with.overflow") => {
                Value::Aggregate(self.overflowing(&family[..4], a, b)?.into())
            }
            (_, [Value::Vector(vector)]) if family.starts_with("vector.reduce.") => {
                return self.reduce(&family["vector.reduce.".len()..], vector);
            }
            _ => return Ok(None),
        }))
    }

    fn choose(&mut self, predicate: Predicate, a: &Value, b: &Value) -> Result<Value, Refusal> {
        let is_first = self.compare(predicate, a, b)?;
        self.select(&is_first, a, b)
    }

    fn funnel_shift(
        &mut self,
        left: bool,
        high: &Value,
        low: &Value,
        count: &Value,
    ) -> Result<Value, Refusal> {
        let bits = high.bits();
        let Some(known) = self.known(count) else {
            if let (Value::Number(number), true, 32 | 64) = (high, high == low, bits) {
                let rotated = self.op(
                    bits / 8,
                    Op::RotateBy {
                        left,
                        value: number.words[0],
                        count: count.word()?,
                    },
                );
                return Ok(Value::Number(Number::of(rotated, bits)));
            }
            let count = if bits.is_power_of_two() {
                self.binary_by(And, count, bits - 1)?
            } else {
                self.binary_by(URem, count, bits)?
            };
            let most = self.like(high, bits - 1);
            let rest = self.binary(Sub, &most, &count)?;
            // The far word moves in two steps, since it may move by its whole width.
            let (near, far, out, back) = if left {
                (high, low, Shl, LShr)
            } else {
                (low, high, LShr, Shl)
            };
            let (near, far) = (
                self.binary(out, near, &count)?,
                self.binary_by(back, far, 1)?,
            );
            let far = self.binary(back, &far, &rest)?;
            return self.binary(Or, &near, &far);
        };
        let known = known as usize % bits;
        let up = if left { known } else { bits - known };
        match (high, low) {
            _ if known == 0 => Ok(if left { high } else { low }.clone()),
            (Value::Number(high), _) if matches!(bits, 8 | 16 | 32 | 64) => Ok(Value::Number(
                Number::of(self.funnel(high.words[0], low.word()?, up), bits),
            )),
            (Value::Vector(a), _) if high == low && up.is_multiple_of(8) => {
                let byte = |this: &Builder, index, at| {
                    Some(this.byte(&a.parts, index * a.lane + (at + a.lane - up / 8) % a.lane))
                };
                Ok(Value::Vector(self.gather(a.lane, a.count, byte)))
            }
            _ => {
                let (high, low) = (
                    self.binary_by(Shl, high, up)?,
                    self.binary_by(LShr, low, bits - up)?,
                );
                self.binary(Or, &high, &low)
            }
        }
    }

    fn swap_bytes(&mut self, value: &Value) -> Result<Value, Refusal> {
        if let Value::Vector(a) = value {
            let byte = |this: &Builder, index: usize, at: usize| {
                Some(this.byte(&a.parts, (index + 1) * a.lane - 1 - at))
            };
            return Ok(Value::Vector(self.gather(a.lane, a.count, byte)));
        }
        let Number { words, bits } = value.number()?;
        let size = self.size(words[0]);
        let swapped = words.iter().rev().map(|&word| match size {
            1 => word,
            2 => self.funnel(word, word, 8),
            _ => self.op(size, Op::SwapBytes(word)),
        });
        let whole = 8 * size * words.len();
        let swapped = Value::Number(Number {
            words: swapped.collect(),
            bits: whole,
        });
        let lowered = self.binary_by(LShr, &swapped, whole - bits)?;
        self.cast(&lowered, *bits, false)
    }

    /// Combines the fields under the mask with those `shift` bits above them.
    fn fields(&mut self, a: &Value, shift: usize) -> Result<[Value; 2], Refusal> {
        let mask = self.filled(a, u64::MAX / ((1 << shift) + 1));
        let upper = self.binary_by(LShr, a, shift)?;
        Ok([
            self.binary(And, a, &mask)?,
            self.binary(And, &upper, &mask)?,
        ])
    }

    fn reverse_bits(&mut self, a: &Value) -> Result<Value, Refusal> {
        let whole = a.bits().next_multiple_of(8);
        let wide = self.cast(a, whole, false)?;
        let mut reversed = self.swap_bytes(&wide)?;
        for shift in [4, 2, 1] {
            let [lower, upper] = self.fields(&reversed, shift)?;
            let raised = self.binary_by(Shl, &lower, shift)?;
            reversed = self.binary(Or, &raised, &upper)?;
        }
        let lowered = self.binary_by(LShr, &reversed, whole - a.bits())?;
        self.cast(&lowered, a.bits(), false)
    }

    fn count_bits(&mut self, family: &str, a: &Value) -> Result<Value, Refusal> {
        let (mnemonic, feature) = match family {
            "ctpop" => (Mnemonic::Popcnt, Feature::Popcnt),
            "ctlz" => (Mnemonic::Lzcnt, Feature::Lzcnt),
            _ => (Mnemonic::Tzcnt, Feature::Bmi),
        };
        let bits = a.bits();
        if let (Value::Number(number), 32 | 64, true) = (a, bits, self.features.has(feature)) {
            return Ok(Value::Number(Number::of(
                self.op(
                    bits / 8,
                    Op::Instruction(mnemonic, number.words.clone(), None),
                ),
                bits,
            )));
        }
        let powers = |from: usize| {
            (0..)
                .map(move |power| from << power)
                .take_while(move |&shift| shift < bits)
        };
        if family != "ctpop" {
            let mut smeared = a.clone();
            for shift in powers(1) {
                let moved =
                    self.binary_by(if family == "ctlz" { LShr } else { Shl }, &smeared, shift)?;
                smeared = self.binary(Or, &smeared, &moved)?;
            }
            let zeros = self.complement(&smeared)?;
            return self.count_bits("ctpop", &zeros);
        }
        let mut sum = a.clone();
        for shift in powers(1) {
            let [lower, upper] = if shift < 64 {
                self.fields(&sum, shift)?
            } else {
                [sum.clone(), self.binary_by(LShr, &sum, shift)?]
            };
            sum = self.binary(Add, &lower, &upper)?;
        }
        if bits > 64 {
            self.binary_by(And, &sum, ones(32) as usize)
        } else {
            Ok(sum)
        }
    }

    /// The result of `uadd`, `smul` or the like, and whether it wrapped.
    fn overflowing(&mut self, name: &str, a: &Value, b: &Value) -> Result<[Value; 2], Refusal> {
        let signed = name.starts_with('s');
        let op = if name.ends_with("mul") {
            Mul
        } else if name.ends_with("sub") {
            Sub
        } else {
            Add
        };
        let result = self.binary(op, a, b)?;
        let wrapped = match (op, signed) {
            (Add, false) => self.compare(Predicate::Ult, &result, a)?,
            (Sub, false) => self.compare(Predicate::Ult, a, b)?,
            (Mul, _) => {
                let bits = 2 * a.bits();
                let (a, b, kept) = (
                    self.cast(a, bits, signed)?,
                    self.cast(b, bits, signed)?,
                    self.cast(&result, bits, signed)?,
                );
                let exact = self.binary(Mul, &a, &b)?;
                self.compare(Predicate::Ne, &exact, &kept)?
            }
            _ => {
                let zero = self.like(a, 0);
                let fell = self.compare(Predicate::Slt, &result, a)?;
                let should_fall = self.compare(
                    if op == Add {
                        Predicate::Slt
                    } else {
                        Predicate::Sgt
                    },
                    b,
                    &zero,
                )?;
                self.binary(Xor, &fell, &should_fall)?
            }
        };
        Ok([result, wrapped])
    }

    fn saturate(&mut self, name: &str, a: &Value, b: &Value) -> Result<Value, Refusal> {
        let [result, wrapped] = self.overflowing(name, a, b)?;
        let all = self.filled(a, u64::MAX);
        let limit = match name {
            "uadd" => all,
            "usub" => self.like(a, 0),
            _ => {
                let (sign, most) = (
                    self.binary_by(AShr, a, a.bits() - 1)?,
                    self.binary_by(LShr, &all, 1)?,
                );
                self.binary(Xor, &sign, &most)?
            }
        };
        self.select(&wrapped, &limit, &result)
    }

    /// Combines the lanes, by halves as far as they are even.
    fn reduce(&mut self, name: &str, vector: &Vector) -> Result<Option<Value>, Refusal> {
        let pieces: Vec<Value> = match vector.count {
            1 => return Ok(Some(Value::Number(self.lane(vector, 0)))),
            count if count % 2 == 1 => (0..count)
                .map(|index| Value::Number(self.lane(vector, index)))
                .collect(),
            count => {
                let half = |start| {
                    Value::Vector(self.shuffle_lanes(
                        vector,
                        vector,
                        &Vec::from_iter((start..start + count as u32 / 2).map(Some)),
                    ))
                };
                [0, count as u32 / 2].map(half).into()
            }
        };
        let op: Option<Binary> = [
            ("add", Add),
            ("mul", Mul),
            ("and", And),
            ("or", Or),
            ("xor", Xor),
        ]
        .iter()
        .find(|row| row.0 == name)
        .map(|row| row.1);
        let mut all = pieces[0].clone();
        for piece in &pieces[1..] {
            all = match op {
                Some(op) => self.binary(op, &all, piece)?,
                None => match self.generic(name, &[all, piece.clone()])? {
                    Some(all) => all,
                    None => return Ok(None),
                },
            };
        }
        match all {
            Value::Vector(half) => self.reduce(name, &half),
            _ => Ok(Some(all)),
        }
    }

    /// `None` if the intrinsic is unknown. The name lacks `llvm.x86.`.
    pub fn x86(
        &mut self,
        name: &str,
        ty: &Type,
        arguments: &[Value],
    ) -> Result<Option<Value>, Refusal> {
        let stem = table::stem(name);
        if let Some((mnemonic, operands)) = table::intrinsic(stem) {
            return self.instruction(mnemonic, operands, ty, arguments);
        }
        Ok(Some(match (stem, arguments) {
            (
                "addcarry.32" | "addcarry.64" | "subborrow.32" | "subborrow.64",
                [carry, Value::Number(a), Value::Number(b)],
            ) => {
                let (words, carry) = self.chain(
                    stem.starts_with("sub"),
                    &a.words,
                    &b.words,
                    Some(carry.word()?),
                );
                Value::Aggregate(vec![
                    Value::Number(Number::of(carry, 8)),
                    Value::Number(Number {
                        words,
                        bits: a.bits,
                    }),
                ])
            }
            ("ptestz" | "ptestc" | "ptestnzc", [a, b]) => {
                let inverse = self.complement(a)?;
                let answer = match stem {
                    "ptestz" => self.meet(a, b, Predicate::Eq)?,
                    "ptestc" => self.meet(&inverse, b, Predicate::Eq)?,
                    _ => {
                        let (inside, outside) = (
                            self.meet(a, b, Predicate::Ne)?,
                            self.meet(&inverse, b, Predicate::Ne)?,
                        );
                        self.binary(And, &inside, &outside)?
                    }
                };
                self.cast(&answer, 32, false)?
            }
            (
                "gather.d.d" | "gather.d.q" | "gather.q.d" | "gather.q.q",
                [
                    Value::Vector(like),
                    base,
                    Value::Vector(indices),
                    Value::Vector(mask),
                    scale,
                ],
            ) => {
                if self.uniform(mask) != Some(ones(8 * mask.lane)) {
                    return Err("a gather under a mask".into());
                }
                let (scale, mut lanes) = (
                    self.cast(scale, 64, false)?.word()?,
                    vec![self.number(8 * like.lane, &[]); like.count],
                );
                for (at, lane) in lanes.iter_mut().enumerate().take(indices.count) {
                    let index = self.lane(indices, at).words[0];
                    let index = self.sign_extend(index, 8);
                    let offset = self.arithmetic(Arithmetic::Mul, index, scale);
                    let address = self.arithmetic(Arithmetic::Add, base.word()?, offset);
                    lane.words[0] = self.load_piece(Pointer::plain(address), 0, like.lane);
                }
                Value::Vector(self.vector_of(&lanes))
            }
            ("ldu.dq", [address]) => self.load(ty, Pointer::plain(address.word()?))?,
            _ => return Ok(None),
        }))
    }

    /// Compares with zero the bits that two vectors share.
    fn meet(&mut self, a: &Value, b: &Value, predicate: Predicate) -> Result<Value, Refusal> {
        let shared = self.binary(And, a, b)?;
        let any = self
            .reduce("or", shared.vector()?)?
            .expect("or is a reduction");
        let zero = self.like(&any, 0);
        self.compare(predicate, &any, &zero)
    }

    fn instruction(
        &mut self,
        mnemonic: Mnemonic,
        operands: Operands,
        ty: &Type,
        arguments: &[Value],
    ) -> Result<Option<Value>, Refusal> {
        let mut sources: Vec<_> = arguments
            .iter()
            .flat_map(|argument| self.parts(argument))
            .collect();
        if sources.len() != arguments.len() || sources.is_empty() {
            return Ok(None);
        }
        let (last, mut immediate) = (sources.len() - 1, None);
        match operands {
            Operands::Plain => {}
            Operands::Reversed => sources.reverse(),
            Operands::Count => {
                sources[last] = self.shuffle(
                    (0..16)
                        .map(|at| (at < 4).then_some((sources[last], at)))
                        .collect(),
                )
            }
            Operands::Immediate => {
                let byte = self
                    .program
                    .word(sources.remove(last))
                    .ok_or("an immediate that is not constant")?;
                immediate = Some(byte as u8);
            }
        }
        let expressions: Vec<_> = sources
            .iter()
            .map(|&source| self.program.expression(source))
            .collect();
        if flow::table::operation(mnemonic, &expressions, immediate).is_none() {
            return Ok(None);
        }
        let result = self.op(
            ty.size() as usize,
            Op::Instruction(mnemonic, sources, immediate),
        );
        Ok(Some(match self.zero(ty)? {
            Value::Vector(like) => Value::Vector(like.with(vec![result])),
            like => Value::Number(Number::of(result, like.bits())),
        }))
    }
}
