//! The checker's rules of inference, each recording the fact that it derives.

use dashu_int::IBig;

use crate::ledger::{Fact, FactId, Multiple, Reason, times};
use crate::poly::{Poly, Var, is_negative};
use crate::range::Ranges;
use crate::state::{Halt, Prover};

impl Prover<'_> {
    /// A sum of multiples of equations.
    pub fn sum(&mut self, sum: Vec<Multiple>) -> FactId {
        let poly = self.ledger.terms(&sum).collect();
        self.record(poly, true, Reason::Sum(sum))
    }

    /// The product of two inequalities.
    pub fn product(&mut self, a: FactId, b: FactId) -> FactId {
        self.record(self.poly(a) * self.poly(b), false, Reason::Product(a, b))
    }

    /// `claim ≥ 0`, where the whole range of scale·claim − sum lies above −scale.
    pub fn bound(&mut self, claim: Poly, scale: IBig, sum: Vec<Multiple>) -> FactId {
        let scaled = claim.terms().iter().map(|(m, c)| (*m, c * &scale));
        let negated = self.ledger.terms(&sum).map(|(m, c)| (m, -c));
        let rest: Poly = scaled.chain(negated).collect();
        debug_assert!(
            self.least(&rest) > -&scale,
            "the bound follows from the sum"
        );
        let mut narrowings = Vec::new();
        for (monomial, c) in rest.terms() {
            match monomial.as_var() {
                Some(x) if is_negative(c) => narrowings.extend(self.known(x).lowered_by),
                Some(x) => narrowings.extend(self.known(x).raised_by),
                None => narrowings.extend(self.narrowings_of(monomial.vars())),
            }
        }
        narrowings.sort_unstable();
        narrowings.dedup();
        self.ledger.record(Fact {
            poly: claim,
            is_equation: false,
            reason: Reason::Bound(scale, sum),
            narrowings,
        })
    }

    /// `claim ≥ 0`, where that follows from one fact and the ranges.
    pub fn weaken(&mut self, claim: Poly, fact: FactId) -> FactId {
        self.bound(claim, IBig::ONE, vec![times(1, fact)])
    }

    /// `poly = 0`, from `poly ≥ 0` and `−poly ≥ 0`.
    pub fn squeeze(&mut self, lower: FactId, upper: FactId) -> FactId {
        debug_assert!((self.poly(lower) + self.poly(upper)).is_zero());
        let poly = self.poly(lower).clone();
        self.record(poly, true, Reason::Squeeze(lower, upper))
    }

    /// `claim = 0`, where the whole range of scale·claim − equation lies between ±scale.
    pub fn round(&mut self, claim: Poly, scale: &IBig, equation: FactId) -> FactId {
        let upper = self.bound(-&claim, scale.clone(), vec![times(-1, equation)]);
        let lower = self.bound(claim, scale.clone(), vec![times(1, equation)]);
        self.squeeze(lower, upper)
    }

    /// An equation divided by a constant that divides every coefficient.
    pub fn cancel(&mut self, equation: FactId, divisor: IBig) -> FactId {
        if divisor.is_one() {
            return equation;
        }
        let poly = self.poly(equation).divided(&divisor);
        self.record(poly, true, Reason::Cancel(equation, divisor))
    }

    /// Ends a case in which the whole range of a sum lies below 0.
    pub fn absurd(&mut self, sum: Vec<Multiple>) -> Halt {
        Halt::Absurd(self.bound(Poly::constant(-1), IBig::ONE, sum))
    }

    /// Records a fact whose step reads the ranges of some variables.
    pub fn record_over(
        &mut self,
        vars: impl Iterator<Item = Var>,
        (poly, is_equation): (Poly, bool),
        reason: Reason,
    ) -> FactId {
        let narrowings = self.narrowings_of(vars).collect();
        self.ledger.record(Fact {
            poly,
            is_equation,
            reason,
            narrowings,
        })
    }

    fn narrowings_of(&self, vars: impl Iterator<Item = Var>) -> impl Iterator<Item = FactId> {
        let ends = vars.flat_map(|x| [self.known(x).raised_by, self.known(x).lowered_by]);
        ends.flatten()
    }
}
