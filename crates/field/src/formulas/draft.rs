//! From a circuit and a choice at each gate to a list of steps.
//!
//! Each wire has a *form*: a sum of small multiples of values and of products of two, where a value
//! is an argument or the result of a step. A fused gate hands its form on to its readers. Any other
//! gate, and any form that is needed as a factor, becomes a step.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use dashu_int::ops::RemEuclid;
use dashu_int::{IBig, UBig};
use ir::formula::{Gate, Wire};

use super::gates::{Gates, Node};
use super::shelf::{Job, Shelf};
use crate::templates::pieces::{Goal, Sum, Summand};

/// The largest forms. They keep a piece within the prover's reach, and unfolding within the checker's.
const MOST_TERMS: usize = 6;
const MOST_PRODUCTS: usize = 4;
const MOST_UNFOLDED: usize = 40;
const MOST_MONOMIALS: usize = 64;
const HIGHEST_DEGREE: usize = 12;

/// What becomes of a gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    /// Whether its readers take over its form.
    pub fused: bool,
    /// How far it is reduced, if it becomes a step.
    pub goal: Goal,
    /// Whether a product of sums is multiplied out. At a sum of products, whether each coefficient
    /// goes into a factor.
    pub rewritten: bool,
}

/// What the value of a step stands for.
#[derive(Clone, Debug)]
pub enum Meaning {
    Multiple(i64, Wire),
    Constant(UBig),
}

/// An argument, or the result of a step.
#[derive(Clone, Debug)]
pub struct Value {
    /// The index of its job on the shelf. An argument has none.
    pub job: Option<usize>,
    /// The index of its bounds there.
    pub bounds: usize,
    pub sources: Vec<usize>,
    pub meaning: Meaning,
    pub unfolded: BTreeSet<Wire>,
}

/// The values in an order of evaluation, the arguments first.
#[derive(Clone, Debug)]
pub struct Draft {
    pub values: Vec<Value>,
    pub results: Vec<(usize, BTreeSet<Wire>)>,
}

#[derive(Clone, Default)]
struct Form {
    terms: BTreeMap<(usize, Option<usize>), i64>,
    /// Below p.
    constant: UBig,
    unfolded: BTreeSet<Wire>,
    /// Bounds on the polynomial that unfolding gives.
    monomials: usize,
    degree: usize,
}

impl Form {
    fn of(value: usize) -> Form {
        Form {
            terms: [((value, None), 1)].into(),
            monomials: 1,
            degree: 1,
            ..Form::default()
        }
    }

    fn add(&mut self, monomial: (usize, Option<usize>), coefficient: i64) {
        let sum = self
            .terms
            .remove(&monomial)
            .unwrap_or(0)
            .saturating_add(coefficient);
        self.terms.extend((sum != 0).then_some((monomial, sum)));
    }

    fn products(&self) -> usize {
        self.terms
            .keys()
            .filter(|(_, second)| second.is_some())
            .count()
    }

    /// The coefficient and the value, if it is a multiple of one.
    fn as_multiple(&self) -> Option<(i64, usize)> {
        let (&(value, second), &coefficient) = self.terms.first_key_value()?;
        (second.is_none() && self.terms.len() == 1 && self.constant.is_zero())
            .then_some((coefficient, value))
    }
}

struct Drafter<'a, 'b> {
    shelf: &'a mut Shelf<'b>,
    choices: &'a [Choice],
    p: UBig,
    largest_coefficient: i64,
    forms: Vec<Form>,
    values: Vec<Value>,
    constants: HashMap<UBig, usize>,
    multiples: HashMap<(i64, usize), usize>,
}

