//! A whole file, linked and loaded at one address, for analyses that follow calls and data.
//!
//! Sections are laid out and relocated as a linker would. What only the running process knows is
//! marked as such: each undefined symbol gets an address of its own with nothing at it, each
//! function chosen at start-up is called through a slot, and the bytes under any other relocation
//! are unknown.

use std::collections::BTreeMap;
use std::ops::Range;

use object::read::elf::{FileHeader, Rela, SectionHeader, Sym};
use object::{LittleEndian as LE, elf};

use super::{Binary, Binding, Kind, LoadError, Place, Placement, Relocation, Target, printable};

/// Where a file that may lie anywhere is put: above small numbers, and within 32-bit relocations.
const BASE: u64 = 0x1000_0000;
/// The room for an undefined symbol, which may be an array.
const IMPORT_BYTES: u64 = 1 << 16;
/// The room for the slots and stubs that linking adds.
const TABLE_BYTES: u64 = 1 << 22;
const GAP: u64 = 64;
/// x86-64's small code model.
const MAX_BYTES: u64 = 1 << 30;

/// A symbol of the loaded file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    /// Its name, made safe for a terminal.
    pub name: String,
    /// Its addresses, which are none if the file gives no size.
    pub extent: Range<u64>,
    /// Whether other files can refer to it.
    pub exported: bool,
    /// Whether it names a function that picks the real one when the program starts.
    pub indirect: bool,
}

/// Bytes that are only known once the program has started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// The address that the function at this address returns.
    Chosen(u64),
    /// Anything.
    Unknown,
}

struct Area {
    bytes: Vec<u8>,
    executable: bool,
    writable: bool,
}

/// The memory of a process that has loaded a file.
pub struct Program<'a> {
    binary: Binary<'a>,
    /// The address of each of the binary's regions.
    origins: Vec<u64>,
    /// The regions, in the order of their addresses.
    order: Vec<usize>,
    /// What was added to the link-time addresses of a linked file.
    bias: u64,
    areas: BTreeMap<u64, Area>,
    slots: BTreeMap<u64, (u64, Slot)>,
    /// The words that only the dynamic linker writes, wherever they lie.
    bound: BTreeMap<u64, u64>,
    names: Vec<Name>,
    imports: Vec<String>,
    /// The address of the added slots. The stubs follow, and then the imports.
    tables: u64,
}

/// What linking adds to the file.
#[derive(Default)]
struct Tables<'a> {
    slots: Vec<u8>,
    stubs: Vec<u8>,
    slot_of: BTreeMap<u64, u64>,
    external: BTreeMap<&'a [u8], u64>,
}

