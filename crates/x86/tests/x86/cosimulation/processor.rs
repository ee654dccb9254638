//! Runs one instruction on this processor, from any values of every register.

#![allow(unsafe_code)]

use std::arch::global_asm;
use std::sync::Mutex;

use memmap2::{Mmap, MmapMut};

/// The distance from the end of the instruction to the place that a branch must go to.
pub const BRANCH_DISTANCE: u8 = 14;

/// The general registers, then the lanes of the ymm registers, as the model numbers them.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Registers {
    pub words: [u64; 80],
    pub rflags: u64,
    /// The address to start at. Afterwards, 1 if the branch was taken, and else 0.
    control: u64,
}

unsafe extern "sysv64" {
    fn cosimulation_enter(registers: *mut Registers);
    fn cosimulation_fell();
    fn cosimulation_took();
}

// No register is free while the instruction runs, so the state passes through static storage.
global_asm!(
    ".pushsection .bss",
    ".balign 32",
    "cosimulation_state: .skip 656",
    "cosimulation_stack: .skip 8",
    ".popsection",
    ".macro each_general move",
    "  .set offset, 0",
    "  .irp r, rax,rcx,rdx,rbx,rsp,rbp,rsi,rdi,r8,r9,r10,r11,r12,r13,r14,r15",
    "    \\move %\\r",
    "    .set offset, offset + 8",
    "  .endr",
    ".endm",
    ".macro load_general r; mov cosimulation_state+offset(%rip), \\r; .endm",
    ".macro save_general r; mov \\r, cosimulation_state+offset(%rip); .endm",
    ".globl cosimulation_enter, cosimulation_fell, cosimulation_took",
    "cosimulation_enter:",
    "  .irp r, rbx,rbp,r12,r13,r14,r15,rdi; push %\\r; .endr",
    "  mov %rsp, cosimulation_stack(%rip)",
    "  mov %rdi, %rsi; lea cosimulation_state(%rip), %rdi; mov $82, %ecx; rep movsq",
    "  .irp v, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
    "    vmovdqu cosimulation_state+128+32*\\v(%rip), %ymm\\v",
    "  .endr",
    "  pushq cosimulation_state+640(%rip); popfq",
    "  each_general load_general",
    "  jmp *cosimulation_state+648(%rip)",
    "cosimulation_fell:",
    "  movq $0, cosimulation_state+648(%rip); jmp 2f",
    "cosimulation_took:",
    "  movq $1, cosimulation_state+648(%rip)",
    "2:",
    "  each_general save_general",
    "  mov cosimulation_stack(%rip), %rsp",
    "  pushfq; popq cosimulation_state+640(%rip)",
    "  .irp v, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
    "    vmovdqu %ymm\\v, cosimulation_state+128+32*\\v(%rip)",
    "  .endr",
    "  vzeroupper",
    "  pop %rdi; lea cosimulation_state(%rip), %rsi; mov $82, %ecx; rep movsq",
    "  .irp r, r15,r14,r13,r12,rbp,rbx; pop %\\r; .endr",
    "  ret",
    options(att_syntax)
);

static STATIC_STORAGE: Mutex<()> = Mutex::new(());

/// One instruction in executable memory.
pub struct Snippet(Mmap);

impl Registers {
    pub fn new(words: [u64; 80], rflags: u64) -> Registers {
        Registers {
            words,
            rflags,
            control: 0,
        }
    }

    pub fn took_branch(&self) -> bool {
        self.control == 1
    }
}

impl Snippet {
    pub fn new(instruction: &[u8]) -> Snippet {
        const JUMP_THROUGH_NEXT_WORD: [u8; 6] = [0xff, 0x25, 0, 0, 0, 0];
        let mut code = instruction.to_vec();
        for exit in [cosimulation_fell as *const (), cosimulation_took as _] {
            code.extend(JUMP_THROUGH_NEXT_WORD);
            code.extend((exit as u64).to_le_bytes());
        }
        let mut memory = MmapMut::map_anon(code.len()).unwrap();
        memory.copy_from_slice(&code);
        Snippet(memory.make_exec().unwrap())
    }

    pub fn address(&self) -> u64 {
        self.0.as_ptr() as u64
    }

    /// # Safety
    ///
    /// From these registers, the instruction touches only memory that the caller has exposed for
    /// it, and goes on at its end or [`BRANCH_DISTANCE`] bytes later.
    pub unsafe fn run(&self, mut registers: Registers) -> Registers {
        let _exclusive = STATIC_STORAGE.lock().unwrap();
        registers.control = self.address();
        unsafe { cosimulation_enter(&mut registers) };
        registers
    }
}
