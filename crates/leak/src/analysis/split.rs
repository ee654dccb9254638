//! Where one path is better followed as two, or one world as several.
//!
//! The checker's forms are linear and do not wrap. A value that may wrap, a conditional move, the
//! low bits of a small number and the index of a jump table all become exact in separate cases.

use kernel::Int;
use kernel::leak_language::{Expression, Operator, Relation, Statement};
use kernel::leak_linear::{self as linear, Linear};
use kernel::leak_memory::{self as memory, Content};
use kernel::leak_transfer::{self as transfer, Fact};
use kernel::leak_value::{self as value, Number};

use super::entry::Role;
use super::explore::Explorer;
use super::forms::*;
use super::routes::Path;
use crate::lower::Lowered;
use crate::lower::build::{RSP, mentions, operands};

/// The most splits of a path within one block.
const MAX_SPLITS: u32 = 3;
/// The most values of a small number, and of the index of a jump table.
const MAX_VALUES: i128 = 256;
const MAX_TARGETS: i128 = 1 << 13;
/// How many times a case may be halved.
const MAX_CASE_DEPTH: u32 = 12;
/// A sum that wraps for more values than this is data, and not a counter.
const MAX_OVERHANG: i128 = 1 << 16;

/// A distinction that would make a statement exact.
pub enum Split {
    /// Whether an exact form is at most a bound.
    Cases(Linear, i128, Purpose),
    /// The remainder of a block's address, by a modulus.
    Alignment(usize, i128),
    /// The lower half of a block's address.
    Halves(usize),
    /// The value of a global pointer.
    Pointer(u64),
    /// None: the statement reads through a null pointer, and faults.
    Fault,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The cases may be joined at the next block.
    Brief,
    /// The cases stay apart until the next call, return or long block.
    Lasting,
    /// The cases go to different targets.
    Jump,
}

/// Whether a variable of the expression has a symbol.
fn is_symbolic(fact: &Fact, expression: &Expression) -> bool {
    match expression {
        Expression::Var(name) => match value::variable(&fact.values, name).number_of {
            Number::Any => false,
            Number::Form(form) => !form.terms_of.is_empty(),
            Number::Truth(..) => true,
        },
        _ => operands(expression).any(|operand| is_symbolic(fact, operand)),
    }
}

/// One statement of a path, and what is known just before it.
pub struct Inspection<'a> {
    pub explorer: &'a Explorer<'a>,
    pub path: &'a Path,
    pub lowered: &'a Lowered,
    pub fact: &'a Fact,
}

