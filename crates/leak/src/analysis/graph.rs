//! The flow of control within one function, in a weak topological order (Bourdoncle, 1993).
//!
//! Every edge goes forward in that order, or back to the head of a loop that holds its source. The
//! order only guides the search: a path goes wherever the checker's own steps take it.

use std::cell::RefCell;
use std::collections::BTreeSet;

use kernel::leak_language::{Exit, Expression, Statement};
use rustc_hash::FxHashMap;

use super::forms::number;
use crate::lower::build::{ENTROPY, operands};
use crate::lower::{Code, Flow, Model, model_name};

/// More instructions than the blocks of a copying loop have.
const LONG_BLOCK: usize = 48;

/// The places where paths may meet: the starts of basic blocks, and calls.
pub struct Graph {
    /// The position of each in the order.
    pub position: FxHashMap<u64, usize>,
    /// For the head of a loop, the position after its last block.
    pub loop_end: Vec<Option<usize>>,
    /// The head of the innermost loop that holds each, apart from its own.
    pub enclosing: Vec<Option<usize>>,
    /// The blocks that are long enough to be worth running only once.
    pub long: BTreeSet<u64>,
    /// Whether it calls nothing, and so may keep values below the stack pointer.
    pub is_leaf: bool,
    /// Whether it runs straight to the end of the process, calling through a pointer on the way.
    pub is_fatal: bool,
}

/// The targets that each indirect jump was seen to have.
pub type Targets = FxHashMap<u64, BTreeSet<u64>>;

fn direct(exit: &Exit) -> Vec<u64> {
    match exit {
        Exit::Goto(target) => vec![number(target) as u64],
        Exit::Branch(_, yes, no) => vec![number(yes) as u64, number(no) as u64],
        Exit::Jump(_) | Exit::Stop => vec![],
    }
}

impl Graph {
    pub fn new(code: &Code, entry: u64, targets: &Targets) -> Graph {
        let mut successors = FxHashMap::<u64, Vec<u64>>::default();
        let (mut leaders, mut pending) = (BTreeSet::from([entry]), vec![entry]);
        let (mut is_leaf, mut leaves, mut calls_pointer) = (true, false, false);
        while let Some(pc) = pending.pop() {
            if successors.contains_key(&pc) {
                leaders.insert(pc);
                continue;
            }
            let lowered = code.at(pc, false);
            let exit = lowered
                .as_ref()
                .map_or(&Exit::Stop, |lowered| &lowered.instruction.ending);
            let (mut next, jumps) = (direct(exit), matches!(exit, Exit::Jump(_)));
            if let Some(Flow::Call(back)) = lowered.as_ref().map(|lowered| lowered.flow) {
                let ends = next
                    .first()
                    .and_then(|&callee| model_name(callee))
                    .is_some_and(|(_, model)| model == Model::End);
                next = if ends { vec![] } else { vec![back] };
                leaders.extend([pc, back]);
                (is_leaf, calls_pointer) = (false, calls_pointer || jumps);
            } else if jumps || lowered.is_none() {
                next.extend(targets.get(&pc).into_iter().flatten());
                leaves = true;
            }
            if jumps || next.len() > 1 {
                leaders.extend(&next);
            }
            pending.extend(&next);
            successors.insert(pc, next);
        }
        let block_end = |mut pc: u64| loop {
            match successors.get(&pc).map_or(&[][..], |next| next) {
                [next] if !leaders.contains(next) => pc = *next,
                next => return next.to_vec(),
            }
        };
        let is_long = |leader: &u64| {
            let next = |pc: &u64| {
                successors
                    .get(pc)?
                    .first()
                    .copied()
                    .filter(|next| !leaders.contains(next))
            };
            std::iter::successors(Some(*leader), next)
                .nth(LONG_BLOCK)
                .is_some()
        };
        let long = leaders.iter().copied().filter(is_long).collect();
        let edges = leaders
            .iter()
            .map(|&leader| (leader, block_end(leader)))
            .collect();
        let mut order = Order {
            edges: &edges,
            depth: FxHashMap::default(),
            stack: Vec::new(),
            count: 0,
        };
        let mut elements = Vec::new();
        order.visit(entry, &mut elements);
        let mut graph = Graph {
            position: FxHashMap::default(),
            loop_end: Vec::new(),
            enclosing: Vec::new(),
            long,
            is_leaf,
            is_fatal: false,
        };
        graph.flatten(elements, None);
        graph.is_fatal = calls_pointer && !leaves && graph.loop_end.iter().all(Option::is_none);
        graph
    }

