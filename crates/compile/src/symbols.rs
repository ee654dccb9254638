//! The symbols of a unit: which are defined, how they link, and how code reaches them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use llvm::{Callee, Linkage, Location, Module, Op, Value, Visibility};

use crate::Error;

/// A function, a variable or an alias.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// Its name in the assembly.
    pub name: String,
    pub linking: llvm::Symbol,
    /// Whether this unit holds it.
    pub is_defined: bool,
    /// Whether it is in the same linked object, and so needs no entry in the global offset table.
    pub is_near: bool,
}

/// The symbols that a compilation defines or mentions.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    pub list: Vec<Symbol>,
    numbers: BTreeMap<String, u32>,
}

/// The tables that only tell LLVM what to keep.
const HINTS: [&str; 2] = ["llvm.used", "llvm.compiler.used"];

/// What the C library and the C compiler's own library do for the code.
const RUNTIME: [&str; 8] = [
    "memcpy",
    "memmove",
    "memset",
    "abort",
    "__udivti3",
    "__umodti3",
    "__divti3",
    "__modti3",
];

impl Symbols {
    /// Those of the whole module or, with a `root`, those that this function needs. It is then the
    /// only function that is exported.
    pub fn new(module: &Module, root: Option<&str>) -> Result<Symbols, Error> {
        if let Some(location) = &module.assembly {
            return Err(Error::unsupported(location, "inline assembly"));
        }
        let functions = module
            .functions
            .iter()
            .map(|f| (&f.name, &f.symbol, &f.location, !f.blocks.is_empty(), false));
        let globals = module.globals.iter().map(|g| {
            (
                &g.name,
                &g.symbol,
                &g.location,
                g.initializer.is_some(),
                !g.constant,
            )
        });
        let aliases = module
            .aliases
            .iter()
            .map(|a| (&a.name, &a.symbol, &a.location, true, false));
        let mentions = mentions(module);
        let needed = root.map(|root| reachable(&mentions, root));
        refuse_recursion(module, needed.as_ref())?;
        let mut symbols = Symbols::default();
        for (name, linking, location, has_body, is_variable) in
            functions.chain(globals).chain(aliases)
        {
            let is_intrinsic = name.starts_with("llvm.") && !has_body;
            if is_intrinsic
                || HINTS.contains(&name.as_str())
                || needed
                    .as_ref()
                    .is_some_and(|needed| !needed.contains(name.as_str()))
            {
                continue;
            }
            let mut linking = linking.clone();
            let is_defined = has_body && linking.linkage != Linkage::AvailableExternally;
            let is_local = matches!(linking.linkage, Linkage::Internal | Linkage::Private);
            match root {
                Some(root) if root == name => {
                    (linking.linkage, linking.visibility) = (Linkage::External, Visibility::Default)
                }
                // The original's copy of a variable wins, if it is linked too.
                Some(_) if is_defined && is_variable && !is_local => {
                    (linking.linkage, linking.dso_local) = (Linkage::Weak, false)
                }
                Some(_) if is_defined && !is_local => {
                    (linking.linkage, linking.visibility) = (Linkage::Internal, Visibility::Default)
                }
                _ => {}
            }
            let may_be_absent = linking.linkage == Linkage::Weak && !is_defined;
            let is_near = matches!(linking.linkage, Linkage::Internal | Linkage::Private)
                || (!may_be_absent
                    && root != Some(name)
                    && (linking.dso_local || linking.visibility != Visibility::Default));
            let spelled = spelling(name, linking.linkage, location)?;
            symbols.add(
                name,
                Symbol {
                    name: spelled,
                    linking,
                    is_defined,
                    is_near,
                },
            );
        }
        for name in RUNTIME {
            if symbols.number(name).is_none() {
                symbols.add(
                    name,
                    Symbol {
                        name: name.into(),
                        linking: llvm::Symbol::default(),
                        is_defined: false,
                        is_near: false,
                    },
                );
            }
        }
        Ok(symbols)
    }

    fn add(&mut self, name: &str, symbol: Symbol) {
        self.numbers.insert(name.into(), self.list.len() as u32);
        self.list.push(symbol);
    }

    /// The index of the symbol with this name in the module.
    pub fn number(&self, name: &str) -> Option<u32> {
        self.numbers.get(name).copied()
    }

    pub fn get(&self, name: &str) -> Option<&Symbol> {
        Some(&self.list[self.number(name)? as usize])
    }

    /// The symbol, if this unit is to define it.
    pub fn defined(&self, name: &str) -> Option<&Symbol> {
        self.get(name).filter(|symbol| symbol.is_defined)
    }
}

impl Symbol {
    /// The directive that enters a section of its own, which is of this kind unless the source named
    /// another. The number tells it from others of that name.
    pub fn section(
        &self,
        kind: &str,
        flags: &str,
        number: u32,
        location: &Location,
    ) -> Result<String, Error> {
        match &self.linking.section {
            None => Ok(format!(".section {kind}.{},\"{flags}\"", self.name)),
            Some(name) if is_plain(name) => Ok(format!(
                ".section {name},\"{flags}\",@progbits,unique,{number}"
            )),
            Some(name) => Err(Error::unsupported(
                location,
                format!("the section name {name:?}"),
            )),
        }
    }

