//! Gathers the terms of sums into the numbers that are added, one carry chain each.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::UBig;
use ir::Atom;

use crate::number::weighted;
use crate::sums::{Addend, Sum, Term, statement_of};

/// Terms that are added as one number.
#[derive(Clone, Debug)]
pub enum Shape {
    /// A subtotal that several places need, `times` over, from this column up.
    Shared {
        subtotal: usize,
        column: usize,
        times: usize,
    },
    /// Terms in different columns: a row of products, products that do not overlap, or words.
    Row(Vec<Term>),
    /// A word times a constant of many words, from this column up.
    Multiple {
        factor: Atom,
        constant: UBig,
        column: usize,
    },
}

#[derive(Clone, Debug)]
pub struct Group {
    pub shape: Shape,
    /// The least stage of its terms.
    pub stage: usize,
    /// Their phase.
    pub phase: usize,
}

/// The groups of each sum and of each shared subtotal, in the order to add them.
pub struct Plan {
    pub sums: Vec<Vec<Group>>,
    pub subtotals: Vec<Vec<Group>>,
}

pub fn plan(sums: &[Sum], shares: bool) -> Plan {
    let mut terms: Vec<Vec<Term>> = sums.iter().map(|sum| sum.terms.clone()).collect();
    let mut plan = Plan {
        sums: vec![Vec::new(); sums.len()],
        subtotals: Vec::new(),
    };
    if shares {
        share(sums, &mut terms, &mut plan);
    }
    for (groups, mut terms) in plan.sums.iter_mut().zip(terms) {
        let multiples = take_multiples(&mut terms);
        groups.extend(rows(terms));
        groups.extend(multiples);
    }
    plan
}

/// The factors of a product of two values, if it waits for no word of its sum.
fn shareable(term: &Term) -> Option<(Atom, Atom)> {
    match term.addend {
        Addend::Product(Atom::Const(_), _) | Addend::Product(_, Atom::Const(_)) => None,
        Addend::Product(a, b) if term.phase == 0 => Some((a.min(b), a.max(b))),
        _ => None,
    }
}

/// Products that recur in the same places are added up once. In a square, those are the ones off
/// the diagonal.
fn share(sums: &[Sum], terms: &mut [Vec<Term>], plan: &mut Plan) {
    let mut occurrences: BTreeMap<(Atom, Atom), Vec<(usize, Term)>> = BTreeMap::new();
    for (sum, terms) in terms.iter().enumerate() {
        for term in terms {
            if let Some(factors) = shareable(term) {
                occurrences.entry(factors).or_default().push((sum, *term));
            }
        }
    }
    // Places are sums, and columns counted from that of the first occurrence.
    let mut by_places: BTreeMap<Vec<(usize, isize)>, Vec<Term>> = BTreeMap::new();
    for (&(a, b), found) in occurrences.iter().filter(|(_, found)| found.len() > 1) {
        let first = found[0].1;
        let offset = |term: &Term| term.column as isize - first.column as isize;
        let places = found.iter().map(|(sum, term)| (*sum, offset(term)));
        let addend = Addend::Product(a, b);
        let subtotal = by_places.entry(places.collect()).or_default();
        subtotal.push(Term { addend, ..first });
    }
    for (places, mut shared) in by_places {
        let factors: BTreeSet<_> = shared.iter().map(shareable).collect();
        let lowest = shared.iter().map(|term| term.column).min().unwrap_or(0);
        shared.iter_mut().for_each(|term| term.column -= lowest);
        for repeats in places.chunk_by(|a, b| a == b) {
            let (sum, offset) = repeats[0];
            terms[sum].retain(|term| !factors.contains(&shareable(term)));
            let column = lowest.saturating_add_signed(offset);
            let shape = Shape::Shared {
                subtotal: plan.subtotals.len(),
                column,
                times: repeats.len(),
            };
            let stage = sums[sum].stages.partition_point(|s| s.column < column);
            let phase = 0;
            plan.sums[sum].push(Group {
                shape,
                stage,
                phase,
            });
        }
        plan.subtotals.push(rows(shared));
    }
}

