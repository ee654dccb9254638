//! What each argument of a function holds, as `--args` says it.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// The most arguments, and the most pointers and numbers in all of them.
const MAX_ITEMS: usize = 1024;
const MAX_DEPTH: usize = 16;
const MAX_BYTES: u64 = 1 << 32;

/// The arguments of a function, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arguments(pub Vec<Word>);

/// An argument, or eight bytes of a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Word {
    /// Any value, which may differ between the two runs.
    Secret,
    /// A value in this range, which is the same in both runs.
    Public(RangeInclusive<u64>),
    /// The public address of a block that overlaps no other.
    Pointer(Vec<Field>),
    /// The address of a symbol of the file.
    Symbol(String),
}

/// A part of a block. Parts follow each other without padding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Field {
    /// Bytes of one kind.
    Bytes(Kind, Length),
    /// A public little-endian number of so many bytes, in this range.
    Number(u8, RangeInclusive<u64>),
    /// A pointer to another block.
    Pointer(Vec<Field>),
    /// The address of a symbol of the file.
    Symbol(String),
}

/// What bytes hold when the function starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// They may differ between the two runs.
    Secret,
    /// They are the same in both.
    Public,
    /// They are yet to be written, and count as secret.
    Out,
}

/// A number of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// This many.
    Fixed(u64),
    /// As many as the function uses.
    Any,
    /// `scale * argument + extra`.
    Of {
        /// Counted from 0.
        argument: usize,
        /// The size of an element.
        scale: u64,
        /// Bytes beyond the elements.
        extra: u64,
    },
}

/// Why a text describes no arguments.
#[derive(Debug, thiserror::Error)]
#[error(
    "cannot read the arguments: {0}\n  help: list them with commas, as in '&out[32],&secret[arg3],public'; the forms are public, secret, public=32, public=0..64, &secret[32], &public[16], &out[64], &secret[*], &secret[arg3] and &{{secret[32],public[8],&secret[16]}}"
)]
pub struct ArgumentError(String);

impl Arguments {
    /// The least and the greatest size of a part of a block, if it has a greatest.
    pub fn size(&self, field: &Field) -> (u64, Option<u64>) {
        match *field {
            Field::Bytes(_, Length::Fixed(size)) => (size, Some(size)),
            Field::Bytes(_, Length::Any) => (0, None),
            Field::Bytes(
                _,
                Length::Of {
                    argument,
                    scale,
                    extra,
                },
            ) => {
                let size = |count: u64| {
                    count
                        .checked_mul(scale)?
                        .checked_add(extra)
                        .filter(|&size| size <= MAX_BYTES)
                };
                match &self.0[argument] {
                    Word::Public(range) => (size(*range.start()).unwrap_or(0), size(*range.end())),
                    _ => (extra, None),
                }
            }
            Field::Number(size, _) => (size.into(), Some(size.into())),
            Field::Pointer(_) | Field::Symbol(_) => (8, Some(8)),
        }
    }

    fn check(&self, fields: &[Field]) -> Result<(), ArgumentError> {
        for (index, field) in fields.iter().enumerate() {
            match field {
                Field::Pointer(inner) => self.check(inner)?,
                Field::Bytes(_, Length::Of { argument, .. })
                    if !matches!(self.0.get(*argument), Some(Word::Public(_) | Word::Secret)) =>
                {
                    return Err(ArgumentError(format!(
                        "arg{} is a length, but no number is described at that place",
                        argument + 1
                    )));
                }
                _ => {}
            }
            let (least, most) = self.size(field);
            if most != Some(least) && index + 1 < fields.len() {
                return Err(ArgumentError(
                    "only the last part of a block may have a length that varies".into(),
                ));
            }
        }
        Ok(())
    }
}

