//! What `lift` makes of compilers' and people's idioms, and what it refuses.

use ir::{Access, Atom, Contract, Formula, Op, Parameter, Passing, Signature, edge_word};
use limbsmith_x86::{
    Abi, Binary, Decoded, Dependence, Obligation, Reason, Register, read_or_assemble,
};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

fn decode(body: &str) -> Decoded {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("f.s");
    let head = ".intel_syntax noprefix\n.text\n.globl f\n.type f, @function\nf:";
    std::fs::write(&path, format!("{head}\n{body}\n")).unwrap();
    let object = read_or_assemble(&path, &[]).unwrap();
    let function = Binary::parse(&object).unwrap().function("f").unwrap();
    function.image.decode()
}

fn array(cell_bits: u32, len: usize, access: Access) -> Passing {
    Passing::Array {
        cell_bits,
        len,
        access,
    }
}

fn contract(
    passings: Vec<Passing>,
    returns: Option<u32>,
    may_alias: &[(usize, usize)],
) -> Contract {
    let named = |(passing, name): (Passing, char)| Parameter {
        name: name.into(),
        passing,
    };
    Contract {
        signature: Signature {
            parameters: passings.into_iter().zip('a'..).map(named).collect(),
            returns,
            may_alias: may_alias.to_vec(),
        },
        requires: Formula::All(vec![]),
        ensures: Formula::All(vec![]),
    }
}

/// `uint64_t f(uint64_t a, uint64_t b)`.
fn scalars() -> Contract {
    contract(vec![Passing::Scalar(64); 2], Some(64), &[])
}

/// `void f(uint64_t a[2], const uint64_t b[2])`, where a may be b.
fn arrays() -> Contract {
    let passings = [Access::Write, Access::Read].map(|access| array(64, 2, access));
    contract(passings.to_vec(), None, &[(0, 1)])
}

/// Lifts the code, and checks that its first program computes `expected`.
#[track_caller]
fn lifts(
    abi: Abi,
    body: &str,
    contract: &Contract,
    expected: impl Fn(&[u64]) -> Vec<u64>,
) -> Vec<Obligation> {
    let obligations = decode(body).obligations(abi, contract).unwrap();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let program = &obligations[0].program;
    assert!(program.is_well_formed());
    for _ in 0..200 {
        let widths = program.inputs.iter();
        let inputs = widths.map(|bits| edge_word(&mut rng, u64::MAX >> (64 - bits)));
        let inputs: Vec<_> = inputs.collect();
        assert_eq!(program.run(&inputs), expected(&inputs), "on {inputs:x?}");
    }
    obligations
}

#[track_caller]
fn computes(body: &str, expected: impl Fn(u64, u64) -> u64) -> Obligation {
    lifts(Abi::Sysv, body, &scalars(), |x| vec![expected(x[0], x[1])]).remove(0)
}

/// The instruction that is blamed, and the reason.
#[track_caller]
fn refusal(abi: Abi, body: &str, contract: &Contract) -> (String, Reason) {
    let refusal = decode(body).obligations(abi, contract).unwrap_err();
    (refusal.site.text.unwrap_or_default(), refusal.reason)
}

#[test]
fn garbage_may_be_carried_along() {
    let below = |a, b| u64::from(a < b);
    computes("cmp rdi, rsi; setc al; movzx eax, al; ret", below);
    computes("cmp rdi, rsi; setc al; and eax, 1; ret", below);
    computes("cmp rdi, rsi; sbb rax, rax; neg rax; ret", below);
    computes(
        "cmp rdi, rsi; setc cl; push rcx; pop rax; movzx eax, al; ret",
        below,
    );
    computes(
        "cmp rdi, rsi; setl al; sete dl; or eax, edx; movzx eax, al; ret",
        |a, b| u64::from(a as i64 <= b as i64),
    );
    computes(
        "movq xmm3, rbx; mov rbx, rdi; lea rax, [rbx + 4 * rsi - 1]; movq rbx, xmm3; ret",
        |a, b| a.wrapping_add(b << 2).wrapping_sub(1),
    );
}

#[test]
fn a_saved_flag_comes_back_as_the_bit_itself() {
    let body = "add rdi, rsi; setc cl; mov [rsp - 8], cl; xor eax, eax; mov dl, [rsp - 8]
                add dl, 0x7f; adox rsi, rax; mov rax, rsi; ret";
    let carried = |a: u64, b: u64| b.wrapping_add(a.overflowing_add(b).1.into());
    let program = computes(body, carried).program;
    let ops: Vec<_> = program.statements.iter().map(|s| s.op).collect();
    let [a, b, zero] = [Atom::Input(0), Atom::Input(1), Atom::Const(0)];
    assert_eq!(ops, [Op::Add(a, b, zero), Op::Add(b, zero, Atom::High(0))]);
}

