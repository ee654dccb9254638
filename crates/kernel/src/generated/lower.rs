//! Extracted from `Limbsmith.Meets.Lower`. Do not edit.

use crate::prelude::*;

pub fn affine(c: &Int, terms: &List<(Int, problem::Operand)>) -> poly::Poly {
  list::fold_left(&{
    Fun::new(move |p| {
      let p = Clone::clone(p);
      Fun::new(move |t| poly::plus(&p, &poly::scale((match t { (x, _) => x }), &problem::poly_of((match t { (_, y) => y })))))
    })
  }, terms, &poly::constant(c))
}

pub fn after(n: &Int, ds: &List<problem::Definition>) -> Int {
  list::fold_left(&{
    Fun::new(move |i| {
      let i = Clone::clone(i);
      Fun::new(move |_| Int::succ(&i))
    })
  }, ds, n)
}

pub fn as_mask(a: &problem::Operand) -> Option<(Int, Int)> {
  match (a) {
    problem::Operand::Var(_) => None,
    problem::Operand::Literal(c) => {
      let lo = match (Int::eqb(c, &Int::small(0))) {
        true => Int::small(0),
        false => Int::log2(&Int::lxor(c, &Int::sub(c, &Int::small(1)))),
      };
      {
        let hi = match (Int::eqb(c, &Int::small(0))) {
          true => Int::small(0),
          false => Int::add(&Int::log2(c), &Int::small(1)),
        };
        match (match (match (Int::leb(&Int::small(0), &lo)) {
          true => Int::leb(&lo, &hi),
          false => false,
        }) {
          true => Int::eqb(c, &Int::sub(&Int::pow(&Int::small(2), &hi), &Int::pow(&Int::small(2), &lo))),
          false => false,
        }) {
          true => Some((Clone::clone(&lo), Clone::clone(&hi))),
          false => None,
        }
      }
    },
  }
}

pub fn cut(n: &Int, a: &problem::Operand, k: &Int, fits: &bool) -> lower::Lowered {
  match (fits) {
    true => lower::Lowered { added: List::new(), low: Clone::clone(a), high: problem::Operand::Literal(Int::small(0)) },
    false => match (Int::eqb(k, &Int::small(0))) {
      true => lower::Lowered { added: List::new(), low: problem::Operand::Literal(Int::small(0)), high: Clone::clone(a) },
      false => lower::division(n, &problem::poly_of(a), &Int::pow(&Int::small(2), k)),
    },
  }
}

pub fn division(n: &Int, p: &poly::Poly, m: &Int) -> lower::Lowered {
  lower::Lowered { added: List::cons(problem::Definition::Divide(Clone::clone(p), Clone::clone(m)), List::new()), low: lower::first_of(n), high: lower::second_of(n) }
}

pub fn ending_in(n: &Int, ds: &List<problem::Definition>, d: &problem::Definition) -> lower::Lowered {
  lower::Lowered { added: datatypes::app(ds, &List::cons(Clone::clone(d), List::new())), low: lower::first_of(&lower::after(n, ds)), high: problem::Operand::Literal(Int::small(0)) }
}

pub fn first_of(n: &Int) -> problem::Operand {
  problem::Operand::Var(problem::first_var(n))
}

