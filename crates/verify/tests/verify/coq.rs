//! Coq, and Coq's own extraction to OCaml, agree with the Rust kernel on real checks.

use std::fmt::Debug;
use std::fs;
use std::path::Path;
use std::process::Command;

use ir::certificate::{Certificate, Proof};
use ir::problem::Problem;
use ir::{Contract, Operation, ToKernel};
use kernel::{check, checker, with_stack};
use limbsmith_verify::replay::{Error, Replayer};
use limbsmith_verify::{prove_decoded, prove_program};
use x86::{Abi, Claim, Decoded};

use crate::foreign::{ADD, FOLDED_MUL, contract, function};

/// Code, a contract and certificates, which need not fit each other.
type Check = (Decoded, Contract, Vec<Certificate>);

fn accepted(source: &str, options: &str) -> Check {
    let (code, contract) = (function(source).image.decode(), contract(options));
    let proved = prove_decoded(&code, Abi::Sysv, Claim::Contract(&contract)).unwrap();
    (code, contract, proved.certificates)
}

/// Rust's debug output in OCaml's syntax. OCaml finds each constructor from the expected type.
fn ocaml(value: &impl Debug) -> String {
    let debug = format!("{value:?}");
    let (mut out, mut open) = (String::new(), Vec::new());
    for piece in debug.split_inclusive(|c| "()[]{},:".contains(c)) {
        let (word, mark) = piece.split_at(piece.trim_end_matches(|c| "()[]{},:".contains(c)).len());
        match word.trim() {
            _ if mark == "{" => {}
            number if number.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => {
                out += &format!("Z.of_string \"{number}\"")
            }
            word => out += word,
        }
        match mark {
            "(" | "[" | "{" => open.push(mark),
            ")" | "]" | "}" => drop(open.pop()),
            _ => {}
        }
        out += match mark {
            "," if open.last() != Some(&"(") => ";",
            ":" => "=",
            other => other,
        };
    }
    format!("({out})")
}

/// OCaml that fails unless it computes what Rust does: the lifted programs or the refusal, the
/// place where each certificate fails, and the verdict.
fn ocaml_assertions((code, contract, certificates): &Check) -> String {
    with_stack(|| {
        let (abi, image) = (Abi::Sysv.to_kernel(), code.to_kernel());
        let (spec, replayed) = (contract.to_kernel(), certificates.to_kernel());
        let mut text = format!(
            "let abi = Call.system_v\nlet image : Instruction.image = {}\nlet spec : Contract.contract = {}\n\
             let certificates : Certificate.certificate list = {}\n\
             let () = assert (Checker.obligations abi image spec = {})\n\
             let () = assert (Checker.check abi image spec certificates = {})\n",
            ocaml(&image),
            ocaml(&spec),
            ocaml(&replayed),
            ocaml(&checker::obligations(&abi, &image, &spec)),
            ocaml(&checker::check(&abi, &image, &spec, &replayed)),
        );
        for case in code
            .obligations(Abi::Sysv, contract)
            .iter()
            .flatten()
            .take(1)
        {
            let problem = Problem::of(&case.program, &case.contract)
                .unwrap()
                .to_kernel();
            let inputs = case.program.inputs.to_kernel();
            let outcome = check::check_problem(&inputs, &problem, &certificates[0].to_kernel());
            let (inputs, problem, outcome) = (ocaml(&inputs), ocaml(&problem), ocaml(&outcome));
            text += &format!(
                "let () = assert (Check.check_problem {inputs} {problem} (Stdlib.List.hd certificates) = {outcome})\n"
            );
        }
        text
    })
}

fn succeeds(folder: &Path, script: &str) -> bool {
    Command::new("sh")
        .args(["-c", script])
        .current_dir(folder)
        .status()
        .unwrap()
        .success()
}

fn ocaml_agrees(replayer: &Replayer, checks: &[Check]) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    std::os::unix::fs::symlink(replayer.folder(), folder.join("proofs")).unwrap();
    let extraction = "Require Limbsmith.Checker.\nRequire Import ExtrOcamlBasic ExtrOcamlNatBigInt ExtrOcamlZBigInt.\n\
                      Set Extraction KeepSingleton.\nSeparate Extraction Checker.check Call.system_v.\n";
    fs::write(folder.join("Roots.v"), extraction).unwrap();
    let ocamlc = "ocamlfind ocamlc -package zarith -w -a";
    let library = format!(
        "coqc -Q proofs Limbsmith Roots.v && rm *.mli && {ocamlc} -a $(ocamldep -sort *.ml) -o kernel.cma"
    );
    assert!(succeeds(folder, &library));
    let run = |program: &str| {
        fs::write(folder.join("main.ml"), program).unwrap();
        assert!(succeeds(
            folder,
            &format!("{ocamlc} -linkpkg kernel.cma main.ml -o main")
        ));
        succeeds(folder, "./main")
    };
    assert!(run(&checks
        .iter()
        .map(ocaml_assertions)
        .collect::<String>()));
    let false_claim =
        ocaml_assertions(&checks[0]).replace("certificates = (Some", "certificates <> (Some");
    assert!(!run(&false_claim));
}

#[test]
fn coq_and_ocaml_agree_with_rust() {
    let add = accepted(ADD, "2^127-1 canonical add");
    let mul = accepted(FOLDED_MUL, "2^64-59 saturated mul");
    let other_code = |source: String| {
        (
            function(&source).image.decode(),
            add.1.clone(),
            add.2.clone(),
        )
    };
    let mut shortened = mul.clone();
    while let Proof::After(_, rest) = shortened.2[0].proof.clone() {
        shortened.2[0].proof = *rest;
    }
    let rejected = [
        other_code(ADD.replace("adc r9", "add r9")),
        other_code(ADD.replace("r10", "rbx")),
        (
            add.0.clone(),
            contract("2^127-1 canonical sub"),
            add.2.clone(),
        ),
        shortened,
    ];

    let replayer = Replayer::new().unwrap();
    let replay = |(code, contract, certificates): &Check| {
        replayer.replay_code(code, Abi::Sysv, Claim::Contract(contract), certificates)
    };
    replay(&mul).unwrap();
    assert!(
        matches!(replay(&rejected[0]), Err(Error::Unconfirmed(why)) if why.contains("accepted = true"))
    );

    let layout = field::choose(&(u64::MAX >> 3).into(), 64, field::Kind::Montgomery, None).unwrap();
    let program = &field::variants(&layout, Operation::Neg, field::Style::Portable)[0].program;
    let claim = Claim::Operation(&layout.representation, Operation::Neg);
    replayer
        .replay_program(program, claim, &prove_program(program, claim).unwrap())
        .unwrap();

    for (code, contract, certificates) in &rejected {
        assert_eq!(
            code.check(Abi::Sysv, Claim::Contract(contract), certificates),
            None
        );
    }
    ocaml_agrees(&replayer, &[&[add, mul][..], &rejected].concat());
}
