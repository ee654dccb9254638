//! The Zig package.

use ir::driver::{Argument, Kernel};
use ir::{Access, Passing};
use itertools::Itertools;

use crate::answers::Check;
use crate::body::{Body, Dialect, Target, operator};
use crate::calls::{self, Calls, Passed};
use crate::library::{Code, Unit};
use crate::lower::{Features, Form, Pair};
use crate::text::{camel_case, prefixed, upper_camel_case};
use crate::{File, Library, answers};

/// Zig's spellings. They call the helpers of [`Zig::HELPERS`].
pub struct Zig;

impl Zig {
    /// The helpers, for words of any size.
    pub const HELPERS: &str = include_str!("../templates/zig/words.zig");
}

impl Dialect for Zig {
    fn features(&self) -> Features {
        Features {
            widest: 128,
            barriers: true,
        }
    }

    fn constant(&self, value: u64, _bits: u32) -> String {
        format!("{value:#x}")
    }

    fn convert(&self, value: &str, from: u32, to: u32) -> String {
        match from < to {
            true => format!("@as(u{to}, {value})"),
            false => format!("@as(u{to}, @truncate({value}))"),
        }
    }

    fn expression(&self, form: Form, w: u32, [a, b, c]: [&str; 3]) -> String {
        let d = 2 * w;
        match form {
            Form::Copy => a.to_owned(),
            Form::Hide => format!("hide(u{w}, {a})"),
            Form::Add | Form::WideAdd => format!("{a} +% {b}"),
            Form::Sub => format!("{a} -% {b}"),
            Form::Mul => format!("{a} *% {b}"),
            Form::Bitwise(op) => format!("{a} {} {b}", operator(op)),
            Form::Shl(k) => format!("{a} << {k}"),
            Form::Shr(k) => format!("{a} >> {k}"),
            Form::Sar(k) => format!("@bitCast(@as(i{w}, @bitCast({a})) >> {k})"),
            Form::NonZero => format!("({a} | -%{a}) >> {}", w - 1),
            Form::Select => format!("{c} ^ ({a} & ({b} ^ {c}))"),
            Form::WideMul => format!("@as(u{d}, {a}) *% {b}"),
            Form::WideMulSigned => {
                format!("@bitCast(@as(i{d}, signed(i{w}, u{w}, {a})) *% signed(i{w}, u{w}, {b}))")
            }
            Form::WideJoin => format!("{a} | (@as(u{d}, {b}) << {w})"),
            Form::WideShr(0) => format!("@truncate({a})"),
            Form::WideShr(k) => format!("@truncate({a} >> {k})"),
        }
    }

    fn define(&self, name: &str, bits: u32, expression: &str) -> String {
        format!("const {name}: u{bits} = {expression};")
    }

    fn define_pair(&self, pair: Pair, w: u32, to: [Target; 2], [a, b, c]: [&str; 3]) -> String {
        let helper = match pair {
            Pair::Add => "adc",
            Pair::Sub => "sbb",
            Pair::Mul | Pair::MulSigned => unreachable!("Zig has double words"),
        };
        let [low, high] = to.map(|t| {
            if t.used {
                format!("const {}", t.name)
            } else {
                "_".to_owned()
            }
        });
        format!("{low}, {high} = {helper}(u{w}, {a}, {b}, {c});")
    }
}

/// The package, in the folder `zig`.
pub fn files(library: &Library) -> Vec<File> {
    let functions = library
        .units()
        .iter()
        .map(|unit| function(library, unit))
        .join("");
    let values = [
        ("helpers", Zig::HELPERS),
        ("functions", &functions),
        ("formulas", &library.formulas().iter().map(formula).join("")),
        (
            "checks",
            &prefixed("        ", answers::checks(library).iter().flat_map(check)),
        ),
        ("answers", &answers::rows(library, "    ")),
    ];
    let templates = [
        ("build.zig", include_str!("../templates/zig/build.zig")),
        ("src/root.zig", include_str!("../templates/zig/root.zig")),
        ("src/limbs.zig", include_str!("../templates/zig/limbs.zig")),
        (
            "src/known_answers.zig",
            include_str!("../templates/zig/known_answers.zig"),
        ),
    ];
    let file = |(path, template)| {
        File::new(
            format!("zig/{path}"),
            library.fill(template, "//! ", &values),
        )
    };
    templates.map(file).into()
}

