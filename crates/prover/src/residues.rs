//! Remainders that cannot be all ones, because of their low bits.
//!
//! A left shift leaves room for the bits that a right shift adds to it. The low word of a square
//! is 0 or 1 modulo 4, which leaves room for two carries; the proof of that writes the operand as
//! 2h + b, by a definition that the certificate adds to the problem's.

use dashu_int::IBig;

use crate::ledger::{FactId, Multiple, times};
use crate::poly::{Monomial, Poly, Var, content};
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
        let parity = self.system.helpers.get(&index).copied();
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
        // Now r = 4k + b².
        let k = &(&h * &(&h + &b)) - &Poly::var(quotient(index)).scaled(&quarter);
        self.bound_remainder(index, equation, &k, 4.into(), most)
    }

    /// Narrows the remainder of a multiple of g by m to at most m − g, where g divides m.
    pub fn bound_shift(&mut self, index: usize, dividend: &Poly, m: &IBig) -> Search<()> {
        let g = content([&dividend.content(), m].into_iter());
        let (range, most) = (self.range(result(index)), m - &g);
        let is_gain = range.lo <= most && most < range.hi;
        let Some(equation) = self.equations[index].filter(|_| is_gain) else {
            return Ok(());
        };
        let k = (dividend - &Poly::var(quotient(index)).scaled(m)).divided(&g);
        self.bound_remainder(index, equation, &k, g, most)
    }

    /// Narrows a remainder r to at most `most`, given an equation g·k + rest − r = 0 whose rest
    /// is not negative, and where g divides the divisor m. Since r < m, k is at most m/g − 1.
    fn bound_remainder(
        &mut self,
        index: usize,
        equation: FactId,
        k: &Poly,
        g: IBig,
        most: IBig,
    ) -> Search<()> {
        let r = result(index);
        let room = self.bound((-k).plus(&most / &g), g.clone(), vec![times(-1, equation)]);
        let sum = vec![times(g, room), times(1, equation)];
        let bound = self.bound((-&Poly::var(r)).plus(most), IBig::ONE, sum);
        self.narrow(r, bound, true);
        self.propagate()
    }
}
