//! Repeats the checks of a library's recorded code inside Coq.

use verify::foreign::Verdict;
use verify::replay::Replayer;
use x86::{Claim, Image};

use crate::check::Finding;
use crate::manifest::{self, Function, Manifest};
use crate::{Error, Observer, prove};

/// Replays the named functions, or all the straight-line ones if none is named.
pub fn replay(
    manifest: &Manifest,
    names: &[String],
    observer: &dyn Observer,
) -> Result<Vec<Finding>, Error> {
    let named = |name: &String| {
        let mut functions = manifest.functions.iter();
        let function =
            functions.find(|function| function.name.name().eq_ignore_ascii_case(name.trim()));
        function.ok_or_else(|| {
            let known: Vec<_> = manifest
                .functions
                .iter()
                .map(|function| function.name.name())
                .collect();
            Error::Usage(format!(
                "cannot replay {name:?}\n  help: choose from {}",
                known.join(", ")
            ))
        })
    };
    let functions: Vec<&Function> = match names {
        [] => manifest.functions.iter().collect(),
        _ => names.iter().map(named).collect::<Result<_, _>>()?,
    };
    let replayer = Replayer::new().map_err(|error| Error::Usage(error.to_string()))?;
    Ok(prove::each(&functions, observer, |function| Finding {
        symbol: manifest.symbol(function.name.name()),
        place: format!("{}, replayed inside Coq", manifest::FILE),
        fault: every_form(&replayer, manifest, function)
            .err()
            .map(|error| Verdict::Unproved(error.to_string())),
    }))
}

fn every_form(
    replayer: &Replayer,
    manifest: &Manifest,
    function: &Function,
) -> Result<(), Box<dyn std::error::Error>> {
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
