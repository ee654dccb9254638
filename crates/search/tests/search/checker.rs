//! The checker accepts what the back end makes.

use field::{Kind, Style, choose, prime::Prime, variants};
use ir::{Contract, Formula, Operation};
use limbsmith_search::{Target, compile, statistics};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use x86::{Claim, Image};

use crate::random;

/// Lifting establishes memory safety, the calling convention, safety in place, and that no
/// undefined flag is read, none of which running the code can show.
#[test]
fn random_programs_lift_to_programs_that_agree_with_them() {
    for seed in 0..150 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let (signature, target) = (random::signature(rng), random::target(rng));
        let program = random::program(rng, &signature, 10 + seed as u32);
        let routine = compile(&program, &signature, &target).unwrap();
        let [requires, ensures] = [(); 2].map(|()| Formula::All(Vec::new()));
        let contract = Contract {
            signature,
            requires,
            ensures,
        };
        let lifted = Image::from(&routine)
            .decode()
            .obligations(target.abi, &contract);
        let lifted = lifted.unwrap_or_else(|refusal| panic!("seed {seed}: {refusal}"));
        assert_eq!(
            lifted.len(),
            1,
            "seed {seed}: one pass covers every aliasing"
        );
        for _ in 0..4 {
            let inputs: Vec<u64> = program
                .inputs
                .iter()
                .map(|&bits| random::word(rng, bits))
                .collect();
            assert_eq!(
                lifted[0].program.run(&inputs),
                program.run(&inputs),
                "seed {seed}"
            );
        }
    }
}

/// A word product needs itself and two additions. The rest is the cost of the rows and the frame.
#[test]
fn field_products_are_proved_and_waste_few_instructions() {
    for (name, limit) in [
        ("curve25519", 120),
        ("bn254", 155),
        ("bls12-381", 290),
        ("p521", 370),
    ] {
        let prime: Prime = name.parse().unwrap();
        let layout = choose(prime.value(), 64, Kind::Auto, None).unwrap();
        let claim = Claim::Operation(&layout.representation, Operation::Mul);
        let program = &variants(&layout, Operation::Mul, Style::Adx)[0].program;
        let target = Target::default();
        let routine = compile(program, &claim.contract().unwrap().signature, &target).unwrap();
        let count = statistics(&routine).instructions;
        assert!(count <= limit, "{name}: {count} instructions");
        assert!(
            verify::prove_routine(&routine, target.abi, claim).is_ok(),
            "{name}"
        );
    }
}
