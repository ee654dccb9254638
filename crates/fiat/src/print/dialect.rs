//! A language's spellings, as the flags change them.

use emit::body::{Dialect, Target};
use emit::lower::{Features, Form, Pair};

use crate::Arguments;
use crate::numbers::ones;

pub struct Flagged<'a> {
    pub inner: &'a dyn Dialect,
    pub arguments: &'a Arguments,
}

impl Dialect for Flagged<'_> {
    fn features(&self) -> Features {
        let (Features { widest, barriers }, flags) = (self.inner.features(), &self.arguments.code);
        Features {
            widest: if flags.no_wide_int {
                self.arguments.word_bits
            } else {
                widest
            },
            barriers: barriers && flags.use_value_barrier,
        }
    }

    fn constant(&self, value: u64, bits: u32) -> String {
        self.inner.constant(value, bits)
    }

    fn convert(&self, value: &str, from: u32, to: u32) -> String {
        self.inner.convert(value, from, to)
    }

    /// 0 − b is b·(W − 1) modulo W.
    fn expression(&self, form: Form, bits: u32, [a, b, c]: [&str; 3]) -> String {
        if self.arguments.code.cmovznz_by_mul && form == Form::Sub && a == self.constant(0, bits) {
            return self.inner.expression(
                Form::Mul,
                bits,
                [b, &self.constant(ones(bits), bits), c],
            );
        }
        self.inner.expression(form, bits, [a, b, c])
    }

    fn define(&self, name: &str, bits: u32, expression: &str) -> String {
        self.inner.define(name, bits, expression)
    }

    /// Where the language has a double word, a product goes through one, and no further.
    fn define_pair(&self, pair: Pair, bits: u32, to: [Target; 2], operands: [&str; 3]) -> String {
        if pair != Pair::Mul || self.inner.features().widest < 2 * bits {
            return self.inner.define_pair(pair, bits, to, operands);
        }
        let whole = format!("{}w", to[0].name);
        let mut lines = vec![self.define(
            &whole,
            2 * bits,
            &self.expression(Form::WideMul, bits, operands),
        )];
        for (half, shift) in to.into_iter().zip([0, bits]).filter(|(half, _)| half.used) {
            lines.push(self.define(
                half.name,
                bits,
                &self.expression(Form::WideShr(shift), bits, [&whole, "", ""]),
            ));
        }
        lines.join("\n")
    }
}