impl<'a> Program<'a> {
    /// Links and loads an ELF file or an archive of ELF objects.
    pub fn load(file: &'a [u8]) -> Result<Program<'a>, LoadError> {
        let binary = Binary::parse(file)?;
        let bias = if binary.placement == Placement::Fixed {
            0
        } else {
            BASE
        };
        let mut end = bias + binary.end;
        let mut origins: Vec<u64> = binary
            .regions
            .iter()
            .map(|region| bias + region.address)
            .collect();
        let mut order: Vec<usize> = (0..origins.len()).collect();
        if binary.placement == Placement::Unlinked {
            order.sort_by_key(|&index| binary.regions[index].writable);
            for &index in &order {
                // The gap keeps the end of one section from being the start of the next.
                origins[index] = (end + GAP).next_multiple_of(binary.regions[index].alignment);
                end = origins[index] + binary.regions[index].size.min(MAX_BYTES);
            }
        }
        if end - bias >= MAX_BYTES {
            return Err(LoadError::Foreign("over 1 GiB in memory".into()));
        }
        let mut program = Program {
            binary,
            origins,
            order,
            bias,
            areas: BTreeMap::new(),
            slots: BTreeMap::new(),
            bound: BTreeMap::new(),
            names: Vec::new(),
            imports: Vec::new(),
            tables: end.next_multiple_of(IMPORT_BYTES),
        };
        program.link();
        program.collect_names();
        Ok(program)
    }

    fn address(&self, place: Place) -> u64 {
        self.origins[place.region].wrapping_add(place.offset as u64)
    }

    fn link(&mut self) {
        let mut tables = Tables::default();
        for index in 0..self.origins.len() {
            let region = &self.binary.regions[index];
            let mut area = Area {
                bytes: region.bytes.to_vec(),
                executable: region.executable,
                writable: region.writable,
            };
            for (offset, relocation) in region.relocations.clone() {
                let at = self.origins[index].wrapping_add(offset as u64);
                let size = relocation.size as usize;
                let field = usize::try_from(offset).ok();
                let field = field.and_then(|start| area.bytes.get_mut(start..start + size));
                match (self.value(at, relocation, &mut tables), field) {
                    (Ok(value), Some(field)) => field.copy_from_slice(&value.to_le_bytes()[..size]),
                    _ if size == 0 => {}
                    (value, _) => {
                        self.slots
                            .insert(at, (size as u64, value.err().unwrap_or(Slot::Unknown)));
                    }
                }
            }
            if !area.bytes.is_empty() {
                self.areas.insert(self.origins[index], area);
            }
        }
        for (start, bytes) in [(0, tables.slots), (TABLE_BYTES, tables.stubs)] {
            let area = Area {
                bytes,
                executable: start != 0,
                writable: false,
            };
            self.areas.insert(self.tables + start, area);
        }
    }

    /// What a relocation at this address writes.
    fn value(
        &mut self,
        at: u64,
        relocation: Relocation<'a>,
        tables: &mut Tables<'a>,
    ) -> Result<u64, Slot> {
        let linked = self.binary.placement != Placement::Unlinked;
        let target = match relocation.target {
            _ if relocation.kind == Kind::Other => return Err(Slot::Unknown),
            Target::At(place) => self.address(place),
            Target::External(b"") if linked && relocation.addend != 0 => self.bias,
            Target::External(b"") => return Err(Slot::Unknown),
            Target::External(name) => match tables.external.get(name) {
                Some(&address) => address,
                None => {
                    let address = self.resolve(name, tables);
                    *tables.external.entry(name).or_insert(address)
                }
            },
        };
        let addend = relocation.addend as u64;
        let value = match relocation.kind {
            Kind::Chosen => return Err(Slot::Chosen(target)),
            Kind::JumpSlot => *self.bound.entry(at).or_insert(target),
            Kind::Absolute | Kind::Other => target.wrapping_add(addend),
            Kind::Relative => target.wrapping_add(addend).wrapping_sub(at),
            Kind::ThroughSlot => {
                let slot = *tables.slot_of.entry(target).or_insert_with(|| {
                    tables.slots.extend(target.to_le_bytes());
                    self.tables + tables.slots.len() as u64 - 8
                });
                slot.wrapping_add(addend).wrapping_sub(at)
            }
        };
        let fits = relocation.size == 8 || i32::try_from(value as i64).is_ok();
        let has_room = (tables.slots.len().max(tables.stubs.len()) as u64) < TABLE_BYTES;
        if fits && has_room {
            Ok(value)
        } else {
            Err(Slot::Unknown)
        }
    }

    /// The address that other objects reach by this name. One with several strong definitions
    /// stays undefined, since the choice would be the linker's.
    fn resolve(&mut self, name: &[u8], tables: &mut Tables) -> u64 {
        let mut symbols = self.binary.definitions(name);
        symbols.retain(|symbol| symbol.binding != Binding::Local || symbol.indirect);
        if symbols
            .iter()
            .any(|symbol| symbol.binding == Binding::Global)
        {
            symbols.retain(|symbol| symbol.binding == Binding::Global);
        } else if symbols.iter().all(|symbol| symbol.binding == Binding::Weak) {
            symbols.truncate(1);
        }
        match symbols[..] {
            [symbol] if symbol.indirect => {
                let slot = self.tables + tables.slots.len() as u64;
                let stub = self.tables + TABLE_BYTES + tables.stubs.len() as u64;
                self.slots
                    .insert(slot, (8, Slot::Chosen(self.address(symbol.place))));
                tables.slots.extend([0; 8]);
                // jmp [rip + slot]
                tables.stubs.extend([0xff, 0x25]);
                tables
                    .stubs
                    .extend((slot.wrapping_sub(stub + 6) as u32).to_le_bytes());
                stub
            }
            [symbol] => self.address(symbol.place),
            _ => match self.binary.zeroed.iter().find(|(other, _)| *other == name) {
                Some((_, extent)) => self.bias.wrapping_add(extent.start),
                None => {
                    self.imports.push(printable(name));
                    self.end() - IMPORT_BYTES
                }
            },
        }
    }

    fn collect_names(&mut self) {
        let mut names = Vec::new();
        for (name, symbols) in &self.binary.symbols {
            names.extend(symbols.iter().map(|symbol| {
                let start = self.address(symbol.place);
                Name {
                    name: printable(name),
                    extent: start..start.saturating_add(symbol.size),
                    exported: symbol.binding != Binding::Local,
                    indirect: symbol.indirect,
                }
            }));
        }
        names.extend(self.binary.zeroed.iter().map(|(name, extent)| Name {
            name: printable(name),
            extent: self.bias.saturating_add(extent.start)..self.bias.saturating_add(extent.end),
            exported: false,
            indirect: false,
        }));
        names.retain(|name| !name.name.starts_with(".L"));
        names.sort_by_key(|name| (name.extent.start, !name.extent.is_empty(), name.exported));
        names.dedup();
        self.names = names;
    }

    /// The address of a function, and whether it is one that picks the real function.
    pub fn function(&self, name: &str) -> Result<(u64, bool), LoadError> {
        let symbol = self.binary.code_symbol(name)?;
        Ok((self.address(symbol.place), symbol.indirect))
    }

    /// All the addresses of the file, of what linking added and of the undefined symbols.
    pub fn extent(&self) -> Range<u64> {
        self.order
            .first()
            .map_or(self.tables, |&index| self.origins[index])..self.end()
    }

    fn end(&self) -> u64 {
        self.tables + 2 * TABLE_BYTES + IMPORT_BYTES * self.imports.len() as u64
    }

    /// Whether the GNU C library is part of the file, as in a static executable.
    pub fn holds_c_library(&self) -> bool {
        self.binary.placement != Placement::Unlinked
            && self.binary.symbols.contains_key(&b"__libc_start_main"[..])
    }

    /// Each undefined symbol, with its address.
    pub fn imports(&self) -> impl Iterator<Item = (u64, &str)> {
        let addresses = (self.tables + 2 * TABLE_BYTES..).step_by(IMPORT_BYTES as usize);
        addresses.zip(self.imports.iter().map(String::as_str))
    }

    /// The stretches of memory whose bytes are known and never written, in order. Gaps between
    /// read-only sections count as zeros. The bytes of code are known apart from their relocations.
    pub fn constant_ranges(&self) -> Vec<Range<u64>> {
        let mut ranges: Vec<Range<u64>> = self.bound.keys().map(|&at| at..at + 8).collect();
        let mut continues = false;
        for (&start, area) in &self.areas {
            let mut from = match ranges.last() {
                Some(last) if continues && start < self.tables => last.end,
                _ => start,
            };
            continues = !area.writable;
            if continues {
                let end = start + area.bytes.len() as u64;
                for (&at, &(size, _)) in self.slots.range(start..end).filter(|_| !area.executable) {
                    ranges.push(from..at);
                    from = at + size;
                }
                ranges.push(from..end);
            }
        }
        ranges.retain(|range| !range.is_empty());
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, last| {
            let touches = next.start <= last.end;
            last.end = if touches {
                last.end.max(next.end)
            } else {
                last.end
            };
            touches
        });
        ranges
    }

