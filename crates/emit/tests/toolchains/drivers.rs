//! Plain drivers for p ≡ 3 (mod 4) that use every feature of the driver language, and whose kernels
//! use the signed operations.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use ir::driver::{Argument, Call, Driver, DriverOperation, Kernel, Loop};
use ir::{Access, Atom, Builder, Parameter, Passing, Program, Representation, Signature};
use itertools::Itertools;
use limbsmith_emit::{Assembly, DriverFunction, Function};

const POWER: Argument = Argument::Local(0);
const BASE: Argument = Argument::Local(1);
const SPARE: Argument = Argument::Local(2);
/// One word longer than an element.
const LONG: Argument = Argument::Local(3);

fn signature(held: &Representation, arrays: &[(&str, usize)], returns: Option<u32>) -> Signature {
    let parameter = |&(name, len): &(&str, usize)| {
        let access = if name == "r" {
            Access::Write
        } else {
            Access::Read
        };
        Parameter {
            name: name.into(),
            passing: Passing::Array {
                cell_bits: held.word_bits,
                len,
                access,
            },
        }
    };
    Signature {
        parameters: arrays.iter().map(parameter).collect(),
        returns,
        may_alias: Vec::new(),
    }
}

fn copy(held: &Representation, name: &str, to: usize, from: usize) -> Kernel {
    let cell = |i| {
        if i < from {
            Atom::Input(i as u32)
        } else {
            Atom::Const(0)
        }
    };
    let program = Program {
        inputs: vec![held.word_bits; from],
        statements: Vec::new(),
        outputs: (0..to).map(cell).collect(),
    };
    Kernel {
        name: name.into(),
        signature: signature(held, &[("r", to), ("a", from)], None),
        program,
    }
}

/// The element −1, 0 or 1 as an integer.
fn symbol(held: &Representation, functions: &[Function]) -> Kernel {
    let mut ir = Builder::new(held.word_bits);
    let a = (0..held.limbs())
        .map(|_| ir.input(held.word_bits))
        .collect_vec();
    let [zero, odd] = ["is_zero", "is_odd"].map(|name| {
        let function = functions.iter().find(|f| f.name == name).unwrap();
        ir.inline(&function.program, &a)[0]
    });
    let not_negative = ir.or(zero, odd);
    let positive_if_negative = ir.sub(Atom::Const(1), not_negative, Atom::Const(0)).0;
    let mask = ir
        .mul_signed(positive_if_negative, Atom::Const(ir.word_max() - 4))
        .1;
    let mask = ir.sar(mask, 3);
    let result = ir.or(mask, odd);
    let result = ir.split(result, 32).0;
    let signature = signature(held, &[("a", held.limbs())], Some(32));
    Kernel {
        name: "symbol".into(),
        signature,
        program: ir.finish(vec![result]),
    }
}

pub fn all(functions: &[Function], held: &Representation) -> Vec<DriverFunction> {
    let (p, n) = (&held.modulus, held.limbs());
    let standard = functions.iter().map(|f| Kernel {
        name: f.name.clone(),
        signature: f.contract.signature.clone(),
        program: f.program.clone(),
    });
    let private = [
        copy(held, "lengthen", n + 1, n),
        copy(held, "shorten", n, n + 1),
        symbol(held, functions),
    ];
    let kernels = standard.chain(private).collect_vec();
    let call = |name: &str, arguments: &[Argument]| Call {
        kernel: kernels
            .iter()
            .position(|kernel| kernel.name == name)
            .unwrap(),
        arguments: arguments.to_vec(),
    };
    let driver = |operation, exponent: UBig, returns, ending: Vec<Call>| {
        let arrays = &[("r", n), ("a", n)][usize::from(operation == DriverOperation::Legendre)..];
        let input = Argument::Parameter(arrays.len() - 1);
        let calls = vec![
            call("lengthen", &[LONG, input]),
            call("shorten", &[BASE, LONG]),
            call("one", &[POWER]),
            call("zero", &[SPARE]),
        ];
        let mut body = vec![Loop { count: 1, calls }];
        for (count, bit) in (0..exponent.bit_len())
            .rev()
            .map(|i| exponent.bit(i))
            .dedup_with_count()
        {
            let multiply = bit.then(|| call("mul", &[POWER, POWER, BASE]));
            let calls = [call("square", &[POWER, POWER])]
                .into_iter()
                .chain(multiply)
                .collect();
            body.push(Loop {
                count: count as u32,
                calls,
            });
        }
        body.push(Loop {
            count: 1,
            calls: ending,
        });
        let (signature, locals) = (signature(held, arrays, returns), vec![n, n, n, n + 1]);
        let driver = Driver {
            signature,
            locals,
            kernels: kernels.clone(),
            body,
        };
        DriverFunction {
            operation,
            driver,
            assembly: Assembly::default(),
        }
    };
    let (r, flag) = (Argument::Parameter(0), Argument::Flag);
    let root = vec![
        call("is_odd", &[POWER]),
        call("neg", &[SPARE, POWER]),
        call("cswap", &[POWER, SPARE, flag]),
        call("square", &[SPARE, POWER]),
        call("equal", &[SPARE, BASE]),
        call("zero", &[SPARE]),
        call("select", &[r, SPARE, POWER, flag]),
    ];
    vec![
        driver(
            DriverOperation::Inv,
            p - 2u8,
            None,
            vec![call("is_zero", &[POWER]), call("add", &[r, POWER, SPARE])],
        ),
        driver(DriverOperation::Sqrt, (p + 1u8) >> 2, Some(32), root),
        driver(
            DriverOperation::Legendre,
            p >> 1,
            Some(32),
            vec![call("symbol", &[POWER])],
        ),
    ]
}
