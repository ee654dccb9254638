//! The Java package.
//!
//! A method may hold 64 KiB of bytecode, and HotSpot compiles none above 8,000 bytes. Long functions
//! are therefore cut into parts, which hand their values on through an array.

use std::collections::BTreeMap;

use ir::driver::{Driver, Kernel};
use ir::{Access, Passing, Program};
use itertools::Itertools;

use crate::answers::Check;
use crate::body::{Body, Dialect, Target, operator};
use crate::calls::{self, Calls, Passed};
use crate::library::{Code, Unit};
use crate::lower::{Features, Form, Pair, Value};
use crate::names::JAVA;
use crate::text::{camel_case, prefixed};
use crate::{File, Library, answers};

/// The most steps or calls in one method.
const PART: usize = 200;

/// Java's spellings. Its signed integers stand for unsigned words.
pub struct Java;

impl Java {
    /// The type of this width.
    pub fn word(bits: u32) -> &'static str {
        match bits {
            8 => "byte",
            32 => "int",
            _ => "long",
        }
    }
}

impl Dialect for Java {
    fn features(&self) -> Features {
        Features {
            widest: 64,
            barriers: false,
        }
    }

    fn constant(&self, value: u64, bits: u32) -> String {
        match bits {
            8 => format!("(byte) {value:#x}"),
            32 => format!("{value:#x}"),
            _ => format!("{value:#x}L"),
        }
    }

    fn convert(&self, value: &str, from: u32, to: u32) -> String {
        match from < to {
            true => format!("({value} & {})", self.constant((1 << from) - 1, to)),
            false => format!("(({}) {value})", Java::word(to)),
        }
    }

    fn expression(&self, form: Form, w: u32, [a, b, c]: [&str; 3]) -> String {
        match form {
            Form::Copy | Form::Hide => a.to_owned(),
            Form::Add | Form::WideAdd => format!("{a} + {b}"),
            Form::Sub => format!("{a} - {b}"),
            Form::Mul => format!("{a} * {b}"),
            Form::Bitwise(op) => format!("{a} {} {b}", operator(op)),
            Form::Shl(k) => format!("{a} << {k}"),
            Form::Shr(k) => format!("{a} >>> {k}"),
            Form::Sar(k) => format!("{a} >> {k}"),
            Form::NonZero => format!("({a} | -{a}) >>> {}", w - 1),
            Form::Select => format!("{c} ^ ({a} & ({b} ^ {c}))"),
            Form::WideMul => format!("({a} & 0xffffffffL) * ({b} & 0xffffffffL)"),
            Form::WideMulSigned => format!("(long) {a} * {b}"),
            Form::WideJoin => format!("({a} & 0xffffffffL) | ((long) {b} << 32)"),
            Form::WideShr(0) => format!("(int) {a}"),
            Form::WideShr(k) => format!("(int) ({a} >>> {k})"),
        }
    }

    fn define(&self, name: &str, bits: u32, expression: &str) -> String {
        format!("{} {name} = {expression};", Java::word(bits))
    }

    fn define_pair(&self, pair: Pair, w: u32, to: [Target; 2], [a, b, c]: [&str; 3]) -> String {
        let (low, top) = (to[0].name, w - 1);
        let signed_high = format!("Math.multiplyHigh({a}, {b})");
        let [first, second] = match pair {
            Pair::Add => [
                format!("{a} + {b} + {c}"),
                format!("(({a} & {b}) | (({a} | {b}) & ~{low})) >>> {top}"),
            ],
            Pair::Sub => [
                format!("{a} - {b} - {c}"),
                format!("((~{a} & {b}) | ((~{a} | {b}) & {low})) >>> {top}"),
            ],
            Pair::Mul => [
                format!("{a} * {b}"),
                format!("{signed_high} + (({a} >> 63) & {b}) + (({b} >> 63) & {a})"),
            ],
            Pair::MulSigned => [format!("{a} * {b}"), signed_high],
        };
        format!(
            "{} {low} = {first}, {} = {second};",
            Java::word(w),
            to[1].name
        )
    }
}

