use limbsmith_emit::java;

use crate::Package;
use crate::fixtures::{MONTGOMERY, library};

#[test]
fn both_word_sizes_give_the_known_answers() {
    for word_bits in [64, 32] {
        let package = Package::new(java::files(&library(MONTGOMERY, word_bits, &[])));
        let quick = "-XX:TieredStopAtLevel=1";
        package.run(&format!("javac -J{quick} -Xlint:all -Werror -d . java/src/*/java/f/*.java; java {quick} f.FeTest"));
        if word_bits == 32 {
            package.run("grep -q 'void mul_1(' java/src/main/java/f/Limbs.java");
        }
    }
}
