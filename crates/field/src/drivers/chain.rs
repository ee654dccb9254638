//! A search for short addition chains.
//!
//! The exponent is cut into terms from a dictionary: the odd numbers below 2^window, and runs of
//! ones whose lengths form a chain up to the exponent's leading run. Building that run costs no
//! extra squarings. Each window is tried with each continued-fraction chain of lengths (Bergeron,
//! Berstel and Brlek, 1994), and dynamic programming finds the fewest terms.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use ir::driver::Link;

/// The slot of the base.
pub const OPERAND: u32 = 1;
/// The slot in which the power ends.
pub const POWER: u32 = 2;

const WIDEST_WINDOW: usize = 5;

/// An entry of the dictionary: its binary digits, most significant first, and its slot.
type Dictionary = BTreeMap<Vec<bool>, u32>;

/// One more than the highest slot, and the chain. Other slots are taken from `first_free` on.
pub fn power(exponent: &UBig, first_free: u32) -> (u32, Vec<Link>) {
    let digits: Vec<bool> = (0..exponent.bit_len())
        .rev()
        .map(|i| exponent.bit(i))
        .collect();
    let runs: Vec<usize> = digits.split(|digit| !digit).map(<[bool]>::len).collect();
    let short = (1..=16).chain(runs.iter().copied());
    let waypoints: BTreeSet<usize> = short
        .filter(|length| (1..=runs[0]).contains(length))
        .collect();
    let ladders = waypoints
        .into_iter()
        .map(|waypoint| lengths_through(runs[0], waypoint));
    let chains = ladders.chain([vec![1]]).flat_map(|lengths| {
        let digits = &digits;
        (1..=WIDEST_WINDOW).map(move |window| without_unused(&build(digits, window, &lengths)))
    });
    let best = chains.min_by_key(|chain| cost(chain));
    allocate(&best.expect("there is always a candidate"), first_free)
}

/// In fifths of a multiplication.
fn cost(chain: &[Link]) -> u32 {
    let fifths = |link: &Link| match *link {
        Link::Copied(..) => 1,
        Link::Multiplied(..) => 5,
        Link::Squared(..) => 4,
        Link::SquaredAgain(_, repeats) => 4 * repeats,
    };
    chain.iter().map(fifths).sum()
}

/// A chain from 1 to n in which each member is the one before plus an earlier one.
fn lengths_to(n: usize) -> Vec<usize> {
    match n {
        3 => vec![1, 2, 3],
        _ if n.is_power_of_two() => (0..=n.ilog2()).map(|i| 1 << i).collect(),
        _ => lengths_through(n, n >> n.ilog2().div_ceil(2)),
    }
}

/// The same, by way of k.
fn lengths_through(n: usize, k: usize) -> Vec<usize> {
    let rest = n % k;
    let mut lengths = if rest == 0 {
        lengths_to(k)
    } else {
        lengths_through(k, rest)
    };
    lengths.extend(lengths_to(n / k)[1..].iter().map(|factor| factor * k));
    lengths.extend((rest != 0).then_some(n));
    lengths
}

/// slot = source^(2^squarings), for at least one squaring.
fn shift(chain: &mut Vec<Link>, slot: u32, source: u32, squarings: usize) {
    let first_apart = slot != source;
    chain.extend(first_apart.then_some(Link::Squared(slot, source)));
    let repeats = squarings as u32 - u32::from(first_apart);
    chain.extend((repeats > 0).then_some(Link::SquaredAgain(slot, repeats)));
}

/// The dictionary, with a slot to each entry, and the links that fill it.
fn tabulate(window: usize, lengths: &[usize]) -> (Dictionary, Vec<Link>) {
    const SQUARE: u32 = POWER + 1;
    let mut dictionary = Dictionary::from([(vec![true], OPERAND)]);
    let mut chain = vec![Link::Squared(SQUARE, OPERAND)];
    let mut previous = OPERAND;
    for odd in (3..1u32 << window).step_by(2) {
        let slot = SQUARE + dictionary.len() as u32;
        chain.push(Link::Multiplied(slot, previous, SQUARE));
        dictionary.insert(
            (0..=odd.ilog2()).rev().map(|i| odd >> i & 1 == 1).collect(),
            slot,
        );
        previous = slot;
    }
    for pair in lengths.windows(2).filter(|pair| pair[1] > window) {
        let (slot, added) = (SQUARE + dictionary.len() as u32, pair[1] - pair[0]);
        shift(&mut chain, slot, dictionary[&vec![true; pair[0]]], added);
        chain.push(Link::Multiplied(slot, slot, dictionary[&vec![true; added]]));
        dictionary.insert(vec![true; pair[1]], slot);
    }
    (dictionary, chain)
}

