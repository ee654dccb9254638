//! Other people's files: ELF objects, archives, shared libraries and executables.
//!
//! This reader is trusted, since it decides which bytes the checker sees. So it hands over only
//! what is the same in every process that loads the file: memory that is never writable once the
//! program runs, less every byte that a relocation changes. A relocation is followed only where it
//! is exactly an instruction's address field. Symbols that the file defines are taken not to be
//! overridden by another file's.

mod elf;
mod function;
mod program;
mod reach;
mod source;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use object::read::archive::ArchiveFile;

pub use function::Function;
pub use program::{Name, Program, Slot};
pub use source::read_or_assemble;

/// Why a file gives no function to check.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// The file cannot be read.
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, std::io::Error),
    /// The assembler could not be started.
    #[error("cannot run the assembler `{0}`: {1}\n  help: install it, or pass an object file")]
    NoAssembler(String, std::io::Error),
    /// The assembler refused the source.
    #[error(
        "`{0}` could not assemble the file:\n{1}\n  help: arguments after `--` go to the assembler, such as -I and -D"
    )]
    Assembler(String, String),
    /// It is another kind of file.
    #[error(
        "the file is {0}\n  help: pass an x86-64 ELF object, archive, library or executable, or .S, .s or .asm source"
    )]
    Foreign(String),
    /// It is cut short or contradicts itself.
    #[error("the file is truncated or damaged: {0}")]
    Damaged(String),
    /// No code has that name.
    #[error("the file defines no function {name:?}\n  help: {}", match &.near[..] {
        [] => "it names no function at all; it may have been stripped".to_owned(),
        near => format!("the nearest names are {}", near.join(", ")),
    })]
    NoSymbol {
        /// What was asked for.
        name: String,
        /// The most similar names, best first.
        near: Vec<String>,
    },
    /// The name means several things, or nothing that can be checked.
    #[error("the symbol {0:?} {1}")]
    BadSymbol(String, &'static str),
}

impl From<object::Error> for LoadError {
    fn from(error: object::Error) -> Self {
        LoadError::Damaged(error.to_string())
    }
}

/// An offset from the start of a region, which may lie outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    region: usize,
    offset: i64,
}

impl Place {
    fn plus(self, distance: i64) -> Place {
        Place {
            offset: self.offset.wrapping_add(distance),
            ..self
        }
    }
}

/// Bytes that are loaded together: an object's section, or a linked file's segment.
struct Region<'a> {
    name: String,
    /// Its link-time address, or 0 in an object.
    address: u64,
    bytes: &'a [u8],
    /// Its size in memory, where zeros follow the bytes.
    size: u64,
    /// The ELF file that holds it and, in an object, the index of its section.
    source: (&'a [u8], usize),
    executable: bool,
    writable: bool,
    alignment: u64,
    /// The size of its entries, if the linker may merge and reorder them.
    entry_size: Option<u64>,
    relocations: BTreeMap<i64, Relocation<'a>>,
    /// The size of its largest relocation.
    longest_relocation: i64,
}

#[derive(Clone, Copy)]
struct Relocation<'a> {
    size: i64,
    kind: Kind,
    target: Target<'a>,
    addend: i64,
}

/// What a relocation writes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// The distance to target + addend.
    Relative,
    /// The address target + addend.
    Absolute,
    /// The distance to a slot that holds the target's address, plus the addend.
    ThroughSlot,
    /// A procedure linkage table's slot, which only the dynamic linker writes.
    JumpSlot,
    /// The address that the function at the target returns when the program starts.
    Chosen,
    Other,
}

