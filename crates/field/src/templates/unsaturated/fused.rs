//! The pieces of formulas in short limbs. A loose sum is taken limb by limb, with no carry at all.

use dashu_int::UBig;
use ir::{Atom, Builder};

use super::{Unsaturated, product};
use crate::multiword::{Chains, Int, Scaling};
use crate::templates::pieces::{Goal, Multipliers, Sum, Summand};
use crate::templates::{Element, Style};

impl Unsaturated {
    /// The limbs of a sum, and the largest value of each.
    pub(in crate::templates) fn sum(
        &self,
        ir: &mut Builder,
        sum: &Sum,
        operands: &[Element],
        (style, names): (Style, &Multipliers),
    ) -> Option<(Element, Vec<u64>)> {
        let (linear, products): (Vec<&Summand>, Vec<_>) =
            sum.terms.iter().partition(|t| t.second.is_none());
        let columns = self.columns(ir, &linear, operands);
        let tight = |limbs| (limbs, self.radix.limb_max.clone());
        match (sum.goal, &products[..]) {
            (Goal::Wide, _) => None,
            (Goal::Loose, []) => {
                let fits = |max: &u64| *max <= ir.word_max() / 2;
                let limb = |x: &Int| Some((x.word(0), u64::try_from(x.max()).ok().filter(fits)?));
                columns.iter().map(limb).collect()
            }
            (Goal::Valid, []) => self.tighten(ir, columns).map(tight),
            (_, [only]) if only.coefficient == 1 && linear.is_empty() => {
                let mut recipes = product::recipes(&self.radix, style);
                recipes.retain(|recipe| recipe.name == names.of(operands.len() == 1));
                (recipes.first()?.build)(ir, operands).map(tight)
            }
            _ => {
                let product = |term: &&Summand| {
                    let factors: (&[Atom], &[Atom]) =
                        (&operands[term.first], &operands[term.second?]);
                    Some((u64::try_from(term.coefficient).ok()?, factors))
                };
                let products: Vec<_> = products.iter().map(product).collect::<Option<_>>()?;
                product::sum_of_products(ir, &self.radix, &products, columns).map(tight)
            }
        }
    }

    /// A linear combination, limb by limb. A multiple of p keeps each column from going negative.
    fn columns(&self, ir: &mut Builder, terms: &[&Summand], operands: &[Element]) -> Vec<Int> {
        let scaling = Scaling {
            shifts: true,
            ..Scaling::plain(Chains::Short)
        };
        let mut total = |negative: bool, limb: usize| {
            let terms = terms.iter().filter(|t| (t.coefficient < 0) == negative);
            terms.fold(Int::default(), |total, term| {
                let size = UBig::from(term.coefficient.unsigned_abs());
                let multiple =
                    Int::from_word(ir, operands[term.first][limb]).times(ir, &size, scaling);
                total.plus(ir, &multiple, 0)
            })
        };
        let sides = (0..self.radix.len()).map(|limb| (total(false, limb), total(true, limb)));
        let (added, taken): (Vec<_>, Vec<_>) = sides.unzip();
        if terms.iter().all(|term| term.coefficient > 0) {
            return added;
        }
        let largest: Vec<_> = taken.iter().map(|x| x.max().clone()).collect();
        let column = |(added, taken, balance): (Int, Int, UBig)| {
            added
                .plus(ir, &Int::constant(ir, &balance), 0)
                .minus(ir, &taken, 0)
        };
        itertools::izip!(added, taken, self.balance(&largest))
            .map(column)
            .collect()
    }
}
