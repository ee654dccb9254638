//! Problems and certificates.

use kernel::{Int, List, certificate, problem};

use super::{FromKernel, ToKernel, mirror};
use crate::certificate::{Case, Certificate, Premise, Proof, Step};
use crate::problem::{Claim, Definition, Operand, Problem, Var};

impl ToKernel for Var {
    type Kernel = Int;
    fn to_kernel(&self) -> Int {
        self.0.to_kernel()
    }
}

impl FromKernel for Var {
    fn from_kernel(value: &Int) -> Self {
        Var(u32::from_kernel(value))
    }
}

mirror!(Operand = problem::Operand { Var = Var(x), Const = Literal(c) });

mirror!(Definition = problem::Definition {
    Input = Given(bits),
    Name = Name(p),
    Divide = Divide(p, m),
    Bitwise = Logic(op, bits, a, b),
    Select = Choice(c, a, b),
});

mirror!(Claim = problem::Claim {
    Zero = IsZero(p),
    NonNegative = IsNonNegative(p),
    Multiple = IsMultiple(p, m),
    All = AllOf(parts),
    Any = AnyOf(parts),
});

impl ToKernel for Problem {
    type Kernel = problem::Problem;
    fn to_kernel(&self) -> Self::Kernel {
        problem::Problem {
            definitions: self.definitions.to_kernel(),
            assumptions: self.assumptions.to_kernel(),
            goal: self.goal.to_kernel(),
        }
    }
}

impl FromKernel for Problem {
    fn from_kernel(value: &Self::Kernel) -> Self {
        Problem {
            definitions: Vec::from_kernel(&value.definitions),
            assumptions: Vec::from_kernel(&value.assumptions),
            goal: Claim::from_kernel(&value.goal),
        }
    }
}

mirror!(Premise = certificate::Premise {
    Equation = Equation(i),
    Assumption = Assumption(i),
    Derived = Derived(i),
    Lower = Lower(x),
    Upper = Upper(x),
    Fixed = Fixed(x),
});

impl ToKernel for Case {
    type Kernel = (List<certificate::Step>, certificate::Ending);
    fn to_kernel(&self) -> Self::Kernel {
        use certificate::Ending::{Concludes, Contradicts};
        match self {
            Case::Concludes(steps, facts) => (steps.to_kernel(), Concludes(facts.to_kernel())),
            Case::Impossible(steps, fact) => (steps.to_kernel(), Contradicts(fact.to_kernel())),
        }
    }
}

impl ToKernel for Step {
    type Kernel = certificate::Step;
    fn to_kernel(&self) -> Self::Kernel {
        use certificate::Step as To;
        match self {
            Step::Sum(sum) => To::Combine(sum.to_kernel()),
            Step::Product(a, b) => To::Multiply(a.to_kernel(), b.to_kernel()),
            Step::Bound(p, k, sum) => To::Bound(p.to_kernel(), k.to_kernel(), sum.to_kernel()),
            Step::Cancel(a, divisor) => To::Cancel(a.to_kernel(), divisor.to_kernel()),
            Step::Squeeze(a, b) => To::Squeeze(a.to_kernel(), b.to_kernel()),
            Step::Narrow(a) => To::Narrow(a.to_kernel()),
            Step::TruthTable {
                bits,
                leaves,
                terms,
            } => To::TruthTable(bits.to_kernel(), leaves.to_kernel(), terms.to_kernel()),
            Step::Disjoint {
                definition,
                position,
                first_is_high,
                multiple,
            } => To::Disjoint(
                definition.to_kernel(),
                position.to_kernel(),
                *first_is_high,
                multiple.to_kernel(),
            ),
            Step::Evaluate(definition) => To::Evaluate(definition.to_kernel()),
            Step::SameOperands { definition, sum } => {
                To::SameOperands(definition.to_kernel(), sum.to_kernel())
            }
            Step::Lemma(p, first, second) => {
                let (first, second) = (first.to_kernel(), second.to_kernel());
                To::ByCases(p.to_kernel(), first.0, first.1, second.0, second.1)
            }
        }
    }
}

impl ToKernel for Proof {
    type Kernel = certificate::Proof;
    fn to_kernel(&self) -> Self::Kernel {
        use certificate::Proof as To;
        match self {
            Proof::After(steps, rest) => To::After(steps.to_kernel(), rest.to_kernel()),
            Proof::Cases(p, a, b) => To::Cases(p.to_kernel(), a.to_kernel(), b.to_kernel()),
            Proof::Alternatives(i, cases) => To::Alternatives(i.to_kernel(), cases.to_kernel()),
            Proof::Impossible(fact) => To::Impossible(fact.to_kernel()),
            Proof::Each(parts) => To::Each(parts.to_kernel()),
            Proof::Choose(i, part) => To::Choose(i.to_kernel(), part.to_kernel()),
            Proof::By(sum) => To::By(sum.to_kernel()),
        }
    }
}

impl ToKernel for Certificate {
    type Kernel = certificate::Certificate;
    fn to_kernel(&self) -> Self::Kernel {
        certificate::Certificate {
            extra_definitions: self.definitions.to_kernel(),
            main_proof: self.proof.to_kernel(),
        }
    }
}
