//! Regions, symbols and relocations from one ELF file.
//!
//! An object is read by its sections, as a linker reads it. A linked file is read by its program
//! headers and dynamic table, as the loader reads it, and its sections give only the names.

use std::collections::BTreeMap;

use object::elf::{self, FileHeader64, ProgramHeader64, Rela64, Sym64};
use object::read::elf::{Dyn, FileHeader, ProgramHeader, Rela, SectionHeader, Sym};
use object::{LittleEndian as LE, SectionIndex, SymbolIndex, U64, pod};

use super::{
    Binary, Binding, Kind, LoadError, Place, Placement, Region, Relocation, Symbol, Target,
    printable,
};

type Header = FileHeader64<LE>;
type Sections<'a> = object::read::elf::SectionTable<'a, Header>;
type Symbols<'a> = object::read::elf::SymbolTable<'a, Header>;

const PAGE: u64 = 4096;
/// Real files have a handful.
const MAX_SEGMENTS: usize = 256;
/// From the generic ABI: the size and address of the packed relative relocations.
const DT_RELRSZ: u32 = 35;
const DT_RELR: u32 = 36;
/// Tables in formats that this reader does not know: `DT_REL`, `DT_CREL` and Android's.
const UNKNOWN_RELOCATION_TABLES: [u32; 5] = [
    elf::DT_REL,
    0x4000_0026,
    0x6000_000f,
    0x6000_0011,
    0x6fff_e000,
];

fn damaged(cause: &str) -> LoadError {
    LoadError::Damaged(cause.to_owned())
}

fn header(file: &[u8]) -> Result<&Header, LoadError> {
    let foreign = |what: &str| Err(LoadError::Foreign(what.to_owned()));
    match file {
        [] => foreign("empty"),
        [0x7f, b'E', b'L', b'F', elf::ELFCLASS32, ..] => foreign("a 32-bit ELF file"),
        [0x7f, b'E', b'L', b'F', _, elf::ELFDATA2MSB, ..] => foreign("a big-endian ELF file"),
        [0x7f, b'E', b'L', b'F', ..] => match Header::parse(file)? {
            header if header.e_machine(LE) == elf::EM_X86_64 => Ok(header),
            header if header.e_machine(LE) == elf::EM_AARCH64 => foreign("for AArch64"),
            header => foreign(&format!(
                "for another architecture (ELF machine {})",
                header.e_machine(LE)
            )),
        },
        [0xcf, 0xfa, 0xed, 0xfe, ..] => foreign("a Mach-O file"),
        [b'M', b'Z', ..] | [0x64, 0x86, ..] => foreign("a Windows binary"),
        [b'B', b'C', 0xc0, 0xde, ..] => foreign("LLVM bitcode, as -flto makes"),
        _ => foreign("not an ELF file"),
    }
}

fn relocation<'a>(entry: &Rela64<LE>, target: Target<'a>) -> Relocation<'a> {
    let (kind, size) = match entry.r_type(LE, false) {
        elf::R_X86_64_PC32 | elf::R_X86_64_PLT32 => (Kind::Relative, 4),
        elf::R_X86_64_32 | elf::R_X86_64_32S => (Kind::Absolute, 4),
        elf::R_X86_64_64 | elf::R_X86_64_GLOB_DAT | elf::R_X86_64_RELATIVE => (Kind::Absolute, 8),
        elf::R_X86_64_GOTPCREL | elf::R_X86_64_GOTPCRELX | elf::R_X86_64_REX_GOTPCRELX => {
            (Kind::ThroughSlot, 4)
        }
        elf::R_X86_64_JUMP_SLOT => (Kind::JumpSlot, 8),
        elf::R_X86_64_NONE => (Kind::Other, 0),
        elf::R_X86_64_TLSDESC => (Kind::Other, 16),
        _ => (Kind::Other, 8),
    };
    Relocation {
        size,
        kind,
        target,
        addend: entry.r_addend(LE),
    }
}

fn target<'a>(
    symbols: &Symbols<'a>,
    symbol: &Sym64<LE>,
    place: Option<Place>,
) -> Result<Target<'a>, LoadError> {
    Ok(match place {
        Some(place) if symbol.st_type() != elf::STT_GNU_IFUNC && !symbol.is_weak() => {
            Target::At(place)
        }
        _ => Target::External(symbols.symbol_name(LE, symbol)?),
    })
}

