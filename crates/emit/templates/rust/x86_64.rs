//! The searched code. Its bytes were accepted by the checker; `x86_64.s` is their disassembly.
//!
//! Each `unsafe` block calls a routine that was proved to keep the calling convention, to touch
//! only its arguments and its own stack, and to write every cell of its outputs.
#![allow(non_snake_case, unused, clippy::all)]

use core::arch::x86_64::__cpuid_count;
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::portable;
pub use crate::portable::*;

core::arch::global_asm!(
    include_str!("x86_64.s"),
{{symbols}}    options(att_syntax)
);

extern "{{convention}}" {
{{declarations}}}

/// 0 until the processor has been asked, then 1 without BMI2 and ADX, or 2 with them.
static PROCESSOR: AtomicU8 = AtomicU8::new(0);

#[inline(always)]
fn has_adx() -> bool {
    cfg!(all(target_feature = "bmi2", target_feature = "adx"))
        || PROCESSOR.load(Relaxed) == 2
        || ask_processor()
}

#[cold]
fn ask_processor() -> bool {
    const BMI2_AND_ADX: u32 = 1 << 8 | 1 << 19;
    if PROCESSOR.load(Relaxed) == 0 {
        // SAFETY: every x86-64 processor has this instruction.
        let (last_leaf, features) = unsafe { (__cpuid_count(0, 0).eax, __cpuid_count(7, 0).ebx) };
        let has_both = last_leaf >= 7 && features & BMI2_AND_ADX == BMI2_AND_ADX;
        PROCESSOR.store(1 + has_both as u8, Relaxed);
    }
    PROCESSOR.load(Relaxed) == 2
}

/// Keeps the portable code out of its callers.
#[cold]
#[inline(never)]
fn rarely<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Reads an output. Limbs are read one by one: a wider load would wait until their stores retire.
#[inline(always)]
unsafe fn written<T: Copy, const N: usize>(cells: &MaybeUninit<[T; N]>) -> [T; N] {
    if core::mem::size_of::<T>() == 1 {
        return cells.assume_init();
    }
    core::array::from_fn(|i| cells.as_ptr().cast::<T>().add(i).read_volatile())
}
{{wrappers}}