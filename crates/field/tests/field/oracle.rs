//! Every variant of every function, on carry-heavy inputs.

use dashu_int::UBig;
use ir::{Contract, Operation, Representation, Sampler};
use limbsmith_field::{Kind, Layout, Style, choose, contenders, variants};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::prime;

const SAMPLES: usize = 40;

fn number(bytes: &[u64], big_endian: bool) -> UBig {
    let bytes: Vec<u8> = bytes.iter().map(|&b| u8::try_from(b).unwrap()).collect();
    if big_endian {
        UBig::from_be_bytes(&bytes)
    } else {
        UBig::from_le_bytes(&bytes)
    }
}

/// Whether the outputs are what the function's description says.
fn agrees(held: &Representation, operation: Operation, inputs: &[u64], outputs: &[u64]) -> bool {
    use Operation::*;
    let (p, n) = (&held.modulus, held.limbs());
    let a = || held.decode(&inputs[..n]);
    let b = || held.decode(&inputs[n..2 * n]);
    let gives = |x: UBig| held.is_valid(&outputs[..n]) && held.decode(&outputs[..n]) == x % p;
    let returns = |bit: bool| outputs.last() == Some(&u64::from(bit));
    match operation {
        FromBytes | FromBytesBe => {
            let x = number(inputs, operation == FromBytesBe);
            returns(x < *p) && gives(x)
        }
        ToBytes | ToBytesBe => {
            outputs.len() == held.bytes() && number(outputs, operation == ToBytesBe) == a()
        }
        FromWide => gives(number(inputs, false)),
        FromU64 => gives(inputs[0].into()),
        Zero => gives(UBig::ZERO),
        One => gives(UBig::ONE),
        Add => gives(a() + b()),
        Sub => gives(a() + p - b()),
        Neg => gives(p - a()),
        Mul => gives(a() * b()),
        Square => gives(a() * a()),
        Select if inputs[2 * n] == 0 => *outputs == inputs[..n],
        Select => *outputs == inputs[n..2 * n],
        Cswap if inputs[2 * n] == 0 => *outputs == inputs[..2 * n],
        Cswap => outputs == [&inputs[n..2 * n], &inputs[..n]].concat(),
        Equal => returns(a() == b()),
        IsZero => returns(a().is_zero()),
        IsOdd => returns(a() % 2u8 == 1),
    }
}

fn check_layout(layout: &Layout) {
    let held = &layout.representation;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for operation in Operation::ALL {
        let sampler = Sampler::new(&Contract::of(held, operation));
        let mut samples: Vec<_> = (0..SAMPLES)
            .map(|_| sampler.sample(&mut rng).unwrap())
            .collect();
        if matches!(operation, Operation::FromBytes | Operation::FromWide) {
            samples.push(vec![0xff; samples[0].len()]);
        }
        for style in [Style::Adx, Style::Baseline, Style::Portable] {
            for variant in variants(layout, operation, style) {
                let place = format!(
                    "{:#x}, {layout}, {operation:?}, {style:?}, {}",
                    held.modulus, variant.name
                );
                assert!(variant.program.is_well_formed(), "{place}");
                for inputs in &samples {
                    let outputs = variant.program.run(inputs);
                    assert!(
                        agrees(held, operation, inputs, &outputs),
                        "{place}: {inputs:x?}"
                    );
                }
            }
        }
    }
}

/// Checks every layout that a user can get for the primes without naming a number of limbs.
fn check(word_bits: u32, primes: &[&str]) {
    for p in primes.iter().map(|text| prime(text)) {
        let mut layouts = contenders(&p, word_bits);
        for kind in [
            Kind::Montgomery,
            Kind::Saturated,
            Kind::Solinas,
            Kind::Dettman,
        ] {
            let named = choose(&p, word_bits, kind, None).ok();
            layouts.extend(named.filter(|layout| !layouts.contains(layout)));
        }
        layouts.iter().for_each(check_layout);
    }
}

const SMALL: [&str; 12] = [
    "3",
    "5",
    "13",
    "257",
    "2^31 - 1",
    "2^32 - 5",
    "2^32 + 15",
    "2^61 - 1",
    "2^63 - 25",
    "2^64 - 59",
    "2^64 - 2^32 + 1",
    "2^64 + 13",
];

#[test]
fn primes_of_about_one_word() {
    check(64, &SMALL);
    check(32, &SMALL);
}

#[test]
fn primes_near_a_power_of_two() {
    check(
        64,
        &[
            "2^127 - 1",
            "2^130 - 5",
            "2^128 + 51",
            "2^192 - 2^64 - 1",
            "2^216 - 2^108 - 1",
        ],
    );
    check(64, &["curve25519", "secp256k1", "p224", "p256"]);
    check(32, &["2^130 - 5", "2^128 - 159"]);
}

#[test]
fn dense_primes() {
    check(
        64,
        &[
            "bn254",
            "bls12-381",
            "3 * 2^189 + 1",
            "2^254 - 127*2^240 - 1",
            "2^255 - 29*2^224 - 1",
        ],
    );
}

#[test]
fn wide_primes_in_their_usual_layout() {
    for (text, word_bits) in [
        ("p384", 64),
        ("p434", 64),
        ("p448", 64),
        ("p521", 64),
        ("3^400 + 158", 64),
        ("2^896 - 213", 64),
        ("curve25519", 32),
    ] {
        check_layout(&choose(&prime(text), word_bits, Kind::Auto, None).unwrap());
    }
}

#[test]
#[ignore = "takes minutes"]
fn wide_primes_in_every_layout() {
    let primes = [
        "p256",
        "secp256k1",
        "p384",
        "p434",
        "p448",
        "p521",
        "2^607 - 1",
        "2^1024 - 105",
    ];
    check(64, &primes);
    check(32, &primes);
}
