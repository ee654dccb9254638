//! Contracts in a few lines of ASCII, for headers and messages.
//!
//! A weighted sum of all of an array's cells is written as the array's name, the largest modulus
//! as p, and like claims about neighbouring cells as one. Nothing is left out but bounds that a
//! cell's width already implies.

use std::fmt;

use dashu_int::ops::{BitTest, PowerOfTwo, UnsignedAbs};
use dashu_int::{IBig, UBig};
use itertools::Itertools;

use crate::{Access, Contract, Expr, Formula, Passing, Place};

/// A contract as text. Each list holds short clauses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Description {
    /// What the names stand for: p, each array that is read as a number, and fixed arguments.
    pub layout: Vec<String>,
    /// The conjuncts of the precondition.
    pub requires: Vec<String>,
    /// The pointers that may be equal.
    pub aliasing: Vec<String>,
    /// The conjuncts of the postcondition.
    pub ensures: Vec<String>,
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sections = [
            ("Where:", &self.layout),
            ("Requires:", &self.requires),
            ("Aliasing:", &self.aliasing),
            ("Ensures:", &self.ensures),
        ];
        let lines = sections.into_iter().flat_map(|(title, clauses)| {
            let titles = std::iter::once(title).chain(std::iter::repeat(""));
            titles.zip(clauses).map(|(t, c)| format!("{t:<10}{c}"))
        });
        write!(f, "{}", lines.format("\n"))
    }
}

/// Decimal if it is small, a sum of powers of two if that is shorter, and else hexadecimal.
pub fn show_number(x: &IBig) -> String {
    const SMALL_BITS: usize = 12;
    if x.unsigned_abs().bit_len() <= SMALL_BITS {
        return x.to_string();
    }
    let hexadecimal = format!("{x:#x}");
    let mut text = String::new();
    let mut rest = x.clone();
    while !rest.is_zero() && text.len() <= hexadecimal.len() + 2 {
        let negative = rest < IBig::ZERO;
        text += match (text.is_empty(), negative) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        let size = (&rest).unsigned_abs();
        let length = size.bit_len();
        let term = if length <= SMALL_BITS {
            text += &size.to_string();
            size
        } else {
            let nearest = length - usize::from(!size.bit(length - 2));
            text += &format!("2^{nearest}");
            UBig::ONE << nearest
        };
        rest = if negative { rest + term } else { rest - term };
    }
    if rest.is_zero() && text.len() <= hexadecimal.len() + 2 {
        text
    } else {
        hexadecimal
    }
}

/// An input or an output, as the caller knows it.
#[derive(Clone, PartialEq)]
struct Cell {
    name: String,
    /// Its index and its array's length, unless it is a scalar.
    position: Option<(usize, usize)>,
    bits: u32,
}

impl Cell {
    /// This cell and the `count - 1` after it.
    fn show(&self, count: usize) -> String {
        let name = &self.name;
        match self.position {
            None => name.clone(),
            Some((index, _)) if count == 1 => format!("{name}[{index}]"),
            Some((_, len)) if count == len => format!("{name}[i]"),
            Some((index, _)) => format!("{name}[{index}..{}]", index + count - 1),
        }
    }
}

struct Writer<'a> {
    inputs: Vec<Cell>,
    outputs: Vec<Cell>,
    modulus: Option<&'a UBig>,
    /// The arrays that have been read as numbers, with their weights.
    numbers: Vec<(String, Vec<usize>)>,
}

impl<'a> Writer<'a> {
    fn new(contract: &'a Contract) -> Self {
        let signature = &contract.signature;
        let cell = |((parameter, index), bits): (Place, u32), is_output: bool| {
            let parameter = &signature.parameters[parameter];
            let (position, updated) = match parameter.passing {
                Passing::Array { len, access, .. } => {
                    (Some((index, len)), access == Access::ReadWrite)
                }
                _ => (None, false),
            };
            let prime = if is_output && updated { "'" } else { "" };
            let name = format!("{}{prime}", parameter.name);
            Cell {
                name,
                position,
                bits,
            }
        };
        let returned = signature.returns.map(|bits| Cell {
            name: "result".into(),
            position: None,
            bits,
        });
        let stored = signature.stored_outputs().into_iter();
        let read = signature.inputs().into_iter();
        let p_is_free = signature.parameters.iter().all(|p| p.name != "p");
        Writer {
            inputs: read.map(|c| cell(c, false)).collect(),
            outputs: stored.map(|c| cell(c, true)).chain(returned).collect(),
            modulus: contract.modulus().filter(|_| p_is_free),
            numbers: Vec::new(),
        }
    }