impl<'a> Binary<'a> {
    pub(super) fn add_elf(
        &mut self,
        file: &'a [u8],
        member: Option<&[u8]>,
    ) -> Result<(), LoadError> {
        let header = header(file)?;
        let sections = header.sections(LE, file)?;
        self.placement = match (header.e_type(LE), member) {
            (elf::ET_REL, _) => return self.add_object(file, &sections, member),
            (elf::ET_DYN, None) => Placement::Together,
            (elf::ET_EXEC, None) => Placement::Fixed,
            _ => {
                return Err(LoadError::Foreign(
                    "an ELF file of another type, such as a core dump".into(),
                ));
            }
        };
        let segments = header.program_headers(LE, file)?;
        self.add_segments(file, segments)?;
        let dynamic = sections.symbols(LE, file, elf::SHT_DYNSYM)?;
        for symbols in [&dynamic, &sections.symbols(LE, file, elf::SHT_SYMTAB)?] {
            for symbol in symbols.iter() {
                let place = self.linked_place(symbol);
                self.add_symbol(symbols, symbol, place)?;
                let start = symbol.st_value(LE);
                if place.is_none() && symbol.st_type() == elf::STT_OBJECT && start != 0 {
                    let extent = start..start.saturating_add(symbol.st_size(LE));
                    self.zeroed.push((symbols.symbol_name(LE, symbol)?, extent));
                }
            }
        }
        self.add_dynamic_relocations(file, segments, &dynamic)?;
        // A static executable applies these itself.
        for section in sections.iter().filter(|section| is_loaded(section)) {
            if let Some((entries, _)) = section.rela(LE, file)?.filter(|_| dynamic.is_empty()) {
                self.add_load_time_relocations(entries, &dynamic)?;
            }
        }
        Ok(())
    }

    fn add_symbol(
        &mut self,
        symbols: &Symbols<'a>,
        symbol: &Sym64<LE>,
        place: Option<Place>,
    ) -> Result<(), LoadError> {
        let name = symbols.symbol_name(LE, symbol)?;
        let binding = match symbol.st_bind() {
            elf::STB_LOCAL => Binding::Local,
            elf::STB_WEAK => Binding::Weak,
            _ => Binding::Global,
        };
        let indirect = symbol.st_type() == elf::STT_GNU_IFUNC;
        if let Some(place) =
            place.filter(|_| !name.is_empty() && symbol.st_type() != elf::STT_SECTION)
        {
            self.symbols.entry(name).or_default().push(Symbol {
                binding,
                place,
                indirect,
                size: symbol.st_size(LE),
            });
        }
        Ok(())
    }

    fn add_object(
        &mut self,
        file: &'a [u8],
        sections: &Sections<'a>,
        member: Option<&[u8]>,
    ) -> Result<(), LoadError> {
        let prefix = member.map_or(String::new(), |name| printable(name) + ":");
        let mut regions = BTreeMap::new();
        for (index, section) in sections
            .enumerate()
            .filter(|(_, section)| is_loaded(section))
        {
            let name = printable(sections.section_name(LE, section)?);
            let has = |flag: u32| section.sh_flags(LE) & u64::from(flag) != 0;
            let after_relocation = name == ".data.rel.ro" || name.starts_with(".data.rel.ro.");
            regions.insert(index.0, self.regions.len());
            self.regions.push(Region {
                name: format!("{prefix}{name}"),
                address: 0,
                bytes: section.data(LE, file)?,
                size: section.sh_size(LE),
                source: (file, index.0),
                executable: has(elf::SHF_EXECINSTR) && !has(elf::SHF_MERGE),
                writable: has(elf::SHF_WRITE) && !after_relocation,
                alignment: 1
                    << section
                        .sh_addralign(LE)
                        .max(1)
                        .trailing_zeros()
                        .min(PAGE.ilog2()),
                entry_size: has(elf::SHF_MERGE).then(|| section.sh_entsize(LE).clamp(1, PAGE)),
                relocations: BTreeMap::new(),
                longest_relocation: 0,
            });
        }
        let symbols = sections.symbols(LE, file, elf::SHT_SYMTAB)?;
        let place = |symbol: &Sym64<LE>, index: SymbolIndex| -> Result<_, LoadError> {
            let section = symbols.symbol_section(LE, symbol, index)?;
            let region = section.and_then(|section| regions.get(&section.0));
            Ok(region.map(|&region| Place {
                region,
                offset: symbol.st_value(LE) as i64,
            }))
        };
        for (index, symbol) in symbols.enumerate() {
            self.add_symbol(&symbols, symbol, place(symbol, index)?)?;
        }
        for section in sections.iter() {
            if [elf::SHT_REL, elf::SHT_CREL].contains(&section.sh_type(LE)) {
                return Err(LoadError::Foreign(
                    "an object whose relocations are not in RELA form".into(),
                ));
            }
            let region = regions.get(&(section.sh_info(LE) as usize));
            let Some(((entries, table), &region)) = section.rela(LE, file)?.zip(region) else {
                continue;
            };
            if table != symbols.section() || table == SectionIndex(0) {
                return Err(damaged("relocations refer to a missing symbol table"));
            }
            for entry in entries {
                let target = match entry.symbol(LE, false) {
                    Some(index) => {
                        let symbol = symbols.symbol(index)?;
                        target(&symbols, symbol, place(symbol, index)?)?
                    }
                    None => Target::External(b""),
                };
                let (region, offset) = (&mut self.regions[region], entry.r_offset(LE) as i64);
                if !(0..=region.bytes.len() as i64).contains(&offset) {
                    return Err(damaged("a relocation lies outside its section"));
                }
                region.relocate(offset, relocation(entry, target));
            }
        }
        Ok(())
    }

