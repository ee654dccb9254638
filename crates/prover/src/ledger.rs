//! Every fact that the search has derived, each with its reason.
//!
//! The search derives far more than a proof needs. Facts name their premises, and the narrowed
//! ranges that they rest on, so that the certificate can be cut down to what the goal uses.

use std::ops::Index;

use dashu_int::IBig;
use ir::certificate::{Premise, Step};

use crate::poly::{Monomial, Poly};

/// Names a fact in the [`Ledger`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FactId(pub usize);

/// coefficient·monomial·fact.
#[derive(Clone, Debug)]
pub struct Multiple {
    pub coefficient: IBig,
    pub monomial: Monomial,
    pub fact: FactId,
}

/// A constant times a fact.
pub fn times(coefficient: impl Into<IBig>, fact: FactId) -> Multiple {
    Multiple {
        coefficient: coefficient.into(),
        monomial: Monomial::ONE,
        fact,
    }
}

/// A constant times a sum.
pub fn scaled(sum: &[Multiple], factor: &IBig) -> impl Iterator<Item = Multiple> {
    sum.iter().map(move |multiple| Multiple {
        coefficient: &multiple.coefficient * factor,
        ..*multiple
    })
}

/// Why a fact holds. Most reasons are the certificate's step of the same name.
pub enum Reason {
    /// The checker knows it without a step.
    Given(Premise),
    /// A case starts with it.
    Supposed,
    Sum(Vec<Multiple>),
    Product(FactId, FactId),
    Bound(IBig, Vec<Multiple>),
    Cancel(FactId, IBig),
    Squeeze(FactId, FactId),
    /// Not a fact of its own, but a step that others rest on.
    Narrow(FactId),
    /// A step that names no other fact.
    Direct(Step),
    Disjoint {
        definition: usize,
        position: usize,
        first_is_high: bool,
        multiple: Vec<Multiple>,
    },
    SameOperands(usize, Vec<Multiple>),
    /// The first conclusion of a lemma by cases on the sign of the polynomial.
    Lemma(Poly, Box<[Case<Vec<FactId>>; 2]>),
    /// A later conclusion of this lemma.
    Also(FactId),
}

/// `poly = 0` or `poly ≥ 0`.
pub struct Fact {
    pub poly: Poly,
    pub is_equation: bool,
    pub reason: Reason,
    /// The narrowings of ranges without which the step would be refused.
    pub narrowings: Vec<FactId>,
}

/// What was derived under a supposition, and how that ended.
#[derive(Clone)]
pub struct Case<T> {
    /// The suppositions, then the steps.
    pub facts: Vec<FactId>,
    /// The outcome, or a fact that is false.
    pub ending: Result<T, FactId>,
}

/// Mirrors [`ir::certificate::Proof`], with holes.
#[derive(Clone)]
pub enum Outline {
    /// Not yet proved.
    Open,
    By(FactId),
    Each(Vec<Outline>),
    Choose(usize, Box<Outline>),
    Cases(Poly, Box<[Case<Outline>; 2]>),
    Alternatives(usize, Vec<Case<Outline>>),
}

/// The facts, in the order of their derivation.
#[derive(Default)]
pub struct Ledger {
    facts: Vec<Fact>,
    /// Those derived in the present case, and in no case inside it.
    pub scope: Vec<FactId>,
}

impl Ledger {
    /// Records a fact in the present case.
    pub fn record(&mut self, fact: Fact) -> FactId {
        let id = FactId(self.facts.len());
        self.facts.push(fact);
        self.scope.push(id);
        id
    }

    /// The number of facts.
    pub fn len(&self) -> usize {
        self.facts.len()
    }

    /// The terms of a sum of multiples, not yet collected.
    pub fn terms(&self, sum: &[Multiple]) -> impl Iterator<Item = (Monomial, IBig)> {
        sum.iter().flat_map(|multiple| {
            let terms = self[multiple.fact].poly.terms().iter();
            terms.map(|(m, c)| (m.times(multiple.monomial), c * &multiple.coefficient))
        })
    }
}

impl Index<FactId> for Ledger {
    type Output = Fact;

    fn index(&self, id: FactId) -> &Fact {
        &self.facts[id.0]
    }
}
