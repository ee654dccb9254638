//! Typed entry points to the extracted checker of machine code.

use ir::certificate::Certificate;
use ir::{Contract, FromKernel, Operation, Program, Representation, ToKernel};
use kernel::checker::{self, Lifting};
use kernel::{call, with_stack};

use crate::{Abi, Decoded, Refusal, Register};

/// What code is to be checked against.
#[derive(Clone, Copy, Debug)]
pub enum Claim<'a> {
    /// Any contract.
    Contract(&'a Contract),
    /// A function of the field library, whose contract the checker computes itself.
    Operation(&'a Representation, Operation),
}

/// A word program that must meet a contract for the code to be accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obligation {
    /// The pairs of parameters that are one pointer in this case.
    pub equal: Vec<(usize, usize)>,
    /// What the code computes.
    pub program: Program,
    /// The address of the instruction behind each statement.
    pub addresses: Vec<u64>,
    /// The contract, in which inputs that are one cell go by the first one's index.
    pub contract: Contract,
}

/// What a caller of accepted code must allow for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// The bytes of stack that it uses below the return address.
    pub stack_bytes: u64,
    /// The registers that it may change, besides rsp.
    pub clobbers: Vec<Register>,
}

impl Claim<'_> {
    /// The contract, unless the representation is ill-formed.
    pub fn contract(self) -> Option<Contract> {
        match self {
            Claim::Contract(contract) => Some(contract.clone()),
            Claim::Operation(representation, operation) => representation
                .is_well_formed()
                .then(|| Contract::of(representation, operation)),
        }
    }
}

impl ToKernel for Abi {
    type Kernel = call::Convention;

    fn to_kernel(&self) -> call::Convention {
        match self {
            Abi::Sysv => call::system_v(),
            Abi::Win64 => call::win64(),
        }
    }
}

impl Decoded {
    /// Lifts the code: one obligation, or one for each case of aliasing.
    pub fn obligations(&self, abi: Abi, contract: &Contract) -> Result<Vec<Obligation>, Refusal> {
        with_stack(|| {
            match checker::obligations(&abi.to_kernel(), &self.to_kernel(), &contract.to_kernel()) {
                Lifting::Owes(cases) => {
                    let obligation = |case| self.obligation(contract, case);
                    Ok(cases.iter().map(obligation).collect())
                }
                Lifting::Declines(equal, offset, why) => {
                    let equal = Vec::from_kernel(&equal);
                    Err(Refusal::new(
                        self,
                        &contract.signature,
                        equal,
                        &offset,
                        &why,
                    ))
                }
            }
        })
    }

    fn obligation(&self, contract: &Contract, case: &checker::Obligation) -> Obligation {
        let origins = case.lifted_of.origins.iter();
        Obligation {
            equal: Vec::from_kernel(&case.case_of.equal_pairs),
            program: Program::from_kernel(&case.lifted_of.lifted_program),
            addresses: origins.map(|offset| self.address_of(offset)).collect(),
            contract: Contract {
                signature: contract.signature.clone(),
                ..Contract::from_kernel(&case.owed)
            },
        }
    }

    /// The verdict of Coq's `check`, given one certificate for each obligation.
    pub fn check(&self, abi: Abi, claim: Claim, certificates: &[Certificate]) -> Option<Footprint> {
        with_stack(|| {
            let (abi, image) = (abi.to_kernel(), self.to_kernel());
            let certificates = certificates.to_kernel();
            let accepted = match claim {
                Claim::Contract(contract) => {
                    checker::check(&abi, &image, &contract.to_kernel(), &certificates)
                }
                Claim::Operation(representation, operation) => checker::check_operation(
                    &abi,
                    &image,
                    &representation.to_kernel(),
                    &operation.to_kernel(),
                    &certificates,
                ),
            };
            accepted.map(|footprint| Footprint {
                stack_bytes: u64::from_kernel(&footprint.stack_bytes),
                clobbers: Vec::from_kernel(&footprint.clobbers),
            })
        })
    }
}
