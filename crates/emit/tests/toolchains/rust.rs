use dashu_int::UBig;
use limbsmith_emit::Library;
use limbsmith_emit::rust::{self, Extras};
use search::Target;

use crate::Package;
use crate::fixtures::{MONTGOMERY, SOLINAS, TINY, any_processor, bare, library};

/// The dependencies are built once, into a folder that outlives the test. Cargo tells crates there
/// apart by name, so each test gives its own.
fn cargo(name: &str, library: Library, extras: Extras, commands: &[&str]) {
    let package = Package::new(
        rust::files(
            &Library {
                name: name.into(),
                ..library
            },
            extras,
        )
        .unwrap(),
    );
    let target = env!("CARGO_TARGET_TMPDIR");
    let settings = format!(
        "export CARGO_TARGET_DIR='{target}/rust' CARGO_PROFILE_DEV_DEBUG=0 CARGO_INCREMENTAL=0"
    );
    package.run(&format!(
        "cd rust; {settings}; cargo fmt --check; {}",
        commands.join("; ")
    ));
}

const LINT: &str = "cargo clippy -q --all-targets --all-features -- -D warnings";

#[test]
fn every_backend_gives_the_known_answers() {
    let narrow = library(MONTGOMERY, 32, &[]);
    let extras = Extras {
        narrow: Some(&narrow),
        generator: None,
    };
    let commands = [
        LINT,
        "cargo test -q --tests",
        "cargo test -q --tests --no-default-features",
        "RUSTFLAGS='--cfg limbsmith_limbs32' cargo test -q --tests",
    ];
    cargo(
        "backends",
        library(MONTGOMERY, 64, &[Target::default()]),
        extras,
        &commands,
    );
}

#[test]
fn the_traits_of_ff_and_arkworks_hold() {
    let extras = Extras {
        narrow: None,
        generator: Some(&UBig::from(2u8)),
    };
    let library = library(SOLINAS, 64, &any_processor(Target::default()));
    cargo(
        "traits",
        library,
        extras,
        &[LINT, "cargo test -q --tests --all-features"],
    );
}

#[test]
fn few_functions_build() {
    cargo(
        "bare",
        bare(library(TINY, 32, &[])),
        Extras::default(),
        &[LINT],
    );
}
