//! A fact that two facts both imply.
//!
//! Values that differ get new symbols, as few as keep the affine relations between them (Karr,
//! 1976): a pointer that grows by 16 as a length shrinks by 16 comes to share one symbol with it.
//! Values with no exact form get an interval. The module `limits` then bounds the symbols.

use std::collections::{BTreeMap, BTreeSet};

use kernel::leak_linear::{self as linear, Linear, minus, plus};
use kernel::leak_transfer::Fact;
use kernel::leak_value::{self as value, Number, Value};

use super::cells::{Cell, Cells, Home, Scope};
use super::forms::*;
use super::limits::Widening;
use crate::lower::build::{ENTROPY, FLAGS};

/// The most symbols that one join adds. Public data would take one for each word.
const MAX_NEW_SYMBOLS: usize = 24;
/// Constants that differ by more are data, and not counters.
const MAX_STEP: i128 = 1 << 31;

/// A fact, with its symbols in terms of each of the two that imply it.
pub struct Joined {
    pub fact: Fact,
    pub old: Witness,
    pub new: Witness,
}

/// A join in progress.
pub struct Join<'a> {
    pub scope: &'a Scope<'a>,
    pub old: &'a Fact,
    pub new: &'a Fact,
    /// Symbols below this mean the same in both.
    pub shared: Symbol,
    /// At the head of a loop, how to make sure of an end.
    pub widening: Option<&'a Widening<'a>>,
    pub from_old: Witness,
    pub from_new: Witness,
    /// Symbols from here on are new.
    pub first_new: Symbol,
    /// Forms that are worth bounding, besides the values themselves.
    pub templates: Vec<Linear>,
    /// The old symbols that no value fixes.
    unsolved: BTreeSet<Symbol>,
    /// Forms that are 0 in the old fact, each with its value in the new one.
    pivots: Vec<(Linear, Linear)>,
}

