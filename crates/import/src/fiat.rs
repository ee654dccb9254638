//! The JSON of Fiat Cryptography, and CryptOpt's dialect of it.
//!
//! Each operation is computed on integers and then wrapped into its `datatype`. The function is
//! called as Fiat's C is: a pointer for each of `returns`, and then the `arguments`.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};

use dashu_int::IBig;
use ir::{Access, Atom, BitOp, Builder, Expr, Formula, Parameter, Passing, Signature};
use serde::Deserialize;
use serde_json::Value;

use crate::integer::{Integer, Type};
use crate::line::line_of;
use crate::{Choice, Source, is_identifier};

const MAX_DEPTH: usize = 4000;
const MAX_PARAMETERS: usize = 64;
const MAX_CELLS: usize = 4096;

type Result<T> = std::result::Result<T, String>;

pub fn parse(text: &str, wanted: Choice) -> Result<Source> {
    check_depth(text)?;
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    let document = Value::deserialize(&mut reader).and_then(|value| reader.end().map(|()| value));
    let document = document.map_err(|error| format!("it is not JSON: {error}"))?;
    let place = Cell::new(&document);
    let source = choose(&document, wanted, &place).and_then(|function| {
        place.set(function);
        let name = text_of(function, "operation")?;
        if !is_identifier(name) {
            return Err(format!(
                "the function's name \"{name:.200}\" is no C identifier"
            ));
        }
        translate(name, function, &place).map_err(|cause| format!("in {name}, {cause}"))
    });
    source.map_err(|cause| match line_of(text, &document, place.get()) {
        Some(line) => format!("line {line}: {cause}"),
        None => cause,
    })
}

/// The part of the document that is being read, and that an error is therefore about.
type Place<'a> = Cell<&'a Value>;

fn check_depth(text: &str) -> Result<()> {
    let (mut depth, mut line) = (0usize, 1);
    let (mut in_string, mut escaped) = (false, false);
    for byte in text.bytes() {
        match byte {
            b'\n' => line += 1,
            _ if escaped => escaped = false,
            b'"' => in_string = !in_string,
            _ if in_string => escaped = byte == b'\\',
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(format!("line {line} is nested more than {MAX_DEPTH} deep"));
        }
    }
    Ok(())
}

fn choose<'a>(document: &'a Value, wanted: Choice, place: &Place<'a>) -> Result<&'a Value> {
    let functions = document.as_array().map(Vec::as_slice);
    let functions = functions.unwrap_or(std::slice::from_ref(document));
    let names = functions.iter().inspect(|f| place.set(f));
    let names = names.map(|f| text_of(f, "operation"));
    let names: Vec<&str> = names.collect::<Result<_>>()?;
    place.set(document);
    let listing = || names[..names.len().min(40)].join(", ");
    match (wanted, functions) {
        (_, []) => Err("it has no function".into()),
        (Choice::Only | Choice::Preferably(_), [one]) | (Choice::First, [one, ..]) => Ok(one),
        (Choice::Only, _) => Err(format!(
            "it has several functions\n  help: pass --function with one of: {}",
            listing()
        )),
        (Choice::Named(wanted) | Choice::Preferably(wanted), _) => {
            match names.iter().position(|&name| name == wanted) {
                Some(index) => Ok(&functions[index]),
                None => Err(format!(
                    "it has no function {wanted:?}\n  help: pass --function with one of: {}",
                    listing()
                )),
            }
        }
    }
}

fn text_of<'a>(object: &'a Value, key: &str) -> Result<&'a str> {
    let text = object[key].as_str();
    text.ok_or_else(|| format!("an object lacks the string \"{key}\""))
}

fn list_of<'a>(object: &'a Value, key: &str) -> Result<&'a [Value]> {
    let list = object[key].as_array().map(Vec::as_slice);
    list.ok_or_else(|| format!("an object lacks the list \"{key}\""))
}

