//! `unsaturated-solinas` and `dettman-multiplication`: short limbs, for p = 2^k − c.
//!
//! A *tight* limb of width w is at most 2^w, times a multiplier. Sums and differences of tight
//! limbs are *loose*, and products take loose limbs back to tight ones.

use dashu_int::{IBig, UBig};
use field::Loose;
use field::multiword::{Chains, Int, Scaling, ZERO, power_of_two};
use field::prime::Prime;
use ir::{Atom, Expr, Formula, Operation, Representation};
use itertools::Itertools;

use super::{Family, count, primitives, show_prime};
use crate::arguments::BoundFlags;
use crate::function::{Draft, constant, minus, plus, product, times};
use crate::numbers::{Fraction, ones, widths};
use crate::{Cell, Error, Function, Type};

/// A product of more limbs than this takes too long to prove.
const MOST_LIMBS: usize = 64;

pub fn not_solinas() -> Error {
    Error::Usage("the prime is not 2^k - c for a c much smaller than 2^k\n  help: use word-by-word-montgomery".into())
}

/// Limbs with bounds for the operands of a product, and for its result.
struct Limbs {
    p: UBig,
    word_bits: u32,
    /// Where each limb starts, and k.
    positions: Vec<u32>,
    loose: Type,
    tight: Type,
    arithmetic: Loose,
}

impl Limbs {
    fn new(
        p: &UBig,
        word_bits: u32,
        positions: Vec<u32>,
        loose: &[UBig],
        tight: &[UBig],
    ) -> Result<Limbs, Error> {
        let words = |bounds: &[UBig]| {
            let word = |max| {
                u64::try_from(max)
                    .ok()
                    .filter(|&max| max <= ones(word_bits))
            };
            let max = bounds.iter().map(word).collect::<Option<_>>().ok_or_else(|| {
                Error::Usage(format!("the bounds of these limbs do not fit in {word_bits} bits\n  help: use more limbs"))
            })?;
            Ok(Type::array(Cell::Word, max))
        };
        let (loose, tight) = (words(loose)?, words(tight)?);
        let mut held = Representation {
            modulus: p.clone(),
            word_bits,
            weights: positions[..tight.max.len()].to_vec(),
            limb_max: tight.max.clone(),
            value_max: UBig::ZERO,
            montgomery_bits: 0,
        };
        held.value_max = held.value(&tight.max);
        let arithmetic = Loose::new(&held).ok_or_else(not_solinas)?;
        Ok(Limbs {
            p: p.clone(),
            word_bits,
            positions,
            loose,
            tight,
            arithmetic,
        })
    }

    fn ensure(&self, draft: &mut Draft, of: &Type, result: Vec<Atom>, expected: Expr) {
        let out = draft.output(of, result).value(&self.positions);
        draft
            .ensures
            .push(Formula::Congruent(out, expected, self.p.clone()));
    }

    fn multiply(&self, draft: &mut Draft, arity: usize) {
        let operands = (0..arity).map(|_| draft.input(&self.loose)).collect_vec();
        let atoms = operands
            .iter()
            .map(|operand| operand.atoms.clone())
            .collect_vec();
        let result;
        (draft.ir, result) = draft.choose(self.arithmetic.products(&draft.ir, &atoms));
        let [a, b] = [0, arity - 1].map(|i| operands[i].value(&self.positions));
        self.ensure(draft, &self.tight, result, product(a, b));
    }

    /// Refuses limbs whose products no algorithm can carry.
    fn check_products(&self) -> Result<(), Error> {
        let mut draft = Draft::new(self.word_bits);
        let operands = [(); 2].map(|()| draft.input(&self.loose).atoms);
        let is_possible = |arity| {
            !self
                .arithmetic
                .products(&draft.ir, &operands[..arity])
                .is_empty()
        };
        let message = "a product of these limbs overflows its words\n  help: use more limbs";
        (is_possible(1) && is_possible(2))
            .then_some(())
            .ok_or_else(|| Error::Usage(message.into()))
    }

    fn facts(&self) -> Vec<String> {
        let starts = &self.positions[..self.tight.max.len()];
        vec![
            show_prime(&self.p),
            format!("limbs = {}", starts.len()),
            format!("bit positions = {starts:?}"),
        ]
    }
}

