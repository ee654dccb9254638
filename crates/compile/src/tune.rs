//! The search for faster orders and allocations of hot blocks, judged by the processor.
//!
//! A block cannot run by itself, since its addresses mean nothing without a caller. So what is timed
//! is a copy in a loop, with every access moved into a scratch area on the stack. That keeps the
//! instructions, their order and their dependences through registers and spills.

use std::time::{Duration, Instant};

use iced_x86::{Encoder, Mnemonic};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use crate::allocate::Allocation;
use crate::forms::Forms;
use crate::frame::Frame;
use crate::function::{Choices, Compilation};
use crate::machine::{Address, Argument, Base, Function, Line, PRESERVED, RAX, RSP, members};

/// A shorter block is lost in the time of the loop around it.
const MIN_INSTRUCTIONS: usize = 24;
/// About how many instructions one timing runs.
const INSTRUCTIONS_PER_RUN: usize = 60_000;
/// A candidate must take at most this share of the incumbent's time, twice running.
const MARGIN: f64 = 0.997;
/// The bytes in each scratch area: for the frame, for other loads, and for other stores.
const AREA: i32 = 1024;

/// Runs code for the search.
pub trait Processor {
    /// The time of the second function over that of the first. Each takes no arguments, follows
    /// System V, and touches only its own stack.
    fn race(&self, incumbent: &[u8], candidate: &[u8]) -> Option<f64>;

    /// Whether the search should stop now.
    fn is_interrupted(&self) -> bool;
}

/// How much to search. The search ends at the first limit that it meets.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    /// The most candidates.
    pub evals: Option<u64>,
    /// The most time.
    pub time: Option<Duration>,
    /// The seed of the random choices.
    pub seed: u64,
    /// What times the candidates.
    pub processor: &'a dyn Processor,
}

/// What a search did.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Searched {
    /// How many candidates it made.
    pub evals: u64,
    /// For each block that became faster, its first time over its last, measured afresh.
    pub gains: Vec<f64>,
}

/// A function's allocation under some choices.
struct Trial {
    function: Function,
    allocation: Allocation,
    frame: Frame,
}

struct HotBlock {
    function: usize,
    block: usize,
    weight: u64,
}

pub fn search(functions: &mut [Compilation], forms: &Forms, budget: &Budget) -> Searched {
    let start = Instant::now();
    let hot: Vec<_> = functions
        .iter()
        .enumerate()
        .flat_map(|(index, function)| hot_blocks(index, function))
        .collect();
    let first: Vec<Choices> = functions
        .iter()
        .map(|function| function.choices.clone())
        .collect();
    let mut incumbents: Vec<_> = functions
        .iter()
        .map(|function| Trial::new(function, &function.choices, forms))
        .collect();
    let (mut rng, mut searched) = (
        Xoshiro256PlusPlus::seed_from_u64(budget.seed),
        Searched::default(),
    );
    while budget.evals.is_none_or(|evals| searched.evals < evals)
        && budget.time.is_none_or(|time| start.elapsed() < time)
        && !budget.processor.is_interrupted()
        && let Some(&HotBlock {
            function: index,
            block,
            ..
        }) = by_weight(&hot, &mut rng)
    {
        searched.evals += 1;
        let (function, incumbent) = (&mut functions[index], &mut incumbents[index]);
        let choices = mutated(function, block, &mut rng);
        let trial = Trial::new(function, &choices, forms);
        if trial.cost_elsewhere(function, block) <= incumbent.cost_elsewhere(function, block) + 2
            && (0..2).all(|_| {
                race(incumbent, &trial, block, forms, budget).is_some_and(|ratio| ratio < MARGIN)
            })
        {
            (function.choices, *incumbent) = (choices, trial);
        }
    }
    // The best of many noisy timings is flattered, so each winner meets the first code again.
    for (index, (function, first)) in functions.iter_mut().zip(first).enumerate() {
        let unsearched = Trial::new(function, &first, forms);
        for block in hot
            .iter()
            .filter(|hot| hot.function == index)
            .map(|hot| hot.block)
        {
            if (
                &function.choices.orders[block],
                function.choices.policies[block],
            ) == (&first.orders[block], first.policies[block])
            {
                continue;
            }
            match race(&unsearched, &incumbents[index], block, forms, budget) {
                Some(ratio) if ratio < MARGIN => searched.gains.push(ratio.recip()),
                _ => {
                    (
                        function.choices.orders[block],
                        function.choices.policies[block],
                    ) = (first.orders[block].clone(), first.policies[block])
                }
            }
        }
    }
    searched
}

fn hot_blocks(index: usize, function: &Compilation) -> impl Iterator<Item = HotBlock> {
    let blocks = function.selected.function.blocks.iter().enumerate();
    blocks.filter_map(move |(block, contents)| {
        // A division could fault on the scratch area's values.
        let divides = contents
            .instructions
            .iter()
            .any(|instruction| matches!(instruction.mnemonic, Mnemonic::Div | Mnemonic::Idiv));
        let length = contents.instructions.len();
        let weight = length as u64 * function.graph.frequency(block);
        (length >= MIN_INSTRUCTIONS && !divides && function.features.run_here()).then_some(
            HotBlock {
                function: index,
                block,
                weight,
            },
        )
    })
}

fn by_weight<'a>(hot: &'a [HotBlock], rng: &mut impl Rng) -> Option<&'a HotBlock> {
    hot.choose_weighted(rng, |hot| hot.weight).ok()
}

