#[inline(always)]
pub const fn adc64(a: u64, b: u64, c: u64) -> (u64, u64) {
    let sum = (a as u128).wrapping_add(b as u128).wrapping_add(c as u128);
    (sum as u64, (sum >> 64) as u64)
}

#[inline(always)]
pub const fn sbb64(a: u64, b: u64, c: u64) -> (u64, u64) {
    let difference = (a as u128).wrapping_sub(b as u128).wrapping_sub(c as u128);
    (difference as u64, (difference >> 127) as u64)
}

#[inline(always)]
pub const fn adc32(a: u32, b: u32, c: u32) -> (u32, u32) {
    let sum = (a as u64).wrapping_add(b as u64).wrapping_add(c as u64);
    (sum as u32, (sum >> 32) as u32)
}

#[inline(always)]
pub const fn sbb32(a: u32, b: u32, c: u32) -> (u32, u32) {
    let difference = (a as u64).wrapping_sub(b as u64).wrapping_sub(c as u64);
    (difference as u32, (difference >> 63) as u32)
}
