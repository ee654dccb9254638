//! The rule that picks a layout, and its refusals.

use limbsmith_field::{Error, Kind, choose, choose_portable, contenders};

use crate::prime;

fn described(text: &str, word_bits: u32, kind: Kind) -> String {
    choose(&prime(text), word_bits, kind, None)
        .unwrap()
        .to_string()
}

#[test]
fn the_shape_of_the_prime_picks_the_layout() {
    for (text, expected) in [
        ("curve25519", "saturated Solinas, 4 × 64 bits, below 2p"),
        ("secp256k1", "saturated Solinas, 4 × 64 bits, below p"),
        ("2^130 - 5", "unsaturated Solinas, 3 × 64 bits"),
        ("p448", "unsaturated Solinas, 8 × 64 bits"),
        ("p256", "Montgomery with R = 2^256, 4 × 64 bits, below p"),
        (
            "2^255 - 29*2^224 - 1",
            "Montgomery with R = 2^320, 4 × 64 bits, below 2p",
        ),
        ("p384", "saturated Solinas, 6 × 64 bits, below p"),
        (
            "2^64 + 13",
            "Montgomery with R = 2^128, 2 × 64 bits, below 2p",
        ),
        ("bn254", "Montgomery with R = 2^256, 4 × 64 bits, below 2p"),
        ("p521", "Montgomery with R = 2^576, 9 × 64 bits, below 2p"),
    ] {
        assert_eq!(described(text, 64, Kind::Auto), expected, "{text}");
    }
}

#[test]
fn compilers_get_short_limbs_where_the_reduction_is_free() {
    let portable = |text| choose_portable(&prime(text), 64).unwrap().to_string();
    assert_eq!(portable("curve25519"), "unsaturated Solinas, 5 × 64 bits");
    assert_eq!(portable("p521"), "unsaturated Solinas, 9 × 64 bits");
    assert_eq!(
        portable("secp256k1"),
        described("secp256k1", 64, Kind::Auto)
    );
}

#[test]
fn a_named_montgomery_layout_is_the_textbook_one() {
    let expected = "Montgomery with R = 2^256, 4 × 64 bits, below p";
    for text in ["bn254", "p256", "curve25519"] {
        assert_eq!(described(text, 64, Kind::Montgomery), expected);
    }
}

#[test]
fn short_limbs_lie_where_the_literature_has_them() {
    let weights = |text, word_bits, kind| {
        choose(&prime(text), word_bits, kind, None)
            .unwrap()
            .representation
            .weights
    };
    assert_eq!(
        weights("curve25519", 64, Kind::Solinas),
        [0, 51, 102, 153, 204]
    );
    assert_eq!(
        weights("curve25519", 32, Kind::Solinas),
        [0, 26, 51, 77, 102, 128, 153, 179, 204, 230]
    );
    assert_eq!(weights("2^130 - 5", 64, Kind::Solinas), [0, 44, 87]);
    assert_eq!(
        weights("secp256k1", 64, Kind::Dettman),
        [0, 52, 104, 156, 208]
    );
    assert_eq!(weights("p448", 64, Kind::Solinas).len(), 8);
    assert_eq!(weights("p521", 64, Kind::Solinas).len(), 9);
}

#[test]
fn what_does_not_fit_is_refused() {
    let (dense, near) = (prime("bn254"), prime("curve25519"));
    for kind in [Kind::Solinas, Kind::Saturated, Kind::Dettman] {
        assert_eq!(
            choose(&dense, 64, kind, None),
            Err(Error::NotNearPowerOfTwo(kind))
        );
    }
    for (kind, limbs, usual) in [
        (Kind::Solinas, 4, 5),
        (Kind::Montgomery, 0, 4),
        (Kind::Saturated, 5, 4),
        (Kind::Auto, usize::MAX, 4),
    ] {
        assert_eq!(
            choose(&near, 64, kind, Some(limbs)),
            Err(Error::Limbs { kind, limbs, usual })
        );
    }
    assert_eq!(
        choose(&near, 16, Kind::Auto, None),
        Err(Error::WordSize(16))
    );
    assert_eq!(
        choose(&(near + 1u8), 64, Kind::Auto, None),
        Err(Error::Modulus)
    );
}

#[test]
fn a_recorded_layout_is_checked() {
    for mut layout in contenders(&prime("curve25519"), 64) {
        assert_eq!(layout.check(), Ok(()));
        layout.representation.limb_max[0] -= 1;
        assert_eq!(layout.check(), Err(Error::Foreign));
    }
}