/// A term as a value times a constant.
fn scaled(term: &Term) -> Option<(Atom, u64)> {
    match term.addend {
        Addend::Product(a, Atom::Const(c)) | Addend::Product(Atom::Const(c), a) => Some((a, c)),
        Addend::Word(Atom::Const(_)) | Addend::Product(..) => None,
        Addend::Word(a) => Some((a, 1)),
    }
}

/// Takes out each value that is multiplied by several constant words.
fn take_multiples(terms: &mut Vec<Term>) -> Vec<Group> {
    let key = |term: &Term| Some((term.phase, scaled(term)?.0));
    let mut by_factor: BTreeMap<(usize, Atom), Vec<Term>> = BTreeMap::new();
    for term in terms.iter() {
        if let Some(key) = key(term) {
            by_factor.entry(key).or_default().push(*term);
        }
    }
    let is_product = |term: &Term| matches!(term.addend, Addend::Product(..));
    by_factor.retain(|_, parts| parts.len() > 1 && parts.iter().any(is_product));
    terms.retain(|term| key(term).is_none_or(|key| !by_factor.contains_key(&key)));
    let group = |((phase, factor), parts): ((usize, Atom), Vec<Term>)| {
        let Term { column, stage, .. } = parts[0];
        let part = |term: &Term| Some(weighted(scaled(term)?.1, term.column - column));
        let shape = Shape::Multiple {
            factor,
            constant: parts.iter().filter_map(part).sum(),
            column,
        };
        Group {
            shape,
            stage,
            phase,
        }
    };
    by_factor.into_iter().map(group).collect()
}

/// The last statement that a term needs. What is ready late is added last.
fn lateness(term: &Term) -> Option<usize> {
    match term.addend {
        Addend::Word(a) => statement_of(a),
        Addend::Product(a, b) => statement_of(a).max(statement_of(b)),
    }
}

fn rows(mut terms: Vec<Term>) -> Vec<Group> {
    terms.sort_by_key(|term| (term.stage, term.column, lateness(term)));
    let mut groups = Vec::new();
    while let Some(&first) = terms.first() {
        let places = match first.addend {
            Addend::Word(_) => spread(&terms, 1, |t| matches!(t.addend, Addend::Word(_))),
            Addend::Product(a, b) => {
                let [by_a, by_b] = [a, b].map(|factor| run(&terms, factor));
                match (by_a.len(), by_b.len()) {
                    (1, 1) => spread(&terms, 2, |t| matches!(t.addend, Addend::Product(..))),
                    (a, b) if a >= b => by_a,
                    _ => by_b,
                }
            }
        };
        groups.push(Group {
            shape: Shape::Row(places.iter().map(|&place| terms[place]).collect()),
            stage: first.stage,
            phase: first.phase,
        });
        for &place in places.iter().rev() {
            terms.remove(place);
        }
    }
    groups
}

/// The places of the products by `factor` in consecutive columns, from the first term on.
fn run(terms: &[Term], factor: Atom) -> Vec<usize> {
    let mut places = Vec::new();
    for (place, term) in terms.iter().enumerate() {
        let has_factor = matches!(term.addend, Addend::Product(a, b) if a == factor || b == factor);
        let is_next = term.column == terms[0].column + places.len();
        if has_factor && is_next && term.phase == terms[0].phase {
            places.push(place);
        }
    }
    places
}

/// The places of terms of one kind, `words` long each, that lie end to end from the first term on.
fn spread(terms: &[Term], words: usize, is_of_kind: fn(&Term) -> bool) -> Vec<usize> {
    let mut places = Vec::new();
    for (place, term) in terms.iter().enumerate() {
        let is_next = term.column == terms[0].column + words * places.len();
        if is_of_kind(term) && is_next && term.phase == terms[0].phase {
            places.push(place);
        }
    }
    places
}
