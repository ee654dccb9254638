//! The low word of a square is 0 or 1 modulo 4, so it stays at least 2 below all ones.
//!
//! Squaring routines use this to add two carries to such a word and drop the carry out. The proof
//! writes the operand as 2h + b, by a definition that the certificate adds to the problem's.

use dashu_int::IBig;

use crate::ledger::{Multiple, times};
use crate::poly::{Monomial, Poly, Var};
use crate::range::Ranges;
use crate::state::{Prover, Search};
use crate::system::{Definition, quotient, result};

/// The operand, if the definition divides the square of a variable by a multiple of 4.
pub fn squared_operand(definition: &Definition) -> Option<Var> {
    let Definition::Divide(dividend, m) = definition else {
        return None;
    };
    let a = dividend.newest()?;
    let square = Monomial::of(a).times(Monomial::of(a));
    (dividend.terms() == [(square, IBig::ONE)] && m.trailing_zeros()? >= 2).then_some(a)
}

impl Prover<'_> {
    /// Narrows the remainder of a square by m to at most m − 3.
    pub fn bound_square(&mut self, index: usize, m: &IBig) -> Search<()> {
        let (r, quarter) = (result(index), m / IBig::from(4));
        let most = m - IBig::from(3);
        let parity = self.system.parities.get(&index).copied();
        let parity = parity.filter(|_| self.range(r).lo <= most && self.range(r).hi > most);
        let Some((parity, (square, halving))) = parity
            .and_then(|parity| Some((parity, self.equations[index].zip(self.equations[parity])?)))
        else {
            return Ok(());
        };
        let (b, h) = (Poly::var(result(parity)), Poly::var(quotient(parity)));
        // (a − b − 2h)·(a + b + 2h) turns a² into (b + 2h)².
        let conjugate = self.poly(halving) + &(&b + &(&h + &h)).scaled(&IBig::from(2));
        let multiples = conjugate.terms().iter().map(|(monomial, c)| Multiple {
            coefficient: -c,
            monomial: *monomial,
            fact: halving,
        });
        let equation = self.sum(multiples.chain([times(1, square)]).collect());
        // Now r = 4k + b², and r < m gives k < m/4.
        let k = &(&h * &(&h + &b)) - &Poly::var(quotient(index)).scaled(&quarter);
        let room = self.bound(
            (-&k).plus(quarter - IBig::ONE),
            4.into(),
            vec![times(-1, equation)],
        );
        let sum = vec![times(4, room), times(1, equation)];
        let bound = self.bound((-&Poly::var(r)).plus(most), IBig::ONE, sum);
        self.narrow(r, bound, true);
        self.propagate()
    }
}
