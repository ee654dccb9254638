//! The text of a contract's clauses and constants.
//!
//! ```text
//! claim      = conjunction {"or" conjunction}
//! conjunction = comparison {"and" comparison}
//! comparison = sum [("<" | "<=" | "=" | "!=" | ">=" | ">") sum | "=" sum "(mod" sum ")"]
//! sum        = product {("+" | "-") product}
//! product    = factor {("*" | "/" | "mod") factor}
//! factor     = "-" factor | atom ["^" factor]
//! atom       = number | name | name "[" index "]" | "inverse(" sum "," sum ")" | "(" claim ")"
//! index      = sum | sum ".." sum | "i"
//! ```
//!
//! A clause with a range of indices, or with `i` for all of them, stands for one claim for each.

use std::collections::BTreeMap;

use dashu_int::ops::{BitTest, DivRemEuclid, ExtendedGcd, RemEuclid, UnsignedAbs};
use dashu_int::{IBig, UBig};
use ir::{Expr, Formula};

const MAX_DEPTH: usize = 100;
const MAX_CONSTANT_BITS: usize = 1 << 16;
const MAX_DEGREE: usize = 16;
/// The most terms that a whole contract may have, once it is multiplied out.
const MAX_TERMS: usize = 200_000;
const RESERVED: [&str; 5] = ["and", "or", "mod", "inverse", "i"];

type Parsed<T> = Result<T, String>;

/// What a name stands for.
pub enum Meaning {
    Scalar(Expr),
    /// Each limb's bit position, and the limb.
    Array(Vec<(usize, Expr)>),
}

/// The names that a clause may use.
#[derive(Default)]
pub struct Names {
    meanings: BTreeMap<String, Meaning>,
    outputs_allowed: bool,
    terms_used: usize,
}

impl Names {
    pub fn define(&mut self, name: &str, meaning: Meaning) -> Parsed<()> {
        let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        if !starts_well || !name.chars().all(is_word_character) {
            return Err("a name is a letter followed by letters, digits and underscores".into());
        }
        if RESERVED.contains(&name) || self.meanings.insert(name.into(), meaning).is_some() {
            return Err("the name is already taken".into());
        }
        Ok(())
    }

    /// Defines `name'`, an array after the call.
    pub fn define_updated(&mut self, name: &str, meaning: Meaning) {
        self.meanings.insert(format!("{name}'"), meaning);
    }

    pub fn allow_outputs(&mut self) {
        self.outputs_allowed = true;
    }

    pub fn constant(&mut self, text: &str) -> Parsed<IBig> {
        match self.parse(text, 0)? {
            (value, None) => value.number()?.constant(),
            _ => Err("expected a constant".into()),
        }
    }

    pub fn claims(&mut self, text: &str) -> Parsed<Vec<Formula>> {
        let (first, count) = self.parse(text, 0)?;
        let rest = (1..count.unwrap_or(1)).map(|turn| self.parse(text, turn)?.0.claim());
        std::iter::once(first.claim()).chain(rest).collect()
    }

    /// The value with each range at its index number `turn`, and the length of the ranges.
    fn parse(&mut self, text: &str, turn: usize) -> Parsed<(Value, Option<usize>)> {
        self.spend(text.len() / 8)?;
        let mut parser = Parser {
            names: self,
            rest: text,
            depth: 0,
            turn,
            turns: None,
        };
        let value = parser.claim()?;
        if !parser.rest.trim_start().is_empty() {
            return Err(parser.unexpected("an operator"));
        }
        Ok((value, parser.turns))
    }

    fn spend(&mut self, terms: usize) -> Parsed<()> {
        self.terms_used = self.terms_used.saturating_add(terms);
        if self.terms_used > MAX_TERMS {
            return Err(format!(
                "the contract multiplies out to more than {MAX_TERMS} terms"
            ));
        }
        Ok(())
    }
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// An expression, with bounds on the size of its expansion.
#[derive(Clone)]
struct Number {
    expr: Expr,
    terms: usize,
    degree: usize,
}

enum Value {
    Number(Number),
    Claim(Formula),
}

impl Value {
    fn number(self) -> Parsed<Number> {
        match self {
            Value::Number(number) => Ok(number),
            Value::Claim(_) => Err("expected a number, but found a comparison".into()),
        }
    }

