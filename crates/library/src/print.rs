//! From a manifest to the library's source files.

use emit::{File, assembly};
use search::Cpu;

use crate::drivers::DriverFunction;
use crate::manifest::{self, Code, Function, Manifest};
use crate::{Error, Language};

/// Every source file. The same manifest always gives the same files.
pub(crate) fn sources(manifest: &Manifest) -> Result<Vec<File>, Error> {
    let library = library(manifest)?;
    let options = &manifest.arguments;
    let mut files = Vec::new();
    if options.emits(Language::C) {
        files.extend(emit::c::files(&library));
    }
    let source = assembly::Source::of(&library);
    if options.emits(Language::X86) {
        files.push(File {
            path: assembly_path(manifest),
            text: source.gnu()?,
        });
    }
    if options.emits(Language::Nasm) {
        files.push(File {
            path: format!("{}.asm", manifest.name),
            text: source.nasm()?,
        });
    }
    files.extend(crate::languages::files(manifest, &library)?);
    Ok(files)
}

/// The name of the `.S` file.
pub(crate) fn assembly_path(manifest: &Manifest) -> String {
    format!("{}.S", manifest.name)
}

/// A function's machine code as the printers take it.
pub(crate) fn assembly(codes: &[Code]) -> emit::Assembly {
    let routine = |cpu| {
        codes
            .iter()
            .find(|code| code.target.cpu == cpu)
            .map(|code| code.routine.clone())
    };
    emit::Assembly {
        adx: routine(Cpu::Adx),
        baseline: routine(Cpu::Baseline),
    }
}

/// The library as the printers take it.
pub(crate) fn library(manifest: &Manifest) -> Result<emit::Library, Error> {
    let function = |function: &Function| emit::Function {
        name: function.name.name().into(),
        contract: manifest.contract(function.name),
        program: function.portable.program.clone(),
        assembly: assembly(&function.assembly),
        fused: None,
    };
    let driver = |driver: &DriverFunction| {
        Ok(emit::DriverFunction {
            operation: driver.name,
            driver: driver.portable(manifest)?,
            assembly: assembly(&driver.assembly),
        })
    };
    Ok(emit::Library {
        name: manifest.name.clone(),
        representation: manifest.layout.representation.clone(),
        functions: (manifest.functions.iter().map(function))
            .chain(crate::formulas::printable(manifest)?)
            .collect(),
        drivers: manifest
            .drivers
            .iter()
            .map(driver)
            .collect::<Result<_, Error>>()?,
        abi: manifest.arguments.machine.abi,
        provenance: format!(
            "limbsmith {}, `limbsmith build --from {}`",
            manifest.version,
            manifest::FILE
        ),
    })
}
