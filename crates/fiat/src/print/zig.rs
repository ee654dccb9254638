//! Zig, which takes its inputs by value.

use emit::text::{comment, prefixed};
use emit::zig::Zig;
use itertools::Itertools;

use super::{Cells, Context, Integer, Parameter, parameters, pointed};
use crate::{Function, Type};

struct Printer<'a>(&'a Context<'a>);

fn integer(Integer { signed, bits }: Integer) -> String {
    format!("{}{bits}", if signed { 'i' } else { 'u' })
}

impl Printer<'_> {
    fn spelled_out(&self, of: &Type) -> String {
        let length = if of.is_array {
            format!("[{}]", of.max.len())
        } else {
            String::new()
        };
        length + &integer(self.0.integer(of))
    }

    fn function(&self, function: &Function) -> String {
        let parameter = |Parameter {
                             name,
                             of,
                             is_output,
                         }| {
            let spelled = self.0.typedef(of).unwrap_or_else(|| self.spelled_out(of));
            format!("{name}: {}{spelled}", if is_output { "*" } else { "" })
        };
        let visibility = if self.0.is_private(function) {
            ""
        } else {
            "pub "
        };
        let inline = if self.0.is_inline(function) {
            "inline "
        } else {
            ""
        };
        let (doc, name) = (
            comment("/// ", &self.0.comment(function)),
            self.0.function_name(function),
        );
        let (parameters, body) = (
            parameters(function).map(parameter).join(", "),
            self.0.body(function, &Zig, self),
        );
        format!(
            "\n{doc}{visibility}{inline}fn {name}({parameters}) void {{\n{}}}\n",
            prefixed("    ", body)
        )
    }
}

impl Cells for Printer<'_> {
    fn cell(&self, parameter: &Parameter, index: usize) -> String {
        match parameter.is_output && !parameter.of.is_array {
            true => format!("{}.*", parameter.name),
            false => pointed(parameter, index),
        }
    }

    /// `@intCast` would branch in safe builds.
    fn cast(&self, value: &str, from: Integer, to: Integer) -> String {
        let unsigned = |bits| Integer {
            signed: false,
            bits,
        };
        let reinterpret = |value: String, as_type: Integer, needed| match needed {
            true => format!("@as({}, @bitCast({value}))", integer(as_type)),
            false => value,
        };
        let value = reinterpret(value.to_owned(), unsigned(from.bits), from.signed);
        reinterpret(
            emit::body::Dialect::convert(&Zig, &value, from.bits, to.bits),
            to,
            to.signed,
        )
    }

    fn ignore(&self, name: &str) -> Option<String> {
        Some(format!("_ = {name};"))
    }
}

pub fn file(context: &Context) -> String {
    let printer = Printer(context);
    let mut text = format!("{}\n{}", comment("// ", &context.header()), Zig::HELPERS);
    for (name, of, doc) in context.typedefs() {
        text += &format!(
            "\n{}pub const {name} = {};\n",
            comment("/// ", &doc),
            printer.spelled_out(of)
        );
    }
    text + &context
        .module
        .functions
        .iter()
        .map(|f| printer.function(f))
        .join("")
}
