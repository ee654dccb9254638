//! Follows every path of a call with the checker's own transfer function.
//!
//! Each call is followed in its own context. Within a function, paths wait at the starts of blocks
//! and are taken in the graph's order, so that those which meet can be joined. Paths whose pointers
//! lie in different blocks stay apart. The module `loops` unrolls a loop or finds its invariant.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use kernel::Int;
use kernel::leak_language::{Exit, Expression, Statement};
use kernel::leak_linear::{self as linear, Linear};
use kernel::leak_transfer::{self as transfer, Fact, Objection, Outcome, Subject};
use rustc_hash::FxHashMap;

use super::cells::{Cells, Scope};
use super::entry::{Entry, World};
use super::forms::{Terms, Witness, bounds, is_secret, linear_of, number, times};
use super::graph::{Graph, Liveness, Targets};
use super::join::Join;
use super::routes::{Ancestor, End, Path, Routes, Stretch};
use super::split::{Inspection, Purpose, Split};
use crate::lower::build::{RSP, var};
use crate::lower::{Code, EXIT, Flow, Lowered, address_of, is_model};

/// The deepest nest of calls.
const MAX_DEPTH: usize = 128;
/// The position of the paths that have returned.
const RETURNED: usize = usize::MAX;

/// The paths that wait at each position of a graph.
pub type Pending = BTreeMap<usize, Vec<Path>>;

/// How much work to spend on precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// A function is followed carefully only once a store in it could not be bounded.
    Quick,
    /// Small numbers are split into their values, and loops with a small bound are unrolled.
    Careful,
    /// Besides, several paths are kept apart wherever they meet.
    Thorough,
}

/// Why the search of a world ends early.
pub enum Interrupt {
    /// The world must be divided into these.
    Worlds(Vec<World>),
    /// The current function must be followed again, carefully.
    Careful,
    /// The code has 512-bit vectors.
    Wide,
    /// All the steps are spent.
    Exhausted,
}

/// Something that a step objects to.
#[derive(Clone)]
pub struct Event {
    pub objection: Option<Objection>,
    pub pc: u64,
    /// The file's own instruction: this one, or the one that went to it.
    pub site: u64,
    /// The calls that lead to it, outermost first.
    pub calls: Vec<u64>,
    /// The step, by its stretch and the steps before it there.
    pub stretch: usize,
    pub steps: usize,
    pub fact: Fact,
}

/// What is learnt of the code, and kept from one world to the next.
#[derive(Default)]
pub struct Notes {
    graphs: FxHashMap<u64, Rc<Graph>>,
    targets: Targets,
    careful: BTreeSet<u64>,
    liveness: Liveness,
    /// The steps that were run and make something public.
    pub declassifying: BTreeSet<u64>,
    pub steps: usize,
}

/// The search of one world.
pub struct Explorer<'a> {
    pub code: &'a Code<'a>,
    pub subject: &'a Subject,
    pub entry: &'a Entry,
    pub world: &'a World,
    /// Every value of the global pointer at an address, where they are known.
    dispatch: &'a dyn Fn(u64) -> Option<Vec<u64>>,
    pub effort: Effort,
    pub max_steps: usize,
    pub notes: Notes,
    pub routes: Routes,
    pub events: Vec<Event>,
    /// The operands of comparisons: the latest, and all since an invariant has been sought.
    pub compared: Vec<(Linear, Linear)>,
    pub invariants_sought: usize,
    /// The symbols at the start of the current turn, if the current function is in a loop.
    pub turn_symbols: i128,
    /// How often a public value was stored, other than in a slot of the current frame.
    pub public_stores: usize,
    pub calls: Vec<u64>,
    /// The entry and the graph of each function that is being followed.
    pub frames: Vec<(u64, Rc<Graph>)>,
}