fn parse_type(text: &str) -> Result<Type> {
    let signed = text.starts_with('i');
    match text.strip_prefix(['u', 'i']).map(str::parse) {
        // Fiat's `i1` holds -1 to 1, in a `signed char`.
        Some(Ok(1)) if signed => Ok(Type { bits: 8, signed }),
        Some(Ok(bits @ (1..=64 | 128))) => Ok(Type { bits, signed }),
        _ => Err(format!("the datatype {text:?} is unknown")),
    }
}

fn parse_number(value: &Value) -> Result<IBig> {
    let text = value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_lowercase);
    let number = (text.len() <= 140).then(|| IBig::from_str_with_radix_prefix(text.trim()).ok());
    let number = number.flatten().map(|(number, _)| number);
    number.ok_or_else(|| format!("{text:.40} is not an integer of at most 128 bits"))
}

fn literal(value: &Value) -> Result<Integer> {
    let number = parse_number(value)?;
    match (u128::try_from(&number), i128::try_from(&number)) {
        (Ok(unsigned), _) => Ok(Integer::constant(unsigned)),
        (_, Ok(negative)) => Ok(Integer {
            signed: true,
            ..Integer::constant(negative as u128)
        }),
        _ => Err(format!("{number:#x} has more than 128 bits")),
    }
}

/// An entry of `arguments` or `returns`.
struct Declaration<'a> {
    entry: &'a Value,
    name: &'a str,
    bits: u32,
    len: Option<usize>,
}

impl<'a> Declaration<'a> {
    fn parse(entry: &'a Value) -> Result<Self> {
        let (name, datatype) = (text_of(entry, "name")?, text_of(entry, "datatype")?);
        if !is_identifier(name) {
            return Err(format!("the name {name:?} is no C identifier"));
        }
        let array = datatype.strip_suffix(']').and_then(|t| t.split_once('['));
        let len = array.map(|(_, len)| match len.parse() {
            Ok(len @ 1..=MAX_CELLS) => Ok(len),
            _ => Err(format!("{name} must have 1 to {MAX_CELLS} cells")),
        });
        let Type { bits, signed } = parse_type(array.map_or(datatype, |(cell, _)| cell))?;
        if signed || bits > 64 {
            return Err(format!(
                "{name} is not of an unsigned type of at most 64 bits"
            ));
        }
        let len = len.transpose()?;
        Ok(Declaration {
            entry,
            name,
            bits,
            len,
        })
    }

    fn cell_bits(&self) -> u32 {
        self.bits.next_power_of_two().max(8)
    }

    fn cells(&self) -> Vec<String> {
        let name = self.name;
        let indexed = |len| (0..len).map(|i| format!("{name}[{i}]")).collect();
        self.len.map_or_else(|| vec![name.into()], indexed)
    }

    fn parameter(&self, access: Access) -> Parameter {
        let cell_bits = self.cell_bits();
        let passing = match (self.len, access) {
            (None, Access::Read) => Passing::Scalar(cell_bits),
            (len, _) => {
                let len = len.unwrap_or(1);
                Passing::Array {
                    cell_bits,
                    len,
                    access,
                }
            }
        };
        let name = self.name.into();
        Parameter { name, passing }
    }

    /// The least and largest value of a cell.
    fn bounds(&self, cell: usize) -> Result<(u64, u64)> {
        let (name, widest) = (self.name, u64::MAX >> (64 - self.bits));
        let bound = |key: &str, default: u64| {
            let stated = match &self.entry[key] {
                Value::Array(each) if each.len() == self.len.unwrap_or(1) => &each[cell],
                Value::Array(_) => return Err(format!("{name} needs one {key} for each cell")),
                one => one,
            };
            if stated.is_null() {
                return Ok(default);
            }
            let fitting = u64::try_from(parse_number(stated)?)
                .ok()
                .filter(|&x| x <= widest);
            fitting.ok_or_else(|| format!("the {key} of {name} does not fit its type"))
        };
        match (bound("lbound", 0)?, bound("ubound", widest)?) {
            (least, most) if least <= most => Ok((least, most)),
            _ => Err(format!("no value of {name} lies within its bounds")),
        }
    }
}