/// Zig lets no variable shadow a function, hence the prefix.
fn symbol(name: &str) -> String {
    format!("fe{}", upper_camel_case(name))
}

fn function(library: &Library, unit: &Unit) -> String {
    let (mut lines, returned) = match unit.code {
        Code::Driver(driver) => {
            let (lines, returned) =
                calls::body(&ZigCalls(library.representation.word_bits), driver);
            let unused = unit
                .unused_by(driver)
                .into_iter()
                .map(|name| format!("_ = {name};"));
            (unused.chain(lines).collect_vec(), returned)
        }
        Code::Program(program) => {
            let cell = |place| unit.cell(place);
            let body = Body::new(&Zig, program, unit.signature, &cell);
            let unused = body
                .unused_parameters()
                .into_iter()
                .map(|i| format!("_ = {};", unit.parameter(i)));
            (unused.chain(body.lines()).collect(), body.returned())
        }
    };
    lines.extend(returned.map(|value| format!("return {value};")));
    let parameters = unit.parameters().map(|(name, passing)| match *passing {
        Passing::Array {
            cell_bits,
            len,
            access: Access::Read,
        } => format!("{name}: *const [{len}]u{cell_bits}"),
        Passing::Array { cell_bits, len, .. } => format!("{name}: *[{len}]u{cell_bits}"),
        _ => format!("{name}: u64"),
    });
    let visibility = if unit.promise.is_some() { "pub " } else { "" };
    let result = unit.signature.returns.map_or("void", |_| "u32");
    let head = format!(
        "{visibility}fn {}({}) {result}",
        symbol(unit.name),
        parameters.format(", ")
    );
    format!(
        "\n{}{head} {{\n{}}}\n",
        unit.comment("/// "),
        prefixed("    ", lines)
    )
}

struct ZigCalls(u32);

impl Calls for ZigCalls {
    const INDENT: &'static str = "    ";
    const FLAG: &'static str = "var flag: u32 = 0;";

    fn local(&self, name: &str, len: usize) -> String {
        format!("var {name}: [{len}]u{} = @splat(0);", self.0)
    }

    fn repeat(&self, count: u32) -> String {
        format!("for (0..{count}) |_| {{")
    }

    fn call(&self, kernel: &Kernel, arguments: &[Passed], sets_flag: bool) -> String {
        let arguments = arguments
            .iter()
            .map(|Passed { argument, name }| match argument {
                Argument::Local(_) => format!("&{name}"),
                _ => name.clone(),
            });
        let assignment = kernel
            .signature
            .returns
            .map_or("", |_| if sets_flag { "flag = " } else { "_ = " });
        format!(
            "{assignment}{}({});",
            symbol(&kernel.name),
            arguments.format(", ")
        )
    }
}

fn formula(unit: &Unit) -> String {
    let parameters = unit.parameters().map(|(name, passing)| match passing {
        Passing::Array {
            access: Access::Read,
            ..
        } => format!("{name}: *const Fe"),
        Passing::Scalar(_) => format!("{name}: u64"),
        _ => format!("{name}: *Fe"),
    });
    let arguments = unit
        .parameters()
        .map(|(name, passing)| match passing {
            Passing::Scalar(_) => name,
            _ => format!("&{name}.limbs"),
        })
        .join(", ");
    format!(
        "\n/// A fused formula. Its outputs come first.\npub fn {}({}) void {{\n    raw.{}({arguments});\n}}\n",
        camel_case(unit.name),
        parameters.format(", "),
        symbol(unit.name)
    )
}

fn check(check: &Check) -> Vec<String> {
    let Check { unit, outputs, .. } = check;
    let results = (0..outputs.len()).map(|i| format!("&x[{i}]"));
    let operands = check.arguments(|column, _| format!("&Fe.fromBytes(column[{column}]).value"));
    let arguments = results.chain(operands).join(", ");
    let expect = |(i, column)| format!("    try expectEqual(column[{column}], x[{i}].toBytes());");
    let mut lines = vec![
        "{".to_owned(),
        format!("    var x: [{}]Fe = undefined;", outputs.len()),
    ];
    lines.push(format!(
        "    @import(\"root.zig\").{}({arguments});",
        camel_case(unit.name)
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