/// Runs an instruction, and shows each statement to `inspect` first.
pub fn execute<T>(
    subject: &Subject,
    lowered: &Lowered,
    fact: &Fact,
    mut inspect: impl FnMut(&Statement, &Fact) -> Option<T>,
) -> Result<Outcome, T> {
    let mut fact = fact.clone();
    for statement in &lowered.instruction.body {
        if let Some(found) = inspect(statement, &fact) {
            return Err(found);
        }
        match transfer::transfer(subject, &fact, statement) {
            transfer::Result::Done(after) => fact = after,
            transfer::Result::Objected(why) => return Ok(Outcome::Stuck(why)),
        }
    }
    Ok(transfer::leave(&fact, &lowered.instruction.ending))
}

/// Whether an address is the stack pointer plus a constant.
fn is_slot(address: &Expression) -> bool {
    match address {
        Expression::Binary(_, a, b) => matches!(**b, Expression::Lit(_)) && is_slot(a),
        _ => *address == var(RSP),
    }
}

/// Whether a secret is what the checker objects to, and not the lack of a bound or an instruction.
pub fn is_leak(objection: &Objection) -> bool {
    !matches!(
        objection,
        Objection::StrayStore | Objection::UnknownTarget | Objection::NoInstruction
    )
}

impl<'a> Explorer<'a> {
    pub fn new(
        code: &'a Code<'a>,
        subject: &'a Subject,
        entry: &'a Entry,
        world: &'a World,
        dispatch: &'a dyn Fn(u64) -> Option<Vec<u64>>,
        (effort, max_steps): (Effort, usize),
        notes: Notes,
    ) -> Self {
        Explorer {
            code,
            subject,
            entry,
            world,
            dispatch,
            effort,
            max_steps,
            notes,
            routes: Routes::default(),
            events: Vec::new(),
            compared: Vec::new(),
            invariants_sought: 0,
            turn_symbols: i128::MAX,
            public_stores: 0,
            calls: Vec::new(),
            frames: Vec::new(),
        }
    }

    /// Follows a call of the function at this address.
    pub fn explore(&mut self, pc: u64) -> Result<(), Interrupt> {
        let fact = self.entry.fact.clone();
        self.routes.0.push(Stretch {
            pc,
            fact: fact.clone(),
            steps: 0,
            end: End::Lost,
        });
        let start = Path {
            pc,
            site: pc,
            ancestor: Ancestor::new(None, &fact),
            fact,
            stretch: 0,
            steps: 0,
            case: 0,
            case_depth: 0,
            splits: 0,
            tidy_symbols: 0,
            has_moved: false,
        };
        let mut paths = vec![start];
        while let Some(path) = paths.pop() {
            if path.pc == EXIT {
                self.routes.end(&path, End::Stop);
            } else {
                paths.extend(self.function(path)?);
            }
        }
        Ok(())
    }

    pub fn graph(&self) -> Rc<Graph> {
        self.frames
            .last()
            .expect("a function is being followed")
            .1
            .clone()
    }

    pub fn is_careful(&self) -> bool {
        self.effort > Effort::Quick
            || self
                .own_function()
                .is_some_and(|entry| self.notes.careful.contains(&entry))
    }

    /// Whether the world has a pointer that is yet to be set to one of its other values.
    pub fn has_null_choice(&self) -> bool {
        self.world
            .pointers
            .iter()
            .any(|(&address, &value)| value == 0 && (self.dispatch)(address).is_some())
    }

    /// The innermost function that is the file's own.
    fn own_function(&self) -> Option<u64> {
        self.frames
            .iter()
            .rev()
            .map(|(entry, _)| *entry)
            .find(|&entry| !is_model(entry))
    }