    fn cell(&self, e: &Expr) -> Option<&Cell> {
        match *e {
            Expr::Input(i) => self.inputs.get(i as usize),
            Expr::Output(i) => self.outputs.get(i as usize),
            _ => None,
        }
    }

    fn constant(&self, c: &IBig) -> String {
        let Some(p) = self.modulus.filter(|p| p.bit_len() > 1) else {
            return show_number(c);
        };
        let p = IBig::from(p.clone());
        let (times, rest) = ((c + 1) / &p, (c + 1) % &p);
        let less = match i8::try_from(rest) {
            Ok(0) => " - 1",
            Ok(1) => "",
            _ => return show_number(c),
        };
        match u8::try_from(times) {
            Ok(1) => format!("p{less}"),
            Ok(times @ 2..) => format!("{times}*p{less}"),
            _ => show_number(c),
        }
    }

    /// The array's name, if the terms weigh all its cells as every earlier sum did.
    fn number(&mut self, terms: &[Expr]) -> Option<String> {
        let mut weights = Vec::new();
        let mut names = Vec::new();
        for (index, term) in terms.iter().enumerate() {
            let Expr::Product(factors) = term else {
                return None;
            };
            let [Expr::Const(weight), limb] = &factors[..] else {
                return None;
            };
            let cell = self.cell(limb)?;
            let weight = UBig::try_from(weight.clone()).ok()?;
            if cell.position != Some((index, terms.len())) || !weight.is_power_of_two() {
                return None;
            }
            weights.push(weight.bit_len() - 1);
            names.push(cell.name.clone());
        }
        let name = names.into_iter().all_equal_value().ok()?;
        match self.numbers.iter().find(|known| known.0 == name) {
            Some(known) => (known.1 == weights).then_some(name),
            None => {
                self.numbers.push((name.clone(), weights));
                Some(name)
            }
        }
    }

    fn expr(&mut self, e: &Expr) -> String {
        match e {
            Expr::Const(c) => self.constant(c),
            Expr::Input(_) | Expr::Output(_) => self.cell(e).map_or("0".into(), |c| c.show(1)),
            Expr::Sum(terms) if terms.is_empty() => "0".into(),
            Expr::Sum(terms) => self.number(terms).unwrap_or_else(|| {
                let sum = terms.iter().map(|term| self.expr(term)).join(" + ");
                sum.replace("+ -", "- ")
            }),
            Expr::Product(factors) => self.product(factors),
            Expr::Mod(e, m) => {
                let m = Expr::Const(m.clone().into());
                format!("({} mod {})", self.factor(e), self.factor(&m))
            }
        }
    }

    fn product(&mut self, factors: &[Expr]) -> String {
        let is = |e: &Expr, c: IBig| *e == Expr::Const(c);
        let negations = factors.iter().filter(|e| is(e, IBig::NEG_ONE)).count();
        let shown = factors.iter();
        let shown = shown.filter(|e| !is(e, IBig::ONE) && !is(e, IBig::NEG_ONE));
        let text = shown.map(|e| self.factor(e)).join("*");
        let sign = if negations % 2 == 1 { "-" } else { "" };
        format!("{sign}{}", if text.is_empty() { "1" } else { &text })
    }

    fn factor(&mut self, e: &Expr) -> String {
        let text = self.expr(e);
        if matches!(e, Expr::Mod(..)) || !text.contains([' ', '-']) {
            text
        } else {
            format!("({text})")
        }
    }

    fn is_implied_by_width(&self, f: &Formula) -> bool {
        matches!(f, Formula::AtMost(a, Expr::Const(max))
            if self.cell(a).is_some_and(|cell| max + 1 >= IBig::ONE << cell.bits as usize))
    }

    /// Whether `later` is the same constant as `first`, or the cell `distance` after it.
    fn follows(&self, first: &Expr, later: &Expr, distance: usize) -> bool {
        match (self.cell(first), self.cell(later)) {
            (Some(a), Some(b)) => {
                let shifted = a.position.map(|(index, len)| (index + distance, len));
                a.name == b.name && shifted.is_some() && shifted == b.position
            }
            _ => matches!(first, Expr::Const(_)) && first == later,
        }
    }

