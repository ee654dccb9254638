//! The Go module.
//!
//! Go's assembler has its own instruction set and rewrites some of it, so the searched code is given
//! to it as bytes. They must follow the System V convention and leave R14 and R15 alone. A stub
//! declares a frame that covers all the stack they use, so that the runtime grows the stack first,
//! and calls them from the top of that frame.

use iced_x86::{Instruction, Mnemonic, Register};
use ir::Passing;
use ir::driver::{Argument, Kernel};
use itertools::Itertools;
use x86::Routine;

use crate::answers::Check;
use crate::assembly::{Listing, Syntax, Unprintable};
use crate::body::{Body, Dialect, Target, operator};
use crate::calls::{self, Calls, Passed};
use crate::library::{Code, Unit};
use crate::lower::{Features, Form, Pair};
use crate::text::{prefixed, upper_camel_case};
use crate::{File, Library, answers};

/// Where System V passes the first arguments.
const REGISTERS: [&str; 6] = ["DI", "SI", "DX", "CX", "R8", "R9"];

/// Go's spellings. They use `math/bits`.
pub struct Go;

impl Dialect for Go {
    fn features(&self) -> Features {
        Features {
            widest: 64,
            barriers: false,
        }
    }

    fn constant(&self, value: u64, _bits: u32) -> String {
        format!("{value:#x}")
    }

    fn convert(&self, value: &str, _from: u32, to: u32) -> String {
        format!("uint{to}({value})")
    }

    fn expression(&self, form: Form, w: u32, [a, b, c]: [&str; 3]) -> String {
        match form {
            Form::Copy | Form::Hide => a.to_owned(),
            Form::Add | Form::WideAdd => format!("{a} + {b}"),
            Form::Sub => format!("{a} - {b}"),
            Form::Mul => format!("{a} * {b}"),
            Form::Bitwise(op) => format!("{a} {} {b}", operator(op)),
            Form::Shl(k) => format!("{a} << {k}"),
            Form::Shr(k) => format!("{a} >> {k}"),
            Form::Sar(k) => format!("uint{w}(int{w}({a}) >> {k})"),
            Form::NonZero => format!("({a} | -{a}) >> {}", w - 1),
            Form::Select => format!("{c} ^ ({a} & ({b} ^ {c}))"),
            Form::WideMul => format!("uint64({a}) * uint64({b})"),
            // A constant must be in range to be converted, so the sign is extended by arithmetic.
            Form::WideMulSigned => {
                format!("uint64((int64({a}) ^ 1<<31 - 1<<31) * (int64({b}) ^ 1<<31 - 1<<31))")
            }
            Form::WideJoin => format!("uint64({a}) | uint64({b})<<32"),
            Form::WideShr(0) => format!("uint32({a})"),
            Form::WideShr(k) => format!("uint32({a} >> {k})"),
        }
    }

    fn define(&self, name: &str, _bits: u32, expression: &str) -> String {
        format!("{name} := {expression}")
    }

    fn define_pair(&self, pair: Pair, w: u32, to: [Target; 2], [a, b, c]: [&str; 3]) -> String {
        let (low, high) = (to[0].or_blank(), to[1].or_blank());
        match pair {
            Pair::Add => format!("{low}, {high} := bits.Add{w}({a}, {b}, {c})"),
            Pair::Sub => format!("{low}, {high} := bits.Sub{w}({a}, {b}, {c})"),
            Pair::Mul => format!("{high}, {low} := bits.Mul64({a}, {b})"),
            Pair::MulSigned => format!("{high}, {low} := mulSigned({a}, {b})"),
        }
    }

    fn terminator(&self) -> &'static str {
        ""
    }
}

