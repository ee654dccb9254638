//! The choice x = b xor t, where t selects between a xor b and 0, as compilers write it.
//!
//! A truth table cannot look through the selection. So the certificate adds e = t xor (a xor b),
//! which is 0 when t selects that value, and the table shows that x and a differ by at most e.

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use ir::BitOp;
use ir::problem::{self, Operand};

use crate::ledger::{FactId, Reason, times};
use crate::poly::Poly;
use crate::range::Ranges;
use crate::state::Prover;
use crate::system::{Definition, operand_poly, operand_var, origin, result, var_operand};

/// The operands of such a choice.
pub struct XorChoice {
    bits: u32,
    t: Operand,
    /// a xor b.
    difference: Operand,
    a: Operand,
    b: Operand,
}

impl XorChoice {
    /// The operands, if the definition with this index has that shape.
    pub fn of(definitions: &[Definition], index: usize) -> Option<Self> {
        let source = |operand| Some(&definitions[origin(operand_var(operand)?)]);
        let Definition::Bitwise(BitOp::Xor, bits, first, second) = definitions[index] else {
            return None;
        };
        [(first, second), (second, first)]
            .into_iter()
            .find_map(|(t, b)| {
                let Definition::Select(_, yes, no) = *source(t)? else {
                    return None;
                };
                [yes, no]
                    .into_iter()
                    .find_map(|difference| match *source(difference)? {
                        Definition::Bitwise(BitOp::Xor, width, u, v)
                            if width == bits && [u, v].contains(&b) =>
                        {
                            let a = if u == b { v } else { u };
                            Some(Self {
                                bits,
                                t,
                                difference,
                                a,
                                b,
                            })
                        }
                        _ => None,
                    })
            })
    }

    /// The definition of e.
    pub fn comparison(&self) -> problem::Definition {
        problem::Definition::Bitwise(BitOp::Xor, self.bits, self.t, self.difference)
    }
}

impl Prover<'_> {
    /// x = a, if the definition is such a choice, and t is known to select a xor b.
    pub fn xor_choice(&mut self, index: usize) -> Option<FactId> {
        let helper = *self.system.helpers.get(&index)?;
        let XorChoice {
            bits,
            t,
            difference,
            a,
            b,
        } = XorChoice::of(&self.system.definitions, index)?;
        let (x, e) = (var_operand(result(index)), var_operand(result(helper)));
        let claim = &operand_poly(x) - &operand_poly(a);
        let (rest, sum) = self.simplification(&(&operand_poly(t) - &operand_poly(difference)));
        let is_word = |leaf: &Operand| {
            let range = self.poly_range(&operand_poly(*leaf));
            range.lo >= IBig::ZERO && range.hi.bit_len() <= bits as usize
        };
        if !rest.is_zero() || !self.is_news(&claim) || ![t, a, b].iter().all(is_word) {
            return None;
        }
        let agree = self.record(
            Poly::var(result(helper)),
            true,
            Reason::SameOperands(helper, sum),
        );
        let [lower, upper] = [1, -1].map(|sign: i8| {
            let terms = vec![(IBig::ONE, e), (sign.into(), x), ((-sign).into(), a)];
            let table = self.tabulate(bits as usize, &[t, a, b], terms);
            let sum = vec![times(1, table), times(-1, agree)];
            self.bound(claim.scaled(&sign.into()), IBig::ONE, sum)
        });
        Some(self.squeeze(lower, upper))
    }
}
