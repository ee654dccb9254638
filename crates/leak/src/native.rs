//! One call of the code on the real processor, in a child process that can do nothing else.
//!
//! The child closes every file and enters seccomp's strict mode before the code starts, and has a
//! second of processor time. Breakpoints and the trap flag stop the code at the instructions of
//! interest, and a signal handler copies the registers to memory that the parent shares.

#![allow(unsafe_code, reason = "this is where foreign code is run")]

use x86::Program;

/// Where the caller may put blocks and the stack.
pub const ARENA: std::ops::Range<u64> = 0x2000_0000_0000..0x2000_4000_0000;

/// The registers at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Snapshot {
    /// The next instruction.
    pub rip: u64,
    /// The general registers, in the order of their encoding.
    pub registers: [u64; 16],
}

/// The state in which a call starts.
#[derive(Clone, Debug, Default)]
pub struct Start {
    /// The registers.
    pub snapshot: Snapshot,
    /// What to write in the arena or over the program, and where.
    pub memory: Vec<(u64, Vec<u8>)>,
}

/// Which instructions to record.
#[derive(Clone, Copy)]
pub enum Watch<'a> {
    /// One snapshot after each instruction.
    Everything,
    /// A snapshot before and one after each run of these instructions.
    Only(&'a [u64]),
}

