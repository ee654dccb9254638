//! Prints a function of Fiat Cryptography's JSON as Go, statement for statement.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use serde_json::Value;

/// An expression, and whether it is a double word.
type Expression = (String, bool);

fn at_width((text, is_wide): Expression, wide: bool) -> String {
    match (is_wide, wide) {
        (true, false) => format!("{text}.low"),
        (false, true) => format!("u128{{{text}, 0}}"),
        _ => text,
    }
}

fn operands(node: &Value, wide: &BTreeSet<&str>) -> Result<Vec<Expression>> {
    let arguments = node["arguments"].as_array().context("no arguments")?;
    arguments.iter().map(|a| expression(a, wide)).collect()
}

fn expression(node: &Value, wide: &BTreeSet<&str>) -> Result<Expression> {
    if let Some(leaf) = node.as_str() {
        return Ok((leaf.into(), wide.contains(leaf)));
    }
    let (x, is_wide) = (operands(node, wide)?, node["datatype"] == "u128");
    let [word, double] =
        [false, true].map(|wide| x.iter().map(|e| at_width(e.clone(), wide)).collect_vec());
    let exact = match node["operation"].as_str().unwrap_or_default() {
        "=" | "static_cast" => x[0].clone(),
        "cmovznz" => (format!("cmovznz({})", word.join(", ")), false),
        "*" if is_wide && !x[0].1 && !x[1].1 => (format!("mul128({})", word.join(", ")), true),
        "+" if is_wide => (format!("add128({})", double.join(", ")), true),
        ">>" if x[0].1 => (format!("shr128({}, {})", double[0], word[1]), true),
        "&" => (format!("({} & {})", word[0], word[1]), false),
        operator @ ("+" | "*" | "<<" | ">>") if !is_wide => {
            (format!("({} {operator} {})", word[0], word[1]), false)
        }
        other => bail!("cannot print {other} in Go"),
    };
    // A word that is widened stays a word until something needs its high half.
    Ok(if is_wide {
        exact
    } else {
        (at_width(exact, false), false)
    })
}

/// The function `name` of a file's functions, on arrays of `limbs` words.
pub fn function(functions: &[Value], name: &str, limbs: usize) -> Result<String> {
    let function = functions
        .iter()
        .find(|f| f["operation"] == name)
        .context("no such function")?;
    let inputs = if name.ends_with("mul") {
        "arg1, arg2"
    } else {
        "arg1"
    };
    let mut text = format!("func {name}(out1, {inputs} *[{limbs}]uint64) {{\n");
    let mut wide = BTreeSet::new();
    for node in function["body"].as_array().context("no body")? {
        let names = node["name"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect_vec();
        let x = operands(node, &wide)?
            .into_iter()
            .map(|e| at_width(e, false))
            .collect_vec();
        text += &match node["operation"].as_str().unwrap_or_default() {
            "mulx" => format!(
                "{}, {} := bits.Mul64({}, {})\n",
                names[1], names[0], x[0], x[1]
            ),
            "addcarryx" => format!(
                "{} := bits.Add64({}, {}, {})\n",
                names.join(", "),
                x[1],
                x[2],
                x[0]
            ),
            "subborrowx" => format!(
                "{} := bits.Sub64({}, {}, {})\n",
                names.join(", "),
                x[1],
                x[2],
                x[0]
            ),
            _ => {
                let (value, is_wide) = expression(node, &wide)?;
                wide.extend(is_wide.then_some(names[0]));
                format!(
                    "{} {} {value}\n",
                    names[0],
                    if names[0].starts_with("out") {
                        "="
                    } else {
                        ":="
                    }
                )
            }
        };
    }
    Ok(text + "}\n")
}
