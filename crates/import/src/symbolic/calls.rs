//! Calls: of the module's own functions, of `memcpy` and its kin, of intrinsics, and of empty assembly.

use ir::{Atom, BitOp};
use llvm::{Call, Callee, Linkage, Predicate, Type};

use super::memory::Owner;
use super::wide::Int;
use super::words::{ONES, ZERO};
use super::{Machine, NULL, Result, Value};

/// Intrinsics that only inform an optimizer.
const HINTS: [&str; 6] = [
    "lifetime",
    "assume",
    "experimental.noalias",
    "prefetch",
    "donothing",
    "stackrestore",
];

impl<'a> Machine<'a> {
    pub fn call(&mut self, call: &'a Call, ty: &Type) -> Result<Option<Value>> {
        let name = match &call.callee {
            Callee::Named(name) => name.as_str(),
            Callee::Assembly { text, .. } if !text.trim().is_empty() => {
                return Err(self.unsupported("inline assembly"));
            }
            Callee::Assembly { constraints, .. } => return self.barrier(call, constraints, ty),
            Callee::Indirect(pointer) => {
                let pointer = self
                    .constant(&Type::Pointer, pointer)
                    .and_then(|value| self.address(value))?;
                match self.memory.objects[pointer.object as usize].owner {
                    Owner::Symbol(name) if pointer.offset == 0 => name,
                    _ => return Err(self.general("a call through a pointer")),
                }
            }
        };
        let intrinsic = name.strip_prefix("llvm.");
        if intrinsic.is_some_and(|name| HINTS.iter().any(|hint| name.starts_with(hint)))
            && *ty == Type::Void
        {
            return Ok(None);
        }
        if call.variadic {
            return Err(self.unsupported(format!("variable arguments, in a call of `{name}`")));
        }
        let values = call
            .arguments
            .iter()
            .map(|argument| self.operand(argument))
            .collect::<Result<Vec<_>>>()?;
        let types: Vec<&Type> = call.arguments.iter().map(|argument| &argument.ty).collect();
        let defined = self
            .functions
            .get(name)
            .copied()
            .filter(|function| !function.blocks.is_empty());
        let stem = intrinsic.map_or(
            name.trim_start_matches('_').trim_end_matches("_chk"),
            |name| name.split('.').next().unwrap_or(name),
        );
        match (defined, stem, &types[..]) {
            (Some(function), ..) => self.follow(function, call, values, ty),
            (_, "memcpy" | "memmove" | "memset", [Type::Pointer, _, Type::Int(_), ..])
                if matches!(ty, Type::Void | Type::Pointer) =>
            {
                self.block_operation(stem, &values)
                    .map(|()| Some(values[0].clone()))
            }
            _ => match intrinsic {
                Some(name) => self.intrinsic(name, values, &types, ty).map(Some),
                None => Err(self.general(format!(
                    "a call of `{name}`, which this file does not define"
                ))),
            },
        }
    }

    fn follow(
        &mut self,
        function: &'a llvm::Function,
        call: &Call,
        mut values: Vec<Value>,
        ty: &Type,
    ) -> Result<Option<Value>> {
        let expected = function.parameters.iter().map(|parameter| &parameter.ty);
        if !expected.eq(call.arguments.iter().map(|argument| &argument.ty))
            || function.result != *ty
        {
            return Err(self.undefined(format!(
                "`{}` is called with the wrong types",
                function.name
            )));
        }
        if function.symbol.linkage == Linkage::Weak
            && !function.keywords.iter().any(|word| word == "inlinehint")
        {
            return Err(self.general(format!(
                "a call of `{}`, which the linker may replace",
                function.name
            )));
        }
        for (value, parameter) in values.iter_mut().zip(&function.parameters) {
            if let Some(copied) = &parameter.attributes.byval {
                let (bytes, copy) = (
                    self.read(self.address(value.clone())?, copied.size())?,
                    self.allocate(Owner::Stack, copied.size())?,
                );
                self.write(copy, &bytes)?;
                *value = Value::Pointer(copy);
            }
        }
        self.run(function, values)
    }

    fn block_operation(&mut self, name: &str, values: &[Value]) -> Result<()> {
        let size = self.fixed(values[2].clone(), &format!("a length of `{name}`"))? as u64;
        if size == 0 {
            return Ok(());
        }
        let target = self.address(values[0].clone())?;
        if name == "memset" {
            let word = self.defined(values[1].clone())?.words[0];
            return self.fill(target, word, size);
        }
        let bytes = self.read(self.address(values[1].clone())?, size)?;
        self.write(target, &bytes)
    }

