//! An aligned frame with a spill and a stack array, a constant pool, a division and a call.

use iced_x86::Register::*;

use crate::*;

const ASSEMBLY: &str = "
    push rbp; mov rbp, rsp; push rbx; sub rsp, 96; and rsp, -32
b0: vmovdqu ymm0, [rdi]
    vpshufb ymm0, ymm0, [rip + pool]
    vmovdqa [rsp + 32], ymm0
    vmovdqa [rsp + 64], ymm0
    mov rbx, rdi
    mov rax, [rbp + 16]; xor edx, edx; div rsi
    mov [rsp], rax
    lea rdi, [rsp + 64]; lea rsi, [rip + s1 + 8]; mov ecx, 1; mov r8d, 2; mov r9d, 3
    vzeroupper
    call s0
b1: vmovdqa ymm1, [rsp + 32]
    vmovdqu [rbx], ymm1
    mov rbx, [rbp - 8]; leave; ret";

fn case() -> Case {
    let all @ [p, divisor, _, _, _, _, seventh, v, result] =
        variables([8, 8, 8, 8, 8, 8, 8, 32, 4]);
    let [fits, quotient, remainder] = Expr::from(seventh).divide(false, &divisor.into());
    let body = vec![
        load(v, p.into()),
        Statement::Let(v, Expr::from(v).rotate_left(4, 8)),
        Statement::Store {
            address: Expr::Locals,
            value: v.into(),
            alignment: 32,
        },
        Statement::Assume(fits),
    ];
    let [one, two, three] = [1, 2, 3].map(|n| Expr::int(4, n));
    let call = Terminator::Call {
        callee: Expr::Symbol(0),
        arguments: vec![
            Expr::Locals,
            Expr::Symbol(1).offset(8),
            remainder,
            one,
            two,
            three,
            quotient,
        ],
        results: vec![result],
        next: edge(1, &[]),
    };
    let after = block(
        &[],
        vec![store(p.into(), v.into())],
        Terminator::Return(vec![result.into()]),
    );
    Case {
        source: Function {
            parameters: all[..7].to_vec(),
            locals: 32,
            blocks: vec![block(&[], body, call), after],
        },
        assembly: ASSEMBLY.into(),
        pool: (0..32).map(|i| i % 16 / 4 * 4 + (i + 3) % 4).collect(),
        frame: Frame {
            drop: 112,
            alignment: 32,
            slots: 64,
            saved: vec![(RBP, Location::Entry(-8)), (RBX, Location::Entry(-16))],
            pointer: Some((RBP, -8)),
        },
        facts: vec![
            vec![
                held(RDI, p),
                held(RSI, divisor),
                (Location::Entry(8), seventh.into()),
            ],
            vec![
                held(RBX, p),
                held(RAX, result),
                (Location::Slot(32), v.into()),
            ],
        ],
    }
}

#[test]
fn right_code_is_accepted() {
    assert_eq!(case().validate(ASSEMBLY), Ok(()));
}

#[test]
fn wrong_calls_and_frames_are_rejected() {
    let case = case();
    case.rejects("call s0", "call s1", "the target differs");
    case.rejects("s1 + 8", "s1 + 4", "rsi differs");
    case.rejects(
        "mov [rsp], rax",
        "mov [rsp + 8], rax",
        "the slot at 8 differs",
    );
    case.rejects(
        "mov [rsp], rax",
        "mov [rsp], rax; mov [rbp + 8], rax",
        "the slot at 112 differs",
    );
    case.rejects(
        "mov [rsp], rax",
        "mov [rsp], rax; mov [rbp + 24], rax",
        "no more stores",
    );
    case.rejects("and rsp, -32", "and rsp, -16", "in the prologue");
    case.rejects(
        "vmovdqa [rsp + 32], ymm0",
        "vmovdqa [rsp + 16], ymm0",
        "aligned",
    );
    case.rejects("mov rbx, [rbp - 8]; leave", "leave", "rbx differs");
    case.rejects("rip + pool", "rip + pool + 1", "no load");
    case.rejects("xor edx, edx", "nop", "does not assume");
}

#[test]
fn nothing_survives_a_call_where_the_callee_may_write() {
    for (place, variable) in [(Location::Register(R10), 0), (Location::Slot(0), 6)] {
        let mut case = case();
        case.facts[1].push((place, case.source.parameters[variable].into()));
        case.rejects(
            "mov rbx, rdi",
            "mov rbx, rdi; mov r10, rdi",
            "keeps no value",
        );
    }
}

#[test]
fn a_relocation_elsewhere_is_rejected() {
    let case = case();
    let (mut code, certificate) = case.assemble(ASSEMBLY);
    code.relocations.push(Relocation {
        offset: 1,
        target: Target::Symbol(0),
        addend: 0,
    });
    assert!(validate(&case.source, &code, &certificate).is_err());
}
