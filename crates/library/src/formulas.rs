//! Fused formulas as functions of a library.
//!
//! The manifest stores each formula's text, and the steps of each of its forms. A check reads the
//! text again, so what is proved is always the formula that the header shows.

mod make;
mod tune;

use std::path::Path;

use field::formulas::{Formula, MOST_BYTES};
use ir::formula::{Fusion, PIECE_INFIX, Piece};
use ir::{Contract, Representation, Signature};
use serde::{Deserialize, Serialize};
use verify::{FormulaProver, ProvedSteps};
use x86::Image;

use crate::manifest::{Code, Manifest, Verdict};
use crate::{Error, Observer, Options, languages, plan, print, prove, stored};
pub(crate) use make::unsearched;
pub(crate) use tune::{improve, share, unsearched_routine};

/// Portable source has the steps inlined up to this many statements, and else calls them.
const LONGEST_PRINTED: usize = 2500;
/// The most statements of a formula, with its steps inlined.
const LONGEST: usize = 1 << 22;

/// A function that is a formula.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FormulaFunction {
    /// Its name.
    pub name: String,
    /// Its text.
    pub source: String,
    /// Its contract, as text.
    pub contract: Vec<String>,
    /// What the checker said of all its code.
    pub verdict: Verdict,
    /// What portable source is printed from.
    pub portable: Fusion,
    /// Its machine code, for each target, each with its own steps.
    pub assembly: Vec<Code>,
}

fn unproved(formula: &Formula, form: &str, cause: impl ToString) -> Error {
    Error::Unproved {
        function: format!("{} ({form})", formula.name),
        cause: cause.to_string(),
    }
}

/// The formulas that the arguments ask for, of a library with this name.
pub(crate) fn read(options: &Options, library: &str) -> Result<Vec<Formula>, Error> {
    let Some(path) = options.formulas.as_deref() else {
        return Ok(Vec::new());
    };
    let text = read_text(path).map_err(|error| stored::Error::Unreadable(path.into(), error))?;
    let formulas = parse(&text, options, library);
    formulas.map_err(|mistake| Error::Usage(format!("{}, {mistake}", path.display())))
}

fn read_text(path: &Path) -> std::io::Result<String> {
    if std::fs::metadata(path)?.len() > MOST_BYTES as u64 {
        return Err(std::io::Error::other(format!(
            "it has more than {MOST_BYTES} bytes"
        )));
    }
    stored::read_text(path)
}

fn parse(
    text: &str,
    options: &Options,
    library: &str,
) -> Result<Vec<Formula>, field::formulas::Mistake> {
    let formulas = field::formulas::read(text)?;
    let mut names = Vec::new();
    for formula in &formulas {
        names.push(&formula.name[..]);
        if emit::names::is_library_name(&formula.name, PIECE_INFIX) {
            let message = format!(
                "the library keeps the name `{}` for a function of its own",
                formula.name
            );
            return Err(formula.misnamed(message));
        }
        languages::check_names(options, library, &names)
            .map_err(|clash| formula.misnamed(clash.cause()))?;
    }
    Ok(formulas)
}

impl Manifest {
    /// Its formulas as they are written, in the order of [`Manifest::formulas`].
    pub fn written(&self) -> Result<Vec<Formula>, Error> {
        if self.formulas.is_empty() {
            return Ok(Vec::new());
        }
        let sources: Vec<_> = self.formulas.iter().map(|f| &f.source[..]).collect();
        let formulas = parse(&sources.join("\n"), &self.arguments, &self.name);
        let formulas =
            formulas.map_err(|mistake| Error::Usage(format!("its formulas, {mistake}")))?;
        let stored = self.formulas.iter().map(|f| (&f.name, &f.source));
        match formulas.iter().map(|f| (&f.name, &f.source)).eq(stored) {
            true => Ok(formulas),
            false => Err(Error::Usage(
                "a formula's name is not that of its text".into(),
            )),
        }
    }

    /// Each formula, stored and as it is written.
    pub(crate) fn each_formula(&self) -> Result<Vec<(&FormulaFunction, Formula)>, Error> {
        Ok(self.formulas.iter().zip(self.written()?).collect())
    }

    /// Whether the formulas are those of another library.
    pub(crate) fn has_formulas_of(&self, other: &Manifest) -> bool {
        let sources = self.formulas.iter().map(|f| &f.source);
        sources.eq(other.formulas.iter().map(|f| &f.source))
    }
}

