//! The checker's linear forms and facts, seen as Rust's own numbers.

use std::collections::BTreeMap;

use kernel::leak_check;
use kernel::leak_language::Expression;
use kernel::leak_linear::{self as linear, Knowledge, Linear};
use kernel::leak_memory::Content;
use kernel::leak_transfer::{self as transfer, Fact};
use kernel::leak_value::{self as value, Number, Value};
use kernel::table::{self, Table};
use kernel::{Int, List};

/// A symbol's number.
pub type Symbol = u32;
/// Symbols with their coefficients, sorted by symbol.
pub type Terms = List<(Int, Int)>;
/// The contents of a block.
pub type Runs = List<(Int, Content)>;

/// 2^64.
pub const WORD: i128 = 1 << 64;

/// A number that the checker computed. Those that do not fit are as good as infinite.
pub fn number(value: &Int) -> i128 {
    const HUGE: i128 = 1 << 120;
    value.to().map_or(
        if value.ltb(&Int::small(0)) {
            -HUGE
        } else {
            HUGE
        },
        |value: i128| value.clamp(-HUGE, HUGE),
    )
}

pub fn items(terms: &Terms) -> impl Iterator<Item = (Symbol, i128)> + Clone + use<> {
    let items: Vec<_> = terms
        .iter()
        .map(|(symbol, coefficient)| (number(symbol) as Symbol, number(coefficient)))
        .collect();
    items.into_iter()
}

pub fn terms(items: impl IntoIterator<Item = (Symbol, i128)>) -> Terms {
    items
        .into_iter()
        .map(|(symbol, coefficient)| (symbol.into(), Int::small(coefficient)))
        .collect()
}

/// The terms plus some number of a range.
pub fn form(terms: Terms, least: i128, most: i128) -> Linear {
    Linear {
        terms_of: terms,
        least: Int::small(least),
        most: Int::small(most),
    }
}

pub fn constant(value: i128) -> Linear {
    form(List::new(), value, value)
}

pub fn symbol(symbol: Symbol) -> Linear {
    form(terms([(symbol, 1)]), 0, 0)
}

pub fn times(factor: i128, a: &Linear) -> Linear {
    linear::times(&Int::small(factor), a)
}

pub fn is_exact(a: &Linear) -> bool {
    a.least == a.most
}

/// The value of a form that names no symbol and leaves no choice.
pub fn as_constant(a: &Linear) -> Option<i128> {
    (a.terms_of.is_empty() && is_exact(a)).then(|| number(&a.least))
}

/// The same word, with its constant within a signed word.
pub fn reduced(a: &Linear) -> Linear {
    linear::shifted(
        a,
        &Int::small(-(number(&a.least) + WORD / 2).div_euclid(WORD) * WORD),
    )
}

/// The terms of the symbols that pass a test, without the constant.
pub fn part(a: &Linear, test: impl Fn(Symbol) -> bool) -> Linear {
    form(
        terms(items(&a.terms_of).filter(|&(symbol, _)| test(symbol))),
        0,
        0,
    )
}

/// The quotient of an exact form, if every coefficient is a multiple.
pub fn divided(a: &Linear, divisor: i128) -> Option<Linear> {
    let divides = items(&a.terms_of)
        .map(|(_, coefficient)| coefficient)
        .chain([number(&a.least)])
        .all(|each| each % divisor == 0);
    let quotient = number(&a.least) / divisor;
    divides.then(|| {
        form(
            linear::divide(&a.terms_of, &Int::small(divisor)),
            quotient,
            quotient,
        )
    })
}

/// The greatest value of a form, if one is known.
pub fn upper(known: &Knowledge, a: &Linear) -> Option<i128> {
    linear::upper(known, &Int::small(1), &a.terms_of).map(|bound| number(&bound.add(&a.most)))
}

pub fn bounds(known: &Knowledge, a: &Linear) -> Option<(i128, i128)> {
    linear::bounds(known, a).map(|(low, high)| (number(&low), number(&high)))
}

pub fn linear_of(value: &Value) -> Linear {
    value::linear_of(&value.number_of)
}

/// A public word with this form and origin.
pub fn public(a: &Linear, origin: i128) -> Value {
    Value {
        public_bits: 64.into(),
        origin: Some(Int::small(origin)),
        number_of: value::form(a),
    }
}

/// The form of a value that has just one.
pub fn exact(value: &Value) -> Option<&Linear> {
    if let Number::Form(a) = &value.number_of {
        Some(a).filter(|a| is_exact(a))
    } else {
        None
    }
}

pub fn literal(value: &Value) -> Option<u64> {
    value::literal(&value.number_of)?.to()
}

pub fn variable(fact: &Fact, variable: u32) -> Value {
    value::variable(&fact.values, &variable.into())
}

pub fn is_secret(fact: &Fact, expression: &Expression) -> bool {
    !value::is_public(&transfer::value_in(fact, expression))
}

pub fn entries<T: Clone + 'static>(table: &Table<T>) -> Vec<(u32, T)> {
    leak_check::entries(table)
        .iter()
        .map(|(key, value)| (number(key) as u32, value.clone()))
        .collect()
}

pub fn tabulate<T: Clone + 'static>(entries: impl IntoIterator<Item = (u32, T)>) -> Table<T> {
    entries
        .into_iter()
        .fold(table::empty_table(), |table, (key, value)| {
            table::insert(&table, &key.into(), &value)
        })
}

/// The symbols of one fact, in terms of another's. A symbol that is left out stands for itself.
#[derive(Clone, Default)]
pub struct Witness(pub BTreeMap<Symbol, Linear>);

impl Witness {
    pub fn apply(&self, a: &Linear) -> Linear {
        if !a
            .terms_of
            .iter()
            .any(|(symbol, _)| self.0.contains_key(&(number(symbol) as Symbol)))
        {
            return a.clone();
        }
        let start = Linear {
            terms_of: List::new(),
            ..a.clone()
        };
        items(&a.terms_of).fold(start, |sum, (name, coefficient)| {
            let meaning = self.0.get(&name).cloned().unwrap_or_else(|| symbol(name));
            linear::plus(&sum, &times(coefficient, &meaning))
        })
    }

    /// From a later fact's symbols, by way of this witness's fact.
    pub fn before(&self, later: &Witness) -> Witness {
        let mut meanings = self.0.clone();
        meanings.extend(
            later
                .0
                .iter()
                .map(|(&name, meaning)| (name, self.apply(meaning))),
        );
        Witness(meanings)
    }

    pub fn table(&self) -> Table<(Terms, Int)> {
        tabulate(
            self.0
                .iter()
                .map(|(&name, meaning)| (name, (meaning.terms_of.clone(), meaning.least.clone()))),
        )
    }
}
