//! What the prover knows in the present case, and how it enters and leaves a case.

use std::collections::BTreeSet;

use dashu_int::IBig;
use ir::certificate::Premise;

use crate::ledger::{Case, Fact, FactId, Ledger, Reason};
use crate::poly::{Poly, Var};
use crate::range::{Range, Ranges};
use crate::samples::{Samples, Selection};
use crate::system::{System, origin};

/// Why the search in a case cannot go on.
#[derive(Clone, Copy, Debug)]
pub enum Halt {
    /// The case cannot arise: this fact is false.
    Absurd(FactId),
    /// The work budget is spent.
    Exhausted,
}

/// The result of a step that may halt the search.
pub type Search<T> = Result<T, Halt>;

/// An equation that gives a variable in terms of older ones, in place of its definition.
#[derive(Clone, Copy)]
pub struct Alias {
    pub fact: FactId,
    /// Whether the variable is a constant, or an affine function of one other.
    pub is_short: bool,
}

/// How strongly a bit asks for a case split.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It is only a carry.
    #[default]
    Plain,
    /// It is scaled by a constant, as a mask is.
    Scaled,
    /// It chooses between variables.
    Condition,
}

/// What is known of one variable.
#[derive(Clone, Default)]
pub struct Known {
    pub range: Range,
    /// The step that last raised the range's lower end.
    pub raised_by: Option<FactId>,
    /// The step that last lowered its upper end.
    pub lowered_by: Option<FactId>,
    pub alias: Option<Alias>,
    pub role: Role,
}

/// Work that propagation still has to do. The order of the variants is their priority.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Task {
    /// Narrow ranges by a derived fact.
    Constraint(FactId),
    /// Narrow ranges by a definition, and simplify it.
    Definition(usize),
    /// Use an equation that no longer gives any variable.
    Equation(FactId),
}

/// The state to go back to when a case ends.
pub struct Mark {
    scope: Vec<FactId>,
    agenda: BTreeSet<Task>,
    trail: usize,
    constraints: usize,
    inequalities: usize,
    pinned: usize,
    active: Selection,
    frontier: usize,
}

/// The state of one search for a proof.
pub struct Prover<'a> {
    pub system: &'a System,
    pub samples: &'a Samples,
    pub ledger: Ledger,
    /// The equation of each definition that has one.
    pub equations: Vec<Option<FactId>>,
    known: Vec<Known>,
    /// Earlier states of `known`, for leaving a case.
    trail: Vec<(Var, Known)>,
    /// The derived facts that narrow ranges, by variable.
    watchers: Vec<Vec<FactId>>,
    /// The same facts, in order.
    pub constraints: Vec<FactId>,
    /// Inequalities in several variables: assumptions, suppositions and lemmas.
    pub inequalities: Vec<FactId>,
    /// Variables whose range says more than that of their definition's other variables.
    pub pinned: Vec<Var>,
    /// Variables that stood in the way of a part of the goal, the most telling first.
    pub obstacles: Vec<Var>,
    /// The samples in which every supposition holds.
    pub active: Selection,
    /// Definitions from this one on have not been reached, and do not propagate.
    pub frontier: usize,
    pub agenda: BTreeSet<Task>,
    /// The operations on terms that are still allowed.
    budget: u64,
}

impl Ranges for Prover<'_> {
    fn range(&self, x: Var) -> &Range {
        &self.known[x].range
    }
}

impl<'a> Prover<'a> {
    /// Knows only the definitions.
    pub fn new(system: &'a System, samples: &'a Samples, budget: u64) -> Self {
        let known = system.ranges.iter().map(|range| Known {
            range: range.clone(),
            ..Known::default()
        });
        let mut prover = Self {
            system,
            samples,
            ledger: Ledger::default(),
            equations: Vec::new(),
            known: known.collect(),
            trail: Vec::new(),
            watchers: vec![Vec::new(); system.ranges.len()],
            constraints: Vec::new(),
            inequalities: Vec::new(),
            pinned: Vec::new(),
            obstacles: Vec::new(),
            active: samples.all(),
            frontier: 0,
            agenda: BTreeSet::new(),
            budget,
        };
        for (index, definition) in system.definitions.iter().enumerate() {
            let reason = Reason::Given(Premise::Equation(index as u32));
            let equation = definition.equation(index);
            let fact = equation.map(|poly| prover.record(poly, true, reason));
            prover.equations.push(fact);
        }
        prover
    }

    /// Records a fact that rests on no range.
    pub fn record(&mut self, poly: Poly, is_equation: bool, reason: Reason) -> FactId {
        self.ledger.record(Fact {
            poly,
            is_equation,
            reason,
            narrowings: Vec::new(),
        })
    }

    /// The polynomial of a fact.
    pub fn poly(&self, fact: FactId) -> &Poly {
        &self.ledger[fact].poly
    }

    /// What is known of a variable.
    pub fn known(&self, x: Var) -> &Known {
        &self.known[x]
    }

    /// The same, to be changed for the rest of the present case.
    pub fn known_mut(&mut self, x: Var) -> &mut Known {
        self.trail.push((x, self.known[x].clone()));
        &mut self.known[x]
    }

    /// Whether a variable has an alias, and so is no longer an unknown of its own.
    pub fn is_resolved(&self, x: Var) -> bool {
        self.known[x].alias.is_some()
    }

