//! What people and compilers write, each in its smallest form.

use dashu_int::IBig;
use ir::{Access, Atom, Builder, Contract, Expr, Formula, Parameter, Passing, Program, Signature};

use crate::assert_proved;

pub const ZERO: Atom = Atom::Const(0);

/// 2^shift times an expression.
pub fn shifted(value: Expr, shift: usize) -> Expr {
    Expr::Product(vec![Expr::Const(IBig::ONE << shift), value])
}

/// The number whose words these are, the lowest first.
pub fn number(words: impl IntoIterator<Item = Expr>, bits: usize) -> Expr {
    let words = words.into_iter().enumerate();
    Expr::Sum(words.map(|(i, word)| shifted(word, i * bits)).collect())
}

/// A contract with no precondition, for a program whose outputs are words.
pub fn contract(program: &Program, ensures: Formula) -> Contract {
    let outputs = Passing::Array {
        cell_bits: 64,
        len: program.outputs.len(),
        access: Access::Write,
    };
    let inputs = program.inputs.iter().map(|&bits| Passing::Scalar(bits));
    let parameter = |passing| Parameter {
        name: String::new(),
        passing,
    };
    let signature = Signature {
        parameters: inputs.chain([outputs]).map(parameter).collect(),
        returns: None,
        may_alias: Vec::new(),
    };
    Contract {
        signature,
        requires: Formula::All(Vec::new()),
        ensures,
    }
}

/// Proves that the outputs, read as one number, equal an expression.
#[track_caller]
fn assert_computes(program: &Program, expected: Expr) {
    let outputs = number((0..program.outputs.len() as u32).map(Expr::Output), 64);
    let ensures = Formula::Equal(outputs, expected);
    assert_proved(program, &contract(program, ensures), "the idiom");
}

fn sum_of_inputs(count: u32) -> Expr {
    Expr::Sum((0..count).map(Expr::Input).collect())
}

#[test]
fn the_low_word_of_a_square_has_room_for_two_carries() {
    let mut ir = Builder::new(64);
    let (a, c, d) = (ir.input(64), ir.input(1), ir.input(1));
    let (low, high) = ir.mul(a, a);
    let (low, _) = ir.add(low, c, d);
    let square = Expr::Product(vec![Expr::Input(0), Expr::Input(0)]);
    let expected = Expr::Sum(vec![square, Expr::Input(1), Expr::Input(2)]);
    assert_computes(&ir.finish(vec![low, high]), expected);
}

#[test]
fn a_doubled_word_has_room_for_one_bit() {
    let mut ir = Builder::new(64);
    let (a, c) = (ir.input(64), ir.input(1));
    let (doubled, high) = ir.add(a, a, ZERO);
    let (low, _) = ir.add(doubled, c, ZERO);
    let expected = Expr::Sum(vec![shifted(Expr::Input(0), 1), Expr::Input(1)]);
    assert_computes(&ir.finish(vec![low, high]), expected);
}

#[test]
fn carries_may_come_from_comparisons_and_be_joined_by_or() {
    let mut ir = Builder::new(64);
    let (a, b, c) = (ir.input(64), ir.input(64), ir.input(1));
    let (partial, _) = ir.add(a, b, ZERO);
    let (_, first) = ir.sub(partial, a, ZERO);
    let (sum, second) = ir.add(partial, c, ZERO);
    let carry = ir.or(first, second);
    assert_computes(&ir.finish(vec![sum, carry]), sum_of_inputs(3));
}

#[test]
fn subtracting_a_mask_adds_its_bit() {
    let mut ir = Builder::new(64);
    let (a, c) = (ir.input(32), ir.input(1));
    let (mask, _) = ir.sub(ZERO, ZERO, c);
    let (sum, _) = ir.sub(a, mask, ZERO);
    assert_computes(&ir.finish(vec![sum]), sum_of_inputs(2));
}

#[test]
fn a_sum_may_pass_through_negative_values() {
    let mut ir = Builder::new(64);
    let (a, b) = (ir.input(32), ir.input(32));
    let (difference, _) = ir.sub(a, b, ZERO);
    let (twice, _) = ir.add(b, b, ZERO);
    let (sum, _) = ir.add(difference, twice, ZERO);
    assert_computes(&ir.finish(vec![sum]), sum_of_inputs(2));
}

#[test]
fn a_byte_swap_takes_a_joined_word_apart() {
    let mut ir = Builder::new(64);
    let bytes: Vec<Atom> = (0..8).map(|_| ir.input(8)).collect();
    let join = |ir: &mut Builder, highest_first: Vec<Atom>| {
        let bytes = highest_first.into_iter();
        bytes.reduce(|high, low| ir.join(low, high, 8)).unwrap()
    };
    let mut rest = join(&mut ir, bytes);
    let mut pieces = Vec::new();
    for _ in 0..8 {
        let (byte, high) = ir.split(rest, 8);
        pieces.push(byte);
        rest = high;
    }
    let swapped = join(&mut ir, pieces);
    let expected = number((0..8).map(Expr::Input), 8);
    assert_computes(&ir.finish(vec![swapped]), expected);
}

#[test]
fn a_choice_may_be_made_by_xor() {
    let by_select = |ir: &mut Builder, c, difference| ir.select(c, difference, ZERO);
    let by_mask = |ir: &mut Builder, c, difference| {
        let (mask, _) = ir.sub(ZERO, ZERO, c);
        ir.and(mask, difference)
    };
    for keep_if in [by_select, by_mask] {
        let mut ir = Builder::new(64);
        let (a, b, c) = (ir.input(64), ir.input(64), ir.input(1));
        let difference = ir.xor(a, b);
        let kept = keep_if(&mut ir, c, difference);
        let chosen = ir.xor(kept, b);
        let case = |bit: u8, input| {
            Formula::All(vec![
                Formula::Equal(Expr::Input(2), Expr::Const(bit.into())),
                Formula::Equal(Expr::Output(0), Expr::Input(input)),
            ])
        };
        let ensures = Formula::Any(vec![case(1, 0), case(0, 1)]);
        let program = ir.finish(vec![chosen]);
        assert_proved(&program, &contract(&program, ensures), "the choice");
    }
}
