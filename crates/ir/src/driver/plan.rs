//! Plans: the choices behind a driver. The checker computes the calls and the contracts from them.

use dashu_int::UBig;
use kernel::script::Invocation;
use kernel::{Int, List, with_stack};
use serde::{Deserialize, Serialize};

use super::{Argument, Call, Driver, DriverOperation, Kernel, Loop};
use crate::certificate::Certificate;
use crate::{Contract, FromKernel, Operation, Program, Representation, Signature, ToKernel};

/// A step of an addition chain. Slot 1 is the operand, and locals start at 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    /// `Copied(slot, source)`.
    Copied(u32, u32),
    /// `Multiplied(slot, a, b)`.
    Multiplied(u32, u32, u32),
    /// `Squared(slot, source)`.
    Squared(u32, u32),
    /// `SquaredAgain(slot, repeats)`, in place.
    SquaredAgain(u32, u32),
}

/// How divsteps are taken in batches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Batching {
    /// How often a matrix is computed and applied.
    pub batches: u32,
    /// The steps of a batch.
    pub steps: u32,
    /// The words of f and of g, without the sign.
    pub fg_words: usize,
}

/// The parameters of inversion by jump divsteps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Safegcd {
    /// How often a matrix is computed and applied.
    pub batches: u32,
    /// The steps of a batch, in three runs of 1 to 20.
    pub runs: [u32; 3],
    /// The words of f and of g, without the sign.
    pub fg_words: usize,
    /// The words of d and of e.
    pub de_words: usize,
    /// The largest d or e.
    pub de_max: UBig,
    /// A multiple of p that keeps d and e from going negative.
    pub de_offset: UBig,
    /// Where e starts. It cancels every power of two that the result would otherwise carry.
    pub first_e: UBig,
}

/// An algorithm and its constants. A chain leaves its power of a in slot 2.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Plan {
    /// Inversion as a^(p−2).
    Fermat {
        /// One more than the highest slot.
        slots: u32,
        /// The power.
        chain: Vec<Link>,
    },
    /// Inversion by jump divsteps.
    BernsteinYang(Safegcd),
    /// Square roots, where p − 1 = 2^s·q and q is odd.
    TonelliShanks {
        /// One more than the highest slot. Slots up to 4 are in use, and up to 6 if s > 1.
        slots: u32,
        /// a^((q+1)/2), and if s > 1 also a^q in slot 3.
        chain: Vec<Link>,
        /// s.
        two_adicity: u32,
        /// An element of order 2^s.
        root_of_unity: UBig,
    },
    /// The Legendre symbol as a^((p−1)/2).
    Euler {
        /// One more than the highest slot. Slot 3 is taken.
        slots: u32,
        /// The power.
        chain: Vec<Link>,
    },
    /// The Legendre symbol as a Jacobi symbol, followed through jump divsteps.
    Hamburg {
        /// How often a matrix is computed and applied.
        batches: u32,
        /// The steps of a batch, in runs of 1 to 18. The last starts after at most 44.
        runs: [u32; 4],
        /// The words of f and of g, without the sign.
        fg_words: usize,
    },
}

/// What a kernel is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A function of the library.
    Library(Operation),
    /// Copies an element.
    CopyElement,
    /// Gives the plan's root of unity.
    RootOfUnity,
    /// Stores the flag.
    KeepFlag,
    /// Returns −1, 0 or 1 from a stored flag and the present one.
    MakeSymbol,
    /// Sets f = p and g = a.
    StartFg,
    /// Sets d and e.
    StartDe,
    /// Takes a batch of divsteps on the low words of f and g, and gives their matrix.
    JumpSteps,
    /// Applies the matrix to f and g.
    UpdateFg,
    /// Applies it to d and e, modulo p.
    UpdateDe,
    /// Turns d into an element.
    LeaveDe,
    /// Returns the sign of f.
    IsNegative,
    /// As [`Role::JumpSteps`], and notes how the steps change the Jacobi symbol.
    TallySteps,
    /// Gives the bit that says whether the symbol is −1.
    ReadTally,
    /// Returns 0 if the flag is set, and else 1 or −1 by that bit.
    SignedUnit,
}

/// A driver without its kernels' code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    /// The driver's own signature.
    pub signature: Signature,
    /// The length of each local array, in words.
    pub locals: Vec<usize>,
    /// The role and the contract of each kernel.
    pub kernels: Vec<(Role, Contract)>,
    /// The loops, in order.
    pub body: Vec<Loop>,
}

impl Batching {
    /// The runs may come from a file. If their sum is too large, the checker refuses it.
    pub(crate) fn of(batches: u32, runs: &[u32], fg_words: usize) -> Batching {
        let steps = runs.iter().copied().fold(0, u32::saturating_add);
        Batching {
            batches,
            steps,
            fg_words,
        }
    }

    /// The length of the array that holds f and g.
    pub fn fg_length(self) -> usize {
        5 + 2 * self.fg_words
    }
}

impl Safegcd {
    /// Its batches.
    pub fn batching(&self) -> Batching {
        Batching::of(self.batches, &self.runs, self.fg_words)
    }
}

impl Role {
    /// Whether the checker recognizes the kernel by its operations, and wants no certificate.
    pub fn takes_divsteps(self) -> bool {
        matches!(self, Role::JumpSteps | Role::TallySteps)
    }