/// The state of the translation. Cells are `(parameter, index)`.
struct Translator<'a, 'p> {
    place: &'p Place<'a>,
    /// The width of each value whose type is stated.
    widths: HashMap<String, u32>,
    ir: Builder,
    values: HashMap<String, Integer>,
    cells: HashMap<String, (usize, usize)>,
    outputs: usize,
    stored: BTreeSet<(usize, usize)>,
    /// Outputs that were stored before another parameter's cell of the same index was read.
    conflicts: BTreeSet<(usize, usize)>,
}

fn translate<'a>(name: &str, function: &'a Value, place: &Place<'a>) -> Result<Source> {
    let (returns, arguments) = (
        list_of(function, "returns")?,
        list_of(function, "arguments")?,
    );
    if returns.len() + arguments.len() > MAX_PARAMETERS {
        return Err(format!("there are more than {MAX_PARAMETERS} parameters"));
    }
    let declared = returns.iter().chain(arguments);
    let declared = declared.inspect(|d| place.set(d)).map(Declaration::parse);
    let declared: Vec<_> = declared.collect::<Result<_>>()?;
    let (outputs, inputs) = declared.split_at(returns.len());
    let mut translator = Translator::new(&declared, outputs.len(), place)?;
    let requires = translator.declare_inputs(inputs)?;
    place.set(function);
    for (index, statement) in list_of(function, "body")?.iter().enumerate() {
        let names = || statement["name"].to_string();
        let numbered = |cause| format!("statement {} ({:.80}): {cause}", index + 1, names());
        translator.statement(statement).map_err(numbered)?;
    }
    let results = translator.results(outputs)?;

    let shape = |i: usize| declared[i].len.map(|len| (len, declared[i].cell_bits()));
    let pairs =
        (0..outputs.len()).flat_map(|o| (outputs.len()..declared.len()).map(move |i| (o, i)));
    let is_safe = |&(o, i): &(usize, usize)| {
        shape(o).is_some() && shape(o) == shape(i) && !translator.conflicts.contains(&(o, i))
    };
    let written = outputs.iter().map(|d| d.parameter(Access::Write));
    let read = inputs.iter().map(|d| d.parameter(Access::Read));
    let signature = Signature {
        parameters: written.chain(read).collect(),
        returns: None,
        may_alias: pairs.filter(is_safe).collect(),
    };
    let (name, program) = (name.into(), translator.ir.finish(results));
    Ok(Source {
        name,
        signature,
        requires,
        program,
        declaration: None,
    })
}

