//! `solinas-reduction` and `saturated-solinas`: products of any values in full words.

use field::multiword::ZERO;
use field::prime::Prime;
use field::{Kind, Layout, Style};
use ir::{Formula, Operation};

use super::{Family, primitives, show_prime};
use crate::function::{Draft, constant, product};
use crate::numbers::ones;
use crate::{Cell, Error, Function, Type};

pub struct Saturated {
    layout: Layout,
    /// Whether a product has a second output, a word above its limbs. Ours is always 0.
    has_carry: bool,
}

impl Saturated {
    pub fn new(prime: &Prime, word_bits: u32, has_carry: bool) -> Result<Saturated, Error> {
        let layout = field::choose(prime.value(), word_bits, Kind::Saturated, None);
        let layout = layout.map_err(|_| super::unsaturated::not_solinas())?;
        Ok(Saturated { layout, has_carry })
    }
}

impl Family for Saturated {
    fn names(&self) -> &'static [&'static str] {
        if self.has_carry {
            &["mul"]
        } else {
            &["mul", "square"]
        }
    }

    fn facts(&self) -> Vec<String> {
        vec![
            show_prime(&self.layout.representation.modulus),
            format!("limbs = {}", self.layout.limbs()),
        ]
    }

    fn primitives(&self) -> Vec<Function> {
        let word_bits = self.layout.representation.word_bits;
        primitives::all(word_bits, &[word_bits])
    }

    fn function(&self, name: &str, mut draft: Draft) -> Option<Function> {
        let (operation, arity, purpose) = match name {
            "mul" => (Operation::Mul, 2, "multiplies two elements."),
            "square" if !self.has_carry => (Operation::Square, 1, "squares an element."),
            _ => return None,
        };
        let held = &self.layout.representation;
        let words = Type::words(held.limbs(), held.word_bits);
        let operands: Vec<_> = (0..arity).map(|_| draft.input(&words)).collect();
        let inputs: Vec<_> = operands
            .iter()
            .flat_map(|operand| operand.atoms.clone())
            .collect();
        let template = draft.choose(field::variants(&self.layout, operation, Style::Portable));
        let result = draft.ir.inline(&template.program, &inputs);
        let out = draft.output(&words, result).value(&held.weights);
        let [a, b] = [0, arity - 1].map(|i| operands[i].value(&held.weights));
        draft
            .ensures
            .push(Formula::Congruent(out, product(a, b), held.modulus.clone()));
        if self.has_carry {
            let carry = draft.output(&Type::scalar(Cell::Word, ones(held.word_bits)), vec![ZERO]);
            draft
                .ensures
                .push(Formula::Equal(carry.scalar(), constant(0)));
        }
        Some(draft.finish(name, purpose))
    }
}
