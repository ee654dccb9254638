//! A formula as C that calls the library for each operation, as a careful programmer would write it.
//!
//! Constants are folded, repeated terms are computed once, squares use `square`, small multiples
//! are sums, and results go straight to the outputs, which therefore must not be inputs.

use std::collections::HashMap;
use std::fmt::Write;

use dashu_int::{IBig, UBig, ops::RemEuclid};
use ir::formula::{Circuit, Gate, Kind};
use itertools::Itertools;

/// Beyond this a multiple takes a product.
const SMALL: u8 = 24;

#[derive(Clone, PartialEq)]
enum Value {
    Known(UBig),
    /// A C expression for a pointer to it, or for the bit.
    At(String),
}

struct Printer<'a> {
    library: &'a str,
    p: &'a UBig,
    /// Each operation with its operands. The result of the i-th is `@i@` until it has a place.
    calls: Vec<(&'static str, Vec<String>)>,
    constants: Vec<UBig>,
}

/// The C function `calls_NAME`, and how many calls it makes. `setup_NAME` must run first.
pub fn print(library: &str, p: &UBig, name: &str, circuit: &Circuit) -> (String, usize) {
    let mut printer = Printer {
        library,
        p,
        calls: Vec::new(),
        constants: Vec::new(),
    };
    let mut wires = vec![Value::Known(UBig::ZERO)];
    wires.extend((0..circuit.kinds.len()).map(|i| Value::At(format!("in{i}"))));
    for gate in &circuit.gates {
        wires.push(printer.gate(gate, &wires));
    }
    let results = (circuit.results.iter()).map(|&wire| printer.place(&wires[wire]));
    let results: Vec<String> = results.collect();
    (
        printer.function(name, circuit, &results),
        printer.calls.len(),
    )
}

impl Printer<'_> {
    fn gate(&mut self, gate: &Gate, wires: &[Value]) -> Value {
        use Value::Known;
        let p = IBig::from(self.p.clone());
        let known = |value: IBig| Known(value.rem_euclid(&p));
        let (operation, operands) = match *gate {
            Gate::Constant(ref value) => return known(value.clone()),
            Gate::Addition(a, b) => ("add", vec![a, b]),
            Gate::Subtraction(a, b) => ("sub", vec![a, b]),
            Gate::Multiplication(a, b) => ("mul", vec![a, b]),
            Gate::Selection(a, b, c) => ("select", vec![a, b, c]),
        };
        let operands: Vec<&Value> = operands.iter().map(|&wire| &wires[wire]).collect();
        match (operation, &operands[..]) {
            ("add", [Known(a), Known(b)]) => known((a + b).into()),
            ("sub", [Known(a), Known(b)]) => known(IBig::from(a.clone()) - b),
            ("mul", [Known(a), Known(b)]) => known((a * b).into()),
            ("mul", [a, b]) if a == b => self.call("square", &[a]),
            ("mul", [Known(k), x] | [x, Known(k)]) if !k.is_zero() && *k <= SMALL.into() => {
                self.multiple(k.try_into().expect("it is small"), x)
            }
            _ => self.call(operation, &operands),
        }
    }

    fn multiple(&mut self, k: u8, x: &Value) -> Value {
        if k == 1 {
            return x.clone();
        }
        let half = self.multiple(k / 2, x);
        let even = self.call("add", &[&half, &half]);
        match k % 2 {
            0 => even,
            _ => self.call("add", &[&even, x]),
        }
    }

    fn call(&mut self, operation: &'static str, operands: &[&Value]) -> Value {
        let call = (operation, operands.iter().map(|v| self.place(v)).collect());
        if !self.calls.contains(&call) {
            self.calls.push(call.clone());
        }
        let index = self.calls.iter().position(|earlier| *earlier == call);
        Value::At(format!("@{}@", index.expect("it is there")))
    }

    fn place(&mut self, value: &Value) -> String {
        match value {
            Value::At(place) => place.clone(),
            Value::Known(value) => {
                self.constants.push(value.clone());
                format!("&constant[{}]", self.constants.len() - 1)
            }
        }
    }

    fn function(&self, name: &str, circuit: &Circuit, results: &[String]) -> String {
        let f = self.library;
        let mut places: HashMap<String, String> = (0..self.calls.len())
            .map(|i| (format!("@{i}@"), format!("&t[{i}]")))
            .collect();
        for (index, result) in results.iter().enumerate() {
            places
                .entry(result.clone())
                .and_modify(|place| *place = format!("out{index}"));
        }
        let place = |value: &String| {
            let place = places.get(value).unwrap_or(value);
            place.replace("constant", &format!("constants_{name}"))
        };
        let outputs = (0..results.len()).map(|i| format!("{f}_fe *out{i}"));
        let inputs = circuit
            .kinds
            .iter()
            .enumerate()
            .map(|(i, kind)| match kind {
                Kind::Element => format!("const {f}_fe *in{i}"),
                Kind::Bit => format!("uint64_t in{i}"),
            });
        let count = self.constants.len() + 1;
        let mut c = format!("static {f}_fe constants_{name}[{count}];\n");
        c += &format!("static void setup_{name}(void) {{\n");
        for (index, value) in self.constants.iter().enumerate() {
            let bytes = format!("(uint8_t[128]){{{}}}", value.to_le_bytes().iter().join(","));
            let _ = writeln!(c, "{f}_from_bytes(&constants_{name}[{index}], {bytes});");
        }
        let (parameters, count) = (outputs.chain(inputs).join(", "), self.calls.len() + 1);
        let _ = writeln!(
            c,
            "}}\nstatic __attribute__((noinline)) void calls_{name}({parameters}) {{"
        );
        let _ = writeln!(c, "{f}_fe t[{count}];");
        for (index, (operation, operands)) in self.calls.iter().enumerate() {
            let (result, operands) = (place(&format!("@{index}@")), operands.iter().map(place));
            let _ = writeln!(c, "{f}_{operation}({result}, {});", operands.format(", "));
        }
        for (index, result) in results.iter().map(place).enumerate() {
            if result != format!("out{index}") {
                let _ = writeln!(c, "*out{index} = *{result};");
            }
        }
        c + "}\n"
    }
}
