//! Repeats the checks of a library's recorded code inside Coq.

use verify::foreign::Verdict;
use verify::replay::Replayer;
use x86::{Claim, Image};

use crate::check::Finding;
use crate::drivers::DriverFunction;
use crate::manifest::{self, Function, Manifest};
use crate::{Error, Observer, prove};

type Replayed = Result<(), Box<dyn std::error::Error>>;

#[derive(Clone, Copy)]
enum Recorded<'a> {
    Straight(&'a Function),
    Driver(&'a DriverFunction),
}

/// Replays the named functions, or all but the formulas if none is named.
pub fn replay(
    manifest: &Manifest,
    names: &[String],
    observer: &dyn Observer,
) -> Result<Vec<Finding>, Error> {
    let straight = manifest
        .functions
        .iter()
        .map(|f| (f.name.name(), Recorded::Straight(f)));
    let drivers = manifest
        .drivers
        .iter()
        .map(|d| (d.name.name(), Recorded::Driver(d)));
    let all = Vec::from_iter(straight.chain(drivers));
    let named = |name: &String| {
        let found = all
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
        found.copied().ok_or_else(|| {
            let known = Vec::from_iter(all.iter().map(|&(known, _)| known));
            Error::Usage(format!(
                "cannot replay {name:?}\n  help: choose from {}",
                known.join(", ")
            ))
        })
    };
    let chosen = match names {
        [] => all.clone(),
        _ => names.iter().map(named).collect::<Result<_, _>>()?,
    };
    let replayer = Replayer::new().map_err(|error| Error::Usage(error.to_string()))?;
    Ok(prove::each(&chosen, observer, |&(name, recorded)| {
        let replayed = match recorded {
            Recorded::Straight(function) => every_form(&replayer, manifest, function),
            Recorded::Driver(driver) => every_driver_form(&replayer, manifest, driver),
        };
        Finding {
            symbol: manifest.symbol(name),
            place: format!("{}, replayed inside Coq", manifest::FILE),
            fault: replayed
                .err()
                .map(|error| Verdict::Unproved(error.to_string())),
        }
    }))
}

fn every_driver_form(
    replayer: &Replayer,
    manifest: &Manifest,
    driver: &DriverFunction,
) -> Replayed {
    let (representation, plan) = (&manifest.layout.representation, &driver.plan);
    let (prover, portable) = (verify::DriverProver::default(), driver.portable(manifest)?);
    let certificates = prover.prove(representation, plan, &portable)?;
    let roles = driver
        .script(manifest)?
        .kernels
        .into_iter()
        .map(|(role, _)| role);
    let programs =
        Vec::from_iter(roles.zip(portable.kernels.into_iter().map(|kernel| kernel.program)));
    replayer.replay_driver((representation, plan), &programs, &certificates)?;
    for code in &driver.assembly {
        let (decoded, abi) = (Image::from(&code.routine).decode(), code.target.abi);
        let proved = prover.prove_code(&decoded, abi, representation, plan)?;
        replayer.replay_driver_code(&decoded, abi, (representation, plan), &proved.certificates)?;
    }
    Ok(())
}

fn every_form(replayer: &Replayer, manifest: &Manifest, function: &Function) -> Replayed {
    let claim = Claim::Operation(&manifest.layout.representation, function.name);
    let program = &function.portable.program;
    replayer.replay_program(program, claim, &verify::prove_program(program, claim)?)?;
    for code in &function.assembly {
        let (decoded, abi) = (Image::from(&code.routine).decode(), code.target.abi);
        let proved = verify::prove_decoded(&decoded, abi, claim)?;
        replayer.replay_code(&decoded, abi, claim, &proved.certificates)?;
    }
    Ok(())
}