impl<'a> Join<'a> {
    /// Finds what the old fact's own symbols would be, were the new fact an instance of it.
    pub fn new(
        scope: &'a Scope,
        cells: &Cells,
        old: &'a Fact,
        new: &'a Fact,
        shared: Symbol,
        widening: Option<&'a Widening>,
    ) -> Join<'a> {
        let mut join = Join {
            scope,
            old,
            new,
            shared,
            widening,
            from_old: Witness::default(),
            from_new: Witness::default(),
            first_new: number(&old.symbols).max(number(&new.symbols)) as Symbol,
            templates: Vec::new(),
            unsolved: BTreeSet::new(),
            pivots: Vec::new(),
        };
        for cell in &cells.cells {
            let own = items(&linear_of(&cell.old).terms_of).map(|(symbol, _)| symbol);
            let own: Vec<_> = own.filter(|&symbol| join.is_own(symbol)).collect();
            join.unsolved.extend(own);
        }
        while join.solve(cells) {}
        let limited = old
            .known
            .limits
            .iter()
            .flat_map(|(terms, _)| items(terms))
            .map(|(symbol, _)| symbol);
        let others: Vec<_> = limited
            .filter(|symbol| join.is_own(*symbol) && !join.from_new.0.contains_key(symbol))
            .collect();
        // Around a loop, the old symbols are still in scope.
        for name in join
            .unsolved
            .iter()
            .copied()
            .chain(others)
            .filter(|&name| widening.is_none() || name < shared)
        {
            let least = bounds(&old.known, &symbol(name)).map_or(0, |(low, _)| low);
            join.from_new.0.insert(name, constant(least));
        }
        join
    }

    /// Solves for each symbol that is the only unknown of some value. Where values disagree, most win.
    fn solve(&mut self, cells: &Cells) -> bool {
        let mut votes = BTreeMap::<Symbol, Vec<(Linear, usize)>>::new();
        for (old, new) in cells
            .cells
            .iter()
            .filter_map(|cell| exact(&cell.old).zip(exact(&cell.new)))
        {
            let mut unknowns =
                items(&old.terms_of).filter(|(symbol, _)| self.unsolved.contains(symbol));
            let (Some((name, coefficient)), None) = (unknowns.next(), unknowns.next()) else {
                continue;
            };
            let rest = self
                .from_new
                .apply(&minus(old, &times(coefficient, &symbol(name))));
            let solution = divided(&reduced(&minus(new, &rest)), coefficient);
            let Some(solution) = solution.filter(|solution| !self.has_base(solution)) else {
                continue;
            };
            let weight = if self.widening.is_some()
                && as_constant(&minus(&solution, &symbol(name))).is_some()
            {
                100
            } else {
                1
            };
            let tally = votes.entry(name).or_default();
            match tally.iter_mut().find(|(other, _)| *other == solution) {
                Some((_, count)) => *count += weight,
                None => tally.push((solution, weight)),
            }
        }
        for (name, tally) in &votes {
            let (solution, _) = tally
                .iter()
                .rev()
                .max_by_key(|(_, count)| count)
                .expect("it has a vote");
            self.from_new.0.insert(*name, solution.clone());
            self.unsolved.remove(name);
        }
        !votes.is_empty() && !self.unsolved.is_empty()
    }

    /// Whether a symbol of the old fact means nothing in the new one, which may also have dropped it.
    fn is_own(&self, symbol: Symbol) -> bool {
        let has_range =
            |fact: &Fact| kernel::table::lookup(&fact.known.ranges, &symbol.into()).is_some();
        symbol >= self.shared || !has_range(self.new) && has_range(self.old)
    }

    fn has_base(&self, a: &Linear) -> bool {
        items(&a.terms_of).any(|(symbol, _)| self.scope.entry.is_base(symbol))
    }

    /// A tidied fact, with a constant for each form that has only one value left.
    pub fn pinned(scope: &Scope, fact: &Fact) -> Fact {
        let mut cells = Cells::new(scope, fact, fact);
        for cell in &mut cells.cells {
            let Some(form) = exact(&cell.old) else {
                continue;
            };
            let base = part(form, |symbol| scope.entry.is_base(symbol));
            if let Some((only, _)) =
                bounds(&fact.known, &minus(form, &base)).filter(|(low, high)| low == high)
            {
                cell.old.number_of = value::form(&plus(&base, &constant(only)));
                cell.new = cell.old.clone();
            }
        }
        Join::new(
            scope,
            &cells,
            fact,
            fact,
            number(&fact.symbols) as Symbol,
            None,
        )
        .finish(&cells)
        .fact
    }

    /// A fact without what is dead, or is said twice.
    pub fn tidied(scope: &Scope, fact: &Fact) -> Fact {
        let cells = Cells::new(scope, fact, fact);
        Join::new(
            scope,
            &cells,
            fact,
            fact,
            number(&fact.symbols) as Symbol,
            None,
        )
        .finish(&cells)
        .fact
    }

    pub fn finish(mut self, cells: &Cells) -> Joined {
        if self.widening.is_none() {
            self.pivot_on_cases();
        }
        let values: Vec<Value> = cells.cells.iter().map(|cell| self.value(cell)).collect();
        let known = self.knowledge(&values);
        let symbols = self.first_new + self.from_old.0.len() as Symbol;
        Joined {
            fact: cells.fact(values, symbols, known),
            old: self.from_old,
            new: self.from_new,
        }
    }

    /// Where the facts are two cases of a symbol, constants that differ may follow that symbol.
    fn pivot_on_cases(&mut self) {
        for (name, (low, high)) in entries(&self.old.known.ranges)
            .into_iter()
            .filter(|(name, _)| *name < self.shared)
        {
            let other = (low == high)
                .then(|| bounds(&self.new.known, &symbol(name)))
                .flatten();
            if let Some((other, _)) =
                other.filter(|&(least, most)| least == most && least != number(&low))
            {
                self.pivots.push((
                    minus(&symbol(name), &constant(number(&low))),
                    constant(other - number(&low)),
                ));
            }
        }
    }

    fn value(&mut self, cell: &Cell) -> Value {
        let is_shared = |form: &Linear| {
            form.terms_of
                .iter()
                .all(|(symbol, _)| !self.is_own(number(symbol) as Symbol))
        };
        if cell.old == cell.new
            && matches!(&cell.old.number_of, Number::Form(form) if is_shared(form))
        {
            return cell.old.clone();
        }
        let public_bits = cell.old.public_bits.min(&cell.new.public_bits);
        let origin = value::same_origin(&cell.old.origin, &cell.new.origin);
        let (old, new) = (linear_of(&cell.old), linear_of(&cell.new));
        let is_flag = matches!(cell.home, Home::Variable(FLAGS..ENTROPY));
        let related = (is_exact(&old) && is_exact(&new))
            .then(|| self.related(&old, &new, !is_flag))
            .flatten();
        let form = match (&cell.old.number_of, &cell.new.number_of) {
            (Number::Any, _) | (_, Number::Any) => None,
            _ => related.or_else(|| self.hull(&old, &new, number(&public_bits) >= 64)),
        };
        Value {
            public_bits,
            origin,
            number_of: form.map_or(Number::Any, |form| value::form(&form)),
        }
    }

    fn fresh(&mut self, old: Linear, new: Linear) -> Option<Linear> {
        if self.from_old.0.len() >= MAX_NEW_SYMBOLS
            || self.widening.is_some_and(|widening| !widening.may_relate())
        {
            return None;
        }
        let name = self.first_new + self.from_old.0.len() as Symbol;
        self.from_old.0.insert(name, old);
        self.from_new.0.insert(name, new);
        Some(symbol(name))
    }

    /// One exact form for two.
    fn related(&mut self, old: &Linear, new: &Linear, may_name: bool) -> Option<Linear> {
        let mut change = reduced(&minus(new, &self.from_new.apply(old)));
        if let Some((low, _)) = bounds(&self.new.known, &change).filter(|(low, high)| low == high) {
            change = constant(low);
        }
        if as_constant(&change) == Some(0) {
            return Some(old.clone());
        }
        if !may_name
            || self.has_base(&change)
            || number(&change.least).abs() > MAX_STEP
                && change.terms_of.is_empty()
                && self.widening.is_some()
        {
            return None;
        }
        let own = items(&old.terms_of).filter(|&(symbol, _)| self.is_own(symbol));
        let (is_young, is_solved) = (
            own.clone().next().is_none(),
            own.clone()
                .all(|(symbol, _)| !self.unsolved.contains(&symbol)),
        );
        if is_solved && own.count() < 3 {
            if let Some(multiple) = self
                .pivots
                .iter()
                .find_map(|(zero, value)| Some(times(ratio(&change, value)?, zero)))
            {
                return Some(plus(old, &multiple));
            }
            // A loop's count, or which of two ways was taken.
            if let Some(step) = as_constant(&change).filter(|step| {
                self.widening.is_some()
                    || step % (1 << 32) == 0
                    || is_young && step.abs() > 1 && step.abs() <= MAX_STEP
            }) {
                let count = self.fresh(constant(0), constant(1))?;
                self.pivots.push((count.clone(), constant(1)));
                return Some(plus(old, &times(step, &count)));
            }
        }
        let base = part(old, |symbol| self.scope.entry.is_base(symbol));
        let (before, after) = (minus(old, &base), minus(new, &base));
        let name = self.fresh(before.clone(), after.clone())?;
        self.templates.push(minus(&name, &before));
        if items(&after.terms_of).all(|(symbol, _)| symbol < self.shared) {
            self.templates.push(minus(&name, &after));
        }
        if is_solved {
            self.pivots.push((minus(&name, &before), change));
        }
        Some(plus(&base, &name))
    }

    /// An interval about the old terms, or about the block's address, whichever is narrower.
    fn hull(&self, old: &Linear, new: &Linear, is_public: bool) -> Option<Linear> {
        let base = part(old, |symbol| self.scope.entry.is_base(symbol));
        let centres = [part(old, |_| true), base, constant(0)];
        let about = |centre: &Linear| {
            let before = bounds(&self.old.known, &minus(old, centre))?;
            let after = bounds(&self.new.known, &minus(new, &self.from_new.apply(centre)))?;
            let mut range = (before.0.min(after.0), before.1.max(after.1));
            if let Some(widening) = self.widening.filter(|_| !is_exact(old)) {
                range = widening.interval(before, range, is_public, centre.terms_of.is_empty())?;
            }
            Some(form(centre.terms_of.clone(), range.0, range.1))
        };
        let (last, rest) = centres.split_last()?;
        let width = |a: &Linear| number(&a.most) - number(&a.least);
        rest.iter()
            .filter_map(about)
            .min_by_key(width)
            .or_else(|| about(last))
    }
}

/// The small number that `unit` must be multiplied by to give `whole`.
fn ratio(whole: &Linear, unit: &Linear) -> Option<i128> {
    let factor = match unit.terms_of.split() {
        Some(((name, coefficient), _)) => {
            number(&linear::coefficient(name, &whole.terms_of)).checked_div(number(coefficient))?
        }
        None => number(&whole.least).checked_div(number(&unit.least))?,
    };
    (factor.abs() <= MAX_STEP && times(factor, unit) == *whole).then_some(factor)
}
