//! Jumps, calls, string instructions and Valgrind's client requests.

use iced_x86::{FlowControl, Mnemonic, OpKind, Register};
use kernel::leak_language::Exit;

use super::build::*;
use super::{Flow, Lowering, flags};

/// From valgrind.h: `rdi` is rotated by 3, 13, 61 and 51, and `rbx` is exchanged with itself.
/// `rax` points to the request's number and arguments.
const CLIENT_REQUEST: [u8; 19] = [
    0x48, 0xc1, 0xc7, 3, 0x48, 0xc1, 0xc7, 13, 0x48, 0xc1, 0xc7, 61, 0x48, 0xc1, 0xc7, 51, 0x48,
    0x87, 0xdb,
];
/// From memcheck.h.
const MAKE_MEM_UNDEFINED: u64 = 0x4d43_0001;
const MAKE_MEM_DEFINED: u64 = 0x4d43_0002;
const MAKE_MEM_DEFINED_IF_ADDRESSABLE: u64 = 0x4d43_000b;

impl Lowering<'_> {
    /// Translates the instruction if it may go anywhere but to the next.
    pub(super) fn control(&mut self) -> Option<Exit> {
        let instruction = self.instruction;
        let (next, target) = (instruction.next_ip(), instruction.near_branch_target());
        if self
            .code
            .program
            .code(instruction.ip())?
            .starts_with(&CLIENT_REQUEST)
        {
            return Some(self.client_request());
        }
        Some(match instruction.mnemonic() {
            _ if instruction.is_string_instruction() => self.string(),
            _ if instruction.is_jcc_short_or_near() => {
                let (flag, set) = flags::condition(&instruction)?;
                if set {
                    self.body.branch(var(flag), target, next)
                } else {
                    self.body.branch(var(flag), next, target)
                }
            }
            Mnemonic::Jrcxz => self.body.branch(var(RCX), next, target),
            Mnemonic::Jecxz => self.body.branch(low(32, var(RCX)), next, target),
            Mnemonic::Loop if instruction.code() == iced_x86::Code::Loop_rel8_64_RCX => {
                self.body.assign(RCX, sub(var(RCX), lit(1)));
                self.body.branch(var(RCX), target, next)
            }
            Mnemonic::Jmp if !instruction.is_jmp_far_indirect() => self.transfer(),
            Mnemonic::Call if !instruction.is_call_far_indirect() => {
                let exit = self.transfer();
                self.body.push(lit(next));
                self.flow = Flow::Call(next);
                exit
            }
            Mnemonic::Ret => {
                let target = self.body.pop();
                self.body.assign(
                    RSP,
                    offset(var(RSP), instruction.try_immediate(0).unwrap_or(0)),
                );
                self.flow = Flow::Return;
                Exit::Jump(self.body.shown(target))
            }
            Mnemonic::Int3 | Mnemonic::Hlt => Exit::Stop,
            _ if instruction.flow_control() == FlowControl::Exception => Exit::Stop,
            _ => return None,
        })
    }

    fn transfer(&mut self) -> Exit {
        if let Some(target) = self.code.fixed_target(&self.instruction) {
            return goto(self.code.callee(target));
        }
        let target = self.read(0);
        let target = self.body.keep(target);
        Exit::Jump(self.body.shown(target))
    }

    fn client_request(&mut self) -> Exit {
        let next = self.instruction.ip() + CLIENT_REQUEST.len() as u64;
        let word = |this: &mut Self, index: u64| this.body.load(8, offset(var(RAX), 8 * index));
        let tests = [
            (MAKE_MEM_DEFINED, 3),
            (MAKE_MEM_DEFINED_IF_ADDRESSABLE, 3),
            (MAKE_MEM_UNDEFINED, 4),
        ];
        if let Some(&(request, step)) = tests.get(self.step as usize) {
            let changed = [
                flags::CARRY,
                flags::OVERFLOW,
                flags::ABOVE,
                flags::LESS,
                flags::GREATER,
            ];
            self.body.opaque(&changed, &[var(ENTROPY)]);
            let number = word(self, 0);
            let (yes, no) = (
                self.at_step(step),
                if self.step == 2 {
                    next
                } else {
                    self.at_step(self.step + 1)
                },
            );
            return self.body.branch(equal(number, lit(request)), yes, no);
        }
        let (address, length) = (word(self, 1), word(self, 2));
        self.declassifies = self.step == 3;
        if self.declassifies {
            self.body.reveal_bytes(address, length);
        } else {
            self.body.fill(address, var(ENTROPY), length);
        }
        goto(next)
    }

    /// The direction flag is clear, since no instruction that sets it is translated.
    fn string(&mut self) -> Exit {
        use Mnemonic::*;
        let instruction = self.instruction;
        let (next, size) = (
            instruction.next_ip(),
            instruction.memory_size().size() as u64,
        );
        let repeats = instruction.has_rep_prefix() || instruction.has_repne_prefix();
        let (moves, stores) = (
            matches!(instruction.mnemonic(), Movsb | Movsw | Movsd | Movsq),
            matches!(instruction.mnemonic(), Stosb | Stosw | Stosd | Stosq),
        );
        if !repeats {
            self.element();
            return goto(next);
        }
        if moves || stores {
            let length = self.body.keep(scaled(var(RCX), size));
            if moves {
                // A copy onto its own source repeats bytes, where `Copy` would move them. Clearing
                // the target first makes all such bytes secret, and changes no other copy.
                self.body.fill(var(RDI), var(ENTROPY), length.clone());
                self.body.copy(var(RDI), var(RSI), length.clone());
                self.body.assign(RSI, add(var(RSI), length.clone()));
            } else {
                let element = low(8 * size as u32, var(RAX));
                let unknown = self.body.mix(std::slice::from_ref(&element));
                self.body
                    .fill(var(RDI), select(element, unknown, lit(0)), length.clone());
            }
            self.body.assign(RDI, add(var(RDI), length));
            self.body.assign(RCX, lit(0));
            return goto(next);
        }
        let (test, element) = (self.at_step(0), self.at_step(1));
        if self.step == 0 {
            return self.body.branch(var(RCX), element, next);
        }
        self.body.assign(RCX, sub(var(RCX), lit(1)));
        match self.element() {
            false => goto(test),
            true if instruction.has_repe_prefix() => self.body.branch(var(flags::ZERO), test, next),
            true => self.body.branch(var(flags::ZERO), next, test),
        }
    }

    /// One element of a string instruction. Says whether it compares.
    fn element(&mut self) -> bool {
        let instruction = self.instruction;
        let size = instruction.memory_size().size() as u32;
        let pointer = |operand| match instruction.op_kind(operand) {
            OpKind::MemorySegRSI => Some(RSI),
            OpKind::MemoryESRDI => Some(RDI),
            _ => None,
        };
        let mut read = |operand| match pointer(operand) {
            Some(pointer) => {
                let address = self.body.address(var(pointer));
                self.body.load(size, address)
            }
            None => low(8 * size, var(RAX)),
        };
        let (source, compares) = (read(1), instruction.rflags_modified() != 0);
        if compares {
            let other = read(0);
            self.body.opaque(&flags::ALL, &[source, other]);
        } else if instruction.op0_register() == Register::None {
            let address = self.body.address(var(RDI));
            self.body.store(size, address, source);
        } else {
            self.write_register(instruction.op0_register(), source);
        }
        for pointer in (0..2).filter_map(pointer) {
            self.body.assign(pointer, offset(var(pointer), size.into()));
        }
        compares
    }
}
