//! The entry of a function that has a routine for each case of equal pointers.
//!
//! Each routine is proved by itself. The comparisons that choose among them are printed here, and
//! are not proved: they change only `rax` and the flags, in which no argument is passed.

use x86::Abi;

use crate::Record;

/// The symbol of the routine of case `number`, where 0 is that of pointers that differ.
pub fn symbol(record: &Record, number: usize) -> String {
    let name = &record.source.name;
    if record.cases.is_empty() {
        name.clone()
    } else {
        format!("{name}_case{number}")
    }
}

/// Where argument `index` is on entry.
fn place(abi: Abi, index: usize) -> String {
    let (registers, first_on_stack): (&[&str], _) = match abi {
        Abi::Sysv => (&["rdi", "rsi", "rdx", "rcx", "r8", "r9"], 8),
        Abi::Win64 => (&["rcx", "rdx", "r8", "r9"], 40),
    };
    match registers.get(index) {
        Some(register) => format!("%{register}"),
        None => format!("{}(%rsp)", first_on_stack + 8 * (index - registers.len())),
    }
}

/// The entry's labels and instructions.
pub fn entry(record: &Record) -> Vec<String> {
    let (name, abi) = (&record.source.name, record.target.abi);
    let mut lines = vec!["\tendbr64".to_owned()];
    for number in 0..=record.cases.len() {
        lines.push(format!(".L{name}_choose{number}:"));
        for (child, stored) in (1..)
            .zip(&record.cases)
            .filter(|(_, stored)| stored.case.parent == number)
        {
            let (a, b) = stored.case.equal;
            lines.push(format!("\tmov {}, %rax", place(abi, a)));
            lines.push(format!("\tcmp {}, %rax", place(abi, b)));
            lines.push(format!("\tje .L{name}_choose{child}"));
        }
        lines.push(format!(
            "\tjmp {}",
            emit::assembly::local_entry(&symbol(record, number))
        ));
    }
    lines
}

/// The pairs of parameters that the entry compares, by name.
pub fn compared(record: &Record) -> Vec<String> {
    let name = |index: usize| &record.source.signature.parameters[index].name;
    let pairs = record
        .cases
        .iter()
        .filter(|stored| stored.case.parent == 0)
        .map(|stored| stored.case.equal);
    pairs
        .map(|(a, b)| format!("{} may equal {}", name(a), name(b)))
        .collect()
}