/// Refuses limbs of less than two bits or of a whole word, and too many of them.
fn check_widths(limbs: usize, width: Fraction, word_bits: u32) -> Result<(), Error> {
    let message = match (limbs <= MOST_LIMBS, width.is_within(2, word_bits - 1)) {
        (true, true) => return Ok(()),
        (false, _) => format!("{limbs} limbs are more than the {MOST_LIMBS} that are supported"),
        _ => format!(
            "with {limbs} limbs, a limb does not have 2 to {} bits\n  help: change the number of limbs",
            word_bits - 1
        ),
    };
    Err(Error::Usage(message))
}

pub struct Solinas {
    limbs: Limbs,
    /// A multiple of p, each of whose limbs is at least the tight bound.
    balance: Vec<u64>,
}

impl Solinas {
    pub fn new(
        prime: &Prime,
        word_bits: u32,
        limbs: &str,
        flags: &BoundFlags,
    ) -> Result<Solinas, Error> {
        let solinas = Solinas::parse(prime, word_bits, limbs, flags)?;
        solinas.limbs.check_products().map(|()| solinas)
    }

    fn parse(
        prime: &Prime,
        word_bits: u32,
        limbs: &str,
        flags: &BoundFlags,
    ) -> Result<Solinas, Error> {
        let multiplier = flags.tight_bounds_mul_by.unwrap_or(Fraction::ONE);
        if !multiplier.is_within(1, u32::MAX) {
            return Err(Error::Usage(
                "--tight-bounds-mul-by must be at least 1".into(),
            ));
        }
        let with = |limbs| Solinas::with_limbs(prime, word_bits, limbs, multiplier);
        let Some(index) = limbs
            .trim()
            .strip_prefix("(auto")
            .and_then(|rest| rest.strip_suffix(')'))
        else {
            return with(count(limbs, "LIMBS")?);
        };
        // Fiat's rule: leave room in each limb for c, and let no column outgrow a double word.
        let fits = |solinas: &Solinas| {
            solinas
                .limbs
                .arithmetic
                .columns_fit(&solinas.limbs.loose.max)
        };
        let roomy = (1..=MOST_LIMBS)
            .find_map(|limbs| with(limbs).ok())
            .ok_or_else(not_solinas)?;
        let room = word_bits
            .saturating_sub(roomy.limbs.arithmetic.reduction_bits())
            .max(1);
        let fewest = prime.bits().div_ceil(room as usize);
        let mut candidates = (fewest..2 * fewest + 1)
            .filter_map(|limbs| with(limbs).ok())
            .filter(fits);
        let index = if index.is_empty() {
            Some(0)
        } else {
            index.parse().ok()
        };
        let message =
            || format!("{limbs} finds no number of limbs for this prime\n  help: give a number");
        index
            .and_then(|index| candidates.nth(index))
            .ok_or_else(|| Error::Usage(message()))
    }

    fn with_limbs(
        prime: &Prime,
        word_bits: u32,
        limbs: usize,
        multiplier: Fraction,
    ) -> Result<Solinas, Error> {
        let width = Fraction::new(prime.bits() as u64, limbs as u64);
        check_widths(limbs, width, word_bits)?;
        let positions = width.positions(limbs);
        let tight = widths(&positions)
            .map(|width| multiplier.times(power_of_two(width)))
            .collect_vec();
        let balance = balance(prime.value(), &positions, &tight);
        let loose = |(tight, balance): (&UBig, &UBig)| tight + (tight * 2u8).max(balance.clone());
        let loose = tight.iter().zip(&balance).map(loose).collect_vec();
        let mut limbs = Limbs::new(prime.value(), word_bits, positions, &loose, &tight)?;
        limbs.loose.name = Some("loose_field_element");
        limbs.tight.name = Some("tight_field_element");
        let balance = balance
            .iter()
            .map(|limb| u64::try_from(limb).expect("it is below the loose bound"));
        Ok(Solinas {
            limbs,
            balance: balance.collect(),
        })
    }

