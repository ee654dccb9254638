//! Each rule of a certificate, used rightly and wrongly.

use limbsmith_ir::certificate::Premise::{Assumption, Derived, Equation, Fixed, Lower, Upper};
use limbsmith_ir::certificate::{Case, Certificate, Combination, Premise, Proof, Step};
use limbsmith_ir::problem::{Claim, Definition, Operand, Poly, Problem, Var};
use limbsmith_ir::{BitOp, Rejection};

// The variables of `problem`. Definition i gives 2i and 2i + 1.
const X: u32 = 0;
const Y: u32 = 2;
const SUM: u32 = 4;
const CARRY: u32 = 5;
const AND: u32 = 6;
const XOR: u32 = 8;
const BOTTOM: u32 = 10;
const TOP: u32 = 12;
const REJOINED: u32 = 14;
const COPY: u32 = 16;
const SELF_XOR: u32 = 18;
const SIX_AND_THREE: u32 = 20;

fn poly(constant: i64, terms: &[(i64, u32)]) -> Poly {
    let terms = terms.iter().map(|&(c, x)| (c.into(), vec![Var(x)]));
    terms.chain([(constant.into(), vec![])]).collect()
}

fn sum(terms: &[(i64, Premise)]) -> Combination {
    terms
        .iter()
        .map(|&(c, fact)| (poly(c, &[]), fact))
        .collect()
}

fn var(x: u32) -> Operand {
    Operand::Var(Var(x))
}

/// Two bytes with x ≤ 100, y ≤ 100, and x = 0 or x ≥ 7.
fn problem(goal: Claim) -> Problem {
    let logic = |op, a, b| Definition::Bitwise(op, 8, a, b);
    let at_most_100 = |x| Claim::NonNegative(poly(100, &[(-1, x)]));
    let zero_or_large = vec![
        Claim::Zero(vec![(1.into(), vec![Var(X)])]),
        Claim::NonNegative(poly(-7, &[(1, X)])),
    ];
    Problem {
        definitions: vec![
            Definition::Input(8),
            Definition::Input(8),
            Definition::Divide(poly(0, &[(1, X), (1, Y)]), 256u32.into()),
            logic(BitOp::And, var(X), var(Y)),
            logic(BitOp::Xor, var(X), var(Y)),
            Definition::Divide(poly(0, &[(1, X)]), 16u32.into()),
            Definition::Name(poly(0, &[(16, BOTTOM + 1)])),
            logic(BitOp::Or, var(TOP), var(BOTTOM)),
            Definition::Name(poly(0, &[(1, X)])),
            logic(BitOp::Xor, var(X), var(COPY)),
            logic(BitOp::And, Operand::Const(6), Operand::Const(3)),
        ],
        assumptions: vec![at_most_100(X), at_most_100(Y), Claim::Any(zero_or_large)],
        goal,
    }
}

fn check(goal: Claim, proof: Proof) -> Result<(), Rejection> {
    let definitions = Vec::new();
    problem(goal).check(&Certificate { definitions, proof })
}

/// Whether the steps leave the goal as the fact at this height.
fn derives(steps: Vec<Step>, height: u32, goal: Claim) -> bool {
    let last = Proof::By(sum(&[(1, Derived(height))]));
    check(goal, Proof::After(steps, Box::new(last))).is_ok()
}

/// Where the steps are refused.
fn refusal(steps: Vec<Step>) -> String {
    let nothing = Box::new(Proof::Each(vec![]));
    match check(Claim::All(vec![]), Proof::After(steps, nothing)) {
        Err(Rejection::Certificate(place)) => place,
        other => panic!("the steps gave {other:?}"),
    }
}

/// Goals are compared as they stand, so this leaves out a constant 0 and puts newer variables first.
fn zero(constant: i64, terms: &[(i64, u32)]) -> Claim {
    let mut p = poly(constant, terms);
    p.retain(|term| !term.0.is_zero());
    p.sort_by(|a, b| b.1.cmp(&a.1));
    Claim::Zero(p)
}

fn no_carry(scale: i64) -> Step {
    let facts = [(1, Assumption(0)), (1, Assumption(1)), (1, Equation(2))];
    Step::Bound(poly(0, &[(-1, CARRY)]), scale.into(), sum(&facts))
}