    /// Pays for some work.
    pub fn spend(&mut self, work: usize) -> Search<()> {
        let left = self.budget.checked_sub(work as u64);
        self.budget = left.unwrap_or(0);
        left.map(drop).ok_or(Halt::Exhausted)
    }

    /// Has a fact narrow the ranges of its variables from now on.
    pub fn constrain(&mut self, fact: FactId) {
        for x in self.ledger[fact].poly.vars() {
            self.watchers[x].push(fact);
        }
        self.constraints.push(fact);
        self.agenda.insert(Task::Constraint(fact));
    }

    /// The derived facts that constrain a variable.
    pub fn constraints_on(&self, x: Var) -> &[FactId] {
        &self.watchers[x]
    }

    /// Schedules all that mentions a variable of which more is now known.
    pub fn wake(&mut self, x: Var) {
        let definitions = self.system.users[x].iter().copied().chain([origin(x)]);
        let reached = definitions.filter(|&definition| definition < self.frontier);
        self.agenda.extend(reached.map(Task::Definition));
        let constraints = self.watchers[x].iter().copied();
        self.agenda.extend(constraints.map(Task::Constraint));
    }

    /// Starts a case. Each supposition is a polynomial, and whether it is zero rather than only
    /// non-negative.
    pub fn enter(&mut self, suppositions: Vec<(Poly, bool)>) -> Mark {
        let mark = Mark {
            scope: std::mem::take(&mut self.ledger.scope),
            agenda: std::mem::take(&mut self.agenda),
            trail: self.trail.len(),
            constraints: self.constraints.len(),
            inequalities: self.inequalities.len(),
            pinned: self.pinned.len(),
            active: self.active,
            frontier: self.frontier,
        };
        let record = |(poly, is_equation)| self.record(poly, is_equation, Reason::Supposed);
        let supposed: Vec<FactId> = suppositions.into_iter().map(record).collect();
        supposed.into_iter().for_each(|fact| self.assume(fact));
        mark
    }

    /// Ends a case and forgets all that it found. Returns `None` if the outcome is.
    pub fn leave<T>(&mut self, mark: Mark, outcome: Search<Option<T>>) -> Search<Option<Case<T>>> {
        for (x, known) in self.trail.drain(mark.trail..).rev() {
            self.known[x] = known;
        }
        for fact in self.constraints.drain(mark.constraints..) {
            for x in self.ledger[fact].poly.vars() {
                self.watchers[x].pop();
            }
        }
        self.inequalities.truncate(mark.inequalities);
        self.pinned.truncate(mark.pinned);
        (self.active, self.frontier, self.agenda) = (mark.active, mark.frontier, mark.agenda);
        let facts = std::mem::replace(&mut self.ledger.scope, mark.scope);
        let ending = match outcome {
            Ok(found) => found.map(Ok),
            Err(Halt::Absurd(falsehood)) => Some(Err(falsehood)),
            Err(Halt::Exhausted) => return Err(Halt::Exhausted),
        };
        Ok(ending.map(|ending| Case { facts, ending }))
    }

    /// Runs `body` where `poly ≥ 0` and where `poly < 0`. Returns `None` if it does in either.
    fn both_cases<T>(
        &mut self,
        poly: &Poly,
        mut body: impl FnMut(&mut Self) -> Search<Option<T>>,
    ) -> Search<Option<Box<[Case<T>; 2]>>> {
        let mut case = |supposition| {
            let mark = self.enter(vec![(supposition, false)]);
            let outcome = body(self);
            self.leave(mark, outcome)
        };
        let Some(yes) = case(poly.clone())? else {
            return Ok(None);
        };
        Ok(case((-poly).plus(-1))?.map(|no| Box::new([yes, no])))
    }

    /// Proves a lemma by cases. `body` must return the same facts in both.
    pub fn lemma(
        &mut self,
        poly: &Poly,
        body: impl FnMut(&mut Self) -> Search<Option<Vec<FactId>>>,
    ) -> Search<Option<Vec<FactId>>> {
        let Some(mut cases) = self.both_cases(poly, body)? else {
            return Ok(None);
        };
        let concluded = cases.iter().find_map(|case| case.ending.clone().ok());
        let is_absurd = concluded.is_none();
        let conclusions = concluded.unwrap_or_else(|| {
            // Both falsehoods are −1 ≥ 0, which is then the lemma's conclusion.
            for case in cases.iter_mut() {
                case.ending = case.ending.clone().or_else(|falsehood| Ok(vec![falsehood]));
            }
            cases[0].ending.clone().unwrap_or_default()
        });
        let mut first = Some(Reason::Lemma(poly.clone(), cases));
        let mut facts: Vec<FactId> = Vec::new();
        for inner in conclusions {
            let reason = first.take().unwrap_or_else(|| Reason::Also(facts[0]));
            let (poly, is_equation) = (self.poly(inner).clone(), self.ledger[inner].is_equation);
            facts.push(self.record(poly, is_equation, reason));
        }
        if is_absurd {
            return Err(Halt::Absurd(facts[0]));
        }
        Ok(Some(facts))
    }

    /// The polynomial whose sign parts the least value of a variable from the others.
    pub fn above_least(&self, x: Var) -> Poly {
        Poly::var(x).plus(-&self.range(x).lo - IBig::ONE)
    }
}