    pub fn scope(&self, pc: u64) -> Scope<'a> {
        Scope {
            program: self.code.program,
            entry: self.entry,
            image: &self.subject.image,
            dead: self.notes.liveness.dead(self.code, pc),
            is_leaf: self.graph().is_leaf,
        }
    }

    /// How much has been recorded so far.
    pub fn mark(&self) -> (usize, usize) {
        (self.routes.0.len(), self.events.len())
    }

    /// Forgets all that was recorded since a mark. The paths that were open then must be followed again.
    pub fn rewind(&mut self, (stretches, events): (usize, usize)) {
        self.routes.0.truncate(stretches);
        self.events.truncate(events);
    }

    /// Records an objection, or with none that the path is too deep or its loop has no invariant.
    pub fn object(&mut self, path: &Path, objection: Option<Objection>) {
        self.events.push(Event {
            objection,
            pc: path.pc,
            site: path.site,
            calls: self.calls.clone(),
            stretch: path.stretch,
            steps: path.steps,
            fact: path.fact.clone(),
        });
    }

    /// The paths that return from a function.
    fn function(&mut self, path: Path) -> Result<Vec<Path>, Interrupt> {
        if self.frames.len() >= MAX_DEPTH {
            self.object(&path, None);
            self.routes.end(&path, End::Lost);
            return Ok(Vec::new());
        }
        let (entry, mark, calls, invariants) = (
            path.pc,
            self.mark(),
            self.calls.len(),
            self.invariants_sought,
        );
        loop {
            let Notes {
                graphs, targets, ..
            } = &mut self.notes;
            let graph = graphs
                .entry(entry)
                .or_insert_with(|| Rc::new(Graph::new(self.code, entry, targets)))
                .clone();
            if self.code.wants_wide() {
                return Err(Interrupt::Wide);
            }
            self.frames.push((entry, graph.clone()));
            let mut pending = Pending::from([(0, vec![path.clone()])]);
            let outer = std::mem::replace(&mut self.turn_symbols, i128::MAX);
            let outcome = self.run(&mut pending, 0..graph.loop_end.len());
            self.turn_symbols = outer;
            self.frames.pop();
            match outcome {
                Ok(())
                    if self
                        .notes
                        .graphs
                        .get(&entry)
                        .is_some_and(|latest| Rc::ptr_eq(latest, &graph)) =>
                {
                    let returned = pending.remove(&RETURNED).unwrap_or_default();
                    return Ok(returned
                        .into_iter()
                        .map(|each| Path {
                            case: path.case,
                            case_depth: path.case_depth,
                            ..each
                        })
                        .collect());
                }
                Ok(()) => {}
                Err(Interrupt::Careful) if !is_model(entry) => _ = self.notes.careful.insert(entry),
                Err(interrupt) => return Err(interrupt),
            }
            self.rewind(mark);
            self.calls.truncate(calls);
            self.invariants_sought = invariants;
        }
    }

    /// Follows the paths that wait within a range of positions, until they have all left it.
    pub fn run(&mut self, pending: &mut Pending, range: Range<usize>) -> Result<(), Interrupt> {
        let graph = self.graph();
        while let Some((&first, _)) = pending.range(range.clone()).next() {
            let heads = std::iter::successors(Some(first), |&inner| graph.enclosing[inner]);
            let outermost = heads
                .take_while(|head| range.contains(head))
                .last()
                .unwrap_or(first);
            match graph.loop_end[outermost] {
                Some(end) => self.repeat(pending, outermost..end)?,
                None => {
                    let paths = pending.remove(&first).unwrap_or_default();
                    for path in self.merge(paths) {
                        self.block(path, pending)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Joins the paths at one place, apart from those that are better kept apart.
    pub fn merge(&mut self, mut paths: Vec<Path>) -> Vec<Path> {
        if paths.len() <= 1 {
            return paths;
        }
        let lowered = self.code.at(paths[0].pc, false);
        let calls_model =
            |exit: &Exit| matches!(exit, Exit::Goto(callee) if is_model(number(callee) as u64));
        if self.graph().long.contains(&paths[0].pc)
            || lowered.is_some_and(|lowered| {
                matches!(lowered.flow, Flow::Call(_)) && !calls_model(&lowered.instruction.ending)
            })
        {
            paths
                .iter_mut()
                .for_each(|path| (path.case, path.case_depth) = (0, 0));
        }
        let mut cases = BTreeMap::<usize, Vec<Path>>::new();
        for path in paths {
            cases.entry(path.case).or_default().push(path);
        }
        cases
            .into_values()
            .flat_map(|paths| self.merge_case(paths))
            .collect()
    }

    fn merge_case(&mut self, paths: Vec<Path>) -> Vec<Path> {
        const KEPT_APART: usize = 8;
        if paths.len()
            <= if self.effort == Effort::Thorough {
                KEPT_APART
            } else {
                1
            }
        {
            return paths;
        }
        let scope = self.scope(paths[0].pc);
        let mut groups: Vec<(Path, Vec<(Path, Witness)>)> = Vec::new();
        for path in paths {
            let facts = groups.iter().map(|(group, _)| &group.fact);
            let Some((index, cells)) = nearest(&scope, facts, &path.fact, KEPT_APART) else {
                groups.push((path.clone(), vec![(path, Witness::default())]));
                continue;
            };
            let (group, members) = &mut groups[index];
            group.ancestor = Ancestor::common(&group.ancestor, &path.ancestor);
            let joined = Join::new(
                &scope,
                &cells,
                &group.fact,
                &path.fact,
                group.ancestor.symbols,
                None,
            )
            .finish(&cells);
            members
                .iter_mut()
                .for_each(|(_, witness)| *witness = witness.before(&joined.old));
            members.push((path, joined.new));
            group.fact = joined.fact;
        }
        let node = |(group, members): (Path, Vec<(Path, Witness)>)| {
            if members.len() == 1 {
                return group;
            }
            let node = self.routes.start(&group, group.pc, group.fact.clone());
            for (member, witness) in members {
                self.routes.end(&member, End::Arrive(node.stretch, witness));
            }
            node
        };
        groups.into_iter().map(node).collect()
    }

    /// The same path, through a node if its fact has gathered symbols or limits that slow each step.
    fn tidied(&mut self, path: Path) -> Path {
        const MAX_NEW_SYMBOLS: i128 = 64;
        let (limits, symbols) = (&path.fact.known.limits, number(&path.fact.symbols));
        let is_repeated = |(index, (terms, _)): &(usize, &(Terms, Int))| {
            limits.iter().take(*index).any(|(other, _)| other == terms)
        };
        if symbols - path.tidy_symbols < MAX_NEW_SYMBOLS
            && limits.iter().enumerate().filter(is_repeated).count() < 2
        {
            return path;
        }
        let node = self.routes.start(
            &path,
            path.pc,
            Join::tidied(&self.scope(path.pc), &path.fact),
        );
        self.routes
            .end(&path, End::Arrive(node.stretch, Witness::default()));
        Path {
            tidy_symbols: symbols,
            ..node
        }
    }

    /// Follows a path from the start of a block to the starts of the next ones.
    pub fn block(&mut self, path: Path, pending: &mut Pending) -> Result<(), Interrupt> {
        let graph = self.graph();
        let mut open = vec![Path {
            splits: 0,
            ..self.tidied(path)
        }];
        while let Some(path) = open.pop() {
            let (pc, lowered) = (path.pc, self.code.at(path.pc, false));
            let Some(lowered) = lowered else {
                self.object(&path, Some(Objection::NoInstruction));
                self.routes.end(&path, End::Lost);
                continue;
            };
            for path in self.step(path, &lowered, &mut open)?.into_iter().flatten() {
                let mut wait = |position, path| pending.entry(position).or_default().push(path);
                match (lowered.flow, graph.position.get(&path.pc)) {
                    (_, None) if path.pc != pc && address_of(path.pc) == address_of(pc) => {
                        open.push(path)
                    }
                    (Flow::Call(back), _) => {
                        for path in self.call(pc, path, back)? {
                            wait(
                                graph
                                    .position
                                    .get(&back)
                                    .copied()
                                    .filter(|_| path.pc == back)
                                    .unwrap_or(RETURNED),
                                path,
                            );
                        }
                    }
                    (Flow::Return, _) => wait(RETURNED, path),
                    _ if matches!(lowered.instruction.ending, Exit::Jump(_))
                        && self
                            .notes
                            .targets
                            .entry(address_of(pc))
                            .or_default()
                            .insert(path.pc) =>
                    {
                        // The function is followed again, with the new edge.
                        self.notes
                            .graphs
                            .retain(|_, other| !Rc::ptr_eq(other, &graph));
                    }
                    (_, None) if matches!(lowered.instruction.ending, Exit::Jump(_)) => self
                        .notes
                        .graphs
                        .retain(|_, other| !Rc::ptr_eq(other, &graph)),
                    (_, Some(&position)) => wait(position, path),
                    (_, None) => open.push(path),
                }
            }
        }
        Ok(())
    }

    /// The paths after a call. One that returns elsewhere, as a retpoline does, goes on as a tail call.
    fn call(&mut self, site: u64, path: Path, back: u64) -> Result<Vec<Path>, Interrupt> {
        self.calls.push(site);
        let mut returned = Vec::new();
        for path in self.function(path)? {
            if path.pc == back || path.pc == EXIT {
                returned.push(path)
            } else {
                returned.extend(self.function(path)?)
            }
        }
        self.calls.pop();
        Ok(returned)
    }

    /// The paths after one instruction. If it is to be run in two cases, these are added to `open`.
    fn step(
        &mut self,
        mut path: Path,
        lowered: &Lowered,
        open: &mut Vec<Path>,
    ) -> Result<[Option<Path>; 2], Interrupt> {
        self.notes.steps += 1;
        if self.notes.steps > self.max_steps {
            return Err(Interrupt::Exhausted);
        }
        if self.code.program.code(address_of(path.pc)).is_some() {
            path.site = address_of(path.pc);
        }
        let (mut compared, mut stores_public) = (None, false);
        let inspect = |statement: &Statement, fact: &Fact| {
            if let Statement::Store(_, address, value) = statement {
                stores_public |= !is_slot(address) && !is_secret(fact, value);
            } else if let Statement::Assign(_, Expression::Compare(_, a, b)) = statement {
                compared = Some([a, b].map(|side| linear_of(&transfer::value_in(fact, side))));
            }
            match (Inspection {
                explorer: self,
                path: &path,
                lowered,
                fact,
            })
            .statement(statement)?
            {
                Split::Pointer(address) if self.pointer_values(address).is_none() => None,
                split => Some(split),
            }
        };
        let mut outcome = match execute(self.subject, lowered, &path.fact, inspect) {
            Ok(outcome) => outcome,
            Err(split) => return self.split(path, split, open).map(|()| [None, None]),
        };
        self.public_stores += usize::from(stores_public);
        if let Some([a, b]) = compared {
            if self.invariants_sought == 0 {
                self.compared.clear();
            }
            self.compared.push((a, b));
        }
        if lowered.declassifies {
            self.notes.declassifying.insert(address_of(path.pc));
        }
        if let Outcome::Stuck(objection) = &outcome
            && is_leak(objection)
            && let Some(revealing) = self.code.at(path.pc, true)
        {
            self.object(&path, Some(*objection));
            outcome =
                execute(self.subject, &revealing, &path.fact, |_, _| None::<()>).unwrap_or(outcome);
        }
        path.has_moved = true;
        match outcome {
            Outcome::Next(pc, fact) => {
                (path.pc, path.fact, path.steps) = (number(&pc) as u64, fact, path.steps + 1);

                return Ok([Some(path), None]);
            }
            Outcome::Forked(yes, a, no, b) => {
                return Ok(self
                    .routes
                    .part(
                        &path,
                        [(number(&yes) as u64, a), (number(&no) as u64, b)],
                        End::Fork,
                    )
                    .map(Some));
            }
            Outcome::Halted => self.routes.end(&path, End::Stop),
            Outcome::Stuck(Objection::StrayStore)
                if !self.is_careful() && self.own_function().is_some() =>
            {
                return Err(Interrupt::Careful);
            }
            Outcome::Stuck(objection) => {
                self.object(&path, Some(objection));
                self.routes.end(&path, End::Lost);
            }
        }
        Ok([None, None])
    }

    /// The values that a global pointer may have, unless the world has chosen or they are unknown.
    fn pointer_values(&self, address: u64) -> Option<Vec<u64>> {
        let program = self.code.program;
        let is_unset = || {
            self.frames.len() > 1
                && self.graph().is_fatal
                && !program.is_imported(address)
                && program
                    .initial(address)
                    .iter()
                    .take(8)
                    .all(|&byte| byte == 0)
        };
        let values =
            (!self.world.pointers.contains_key(&address)).then(|| (self.dispatch)(address))?;
        values.or_else(|| is_unset().then(|| vec![0]))
    }

    /// Sets a pointer. If it points to a table of functions, sets those too, to save a search for each.
    fn choose(&self, world: &mut World, address: u64, value: u64) {
        const MAX_ENTRIES: usize = 16;
        world.pointers.insert(address, value);
        let program = self.code.program;
        let end = program
            .name_at(value)
            .map_or(u64::MAX, |name| name.extent.end);
        for slot in (value..end)
            .step_by(8)
            .take(MAX_ENTRIES)
            .filter(|_| value != 0 && !program.is_read_only(value))
        {
            match (self.dispatch)(slot).as_deref() {
                Some(&[function]) if program.code(function).is_some() => {
                    _ = world.pointers.insert(slot, function)
                }
                _ => break,
            }
        }
    }

    fn split(&mut self, path: Path, split: Split, open: &mut Vec<Path>) -> Result<(), Interrupt> {
        let with = |change: &dyn Fn(&mut World)| {
            let mut world = self.world.clone();
            change(&mut world);
            world
        };
        match split {
            Split::Halves(block) => {
                return Err(Interrupt::Worlds(vec![with(&|world| {
                    _ = world.halved.insert(block)
                })]));
            }
            Split::Fault => self.routes.end(&path, End::Lost),
            Split::Pointer(address) => {
                let values = self.pointer_values(address).unwrap_or_default();
                return Err(Interrupt::Worlds(
                    values
                        .into_iter()
                        .map(|value| with(&|world| self.choose(world, address, value)))
                        .collect(),
                ));
            }
            Split::Alignment(block, modulus) => {
                let (known, remainder) = self.entry.areas[block].alignment;
                let remainders = (remainder..modulus).step_by(known as usize);
                return Err(Interrupt::Worlds(
                    remainders
                        .map(|remainder| {
                            with(&|world| _ = world.alignments.insert(block, (modulus, remainder)))
                        })
                        .collect(),
                ));
            }
            Split::Cases(form, bound, purpose) => {
                let (bound, opposite) = (bound - number(&form.least), times(-1, &form).terms_of);
                let case = |terms, bound| {
                    let known = linear::assume_at_most(&path.fact.known, terms, &Int::small(bound))
                        .expect("both cases can occur");
                    (path.pc, transfer::knowing(&path.fact, &known))
                };
                let ways = [case(&form.terms_of, bound), case(&opposite, -bound - 1)];
                for mut each in self
                    .routes
                    .part(&path, ways, |ways| {
                        End::Cases(form.terms_of.clone(), bound, ways)
                    })
                    .into_iter()
                    .rev()
                {
                    match purpose {
                        Purpose::Lasting => {
                            (each.case, each.case_depth) = (each.stretch, each.case_depth + 1)
                        }
                        Purpose::Brief | Purpose::Jump => each.splits += 1,
                    }
                    let is_pinned =
                        bounds(&each.fact.known, &form).is_some_and(|(low, high)| low == high);
                    if purpose == Purpose::Lasting && is_pinned && each.has_moved {
                        let node = self.routes.start(
                            &each,
                            each.pc,
                            Join::pinned(&self.scope(each.pc), &each.fact),
                        );
                        self.routes
                            .end(&each, End::Arrive(node.stretch, Witness::default()));
                        each = node;
                    }
                    open.push(each);
                }
            }
        }
        Ok(())
    }
}

/// The first fact that a new one can join at no loss. Once there are `enough`, the one that loses least.
pub fn nearest<'a>(
    scope: &Scope,
    facts: impl ExactSizeIterator<Item = &'a Fact>,
    new: &Fact,
    enough: usize,
) -> Option<(usize, Cells)> {
    let is_full = facts.len() >= enough;
    let mut best: Option<(usize, usize, Cells)> = None;
    for (index, old) in facts.enumerate() {
        let cells = Cells::new(scope, old, new);
        match cells.conflicts(scope, old, new) {
            0 => return Some((index, cells)),
            loss if is_full && best.as_ref().is_none_or(|(least, ..)| loss < *least) => {
                best = Some((loss, index, cells))
            }
            _ => {}
        }
    }
    best.map(|(_, index, cells)| (index, cells))
}