    /// Assembly without instructions: each output is the input that is tied to it.
    fn barrier(&mut self, call: &'a Call, constraints: &str, ty: &Type) -> Result<Option<Value>> {
        let constraints: Vec<&str> = constraints
            .split(',')
            .filter(|c| !c.starts_with('~') && !c.is_empty())
            .collect();
        let passed = constraints
            .iter()
            .enumerate()
            .filter(|(_, c)| !c.starts_with('=') || c.contains('*'));
        let passed: Vec<_> = passed.zip(&call.arguments).collect();
        let (mut results, mut types) = (Vec::new(), Vec::new());
        for (index, constraint) in constraints
            .iter()
            .enumerate()
            .filter(|(_, c)| c.starts_with('='))
        {
            let tied = passed
                .iter()
                .find(|((_, c), _)| c.parse() == Ok(index))
                .map(|(_, argument)| *argument);
            let place = passed
                .iter()
                .find(|((i, _), _)| *i == index)
                .map(|(_, argument)| *argument);
            match (tied, place) {
                (Some(input), Some(place)) => {
                    let (value, place) = (self.operand(input)?, self.operand(place)?);
                    self.store(self.address(place)?, &value, &input.ty, false)?;
                }
                (Some(input), None) => {
                    results.push(self.operand(input)?);
                    types.push(input.ty.clone());
                }
                (None, Some(_)) if *constraint == "=*m" => {}
                _ => {
                    return Err(
                        self.unsupported("inline assembly with an output that no input sets")
                    );
                }
            }
        }
        match (ty, &types[..]) {
            (Type::Void, []) => Ok(None),
            (_, [only]) if only == ty => Ok(results.pop()),
            (Type::Struct(layout), _) if layout.fields == types => {
                Ok(Some(Value::Aggregate(results)))
            }
            _ => Err(self.unsupported("inline assembly that changes the type of a value")),
        }
    }

    fn intrinsic(
        &mut self,
        name: &str,
        mut values: Vec<Value>,
        types: &[&Type],
        ty: &Type,
    ) -> Result<Value> {
        let parts: Vec<&str> = name.split('.').collect();
        let fields = match ty {
            Type::Struct(layout) => &layout.fields[..],
            _ => &[],
        };
        let all_as_result = |count: usize| {
            types.len() >= count
                && types[..count].iter().all(|operand| *operand == ty)
                && matches!(ty.lane(), Type::Int(_))
        };
        let pair = |first: Int, second: Int| {
            Ok(Value::Aggregate(vec![
                Value::Int(first),
                Value::Int(second),
            ]))
        };
        match (&parts[..], types, fields) {
            (["expect" | "ssa", ..], [first, ..], _) if *first == ty => Ok(values.remove(0)),
            (["stacksave", ..], ..) if *ty == Type::Pointer => Ok(Value::Pointer(NULL)),
            (["is", "constant", ..], ..) if *ty == Type::Int(1) => Ok(Value::Int(Int::of(1, ZERO))),
            (["objectsize", ..], [_, _, ..], _) if *ty == Type::Int(64) => {
                let wants_least = self.fixed(values.remove(1), "a flag")? != 0;
                Ok(Value::Int(Int::of(
                    64,
                    if wants_least { ZERO } else { ONES },
                )))
            }
            (
                ["x86", kind @ ("addcarry" | "subborrow"), _],
                [Type::Int(8), a, b],
                [Type::Int(8), sum @ Type::Int(32 | 64)],
            ) if *a == sum && *b == sum => self.on_integers(values, |m, ints| {
                let bit = m.words.non_zero(ints[0].words[0]);
                let (sum, carry) = m.with_carry(&ints[1], &ints[2], bit, *kind == "subborrow");
                pair(Int::of(8, carry), sum)
            }),
            (
                [
                    kind @ ("uadd" | "usub" | "umul" | "sadd" | "ssub" | "smul"),
                    "with",
                    "overflow",
                    _,
                ],
                [a, b],
                [result @ Type::Int(_), Type::Int(1)],
            ) if *a == result && *b == result => self.on_integers(values, |m, ints| {
                let (result, overflow) = m.with_overflow(kind, &ints[0], &ints[1]);
                pair(result, Int::of(1, overflow))
            }),
            (
                ["vector", "reduce", kind @ ("add" | "and" | "or" | "xor"), _],
                [vector @ Type::Vector(_, lane)],
                _,
            ) if **lane == *ty => {
                let lanes = self.items(values.remove(0), vector)?;
                self.on_integers(lanes, |m, ints| {
                    Ok(Value::Int(
                        ints[1..]
                            .iter()
                            .fold(ints[0].clone(), |a, b| m.combine(kind, &a, b)),
                    ))
                })
            }
            ([kind @ ("bswap" | "abs"), _], ..) if all_as_result(1) => {
                self.lanewise(kind, ty, values, 1)
            }
            (
                [kind @ ("umin" | "umax" | "smin" | "smax"), _]
                | [kind @ ("uadd" | "usub"), "sat", _],
                ..,
            ) if all_as_result(2) => self.lanewise(kind, ty, values, 2),
            ([kind @ ("fshl" | "fshr"), _], ..) if all_as_result(3) => {
                self.lanewise(kind, ty, values, 3)
            }
            (["va_start" | "va_copy" | "va_end", ..], ..) => {
                Err(self.unsupported("variable arguments"))
            }
            _ if matches!(ty.lane(), Type::Float(_)) => {
                Err(self.unsupported(format!("floating point (`llvm.{name}`)")))
            }
            _ => Err(self.general(format!("the intrinsic `llvm.{name}`"))),
        }
    }

