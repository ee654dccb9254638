//! `limbsmith verify FILE`: proves or refutes one function of someone else's.

use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use field::prime::Prime;
use import::Choice;
use ir::{Contract, Description};
use serde_json::{Value, json};
use verify::against::judge_against;
use verify::contract::{self, ContractFile, Layout, Operation};
use verify::foreign::{Verdict, judge};
use x86::{Abi, Binary, Claim};

use crate::outcome::{Failure, Outcome, Report, Status};

#[derive(clap::Args, Default, PartialEq)]
#[group(id = "file")]
#[command(next_help_heading = "For a FILE")]
pub struct Args {
    /// The function to check
    #[arg(long)]
    symbol: Option<String>,
    /// The prime: a name, a number or an expression. With --contract, it replaces the file's
    #[arg(long)]
    field: Option<String>,
    /// How the 64-bit limbs stand for a field element
    #[arg(long, ignore_case = true, conflicts_with = "contract")]
    repr: Option<Repr>,
    /// What the function computes, as (out, a) or (out, a, b)
    #[arg(long, ignore_case = true, conflicts_with = "contract")]
    op: Option<Op>,
    /// The number of limbs [default: the usual one for the field]
    #[arg(long, value_name = "K", conflicts_with = "contract")]
    limbs: Option<usize>,
    /// Assume that the output overlaps no input
    #[arg(long)]
    no_alias: bool,
    /// A contract file, in place of --repr and --op
    #[arg(long, value_name = "CONTRACT.json")]
    contract: Option<PathBuf>,
    /// A program that the function must be equivalent to: C, LLVM IR, or Fiat's or CryptOpt's JSON
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["field", "repr", "op", "limbs", "contract"])]
    against: Option<PathBuf>,
    /// The function of PROGRAM [default: the one named as the symbol, or the only one]
    #[arg(long, value_name = "F", requires = "against")]
    function: Option<String>,
    /// The function's calling convention [default: sysv]
    #[arg(long, value_name = "sysv|win64", value_parser = library::parse_abi)]
    abi: Option<Abi>,
    /// Arguments for the assembler, and for Clang if PROGRAM is C, such as -I and -D
    #[arg(last = true, value_name = "ASSEMBLER-ARGS")]
    assembler_arguments: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Repr {
    /// Inputs and output below p, with the factor R = 2^(64*limbs)
    Montgomery,
    /// Inputs and output below p
    Canonical,
    /// Any limbs, in and out
    Saturated,
    /// Fiat Cryptography's loose bounds in, and its tight bounds out
    Solinas,
    /// The bounds of Fiat Cryptography's Dettman multiplication
    Dettman,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
enum Op {
    Mul,
    #[value(alias = "sqr")]
    Square,
    Add,
    Sub,
    #[value(alias = "opp")]
    Neg,
    Double,
    #[value(alias = "half")]
    Halve,
    #[value(aliases = ["to-montgomery", "to_mont", "to-mont", "tomont"])]
    ToMontgomery,
    #[value(aliases = ["from-montgomery", "from_mont", "from-mont", "frommont", "demont"])]
    FromMontgomery,
}

impl From<Repr> for Layout {
    fn from(repr: Repr) -> Layout {
        match repr {
            Repr::Montgomery => Layout::Montgomery,
            Repr::Canonical => Layout::Canonical,
            Repr::Saturated => Layout::Saturated,
            Repr::Solinas => Layout::Solinas,
            Repr::Dettman => Layout::Dettman,
        }
    }
}

impl From<Op> for Operation {
    fn from(op: Op) -> Operation {
        match op {
            Op::Mul => Operation::Mul,
            Op::Square => Operation::Square,
            Op::Add => Operation::Add,
            Op::Sub => Operation::Sub,
            Op::Neg => Operation::Neg,
            Op::Double => Operation::Double,
            Op::Halve => Operation::Halve,
            Op::ToMontgomery => Operation::ToMontgomery,
            Op::FromMontgomery => Operation::FromMontgomery,
        }
    }
}

impl Args {
    fn source(&self, program: &Path, symbol: &str, abi: Abi) -> Result<import::Imported, Failure> {
        let choice = self
            .function
            .as_deref()
            .map_or(Choice::Preferably(symbol), Choice::Named);
        let arguments = self
            .assembler_arguments
            .iter()
            .map(|a| a.to_string_lossy().into_owned());
        let mut imported = import::load(program, choice, &arguments.collect::<Vec<_>>())?;
        if self.no_alias {
            imported.source.signature.may_alias.clear();
        }
        super::optimize::check_convention(&imported, abi)?;
        Ok(imported)
    }

    fn contract_file(&self) -> Result<ContractFile, Failure> {
        let prime = self.field.as_deref().map(str::parse::<Prime>).transpose();
        let prime = prime.map_err(Failure::bad_input)?;
        let mut file = match (&self.contract, &prime, self.repr, self.op) {
            (Some(path), ..) => read_contract(path)?,
            (None, Some(prime), Some(repr), Some(op)) => {
                ContractFile::of_operation(prime, repr.into(), op.into(), self.limbs)
                    .map_err(Failure::bad_input)?
            }
            _ => {
                return Err(Failure::bad_input(
                    "nothing says what the function should compute\n  \
                     help: pass all of --field, --repr and --op, or else --contract or --against",
                ));
            }
        };
        if let Some(prime) = &prime {
            file.set_field(prime);
        }
        if self.no_alias {
            file.forbid_aliasing();
        }
        Ok(file)
    }
}

fn read_contract(path: &Path) -> Result<ContractFile, Failure> {
    let refuse =
        |cause: &dyn std::fmt::Display| Failure::bad_input(format!("{}: {cause}", path.display()));
    let mut text = String::new();
    let read = fs::File::open(path).and_then(|file| {
        file.take(contract::MAX_BYTES as u64 + 1)
            .read_to_string(&mut text)
    });
    read.map_err(|error| refuse(&error))?;
    ContractFile::parse(&text).map_err(|error| refuse(&error))
}

pub fn run(path: &Path, args: &Args) -> Outcome {
    let bytes =
        x86::read_or_assemble(path, &args.assembler_arguments).map_err(Failure::bad_input)?;
    let in_file = |error| Failure::bad_input(format!("{}: {error}", path.display()));
    let binary = Binary::parse(&bytes).map_err(in_file)?;
    let Some(symbol) = &args.symbol else {
        let some: Vec<_> = binary.function_names().take(5).collect();
        let help = format!(
            "help: name the function with --symbol, such as: {}",
            some.join(", ")
        );
        return Err(Failure::bad_input(format!(
            "no function is named\n  {help}"
        )));
    };
    let function = binary.function(symbol).map_err(in_file)?;
    let abi = args.abi.unwrap_or_default();
    let mut json = json!({ "file": path.to_string_lossy(), "symbol": symbol, "abi": abi });
    if let Some(program) = &args.against {
        let imported = args.source(program, symbol, abi)?;
        let (source, tested) = (&imported.source, imported.test()?);
        let contract = source.contract();
        let verdict = judge_against(&function, abi, &contract, &source.program);
        let mut description = source.describe();
        description.ensures = vec![format!(
            "the outputs of {} in {}",
            source.name,
            program.display()
        )];
        json["against"] = json!({ "file": program.to_string_lossy(), "function": source.name });
        json["contract"] = description.to_string().lines().collect();
        json["source_test"] = json!(tested);
        let mut report = report(symbol, &contract, &description, verdict, json);
        report.text += &format!("{tested}\n");
        for hazard in imported.hazards.iter().filter(|_| !args.no_alias) {
            report.text += &format!("note: {}; that call is not covered\n", hazard.cause);
        }
        return Ok(report);
    }

    let file = args.contract_file()?;
    let satisfiable = file.resolve().map_err(Failure::bad_input)?;
    let contract = satisfiable.contract();
    let witness: Vec<_> = satisfiable
        .witness()
        .iter()
        .map(|word| format!("{word:#x}"))
        .collect();
    json["contract"] = json!(file);
    json["witness"] = witness.into();
    let verdict = judge(&function, abi, Claim::Contract(contract));
    if matches!(verdict, Verdict::Wrong(_))
        && args.contract.is_some()
        && satisfiable.is_impossible()
    {
        return Err(Failure::bad_input(
            "the contract's `ensures` are contradictory: no result satisfies them\n  \
             note: no code could meet this contract",
        ));
    }
    Ok(report(
        symbol,
        contract,
        &contract.describe(),
        verdict,
        json,
    ))
}

pub fn report(
    symbol: &str,
    contract: &Contract,
    description: &Description,
    verdict: Verdict,
    mut json: Value,
) -> Report {
    let (status, verdict, details) = match verdict {
        Verdict::Proved(proved) => {
            let stack = proved.footprint.stack_bytes;
            json["stack_bytes"] = stack.into();
            let details = format!(
                "It meets this contract for all inputs, keeps the calling convention, touches only its\n\
                 arguments, its constants and {stack} bytes of stack, and no branch or address depends on a value.\n"
            );
            (Status::Done, "proved", details)
        }
        Verdict::Wrong(counterexample) => {
            json["counterexample"] = json!(counterexample);
            (Status::Wrong, "wrong", counterexample.to_string())
        }
        Verdict::Unproved(reason) => {
            json["reason"] = json!(reason);
            (
                Status::Unproved,
                "undecided",
                format!("Could not prove it, and found no input that breaks it:\n  {reason}\n"),
            )
        }
    };
    json["verdict"] = verdict.into();
    let names: Vec<_> = contract
        .signature
        .parameters
        .iter()
        .map(|p| p.name.as_str())
        .collect();
    let text = format!(
        "{symbol}({})\n{}\n\n{symbol}: {verdict}\n{details}",
        names.join(", "),
        description
    );
    Report { status, text, json }
}
