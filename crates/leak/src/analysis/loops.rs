//! Loops: unrolled while that is cheap or gains something, and otherwise given an invariant.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;

use kernel::leak_check::implies;
use kernel::leak_linear::{Linear, minus};
use kernel::leak_transfer::Fact;

use super::cells::Scope;
use super::explore::{Effort, Explorer, Interrupt, Pending, nearest};
use super::forms::{Symbol, Witness, bounds, number, reduced};
use super::join::Join;
use super::limits::{Template, Widening};
use super::routes::{Ancestor, End, Path};

/// The most rounds in the search for an invariant, and the most facts that it may consist of.
const MAX_ROUNDS: usize = 64;
const MAX_FACTS: usize = 4;
/// The most turns that are unrolled.
const MAX_TURNS: usize = 1 << 13;
/// The steps that an invariant costs at the least.
const CHEAP: i128 = 600;
/// The most values of a bound that a loop is unrolled for.
const SMALL: i128 = 300;

/// Where the paths of one turn went.
struct Turn {
    back: Vec<Path>,
    out: Pending,
}

/// One of the facts of an invariant.
struct Head {
    fact: Fact,
    /// The fact that it grew from, and its own symbols there.
    first: Fact,
    witness: Witness,
    tried: RefCell<BTreeSet<Template>>,
}

impl Head {
    fn new(scope: &Scope, first: &Fact) -> Head {
        let fact = Join::tidied(scope, first);
        Head {
            fact,
            first: first.clone(),
            witness: Witness::default(),
            tried: RefCell::default(),
        }
    }
}

fn add(pending: &mut Pending, more: Pending) {
    for (position, paths) in more {
        pending.entry(position).or_default().extend(paths);
    }
}