struct Parser<'a> {
    rest: &'a str,
    items: usize,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        let split = self.rest.split_at_checked(token.len());
        let split = split.filter(|(start, _)| start.eq_ignore_ascii_case(token));
        split.map(|(_, rest)| self.rest = rest).is_some()
    }

    fn symbol(&mut self) -> String {
        let end = self
            .rest
            .find([',', '}', ' ', '\t', '\r', '\n'])
            .unwrap_or(self.rest.len());
        let (name, rest) = self.rest.split_at(end);
        self.rest = rest;
        name.to_owned()
    }

    fn expected<T>(&self, what: &str) -> Result<T, ArgumentError> {
        Err(ArgumentError(match self.rest.trim() {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what} at {:?}", format!("{rest:.24}")),
        }))
    }

    fn expect(&mut self, token: &str) -> Result<(), ArgumentError> {
        if self.eat(token) {
            Ok(())
        } else {
            self.expected(&format!("`{token}`"))
        }
    }

    fn number(&mut self) -> Result<u64, ArgumentError> {
        let radix = if self.eat("0x") { 16 } else { 10 };
        let end = self
            .rest
            .find(|digit: char| !digit.is_digit(radix))
            .unwrap_or(self.rest.len());
        let Ok(number) = u64::from_str_radix(&self.rest[..end], radix) else {
            return self.expected("a number below 2^64");
        };
        self.rest = &self.rest[end..];
        Ok(number)
    }

    fn range(&mut self, bytes: u64) -> Result<RangeInclusive<u64>, ArgumentError> {
        let most = u64::MAX >> (64 - 8 * bytes);
        if !self.eat("=") {
            return Ok(0..=most);
        }
        let negative = self.eat("-");
        let low = self.number()?;
        let low = if negative {
            low.wrapping_neg() & most
        } else {
            low
        };
        let high = if self.eat("..=") || self.eat("..") {
            self.number()?
        } else {
            low
        };
        if low > high || high > most {
            return Err(ArgumentError(format!(
                "no number of {bytes} bytes lies from {low} to {high}"
            )));
        }
        Ok(low..=high)
    }

    fn length(&mut self) -> Result<Length, ArgumentError> {
        let mut length = Length::Any;
        if !self.eat("*") {
            let (mut argument, mut scale, mut extra) = (None, 1, 0u64);
            loop {
                let (mut factor, before) = (1u64, argument);
                loop {
                    if argument.is_none() && self.eat("arg") {
                        argument = Some((self.number()? as usize).wrapping_sub(1));
                    } else {
                        factor = factor.saturating_mul(self.number()?);
                    }
                    if !self.eat("*") {
                        break;
                    }
                }
                if argument == before {
                    extra = extra.saturating_add(factor)
                } else {
                    scale = factor
                }
                if !self.eat("+") {
                    break;
                }
            }
            length = match argument {
                _ if extra.max(scale) > MAX_BYTES => {
                    return Err(ArgumentError("a block is over 4 GiB; use [*]".into()));
                }
                Some(usize::MAX) => {
                    return Err(ArgumentError("arguments are counted from arg1".into()));
                }
                Some(argument) => Length::Of {
                    argument,
                    scale,
                    extra,
                },
                None => Length::Fixed(extra),
            };
        }
        self.expect("]")?;
        Ok(length)
    }

    fn count(&mut self) -> Result<(), ArgumentError> {
        self.items += 1;
        if self.items > MAX_ITEMS {
            return Err(ArgumentError(format!("there are over {MAX_ITEMS} items")));
        }
        Ok(())
    }

    fn kind(&mut self) -> Result<Kind, ArgumentError> {
        let kinds = [
            ("secret", Kind::Secret),
            ("public", Kind::Public),
            ("out", Kind::Out),
        ];
        match kinds.into_iter().find(|(name, _)| self.eat(name)) {
            Some((_, kind)) => Ok(kind),
            None => self.expected("`public`, `secret` or `out`"),
        }
    }

    fn field(&mut self, depth: usize) -> Result<Field, ArgumentError> {
        self.count()?;
        if self.eat("&") {
            return Ok(Field::Pointer(self.block(depth + 1)?));
        }
        if self.eat("@") {
            return Ok(Field::Symbol(self.symbol()));
        }
        let kind = self.kind()?;
        let length = if self.eat("[") {
            self.length()?
        } else {
            Length::Fixed(8)
        };
        Ok(match (kind, length) {
            (Kind::Public, Length::Fixed(size @ (1 | 2 | 4 | 8)))
                if self.rest.trim_start().starts_with('=') =>
            {
                Field::Number(size as u8, self.range(size)?)
            }
            _ => Field::Bytes(kind, length),
        })
    }

    fn block(&mut self, depth: usize) -> Result<Vec<Field>, ArgumentError> {
        if depth > MAX_DEPTH {
            return Err(ArgumentError(format!("blocks nest over {MAX_DEPTH} deep")));
        }
        if !self.eat("{") {
            let (before, field) = (self.rest, self.field(depth)?);
            if !before[..before.len() - self.rest.len()].contains(['[', '=']) {
                return self.expected("a size such as `[32]`");
            }
            return Ok(vec![field]);
        }
        let mut fields = vec![self.field(depth)?];
        while !self.eat("}") {
            self.expect(",")?;
            if self.eat("}") {
                break;
            }
            fields.push(self.field(depth)?);
        }
        Ok(fields)
    }

    fn word(&mut self) -> Result<Word, ArgumentError> {
        self.count()?;
        if self.eat("&") {
            return Ok(Word::Pointer(self.block(1)?));
        }
        if self.eat("@") {
            return Ok(Word::Symbol(self.symbol()));
        }
        match self.kind()? {
            _ if self.rest.trim_start().starts_with('[') => {
                self.expected("`&` before the block that ends")
            }
            Kind::Secret => Ok(Word::Secret),
            Kind::Public => Ok(Word::Public(self.range(8)?)),
            Kind::Out => Err(ArgumentError("`out` is a block, such as &out[32]".into())),
        }
    }
}