    fn combine(&mut self, kind: &str, a: &Int, b: &Int) -> Int {
        match kind {
            "add" => self.words.sum(a, b),
            "sub" => self.words.difference(a, b),
            "mul" => self.words.product(a, b),
            "and" => self.words.logic(BitOp::And, a, b),
            "or" => self.words.logic(BitOp::Or, a, b),
            _ => self.words.logic(BitOp::Xor, a, b),
        }
    }

    /// a ± b ± bit, and the carry or the borrow.
    fn with_carry(&mut self, a: &Int, b: &Int, mut carry: Atom, subtract: bool) -> (Int, Atom) {
        let mut words = Vec::new();
        for (&x, &y) in a.words.iter().zip(&b.words) {
            let word;
            (word, carry) = if subtract {
                self.words.sub(x, y, carry)
            } else {
                self.words.add(x, y, carry)
            };
            words.push(word);
        }
        if !subtract && !a.bits.is_multiple_of(64) {
            carry = self.words.shr(words[words.len() - 1], a.bits % 64);
        }
        (self.words.wrap(a.bits, words), carry)
    }

    fn with_overflow(&mut self, kind: &str, a: &Int, b: &Int) -> (Int, Atom) {
        if matches!(kind, "uadd" | "usub") {
            return self.with_carry(a, b, ZERO, kind == "usub");
        }
        let (signed, double) = (kind.starts_with('s'), (2 * a.bits).next_multiple_of(64));
        let (x, y) = (
            self.words.resize(a, double, signed),
            self.words.resize(b, double, signed),
        );
        let exact = self.combine(&kind[1..], &x, &y);
        let result = self.words.resize(&exact, a.bits, signed);
        let again = self.words.resize(&result, double, signed);
        (result, self.words.differs(&exact, &again))
    }

    fn lanewise(
        &mut self,
        kind: &str,
        ty: &Type,
        mut values: Vec<Value>,
        count: usize,
    ) -> Result<Value> {
        values.truncate(count);
        self.by_lanes(ty, values, &|m, values| {
            m.on_integers(values, |m, ints| m.arithmetic(kind, ints).map(Value::Int))
        })
    }

    fn arithmetic(&mut self, kind: &str, ints: &[Int]) -> Result<Int> {
        let (a, b, words) = (&ints[0], &ints[ints.len().min(2) - 1], &mut self.words);
        Ok(match kind {
            "abs" => {
                let sign = words.sign_bit(a);
                words.negate_if(sign, a)
            }
            "bswap" => {
                let mut swapped = vec![ZERO; a.words.len()];
                for (target, source) in (0..).zip((0..a.bits / 8).rev()) {
                    let shifted = words.shr(a.words[source as usize / 8], source % 8 * 8);
                    let byte = words.low_bits(shifted, 8);
                    swapped[target / 8] =
                        words.join(swapped[target / 8], byte, target as u32 % 8 * 8);
                }
                words.wrap(a.bits, swapped)
            }
            "fshl" | "fshr" if ints[2].known().is_none() && a == b && a.bits.is_power_of_two() => {
                self.by_stages(a, &ints[2], |words, value, k| {
                    words.double_shift(value, value, if kind == "fshl" { a.bits - k } else { k })
                })
            }
            "fshl" | "fshr" => {
                let Some(count) = ints[2].known() else {
                    return Err(self.general("a rotation whose count depends on an argument"));
                };
                let count = (count % u128::from(a.bits)) as u32;
                words.double_shift(
                    a,
                    b,
                    if kind == "fshl" {
                        a.bits - count
                    } else {
                        count
                    },
                )
            }
            "uadd" | "usub" => {
                let (result, saturates) = self.with_overflow(kind, a, b);
                let limit = self.words.wrap(
                    a.bits,
                    vec![if kind == "uadd" { ONES } else { ZERO }; a.words.len()],
                );
                self.words.choose(saturates, &limit, &result)
            }
            _ => {
                let is_less = words.compare(
                    if kind.starts_with('s') {
                        Predicate::Slt
                    } else {
                        Predicate::Ult
                    },
                    a,
                    b,
                );
                if kind.ends_with("min") {
                    words.choose(is_less, a, b)
                } else {
                    words.choose(is_less, b, a)
                }
            }
        })
    }
}
