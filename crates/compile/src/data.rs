//! Prints variables, constants and aliases. This is trusted: the validator sees only code.

use std::fmt::Write;

use itertools::Itertools;
use llvm::{Cast, Global, Linkage, Location, Module, Op, Type, Value};

use crate::Error;
use crate::symbols::Symbols;

/// A stretch of an initializer.
enum Piece {
    Bytes(Vec<u8>),
    Zeros(u64),
    Address(String, i64),
    /// Four bytes: an address, less that of the table which holds it.
    Distance(String, i64, String),
}

/// The definitions of the module's data that are among the symbols.
pub fn print(module: &Module, symbols: &Symbols) -> Result<String, Error> {
    let mut text = String::new();
    for global in module
        .globals
        .iter()
        .filter(|global| symbols.defined(&global.name).is_some())
    {
        text += &match global.symbol.linkage {
            Linkage::Appending => constructors(global, symbols)?,
            _ => variable(global, symbols)?,
        };
    }
    for alias in &module.aliases {
        let Some(symbol) = symbols.defined(&alias.name) else {
            continue;
        };
        let (Value::Address(target, offset), false) = (&alias.target, alias.resolved_at_load)
        else {
            return Err(Error::unsupported(
                &alias.location,
                "an ifunc or a computed alias",
            ));
        };
        let target = name_of(target, symbols, &alias.location)?;
        let _ = writeln!(
            text,
            "\n{}\t.set {}, {target}{offset:+}",
            symbol.directives(),
            symbol.name
        );
    }
    Ok(text)
}

fn name_of(name: &str, symbols: &Symbols, location: &Location) -> Result<String, Error> {
    let symbol = symbols
        .get(name)
        .ok_or_else(|| Error::unsupported(location, format!("the address of {name}")))?;
    Ok(symbol.name.clone())
}

fn variable(global: &Global, symbols: &Symbols) -> Result<String, Error> {
    let symbol = symbols
        .defined(&global.name)
        .expect("the caller chose defined symbols");
    if symbol.linking.thread_local {
        return Err(Error::unsupported(
            &global.location,
            "a thread-local variable",
        ));
    }
    let mut pieces = Vec::new();
    lay_out(
        &global.ty,
        global.initializer.as_ref().unwrap_or(&Value::Zero),
        &global.location,
        &mut pieces,
    )?;
    let is_relocated = pieces
        .iter()
        .any(|piece| matches!(piece, Piece::Address(..)));
    let (kind, flags) = match global.constant {
        true if is_relocated => (".data.rel.ro", "aw"),
        true => (".rodata", "a"),
        false if pieces.iter().all(|piece| matches!(piece, Piece::Zeros(_))) => (".bss", "aw"),
        false => (".data", "aw"),
    };
    let number = symbols.number(&global.name).expect("it is defined");
    let section = symbol.section(kind, flags, number, &global.location)?;
    let (name, align) = (
        &symbol.name,
        symbol.linking.align.unwrap_or(global.ty.align()),
    );
    let mut text = format!(
        "\n\t{section}\n{}\t.type {name}, @object\n\t.balign {align}\n{name}:\n",
        symbol.directives()
    );
    for piece in pieces {
        let _ = match piece {
            Piece::Bytes(bytes) => text.write_str(&byte_lines(&bytes)),
            Piece::Distance(target, offset, table) => {
                let [target, table] =
                    [target, table].map(|name| name_of(&name, symbols, &global.location));
                writeln!(text, "\t.long {}{offset:+}-{}", target?, table?)
            }
            Piece::Zeros(count) => writeln!(text, "\t.zero {count}"),
            Piece::Address(target, offset) => writeln!(
                text,
                "\t.quad {}{offset:+}",
                name_of(&target, symbols, &global.location)?
            ),
        };
    }
    // No two objects share an address, however small they are.
    let padding = if global.ty.size() == 0 {
        "\t.zero 1\n"
    } else {
        ""
    };
    Ok(format!("{text}\t.size {name}, .-{name}\n{padding}"))
}

pub fn byte_lines(bytes: &[u8]) -> String {
    let line = |bytes: &[u8]| {
        format!(
            "\t.byte {}\n",
            bytes.iter().map(|byte| format!("{byte:#04x}")).join(", ")
        )
    };
    bytes.chunks(16).map(line).collect()
}

