//! From a request to a report: searches with rising effort, and words for what they found.

use std::cell::RefCell;

use kernel::leak_transfer::Objection;
use x86::{LoadError, Program};

use crate::analysis::{Analysis, Attempt, Effort, Source, Spot, address_named};
use crate::arguments::{Field, Word};
use crate::dispatch::Dispatch;
use crate::lower::{Model, model_name};
use crate::policy::Request;
use crate::report::{Channel, Declared, Finding, Gap, Report, Verdict, Witness};
use crate::source::{Site, Sources, decode};
use crate::witness::demonstrate;

/// The most instructions of a secret's path that are reported.
const PATH_SHOWN: usize = 12;

/// Why a request cannot be checked.
#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    /// The file has no such function.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The request names another symbol that the file has not.
    #[error("the file has no {1} {0:?}\n  help: `nm` lists the names that it has")]
    NoSymbol(String, &'static str),
}

/// Checks functions of a program for constant time.
pub fn check(program: &Program, requests: &[Request]) -> Result<Vec<Report>, CheckError> {
    let functions = requests
        .iter()
        .map(|request| validate(program, request))
        .collect::<Result<Vec<_>, _>>()?;
    Ok(kernel::with_stack(|| {
        let checker = Checker {
            program,
            sources: Sources::new(program),
            dispatch: RefCell::new(Dispatch::new(program)),
        };
        requests
            .iter()
            .zip(functions)
            .map(|(request, function)| checker.check(request, function))
            .collect()
    }))
}

fn symbols<'a>(fields: &'a [Field], found: &mut Vec<&'a String>) {
    for field in fields {
        match field {
            Field::Symbol(name) => found.push(name),
            Field::Pointer(inner) => symbols(inner, found),
            _ => {}
        }
    }
}

/// The function's address, and whether it is a resolver.
fn validate(program: &Program, request: &Request) -> Result<(u64, bool), CheckError> {
    let function = program.function(&request.symbol)?;
    let mut named = Vec::new();
    for word in &request.arguments.0 {
        match word {
            Word::Symbol(name) => named.push(name),
            Word::Pointer(fields) => symbols(fields, &mut named),
            _ => {}
        }
    }
    named.extend(request.declassify.iter().map(|release| &release.symbol));
    if let Some(name) = named
        .into_iter()
        .find(|name| address_named(program, name).is_none())
    {
        return Err(CheckError::NoSymbol(name.clone(), "symbol"));
    }
    let is_variable = |wanted: &&String| {
        program
            .names()
            .iter()
            .any(|name| name.name == **wanted && !name.extent.is_empty())
    };
    match request.secret.iter().find(|name| !is_variable(name)) {
        Some(name) => Err(CheckError::NoSymbol(name.clone(), "variable of known size")),
        None => Ok(function),
    }
}

fn channel(spot: &Spot) -> Channel {
    match spot.objection {
        Some(Objection::SecretAddress) => Channel::Address,
        Some(Objection::SecretLength) => Channel::Length,
        Some(Objection::SecretOperand) => Channel::VariableTime,
        Some(Objection::SecretTarget) => Channel::Target,
        _ => Channel::Branch,
    }
}

struct Checker<'a> {
    program: &'a Program<'a>,
    sources: Sources<'a>,
    dispatch: RefCell<Dispatch<'a>>,
}

