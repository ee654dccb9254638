//! Contracts: what a function requires of its inputs and ensures of its outputs.

use dashu_int::ops::RemEuclid;
use dashu_int::{IBig, UBig};
use serde::{Deserialize, Serialize};

use crate::Signature;

/// An integer expression over a function's inputs and outputs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Expr {
    /// A constant.
    Const(IBig),
    /// The input with this index.
    Input(u32),
    /// The output with this index.
    Output(u32),
    /// A sum.
    Sum(Vec<Expr>),
    /// A product.
    Product(Vec<Expr>),
    /// The least non-negative remainder by a positive constant.
    Mod(Box<Expr>, UBig),
}

/// A claim about inputs and outputs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Formula {
    /// a = b.
    Equal(Expr, Expr),
    /// a ≤ b.
    AtMost(Expr, Expr),
    /// a ≡ b modulo a positive constant.
    Congruent(Expr, Expr, UBig),
    /// Every one holds.
    All(Vec<Formula>),
    /// At least one holds.
    Any(Vec<Formula>),
}

/// A function's signature, precondition and postcondition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contract {
    /// Where the inputs and outputs live.
    pub signature: Signature,
    /// What the caller must establish. It mentions no output.
    pub requires: Formula,
    /// What the function establishes.
    pub ensures: Formula,
}

impl Expr {
    /// The value for these inputs and outputs. As in Coq, one that is missing counts as 0.
    pub fn value(&self, inputs: &[u64], outputs: &[u64]) -> IBig {
        let cell = |cells: &[u64], index: u32| cells.get(index as usize).copied().unwrap_or(0);
        match self {
            Expr::Const(c) => c.clone(),
            Expr::Input(i) => cell(inputs, *i).into(),
            Expr::Output(i) => cell(outputs, *i).into(),
            Expr::Sum(terms) => terms.iter().map(|e| e.value(inputs, outputs)).sum(),
            Expr::Product(factors) => factors.iter().map(|e| e.value(inputs, outputs)).product(),
            Expr::Mod(e, m) => remainder(e.value(inputs, outputs), m),
        }
    }

    /// Calls `visit` on this expression and on every one inside it.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        match self {
            Expr::Sum(parts) | Expr::Product(parts) => parts.iter().for_each(|e| e.walk(visit)),
            Expr::Mod(e, _) => e.walk(visit),
            Expr::Const(_) | Expr::Input(_) | Expr::Output(_) => {}
        }
    }
}

/// As in Coq, x mod 0 is x.
fn remainder(x: IBig, m: &UBig) -> IBig {
    if m.is_zero() {
        x
    } else {
        x.rem_euclid(IBig::from(m.clone())).into()
    }
}

impl Formula {
    /// Whether it is true of these inputs and outputs.
    pub fn holds(&self, inputs: &[u64], outputs: &[u64]) -> bool {
        let value = |e: &Expr| e.value(inputs, outputs);
        match self {
            Formula::Equal(a, b) => value(a) == value(b),
            Formula::AtMost(a, b) => value(a) <= value(b),
            Formula::Congruent(a, b, m) => remainder(value(a) - value(b), m).is_zero(),
            Formula::All(parts) => parts.iter().all(|f| f.holds(inputs, outputs)),
            Formula::Any(parts) => parts.iter().any(|f| f.holds(inputs, outputs)),
        }
    }

    /// The parts of a conjunction, however it is nested.
    pub fn conjuncts(&self) -> Vec<&Formula> {
        match self {
            Formula::All(parts) => parts.iter().flat_map(Formula::conjuncts).collect(),
            other => vec![other],
        }
    }

    /// The equations, inequalities and congruences in it.
    fn comparisons(&self) -> Vec<&Formula> {
        match self {
            Formula::All(parts) | Formula::Any(parts) => {
                parts.iter().flat_map(Formula::comparisons).collect()
            }
            other => vec![other],
        }
    }
}

impl Contract {
    fn comparisons(&self) -> impl Iterator<Item = &Formula> {
        let required = self.requires.comparisons().into_iter();
        required.chain(self.ensures.comparisons())
    }

    /// Every expression in it, at any depth.
    pub(crate) fn expressions(&self) -> Vec<&Expr> {
        let mut found = Vec::new();
        for comparison in self.comparisons() {
            if let Formula::Equal(a, b) | Formula::AtMost(a, b) | Formula::Congruent(a, b, _) =
                comparison
            {
                a.walk(&mut |e| found.push(e));
                b.walk(&mut |e| found.push(e));
            }
        }
        found
    }

    /// The largest constant that it reduces by.
    pub fn modulus(&self) -> Option<&UBig> {
        let of_congruences = self.comparisons().filter_map(|f| match f {
            Formula::Congruent(_, _, m) => Some(m),
            _ => None,
        });
        let of_remainders = self.expressions().into_iter().filter_map(|e| match e {
            Expr::Mod(_, m) => Some(m),
            _ => None,
        });
        of_congruences.chain(of_remainders).max()
    }
}