pub fn lower(n: &Int, o: &Fun<program::Atom, problem::Operand>, largest: &Fun<program::Atom, Int>, s: &program::Statement) -> lower::Lowered {
  {
    let bits = (match s { program::Statement { word_size: word_size, operator: _ } => word_size });
    {
      let w = Int::pow(&Int::small(2), bits);
      match ((match s { program::Statement { word_size: _, operator: operator } => operator })) {
        program::Op::Add(a, b, c) => lower::division(n, &lower::affine(&Int::small(0), &List::cons((Int::small(1), Fun::call(o, a)), List::cons((Int::small(1), Fun::call(o, b)), List::cons((Int::small(1), Fun::call(o, c)), List::new())))), &w),
        program::Op::Sub(a, b, c) => lower::Lowered { added: List::cons(problem::Definition::Divide(lower::affine(&Int::small(0), &List::cons((Int::small(1), Fun::call(o, a)), List::cons((Int::small(-1), Fun::call(o, b)), List::cons((Int::small(-1), Fun::call(o, c)), List::new())))), Clone::clone(&w)), List::cons(problem::Definition::Name(lower::affine(&Int::small(0), &List::cons((Int::small(-1), lower::second_of(n)), List::new()))), List::new())), low: lower::first_of(n), high: lower::first_of(&Int::succ(n)) },
        program::Op::Mul(a, b) => lower::division(n, &poly::times(&problem::poly_of(&Fun::call(o, a)), &problem::poly_of(&Fun::call(o, b))), &w),
        program::Op::MulSigned(a, b) => lower::lower_mul_signed(n, bits, &Fun::call(o, a), &Fun::call(o, b)),
        program::Op::Split(a, k) => lower::division(n, &problem::poly_of(&Fun::call(o, a)), &Int::pow(&Int::small(2), k)),
        program::Op::Join(a, b, k) => lower::lower_join(n, bits, &Fun::call(o, a), &Fun::call(o, b), k, &Fun::call(largest, a), &Fun::call(largest, b)),
        program::Op::Shl(a, k) => lower::ending_in(n, &List::new(), &problem::Definition::Divide(lower::affine(&Int::small(0), &List::cons((Int::pow(&Int::small(2), k), Fun::call(o, a)), List::new())), Clone::clone(&w))),
        program::Op::Sar(a, k) => lower::lower_sar(n, bits, &Fun::call(o, a), k),
        program::Op::Bitwise(f, a, b) => lower::lower_bitwise(n, bits, f, &Fun::call(o, a), &Fun::call(o, b)),
        program::Op::Select(c, a, b) => lower::ending_in(n, &List::new(), &problem::Definition::Choice(Fun::call(o, c), Fun::call(o, a), Fun::call(o, b))),
        program::Op::NonZero(a) => lower::Lowered { added: List::cons(problem::Definition::Divide(lower::affine(&Int::sub(&w, &Int::small(1)), &List::cons((Int::small(1), Fun::call(o, a)), List::new())), Clone::clone(&w)), List::new()), low: lower::second_of(n), high: problem::Operand::Literal(Int::small(0)) },
      }
    }
  }
}

pub fn lower_bitwise(n: &Int, bits: &Int, f: &program::BitOp, a: &problem::Operand, b: &problem::Operand) -> lower::Lowered {
  match (lower::as_mask(b)) {
    Some(p) => match (p) {
      (lo, hi) => lower::lower_mask(n, bits, f, a, &lo, &hi),
    },
    None => match (lower::as_mask(a)) {
      Some(p) => match (p) {
        (lo, hi) => lower::lower_mask(n, bits, f, b, &lo, &hi),
      },
      None => lower::ending_in(n, &List::new(), &problem::Definition::Logic(Clone::clone(f), Clone::clone(bits), Clone::clone(a), Clone::clone(b))),
    },
  }
}

pub fn lower_join(n: &Int, bits: &Int, a: &problem::Operand, b: &problem::Operand, k: &Int, largest_a: &Int, largest_b: &Int) -> lower::Lowered {
  {
    let bottom = lower::cut(n, a, k, &Int::ltb(largest_a, &Int::pow(&Int::small(2), k)));
    {
      let top = lower::cut(&lower::after(n, (match &bottom { lower::Lowered { added: added, low: _, high: _ } => added })), b, &Int::sub(bits, k), &Int::ltb(largest_b, &Int::pow(&Int::small(2), &Int::sub(bits, k))));
      lower::ending_in(n, &datatypes::app((match &bottom { lower::Lowered { added: added, low: _, high: _ } => added }), (match &top { lower::Lowered { added: added, low: _, high: _ } => added })), &problem::Definition::Name(lower::affine(&Int::small(0), &List::cons((Int::small(1), match (&bottom) {
        lower::Lowered { added: _, low: low, high: _ } => Clone::clone(low),
      }), List::cons((Int::pow(&Int::small(2), k), match (&top) {
        lower::Lowered { added: _, low: low, high: _ } => Clone::clone(low),
      }), List::new())))))
    }
  }
}

