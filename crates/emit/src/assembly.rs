//! Assembly source for checked bytes.
//!
//! The checker reads bytes, so the source is their disassembly and nothing else: it cannot say
//! anything that was not checked. One `.S` file serves ELF, Mach-O and COFF.

mod listing;
mod unwind;

use std::fmt::Write;

use x86::{Abi, Routine};

use crate::text::{block_comment, comment, fill};
use crate::{Assembly, Library, assembly_condition, describe};
pub use listing::{Line, Listing, Syntax, Unprintable};
use unwind::Frame;

/// A function to export.
#[derive(Clone, Debug)]
pub struct Function<'a> {
    /// Its symbol, a C identifier.
    pub symbol: String,
    /// The comment above it.
    pub comment: String,
    /// Its bytes.
    pub routine: &'a Routine,
}

/// A function that leaves the stack alone and jumps to the [`local_entry`] of another. It is text,
/// which no checker has read.
#[derive(Clone, Debug)]
pub struct Chooser {
    /// Its symbol, a C identifier.
    pub symbol: String,
    /// The comment above it.
    pub comment: String,
    /// Its labels and instructions.
    pub lines: Vec<String>,
}

/// The label at which a [`Chooser`] enters a function, which the linker cannot redirect.
pub fn local_entry(symbol: &str) -> String {
    format!(".L{symbol}_entry")
}

/// One assembly file.
#[derive(Clone, Debug)]
pub struct Source<'a> {
    /// The comment at its head.
    pub comment: String,
    /// The preprocessor condition under which the functions are assembled.
    pub condition: String,
    /// The macro that, when defined, gives the symbols hidden visibility.
    pub hidden_macro: String,
    /// The convention that the functions keep.
    pub abi: Abi,
    /// The functions.
    pub functions: Vec<Function<'a>>,
}