/// Appends as many bytes as an element of an array of this type has.
fn lay_out(
    ty: &Type,
    value: &Value,
    location: &Location,
    pieces: &mut Vec<Piece>,
) -> Result<(), Error> {
    let mut bytes = match value {
        Value::Zero | Value::Undefined | Value::Int(0) => {
            pieces.push(Piece::Zeros(ty.size()));
            return Ok(());
        }
        Value::Address(name, offset) if ty.size() == 8 => {
            pieces.push(Piece::Address(name.clone(), *offset));
            return Ok(());
        }
        Value::Expression(op) => match &**op {
            Op::Cast {
                op: Cast::PtrToInt | Cast::IntToPtr,
                value,
                ..
            } if ty.size() == value.ty.size() => {
                return lay_out(ty, &value.value, location, pieces);
            }
            _ => {
                let distance = distance(op).filter(|_| ty.size() == 4);
                pieces.push(distance.ok_or_else(|| {
                    Error::unsupported(location, "an initializer that computes with addresses")
                })?);
                return Ok(());
            }
        },
        Value::Aggregate(parts) if ty.lane().bits() != 1 => {
            let mut end = 0;
            for (index, part) in (0..).zip(parts) {
                let start = ty.member(index).map_or(end, |(_, offset)| offset);
                pieces.extend((start > end).then(|| Piece::Zeros(start - end)));
                lay_out(&part.ty, &part.value, location, pieces)?;
                end = start + part.ty.size();
            }
            pieces.extend((ty.size() > end).then(|| Piece::Zeros(ty.size() - end)));
            return Ok(());
        }
        Value::Int(number) => number.to_le_bytes().to_vec(),
        Value::Wide(words) => words.iter().flat_map(|word| word.to_le_bytes()).collect(),
        Value::Bytes(bytes) => bytes.clone(),
        Value::Float(_) => return Err(Error::unsupported(location, "floating point")),
        _ => {
            return Err(Error::unsupported(
                location,
                format!("this initializer of {ty}"),
            ));
        }
    };
    bytes.resize(ty.size() as usize, 0);
    match pieces.last_mut() {
        Some(Piece::Bytes(earlier)) => earlier.extend(bytes),
        _ => pieces.push(Piece::Bytes(bytes)),
    }
    Ok(())
}

/// An entry of the tables of 32-bit distances that LLVM makes of tables of pointers.
fn distance(op: &Op) -> Option<Piece> {
    fn inner(value: &Value) -> Option<&Op> {
        if let Value::Expression(op) = value {
            Some(op)
        } else {
            None
        }
    }
    fn address(value: &Value) -> Option<(&String, i64)> {
        match (value, inner(value)) {
            (Value::Address(name, offset), _) => Some((name, *offset)),
            (
                _,
                Some(Op::Cast {
                    op: Cast::PtrToInt,
                    value,
                    ..
                }),
            ) => address(&value.value),
            _ => None,
        }
    }
    let Op::Cast {
        op: Cast::Trunc,
        value,
        ..
    } = op
    else {
        return None;
    };
    let Op::Binary {
        op: llvm::Binary::Sub,
        left,
        right,
        ..
    } = inner(&value.value)?
    else {
        return None;
    };
    let ((target, ahead), (table, behind)) = (address(&left.value)?, address(&right.value)?);
    Some(Piece::Distance(
        target.clone(),
        ahead.wrapping_sub(behind),
        table.clone(),
    ))
}

/// The functions that run when the program starts or ends.
fn constructors(global: &Global, symbols: &Symbols) -> Result<String, Error> {
    const DEFAULT_PRIORITY: u128 = 65535;
    let unknown = || Error::unsupported(&global.location, format!("the table {}", global.name));
    let array = match global.name.as_str() {
        "llvm.global_ctors" => "init_array",
        "llvm.global_dtors" => "fini_array",
        _ => return Err(unknown()),
    };
    let Some(Value::Aggregate(entries)) = &global.initializer else {
        return Ok(String::new());
    };
    let mut text = String::new();
    for entry in entries {
        let Value::Aggregate(fields) = &entry.value else {
            return Err(unknown());
        };
        let values: Vec<_> = fields.iter().map(|field| &field.value).collect();
        let [Value::Int(priority), Value::Address(function, 0), ..] = values[..] else {
            return Err(unknown());
        };
        let suffix = if *priority == DEFAULT_PRIORITY {
            String::new()
        } else {
            format!(".{priority:05}")
        };
        let function = name_of(function, symbols, &global.location)?;
        let _ = writeln!(
            text,
            "\n\t.section .{array}{suffix},\"aw\",@{array}\n\t.balign 8\n\t.quad {function}"
        );
    }
    Ok(text)
}
