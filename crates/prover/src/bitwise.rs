//! Bitwise definitions, which have no equation of their own.
//!
//! Most turn out to be arithmetic: an operand is a mask, the two share no bit, or they are equal.
//! The others, such as the `or` of all words in a test for zero, get the inequalities that their
//! truth tables give.

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use ir::BitOp;
use ir::certificate::Step;
use ir::problem::Operand;
use itertools::Itertools;

use crate::bounds::Effort;
use crate::ledger::{FactId, Reason};
use crate::poly::{Poly, Var};
use crate::range::{Range, Ranges};
use crate::state::{Prover, Role, Search, Task};
use crate::system::{Definition, apply, operand_poly, operand_var, origin, result, var_operand};

/// How many layers of bitwise definitions a truth table looks through, and over how many leaves.
const DEEPEST_CONE: usize = 3;
const MOST_LEAVES: usize = 6;

/// x = a op b.
#[derive(Clone, Copy)]
struct Gate {
    index: usize,
    op: BitOp,
    a: Operand,
    b: Operand,
}

/// Σ coefficient·operand.
type Terms = Vec<(IBig, Operand)>;

fn all_ones(bits: usize) -> IBig {
    (IBig::ONE << bits) - IBig::ONE
}

fn ones_operand(bits: usize) -> Operand {
    Operand::Const(u64::MAX >> (64 - bits))
}

fn terms_poly(terms: &Terms) -> Poly {
    let polys = terms
        .iter()
        .map(|(c, operand)| operand_poly(*operand).scaled(c));
    polys.fold(Poly::default(), |sum, poly| &sum + &poly)
}

impl Gate {
    fn x(self) -> Operand {
        var_operand(result(self.index))
    }

    fn operand_vars(self) -> impl Iterator<Item = Var> {
        [self.a, self.b].into_iter().filter_map(operand_var)
    }

    /// x less its value when the operands share no bit.
    fn excess_when_disjoint(self) -> Poly {
        match self.op {
            BitOp::And => operand_poly(self.x()),
            _ => &(&operand_poly(self.a) + &operand_poly(self.b)) - &operand_poly(self.x()),
        }
    }
}

