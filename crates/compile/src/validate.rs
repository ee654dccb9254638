//! Hands the functions of an assembled object to the extracted validator.
//!
//! The bytes come from the object, so neither the printer of instructions nor the assembler is
//! trusted with them.

use iced_x86::{Decoder, DecoderOptions, Mnemonic};
use object::{
    Object, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget, SectionKind,
    SymbolKind, elf,
};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::forms::named;
use crate::frame::Shape;
use crate::listing::pool_name;
use crate::machine::{RBP, Register, XMM0};
use crate::program::Program;
use crate::select::Fact;

/// Where a block starts.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Start {
    /// How many instructions come before it, padding aside.
    pub instruction: usize,
    /// Whether it starts after any padding that follows those.
    pub is_padded: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Where {
    Register(Register),
    /// Bytes from the frame's base.
    Slot(usize),
    /// Bytes from the stack pointer at entry.
    Argument(usize),
}

/// A function's source, and what its compilation says about its code.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Claim {
    pub symbol: String,
    pub program: Program,
    pub frame: Shape,
    pub boundaries: Vec<(Start, Vec<(Where, Fact)>)>,
}

/// All that validation needs besides the code.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    /// The names of the symbols that the programs number.
    pub(crate) symbols: Vec<String>,
    pub(crate) claims: Vec<Claim>,
}

impl Evidence {
    /// The symbols of the functions.
    pub fn functions(&self) -> impl Iterator<Item = &str> {
        self.claims.iter().map(|claim| claim.symbol.as_str())
    }

    /// Whether it can be handed to the validator, as all that the compiler makes can.
    pub fn is_well_formed(&self) -> bool {
        self.claims.iter().all(|claim| {
            let mut facts = claim.boundaries.iter().flat_map(|(_, facts)| facts);
            claim.program.is_well_formed()
                && claim.frame.size < 1 << 32
                && claim.frame.pushed.iter().all(|&register| register < XMM0)
                && facts.all(|(place, fact)| {
                    !matches!(place, Where::Register(32..)) && !matches!(fact, Fact::Var(var) if var.index() >= claim.program.variables.len())
                })
        })
    }

    /// Succeeds if the validator accepts every function, as this ELF object has it.
    pub fn validate(&self, object: &[u8]) -> Result<(), Error> {
        let file = object::File::parse(object)
            .map_err(|error| Error::Usage(format!("the assembler wrote no ELF object: {error}")))?;
        for claim in &self.claims {
            let unproved = |cause: String| Error::Unproved {
                function: claim.symbol.clone(),
                cause,
            };
            let source = claim.program.meaning().ok_or_else(|| {
                unproved("its source has an instruction without a meaning".into())
            })?;
            let code = self
                .code(&file, &claim.symbol)
                .ok_or_else(|| unproved("the object does not hold it as it was printed".into()))?;
            let certificate = claim
                .certificate(&code)
                .ok_or_else(|| unproved("its code is shorter than its certificate says".into()))?;
            flow::validate(&source, &code, &certificate)
                .map_err(|rejection| unproved(rejection.to_string()))?;
        }
        Ok(())
    }

    /// Each function, and each other local symbol, is alone in its section. So every reference has
    /// a relocation, and one to a section can mean only one symbol.
    fn code(&self, file: &object::File, name: &str) -> Option<flow::Code> {
        let section_of = |name: &str| {
            let symbol = file
                .symbol_by_name(name)
                .filter(|symbol| symbol.address() == 0)?;
            file.section_by_index(symbol.section_index()?).ok()
        };
        let section = section_of(name).filter(|section| section.kind() == SectionKind::Text)?;
        let pool = section_of(&pool_name(name)).filter(|pool| {
            pool.kind() == SectionKind::ReadOnlyData
                && pool.align() >= 32
                && pool.relocations().next().is_none()
        });
        let number = |symbol: &object::Symbol| {
            Some(
                self.symbols
                    .iter()
                    .position(|name| symbol.name() == Ok(name))? as u32,
            )
        };
        let mut relocations = Vec::new();
        for (offset, relocation) in section.relocations() {
            let (RelocationTarget::Symbol(index), RelocationFlags::Elf { r_type }) =
                (relocation.target(), relocation.flags())
            else {
                return None;
            };
            let symbol = file.symbol_by_index(index).ok()?;
            let is_pool = symbol.address() == 0
                && pool
                    .as_ref()
                    .is_some_and(|pool| symbol.section_index() == Some(pool.index()));
            let named = || match symbol.kind() {
                SymbolKind::Section => {
                    let inside = file.symbols().filter(|other| {
                        other.section_index() == symbol.section_index() && other.address() == 0
                    });
                    inside
                        .filter(|other| other.is_local())
                        .filter_map(|other| number(&other))
                        .min()
                }
                _ => number(&symbol),
            };
            let target = match r_type {
                elf::R_X86_64_PC32 if is_pool => flow::Target::Pool,
                elf::R_X86_64_PC32 | elf::R_X86_64_PLT32 => flow::Target::Symbol(named()?),
                elf::R_X86_64_GOTPCREL | elf::R_X86_64_GOTPCRELX | elf::R_X86_64_REX_GOTPCRELX => {
                    flow::Target::Got(number(&symbol)?)
                }
                _ => return None,
            };
            relocations.push(flow::Relocation {
                offset: offset as usize,
                target,
                addend: relocation.addend(),
            });
        }
        let pool = pool.map_or(Ok(&[][..]), |pool| pool.data()).ok()?;
        Some(flow::Code {
            bytes: section.data().ok()?.into(),
            relocations,
            pool: pool.into(),
        })
    }
}

impl Claim {
    fn certificate(&self, code: &flow::Code) -> Option<flow::Certificate> {
        let decoded = Decoder::new(64, &code.bytes, DecoderOptions::NONE).into_iter();
        let spans: Vec<_> = decoded
            .filter(|line| line.mnemonic() != Mnemonic::Nop)
            .map(|line| (line.ip(), line.next_ip()))
            .collect();
        let register = |register: Register| named(register, if register < XMM0 { 8 } else { 16 });
        let fact = |(place, fact): &(Where, Fact)| {
            let location = match *place {
                Where::Register(number) => flow::Location::Register(register(number)),
                Where::Slot(offset) => flow::Location::Slot(offset),
                Where::Argument(offset) => flow::Location::Entry(offset as i64),
            };
            let expression = match fact {
                Fact::Var(var) => self.program.expression(*var),
                Fact::Bytes(bytes) => flow::Expr::bytes(bytes),
                Fact::Symbol(symbol) => flow::Expr::Symbol(*symbol),
            };
            (location, expression)
        };
        let boundary = |(start, facts): &(Start, Vec<_>)| {
            let offset = match start.instruction.checked_sub(1) {
                _ if start.is_padded => spans.get(start.instruction)?.0,
                Some(previous) => spans.get(previous)?.1,
                None => 0,
            };
            Some(flow::Boundary {
                offset: offset as usize,
                facts: facts.iter().map(fact).collect(),
            })
        };
        let saved = (1..)
            .zip(&self.frame.pushed)
            .map(|(count, &number)| (register(number), flow::Location::Entry(-8 * count)));
        let frame = flow::Frame {
            drop: self.frame.drop(),
            alignment: self.frame.alignment,
            slots: self.frame.locals,
            saved: saved.collect(),
            pointer: self.frame.has_pointer.then_some((register(RBP), -8)),
        };
        Some(flow::Certificate {
            frame,
            boundaries: self
                .boundaries
                .iter()
                .map(boundary)
                .collect::<Option<_>>()?,
        })
    }
}
