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
use crate::manifest::{self, Code, Function, Manifest, Portable, Verdict};
use crate::tune::{Job, Tuner};
use crate::{
    Error, Event, Observer, Options, Repr, Search, compilers, languages, plan, prove, publish,
    timing,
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
    let mut layout = plan::layout(&prime, options)?;
    let folder = Folder::open(output.unwrap_or(Path::new(&name)))?;
    let subject = serde_json::json!({ "modulus": prime.value().to_string(), "arguments": options });
    let mut tuner = Tuner::new(subject, search, &plan::targets(options), &folder, observer)?;
    if options.repr == Repr::Fastest {
        layout = fastest_layout(&prime, options, layout, tuner.as_mut(), observer)?;
    }
    let processor = tuner.is_some().then(search::host_name);
    let proved = |options: &Options, layout: Layout| {
        let operations: Vec<_> = options.operations().collect();
        let functions = prove::each(&operations, observer, |&operation| {
            unsearched(&layout, operation, options)
        });
        Ok(Manifest {
            format: manifest::FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            printer: emit::PRINTER_VERSION,
            field: field.into(),
            name: name.clone(),
            arguments: options.clone(),
            search: search.clone(),
            processor: processor.clone(),
            layout,
            functions: functions.into_iter().collect::<Result<_, _>>()?,
            generator: None,
            narrow: None,
            files: Vec::new(),
        })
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

/// A function from the templates that come first, passing over any that the prover cannot settle.
fn unsearched(layout: &Layout, operation: Operation, options: &Options) -> Result<Function, Error> {
    let contract = Contract::of(&layout.representation, operation);
    let portable = first_success(
        field::variants(layout, operation, Style::Portable),
        |variant| {
            prove::program(layout, operation, &variant.program)?;
            Ok(Portable {
                algorithm: variant.name,
                program: variant.program,
            })
        },
    )?;
    let compile = |target: Target| {
        first_success(
            field::variants(layout, operation, plan::style(&target)),
            |variant| {
                let routine = search::compile(&variant.program, &contract.signature, &target)?;
                prove::routine(layout, operation, &target, &routine)?;
                Ok(Code {
                    target: target.clone(),
                    algorithm: variant.name,
                    routine,
                    search: None,
                    timings: Vec::new(),
                })
            },
        )
    };
    Ok(Function {
        name: operation,
        contract: manifest::contract_text(&contract),
        verdict: Verdict::Proved,
        portable,
        assembly: plan::targets(options)
            .into_iter()
            .map(compile)
            .collect::<Result<_, _>>()?,
    })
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

/// An operation's share of the search: about its share of the time of curve arithmetic.
pub(crate) fn weight(operation: Operation) -> u32 {
    match operation {
        Operation::Mul => 9,
        Operation::Square => 7,
        Operation::Add | Operation::Sub => 1,
        _ => 0,
    }
}

/// Searches the functions that matter, and keeps the fastest routine of each that is proved.
fn improve(manifest: &mut Manifest, tuner: Tuner, observer: &dyn Observer) -> Result<(), Error> {
    let layout = &manifest.layout;
    let (mut jobs, mut places) = (Vec::new(), Vec::new());
    for function in manifest.functions.iter_mut().filter(|f| weight(f.name) > 0) {
        let operation = function.name;
        for code in function
            .assembly
            .iter_mut()
            .filter(|code| search::host_runs(&code.target))
        {
            let mut variants = field::variants(layout, operation, plan::style(&code.target));
            // The search starts from the unsearched code; whatever came before it was not proved.
            variants.drain(
                ..variants
                    .iter()
                    .position(|v| v.name == code.algorithm)
                    .unwrap_or(0),
            );
            jobs.push(Job {
                label: code.label(operation.name()),
                signature: Contract::of(&layout.representation, operation).signature,
                variants,
                target: code.target.clone(),
                weight: weight(operation),
            });
            places.push((operation, code));
        }
    }
    let accept = |index: usize, routine: &x86::Routine| {
        prove::routine(layout, places[index].0, &jobs[index].target, routine)
    };
    let winners = tuner.run(&jobs, accept)?;
    for ((_, code), winner) in places.into_iter().zip(winners) {
        if let Some(winner) = winner {
            code.timings = vec![timing::Recorded::here(winner.measurement.result)];
            (code.algorithm, code.routine) = (winner.algorithm, winner.routine);
            code.search = Some(winner.measurement);
        }
    }
    if observer.is_interrupted() {
        observer.notify(Event::Warning(
            "interrupted: the library has the best code found so far; --resume goes on",
        ));
    }
    Ok(())
}

/// Races the representations that fit the prime, each with its best unsearched algorithms.
fn fastest_layout(
    prime: &Prime,
    options: &Options,
    by_rule: Layout,
    tuner: Option<&mut Tuner>,
    observer: &dyn Observer,
) -> Result<Layout, Error> {
    let mut targets = plan::targets(options).into_iter();
    let (Some(tuner), Some(target)) = (tuner, targets.find(search::host_runs)) else {
        observer.notify(Event::Warning(
            "--repr fastest needs a search, so the fixed rule picks the representation",
        ));
        return Ok(by_rule);
    };
    let mut layouts = field::contenders(prime.value(), options.word);
    layouts.retain(|layout| {
        options
            .limbs
            .is_none_or(|limbs| limbs == layout.representation.limbs())
    });
    layouts.insert(0, by_rule);
    let objective = tuner.objective();
    let race = || {
        let mut costs = vec![0.0; layouts.len()];
        for operation in [
            Operation::Mul,
            Operation::Square,
            Operation::Add,
            Operation::Sub,
        ] {
            let (mut owners, mut entrants) = (Vec::new(), Vec::new());
            for (index, layout) in layouts.iter().enumerate() {
                let signature = Contract::of(&layout.representation, operation).signature;
                for variant in field::variants(layout, operation, plan::style(&target)) {
                    entrants.push((
                        search::compile(&variant.program, &signature, &target)?,
                        signature.clone(),
                    ));
                    owners.push(index);
                }
            }
            let timings = timing::routines(&entrants, target.abi)?;
            for (index, cost) in costs.iter_mut().enumerate() {
                let own = owners
                    .iter()
                    .zip(&timings)
                    .filter(|&(&owner, _)| owner == index);
                *cost += own
                    .map(|(_, timing)| timing.cost(objective))
                    .fold(f64::INFINITY, f64::min);
            }
        }
        Ok(timing::least(costs))
    };
    Ok(layouts[tuner.decide_once(layouts.len(), race)?].clone())
}
