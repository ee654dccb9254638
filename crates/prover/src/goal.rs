//! The search for a proof of the goal: prove the parts that can be proved, and split on a condition
//! for the rest. The first case that cannot be closed ends the search.

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use ir::certificate::Premise;
use itertools::Itertools;

use crate::bounds::Effort;
use crate::canonical::Holder;
use crate::ledger::{Case, FactId, Outline, Reason};
use crate::poly::{Poly, Var};
use crate::range::Ranges;
use crate::state::{Halt, Prover, Role, Search};
use crate::system::{Claim, origin};
use crate::{Obstacle, Stuck, twins};

/// The most splits on one path that are guesses, and not on a condition of the code.
const MOST_GUESSES: usize = 5;

/// A search for the proof of a problem's goal.
pub struct Attempt<'a> {
    pub prover: Prover<'a>,
    holders: Vec<Holder>,
    /// What could not be proved in the case that ended the search.
    stuck: Option<Stuck>,
}

/// What the splits so far have used up.
#[derive(Clone, Copy, Default)]
struct Path {
    guesses: usize,
    /// The assumptions before this one need no more cases.
    assumptions: usize,
}

fn as_supposition(claim: &Claim) -> Option<(Poly, bool)> {
    match claim {
        Claim::Zero(poly) => Some((poly.clone(), true)),
        Claim::NonNegative(poly) => Some((poly.clone(), false)),
        _ => None,
    }
}

fn conjuncts(claim: &Claim) -> Vec<&Claim> {
    match claim {
        Claim::All(parts) => parts.iter().flat_map(conjuncts).collect(),
        _ => vec![claim],
    }
}

/// The parts of a claim that an outline leaves open.
fn open_parts<'c>(claim: &'c Claim, outline: &Outline) -> Vec<&'c Claim> {
    match (claim, outline) {
        (Claim::All(parts), Outline::Each(outlines)) => {
            let pairs = parts.iter().zip(outlines);
            pairs
                .flat_map(|(part, outline)| open_parts(part, outline))
                .collect()
        }
        (_, Outline::Open) => vec![claim],
        _ => Vec::new(),
    }
}

impl<'a> Attempt<'a> {
    /// Starts from a prover that knows only the definitions.
    pub fn new(prover: Prover<'a>) -> Self {
        Self {
            prover,
            holders: Vec::new(),
            stuck: None,
        }
    }

    /// Searches for the whole proof.
    pub fn run(&mut self) -> Result<Case<Outline>, Stuck> {
        let ending = match self.start() {
            Ok(Some(outline)) => Ok(outline),
            Err(Halt::Absurd(falsehood)) => Err(falsehood),
            Ok(None) | Err(Halt::Exhausted) => {
                return Err(self.stuck.take().unwrap_or(Stuck::OutOfWork));
            }
        };
        let facts = std::mem::take(&mut self.prover.ledger.scope);
        Ok(Case { facts, ending })
    }

    fn start(&mut self) -> Search<Option<Outline>> {
        let (system, prover) = (self.prover.system, &mut self.prover);
        for (index, assumption) in system.assumptions.iter().enumerate() {
            if let Some((poly, is_equation)) = as_supposition(assumption) {
                let reason = Reason::Given(Premise::Assumption(index as u32));
                let fact = prover.record(poly, is_equation, reason);
                prover.assume(fact);
            }
        }
        prover.sweep(
            system.definitions.len(),
            &twins::conjectures(system, prover.samples, prover.active),
        )?;
        self.holders = prover.find_holders();
        self.solve(Outline::Open, Path::default())
    }

    /// Closes the holes of an outline in the present case.
    fn solve(&mut self, mut outline: Outline, mut path: Path) -> Search<Option<Outline>> {
        let system = self.prover.system;
        self.prover.sweep(system.definitions.len(), &[])?;
        for holder in &self.holders {
            self.prover.identify(holder)?;
        }
        if self.prover.fill_goal(&mut outline)? {
            return Ok(Some(outline));
        }
        let open = open_parts(&system.goal, &outline);
        self.stuck = Some(self.prover.diagnose(open[0]));
        let mut assumptions = system.assumptions.iter().enumerate().skip(path.assumptions);
        if let Some((index, Claim::Any(parts))) =
            assumptions.find(|(_, c)| matches!(c, Claim::Any(_)))
        {
            path.assumptions = index + 1;
            return self.alternatives(index, parts, &outline, path);
        }
        let poly = match self.prover.oldest_condition() {
            Some(bit) => self.prover.above_least(bit),
            None => {
                path.guesses += 1;
                match self
                    .prover
                    .guess_split(&open)
                    .filter(|_| path.guesses <= MOST_GUESSES)
                {
                    Some(poly) => poly,
                    None => return Ok(None),
                }
            }
        };
        let mut cases = Vec::new();
        for supposition in [poly.clone(), (-&poly).plus(-1)] {
            let Some(case) = self.branch(vec![(supposition, false)], &outline, path)? else {
                return Ok(None);
            };
            cases.push(case);
        }
        let cases = cases.into_iter().collect_array();
        Ok(cases.map(|cases| Outline::Cases(poly, Box::new(cases))))
    }

