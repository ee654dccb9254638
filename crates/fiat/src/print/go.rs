//! Go, where a name's case decides whether it is public.

use emit::go::Go;
use emit::text::{comment, prefixed};
use itertools::Itertools;

use super::{Cells, Context, Integer, Parameter, parameters, pointed};
use crate::{Error, Function};

struct Printer<'a>(&'a Context<'a>);

impl Printer<'_> {
    fn integer(&self, Integer { signed, bits }: Integer) -> String {
        match bits {
            1 => self.0.type_name("uint1", true),
            _ => format!("{}int{bits}", if signed { "" } else { "u" }),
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
        match (self.0.typedef(of), of.is_array) {
            (Some(typedef), _) => format!("{name} *{typedef}"),
            (None, true) => format!("{name} *[{}]{integer}", of.max.len()),
            (None, false) => format!("{name} {}{integer}", if is_output { "*" } else { "" }),
        }
    }

    fn function(&self, function: &Function) -> String {
        let parameters = parameters(function).map(|p| self.parameter(p)).join(", ");
        let text = self.0.comment(function);
        let (summary, contract) = text.rsplit_once("\n\n").unwrap_or((&text, ""));
        let doc = comment("// ", &format!("{summary}\n\n")) + &comment("//\t", contract);
        let body = prefixed("\t", self.0.body(function, &Go, self));
        format!(
            "\n{doc}func {}({parameters}) {{\n{body}}}\n",
            self.0.function_name(function)
        )
    }
}

impl Cells for Printer<'_> {
    fn cell(&self, parameter: &Parameter, index: usize) -> String {
        pointed(parameter, index)
    }

    fn cast(&self, value: &str, _from: Integer, to: Integer) -> String {
        format!("{}({value})", self.integer(to))
    }

    fn store(&self, parameter: &Parameter, index: usize, value: &str) -> String {
        format!("{} = {value}", self.cell(parameter, index))
    }
}

pub fn file(context: &Context) -> Result<String, Error> {
    let printer = Printer(context);
    let [uint1, int1] = ["uint1", "int1"].map(|name| context.type_name(name, true));
    let mut text = format!("\ntype {uint1} uint64\ntype {int1} int64\n");
    for (name, of, doc) in context.typedefs() {
        let integer = printer.integer(context.integer(of));
        text += &format!(
            "\n{}type {name} [{}]{integer}\n",
            comment("// ", &doc),
            of.max.len()
        );
    }
    text += &context
        .module
        .functions
        .iter()
        .map(|f| printer.function(f))
        .join("");
    let uses_bits = text
        .lines()
        .any(|line| line.starts_with('\t') && line.contains(" bits."));
    let import = if uses_bits {
        "\nimport \"math/bits\"\n"
    } else {
        ""
    };
    let gap = if context.arguments.doc.doc_newline_before_package_declaration {
        "\n"
    } else {
        ""
    };
    Ok(format!(
        "{}{gap}package {}\n{import}{text}",
        comment("// ", &context.header()),
        context.package()?
    ))
}
