//! Montgomery products that stop before their final subtraction, or share their rounds.

use dashu_int::UBig;
use ir::Builder;

use super::{Montgomery, Order, Reduction};
use crate::multiword::Int;
use crate::multiword::product::Rows;
use crate::templates::Style;
use crate::templates::packed::Multiplication;
use crate::templates::pieces::{Multipliers, Products};

struct Fused {
    montgomery: Montgomery,
    /// For products, and for squares.
    algorithms: [(Multiplication, Reduction); 2],
}

impl Montgomery {
    pub(in crate::templates) fn fused(
        self,
        style: Style,
        names: &Multipliers,
    ) -> Box<dyn Products> {
        let algorithms = [false, true].map(|square| {
            let all = self.algorithms(square, style);
            let named = all.iter().find(|(name, ..)| name == names.of(square));
            let &(_, product, how) = named.unwrap_or(&all[0]);
            (product, how)
        });
        Box::new(Fused {
            montgomery: self,
            algorithms,
        })
    }
}

impl Fused {
    /// A fold raises the bound, so a sparing reduction has none.
    fn algorithm(&self, square: bool, sparing: bool) -> Option<(Multiplication, Reduction)> {
        let (product, how) = self.algorithms[usize::from(square)];
        match sparing {
            false => Some((product, how)),
            true => (how.folds > 0).then_some((product, Reduction { folds: 0, ..how })),
        }
    }
}

impl Products for Fused {
    fn wide(&self, ir: &mut Builder, a: &Int, b: &Int) -> Int {
        let (product, _) = self.algorithms[usize::from(a.words() == b.words())];
        product.product(ir, a, b)
    }

    fn narrowed(&self, ir: &mut Builder, wide: Int, sparing: bool) -> Option<Int> {
        let (_, how) = self.algorithm(true, sparing)?;
        Some(self.montgomery.reduce(ir, wide, how))
    }

    /// Each round follows one row of every product (Longa, 2023).
    fn narrow(&self, ir: &mut Builder, factors: &[(&Int, &Int)], sparing: bool) -> Option<Int> {
        let montgomery = &self.montgomery;
        if let [(a, b)] = factors {
            let (product, how) = self.algorithm(a.words() == b.words(), sparing)?;
            return Some(montgomery.multiply_loosely(ir, a, b, product, how));
        }
        let (_, how) = self.algorithm(false, sparing)?;
        let rows: Vec<_> = factors.iter().map(|(a, b)| Rows::product(a, b)).collect();
        let mut t = Int::default();
        for round in 0..montgomery.rounds {
            for rows in &rows {
                t = t.plus_terms(ir, &rows.lowered(round), how.scaling.chains);
            }
            t = montgomery.round(ir, t, round < how.folds, how.scaling);
        }
        let max: UBig = factors.iter().map(|(a, b)| a.max() * b.max()).sum();
        (how.order == Order::Interleaved)
            .then(|| t.at_most(ir, montgomery.after_reduction(max, how.folds)))
    }
}
