//! Bounds on the symbols of a join, and widening at the heads of loops.
//!
//! Each bound is the weaker of the two facts' bounds on one of a few sums of symbols. Around a loop,
//! a bound that grows jumps to the next value at which one of the loop's own comparisons changes,
//! and vanishes if there is none. The difference that a loop compares is tried as a bound too.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use kernel::leak_linear::{self as linear, Knowledge, Linear};
use kernel::leak_value::Value;
use kernel::{Int, List};

use super::forms::*;
use super::join::Join;

/// The checker keeps a dozen limits, and branches add their own.
const MAX_LIMITS: usize = 8;
/// After so many rounds, bounds vanish as soon as they grow.
const PATIENT_ROUNDS: usize = 8;
/// Sums and differences of two new symbols are bounded where both are as small as this.
const SMALL: i128 = 1 << 12;
/// Beyond any word, and any count of steps through words.
const FAR: i128 = 1 << 80;

/// Terms whose coefficients have no common factor.
pub type Template = Vec<(Symbol, i128)>;

/// What is known of a loop, in a round of the search for its invariant.
pub struct Widening<'a> {
    pub round: usize,
    /// The operands of each comparison that the round made.
    pub compared: &'a [(Linear, Linear)],
    /// What is known on the way into the loop, and the old fact's symbols there.
    pub entry: (&'a Knowledge, &'a Witness),
    /// The differences that were already tried as bounds.
    pub tried: &'a RefCell<BTreeSet<Template>>,
}

/// The terms of a form, and their common factor.
fn normalised(a: &Linear) -> (Template, i128) {
    let factor = number(&linear::common_factor(&a.terms_of)).max(1);
    (
        items(&a.terms_of)
            .map(|(symbol, coefficient)| (symbol, coefficient / factor))
            .collect(),
        factor,
    )
}

fn negated(template: &Template) -> Template {
    template
        .iter()
        .map(|&(symbol, coefficient)| (symbol, -coefficient))
        .collect()
}

fn sum(template: &Template) -> Linear {
    form(terms(template.iter().copied()), 0, 0)
}

impl Widening<'_> {
    pub fn may_relate(&self) -> bool {
        self.round < PATIENT_ROUNDS
    }

    /// Where an interval that was `before` and must hold `needed` may come to rest.
    pub fn interval(
        &self,
        before: (i128, i128),
        needed: (i128, i128),
        is_public: bool,
        is_plain: bool,
    ) -> Option<(i128, i128)> {
        if before == needed || self.round <= 1 && !is_plain {
            return Some(needed);
        }
        let mut marks = vec![];
        if is_plain && is_public && self.round < PATIENT_ROUNDS / 2 {
            let constants = self
                .compared
                .iter()
                .flat_map(|(a, b)| [a, b])
                .filter_map(as_constant);
            marks.extend(constants.flat_map(|constant| [constant - 1, constant]));
        }
        marks.extend(if is_plain {
            vec![0, (1 << 32) - 1]
        } else {
            vec![-1 << 60, 1 << 60]
        });
        let low = if needed.0 == before.0 {
            needed.0
        } else {
            marks
                .iter()
                .copied()
                .filter(|&mark| mark <= needed.0)
                .max()?
        };
        let high = if needed.1 == before.1 {
            needed.1
        } else {
            marks
                .iter()
                .copied()
                .filter(|&mark| mark >= needed.1)
                .min()?
        };
        Some((low, high))
    }

    /// The least value from `needed` on at which a comparison changes. Symbols from `local` on were
    /// made within the round, and count as 0.
    fn threshold(&self, template: &Template, needed: i128, local: Symbol) -> Option<i128> {
        let opposite = negated(template);
        let marks = self.compared.iter().filter_map(|(a, b)| {
            let difference = linear::minus(a, b);
            let (found, factor) = normalised(&part(&difference, |symbol| symbol < local));
            let sign = if found == *template {
                -1
            } else {
                (found == opposite).then_some(1)?
            };
            Some((sign * number(&reduced(&difference).least)).div_euclid(factor))
        });
        marks
            .flat_map(|mark| [mark, mark + 1])
            .filter(|&mark| mark >= needed && self.may_relate())
            .min()
    }
}

