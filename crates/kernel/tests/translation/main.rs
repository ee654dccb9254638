//! Coq confirms what the translated form of `Extraction/Probe.v` computes.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::rc::Rc;

use limbsmith_kernel::probe::{self, Chain, Tree};
use limbsmith_kernel::{Int, List, Term};

fn claim(function: &str, arguments: &[&dyn Term], result: &dyn Term) -> String {
    let arguments: Vec<_> = arguments.iter().map(|term| term.to_coq()).collect();
    let (arguments, result) = (arguments.join(" "), result.to_coq());
    format!("Goal Probe.{function} {arguments} = {result}. vm_compute. reflexivity. Qed.\n")
}

/// Coq's complaint, if it has one.
fn refutation(claims: &str) -> Option<String> {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../proofs/Extraction");
    let read = |name| fs::read_to_string(sources.join(name)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("Probe.v"),
        read("Probe.v") + &read("Numeral.v") + claims,
    )
    .unwrap();
    let mut coqc = Command::new("coqc");
    coqc.current_dir(&folder);
    let output = coqc
        .args(["-Q", ".", "Limbsmith.Extraction", "Probe.v"])
        .output()
        .unwrap();
    (!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

/// Numbers on both sides of each change of representation.
fn edges() -> Vec<Int> {
    let power = |exponent: u32| Int::from(2).pow(&exponent.into());
    let magnitudes = [
        1.into(),
        6.into(),
        power(64),
        power(127).pred(),
        power(127),
        power(130).add(&5.into()),
    ];
    let signed = magnitudes
        .into_iter()
        .flat_map(|value| [value.opp(), value]);
    signed.chain([0.into()]).collect()
}

#[test]
fn coq_computes_the_same() {
    let mut claims = String::new();
    for a in &edges() {
        for b in &edges() {
            claims += &claim("on_integers", &[a, b], &probe::on_integers(a, b));
            if a.min(b).geb(&0.into()) {
                claims += &claim("on_naturals", &[a, b], &probe::on_naturals(a, b));
            }
            if a.min(b).geb(&1.into()) {
                claims += &claim("on_positives", &[a, b], &probe::on_positives(a, b));
            }
        }
        for k in &[-200, -3, 0, 1, 63, 127, 130].map(Int::from) {
            claims += &claim("on_exponents", &[a, k], &probe::on_exponents(a, k));
        }
    }
    for a in &[0, 1, 2, 5].map(Int::from) {
        for b in &[0, 1, 3].map(Int::from) {
            claims += &claim("on_unary", &[a, b], &probe::on_unary(a, b));
        }
    }
    for last in [4, 13] {
        let node = |label: i32, children, next| {
            Tree::Node(Int::from(label), List::from_iter(children), Rc::new(next))
        };
        let leaf = |label| node(label, vec![], Chain::Stop);
        let tree = node(
            5,
            vec![leaf(-2), Tree::Leaf, leaf(6)],
            Chain::Link(Rc::new(leaf(last))),
        );
        claims += &claim("on_structures", &[&tree], &probe::on_structures(&tree));
    }
    let [n, a, b] = &[400, 0, 1].map(Int::from);
    claims += &claim("fibonacci", &[n, a, b], &probe::fibonacci(n, a, b));
    assert_eq!(refutation(&claims), None);
}

#[test]
fn coq_refutes_a_wrong_result() {
    let [n, a, b, wrong] = &[10, 0, 1, 56].map(Int::from);
    let complaint = refutation(&claim("fibonacci", &[n, a, b], wrong)).unwrap();
    assert!(complaint.contains("Unable to unify"), "{complaint}");
}

#[test]
fn tail_calls_and_dropped_lists_take_no_stack() {
    let zero = Int::from(0);
    assert_eq!(probe::fibonacci(&1_000_000.into(), &zero, &zero), zero);
    let long: List<u32> = (0..1_000_000).collect();
    let longer = List::cons(7, long.clone());
    drop(long);
    assert_eq!(longer.iter().count(), 1_000_001);
}