/// The steps for these choices, one for each wire, unless some step has no template.
pub fn draft(gates: &Gates, choices: &[Choice], shelf: &mut Shelf) -> Option<Draft> {
    let mut drafter = Drafter {
        p: shelf.pieces.representation().modulus.clone(),
        largest_coefficient: shelf.largest_coefficient(),
        shelf,
        choices,
        forms: vec![Form::default(); gates.uses.len()],
        values: Vec::new(),
        constants: HashMap::new(),
        multiples: HashMap::new(),
    };
    drafter.forms[0].unfolded.insert(0);
    for wire in 1..=gates.kinds.len() {
        drafter.forms[wire] = Form::of(wire - 1);
        drafter.values.push(Value {
            job: None,
            bounds: Shelf::VALID,
            sources: Vec::new(),
            meaning: Meaning::Multiple(1, wire),
            unfolded: BTreeSet::new(),
        });
    }
    for node in &gates.nodes {
        drafter.gate(
            node,
            gates.results.iter().any(|result| result.0 == node.wire),
        )?;
    }
    let result = |(wire, twins): &(Wire, BTreeSet<Wire>)| {
        let value = drafter.value(*wire, Goal::Valid)?;
        Some((value, &drafter.forms[*wire].unfolded | twins))
    };
    let results = gates.results.iter().map(result).collect::<Option<_>>()?;
    let values = drafter.values;
    Some(Draft { values, results })
}

impl Drafter<'_, '_> {
    fn gate(&mut self, node: &Node, is_result: bool) -> Option<()> {
        let (wire, choice) = (node.wire, self.choices[node.wire]);
        if let Gate::Selection(a, b, c) = node.gate {
            let sources = vec![self.operand(a)?, self.operand(b)?, c - 1];
            let bounds = [0, 1].map(|i| self.values[sources[i]].bounds);
            let job = Job::Selection(self.shelf.either(bounds));
            let mut unfolded =
                &(&self.forms[a].unfolded | &self.forms[b].unfolded) | &node.unfolded;
            unfolded.remove(&wire);
            self.forms[wire] =
                Form::of(self.push(job, sources, Meaning::Multiple(1, wire), unfolded)?);
            return Some(());
        }
        let mut form = self.form(node)?;
        if !self.is_modest(&form) {
            for operand in super::gates::operands(&node.gate) {
                self.simplify(operand)?;
            }
            form = self.form(node)?;
        }
        let is_constant = form.terms.is_empty();
        self.forms[wire] = form;
        if !is_constant && (!choice.fused || !self.is_modest(&self.forms[wire])) {
            self.value(wire, if is_result { Goal::Valid } else { choice.goal })?;
        }
        Some(())
    }

    fn is_modest(&self, form: &Form) -> bool {
        form.terms.len() <= MOST_TERMS
            && form.products() <= MOST_PRODUCTS
            && form
                .terms
                .values()
                .all(|c| c.unsigned_abs() <= self.largest_coefficient as u64)
            && form.unfolded.len() <= MOST_UNFOLDED
            && form.monomials <= MOST_MONOMIALS
            && form.degree <= HIGHEST_DEGREE
    }

    /// Leaves the wire a form that is one value or a literal, with little to unfold.
    fn simplify(&mut self, wire: Wire) -> Option<()> {
        if !self.forms[wire].terms.is_empty() {
            self.operand(wire)?;
        }
        if self.forms[wire].unfolded.len() > 1 {
            self.step(wire, Goal::Valid)?;
        }
        Some(())
    }

    fn residue(&self, x: IBig) -> UBig {
        x.rem_euclid(IBig::from(self.p.clone()))
    }

    /// The constant as a coefficient, if it is small enough for one.
    fn small(&self, c: &UBig) -> Option<i64> {
        let size = |c: &UBig| {
            i64::try_from(c)
                .ok()
                .filter(|&c| c <= self.largest_coefficient)
        };
        match c << 1 < self.p {
            true => size(c),
            false => size(&(&self.p - c)).map(|size| -size),
        }
    }

    fn form(&mut self, node: &Node) -> Option<Form> {
        let mut form = match node.gate {
            Gate::Constant(ref c) => Form {
                constant: self.residue(c.clone()),
                monomials: 1,
                degree: 1,
                ..Form::default()
            },
            Gate::Addition(a, b) => self.combination(a, 1, b),
            Gate::Subtraction(a, b) => self.combination(a, -1, b),
            Gate::Multiplication(a, b) => self.product(a, b, self.choices[node.wire].rewritten)?,
            Gate::Selection(..) => unreachable!("a selection is always a step"),
        };
        form.unfolded.extend(&node.unfolded);
        Some(form)
    }

