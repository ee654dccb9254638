//! The library as data, in the shape of Fiat Cryptography's JSON, so that its readers take it.
//!
//! An operation is exact on integers, and its result is then reduced to its `datatype`. Arguments
//! are `arg1`, `arg2`, … and results `out1`, `out2`, …; an array that is updated appears as both.
//! Drivers add the operations `call` and `repeat`, and a list of `locals`.

use ir::driver::{Argument, Call, Driver};
use ir::{Access, Atom, Op, Passing, Place, Program, Signature, Statement};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::body::operator;
use crate::library::Code;
use crate::{File, Library};

/// `NAME.json`: a list of functions.
pub fn files(library: &Library) -> Vec<File> {
    let limb_max = &library.representation.limb_max;
    let mut entries = Vec::new();
    for unit in library.units() {
        let parameters = &unit.signature.parameters;
        let is_element =
            |index: usize| unit.promise.is_some() && library.is_element(&parameters[index].passing);
        let max = |(index, cell): Place, _| is_element(index).then(|| limb_max[cell]);
        let mut entry = head(
            &format!("{}_{}", library.name, unit.name),
            unit.signature,
            &max,
        );
        entry["contract"] = json!(
            unit.promise
                .as_ref()
                .map(|text| text.lines().collect::<Vec<_>>())
        );
        entry["body"] = match unit.code {
            Code::Program(program) => body(program, unit.signature),
            Code::Driver(driver) => {
                entry["locals"] = locals(driver, library.representation.word_bits);
                driver_body(&library.name, driver)
            }
        };
        entries.push(entry);
    }
    vec![File::new(format!("{}.json", library.name), text(&entries))]
}

/// A list of functions, with one statement a line.
pub fn text(entries: &[Value]) -> String {
    let field = |(key, value): (&String, &Value)| match value.as_array() {
        Some(items) => format!("\"{key}\": [\n  {}\n]", items.iter().format(",\n  ")),
        None => format!("\"{key}\": {value}"),
    };
    let entry = |entry: &Value| {
        let fields = entry.as_object().into_iter().flatten();
        format!("{{\n{}\n}}", fields.map(field).join(",\n"))
    };
    let entries: Vec<String> = entries.iter().map(entry).collect();
    format!("[\n{}\n]\n", entries.join(",\n"))
}

/// The parameters that are read, or those that are written, each with its index and name.
fn side(signature: &Signature, wanted: Access) -> impl Iterator<Item = (usize, String)> {
    let is_wanted = move |&index: &usize| match signature.parameters[index].passing {
        Passing::Array { access, .. } => access == wanted || access == Access::ReadWrite,
        _ => wanted == Access::Read,
    };
    let stem = if wanted == Access::Read { "arg" } else { "out" };
    let indices = (0..signature.parameters.len()).filter(is_wanted);
    indices
        .zip(1..)
        .map(move |(index, number)| (index, format!("{stem}{number}")))
}

fn result_name(signature: &Signature) -> String {
    format!("out{}", side(signature, Access::Write).count() + 1)
}

fn place(signature: &Signature, access: Access, (index, cell): Place) -> String {
    let (_, name) = side(signature, access)
        .find(|&(i, _)| i == index)
        .expect("the place is on this side");
    match signature.parameters[index].passing {
        Passing::Array { .. } => format!("{name}[{cell}]"),
        _ => name,
    }
}

/// A function without its body. `max` bounds a cell that is read or written, if its width does not.
pub fn head(
    name: &str,
    signature: &Signature,
    max: &dyn Fn(Place, Access) -> Option<u64>,
) -> Value {
    let hexadecimal =
        |max: Option<u64>, bits: u32| format!("{:#x}", max.unwrap_or(u64::MAX >> (64 - bits)));
    let scalar = |name, bits, max| json!({"datatype": format!("u{bits}"), "name": name, "lbound": "0x0", "ubound": hexadecimal(max, bits)});
    let describe = |access| {
        let parameter = move |(index, name): (usize, String)| match signature.parameters[index]
            .passing
        {
            Passing::Array { cell_bits, len, .. } => {
                let bounds: Vec<_> = (0..len)
                    .map(|cell| hexadecimal(max((index, cell), access), cell_bits))
                    .collect();
                json!({"datatype": format!("u{cell_bits}[{len}]"), "name": name, "lbound": vec!["0x0"; len], "ubound": bounds})
            }
            Passing::Scalar(bits) => scalar(name, bits, max((index, 0), access)),
            _ => unreachable!("printed functions have their constants built in"),
        };
        side(signature, access).map(parameter)
    };
    let returned = signature
        .returns
        .map(|bits| scalar(result_name(signature), bits, None));
    json!({
        "operation": name,
        "arguments": describe(Access::Read).collect::<Value>(),
        "returns": describe(Access::Write).chain(returned).collect::<Value>(),
    })
}

fn node(datatype: &str, names: &[&str], operation: &str, arguments: Value) -> Value {
    json!({"datatype": datatype, "name": names, "operation": operation, "arguments": arguments})
}

