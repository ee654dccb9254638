use limbsmith_emit::{File, Library, assembly, c};
use search::Target;
use x86::Abi;

use crate::Package;
use crate::fixtures::{MONTGOMERY, SOLINAS, TINY, any_processor, bare, broken, library};

const STRICT: &str = "-Wall -Wextra -Wconversion -Wshadow -pedantic -Werror";
const CLANG: &str = "$(command -v \"$CLANG\" || command -v clang || command -v clang-19)";

fn package(library: &Library) -> Package {
    let mut files = c::files(library);
    if library.has_assembly() {
        let text = assembly::Source::of(library).gnu().unwrap();
        files.push(File {
            path: "f.S".into(),
            text,
        });
    }
    Package::new(files)
}

fn passes(package: &Package, compiler: &str, sources: &str) {
    package.run(&format!(
        "{compiler} {STRICT} test/known_answers.c {sources} -o t; ./t"
    ));
}

#[test]
fn every_form_gives_the_known_answers() {
    let package = package(&library(MONTGOMERY, 64, &[]));
    passes(&package, "gcc -std=c99 -O1", "f.c");
    passes(&package, "gcc -std=c99 -DF_NO_INT128", "f.c");
    passes(&package, "g++ -x c++ -DF_HEADER_ONLY", "");
    let checked = "-fsanitize=undefined -fsanitize-trap=undefined";
    passes(
        &self::package(&library(SOLINAS, 64, &[])),
        &format!("{CLANG} -std=c99 {checked}"),
        "f.c",
    );
    passes(
        &self::package(&library(TINY, 32, &[])),
        "gcc -std=c99",
        "f.c",
    );
    passes(
        &self::package(&bare(library(TINY, 64, &[]))),
        &format!("{CLANG} -std=c99"),
        "f.c",
    );
}

#[test]
fn the_assembly_is_chosen_in_either_convention() {
    for abi in [Abi::Sysv, Abi::Win64] {
        let package = package(&library(
            SOLINAS,
            64,
            &any_processor(Target {
                abi,
                ..Target::default()
            }),
        ));
        passes(&package, "gcc -std=c99", "f.c f.S");
        package.run("nm t | grep -q f_mul_baseline; make check CFLAGS=");
    }
}

#[test]
fn a_big_endian_32_bit_processor_agrees() {
    for (field, word_bits) in [(MONTGOMERY, 32), (SOLINAS, 64)] {
        let build = format!(
            "powerpc-linux-gnu-gcc -std=c99 -static {STRICT} test/known_answers.c f.c -o t"
        );
        package(&library(field, word_bits, &[])).run(&format!("{build}; qemu-ppc ./t"));
    }
}

#[test]
fn clang_turns_no_mask_into_a_branch() {
    for (field, word_bits) in [(MONTGOMERY, 64), (SOLINAS, 32)] {
        let mut library = library(field, word_bits, &[]);
        library.drivers.clear();
        let listing = package(&library).run(&format!("{CLANG} -O3 -S f.c -o -"));
        let is_branch = |line: &&str| line.starts_with("\tj") && !line.starts_with("\tjmp");
        assert!(listing.contains("f_select:"));
        assert_eq!(listing.lines().find(is_branch), None);
    }
}

#[test]
fn the_known_answers_catch_a_wrong_function() {
    let output = package(&broken(library(TINY, 64, &[]))).attempt("make check CFLAGS=");
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stdout).contains("wrong sub"));
}