    fn add_segments(
        &mut self,
        file: &'a [u8],
        segments: &[ProgramHeader64<LE>],
    ) -> Result<(), LoadError> {
        if segments.len() > MAX_SEGMENTS {
            return Err(damaged("it has too many segments"));
        }
        let of_type = |wanted| {
            segments
                .iter()
                .filter(move |segment| segment.p_type(LE) == wanted)
        };
        let span = |segment: &ProgramHeader64<LE>| {
            let (start, size) = (
                segment.p_vaddr(LE),
                segment.p_memsz(LE).max(segment.p_filesz(LE)),
            );
            let end = start.checked_add(size).filter(|end| end >> 62 == 0);
            end.map(|end| start..end)
                .ok_or_else(|| damaged("a segment lies outside the address space"))
        };
        // The loader protects whole pages, and leaves a last partial one writable.
        let relro = of_type(elf::PT_GNU_RELRO)
            .next_back()
            .map(span)
            .transpose()?;
        let relro = relro.map_or(0..0, |span| {
            span.start..span.start.max(span.end / PAGE * PAGE)
        });
        let mut mapped_up_to = 0;
        for segment in of_type(elf::PT_LOAD) {
            let start = span(segment)?.start;
            if start < mapped_up_to {
                return Err(damaged("its segments share a page or are out of order"));
            }
            mapped_up_to = span(segment)?.end.next_multiple_of(PAGE);
            self.end = mapped_up_to;
            let bytes = segment
                .data(LE, file)
                .map_err(|()| damaged("a segment lies past its end"))?;
            let end = start + bytes.len() as u64;
            let cuts = [
                start,
                relro.start.clamp(start, end),
                relro.end.clamp(start, end),
                end,
            ];
            for part in cuts.windows(2).filter(|part| part[0] < part[1]) {
                self.regions.push(Region {
                    name: String::new(),
                    address: part[0],
                    bytes: &bytes[(part[0] - start) as usize..(part[1] - start) as usize],
                    size: part[1] - part[0],
                    source: (file, 0),
                    executable: segment.p_flags(LE) & elf::PF_X != 0,
                    writable: segment.p_flags(LE) & elf::PF_W != 0 && !relro.contains(&part[0]),
                    alignment: 1 << (part[0] | PAGE).trailing_zeros(),
                    entry_size: None,
                    relocations: BTreeMap::new(),
                    longest_relocation: 0,
                });
            }
        }
        Ok(())
    }

    fn linked_place(&self, symbol: &Sym64<LE>) -> Option<Place> {
        let has_address = ![elf::SHN_UNDEF, elf::SHN_ABS].contains(&symbol.st_shndx(LE))
            && symbol.st_type() != elf::STT_TLS;
        self.place_of(symbol.st_value(LE)).filter(|_| has_address)
    }

