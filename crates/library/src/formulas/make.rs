//! A formula's first code, by a fixed rule: inlined while it fits a processor's cache of decoded
//! instructions, and else as calls of its pieces.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use field::Style;
use field::formulas::{Formula, Multipliers, Pieces, Plan, Planner};
use ir::driver::Kernel;
use ir::formula::{Circuit, Piece};
use ir::{Operation, Signature};
use itertools::Itertools;
use rayon::prelude::*;
use search::Target;
use verify::FormulaProver;
use x86::{Image, Routine};

use super::{
    FormulaFunction, LONGEST_PRINTED, contract_text, prove_code, prove_steps, signature, unproved,
};
use crate::manifest::{Code, Manifest, Verdict};
use crate::{Error, Language, Observer, plan, prove};

/// The most statements in one stretch of machine code.
pub(super) const LONGEST_INLINED: usize = 2600;

/// The most instructions that `lift` executes.
const MOST_EXECUTED: usize = 1 << 18;

/// What follows a plan's name when its pieces are called.
const CALLED: &str = ", called";

/// Makes the code of a library's formulas.
pub(super) struct Maker<'a> {
    pub manifest: &'a Manifest,
    pub prover: FormulaProver,
    /// Formulas share most of their pieces, and their kernels.
    pieces: Mutex<HashMap<(Style, Multipliers), Arc<Pieces>>>,
    compiled: Mutex<Vec<(Kernel, Target, Routine)>>,
}

/// The statements of a plan's different programs.
fn own_size(plan: &Plan) -> usize {
    let programs = plan
        .fusion
        .pieces
        .iter()
        .map(|piece| &piece.program.statements);
    programs.unique().map(Vec::len).sum()
}

/// A formula's plans for one style of code.
pub(super) struct Plans<'a> {
    maker: &'a Maker<'a>,
    circuit: Circuit,
    pieces: Arc<Pieces>,
}

impl Plans<'_> {
    pub fn with_planner<T>(&self, plan: impl FnOnce(&Planner) -> T) -> T {
        let (r, prover) = (
            &self.maker.manifest.layout.representation,
            &self.maker.prover,
        );
        let is_proved = |piece: &Piece| prover.solve(r, piece).is_ok();
        plan(&Planner::new(&self.pieces, &self.circuit, &is_proved))
    }

    /// The first success with a plan, the most promising one first, or else the last failure. A
    /// tailored plan is tried if its pieces have at most `longest` statements.
    fn first<T>(
        &self,
        formula: &Formula,
        longest: usize,
        attempt: impl Fn(Plan) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.with_planner(|planner| {
            let is_short = planner.size() <= 2 * longest;
            let tailored = is_short.then(|| {
                planner
                    .tailored()
                    .next()
                    .filter(|plan| own_size(plan) <= longest)
            });
            let others = [Planner::shared, Planner::plain]
                .into_iter()
                .filter_map(|plan| plan(planner));
            let mut outcome = Err(unproved(
                formula,
                "steps",
                "the prover does not solve its pieces",
            ));
            for plan in tailored.flatten().into_iter().chain(others) {
                outcome = attempt(plan);
                if outcome.is_ok() {
                    break;
                }
            }
            outcome
        })
    }
}

impl<'a> Maker<'a> {
    pub fn new(manifest: &'a Manifest) -> Self {
        Maker {
            manifest,
            prover: FormulaProver::default(),
            pieces: Mutex::default(),
            compiled: Mutex::default(),
        }
    }

    /// The library's code for a function, if it has any.
    fn code_of(&self, operation: Operation, target: &Target) -> Option<&Code> {
        let function = self
            .manifest
            .functions
            .iter()
            .find(|f| f.name == operation)?;
        function.assembly.iter().find(|code| code.target == *target)
    }

