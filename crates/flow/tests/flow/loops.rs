//! A loop over vectors, whose pointers may overlap.

use iced_x86::{Mnemonic, Register::*};
use memmap2::MmapMut;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::*;

const ASSEMBLY: &str = "
b0: xor r9d, r9d
b1: movdqu xmm0, [rsi]; add rsi, 16
    pshufd xmm1, xmm0, 0x93
    paddd xmm1, xmm0
    movdqa xmm2, xmm1; pslld xmm1, 7; psrld xmm2, 25; por xmm1, xmm2
    pmaddwd xmm1, xmm0
    mov eax, [rcx]; movdqu [rdi], xmm1
    lea eax, [rax + 4*rax + 3]
    cmp eax, r9d; cmovg r9d, eax
    bswap eax; mov [rcx], eax
    add rdi, 16
    dec rdx; jnz b1
b2: mov eax, r9d; ret";

fn case() -> Case {
    let all @ [out, input, n, state, p, q, k, most, v, s, next] =
        variables([8, 8, 8, 8, 8, 8, 8, 4, 16, 4, 4]);
    let e = |variable: Var| Expr::from(variable);
    let turned = e(v).pick_lanes(4, [3, 0, 1, 2].map(Some));
    let mixed = e(v).lanes(Lane::Add, 4, &turned).rotate_left(4, 7);
    let mixed = table::operation(Mnemonic::Pmaddwd, &[mixed, e(v)], Option::None).unwrap();
    let body = vec![
        load(v, e(q)),
        load(s, e(state)),
        store(e(p), mixed),
        Statement::Let(next, Expr::int(4, 5).scalar(Lane::Mul, &e(s)).offset(3)),
        store(e(state), e(next).swap_bytes(4)),
    ];
    let larger = e(next)
        .compare(Predicate::G, &e(most))
        .select(&e(next), &e(most));
    let again = edge(
        1,
        &[
            e(p).offset(16),
            e(q).offset(16),
            e(k).offset(-1),
            larger.clone(),
        ],
    );
    let blocks = vec![
        block(
            &[],
            vec![],
            Terminator::Jump(edge(1, &[e(out), e(input), e(n), Expr::int(4, 0)])),
        ),
        block(
            &[p, q, k, most],
            body,
            Terminator::Branch(e(k).offset(-1).is_zero(), edge(2, &[larger]), again),
        ),
        block(&[most], vec![], Terminator::Return(vec![e(most)])),
    ];
    Case {
        source: Function {
            parameters: all[..4].to_vec(),
            locals: 0,
            blocks,
        },
        assembly: ASSEMBLY.into(),
        pool: vec![],
        frame: no_frame(),
        facts: vec![
            vec![
                held(RDI, out),
                held(RSI, input),
                held(RDX, n),
                held(RCX, state),
            ],
            vec![
                held(RDI, p),
                held(RSI, q),
                held(RDX, k),
                held(RCX, state),
                held(R9, most),
            ],
            vec![held(R9, most)],
        ],
    }
}

#[test]
fn right_code_is_accepted_in_several_spellings() {
    let case = case();
    assert_eq!(case.validate(ASSEMBLY), Ok(()));
    for (old, new) in [
        (
            "movdqu xmm0, [rsi]; add rsi, 16",
            "add rsi, 16; movdqu xmm0, [rsi - 16]",
        ),
        ("paddd xmm1, xmm0", "vpaddd xmm1, xmm0, xmm1"),
        ("pshufd xmm1, xmm0, 0x93", "vpalignr xmm1, xmm0, xmm0, 12"),
        ("lea eax, [rax + 4*rax + 3]", "imul eax, eax, 5; add eax, 3"),
        ("dec rdx; jnz b1", "sub rdx, 1; jz b2; jmp b1"),
    ] {
        assert_eq!(case.edited(old, new), Ok(()), "{new}");
    }
}

#[test]
fn a_wrong_register_is_rejected() {
    case().rejects(
        "paddd xmm1, xmm0",
        "paddd xmm1, xmm3",
        "the value stored differs",
    );
    case().rejects("mov eax, r9d", "mov eax, r8d", "rax differs");
    case().rejects("mov eax, r9d", "mov eax, r9d; mov ebx, eax", "rbx differs");
}

#[test]
fn a_wrong_shuffle_immediate_is_rejected() {
    case().rejects("0x93", "0x39", "the value stored differs");
}

#[test]
fn a_swapped_branch_is_rejected() {
    case().rejects("jnz b1", "jz b1", "in block 1");
    case().rejects("jnz b1", "jns b1", "the condition of the branch differs");
    case().rejects("cmovg", "cmova", "r9 differs");
}

