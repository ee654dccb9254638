//! Drivers as machine code: writing them, and the entry points of their extracted checker.

mod assembler;
mod jump;
mod link;
mod step;

pub use jump::jump_routine;
pub use link::link;
pub use step::StepSchedule;

use iced_x86::Register;
use ir::certificate::Certificate;
use ir::driver::{Plan, Role, Script};
use ir::{Contract, FromKernel, Program, Representation, ToKernel};
use kernel::refusal::Attempt;
use kernel::{linkage, with_stack};

use crate::{Abi, Decoded, Footprint, Refusal};

/// What a driver's code must suit.
#[derive(Clone, Copy, Debug)]
pub struct Platform {
    /// The calling convention.
    pub abi: Abi,
    /// Whether to keep a frame pointer in `rbp`.
    pub frame_pointer: bool,
    /// Whether to clear the stack and the scratch registers used, before returning.
    pub wipe: bool,
    /// Whether the driver starts with `endbr64`.
    pub endbr64: bool,
}

fn argument_registers(abi: Abi) -> [Register; 4] {
    match abi {
        Abi::Sysv => [Register::RDI, Register::RSI, Register::RDX, Register::RCX],
        Abi::Win64 => [Register::RCX, Register::RDX, Register::R8, Register::R9],
    }
}

impl Decoded {
    /// Whether the code starts with exactly the loops and calls of the plan's script.
    pub fn spells_script(&self, abi: Abi, representation: &Representation, plan: &Plan) -> bool {
        with_stack(|| {
            let (image, plan) = (self.to_kernel(), plan.to_kernel());
            let script = kernel::plan::script_of(&representation.to_kernel(), &plan);
            let operation = kernel::plan::operation_of(&plan);
            let entries = linkage::kernel_entries(&image, &script);
            linkage::spells_script(&abi.to_kernel(), &image, &operation, &script, &entries)
        })
    }

    /// What each kernel that a driver calls computes, in the order of the script. One that takes
    /// divsteps needs no certificate, so it is left out.
    pub fn lift_kernels(
        &self,
        abi: Abi,
        representation: &Representation,
        plan: &Plan,
        script: &Script,
    ) -> Vec<Option<Result<Program, Refusal>>> {
        with_stack(|| {
            let (abi, image) = (abi.to_kernel(), self.to_kernel());
            let calls = kernel::plan::script_of(&representation.to_kernel(), &plan.to_kernel());
            let entries = linkage::kernel_entries(&image, &calls);
            let lift =
                |role: &Role, Contract { signature, .. }: &Contract| match linkage::lift_kernel(
                    &abi,
                    &image,
                    &entries,
                    &signature.to_kernel(),
                    &role.to_kernel(),
                ) {
                    Attempt::Done(lifted) => Ok(Program::from_kernel(&lifted.lifted_program)),
                    Attempt::Refused(offset, why) => {
                        Err(Refusal::new(self, signature, Vec::new(), &offset, &why))
                    }
                };
            let kernels = script.kernels.iter();
            kernels
                .map(|(role, contract)| (!role.takes_divsteps()).then(|| lift(role, contract)))
                .collect()
        })
    }

    /// The verdict of Coq's `check_driver_code`, given one certificate for each kernel.
    pub fn check_driver(
        &self,
        abi: Abi,
        representation: &Representation,
        plan: &Plan,
        certificates: &[Certificate],
    ) -> Option<Footprint> {
        with_stack(|| {
            let accepted = linkage::check_driver_code(
                &abi.to_kernel(),
                &self.to_kernel(),
                &representation.to_kernel(),
                &plan.to_kernel(),
                &certificates.to_kernel(),
            );
            accepted.map(|footprint| Footprint {
                stack_bytes: u64::from_kernel(&footprint.stack_bytes),
                clobbers: Vec::from_kernel(&footprint.clobbers),
            })
        })
    }
}