#[test]
fn a_select_by_masks_is_a_select() {
    for tail in [
        "and rdi, rax; not rax; and rax, rsi; or rax, rdi",
        "xor rdi, rsi; and rax, rdi; xor rax, rsi",
    ] {
        let program = computes(
            &format!("cmp rdi, rsi; sbb rax, rax; {tail}; ret"),
            u64::min,
        )
        .program;
        let select = Op::Select(Atom::High(0), Atom::Input(0), Atom::Input(1));
        assert_eq!(program.statements.last().unwrap().op, select);
    }
}

#[test]
fn bytes_that_are_only_moved_stay_themselves() {
    let bytes = [Access::Write, Access::Read].map(|access| array(8, 8, access));
    let bytes = contract(bytes.to_vec(), None, &[]);
    let body = "mov rax, [rsi]; bswap rax; mov [rdi], eax; shr rax, 32; mov [rdi + 4], ax
                shr rax, 16; mov [rdi + 6], ax; ret";
    let cases = lifts(Abi::Sysv, body, &bytes, |x| {
        x.iter().rev().copied().collect()
    });
    assert_eq!(
        cases[0].program.outputs,
        [7, 6, 5, 4, 3, 2, 1, 0].map(Atom::Input)
    );
}

#[test]
fn loops_unroll_and_calls_are_followed() {
    let body = "xor eax, eax; mov ecx, 5; 1: call 2f; dec ecx; jnz 1b; rep ret
                2: add rax, rdi; shl rax, cl; ret";
    computes(body, |a, _| {
        (1..=5).rev().fold(0, |x: u64, n| x.wrapping_add(a) << n)
    });
    let body = "lea rdx, [rsi + 16]; 1: movsq; cmp rsi, rdx; jne 1b; ret";
    lifts(Abi::Sysv, body, &arrays(), <[u64]>::to_vec);
    let body = "xor eax, eax; mov ecx, 16; rep stosb; ret";
    lifts(Abi::Sysv, body, &arrays(), |_| vec![0, 0]);
}

#[test]
fn memory_is_read_at_any_size_and_offset() {
    let body =
        "push rsi; push rdi; mov byte ptr [rsp + 9], 0xab; mov rax, [rsp + 3]; add rsp, 16; ret";
    computes(body, |a, b| a >> 24 | (b & 0xff_00ff | 0xab00) << 40);
    let bytes = [Access::Write, Access::Read].map(|access| array(8, 8, access));
    let bytes = contract(bytes.to_vec(), None, &[(0, 1)]);
    let body = "movbe rax, [rsi]; mov [rdi], eax; shr rax, 32; mov [rdi + 4], eax; ret";
    lifts(Abi::Sysv, body, &bytes, |x| {
        x.iter().rev().copied().collect()
    });
    let body = "movups xmm0, [rsi]; movaps [rsp - 24], xmm0; pshufd xmm1, [rsp - 24], 0x4e
                movdqu [rdi], xmm1; ret";
    lifts(Abi::Sysv, body, &arrays(), |x| vec![x[1], x[0]]);
}

#[test]
fn arguments_arrive_as_the_convention_says() {
    let mut passings = vec![Passing::Scalar(32); 6];
    passings.extend([Passing::FixedScalar(7), Passing::FixedArray(vec![1, 90])]);
    let many = contract(passings, Some(32), &[]);
    let expected = |x: &[u64]| vec![(x[0] + x[5] + 97) % (1 << 32)];
    let body =
        "lea eax, [rdi + r9]; add eax, [rsp + 8]; mov rdx, [rsp + 16]; add eax, [rdx + 8]; ret";
    lifts(Abi::Sysv, body, &many, expected);
    let body = "mov [rsp + 8], rsi; mov rsi, [rsp + 64]; mov eax, [rsi + 8]; mov rsi, [rsp + 8]
                add eax, ecx; add eax, [rsp + 48]; add eax, [rsp + 56]; ret";
    lifts(Abi::Win64, body, &many, expected);
    let on = Dependence::AboveArgument;
    let output = "the returned value".into();
    assert_eq!(
        refusal(Abi::Sysv, "mov rax, rdi; shr rax, 9; ret", &many).1,
        Reason::Output { output, on }
    );
}

#[test]
fn aliasing_is_split_into_cases_only_when_it_matters() {
    let swapped = |x: &[u64]| vec![x[1], x[0]];
    let careful = "mov rax, [rsi]; mov rdx, [rsi + 8]; mov [rdi], rdx; mov [rdi + 8], rax; ret";
    assert_eq!(lifts(Abi::Sysv, careful, &arrays(), swapped).len(), 1);
    let hasty = "mov rax, [rsi + 8]; mov [rdi], rax; mov rax, [rsi]; mov [rdi + 8], rax; ret";
    let cases = lifts(Abi::Sysv, hasty, &arrays(), swapped);
    assert_eq!(cases[1].equal, [(0, 1)]);
    assert_eq!(cases[1].program.run(&[3, 4]), [4, 4]);
}

