//! Types and attributes.

use std::sync::Arc;

use super::{NamedType, Parser, Result};
use crate::lexer::Token;
use crate::{Attributes, Struct, Type};

/// Limits under which no size overflows.
const MAX_TYPE_BYTES: u64 = 1 << 36;
const MAX_INTEGER_BITS: u32 = 1 << 16;
const MAX_LANES: u32 = 1 << 12;

const OPAQUE: Type = Type::Other("an opaque type");

/// The words that are values, or begin one.
const VALUE_WORDS: [&str; 34] = [
    "true",
    "false",
    "null",
    "none",
    "undef",
    "poison",
    "zeroinitializer",
    "c",
    "splat",
    "asm",
    "blockaddress",
    "dso_local_equivalent",
    "no_cfi",
    "getelementptr",
    "bitcast",
    "ptrtoint",
    "inttoptr",
    "addrspacecast",
    "trunc",
    "zext",
    "sext",
    "add",
    "sub",
    "mul",
    "shl",
    "lshr",
    "ashr",
    "and",
    "or",
    "xor",
    "icmp",
    "select",
    "extractelement",
    "shufflevector",
];

fn simple(word: &str) -> Option<Type> {
    Some(match word {
        "void" => Type::Void,
        "ptr" => Type::Pointer,
        "half" | "bfloat" => Type::Float(16),
        "float" => Type::Float(32),
        "double" => Type::Float(64),
        "x86_fp80" => Type::Float(80),
        "fp128" | "ppc_fp128" => Type::Float(128),
        "label" => Type::Other("label"),
        "metadata" => Type::Other("metadata"),
        "token" => Type::Other("token"),
        "x86_mmx" => Type::Other("x86_mmx"),
        "x86_amx" => Type::Other("x86_amx"),
        "opaque" => OPAQUE,
        _ => Type::Int(word.strip_prefix('i')?.parse().ok()?),
    })
}

impl<'a> Parser<'a> {
    pub(super) fn ty(&mut self) -> Result<Type> {
        match self.type_or_signature()? {
            (ty, None) => Ok(ty),
            (_, Some(_)) => Ok(Type::Other("a function")),
        }
    }

    /// A type, or for a function's type its result and whether it is variadic.
    pub(super) fn type_or_signature(&mut self) -> Result<(Type, Option<bool>)> {
        let (mut ty, mut variadic) = (self.nested(Self::base_type)?, None);
        loop {
            if self.eat_mark('*') {
                (ty, variadic) = (Type::Pointer, None);
            } else if self.eat_word("addrspace") {
                self.skip_parentheses()?;
                self.eat_mark('*');
                (ty, variadic) = (Type::Other("a pointer into another address space"), None);
            } else if self.eat_mark('(') {
                let dots = self
                    .nested(|p| p.list(')', |p| Ok(p.eat_word("...") || p.ty().map(|_| false)?)))?;
                variadic = Some(dots.contains(&true));
            } else {
                return Ok((ty, variadic));
            }
        }
    }

    fn base_type(&mut self) -> Result<Type> {
        let before = self.lexer;
        match self.lexer.advance() {
            Token::Word(word) => match simple(word) {
                Some(Type::Int(bits)) if bits == 0 || bits > MAX_INTEGER_BITS => {
                    return self.fail(format!("an integer has 1 to {MAX_INTEGER_BITS} bits"));
                }
                Some(ty) => return Ok(ty),
                None => {}
            },
            // A structure may point to itself, so what a pointer points to is not read.
            Token::Name('%', _) if self.lexer.token == Token::Mark('*') => return Ok(OPAQUE),
            Token::Name('%', name) => return self.named_type(name),
            Token::Mark('{') => return self.structure(false),
            Token::Mark('[') => return self.array(),
            Token::Mark('<') => {
                let ty = if self.eat_mark('{') {
                    self.structure(true)?
                } else {
                    self.vector()?
                };
                self.mark('>')?;
                return Ok(ty);
            }
            _ => {}
        }
        self.lexer = before;
        self.expected("a type")
    }

    fn array(&mut self) -> Result<Type> {
        let count = self.number()?;
        self.expect(Token::Word("x"))?;
        let element = self.ty()?;
        self.mark(']')?;
        if let Type::Other(_) = element {
            return Ok(OPAQUE);
        }
        let array = Type::Array(count, Arc::new(element));
        self.within_size(array.size().max(count))?;
        Ok(array)
    }

