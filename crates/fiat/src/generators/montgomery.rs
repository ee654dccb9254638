//! `word-by-word-montgomery`: full words below p, with the factor R = 2^(word size · limbs).

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::BitTest;
use field::multiword::{Int, ZERO, power_of_two};
use field::prime::Prime;
use field::{Kind, Layout, Style};
use ir::{Atom, Expr, Formula, Operation, Representation};

use super::primitives::{self, word_positions};
use super::{Family, divstep, show_prime};
use crate::function::{Draft, Operand, constant, minus, plus, product, times};
use crate::numbers::{limbs_of_ones, ones};
use crate::{Cell, Error, Function, Type};

pub struct Montgomery {
    layout: Layout,
}

impl Montgomery {
    pub fn new(prime: &Prime, word_bits: u32) -> Result<Montgomery, Error> {
        let layout = field::choose(prime.value(), word_bits, Kind::Montgomery, None);
        let layout = layout.map_err(|error| Error::Usage(error.to_string()))?;
        Ok(Montgomery { layout })
    }

    pub fn held(&self) -> &Representation {
        &self.layout.representation
    }

    pub fn words(&self) -> Type {
        Type::words(self.layout.limbs(), self.held().word_bits)
    }

    fn domain(&self) -> Type {
        self.words().named("montgomery_domain_field_element")
    }

    fn plain(&self) -> Type {
        self.words().named("non_montgomery_domain_field_element")
    }

    fn below_p(&self, value: &Expr) -> Formula {
        Formula::AtMost(value.clone(), constant(&self.held().modulus - 1u8))
    }

    pub fn congruent(&self, a: Expr, b: Expr) -> Formula {
        Formula::Congruent(a, b, self.held().modulus.clone())
    }

    /// An input below p, and its value.
    pub fn input(&self, draft: &mut Draft, of: &Type) -> (Operand, Expr) {
        let operand = draft.input(of);
        let value = operand.value(&self.held().weights);
        draft.requires.push(self.below_p(&value));
        (operand, value)
    }

    /// The value of an output below p.
    pub fn output(&self, draft: &mut Draft, of: &Type, atoms: Vec<Atom>) -> Expr {
        let value = draft.output(of, atoms).value(&self.held().weights);
        draft.ensures.push(self.below_p(&value));
        value
    }

    /// An operation of the library, on operands below p.
    pub fn apply(
        &self,
        draft: &mut Draft,
        operation: Operation,
        operands: &[&[Atom]],
    ) -> Vec<Atom> {
        let template = draft.choose(field::variants(&self.layout, operation, Style::Portable));
        draft.ir.inline(&template.program, &operands.concat())
    }

    fn arithmetic(&self, draft: &mut Draft, operation: Operation) {
        let (a, x) = self.input(draft, &self.domain());
        let (b, y) = match operation {
            Operation::Square | Operation::Neg => (Vec::new(), x.clone()),
            _ => {
                let (b, y) = self.input(draft, &self.domain());
                (b.atoms, y)
            }
        };
        let result = self.apply(draft, operation, &[&a.atoms, &b]);
        let out = self.output(draft, &self.domain(), result);
        let (left, right) = match operation {
            Operation::Add => (out, plus(x, y)),
            Operation::Sub => (out, minus(x, y)),
            Operation::Neg => (out, times(-1, x)),
            _ => (
                times(power_of_two(self.held().montgomery_bits), out),
                product(x, y),
            ),
        };
        draft.ensures.push(self.congruent(left, right));
    }

    /// A product with R² enters the domain, and one with 1 leaves it.
    fn change_domain(&self, draft: &mut Draft, enters: bool) {
        let radix = power_of_two(self.held().montgomery_bits);
        let (from, to, factor) = match enters {
            true => (
                self.plain(),
                self.domain(),
                radix.sqr() % &self.held().modulus,
            ),
            false => (self.domain(), self.plain(), UBig::ONE),
        };
        let (a, x) = self.input(draft, &from);
        let factor = Int::constant(&draft.ir, &factor).padded(self.layout.limbs());
        let result = self.apply(draft, Operation::Mul, &[&a.atoms, &factor]);
        let out = self.output(draft, &to, result);
        let (inside, outside) = if enters { (out, x) } else { (x, out) };
        draft
            .ensures
            .push(self.congruent(inside, times(radix, outside)));
    }

    fn nonzero(&self, draft: &mut Draft) {
        let a = draft.input(&self.words());
        let any = a
            .atoms
            .iter()
            .fold(ZERO, |any, &limb| draft.ir.or(any, limb));
        let out = draft
            .output(
                &Type::scalar(Cell::Word, ones(self.held().word_bits)),
                vec![any],
            )
            .scalar();
        // The output lies between each limb and their sum, so it is 0 just if they all are.
        draft.ensures.extend(
            a.cells
                .iter()
                .map(|limb| Formula::AtMost(limb.clone(), out.clone())),
        );
        draft.ensures.push(Formula::AtMost(out, Expr::Sum(a.cells)));
    }