#[test]
fn sums_take_no_negative_multiple_of_an_inequality() {
    let twice = Step::Sum(sum(&[(2, Assumption(0))]));
    assert!(derives(
        vec![twice.clone()],
        0,
        Claim::NonNegative(poly(200, &[(-2, X)]))
    ));
    assert!(!derives(vec![twice], 0, zero(200, &[(-2, X)])));
    for wrong in [
        sum(&[(-1, Assumption(0))]),
        vec![(poly(0, &[(1, Y)]), Assumption(0))],
        sum(&[(1, Assumption(2))]),
        sum(&[(1, Derived(0))]),
        sum(&[(1, Equation(3))]),
        sum(&[(1, Fixed(Var(CARRY)))]),
        sum(&[(1, Lower(Var(1)))]),
    ] {
        assert_eq!(refusal(vec![Step::Sum(wrong)]), "step 0, Sum");
    }
}

#[test]
fn products_are_inequalities() {
    let product = vec![
        (100.into(), vec![Var(Y)]),
        ((-1).into(), vec![Var(Y), Var(X)]),
    ];
    let product: Poly = product.into_iter().rev().collect();
    let step = || vec![Step::Product(Assumption(0), Lower(Var(Y)))];
    assert!(derives(step(), 0, Claim::NonNegative(product.clone())));
    assert!(!derives(step(), 0, Claim::Zero(product)));
    assert_eq!(
        refusal(vec![Step::Product(Derived(0), Assumption(0))]),
        "step 0, Product"
    );
}

#[test]
fn bounds_round_but_no_further() {
    let at_most = |limit| {
        Step::Bound(
            poly(limit, &[(-1, X)]),
            1.into(),
            sum(&[(1, Assumption(0))]),
        )
    };
    assert!(derives(
        vec![at_most(100)],
        0,
        Claim::NonNegative(poly(100, &[(-1, X)]))
    ));
    assert_eq!(refusal(vec![no_carry(256), at_most(99)]), "step 1, Bound");
    for scale in [0, -256, 200] {
        assert_eq!(refusal(vec![no_carry(scale)]), "step 0, Bound");
    }
}

#[test]
fn equations_come_from_opposite_inequalities_and_exact_division() {
    let squeeze = |other| vec![no_carry(256), Step::Squeeze(other, Derived(0))];
    assert!(derives(
        squeeze(Lower(Var(CARRY))),
        1,
        zero(0, &[(1, CARRY)])
    ));
    assert_eq!(refusal(squeeze(Upper(Var(CARRY)))), "step 1, Squeeze");

    let cancel = |fact, by: i64| {
        vec![
            Step::Sum(sum(&[(6, fact)])),
            Step::Cancel(Derived(0), by.into()),
        ]
    };
    assert!(derives(
        cancel(Equation(8), 3),
        1,
        zero(0, &[(2, X), (-2, COPY)])
    ));
    for (fact, by) in [(Equation(8), 4), (Equation(8), 0), (Assumption(0), -3)] {
        assert_eq!(refusal(cancel(fact, by)), "step 1, Cancel");
    }
}

#[test]
fn narrowing_takes_one_variable() {
    let fixed = Step::Sum(sum(&[(1, Fixed(Var(CARRY)))]));
    assert!(derives(
        vec![no_carry(256), Step::Narrow(Derived(0)), fixed],
        1,
        zero(0, &[(1, CARRY)])
    ));
    assert_eq!(refusal(vec![Step::Narrow(Equation(8))]), "step 0, Narrow");
    let doubled = Step::Sum(sum(&[(2, Assumption(0))]));
    assert_eq!(
        refusal(vec![doubled, Step::Narrow(Derived(0))]),
        "step 1, Narrow"
    );
}

#[test]
fn truth_tables_check_every_row() {
    let table = |bits, leaves: &[u32], terms: &[(i64, u32)]| {
        vec![Step::TruthTable {
            bits,
            leaves: leaves.iter().map(|&x| var(x)).collect(),
            terms: terms.iter().map(|&(c, x)| (c.into(), var(x))).collect(),
        }]
    };
    let half_adder = [(1, X), (1, Y), (-1, XOR), (-2, AND)];
    assert!(derives(
        table(8, &[X, Y], &half_adder),
        0,
        zero(0, &half_adder)
    ));
    let at_most = [(1, X), (-1, AND)];
    assert!(!derives(table(8, &[X, Y], &at_most), 0, zero(0, &at_most)));
    for wrong in [
        table(8, &[X, Y], &[(1, X), (-1, XOR)]),
        table(8, &[X], &half_adder),
        table(4, &[X, Y], &half_adder),
        table(9, &[X, Y], &half_adder),
    ] {
        assert_eq!(refusal(wrong), "step 0, TruthTable");
    }
}