    /// The kernel's name.
    pub fn name(self) -> &'static str {
        match self {
            Role::Library(operation) => operation.name(),
            Role::CopyElement => "copy_element",
            Role::RootOfUnity => "root_of_unity",
            Role::KeepFlag => "keep_flag",
            Role::MakeSymbol => "make_symbol",
            Role::StartFg => "start_fg",
            Role::StartDe => "start_de",
            Role::JumpSteps => "jump_steps",
            Role::UpdateFg => "update_fg",
            Role::UpdateDe => "update_de",
            Role::LeaveDe => "leave_de",
            Role::IsNegative => "is_negative",
            Role::TallySteps => "tally_steps",
            Role::ReadTally => "read_tally",
            Role::SignedUnit => "signed_unit",
        }
    }
}

impl Plan {
    /// The function that it computes.
    pub fn operation(&self) -> DriverOperation {
        match self {
            Plan::Fermat { .. } | Plan::BernsteinYang(_) => DriverOperation::Inv,
            Plan::TonelliShanks { .. } => DriverOperation::Sqrt,
            Plan::Euler { .. } | Plan::Hamburg { .. } => DriverOperation::Legendre,
        }
    }

    /// The algorithm's name.
    pub fn algorithm(&self) -> &'static str {
        match self {
            Plan::Fermat { .. } => "Fermat",
            Plan::BernsteinYang(_) => "Bernstein-Yang",
            Plan::TonelliShanks { .. } => "Tonelli-Shanks",
            Plan::Euler { .. } => "Euler",
            Plan::Hamburg { .. } => "Hamburg",
        }
    }

    /// Its batches, if it takes divsteps.
    pub fn batching(&self) -> Option<Batching> {
        match self {
            Plan::BernsteinYang(safegcd) => Some(safegcd.batching()),
            Plan::Hamburg {
                batches,
                runs,
                fg_words,
            } => Some(Batching::of(*batches, runs, *fg_words)),
            _ => None,
        }
    }

    /// The verdict of Coq's `check_driver`, given a program and a certificate for each kernel.
    pub fn check(
        &self,
        representation: &Representation,
        programs: &[(Role, Program)],
        certificates: &[Certificate],
    ) -> bool {
        with_stack(|| {
            let (representation, plan) = (representation.to_kernel(), self.to_kernel());
            kernel::plan::check_driver(
                &representation,
                &plan,
                &programs.to_kernel(),
                &certificates.to_kernel(),
            )
        })
    }
}

impl Script {
    /// What the checker expects of a driver, unless it refuses the plan for this field.
    pub fn of(representation: &Representation, plan: &Plan) -> Option<Script> {
        let mut script = with_stack(|| {
            let (representation, plan) = (representation.to_kernel(), plan.to_kernel());
            kernel::plan::check_plan(&representation, &plan)
                .then(|| read_script(&representation, &plan))
        })?;
        for (role, contract) in &mut script.kernels {
            match *role {
                Role::Library(operation) => *contract = Contract::of(representation, operation),
                _ => name_parameters(&mut contract.signature),
            }
        }
        name_parameters(&mut script.signature);
        Some(script)
    }

    /// The portable driver with these kernels.
    pub fn driver(&self, mut program: impl FnMut(Role) -> Program) -> Driver {
        let kernel = |(role, contract): &(Role, Contract)| Kernel {
            name: role.name().to_owned(),
            signature: contract.signature.clone(),
            program: program(*role),
        };
        Driver {
            signature: self.signature.clone(),
            locals: self.locals.clone(),
            kernels: self.kernels.iter().map(kernel).collect(),
            body: self.body.clone(),
        }
    }
}

fn name_parameters(signature: &mut Signature) {
    let first = usize::from(signature.stored_outputs().is_empty());
    for (parameter, name) in signature
        .parameters
        .iter_mut()
        .zip(&["r", "a", "b"][first..])
    {
        parameter.name = (*name).to_owned();
    }
}

fn read_script(
    representation: &kernel::representation::Representation,
    plan: &kernel::plan::Plan,
) -> Script {
    let script = kernel::plan::script_of(representation, plan);
    let operation = kernel::plan::operation_of(plan);
    let signature =
        Signature::from_kernel(&kernel::plan::driver_signature(representation, &operation));
    let kernel = |role| {
        let contract = kernel::plan::kernel_contract(representation, plan, role);
        (Role::from_kernel(role), Contract::from_kernel(&contract))
    };
    let roles = kernel::plan::kernels_of(&script);
    let kernels: Vec<_> = roles.iter().map(kernel).collect();
    let argument = |slot: &Int| match usize::from_kernel(slot) {
        0 => Argument::Parameter(0),
        1 => Argument::Parameter(signature.parameters.len() - 1),
        slot => Argument::Local(slot - 2),
    };
    let call = |call: &Invocation| {
        let role = Role::from_kernel(&call.invoked);
        let arrays = call.target.iter().chain(call.sources.iter()).map(argument);
        Call {
            kernel: kernels
                .iter()
                .position(|known| known.0 == role)
                .expect("`kernels_of` lists every kernel"),
            arguments: arrays
                .chain(call.takes_flag.then_some(Argument::Flag))
                .collect(),
        }
    };
    let repeat = |count, calls: &List<Invocation>| Loop {
        count,
        calls: calls.iter().map(call).collect(),
    };
    let mut body: Vec<Loop> = script
        .loops
        .iter()
        .map(|l| repeat(u32::from_kernel(&l.rounds), &l.invocations))
        .collect();
    body.push(Loop {
        count: 1,
        calls: vec![call(&script.last_invocation)],
    });
    let locals = script
        .lengths
        .iter()
        .skip(2)
        .map(usize::from_kernel)
        .collect();
    Script {
        signature,
        locals,
        kernels,
        body,
    }
}
