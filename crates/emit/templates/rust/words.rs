//! Arithmetic on words. With c in {0, 1} and W = 2^bits, `adc` gives low + W·carry = a + b + c, and
//! `sbb` gives low − W·borrow = a − b − c.
#![allow(dead_code)]

#[cfg(not(target_arch = "x86_64"))]
#[allow(unused_imports)]
pub use constant::{adc64, sbb64};

#[allow(unused_imports)]
pub use constant::{adc32, sbb32};

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn adc64(a: u64, b: u64, c: u64) -> (u64, u64) {
    let mut low = 0;
    // SAFETY: every x86-64 processor has this instruction.
    #[allow(unused_unsafe)]
    let carry = unsafe { core::arch::x86_64::_addcarry_u64(c as u8, a, b, &mut low) };
    (low, carry as u64)
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn sbb64(a: u64, b: u64, c: u64) -> (u64, u64) {
    let mut low = 0;
    // SAFETY: every x86-64 processor has this instruction.
    #[allow(unused_unsafe)]
    let borrow = unsafe { core::arch::x86_64::_subborrow_u64(c as u8, a, b, &mut low) };
    (low, borrow as u64)
}

/// Returns `a`, but the compiler cannot know that, so it cannot branch on a mask.
#[inline(always)]
#[allow(unreachable_code)]
pub fn hide64(a: u64) -> u64 {
    #[cfg(all(not(miri), any(target_arch = "x86_64", target_arch = "aarch64")))]
    {
        let mut hidden = a;
        // SAFETY: there is no instruction.
        unsafe {
            core::arch::asm!("/* {0} */", inout(reg) hidden, options(pure, nomem, nostack, preserves_flags));
        }
        return hidden;
    }
    core::hint::black_box(a)
}

#[inline(always)]
pub fn hide32(a: u32) -> u32 {
    core::hint::black_box(a)
}

/// The same for constants, which need no hiding.
pub mod constant {
{{carries}}
    pub const fn hide64(a: u64) -> u64 {
        a
    }

    pub const fn hide32(a: u32) -> u32 {
        a
    }
}
