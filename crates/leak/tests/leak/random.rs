//! The checker against the processor, on seeded random functions.
//!
//! These test what the theorem trusts: that each instruction's translation reads all that the
//! instruction reads, and computes what it computes.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use iced_x86::{Decoder, Instruction, InstructionInfoFactory, Mnemonic, Register};
use limbsmith_leak::native::{self, ARENA, Snapshot, Start, Watch};
use limbsmith_leak::policy::{Place, Request};
use limbsmith_leak::report::{Report, Verdict};
use rand::SeedableRng;
use x86::Program;

use crate::generator::{Generator, PRELUDE, REGISTERS};

const RET: u8 = 0xc3;
const SECRET: u64 = ARENA.start + 0x1000;
const PUBLIC: u64 = ARENA.start + 0x2000;
const STACK: u64 = ARENA.start + 0x8008;

/// An object file whose functions are `f0`, `f1` and so on.
fn assemble(bodies: &[String]) -> Vec<u8> {
    let function = |(index, body)| {
        format!(
            ".globl f{index}\n.type f{index}, @function\nf{index}:\n{body}ret\n.size f{index}, . - f{index}\n"
        )
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("random.s");
    let functions: String = bodies.iter().enumerate().map(function).collect();
    std::fs::write(&path, format!("{PRELUDE}{functions}")).unwrap();
    x86::read_or_assemble(&path, &[]).unwrap()
}

/// Checks each function, with all its leaks allowed, and so listed.
fn check(program: &Program, count: usize) -> Vec<Report> {
    let request = |index| Request {
        symbol: format!("f{index}"),
        arguments: "&secret[64],&public[64]".parse().unwrap(),
        allow: vec![Place::Symbol(format!("f{index}"))],
        ..Request::default()
    };
    limbsmith_leak::check(program, &(0..count).map(request).collect::<Vec<_>>()).unwrap()
}

fn block(generator: &mut Generator) -> Vec<u8> {
    (0..8)
        .flat_map(|_| generator.number().to_le_bytes())
        .collect()
}

/// The registers after each instruction but the last.
fn run(program: &Program, index: usize, secret: &[u8], public: &[u8]) -> Vec<Snapshot> {
    let mut snapshot = Snapshot {
        rip: program.function(&format!("f{index}")).unwrap().0,
        ..Snapshot::default()
    };
    [
        snapshot.registers[4],
        snapshot.registers[6],
        snapshot.registers[7],
    ] = [STACK, PUBLIC, SECRET];
    let memory = vec![(SECRET, secret.to_vec()), (PUBLIC, public.to_vec())];
    let log = native::run(program, &Start { snapshot, memory }, Watch::Everything);
    let last = log.last().expect("the code can be run");
    assert_eq!(
        (program.code(last.rip).unwrap()[0], last.registers[4]),
        (RET, STACK),
        "f{index} returns"
    );
    log
}

fn decode(program: &Program, rip: u64) -> Instruction {
    Decoder::with_ip(64, program.code(rip).unwrap(), rip, 0).decode()
}

/// The address of each instruction, with the addresses, counts and dividends that it shows.
fn trace(program: &Program, log: &[Snapshot]) -> Vec<(u64, u64)> {
    let mut factory = InstructionInfoFactory::new();
    let mut trace = Vec::new();
    for snapshot in log {
        let instruction = decode(program, snapshot.rip);
        let value = |register: Register| match register.is_gpr() {
            true => {
                snapshot.registers[register.full_register().number()]
                    & u64::MAX >> (64 - 8 * register.size())
            }
            false => 0,
        };
        let mut shown = vec![0];
        if instruction.mnemonic() == Mnemonic::Prefetcht0 {
            shown.push(value(instruction.memory_base()));
        }
        for used in factory.info(&instruction).used_memory() {
            shown.push(
                used.virtual_address(0, |register, _, _| Some(value(register)))
                    .unwrap(),
            );
        }
        if instruction.has_rep_prefix() {
            shown.push(value(Register::RCX));
        }
        if instruction.mnemonic() == Mnemonic::Div {
            let divisor = instruction.op0_register();
            shown.extend(
                [
                    divisor,
                    if divisor.is_gpr64() {
                        Register::RAX
                    } else {
                        Register::EAX
                    },
                ]
                .map(value),
            );
        }
        trace.extend(shown.into_iter().map(|word| (snapshot.rip, word)));
    }
    trace
}

/// Shows each register, flag and lane, and some scratch bytes, as the address of a prefetch.
fn probes(generator: &mut Generator) -> String {
    let mut fetches = vec![
        "mov r13, [A]",
        "movzx r13, byte ptr [A]",
        "movzx r13, B",
        "movzx r13, W",
        "mov r13d, D",
    ];
    fetches.extend(["setC r13b; movzx r13, r13b"; 3]);
    let fetches = fetches.into_iter().map(|fetch| generator.expand(fetch, 0));
    let lanes = (0..6).map(|lane| format!("pextrq r13, xmm{}, {}", lane / 2, lane % 2));
    let copies = fetches
        .chain(lanes)
        .map(|fetch| fetch + "\nprefetcht0 [r13]\n");
    copies
        .chain(REGISTERS.map(|([.., whole], _)| format!("prefetcht0 [{whole}]\n")))
        .collect()
}

/// Wherever the traces of two runs first differ, or differ at a probe, a leak must be listed.
fn no_leak_is_missed(seed: u64, count: usize) {
    let mut generator = Generator {
        random: SeedableRng::seed_from_u64(seed),
        secrecy: 0.4,
    };
    let bodies: Vec<_> = (0..count)
        .map(|_| generator.body() + &probes(&mut generator))
        .collect();
    let file = assemble(&bodies);
    let program = Program::load(&file).unwrap();
    let (mut seen, mut cleared) = (0, 0);
    for (index, report) in check(&program, count).iter().enumerate() {
        assert_eq!(
            report.verdict,
            Verdict::Proved,
            "{report:?}\n{}",
            bodies[index]
        );
        let start = program.function(&report.symbol).unwrap().0;
        let is_listed = |rip: u64| {
            report
                .declared
                .iter()
                .any(|leak| start + leak.site.offset == rip)
        };
        let is_probe = |rip: u64| decode(&program, rip).mnemonic() == Mnemonic::Prefetcht0;
        let public = block(&mut generator);
        let [first, second] = [(); 2].map(|()| {
            trace(
                &program,
                &run(&program, index, &block(&mut generator), &public),
            )
        });
        for (position, (one, other)) in first.iter().zip(&second).enumerate() {
            if one == other {
                cleared += usize::from(one.1 != 0 && is_probe(one.0) && !is_listed(one.0));
                continue;
            }
            let rip = if one.0 == other.0 {
                one.0
            } else {
                first[position - 1].0
            };
            assert!(
                is_listed(rip),
                "a leak was missed at +{:#x} in\n{}",
                rip - start,
                bodies[index]
            );
            seen += 1;
            if !is_probe(rip) {
                break;
            }
        }
    }
    println!("{seen} leaks were seen and listed, and {cleared} probes were proved public");
    assert!(seen > count && cleared > count);
}

/// Each function is run, and then gets a leak that only the registers of that very run reach. A
/// translation that computes another value, or narrows a range too far, would hide it.
fn no_path_is_missed(seed: u64, count: usize) {
    let mut generator = Generator {
        random: SeedableRng::seed_from_u64(seed),
        secrecy: 0.0,
    };
    let collect = "xor rax, [A]; pextrq r13, X, {0 1}; xor r8, r13\n";
    let mut bodies: Vec<_> = (0..count).map(|_| generator.body()).collect();
    for body in bodies.iter_mut().step_by(2) {
        *body += &generator.expand(collect, 0);
    }
    let file = assemble(&bodies);
    let program = Program::load(&file).unwrap();
    for (index, body) in bodies.iter_mut().enumerate() {
        let last = *run(&program, index, &[], &block(&mut generator))
            .last()
            .unwrap();
        for ([.., whole], number) in REGISTERS {
            *body += &format!(
                "movabs r13, {}\ncmp {whole}, r13\njne 2f\n",
                last.registers[number]
            );
        }
        *body += "mov r13, [rdi]\nprefetcht0 [r13]\n2:\n";
    }
    let file = assemble(&bodies);
    let reports = check(&Program::load(&file).unwrap(), count);
    for (report, body) in reports.iter().zip(&bodies) {
        let is_found = report
            .declared
            .iter()
            .any(|leak| leak.site.instruction.contains("prefetch"));
        assert!(
            is_found || report.verdict == Verdict::Unknown,
            "a path was missed in\n{body}"
        );
    }
    let followed = reports
        .iter()
        .filter(|report| report.verdict == Verdict::Proved)
        .count();
    println!("of {count} functions, {followed} were followed to the end");
    assert!(followed > count * 9 / 10);
}

#[test]
fn every_difference_between_real_traces_is_found() {
    no_leak_is_missed(1, 150);
}

#[test]
fn a_leak_behind_the_values_of_a_real_run_is_found() {
    no_path_is_missed(2, 150);
}

/// State that instructions carry from one to another, which read and write sets do not show.
#[test]
fn hidden_flows_are_not_proved() {
    let bodies = [
        // Byte by byte, the secret spreads over the whole word.
        "mov qword ptr [rsp - 16], 0; mov al, [rdi]; mov [rsp - 16], al; lea rsi, [rsp - 16]; lea rdi, [rsi + 1]; \
         mov ecx, 7; rep movsb; movzx eax, byte ptr [rsp - 9]; prefetcht0 [rax]\n",
        // The secret chooses how a public number is rounded.
        "ldmxcsr [rdi]; cvtss2si eax, [rsi]; prefetcht0 [rax]\n",
    ];
    let file = assemble(&bodies.map(String::from));
    for report in check(&Program::load(&file).unwrap(), bodies.len()) {
        assert!(!report.declared.is_empty(), "{report:?}");
    }
}

/// A pointer that is made from one block's may lie in another, and is then under no premise.
#[test]
fn a_store_through_a_masked_distance_is_not_proved() {
    let store = "mov [rdi + rax], cl; movzx eax, byte ptr [rsi]; prefetcht0 [rax]\n";
    let offsets = ["mov rax, rdx", "mov rax, rsi; sub rax, rdi; and rax, rdx"];
    let file = assemble(&offsets.map(|offset| format!("{offset}; {store}")));
    let request = |symbol: &str| Request {
        symbol: symbol.into(),
        arguments: "&out[*],&public[8],public,secret".parse().unwrap(),
        ..Request::default()
    };
    let program = Program::load(&file).unwrap();
    let reports = limbsmith_leak::check(&program, &["f0", "f1"].map(request)).unwrap();
    assert_eq!(reports[0].verdict, Verdict::Proved);
    assert!(!reports[0].assumptions.is_empty());
    assert_eq!(reports[1].verdict, Verdict::Unknown);
}

#[test]
#[ignore = "takes a minute or two"]
fn many_more_functions() {
    for seed in 10..12 {
        no_leak_is_missed(seed, 1000);
        no_path_is_missed(seed, 1000);
    }
}