pub fn lower_mask(n: &Int, bits: &Int, f: &program::BitOp, a: &problem::Operand, lo: &Int, hi: &Int) -> lower::Lowered {
  {
    let bottom = lower::cut(n, a, lo, &false);
    {
      let top = lower::cut(&lower::after(n, (match &bottom { lower::Lowered { added: added, low: _, high: _ } => added })), (match &bottom { lower::Lowered { added: _, low: _, high: high } => high }), &Int::sub(hi, lo), &Int::leb(bits, hi));
      {
        let ds = datatypes::app((match &bottom { lower::Lowered { added: added, low: _, high: _ } => added }), (match &top { lower::Lowered { added: added, low: _, high: _ } => added }));
        {
          let mask = Int::sub(&Int::pow(&Int::small(2), hi), &Int::pow(&Int::small(2), lo));
          match (f) {
            program::BitOp::And => match (Int::eqb(lo, &Int::small(0))) {
              true => lower::Lowered { added: ds, low: match (&top) {
                  lower::Lowered { added: _, low: low, high: _ } => Clone::clone(low),
                }, high: problem::Operand::Literal(Int::small(0)) },
              false => lower::ending_in(n, &ds, &problem::Definition::Name(lower::affine(&Int::small(0), &List::cons((Int::pow(&Int::small(2), lo), match (&top) {
                lower::Lowered { added: _, low: low, high: _ } => Clone::clone(low),
              }), List::new())))),
            },
            program::BitOp::Or => lower::ending_in(n, &ds, &problem::Definition::Name(lower::affine(&mask, &List::cons((Int::small(1), match (&bottom) {
              lower::Lowered { added: _, low: low, high: _ } => Clone::clone(low),
            }), List::cons((Int::pow(&Int::small(2), hi), match (&top) {
              lower::Lowered { added: _, low: _, high: high } => Clone::clone(high),
            }), List::new()))))),
            program::BitOp::Xor => lower::ending_in(n, &ds, &problem::Definition::Name(lower::affine(&mask, &List::cons((Int::small(1), match (&bottom) {
              lower::Lowered { added: _, low: low, high: _ } => Clone::clone(low),
            }), List::cons((Int::opp(&Int::pow(&Int::small(2), lo)), match (&top) {
              lower::Lowered { added: _, low: low, high: _ } => Clone::clone(low),
            }), List::cons((Int::pow(&Int::small(2), hi), match (&top) {
              lower::Lowered { added: _, low: _, high: high } => Clone::clone(high),
            }), List::new())))))),
          }
        }
      }
    }
  }
}

pub fn lower_mul_signed(n: &Int, bits: &Int, a: &problem::Operand, b: &problem::Operand) -> lower::Lowered {
  {
    let w = Int::pow(&Int::small(2), bits);
    {
      let product = Int::succ(&Int::succ(n));
      {
        let signed_a = lower::affine(&Int::small(0), &List::cons((Int::small(1), Clone::clone(a)), List::cons((Int::opp(&w), lower::second_of(n)), List::new())));
        {
          let signed_b = lower::affine(&Int::small(0), &List::cons((Int::small(1), Clone::clone(b)), List::cons((Int::opp(&w), lower::second_of(&Int::succ(n))), List::new())));
          lower::Lowered { added: List::cons(problem::Definition::Divide(problem::poly_of(a), Int::pow(&Int::small(2), &Int::sub(bits, &Int::small(1)))), List::cons(problem::Definition::Divide(problem::poly_of(b), Int::pow(&Int::small(2), &Int::sub(bits, &Int::small(1)))), List::cons(problem::Definition::Divide(poly::times(&signed_a, &signed_b), Clone::clone(&w)), List::cons(problem::Definition::Divide(problem::poly_of(&lower::second_of(&product)), Clone::clone(&w)), List::new())))), low: lower::first_of(&product), high: lower::first_of(&Int::succ(&product)) }
        }
      }
    }
  }
}

pub fn lower_sar(n: &Int, bits: &Int, a: &problem::Operand, k: &Int) -> lower::Lowered {
  {
    let sign = problem::Definition::Divide(problem::poly_of(a), Int::pow(&Int::small(2), &Int::sub(bits, &Int::small(1))));
    match (Int::eqb(k, &Int::sub(bits, &Int::small(1)))) {
      true => lower::ending_in(n, &List::cons(sign, List::new()), &problem::Definition::Name(lower::affine(&Int::small(0), &List::cons((Int::sub(&Int::pow(&Int::small(2), bits), &Int::small(1)), lower::second_of(n)), List::new())))),
      false => lower::ending_in(n, &List::cons(sign, List::cons(problem::Definition::Divide(problem::poly_of(a), Int::pow(&Int::small(2), k)), List::new())), &problem::Definition::Name(lower::affine(&Int::small(0), &List::cons((Int::small(1), lower::second_of(&Int::succ(n))), List::cons((Int::sub(&Int::pow(&Int::small(2), bits), &Int::pow(&Int::small(2), &Int::sub(bits, k))), lower::second_of(n)), List::new()))))),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lowered {
  pub added: List<problem::Definition>,
  pub low: problem::Operand,
  pub high: problem::Operand,
}
impl Term for Lowered {
  fn write(&self, out: &mut String) {
    match *self {
      lower::Lowered { added: ref x0, low: ref x1, high: ref x2 } => write_application(out, "@Limbsmith.Meets.Lower.Lowered", &[x0, x1, x2]),
    }
  }
}

pub fn second_of(n: &Int) -> problem::Operand {
  problem::Operand::Var(problem::second_var(n))
}