    fn add_dynamic_relocations(
        &mut self,
        file: &'a [u8],
        segments: &[ProgramHeader64<LE>],
        symbols: &Symbols<'a>,
    ) -> Result<(), LoadError> {
        let mut tags = BTreeMap::new();
        for segment in segments {
            let entries = segment.dynamic(LE, file)?.unwrap_or_default().iter();
            let entries = entries.take_while(|entry| entry.d_tag(LE) != u64::from(elf::DT_NULL));
            tags.extend(entries.filter_map(|entry| Some((entry.tag32(LE)?, entry.d_val(LE)))));
        }
        if UNKNOWN_RELOCATION_TABLES
            .iter()
            .any(|tag| tags.contains_key(tag))
        {
            return Err(LoadError::Foreign(
                "a library whose relocations are not in RELA or RELR form".into(),
            ));
        }
        let table = |address, size| match (tags.get(&address), tags.get(&size)) {
            (Some(&address), Some(&size @ 1..)) => {
                let loaded = segments
                    .iter()
                    .filter(|segment| segment.p_type(LE) == elf::PT_LOAD);
                let mut found = loaded
                    .filter_map(|segment| segment.data_range(LE, file, address, size).ok()?);
                found
                    .next()
                    .ok_or_else(|| damaged("a relocation table lies outside its segments"))
            }
            _ => Ok(&[][..]),
        };
        let ragged = |()| damaged("a relocation table ends within an entry");
        for bytes in [
            table(elf::DT_RELA, elf::DT_RELASZ)?,
            table(elf::DT_JMPREL, elf::DT_PLTRELSZ)?,
        ] {
            self.add_load_time_relocations(
                pod::slice_from_all_bytes(bytes).map_err(ragged)?,
                symbols,
            )?;
        }
        self.add_packed_relocations(
            pod::slice_from_all_bytes(table(DT_RELR, DT_RELRSZ)?).map_err(ragged)?,
        );
        Ok(())
    }

    fn add_load_time_relocations(
        &mut self,
        entries: &[Rela64<LE>],
        symbols: &Symbols<'a>,
    ) -> Result<(), LoadError> {
        for entry in entries {
            let mut found = relocation(entry, Target::External(b""));
            if let Some(index) = entry.symbol(LE, false) {
                let symbol = symbols.symbol(index)?;
                found.target = target(symbols, symbol, self.linked_place(symbol))?;
                if entry.r_type(LE, false) == elf::R_X86_64_COPY {
                    found.size = symbol.st_size(LE).min(1 << 62) as i64;
                }
            } else if entry.r_type(LE, false) == elf::R_X86_64_RELATIVE {
                found = self.pointer_to(found.addend as u64);
            } else if entry.r_type(LE, false) == elf::R_X86_64_IRELATIVE {
                found = self.pointer_to(found.addend as u64);
                found.kind = Kind::Chosen;
            }
            self.relocate_address(entry.r_offset(LE), found);
        }
        Ok(())
    }

    /// An even entry is an address to relocate. An odd one is a bitmap of the next 63 words.
    fn add_packed_relocations(&mut self, entries: &[U64<LE>]) {
        let mut next = 0u64;
        for entry in entries.iter().map(|entry| entry.get(LE)) {
            let (start, bitmap, words) = if entry & 1 == 0 {
                (entry, 1, 1)
            } else {
                (next, entry >> 1, 63)
            };
            for word in (0..words).filter(|word| bitmap >> word & 1 == 1) {
                let address = start.wrapping_add(8 * word);
                let stored = self.place_of(address).and_then(|at| {
                    self.regions[at.region].bytes[at.offset as usize..].first_chunk()
                });
                let pointer =
                    self.pointer_to(stored.map_or(u64::MAX, |bytes| u64::from_le_bytes(*bytes)));
                self.relocate_address(address, pointer);
            }
            next = start.wrapping_add(8 * words);
        }
    }

    fn pointer_to(&self, address: u64) -> Relocation<'a> {
        let (target, addend) = match self.place_of(address) {
            Some(place) => (Target::At(place), 0),
            None => (Target::External(b""), address as i64),
        };
        Relocation {
            size: 8,
            kind: Kind::Absolute,
            target,
            addend,
        }
    }

    /// Records the relocation in every region that it touches.
    fn relocate_address(&mut self, address: u64, relocation: Relocation<'a>) {
        for region in &mut self.regions {
            let offset = address.wrapping_sub(region.address) as i64;
            if (1 - relocation.size..region.bytes.len() as i64).contains(&offset) {
                region.relocate(offset, relocation);
            }
        }
    }
}

fn is_loaded(section: &elf::SectionHeader64<LE>) -> bool {
    section.sh_flags(LE) & u64::from(elf::SHF_ALLOC) != 0
}
