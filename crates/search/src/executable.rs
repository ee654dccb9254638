//! Running generated code in this process. This is the crate's only unsafe code.
//!
//! Nothing here can check that a routine keeps to its signature: give it only code that this
//! crate generated, or that the checker accepted.

#![allow(unsafe_code)]

use ir::{Passing, Signature};
use memmap2::{Mmap, MmapMut};
use x86::{Abi, Routine};

use crate::Error;
use crate::target::{argument_registers, shadow_words};

/// A routine in executable memory.
#[derive(Debug)]
pub struct Executable {
    memory: Mmap,
    abi: Abi,
}

impl Executable {
    /// Maps a routine that follows this calling convention.
    ///
    /// The processor must have the routine's instructions: see [`crate::host_runs`].
    pub fn new(routine: &Routine, abi: Abi) -> Result<Executable, Error> {
        if !cfg!(target_arch = "x86_64") {
            return Err(Error::CannotRun);
        }
        let block = routine.to_block();
        let mut memory = MmapMut::map_anon(block.len())?;
        memory.copy_from_slice(&block);
        let memory = memory.make_exec()?;
        Ok(Executable { memory, abi })
    }

    /// The address of the first instruction, valid while `self` lives.
    pub fn address(&self) -> *const u8 {
        self.memory.as_ptr()
    }

    /// The outputs for these inputs, in the order of [`ir::Program::run`], with no array shared.
    pub fn call(&self, signature: &Signature, inputs: &[u64]) -> Vec<u64> {
        self.call_aliased(signature, inputs, &[])
    }

    /// The same, but the second parameter of each pair gets the pointer of the first.
    ///
    /// Where two inputs then share a cell, the later one is what the routine finds there.
    pub fn call_aliased(
        &self,
        signature: &Signature,
        inputs: &[u64],
        shared: &[(usize, usize)],
    ) -> Vec<u64> {
        call(self.address(), self.abi, signature, inputs, shared)
    }
}

/// The size of a parameter's array, in words.
pub(crate) fn array_words(passing: &Passing) -> usize {
    match passing {
        Passing::Array { cell_bits, len, .. } => (len * *cell_bits as usize).div_ceil(64),
        Passing::FixedArray(words) => words.len(),
        Passing::Scalar(_) | Passing::FixedScalar(_) => 0,
    }
}

/// Calls the code at `address`, which must follow the convention and the signature.
pub(crate) fn call(
    address: *const u8,
    abi: Abi,
    signature: &Signature,
    inputs: &[u64],
    shared: &[(usize, usize)],
) -> Vec<u64> {
    let passings = || signature.parameters.iter().map(|p| &p.passing);
    let mut owners: Vec<usize> = (0..signature.parameters.len()).collect();
    for &(first, second) in shared {
        owners[second] = owners[first];
    }
    let mut arrays = vec![Vec::new(); owners.len()];
    for (passing, &owner) in passings().zip(&owners) {
        let words = arrays[owner].len().max(array_words(passing)).max(1);
        arrays[owner].resize(words, 0);
        match passing {
            Passing::FixedScalar(word) => arrays[owner][0] = *word,
            Passing::FixedArray(fixed) => arrays[owner][..fixed.len()].copy_from_slice(fixed),
            _ => {}
        }
    }
    let ones = |bits: u32| u64::MAX >> (64 - bits);
    let places = signature.inputs();
    assert_eq!(inputs.len(), places.len(), "one value for each input");
    for (((parameter, cell), bits), &input) in places.into_iter().zip(inputs) {
        let bit = cell * bits as usize;
        let word = &mut arrays[owners[parameter]][bit / 64];
        *word = *word & !(ones(bits) << (bit % 64)) | (input & ones(bits)) << (bit % 64);
    }
    let pointers: Vec<u64> = arrays.iter_mut().map(|a| a.as_mut_ptr() as u64).collect();
    let argument = |(passing, &owner): (&Passing, &usize)| match passing {
        Passing::Scalar(_) | Passing::FixedScalar(_) => arrays[owner][0],
        Passing::Array { .. } | Passing::FixedArray(_) => pointers[owner],
    };
    let arguments: Vec<u64> = passings().zip(&owners).map(argument).collect();
    let returned = invoke(address, abi, &arguments);
    let stored = signature.stored_outputs().into_iter();
    let stored = stored.map(|((parameter, cell), bits)| {
        let bit = cell * bits as usize;
        arrays[owners[parameter]][bit / 64] >> (bit % 64) & ones(bits)
    });
    let returned = signature.returns.map(|bits| returned & ones(bits));
    stored.chain(returned).collect()
}

/// Calls the code at `address` with these words as its arguments, and returns `rax`.
pub(crate) fn invoke(address: *const u8, abi: Abi, arguments: &[u64]) -> u64 {
    let mut registers = [0; 16];
    let in_registers = argument_registers(abi);
    for (&register, &argument) in in_registers.iter().zip(arguments) {
        registers[register as usize] = argument;
    }
    let mut stack = vec![0; shadow_words(abi)];
    stack.extend(arguments.iter().skip(in_registers.len()));
    // An even number of words keeps the stack aligned.
    stack.resize(stack.len().next_multiple_of(2), 0);
    enter(address, &registers, &stack)
}

#[cfg(target_arch = "x86_64")]
fn enter(address: *const u8, registers: &[u64; 16], stack: &[u64]) -> u64 {
    use crate::Register::{R8, R9, Rcx, Rdi, Rdx, Rsi};
    let returned;
    // SAFETY: the code follows one of the two conventions, and System V lets it overwrite the
    // more. Both preserve r12, which holds the stack pointer meanwhile.
    unsafe {
        std::arch::asm!(
            "mov r12, rsp",
            "jmp 3f",
            "2: push qword ptr [r10 + 8*r11]",
            "3: sub r11, 1",
            "jae 2b",
            "call rax",
            "mov rsp, r12",
            inout("rax") address as u64 => returned,
            in("r10") stack.as_ptr(),
            in("r11") stack.len(),
            in("rdi") registers[Rdi as usize],
            in("rsi") registers[Rsi as usize],
            in("rdx") registers[Rdx as usize],
            in("rcx") registers[Rcx as usize],
            in("r8") registers[R8 as usize],
            in("r9") registers[R9 as usize],
            out("r12") _,
            clobber_abi("sysv64"),
        );
    }
    returned
}

#[cfg(not(target_arch = "x86_64"))]
fn enter(_: *const u8, _: &[u64; 16], _: &[u64]) -> u64 {
    unreachable!("code is mapped only on x86-64")
}

/// The time-stamp ticks that a loop of the timing harness takes on its data.
#[cfg(target_arch = "x86_64")]
pub(crate) fn time_loop(entry: *const u8, data: &mut [u64], rounds: u64) -> u64 {
    use std::arch::x86_64::{_mm_lfence, _rdtsc};
    // SAFETY: a loop has this signature, and stays within its data. Every x86-64 processor has
    // both instructions. The fences keep the loop's work between the two readings.
    unsafe {
        let run: unsafe extern "sysv64" fn(*mut u64, u64) = std::mem::transmute(entry);
        _mm_lfence();
        let start = _rdtsc();
        _mm_lfence();
        run(data.as_mut_ptr(), rounds);
        _mm_lfence();
        _rdtsc().wrapping_sub(start).max(1)
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn time_loop(_: *const u8, _: &mut [u64], _: u64) -> u64 {
    unreachable!("code is timed only on x86-64")
}