    fn claim(self) -> Parsed<Formula> {
        match self {
            Value::Claim(formula) => Ok(formula),
            Value::Number(_) => Err("expected a comparison, such as `a < p`".into()),
        }
    }
}

impl Number {
    fn of(expr: Expr) -> Number {
        let degree = usize::from(!matches!(expr, Expr::Const(_)));
        Number {
            expr,
            terms: 1,
            degree,
        }
    }

    fn bounded(value: IBig) -> Parsed<Number> {
        if (&value).unsigned_abs().bit_len() > MAX_CONSTANT_BITS {
            return Err(too_large());
        }
        Ok(Number::of(Expr::Const(value)))
    }

    fn constant(self) -> Parsed<IBig> {
        match self.expr {
            Expr::Const(value) => Ok(value),
            _ => Err("a divisor, modulus, exponent, index or value must be a constant".into()),
        }
    }

    fn positive(self) -> Parsed<UBig> {
        let value = UBig::try_from(self.constant()?)
            .ok()
            .filter(|value| !value.is_zero());
        value.ok_or_else(|| "a divisor or modulus must be positive".into())
    }

    fn sum(parts: Vec<Number>) -> Parsed<Number> {
        let terms = parts
            .iter()
            .fold(0usize, |terms, part| terms.saturating_add(part.terms));
        let degree = parts.iter().map(|part| part.degree).max().unwrap_or(0);
        let expr = Expr::Sum(parts.into_iter().map(|part| part.expr).collect());
        Number {
            expr,
            terms,
            degree,
        }
        .folded()
    }

    fn times(self, other: Number) -> Parsed<Number> {
        let (terms, degree) = (
            self.terms.saturating_mul(other.terms),
            self.degree + other.degree,
        );
        let expr = Expr::Product(vec![self.expr, other.expr]);
        Number {
            expr,
            terms,
            degree,
        }
        .folded()
    }

    fn negated(self) -> Parsed<Number> {
        Number::of(Expr::Const(IBig::NEG_ONE)).times(self)
    }

    fn modulo(self, modulus: UBig) -> Parsed<Number> {
        Number {
            expr: Expr::Mod(self.expr.into(), modulus),
            ..self
        }
        .folded()
    }

    fn power(self, exponent: IBig) -> Parsed<Number> {
        let cause = "an exponent must not be negative; write inverse(x, m)";
        let exponent = UBig::try_from(exponent).map_err(|_| cause)?;
        let exponent = usize::try_from(exponent).unwrap_or(usize::MAX);
        match &self.expr {
            Expr::Const(base)
                if exponent.saturating_mul(base.unsigned_abs().bit_len())
                    > 2 * MAX_CONSTANT_BITS =>
            {
                Err(too_large())
            }
            Expr::Const(base) => Number::bounded(base.pow(exponent)),
            _ if exponent == 0 => Number::bounded(IBig::ONE),
            _ => (1..exponent).try_fold(self.clone(), |product, _| product.times(self.clone())),
        }
    }

    fn folded(self) -> Parsed<Number> {
        match self.degree {
            0 => Number::bounded(self.expr.value(&[], &[])),
            1..=MAX_DEGREE if self.terms <= MAX_TERMS => Ok(self),
            _ => Err(format!(
                "it has degree above {MAX_DEGREE}, or more than {MAX_TERMS} terms"
            )),
        }
    }

    /// The number less one, which turns `<` into `<=`.
    fn predecessor(self) -> Parsed<Expr> {
        Ok(Number::sum(vec![self, Number::of(Expr::Const(IBig::NEG_ONE))])?.expr)
    }
}

fn too_large() -> String {
    format!("a constant has more than {MAX_CONSTANT_BITS} bits")
}

fn less(a: Number, b: Number) -> Parsed<Formula> {
    Ok(Formula::AtMost(a.expr, b.predecessor()?))
}

struct Parser<'a> {
    names: &'a mut Names,
    rest: &'a str,
    depth: usize,
    turn: usize,
    turns: Option<usize>,
}

