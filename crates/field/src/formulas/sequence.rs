//! The order of a draft's steps, and the variables that hold their values.

use std::cmp::Reverse;
use std::collections::HashMap;

use dashu_int::IBig;
use ir::formula::{Fusion, Step};

use super::draft::{Draft, Meaning};
use super::shelf::Shelf;
use crate::multiword::power_of_two;

/// How far ahead a step may be fetched. Values that wait longer crowd the stack.
const WINDOW: usize = 12;

/// An order in which neighbouring steps seldom depend on each other, so that the processor can
/// overlap them: list scheduling, by the longest path to an output.
pub fn overlapped(draft: &Draft, shelf: &Shelf) -> Vec<usize> {
    let mut waiting = draft.needed();
    let cost = |value: usize| draft.values[value].job.map_or(0, |job| shelf.cost(job));
    let mut path = vec![0; draft.values.len()];
    for &value in waiting.iter().rev() {
        path[value] += cost(value);
        for &source in &draft.values[value].sources {
            path[source] = path[source].max(path[value]);
        }
    }
    // A result is taken to be ready once this much other work has followed its step.
    let delay = waiting.iter().map(|&value| cost(value)).max().unwrap_or(0) / 3;
    let mut ready: Vec<_> = draft
        .values
        .iter()
        .map(|v| v.job.is_none().then_some(0))
        .collect();
    let (mut order, mut now) = (Vec::new(), 0);
    while !waiting.is_empty() {
        let startable = waiting
            .iter()
            .take(WINDOW)
            .enumerate()
            .filter_map(|(place, &value)| {
                let mut sources = draft.values[value].sources.iter();
                let start =
                    sources.try_fold(now, |start: u32, &source| Some(start.max(ready[source]?)))?;
                Some((start, Reverse(path[value]), place))
            });
        let (start, _, place) = startable
            .min()
            .expect("the first step that waits has its sources");
        let value = waiting.remove(place);
        now = start + cost(value);
        ready[value] = Some(now + delay.min(cost(value)));
        order.push(value);
    }
    order
}

/// The steps in this order. A variable is used again once its value is dead, for one of the same
/// length, but a step never writes one that it reads.
pub fn fusion(draft: &Draft, order: &[usize], shelf: &Shelf) -> Fusion {
    let mut last_use = vec![0; draft.values.len()];
    for (position, &value) in order.iter().enumerate() {
        draft.values[value]
            .sources
            .iter()
            .for_each(|&source| last_use[source] = position);
    }
    draft
        .results
        .iter()
        .for_each(|result| last_use[result.0] = usize::MAX);
    let r = shelf.pieces.representation();
    let bounds = |value: usize| shelf.bounds(draft.values[value].bounds);
    let mut variables: Vec<usize> = (0..draft.values.len()).collect();
    let mut count = draft
        .values
        .iter()
        .filter(|value| value.job.is_none())
        .count();
    let mut free = HashMap::<usize, Vec<usize>>::new();
    let (mut pieces, mut piece_of_job, mut steps) = (Vec::new(), HashMap::new(), Vec::new());
    for (position, &index) in order.iter().enumerate() {
        let value = &draft.values[index];
        let job = value.job.expect("an argument is no step");
        let unused = free.entry(bounds(index).limb_max.len()).or_default().pop();
        variables[index] = unused.unwrap_or(count);
        count += usize::from(unused.is_none());
        let factor = IBig::from(
            power_of_two(r.montgomery_bits << u32::from(bounds(index).wide)) % &r.modulus,
        );
        steps.push(Step {
            piece: *piece_of_job.entry(job).or_insert_with(|| {
                pieces.push(shelf.piece(job));
                pieces.len() - 1
            }),
            sources: value
                .sources
                .iter()
                .map(|&source| variables[source])
                .collect(),
            destination: variables[index],
            claimed: vec![match &value.meaning {
                Meaning::Multiple(coefficient, wire) => (factor * coefficient, vec![*wire]),
                Meaning::Constant(c) => (factor * c % &r.modulus, Vec::new()),
            }],
            unfolded: value.unfolded.iter().rev().copied().collect(),
        });
        for &source in itertools::Itertools::unique(value.sources.iter()) {
            if last_use[source] == position && draft.values[source].job.is_some() {
                free.entry(bounds(source).limb_max.len())
                    .or_default()
                    .push(variables[source]);
            }
        }
    }
    let results = draft.results.iter();
    let results =
        results.map(|(value, wires)| (variables[*value], wires.iter().rev().copied().collect()));
    Fusion {
        pieces,
        steps,
        results: results.collect(),
    }
}
