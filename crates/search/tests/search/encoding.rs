//! The GNU assembler makes the same bytes of the same instructions.

use std::fs;
use std::process::Command;

use iced_x86::{Decoder, DecoderOptions, Formatter, GasFormatter};
use limbsmith_search::compile;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::random;

#[test]
#[cfg_attr(
    not(all(target_arch = "x86_64", target_os = "linux")),
    ignore = "needs x86-64 binutils"
)]
fn the_gnu_assembler_picks_the_same_encodings() {
    let mut code = Vec::new();
    for seed in 0..150 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let (signature, target) = (random::signature(rng), random::target(rng));
        let program = random::program(rng, &signature, 200);
        code.extend(compile(&program, &signature, &target).unwrap().code);
    }
    let mut formatter = GasFormatter::new();
    formatter.options_mut().set_rip_relative_addresses(true);
    let mut source = String::new();
    for instruction in Decoder::new(64, &code, DecoderOptions::NONE) {
        formatter.format(&instruction, &mut source);
        source.push('\n');
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("code.s"), source).unwrap();
    for command in [
        "as code.s -o code.o",
        "objcopy -O binary -j .text code.o code.bin",
    ] {
        let words: Vec<&str> = command.split(' ').collect();
        let status = Command::new(words[0])
            .args(&words[1..])
            .current_dir(&folder)
            .status();
        assert!(status.unwrap().success(), "{command}");
    }
    let assembled = fs::read(folder.path().join("code.bin")).unwrap();
    let difference = code
        .iter()
        .zip(&assembled)
        .position(|(ours, theirs)| ours != theirs);
    assert_eq!((difference, assembled.len()), (None, code.len()));
}