impl Inspection<'_> {
    pub fn statement(&self, statement: &Statement) -> Option<Split> {
        match statement {
            Statement::Assign(_, expression) | Statement::Store(_, _, expression) => {
                self.expression(expression)
            }
            Statement::Load(_, size, address) if number(size) >= 4 => {
                self.load(number(size), address)
            }
            Statement::Name(name, bits) => {
                let (form, modulus) = (
                    self.form(&Expression::Var(name.clone()))?,
                    1 << number(bits),
                );
                let fits = |base: i128| {
                    linear::window(
                        &self.fact.known,
                        &Int::small(modulus),
                        &Int::small(base),
                        &form,
                    )
                    .is_some()
                };
                (!fits(0) && !fits(-modulus / 2))
                    .then(|| self.wrap(&form, modulus, 0, MAX_OVERHANG))?
            }
            _ => None,
        }
    }

    /// The exact form of an expression that has a symbol.
    fn form(&self, expression: &Expression) -> Option<Linear> {
        is_symbolic(self.fact, expression)
            .then(|| exact(&transfer::value_in(self.fact, expression)).cloned())?
    }

    fn expression(&self, expression: &Expression) -> Option<Split> {
        if let Expression::Compare(relation, a, b) = expression {
            let base = if *relation == Relation::Less {
                -WORD / 2
            } else {
                0
            };
            return [a, b].into_iter().find_map(|operand| match &**operand {
                Expression::Low(bits, inner) => {
                    self.wrap(&self.form(inner)?, 1 << number(bits), 0, WORD)
                }
                Expression::Extend(bits, inner) => self.wrap(
                    &self.form(inner)?,
                    1 << number(bits),
                    -1 << (number(bits) - 1),
                    WORD,
                ),
                _ => self.wrap(&self.form(operand)?, WORD, base, WORD),
            });
        }
        operands(expression)
            .find_map(|operand| self.expression(operand))
            .or_else(|| match expression {
                Expression::Low(bits, inner) => {
                    let (form, modulus) = (self.form(inner)?, 1 << number(bits));
                    if modulus >= 1 << 32 {
                        return self
                            .halves(&form)
                            .or_else(|| self.wrap(&form, modulus, 0, MAX_OVERHANG));
                    }
                    let aligns = modulus <= 128 || modulus <= 4096 && mentions(inner, RSP);
                    let fits = || {
                        linear::window(
                            &self.fact.known,
                            &Int::small(modulus),
                            &Int::small(0),
                            &form,
                        )
                        .is_some()
                    };
                    aligns
                        .then(|| self.alignment(&form, modulus))
                        .flatten()
                        .or_else(|| (modulus < 256 || !fits()).then(|| self.values(&form))?)
                }
                Expression::Extend(bits, inner) if number(bits) == 32 => {
                    self.wrap(&self.form(inner)?, 1 << 32, -1 << 31, MAX_OVERHANG)
                }
                Expression::Binary(
                    Operator::And
                    | Operator::Shr
                    | Operator::Sar
                    | Operator::Or
                    | Operator::Xor
                    | Operator::MulHigh,
                    a,
                    _,
                ) if self.explorer.is_careful() => self.values(&self.form(a)?),
                Expression::Select(condition, yes, no) => self.choice(condition, yes, no),
                _ => None,
            })
    }

    /// The two cases, if both can occur and the path could tell them apart before this instruction.
    fn cases(&self, form: &Linear, bound: i128, purpose: Purpose) -> Option<Split> {
        let (low, high) = bounds(&self.path.fact.known, form)?;
        let is_plain = items(&form.terms_of).all(|(symbol, _)| {
            i128::from(symbol) < number(&self.path.fact.symbols)
                && (!self.explorer.entry.is_base(symbol)
                    || self.explorer.entry.is_lower_half(symbol))
        });
        let has_room = match purpose {
            Purpose::Brief => self.path.splits < MAX_SPLITS,
            Purpose::Lasting => self.path.case_depth < MAX_CASE_DEPTH,
            Purpose::Jump => self.path.splits < 32,
        };
        (is_plain && has_room && is_exact(form) && low <= bound && bound < high)
            .then(|| Split::Cases(form.clone(), bound, purpose))
    }

    /// Separates the values that wrap from those that do not, if there are two such kinds.
    fn wrap(&self, form: &Linear, modulus: i128, base: i128, overhang: i128) -> Option<Split> {
        let form = Linear {
            terms_of: if modulus == WORD {
                form.terms_of.clone()
            } else {
                linear::without_multiples(&Int::small(modulus), &form.terms_of)
            },
            ..form.clone()
        };
        let (low, high) = bounds(&self.fact.known, &form)?;
        let edge = (low - base).div_euclid(modulus) * modulus + modulus + base;
        (high < edge + modulus && (edge - low).min(high - edge + 1) <= overhang)
            .then(|| self.cases(&form, edge - 1, Purpose::Brief))?
    }

    /// Halves the values of a small number.
    fn values(&self, form: &Linear) -> Option<Split> {
        let (low, high) = self
            .explorer
            .is_careful()
            .then(|| bounds(&self.fact.known, form))??;
        // What a loop loads anew in each turn is data.
        if items(&form.terms_of).any(|(symbol, _)| i128::from(symbol) >= self.explorer.turn_symbols)
        {
            return None;
        }
        let most = MAX_VALUES.min(1 << (MAX_CASE_DEPTH - self.path.case_depth));
        (high - low <= most)
            .then(|| self.cases(form, (low + high).div_euclid(2), Purpose::Lasting))?
    }

    fn choice(&self, condition: &Expression, yes: &Expression, no: &Expression) -> Option<Split> {
        let is_flag = matches!((yes, no), (Expression::Lit(_), Expression::Lit(_)));
        if is_flag && !self.lowered.feeds_jump && !self.explorer.is_careful()
            || !is_symbolic(self.fact, condition)
            || [condition, yes, no]
                .iter()
                .any(|each| is_secret(self.fact, each))
        {
            return None;
        }
        let (relation, a, b) = match transfer::value_in(self.fact, condition).number_of {
            Number::Truth(relation, a, b) => (relation, a, b),
            Number::Form(form) => (Relation::Equal, form, constant(0)),
            Number::Any => return None,
        };
        let base = Int::small(if relation == Relation::Less {
            -WORD / 2
        } else {
            0
        });
        let [a, b] =
            [a, b].map(|side| linear::residue(&self.fact.known, &Int::small(WORD), &base, &side));
        let (difference, purpose) = (
            linear::minus(&a, &b),
            if self.lowered.feeds_jump {
                Purpose::Jump
            } else {
                Purpose::Brief
            },
        );
        self.cases(&difference, -1, purpose).or_else(|| {
            (relation == Relation::Equal).then(|| self.cases(&difference, 0, purpose))?
        })
    }

    /// Compilers subtract the lower half of a pointer, to add it again later and get an index.
    fn halves(&self, form: &Linear) -> Option<Split> {
        let entry = self.explorer.entry;
        if items(&form.terms_of).any(|(symbol, _)| entry.is_lower_half(symbol)) {
            return self.wrap(form, 1 << 32, 0, WORD);
        }
        let mut bases = items(&form.terms_of)
            .filter_map(|(symbol, coefficient)| Some((entry.block_of(symbol)?, coefficient)));
        let (Some((block, ..0)), None) = (bases.next(), bases.next()) else {
            return None;
        };
        (entry.areas[block].tag == 0 && !self.explorer.world.halved.contains(&block))
            .then_some(Split::Halves(block))
    }

    fn alignment(&self, form: &Linear, modulus: i128) -> Option<Split> {
        let mut open = items(&form.terms_of).filter(|(_, coefficient)| coefficient % modulus != 0);
        let (Some((symbol, _)), None) = (open.next(), open.next()) else {
            return None;
        };
        let block = self.explorer.entry.block_of(symbol)?;
        let area = &self.explorer.entry.areas[block];
        let is_worth =
            !matches!(area.role, Role::Argument(_)) || area.tag == 0 && self.explorer.is_careful();
        (is_worth && area.alignment.0 < modulus).then_some(Split::Alignment(block, modulus))
    }

    fn load(&self, size: i128, address: &Expression) -> Option<Split> {
        let address = transfer::value_in(self.fact, address);
        let Some(at) = literal(&address) else {
            let index = part(
                exact(&address).filter(|_| self.lowered.feeds_jump)?,
                |symbol| !self.explorer.entry.is_base(symbol),
            );
            let (low, high) =
                bounds(&self.fact.known, &index).filter(|(low, high)| high - low <= MAX_TARGETS)?;
            return self.cases(&index, (low + high).div_euclid(2), Purpose::Jump);
        };
        let extent = self.explorer.code.program.extent();
        if at < 4096 && self.explorer.has_null_choice() {
            return Some(Split::Fault);
        } else if size != 8 || !extent.contains(&at) {
            return None;
        }
        let block = self
            .explorer
            .entry
            .areas
            .iter()
            .position(|area| area.role == Role::Image)?;
        let runs = memory::skip(
            &(at - extent.start).into(),
            &transfer::runs_in(self.fact, &block.into()),
        );
        matches!(runs.split(), Some(((_, Content::Public), _))).then_some(Split::Pointer(at))
    }
}
