use limbsmith_emit::zig;

use crate::Package;
use crate::fixtures::{MONTGOMERY, SOLINAS, library};

#[test]
fn both_word_sizes_give_the_known_answers() {
    for (field, word_bits) in [(MONTGOMERY, 64), (SOLINAS, 32)] {
        let package = Package::new(zig::files(&library(field, word_bits, &[])));
        package.run("cd zig; zig fmt --check .; zig test src/root.zig");
    }
}

#[test]
#[ignore = "compiles Zig's build runner"]
fn the_build_script_runs_the_tests() {
    Package::new(zig::files(&library(SOLINAS, 64, &[]))).run("cd zig; zig build test");
}