/// A formula's signature, with its own names.
pub fn signature(formula: &Formula, representation: &Representation) -> Signature {
    let mut signature = formula.written.signature(representation);
    for (parameter, name) in signature.parameters.iter_mut().zip(&formula.parameters) {
        parameter.name = name.clone();
    }
    signature
}

pub(crate) fn contract_text(name: &str, source: &str) -> Vec<String> {
    let promise = emit::formula_promise(name, source);
    promise
        .lines()
        .filter(|line| !line.is_empty())
        .map(String::from)
        .collect()
}

/// Proves that steps compute a formula.
pub(crate) fn prove_steps<'a>(
    manifest: &'a Manifest,
    formula: &Formula,
    fusion: Option<&Fusion>,
    prover: &FormulaProver,
) -> Result<ProvedSteps<'a>, Error> {
    let fusion = fusion.ok_or_else(|| unproved(formula, "assembly", "it has no steps"))?;
    if fusion.inlined_size() > LONGEST {
        return Err(unproved(formula, "steps", "they are too long to check"));
    }
    // The printers give all of a function's arrays one word size.
    let word_bits = manifest.layout.representation.word_bits;
    if !fusion
        .pieces
        .iter()
        .flat_map(Piece::shapes)
        .all(|shape| shape.word_bits == word_bits)
    {
        return Err(unproved(
            formula,
            "steps",
            "a piece has words of another size",
        ));
    }
    let proof = prover.prove(&manifest.layout.representation, &formula.written, fusion);
    proof.map_err(|cause| unproved(formula, "steps", cause))
}

/// Proves that machine code computes a formula.
fn prove_code(
    manifest: &Manifest,
    formula: &Formula,
    code: &Code,
    prover: &FormulaProver,
) -> Result<(), Error> {
    let (steps, image) = (
        prove_steps(manifest, formula, code.fusion.as_ref(), prover)?,
        Image::from(&code.routine),
    );
    let proof = steps.prove_code(&image.decode(), code.target.abi);
    proof.map_err(|cause| unproved(formula, "assembly", cause))?;
    prove::fits(&formula.name, &image, code.target.cpu)
}

/// Proves every form of each stored formula.
pub(crate) fn prove_all(
    manifest: &Manifest,
    observer: &dyn Observer,
) -> Result<Vec<Result<(), Error>>, Error> {
    let prover = FormulaProver::default();
    let formulas = manifest.each_formula()?;
    if formulas.is_empty() {
        return Ok(Vec::new());
    }
    Ok(prove::each(&formulas, observer, |(function, formula)| {
        prove_steps(manifest, formula, Some(&function.portable), &prover)?;
        let mut codes = function.assembly.iter();
        codes.try_for_each(|code| prove_code(manifest, formula, code, &prover))
    }))
}

/// Whether the stored formulas can be read, and have the targets of the arguments.
pub(crate) fn validate(manifest: &Manifest) -> Result<(), String> {
    manifest.written().map_err(|error| error.cause())?;
    let targets = plan::targets(&manifest.arguments);
    let has_targets = |f: &FormulaFunction| f.assembly.iter().map(|code| &code.target).eq(&targets);
    let is_shared = manifest
        .narrow
        .as_ref()
        .is_none_or(|narrow| narrow.has_formulas_of(manifest));
    match manifest.formulas.iter().all(has_targets) && is_shared {
        true => Ok(()),
        false => Err("the forms of its formulas are not those of its arguments".into()),
    }
}

/// The formulas as the printers take them.
pub(crate) fn printable(manifest: &Manifest) -> Result<Vec<emit::Function>, Error> {
    let representation = &manifest.layout.representation;
    let printable = |(function, formula): (&FormulaFunction, Formula)| {
        let mut signature = signature(&formula, representation);
        let is_long = function.portable.inlined_size() > LONGEST_PRINTED;
        emit::names::free_parameters(
            &mut signature,
            is_long,
            &manifest
                .formulas
                .iter()
                .map(|f| &f.name[..])
                .collect::<Vec<_>>(),
        );
        let nothing = || ir::Formula::All(Vec::new());
        emit::Function {
            name: function.name.clone(),
            program: function.portable.program(representation, &formula.written),
            assembly: print::assembly(&function.assembly),
            fused: Some(emit::Fused {
                source: function.source.clone(),
                calls: is_long.then(|| function.portable.calls(&function.name, &signature)),
            }),
            contract: Contract {
                signature,
                requires: nothing(),
                ensures: nothing(),
            },
        }
    };
    Ok(manifest
        .each_formula()?
        .into_iter()
        .map(printable)
        .collect())
}