    /// The undefined symbol that has this address.
    pub fn import(&self, address: u64) -> Option<&str> {
        let offset = address.checked_sub(self.tables + 2 * TABLE_BYTES)?;
        let name = self.imports.get((offset / IMPORT_BYTES) as usize)?;
        (offset % IMPORT_BYTES == 0).then_some(name)
    }

    /// Whether the address lies in the room of an undefined symbol.
    pub fn is_imported(&self, address: u64) -> bool {
        (self.tables + 2 * TABLE_BYTES..self.end()).contains(&address)
    }

    fn area(&self, address: u64) -> Option<(&Area, &[u8])> {
        let (start, area) = self.areas.range(..=address).next_back()?;
        let rest = area.bytes.get((address - start) as usize..)?;
        (!rest.is_empty()).then_some((area, rest))
    }

    /// The first of these bytes that is only known once the program has started.
    pub fn slot(&self, bytes: Range<u64>) -> Option<(u64, Slot)> {
        let (&start, &(size, slot)) = self.slots.range(..bytes.end).next_back()?;
        (start.saturating_add(size) > bytes.start).then_some((start, slot))
    }

    /// The code from this address to the end of its section, if it cannot change.
    pub fn code(&self, address: u64) -> Option<&[u8]> {
        let (area, rest) = self.area(address)?;
        (area.executable && !area.writable).then_some(rest)
    }

    /// Each stretch of code, with its address.
    pub fn all_code(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let code = self.areas.iter().filter(|(_, area)| area.executable);
        code.map(|(&start, area)| (start, &area.bytes[..]))
    }

    /// Each stretch of the file's bytes as loaded: its address, and whether it can be written.
    pub fn areas(&self) -> impl Iterator<Item = (u64, &[u8], bool)> {
        self.areas
            .iter()
            .map(|(&start, area)| (start, &area.bytes[..], area.writable))
    }

