//! Plans and roles.

use kernel::{chain, plan, safegcd, script};

use super::{FromKernel, ToKernel, mirror};
use crate::driver::{Batching, Link, Plan, Role, Safegcd};

mirror!(Link = chain::Link {
    Copied = Copied(slot, source),
    Multiplied = Multiplied(slot, a, b),
    Squared = Squared(slot, source),
    SquaredAgain = SquaredAgain(slot, repeats),
});

mirror!(Role = script::Kernel {
    Library = Library(operation),
    CopyElement = CopyElement,
    RootOfUnity = RootOfUnity,
    KeepFlag = KeepFlag,
    MakeSymbol = MakeSymbol,
    StartFg = StartFg,
    StartDe = StartDe,
    JumpSteps = JumpSteps,
    UpdateFg = UpdateFg,
    UpdateDe = UpdateDe,
    LeaveDe = LeaveDe,
    IsNegative = IsNegative,
    TallySteps = TallySteps,
    ReadTally = ReadTally,
    SignedUnit = SignedUnit,
});

impl ToKernel for Batching {
    type Kernel = safegcd::Batching;

    fn to_kernel(&self) -> safegcd::Batching {
        safegcd::Batching {
            batches: self.batches.to_kernel(),
            batch_steps: self.steps.to_kernel(),
            fg_words: self.fg_words.to_kernel(),
        }
    }
}

impl ToKernel for Safegcd {
    type Kernel = safegcd::Safegcd;

    fn to_kernel(&self) -> safegcd::Safegcd {
        safegcd::Safegcd {
            batching_of: self.batching().to_kernel(),
            first_run: self.runs[0].to_kernel(),
            second_run: self.runs[1].to_kernel(),
            third_run: self.runs[2].to_kernel(),
            de_words: self.de_words.to_kernel(),
            de_max: self.de_max.to_kernel(),
            de_offset: self.de_offset.to_kernel(),
            first_e: self.first_e.to_kernel(),
        }
    }
}

impl ToKernel for Plan {
    type Kernel = plan::Plan;

    fn to_kernel(&self) -> plan::Plan {
        match self {
            Plan::Fermat { slots, chain } => {
                plan::Plan::Fermat(slots.to_kernel(), chain.to_kernel())
            }
            Plan::BernsteinYang(safegcd) => plan::Plan::BernsteinYang(safegcd.to_kernel()),
            Plan::TonelliShanks {
                slots,
                chain,
                two_adicity,
                root_of_unity,
            } => plan::Plan::TonelliShanks(
                slots.to_kernel(),
                chain.to_kernel(),
                two_adicity.to_kernel(),
                root_of_unity.to_kernel(),
            ),
            Plan::Euler { slots, chain } => plan::Plan::Euler(slots.to_kernel(), chain.to_kernel()),
            Plan::Hamburg {
                batches,
                runs,
                fg_words,
            } => {
                let batching = Batching::of(*batches, runs, *fg_words);
                plan::Plan::Hamburg(batching.to_kernel(), runs[..].to_kernel())
            }
        }
    }
}