impl Join<'_> {
    fn both_bounds(&self, template: &Template) -> Option<(i128, i128)> {
        let sum = sum(template);
        upper(&self.old.known, &self.from_old.apply(&sum))
            .zip(upper(&self.new.known, &self.from_new.apply(&sum)))
    }

    /// A bound on a sum. If there is none, the least that the two facts need, if that is finite.
    fn bound(&self, template: &Template) -> Result<i128, Option<i128>> {
        let (old, new) = self.both_bounds(template).ok_or(None)?;
        let is_new = template.iter().any(|&(symbol, _)| symbol >= self.first_new);
        let Some(widening) = self.widening.filter(|_| new > old && !is_new) else {
            return Ok(old.max(new));
        };
        // What is computed afresh in each round does not creep.
        let next = self.from_new.apply(&sum(template));
        if widening.may_relate()
            && items(&next.terms_of).all(|(symbol, _)| {
                symbol < self.shared || i128::from(symbol) >= number(&self.old.symbols)
            })
        {
            return Ok(new);
        }
        widening
            .threshold(template, new, number(&self.old.symbols) as Symbol)
            .ok_or(Some(new))
    }

    /// The differences that the loop compares and that grow, as they are bounded on the ways in.
    fn guesses(&self, used: &BTreeSet<Symbol>) -> Vec<(Template, i128)> {
        let Some(widening) = self.widening.filter(|widening| widening.may_relate()) else {
            return Vec::new();
        };
        let mut guesses = Vec::new();
        for (a, b) in widening.compared {
            let (template, _) = normalised(&linear::minus(a, b));
            let is_old = |&(symbol, _): &(Symbol, i128)| {
                used.contains(&symbol)
                    && i128::from(symbol) < number(&self.old.symbols)
                    && !self.scope.entry.is_base(symbol)
            };
            if template.len() < 2
                || !template.iter().all(is_old)
                || template.iter().all(|&(symbol, _)| symbol < self.shared)
            {
                continue;
            }
            for template in [negated(&template), template] {
                let sum = sum(&template);
                let growth = upper(
                    &self.new.known,
                    &linear::minus(&self.from_new.apply(&sum), &sum),
                );
                if growth.is_none_or(|growth| growth > 0)
                    && widening.tried.borrow_mut().insert(template.clone())
                {
                    let bound = upper(widening.entry.0, &widening.entry.1.apply(&sum));
                    guesses.extend(bound.map(|bound| (template, bound)));
                }
            }
        }
        guesses
    }

    /// The limits of each fact, with its own symbols replaced by the new ones that stand for them.
    fn carried_over(&self) -> Vec<Template> {
        let mut templates = Vec::new();
        for (known, witness) in [
            (&self.old.known, &self.from_old),
            (&self.new.known, &self.from_new),
        ] {
            let mut inverse = Witness::default();
            for (&name, meaning) in witness.0.range(self.first_new..) {
                if let Some((own, sign @ (1 | -1))) = items(&meaning.terms_of)
                    .last()
                    .filter(|&(own, _)| own >= self.shared)
                {
                    let rest = linear::minus(meaning, &times(sign, &symbol(own)));
                    inverse
                        .0
                        .entry(own)
                        .or_insert_with(|| times(sign, &linear::minus(&symbol(name), &rest)));
                }
            }
            templates.extend(
                known
                    .limits
                    .iter()
                    .map(|(terms, _)| normalised(&inverse.apply(&form(terms.clone(), 0, 0))).0),
            );
        }
        templates
    }

    /// The sums that are worth bounding, the most useful first.
    fn candidates(&self, values: &[Value]) -> Vec<Template> {
        let mut forms: Vec<Linear> = Vec::new();
        let limits = |known: &Knowledge| {
            known
                .limits
                .iter()
                .map(|(terms, _)| items(terms).collect())
                .collect::<Vec<Template>>()
        };
        let is_new = |a: &&Linear| {
            self.widening.is_none()
                || items(&a.terms_of).any(|(symbol, _)| symbol >= self.first_new)
        };
        forms.extend(
            values
                .iter()
                .filter_map(exact)
                .filter(is_new)
                .map(|a| part(a, |symbol| !self.scope.entry.is_base(symbol))),
        );
        forms.extend(self.templates.iter().cloned());
        let mut candidates = limits(&self.old.known);
        candidates.extend(
            forms
                .iter()
                .map(|a| normalised(a).0)
                .flat_map(|template| [negated(&template), template]),
        );
        if self.widening.is_none() {
            candidates.extend(
                limits(&self.new.known)
                    .into_iter()
                    .filter(|template| template.iter().all(|&(symbol, _)| symbol < self.shared)),
            );
        }
        candidates.extend(self.carried_over());
        let few: Vec<Symbol> = self
            .from_old
            .0
            .keys()
            .copied()
            .filter(|_| self.from_old.0.len() <= 3)
            .collect();
        let is_small = |name: &Symbol| {
            [-1, 1]
                .map(|sign| self.both_bounds(&vec![(*name, sign)]))
                .iter()
                .all(|both| both.is_some_and(|(a, b)| a.max(b) <= SMALL))
        };
        let few: Vec<Symbol> = few.into_iter().filter(is_small).collect();
        for (index, &a) in few.iter().enumerate() {
            candidates.extend(
                few[index + 1..]
                    .iter()
                    .flat_map(|&b| [(1, 1), (1, -1), (-1, 1)].map(|(x, y)| vec![(a, x), (b, y)])),
            );
        }
        candidates
    }

    /// What both facts know of the symbols that the values and the blocks mention.
    pub(super) fn knowledge(&mut self, values: &[Value]) -> Knowledge {
        let mut used: BTreeSet<Symbol> =
            (0..number(&self.scope.entry.fact.symbols) as Symbol).collect();
        used.extend(
            values
                .iter()
                .flat_map(|value| items(&linear_of(value).terms_of))
                .map(|(symbol, _)| symbol),
        );
        let mut limits = self.guesses(&used);
        let mut seen: BTreeSet<Template> = limits
            .iter()
            .map(|(template, _)| template.clone())
            .collect();
        for template in self.candidates(values) {
            if template.len() > 1
                && template.iter().all(|(symbol, _)| used.contains(symbol))
                && seen.insert(template.clone())
            {
                limits.extend(self.bound(&template).ok().map(|bound| (template, bound)));
            }
        }
        let mut ranges = BTreeMap::new();
        for &name in &used {
            let range = kernel::table::lookup(&self.old.known.ranges, &name.into());
            let is_same = name < self.shared
                && range == kernel::table::lookup(&self.new.known.ranges, &name.into());
            let sides = match range.filter(|_| is_same) {
                Some((low, high)) => [Ok(-number(&low)), Ok(number(&high))],
                None => [-1, 1].map(|sign| self.bound(&vec![(name, sign)])),
            };
            ranges.insert(name, sides);
        }
        let table = self.close(&ranges, &mut limits);
        let plain = Knowledge {
            ranges: table,
            limits: List::new(),
        };
        limits.retain(|(template, bound)| {
            upper(&plain, &sum(template)).is_none_or(|implied| implied > *bound)
        });
        let limits = limits
            .into_iter()
            .take(MAX_LIMITS)
            .map(|(template, bound)| (terms(template), Int::small(bound)));
        Knowledge {
            limits: limits.collect(),
            ..plain
        }
    }

    /// The ranges, where the limits supply each side that has vanished. A lone side becomes a limit.
    fn close(
        &self,
        sides: &BTreeMap<Symbol, [Result<i128, Option<i128>>; 2]>,
        limits: &mut Vec<(Template, i128)>,
    ) -> kernel::table::Table<(Int, Int)> {
        let pair = |low: i128, high: i128| (Int::small(-low), Int::small(high));
        let open = tabulate(
            sides
                .iter()
                .map(|(&name, [low, high])| (name, pair(low.unwrap_or(FAR), high.unwrap_or(FAR)))),
        );
        if sides.values().flatten().all(Result::is_ok) {
            return open;
        }
        let closed = limits.iter().fold(open, |ranges, (template, bound)| {
            let terms = terms(template.iter().copied());
            linear::tighten(&ranges, &terms, &terms, &Int::small(*bound))
        });
        let mut ranges = Vec::new();
        for (&name, sides) in sides {
            let (low, high) = kernel::table::lookup(&closed, &name.into())
                .expect("every symbol was given a range");
            let derived = [-number(&low), number(&high)];
            let side = |index: usize| {
                sides[index].ok().or_else(|| {
                    Some(derived[index]).filter(|&found| {
                        found < FAR >> 8
                            && sides[index]
                                .is_err_and(|needed| needed.is_some_and(|needed| needed <= found))
                    })
                })
            };
            match (side(0), side(1)) {
                (Some(low), Some(high)) => ranges.push((name, pair(low, high))),
                (Some(low), None) => limits.push((vec![(name, -1)], low)),
                (None, Some(high)) => limits.push((vec![(name, 1)], high)),
                (None, None) => {}
            }
        }
        tabulate(ranges)
    }
}