    fn bytes(&self, draft: &mut Draft, encodes: bool) {
        let bits = self.held().modulus.bit_len() as u32;
        let (bytes, positions) = primitives::bytes(bits);
        let words = word_positions(self.layout.limbs(), self.held().word_bits);
        let limbs = Type::array(Cell::Word, limbs_of_ones(&words, bits));
        let equation = if encodes {
            let (a, x) = self.input(draft, &limbs);
            let result = primitives::to_bytes(&mut draft.ir, &a.atoms, bytes.max.len());
            Formula::Equal(draft.output(&bytes, result).value(&positions), x)
        } else {
            let a = draft.input(&bytes);
            let result = primitives::repack(&mut draft.ir, &a.atoms, &positions, &words);
            Formula::Equal(
                draft.output(&limbs, result).value(&words),
                a.value(&positions),
            )
        };
        draft.ensures.push(equation);
    }

    /// The number of divsteps that Bernstein and Yang prove enough.
    fn steps(&self) -> usize {
        let bits = self.held().modulus.bit_len();
        (49 * bits + if bits < 46 { 80 } else { 57 }) / 17
    }

    /// x·R mod p.
    fn scaled(&self, x: UBig) -> UBig {
        (x << self.held().montgomery_bits as usize) % &self.held().modulus
    }

    fn inverse_of_doublings(&self) -> UBig {
        let p = &self.held().modulus;
        let ring = ConstDivisor::new(p.clone());
        ring.reduce((p + 1u8) >> 1)
            .pow(&self.steps().into())
            .residue()
    }
}

fn set(draft: &mut Draft, of: &Type, value: UBig) {
    let words = Int::constant(&draft.ir, &value).padded(of.max.len());
    let positions = word_positions(words.len(), draft.ir.bits());
    let out = draft.output(of, words).value(&positions);
    draft.ensures.push(Formula::Equal(out, constant(value)));
}

impl Family for Montgomery {
    fn names(&self) -> &'static [&'static str] {
        &[
            "mul",
            "square",
            "add",
            "sub",
            "opp",
            "from_montgomery",
            "to_montgomery",
            "nonzero",
            "selectznz",
            "to_bytes",
            "from_bytes",
            "one",
            "msat",
            "divstep",
            "divstep_precomp",
        ]
    }

    fn facts(&self) -> Vec<String> {
        let radix = format!("R = 2^{}", self.held().montgomery_bits);
        let steps = format!("divsteps for an inverse = {}", self.steps());
        vec![
            show_prime(&self.held().modulus),
            format!("limbs = {}", self.layout.limbs()),
            radix,
            steps,
        ]
    }

    fn primitives(&self) -> Vec<Function> {
        primitives::all(self.held().word_bits, &[self.held().word_bits])
    }

    fn types(&self) -> Vec<(Type, &'static str)> {
        vec![
            (self.domain(), "holds x*R mod p for an element x."),
            (self.plain(), "holds an element as it is."),
        ]
    }

    fn function(&self, name: &str, mut draft: Draft) -> Option<Function> {
        let word_bits = self.held().word_bits;
        let d = &mut draft;
        let (purpose, ()) = match name {
            "mul" => (
                "multiplies in the Montgomery domain.",
                self.arithmetic(d, Operation::Mul),
            ),
            "square" => (
                "squares in the Montgomery domain.",
                self.arithmetic(d, Operation::Square),
            ),
            "add" => ("adds modulo p.", self.arithmetic(d, Operation::Add)),
            "sub" => ("subtracts modulo p.", self.arithmetic(d, Operation::Sub)),
            "opp" => ("negates modulo p.", self.arithmetic(d, Operation::Neg)),
            "from_montgomery" => ("divides by R modulo p.", self.change_domain(d, false)),
            "to_montgomery" => ("multiplies by R modulo p.", self.change_domain(d, true)),
            "nonzero" => ("gives 0 just if every limb is 0.", self.nonzero(d)),
            "selectznz" => return Some(primitives::select(word_bits, &self.words(), name)),
            "to_bytes" => (
                "repacks limbs as little-endian bytes. It leaves R alone.",
                self.bytes(d, true),
            ),
            "from_bytes" => (
                "repacks little-endian bytes as limbs. It neither reduces nor applies R.",
                self.bytes(d, false),
            ),
            "one" => (
                "gives 1 in the Montgomery domain.",
                set(d, &self.domain(), self.scaled(UBig::ONE)),
            ),
            "msat" => {
                let wider = Type::words(self.layout.limbs() + 1, word_bits);
                (
                    "gives p, one limb wider.",
                    set(d, &wider, self.held().modulus.clone()),
                )
            }
            "divstep" => (
                "takes one step of Bernstein and Yang's inversion.",
                divstep::build(self, d),
            ),
            "divstep_precomp" => (
                "gives, in the Montgomery domain, the factor that undoes the doublings of a whole inversion.",
                set(d, &self.words(), self.scaled(self.inverse_of_doublings())),
            ),
            _ => return None,
        };
        Some(draft.finish(if name == "one" { "set_one" } else { name }, purpose))
    }
}
