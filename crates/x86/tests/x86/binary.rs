//! Files made by the system's assemblers and linker, each with a function that returns a constant.

use std::fs;
use std::process::Command;

use ir::{Contract, Formula, Signature};
use limbsmith_x86::{Abi, Binary, LoadError, read_or_assemble};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const LIBRARY: &str = r#"
    .intel_syntax noprefix
    .macro function name
    .globl \name
    .type \name, @function
\name:
    .endm
    .text
function direct;        mov rax, [rip + table + 8]; ret
function with_immediate; imul rax, [rip + table + 16], 1000; ret
function indexed;       lea rcx, [rip + table]; mov edx, 2; mov rax, [rcx + 8 * rdx]; ret
function through_got;   mov rax, [rip + exported@GOTPCREL]; mov rax, [rax]; ret
function through_plt;   call direct@PLT; inc rax; ret
function without_plt;   jmp [rip + direct@GOTPCREL]
function in_text;       mov rax, [rip + 1f]; ret; 1: .quad 77
function after_relro;   mov rax, [rip + pointer + 8]; ret
function via_pointer;   mov rax, [rip + pointer]; mov rax, [rax]; ret
function aligned;       movdqa xmm0, [rip + vector]; movq rax, xmm0; ret
function mutable;       mov rax, [rip + variable]; ret
function pointer_bytes; mov eax, [rip + pointer]; ret
    .section .rodata
table: .quad 11, 22, 33
    .globl exported
exported: .quad 44
    .section .data.rel.ro, "aw"
    .balign 16
pointer: .quad table + 8, 55
vector: .quad 66, 0
    .data
variable: .quad 88
    .section .note.GNU-stack, "", @progbits
"#;

/// Writes the files in a new folder, runs the commands there, and loads `product`.
fn build(files: &[(&str, &str)], commands: &[&str], product: &str) -> Result<Vec<u8>, LoadError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    for command in commands {
        let mut words = command.split(' ');
        let mut tool = Command::new(words.next().unwrap());
        assert!(
            tool.args(words)
                .current_dir(&folder)
                .status()
                .unwrap()
                .success(),
            "{command}"
        );
    }
    read_or_assemble(&folder.path().join(product), &[])
}

fn library(commands: &[&str], product: &str) -> Vec<u8> {
    build(&[("l.s", LIBRARY)], commands, product).unwrap()
}

fn assemble(text: &str) -> Vec<u8> {
    let text = format!(".intel_syntax noprefix\n{text}\n");
    build(&[("f.s", &text)], &[], "f.s").unwrap()
}

/// What the lifted function returns, or why it was not lifted.
fn returned(file: &[u8], symbol: &str) -> Result<u64, String> {
    let function = Binary::parse(file).and_then(|binary| binary.function(symbol));
    let function = function.map_err(|error| error.to_string())?;
    let contract = Contract {
        signature: Signature {
            parameters: Vec::new(),
            returns: Some(64),
            may_alias: Vec::new(),
        },
        requires: Formula::All(Vec::new()),
        ensures: Formula::All(Vec::new()),
    };
    match function.image.decode().obligations(Abi::Sysv, &contract) {
        Ok(cases) => Ok(cases[0].program.run(&[])[0]),
        Err(refusal) => Err(function
            .obstacle(refusal.site.address)
            .map_or(refusal.to_string(), str::to_owned)),
    }
}

