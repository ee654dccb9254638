//! Verdicts on hand-written routines, and on the same routines with one fault each.

use std::fs;

use dashu_int::IBig;
use ir::Contract;
use limbsmith_verify::contract::{ContractFile, Layout, Operation};
use limbsmith_verify::foreign::{Counterexample, Fault, Location, Verdict, judge};
use x86::{Abi, Binary, Claim, Function};

/// Addition modulo 2^127 - 1.
pub const ADD: &str = "
    mov r8, [rsi]; mov r9, [rsi + 8]
    add r8, [rdx]; adc r9, [rdx + 8]
    mov r10, r8; mov r11, r9
    sub r10, [rip + p]; sbb r11, [rip + p + 8]
    cmovnc r8, r10; cmovnc r9, r11
    mov [rdi], r8; mov [rdi + 8], r9
    ret
    .section .rodata
p:  .quad -1, 0x7fffffffffffffff";

/// Multiplication of any two words modulo 2^64 - 59, by folding three times.
pub const FOLDED_MUL: &str = "
    mov rax, [rsi]; mul qword ptr [rdx]
    mov r8, rax; mov eax, 59; mul rdx
    add r8, rax; adc rdx, 0
    imul rdx, rdx, 59
    add r8, rdx
    sbb eax, eax; and eax, 59; add r8, rax
    mov [rdi], r8
    ret";

/// Doubling modulo 2^127 - 1 is a rotation.
const DOUBLE: &str = "
    mov rax, [rsi]; mov rcx, [rsi + 8]; mov rdx, rcx
    shld rcx, rax, 1; btr rcx, 63; mov [rdi + 8], rcx
    shr rdx, 62; lea rax, [rdx + 2 * rax]; mov [rdi], rax
    ret";

pub fn function(source: &str) -> Function {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("f.s");
    fs::write(&path, format!(".intel_syntax noprefix\nf: {source}\n")).unwrap();
    let object = x86::read_or_assemble(&path, &[]).unwrap();
    Binary::parse(&object).unwrap().function("f").unwrap()
}

/// From a field, a layout and an operation.
pub fn contract(options: &str) -> Contract {
    let [field, layout, operation] = options.split(' ').collect::<Vec<_>>().try_into().unwrap();
    let layout = if layout == "saturated" {
        Layout::Saturated
    } else {
        Layout::Canonical
    };
    let operations = [
        Operation::Add,
        Operation::Sub,
        Operation::Mul,
        Operation::Double,
    ];
    let named = |known: &Operation| format!("{known:?}").eq_ignore_ascii_case(operation);
    let operation = operations.into_iter().find(named).unwrap();
    let file = ContractFile::of_operation(&field.parse().unwrap(), layout, operation, None);
    file.unwrap().resolve().unwrap().contract().clone()
}

fn verdict(source: &str, options: &str) -> Verdict {
    judge(
        &function(source),
        Abi::Sysv,
        Claim::Contract(&contract(options)),
    )
}

#[track_caller]
fn refuted(source: &str, options: &str) -> Counterexample {
    match verdict(source, options) {
        Verdict::Wrong(found) => *found,
        other => panic!("{other:?}"),
    }
}

fn edited_add(old: &str, new: &str) -> String {
    assert!(ADD.contains(old));
    ADD.replacen(old, new, 1)
}

#[track_caller]
fn faulty_add(old: &str, new: &str) -> (Fault, String) {
    let found = refuted(&edited_add(old, new), "2^127-1 canonical add");
    (
        found.fault,
        found
            .culprit
            .map(|culprit| culprit.instruction)
            .unwrap_or_default(),
    )
}

#[test]
fn right_code_is_proved() {
    let looped = edited_add(
        "mov [rdi], r8; mov [rdi + 8], r9",
        "push r9; push r8; mov ecx, 2; 1: call 2f; pop rax; mov [rdi - 8], rax; dec ecx; jnz 1b; ret; 2: add rdi, 8",
    );
    for (source, options) in [
        (ADD, "2^127-1 canonical add"),
        (&looped, "2^127-1 canonical add"),
        (FOLDED_MUL, "2^64-59 saturated mul"),
        (DOUBLE, "2^127-1 canonical double"),
    ] {
        let verdict = verdict(source, options);
        assert!(
            matches!(verdict, Verdict::Proved(_)),
            "{verdict:?} for {source}"
        );
    }
}

#[test]
fn a_rare_dropped_carry_is_found_and_named() {
    let source = FOLDED_MUL.replace("sbb eax, eax; and eax, 59; add r8, rax", "");
    let found = refuted(&source, "2^64-59 saturated mul");
    let [a, b] = [0, 1].map(|index| u128::from(found.inputs[index].limbs[0]));
    let Fault::WrongResult {
        value: Some(value),
        outputs,
        ..
    } = found.fault
    else {
        panic!("{found}");
    };
    assert_eq!(value.expected, IBig::from(a * b % ((1 << 64) - 59)));
    assert_eq!(value.actual, IBig::from(outputs[0].limbs[0]));
    assert!(found.culprit.unwrap().instruction.ends_with("add r8, rdx"));
}