impl Explorer<'_> {
    /// Follows the paths that wait in a loop until they have all left it.
    pub(super) fn repeat(
        &mut self,
        pending: &mut Pending,
        body: Range<usize>,
    ) -> Result<(), Interrupt> {
        // Some paths may enter in the middle.
        self.run(pending, body.start + 1..body.end)?;
        let entries = pending.remove(&body.start).unwrap_or_default();
        for path in self.merge(entries) {
            self.unroll(path, pending, &body)?;
        }
        Ok(())
    }

    fn turn(&mut self, paths: &[Path], body: &Range<usize>) -> Result<Turn, Interrupt> {
        let mut out = Pending::new();
        let outer = std::mem::replace(&mut self.turn_symbols, number(&paths[0].fact.symbols));
        for path in paths {
            self.block(path.clone(), &mut out)?;
        }
        self.run(&mut out, body.start + 1..body.end)?;
        self.turn_symbols = outer;
        let back = out.remove(&body.start).unwrap_or_default().into_iter();
        let (case, case_depth) = (paths[0].case, paths[0].case_depth);
        let back = self.merge(
            back.map(|path| Path {
                case,
                case_depth,
                ..path
            })
            .collect(),
        );
        Ok(Turn { back, out })
    }

    fn unroll(
        &mut self,
        path: Path,
        pending: &mut Pending,
        body: &Range<usize>,
    ) -> Result<(), Interrupt> {
        let (scope, start) = (self.scope(path.pc), self.notes.steps);
        let ancestor = Ancestor::new(Some(path.ancestor.clone()), &path.fact);
        let mut paths = vec![Path { ancestor, ..path }];
        let mut earlier: Option<(i128, i128)> = None;
        for turns in 1.. {
            let (mark, before, stores) = (self.mark(), self.notes.steps, self.public_stores);
            let Turn { back, out } = self.turn(&paths, body)?;
            let Some(next) = back.first() else {
                add(pending, out);
                break;
            };
            // The difference that was compared last is most often the distance to the end.
            let distance = self
                .compared
                .last()
                .and_then(|(a, b)| bounds(&next.fact.known, &reduced(&minus(a, b))));
            let distance = distance.unwrap_or((i128::MIN / 4, i128::MAX / 4));
            let (cost, spent) = (
                (self.notes.steps - before) as i128,
                self.notes.steps - start,
            );
            // Only a store at a known address can make bytes public.
            let fills = self.public_stores > stores;
            let step = earlier.map(|before| {
                (distance.0 - before.0)
                    .abs()
                    .max((distance.1 - before.1).abs())
            });
            let left = step.map(|step| {
                distance
                    .0
                    .abs()
                    .max(distance.1.abs())
                    .checked_div(step)
                    .unwrap_or(i128::MAX)
            });
            let budget = match self.effort {
                Effort::Thorough => 1 << 21,
                _ if self.is_careful() && (fills || paths[0].case == 0) => 1 << 16,
                _ if fills && out.is_empty() => 1 << 14,
                _ => 0,
            };
            let goes_on = match left {
                None => out.is_empty() || self.is_careful() && distance.1 - distance.0 <= SMALL,
                Some(left) if out.is_empty() => {
                    left <= 2
                        || left.saturating_mul(cost) <= CHEAP.max(budget - spent as i128)
                        || left == i128::MAX && (spent as i128) < budget / 4
                }
                Some(left) => {
                    left <= SMALL
                        && turns <= 2 * SMALL as usize
                        && left * cost <= budget - spent as i128
                }
            };
            if !goes_on || turns >= MAX_TURNS {
                let facts = back.into_iter().map(|path| path.fact).collect();
                self.rewind(mark);
                return self.find_invariant(&scope, paths, facts, pending, body);
            }
            add(pending, out);
            (paths, earlier) = (back, Some(distance));
        }
        Ok(())
    }

    /// `back` holds the facts after one turn from the entries.
    fn find_invariant(
        &mut self,
        scope: &Scope,
        entries: Vec<Path>,
        back: Vec<Fact>,
        pending: &mut Pending,
        body: &Range<usize>,
    ) -> Result<(), Interrupt> {
        let mut like = entries[0].clone();
        let shared = match &entries[..] {
            [only] => number(&only.fact.symbols) as Symbol,
            _ => {
                like.ancestor = entries.iter().fold(like.ancestor, |common, path| {
                    Ancestor::common(&common, &path.ancestor)
                });
                like.ancestor.symbols
            }
        };
        let mut heads: Vec<Head> = entries
            .iter()
            .map(|path| Head::new(scope, &path.fact))
            .collect();
        for fact in &back {
            self.absorb(scope, &mut heads, fact, shared, 0, &[]);
        }
        let (mark, first_compared) = (self.mark(), self.compared.len());
        self.invariants_sought += 1;
        for round in 1..=MAX_ROUNDS {
            self.rewind(mark);
            self.compared.truncate(first_compared);
            let nodes: Vec<Path> = heads
                .iter()
                .map(|head| self.routes.start(&like, like.pc, head.fact.clone()))
                .collect();
            let Turn { back, out } = self.turn(&nodes, body)?;
            let compared = &self.compared[first_compared.min(self.compared.len())..];
            let arrivals: Vec<_> = back
                .iter()
                .map(|path| self.absorb(scope, &mut heads, &path.fact, shared, round, compared))
                .collect();
            if arrivals.iter().all(Option::is_some) || round == MAX_ROUNDS {
                for (path, arrival) in back.iter().zip(arrivals) {
                    if arrival.is_none() {
                        self.object(path, None);
                    }
                    self.routes.end(
                        path,
                        arrival.map_or(End::Lost, |(index, witness)| {
                            End::Arrive(nodes[index].stretch, witness)
                        }),
                    );
                }
                for ((path, head), node) in entries.iter().zip(&heads).zip(&nodes) {
                    self.routes
                        .end(path, End::Arrive(node.stretch, head.witness.clone()));
                }
                add(pending, out);
                break;
            }
        }
        self.invariants_sought -= 1;
        Ok(())
    }

    /// The head that a fact implies, with its witness. If there is none, makes the heads cover it.
    fn absorb(
        &self,
        scope: &Scope,
        heads: &mut Vec<Head>,
        fact: &Fact,
        shared: Symbol,
        round: usize,
        compared: &[(Linear, Linear)],
    ) -> Option<(usize, Witness)> {
        let Some((index, cells)) =
            nearest(scope, heads.iter().map(|head| &head.fact), fact, MAX_FACTS)
        else {
            heads.push(Head::new(scope, fact));
            return None;
        };
        let head = &mut heads[index];
        let widening = Widening {
            round,
            compared,
            entry: (&head.first.known, &head.witness),
            tried: &head.tried,
        };
        let join = Join::new(scope, &cells, &head.fact, fact, shared, Some(&widening));
        if implies(self.subject, fact, &head.fact, &join.from_new.table()) {
            return Some((index, join.from_new));
        }
        let joined = join.finish(&cells);
        head.witness = head.witness.before(&joined.old);
        head.fact = joined.fact;
        None
    }
}
