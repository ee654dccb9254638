//! Instructions known only by what they read and write, and those whose time varies.

use iced_x86::{CpuidFeature, InstructionInfoFactory, Mnemonic, OpAccess, OpKind, Register};
use kernel::leak_language::Expression;

use super::build::*;
use super::{Lowering, flags};

fn is_read(access: OpAccess) -> bool {
    !matches!(
        access,
        OpAccess::None | OpAccess::NoMemAccess | OpAccess::Write
    )
}

fn is_written(access: OpAccess) -> bool {
    matches!(
        access,
        OpAccess::Write | OpAccess::CondWrite | OpAccess::ReadWrite | OpAccess::ReadCondWrite
    )
}

fn is_modelled(register: Register) -> bool {
    register.is_gpr() || register.is_vector_register() || register.is_k() || register.is_mm()
}

impl Lowering<'_> {
    /// Whether all the state that the instruction touches is among the language's variables.
    pub(super) fn is_supported(&self) -> bool {
        use CpuidFeature::*;
        use OpKind::*;
        let instruction = &self.instruction;
        let registers = (0..instruction.op_count()).map(|operand| instruction.op_register(operand));
        let mut registers = registers
            .chain([instruction.memory_index()])
            .filter(|&register| register != iced_x86::Register::None);
        if !self.code.style.wide && registers.clone().any(iced_x86::Register::is_zmm) {
            self.code.wants_wide.set(true);
            return false;
        }
        let has_hidden_state = |feature: &CpuidFeature| {
            matches!(
                feature,
                FPU | FPU287
                    | FPU387
                    | FXSR
                    | XSAVEC
                    | XSAVEOPT
                    | XSAVES
                    | FSGSBASE
                    | CET_SS
                    | RTM
                    | MONITOR
                    | MONITORX
                    | WAITPKG
                    | CLZERO
                    | MOVDIR64B
                    | ENQCMD
            ) || matches!(
                feature,
                AMX_TILE
                    | AMX_INT8
                    | AMX_BF16
                    | AVX512_4FMAPS
                    | AVX512_4VNNIW
                    | AVX512_VP2INTERSECT
                    | KL
                    | AESKLE
                    | LWP
                    | PKU
                    | UINTR
                    | MPX
            ) || matches!(
                feature,
                PADLOCK_ACE | PADLOCK_PHE | PADLOCK_PMM | PADLOCK_RNG | PADLOCK_GMI
            )
        };
        let segment = instruction.segment_prefix();
        registers.all(is_modelled)
            && !instruction.cpuid_features().iter().any(has_hidden_state)
            && (!instruction.is_privileged() || instruction.mnemonic() == Mnemonic::Hlt)
            && !instruction.is_save_restore_instruction()
            && !matches!(
                instruction.mnemonic(),
                Mnemonic::Std | Mnemonic::Popf | Mnemonic::Popfq | Mnemonic::Enter
            )
            && !instruction.op_kinds().any(|kind| {
                matches!(
                    kind,
                    MemorySegESI | MemorySegEDI | MemoryESEDI | NearBranch16 | NearBranch32
                )
            })
            && segment != iced_x86::Register::GS
            && (segment != iced_x86::Register::FS
                || instruction.op_kinds().any(|kind| kind == Memory))
    }

    /// The words of a register, each without the bits that lie outside it.
    pub(super) fn words(&self, register: Register) -> Vec<Expression> {
        if register.is_gpr() {
            return vec![low(8 * register.size() as u32, self.register(register))];
        }
        (0..register.size() / 8)
            .map(|index| var(lane(register, index)))
            .collect()
    }

    /// The words of so many bytes of memory.
    pub(super) fn load_words(&mut self, address: &Expression, size: u32) -> Vec<Expression> {
        let starts = (0..size).step_by(8);
        starts
            .map(|start| {
                self.body
                    .load((size - start).min(8), offset(address.clone(), start.into()))
            })
            .collect()
    }

    /// Shows the operands that the instruction's time, or the bytes that it touches, depend on.
    pub(super) fn variable_time(&mut self) {
        use Mnemonic::*;
        let instruction = self.instruction;
        let last = instruction.op_count().saturating_sub(1);
        let has_memory = instruction.op_kinds().any(|kind| kind == OpKind::Memory);
        let mut shown = Vec::new();
        let (operands, words) = match instruction.mnemonic() {
            Div | Idiv => {
                let bits = self.bits(0);
                shown.push(low(bits.max(16), var(RAX)));
                shown.extend((bits > 8).then(|| low(bits, var(RDX))));
                (0..1, 1)
            }
            Divss | Divsd | Vdivss | Vdivsd | Vdivsh => (last - 1..last + 1, 1),
            Divps | Divpd | Vdivps | Vdivpd | Vdivph => (last - 1..last + 1, 8),
            Sqrtss | Sqrtsd | Vsqrtss | Vsqrtsd | Vsqrtsh | Pdep | Pext => (last..last + 1, 1),
            // The rounding mode reaches later results, and is no variable of the language.
            Ldmxcsr | Vldmxcsr => (0..1, 1),
            Sqrtps | Sqrtpd | Vsqrtps | Vsqrtpd | Vsqrtph => (last..last + 1, 8),
            Vmaskmovps | Vmaskmovpd | Vpmaskmovd | Vpmaskmovq => (1..2, 8),
            Maskmovq | Maskmovdqu | Vmaskmovdqu => (last..last + 1, 8),
            _ if instruction.is_vsib() && instruction.op_count() == 3 => (2..3, 8),
            _ => (0..0, 0),
        };
        for operand in operands {
            let all = match instruction.op_kind(operand) {
                OpKind::Register => self.words(instruction.op_register(operand)),
                _ => {
                    let address = self.address();
                    self.load_words(&address, self.bits(operand) / 8)
                }
            };
            shown.extend(all.into_iter().take(words));
        }
        if has_memory && instruction.op_mask() != Register::None {
            shown.push(var(lane(instruction.op_mask(), 0)));
        }
        for value in shown {
            self.body.observe(value);
        }
    }

    pub(super) fn generic(&mut self) -> Option<()> {
        use Mnemonic::*;
        let instruction = self.instruction;
        let mut factory = InstructionInfoFactory::new();
        let info = factory.info(&instruction);
        let mut inputs: Vec<Expression> =
            flags::among(instruction.rflags_read()).map(var).collect();
        if instruction.mnemonic() == Pushfq {
            let value = self.body.mix(&inputs);
            self.body.push(value);
            return Some(());
        }
        if instruction.is_stack_instruction() {
            return None;
        }
        if matches!(
            instruction.mnemonic(),
            Rdrand | Rdseed | Rdtsc | Rdtscp | Rdpmc | Rdpru | Rdpid | Stmxcsr | Vstmxcsr
        ) {
            inputs.push(var(ENTROPY));
        }
        let mut outputs = Vec::new();
        for used in info
            .used_registers()
            .iter()
            .filter(|used| !used.register().is_segment_register())
        {
            let register = Some(used.register()).filter(|&register| is_modelled(register))?;
            if instruction.mnemonic() == Cpuid && used.access() == OpAccess::CondRead {
                // Callers leave `ecx` unset for the first leaves of either range, which ignore it.
                let ignores = below(low(31, var(RAX)), lit(4));
                inputs.push(select(ignores, lit(0), low(32, var(RCX))));
            } else if is_read(used.access()) {
                inputs.extend(self.words(register).into_iter().take(self.code.lanes()));
            }
            if is_written(used.access()) {
                outputs.push(register);
            }
        }
        let stores = self.accesses(
            info.used_memory()
                .iter()
                .map(|used| used.access())
                .collect(),
            &mut inputs,
        )?;
        let wanted = self.wanted_flags();
        if outputs.len() + wanted.len() > 1 {
            inputs = inputs
                .into_iter()
                .map(|input| self.body.keep(input))
                .collect();
        }
        // Whether a random number was ready says nothing of the number.
        let random = matches!(instruction.mnemonic(), Rdrand | Rdseed);
        let system = [var(SYSTEM)];
        for (address, size) in stores {
            let value = self.body.mix(&inputs);
            self.body.store(size, address, value);
        }
        self.set_flags(&wanted, if random { &system } else { &inputs }, |_| {
            Option::None
        });
        for register in outputs {
            self.write_unknown(register, &inputs);
        }
        Some(())
    }

    fn write_unknown(&mut self, register: Register, inputs: &[Expression]) {
        use Mnemonic::*;
        if register.is_gpr() {
            let value = self.body.mix(inputs);
            // The decoder names the whole register where an instruction clears its upper half.
            let bits = match self.instruction.mnemonic() {
                Popcnt | Lzcnt | Tzcnt => 7,
                Bsf | Bsr | Cmpxchg => 64,
                _ if self.instruction.op0_register() == register.full_register32() => 32,
                _ => 64,
            };
            return self.write_register(register, low(bits, value));
        }
        let lanes: Vec<_> = (0..(register.size() / 8).min(self.code.lanes()))
            .map(|index| lane(register, index))
            .collect();
        self.body.opaque(&lanes, inputs);
    }

    /// Adds what is loaded to the inputs, and returns the address and size of each store.
    fn accesses(
        &mut self,
        accesses: Vec<OpAccess>,
        inputs: &mut Vec<Expression>,
    ) -> Option<Vec<(Expression, u32)>> {
        use Mnemonic::*;
        let instruction = self.instruction;
        let size = instruction.memory_size().size() as u32;
        let addresses = match instruction.mnemonic() {
            _ if instruction.is_vsib() => self.elements()?,
            Maskmovq | Maskmovdqu | Vmaskmovdqu => vec![self.body.address(var(RDI))],
            _ if !instruction.op_kinds().any(|kind| kind == OpKind::Memory) => {
                return accesses.is_empty().then(Vec::new);
            }
            Bt | Bts | Btr | Btc if instruction.op1_kind() == OpKind::Register => {
                let bit = extend(8 * size, self.register(instruction.op1_register()));
                let word = binary(
                    kernel::leak_language::Operator::Sar,
                    bit,
                    lit((8 * size).ilog2().into()),
                );
                let start = self.address();
                vec![self.body.address(add(start, scaled(word, size.into())))]
            }
            _ => vec![self.address()],
        };
        // The decoder calls these plain writes, but the bytes outside the mask stay as they were.
        let is_masked = matches!(
            instruction.mnemonic(),
            Vmaskmovps | Vmaskmovpd | Vpmaskmovd | Vpmaskmovq | Maskmovq | Maskmovdqu | Vmaskmovdqu
        );
        let mut stores = Vec::new();
        for address in addresses {
            match accesses[..] {
                // Prefetches and flushes move a line, and no data.
                [] | [OpAccess::NoMemAccess] => self.body.observe(address),
                [access] if (1..=64).contains(&size) => {
                    if is_read(access) || is_masked {
                        inputs.extend(self.load_words(&address, size));
                    }
                    let starts = (0..size).step_by(8).filter(|_| is_written(access));
                    stores.extend(starts.map(|start| {
                        (offset(address.clone(), start.into()), (size - start).min(8))
                    }));
                }
                _ => return None,
            }
        }
        Some(stores)
    }

    /// The address of each element of a gather or a scatter, whatever its mask says.
    fn elements(&mut self) -> Option<Vec<Expression>> {
        let instruction = self.instruction;
        let (index, bits) = (
            instruction.memory_index(),
            if instruction.is_vsib64() { 64 } else { 32 },
        );
        let data = (0..instruction.op_count())
            .map(|operand| instruction.op_register(operand))
            .find(|register| register.is_vector_register())?;
        let count = (8 * index.size() / bits).min(data.size() / instruction.memory_size().size());
        let narrow =
            instruction.memory_base().size() == 4 || instruction.memory_segment() == Register::FS;
        let element = |element: usize| {
            let (word, within) = (
                var(lane(index, element * bits / 64)),
                (element * bits % 64) as u32,
            );
            let index = extend(bits as u32, shr(word, within));
            let address = self.sum(
                instruction.memory_base(),
                Some(index),
                instruction.memory_index_scale(),
                instruction.memory_displacement64(),
            );
            self.body.shown(address)
        };
        (!narrow).then(|| (0..count).map(element).collect())
    }
}