/// The module, in the folder `go`.
pub fn files(library: &Library) -> Result<Vec<File>, Unprintable> {
    let units = library.units();
    let functions = units.iter().map(|unit| function(library, unit)).join("");
    let formulas = library.formulas().iter().map(formula).join("");
    let native = || {
        units
            .iter()
            .filter(|unit| !unit.assembly.routines().is_empty())
    };
    let values = [
        ("functions", functions.as_str()),
        ("formulas", &formulas),
        (
            "checks",
            &prefixed("\t\t", answers::checks(library).iter().flat_map(check)),
        ),
        ("answers", &answers::rows(library, "\t")),
        ("declarations", &native().map(declarations).join("")),
        ("fallbacks", &native().map(fallback).join("")),
        (
            "routines",
            &native().map(assembly).collect::<Result<String, _>>()?,
        ),
    ];
    let mut templates = vec![
        ("go.mod", include_str!("../templates/go/go.mod.txt")),
        ("element.go", include_str!("../templates/go/element.go")),
        (
            "element_test.go",
            include_str!("../templates/go/element_test.go"),
        ),
        ("limbs.go", include_str!("../templates/go/limbs.go")),
    ];
    if library.has_assembly() {
        templates.extend([
            (
                "limbs_amd64.go",
                include_str!("../templates/go/limbs_amd64.go"),
            ),
            (
                "limbs_amd64.s",
                include_str!("../templates/go/limbs_amd64.s"),
            ),
            (
                "limbs_noasm.go",
                include_str!("../templates/go/limbs_noasm.go"),
            ),
        ]);
    }
    let file = |(path, template)| {
        File::new(
            format!("go/{path}"),
            library.fill(template, "//\t", &values),
        )
    };
    Ok(templates.into_iter().map(file).collect())
}

fn symbol(name: &str) -> String {
    format!("fe{}", upper_camel_case(name))
}

fn head(unit: &Unit, suffix: &str) -> String {
    let parameters = unit.parameters().map(|(name, passing)| match passing {
        Passing::Array { cell_bits, len, .. } => format!("{name} *[{len}]uint{cell_bits}"),
        _ => format!("{name} uint64"),
    });
    let result = unit.signature.returns.map_or("", |_| " uint32");
    format!(
        "func {}{suffix}({}){result}",
        symbol(unit.name),
        parameters.format(", ")
    )
}

fn function(library: &Library, unit: &Unit) -> String {
    let (mut lines, returned) = match unit.code {
        Code::Driver(driver) => calls::body(&GoCalls(library.representation.word_bits), driver),
        Code::Program(program) => {
            let cell = |place| unit.cell(place);
            let body = Body::new(&Go, program, unit.signature, &cell);
            (body.lines(), body.returned())
        }
    };
    lines.extend(returned.map(|value| format!("return {value}")));
    let suffix = if unit.assembly.routines().is_empty() {
        ""
    } else {
        "_generic"
    };
    let comment = unit.comment("// ");
    let gap = if comment.is_empty() { "" } else { "\n" };
    format!(
        "\n{comment}{gap}{} {{\n{}}}\n",
        head(unit, suffix),
        prefixed("\t", lines)
    )
}

struct GoCalls(u32);

impl Calls for GoCalls {
    const INDENT: &'static str = "\t";
    const FLAG: &'static str = "var flag uint32";

    fn local(&self, name: &str, len: usize) -> String {
        format!("var {name} [{len}]uint{}", self.0)
    }

    fn repeat(&self, count: u32) -> String {
        format!("for i := 0; i < {count}; i++ {{")
    }

    fn call(&self, kernel: &Kernel, arguments: &[Passed], sets_flag: bool) -> String {
        let arguments = arguments
            .iter()
            .map(|Passed { argument, name }| match argument {
                Argument::Flag => "uint64(flag)".to_owned(),
                Argument::Local(_) => format!("&{name}"),
                Argument::Parameter(_) => name.clone(),
            });
        let assignment = if sets_flag { "flag = " } else { "" };
        format!(
            "{assignment}{}({})",
            symbol(&kernel.name),
            arguments.format(", ")
        )
    }
}

