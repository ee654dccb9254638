//! Compiled programs compute what the interpreter does.

use ir::{Program, Signature};
use limbsmith_search::{Executable, Target, compile, host_runs};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use x86::Routine;

use crate::random;

/// Runs the routine on carry-heavy inputs, apart and in place.
pub fn assert_computes(
    routine: &Routine,
    program: &Program,
    signature: &Signature,
    target: &Target,
    seed: u64,
) {
    if !host_runs(target) {
        return;
    }
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let executable = Executable::new(routine, target.abi).unwrap();
    for round in 0..8 {
        let inputs: Vec<u64> = program
            .inputs
            .iter()
            .map(|&bits| random::word(rng, bits))
            .collect();
        let shared = &signature.may_alias[..signature.may_alias.len().min(round % 2)];
        let outputs = executable.call_aliased(signature, &inputs, shared);
        assert_eq!(outputs, program.run(&inputs), "seed {seed}");
    }
}

#[test]
fn random_programs_agree_with_the_interpreter() {
    for seed in 0..3000 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let (signature, target) = (random::signature(rng), random::target(rng));
        let length = rng.random_range(0..5 + seed as u32 / 10);
        let program = random::program(rng, &signature, length);
        let routine = compile(&program, &signature, &target).unwrap();
        assert_computes(&routine, &program, &signature, &target, seed);
    }
}