impl<'a, 'p> Translator<'a, 'p> {
    fn new(declared: &[Declaration<'a>], outputs: usize, place: &'p Place<'a>) -> Result<Self> {
        let mut cells = HashMap::new();
        for (parameter, declaration) in declared.iter().enumerate() {
            place.set(declaration.entry);
            if declared[..parameter]
                .iter()
                .any(|d| d.name == declaration.name)
            {
                return Err(format!("two parameters are named {}", declaration.name));
            }
            let places = (0..).map(|index| (parameter, index));
            cells.extend(declaration.cells().into_iter().zip(places));
        }
        Ok(Translator {
            place,
            widths: HashMap::new(),
            ir: Builder::new(64),
            values: HashMap::new(),
            cells,
            outputs,
            stored: BTreeSet::new(),
            conflicts: BTreeSet::new(),
        })
    }

    /// Returns their bounds.
    fn declare_inputs(&mut self, inputs: &[Declaration<'a>]) -> Result<Formula> {
        let mut bounds = Vec::new();
        for declaration in inputs {
            self.place.set(declaration.entry);
            for (cell, name) in declaration.cells().into_iter().enumerate() {
                let (least, most) = declaration.bounds(cell)?;
                let input = Expr::Input(self.values.len() as u32);
                if least > 0 {
                    bounds.push(Formula::AtMost(Expr::Const(least.into()), input.clone()));
                }
                bounds.push(Formula::AtMost(input, Expr::Const(most.into())));
                let atom = self.ir.input(declaration.cell_bits());
                let atom = self.ir.assume_at_most(atom, most);
                self.widths.insert(name.clone(), declaration.bits);
                self.values.insert(name, Integer::word(atom));
            }
        }
        Ok(Formula::All(bounds))
    }

    fn results(&mut self, outputs: &[Declaration<'a>]) -> Result<Vec<Atom>> {
        let mut results = Vec::new();
        for declaration in outputs {
            self.place.set(declaration.entry);
            for cell in declaration.cells() {
                let value = self.values.get(&cell);
                let value = value.ok_or_else(|| format!("{cell} is never set"))?;
                results.push(
                    value
                        .cast(&mut self.ir, Type::unsigned(declaration.bits))
                        .low,
                );
            }
        }
        Ok(results)
    }

    fn statement(&mut self, statement: &'a Value) -> Result<()> {
        self.place.set(statement);
        let (names, results) = (list_of(statement, "name")?, self.operation(statement)?);
        if names.len() != results.len() {
            return Err(format!("the operation has {} results", results.len()));
        }
        for (name, value) in names.iter().zip(results) {
            let name = name.as_str().ok_or("a name is not a string")?;
            match self.cells.get(name) {
                Some(&cell) if cell.0 < self.outputs => _ = self.stored.insert(cell),
                Some(_) => return Err(format!("it assigns to the argument {name}")),
                None if name.contains('[') => {
                    return Err(format!("{name} is no cell of an output"));
                }
                None => {}
            }
            if name != "_" {
                self.values.insert(name.into(), value);
                match self.width(statement).filter(|_| names.len() == 1) {
                    Some(bits) => self.widths.insert(name.into(), bits),
                    None => self.widths.remove(name),
                };
            }
        }
        Ok(())
    }

    fn width(&self, operand: &Value) -> Option<u32> {
        match operand.as_str() {
            Some(name) => self.widths.get(name).copied(),
            None => Some(parse_type(operand["datatype"].as_str()?).ok()?.bits),
        }
    }

    /// C leaves a shift by the width of its type or more undefined. That type is at least an `int`,
    /// and an operand of no stated type is given the benefit of the doubt.
    fn check_shift(&self, node: &Value, count: Integer) -> Result<()> {
        let widths = [node, &node["arguments"][0]].map(|typed| self.width(typed).unwrap_or(128));
        let bits = widths.into_iter().fold(32, u32::max).next_power_of_two();
        match count.known() {
            Some(k) if (bits.into()..128).contains(&k) => {
                Err(format!("a shift by {k} is undefined on {bits} bits"))
            }
            _ => Ok(()),
        }
    }

    fn operand(&mut self, operand: &'a Value) -> Result<Integer> {
        self.place.set(operand);
        match operand {
            Value::Object(_) => match self.operation(operand)?[..] {
                [value] => Ok(value),
                _ => Err("an operation with two results is used as an operand".into()),
            },
            Value::String(name) if name.starts_with(|c: char| c.is_alphabetic() || c == '_') => {
                if let Some(&(parameter, index)) = self.cells.get(name) {
                    let stored = (0..self.outputs).filter(|&o| self.stored.contains(&(o, index)));
                    self.conflicts.extend(stored.map(|o| (o, parameter)));
                }
                let value = self.values.get(name).copied();
                value.ok_or_else(
                    || match name.contains('[') && !self.cells.contains_key(name) {
                        true => format!("{name:.60} lies outside every array"),
                        false => format!("{name:.60} is used before it is defined"),
                    },
                )
            }
            number => literal(number),
        }
    }

    fn operation(&mut self, node: &'a Value) -> Result<Vec<Integer>> {
        let name = text_of(node, "operation")?;
        let operands = list_of(node, "arguments")?.iter().map(|a| self.operand(a));
        let operands: Vec<_> = operands.collect::<Result<_>>()?;
        self.place.set(node);
        if let ("<<" | ">>", &[_, count]) = (name, &operands[..]) {
            self.check_shift(node, count)?;
        }
        let ir = &mut self.ir;
        if matches!(name, "addcarryx" | "subborrowx" | "mulx") {
            return two_results(ir, name, word_size(node)?, &operands).map(Vec::from);
        }
        let value = one_result(ir, name, &operands)?;
        Ok(vec![match text_of(node, "datatype")? {
            "(auto)" if name == "=" => value,
            datatype => value.cast(ir, parse_type(datatype)?),
        }])
    }
}

fn word_size(node: &Value) -> Result<u32> {
    let size = match node.get("parameters").and_then(|all| all.get("size")) {
        Some(size) => u32::try_from(parse_number(size)?).ok(),
        None => Some(64),
    };
    let size = size.filter(|size| (1..=64).contains(size));
    size.ok_or_else(|| "the size is not between 1 and 64".into())
}

fn one_result(ir: &mut Builder, name: &str, operands: &[Integer]) -> Result<Integer> {
    let count = |k: Integer| match k.known() {
        Some(k @ 0..128) => Ok(k as u32),
        _ => Err("a shift count is not a constant below 128".to_string()),
    };
    let fold = |ir: &mut Builder, f: &dyn Fn(Integer, &mut Builder, Integer) -> Integer| {
        operands[1..].iter().fold(operands[0], |a, &b| f(a, ir, b))
    };
    Ok(match (name, operands) {
        ("=" | "static_cast", &[a]) => a,
        ("+", [_, _, ..]) => fold(ir, &Integer::add),
        ("-", [_, _, ..]) => fold(ir, &Integer::sub),
        ("-", &[a]) => Integer::constant(0).sub(ir, a),
        ("*", [_, _, ..]) => fold(ir, &Integer::mul),
        ("&", [_, _, ..]) => fold(ir, &|a, ir, b| a.bitwise(ir, BitOp::And, b)),
        ("|" | "or", [_, _, ..]) => fold(ir, &|a, ir, b| a.bitwise(ir, BitOp::Or, b)),
        ("^" | "xor", [_, _, ..]) => fold(ir, &|a, ir, b| a.bitwise(ir, BitOp::Xor, b)),
        ("~", &[a]) => a.bitwise(ir, BitOp::Xor, Integer::constant(u128::MAX)),
        ("!", &[a]) => {
            let bit = a.non_zero(ir);
            Integer::word(ir.xor(bit, Atom::Const(1)))
        }
        ("<<", &[a, k]) => a.shl(ir, count(k)?),
        (">>", &[a, k]) => a.shr(ir, count(k)?),
        ("cmovznz", &[condition, if_zero, otherwise]) => {
            let bit = condition.non_zero(ir);
            otherwise.select(ir, bit, if_zero)
        }
        _ => return Err(unknown(name, operands)),
    })
}

/// The low `size` bits, and the carry, the borrow or the high word.
fn two_results(
    ir: &mut Builder,
    name: &str,
    size: u32,
    operands: &[Integer],
) -> Result<[Integer; 2]> {
    let words: Vec<_> = operands.iter().map(|a| Integer::word(a.low)).collect();
    let exact = match (name, &words[..]) {
        ("addcarryx" | "subborrowx", &[carry, a, b]) if size == 64 && ir.max(carry.low) <= 1 => {
            // The checker wants a carry that is a bit whatever the inputs' bounds are.
            let bit = carry.non_zero(ir);
            let (low, out) = match name {
                "addcarryx" => ir.add(a.low, b.low, bit),
                _ => ir.sub(a.low, b.low, bit),
            };
            return Ok([low, out].map(Integer::word));
        }
        ("addcarryx", &[carry, a, b]) => a.add(ir, b).add(ir, carry),
        ("subborrowx", &[borrow, a, b]) => a.sub(ir, b).sub(ir, borrow),
        ("mulx", &[a, b]) => a.mul(ir, b),
        _ => return Err(unknown(name, operands)),
    };
    let above = exact.shr(ir, size);
    let above = match name {
        "subborrowx" => Integer::constant(0)
            .sub(ir, above)
            .cast(ir, Type::unsigned(1)),
        _ => Integer::word(above.low),
    };
    Ok([exact.cast(ir, Type::unsigned(size)), above])
}

fn unknown(name: &str, operands: &[Integer]) -> String {
    format!(
        "there is no operation \"{name:.40}\" with {} operands",
        operands.len()
    )
}
