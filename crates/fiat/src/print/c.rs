//! C.

use emit::c::C;
use emit::text::{block_comment, prefixed};
use itertools::Itertools;

use super::{Cells, Context, Integer, Parameter, parameters, pointed};
use crate::Function;

struct Printer<'a>(&'a Context<'a>);

impl Printer<'_> {
    fn integer(&self, Integer { signed, bits }: Integer) -> String {
        match bits {
            1 => self.0.type_name("uint1", true),
            _ => format!("{}int{bits}_t", if signed { "" } else { "u" }),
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
        let (qualifier, integer) = (
            if is_output { "" } else { "const " },
            self.integer(self.0.integer(of)),
        );
        match (self.0.typedef(of), of.is_array) {
            (Some(typedef), _) => format!("{qualifier}{typedef} {name}"),
            (None, true) => format!("{qualifier}{integer} {name}[{}]", of.max.len()),
            (None, false) => format!("{integer}{} {name}", if is_output { "*" } else { "" }),
        }
    }

    fn function(&self, function: &Function, dialect: &C) -> String {
        let upper = dialect.prefix.to_uppercase();
        // Plain `inline` would give the linker no definition.
        let linkage = match (self.0.is_private(function), self.0.is_inline(function)) {
            (true, true) => format!("static {upper}_FIAT_UNUSED {upper}_FIAT_INLINE "),
            (true, false) => format!("static {upper}_FIAT_UNUSED "),
            (false, true) => format!("extern {upper}_FIAT_INLINE "),
            (false, false) => String::new(),
        };
        let parameters = parameters(function).map(|p| self.parameter(p)).join(", ");
        let (comment, name) = (
            block_comment(&self.0.comment(function)),
            self.0.function_name(function),
        );
        let body = prefixed("  ", self.0.body(function, dialect, self));
        format!("\n{comment}{linkage}void {name}({parameters}) {{\n{body}}}\n")
    }
}

impl Cells for Printer<'_> {
    fn cell(&self, parameter: &Parameter, index: usize) -> String {
        pointed(parameter, index)
    }

    fn cast(&self, value: &str, _from: Integer, to: Integer) -> String {
        format!("({}){value}", self.integer(to))
    }

    fn ignore(&self, name: &str) -> Option<String> {
        Some(format!("(void){name};"))
    }
}

pub fn file(context: &Context) -> String {
    let (printer, arguments) = (Printer(context), context.arguments);
    let prefix = format!("fiat_{}", arguments.name)
        .trim_end_matches('_')
        .to_owned();
    let (dialect, upper) = (C { prefix: &prefix }, prefix.to_uppercase());
    let narrow = if arguments.code.no_wide_int {
        format!("#define {upper}_NO_INT128\n")
    } else {
        String::new()
    };
    let values = [
        ("header", &*block_comment(&context.header())),
        ("NAME", &upper),
        ("uint1", &context.type_name("uint1", true)),
        ("int1", &context.type_name("int1", true)),
        ("helpers", &(narrow + &dialect.helpers(arguments.word_bits))),
    ];
    let mut text = emit::text::fill(include_str!("../../templates/head.c"), &values);
    for (name, of, comment) in context.typedefs() {
        let integer = printer.integer(context.integer(of));
        text += &format!(
            "\n{}typedef {integer} {name}[{}];\n",
            block_comment(&comment),
            of.max.len()
        );
    }
    text + &context
        .module
        .functions
        .iter()
        .map(|f| printer.function(f, &dialect))
        .join("")
}