fn formula(unit: &Unit) -> String {
    let name = upper_camel_case(unit.name);
    let spelled = unit.parameters().map(|(name, passing)| match passing {
        Passing::Scalar(_) => (format!("{name} uint64"), name),
        _ => (format!("{name} *Element"), format!("&{name}.limbs")),
    });
    let (parameters, arguments): (Vec<_>, Vec<_>) = spelled.unzip();
    let (parameters, arguments) = (parameters.join(", "), arguments.join(", "));
    format!(
        "\n// {name} is a fused formula. Its outputs come first.\n\
         func {name}({parameters}) {{\n\tfe{name}({arguments})\n}}\n"
    )
}

fn check(check: &Check) -> Vec<String> {
    let Check {
        unit,
        inputs,
        outputs,
    } = check;
    let (name, count) = (upper_camel_case(unit.name), outputs.len() + inputs.len());
    let load = |(column, i)| format!("\tx[{i}].FromBytes(&column[{column}])");
    let expect = |(i, column)| format!("\texpect(&x[{i}], {column}, \"{name}\")");
    let mut lines = vec!["{".to_owned(), format!("\tvar x [{count}]Element")];
    lines.extend(check.elements().map(load));
    lines.push(format!(
        "\t{name}({})",
        (0..outputs.len())
            .map(|i| format!("&x[{i}]"))
            .chain(check.arguments(|_, i| format!("&x[{i}]")))
            .join(", ")
    ));
    lines.extend(
        outputs
            .clone()
            .enumerate()
            .map(expect)
            .chain(["}".to_owned()]),
    );
    lines
}

fn fallback(unit: &Unit) -> String {
    let arguments = unit.parameters().map(|(name, _)| name).join(", ");
    let keyword = unit.signature.returns.map_or("", |_| "return ");
    format!(
        "\n{} {{\n\t{keyword}{}_generic({arguments})\n}}\n",
        head(unit, ""),
        symbol(unit.name)
    )
}

/// The suffix of each routine's stub. Code that needs no choice takes the function's own name.
fn stubs<'a>(unit: &Unit<'a>) -> Vec<(&'static str, &'a Routine)> {
    let baseline = if unit.assembly.adx.is_some() {
        "_baseline"
    } else {
        ""
    };
    let adx = unit.assembly.adx.iter().map(|routine| ("_adx", routine));
    adx.chain(
        unit.assembly
            .baseline
            .iter()
            .map(|routine| (baseline, routine)),
    )
    .collect()
}

fn declarations(unit: &Unit) -> String {
    let suffixes = stubs(unit)
        .into_iter()
        .map(|(suffix, _)| suffix)
        .chain([""])
        .unique();
    suffixes
        .map(|suffix| format!("\n//go:noescape\n{}\n", head(unit, suffix)))
        .collect()
}

fn argument_bytes(unit: &Unit) -> usize {
    8 * unit.signature.parameters.len() + unit.signature.returns.map_or(0, |_| 4)
}

fn assembly(unit: &Unit) -> Result<String, Unprintable> {
    let name = symbol(unit.name);
    let mut text = String::new();
    if unit.assembly.adx.is_some() {
        let other = if unit.assembly.baseline.is_some() {
            "baseline"
        } else {
            "generic"
        };
        text += &format!(
            "\nTEXT ·{name}(SB), NOSPLIT|NOFRAME, $0-{}\n\tCMPB ·hasADX(SB), $0\n\tJEQ 2(PC)\n\
             \tJMP ·{name}_adx(SB)\n\tJMP ·{name}_{other}(SB)\n",
            argument_bytes(unit)
        );
    }
    for (suffix, routine) in stubs(unit) {
        let listing = Listing::of(routine, Syntax::Att, "")?;
        let stack = listing
            .lines
            .iter()
            .map(|line| stack_use(&line.instruction))
            .sum();
        let name = format!("{name}{suffix}");
        text += &stub(unit, &name, stack);
        text += &bytes(&name, routine, &listing);
    }
    Ok(text)
}