fn mutated(function: &Compilation, block: usize, rng: &mut impl Rng) -> Choices {
    let (mut choices, dependences) = (function.choices.clone(), &function.dependences[block]);
    let order = &mut choices.orders[block];
    match rng.random_range(0..16) {
        0 => choices.policies[block].clean_bias = rng.random_range(3..16),
        1 => *order = dependences.any_candidate(rng),
        _ => (0..rng.random_range(1..=1 + order.len() / 32))
            .for_each(|_| *order = dependences.mutate(order, rng)),
    }
    choices
}

fn race(
    incumbent: &Trial,
    candidate: &Trial,
    block: usize,
    forms: &Forms,
    budget: &Budget,
) -> Option<f64> {
    let rounds = INSTRUCTIONS_PER_RUN.div_ceil(incumbent.allocation.blocks[block].lines.len());
    let [incumbent, candidate] =
        [incumbent, candidate].map(|trial| trial.harness(block, rounds, forms));
    (incumbent != candidate).then(|| budget.processor.race(&incumbent, &candidate))?
}

impl Trial {
    fn new(compilation: &Compilation, choices: &Choices, forms: &Forms) -> Trial {
        let (function, allocation) = compilation.allocate(choices, forms);
        Trial {
            frame: compilation.frame(&function, &allocation),
            function,
            allocation,
        }
    }

    /// The instructions of the other blocks, weighed against this one's frequency.
    fn cost_elsewhere(&self, compilation: &Compilation, block: usize) -> u64 {
        let others = self
            .allocation
            .blocks
            .iter()
            .enumerate()
            .filter(|&(index, _)| index != block);
        let cost = others.map(|(index, other)| {
            (other.lines.len() + other.moves.concat().len()) as u64
                * compilation.graph.frequency(index)
        });
        cost.sum::<u64>() / compilation.graph.frequency(block)
    }

    fn in_scratch(&self, line: &Line) -> Line {
        let mut moved = self.frame.resolve(line.clone());
        for (position, argument) in moved.arguments.iter_mut().enumerate() {
            let Argument::Memory(address, size) = argument else {
                continue;
            };
            let area = match address.base {
                Base::Register(_) if line.mnemonic == Mnemonic::Lea => continue,
                Base::Register(RSP) => 0,
                _ => 1 + i32::from(position == 0),
            };
            *address =
                scratch(area * AREA + (address.displacement & (AREA - 1) & -i32::from(*size)));
        }
        moved
    }

    /// A function that runs the block so many times.
    fn harness(&self, block: usize, rounds: usize, forms: &Forms) -> Vec<u8> {
        let register = |number| Argument::Register(number, 8);
        let [saved, counter] = [0, 8].map(|offset| Argument::Memory(scratch(3 * AREA + offset), 8));
        let mut encoder = Encoder::new(64);
        let mut encode = |lines: &mut dyn Iterator<Item = Line>| {
            lines.for_each(|line| {
                _ = encoder
                    .encode(&forms.instruction(&line), 0)
                    .expect("each line has a form")
            });
            encoder.take_buffer()
        };
        let mut code = encode(
            &mut members(PRESERVED)
                .map(|number| Line::new(Mnemonic::Push, [register(number)]))
                .chain([
                    Line::new(Mnemonic::Mov, [register(RAX), register(RSP)]),
                    Line::new(
                        Mnemonic::Sub,
                        [register(RSP), Argument::Immediate((3 * AREA + 16).into())],
                    ),
                    Line::new(Mnemonic::And, [register(RSP), Argument::Immediate(-64)]),
                    Line::new(Mnemonic::Mov, [saved, register(RAX)]),
                    Line::new(Mnemonic::Mov, [counter, Argument::Immediate(rounds as i64)]),
                ]),
        );
        let allocated = &self.allocation.blocks[block];
        let back = self.function.blocks[block]
            .edges
            .iter()
            .position(|edge| edge.target == block);
        let lines = allocated.lines[..allocated.lines.len() - 1]
            .iter()
            .chain(back.into_iter().flat_map(|edge| &allocated.moves[edge]));
        let body = encode(
            &mut lines
                .map(|line| self.in_scratch(line))
                .chain([Line::new(Mnemonic::Sub, [counter, Argument::Immediate(1)])]),
        );
        const NOP: u8 = 0x90;
        const JNE: [u8; 2] = [0x0f, 0x85];
        code.resize(code.len().next_multiple_of(64), NOP);
        let distance = -(body.len() as i32 + 6);
        code.extend(body.into_iter().chain(JNE).chain(distance.to_le_bytes()));
        let pops = members(PRESERVED)
            .map(|number| Line::new(Mnemonic::Pop, [register(number)]))
            .collect::<Vec<_>>()
            .into_iter()
            .rev();
        let clear = self
            .function
            .vex
            .then(|| Line::new(Mnemonic::Vzeroupper, []));
        code.extend(encode(
            &mut clear
                .into_iter()
                .chain([Line::new(Mnemonic::Mov, [register(RSP), saved])])
                .chain(pops)
                .chain([Line::new(Mnemonic::Ret, [])]),
        ));
        code
    }
}

fn scratch(displacement: i32) -> Address<u8> {
    Address {
        displacement,
        ..Address::at(Base::Register(RSP))
    }
}