#[test]
fn bitwise_rules_check_their_operands() {
    let disjoint = |position, first_is_high, multiple: &[_]| {
        let (definition, multiple) = (7, sum(multiple));
        vec![Step::Disjoint {
            definition,
            position,
            first_is_high,
            multiple,
        }]
    };
    let top = [(-1, Equation(6))];
    assert!(derives(
        disjoint(4, true, &top),
        0,
        zero(0, &[(1, TOP), (1, BOTTOM), (-1, REJOINED)])
    ));
    for wrong in [
        disjoint(3, true, &top),
        disjoint(5, true, &top),
        disjoint(4, false, &top),
        disjoint(4, true, &[]),
    ] {
        assert_eq!(refusal(wrong), "step 0, Disjoint");
    }

    assert!(derives(
        vec![Step::Evaluate(10)],
        0,
        zero(-2, &[(1, SIX_AND_THREE)])
    ));
    assert_eq!(refusal(vec![Step::Evaluate(3)]), "step 0, Evaluate");

    let same = |definition| {
        vec![Step::SameOperands {
            definition,
            sum: sum(&[(1, Equation(8))]),
        }]
    };
    assert!(derives(same(9), 0, zero(0, &[(1, SELF_XOR)])));
    assert_eq!(refusal(same(4)), "step 0, SameOperands");
}

#[test]
fn a_lemma_keeps_only_what_both_cases_conclude() {
    let lemma = |first, second| Step::Lemma(poly(-101, &[(1, X)]), first, second);
    let absurd = || {
        Case::Impossible(
            vec![Step::Sum(sum(&[(1, Derived(0)), (1, Assumption(0))]))],
            Derived(1),
        )
    };
    let own = || Case::Concludes(vec![Step::Narrow(Derived(0))], vec![Derived(0)]);
    let at_most_100 = || Claim::NonNegative(poly(100, &[(-1, X)]));
    assert!(derives(vec![lemma(absurd(), own())], 0, at_most_100()));
    assert_eq!(refusal(vec![lemma(own(), own())]), "step 0, Lemma");
    assert_eq!(
        refusal(vec![lemma(own(), absurd())]),
        "step 0, case 1, the end of the case"
    );
    let by_range = Proof::After(vec![lemma(absurd(), own())], Box::new(Proof::By(vec![])));
    assert!(check(at_most_100(), by_range).is_err());
}

#[test]
fn goals_need_every_case_and_part() {
    let congruence = |m: u32| Claim::Multiple(poly(0, &[(-1, SUM), (1, Y), (1, X)]), m.into());
    let by_the_sum = || Proof::By(sum(&[(1, Equation(2))]));
    assert_eq!(check(congruence(128), by_the_sum()), Ok(()));
    assert!(check(congruence(512), by_the_sum()).is_err());

    let both = || Claim::All(vec![congruence(2), congruence(4)]);
    assert_eq!(
        check(both(), Proof::Each(vec![by_the_sum(), by_the_sum()])),
        Ok(())
    );
    assert!(check(both(), Proof::Each(vec![by_the_sum()])).is_err());
    assert!(check(both(), Proof::Choose(0, Box::new(by_the_sum()))).is_err());
    assert!(check(both(), Proof::Impossible(Assumption(0))).is_err());

    let goal = || problem(both()).assumptions.remove(2);
    let choose = |part| Proof::Choose(part, Box::new(Proof::By(sum(&[(1, Derived(0))]))));
    assert_eq!(
        check(goal(), Proof::Alternatives(2, vec![choose(0), choose(1)])),
        Ok(())
    );
    assert!(check(goal(), Proof::Alternatives(2, vec![choose(0)])).is_err());
    assert!(check(goal(), Proof::Alternatives(2, vec![choose(0), choose(0)])).is_err());
    let cases = Proof::Cases(
        poly(-7, &[(1, X)]),
        Box::new(choose(1)),
        Box::new(choose(1)),
    );
    assert_eq!(
        check(goal(), cases),
        Err(Rejection::Certificate("case 1, By".into()))
    );
}

#[test]
fn a_certificate_defines_nothing_circular() {
    let circular = Definition::Name(poly(1, &[(1, 22)]));
    let by_zero = Definition::Divide(poly(1, &[]), 0u32.into());
    for definition in [circular, by_zero, Definition::Input(8)] {
        let (definitions, proof) = (vec![definition], Proof::Each(vec![]));
        let verdict = problem(Claim::All(vec![])).check(&Certificate { definitions, proof });
        assert_eq!(verdict, Err(Rejection::Certificate("definition 11".into())));
    }
}
