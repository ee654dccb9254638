//! Prints Fiat Cryptography's JSON as C, statement for statement.

use std::path::Path;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use serde::Deserialize;

#[derive(Deserialize)]
struct Function {
    operation: String,
    arguments: Vec<Variable>,
    returns: Vec<Variable>,
    body: Vec<Node>,
}

#[derive(Deserialize)]
struct Variable {
    datatype: String,
    name: String,
}

#[derive(Deserialize)]
struct Node {
    datatype: String,
    name: Vec<String>,
    operation: String,
    arguments: Vec<Operand>,
    parameters: Option<Parameters>,
}

#[derive(Deserialize)]
struct Parameters {
    size: u32,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Operand {
    Leaf(String),
    Node(Node),
}

/// One field's functions as C.
pub struct Source {
    pub text: String,
    /// What the name of each function starts with.
    pub prefix: String,
    pub limbs: usize,
    /// Whether the limbs are unsaturated, with carries left to a function of their own.
    pub unsaturated: bool,
}

const PRELUDE: &str = "#include <stdint.h>
typedef unsigned char u1;
typedef signed char i1;
typedef uint8_t u8;
typedef int8_t i8;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int64_t i64;
typedef unsigned __int128 u128;
typedef __int128 i128;
";

pub fn print(path: &Path) -> Result<Source> {
    let json = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let functions: Vec<Function> = serde_json::from_slice(&json)?;
    let mul = functions.iter().find(|f| f.operation.ends_with("_mul"));
    let mul = mul.context("the file has no multiplication")?;
    let stem = mul.operation.trim_end_matches("mul");
    let prefix = stem.trim_end_matches("carry_");
    let limbs = mul.returns[0].datatype.trim_start_matches("u64[");
    let mut text = PRELUDE.to_string();
    for function in &functions {
        text += &function.to_c(prefix)?;
    }
    Ok(Source {
        text,
        prefix: prefix.into(),
        limbs: limbs.trim_end_matches(']').parse()?,
        unsaturated: stem != prefix,
    })
}

impl Function {
    fn to_c(&self, prefix: &str) -> Result<String> {
        let declare = |variable: &Variable, is_output| {
            let name = &variable.name;
            match (variable.datatype.split_once('['), is_output) {
                (Some((cell, _)), true) => format!("{cell} *{name}"),
                (Some((cell, _)), false) => format!("const {cell} *{name}"),
                (None, true) => format!("{} *{name}", variable.datatype),
                (None, false) => format!("{} {name}", variable.datatype),
            }
        };
        let outputs = self.returns.iter().map(|variable| declare(variable, true));
        let inputs = self
            .arguments
            .iter()
            .map(|variable| declare(variable, false));
        let is_primitive = self.operation.rsplit_once("_u").is_some();
        let linkage = if is_primitive { "static inline " } else { "" };
        let parameters = outputs.chain(inputs).join(", ");
        let mut text = format!("{linkage}void {}({parameters}) {{\n", self.operation);
        for statement in &self.body {
            text += &format!("  {}\n", statement.to_statement(prefix)?);
        }
        Ok(text + "}\n")
    }
}

impl Node {
    fn to_statement(&self, prefix: &str) -> Result<String> {
        let (operation, datatype) = (self.operation.as_str(), &self.datatype);
        let size = self.parameters.as_ref().map_or(64, |p| p.size);
        let types: &[&str] = match operation {
            "addcarryx" | "subborrowx" => &["u64", "u1"],
            "mulx" => &["u64", "u64"],
            "cmovznz" => &["u64"],
            _ => {
                let (name, value) = (&self.name[0], self.to_expression()?);
                return Ok(match (name.starts_with("out"), name.contains('[')) {
                    (true, true) => format!("{name} = {value};"),
                    (true, false) => format!("*{name} = {value};"),
                    (false, _) => format!("{datatype} {name} = {value};"),
                });
            }
        };
        let mut text = String::new();
        let mut arguments = Vec::new();
        for (name, datatype) in self.name.iter().zip(types) {
            if name == "_" {
                arguments.push(format!("&({datatype}){{0}}"));
            } else {
                text += &format!("{datatype} {name}; ");
                arguments.push(format!("&{name}"));
            }
        }
        arguments.extend(self.operands()?);
        Ok(format!(
            "{text}{prefix}{operation}_u{size}({});",
            arguments.join(", ")
        ))
    }

    fn to_expression(&self) -> Result<String> {
        let datatype = &self.datatype;
        Ok(match (self.operation.as_str(), &self.operands()?[..]) {
            ("=", [a]) => a.clone(),
            ("static_cast", [a]) => format!("({datatype}){a}"),
            (operator @ ("!" | "~"), [a]) => format!("({operator}{a})"),
            (">>", [a, b]) => format!("({a} >> {b})"),
            (operator @ ("+" | "-" | "*" | "&" | "|" | "<<"), [a, b]) => {
                format!("(({datatype}){a} {operator} {b})")
            }
            (operator, _) => bail!("unknown operation {operator}"),
        })
    }

    fn operands(&self) -> Result<Vec<String>> {
        let print = |operand: &Operand| match operand {
            Operand::Leaf(leaf) => Ok(leaf.clone()),
            Operand::Node(node) => node.to_expression(),
        };
        self.arguments.iter().map(print).collect()
    }
}