    /// A sum, a difference or a negation of tight limbs, with or without a pass of carries.
    fn linear(&self, draft: &mut Draft, operation: Operation, carries: bool) {
        let Limbs {
            positions,
            loose,
            tight,
            arithmetic,
            ..
        } = &self.limbs;
        let a = (operation != Operation::Neg).then(|| draft.input(tight));
        let b = draft.input(tight);
        let mut result = Vec::new();
        for (i, (&y, &balance)) in b.atoms.iter().zip(&self.balance).enumerate() {
            let (ir, x) = (&mut draft.ir, a.as_ref().map_or(ZERO, |a| a.atoms[i]));
            result.push(if operation == Operation::Add {
                ir.add(x, y, ZERO).0
            } else {
                let rest = ir.sub(Atom::Const(balance), y, ZERO).0;
                ir.add(x, rest, ZERO).0
            });
        }
        if carries {
            let columns = result
                .iter()
                .map(|&limb| Int::from_word(&draft.ir, limb))
                .collect();
            result = arithmetic.carry(&mut draft.ir, columns);
        }
        let (x, y) = (a.map(|a| a.value(positions)), b.value(positions));
        let expected = match x {
            Some(x) if operation == Operation::Add => plus(x, y),
            Some(x) => minus(x, y),
            None => times(-1, y),
        };
        self.limbs
            .ensure(draft, if carries { tight } else { loose }, result, expected);
    }

    fn scale(&self, draft: &mut Draft, factor: UBig) {
        let Limbs {
            p,
            positions,
            loose,
            tight,
            arithmetic,
            ..
        } = &self.limbs;
        let a = draft.input(loose);
        let (limbs, reduced) = (a.numbers(&draft.ir), &factor % p);
        let scale = |limb: &Int| limb.times(&mut draft.ir, &reduced, Scaling::plain(Chains::Short));
        let columns = limbs.iter().map(scale).collect();
        let result = arithmetic.carry(&mut draft.ir, columns);
        self.limbs
            .ensure(draft, tight, result, times(factor, a.value(positions)));
    }

    fn relax(&self, draft: &mut Draft) {
        let a = draft.input(&self.limbs.tight);
        let out = draft.output(&self.limbs.loose, a.atoms.clone());
        draft.ensures.push(out.equals(&a));
    }

    fn encode(&self, draft: &mut Draft) {
        let Limbs {
            p,
            positions,
            tight,
            arithmetic,
            ..
        } = &self.limbs;
        let (bytes, byte_positions) = primitives::bytes(positions[tight.max.len()]);
        let a = draft.input(tight);
        let value = arithmetic.canonical(&mut draft.ir, &a.atoms);
        let result = primitives::to_bytes(&mut draft.ir, value.words(), bytes.max.len());
        let out = draft.output(&bytes, result).value(&byte_positions);
        draft
            .ensures
            .push(Formula::AtMost(out.clone(), constant(p - 1u8)));
        draft
            .ensures
            .push(Formula::Congruent(out, a.value(positions), p.clone()));
    }

    fn decode(&self, draft: &mut Draft) {
        let Limbs {
            positions, tight, ..
        } = &self.limbs;
        let (bytes, byte_positions) = primitives::bytes(positions[tight.max.len()]);
        let a = draft.input(&bytes);
        let result = primitives::repack(&mut draft.ir, &a.atoms, &byte_positions, positions);
        let out = draft.output(tight, result).value(positions);
        draft
            .ensures
            .push(Formula::Equal(out, a.value(&byte_positions)));
    }
}

/// The least multiple of p from 2p on that can be spread so that each limb reaches its bound.
fn balance(p: &UBig, positions: &[u32], tight: &[UBig]) -> Vec<UBig> {
    let least: UBig = tight
        .iter()
        .zip(positions)
        .map(|(max, &start)| max << start as usize)
        .sum();
    let spread = |multiple: UBig| {
        let mut rest = IBig::from(multiple);
        let mut limbs = Vec::new();
        for (max, width) in tight[..tight.len() - 1].iter().zip(widths(positions)) {
            let above = (&rest - max) >> width as usize;
            limbs.push(UBig::try_from(rest - (&above << width as usize)).ok()?);
            rest = above;
        }
        limbs.push(
            UBig::try_from(rest)
                .ok()
                .filter(|top| Some(top) >= tight.last())?,
        );
        Some(limbs)
    };
    let mut multiples =
        std::iter::successors(Some((least / p).max(2u8.into()) * p), |m| Some(m + p));
    multiples
        .find_map(spread)
        .expect("a large enough multiple can be spread")
}