#[derive(Clone, Copy)]
enum Target<'a> {
    At(Place),
    /// A symbol that another member of an archive may define.
    External(&'a [u8]),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Symbol {
    binding: Binding,
    place: Place,
    /// It names a function that picks the real one when the program starts.
    indirect: bool,
    /// Its size in bytes, or 0 if the file does not say.
    size: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Global,
    Weak,
    Local,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Placement {
    /// The linker has yet to place each region.
    #[default]
    Unlinked,
    /// The regions keep their distances, at any load address.
    Together,
    /// The regions lie at their link-time addresses.
    Fixed,
}

/// The code, data and symbols of a file.
#[derive(Default)]
pub struct Binary<'a> {
    regions: Vec<Region<'a>>,
    symbols: BTreeMap<&'a [u8], Vec<Symbol>>,
    placement: Placement,
    /// The symbols of a linked file that lie in memory which starts as zeros, with their extents.
    zeroed: Vec<(&'a [u8], Range<u64>)>,
    /// The end of a linked file's last segment.
    end: u64,
}

impl<'a> Region<'a> {
    fn relocate(&mut self, offset: i64, mut relocation: Relocation<'a>) {
        if let Some(earlier) = self.relocations.get(&offset) {
            relocation.size = relocation.size.max(earlier.size);
            relocation.kind = Kind::Other;
        }
        self.longest_relocation = self.longest_relocation.max(relocation.size);
        self.relocations.insert(offset, relocation);
    }

    /// The relocations that change any of these bytes, with their offsets.
    fn relocations_over(&self, bytes: Range<i64>) -> impl Iterator<Item = (i64, &Relocation<'a>)> {
        let nearby = self
            .relocations
            .range(bytes.start - self.longest_relocation..bytes.end);
        let nearby = nearby.map(|(&offset, relocation)| (offset, relocation));
        nearby.filter(move |(offset, relocation)| offset + relocation.size > bytes.start)
    }

    fn holds(&self, offset: i64) -> bool {
        (0..self.bytes.len() as i64).contains(&offset)
    }
}

impl<'a> Binary<'a> {
    /// Reads an ELF file or an archive of ELF objects.
    pub fn parse(file: &'a [u8]) -> Result<Binary<'a>, LoadError> {
        let mut binary = Binary::default();
        if file.starts_with(&object::archive::THIN_MAGIC) {
            return Err(LoadError::Foreign(
                "a thin archive, which only names its members".into(),
            ));
        }
        if !file.starts_with(&object::archive::MAGIC) {
            binary.add_elf(file, None)?;
            return Ok(binary);
        }
        let mut foreign = None;
        for member in ArchiveFile::parse(file)?.members() {
            let member = member?;
            match binary.add_elf(member.data(file)?, Some(member.name())) {
                // Archives also hold metadata, such as rustc's.
                Err(LoadError::Foreign(what)) => foreign = Some(what),
                outcome => outcome?,
            }
        }
        match foreign.filter(|_| binary.regions.is_empty()) {
            Some(what) => Err(LoadError::Foreign(format!(
                "an archive whose member is {what}"
            ))),
            None => Ok(binary),
        }
    }

    /// The names of the places in code, in alphabetical order.
    pub fn function_names(&self) -> impl Iterator<Item = String> {
        let in_code = |symbol: &Symbol| self.regions[symbol.place.region].executable;
        let named = self
            .symbols
            .iter()
            .filter(move |(_, symbols)| symbols.iter().any(in_code));
        named.map(|(name, _)| printable(name))
    }

    /// The code that the symbol can reach, and the constants that this refers to.
    pub fn function(&self, name: &str) -> Result<Function, LoadError> {
        match self.code_symbol(name)? {
            Symbol { indirect: true, .. } => Err(LoadError::BadSymbol(
                name.to_owned(),
                "is chosen at run time\n  help: name one of its implementations",
            )),
            Symbol { place, .. } => Ok(self.reach(place)),
        }
    }

    /// The one definition of a name, which must lie in code that cannot change.
    fn code_symbol(&self, name: &str) -> Result<Symbol, LoadError> {
        let refuse = |cause| Err(LoadError::BadSymbol(name.to_owned(), cause));
        match self.definitions(name.as_bytes())[..] {
            [] => Err(LoadError::NoSymbol {
                name: name.to_owned(),
                near: self.names_near(name),
            }),
            [symbol @ Symbol { place, .. }] => match &self.regions[place.region] {
                region if !region.executable || !region.holds(place.offset) => {
                    refuse("does not name code in an executable section")
                }
                region if region.writable => {
                    refuse("lies in writable memory, so its code could change")
                }
                _ => Ok(symbol),
            },
            _ => refuse(
                "has several definitions\n  help: pass the object that holds the one you mean",
            ),
        }
    }

    /// The exported definitions, or else the local ones. A weak one counts beside a strong one, since
    /// a linker takes whichever member of an archive it meets first.
    fn definitions(&self, name: &[u8]) -> Vec<Symbol> {
        let mut symbols = self.symbols.get(name).cloned().unwrap_or_default();
        symbols.sort();
        symbols.dedup_by_key(|symbol| (symbol.binding, symbol.place, symbol.indirect));
        if symbols
            .iter()
            .any(|symbol| symbol.binding != Binding::Local)
        {
            symbols.retain(|symbol| symbol.binding != Binding::Local);
        }
        symbols
    }

    fn names_near(&self, wanted: &str) -> Vec<String> {
        const LISTED: usize = 5;
        const COMPARED: usize = 200;
        let wanted = format!("{:.COMPARED$}", wanted.trim().to_lowercase());
        let mut names: Vec<String> = self
            .function_names()
            .map(|name| format!("{name:.COMPARED$}"))
            .collect();
        // Libraries often put a prefix on every name.
        names.sort_by_cached_key(|name| {
            let name = name.to_lowercase();
            (!name.contains(&wanted), strsim::levenshtein(&name, &wanted))
        });
        names.truncate(LISTED);
        names
    }

    /// The place of a link-time address in a linked file.
    fn place_of(&self, address: u64) -> Option<Place> {
        let place = |(region, within): (usize, &Region)| {
            let offset = address.wrapping_sub(within.address) as i64;
            within.holds(offset).then_some(Place { region, offset })
        };
        self.regions.iter().enumerate().find_map(place)
    }
}

/// A name from the file, made safe for a terminal.
fn printable(name: &[u8]) -> String {
    String::from_utf8_lossy(name).escape_debug().to_string()
}