impl<'a> Source<'a> {
    /// The assembly of a field library.
    pub fn of(library: &'a Library) -> Source<'a> {
        let straight = library.functions.iter();
        let straight = straight.map(|f| (f.name.as_str(), describe::function(f), &f.assembly));
        let drivers = library.drivers.iter();
        let drivers = drivers.map(|d| {
            (
                d.operation.name(),
                describe::driver(d.operation),
                &d.assembly,
            )
        });
        let functions = straight
            .chain(drivers)
            .flat_map(|(name, comment, assembly)| {
                assembly
                    .routines()
                    .into_iter()
                    .map(move |(suffix, routine)| Function {
                        symbol: format!("{}_{name}{suffix}", library.name),
                        comment: comment.clone(),
                        routine,
                    })
            });
        Source {
            comment: format!(
                "{}: field arithmetic for x86-64.\n\n{}\n{}",
                library.name,
                describe::library(library),
                claims(library)
            ),
            condition: assembly_condition(&library.name, library.abi),
            hidden_macro: format!("{}_HIDDEN", library.name.to_uppercase()),
            abi: library.abi,
            functions: functions.collect(),
        }
    }

    /// The text of a `.S` file, for GCC and Clang.
    pub fn gnu(&self) -> Result<String, Unprintable> {
        self.gnu_with(None)
    }

    /// The same, after a function that only chooses among the others.
    pub fn gnu_with(&self, chooser: Option<&Chooser>) -> Result<String, Unprintable> {
        let mut text = block_comment(&self.comment);
        let _ = writeln!(text, "\n#if {}\n\n#if defined(__APPLE__)", self.condition);
        let symbols = self.functions.iter().map(|function| &function.symbol);
        for symbol in symbols.chain(chooser.map(|chooser| &chooser.symbol)) {
            let _ = writeln!(text, "#define {symbol} _{symbol}");
        }
        text += "#endif\n\n";
        text += &fill(
            include_str!("assembly/prelude.S"),
            &[("hidden", &self.hidden_macro)],
        );
        if let Some(Chooser {
            symbol,
            comment,
            lines,
        }) = chooser
        {
            let _ = write!(
                text,
                "\n{}\t.text\n\t.p2align 6\n\tEXPORT({symbol})\n",
                block_comment(comment)
            );
            let _ = writeln!(
                text,
                "{symbol}:\n\tUNWIND_BEGIN({symbol})\n{}",
                lines.join("\n")
            );
            let _ = writeln!(text, "\tUNWIND_END\n\tSIZE({symbol})");
        }
        for function in &self.functions {
            text += &self.gnu_function(function, chooser.is_some())?;
        }
        text += "\n#endif\n\n";
        text += include_str!("assembly/stack_note.S");
        if self.functions.iter().all(|f| has_landing_pad(f.routine)) {
            text += include_str!("assembly/cet_note.S");
        }
        Ok(text)
    }

    fn gnu_function(&self, function: &Function, is_chosen: bool) -> Result<String, Unprintable> {
        let symbol = &function.symbol;
        let listing = Listing::of(function.routine, Syntax::Att, &format!(".L{symbol}"))?;
        let mut text = format!("\n{}", block_comment(&function.comment));
        let _ = writeln!(text, "\t.text\n\t.p2align 6\n\tEXPORT({symbol})");
        if is_chosen {
            let _ = writeln!(text, "{}:", local_entry(symbol));
        }
        let mut entry = Frame::new(self.abi);
        for (index, procedure) in listing.procedures().enumerate() {
            let name = match &procedure[0].procedure {
                Some(label) if index > 0 => label,
                _ => symbol,
            };
            let _ = writeln!(text, "{name}:\n\tUNWIND_BEGIN({name})");
            let notes = match index {
                0 => entry.describe(procedure),
                _ => entry.of_callee().describe(procedure),
            };
            for (line, notes) in procedure.iter().zip(notes) {
                if let Some(label) = &line.label {
                    let _ = writeln!(text, "{label}:");
                }
                let _ = writeln!(text, "\t{}", line.text);
                for note in notes {
                    let _ = writeln!(text, "\t{note}");
                }
            }
            text += "\tUNWIND_END\n";
        }
        let _ = writeln!(text, "\tSIZE({symbol})");
        if !function.routine.constants.is_empty() {
            let _ = writeln!(text, "\tREAD_ONLY\n\t.p2align 6\n{}:", listing.constants);
            for word in &function.routine.constants {
                let _ = writeln!(text, "\t.quad {word:#018x}");
            }
        }
        Ok(text)
    }

    /// The text of a NASM file. It has no condition and no unwind tables.
    pub fn nasm(&self) -> Result<String, Unprintable> {
        let mut text = comment("; ", &self.comment) + include_str!("assembly/prelude.asm");
        for function in &self.functions {
            let symbol = &function.symbol;
            let listing = Listing::of(function.routine, Syntax::Nasm, &format!("..@{symbol}"))?;
            let _ = write!(text, "\n{}", comment("; ", &function.comment));
            let _ = writeln!(text, "SECTION .text\nALIGN 64\nGLOBAL {symbol}\n{symbol}:");
            for line in listing.text() {
                let _ = writeln!(text, "{line}");
            }
            if !function.routine.constants.is_empty() {
                let _ = writeln!(text, "SECTION READ_ONLY\nALIGN 64\n{}:", listing.constants);
                for word in &function.routine.constants {
                    let _ = writeln!(text, "\tdq {word:#018x}");
                }
            }
        }
        Ok(text)
    }
}

/// The target of a library's assembly, and what was checked of it.
fn claims(library: &Library) -> String {
    let convention = match library.abi {
        Abi::Sysv => "System V",
        Abi::Win64 => "Win64",
    };
    let extensions = match library.functions.first().map(|f| &f.assembly) {
        Some(Assembly {
            adx: Some(_),
            baseline: Some(_),
        }) => "; BMI2 and ADX in the functions named _adx",
        Some(Assembly { adx: Some(_), .. }) => ", BMI2, ADX",
        _ => "",
    };
    format!(
        "Target:   x86-64 {convention}{extensions}\n\
         Timing:   no branch or address depends on an operand's value\n\
         Checked:  the bytes of each function, by the checker proved in Coq; the assembler is trusted"
    )
}

/// Whether the routine starts with `endbr64`, as indirect branch tracking demands.
fn has_landing_pad(routine: &Routine) -> bool {
    routine.code.starts_with(&[0xf3, 0x0f, 0x1e, 0xfa])
}
