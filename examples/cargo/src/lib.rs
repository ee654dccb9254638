//! Squaring modulo 2^127 − 1, by code that `build.rs` generated.

type Element = [u64; 2];

unsafe extern "C" {
    safe fn m127_from_bytes(r: &mut Element, bytes: &[u8; 16]) -> i32;
    safe fn m127_to_bytes(bytes: &mut [u8; 16], a: &Element);
    safe fn m127_square(r: &mut Element, a: &Element);
}

/// x² mod 2^127 − 1.
pub fn square(x: u128) -> u128 {
    let (mut element, mut square, mut bytes) = ([0; 2], [0; 2], [0; 16]);
    m127_from_bytes(&mut element, &x.to_le_bytes());
    m127_square(&mut square, &element);
    m127_to_bytes(&mut bytes, &square);
    u128::from_le_bytes(bytes)
}

#[test]
fn two_to_the_128_is_two() {
    assert_eq!(square(1 << 64), 2);
}
