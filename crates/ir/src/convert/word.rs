//! Programs, signatures, contracts and representations.

use kernel::{contract, operation, program, representation, signature};

use super::{FromKernel, ToKernel, mirror};
use crate::{
    Access, Atom, BitOp, Contract, Expr, Formula, Op, Operation, Parameter, Passing, Program,
    Representation, Signature, Statement,
};

mirror!(Atom = program::Atom {
    Const = Const(c),
    Input = Input(i),
    Low = Low(i),
    High = High(i),
});

mirror!(BitOp = program::BitOp { And = And, Or = Or, Xor = Xor });

mirror!(Op = program::Op {
    Add = Add(a, b, carry),
    Sub = Sub(a, b, borrow),
    Mul = Mul(a, b),
    MulSigned = MulSigned(a, b),
    Split = Split(a, k),
    Join = Join(a, b, k),
    Shl = Shl(a, k),
    Sar = Sar(a, k),
    Bitwise = Bitwise(op, a, b),
    Select = Select(bit, a, b),
    NonZero = NonZero(a),
});

impl ToKernel for Statement {
    type Kernel = program::Statement;
    fn to_kernel(&self) -> Self::Kernel {
        program::Statement {
            word_size: self.bits.to_kernel(),
            operator: self.op.to_kernel(),
        }
    }
}

impl FromKernel for Statement {
    fn from_kernel(value: &Self::Kernel) -> Self {
        Statement {
            bits: u32::from_kernel(&value.word_size),
            op: Op::from_kernel(&value.operator),
        }
    }
}

impl ToKernel for Program {
    type Kernel = program::Program;
    fn to_kernel(&self) -> Self::Kernel {
        program::Program {
            input_widths: self.inputs.to_kernel(),
            statements: self.statements.to_kernel(),
            output_atoms: self.outputs.to_kernel(),
        }
    }
}

impl FromKernel for Program {
    fn from_kernel(value: &Self::Kernel) -> Self {
        Program {
            inputs: Vec::from_kernel(&value.input_widths),
            statements: Vec::from_kernel(&value.statements),
            outputs: Vec::from_kernel(&value.output_atoms),
        }
    }
}

mirror!(Access = signature::Access { Read = Read, Write = Write, ReadWrite = ReadWrite });

impl ToKernel for Parameter {
    type Kernel = signature::Passing;
    fn to_kernel(&self) -> Self::Kernel {
        match &self.passing {
            Passing::Scalar(bits) => Self::Kernel::Scalar(bits.to_kernel()),
            Passing::Array {
                cell_bits,
                len,
                access,
            } => Self::Kernel::Array(cell_bits.to_kernel(), len.to_kernel(), access.to_kernel()),
            Passing::FixedScalar(word) => Self::Kernel::FixedScalar(word.to_kernel()),
            Passing::FixedArray(words) => Self::Kernel::FixedArray(words.to_kernel()),
        }
    }
}

/// The checker holds no names, so the name is empty.
impl FromKernel for Parameter {
    fn from_kernel(value: &Self::Kernel) -> Self {
        let passing = match value {
            Self::Kernel::Scalar(bits) => Passing::Scalar(u32::from_kernel(bits)),
            Self::Kernel::Array(cell_bits, len, access) => Passing::Array {
                cell_bits: u32::from_kernel(cell_bits),
                len: usize::from_kernel(len),
                access: Access::from_kernel(access),
            },
            Self::Kernel::FixedScalar(word) => Passing::FixedScalar(u64::from_kernel(word)),
            Self::Kernel::FixedArray(words) => Passing::FixedArray(Vec::from_kernel(words)),
        };
        let name = String::new();
        Parameter { name, passing }
    }
}

impl ToKernel for Signature {
    type Kernel = signature::Signature;
    fn to_kernel(&self) -> Self::Kernel {
        signature::Signature {
            parameters: self.parameters.to_kernel(),
            returns: self.returns.as_ref().map(u32::to_kernel),
            may_alias: self.may_alias.to_kernel(),
        }
    }
}

impl FromKernel for Signature {
    fn from_kernel(value: &Self::Kernel) -> Self {
        Signature {
            parameters: Vec::from_kernel(&value.parameters),
            returns: value.returns.as_ref().map(u32::from_kernel),
            may_alias: Vec::from_kernel(&value.may_alias),
        }
    }
}

mirror!(Expr = contract::Expr {
    Const = Number(c),
    Input = InputAt(i),
    Output = OutputAt(i),
    Sum = Sum(terms),
    Product = Product(factors),
    Mod = Mod(e, m),
});

mirror!(Formula = contract::Formula {
    Equal = Equal(a, b),
    AtMost = AtMost(a, b),
    Congruent = Congruent(a, b, m),
    All = All(parts),
    Any = Any(parts),
});

impl ToKernel for Contract {
    type Kernel = contract::Contract;
    fn to_kernel(&self) -> Self::Kernel {
        contract::Contract {
            signature_of: self.signature.to_kernel(),
            requires: self.requires.to_kernel(),
            ensures: self.ensures.to_kernel(),
        }
    }
}

impl FromKernel for Contract {
    fn from_kernel(value: &Self::Kernel) -> Self {
        Contract {
            signature: Signature::from_kernel(&value.signature_of),
            requires: Formula::from_kernel(&value.requires),
            ensures: Formula::from_kernel(&value.ensures),
        }
    }
}

impl ToKernel for Representation {
    type Kernel = representation::Representation;
    fn to_kernel(&self) -> Self::Kernel {
        representation::Representation {
            modulus: self.modulus.to_kernel(),
            word_bits: self.word_bits.to_kernel(),
            weights: self.weights.to_kernel(),
            limb_max: self.limb_max.to_kernel(),
            value_max: self.value_max.to_kernel(),
            montgomery_bits: self.montgomery_bits.to_kernel(),
        }
    }
}

mirror!(Operation = operation::Operation {
    FromBytes = FieldFromBytes,
    ToBytes = FieldToBytes,
    FromBytesBe = FieldFromBytesBe,
    ToBytesBe = FieldToBytesBe,
    FromWide = FieldFromWide,
    FromU64 = FieldFromU64,
    Zero = FieldZero,
    One = FieldOne,
    Add = FieldAdd,
    Sub = FieldSub,
    Neg = FieldNeg,
    Mul = FieldMul,
    Square = FieldSquare,
    Select = FieldSelect,
    Cswap = FieldCswap,
    Equal = FieldEqual,
    IsZero = FieldIsZero,
    IsOdd = FieldIsOdd,
});
