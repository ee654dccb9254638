//! Integer expressions, evaluated by operator precedence under limits of size and depth.

use dashu_int::{
    IBig, UBig,
    ops::{BitTest, UnsignedAbs},
};

use super::Error;

/// The most operators and parentheses that may be open at once.
const MAX_DEPTH: usize = 1000;

/// The size of the largest intermediate value.
const MAX_VALUE_BITS: usize = 1 << 14;

/// Evaluates `+ - * / ^ <<` and parentheses or braces over decimal and hexadecimal numbers.
pub fn evaluate(text: &str) -> Result<IBig, Error> {
    let mut parser = Parser {
        rest: text,
        depth: 0,
    };
    let value = parser.shift()?;
    if parser.rest.trim_start().is_empty() {
        Ok(value)
    } else {
        Err(parser.unexpected("an operator"))
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl Parser<'_> {
    /// C and Go disagree on whether `<<` binds tighter than `+`, so the two may not be mixed.
    fn shift(&mut self) -> Result<IBig, Error> {
        let (value, value_is_sum) = self.sum()?;
        if !self.eat("<<") {
            return Ok(value);
        }
        let (count, count_is_sum) = self.sum()?;
        if value_is_sum || count_is_sum {
            return Err(Error::Ambiguous(
                "languages differ on the precedence of <<\n  \
                 help: add parentheses, as in '(1<<255) - 19'",
            ));
        }
        bounded(value * power(2.into(), count)?)
    }

    /// The value, and whether it has several terms.
    fn sum(&mut self) -> Result<(IBig, bool), Error> {
        let mut value = self.product()?;
        let mut several = false;
        loop {
            if self.eat("+") {
                value += self.product()?;
            } else if self.eat("-") {
                value -= self.product()?;
            } else {
                return Ok((value, several));
            }
            several = true;
        }
    }

    fn product(&mut self) -> Result<IBig, Error> {
        let mut value = self.factor()?;
        loop {
            if self.eat("*") {
                value = bounded(value * self.factor()?)?;
            } else if self.eat("/") {
                value = exact_quotient(value, self.factor()?)?;
            } else {
                return Ok(value);
            }
        }
    }

    fn factor(&mut self) -> Result<IBig, Error> {
        if self.eat("-") {
            return Ok(-self.nested(Self::factor)?);
        }
        let base = if self.eat("(") {
            self.enclosed(")")?
        } else if self.eat("{") {
            self.enclosed("}")?
        } else {
            self.number()?
        };
        if self.eat("^") {
            power(base, self.nested(Self::factor)?)
        } else {
            Ok(base)
        }
    }

    fn enclosed(&mut self, close: &str) -> Result<IBig, Error> {
        let value = self.nested(Self::shift)?;
        if self.eat(close) {
            Ok(value)
        } else {
            Err(self.unexpected(&format!("'{close}'")))
        }
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Result<IBig, Error>) -> Result<IBig, Error> {
        if self.depth == MAX_DEPTH {
            return Err(Error::Limit(format!(
                "it is nested deeper than {MAX_DEPTH}"
            )));
        }
        self.depth += 1;
        let value = parse(self);
        self.depth -= 1;
        value
    }

    fn number(&mut self) -> Result<IBig, Error> {
        let radix = if self.eat("0x") || self.eat("0X") {
            16
        } else {
            10
        };
        let run = |text: &str| {
            let end = text.find(|c: char| !c.is_digit(radix) && c != '_');
            end.unwrap_or(text.len())
        };
        let mut end = run(self.rest);
        // A comma belongs to the number only where it sets off thousands.
        if radix == 10 && (1..=3).contains(&end) {
            while self.rest[end..].strip_prefix(',').map(run) == Some(3) {
                end += 4;
            }
        }
        let digits = self.rest[..end].replace([',', '_'], "");
        let value =
            UBig::from_str_radix(&digits, radix).map_err(|_| self.unexpected("a number"))?;
        self.rest = &self.rest[end..];
        bounded(value.into())
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        let rest = self.rest.strip_prefix(token);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn unexpected(&self, wanted: &str) -> Error {
        Error::Syntax(match self.rest.trim_start().chars().next() {
            Some(found) => format!("expected {wanted}, but found {found:?}"),
            None => format!("it ends too soon, where {wanted} should follow"),
        })
    }
}

fn too_large() -> Error {
    Error::Limit(format!("a value in it has over {MAX_VALUE_BITS} bits"))
}

fn bounded(value: IBig) -> Result<IBig, Error> {
    if value.bit_len() > MAX_VALUE_BITS {
        Err(too_large())
    } else {
        Ok(value)
    }
}

fn power(base: IBig, exponent: IBig) -> Result<IBig, Error> {
    if exponent < IBig::ZERO {
        return Err(Error::Syntax("an exponent or shift is negative".into()));
    }
    let log = (&base).unsigned_abs().bit_len().saturating_sub(1);
    match usize::try_from(&exponent) {
        Ok(exponent) if exponent.saturating_mul(log) <= MAX_VALUE_BITS => {
            bounded(base.pow(exponent))
        }
        _ => Err(too_large()),
    }
}

fn exact_quotient(dividend: IBig, divisor: IBig) -> Result<IBig, Error> {
    if divisor.is_zero() {
        Err(Error::Syntax("it divides by zero".into()))
    } else if (&dividend % &divisor).is_zero() {
        Ok(dividend / divisor)
    } else {
        Err(Error::Syntax("a division leaves a remainder".into()))
    }
}