/// The statements of a word program.
pub fn body(program: &Program, signature: &Signature) -> Value {
    let inputs = signature.inputs();
    let name = |atom| match atom {
        Atom::Const(c) => format!("{c:#x}"),
        Atom::Input(i) => place(signature, Access::Read, inputs[i as usize].0),
        Atom::Low(i) => format!("x{}", 2 * i + 1),
        Atom::High(i) => format!("x{}", 2 * i + 2),
    };
    let mut nodes = Vec::new();
    for (&statement, index) in program.statements.iter().zip(0..) {
        nodes.extend(statement_nodes(
            statement,
            [&name(Atom::Low(index)), &name(Atom::High(index))],
            &name,
        ));
    }
    // An input is copied before any output is stored, in case they are the same array.
    let stored = signature.stored_outputs().into_iter();
    let stored = stored.map(|(at, bits)| (place(signature, Access::Write, at), bits));
    let targets = stored.chain(signature.returns.map(|bits| (result_name(signature), bits)));
    let mut stores = Vec::new();
    for (((target, bits), &atom), spare) in targets
        .zip(&program.outputs)
        .zip(2 * program.statements.len() + 1..)
    {
        let (datatype, mut source) = (format!("u{bits}"), name(atom));
        if matches!(atom, Atom::Input(_)) {
            let copy = format!("x{spare}");
            nodes.push(node(&datatype, &[&copy], "static_cast", json!([source])));
            source = copy;
        }
        stores.push(node(&datatype, &[&target], "static_cast", json!([source])));
    }
    nodes.into_iter().chain(stores).collect()
}

fn statement_nodes(
    Statement { bits, op }: Statement,
    [low, high]: [&str; 2],
    name: &dyn Fn(Atom) -> String,
) -> Vec<Value> {
    let word = format!("u{bits}");
    let pair = |operation, arguments| json!({"datatype": "(auto)", "name": [low, high], "operation": operation, "parameters": {"size": bits}, "arguments": arguments});
    let one = |result, operation: &str, arguments| node(&word, &[result], operation, arguments);
    let signed = |a| node(&format!("i{bits}"), &[], "static_cast", json!([name(a)]));
    let mask = |k: u32| format!("{:#x}", (1u64 << k) - 1);
    match op {
        Op::Add(a, b, c) => vec![pair("addcarryx", json!([c, a, b].map(name)))],
        Op::Sub(a, b, c) => vec![pair("subborrowx", json!([c, a, b].map(name)))],
        Op::Mul(a, b) => vec![pair("mulx", json!([a, b].map(name)))],
        Op::MulSigned(a, b) => {
            let product = node(
                &format!("i{}", 2 * bits),
                &[],
                "*",
                json!([signed(a), signed(b)]),
            );
            vec![
                one(low, "static_cast", json!([product])),
                one(high, ">>", json!([product, bits.to_string()])),
            ]
        }
        Op::Split(a, k) => vec![
            one(low, "&", json!([name(a), mask(k)])),
            one(high, ">>", json!([name(a), k.to_string()])),
        ],
        Op::Join(a, b, k) => {
            let parts = [
                node(&word, &[], "&", json!([name(a), mask(k)])),
                node(&word, &[], "<<", json!([name(b), k.to_string()])),
            ];
            vec![one(low, "|", json!(parts))]
        }
        Op::Shl(a, k) => vec![one(low, "<<", json!([name(a), k.to_string()]))],
        Op::Sar(a, k) => vec![one(low, ">>", json!([signed(a), k.to_string()]))],
        Op::Bitwise(op, a, b) => vec![one(low, &operator(op).to_string(), json!([a, b].map(name)))],
        Op::Select(bit, a, b) => vec![one(low, "cmovznz", json!([bit, b, a].map(name)))],
        Op::NonZero(a) => vec![one(low, "cmovznz", json!([name(a), "0x0", "0x1"]))],
    }
}

fn locals(driver: &Driver, bits: u32) -> Value {
    let local =
        |(index, len)| json!({"datatype": format!("u{bits}[{len}]"), "name": format!("t{index}")});
    let flag = json!({"datatype": "u32", "name": "flag", "value": "0x0"});
    driver
        .locals
        .iter()
        .enumerate()
        .map(local)
        .chain([flag])
        .collect()
}

/// A call lists its kernel's results under `name`, and its inputs under `arguments`.
fn driver_body(prefix: &str, driver: &Driver) -> Value {
    let signature = &driver.signature;
    let name = |argument| match argument {
        Argument::Local(index) => format!("t{index}"),
        Argument::Flag => "flag".to_owned(),
        Argument::Parameter(index) => {
            let mut names = side(signature, Access::Read).chain(side(signature, Access::Write));
            names
                .find(|&(i, _)| i == index)
                .expect("a parameter is read or written")
                .1
        }
    };
    let call = |call: &Call| {
        let kernel = &driver.kernels[call.kernel];
        let passed =
            |access| side(&kernel.signature, access).map(|(index, _)| name(call.arguments[index]));
        let results =
            passed(Access::Write).chain(kernel.signature.returns.map(|_| "flag".to_owned()));
        let function = format!("{prefix}_{}", kernel.name);
        json!({"datatype": "(auto)", "name": results.collect::<Value>(), "operation": "call",
               "parameters": {"function": function}, "arguments": passed(Access::Read).collect::<Value>()})
    };
    let loops = driver.body.iter().map(|repeated| {
        json!({"datatype": "(auto)", "name": [], "operation": "repeat", "parameters": {"count": repeated.count},
               "arguments": repeated.calls.iter().map(call).collect::<Value>()})
    });
    let returned = signature.returns.map(|_| {
        node(
            "u32",
            &[&result_name(signature)],
            "static_cast",
            json!(["flag"]),
        )
    });
    loops.chain(returned).collect()
}