    /// a + sign·b.
    fn combination(&self, a: Wire, sign: i64, b: Wire) -> Form {
        let (mut sum, b) = (self.forms[a].clone(), &self.forms[b]);
        for (&monomial, &coefficient) in &b.terms {
            sum.add(monomial, sign * coefficient);
        }
        if !b.constant.is_zero() {
            sum.constant = self.residue(IBig::from(sign) * &b.constant + &sum.constant);
        }
        sum.unfolded.extend(&b.unfolded);
        sum.monomials += b.monomials;
        sum.degree = sum.degree.max(b.degree);
        sum
    }

    fn product(&mut self, a: Wire, b: Wire, multiplied_out: bool) -> Option<Form> {
        let (a, b) = if self.forms[a].terms.is_empty() {
            (b, a)
        } else {
            (a, b)
        };
        let is_linear = |form: &Form| {
            form.constant.is_zero()
                && form
                    .terms
                    .keys()
                    .all(|&(v, w)| w.is_none() && !self.is_wide(v))
        };
        let (mut product, scale) = (Form::default(), self.forms[b].constant.clone());
        if !self.forms[b].terms.is_empty() {
            if !(multiplied_out && is_linear(&self.forms[a]) && is_linear(&self.forms[b])) {
                self.factor(a)?;
                self.factor(b)?;
            }
            for ((x, c), (y, d)) in itertools::iproduct!(&self.forms[a].terms, &self.forms[b].terms)
            {
                product.add((x.0.min(y.0), Some(x.0.max(y.0))), c.saturating_mul(*d));
            }
        } else if let Some(small) = self
            .small(&scale)
            .or(self.forms[a].terms.is_empty().then_some(0))
        {
            for (&monomial, &coefficient) in &self.forms[a].terms {
                product.add(monomial, coefficient.saturating_mul(small));
            }
            product.constant = &self.forms[a].constant * scale % &self.p;
        } else {
            let (coefficient, value) = self.factor(a)?;
            let constant = self.constant(self.residue(IBig::from(coefficient) * scale))?;
            product.add((value.min(constant), Some(value.max(constant))), 1);
        }
        let (a, b) = (&self.forms[a], &self.forms[b]);
        product.unfolded = &a.unfolded | &b.unfolded;
        (product.monomials, product.degree) = (a.monomials * b.monomials, a.degree + b.degree);
        Some(product)
    }

    fn is_wide(&self, value: usize) -> bool {
        self.shelf.bounds(self.values[value].bounds).wide
    }

    /// Makes the wire's form a multiple of one narrow value.
    fn factor(&mut self, wire: Wire) -> Option<(i64, usize)> {
        match self.forms[wire].as_multiple() {
            Some(multiple) if !self.is_wide(multiple.1) => Some(multiple),
            _ => Some((1, self.operand(wire)?)),
        }
    }

    /// The wire as a narrow value.
    fn operand(&mut self, wire: Wire) -> Option<usize> {
        match self.choices[wire].goal {
            Goal::Valid
                if self.forms[wire]
                    .as_multiple()
                    .is_none_or(|m| m.0 != 1 || self.is_wide(m.1)) =>
            {
                self.value(wire, Goal::Valid)
            }
            _ => self.value(wire, Goal::Loose),
        }
    }

    /// The wire as a value that meets the goal.
    fn value(&mut self, wire: Wire, goal: Goal) -> Option<usize> {
        match self.forms[wire].as_multiple() {
            Some((1, value)) if self.shelf.meets(self.values[value].bounds, goal) => Some(value),
            _ => self.step(wire, goal),
        }
    }

    /// Computes the wire's form, which then is the new value.
    fn step(&mut self, wire: Wire, goal: Goal) -> Option<usize> {
        let mut form = std::mem::take(&mut self.forms[wire]);
        let meaning = Meaning::Multiple(1, wire);
        let value = if form.terms.is_empty() {
            self.push(
                Job::Constant(form.constant),
                Vec::new(),
                meaning,
                form.unfolded,
            )?
        } else {
            if self.choices[wire].rewritten && form.products() > 1 {
                self.move_coefficients(&mut form)?;
            }
            if !form.constant.is_zero() {
                let constant = self.constant(form.constant.clone())?;
                form.add((constant, None), 1);
            }
            self.sum(form, goal, meaning)?
        };
        self.forms[wire] = Form::of(value);
        Some(value)
    }

