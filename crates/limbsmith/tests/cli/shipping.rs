//! The assembly is the checked bytes, and is fit for each platform's tools.

use crate::support::Scratch;

#[test]
fn gcc_and_clang_assemble_the_checked_bytes() {
    for (field, options) in [
        ("p256", ""),
        (
            "2^130-5",
            "--repr solinas --cpu any --abi win64 --frame-pointer --wipe",
        ),
    ] {
        let scratch = Scratch::with_library(field, options);
        let manifest = library::Manifest::read(&scratch.path("out")).unwrap();
        for compiler in ["gcc", "clang-19"] {
            scratch.shell(&format!(
                "{compiler} -c out/f.S -o f.o && objcopy -O binary -j .text f.o text"
            ));
            let text = std::fs::read(scratch.path("text")).unwrap();
            let mut offset = 0usize;
            for routine in manifest.codes().map(|(_, code)| &code.routine) {
                offset = offset.next_multiple_of(64);
                assert_eq!(
                    text[offset..][..routine.code.len()],
                    unlinked(&routine.code),
                    "{compiler} at {offset:#x}"
                );
                offset += routine.code.len();
            }
            assert_eq!(offset, text.len());
        }
    }
}

/// The code with each reference to a constant left blank, as it is before linking.
fn unlinked(code: &[u8]) -> Vec<u8> {
    let mut blanked = code.to_vec();
    let mut decoder = iced_x86::Decoder::new(64, code, 0);
    while decoder.can_decode() {
        let instruction = decoder.decode();
        if instruction.is_ip_rel_memory_operand() {
            let within = decoder
                .get_constant_offsets(&instruction)
                .displacement_offset();
            blanked[instruction.ip() as usize + within..][..4].fill(0);
        }
    }
    blanked
}

#[test]
fn one_file_serves_elf_mach_o_and_coff() {
    let scratch = Scratch::with_library("2^130-5", "--frame-pointer");
    scratch.expect(0, "build 2^130-5 --name f -o win --evals 0 --abi win64");
    let sections = |target: &str, folder: &str| {
        scratch.shell(&format!(
            "clang-19 --target={target} -DF_HIDDEN -c {folder}/f.S -o f.o && strings -a -n 3 f.o"
        ))
    };
    let apple = sections("x86_64-apple-macos11", "out");
    assert!(apple.contains("_f_mul") && apple.contains("__eh_frame"));
    for target in ["x86_64-pc-windows-gnu", "x86_64-pc-windows-msvc"] {
        let windows = sections(target, "win");
        assert!(windows.contains("f_mul") && windows.contains(".pdata"));
    }
    assert!(!sections("aarch64-linux-gnu", "out").contains("f_mul"));

    let elf = scratch.shell("gcc -DF_HIDDEN -c out/f.S -o f.o && readelf -W --syms --sections --notes --debug-dump=frames f.o");
    for expected in [
        "HIDDEN",
        ".note.GNU-stack",
        "IBT, SHSTK",
        "DW_CFA_def_cfa_offset",
    ] {
        assert!(elf.contains(expected), "{expected}");
    }
}

#[test]
fn nasm_source_assembles_to_proved_code() {
    let scratch = Scratch::with_library("2^130-5", "--emit nasm");
    scratch.shell("nasm -Werror -f win64 out/f.asm -o f.obj && nasm -Werror -f macho64 --gprefix _ out/f.asm -o mach.o");
    scratch.shell("nasm -Werror -f elf64 out/f.asm -o f.o");
    scratch.expect(0, "verify out --object f.o");
}

#[test]
fn win64_code_runs_beside_another_library() {
    let scratch = Scratch::with_library("2^130-5", "--abi win64");
    scratch.expect(0, "build 2^89-1 --name g -o other --evals 0");
    scratch.write(
        "main.c",
        r#"#include "out/f.h"
        #include "other/g.h"
        #if !defined(F_ASM) || !defined(G_ASM)
        #error the assembly is not in use
        #endif
        int main(void) {
            f_fe a, b; g_fe c, d;
            f_from_u64(&a, 7); f_mul(&a, &a, &a); f_from_u64(&b, 49);
            g_from_u64(&c, 9); g_square(&c, &c); g_from_u64(&d, 81);
            f_select(&a, &b, &a, 1);
            return !(f_equal(&a, &b) && g_equal(&c, &d) && !f_is_zero(&a));
        }"#,
    );
    scratch.shell("cc -O2 -Wall -Werror main.c out/*.[cS] other/*.[cS] -o main && ./main");
}

#[test]
fn completions_and_the_manual_page_name_every_command() {
    let scratch = Scratch::new();
    for arguments in [
        "completions bash",
        "completions zsh",
        "completions fish",
        "man",
    ] {
        let text = scratch.expect(0, arguments);
        assert!(
            ["build", "verify", "merge", "evals"]
                .iter()
                .all(|word| text.contains(word))
        );
    }
}
