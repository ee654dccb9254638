//! The source file, with Fiat's declarations around bodies that [`emit`] prints.
//!
//! A body works on unsigned words. Whatever type a parameter is declared with, its cells are
//! converted to words as they are read, and from words as they are stored.

mod c;
mod dialect;
mod go;
mod java;
mod json;
mod rust;
mod zig;

use emit::body::{Body, Dialect};
use ir::{Access, Passing, Place};
use itertools::Itertools;

use crate::numbers::ones;
use crate::{Arguments, Cell, Error, Function, Language, Module, Type, case};

pub fn file(module: &Module, arguments: &Arguments) -> Result<String, Error> {
    let context = Context { module, arguments };
    let mut types = module.functions.iter().flat_map(|function| &function.types);
    if types.any(|of| context.integer(of).bits > 64) {
        let message = "--only-signed: a full 64-bit word fits in no signed type\n  help: use 32-bit words, or name fewer functions";
        return Err(Error::Usage(message.into()));
    }
    let text = match arguments.lang {
        Language::C => c::file(&context),
        Language::Rust => rust::file(&context),
        Language::Go => go::file(&context)?,
        Language::Java => java::file(&context)?,
        Language::Zig => zig::file(&context),
        Language::Json => return Ok(json::file(&context)),
    };
    Ok(emit::text::prefixed("", &arguments.doc.doc_prepend_header_raw) + &text)
}

pub fn function_name(module: &Module, arguments: &Arguments, function: &Function) -> String {
    Context { module, arguments }.function_name(function)
}

/// The declared type of a cell. A width of 1 stands for the language's type of bits.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Integer {
    signed: bool,
    bits: u32,
}

/// A parameter of a function.
struct Parameter<'a> {
    name: &'a str,
    of: &'a Type,
    is_output: bool,
}

fn parameters(function: &Function) -> impl Iterator<Item = Parameter<'_>> {
    let parameters = function
        .contract
        .signature
        .parameters
        .iter()
        .zip(&function.types);
    parameters.map(|(parameter, of)| Parameter {
        name: &parameter.name,
        of,
        is_output: matches!(
            parameter.passing,
            Passing::Array {
                access: Access::Write,
                ..
            }
        ),
    })
}

/// How a language reaches the cells of parameters.
trait Cells {
    /// The expression for a cell.
    fn cell(&self, parameter: &Parameter, index: usize) -> String;
    /// A value of one integer type as another that holds it.
    fn cast(&self, value: &str, from: Integer, to: Integer) -> String;
    /// The statement that stores a value.
    fn store(&self, parameter: &Parameter, index: usize, value: &str) -> String {
        format!("{} = {value};", self.cell(parameter, index))
    }
    /// The statement that marks a parameter as unused, if the language wants one.
    fn ignore(&self, _name: &str) -> Option<String> {
        None
    }
}

struct Context<'a> {
    module: &'a Module,
    arguments: &'a Arguments,
}

