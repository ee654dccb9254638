//! JSON.

use ir::{Passing, Place};
use serde_json::{Value, json};

use super::{Context, parameters};
use crate::Function;
use crate::numbers::ones;

pub fn file(context: &Context) -> String {
    let entries = context.module.functions.iter().map(|f| entry(context, f));
    emit::json::text(&entries.collect::<Vec<_>>())
}

fn entry(context: &Context, function: &Function) -> Value {
    let mut signature = function.contract.signature.clone();
    for (parameter, of) in signature.parameters.iter_mut().zip(&function.types) {
        if let Passing::Scalar(bits)
        | Passing::Array {
            cell_bits: bits, ..
        } = &mut parameter.passing
        {
            *bits = context.integer(of).bits;
        }
    }
    let max = |(parameter, cell): Place, _| Some(function.types[parameter].max[cell]);
    let mut entry = emit::json::head(&context.function_name(function), &signature, &max);
    let mut body = emit::json::body(&function.program, &signature);
    let nodes = body.as_array_mut().expect("a body is a list");
    for (index, output) in parameters(function)
        .enumerate()
        .filter(|(_, p)| p.is_output && !p.of.is_array)
    {
        let (datatype, bound) = (
            format!("u{}", context.integer(output.of).bits),
            format!("{:#x}", output.of.max[0]),
        );
        entry["returns"][index] =
            json!({"datatype": datatype, "name": output.name, "lbound": "0x0", "ubound": bound});
        let cell = json!([format!("{}[0]", output.name)]);
        nodes
            .iter_mut()
            .filter(|node| node["name"] == cell)
            .for_each(|node| node["name"] = json!([output.name]));
    }
    let (flags, bits) = (&context.arguments.code, context.arguments.word_bits);
    for node in nodes {
        if (flags.no_select || flags.cmovznz_by_mul) && node["operation"] == "cmovznz" {
            select_by_mask(node, bits);
        }
        if flags.emit_all_casts {
            cast_operands(node, bits);
        }
    }
    entry["body"] = body;
    entry
}

fn operation(bits: u32, name: &str, arguments: Value) -> Value {
    json!({"datatype": format!("u{bits}"), "name": [], "operation": name, "arguments": arguments})
}

/// The condition is a bit: no function of these generators tests a whole word.
fn select_by_mask(node: &mut Value, bits: u32) {
    let [bit, zero, one] = [0, 1, 2].map(|i| node["arguments"][i].take());
    let mask = operation(bits, "*", json!([bit, format!("{:#x}", ones(bits))]));
    let difference = operation(bits, "^", json!([zero, one]));
    node["operation"] = "^".into();
    node["arguments"] = json!([zero, operation(bits, "&", json!([mask, difference]))]);
}

fn cast_operands(node: &mut Value, bits: u32) {
    let takes_bit = matches!(
        node["operation"].as_str(),
        Some("addcarryx" | "subborrowx" | "cmovznz")
    );
    if node["operation"] == "static_cast" {
        return;
    }
    for (index, operand) in node["arguments"]
        .as_array_mut()
        .into_iter()
        .flatten()
        .enumerate()
    {
        if operand
            .as_str()
            .is_some_and(|name| name.starts_with(char::is_alphabetic))
        {
            *operand = operation(
                if takes_bit && index == 0 { 1 } else { bits },
                "static_cast",
                json!([operand]),
            );
        }
    }
}