    fn alternatives(
        &mut self,
        index: usize,
        parts: &[Claim],
        outline: &Outline,
        path: Path,
    ) -> Search<Option<Outline>> {
        let mut cases = Vec::new();
        for part in parts {
            let suppositions = conjuncts(part).into_iter().filter_map(as_supposition);
            let Some(case) = self.branch(suppositions.collect(), outline, path)? else {
                return Ok(None);
            };
            cases.push(case);
        }
        Ok(Some(Outline::Alternatives(index, cases)))
    }

    /// Solves one case, sweeping again from the first definition that its suppositions concern.
    fn branch(
        &mut self,
        suppositions: Vec<(Poly, bool)>,
        outline: &Outline,
        path: Path,
    ) -> Search<Option<Case<Outline>>> {
        let first = suppositions
            .iter()
            .filter_map(|(poly, _)| poly.newest())
            .min();
        let mark = self.prover.enter(suppositions);
        self.prover.frontier = first.map_or(0, origin);
        let outcome = self.solve(outline.clone(), path);
        self.prover.leave(mark, outcome)
    }
}

impl Prover<'_> {
    /// Proves what it can of the goal. Where no condition is left to split on, values that are
    /// twins only in the present case may help. Returns whether no part is left open.
    fn fill_goal(&mut self, outline: &mut Outline) -> Search<bool> {
        self.obstacles.clear();
        if self.fill(&self.system.goal, outline)? {
            return Ok(true);
        }
        if self.active.is_empty() {
            // The case may not arise: bounding 0 by 1 halts if the rows contradict each other.
            self.estimate(&Poly::default(), &IBig::ONE, Effort::Full)?;
            return Ok(false);
        }
        if self.active == self.samples.all() || self.oldest_condition().is_some() {
            return Ok(false);
        }
        self.spend(self.system.ranges.len() * self.active.len() as usize / 4)?;
        let mut has_learned = false;
        for conjecture in twins::conjectures(self.system, self.samples, self.active)
            .iter()
            .flatten()
        {
            has_learned |= conjecture.modulus.is_some() && self.try_conjecture(conjecture)?;
        }
        Ok(has_learned && self.fill(&self.system.goal, outline)?)
    }

    /// Proves what it can of a claim's open parts. Returns whether none is left.
    fn fill(&mut self, claim: &Claim, outline: &mut Outline) -> Search<bool> {
        if let (Claim::All(parts), Outline::Open) = (claim, &outline) {
            *outline = Outline::Each(vec![Outline::Open; parts.len()]);
        }
        match (claim, &mut *outline) {
            (Claim::All(parts), Outline::Each(outlines)) => {
                // Congruences go first: the carries that they show to cancel help with bounds.
                let pairs = parts.iter().zip(outlines);
                let mut is_closed = true;
                for (part, outline) in
                    pairs.sorted_by_key(|(part, _)| !matches!(part, Claim::Multiple(..)))
                {
                    is_closed &= self.fill(part, outline)?;
                }
                return Ok(is_closed);
            }
            (Claim::Any(parts), Outline::Open) => {
                for (index, part) in parts.iter().enumerate() {
                    let mut inner = Outline::Open;
                    if self.may_hold(part) && self.fill(part, &mut inner)? {
                        *outline = Outline::Choose(index, Box::new(inner));
                        break;
                    }
                }
            }
            (_, Outline::Open) => {
                *outline = self.prove_atom(claim)?.map_or(Outline::Open, Outline::By)
            }
            _ => {}
        }
        Ok(!matches!(outline, Outline::Open))
    }

    /// Whether neither a sample nor the ranges refute a claim, and it does not hang on a bit.
    fn may_hold(&self, claim: &Claim) -> bool {
        let is_possible = |part: &Claim| match part {
            Claim::NonNegative(poly) => self.poly_range(poly).hi >= IBig::ZERO,
            Claim::Zero(poly) => {
                let simplified = self.simplified(poly);
                let is_choice = simplified.as_affine().is_some_and(|(x, _)| self.is_bit(x));
                !is_choice
                    && self.poly_range(poly).hi >= IBig::ZERO
                    && self.least(poly) <= IBig::ZERO
            }
            _ => true,
        };
        self.samples.runs(self.active).all(|run| claim.holds(run))
            && conjuncts(claim).into_iter().all(is_possible)
    }

    fn prove_atom(&mut self, claim: &Claim) -> Search<Option<FactId>> {
        match claim {
            Claim::NonNegative(poly) => {
                let estimate = self.estimate(poly, &IBig::ZERO, Effort::Full)?;
                if estimate.bound < IBig::ZERO {
                    self.obstacles.extend(estimate.folded.first());
                    return Ok(None);
                }
                Ok(Some(self.certify(poly.clone(), estimate)))
            }
            Claim::Multiple(poly, m) => self.vanishes(poly, Some(m)),
            Claim::Zero(poly) => self.prove_zero(poly),
            Claim::All(_) | Claim::Any(_) => Ok(None),
        }
    }

    fn prove_zero(&mut self, poly: &Poly) -> Search<Option<FactId>> {
        if let Some(equation) = self.zero_by_aliases(poly) {
            return Ok(Some(equation));
        }
        if let Some(equation) = self.vanishes(poly, None)? {
            return Ok(Some(equation));
        }
        let newest = self.simplified(poly).newest();
        if let Some(m) = newest.and_then(|x| self.system.divisor(x))
            && let Some(equation) = self.zero_by_congruence(poly, m, Effort::Full)?
        {
            return Ok(Some(equation));
        }
        self.zero_by_bounds(poly, Effort::Full)
    }

    fn oldest_condition(&self) -> Option<Var> {
        let is_condition = |&x: &Var| {
            let is_open = !self.is_resolved(x) && self.range(x).lo <= IBig::ZERO;
            is_open && self.known(x).role == Role::Condition
        };
        (0..self.system.ranges.len()).find(is_condition)
    }

    /// A polynomial on whose sign a split may help: a mask, a bit or an atom of an open
    /// disjunction, or else the newest carry.
    fn guess_split(&self, open: &[&Claim]) -> Option<Poly> {
        let bits = (0..self.system.ranges.len())
            .rev()
            .filter(|&x| self.is_open_bit(x));
        let choices = open.iter().filter(|claim| matches!(claim, Claim::Any(_)));
        let atoms = choices.flat_map(|claim| claim.atoms()).collect_vec();
        let polys = atoms.iter().filter_map(|atom| atom.poly());
        let mut answers = polys.filter_map(|poly| Some(self.simplified(poly).as_affine()?.0));
        let mask = bits.clone().find(|&x| self.known(x).role == Role::Scaled);
        let mut obstacles = self
            .obstacles
            .iter()
            .copied()
            .filter(|&x| self.is_open_bit(x));
        let scaled_obstacle = obstacles
            .clone()
            .find(|&x| self.known(x).role == Role::Scaled);
        let answer = answers.find(|&x| self.is_bit(x));
        // A remainder of the contract may be waiting for a mask to be decided.
        let is_remainder = |x: Var| self.system.divisor(x).is_some_and(|m| m.bit(0));
        let mut mentioned = atoms.iter().flat_map(|atom| atom.vars());
        let is_waiting = mentioned.any(|x| is_remainder(x) && !self.is_resolved(x));
        let bit = mask
            .filter(|_| is_waiting)
            .or(answer)
            .or(scaled_obstacle)
            .or(mask);
        let undecided = atoms.iter().find_map(|atom| match atom {
            Claim::NonNegative(poly) if !self.is_decided(poly) => Some(poly.clone()),
            _ => None,
        });
        let mut carries = bits.filter(|&x| self.system.is_live(origin(x)));
        let split = bit.map(|x| self.above_least(x)).or(undecided);
        split.or_else(|| Some(self.above_least(obstacles.next().or_else(|| carries.next())?)))
    }

    /// Whether the ranges or a supposition already give the sign of a polynomial.
    fn is_decided(&self, poly: &Poly) -> bool {
        let (range, opposite) = (self.poly_range(poly), (-poly).plus(-1));
        let is_supposed = |fact: &FactId| [poly, &opposite].contains(&self.poly(*fact));
        range.lo >= IBig::ZERO || range.hi < IBig::ZERO || self.inequalities.iter().any(is_supposed)
    }

    /// Says what is open, and blames the oldest dropped carry that no sample sets.
    fn diagnose(&self, open: &Claim) -> Stuck {
        let obstacle = match open {
            Claim::Zero(_) => Obstacle::Equation,
            Claim::NonNegative(_) => Obstacle::Bound,
            Claim::Multiple(..) => Obstacle::Congruence,
            Claim::All(_) | Claim::Any(_) => Obstacle::Alternative,
        };
        Stuck::Unproved {
            obstacle,
            dropped_carry: self.suspect_carries().next().map(origin),
        }
    }
}
