//! Products that stop after their first fold, so that sums can join them before the last.

use ir::Builder;

use super::{FirstFold, Saturated};
use crate::multiword::{Int, Scaling};
use crate::templates::Style;
use crate::templates::packed::Multiplication;
use crate::templates::pieces::{Multipliers, Products};

struct Fused {
    saturated: Saturated,
    /// For products, and for squares.
    algorithms: [(Multiplication, FirstFold, Scaling); 2],
}

impl Saturated {
    pub(in crate::templates) fn fused(
        self,
        style: Style,
        names: &Multipliers,
    ) -> Box<dyn Products> {
        let algorithms = [false, true].map(|square| {
            let all = self.algorithms(square, style);
            let named = all.iter().find(|(name, ..)| name == names.of(square));
            let &(_, product, first, scaling) = named.unwrap_or(&all[0]);
            (product, first, scaling)
        });
        Box::new(Fused {
            saturated: self,
            algorithms,
        })
    }
}

impl Products for Fused {
    fn wide(&self, ir: &mut Builder, a: &Int, b: &Int) -> Int {
        let (product, ..) = self.algorithms[usize::from(a.words() == b.words())];
        product.product(ir, a, b)
    }

    fn narrowed(&self, ir: &mut Builder, wide: Int, sparing: bool) -> Option<Int> {
        let (_, first, scaling) = self.algorithms[0];
        match first {
            _ if sparing => None,
            FirstFold::AtBit => Some(wide),
            FirstFold::TopFirst => Some(self.saturated.fold_top_first(ir, &wide, scaling)),
            _ => Some(self.saturated.fold_words(ir, &wide, 0, scaling)),
        }
    }

    fn narrow(&self, ir: &mut Builder, factors: &[(&Int, &Int)], sparing: bool) -> Option<Int> {
        let [(a, b)] = factors else { return None };
        let (product, first, scaling) = self.algorithms[usize::from(a.words() == b.words())];
        (!sparing).then(|| {
            self.saturated
                .multiply_loosely(ir, a, b, product, first, scaling)
        })
    }
}
