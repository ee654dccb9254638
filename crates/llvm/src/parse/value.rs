//! Operands and constants.

use dashu_int::{IBig, UBig};

use super::{Parser, Result};
use crate::lexer::{Token, text_of, unescape};
use crate::{Cast, Op, Operand, Type, Value};

impl Parser<'_> {
    /// A type and a value.
    pub(super) fn operand(&mut self) -> Result<Operand> {
        let ty = self.ty()?;
        self.operand_of(ty)
    }

    /// A comma, a type and a value.
    pub(super) fn next_operand(&mut self) -> Result<Operand> {
        self.mark(',')?;
        self.operand()
    }

    pub(super) fn operand_of(&mut self, ty: Type) -> Result<Operand> {
        let value = self.nested(|p| p.value(&ty))?;
        Ok(Operand { ty, value })
    }

    fn value(&mut self, ty: &Type) -> Result<Value> {
        if *ty == Type::Other("metadata") {
            while !matches!(self.lexer.token, Token::Mark(',' | ')')) {
                self.skip()?;
            }
            return Ok(Value::Other("metadata"));
        }
        let before = self.lexer;
        let value = match (self.lexer.advance(), ty) {
            (Token::Name('%', name), _) => {
                Some(Value::Local(self.use_local(name, ty, before.line)?))
            }
            (Token::Name('@', name), Type::Pointer | Type::Other(_)) => {
                self.mentioned.push((name, before.line));
                Some(Value::Address(text_of(name), 0))
            }
            (Token::Word(word), _) => self.word_value(word, ty)?,
            (Token::Mark('['), Type::Array(..)) => self.aggregate(']', ty)?,
            (Token::Mark('{'), Type::Struct(_)) => self.aggregate('}', ty)?,
            (Token::Mark('<'), Type::Vector(..)) => self.aggregate('>', ty)?,
            (Token::Mark('<'), Type::Struct(_)) => {
                self.mark('{')?;
                let fields = self.aggregate('}', ty)?;
                self.mark('>')?;
                fields
            }
            _ => None,
        };
        match value {
            Some(value) => Ok(value),
            None => self.fail_at(
                before.line,
                format!("expected a value of type {ty}, found {}", before.token),
            ),
        }
    }

    fn aggregate(&mut self, close: char, ty: &Type) -> Result<Option<Value>> {
        let items = self.list(close, Self::operand)?;
        let all = |count: u64, element: &Type| {
            items.len() as u64 == count && items.iter().all(|item| item.ty == *element)
        };
        let fits = match ty {
            Type::Array(count, element) => all(*count, element),
            Type::Vector(lanes, lane) => all(u64::from(*lanes), lane),
            Type::Struct(layout) => items.iter().map(|item| &item.ty).eq(&layout.fields),
            _ => false,
        };
        Ok(fits.then_some(Value::Aggregate(items)))
    }

    fn word_value(&mut self, word: &str, ty: &Type) -> Result<Option<Value>> {
        let is_number = word.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+');
        Ok(match (word, ty) {
            (_, Type::Int(bits)) if is_number => integer(word, *bits),
            (_, Type::Float(_)) if is_number => Some(Value::Float(word.into())),
            ("true", Type::Int(1)) => Some(Value::Int(1)),
            ("false", Type::Int(1)) | ("zeroinitializer", Type::Int(..=128)) => Some(Value::Int(0)),
            ("null", Type::Pointer | Type::Other(_)) | ("zeroinitializer", _) => Some(Value::Zero),
            ("undef" | "poison", _) => Some(Value::Undefined),
            ("none", Type::Other(_)) => Some(Value::Other("token")),
            ("c", Type::Array(count, element)) if **element == Type::Int(8) => {
                let bytes = unescape(self.string()?);
                (bytes.len() as u64 == *count).then_some(Value::Bytes(bytes))
            }
            ("splat", Type::Vector(lanes, lane)) => {
                let item = self.parenthesized(Self::operand)?;
                (item.ty == **lane).then(|| Value::Aggregate(vec![item; *lanes as usize]))
            }
            ("blockaddress", _) => self
                .skip()
                .map(|()| Some(Value::Other("the address of a label")))?,
            ("dso_local_equivalent" | "no_cfi", _) => Some(self.operand_of(ty.clone())?.value),
            _ => self
                .expression(word)?
                .filter(|(_, result)| result == ty)
                .map(|(op, _)| fold(op, ty)),
        })
    }
}

fn integer(word: &str, bits: u32) -> Option<Value> {
    if bits <= 128 {
        let number = word
            .parse::<u128>()
            .ok()
            .or_else(|| Some(word.parse::<i128>().ok()? as u128))?;
        return Some(Value::Int(number & (u128::MAX >> (128 - bits))));
    }
    if word.len() > bits as usize {
        return None;
    }
    let mask = IBig::from((UBig::ONE << bits as usize) - 1u8);
    let mut bytes = UBig::try_from(word.parse::<IBig>().ok()? & mask)
        .ok()?
        .to_le_bytes()
        .into_vec();
    bytes.resize(bits.div_ceil(64) as usize * 8, 0);
    Some(Value::Wide(
        bytes
            .as_chunks()
            .0
            .iter()
            .map(|word| u64::from_le_bytes(*word))
            .collect(),
    ))
}

fn fold(op: Op, ty: &Type) -> Value {
    match op {
        Op::Cast {
            op: Cast::Bitcast,
            value,
            ..
        } if value.ty == *ty => value.value,
        Op::Offset {
            base:
                Operand {
                    value: Value::Address(name, start),
                    ..
                },
            offset,
            indices,
            ..
        } if indices.is_empty() => Value::Address(name, start.wrapping_add(offset)),
        op => Value::Expression(Box::new(op)),
    }
}