    /// The directives that say how it links.
    pub fn directives(&self) -> String {
        let binding = match self.linking.linkage {
            Linkage::Weak | Linkage::Common => Some("weak"),
            Linkage::External if self.is_defined => Some("globl"),
            _ => None,
        };
        let visibility = match self.linking.visibility {
            Visibility::Default => None,
            Visibility::Hidden => Some("hidden"),
            Visibility::Protected => Some("protected"),
        };
        let mut text = String::new();
        for directive in binding.into_iter().chain(visibility) {
            let _ = writeln!(text, "\t.{directive} {}", self.name);
        }
        text
    }
}

/// A name that the assembler takes as it is.
fn is_plain(name: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '$');
    name.chars().all(is_allowed) && name.starts_with(|c: char| !c.is_ascii_digit() && c != '$')
}

fn spelling(name: &str, linkage: Linkage, location: &Location) -> Result<String, Error> {
    // LLVM marks with a 1 the names that `asm("name")` gave.
    let name = name.strip_prefix('\u{1}').unwrap_or(name);
    let name = if linkage == Linkage::Private {
        format!("private.{name}")
    } else {
        name.into()
    };
    if is_plain(&name) && !name.starts_with(".L") {
        return Ok(name);
    }
    Err(Error::unsupported(
        location,
        format!("the symbol name {name:?}"),
    ))
}

fn addresses<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
    match value {
        Value::Address(name, _) => found.push(name),
        Value::Aggregate(parts) => parts.iter().for_each(|part| addresses(&part.value, found)),
        Value::Expression(op) => op
            .operands()
            .into_iter()
            .for_each(|part| addresses(&part.value, found)),
        _ => {}
    }
}

/// The names that each definition mentions.
fn mentions(module: &Module) -> BTreeMap<&str, Vec<&str>> {
    let mut mentions: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for function in module
        .functions
        .iter()
        .filter(|f| f.symbol.linkage != Linkage::AvailableExternally)
    {
        let found = mentions.entry(&function.name).or_default();
        for instruction in function.blocks.iter().flat_map(|block| &block.instructions) {
            instruction
                .op
                .operands()
                .into_iter()
                .for_each(|operand| addresses(&operand.value, found));
            if let Op::Call(call) = &instruction.op {
                match &call.callee {
                    Callee::Named(name) => found.push(name),
                    Callee::Indirect(value) => addresses(value, found),
                    Callee::Assembly { .. } => {}
                }
            }
        }
    }
    let globals = module
        .globals
        .iter()
        .filter_map(|global| Some((&global.name, global.initializer.as_ref()?)));
    for (name, value) in globals.chain(
        module
            .aliases
            .iter()
            .map(|alias| (&alias.name, &alias.target)),
    ) {
        addresses(value, mentions.entry(name).or_default());
    }
    mentions
}

fn reachable<'a>(mentions: &BTreeMap<&'a str, Vec<&'a str>>, root: &'a str) -> BTreeSet<&'a str> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![root]);
    while let Some(name) = pending.pop() {
        if found.insert(name) {
            pending.extend(mentions.get(name).into_iter().flatten());
        }
    }
    found
}

/// Refuses a cycle of direct calls.
fn refuse_recursion(module: &Module, needed: Option<&BTreeSet<&str>>) -> Result<(), Error> {
    let mut calls: BTreeMap<&str, Vec<(&str, &Location)>> = BTreeMap::new();
    let own = module
        .functions
        .iter()
        .filter(|f| f.symbol.linkage != Linkage::AvailableExternally);
    for function in own.filter(|f| needed.is_none_or(|needed| needed.contains(f.name.as_str()))) {
        for instruction in function.blocks.iter().flat_map(|block| &block.instructions) {
            if let Op::Call(llvm::Call {
                callee: Callee::Named(callee),
                ..
            }) = &instruction.op
            {
                calls
                    .entry(&function.name)
                    .or_default()
                    .push((callee, &instruction.location));
            }
        }
    }
    let mut is_open: BTreeMap<&str, bool> = BTreeMap::new();
    for &first in calls.keys() {
        let mut stack = vec![(first, 0)];
        while let Some((caller, next)) = stack.pop() {
            let call = calls.get(caller).and_then(|calls| calls.get(next));
            is_open.insert(caller, call.is_some());
            let Some(&(callee, location)) = call else {
                continue;
            };
            stack.push((caller, next + 1));
            match is_open.get(callee) {
                Some(true) => {
                    return Err(Error::unsupported(
                        location,
                        format!("recursion (through {callee})"),
                    ));
                }
                Some(false) => {}
                None => stack.push((callee, 0)),
            }
        }
    }
    Ok(())
}
