//! From a prime to a library.
//!
//! The whole library is first built and proved without any search. The search then offers faster
//! routines, and each takes its function's place only once it is proved too.

use std::path::Path;

use field::prime::Prime;
use field::{Layout, Style, Variant};
use ir::{Contract, Operation};
use search::Target;

use crate::folder::Folder;
use crate::improve::improve;
use crate::manifest::{self, Code, Function, Manifest, Portable, Verdict};
use crate::tune::Tuner;
use crate::{
    Error, Observer, Options, Repr, Search, compilers, drivers, fastest, formulas, languages, plan,
    prove, publish,
};

/// Builds the library of a field into `output`, by default a folder named after the library.
pub fn build(
    field: &str,
    options: &Options,
    search: &Search,
    output: Option<&Path>,
    observer: &dyn Observer,
) -> Result<Manifest, Error> {
    let prime: Prime = field.parse()?;
    options.validate()?;
    let name = options.name(prime.name());
    languages::check_names(options, &name, &[])?;
    let written = formulas::read(options, &name)?;
    let mut layout = plan::layout(&prime, options)?;
    let folder = Folder::open(output.unwrap_or(Path::new(&name)))?;
    let mut subject =
        serde_json::json!({ "modulus": prime.value().to_string(), "arguments": options });
    if !written.is_empty() {
        subject["formulas"] = written.iter().map(|formula| &formula.source[..]).collect();
    }
    let mut tuner = Tuner::new(subject, search, &plan::targets(options), &folder, observer)?;
    if options.repr == Repr::Fastest {
        layout = fastest::layout(&prime, options, layout, tuner.as_mut(), observer)?;
    }
    let proved = |options: &Options, layout| {
        let library = Manifest {
            format: manifest::FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            printer: emit::PRINTER_VERSION,
            field: field.into(),
            name: name.clone(),
            arguments: options.clone(),
            search: search.clone(),
            processor: tuner.is_some().then(search::host_name),
            layout,
            functions: Vec::new(),
            drivers: Vec::new(),
            formulas: Vec::new(),
            generator: None,
            narrow: None,
            files: Vec::new(),
        };
        let mut library = unsearched(library, observer)?;
        library.formulas = formulas::unsearched(&library, &written, observer)?;
        Ok(library)
    };
    let mut manifest = proved(options, layout)?;
    languages::complete(&mut manifest, &prime, proved, observer)?;
    let mut comparisons = Vec::new();
    if let Some(tuner) = tuner {
        publish::check_room(&mut manifest, &folder)?;
        improve(&mut manifest, tuner, observer)?;
        comparisons = compilers::compare(&manifest, observer);
    }
    publish::write(manifest, &comparisons, &folder)
}

/// Proves a stored library again, and prints it into `output`.
pub fn rebuild(
    from: &Path,
    output: Option<&Path>,
    observer: &dyn Observer,
) -> Result<Manifest, Error> {
    let mut manifest = Manifest::read(from)?;
    prove::all(&manifest, observer)?;
    manifest.restate_contracts();
    let folder = Folder::open(output.unwrap_or(Path::new(&manifest.name)))?;
    publish::write(manifest, &[], &folder)
}

/// Gives an empty library its functions.
fn unsearched(mut library: Manifest, observer: &dyn Observer) -> Result<Manifest, Error> {
    let (layout, targets) = (&library.layout, plan::targets(&library.arguments));
    let operations: Vec<_> = library.arguments.operations().collect();
    let functions = prove::each(&operations, observer, |&operation| {
        let assembly = targets
            .iter()
            .map(|target| unsearched_code(layout, operation, target));
        Ok(Function {
            name: operation,
            contract: manifest::contract_text(&library.contract(operation)),
            verdict: Verdict::Proved,
            portable: unsearched_program(layout, operation)?,
            assembly: assembly.collect::<Result<_, _>>()?,
        })
    });
    library.functions = functions.into_iter().collect::<Result<_, Error>>()?;
    library.drivers = drivers::unsearched(&library, observer)?;
    Ok(library)
}

/// The first portable template that is proved.
pub(crate) fn unsearched_program(layout: &Layout, operation: Operation) -> Result<Portable, Error> {
    first_success(
        field::variants(layout, operation, Style::Portable),
        |Variant { name, program }| {
            prove::program(layout, operation, &program)?;
            Ok(Portable {
                algorithm: name,
                program,
            })
        },
    )
}

/// The first template whose machine code is proved.
pub(crate) fn unsearched_code(
    layout: &Layout,
    operation: Operation,
    target: &Target,
) -> Result<Code, Error> {
    let signature = Contract::of(&layout.representation, operation).signature;
    first_success(
        field::variants(layout, operation, plan::style(target)),
        |variant| {
            let routine = search::compile(&variant.program, &signature, target)?;
            prove::routine(layout, operation, target, &routine)?;
            Ok(Code {
                target: target.clone(),
                algorithm: variant.name,
                routine,
                search: None,
                timings: Vec::new(),
                fusion: None,
            })
        },
    )
}

/// The first success, or else the first failure.
fn first_success<T>(
    variants: Vec<Variant>,
    attempt: impl Fn(Variant) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut outcomes = variants.into_iter().map(attempt);
    let first = outcomes.next().expect("every operation has a template");
    first.or_else(|failure| outcomes.find_map(Result::ok).ok_or(failure))
}
