//! A function of Fiat's JSON as C, written without the importer's help.
//!
//! Every value is an `unsigned __int128` that holds it in two's complement, and the C compiler does
//! all the arithmetic. Arguments are read and results are written where the JSON names them, so
//! that calls with equal pointers are tested too. The importer has already accepted the function.

use std::collections::HashMap;
use std::fmt::Write;

use dashu_int::IBig;
use ir::{Passing, Signature};
use serde::Deserialize;
use serde_json::Value;

use crate::Source;

const PRELUDE: &str = "#include <stdint.h>\ntypedef unsigned __int128 U;\ntypedef __int128 S;\n";

/// An expression of C, and whether its value is signed.
type Term = (String, bool);

/// The C of `source`, which came from `text`. `None` if it has an operation that is not written here.
pub fn to_c(text: &str, source: &Source) -> Option<String> {
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    let document = Value::deserialize(&mut reader).ok()?;
    let functions = document
        .as_array()
        .map_or(std::slice::from_ref(&document), Vec::as_slice);
    let function = functions
        .iter()
        .find(|function| function["operation"] == *source.name)?;
    let mut writer = Writer::default();
    let parameters = writer.parameters(&source.signature, function)?;
    for statement in function["body"].as_array()? {
        let results = writer.operation(statement)?;
        for (name, result) in statement["name"].as_array()?.iter().zip(results) {
            writer.assign(name.as_str()?, result)?;
        }
    }
    let Writer { body, count, .. } = writer;
    Some(format!(
        "{PRELUDE}static void f({parameters}) {{\nstatic U t[{count} + 1];\n{body}}}\nvoid *const {} = f;\n",
        llvm::KEPT
    ))
}

#[derive(Default)]
struct Writer {
    body: String,
    count: usize,
    names: HashMap<String, Term>,
    /// Each cell of a result, and its type.
    outputs: HashMap<String, (String, String)>,
}

fn wrapped(value: &str, datatype: &str) -> Option<Term> {
    let (signed, bits): (bool, u32) = (datatype.starts_with('i'), datatype.get(1..)?.parse().ok()?);
    // Fiat's `i1` is a `signed char`.
    let spare = 128u32.checked_sub(if signed && bits == 1 { 8 } else { bits })?;
    let text = match (signed, spare) {
        (_, 0) => value.into(),
        (false, 64) => format!("(uint64_t)({value})"),
        (false, _) => format!("(U)({value}) << {spare} >> {spare}"),
        (true, _) => format!("(S)((U)({value}) << {spare}) >> {spare}"),
    };
    Some((text, signed))
}

fn number(value: &Value) -> Option<IBig> {
    let text = value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_lowercase);
    Some(IBig::from_str_with_radix_prefix(text.trim()).ok()?.0)
}

impl Writer {
    fn parameters(&mut self, signature: &Signature, function: &Value) -> Option<String> {
        let (returns, mut list) = (function["returns"].as_array()?, Vec::new());
        let entries = returns.iter().chain(function["arguments"].as_array()?);
        for (index, (parameter, entry)) in signature.parameters.iter().zip(entries).enumerate() {
            let (name, datatype) = (entry["name"].as_str()?, entry["datatype"].as_str()?);
            let (bits, len) = match parameter.passing {
                Passing::Array { cell_bits, len, .. } => (cell_bits, len),
                Passing::Scalar(bits) => {
                    list.push(format!("uint{bits}_t p{index}"));
                    self.names
                        .insert(name.into(), (format!("(U)p{index}"), false));
                    continue;
                }
                _ => return None,
            };
            list.push(format!("uint{bits}_t *p{index}"));
            for cell in 0..len {
                let name = if datatype.contains('[') {
                    format!("{name}[{cell}]")
                } else {
                    name.into()
                };
                if index < returns.len() {
                    self.outputs.insert(
                        name,
                        (
                            format!("p{index}[{cell}]"),
                            datatype.split('[').next()?.into(),
                        ),
                    );
                } else {
                    self.names
                        .insert(name, (format!("(U)p{index}[{cell}]"), false));
                }
            }
        }
        Some(if list.is_empty() {
            "void".into()
        } else {
            list.join(", ")
        })
    }

    fn keep(&mut self, (text, signed): Term) -> Term {
        let name = format!("t[{}]", self.count);
        self.count += 1;
        let _ = writeln!(self.body, "{name} = {text};");
        (name, signed)
    }

    fn assign(&mut self, name: &str, value: Term) -> Option<()> {
        if let Some((cell, datatype)) = self.outputs.get(name) {
            let _ = writeln!(self.body, "{cell} = {};", wrapped(&value.0, datatype)?.0);
        }
        self.names.insert(name.into(), value);
        Some(())
    }

    fn operand(&mut self, operand: &Value) -> Option<Term> {
        if operand.is_object() {
            return self.operation(operand)?.pop();
        }
        if let Some(term) = operand.as_str().and_then(|name| self.names.get(name)) {
            return Some(term.clone());
        }
        let number = number(operand)?;
        let bits = u128::try_from(&number & IBig::from(u128::MAX)).ok()?;
        Some((
            format!("((U){}u << 64 | {}u)", bits >> 64, bits as u64),
            number < IBig::ZERO,
        ))
    }

    fn operation(&mut self, node: &Value) -> Option<Vec<Term>> {
        let operands = node["arguments"]
            .as_array()?
            .iter()
            .map(|operand| self.operand(operand));
        let (operands, signs): (Vec<String>, Vec<bool>) =
            operands.collect::<Option<Vec<_>>>()?.into_iter().unzip();
        let name = node["operation"].as_str()?;
        let value = match (name, &operands[..]) {
            ("addcarryx" | "subborrowx" | "mulx", _) => {
                return self.two_results(name, node, &operands);
            }
            ("=", [a]) if node["datatype"] == "(auto)" => {
                return Some(vec![self.keep((a.clone(), signs[0]))]);
            }
            ("=" | "static_cast", [a]) => a.clone(),
            ("-" | "~" | "!", [a]) => format!("{name}{a}"),
            ("+" | "-" | "*" | "&" | "|" | "^" | "<<", _) => operands.join(&format!(" {name} ")),
            ("or", _) => operands.join(" | "),
            ("xor", _) => operands.join(" ^ "),
            (">>", [a, k]) => format!("({}){a} >> {k}", if signs[0] { "S" } else { "U" }),
            ("cmovznz", [condition, if_zero, otherwise]) => {
                format!("{condition} ? {otherwise} : {if_zero}")
            }
            _ => return None,
        };
        Some(vec![
            self.keep(wrapped(&value, node["datatype"].as_str()?)?),
        ])
    }

    fn two_results(&mut self, name: &str, node: &Value, operands: &[String]) -> Option<Vec<Term>> {
        let size = number(&node["parameters"]["size"]).unwrap_or(64.into());
        let exact = match (name, operands) {
            ("addcarryx", [c, a, b]) => format!("(U)(uint64_t){a} + (uint64_t){b} + (uint64_t){c}"),
            ("subborrowx", [c, a, b]) => {
                format!("(U)(uint64_t){a} - (uint64_t){b} - (uint64_t){c}")
            }
            ("mulx", [a, b]) => format!("(U)(uint64_t){a} * (uint64_t){b}"),
            _ => return None,
        };
        let (exact, _) = self.keep((exact, false));
        let above = wrapped(
            &format!("{exact} >> {size}"),
            if name == "subborrowx" { "u1" } else { "u64" },
        )?;
        Some(vec![
            self.keep(wrapped(&exact, &format!("u{size}"))?),
            self.keep(above),
        ])
    }
}
