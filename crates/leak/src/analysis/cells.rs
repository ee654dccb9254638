//! Two facts side by side: each register and word of memory that both say something of.

use kernel::leak_linear::{self as linear, Knowledge};
use kernel::leak_memory::{self as memory, Content};
use kernel::leak_transfer::{self as transfer, Fact};
use kernel::leak_value::{self as value, Number, Value};
use kernel::{Fun, Int, List};
use x86::Program;

use super::entry::{Entry, STACK};
use super::forms::*;
use crate::lower::build::{ENTROPY, HEAP, RSP, TEMPORARIES};
use crate::lower::is_model;

/// The bytes below the stack pointer that a function may use if it calls nothing.
const RED_ZONE: i128 = 128;

/// What matters of a fact at one place in the code.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub program: &'a Program<'a>,
    pub entry: &'a Entry,
    pub image: &'a Fun<Int, Int>,
    /// A bit for each register and flag that is not read again.
    pub dead: u32,
    pub is_leaf: bool,
}

/// Where a value is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Variable(u32),
    Memory,
}

/// A value of the old fact, and the one at the same place in the new fact.
pub struct Cell {
    pub home: Home,
    pub old: Value,
    pub new: Value,
}

enum Piece {
    Both(Content),
    /// The next cell of memory, which starts here.
    Word(i128),
}

enum Contents {
    Same(Runs),
    Pieces(Vec<(i128, Piece)>),
}

/// Two facts, paired.
pub struct Cells {
    /// The variables, and then memory in order.
    pub cells: Vec<Cell>,
    blocks: Vec<Contents>,
}

/// What a word points to.
#[derive(PartialEq, Eq)]
enum Target {
    Nothing,
    Block(usize),
    Code(u64),
    Image,
}

impl Scope<'_> {
    /// The offset from which the stack is in use.
    pub fn stack_floor(&self, fact: &Fact) -> i128 {
        let offset = linear::minus(&linear_of(&variable(fact, RSP)), &self.entry.base(STACK));
        bounds(&fact.known, &offset)
            .map_or(0, |(low, _)| low - if self.is_leaf { RED_ZONE } else { 0 })
            .max(0)
    }

    fn target(&self, known: &Knowledge, word: &Value) -> Option<Target> {
        let tagged = |origin: &Int| {
            self.entry
                .areas
                .iter()
                .position(|area| area.tag != 0 && area.tag == number(origin))
        };
        let form = linear_of(word);
        let mut bases = items(&form.terms_of).filter_map(|(symbol, _)| self.entry.block_of(symbol));
        if let Some(block) = word.origin.as_ref().and_then(tagged).or(bases
            .next()
            .filter(|&first| bases.all(|other| other == first)))
        {
            return Some(Target::Block(block));
        }
        let (low, high) = bounds(known, &form)?;
        let within = |address: i128| {
            u64::try_from(address).is_ok_and(|address| self.program.extent().contains(&address))
        };
        let is_code = |address| {
            self.program.code(address).is_some()
                || self.program.import(address).is_some()
                || is_model(address)
        };
        match literal(word) {
            Some(0) => Some(Target::Nothing),
            Some(address) if is_code(address) => Some(Target::Code(address)),
            _ => (within(low) && within(high)).then_some(Target::Image),
        }
    }

    /// The word that runs hold from `start` to `end`, which is where they begin.
    fn word(&self, runs: &Runs, start: i128, end: i128) -> Option<Value> {
        let (low, high) = (Int::small(start), Int::small(end));
        match runs.split() {
            Some(((upto, Content::Word(first, word)), _)) if *first == low && high.leb(upto) => {
                Some(word.clone())
            }
            _ if high.leb(&memory::plain_until(&low, &high, runs)) => Some(memory::assemble(
                self.image,
                runs,
                &low,
                &Int::small(end - start),
            )),
            _ => None,
        }
    }
}

impl Cells {
    pub fn new(scope: &Scope, old: &Fact, new: &Fact) -> Cells {
        let mut cells = Cells {
            cells: Vec::new(),
            blocks: Vec::new(),
        };
        let mut variables = entries(&old.values);
        variables.sort_by_key(|(name, _)| *name);
        for (name, old) in variables {
            let is_dead = TEMPORARIES.contains(&name)
                || name < ENTROPY && name != RSP && scope.dead >> name & 1 == 1;
            if !is_dead && !transfer::is_unknown(&old) {
                cells.cells.push(Cell {
                    home: Home::Variable(name),
                    old,
                    new: variable(new, name),
                });
            }
        }
        for block in 0..scope.entry.areas.len() {
            let [before, after] = [old, new].map(|fact| transfer::runs_in(fact, &block.into()));
            let floor = if block == STACK {
                scope.stack_floor(old).min(scope.stack_floor(new))
            } else {
                0
            };
            let is_simple = |(_, content): &(Int, Content)| !matches!(content, Content::Word(_, word) if literal(word).is_none());
            let contents = if block != STACK
                && before.split().map(std::ptr::from_ref) == after.split().map(std::ptr::from_ref)
                && before.iter().all(is_simple)
            {
                Contents::Same(before)
            } else {
                Contents::Pieces(cells.pair(
                    scope,
                    floor,
                    scope.entry.areas[block].least_size,
                    before,
                    after,
                ))
            };
            cells.blocks.push(contents);
        }
        cells
    }

