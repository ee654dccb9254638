//! Hands a library's code to the checker.

use std::sync::atomic::{AtomicUsize, Ordering};

use field::Layout;
use ir::{Operation, Program};
use rayon::prelude::*;
use search::{Cpu, Target};
use x86::{Claim, Image, Routine};

use crate::manifest::{Function, Manifest};
use crate::{Error, Event, Observer};

fn unproved(operation: Operation, form: &str, cause: impl ToString) -> Error {
    Error::Unproved {
        function: format!("{} ({form})", operation.name()),
        cause: cause.to_string(),
    }
}

/// Proves that a word program is the operation.
pub(crate) fn program(
    layout: &Layout,
    operation: Operation,
    program: &Program,
) -> Result<(), Error> {
    let proof = verify::prove_program(program, Claim::Operation(&layout.representation, operation));
    proof
        .map(drop)
        .map_err(|cause| unproved(operation, "word program", cause))
}

/// Fails if the code has an instruction that its target's processors may lack.
pub(crate) fn fits(function: &str, image: &Image, cpu: Cpu) -> Result<(), Error> {
    match image.decode().extension_beyond(cpu == Cpu::Adx) {
        None => Ok(()),
        Some(extension) => Err(Error::Unproved {
            function: format!("{function} (assembly)"),
            cause: format!("it needs {extension}, which its target's processors may lack"),
        }),
    }
}

/// Proves that machine code is the operation.
pub(crate) fn routine(
    layout: &Layout,
    operation: Operation,
    target: &Target,
    routine: &Routine,
) -> Result<(), Error> {
    let claim = Claim::Operation(&layout.representation, operation);
    let proof = verify::prove_routine(routine, target.abi, claim);
    proof.map_err(|cause| unproved(operation, "assembly", cause))?;
    fits(operation.name(), &Image::from(routine), target.cpu)
}

/// Proves every form of a stored function.
pub(crate) fn function(layout: &Layout, function: &Function) -> Result<(), Error> {
    program(layout, function.name, &function.portable.program)?;
    let mut codes = function.assembly.iter();
    codes.try_for_each(|code| routine(layout, function.name, &code.target, &code.routine))
}

/// Proves every form of each stored driver.
pub(crate) fn drivers(manifest: &Manifest, observer: &dyn Observer) -> Vec<Result<(), Error>> {
    let prover = verify::DriverProver::default();
    each(&manifest.drivers, observer, |driver| {
        driver.prove(manifest, &prover)
    })
}

/// Proves all the code of a stored library.
pub(crate) fn all(manifest: &Manifest, observer: &dyn Observer) -> Result<(), Error> {
    let outcomes = each(&manifest.functions, observer, |f| {
        function(&manifest.layout, f)
    });
    outcomes.into_iter().collect::<Result<(), _>>()?;
    drivers(manifest, observer)
        .into_iter()
        .collect::<Result<(), _>>()?;
    crate::formulas::prove_all(manifest, observer)?
        .into_iter()
        .collect::<Result<(), _>>()?;
    manifest
        .narrow
        .as_ref()
        .map_or(Ok(()), |narrow| all(narrow, observer))
}

/// Runs a proof for each item, on all cores.
pub(crate) fn each<T: Sync, R: Send>(
    items: &[T],
    observer: &dyn Observer,
    prove: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let (finished, total) = (AtomicUsize::new(0), items.len());
    observer.notify(Event::Proving { done: 0, total });
    let prove = |item| {
        let outcome = prove(item);
        let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
        observer.notify(Event::Proving { done, total });
        outcome
    };
    items.par_iter().with_max_len(1).map(prove).collect()
}
