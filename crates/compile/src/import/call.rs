//! Parameters, calls and results, as System V passes them.

use llvm::{Attributes, Binary, Call, Callee, Type};

use super::builder::Builder;
use super::intrinsic::family;
use super::memory::Pointer;
use super::number::Number;
use super::value::Value;
use super::{Importer, Refusal};
use crate::features::Feature;
use crate::program::{Exit, Op, Var};

/// The most bytes in a structure that is passed by value.
const MAX_BY_VALUE: u64 = 4096;

/// Intrinsics that only advise the optimizer or the processor.
const HINTS: [&str; 9] = [
    "lifetime.start",
    "lifetime.end",
    "assume",
    "experimental.noalias.scope.decl",
    "prefetch",
    "donothing",
    "sideeffect",
    "x86.avx.vzeroupper",
    "x86.sse2.pause",
];

/// Arguments, sorted by where they travel.
#[derive(Default)]
struct Passing {
    words: Vec<Var>,
    vectors: Vec<Var>,
    stack: Vec<Option<Var>>,
}

impl Passing {
    /// An argument goes in registers only if all of it does.
    fn add(&mut self, builder: &Builder, ty: &Type, parts: Vec<Var>) -> Result<(), Refusal> {
        match ty {
            Type::Int(..=128) | Type::Pointer if self.words.len() + parts.len() <= 6 => {
                self.words.extend(parts)
            }
            Type::Int(..=128) | Type::Pointer => self.add_to_stack(parts, ty.align())?,
            Type::Vector(..) if self.vectors.len() < 8 && is_one_register(builder, ty, &parts) => {
                self.vectors.extend(parts)
            }
            _ => return Err(format!("passing {ty} in this position")),
        }
        Ok(())
    }

    fn add_to_stack(&mut self, words: Vec<Var>, alignment: u64) -> Result<(), Refusal> {
        if alignment > 16 {
            return Err("passing an over-aligned structure by value".into());
        }
        self.stack.resize(
            self.stack
                .len()
                .next_multiple_of((alignment as usize).div_ceil(8)),
            None,
        );
        self.stack.extend(words.into_iter().map(Some));
        Ok(())
    }

    /// The validator fills the registers first, so those that are skipped get padding.
    fn flatten(mut self, mut padding: impl FnMut() -> Var) -> Vec<Var> {
        if !self.stack.is_empty() {
            self.words.resize_with(6, &mut padding);
        }
        let stack = self
            .stack
            .into_iter()
            .map(|word| word.unwrap_or_else(&mut padding));
        self.words
            .into_iter()
            .chain(self.vectors)
            .chain(stack)
            .collect()
    }
}

fn is_one_register(builder: &Builder, ty: &Type, parts: &[Var]) -> bool {
    ty.lane().bits() > 1 && matches!(parts, &[part] if builder.size(part) as u64 == ty.size())
}

fn by_value_words(ty: &Type) -> Result<usize, Refusal> {
    match ty.size() {
        ..=MAX_BY_VALUE => Ok(ty.size().div_ceil(8) as usize),
        _ => Err(format!("passing more than {MAX_BY_VALUE} bytes by value")),
    }
}

pub fn check_convention(function: &llvm::Function) -> Result<(), Refusal> {
    let is_local = matches!(
        function.symbol.linkage,
        llvm::Linkage::Internal | llvm::Linkage::Private
    );
    match function.convention.as_deref() {
        _ if function.variadic => Err("variable arguments".into()),
        _ if function
            .keywords
            .iter()
            .any(|keyword| keyword == "returns_twice") =>
        {
            Err("a function that returns twice".into())
        }
        None | Some("ccc" | "x86_64_sysvcc") => Ok(()),
        // All its callers are in this unit, and call it as C does.
        Some("fastcc" | "coldcc") if is_local => Ok(()),
        Some(other) => Err(format!("the calling convention {other}")),
    }
}