/// The fault shows only when the middle word of a three-word value is all ones. Large odd
/// constants keep edge inputs from making it so.
#[test]
fn a_carry_that_no_sample_fires_is_found_by_steering() {
    let source = "
        mov rdx, [rsi]; mov rax, 0x9e3779b97f4a7c15; mulx r9, r8, rax
        mov rax, 0xc2b2ae3d27d4eb4f; mulx r10, rax, rax; add r9, rax; adc r10, 0
        mov rax, 0x165667b19e3779f9; add r9, rax; adc r10, 0
        add r8, [rsi + 8]; adc r9, 0
        mov [rdi], r8; mov [rdi + 8], r9; mov [rdi + 16], r10
        ret";
    let file = r#"{
        "version": 1,
        "parameters": [{ "name": "out", "access": "write", "limbs": 3 }, { "name": "a", "access": "read", "limbs": 2 }],
        "ensures": ["out = a[0] * 0xc2b2ae3d27d4eb4f_9e3779b97f4a7c15 + a[1] + 0x165667b19e3779f9 * 2^64"]
    }"#;
    let resolved = ContractFile::parse(file).unwrap().resolve().unwrap();
    let verdict = |source: &str| {
        judge(
            &function(source),
            Abi::Sysv,
            Claim::Contract(resolved.contract()),
        )
    };
    let Verdict::Wrong(found) = verdict(source) else {
        panic!("not refuted");
    };
    assert!(found.culprit.unwrap().instruction.ends_with("adc r9, 0"));
    let mended = source.replace("adc r9, 0", "adc r9, 0; adc r10, 0");
    assert!(matches!(verdict(&mended), Verdict::Proved(_)));
}

#[test]
fn code_that_is_wrong_only_in_place_is_told_apart() {
    let found = refuted(
        &DOUBLE.replace("shr rdx", "mov rdx, [rsi + 8]; shr rdx"),
        "2^127-1 canonical double",
    );
    assert_eq!(found.in_place, [("out".into(), "a".into())]);
    assert!(found.to_string().contains("--no-alias would pass"));
    assert!(
        found
            .culprit
            .unwrap()
            .instruction
            .ends_with("mov rdx, [rsi+8]")
    );
}

#[test]
fn each_kind_of_fault_is_caught_at_its_instruction() {
    let outside = |writes, location| Fault::OutOfBounds { writes, location };
    for (old, new, fault, culprit) in [
        (
            "ret",
            "mov [rdi + 16], r9; ret",
            outside(true, Location::Array("out".into(), 16)),
            "mov [rdi+0x10], r9",
        ),
        (
            "ret",
            "mov [rsi], r9; ret",
            outside(true, Location::Array("a".into(), 0)),
            "mov [rsi], r9",
        ),
        (
            "[rdx + 8]",
            "[rdx - 8]",
            outside(false, Location::Array("b".into(), -8)),
            "adc r9, [rdx-8]",
        ),
        (
            "p + 8",
            "p + 16",
            outside(false, Location::Constants),
            "sbb r11",
        ),
        (
            "add r8",
            "adc r8",
            Fault::UndefinedFlag("CF".into()),
            "adc r8, [rdx]",
        ),
        (
            "cmovnc r8",
            "mul r8; cmovnz r8",
            Fault::UndefinedFlag("ZF".into()),
            "cmovne r8, r10",
        ),
        (
            "ret",
            "mov [rsp - 136], r9; ret",
            Fault::BelowRedZone(136),
            "mov [rsp-0x88], r9",
        ),
        (
            "ret",
            "movdqa xmm0, [rdi]; ret",
            Fault::Misaligned(Location::Array("out".into(), 0)),
            "movdqa",
        ),
        ("ret", "push 5; ret", Fault::ReturnsTo(5), "ret"),
        ("ret", "1: jmp 1b", Fault::NeverReturns, "jmp"),
    ] {
        let found = faulty_add(old, new);
        assert!(found.0 == fault && found.1.contains(culprit), "{found:?}");
    }
    let (fault, culprit) = faulty_add("ret", "mov rbx, r9; nop; ret");
    assert!(
        matches!(fault, Fault::Clobbers { register, .. } if register == "rbx")
            && culprit.ends_with("mov rbx, r9")
    );
    let (fault, culprit) = faulty_add("mov [rdi], r8", "add r8, [rsp - 8]; mov [rdi], r8");
    assert!(matches!(fault, Fault::WrongResult { .. }) && culprit.ends_with("add r8, [rsp-8]"));
    assert!(matches!(
        faulty_add("p + 8", "p").0,
        Fault::WrongResult { .. }
    ));
}

#[test]
fn right_code_outside_the_model_is_neither_proved_nor_wrong() {
    for (old, new, reason) in [
        (
            "ret",
            "rdtsc; ret",
            "`rdtsc`: this instruction is not supported",
        ),
        (
            "cmovnc r8, r10; cmovnc r9, r11",
            "jc 1f; mov r8, r10; mov r9, r11; 1:",
            "the branch depends on the values",
        ),
        (".section .rodata", ".data", "`p`, which is writable"),
        (
            "ret",
            "jmp elsewhere",
            "`elsewhere`, which this file does not define",
        ),
    ] {
        let verdict = verdict(&edited_add(old, new), "2^127-1 canonical add");
        assert!(
            matches!(&verdict, Verdict::Unproved(why) if why.contains(reason) && why.contains("<f+0x")),
            "{verdict:?}"
        );
    }
}