impl Checker<'_> {
    fn check(&self, request: &Request, (address, is_resolver): (u64, bool)) -> Report {
        let entries = if is_resolver {
            self.dispatch.borrow().results(address).unwrap_or_default()
        } else {
            vec![address]
        };
        let dispatch = |address| self.dispatch.borrow_mut().values(address);
        let analysis = Analysis {
            program: self.program,
            sources: &self.sources,
            dispatch: &dispatch,
            request,
            entries: &entries,
        };
        let mut attempts: Vec<(Attempt, Vec<Option<Witness>>)> = Vec::new();
        for effort in [Effort::Quick, Effort::Careful, Effort::Thorough] {
            let attempt = analysis.attempt(effort);
            let was_tried = |spot: &Spot| {
                attempts
                    .iter()
                    .flat_map(|(earlier, _)| &earlier.leaks)
                    .any(|earlier| earlier.site == spot.site)
            };
            let witnesses = if attempt.leaks.iter().all(was_tried) {
                vec![None; attempt.leaks.len()]
            } else {
                demonstrate(self.program, &request.arguments, &attempt)
            };
            let is_final =
                attempt.is_clean() || attempt.is_exhausted || witnesses.iter().any(Option::is_some);
            attempts.push((attempt, witnesses));
            if is_final {
                break;
            }
        }
        // Each search covers every run that it does not report as unresolved, so any one of them will do.
        let rank = |(attempt, witnesses): &(Attempt, Vec<Option<Witness>>)| {
            (
                witnesses.iter().all(Option::is_none),
                attempt.is_exhausted,
                !attempt.gaps.is_empty(),
                attempt.leaks.len() + attempt.gaps.len(),
            )
        };
        let (attempt, witnesses) = attempts
            .into_iter()
            .min_by_key(rank)
            .expect("there was an attempt");
        let mut report = self.report(request, &attempt, witnesses);
        let mut give_up = |reason: &str, help: &str| {
            report.unresolved.push(Gap {
                reason: reason.into(),
                help: help.into(),
                site: self.sources.site(address),
                call_stack: Vec::new(),
            })
        };
        if entries.is_empty() {
            give_up(
                "the function is chosen at run time, among others that could not be listed",
                "name each implementation",
            );
        } else if attempt.is_exhausted {
            give_up(
                "the function has too many paths",
                "give known values for its public arguments, or check the functions that it calls",
            );
        } else if is_resolver {
            report.assumptions.push(format!(
                "{} is one of these, and each was checked: {}",
                request.symbol,
                self.labels(entries.iter())
            ));
        }
        report.verdict = match (&report.findings[..], &report.unresolved[..]) {
            ([_, ..], _) => Verdict::Leaks,
            (_, [_, ..]) => Verdict::Unknown,
            _ if attempt.is_unproved => Verdict::Analysed,
            _ => Verdict::Proved,
        };
        report
    }

    fn labels<'b>(&self, addresses: impl Iterator<Item = &'b u64>) -> String {
        let labels = addresses.map(|&address| {
            if address == 0 {
                "null".to_owned()
            } else {
                self.sources.label(address)
            }
        });
        labels.collect::<Vec<_>>().join(", ")
    }

    fn call_stack(&self, spot: &Spot) -> Vec<Site> {
        spot.calls
            .iter()
            .rev()
            .map(|&call| self.sources.site(call))
            .collect()
    }

    fn report(
        &self,
        request: &Request,
        attempt: &Attempt,
        witnesses: Vec<Option<Witness>>,
    ) -> Report {
        let mut unresolved: Vec<Gap> = attempt.gaps.iter().map(|spot| self.gap(spot)).collect();
        let mut findings = Vec::new();
        for (spot, witness) in attempt.leaks.iter().zip(witnesses) {
            match &spot.provenance {
                Some((Source::Declared(secret) | Source::Undescribed(secret), path)) => {
                    findings.push(self.finding(spot, secret, path, witness))
                }
                Some((Source::Unbounded, path)) if witness.is_some() => {
                    findings.push(self.finding(
                        spot,
                        "memory at an address that could not be bounded",
                        path,
                        witness,
                    ))
                }
                _ => unresolved.push(self.gap(spot)),
            }
        }
        findings.sort_by_key(|finding| !finding.demonstrated);
        let allowed = attempt.allowed.iter().map(|(place, spot)| Declared {
            by: format!("allowing {place}"),
            kind: Some(channel(spot)),
            site: self.sources.site(spot.site),
        });
        let released = attempt.declassifying.iter().map(|&address| {
            let is_request = decode(self.program, address)
                .is_some_and(|instruction| instruction.mnemonic() == iced_x86::Mnemonic::Rol);
            Declared {
                by: if is_request {
                    "a Valgrind client request"
                } else {
                    "a declassification"
                }
                .into(),
                kind: None,
                site: self.sources.site(address),
            }
        });
        let unused = request
            .allow
            .iter()
            .filter(|place| attempt.allowed.iter().all(|(used, _)| used != *place));
        Report {
            symbol: request.symbol.clone(),
            args: request.arguments.to_string(),
            verdict: Verdict::Unknown,
            findings,
            unresolved,
            declared: allowed.chain(released).collect(),
            unused_allowances: unused.map(ToString::to_string).collect(),
            assumptions: self.assumptions(attempt),
            instructions: attempt.addresses.len(),
            steps: attempt.steps,
        }
    }

    fn finding(
        &self,
        spot: &Spot,
        secret: &str,
        path: &[u64],
        witness: Option<Witness>,
    ) -> Finding {
        let mut path: Vec<u64> = path
            .iter()
            .copied()
            .filter(|&address| address != spot.address)
            .chain([spot.site])
            .collect();
        path.dedup();
        let path_omitted = path.len().saturating_sub(PATH_SHOWN);
        if path_omitted > 0 {
            path.drain(PATH_SHOWN / 2..PATH_SHOWN / 2 + path_omitted);
        }
        Finding {
            kind: channel(spot),
            site: self.sources.site(spot.site),
            within: model_name(spot.address).map(|(name, _)| name.to_owned()),
            call_stack: self.call_stack(spot),
            secret: secret.to_owned(),
            path: path
                .into_iter()
                .map(|address| self.sources.site(address))
                .collect(),
            path_omitted,
            demonstrated: witness.is_some(),
            witness,
        }
    }

    fn gap(&self, spot: &Spot) -> Gap {
        const DESCRIBE: &str = "describe each pointer as a block of the right size, and give lengths a value or a range, as in public=0..64";
        let is_code = self.program.code(spot.address).is_some();
        let (reason, help) = match (&spot.objection, self.program.import(spot.address)) {
            (_, Some(name)) => (
                format!("the code calls {name}, an unknown callee that the file does not define"),
                "check an archive or a library that holds it too",
            ),
            (Some(Objection::NoInstruction), _) if is_code => (
                "the instruction is not supported".into(),
                "the manual lists those that are not",
            ),
            (Some(Objection::NoInstruction), _) => (
                format!(
                    "the code jumps to {}, where there is no fixed code",
                    self.sources.label(spot.address)
                ),
                DESCRIBE,
            ),
            (Some(Objection::StrayStore), _) => ("a store may land anywhere".into(), DESCRIBE),
            (Some(Objection::UnknownTarget), _) => (
                "the target of a jump or call is not known".into(),
                "name a function that is passed as an argument, as in @name",
            ),
            (Some(_), _) => (
                format!(
                    "a value that was loaded from an address which could not be bounded reaches {}",
                    channel(spot)
                ),
                DESCRIBE,
            ),
            (None, _) => (
                "the calls nest too deep, or a loop has no invariant that could be found".into(),
                "give known values for the public arguments",
            ),
        };
        let site = self
            .sources
            .site(if is_code { spot.address } else { spot.site });
        Gap {
            reason,
            help: help.into(),
            site,
            call_stack: self.call_stack(spot),
        }
    }

    fn assumptions(&self, attempt: &Attempt) -> Vec<String> {
        let mut assumptions: Vec<_> = attempt
            .unsized_arguments
            .iter()
            .map(|index| {
                format!(
                    "accesses through argument {} stay within its block",
                    index + 1
                )
            })
            .collect();
        for (&address, values) in &attempt.pointers {
            assumptions.push(format!(
                "the pointer at {} is {}{}",
                self.sources.label(address),
                if values.len() > 1 {
                    "one of these, and each was checked: "
                } else {
                    ""
                },
                self.labels(values.iter())
            ));
        }
        let models: Vec<_> = attempt
            .addresses
            .iter()
            .filter_map(|&address| model_name(address))
            .filter(|(_, model)| *model != Model::End)
            .map(|(name, _)| name)
            .collect();
        if !models.is_empty() {
            assumptions.push(format!(
                "these functions of the C library behave as their models do: {}",
                models.join(", ")
            ));
        }
        assumptions
    }
}