#[test]
fn a_load_moved_past_a_store_is_rejected() {
    case().rejects(
        "mov eax, [rcx]; movdqu [rdi], xmm1",
        "movdqu [rdi], xmm1; mov eax, [rcx]",
        "no load",
    );
}

#[test]
fn a_load_moved_past_a_pointer_increment_is_rejected() {
    case().rejects(
        "movdqu xmm0, [rsi]; add rsi, 16",
        "add rsi, 16; movdqu xmm0, [rsi]",
        "no load",
    );
}

#[test]
fn code_that_faults_or_leaks_more_is_rejected() {
    let case = case();
    case.rejects("movdqu xmm0, [rsi]", "movdqa xmm0, [rsi]", "aligned");
    case.rejects("bswap eax", "mov r8b, [rsi + rax]; bswap eax", "no load");
    case.rejects(
        "cmovg r9d, eax",
        "jle 1f; mov r9d, eax; 1:",
        "the condition of the branch differs",
    );
    case.rejects("mov [rcx], eax", "nop", "is missing");
    case.rejects("dec rdx", "dec rdx; imul r8, r8", "undefined");
}

/// The result and the memory, for pointers that overlap in several ways.
#[allow(unsafe_code)]
fn behaviour(code: &Code) -> Vec<(u32, [u8; 160])> {
    type Entry = unsafe extern "sysv64" fn(*mut u8, *const u8, u64, *mut u8) -> u32;
    let mut memory = MmapMut::map_anon(code.bytes.len()).unwrap();
    memory.copy_from_slice(&code.bytes);
    let memory = memory.make_exec().unwrap();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let run = |_| {
        let mut bytes: [u8; 160] = rng.random();
        let base = bytes.as_mut_ptr();
        let [out, input, state] = [(); 3].map(|()| base.wrapping_add(rng.random_range(0..96)));
        // SAFETY: the code was validated, and its source stays within 64 bytes of each pointer.
        let result = unsafe {
            std::mem::transmute::<*const u8, Entry>(memory.as_ptr())(
                out,
                input,
                rng.random_range(1..=4),
                state,
            )
        };
        (result, bytes)
    };
    (0..20).map(run).collect()
}

#[test]
fn every_mutant_that_is_accepted_behaves_the_same() {
    let case = case();
    let (code, certificate) = case.assemble(ASSEMBLY);
    let expected = behaviour(&code);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let flips = (0..code.bytes.len()).flat_map(|at| (0..8).map(move |bit| (at, 1 << bit)));
    let random: Vec<_> = (0..600)
        .map(|_| {
            (
                rng.random_range(0..code.bytes.len()),
                rng.random_range(1..=255),
            )
        })
        .collect();
    let mut accepted = 0;
    for (at, change) in flips.chain(random) {
        let mut mutant = code.clone();
        mutant.bytes[at] ^= change;
        if validate(&case.source, &mutant, &certificate).is_ok() {
            accepted += 1;
            assert_eq!(behaviour(&mutant), expected, "byte {at} xor {change}");
        }
    }
    assert!((1..100).contains(&accepted), "{accepted} were accepted");
}

#[test]
#[ignore = "a measurement"]
fn a_long_block_takes_little_time() {
    let all @ [p, a, b] = variables([8, 32, 32]);
    let [x, y] = [a, b].map(Expr::from);
    let round = [
        Statement::Let(a, x.lanes(Lane::Add, 4, &y)),
        Statement::Let(b, y.bitwise(Logic::Xor, &x)),
        Statement::Let(b, y.rotate_left(4, 7)),
    ];
    let mut body: Vec<_> = round.iter().cycle().take(3 * 4000).cloned().collect();
    body.push(store(p.into(), y));
    let round = "vpaddd ymm0, ymm0, ymm1; vpxor ymm1, ymm1, ymm0; vpslld ymm2, ymm1, 7; vpsrld ymm1, ymm1, 25; vpor ymm1, ymm1, ymm2\n";
    let case = Case {
        source: Function {
            parameters: all.to_vec(),
            locals: 0,
            blocks: vec![block(&[], body, Terminator::Return(vec![]))],
        },
        assembly: format!("b0: {} vmovdqu [rdi], ymm1; ret", round.repeat(4000)),
        pool: vec![],
        frame: no_frame(),
        facts: vec![vec![held(RDI, p), held(YMM0, a), held(YMM1, b)]],
    };
    assert_eq!(case.validate(&case.assembly), Ok(()));
}