impl Importer<'_> {
    pub fn parameters(&mut self) -> Result<(), Refusal> {
        let mut passing = Passing::default();
        for (index, parameter) in self.function.parameters.iter().enumerate() {
            let value = if let Some(ty) = &parameter.attributes.byval {
                let words: Vec<_> = (0..by_value_words(ty)?)
                    .map(|_| self.builder.fresh(8, Op::Given))
                    .collect();
                let alignment = parameter.attributes.align.unwrap_or(ty.align());
                let copy = self.allocate(8 * words.len() as u64, alignment)?;
                words.iter().enumerate().for_each(|(at, &word)| {
                    self.builder.store_piece(Pointer::plain(copy), 8 * at, word)
                });
                passing.add_to_stack(words, alignment)?;
                Value::Number(Number::of(copy, 64))
            } else {
                let value = self.builder.given(&parameter.ty)?;
                let parts = self.builder.parts(&value);
                passing.add(&self.builder, &parameter.ty, parts)?;
                self.cleaned(value)
            };
            self.locals[index] = Some(value);
        }
        self.builder.program.parameters = passing.flatten(|| self.builder.fresh(8, Op::Given));
        Ok(())
    }

    /// Clears the bits beyond the width of what another function passed.
    fn cleaned(&mut self, value: Value) -> Value {
        match value {
            Value::Number(number) => Value::Number(self.builder.wrap(number.words, number.bits)),
            Value::Aggregate(members) => Value::Aggregate(
                members
                    .into_iter()
                    .map(|member| self.cleaned(member))
                    .collect(),
            ),
            Value::Vector(_) => value,
        }
    }

    /// The parts of an argument, extended if the callee counts on that. No caller does so for a result.
    fn extended(&mut self, value: &Value, attributes: &Attributes) -> Result<Vec<Var>, Refusal> {
        let value = match attributes.signext || attributes.zeroext {
            true => {
                self.builder
                    .cast(value, value.bits().next_multiple_of(32), attributes.signext)?
            }
            false => value.clone(),
        };
        Ok(self.builder.parts(&value))
    }

    fn check_results(&self, ty: &Type, parts: &[Var]) -> Result<(), Refusal> {
        let vectors = parts
            .iter()
            .filter(|&&part| self.builder.size(part) > 8)
            .count();
        let is_split = matches!(ty, Type::Vector(..)) && !is_one_register(&self.builder, ty, parts);
        match vectors > 2 || parts.len() - vectors > 2 || is_split {
            true => Err(format!("returning {ty} in registers")),
            false => Ok(()),
        }
    }

    pub fn results(&mut self, value: Option<Value>) -> Result<Vec<Var>, Refusal> {
        let function = self.function;
        let parts = match (value, function.parameters.first()) {
            (Some(value), _) => self.builder.parts(&value),
            (None, Some(first)) if first.attributes.sret.is_some() => {
                vec![self.local(llvm::Local(0))?.word()?]
            }
            (None, _) => Vec::new(),
        };
        self.check_results(&function.result, &parts)?;
        Ok(parts)
    }

    fn invoke(&mut self, callee: Var, arguments: Vec<Var>, ty: &Type) -> Result<Value, Refusal> {
        let value = self.builder.given(ty)?;
        let (results, next) = (self.builder.parts(&value), self.builder.new_block());
        self.check_results(ty, &results)?;
        self.builder.finish(Exit::Call {
            callee,
            arguments,
            results,
            next,
        });
        self.builder.enter(next);
        Ok(self.cleaned(value))
    }

    /// Divides 128-bit integers by a call of the C compiler's own library.
    pub fn divide_wide(&mut self, op: Binary, a: &Value, b: &Value) -> Result<Value, Refusal> {
        let (name, signed) = match op {
            Binary::UDiv => ("__udivti3", false),
            Binary::URem => ("__umodti3", false),
            Binary::SDiv => ("__divti3", true),
            _ => ("__modti3", true),
        };
        let (dividend, divisor) = (
            self.builder.cast(a, 128, signed)?,
            self.builder.cast(b, 128, signed)?,
        );
        let (callee, arguments) = (
            self.symbol(name, 0)?,
            self.builder
                .parts(&Value::Aggregate(vec![dividend, divisor])),
        );
        let result = self.invoke(callee, arguments, &Type::Int(128))?;
        self.builder.cast(&result, a.bits(), false)
    }

    pub fn call(&mut self, call: &Call, ty: &Type) -> Result<Value, Refusal> {
        let callee = match &call.callee {
            Callee::Assembly { text, constraints } => return self.barrier(text, constraints, call),
            Callee::Named(name) if name.starts_with("llvm.") => {
                return self.intrinsic(name, call, ty);
            }
            _ if call.variadic => return Err("variable arguments".into()),
            Callee::Named(name) => {
                self.module
                    .function(name)
                    .map_or(Ok(()), check_convention)?;
                self.symbol(name, 0)?
            }
            Callee::Indirect(value) => self.constant_or_local(&Type::Pointer, value)?.word()?,
        };
        let mut passing = Passing::default();
        for (argument, attributes) in call.arguments.iter().zip(&call.attributes) {
            let value = self.operand(argument)?;
            if let Some(ty) = &attributes.byval {
                by_value_words(ty)?;
                let mut words = Vec::new();
                for offset in (0..ty.size()).step_by(8) {
                    let address = self.builder.address(value.word()?, offset as i64);
                    let word = self.builder.load(
                        &Type::Int(8 * (ty.size() - offset).min(8) as u32),
                        Pointer::plain(address),
                    )?;
                    words.push(word.word()?);
                }
                passing.add_to_stack(words, attributes.align.unwrap_or(ty.align()))?;
            } else {
                let parts = self.extended(&value, attributes)?;
                passing.add(&self.builder, &argument.ty, parts)?;
            }
        }
        let arguments = passing.flatten(|| self.builder.word(8, 0));
        self.invoke(callee, arguments, ty)
    }

    /// Assembly without instructions hides values from the optimizer, and changes none.
    fn barrier(&mut self, text: &str, constraints: &str, call: &Call) -> Result<Value, Refusal> {
        if !text.trim().is_empty() {
            return Err("inline assembly".into());
        }
        // Outputs in registers are results, and all else but clobbers takes an argument.
        let operands = constraints
            .split(',')
            .filter(|constraint| !constraint.starts_with('~'));
        let (outputs, inputs): (Vec<_>, Vec<_>) = operands
            .enumerate()
            .partition(|(_, constraint)| constraint.starts_with('=') && !constraint.contains('*'));
        let mut results = Vec::new();
        for (number, _) in outputs {
            let tied = inputs
                .iter()
                .zip(&call.arguments)
                .find(|((_, constraint), _)| constraint.parse() == Ok(number));
            results.push(
                self.operand(
                    tied.ok_or("inline assembly with an output that no input is tied to")?
                        .1,
                )?,
            );
        }
        Ok(if results.len() == 1 {
            results.remove(0)
        } else {
            Value::Aggregate(results)
        })
    }

    fn intrinsic(&mut self, name: &str, call: &Call, ty: &Type) -> Result<Value, Refusal> {
        let (family, nothing) = (family(&name["llvm.".len()..]), Value::Aggregate(Vec::new()));
        if HINTS.contains(&family) {
            return Ok(nothing);
        }
        if family == "threadlocal.address" {
            return Err("a thread-local variable".into());
        }
        if family.starts_with("va_") {
            return Err("variable arguments".into());
        }
        let moves_floats = family.starts_with("x86.") && family.contains("permps");
        if !moves_floats
            && call
                .arguments
                .iter()
                .map(|argument| &argument.ty)
                .chain([ty])
                .any(|ty| matches!(ty.lane(), Type::Float(_)))
        {
            return Err("floating point".into());
        }
        let arguments = call
            .arguments
            .iter()
            .map(|argument| self.operand(argument))
            .collect::<Result<Vec<_>, _>>()?;
        let found = match (family.trim_end_matches(".inline"), &arguments[..]) {
            ("stacksave" | "stackrestore", _) => return Err("an array of variable length".into()),
            // The validator gives no meaning to an instruction that faults.
            ("trap" | "ubsantrap", _) => {
                let abort = self.symbol("abort", 0)?;
                Some(self.invoke(abort, Vec::new(), ty)?)
            }
            (function @ ("memcpy" | "memmove" | "memset"), [to, from, length, _]) => {
                let pointer = |at: usize, address| Pointer {
                    alignment: call.attributes[at].align.unwrap_or(1),
                    ..Pointer::plain(address)
                };
                let (to, from) = (to.word()?, from.word()?);
                let done = self.builder.known(length).and_then(|bytes| match function {
                    "memset" => self.builder.fill(pointer(0, to), from, bytes),
                    _ => self.builder.copy(pointer(0, to), pointer(1, from), bytes),
                });
                if done.is_none() {
                    let (from, length) = (
                        self.builder.resize(from, 8),
                        self.builder.resize(length.word()?, 8),
                    );
                    let callee = self.symbol(function, 0)?;
                    self.invoke(callee, vec![to, from, length], ty)?;
                }
                Some(nothing)
            }
            _ if family.starts_with("x86.")
                && ty.size() > 16
                && !self.builder.features.has(Feature::Avx2) =>
            {
                None
            }
            _ if family.starts_with("x86.") => {
                self.builder.x86(&family["x86.".len()..], ty, &arguments)?
            }
            _ => self.builder.generic(family, &arguments)?,
        };
        found.ok_or_else(|| format!("the intrinsic {name}"))
    }
}
