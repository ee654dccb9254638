//! The library's contracts: their wording, their samples and their meaning.

use dashu_int::UBig;
use limbsmith_ir::{Contract, Operation, Representation, Sampler};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// Values below 2p, with the Montgomery factor 2^128.
fn representation() -> Representation {
    let modulus = (UBig::ONE << 127) - 1u8;
    Representation {
        value_max: &modulus * 2u8 - 1u8,
        modulus,
        word_bits: 64,
        weights: vec![0, 64],
        limb_max: vec![u64::MAX; 2],
        montgomery_bits: 128,
    }
}

#[test]
fn multiplication_holds_of_the_product_alone() {
    let (r, mut rng) = (representation(), Random::seed_from_u64(0));
    let contract = Contract::of(&r, Operation::Mul);
    for _ in 0..50 {
        let inputs = contract.sample(&mut rng).unwrap();
        let product = r.decode(&inputs[..2]) * r.decode(&inputs[2..]);
        assert!(contract.ensures.holds(&inputs, &r.encode(&product)));
        assert!(!contract.ensures.holds(&inputs, &r.encode(&(product + 1u8))));
    }
}

#[test]
fn samples_reach_the_bound_and_the_modulus() {
    let (r, mut rng) = (representation(), Random::seed_from_u64(0));
    let sampler = Sampler::new(&Contract::of(&r, Operation::IsZero));
    let samples: Vec<_> = (0..500)
        .map(|_| sampler.sample(&mut rng).unwrap())
        .collect();
    assert!(samples.iter().all(|limbs| r.is_valid(limbs)));
    for wanted in [
        UBig::ZERO,
        r.modulus.clone(),
        &r.modulus - 1u8,
        r.value_max.clone(),
    ] {
        assert!(
            samples.iter().any(|limbs| r.value(limbs) == wanted),
            "{wanted}"
        );
    }
}

#[test]
fn a_contract_reads_as_a_few_lines() {
    assert_eq!(
        Contract::of(&representation(), Operation::Mul)
            .describe()
            .to_string(),
        "Where:    p = 2^127 - 1\n          \
                   a, b, r: 2 digits in base 2^64, least significant first\n\
         Requires: a < 2*p\n          \
                   b < 2*p\n\
         Aliasing: r may equal a, r may equal b, a may equal b\n\
         Ensures:  r < 2*p\n          \
                   r*2^128 = a*b (mod p)"
    );
}

#[test]
fn vacuous_representations_are_refused() {
    let faults: [fn(&mut Representation); 5] = [
        |r| r.modulus += 1u8,
        |r| r.value_max = UBig::ZERO,
        |r| r.limb_max.truncate(1),
        |r| r.word_bits = 32,
        |r| r.montgomery_bits = u32::MAX,
    ];
    assert!(representation().is_well_formed());
    for fault in faults {
        let mut r = representation();
        fault(&mut r);
        assert!(!r.is_well_formed(), "{r:?}");
    }
}