    /// How many formulas at the front say the same of consecutive cells.
    fn run_length(&self, parts: &[&Formula]) -> usize {
        let repeats = |&distance: &usize| match (parts[0], parts[distance]) {
            (Formula::Equal(a, b), Formula::Equal(c, d))
            | (Formula::AtMost(a, b), Formula::AtMost(c, d)) => {
                self.follows(a, c, distance) && self.follows(b, d, distance)
            }
            _ => false,
        };
        1 + (1..parts.len()).take_while(repeats).count()
    }

    fn clauses(&mut self, f: &Formula) -> Vec<String> {
        let mut parts = f.conjuncts();
        parts.retain(|part| !self.is_implied_by_width(part));
        let mut clauses = Vec::new();
        let mut rest = &parts[..];
        while !rest.is_empty() {
            let count = self.run_length(rest);
            clauses.push(self.clause(rest[0], count));
            rest = &rest[count..];
        }
        clauses
    }

    fn clause(&mut self, f: &Formula, count: usize) -> String {
        let mut side = |e: &Expr| match self.cell(e) {
            Some(cell) => cell.show(count),
            None => self.expr(e),
        };
        match f {
            Formula::Equal(a, b) => format!("{} = {}", side(a), side(b)),
            Formula::AtMost(a, b) => {
                let (a, b) = (side(a), side(b));
                match b.strip_suffix(" - 1") {
                    Some(limit) => format!("{a} < {limit}"),
                    None => format!("{a} <= {b}"),
                }
            }
            Formula::Congruent(a, b, m) => {
                let m = Expr::Const(m.clone().into());
                format!("{} = {} (mod {})", side(a), side(b), side(&m))
            }
            Formula::All(_) => match self.clauses(f).join(" and ") {
                text if text.is_empty() => "true".into(),
                text => text,
            },
            Formula::Any(parts) if parts.is_empty() => "false".into(),
            Formula::Any(parts) => {
                let mut alternatives = parts.iter().map(|part| self.clause(part, 1));
                format!("(({}))", alternatives.join(") or ("))
            }
        }
    }

    fn layout(&self) -> Vec<String> {
        let modulus = self.modulus.map(|p| show_number(&p.clone().into()));
        let mut layout = Vec::from_iter(modulus.map(|p| format!("p = {p}")));
        for weights in self.numbers.iter().map(|number| &number.1).unique() {
            let alike = self.numbers.iter().filter(|number| number.1 == *weights);
            let names = alike.map(|number| &number.0).join(", ");
            layout.push(format!("{names}: {}", show_weights(weights)));
        }
        layout
    }
}

fn show_weights(weights: &[usize]) -> String {
    let count = weights.len();
    let step = weights.get(1).map_or(0, |w| w.abs_diff(weights[0]));
    let ascending = (0..count).map(|i| i * step);
    if count > 1 && ascending.clone().eq(weights.iter().copied()) {
        format!("{count} digits in base 2^{step}, least significant first")
    } else if count > 1 && ascending.rev().eq(weights.iter().copied()) {
        format!("{count} digits in base 2^{step}, most significant first")
    } else {
        format!("digits at bit positions {}", weights.iter().format(", "))
    }
}

impl Contract {
    /// The contract as text.
    pub fn describe(&self) -> Description {
        let mut writer = Writer::new(self);
        let requires = writer.clauses(&self.requires);
        let ensures = writer.clauses(&self.ensures);
        let parameters = &self.signature.parameters;
        let fixed = parameters.iter().filter_map(|p| match &p.passing {
            Passing::FixedScalar(word) => Some(format!("{} = {word:#x}", p.name)),
            Passing::FixedArray(words) => {
                Some(format!("{} = {{{:#x}}}", p.name, words.iter().format(", ")))
            }
            _ => None,
        });
        let pairs = self.signature.may_alias.iter();
        let aliasing = pairs.filter_map(|&(i, j)| {
            let (a, b) = parameters.get(i).zip(parameters.get(j))?;
            Some(format!("{} may equal {}", a.name, b.name))
        });
        let aliasing = Some(aliasing.format(", ").to_string()).filter(|text| !text.is_empty());
        Description {
            layout: writer.layout().into_iter().chain(fixed).collect(),
            requires,
            aliasing: aliasing.into_iter().collect(),
            ensures,
        }
    }
}