impl Family for Solinas {
    fn names(&self) -> &'static [&'static str] {
        &[
            "carry_mul",
            "carry_square",
            "carry",
            "add",
            "sub",
            "opp",
            "carry_add",
            "carry_sub",
            "carry_opp",
            "relax",
            "selectznz",
            "to_bytes",
            "from_bytes",
        ]
    }

    fn facts(&self) -> Vec<String> {
        let balance = format!("balance = [{:#x}]", self.balance.iter().format(", "));
        self.limbs.facts().into_iter().chain([balance]).collect()
    }

    fn primitives(&self) -> Vec<Function> {
        primitives::all(
            self.limbs.word_bits,
            &widths(&self.limbs.positions).unique().collect_vec(),
        )
    }

    fn types(&self) -> Vec<(Type, &'static str)> {
        let Limbs { loose, tight, .. } = &self.limbs;
        vec![
            (loose.clone(), "holds an element that may need a carry."),
            (tight.clone(), "holds an element after a carry."),
        ]
    }

    fn function(&self, name: &str, mut draft: Draft) -> Option<Function> {
        let word_bits = self.limbs.word_bits;
        let d = &mut draft;
        let (purpose, ()) = match name {
            "carry_mul" => ("multiplies, and carries.", self.limbs.multiply(d, 2)),
            "carry_square" => ("squares, and carries.", self.limbs.multiply(d, 1)),
            "carry" => (
                "brings loose limbs back to tight ones.",
                self.scale(d, UBig::ONE),
            ),
            "add" => ("adds limb by limb.", self.linear(d, Operation::Add, false)),
            "sub" => (
                "subtracts limb by limb.",
                self.linear(d, Operation::Sub, false),
            ),
            "opp" => (
                "negates limb by limb.",
                self.linear(d, Operation::Neg, false),
            ),
            "carry_add" => ("adds, and carries.", self.linear(d, Operation::Add, true)),
            "carry_sub" => (
                "subtracts, and carries.",
                self.linear(d, Operation::Sub, true),
            ),
            "carry_opp" => (
                "negates, and carries.",
                self.linear(d, Operation::Neg, true),
            ),
            "relax" => ("copies tight limbs as loose ones.", self.relax(d)),
            "to_bytes" => ("gives the canonical value, little-endian.", self.encode(d)),
            "from_bytes" => ("reads a little-endian number.", self.decode(d)),
            "selectznz" => {
                let words = Type::words(self.balance.len(), word_bits);
                return Some(primitives::select(word_bits, &words, name));
            }
            _ => {
                let factor: u64 = name.strip_prefix("carry_scmul")?.parse().ok()?;
                self.scale(d, factor.into());
                let purpose = format!("multiplies by {factor}, and carries.");
                return Some(draft.finish(&format!("carry_scmul_{factor}"), &purpose));
            }
        };
        Some(draft.finish(name, purpose))
    }
}

pub struct Dettman(Limbs);

impl Dettman {
    /// The limb of the last reduction tunes Fiat's algorithm and no bound, so it is only checked.
    pub fn new(
        prime: &Prime,
        word_bits: u32,
        [limbs, last_width, last_reduction]: [usize; 3],
        flags: &BoundFlags,
    ) -> Result<Dettman, Error> {
        if last_reduction >= limbs
            || !(2..prime.bits().min(word_bits as usize)).contains(&last_width)
        {
            let message = "LAST-REDUCTION must be below LIMBS, and the last limb must have at least 2 bits, \
                           fewer than a word and fewer than the prime";
            return Err(Error::Usage(message.into()));
        }
        let width = Fraction::new((prime.bits() - last_width) as u64, limbs as u64 - 1);
        check_widths(limbs, width, word_bits)?;
        let mut positions = width.positions(limbs - 1);
        positions.push(prime.bits() as u32);
        let magnitude = flags.inbounds_multiplier.unwrap_or(Fraction::ONE);
        let mut outputs = widths(&positions)
            .map(|width| UBig::from(ones(width)) * 2u8)
            .collect_vec();
        let inputs = outputs
            .iter()
            .map(|max| magnitude.times(max.clone()))
            .collect_vec();
        outputs[limbs - 1] = (UBig::from(3u8) << (last_width - 1)) - 1u8;
        let limbs = Limbs::new(prime.value(), word_bits, positions, &inputs, &outputs)?;
        limbs.check_products().map(|()| Dettman(limbs))
    }
}

impl Family for Dettman {
    fn names(&self) -> &'static [&'static str] {
        &["mul", "square"]
    }

    fn facts(&self) -> Vec<String> {
        self.0.facts()
    }

    fn function(&self, name: &str, mut draft: Draft) -> Option<Function> {
        let (arity, purpose) = match name {
            "mul" => (2, "multiplies two elements."),
            "square" => (1, "squares an element."),
            _ => return None,
        };
        self.0.multiply(&mut draft, arity);
        Some(draft.finish(name, purpose))
    }
}
