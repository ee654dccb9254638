//! Word programs for the steps of formulas: sums of products and of small multiples, with only as
//! much reduction as their use asks for.
//!
//! Each is small enough for the prover. A factor is always an operand, never a computed number, and
//! there are few conditional corrections.

mod words;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use dashu_int::{IBig, UBig};
use ir::formula::{Effect, Piece};
use ir::{Atom, Builder, Operation, Program, Representation};

use super::montgomery::Montgomery;
use super::saturated::Saturated;
use super::unsaturated::Unsaturated;
use super::{Element, Style, Variant, cost, input, variants};
use crate::multiword::{Int, bit_length, bits_of, power_of_two};
use crate::{Layout, Method};
use words::Words;

/// The ways to compute one sum that are kept, in case the first are not proved.
const MOST_CANDIDATES: usize = 4;

/// The names of the library's algorithms that a formula's products follow.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Multipliers {
    /// That of `mul`.
    pub product: String,
    /// That of `square`.
    pub square: String,
}

impl Multipliers {
    pub(super) fn of(&self, square: bool) -> &str {
        if square { &self.square } else { &self.product }
    }
}

/// The bounds of a value. A wide one is a sum of products that has not been reduced.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub limb_max: Vec<u64>,
    pub value_max: UBig,
    pub wide: bool,
}

/// How far a sum is reduced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// To the library's invariant.
    Valid,
    /// Until it fits the words of an element.
    Loose,
    /// Not at all.
    Wide,
}

/// A small multiple of an operand, or of the product of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Summand {
    pub coefficient: i64,
    pub first: usize,
    pub second: Option<usize>,
}

/// What a piece is to compute. Its operands are numbered in the order of their first use.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sum {
    pub terms: Vec<Summand>,
    pub goal: Goal,
}

/// One way to compute a value.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub program: Program,
    pub bounds: Bounds,
    /// In halves of an addition.
    pub cost: u32,
}

impl Candidate {
    fn new(ir: Builder, limbs: Element, bounds: Bounds) -> Candidate {
        let program = ir.finish(limbs);
        // Operands and results mostly pass through the stack.
        let traffic = program.inputs.len() + program.outputs.len();
        Candidate {
            cost: cost::cost(&program) + traffic as u32,
            program,
            bounds,
        }
    }
}

/// Products in full words. A narrow one has lost the Montgomery factor or has been folded once, but
/// has had no last correction. `sparing` asks for another reduction with a lower bound, if there is one.
pub(super) trait Products: Send + Sync {
    fn wide(&self, ir: &mut Builder, a: &Int, b: &Int) -> Int;
    fn narrowed(&self, ir: &mut Builder, wide: Int, sparing: bool) -> Option<Int>;
    /// The sum of these products, if there is a better way to it than through a wide one.
    fn narrow(&self, ir: &mut Builder, factors: &[(&Int, &Int)], sparing: bool) -> Option<Int>;
}

enum Family {
    Words(Box<Words>),
    Limbs(Unsaturated),
}

/// A sum, and the bounds of its operands.
type Request = (Sum, Vec<Bounds>);

/// The templates of pieces for one layout and style. It remembers what it has built, for all formulas.
pub struct Pieces {
    layout: Layout,
    style: Style,
    names: Multipliers,
    family: Family,
    /// The library's algorithms, the preferred one first.
    library: Mutex<HashMap<Operation, Vec<Variant>>>,
    sums: Mutex<HashMap<Request, Arc<[Candidate]>>>,
}

impl Pieces {
    /// Pieces whose products follow the named algorithms.
    pub fn new(layout: &Layout, style: Style, names: &Multipliers) -> Pieces {
        let r = &layout.representation;
        let words = |products| Family::Words(Words::new(r, style, products).into());
        let family = match layout.method {
            Method::Montgomery => words(Montgomery::new(r).fused(style, names)),
            Method::Saturated => words(Saturated::new(r).fused(style, names)),
            Method::Unsaturated => Family::Limbs(Unsaturated::new(r)),
        };
        Pieces {
            layout: layout.clone(),
            style,
            names: names.clone(),
            family,
            library: Mutex::default(),
            sums: Mutex::default(),
        }
    }

    pub(crate) fn representation(&self) -> &Representation {
        &self.layout.representation
    }