impl Prover<'_> {
    fn gate(&self, operand: Operand) -> Option<Gate> {
        let index = origin(operand_var(operand)?);
        match self.system.definitions[index] {
            Definition::Bitwise(op, _, a, b) => Some(Gate { index, op, a, b }),
            _ => None,
        }
    }

    fn operand_range(&self, operand: Operand) -> Range {
        self.poly_range(&operand_poly(operand))
    }

    /// The least word size that holds every operand.
    fn width_of(&self, operands: &[Operand]) -> usize {
        let lengths = operands.iter().map(|a| self.operand_range(*a).hi.bit_len());
        lengths.fold(1, usize::max)
    }

    /// Whether the checker would take these operands for words of the gate's size.
    fn are_words(&self, gate: Gate, operands: &[Operand]) -> bool {
        let is_unsigned = |a: &Operand| self.operand_range(*a).lo >= IBig::ZERO;
        operands.iter().all(is_unsigned) && self.width_of(operands) <= self.word_size(gate)
    }

    fn word_size(&self, gate: Gate) -> usize {
        self.system.ranges[result(gate.index)].hi.bit_len()
    }

    /// An inequality that holds at each bit position.
    pub fn tabulate(&mut self, bits: usize, leaves: &[Operand], terms: Terms) -> FactId {
        let fact = (terms_poly(&terms), false);
        let step = Step::TruthTable {
            bits: bits as u32,
            leaves: leaves.iter().copied().unique().collect(),
            terms,
        };
        let vars = leaves.iter().copied().filter_map(operand_var);
        self.record_over(vars, fact, Reason::Direct(step))
    }

    /// Schedules any equation that the present ranges and aliases give a bitwise definition.
    pub fn simplify_bitwise(&mut self, index: usize) -> Search<()> {
        let Some(gate) = self.gate(var_operand(result(index))) else {
            return Ok(());
        };
        self.spend(32)?;
        let equation = self
            .evaluate(gate)
            .or_else(|| self.same_operands(gate))
            .or_else(|| self.masked(gate))
            .or_else(|| self.zero_difference(gate))
            .or_else(|| self.xor_choice(index));
        self.agenda.extend(equation.map(Task::Equation));
        Ok(())
    }

    /// Whether the short aliases do not already give an equation.
    pub fn is_news(&self, equation: &Poly) -> bool {
        !self.simplified(equation).is_zero()
    }

    fn evaluate(&mut self, gate: Gate) -> Option<FactId> {
        let [a, b] = [gate.a, gate.b].map(|operand| self.operand_range(operand));
        let poly = operand_poly(gate.x()).plus(-apply(gate.op, &a.lo, &b.lo));
        let reason = Reason::Direct(Step::Evaluate(gate.index as u32));
        (a.is_point() && b.is_point() && self.is_news(&poly))
            .then(|| self.record_over(gate.operand_vars(), (poly, true), reason))
    }

    fn same_operands(&mut self, gate: Gate) -> Option<FactId> {
        let (x, a) = (operand_poly(gate.x()), operand_poly(gate.a));
        let (rest, sum) = self.simplification(&(&a - &operand_poly(gate.b)));
        let poly = if gate.op == BitOp::Xor { x } else { &x - &a };
        (rest.is_zero() && self.is_news(&poly))
            .then(|| self.record(poly, true, Reason::SameOperands(gate.index, sum)))
    }

    /// a = b, where a xor b is 0.
    fn zero_difference(&mut self, gate: Gate) -> Option<FactId> {
        let (a, b) = (gate.a, gate.b);
        let difference = &operand_poly(a) - &operand_poly(b);
        let is_zero = gate.op == BitOp::Xor && self.operand_range(gate.x()).hi.is_zero();
        if !is_zero || !self.are_words(gate, &[a, b]) || !self.is_news(&difference) {
            return None;
        }
        let [lower, upper] = [1, -1].map(|sign| {
            let terms = vec![(IBig::ONE, gate.x()), (sign.into(), a), ((-sign).into(), b)];
            let table = self.tabulate(self.width_of(&[a, b]), &[a, b], terms);
            self.weaken(difference.scaled(&sign.into()), table)
        });
        Some(self.squeeze(lower, upper))
    }

    /// x as an affine function of the leaves of a small cone, some of which are 0 or all ones.
    fn masked(&mut self, gate: Gate) -> Option<FactId> {
        let mut leaves: Vec<Operand> = [gate.a, gate.b].into_iter().unique().collect();
        for _ in 0..DEEPEST_CONE {
            if leaves.len() > MOST_LEAVES || !self.are_words(gate, &leaves) {
                return None;
            }
            if let Some(terms) = self.affine_form(gate, &leaves) {
                return self
                    .is_news(&terms_poly(&terms))
                    .then(|| self.prove_affine(&leaves, &terms));
            }
            let open = |leaf: &Operand| match self.gate(*leaf) {
                Some(inner)
                    if !self.operand_range(*leaf).is_point()
                        && self.word_size(inner) == self.word_size(gate) =>
                {
                    vec![inner.a, inner.b]
                }
                _ => vec![*leaf],
            };
            let deeper: Vec<Operand> = leaves.iter().flat_map(open).unique().collect();
            if deeper == leaves {
                return None;
            }
            leaves = deeper;
        }
        None
    }

    /// The bit that a leaf has at every position, if it is the same.
    fn uniform_bit(&self, leaf: Operand, bits: usize) -> Option<bool> {
        let range = self.operand_range(leaf);
        let is_uniform = range.hi.is_zero() || range.lo == all_ones(bits);
        is_uniform.then(|| !range.hi.is_zero())
    }

    fn output_bit(
        &self,
        operand: Operand,
        leaf_bit: &impl Fn(Operand) -> Option<bool>,
    ) -> Option<bool> {
        leaf_bit(operand).or_else(|| {
            let Gate { op, a, b, .. } = self.gate(operand)?;
            let (a, b) = (self.output_bit(a, leaf_bit)?, self.output_bit(b, leaf_bit)?);
            Some(apply(op, &a.into(), &b.into()).is_one())
        })
    }

    /// Terms that sum to 0 when the uniform leaves are as they are, starting with x.
    fn affine_form(&self, gate: Gate, leaves: &[Operand]) -> Option<Terms> {
        let bits = self.width_of(leaves);
        let uniform = leaves
            .iter()
            .map(|leaf| self.uniform_bit(*leaf, bits))
            .collect_vec();
        let free = (0..leaves.len())
            .filter(|&i| uniform[i].is_none())
            .collect_vec();
        let output = |row: usize| {
            let leaf_bit = |operand| {
                let place = leaves.iter().position(|leaf| *leaf == operand)?;
                uniform[place].or(Some(row >> place & 1 == 1))
            };
            self.output_bit(gate.x(), &leaf_bit).map(i32::from)
        };
        let base = output(0)?;
        let slopes: Vec<i32> = free
            .iter()
            .map(|i| Some(output(1 << i)? - base))
            .collect::<Option<_>>()?;
        for row in 0..1 << leaves.len() {
            let set = free.iter().zip(&slopes).filter(|(i, _)| row >> *i & 1 == 1);
            if output(row)? != base + set.map(|(_, slope)| slope).sum::<i32>() {
                return None;
            }
        }
        let sloped = free
            .iter()
            .zip(slopes)
            .map(|(&i, slope)| ((-slope).into(), leaves[i]));
        let start = [(IBig::ONE, gate.x()), ((-base).into(), ones_operand(bits))];
        Some(start.into_iter().chain(sloped).collect())
    }

    /// Each bit in which a uniform leaf could differ pays for any error of the affine form.
    fn prove_affine(&mut self, leaves: &[Operand], terms: &Terms) -> FactId {
        let bits = self.width_of(leaves);
        let price = IBig::from(terms.len());
        let mut penalty = Terms::new();
        for &leaf in leaves {
            match self.uniform_bit(leaf, bits) {
                Some(true) => {
                    penalty.extend([(price.clone(), ones_operand(bits)), (-&price, leaf)])
                }
                Some(false) => penalty.push((price.clone(), leaf)),
                None => {}
            }
        }
        // As leaves, the two uniform constants would count as free.
        let is_free = |leaf: &Operand| ![Operand::Const(0), ones_operand(bits)].contains(leaf);
        let leaves = leaves.iter().copied().filter(is_free).collect_vec();
        let [lower, upper] = [1, -1].map(|sign| {
            let signed: Terms = terms.iter().map(|(c, a)| (c * sign, *a)).collect();
            let table = self.tabulate(bits, &leaves, [&signed[..], &penalty].concat());
            self.weaken(terms_poly(&signed), table)
        });
        self.squeeze(lower, upper)
    }

    /// Tries the ways to an equation that take a search, and else settles for inequalities.
    pub fn examine_bitwise(&mut self, index: usize) -> Search<()> {
        let x = result(index);
        let Some(gate) = self.gate(var_operand(x)) else {
            return Ok(());
        };
        if self.is_resolved(x) || !self.are_words(gate, &[gate.a, gate.b]) {
            return Ok(());
        }
        self.add_inequalities(gate);
        self.propagate()?;
        for method in [Self::exclusive_bits, Self::by_mask, Self::disjoint] {
            if !self.is_resolved(x)
                && let Some(equation) = method(self, gate)?
            {
                return self.learn(equation);
            }
        }
        Ok(())
    }

    fn add_inequalities(&mut self, gate: Gate) {
        if !self.bitwise_inequalities(result(gate.index)).is_empty() {
            return;
        }
        let leaves = [gate.a, gate.b];
        let bits = self.width_of(&leaves);
        // The coefficients of x, a, b and the word of all ones.
        let rows: &[[i8; 4]] = match gate.op {
            BitOp::And => &[[-1, 1, 0, 0], [-1, 0, 1, 0], [1, -1, -1, 1]],
            BitOp::Or => &[[1, -1, 0, 0], [1, 0, -1, 0], [-1, 1, 1, 0], [-1, 0, 0, 1]],
            BitOp::Xor => &[[1, -1, 1, 0], [1, 1, -1, 0], [-1, 1, 1, 0], [-1, 0, 0, 1]],
        };
        for row in rows {
            let operands = [gate.x(), gate.a, gate.b, ones_operand(bits)];
            let terms = row.iter().map(|&c| IBig::from(c)).zip(operands).collect();
            let table = self.tabulate(bits, &leaves, terms);
            self.constrain(table);
        }
    }

    fn bitwise_inequalities(&self, x: Var) -> Vec<FactId> {
        let is_table = |fact: &FactId| {
            matches!(self.ledger[*fact].reason, Reason::Direct(_))
                && self.poly(*fact).newest() == Some(x)
        };
        self.constraints_on(x)
            .iter()
            .copied()
            .filter(is_table)
            .collect()
    }

    /// The truth tables of these variables and of the bitwise definitions under them.
    pub fn bitwise_inequalities_near(&self, vars: Vec<Var>, most: usize) -> Vec<FactId> {
        let roots = vars
            .into_iter()
            .unique()
            .flat_map(|x| self.simplified(&Poly::var(x)).newest());
        let mut pending: std::collections::BTreeSet<Var> = roots.collect();
        let mut facts = Vec::new();
        while let Some(x) = pending.pop_last().filter(|_| facts.len() < most) {
            if let Some(gate) = self.gate(var_operand(x)).filter(|_| !self.is_resolved(x)) {
                let tables = self.bitwise_inequalities(x).into_iter();
                facts.extend(tables.filter(|fact| self.poly(*fact).as_affine().is_none()));
                pending.extend(gate.operand_vars());
            }
        }
        facts
    }

    /// Proves an equation by cases on a bit, each of which must make the gate simple.
    fn gate_by_cases(&mut self, gate: Gate, bit: Var, claim: &Poly) -> Search<Option<FactId>> {
        let facts = self.lemma(&self.above_least(bit), |prover| {
            prover.frontier = 0;
            prover.propagate()?;
            prover.simplify_bitwise(gate.index)?;
            prover.propagate()?;
            Ok(prover.zero_by_aliases(claim).map(|fact| vec![fact]))
        })?;
        Ok(facts.map(|facts| facts[0]))
    }

    /// Two carries of which at most one is set are often joined by `or`.
    fn exclusive_bits(&mut self, gate: Gate) -> Search<Option<FactId>> {
        let (a, b) = (operand_poly(gate.a), operand_poly(gate.b));
        let room = (-&(&a + &b)).plus(1);
        let seems_true = || {
            self.samples
                .values(self.active, &room)
                .all(|v| v >= IBig::ZERO)
        };
        let bit = operand_var(gate.a).filter(|_| self.width_of(&[gate.a, gate.b]) == 1);
        let Some(bit) = bit.filter(|&bit| self.range(bit).is_pair() && seems_true()) else {
            return Ok(None);
        };
        let Some(exclusive) = self.non_negative(&room, Effort::Full)? else {
            return Ok(None);
        };
        self.constrain(exclusive);
        self.propagate()?;
        self.gate_by_cases(gate, bit, &gate.excess_when_disjoint())
    }

    /// An operand that depends on one bit makes x a choice between two values.
    fn by_mask(&mut self, gate: Gate) -> Search<Option<FactId>> {
        let ones = all_ones(self.width_of(&[gate.a, gate.b]));
        for (mask, other) in [(gate.a, gate.b), (gate.b, gate.a)] {
            let [mask, other] = [mask, other].map(|a| self.simplified(&operand_poly(a)));
            let Some((bit, _)) = mask.as_affine().filter(|(x, _)| self.range(*x).is_pair()) else {
                continue;
            };
            let is_function_of_bit = other.vars().all(|x| x == bit);
            let at = |value: &IBig| match (gate.op, mask.value(|_| value)) {
                (op, mask) if is_function_of_bit => {
                    Some(Poly::constant(apply(op, &mask, &other.value(|_| value))))
                }
                (BitOp::And, mask) if mask.is_zero() => Some(Poly::default()),
                (_, mask) if mask.is_zero() => Some(other.clone()),
                (_, mask) if mask != ones => None,
                (BitOp::And, _) => Some(other.clone()),
                (BitOp::Or, mask) => Some(Poly::constant(mask)),
                (BitOp::Xor, mask) => Some((-&other).plus(mask)),
            };
            let range = self.range(bit);
            let (Some(at_lo), Some(at_hi)) = (at(&range.lo), at(&range.hi)) else {
                self.give_role(bit, Role::Condition);
                continue;
            };
            let choice = &at_lo + &(&self.line(bit, IBig::ZERO, IBig::ONE) * &(&at_hi - &at_lo));
            let is_word_choice = !is_function_of_bit && !ones.is_one();
            self.give_role(
                bit,
                if is_word_choice {
                    Role::Condition
                } else {
                    Role::Scaled
                },
            );
            return self.gate_by_cases(gate, bit, &(&operand_poly(gate.x()) - &choice));
        }
        Ok(None)
    }

    /// A multiple of 2^k shares no bit with a number below 2^k.
    fn disjoint(&mut self, gate: Gate) -> Search<Option<FactId>> {
        for (high, low, first_is_high) in [(gate.a, gate.b, true), (gate.b, gate.a, false)] {
            let (high_poly, low_poly) = (operand_poly(high), operand_poly(low));
            let zeros = self
                .samples
                .values(self.active, &high_poly)
                .filter_map(|v| v.trailing_zeros());
            let position = zeros.fold(self.width_of(&[low]), usize::min);
            let room = (-&low_poly).plus(all_ones(position));
            if self
                .samples
                .values(self.active, &room)
                .any(|v| v < IBig::ZERO)
            {
                continue;
            }
            let Some(multiple) =
                self.multiple_of(&high_poly, &(IBig::ONE << position), Effort::Glance)?
            else {
                continue;
            };
            let Some(is_small) = self.non_negative(&room, Effort::Full)? else {
                continue;
            };
            self.constrain(is_small);
            self.propagate()?;
            let reason = Reason::Disjoint {
                definition: gate.index,
                position,
                first_is_high,
                multiple,
            };
            let fact = (gate.excess_when_disjoint(), true);
            return Ok(Some(self.record_over(gate.operand_vars(), fact, reason)));
        }
        Ok(None)
    }
}