#[track_caller]
fn assert_refused(file: &[u8], symbol: &str, cause: &str) {
    let message = returned(file, symbol).unwrap_err();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn constants_are_read_where_relocations_point_in_every_kind_of_file() {
    let kinds = [
        library(&[], "l.s"),
        library(&["cc -c l.s", "ar rc l.a l.o"], "l.a"),
        library(&["cc -shared l.s -o l.so"], "l.so"),
        library(
            &["cc -shared -s -Wl,-z,now,-z,pack-relative-relocs l.s -o l.so"],
            "l.so",
        ),
        library(&["cc -nostdlib -pie -e direct l.s -o l"], "l"),
        library(
            &["cc -nostdlib -no-pie -e direct -Wl,--no-relax l.s -o l"],
            "l",
        ),
    ];
    let values = [
        ("direct", 22),
        ("with_immediate", 33_000),
        ("indexed", 33),
        ("through_plt", 23),
        ("in_text", 77),
        ("after_relro", 55),
        ("aligned", 66),
        ("through_got", 44),
        ("without_plt", 22),
        ("via_pointer", 22),
    ];
    for (index, file) in kinds.iter().enumerate() {
        // An executable at a fixed address has pointers that no relocation marks.
        let is_fixed = index == kinds.len() - 1;
        for &(symbol, value) in &values[..if is_fixed { 7 } else { values.len() }] {
            assert_eq!(
                returned(file, symbol),
                Ok(value),
                "{symbol} in file {index}"
            );
        }
        assert_refused(file, "mutable", "writable");
        assert!(
            is_fixed || returned(file, "pointer_bytes").is_err(),
            "file {index}"
        );
    }
}

#[test]
fn data_that_stays_writable_after_relocation_is_no_constant() {
    let file = library(&["cc -shared -Wl,-z,norelro l.s -o l.so"], "l.so");
    assert_refused(&file, "after_relro", "writable");
    assert_refused(&file, "through_got", "writable");
}

#[test]
fn archives_link_their_members() {
    let files = [
        (
            "a.s",
            ".globl f\nf: call g\nadd k(%rip), %rax\nret\ntwice: ret\n",
        ),
        (
            "b.s",
            ".globl g, k\ng: mov $5, %eax\nret\ntwice: ret\n.section .rodata\nk: .quad 30\n",
        ),
        ("notes.txt", "no object"),
    ];
    let archive = build(
        &files,
        &["cc -c a.s b.s", "ar rc l.a a.o notes.txt b.o"],
        "l.a",
    )
    .unwrap();
    assert_eq!(returned(&archive, "f"), Ok(35));
    assert_refused(&archive, "twice", "several definitions");
    assert_refused(
        &build(&files, &[], "a.s").unwrap(),
        "f",
        "`g`, which this file does not define",
    );
}

#[test]
fn plain_source_is_preprocessed_only_if_it_has_directives() {
    let commented = assemble("# if there is no carry\nf: mov eax, 1; ret");
    let conditional = assemble("f: mov eax, 1\n#ifdef UNSET\ninc eax\n#endif\nret");
    assert_eq!(
        [returned(&commented, "f"), returned(&conditional, "f")],
        [Ok(1), Ok(1)]
    );
}

#[test]
fn nasm_source_may_use_absolute_addresses() {
    let source = "section .text\r\nglobal f\r\nf: mov rcx, k\r\nmov rax, [rcx]\r\nadd rax, [k + 8]\r\n\
                  add rax, [rel k + 16]\r\nret\r\nsection .rodata\r\nk: dq 100, 20, 3\r\n";
    let file = build(&[("f.asm", source)], &[], "f.asm").unwrap();
    assert_eq!(returned(&file, "f"), Ok(123));
}

#[test]
fn bytes_that_the_linker_decides_are_never_read() {
    let constants = ".section .rodata\nk: .quad 1, 2\n.section .rodata.other\nother: .quad 3";
    for code in [
        "mov eax, offset k; ret",
        "mov rax, [rip + k + 16]; ret",
        "mov rax, [rip + k + 0x10000]; ret",
        "mov rax, [rip + k]; mov rax, [rip + 0x10000 - 14]; ret",
        "1: mov rax, [rip + k]; mov eax, [rip + 1b + 3]; ret",
        "call 1f; jmp 1f + 2; 1: mov rax, [rip + k]; ret",
        "mov rax, [rip + 1f]; ret; 1: .quad k - .",
    ] {
        let file = assemble(&format!("f: {code}\n{constants}"));
        assert!(returned(&file, "f").is_err(), "{code}");
    }
    let merged = ".section .rodata.cst8, \"aM\", @progbits, 8\nk: .quad 1, 2";
    let read = |offset| {
        returned(
            &assemble(&format!(
                "f: lea rax, [rip + k]; mov rax, [rax + {offset}]; ret\n{merged}"
            )),
            "f",
        )
    };
    assert_eq!((read(0), read(8).is_err()), (Ok(1), true));
    assert_refused(
        &assemble(".section .wx, \"awx\"\nf: xor eax, eax; ret"),
        "f",
        "writable",
    );
}

#[test]
fn bad_files_and_names_are_explained() {
    let object = library(&[], "l.s");
    assert_refused(&object, "throuhg_plt", "nearest names are through_plt");
    assert_refused(&object, "table", "does not name code");
    assert_refused(&object[..object.len() / 2], "direct", "truncated");
    assert_refused(b"", "direct", "empty");
    let mut arm = object.clone();
    arm[18] = 183;
    assert_refused(&arm, "direct", "AArch64");
    let complaint = build(&[("f.S", "nonsense %rax\n")], &[], "f.S")
        .unwrap_err()
        .to_string();
    assert!(complaint.contains("nonsense"), "{complaint}");
}

#[test]
fn damaged_files_never_cause_a_panic() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(4);
    let (mut read, mut refused) = (0, 0);
    for original in [
        library(&["cc -c l.s", "ar rc l.a l.o"], "l.a"),
        library(
            &["cc -shared -nostdlib -Wl,-z,pack-relative-relocs l.s -o l.so"],
            "l.so",
        ),
    ] {
        let in_use: Vec<usize> = (0..original.len() - 8)
            .filter(|&at| original[at] != 0)
            .collect();
        for _ in 0..8000 {
            let mut file = original.clone();
            for _ in 0..rng.random_range(1..4) {
                let at = in_use[rng.random_range(0..in_use.len())];
                let extreme =
                    [0, 1 << 62, 1 << 63, u64::MAX >> 1, u64::MAX][rng.random_range(0..5)];
                match rng.random_range(0..3) {
                    0 => file[at / 8 * 8..][..8].copy_from_slice(&extreme.to_le_bytes()),
                    _ => file[at + rng.random_range(0..8)] = rng.random(),
                }
            }
            match Binary::parse(&file) {
                Ok(binary) => {
                    let functions = binary
                        .function_names()
                        .filter_map(|name| binary.function(&name).ok());
                    let decoded: Vec<_> = functions.map(|found| found.image.decode()).collect();
                    read += decoded.len().min(1);
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(
        read > 1000 && refused > 1000,
        "{read} read, {refused} refused"
    );
}