fn build(digits: &[bool], window: usize, lengths: &[usize]) -> Vec<Link> {
    let (dictionary, mut chain) = tabulate(window, lengths);
    let terms_at = |position: usize| {
        let entries = dictionary
            .iter()
            .filter(move |(term, _)| digits[position..].starts_with(term));
        entries.map(move |(term, &slot)| (position + term.len(), slot))
    };
    // The fewest terms that cover the digits from each position on.
    let mut fewest = vec![0; digits.len() + 1];
    for position in (0..digits.len()).rev() {
        let with_term = terms_at(position).map(|(end, _)| fewest[end] + 1).min();
        fewest[position] = with_term.unwrap_or(fewest[position + 1]);
    }
    let leading = terms_at(0).min_by_key(|&(end, _)| 5 * fewest[end] + 4 * (digits.len() - end));
    let (mut done, mut source) = leading.expect("the exponent is positive");
    while let Some(zeros) = digits[done..].iter().position(|&digit| digit) {
        let next = terms_at(done + zeros).min_by_key(|&(end, _)| fewest[end]);
        let (end, factor) = next.expect("1 is in the dictionary");
        shift(&mut chain, POWER, source, end - done);
        chain.push(Link::Multiplied(POWER, POWER, factor));
        (done, source) = (end, POWER);
    }
    if done < digits.len() {
        shift(&mut chain, POWER, source, digits.len() - done);
    } else if source != POWER {
        chain.push(Link::Copied(POWER, source));
    }
    chain
}

/// The slot that a link fills, and the two that it reads.
fn slots(link: Link) -> (u32, [u32; 2]) {
    match link {
        Link::Copied(slot, a) | Link::Squared(slot, a) => (slot, [a, a]),
        Link::Multiplied(slot, a, b) => (slot, [a, b]),
        Link::SquaredAgain(slot, _) => (slot, [slot, slot]),
    }
}

fn without_unused(chain: &[Link]) -> Vec<Link> {
    let mut needed = BTreeSet::from([POWER]);
    let is_needed = |link: &Link| {
        let (slot, sources) = slots(*link);
        let wanted = needed.remove(&slot);
        needed.extend(sources.iter().filter(|_| wanted));
        wanted
    };
    let mut kept: Vec<Link> = chain.iter().rev().copied().filter(is_needed).collect();
    kept.reverse();
    kept
}

/// Renumbers the dictionary's slots so that each is taken again after its last use.
fn allocate(chain: &[Link], first_free: u32) -> (u32, Vec<Link>) {
    let mut places = BTreeMap::from([(OPERAND, OPERAND), (POWER, POWER)]);
    let mut count = first_free;
    let mut renumbered = Vec::new();
    for (index, &link) in chain.iter().enumerate() {
        let (slot, sources) = slots(link);
        let [a, b] = sources.map(|source| places[&source]);
        let is_read_later = |slot: &u32| {
            chain[index + 1..]
                .iter()
                .any(|&l| slots(l).1.contains(slot))
        };
        places.retain(|held, _| *held <= POWER || is_read_later(held));
        let free = (first_free..).find(|place| !places.values().any(|taken| taken == place));
        let place = *places
            .entry(slot)
            .or_insert(free.expect("slots do not run out"));
        count = count.max(place + 1);
        renumbered.push(match link {
            Link::Copied(..) => Link::Copied(place, a),
            Link::Multiplied(..) => Link::Multiplied(place, a, b),
            Link::Squared(..) => Link::Squared(place, a),
            Link::SquaredAgain(_, repeats) => Link::SquaredAgain(place, repeats),
        });
    }
    (count, renumbered)
}
