//! Generated functions are proved, and their proofs serve for nothing else.

use std::sync::LazyLock;

use dashu_int::{IBig, UBig};
use field::{Kind, Style};
use ir::certificate::{Certificate, Proof, Step};
use ir::{Contract, Operation, Program, Representation};
use limbsmith_verify::{Claim, Failure, prove_program, prove_routine};
use search::{Cpu, Target};
use x86::{Abi, Image, Routine};

pub struct Function {
    pub name: String,
    pub representation: Representation,
    pub operation: Operation,
    pub program: Program,
    pub routine: Routine,
    pub runs_here: bool,
}

impl Function {
    fn new(p: &UBig, kind: Kind, operation: Operation, target: &Target) -> Function {
        let layout = field::choose(p, 64, kind, None).unwrap();
        let style = match target.cpu {
            Cpu::Adx => Style::Adx,
            Cpu::Baseline => Style::Baseline,
        };
        let program = field::variants(&layout, operation, style).remove(0).program;
        let signature = Contract::of(&layout.representation, operation).signature;
        Function {
            name: format!("{kind:?} {}", operation.name()),
            routine: search::compile(&program, &signature, target).unwrap(),
            representation: layout.representation,
            runs_here: search::host_runs(target),
            operation,
            program,
        }
    }

    pub fn claim(&self) -> Claim<'_> {
        Claim::Operation(&self.representation, self.operation)
    }
}

/// Two limbs keep a failed proof short.
fn prime() -> UBig {
    (UBig::ONE << 128) - 159u32
}

/// A few functions of each representation, for System V.
pub fn functions() -> &'static [Function] {
    static FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(|| {
        let function = |(kind, operation, cpu)| {
            let target = Target {
                cpu,
                ..Target::default()
            };
            Function::new(&prime(), kind, operation, &target)
        };
        let chosen = [
            (Kind::Montgomery, Operation::Mul, Cpu::Adx),
            (Kind::Montgomery, Operation::Square, Cpu::Baseline),
            (Kind::Montgomery, Operation::Add, Cpu::Baseline),
            (Kind::Saturated, Operation::Mul, Cpu::Adx),
            (Kind::Saturated, Operation::Sub, Cpu::Baseline),
            (Kind::Saturated, Operation::ToBytes, Cpu::Baseline),
            (Kind::Solinas, Operation::Square, Cpu::Adx),
            (Kind::Montgomery, Operation::Cswap, Cpu::Baseline),
        ];
        chosen.map(function).into()
    });
    &FUNCTIONS
}

#[test]
fn every_operation_is_proved_under_its_own_convention_only() {
    for operation in Operation::ALL {
        for (abi, other) in [(Abi::Sysv, Abi::Win64), (Abi::Win64, Abi::Sysv)] {
            let target = Target {
                abi,
                ..Target::default()
            };
            let function = Function::new(&prime(), Kind::Montgomery, operation, &target);
            let proved = prove_routine(&function.routine, abi, function.claim());
            proved.unwrap_or_else(|failure| panic!("{}: {failure}", function.name));
            assert!(prove_routine(&function.routine, other, function.claim()).is_err());
        }
    }
}

#[test]
fn a_function_is_proved_to_be_its_own_operation_only() {
    for function in functions() {
        prove_program(&function.program, function.claim()).unwrap();
        let other = match function.operation {
            Operation::Square => Operation::Neg,
            Operation::ToBytes => Operation::ToBytesBe,
            Operation::Add => Operation::Sub,
            _ => Operation::Add,
        };
        let claim = Claim::Operation(&function.representation, other);
        assert!(prove_program(&function.program, claim).is_err());
        assert!(prove_routine(&function.routine, Abi::Sysv, claim).is_err());
    }
}

#[test]
fn an_ill_formed_representation_has_no_contract() {
    let function = &functions()[0];
    let mut representation = function.representation.clone();
    representation.value_max = UBig::ZERO;
    let claim = Claim::Operation(&representation, function.operation);
    let verdict = prove_routine(&function.routine, Abi::Sysv, claim);
    assert!(matches!(verdict, Err(Failure::Representation)));
}

/// Applies `change` to the multiplier of every fact that a proof or its steps add up, in turn.
fn each_multiplier(proof: &mut Proof, change: &mut impl FnMut(&mut IBig)) {
    let mut in_sum = |sum: &mut ir::certificate::Combination| {
        let terms = sum.iter_mut().flat_map(|(multiplier, _)| multiplier);
        terms.for_each(|(coefficient, _)| change(coefficient));
    };
    match proof {
        Proof::By(sum) => in_sum(sum),
        Proof::After(steps, rest) => {
            for step in steps {
                if let Step::Sum(sum) | Step::Bound(_, _, sum) = step {
                    in_sum(sum);
                }
            }
            each_multiplier(rest, change);
        }
        Proof::Cases(_, first, second) => {
            each_multiplier(first, change);
            each_multiplier(second, change);
        }
        Proof::Choose(_, part) => each_multiplier(part, change),
        Proof::Each(parts) | Proof::Alternatives(_, parts) => {
            (parts.iter_mut()).for_each(|part| each_multiplier(part, change));
        }
        Proof::Impossible(_) => {}
    }
}

#[test]
fn corrupt_certificates_are_refused() {
    let function = &functions()[0];
    let code = Image::from(&function.routine).decode();
    let accepts = |certificates: &[Certificate]| {
        (code.check(Abi::Sysv, function.claim(), certificates)).is_some()
    };
    let prove = |f: &Function| prove_routine(&f.routine, Abi::Sysv, f.claim()).unwrap();
    let honest = prove(function).certificates;
    assert!(accepts(&honest));
    assert!(!accepts(&[]));
    assert!(!accepts(&[honest.clone(), honest.clone()].concat()));
    assert!(!accepts(&prove(&functions()[1]).certificates));

    let mut count = 0;
    each_multiplier(&mut honest[0].proof.clone(), &mut |_| count += 1);
    assert!(count >= 20);
    // A sum may keep its meaning, as when its fact is 0 = 0, so a few corruptions are harmless.
    let is_harmless = |&victim: &usize| {
        let mut corrupt = honest.clone();
        let mut index = 0..;
        each_multiplier(&mut corrupt[0].proof, &mut |coefficient| {
            if index.next() == Some(victim) {
                *coefficient = -(&*coefficient << 200) - 1;
            }
        });
        accepts(&corrupt)
    };
    let victims = (0..20).map(|nth| nth * count / 20);
    assert!(victims.filter(is_harmless).count() <= 4);
}
