//! The packages for Rust, Go, Java, Zig and JSON, and what they need beyond the C library.
//!
//! Go takes machine code of its own, which keeps off the registers that Go reserves. Rust takes a
//! second library with 32-bit limbs, and a generator of the multiplicative group.

use emit::{File, names};
use field::prime::Prime;
use search::{Register, Target};

use crate::{
    Error, Event, Language, Machine, Manifest, Observer, Options, Repr, generator, plan, print,
};

/// The targets of Go's assembly, if the library has any.
pub(crate) fn go_targets(options: &Options) -> Vec<Target> {
    let machine = Machine {
        abi: x86::Abi::Sysv,
        frame_pointer: false,
        ..options.machine.clone()
    };
    let reserve = |target| Target {
        reserved: vec![Register::R14, Register::R15],
        ..target
    };
    let targets = machine.targets().into_iter().map(reserve);
    targets.filter(|_| options.emits(Language::Go)).collect()
}

/// Whether machine code is for Go, and not for the `.S` file.
pub(crate) fn is_for_go(target: &Target) -> bool {
    !target.reserved.is_empty()
}

/// Refuses names that one of the languages cannot take.
pub(crate) fn check_names(
    options: &Options,
    library: &str,
    formulas: &[&str],
) -> Result<(), Error> {
    let languages = [
        (Language::C, names::C),
        (Language::Rust, names::RUST),
        (Language::Go, names::GO),
        (Language::Java, names::JAVA),
        (Language::Zig, names::ZIG),
    ];
    let mut wanted = languages
        .into_iter()
        .filter(|&(language, _)| options.emits(language));
    let outcome = wanted.try_for_each(|(_, names)| names.check(library, formulas));
    outcome.map_err(|clash| Error::Usage(clash.to_string()))
}

/// The arguments of the Rust crate's second library, if it has one.
fn narrow_options(options: &Options) -> Option<Options> {
    (options.emits(Language::Rust) && options.word == 64).then(|| Options {
        word: 32,
        repr: if options.repr == Repr::Montgomery {
            Repr::Montgomery
        } else {
            Repr::Auto
        },
        limbs: None,
        emit: vec![Language::Rust],
        machine: Machine::default(),
        ..options.clone()
    })
}

/// Gives a manifest what its Rust crate needs. `build` makes and proves a library, unsearched.
pub(crate) fn complete(
    manifest: &mut Manifest,
    prime: &Prime,
    build: impl Fn(&Options, field::Layout) -> Result<Manifest, Error>,
    observer: &dyn Observer,
) -> Result<(), Error> {
    let options = &manifest.arguments;
    if !options.emits(Language::Rust) {
        return Ok(());
    }
    manifest.generator = generator::choose(prime.value(), options.generator.as_deref())?;
    if manifest.generator.is_none() {
        observer.notify(Event::Warning(
            "p - 1 could not be factored, so the Rust crate has no `ff` or `arkworks` feature\n  \
             help: pass a generator of the multiplicative group with --generator",
        ));
    }
    let narrow =
        narrow_options(options).map(|options| build(&options, plan::layout(prime, &options)?));
    match narrow.transpose() {
        Ok(narrow) => manifest.narrow = narrow.map(Box::new),
        Err(error) => observer.notify(Event::Warning(&format!(
            "the Rust crate has 64-bit limbs on every target: with 32-bit limbs, {}",
            error.cause()
        ))),
    }
    Ok(())
}

/// Whether a stored 32-bit library, if there is one, belongs to this manifest.
pub(crate) fn owns_narrow(manifest: &Manifest) -> bool {
    manifest.narrow.as_ref().is_none_or(|narrow| {
        narrow.field == manifest.field
            && narrow_options(&manifest.arguments).as_ref() == Some(&narrow.arguments)
    })
}

/// The files of each package that is asked for. `library` has the machine code of the `.S` file.
pub(crate) fn files(manifest: &Manifest, library: &emit::Library) -> Result<Vec<File>, Error> {
    let emits = |language| manifest.arguments.emits(language);
    let mut files = Vec::new();
    if emits(Language::Rust) {
        let narrow = manifest.narrow.as_deref().map(print::library).transpose()?;
        let extras = emit::rust::Extras {
            narrow: narrow.as_ref(),
            generator: manifest.generator.as_ref(),
        };
        files.extend(emit::rust::files(library, extras)?);
    }
    if emits(Language::Go) {
        files.extend(emit::go::files(&print::library(&for_go(manifest))?)?);
    }
    if emits(Language::Java) {
        files.extend(emit::java::files(library));
    }
    if emits(Language::Zig) {
        files.extend(emit::zig::files(library));
    }
    if emits(Language::Json) {
        files.extend(emit::json::files(library));
    }
    Ok(files)
}

/// The manifest with only Go's machine code. The printers take the first of each instruction set.
fn for_go(manifest: &Manifest) -> Manifest {
    let mut manifest = manifest.clone();
    for function in &mut manifest.functions {
        function.assembly.retain(|code| is_for_go(&code.target));
    }
    for formula in &mut manifest.formulas {
        formula.assembly.retain(|code| is_for_go(&code.target));
    }
    manifest
        .drivers
        .iter_mut()
        .for_each(|driver| driver.assembly.clear());
    manifest
}
