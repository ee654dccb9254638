//! Times the assembly against the library's own portable C, as the system's compilers build it.

// This runs generated code.
#![allow(unsafe_code)]

use std::fs;
use std::path::Path;
use std::process::Command;

use ir::Operation;
use search::Contender;
use x86::Abi;

use crate::manifest::{Function, Manifest};
use crate::timing::{self, Cycles};
use crate::{Observer, print};

/// The flags that the C is compiled with.
pub(crate) const FLAGS: [&str; 2] = ["-O3", "-march=native"];

/// One function, timed side by side.
pub(crate) struct Comparison {
    pub function: &'static str,
    pub assembly: Cycles,
    pub compilers: Vec<(&'static str, Cycles)>,
}

/// Compares mul and square with each compiler that is installed. The comparison only adorns the
/// report, so whatever fails is left out.
pub(crate) fn compare(manifest: &Manifest, observer: &dyn Observer) -> Vec<Comparison> {
    let mut products = manifest.clone();
    products.drivers.clear();
    products.formulas.clear();
    products
        .functions
        .retain(|function| matches!(function.name, Operation::Mul | Operation::Square));
    let Some(folder) = sources(&products).filter(|_| !observer.is_interrupted()) else {
        return Vec::new();
    };
    let first_of = |names: &[&'static str]| {
        names
            .iter()
            .find_map(|&name| Some((name, load(name, manifest, folder.path())?)))
    };
    let clangs = ["clang", "clang-21", "clang-20", "clang-19", "clang-18"];
    let libraries: Vec<_> = [first_of(&["gcc"]), first_of(&clangs)]
        .into_iter()
        .flatten()
        .collect();
    let compare = |function: &Function| {
        let signature = manifest.contract(function.name).signature;
        let code = function
            .assembly
            .iter()
            .find(|code| search::host_runs(&code.target))?;
        let mut contenders = vec![Contender::new(&code.routine, &signature, code.target.abi)];
        for (_, library) in &libraries {
            let symbol = manifest.symbol(function.name.name());
            // SAFETY: the symbol is the C form of this function, and `libraries` outlives the race.
            contenders.push(unsafe {
                Contender::at(*library.get(symbol.as_bytes()).ok()?, &signature, Abi::Sysv)
            });
        }
        let timings = timing::race(&contenders).ok()?;
        let compilers = libraries
            .iter()
            .map(|&(name, _)| name)
            .zip(timings[1..].iter().copied());
        Some(Comparison {
            function: function.name.name(),
            assembly: timings[0],
            compilers: compilers.collect(),
        })
    };
    let functions = products.functions.iter().filter(|_| !libraries.is_empty());
    functions.filter_map(compare).collect()
}

fn sources(manifest: &Manifest) -> Option<tempfile::TempDir> {
    let folder = tempfile::tempdir().ok()?;
    let mut library = print::library(manifest).ok()?;
    library
        .functions
        .iter_mut()
        .for_each(|function| function.assembly = emit::Assembly::default());
    for file in emit::c::files(&library)
        .into_iter()
        .filter(|file| !file.path.contains('/'))
    {
        fs::write(folder.path().join(file.path), file.text).ok()?;
    }
    Some(folder)
}

fn load(compiler: &str, manifest: &Manifest, folder: &Path) -> Option<libloading::Library> {
    let shared = folder.join(format!("{compiler}.so"));
    let mut command = Command::new(compiler);
    command
        .args(FLAGS)
        .args(["-shared", "-fPIC", "-o"])
        .arg(&shared);
    let output = command
        .arg(folder.join(format!("{}.c", manifest.name)))
        .output()
        .ok()?;
    // SAFETY: it was just built from our own source, which has no initializer.
    output
        .status
        .success()
        .then(|| unsafe { libloading::Library::new(shared) }.ok())?
}
