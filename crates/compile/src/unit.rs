//! A whole module, or one function with all that it needs, as one assembly file.

use std::fmt::Write;
use std::process::Command;

use llvm::{Clang, Module};

use crate::features::Features;
use crate::forms::Forms;
use crate::function::Compilation;
use crate::import::import;
use crate::listing::pool_name;
use crate::program::Program;
use crate::select::Planner;
use crate::symbols::Symbols;
use crate::tune::{Budget, Searched, search};
use crate::validate::Evidence;
use crate::{Error, data};

/// A module that the importer has taken.
pub struct Unit {
    symbols: Symbols,
    functions: Vec<Imported>,
    data: String,
    /// How many operations on vectors the target lacks.
    emulated: usize,
}

struct Imported {
    symbol: u32,
    section: String,
    features: Features,
    program: Program,
}

/// Code that has yet to be validated.
pub struct Assembly {
    /// For the GNU assembler.
    pub text: String,
    /// What validates the assembled text.
    pub evidence: Evidence,
    /// What the search did, if there was one.
    pub searched: Option<Searched>,
}

impl Unit {
    /// With a `root`, only that function is exported, and only what it needs is kept.
    pub fn import(module: &Module, root: Option<&str>) -> Result<Unit, Error> {
        let symbols = Symbols::new(module, root)?;
        let (mut functions, mut emulated) = (Vec::new(), 0);
        for function in module
            .functions
            .iter()
            .filter(|function| symbols.defined(&function.name).is_some())
        {
            if let Some(triple) = module
                .triple
                .as_ref()
                .filter(|triple| !is_x86_64_elf(triple))
            {
                return Err(Error::unsupported(
                    &function.location,
                    format!("the target {triple}"),
                ));
            }
            let symbol = symbols.number(&function.name).expect("it is defined");
            let section =
                symbols.list[symbol as usize].section(".text", "ax", symbol, &function.location)?;
            let imported = import(module, function, &symbols)?;
            emulated += imported.emulated;
            functions.push(Imported {
                symbol,
                section,
                features: Features::of(function),
                program: imported.program,
            });
        }
        Ok(Unit {
            data: data::print(module, &symbols)?,
            symbols,
            functions,
            emulated,
        })
    }

    /// Imports a C source, which `import` reads with the options for Clang that it is given.
    ///
    /// Clang's vectorizers count on its own back end, which knows far more idioms than this one.
    /// So their work is kept only if it needs nothing that the target lacks.
    pub fn best(mut import: impl FnMut(&[&str]) -> Result<Unit, Error>) -> Result<Unit, Error> {
        let vectorized = match import(&["-fno-slp-vectorize"]) {
            Ok(unit) if unit.emulated == 0 => return Ok(unit),
            Err(error) if !error.is_undecided() => return Err(error),
            vectorized => vectorized,
        };
        let plain = import(&["-fno-slp-vectorize", "-fno-vectorize"])?;
        Ok(vectorized
            .ok()
            .filter(|unit| unit.emulated <= plain.emulated)
            .unwrap_or(plain))
    }

    /// The extensions that the code may use, by LLVM's names.
    pub fn extensions(&self) -> Vec<&'static str> {
        self.functions
            .iter()
            .fold(Features::default(), |all, function| {
                all.union(function.features)
            })
            .names()
            .collect()
    }

    /// Selects, schedules and allocates. Without a budget, the result is the same on every machine.
    pub fn compile(self, budget: Option<&Budget>) -> Assembly {
        let Unit {
            symbols,
            mut functions,
            data,
            ..
        } = self;
        let (forms, mut planner) = (Forms::new(), Planner::default());
        let start = |function: &mut Imported| {
            Compilation::new(
                std::mem::take(&mut function.program),
                function.features,
                &symbols,
                &forms,
                &mut planner,
            )
        };
        let mut compilations: Vec<_> = functions.iter_mut().map(start).collect();
        let searched = budget.map(|budget| search(&mut compilations, &forms, budget));
        let (mut text, mut claims) = (String::new(), Vec::new());
        for (function, compilation) in functions.into_iter().zip(compilations) {
            let (symbol, pool) = (
                &symbols.list[function.symbol as usize],
                compilation.selected.pool.clone(),
            );
            let (name, align) = (&symbol.name, symbol.linking.align.unwrap_or(0).max(32));
            let (code, claim) = compilation.finish(name, &symbols, &forms);
            let _ = write!(
                text,
                "\n\t{}\n{}\t.type {name}, @function\n\t.balign {align}\n{name}:\n\t.cfi_startproc\n{code}\t.cfi_endproc\n\t.size {name}, .-{name}\n",
                function.section,
                symbol.directives()
            );
            if !pool.is_empty() {
                let name = pool_name(name);
                let _ = write!(
                    text,
                    "\n\t.section .rodata.{name},\"a\",@progbits\n\t.balign 32\n{name}:\n{}",
                    data::byte_lines(&pool)
                );
            }
            claims.push(claim);
        }
        text += &data;
        text.extend(
            symbols
                .list
                .iter()
                .filter(|symbol| !symbol.is_defined)
                .map(|symbol| symbol.directives()),
        );
        text += "\n\t.section .note.GNU-stack,\"\",@progbits\n";
        let symbols = symbols.list.into_iter().map(|symbol| symbol.name).collect();
        Assembly {
            text,
            searched,
            evidence: Evidence { symbols, claims },
        }
    }
}

fn is_x86_64_elf(triple: &str) -> bool {
    let others = [
        "windows", "darwin", "macos", "apple", "uefi", "x32", "mingw", "cygwin",
    ];
    triple.starts_with("x86_64") && others.iter().all(|other| !triple.contains(other))
}

/// The object that Clang's assembler makes of the text.
pub fn assemble(clang: &Clang, text: &str) -> Result<Vec<u8>, Error> {
    let failed = |error: std::io::Error| Error::Usage(format!("cannot run the assembler: {error}"));
    let scratch = tempfile::tempdir().map_err(failed)?;
    let (source, object) = (scratch.path().join("unit.s"), scratch.path().join("unit.o"));
    std::fs::write(&source, text).map_err(failed)?;
    let mut command = Command::new(clang.program());
    let output = command
        .args(["--target=x86_64-linux-gnu", "-c"])
        .arg(&source)
        .arg("-o")
        .arg(&object)
        .output()
        .map_err(failed)?;
    if !output.status.success() {
        let cause = format!(
            "the assembler refused it:\n{:.600}",
            String::from_utf8_lossy(&output.stderr)
        );
        return Err(Error::Unproved {
            function: "the unit".into(),
            cause,
        });
    }
    std::fs::read(object).map_err(failed)
}