    /// The library's invariant.
    pub(crate) fn valid(&self) -> Bounds {
        Bounds {
            limb_max: self.representation().limb_max.clone(),
            value_max: self.representation().value_max.clone(),
            wide: false,
        }
    }

    /// The bounds as the checker takes them.
    fn shape(&self, bounds: &Bounds) -> Representation {
        let r = self.representation();
        let in_words = || (0..bounds.limb_max.len() as u32).map(|i| i * r.word_bits);
        Representation {
            weights: if bounds.wide {
                in_words().collect()
            } else {
                r.weights.clone()
            },
            limb_max: bounds.limb_max.clone(),
            value_max: bounds.value_max.clone(),
            ..r.clone()
        }
    }

    /// The bounds of a number in full words. Narrow ones are rounded up to quarters of p, so that
    /// steps can share pieces.
    fn of_value(&self, max: &UBig, goal: Goal) -> Bounds {
        let r = self.representation();
        let (p, wide) = (&r.modulus, goal == Goal::Wide);
        let len = r
            .limbs()
            .max(bit_length(max).div_ceil(r.word_bits) as usize);
        let rounded = match max {
            _ if wide || (max % p).is_zero() => max.clone(),
            _ => ((max * 4u8 / p + 1u8) * p - 1u8) / 4u8,
        };
        let limit = match *max <= r.value_max {
            true => r.value_max.clone(),
            false => power_of_two(len as u32 * r.word_bits) - 1u8,
        };
        let value_max = rounded.min(limit).max(p - 1u8);
        let word_max = power_of_two(r.word_bits) - 1u8;
        let limb = |i: usize| (&value_max >> (i * r.word_bits as usize)).min(word_max.clone());
        Bounds {
            limb_max: (0..len).map(|i| bits_of(&limb(i), 0, 64)).collect(),
            value_max,
            wide,
        }
    }

    /// The least bounds that cover both.
    pub(crate) fn either(&self, a: &Bounds, b: &Bounds) -> Bounds {
        let limb_max = a.limb_max.iter().zip(&b.limb_max).map(|(x, y)| *x.max(y));
        Bounds {
            limb_max: limb_max.collect(),
            value_max: (&a.value_max).max(&b.value_max).clone(),
            wide: false,
        }
    }

    pub(crate) fn is_valid(&self, bounds: &Bounds) -> bool {
        !bounds.wide && self.either(bounds, &self.valid()) == self.valid()
    }

    /// A program with operands within these bounds, and their limbs.
    fn start(&self, operands: &[&Bounds]) -> (Builder, Vec<Element>) {
        let mut ir = Builder::new(self.representation().word_bits);
        let inputs = operands
            .iter()
            .map(|b| input(&mut ir, &self.shape(b)))
            .collect();
        (ir, inputs)
    }

    /// The ways to compute a sum, the cheapest first.
    pub(crate) fn sums(&self, sum: &Sum, operands: &[&Bounds]) -> Arc<[Candidate]> {
        let known = || self.sums.lock().expect("no thread panics with the lock");
        let key = (sum.clone(), operands.iter().copied().cloned().collect());
        if let Some(candidates) = known().get(&key) {
            return candidates.clone();
        }
        let mut candidates = self.as_in_library(sum, operands, true);
        let (mut ir, inputs) = self.start(operands);
        match &self.family {
            Family::Words(words) => {
                for (ir, x) in words.sums(ir, sum, operands, &inputs) {
                    let bounds = self.of_value(x.max(), sum.goal);
                    candidates.push(Candidate::new(ir, x.padded(bounds.limb_max.len()), bounds));
                }
            }
            Family::Limbs(unsaturated) => {
                let found = unsaturated.sum(&mut ir, sum, &inputs, (self.style, &self.names));
                candidates.extend(
                    found.map(|(limbs, limb_max)| {
                        Candidate::new(ir, limbs, self.of_limbs(limb_max))
                    }),
                );
            }
        }
        candidates
            .sort_by(|a, b| (a.cost, &a.bounds.value_max).cmp(&(b.cost, &b.bounds.value_max)));
        candidates.dedup_by(|a, b| a.program == b.program);
        candidates.truncate(MOST_CANDIDATES);
        known().entry(key).or_insert(candidates.into()).clone()
    }

    /// The bounds of short limbs, which are never tighter than the library's.
    fn of_limbs(&self, limb_max: Vec<u64>) -> Bounds {
        let mut bounds = self.either(
            &self.valid(),
            &Bounds {
                limb_max,
                ..self.valid()
            },
        );
        bounds.value_max = self.representation().value(&bounds.limb_max);
        bounds
    }