    fn pair(
        &mut self,
        scope: &Scope,
        floor: i128,
        size: i128,
        mut old: Runs,
        mut new: Runs,
    ) -> Vec<(i128, Piece)> {
        let (mut start, mut pieces) = (floor, vec![(floor, Piece::Both(Content::Secret))]);
        loop {
            [old, new] = [old, new].map(|runs| memory::skip(&Int::small(start), &runs));
            let (Some((before, _)), Some((after, _))) = (old.split(), new.split()) else {
                return pieces;
            };
            let word_end = |(end, content): &(Int, Content)| {
                matches!(content, Content::Word(first, _) if number(first) == start)
                    .then(|| number(end))
            };
            let end = word_end(before)
                .into_iter()
                .chain(word_end(after))
                .min()
                .filter(|&end| end <= size.min(start + 8));
            // Bytes and halfwords that have symbols are data, of which there may be thousands.
            let has_symbols = |(_, content): &(Int, Content)| matches!(content, Content::Word(_, word) if !linear_of(word).terms_of.is_empty());
            let end =
                end.filter(|end| end - start >= 4 || !has_symbols(before) && !has_symbols(after));
            let words = end.and_then(|end| {
                Some((
                    end,
                    scope.word(&old, start, end)?,
                    scope.word(&new, start, end)?,
                ))
            });
            let piece = match (words, &before.1, &after.1) {
                (Some((end, old, new)), ..) => {
                    self.cells.push(Cell {
                        home: Home::Memory,
                        old,
                        new,
                    });
                    (end, Piece::Word(start))
                }
                (None, a, b) => {
                    let both = match a {
                        Content::Zeros | Content::Image(_) if a == b => a.clone(),
                        _ if memory::plain(a) && memory::plain(b) => Content::Public,
                        _ => Content::Secret,
                    };
                    (number(&before.0).min(number(&after.0)), Piece::Both(both))
                }
            };
            start = piece.0;
            pieces.push(piece);
        }
    }

    /// How much would be lost by joining: the number of pointers that would lose their block.
    pub fn conflicts(&self, scope: &Scope, old: &Fact, new: &Fact) -> usize {
        const FRAME: usize = 100;
        let conflict = |cell: &Cell| match (
            scope.target(&old.known, &cell.old),
            scope.target(&new.known, &cell.new),
        ) {
            _ if matches!(cell.home, Home::Variable(RSP | HEAP)) => FRAME,
            (Some(a), Some(b)) => usize::from(a != b),
            _ => 0,
        };
        self.cells
            .iter()
            .filter(|cell| cell.old != cell.new)
            .map(conflict)
            .sum()
    }

    /// The fact with these values in the cells, and with what else the two have in common.
    pub fn fact(&self, values: Vec<Value>, symbols: Symbol, known: Knowledge) -> Fact {
        let is_variable = |cell: &&Cell| cell.home != Home::Memory;
        let count = self.cells.iter().take_while(is_variable).count();
        let variables = self
            .cells
            .iter()
            .zip(&values)
            .filter_map(|(cell, word)| match cell.home {
                Home::Variable(name) if !transfer::useless(word) => Some((name, word.clone())),
                _ => None,
            });
        let mut words = values[count..].iter().rev();
        let mut contents = Vec::new();
        for (block, pieces) in self.blocks.iter().enumerate().rev() {
            let mut runs = List::new();
            match pieces {
                Contents::Same(same) => runs = same.clone(),
                Contents::Pieces(pieces) => {
                    for (end, piece) in pieces.iter().rev() {
                        let content = match piece {
                            Piece::Both(content) => content.clone(),
                            Piece::Word(start) => {
                                stored(*start, *end, words.next().expect("each word has a cell"))
                            }
                        };
                        runs = memory::push(&Int::small(*end), &content, &runs);
                    }
                }
            }
            contents.push((block as u32, runs));
        }
        Fact {
            symbols: symbols.into(),
            known,
            values: tabulate(variables),
            contents: tabulate(contents),
        }
    }
}

fn stored(start: i128, end: i128, word: &Value) -> Content {
    let is_zero = matches!(word.number_of, Number::Form(_))
        && literal(word) == Some(0)
        && value::is_public(word);
    if is_zero {
        Content::Word(Int::small(start), word.clone())
    } else {
        memory::content_of(&Int::small(start), &Int::small(end - start), word)
    }
}