    /// These bytes, if they are known and the program never writes them.
    pub fn constant(&self, address: u64, size: u64) -> Option<&[u8]> {
        let (area, rest) = self.area(address)?;
        let fixed = !area.writable || size == 8 && self.bound.contains_key(&address);
        let bytes = rest.get(..size as usize).filter(|_| fixed)?;
        self.slot(address..address + size)
            .is_none()
            .then_some(bytes)
    }

    /// The bytes from this address to the end of its section, as they are when the program starts.
    pub fn initial(&self, address: u64) -> &[u8] {
        self.area(address).map_or(&[], |(_, rest)| rest)
    }

    /// Whether the address lies in memory that cannot be written.
    pub fn is_read_only(&self, address: u64) -> bool {
        self.area(address).is_some_and(|(area, _)| !area.writable)
    }

    /// The symbols, in the order of their addresses.
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// The symbol that holds the address, or else the last one before it that has no size.
    pub fn name_at(&self, address: u64) -> Option<&Name> {
        const LABELS: usize = 4096;
        let before = &self.names[..self
            .names
            .partition_point(|name| name.extent.start <= address)];
        let sized = before
            .iter()
            .rev()
            .take(LABELS)
            .find(|name| !name.extent.is_empty());
        let section = self
            .region_at(address)
            .map_or(0, |index| self.origins[index]);
        let label = before
            .last()
            .filter(|name| name.extent.is_empty() && name.extent.start >= section);
        sized
            .filter(|name| name.extent.contains(&address))
            .or(label)
    }

    fn region_at(&self, address: u64) -> Option<usize> {
        let before = self
            .order
            .partition_point(|&index| self.origins[index] <= address);
        let index = self.order[before.checked_sub(1)?];
        (address - self.origins[index] < self.binary.regions[index].size).then_some(index)
    }

    /// An address as a disassembler shows it: an object's section or nothing, and an offset.
    pub fn file_address(&self, address: u64) -> (&str, u64) {
        match self
            .region_at(address)
            .filter(|_| self.binary.placement == Placement::Unlinked)
        {
            Some(index) => (
                &self.binary.regions[index].name,
                address - self.origins[index],
            ),
            None => ("", address.wrapping_sub(self.bias)),
        }
    }

    /// For code at this address: a number for its ELF file, and its address in that file's
    /// [`debug_section`](Program::debug_section)s.
    pub fn debug_address(&self, address: u64) -> Option<(usize, u64)> {
        let file = self.binary.regions[self.region_at(address)?].source.0;
        let mut regions = self.binary.regions.iter();
        let first = regions.position(|region| std::ptr::eq(region.source.0, file))?;
        let bias = if self.binary.placement == Placement::Unlinked {
            0
        } else {
            self.bias
        };
        Some((first, address - bias))
    }

    /// A section of debugging information, relocated.
    pub fn debug_section(&self, file: usize, name: &str) -> Option<Vec<u8>> {
        let regions = &self.binary.regions[file..];
        let data = regions[0].source.0;
        let sections = elf::FileHeader64::<LE>::parse(data)
            .ok()?
            .sections(LE, data)
            .ok()?;
        let (index, section) = sections.section_by_name(LE, name.as_bytes())?;
        if section.sh_flags(LE) & u64::from(elf::SHF_COMPRESSED) != 0 {
            return None;
        }
        let mut bytes = section.data(LE, data).ok()?.to_vec();
        if self.binary.placement != Placement::Unlinked {
            return Some(bytes);
        }
        let own = regions
            .iter()
            .take_while(|region| std::ptr::eq(region.source.0, data));
        let origins: BTreeMap<_, _> = own
            .map(|region| region.source.1)
            .zip(&self.origins[file..])
            .collect();
        let symbols = sections.symbols(LE, data, elf::SHT_SYMTAB).ok()?;
        for table in sections
            .iter()
            .filter(|table| table.sh_info(LE) as usize == index.0)
        {
            for entry in table
                .rela(LE, data)
                .ok()?
                .map_or(&[][..], |(entries, _)| entries)
            {
                let size = match entry.r_type(LE, false) {
                    elf::R_X86_64_32 => 4,
                    elf::R_X86_64_64 => 8,
                    _ => continue,
                };
                let symbol = symbols.symbol(entry.symbol(LE, false)?).ok()?;
                let origin = origins
                    .get(&usize::from(symbol.st_shndx(LE)))
                    .map_or(0, |origin| **origin);
                let value = origin
                    .wrapping_add(symbol.st_value(LE))
                    .wrapping_add_signed(entry.r_addend(LE));
                let field = bytes
                    .get_mut(entry.r_offset(LE) as usize..)?
                    .get_mut(..size)?;
                field.copy_from_slice(&value.to_le_bytes()[..size]);
            }
        }
        Some(bytes)
    }
}