    /// The library's own algorithms, if the sum is one of its functions. With `only_linear` there
    /// is just the first, and none for a product.
    pub(crate) fn as_in_library(
        &self,
        sum: &Sum,
        operands: &[&Bounds],
        only_linear: bool,
    ) -> Vec<Candidate> {
        let terms: Vec<_> = sum
            .terms
            .iter()
            .map(|t| (t.coefficient, t.second))
            .collect();
        let (operation, order): (_, &[usize]) = match terms[..] {
            _ if sum.goal == Goal::Wide || !operands.iter().all(|b| self.is_valid(b)) => {
                return Vec::new();
            }
            [(1, None), (1, None)] => (Operation::Add, &[0, 1]),
            [(2, None)] => (Operation::Add, &[0, 0]),
            [(1, None), (-1, None)] => (Operation::Sub, &[0, 1]),
            [(-1, None), (1, None)] => (Operation::Sub, &[1, 0]),
            [(-1, None)] => (Operation::Neg, &[0]),
            [(1, Some(1))] if !only_linear => (Operation::Mul, &[0, 1]),
            [(1, Some(0))] if !only_linear => (Operation::Square, &[0]),
            _ => return Vec::new(),
        };
        let valid = self.valid();
        let mut known = self.library.lock().expect("no thread panics with the lock");
        let variants = known.entry(operation).or_insert_with(|| {
            let mut variants = variants(&self.layout, operation, self.style);
            variants.sort_by_key(|variant| {
                variant.name != self.names.of(operation == Operation::Square)
            });
            variants
        });
        let wanted = if only_linear { 1 } else { variants.len() };
        let candidate = |variant: &Variant| {
            let (mut ir, inputs) = self.start(&vec![&valid; operands.len()]);
            let words: Vec<_> = order.iter().flat_map(|&i| inputs[i].clone()).collect();
            let limbs = ir.inline(&variant.program, &words);
            Candidate::new(ir, limbs, valid.clone())
        };
        variants[..wanted].iter().map(candidate).collect()
    }

    /// The piece for one way to compute a sum.
    pub(crate) fn sum_piece(
        &self,
        sum: &Sum,
        operands: &[&Bounds],
        program: &Program,
        result: &Bounds,
    ) -> Piece {
        let is_product = |t: &Summand| t.second.is_some() || operands[t.first].wide;
        let reduces = sum.goal != Goal::Wide && sum.terms.iter().any(is_product);
        let divisor = power_of_two(self.representation().montgomery_bits * u32::from(reduces));
        let term = |t: &Summand| {
            let factor = if is_product(t) { &UBig::ONE } else { &divisor };
            let variables = std::iter::once(t.first).chain(t.second);
            (IBig::from(t.coefficient) * factor, variables.collect())
        };
        let shapes = operands.iter().map(|bounds| self.shape(bounds)).collect();
        Piece {
            effect: Effect::Evaluates(shapes, sum.terms.iter().map(term).collect(), divisor),
            result_shape: self.shape(result),
            program: program.clone(),
        }
    }

    /// Bounds that every constant keeps.
    pub(crate) fn constant_bounds(&self) -> Bounds {
        match self.family {
            Family::Words(_) => self.of_value(&UBig::ONE, Goal::Valid),
            Family::Limbs(_) => self.valid(),
        }
    }

    /// The piece that gives an element.
    pub(crate) fn constant(&self, x: &UBig, bounds: &Bounds) -> Piece {
        let r = self.representation();
        let limbs = r.encode(x);
        let polynomial = vec![(r.value(&limbs).into(), Vec::new())];
        Piece {
            effect: Effect::Evaluates(Vec::new(), polynomial, UBig::ONE),
            result_shape: self.shape(bounds),
            program: Program {
                outputs: limbs.into_iter().map(Atom::Const).collect(),
                ..Program::default()
            },
        }
    }

    /// The piece that selects one of two values within these bounds.
    pub(crate) fn selection(&self, bounds: &Bounds) -> Piece {
        let select = variants(&self.layout, Operation::Select, self.style).swap_remove(0);
        Piece {
            effect: Effect::Selects,
            result_shape: self.shape(bounds),
            program: select.program,
        }
    }
}
