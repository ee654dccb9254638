//! What is known when the function starts: its blocks, their contents and the registers.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use kernel::Int;
use kernel::List;
use kernel::leak_linear::{self as linear, Knowledge, Linear};
use kernel::leak_memory::{self as memory, Content};
use kernel::leak_transfer::{Block, Fact};
use kernel::leak_value::Value;
use x86::Program;

use super::forms::{Runs, Symbol, WORD, constant, form, public, symbol, tabulate, terms, times};
use crate::arguments::{Arguments, Field, Kind, Length, Word};
use crate::lower::build::{ARGUMENTS, HEAP, RSP, SYSTEM, THREAD, Variable};
use crate::lower::{EXIT, model_address};

/// The number of the stack's block.
pub const STACK: usize = 0;
/// The bytes of stack below the return address.
pub const STACK_BYTES: i128 = 1 << 23;
const HEAP_BYTES: i128 = 1 << 32;
const THREAD_BYTES: i128 = 1 << 16;
/// A process's addresses and sizes lie below this.
const ADDRESSES: i128 = 1 << 47;
const PAGE: i128 = 4096;

/// The choices that are made before the function starts. Each combination is checked by itself.
#[derive(Clone, Debug, Default)]
pub struct World {
    /// The value of the pointer at each of these addresses.
    pub pointers: BTreeMap<u64, u64>,
    /// A modulus for some blocks, and the remainder of their addresses.
    pub alignments: BTreeMap<usize, (i128, i128)>,
    /// The blocks whose addresses have a symbol for each half, since the code computes with the lower.
    pub halved: BTreeSet<usize>,
}

/// What a block is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Stack,
    /// An argument, counted from 0, points to it or to a block that does.
    Argument(usize),
    Image,
    Heap,
    Thread,
    /// The page at the null pointer. An access to it faults, which only cuts the trace short.
    Null,
}

/// A block, as the analysis knows it.
pub struct Area {
    pub role: Role,
    /// The symbols of its address, which the image has not.
    pub base: Range<Symbol>,
    /// Its address is this remainder, modulo the first number.
    pub alignment: (i128, i128),
    /// The bytes that it has in any case.
    pub least_size: i128,
    /// Its tag, if its size varies, or else 0.
    pub tag: i128,
    /// The parts that are described as secret, with their names.
    pub secrets: Vec<(Range<i128>, String)>,
}

/// The start of a call.
pub struct Entry {
    pub fact: Fact,
    pub blocks: Vec<Block>,
    pub areas: Vec<Area>,
    /// The form of each argument that is a public number.
    pub numbers: BTreeMap<usize, Linear>,
}

/// The address that `@name` stands for.
pub fn address_named(program: &Program, name: &str) -> Option<u64> {
    let defined = program
        .names()
        .iter()
        .filter(|known| known.name == name)
        .max_by_key(|known| known.exported);
    let imported = || {
        program
            .imports()
            .find(|(_, known)| *known == name)
            .map(|(address, _)| address)
    };
    defined
        .map(|known| known.extent.start)
        .or_else(imported)
        .or_else(|| model_address(name))
}

struct Builder<'a> {
    program: &'a Program<'a>,
    arguments: &'a Arguments,
    world: &'a World,
    ranges: Vec<(i128, i128)>,
    numbers: BTreeMap<usize, Linear>,
    blocks: Vec<Block>,
    areas: Vec<Area>,
    contents: BTreeMap<u32, Runs>,
}

impl Entry {
    /// If `halves`, an argument with no stated range is two symbols, which suits a 32-bit `int`.
    pub fn new(
        program: &Program,
        arguments: &Arguments,
        secret: &[String],
        world: &World,
        halves: bool,
    ) -> Entry {
        let mut builder = Builder {
            program,
            arguments,
            world,
            ranges: Vec::new(),
            numbers: BTreeMap::new(),
            blocks: Vec::new(),
            areas: Vec::new(),
            contents: BTreeMap::new(),
        };
        for (index, word) in arguments.0.iter().enumerate() {
            if let Word::Public(range) = word {
                let number = builder.argument(index, range, halves);
                builder.numbers.insert(index, number);
            }
        }
        let variables = builder.call(secret);
        let ranges = builder
            .ranges
            .iter()
            .map(|&(low, high)| (Int::small(low), Int::small(high)));
        let fact = Fact {
            symbols: builder.ranges.len().into(),
            known: Knowledge {
                ranges: tabulate((0..).zip(ranges)),
                limits: List::new(),
            },
            values: tabulate(variables),
            contents: tabulate(builder.contents),
        };
        Entry {
            fact,
            blocks: builder.blocks,
            areas: builder.areas,
            numbers: builder.numbers,
        }
    }

    /// The block whose address this symbol is.
    pub fn block_of(&self, symbol: Symbol) -> Option<usize> {
        self.areas
            .iter()
            .position(|area| area.base.contains(&symbol))
    }

