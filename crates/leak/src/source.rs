//! Names, source lines and text for the addresses of a program.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use addr2line::Context;
use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian, Reader};
use iced_x86::{
    Decoder, DecoderOptions, Formatter, Instruction, IntelFormatter, MemorySizeOptions,
};
use serde::Serialize;
use x86::Program;

use crate::lower::model_name;
use crate::policy::Place;

/// An instruction, as a person finds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Site {
    /// The symbol that holds it.
    pub symbol: Option<String>,
    /// Its distance from that symbol.
    pub offset: u64,
    /// Its section, in an object or an archive.
    pub section: Option<String>,
    /// Its address, as a disassembler shows it.
    pub address: u64,
    /// Its text.
    pub instruction: String,
    /// Its source line, and then the lines into which that was inlined.
    pub source: Vec<Line>,
}

/// A line of source code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Line {
    /// The function that it belongs to.
    pub function: Option<String>,
    /// The file, as the compiler recorded it.
    pub file: String,
    /// Counted from 1, or 0 for code that belongs to no one line.
    pub line: u32,
}

/// The instruction at an address, if it is valid and none of its bytes changes at load time.
pub(crate) fn decode(program: &Program, address: u64) -> Option<Instruction> {
    let instruction =
        Decoder::with_ip(64, program.code(address)?, address, DecoderOptions::NONE).decode();
    let known = program.slot(address..instruction.next_ip()).is_none();
    (known && !instruction.is_invalid()).then_some(instruction)
}

/// Describes instructions, reading each file's debugging information when first needed.
pub(crate) struct Sources<'a> {
    program: &'a Program<'a>,
    files: RefCell<BTreeMap<usize, Dwarf<Vec<u8>>>>,
    known: RefCell<BTreeMap<u64, Site>>,
}

impl<'a> Sources<'a> {
    pub fn new(program: &'a Program<'a>) -> Sources<'a> {
        Sources {
            program,
            files: RefCell::default(),
            known: RefCell::default(),
        }
    }

    pub fn site(&self, address: u64) -> Site {
        let mut known = self.known.borrow_mut();
        let site = known.entry(address).or_insert_with(|| {
            let name = self.program.name_at(address);
            let (section, shown) = self.program.file_address(address);
            let import = self.program.import(address);
            Site {
                symbol: import
                    .or(model_name(address).map(|(name, _)| name))
                    .or(name.map(|name| &name.name[..]))
                    .map(str::to_owned),
                offset: name.map_or(0, |name| address - name.extent.start),
                section: (!section.is_empty()).then(|| section.to_owned()),
                address: shown,
                instruction: decode(self.program, address)
                    .map_or(String::new(), |found| self.text(found)),
                source: self.lines(address).unwrap_or_default(),
            }
        });
        site.clone()
    }

    /// A symbol and a distance from it, or else an address.
    pub fn label(&self, address: u64) -> String {
        match (self.program.import(address), self.program.name_at(address)) {
            (Some(name), _) => name.to_owned(),
            (_, Some(name)) if name.extent.start == address => name.name.clone(),
            (_, Some(name)) => format!("{}+{:#x}", name.name, address - name.extent.start),
            _ => match self.program.file_address(address) {
                ("", address) => format!("{address:#x}"),
                (section, offset) => format!("{section}+{offset:#x}"),
            },
        }
    }

    fn text(&self, instruction: Instruction) -> String {
        let mut formatter = IntelFormatter::new();
        let options = formatter.options_mut();
        options.set_hex_prefix("0x");
        options.set_hex_suffix("");
        options.set_uppercase_hex(false);
        options.set_branch_leading_zeros(false);
        options.set_show_branch_size(false);
        options.set_space_after_operand_separator(true);
        options.set_memory_size_options(MemorySizeOptions::Default);
        let mut text = String::new();
        formatter.format(&instruction, &mut text);
        let targets = [
            instruction.near_branch_target(),
            instruction.memory_displacement64(),
        ];
        match targets
            .into_iter()
            .find(|target| self.program.extent().contains(target))
        {
            Some(target) => text.replace(&format!("{target:#x}"), &self.label(target)),
            None => text,
        }
    }

    fn lines(&self, address: u64) -> Option<Vec<Line>> {
        let (file, address) = self.program.debug_address(address)?;
        let mut files = self.files.borrow_mut();
        let sections = files.entry(file).or_insert_with(|| {
            let section =
                |id: addr2line::gimli::SectionId| self.program.debug_section(file, id.name());
            Dwarf::load(|id| Ok::<_, ()>(section(id).unwrap_or_default())).unwrap_or_default()
        });
        #[allow(
            deprecated,
            reason = "its successor cannot be kept beside the bytes that it borrows"
        )]
        let dwarf = sections.borrow(|bytes| EndianSlice::new(bytes, LittleEndian));
        let context = Context::from_dwarf(dwarf).ok()?;
        let mut frames = context.find_frames(address).skip_all_loads().ok()?;
        let mut lines = Vec::new();
        while let Some(frame) = frames.next().ok()? {
            let printable = |text: &str| text.replace(char::is_control, "?");
            let function = frame.function.and_then(|function| {
                Some(printable(&Reader::to_string_lossy(&function.name).ok()?))
            });
            let location = frame.location?;
            lines.push(Line {
                function,
                file: printable(location.file?),
                line: location.line.unwrap_or(0),
            });
        }
        Some(lines)
    }

    /// Whether the instruction at this address is one of the place's.
    pub fn lies_in(&self, address: u64, place: &Place) -> bool {
        let named = |wanted: &str| {
            self.program
                .names()
                .iter()
                .filter(|name| is_copy_of(&name.name, wanted))
                .collect::<Vec<_>>()
        };
        match place {
            Place::Address(wanted) => self.program.file_address(address).1 == *wanted,
            Place::Offset(symbol, offset) => named(symbol).iter().any(|name| {
                name.name == *symbol && name.extent.start.wrapping_add(*offset) == address
            }),
            Place::Line(file, line) => {
                let file = Path::new(file.trim_start_matches("./"));
                self.site(address)
                    .source
                    .iter()
                    .any(|source| source.line == *line && Path::new(&source.file).ends_with(file))
            }
            Place::Symbol(symbol) => {
                let site = self.site(address);
                let inlined = site
                    .source
                    .iter()
                    .filter_map(|source| source.function.as_ref());
                inlined
                    .chain(&site.symbol)
                    .any(|name| is_copy_of(name, symbol))
                    || named(symbol)
                        .iter()
                        .any(|name| name.extent.contains(&address))
            }
        }
    }
}

/// Compilers name the parts and specialised copies of `f` as `f.cold` and `f.constprop.0`.
pub(crate) fn is_copy_of(name: &str, original: &str) -> bool {
    name.strip_prefix(original)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Site {
    /// Its symbol and offset, or else its address.
    pub fn label(&self) -> String {
        match (&self.symbol, &self.section) {
            (Some(symbol), _) => format!("{symbol}+{:#x}", self.offset),
            (None, Some(section)) => format!("{section}+{:#x}", self.address),
            (None, None) => format!("{:#x}", self.address),
        }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.symbol {
            Some(symbol) if self.instruction.is_empty() && self.offset == 0 => f.write_str(symbol),
            _ => write!(f, "{}: {}", self.label(), self.instruction),
        }?;
        for (index, Line { file, line, .. }) in self.source.iter().enumerate() {
            write!(
                f,
                "{}{file}:{line}",
                if index == 0 { "  at " } else { ", inlined at " }
            )?;
        }
        Ok(())
    }
}