    /// Scales a factor of each product, so that their reductions can be interleaved.
    fn move_coefficients(&mut self, form: &mut Form) -> Option<()> {
        for ((first, second), coefficient) in std::mem::take(&mut form.terms) {
            match second {
                Some(second) if coefficient != 1 => {
                    let multiple = self.multiple(coefficient, second)?;
                    form.add((first.min(multiple), Some(first.max(multiple))), 1);
                }
                _ => form.add((first, second), coefficient),
            }
        }
        Some(())
    }

    fn multiple(&mut self, coefficient: i64, value: usize) -> Option<usize> {
        if let Some(&known) = self.multiples.get(&(coefficient, value)) {
            return Some(known);
        }
        let multiple = match self.values[value].meaning.clone() {
            Meaning::Constant(c) => self.constant(self.residue(IBig::from(coefficient) * c))?,
            Meaning::Multiple(c, wire) => {
                let mut form = Form::default();
                form.add((value, None), coefficient);
                self.sum(
                    form,
                    Goal::Loose,
                    Meaning::Multiple(c.checked_mul(coefficient)?, wire),
                )?
            }
        };
        self.multiples.insert((coefficient, value), multiple);
        Some(multiple)
    }

    fn constant(&mut self, c: UBig) -> Option<usize> {
        if let Some(&known) = self.constants.get(&c) {
            return Some(known);
        }
        let meaning = Meaning::Constant(c.clone());
        let value = self.push(
            Job::Constant(c.clone()),
            Vec::new(),
            meaning,
            BTreeSet::new(),
        )?;
        self.constants.insert(c, value);
        Some(value)
    }

    fn sum(&mut self, form: Form, goal: Goal, meaning: Meaning) -> Option<usize> {
        // Sums that differ only in their values get the same order, and so share a piece.
        let mut terms: Vec<_> = form.terms.into_iter().collect();
        terms.sort_by_key(|&((first, second), coefficient)| {
            (second.is_none(), second == Some(first), -coefficient)
        });
        let mut sources = Vec::new();
        let mut number = |value| {
            sources
                .iter()
                .position(|&known| known == value)
                .unwrap_or_else(|| {
                    sources.push(value);
                    sources.len() - 1
                })
        };
        let summand = |((first, second), coefficient): ((usize, Option<usize>), i64)| Summand {
            coefficient,
            first: number(first),
            second: second.map(&mut number),
        };
        let terms = terms.into_iter().map(summand).collect();
        let bounds = sources
            .iter()
            .map(|&value| self.values[value].bounds)
            .collect();
        self.push(
            Job::Sum(Sum { terms, goal }, bounds),
            sources,
            meaning,
            form.unfolded,
        )
    }

    fn push(
        &mut self,
        job: Job,
        sources: Vec<usize>,
        meaning: Meaning,
        unfolded: BTreeSet<Wire>,
    ) -> Option<usize> {
        let (job, bounds) = self.shelf.order(job)?;
        self.values.push(Value {
            job: Some(job),
            bounds,
            sources,
            meaning,
            unfolded,
        });
        Some(self.values.len() - 1)
    }
}

impl Draft {
    /// The steps that some output needs, in order.
    pub fn needed(&self) -> Vec<usize> {
        let mut is_needed = vec![false; self.values.len()];
        self.results
            .iter()
            .for_each(|result| is_needed[result.0] = true);
        for (index, value) in self.values.iter().enumerate().rev() {
            if is_needed[index] {
                value
                    .sources
                    .iter()
                    .for_each(|&source| is_needed[source] = true);
            }
        }
        let indices = 0..self.values.len();
        indices
            .filter(|&i| is_needed[i] && self.values[i].job.is_some())
            .collect()
    }
}