impl FromStr for Arguments {
    type Err = ArgumentError;

    fn from_str(text: &str) -> Result<Arguments, ArgumentError> {
        let mut parser = Parser {
            rest: text,
            items: 0,
        };
        let mut words = Vec::new();
        while !parser.rest.trim().is_empty() {
            words.push(parser.word()?);
            parser.eat(",");
        }
        let arguments = Arguments(words);
        for word in &arguments.0 {
            if let Word::Pointer(fields) = word {
                arguments.check(fields)?;
            }
        }
        Ok(arguments)
    }
}

fn write_list<T: fmt::Display>(f: &mut fmt::Formatter, items: &[T]) -> fmt::Result {
    let items: Vec<_> = items.iter().map(T::to_string).collect();
    f.write_str(&items.join(","))
}

fn write_range(f: &mut fmt::Formatter, range: &RangeInclusive<u64>) -> fmt::Result {
    match (range.start(), range.end()) {
        (0, &u64::MAX) => Ok(()),
        (low, high) if low == high => write!(f, "={low}"),
        (low, high) => write!(f, "={low}..{high}"),
    }
}

fn write_block(f: &mut fmt::Formatter, fields: &[Field]) -> fmt::Result {
    if let [field @ Field::Bytes(..)] = fields {
        return write!(f, "&{field}");
    }
    f.write_str("&{")?;
    write_list(f, fields)?;
    f.write_str("}")
}

impl fmt::Display for Arguments {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_list(f, &self.0)
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Word::Secret => f.write_str("secret"),
            Word::Public(range) => f.write_str("public").and_then(|()| write_range(f, range)),
            Word::Symbol(name) => write!(f, "@{name}"),
            Word::Pointer(fields) => write_block(f, fields),
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Field::Symbol(name) => write!(f, "@{name}"),
            Field::Pointer(fields) => write_block(f, fields),
            Field::Number(size, range) => {
                write!(f, "public[{size}]").and_then(|()| write_range(f, range))
            }
            Field::Bytes(kind, length) => {
                f.write_str(match kind {
                    Kind::Secret => "secret[",
                    Kind::Public => "public[",
                    Kind::Out => "out[",
                })?;
                match *length {
                    Length::Fixed(size) => write!(f, "{size}")?,
                    Length::Any => f.write_str("*")?,
                    Length::Of {
                        argument,
                        scale,
                        extra,
                    } => {
                        if scale != 1 {
                            write!(f, "{scale}*")?;
                        }
                        write!(f, "arg{}", argument + 1)?;
                        if extra != 0 {
                            write!(f, "+{extra}")?;
                        }
                    }
                }
                f.write_str("]")
            }
        }
    }
}
