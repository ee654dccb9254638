//! Java, which has no named array types, and returns scalars in boxes.

use emit::body::Dialect;
use emit::java::Java;
use emit::text::{block_comment, fill, prefixed};
use itertools::Itertools;

use super::{Cells, Context, Integer, Parameter, parameters, pointed};
use crate::{Error, Function};

struct Printer<'a>(&'a Context<'a>);

/// The primitive type, and its box.
fn integer(Integer { bits, .. }: Integer) -> (&'static str, &'static str) {
    match bits {
        1 | 8 => ("byte", "Byte"),
        16 => ("short", "Short"),
        32 => ("int", "Integer"),
        _ => ("long", "Long"),
    }
}

impl Printer<'_> {
    fn parameter(
        &self,
        Parameter {
            name,
            of,
            is_output,
        }: Parameter,
    ) -> String {
        let (primitive, boxed) = integer(self.0.integer(of));
        match (of.is_array, is_output) {
            (true, true) => format!("{primitive}[] {name}"),
            (true, false) => format!("final {primitive}[] {name}"),
            (false, true) => format!("Box<{boxed}> {name}"),
            (false, false) => format!("{primitive} {name}"),
        }
    }

    fn function(&self, function: &Function) -> String {
        let access = if self.0.is_private(function) {
            ""
        } else {
            "public "
        };
        let parameters = parameters(function).map(|p| self.parameter(p)).join(", ");
        let (comment, name) = (
            block_comment(&self.0.comment(function)),
            self.0.function_name(function),
        );
        let body = prefixed("  ", self.0.body(function, &Java, self));
        format!("\n{comment}{access}static void {name}({parameters}) {{\n{body}}}\n")
    }
}

impl Cells for Printer<'_> {
    fn cell(&self, parameter: &Parameter, index: usize) -> String {
        pointed(parameter, index)
    }

    fn cast(&self, value: &str, from: Integer, to: Integer) -> String {
        match from.bits.cmp(&to.bits) {
            std::cmp::Ordering::Less => Java.convert(value, from.bits, to.bits),
            std::cmp::Ordering::Equal => value.to_owned(),
            std::cmp::Ordering::Greater => format!("(({}) {value})", integer(to).0),
        }
    }

    fn store(&self, parameter: &Parameter, index: usize, value: &str) -> String {
        match parameter.of.is_array {
            true => format!("{} = {value};", self.cell(parameter, index)),
            false => format!("{}.set({value});", parameter.name),
        }
    }
}

pub fn file(context: &Context) -> Result<String, Error> {
    let (printer, names) = (Printer(context), &context.arguments.names);
    let values = [
        ("header", &*block_comment(&context.header())),
        ("package", &context.package()?),
        (
            "class",
            &context.container("class-name", &names.class_name, names.class_case)?,
        ),
        (
            "methods",
            &context
                .module
                .functions
                .iter()
                .map(|f| printer.function(f))
                .join(""),
        ),
    ];
    Ok(fill(include_str!("../../templates/Class.java"), &values))
}