    /// Products follow the library's own, which may have won a search.
    pub fn plans(&self, formula: &Formula, target: Option<&Target>) -> Plans<'_> {
        let style = target.map_or(Style::Portable, plan::style);
        let name = |operation| match target.and_then(|target| self.code_of(operation, target)) {
            Some(code) => code.algorithm.clone(),
            None => {
                field::variants(&self.manifest.layout, operation, style)
                    .swap_remove(0)
                    .name
            }
        };
        let multipliers = Multipliers {
            product: name(Operation::Mul),
            square: name(Operation::Square),
        };
        let circuit = formula.written.circuit();
        let mut known = self.pieces.lock().expect("no thread panics with the lock");
        let make = |(style, names): &(Style, Multipliers)| {
            Arc::new(Pieces::new(&self.manifest.layout, *style, names))
        };
        let pieces = known
            .entry((style, multipliers))
            .or_insert_with_key(make)
            .clone();
        Plans {
            maker: self,
            circuit,
            pieces,
        }
    }

    pub fn signature(&self, formula: &Formula) -> Signature {
        signature(formula, &self.manifest.layout.representation)
    }

    /// The library's own routine, if the kernel is one of its functions.
    pub fn library_routine(&self, kernel: &Kernel, target: &Target) -> Option<Routine> {
        let operations = [
            Operation::Mul,
            Operation::Square,
            Operation::Add,
            Operation::Sub,
        ];
        operations.into_iter().find_map(|operation| {
            let code = self.code_of(operation, target)?;
            let mut variants =
                field::variants(&self.manifest.layout, operation, plan::style(target)).into_iter();
            let is_kernel =
                variants.any(|v| v.name == code.algorithm && v.program == kernel.program);
            let is_alike = operation.parameter_names().len() == kernel.signature.parameters.len();
            (is_kernel && is_alike).then(|| code.routine.clone())
        })
    }

    /// Has later calls of the kernel use this routine.
    pub fn keep(&self, kernel: &Kernel, target: &Target, routine: Routine) {
        let mut compiled = self
            .compiled
            .lock()
            .expect("no thread panics with the lock");
        compiled.push((kernel.clone(), target.clone(), routine));
    }

    fn routine(&self, kernel: &Kernel, target: &Target) -> Result<Routine, Error> {
        let compiled = self
            .compiled
            .lock()
            .expect("no thread panics with the lock");
        let is_it = |k: &Kernel, t: &Target| {
            k.program == kernel.program && k.signature == kernel.signature && t == target
        };
        if let Some((.., routine)) = compiled.iter().rev().find(|(k, t, _)| is_it(k, t)) {
            return Ok(routine.clone());
        }
        drop(compiled);
        let routine = match self.library_routine(kernel, target) {
            Some(routine) => routine,
            None => search::compile(&kernel.program, &kernel.signature, target)?,
        };
        self.keep(kernel, target, routine.clone());
        Ok(routine)
    }

    /// Code that calls the plan's pieces. It is not yet proved.
    pub fn called(&self, formula: &Formula, plan: &Plan, target: &Target) -> Result<Code, Error> {
        let driver = plan.fusion.calls(&formula.name, &self.signature(formula));
        let routines = driver
            .kernels
            .iter()
            .map(|kernel| self.routine(kernel, target));
        let routines = routines.collect::<Result<Vec<_>, _>>()?;
        let lengths: Vec<_> = routines
            .iter()
            .map(|r| search::statistics(r).instructions)
            .collect();
        let executed: usize = driver.body[0]
            .calls
            .iter()
            .map(|call| lengths[call.kernel])
            .sum();
        if executed > MOST_EXECUTED {
            let cause = format!(
                "it runs about {executed} instructions, and the checker follows {MOST_EXECUTED}\n  \
                 help: split the formula, or build it without assembly (--emit c)"
            );
            return Err(unproved(formula, "assembly", cause));
        }
        let routine = search::link(&driver, &routines, target);
        Ok(code(plan.name.clone() + CALLED, plan, target, routine))
    }

    /// Code in one stretch. It is not yet proved.
    fn inlined(&self, formula: &Formula, plan: &Plan, target: &Target) -> Result<Code, Error> {
        let program = plan
            .fusion
            .program(&self.manifest.layout.representation, &formula.written);
        let routine = search::compile(&program, &self.signature(formula), target)?;
        Ok(code(plan.name.clone(), plan, target, routine))
    }

    /// Proves code that [`Maker::called`] has just made. Each piece first becomes the program that its
    /// routine lifts to, so that the steps and the code are alike word for word, however long they are.
    pub fn proved_calls(&self, formula: &Formula, mut code: Code) -> Result<Code, Error> {
        let r = &self.manifest.layout.representation;
        for piece in code.fusion.iter_mut().flat_map(|fusion| &mut fusion.pieces) {
            let kernel = Kernel {
                name: String::new(),
                signature: piece.signature(),
                program: piece.program.clone(),
            };
            let image = Image::from(&self.routine(&kernel, &code.target)?);
            if let Some(lifted) = self
                .prover
                .as_lifted(r, piece, &image.decode(), code.target.abi)
            {
                *piece = lifted;
            }
        }
        self.proved(formula, code)
    }

    fn proved(&self, formula: &Formula, code: Code) -> Result<Code, Error> {
        prove_code(self.manifest, formula, &code, &self.prover).map(|()| code)
    }

    pub fn unsearched_code(&self, formula: &Formula, target: &Target) -> Result<Code, Error> {
        self.plans(formula, Some(target))
            .first(formula, LONGEST_INLINED, |plan| {
                let inlined = (plan.fusion.inlined_size() <= LONGEST_INLINED)
                    .then(|| self.proved(formula, self.inlined(formula, &plan, target)?));
                match inlined {
                    Some(Ok(code)) => Ok(code),
                    _ => self.proved_calls(formula, self.called(formula, &plan, target)?),
                }
            })
    }

    fn unsearched(&self, formula: &Formula) -> Result<FormulaFunction, Error> {
        // Source that only stands in for assembly is not worth the proofs of pieces of its own.
        let emits = |language| self.manifest.arguments.emits(language);
        let is_fallback = emits(Language::X86) && !emits(Language::Java) && !emits(Language::Zig);
        let longest = if is_fallback { 0 } else { LONGEST_PRINTED };
        let portable = self.plans(formula, None).first(formula, longest, |plan| {
            prove_steps(self.manifest, formula, Some(&plan.fusion), &self.prover)?;
            Ok(plan.fusion)
        })?;
        let targets = plan::targets(&self.manifest.arguments);
        let assembly = targets
            .par_iter()
            .with_max_len(1)
            .map(|target| self.unsearched_code(formula, target));
        Ok(FormulaFunction {
            name: formula.name.clone(),
            source: formula.source.clone(),
            contract: contract_text(&formula.name, &formula.source),
            verdict: Verdict::Proved,
            portable,
            assembly: assembly.collect::<Result<_, _>>()?,
        })
    }
}

pub(super) fn code(algorithm: String, plan: &Plan, target: &Target, routine: Routine) -> Code {
    Code {
        target: target.clone(),
        algorithm,
        routine,
        search: None,
        timings: Vec::new(),
        fusion: Some(plan.fusion.clone()),
    }
}

/// The proved formulas of a library whose straight-line functions are in place.
pub(crate) fn unsearched(
    manifest: &Manifest,
    formulas: &[Formula],
    observer: &dyn Observer,
) -> Result<Vec<FormulaFunction>, Error> {
    if formulas.is_empty() {
        return Ok(Vec::new());
    }
    let maker = Maker::new(manifest);
    let functions = prove::each(formulas, observer, |formula| maker.unsearched(formula));
    functions.into_iter().collect()
}