impl<'a> Parser<'a> {
    fn claim(&mut self) -> Parsed<Value> {
        self.joined("or", Formula::Any, |parser| {
            parser.joined("and", Formula::All, Self::comparison)
        })
    }

    fn joined(
        &mut self,
        word: &str,
        join: fn(Vec<Formula>) -> Formula,
        part: fn(&mut Self) -> Parsed<Value>,
    ) -> Parsed<Value> {
        let first = part(self)?;
        if !self.eat(word) {
            return Ok(first);
        }
        let mut parts = vec![first.claim()?, part(self)?.claim()?];
        while self.eat(word) {
            parts.push(part(self)?.claim()?);
        }
        Ok(Value::Claim(join(parts)))
    }

    fn comparison(&mut self) -> Parsed<Value> {
        const RELATIONS: [&str; 10] = ["<=", "≤", ">=", "≥", "==", "=", "≡", "!=", "<", ">"];
        let left = self.sum()?;
        let Some(relation) = RELATIONS.into_iter().find(|relation| self.eat(relation)) else {
            return Ok(left);
        };
        let (a, b) = (left.number()?, self.sum()?.number()?);
        self.names.spend(a.terms + b.terms)?;
        Ok(Value::Claim(match relation {
            "<=" | "≤" => Formula::AtMost(a.expr, b.expr),
            ">=" | "≥" => Formula::AtMost(b.expr, a.expr),
            "<" => less(a, b)?,
            ">" => less(b, a)?,
            "!=" => Formula::Any(vec![less(a.clone(), b.clone())?, less(b, a)?]),
            _ if self.eat("(") => {
                self.expect("mod")?;
                let modulus = self.sum()?.number()?.positive()?;
                self.expect(")")?;
                Formula::Congruent(a.expr, b.expr, modulus)
            }
            "≡" => return Err(self.unexpected("`(mod ...)`")),
            _ => Formula::Equal(a.expr, b.expr),
        }))
    }

    fn sum(&mut self) -> Parsed<Value> {
        let first = self.product()?;
        let mut rest = Vec::new();
        while let Some(sign) = ["+", "-", "−"].into_iter().find(|sign| self.eat(sign)) {
            let term = self.product()?.number()?;
            rest.push(if sign == "+" { term } else { term.negated()? });
        }
        if rest.is_empty() {
            return Ok(first);
        }
        rest.insert(0, first.number()?);
        Number::sum(rest).map(Value::Number)
    }

    /// Each operator deepens the expression, so it counts as nesting.
    fn product(&mut self) -> Parsed<Value> {
        let outer = self.depth;
        let mut value = self.factor()?;
        while let Some(operator) = ["*", "·", "/", "mod"]
            .into_iter()
            .find(|sign| self.eat(sign))
        {
            self.deepen()?;
            let (a, b) = (value.number()?, self.factor()?.number()?);
            value = Value::Number(match operator {
                "mod" => a.modulo(b.positive()?)?,
                "/" => Number::bounded(a.constant()?.div_rem_euclid(IBig::from(b.positive()?)).0)?,
                _ => a.times(b)?,
            });
        }
        self.depth = outer;
        Ok(value)
    }

    fn factor(&mut self) -> Parsed<Value> {
        self.deepen()?;
        let mut value = match self.eat("-") || self.eat("−") {
            true => Value::Number(self.factor()?.number()?.negated()?),
            false => self.atom()?,
        };
        if self.eat("^") {
            value = Value::Number(
                value
                    .number()?
                    .power(self.factor()?.number()?.constant()?)?,
            );
        }
        self.depth -= 1;
        Ok(value)
    }