    fn flatten(&mut self, backwards: Vec<Element>, enclosing: Option<usize>) {
        for Element { head, body } in backwards.into_iter().rev() {
            let position = self.loop_end.len();
            self.position.insert(head, position);
            self.loop_end.push(None);
            self.enclosing.push(enclosing);
            if let Some(body) = body {
                self.flatten(body, Some(position));
                self.loop_end[position] = Some(self.loop_end.len());
            }
        }
    }
}

/// A block, or a loop with the rest of its elements from last to first.
struct Element {
    head: u64,
    body: Option<Vec<Element>>,
}

struct Order<'a> {
    edges: &'a FxHashMap<u64, Vec<u64>>,
    /// The depth-first number of each block on the stack, or the greatest number once it is placed.
    depth: FxHashMap<u64, usize>,
    stack: Vec<u64>,
    count: usize,
}

impl Order<'_> {
    fn visit(&mut self, block: u64, elements: &mut Vec<Element>) -> usize {
        self.stack.push(block);
        self.count += 1;
        let own = self.count;
        self.depth.insert(block, own);
        let mut head = usize::MAX;
        for &next in &self.edges[&block] {
            head = head.min(
                self.depth
                    .get(&next)
                    .copied()
                    .unwrap_or_else(|| self.visit(next, elements)),
            );
        }
        if head < own {
            return head;
        }
        self.depth.insert(block, usize::MAX);
        while let Some(member) = self.stack.pop().filter(|&member| member != block) {
            self.depth.remove(&member);
        }
        let body = (head == own).then(|| {
            let mut body = Vec::new();
            for next in &self.edges[&block] {
                if !self.depth.contains_key(next) {
                    self.visit(*next, &mut body);
                }
            }
            body
        });
        elements.push(Element { head: block, body });
        usize::MAX
    }
}

/// Finds the general registers and flags that are sure to be set before they are read.
#[derive(Default)]
pub struct Liveness(RefCell<FxHashMap<u64, u32>>);

const TRACKED: u32 = (1 << ENTROPY) - 1;

fn flag(variable: &kernel::Int) -> u32 {
    1u32.checked_shl(number(variable) as u32).unwrap_or(0) & TRACKED
}

fn read_by(expression: &Expression) -> u32 {
    match expression {
        Expression::Var(variable) => flag(variable),
        _ => operands(expression).fold(0, |all, operand| all | read_by(operand)),
    }
}

/// The expressions that a statement reads.
pub fn inputs(statement: &Statement) -> Vec<&Expression> {
    match statement {
        Statement::Assign(_, a) | Statement::Load(_, _, a) | Statement::Observe(a) => vec![a],
        Statement::Opaque(_, _, all) => all.iter().collect(),
        Statement::Store(_, a, b) | Statement::RevealBytes(a, b) => vec![a, b],
        Statement::Copy(a, b, c) | Statement::Fill(a, b, c) => vec![a, b, c],
        Statement::Reveal(_) | Statement::Name(..) => vec![],
    }
}

impl Liveness {
    /// A bit for each variable that is dead before this step.
    pub fn dead(&self, code: &Code, pc: u64) -> u32 {
        *self
            .0
            .borrow_mut()
            .entry(pc)
            .or_insert_with(|| TRACKED & !live(code, pc))
    }
}

fn live(code: &Code, pc: u64) -> u32 {
    const MAX_STEPS: usize = 1500;
    let (mut live, mut seen) = (0, FxHashMap::<u64, u32>::default());
    let mut pending = vec![(pc, TRACKED)];
    while let Some((pc, open)) = pending.pop() {
        let exhausted = seen.len() > MAX_STEPS;
        let asked = seen.entry(pc).or_default();
        let mut open = open & !live & !*asked;
        *asked |= open;
        let Some(lowered) = code.at(pc, false).filter(|_| open != 0 && !exhausted) else {
            live |= open;
            continue;
        };
        for statement in &lowered.instruction.body {
            live |= open
                & inputs(statement)
                    .into_iter()
                    .fold(0, |all, input| all | read_by(input));
            open &= !match statement {
                Statement::Assign(variable, _) | Statement::Load(variable, ..) => flag(variable),
                Statement::Opaque(_, outputs, _) => {
                    outputs.iter().fold(0, |all, output| all | flag(output))
                }
                _ => 0,
            };
        }
        match &lowered.instruction.ending {
            Exit::Jump(_) => live |= open,
            Exit::Branch(condition, ..) => live |= open & read_by(condition),
            _ => {}
        }
        pending.extend(
            direct(&lowered.instruction.ending)
                .into_iter()
                .map(|next| (next, open)),
        );
    }
    live
}