    fn vector(&mut self) -> Result<Type> {
        let lanes: u32 = self.number()?;
        self.expect(Token::Word("x"))?;
        let lane = self.ty()?;
        if !(1..=MAX_LANES).contains(&lanes)
            || !matches!(lane, Type::Int(_) | Type::Float(_) | Type::Pointer)
        {
            return self.fail(format!("a vector has 1 to {MAX_LANES} numbers or pointers"));
        }
        Ok(Type::Vector(lanes, Arc::new(lane)))
    }

    fn structure(&mut self, packed: bool) -> Result<Type> {
        let fields = self.list('}', Self::ty)?;
        if fields.iter().any(|field| matches!(field, Type::Other(_))) {
            return Ok(OPAQUE);
        }
        self.within_size(
            fields
                .iter()
                .fold(0, |sum, field| field.size().saturating_add(sum)),
        )?;
        Ok(Type::Struct(Arc::new(Struct::new(
            fields,
            packed,
            self.widest_alignment,
        ))))
    }

    fn within_size(&self, bytes: u64) -> Result<()> {
        if bytes > MAX_TYPE_BYTES {
            return self.fail(format!(
                "a type is larger than {} GiB",
                MAX_TYPE_BYTES >> 30
            ));
        }
        Ok(())
    }

    fn named_type(&mut self, name: &'a str) -> Result<Type> {
        let definition = match self.types.get(name) {
            None => return self.fail(format!("the type `%{name}` is not defined")),
            Some(NamedType::Reading) => return Ok(OPAQUE),
            Some(NamedType::Read(ty, depth)) => {
                let ty = ty.clone();
                self.reach_depth(self.depth + depth)?;
                return Ok(ty);
            }
            Some(NamedType::Unread(definition)) => *definition,
        };
        self.types.insert(name, NamedType::Reading);
        let resume = std::mem::replace(&mut self.lexer, definition);
        let deepest = std::mem::replace(&mut self.deepest, self.depth);
        let ty = self.ty()?;
        self.types
            .insert(name, NamedType::Read(ty.clone(), self.deepest - self.depth));
        (self.lexer, self.deepest) = (resume, self.deepest.max(deepest));
        Ok(ty)
    }

    /// The attributes before a type or a value. Each release adds some, so any word that starts
    /// neither is taken for one.
    pub(super) fn attributes(&mut self) -> Result<Attributes> {
        let mut found = Attributes::default();
        loop {
            let word = match self.lexer.token {
                Token::Text(_) => {
                    self.string_attribute()?;
                    continue;
                }
                Token::Word(word) if is_attribute(word) => word,
                _ => return Ok(found),
            };
            self.lexer.advance();
            match word {
                "noalias" => found.noalias = true,
                "zeroext" => found.zeroext = true,
                "signext" => found.signext = true,
                "readonly" | "readnone" => found.readonly = true,
                "align" if self.lexer.token != Token::Mark('(') => {
                    found.align = Some(self.alignment()?)
                }
                "align" => found.align = Some(self.parenthesized(Self::alignment)?),
                "dereferenceable" => {
                    found.dereferenceable = Some(self.parenthesized(Self::number)?)
                }
                "byval" => found.byval = Some(self.parenthesized(Self::ty)?),
                "sret" => found.sret = Some(self.parenthesized(Self::ty)?),
                "nest" | "swiftself" | "swiftasync" | "swifterror" | "inreg" | "inalloca"
                | "preallocated" => {
                    found.rerouted_by = Some(word.into());
                    self.skip_parentheses()?
                }
                "cc" => drop(self.number::<u32>()?),
                _ => self.skip_parentheses()?,
            }
        }
    }

    /// `"key"` or `"key"="value"`.
    pub(super) fn string_attribute(&mut self) -> Result<(&'a str, &'a str)> {
        Ok((
            self.string()?,
            if self.eat_mark('=') {
                self.string()?
            } else {
                ""
            },
        ))
    }

    pub(super) fn parenthesized<T>(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.mark('(')?;
        let result = inner(self)?;
        self.mark(')')?;
        Ok(result)
    }
}

fn is_attribute(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && simple(word).is_none()
        && !VALUE_WORDS.contains(&word)
}