/// The Maven project, in the folder `java`.
pub fn files(library: &Library) -> Vec<File> {
    let word = Java::word(library.representation.word_bits);
    let methods = library
        .units()
        .iter()
        .map(|unit| methods(unit, word))
        .join("");
    let values = [
        ("type", word),
        ("methods", &prefixed("    ", methods.lines())),
        (
            "formulas",
            &prefixed(
                "    ",
                library.formulas().iter().map(formula).join("").lines(),
            ),
        ),
        (
            "checks",
            &prefixed("        ", answers::checks(library).iter().flat_map(check)),
        ),
        ("answers", &answers::rows(library, "        ")),
    ];
    let file = |path: String, template| {
        File::new(
            format!("java/{path}"),
            library.fill(template, " * ", &values),
        )
    };
    let source = |tree, class| format!("src/{tree}/java/{}/{class}.java", library.name);
    vec![
        file(
            "pom.xml".to_owned(),
            include_str!("../templates/java/pom.xml"),
        ),
        file(
            source("main", "Fe"),
            include_str!("../templates/java/Fe.java"),
        ),
        file(
            source("main", "Limbs"),
            include_str!("../templates/java/Limbs.java"),
        ),
        file(
            source("test", "FeTest"),
            include_str!("../templates/java/FeTest.java"),
        ),
    ]
}

fn method(head: &str, lines: impl IntoIterator<Item = String>) -> String {
    format!("\n{head} {{\n{}}}\n", prefixed("    ", lines))
}

/// The declarations of a function's parameters, and their names.
fn parameters(unit: &Unit) -> (String, String) {
    let declarations = unit.parameters().map(|(name, passing)| match *passing {
        Passing::Array { cell_bits, .. } => format!("{}[] {name}", Java::word(cell_bits)),
        _ => format!("long {name}"),
    });
    (
        declarations.collect_vec().join(", "),
        unit.parameters().map(|(name, _)| name).join(", "),
    )
}

fn methods(unit: &Unit, word: &'static str) -> String {
    let (lines, parts) = match unit.code {
        Code::Program(program) => program_parts(unit, program),
        Code::Driver(driver) => driver_parts(unit, driver, word),
    };
    let access = if unit.promise.is_some() {
        "public"
    } else {
        "private"
    };
    let result = unit.signature.returns.map_or("void", |_| "int");
    let (comment, name) = (unit.comment("// "), JAVA.function(unit.name));
    let head = format!(
        "{comment}{access} static {result} {name}({})",
        parameters(unit).0
    );
    method(&head, lines) + &parts
}

/// The lines of a function's own method, and the methods that it calls.
fn program_parts(unit: &Unit, program: &Program) -> (Vec<String>, String) {
    let cell = |place| unit.cell(place);
    let body = Body::new(&Java, program, unit.signature, &cell);
    let steps = body.steps.live().collect_vec();
    let returned = body.returned().map(|value| format!("return {value};"));
    if steps.len() <= PART {
        return (
            body.lines().into_iter().chain(returned).collect(),
            String::new(),
        );
    }
    let step_of = |value: &Value| match *value {
        Value::First(step) | Value::Second(step) => Some(step),
        _ => None,
    };
    let parts = steps.chunks(PART).collect_vec();
    let earlier = |values: Vec<Value>, start: usize| {
        let is_earlier = |value: &Value| step_of(value).is_some_and(|step| step < start);
        values.into_iter().filter(is_earlier).unique().collect_vec()
    };
    let operands = |part: &[(usize, &crate::lower::Step)]| {
        part.iter()
            .flat_map(|(_, step)| step.operands.clone())
            .collect()
    };
    let needs = parts
        .iter()
        .map(|part| earlier(operands(part), part[0].0))
        .collect_vec();
    let outputs = earlier(body.steps.outputs.clone(), usize::MAX);
    let slots: BTreeMap<Value, usize> = needs
        .iter()
        .flatten()
        .chain(&outputs)
        .copied()
        .unique()
        .zip(0..)
        .collect();
    let load = |value: &Value| {
        let cast = if body.width(*value) == 64 {
            ""
        } else {
            "(int) "
        };
        Java.define(
            &body.name(*value),
            body.width(*value),
            &format!("{cast}kept[{}]", slots[value]),
        )
    };
    let (name, (declarations, arguments)) = (JAVA.function(unit.name), parameters(unit));
    let mut lines = vec![format!("long[] kept = new long[{}];", slots.len())];
    let mut methods = String::new();
    for (number, (part, needs)) in parts.iter().zip(&needs).enumerate() {
        let results = part
            .iter()
            .flat_map(|&(index, _)| [Value::First(index), Value::Second(index)]);
        let stores = results.filter_map(|value| {
            Some(format!(
                "kept[{}] = {};",
                slots.get(&value)?,
                body.name(value)
            ))
        });
        let steps = part.iter().map(|&(index, step)| body.step(index, step));
        let head = format!("private static void {name}_{number}({declarations}, long[] kept)");
        methods += &method(&head, needs.iter().map(load).chain(steps).chain(stores));
        lines.push(format!("{name}_{number}({arguments}, kept);"));
    }
    lines.extend(
        outputs
            .iter()
            .map(load)
            .chain(body.stores())
            .chain(returned),
    );
    (lines, methods)
}