/// How far an instruction lowers the stack pointer. No routine recurses or loops over a push, so
/// the sum over all instructions bounds the depth.
fn stack_use(instruction: &Instruction) -> usize {
    let on_pointer = instruction.op0_register() == Register::RSP;
    let immediate = || instruction.try_immediate(1).map_or(0, |value| value as i64);
    let growth = match instruction.mnemonic() {
        Mnemonic::Sub if on_pointer => immediate(),
        Mnemonic::Add if on_pointer => -immediate(),
        Mnemonic::Lea if on_pointer => -(instruction.memory_displacement64() as i64),
        _ => -i64::from(instruction.stack_pointer_increment()),
    };
    growth.max(0) as usize
}

/// Go aligns its stack to 8 bytes and the routine expects 16, so there is a call for each case.
fn stub(unit: &Unit, name: &str, stack: usize) -> String {
    const RETURN_ADDRESS_AND_RED_ZONE: usize = 8 + 128;
    /// The linker checks that a chain of frames without a stack check stays within 800 bytes.
    const LARGEST_UNCHECKED_FRAME: usize = 320;
    let below = (stack + RETURN_ADDRESS_AND_RED_ZONE).next_multiple_of(16);
    let frame = below
        + 8
        + 8 * unit
            .signature
            .parameters
            .len()
            .saturating_sub(REGISTERS.len());
    let flags = if frame <= LARGEST_UNCHECKED_FRAME {
        "NOSPLIT"
    } else {
        "0"
    };
    let [aligned, unaligned] = [below, below + 8].map(|below| call(unit, name, below));
    format!(
        "\nTEXT ·{name}(SB), {flags}, ${frame}-{}\n\tTESTQ $8, SP\n\tJNE unaligned\n{aligned}unaligned:\n{unaligned}",
        argument_bytes(unit)
    )
}

/// Calls a routine with this much of the frame below it, and returns.
fn call(unit: &Unit, name: &str, below: usize) -> String {
    let mut lines = Vec::new();
    for (index, (parameter, _)) in unit.parameters().enumerate() {
        let argument = format!("{parameter}+{}(FP)", 8 * index);
        lines.push(match index.checked_sub(REGISTERS.len()) {
            None => format!("MOVQ {argument}, {}", REGISTERS[index]),
            Some(slot) => format!("MOVQ {argument}, AX; MOVQ AX, {}(SP)", below + 8 * slot),
        });
    }
    lines.extend([
        format!("ADJSP $-{below}"),
        format!("CALL {name}_code<>(SB)"),
        format!("ADJSP ${below}"),
    ]);
    let result = 8 * unit.signature.parameters.len();
    lines.extend(
        unit.signature
            .returns
            .map(|_| format!("MOVL AX, ret+{result}(FP)")),
    );
    prefixed("\t", lines) + "\tRET\n"
}

fn bytes(name: &str, routine: &Routine, listing: &Listing) -> String {
    let block = routine.to_block();
    let spell = |bytes: &[u8]| {
        bytes
            .iter()
            .map(|byte| format!("BYTE ${byte:#04x}"))
            .join("; ")
    };
    let mut lines = Vec::new();
    for line in &listing.lines {
        let range = line.instruction.ip() as usize..line.instruction.next_ip() as usize;
        lines.push(format!("{} // {}", spell(&block[range]), line.text));
    }
    if !routine.constants.is_empty() {
        lines.extend(
            block[routine.code.len()..routine.constants_offset()]
                .chunks(8)
                .map(spell),
        );
        lines.extend(
            routine
                .constants
                .iter()
                .map(|word| format!("QUAD ${word:#018x}")),
        );
    }
    format!(
        "\nTEXT {name}_code<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0\n{}",
        prefixed("\t", lines)
    )
}