    /// Whether the symbol is the lower half of a block's address.
    pub fn is_lower_half(&self, symbol: Symbol) -> bool {
        self.areas
            .iter()
            .any(|area| area.base.len() == 2 && area.base.end == symbol + 1)
    }

    pub fn is_base(&self, symbol: Symbol) -> bool {
        self.block_of(symbol).is_some()
    }

    pub fn base(&self, block: usize) -> Linear {
        kernel::leak_transfer::linear_from(&self.blocks[block].block_base)
    }
}

/// Where the return address lies in the stack's block. The stack arguments follow.
pub const RETURN_ADDRESS: i128 = STACK_BYTES + 8;

fn is_length(fields: &[Field], index: usize) -> bool {
    fields.iter().any(|field| match field {
        Field::Bytes(_, Length::Of { argument, .. }) => *argument == index,
        Field::Pointer(inner) => is_length(inner, index),
        _ => false,
    })
}

impl Builder<'_> {
    fn symbol(&mut self, low: i128, high: i128) -> Linear {
        if low == high {
            return constant(low);
        }
        self.ranges.push((low, high));
        symbol(self.ranges.len() as Symbol - 1)
    }

    fn argument(&mut self, index: usize, range: &RangeInclusive<u64>, halves: bool) -> Linear {
        let (low, mut high) = (i128::from(*range.start()), i128::from(*range.end()));
        if self
            .arguments
            .0
            .iter()
            .any(|word| matches!(word, Word::Pointer(fields) if is_length(fields, index)))
        {
            high = high.min(ADDRESSES - 1).max(low);
        }
        if !halves || low != 0 || high < ADDRESSES - 1 {
            return self.symbol(low, high);
        }
        let upper = self.symbol(0, high >> 32);
        linear::plus(&times(1 << 32, &upper), &self.symbol(0, (1 << 32) - 1))
    }

    /// Adds a block, and returns its number and a pointer to it.
    fn block(
        &mut self,
        role: Role,
        alignment: i128,
        size: &Linear,
        least_size: i128,
        varies: bool,
    ) -> (usize, Linear, i128) {
        let index = self.blocks.len();
        let (modulus, remainder) = self
            .world
            .alignments
            .get(&index)
            .copied()
            .unwrap_or((alignment, 0));
        let first = self.ranges.len() as Symbol;
        let base = if role == Role::Image {
            constant(self.program.extent().start.into())
        } else if role == Role::Null {
            constant(0)
        } else if self.world.halved.contains(&index) {
            let upper = times(1 << 32, &self.symbol(0, ADDRESSES >> 32));
            linear::plus(
                &upper,
                &times(modulus, &self.symbol(0, (1 << 32) / modulus - 1)),
            )
        } else {
            times(
                modulus,
                &self.symbol((PAGE / modulus).max(1), ADDRESSES / modulus),
            )
        };
        let base = linear::plus(&base, &constant(remainder));
        // No small sum of tags is another tag.
        let tag = if varies {
            (1 << (16 + index % 40)) + index as i128
        } else {
            0
        };
        let affine = |a: &Linear| (a.terms_of.clone(), a.least.clone());
        self.blocks.push(Block {
            block_base: affine(&base),
            block_size: affine(size),
            tag: Int::small(tag),
        });
        self.areas.push(Area {
            role,
            base: first..self.ranges.len() as Symbol,
            alignment: (modulus, remainder),
            least_size,
            tag,
            secrets: Vec::new(),
        });
        (index, base, tag)
    }

    fn fixed_block(&mut self, role: Role, alignment: i128, size: i128) -> (usize, Linear) {
        let (index, base, _) = self.block(role, alignment, &constant(size), size, false);
        (index, base)
    }

    fn put(&mut self, block: usize, bytes: Range<i128>, content: Content) {
        let runs = self.contents.entry(block as u32).or_default();
        let (start, end) = (Int::small(bytes.start), Int::small(bytes.end));
        *runs = memory::splice(
            &start,
            &end,
            &List::cons((end.clone(), content), List::new()),
            runs,
        );
    }

    fn put_word(&mut self, block: usize, start: i128, size: i128, value: &Value) {
        self.put(
            block,
            start..start + size,
            memory::content_of(&Int::small(start), &Int::small(size), value),
        );
    }

    fn call(&mut self, secret: &[String]) -> Vec<(Variable, Value)> {
        let on_stack = self.arguments.0.len().saturating_sub(ARGUMENTS.len()) as i128;
        let (_, stack) = self.fixed_block(Role::Stack, 16, RETURN_ADDRESS + 8 + 8 * on_stack);
        self.put_word(STACK, RETURN_ADDRESS, 8, &public(&constant(EXIT.into()), 0));
        let mut variables = vec![(
            RSP,
            public(&linear::plus(&stack, &constant(RETURN_ADDRESS)), 0),
        )];
        for (index, word) in self.arguments.0.iter().enumerate() {
            let slot = RETURN_ADDRESS + 8 * (index as i128 - 5);
            let value = match word {
                Word::Secret if index < ARGUMENTS.len() => continue,
                Word::Secret => {
                    self.areas[STACK]
                        .secrets
                        .push((slot..slot + 8, format!("argument {} (secret)", index + 1)));
                    continue;
                }
                Word::Public(_) => public(&self.numbers[&index], 0),
                Word::Symbol(name) => self.named(name),
                Word::Pointer(fields) => self.buffer(index, fields),
            };
            match ARGUMENTS.get(index) {
                Some(&register) => variables.push((register, value)),
                None => self.put_word(STACK, slot, 8, &value),
            }
        }
        self.image(secret);
        self.fixed_block(Role::Null, 1, PAGE);
        let (_, heap) = self.fixed_block(Role::Heap, 16, HEAP_BYTES);
        let (block, thread) = self.fixed_block(Role::Thread, 64, 2 * THREAD_BYTES);
        let thread = public(&linear::plus(&thread, &constant(THREAD_BYTES)), 0);
        self.put(block, 0..2 * THREAD_BYTES, Content::Public);
        self.put_word(block, THREAD_BYTES, 8, &thread);
        variables.extend([
            (HEAP, public(&heap, 0)),
            (THREAD, thread),
            (SYSTEM, public(&form(terms([]), 0, WORD - 1), 0)),
        ]);
        variables
    }

    fn named(&self, name: &str) -> Value {
        public(
            &constant(address_named(self.program, name).unwrap_or(0).into()),
            0,
        )
    }

    fn buffer(&mut self, argument: usize, fields: &[Field]) -> Value {
        let sizes: Vec<_> = fields
            .iter()
            .map(|field| self.arguments.size(field))
            .collect();
        let least: i128 = sizes.iter().map(|&(least, _)| i128::from(least)).sum();
        let varies = sizes.iter().any(|&(least, most)| most != Some(least));
        let mut size = constant(least);
        if let Some((
            &Field::Bytes(
                _,
                Length::Of {
                    argument,
                    scale,
                    extra,
                },
            ),
            (last, _),
        )) = fields.last().zip(sizes.last())
            && let Some(count) = self.numbers.get(&argument)
        {
            size = linear::plus(
                &times(scale.into(), count),
                &constant(least - i128::from(*last) + i128::from(extra)),
            );
        }
        let (block, base, tag) = self.block(Role::Argument(argument), 1, &size, least, varies);
        let mut start = 0;
        for (field, (least, most)) in fields.iter().zip(sizes) {
            let end = if most == Some(least) {
                start + i128::from(least)
            } else {
                WORD
            };
            match field {
                Field::Bytes(Kind::Public, _)
                    if fields.len() > 1 && matches!(end - start, 4 | 8) =>
                {
                    let number = self.symbol(0, (1 << (8 * least)) - 1);
                    self.put_word(block, start, end - start, &public(&number, 0));
                }
                Field::Bytes(Kind::Public, _) => self.put(block, start..end, Content::Public),
                Field::Bytes(..) => self.areas[block]
                    .secrets
                    .push((start..end, format!("argument {} ({field})", argument + 1))),
                Field::Number(_, range) => {
                    let number = self.symbol((*range.start()).into(), (*range.end()).into());
                    self.put_word(block, start, end - start, &public(&number, 0));
                }
                Field::Symbol(name) => self.put_word(block, start, 8, &self.named(name)),
                Field::Pointer(inner) => {
                    let pointer = self.buffer(argument, inner);
                    self.put_word(block, start, 8, &pointer);
                }
            }
            start = end;
        }
        public(&base, tag)
    }

    /// Read-only bytes are the file's. The others are public, unless they are named as secret.
    fn image(&mut self, secret: &[String]) {
        let extent = self.program.extent();
        let offset = |address: u64| i128::from(address) - i128::from(extent.start);
        let (block, _) = self.fixed_block(Role::Image, 1, offset(extent.end));
        self.put(block, 0..offset(extent.end), Content::Public);
        for range in self.program.constant_ranges().into_iter().rev() {
            self.put(
                block,
                offset(range.start)..offset(range.end),
                Content::Image(extent.start.into()),
            );
        }
        for (&address, &value) in &self.world.pointers {
            self.put_word(
                block,
                offset(address),
                8,
                &public(&constant(value.into()), 0),
            );
        }
        for name in self
            .program
            .names()
            .iter()
            .filter(|name| secret.contains(&name.name))
        {
            let bytes = offset(name.extent.start)..offset(name.extent.end);
            self.put(block, bytes.clone(), Content::Secret);
            self.areas[block]
                .secrets
                .push((bytes, format!("the secret variable {}", name.name)));
        }
    }
}