impl Context<'_> {
    fn word(&self) -> Integer {
        Integer {
            signed: false,
            bits: self.arguments.word_bits,
        }
    }

    fn integer(&self, of: &Type) -> Integer {
        let (flags, word_bits) = (&self.arguments.code, self.arguments.word_bits);
        let bits = match of.cell {
            Cell::Word => word_bits,
            Cell::Byte if flags.widen_bytes => word_bits,
            Cell::Byte => 8,
            Cell::Carry(width) if flags.relax_primitive_carry_to_bitwidth.contains(&width) => {
                word_bits
            }
            _ if flags.widen_carry || flags.widen_carry_to_bytes && flags.widen_bytes => word_bits,
            _ if flags.widen_carry_to_bytes || flags.only_signed => 8,
            _ => 1,
        };
        let needs_sign_bit = flags.only_signed && of.max.iter().any(|&max| max > ones(bits - 1));
        Integer {
            signed: flags.only_signed,
            bits: bits << u32::from(needs_sign_bit),
        }
    }

    fn is_private(&self, function: &Function) -> bool {
        let flags = &self.arguments.code;
        flags.all_static || flags.internal_static && function.is_primitive
    }

    fn is_inline(&self, function: &Function) -> bool {
        let flags = &self.arguments.code;
        flags.inline || flags.inline_internal && function.is_primitive
    }

    fn prefixed(&self, name: &str) -> String {
        match self.arguments.prefix().as_str() {
            "" => name.to_owned(),
            prefix => format!("{prefix}_{name}"),
        }
    }

    fn function_name(&self, function: &Function) -> String {
        let names = &self.arguments.names;
        let case = if self.is_private(function) {
            names.private_function_case
        } else {
            names.public_function_case
        };
        case::apply(case, &self.prefixed(&function.name))
    }

    /// The name of an element type, or of an integer type that serves the primitives.
    fn type_name(&self, name: &str, is_primitive: bool) -> String {
        let (names, flags) = (&self.arguments.names, &self.arguments.code);
        let is_private = flags.all_static || flags.internal_static && is_primitive;
        case::apply(
            if is_private {
                names.private_type_case
            } else {
                names.public_type_case
            },
            &self.prefixed(name),
        )
    }

    fn typedef(&self, of: &Type) -> Option<String> {
        let name = of
            .name
            .filter(|_| !self.arguments.code.no_field_element_typedefs)?;
        Some(self.type_name(name, false))
    }

    /// The name, type and comment of each named type.
    fn typedefs(&self) -> impl Iterator<Item = (String, &Type, String)> {
        self.module.types.iter().filter_map(|(of, purpose)| {
            let (name, doc) = (self.typedef(of)?, &self.arguments.doc);
            let gap = if doc.doc_newline_in_typedef_bounds {
                "\n\n"
            } else {
                "\n"
            };
            let bounds = of
                .max
                .iter()
                .format_with(", ", |max, f| f(&format_args!("[0x0 ~> {max:#x}]")));
            let comment = format!(
                "{}{name} {purpose}{gap}Bounds: [{bounds}]",
                doc.doc_text_before_type_name
            );
            Some((name, of, comment))
        })
    }

    /// A name that a flag gives, or else the prefix in a convention.
    fn container(
        &self,
        flag: &str,
        given: &Option<String>,
        case: Option<case::Case>,
    ) -> Result<String, Error> {
        let name = given
            .clone()
            .unwrap_or_else(|| case::apply(case, &self.arguments.prefix()));
        match name.is_empty() {
            true => Err(Error::Usage(format!(
                "with no prefix, the file needs --{flag}"
            ))),
            false => Ok(name),
        }
    }

    fn package(&self) -> Result<String, Error> {
        let names = &self.arguments.names;
        self.container("package-name", &names.package_name, names.package_case)
    }

    fn header(&self) -> String {
        let Arguments {
            name,
            word_bits,
            rest,
            doc,
            ..
        } = self.arguments;
        let quote = |word: &String| match word
            .contains(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            || word.is_empty()
        {
            true => format!("'{word}'"),
            false => word.clone(),
        };
        let generator = self.arguments.generator_name();
        let own = [
            format!(
                "Generated by limbsmith fiat {generator} {} {word_bits} {}",
                quote(name),
                rest.iter().map(quote).join(" ")
            ),
            String::new(),
            "Each function was printed from a word program that the checker accepted against"
                .to_owned(),
            "the contract above it. The printer and the compiler are trusted. Every load comes"
                .to_owned(),
            "before the first store, and no branch or address in this source depends on a value."
                .to_owned(),
            String::new(),
        ];
        doc.doc_prepend_header
            .iter()
            .chain(&own)
            .chain(&self.module.facts)
            .join("\n")
    }

    fn comment(&self, function: &Function) -> String {
        let start = &self.arguments.doc.doc_text_before_function_name;
        format!(
            "{start}{} {}\n\n{}",
            self.function_name(function),
            function.purpose,
            function.contract.describe()
        )
    }

    fn body(&self, function: &Function, dialect: &dyn Dialect, cells: &dyn Cells) -> Vec<String> {
        let (word, parameters) = (self.word(), parameters(function).collect_vec());
        let mut signature = function.contract.signature.clone();
        for parameter in &mut signature.parameters {
            if let Passing::Scalar(bits)
            | Passing::Array {
                cell_bits: bits, ..
            } = &mut parameter.passing
            {
                *bits = word.bits;
            }
        }
        let cast = |value: String, from, to| {
            if from == to {
                value
            } else {
                cells.cast(&value, from, to)
            }
        };
        let read = |(p, index): Place| {
            cast(
                cells.cell(&parameters[p], index),
                self.integer(parameters[p].of),
                word,
            )
        };
        let dialect = dialect::Flagged {
            inner: dialect,
            arguments: self.arguments,
        };
        let body = Body::new(&dialect, &function.program, &signature, &read);
        let unused = body
            .unused_parameters()
            .into_iter()
            .filter_map(|p| cells.ignore(parameters[p].name));
        let steps = body
            .steps
            .live()
            .map(|(index, step)| body.step(index, step));
        let stores = signature
            .stored_outputs()
            .into_iter()
            .zip(&body.steps.outputs)
            .map(|(((p, index), _), &value)| {
                let value = cast(
                    body.operand(value, word.bits),
                    word,
                    self.integer(parameters[p].of),
                );
                cells.store(&parameters[p], index, &value)
            });
        let text = unused.chain(steps).chain(stores).join("\n");
        text.lines().map(str::to_owned).collect()
    }
}

/// `name[index]` for an array, `*name` for a scalar output, and else `name`.
fn pointed(parameter: &Parameter, index: usize) -> String {
    match (parameter.of.is_array, parameter.is_output) {
        (true, _) => format!("{}[{index}]", parameter.name),
        (false, true) => format!("*{}", parameter.name),
        (false, false) => parameter.name.to_owned(),
    }
}
