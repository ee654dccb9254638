//! Libraries to print. They are not proved here: the printers take them as they come.

use field::{Kind, Layout, Style};
use ir::driver::DriverOperation;
use ir::{Access, Builder, Contract, Formula, Operation, Parameter, Passing, Program, Signature};
use limbsmith_emit::{Assembly, DriverFunction, Function, Library};
use search::{Cpu, Target};

/// Three full words, with the drivers that a real library has.
pub const MONTGOMERY: (&str, Kind) = ("2^192 - 2^64 - 1", Kind::Montgomery);
/// Limbs of mixed radix.
pub const SOLINAS: (&str, Kind) = ("2^130 - 5", Kind::Solinas);
/// One limb, and elements of one byte.
pub const TINY: (&str, Kind) = ("19", Kind::Auto);

/// Every function and one formula, named `f`, with machine code for each target.
pub fn library((prime, kind): (&str, Kind), word_bits: u32, targets: &[Target]) -> Library {
    let prime: field::prime::Prime = prime.parse().unwrap();
    let layout = field::choose(prime.value(), word_bits, kind, None).unwrap();
    let function = |name: &str, contract: Contract, program: &dyn Fn(Style) -> Program| {
        let routine = |cpu, style| {
            let target = targets.iter().find(|target| target.cpu == cpu)?;
            Some(search::compile(&program(style), &contract.signature, target).unwrap())
        };
        let assembly = Assembly {
            adx: routine(Cpu::Adx, Style::Adx),
            baseline: routine(Cpu::Baseline, Style::Baseline),
        };
        Function {
            name: name.into(),
            program: program(Style::Portable),
            assembly,
            contract,
            fused: None,
        }
    };
    let standard = Operation::ALL.map(|operation| {
        let contract = Contract::of(&layout.representation, operation);
        function(operation.name(), contract, &|style| {
            template(&layout, operation, style)
        })
    });
    let mut formula = function("two_sums", formula_contract(&layout), &|style| {
        formula(&layout, style)
    });
    formula.fused = Some(limbsmith_emit::Fused {
        source: "# */ \\".into(),
        calls: None,
    });
    let drivers = match kind {
        Kind::Montgomery => DriverOperation::ALL
            .map(|operation| driver(&layout, operation))
            .into(),
        _ => crate::drivers::all(&standard, &layout.representation),
    };
    Library {
        name: "f".into(),
        functions: standard.into_iter().chain([formula]).collect(),
        drivers,
        representation: layout.representation,
        abi: targets.first().map(|target| target.abi).unwrap_or_default(),
        provenance: "a test */ \\".into(),
    }
}

/// The same library with only the conversions to and from bytes.
pub fn bare(mut library: Library) -> Library {
    library.functions.retain(|f| f.name.contains("_bytes"));
    library.drivers.clear();
    library
}

/// The same library with a `sub` that adds.
pub fn broken(mut library: Library) -> Library {
    let position = |name| {
        library
            .functions
            .iter()
            .position(|f| f.name == name)
            .unwrap()
    };
    let (add, sub) = (position("add"), position("sub"));
    library.functions[sub].program = library.functions[add].program.clone();
    library
}

/// Both instruction sets.
pub fn any_processor(target: Target) -> [Target; 2] {
    [Cpu::Adx, Cpu::Baseline].map(|cpu| Target {
        cpu,
        ..target.clone()
    })
}

fn driver(layout: &Layout, operation: DriverOperation) -> DriverFunction {
    let plan = field::drivers::plan(layout, operation);
    let library = |operation| template(layout, operation, Style::Portable);
    let driver = field::drivers::portable(layout, &plan, library).unwrap();
    DriverFunction {
        operation,
        driver,
        assembly: Assembly::default(),
    }
}

fn template(layout: &Layout, operation: Operation, style: Style) -> Program {
    field::variants(layout, operation, style).remove(0).program
}

/// More parameters than registers pass, with names that no language would take, and one unused.
fn formula_contract(layout: &Layout) -> Contract {
    let names = ["x1", "type", "v1", "in", "u8", "int", "g", "Unused"];
    let parameter = |(index, name): (usize, &str)| Parameter {
        name: name.into(),
        passing: Passing::Array {
            cell_bits: layout.representation.word_bits,
            len: layout.limbs(),
            access: if index < 2 {
                Access::Write
            } else {
                Access::Read
            },
        },
    };
    let parameters = names.into_iter().enumerate().map(parameter).collect();
    Contract {
        signature: Signature {
            parameters,
            returns: None,
            may_alias: Vec::new(),
        },
        requires: Formula::All(Vec::new()),
        ensures: Formula::All(Vec::new()),
    }
}

/// (a·b + c, d − e).
fn formula(layout: &Layout, style: Style) -> Program {
    let bits = layout.representation.word_bits;
    let mut ir = Builder::new(bits);
    let [a, b, c, d, e, _] = [(); 6].map(|()| {
        (0..layout.limbs())
            .map(|_| ir.input(bits))
            .collect::<Vec<_>>()
    });
    let mut apply =
        |operation, x: Vec<_>, y| ir.inline(&template(layout, operation, style), &[x, y].concat());
    let product = apply(Operation::Mul, a, b);
    let outputs = [
        apply(Operation::Add, product, c),
        apply(Operation::Sub, d, e),
    ];
    ir.finish(outputs.concat())
}