    fn atom(&mut self) -> Parsed<Value> {
        if self.eat("(") {
            let value = self.claim()?;
            return self.expect(")").map(|()| value);
        }
        if self.eat("inverse") {
            return self.inverse().map(Value::Number);
        }
        let end = self.rest.find(|c| !is_word_character(c) && c != '\'');
        let word = &self.rest[..end.unwrap_or(self.rest.len())];
        if word.is_empty() {
            return Err(self.unexpected("a number or a name"));
        }
        self.rest = &self.rest[word.len()..];
        if !word.starts_with(|c: char| c.is_ascii_digit()) {
            return self.named(word).map(Value::Number);
        }
        if word.len() > MAX_CONSTANT_BITS {
            return Err(too_large());
        }
        let parsed = IBig::from_str_with_radix_prefix(&word.to_lowercase());
        let (value, _) = parsed.map_err(|_| format!("`{word:.40}` is no number"))?;
        Number::bounded(value).map(Value::Number)
    }

    fn inverse(&mut self) -> Parsed<Number> {
        self.expect("(")?;
        let value = self.sum()?.number()?.constant()?;
        self.expect(",")?;
        let modulus = IBig::from(self.sum()?.number()?.positive()?);
        self.expect(")")?;
        self.names.spend((&modulus).unsigned_abs().bit_len() / 8)?;
        match value.gcd_ext(&modulus) {
            (gcd, inverse, _) if gcd.is_one() => {
                Number::bounded(inverse.rem_euclid(modulus).into())
            }
            _ => Err("the number has no inverse for that modulus".into()),
        }
    }

    fn named(&mut self, name: &str) -> Parsed<Number> {
        let limbs = match self.names.meanings.get(name) {
            Some(Meaning::Scalar(value)) => return self.cell(name, value.clone()),
            Some(Meaning::Array(limbs)) => limbs.clone(),
            None if name == "p" => {
                return Err("`p` is not defined; give \"field\" or --field".into());
            }
            None => return Err(format!("`{name:.40}` is not defined")),
        };
        if self.eat("[") {
            let index = self.index(limbs.len())?;
            self.expect("]")?;
            return self.cell(name, limbs[index].1.clone());
        }
        self.names.spend(limbs.len())?;
        let weighted =
            |(weight, limb)| Number::bounded(IBig::ONE << weight)?.times(self.cell(name, limb)?);
        Number::sum(limbs.into_iter().map(weighted).collect::<Parsed<_>>()?)
    }

    fn cell(&self, name: &str, cell: Expr) -> Parsed<Number> {
        if matches!(cell, Expr::Output(_)) && !self.names.outputs_allowed {
            return Err(format!(
                "`{name}` is an output, which only `ensures` may mention"
            ));
        }
        Ok(Number::of(cell))
    }

    fn index(&mut self, len: usize) -> Parsed<usize> {
        let bound = |parser: &mut Self| {
            let index = usize::try_from(parser.sum()?.number()?.constant()?).ok();
            index
                .filter(|&index| index < len)
                .ok_or(format!("an index must be from 0 to {}", len - 1))
        };
        let (first, last) = if self.eat("i") {
            (0, len - 1)
        } else {
            match bound(self)? {
                first if self.eat("..") => (first, bound(self)?),
                only => return Ok(only),
            }
        };
        let count = last.checked_sub(first).ok_or("the range is empty")? + 1;
        if *self.turns.get_or_insert(count) != count {
            return Err("the ranges differ in length".into());
        }
        Ok(first + self.turn)
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("it is nested deeper than {MAX_DEPTH}"));
        }
        Ok(())
    }

    /// A word matches only a whole word.
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        let splits_word =
            |rest: &&str| token.ends_with(is_word_character) && rest.starts_with(is_word_character);
        let rest: Option<&'a str> = self
            .rest
            .strip_prefix(token)
            .filter(|rest| !splits_word(rest));
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{token}`")))
        }
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.rest.trim_start().chars().next() {
            Some(found) => format!("expected {wanted}, but found {found:?}"),
            None => format!("it ends where {wanted} should follow"),
        }
    }
}
