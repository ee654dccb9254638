//! Rust. Every function is `const`, and there is no `unsafe`.

use emit::rust::Rust;
use emit::text::{comment, fill, prefixed};
use itertools::Itertools;

use super::{Cells, Context, Integer, Parameter, parameters, pointed};
use crate::Function;

struct Printer<'a>(&'a Context<'a>);

impl Printer<'_> {
    fn integer(&self, Integer { signed, bits }: Integer) -> String {
        match bits {
            1 => self.0.type_name("u1", true),
            _ => format!("{}{bits}", if signed { 'i' } else { 'u' }),
        }
    }

    fn parameter(
        &self,
        Parameter {
            name,
            of,
            is_output,
        }: Parameter,
    ) -> String {
        let integer = self.integer(self.0.integer(of));
        let borrow = if is_output { "&mut " } else { "&" };
        match (self.0.typedef(of), of.is_array || is_output) {
            (Some(typedef), _) => format!("{name}: {borrow}{typedef}"),
            _ if of.is_array => format!("{name}: {borrow}[{integer}; {}]", of.max.len()),
            (None, true) => format!("{name}: {borrow}{integer}"),
            (None, false) => format!("{name}: {integer}"),
        }
    }

    fn function(&self, function: &Function) -> String {
        let inline = if self.0.is_inline(function) {
            "#[inline]\n"
        } else {
            ""
        };
        let visibility = if self.0.is_private(function) {
            "#[allow(dead_code)]\n"
        } else {
            "pub "
        };
        let parameters = parameters(function).map(|p| self.parameter(p)).join(", ");
        let (doc, name) = (
            doc("/// ", &self.0.comment(function)),
            self.0.function_name(function),
        );
        let body = prefixed("    ", self.0.body(function, &Rust, self));
        format!("\n{doc}{inline}{visibility}const fn {name}({parameters}) {{\n{body}}}\n")
    }
}

/// Rustdoc would read indices as links and indented lines as tests, so the text is fenced.
fn doc(prefix: &str, text: &str) -> String {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    comment(
        prefix,
        &format!("{first}\n\n```text\n{}\n```", rest.trim_start()),
    )
}

impl Cells for Printer<'_> {
    fn cell(&self, parameter: &Parameter, index: usize) -> String {
        match self.0.typedef(parameter.of) {
            Some(_) => format!("{}.0[{index}]", parameter.name),
            None => pointed(parameter, index),
        }
    }

    fn cast(&self, value: &str, _from: Integer, to: Integer) -> String {
        format!("({value} as {})", self.integer(to))
    }

    fn ignore(&self, name: &str) -> Option<String> {
        Some(format!("let _ = {name};"))
    }
}

pub fn file(context: &Context) -> String {
    let printer = Printer(context);
    let mut helpers = Rust::CONST_HELPERS.to_owned();
    if context.arguments.code.use_value_barrier {
        helpers += "\n#[allow(unused_imports)]\npub use core::hint::{black_box as hide32, black_box as hide64};\n";
    }
    let names = ["u1", "i1", "u2", "i2"].map(|name| (name, context.type_name(name, true)));
    let (header, helpers) = (
        doc("//! ", &context.header()),
        prefixed("    ", helpers.lines()),
    );
    let values = names
        .iter()
        .map(|(key, name)| (*key, name.as_str()))
        .chain([("header", &*header), ("helpers", &*helpers)]);
    let mut text = fill(
        include_str!("../../templates/head.rs"),
        &values.collect_vec(),
    );
    for (name, of, comment) in context.typedefs() {
        let (cell, len) = (
            printer.integer(context.integer(of)),
            of.max.len().to_string(),
        );
        let values = [
            ("comment", &*doc("/// ", &comment)),
            ("name", &name),
            ("cell", &cell),
            ("len", &len),
        ];
        text += &fill(include_str!("../../templates/element.rs"), &values);
    }
    text + &context
        .module
        .functions
        .iter()
        .map(|f| printer.function(f))
        .join("")
}
