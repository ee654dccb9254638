//! The checker accepts what the back end makes.

use field::{Kind, Style, Variant, choose, prime::Prime, variants};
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
    for name in ["curve25519", "bn254", "bls12-381", "p521"] {
        let prime: Prime = name.parse().unwrap();
        let layout = choose(prime.value(), 64, Kind::Auto, None).unwrap();
        let claim = Claim::Operation(&layout.representation, Operation::Mul);
        let (signature, target) = (claim.contract().unwrap().signature, Target::default());
        let variants = variants(&layout, Operation::Mul, Style::Adx);
        let compile = |variant: &Variant| compile(&variant.program, &signature, &target).unwrap();
        let routines: Vec<_> = variants.iter().map(compile).collect();
        assert!(
            verify::prove_routine(&routines[0], target.abi, claim).is_ok(),
            "{name}"
        );
        let shortest = routines
            .iter()
            .map(statistics)
            .min_by_key(|s| s.instructions)
            .unwrap();
        let limit = 3 * shortest.multiplies + 12 * layout.limbs();
        assert!(shortest.instructions <= limit, "{name}: {shortest:?}");
    }
}