fn driver_parts(unit: &Unit, driver: &Driver, word: &'static str) -> (Vec<String>, String) {
    let calls = JavaCalls(word);
    let (name, (declarations, arguments)) = (JAVA.function(unit.name), parameters(unit));
    let locals = driver.locals.iter().enumerate();
    let mut lines = vec![format!(
        "{word}[][] t = new {word}[{}][];",
        driver.locals.len()
    )];
    lines.extend(locals.map(|(index, &len)| calls.local(&calls.local_name(index), len)));
    lines.push(JavaCalls::FLAG.to_owned());
    let mut methods = String::new();
    for (number, part) in calls::blocks(&calls, driver).chunks(PART).enumerate() {
        let head =
            format!("private static int {name}_{number}({declarations}, {word}[][] t, int flag)");
        methods += &method(
            &head,
            part.concat().into_iter().chain(["return flag;".to_owned()]),
        );
        lines.push(format!("flag = {name}_{number}({arguments}, t, flag);"));
    }
    lines.extend(driver.signature.returns.map(|_| "return flag;".to_owned()));
    (lines, methods)
}

struct JavaCalls(&'static str);

impl Calls for JavaCalls {
    const INDENT: &'static str = "    ";
    const FLAG: &'static str = "int flag = 0;";

    fn local_name(&self, index: usize) -> String {
        format!("t[{index}]")
    }

    fn local(&self, name: &str, len: usize) -> String {
        format!("{name} = new {}[{len}];", self.0)
    }

    fn repeat(&self, count: u32) -> String {
        format!("for (int i = 0; i < {count}; i++) {{")
    }

    fn call(&self, kernel: &Kernel, arguments: &[Passed], sets_flag: bool) -> String {
        let arguments = arguments.iter().map(|passed| match passed.argument {
            ir::driver::Argument::Flag => Java.convert("flag", 32, 64),
            _ => passed.name.clone(),
        });
        let assignment = if sets_flag { "flag = " } else { "" };
        format!(
            "{assignment}{}({});",
            camel_case(&kernel.name),
            arguments.format(", ")
        )
    }
}

fn formula(unit: &Unit) -> String {
    let is_output = |passing: &Passing| {
        matches!(
            passing,
            Passing::Array {
                access: Access::Write,
                ..
            }
        )
    };
    let (outputs, inputs): (Vec<_>, Vec<_>) = unit.parameters().partition(|(_, p)| is_output(p));
    let results = outputs.iter().map(|(name, _)| name).join(", ");
    let declarations = inputs
        .iter()
        .map(|(name, passing)| match passing {
            Passing::Scalar(_) => format!("long {name}"),
            _ => format!("Fe {name}"),
        })
        .join(", ");
    let arguments = unit
        .parameters()
        .map(|(name, passing)| match passing {
            Passing::Scalar(_) => name,
            _ => format!("{name}.limbs"),
        })
        .join(", ");
    let name = JAVA.function(unit.name);
    let head = format!(
        "/** A fused formula. It returns {results}. */\npublic static Fe[] {name}({declarations})"
    );
    let locals = outputs
        .iter()
        .map(|(name, _)| format!("Fe {name} = new Fe();"));
    method(
        &head,
        locals.chain([
            format!("Limbs.{name}({arguments});"),
            format!("return new Fe[] {{{results}}};"),
        ]),
    )
}

fn check(check: &Check) -> Vec<String> {
    let Check { unit, outputs, .. } = check;
    let name = JAVA.function(unit.name);
    let arguments = check
        .arguments(|column, _| format!("Fe.fromBytes(column[{column}])"))
        .join(", ");
    let expect =
        |(i, column)| format!("expect(Fe.{name}({arguments})[{i}], {column}, \"{name}\");");
    outputs.clone().enumerate().map(expect).collect()
}
