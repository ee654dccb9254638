use limbsmith_emit::{Library, go};
use search::{Register, Target};

use crate::Package;
use crate::fixtures::{MONTGOMERY, SOLINAS, TINY, any_processor, bare, library};

fn passes(library: &Library) -> Package {
    let package = Package::new(go::files(library).unwrap());
    assert_eq!(package.run("cd go; gofmt -d .; go vet"), "");
    package.run("cd go; go test -count=1");
    package
}

fn target() -> Target {
    Target {
        reserved: vec![Register::R14, Register::R15],
        ..Target::default()
    }
}

#[test]
fn the_assembly_and_the_source_give_the_known_answers() {
    passes(&library(MONTGOMERY, 64, &[target()])).run("cd go; go test -count=1 -tags purego");
    passes(&library(SOLINAS, 64, &any_processor(target())));
}

#[test]
fn narrow_words_and_few_functions_build() {
    passes(&library(SOLINAS, 32, &[]));
    passes(&bare(library(TINY, 64, &any_processor(target())[1..])));
}