/// Runs the code until it returns, faults or has been recorded often enough.
/// There is no snapshot where code cannot be run.
#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
pub fn run(_: &Program, _: &Start, _: Watch) -> Vec<Snapshot> {
    Vec::new()
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub use linux::run;

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod linux {
    use std::ffi::{c_int, c_void};
    use std::{mem, ptr};

    use libc::*;

    use super::{ARENA, Program, Snapshot, Start, Watch};

    const MAX_SNAPSHOTS: usize = 1 << 13;
    const MAX_BREAKPOINTS: usize = 256;
    const TRAP_FLAG: i64 = 1 << 8;
    const INT3: u8 = 0xcc;
    const ORDER: [c_int; 16] = [
        REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI, REG_R8, REG_R9,
        REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15,
    ];

    /// The handler's state. It finds this as the base of its own stack.
    #[repr(C)]
    struct Shared {
        stack: [u8; 1 << 16],
        start: Snapshot,
        started: u8,
        everything: u8,
        /// The breakpoint whose instruction is being stepped over, or 0.
        stepping: u64,
        breakpoints: [(u64, u8); MAX_BREAKPOINTS],
        count: usize,
        log: [Snapshot; MAX_SNAPSHOTS],
    }

    /// Runs the code until it returns, faults or has been recorded often enough.
    /// There is no snapshot where code cannot be run.
    pub fn run(program: &Program, start: &Start, watch: Watch) -> Vec<Snapshot> {
        let size = mem::size_of::<Shared>();
        // SAFETY: the mapping is fresh, and any bytes are a valid `Shared`. The child takes no lock
        // and never returns, and the parent reads only once the child has ended.
        unsafe {
            let shared = mmap(
                ptr::null_mut(),
                size,
                PROT_READ | PROT_WRITE,
                MAP_SHARED | MAP_ANONYMOUS,
                -1,
                0,
            );
            if shared == MAP_FAILED {
                return Vec::new();
            }
            match fork() {
                0 => child(program, start, watch, shared.cast()),
                -1 => {}
                child => {
                    while waitpid(child, ptr::null_mut(), 0) == -1 && *__errno_location() == EINTR {
                    }
                }
            }
            let state = &*shared.cast::<Shared>();
            let log = state.log[..state.count.min(MAX_SNAPSHOTS)].to_vec();
            munmap(shared, size);
            log
        }
    }

    /// Strict mode allows `exit`, but not the `exit_group` that `_exit` makes.
    fn leave() -> ! {
        loop {
            // SAFETY: it ends the child.
            unsafe { syscall(SYS_exit, 0) };
        }
    }

    unsafe fn child(program: &Program, start: &Start, watch: Watch, shared: *mut Shared) -> ! {
        // SAFETY: only this process is affected, and every write goes to a mapping made here.
        unsafe {
            for range in [program.extent(), ARENA] {
                let first = range.start & !0xfff;
                let flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
                if mmap(
                    first as *mut c_void,
                    (range.end - first) as usize,
                    PROT_READ | PROT_WRITE | PROT_EXEC,
                    flags,
                    -1,
                    0,
                ) as u64
                    != first
                {
                    leave();
                }
            }
            let areas = program.areas().map(|(address, bytes, _)| (address, bytes));
            for (address, bytes) in areas.chain(
                start
                    .memory
                    .iter()
                    .map(|(address, bytes)| (*address, &bytes[..])),
            ) {
                ptr::copy_nonoverlapping(bytes.as_ptr(), address as *mut u8, bytes.len());
            }
            (*shared).start = start.snapshot;
            match watch {
                Watch::Everything => (*shared).everything = 1,
                Watch::Only(addresses) => {
                    for (slot, &address) in (*shared).breakpoints.iter_mut().zip(addresses) {
                        *slot = (address, ptr::replace(address as *mut u8, INT3));
                    }
                }
            }
            let stack = stack_t {
                ss_sp: shared.cast(),
                ss_flags: 0,
                ss_size: mem::size_of_val(&(*shared).stack),
            };
            let mut action: sigaction = mem::zeroed();
            action.sa_sigaction = on_signal as *const () as usize;
            action.sa_flags = SA_SIGINFO | SA_ONSTACK;
            let limit = |seconds| rlimit {
                rlim_cur: seconds,
                rlim_max: seconds,
            };
            let confined = sigaltstack(&stack, ptr::null_mut()) == 0
                && [SIGTRAP, SIGSEGV, SIGBUS, SIGILL, SIGFPE]
                    .iter()
                    .all(|&signal| sigaction(signal, &action, ptr::null_mut()) == 0)
                && setrlimit(RLIMIT_CORE, &limit(0)) == 0
                && setrlimit(RLIMIT_CPU, &limit(1)) == 0
                && syscall(SYS_close_range, 0, c_uint::MAX, 0) == 0
                && prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) == 0;
            if confined {
                std::arch::asm!("int3");
            }
            leave()
        }
    }

    extern "C" fn on_signal(signal: c_int, _: *mut siginfo_t, context: *mut c_void) {
        // SAFETY: the kernel passes a context, whose alternate stack is the start of the `Shared`.
        // Breakpoints lie in the mapping that `child` made.
        unsafe {
            let context = &mut *context.cast::<ucontext_t>();
            let shared = context.uc_stack.ss_sp.cast::<Shared>();
            let registers = &mut context.uc_mcontext.gregs;
            if signal != SIGTRAP || (*shared).count >= MAX_SNAPSHOTS {
                leave();
            }
            let mut rip = registers[REG_RIP as usize] as u64;
            if mem::replace(&mut (*shared).started, 1) == 0 {
                for (index, value) in ORDER.into_iter().zip((*shared).start.registers) {
                    registers[index as usize] = value as i64;
                }
                registers[REG_RIP as usize] = (*shared).start.rip as i64;
                registers[REG_EFL as usize] = if (*shared).everything == 1 {
                    TRAP_FLAG
                } else {
                    0
                };
                return;
            }
            if (*shared).stepping == rip {
                // A repeated string instruction traps after each element.
                return;
            } else if (*shared).stepping != 0 {
                *(mem::take(&mut (*shared).stepping) as *mut u8) = INT3;
                registers[REG_EFL as usize] &= !TRAP_FLAG;
            } else if (*shared).everything == 0 {
                rip -= 1;
                let Some(&(_, byte)) = (*shared)
                    .breakpoints
                    .iter()
                    .find(|(address, _)| *address == rip)
                else {
                    leave();
                };
                *(rip as *mut u8) = byte;
                (*shared).stepping = rip;
                registers[REG_RIP as usize] = rip as i64;
                registers[REG_EFL as usize] |= TRAP_FLAG;
            }
            (*shared).log[(*shared).count] = Snapshot {
                rip,
                registers: ORDER.map(|index| registers[index as usize] as u64),
            };
            (*shared).count += 1;
        }
    }
}
