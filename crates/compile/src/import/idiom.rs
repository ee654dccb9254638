//! What an operand's definition tells about it, which lets one instruction do the work of several.

use iced_x86::Mnemonic;
use llvm::{Binary, Cast, Operand, Type};

use super::value::Value;
use super::vector::Vector;
use super::{Importer, Refusal};
use crate::features::Feature;

impl<'a> Importer<'a> {
    fn definition(&self, operand: &Operand) -> Option<&'a llvm::Op> {
        let llvm::Value::Local(local) = operand.value else {
            return None;
        };
        self.definitions[local.0 as usize]
    }

    /// The product of vectors of 64-bit lanes. Clang writes `pmuludq` and `pmuldq` as such products.
    pub fn multiply_quadwords(
        &mut self,
        operands: [&Operand; 2],
        values: [&Vector; 2],
    ) -> Result<Value, Refusal> {
        if let ([Some(a), Some(b)], true) = (
            operands.map(|operand| self.signed_low_half(operand)),
            self.builder.features.has(Feature::Sse41),
        ) {
            let (a, b) = (self.operand(a)?, self.operand(b)?);
            return Ok(Value::Vector(self.builder.each(
                Mnemonic::Pmuldq,
                &[a.vector()?, b.vector()?],
                None,
            )));
        }
        let is_narrow = operands.map(|operand| self.significant_bits(operand, 0) <= 32);
        Ok(Value::Vector(
            self.builder.multiply_quadwords(values, is_narrow),
        ))
    }

    /// Whether each 32-bit lane is a signed number of 16 bits.
    pub fn is_short(&self, operand: &Operand) -> bool {
        let fits = |lane: &Operand| {
            uniform(&lane.value).is_some_and(|word| i16::try_from(word as i32).is_ok())
        };
        match (self.definition(operand), &operand.value) {
            (
                Some(llvm::Op::Cast {
                    op: Cast::SExt,
                    value,
                    ..
                }),
                _,
            ) => value.ty.lane().bits() <= 16,
            (
                Some(llvm::Op::Binary {
                    op: Binary::AShr,
                    right,
                    ..
                }),
                _,
            ) => uniform(&right.value) >= Some(16),
            (
                Some(
                    llvm::Op::Shuffle { left, right, .. }
                    | llvm::Op::InsertElement {
                        vector: left,
                        element: right,
                        ..
                    },
                ),
                _,
            ) if [left, right]
                .iter()
                .any(|side| side.value == llvm::Value::Undefined) =>
            {
                self.is_short(left) && self.is_short(right)
            }
            (_, llvm::Value::Aggregate(lanes)) => lanes.iter().all(fits),
            _ => self.significant_bits(operand, 0) < 16,
        }
    }

    /// The products of such lanes. `pmaddwd` adds the products of the high halves, so one is cleared.
    pub fn multiply_shorts(&mut self, a: &Vector, b: &Value) -> Result<Value, Refusal> {
        let low = self.builder.binary_by(Binary::And, b, 0xffff)?;
        Ok(Value::Vector(self.builder.each(
            Mnemonic::Pmaddwd,
            &[a, low.vector()?],
            None,
        )))
    }

    /// A vector with the same low halves, if each 64-bit lane is its low half extended with its sign.
    fn signed_low_half<'b>(&self, operand: &'b Operand) -> Option<&'b Operand>
    where
        'a: 'b,
    {
        let by = |operand: &Operand, wanted| match self.definition(operand)? {
            llvm::Op::Binary {
                op, left, right, ..
            } if *op == wanted => Some((left, uniform(&right.value)?)),
            _ => None,
        };
        match (by(operand, Binary::AShr), self.definition(operand)) {
            (Some((raised, 32)), _) => Some(
                by(raised, Binary::Shl)
                    .filter(|shift| shift.1 == 32)
                    .map_or(operand, |shift| shift.0),
            ),
            (Some((_, 33..)), _) => Some(operand),
            (
                _,
                Some(llvm::Op::Cast {
                    op: Cast::SExt,
                    value,
                    ..
                }),
            ) if value.ty.lane().bits() <= 32 => Some(operand),
            _ => uniform(&operand.value)
                .filter(|&constant| i32::try_from(constant as i64).is_ok())
                .map(|_| operand),
        }
    }

    /// A 64-bit number as the sum of another and a constant.
    pub fn without_constant<'b>(&self, operand: &'b Operand) -> (&'b Operand, u64)
    where
        'a: 'b,
    {
        if operand.ty == Type::Int(64)
            && let Some(llvm::Op::Binary {
                op,
                flags,
                left,
                right,
            }) = self.definition(operand)
            && (*op == Binary::Add || *op == Binary::Or && flags.disjoint)
            && let Some(constant) = uniform(&right.value)
        {
            return (left, constant);
        }
        (operand, 0)
    }

    /// A bound on the bits of a number, or of each lane, below which are all that are set.
    fn significant_bits(&self, operand: &Operand, depth: usize) -> u64 {
        let all = operand.ty.lane().bits();
        let of = |operand: &Operand| self.significant_bits(operand, depth + 1);
        let op = match &operand.value {
            llvm::Value::Zero | llvm::Value::Undefined => return 0,
            llvm::Value::Int(number) => return (128 - number.leading_zeros()).into(),
            llvm::Value::Aggregate(lanes) => return lanes.iter().map(of).max().unwrap_or(0),
            llvm::Value::Local(local) if depth < 8 => self.definitions[local.0 as usize],
            _ => None,
        };
        let bound = match op {
            Some(llvm::Op::Binary {
                op, left, right, ..
            }) => match (op, uniform(&right.value)) {
                (Binary::And, _) => of(right).min(of(left)),
                (Binary::Or | Binary::Xor, _) => of(left).max(of(right)),
                (Binary::Add, _) => of(left).max(of(right)) + 1,
                (Binary::Mul, _) => of(left) + of(right),
                (Binary::LShr, Some(count)) if count < all => of(left).saturating_sub(count),
                (Binary::Shl, Some(count)) if count < all => of(left) + count,
                _ => all,
            },
            Some(llvm::Op::Cast {
                op: Cast::ZExt,
                value,
                ..
            }) => of(value),
            Some(
                llvm::Op::Shuffle { left, right, .. }
                | llvm::Op::InsertElement {
                    vector: left,
                    element: right,
                    ..
                },
            ) => of(left).max(of(right)),
            Some(llvm::Op::Phi(incoming)) if incoming.len() <= 4 => incoming
                .iter()
                .map(|(value, _)| of(value))
                .max()
                .unwrap_or(0),
            _ => all,
        };
        bound.min(all)
    }
}

/// The constant that a number, or each lane, is.
fn uniform(value: &llvm::Value) -> Option<u64> {
    match value {
        llvm::Value::Int(number) => u64::try_from(*number).ok(),
        llvm::Value::Aggregate(lanes) if lanes.iter().all(|lane| *lane == lanes[0]) => {
            uniform(&lanes.first()?.value)
        }
        _ => None,
    }
}