#[test]
fn refusals_name_the_instruction_and_the_cause() {
    let output = |on| Reason::Output {
        output: "the returned value".into(),
        on,
    };
    let undefined = |flag: &str| Reason::UndefinedFlag(flag.into());
    let unset_rcx = Dependence::UnsetRegister(Register(1));
    #[rustfmt::skip]
    let cases = [
        ("adc rdi, rsi; ret", "adc", undefined("CF")),
        ("imul rdi, rsi; setz al; ret", "sete", undefined("ZF")),
        ("test rdi, rdi; jz 1f; 1: ret", "je", Reason::Branch(Dependence::Operands)),
        ("shlx rax, rdi, rsi; ret", "shlx", Reason::Count(Dependence::Operands)),
        ("mov rax, [rdi]; ret", "mov", Reason::Address(Dependence::Operands)),
        ("add rdi, [rsp - 8]; mov rax, rdi; ret", "add", output(Dependence::UnsetMemory)),
        ("lea rax, [rdi + rcx]; ret", "lea", output(unset_rcx)),
        ("mov rax, rsp; shr rax, 1; ret", "shr", output(Dependence::AddressArithmetic)),
        ("push rdi; add rsp, 8; mov rax, [rsp - 136]; ret", "mov", Reason::BelowRedZone),
        ("sub rsp, 200; push rdi; add rsp, 208; sub rsp, 208; pop rax; add rsp, 200; ret",
         "add", output(Dependence::UnsetMemory)),
        ("mov rax, rdi; inc rbx; ret", "ret", Reason::Clobbers(Register(3))),
        ("mov rax, rdi; mov rsp, rsi; ret", "mov", Reason::StackPointer),
        ("pop rax; push rax; push rax; ret", "ret", Reason::StackPointer),
        ("mov [rsp], rdi; ret", "ret", Reason::WrongReturn),
        ("movaps [rsp - 16], xmm0; ret", "movaps", Reason::Misaligned),
        ("1: jmp 1b", "jmp", Reason::TooLong),
        ("nop", "", Reason::LeavesCode),
    ];
    for (body, mnemonic, reason) in cases {
        let (text, found) = refusal(Abi::Sysv, body, &scalars());
        let blamed = text.split(' ').next().unwrap();
        assert_eq!((blamed, found), (mnemonic, reason), "{body}");
    }
}

#[test]
fn what_the_model_lacks_is_unsupported() {
    #[rustfmt::skip]
    let instructions = [
        "div rsi", "lock add [rsp - 8], rdi", "mov rax, fs:[rsp]", "mov eax, [edi]", "ret 8",
        "mov rax, [0x1000]", "jmp rdi", "push di", "movq mm0, rdi", "mov eax, ds", "std",
        "vpxorq xmm0, xmm0, xmm0", "psllq xmm0, xmm1", "repne scasb", "bt [rsp], rcx", "syscall",
        ".byte 0x66, 0xe9, 0, 0, 0, 0", ".byte 0xf3, 0x48, 0x01, 0xf7", ".byte 0x66, 0x0f, 0xc8",
    ];
    for instruction in instructions {
        let body = format!("xor ecx, ecx; {instruction}; ret");
        let (_, reason) = refusal(Abi::Sysv, &body, &scalars());
        assert_eq!(reason, Reason::Unsupported, "{instruction}");
    }
}

#[test]
fn win64_keeps_more_registers_and_has_no_red_zone() {
    let why = |body| refusal(Abi::Win64, body, &scalars()).1.to_string();
    assert!(why("mov rax, rcx; mov rsi, rdx; ret").ends_with("restoring rsi"));
    assert!(why("mov rax, rcx; pinsrq xmm9, rdx, 1; ret").ends_with("restoring xmm9"));
    assert!(why("mov [rsp - 8], rcx; mov rax, rcx; ret").contains("below rsp"));
    let body = "sub rsp, 24; movaps [rsp], xmm6; movq xmm6, rcx; movq rax, xmm6
                movaps xmm6, [rsp]; add rsp, 24; vzeroupper; ret";
    lifts(Abi::Win64, body, &scalars(), |x| vec![x[0]]);
}

#[test]
fn stray_accesses_are_refused() {
    let contract = arrays();
    for (stray, block, offset, writes) in [
        ("mov [rdi + 9], rax", "`a`", 9, true),
        ("mov [rsi], rax", "`b`", 0, true),
        ("mov rax, [rsi - 8]", "`b`", -8, false),
        ("mov [rsp + 8], rax", "the stack", 8, true),
    ] {
        let body = format!("{stray}; movups xmm0, [rsi]; movups [rdi], xmm0; ret");
        let expected = Reason::OutOfBounds {
            writes,
            block: block.into(),
            offset,
            size: 8,
        };
        assert_eq!(refusal(Abi::Sysv, &body, &contract).1, expected);
    }
}
