//! Extracted from `Limbsmith.Same.Against`. Do not edit.

use crate::prelude::*;

pub fn are_alike<T1: Clone + 'static>(test: &Fun<T1, Fun<T1, bool>>, xs: &List<T1>, ys: &List<T1>) -> bool {
  let mut test = test;
  let mut xs = xs;
  let mut ys = ys;
  loop {
    let __next = match List::split(xs) {
      None => match List::split(ys) {
        None => return true,
        Some((_, _)) => return false,
      },
      Some((x, xs__)) => match List::split(ys) {
        None => return false,
        Some((y, ys__)) => match (Fun::call(&Fun::call(test, x), y)) {
          true => (test, xs__, ys__, ),
          false => return false,
        },
      },
    };
    (test, xs, ys, ) = __next;
  }
}

pub fn check_against(abi: &call::Convention, text: &instruction::Image, sg: &signature::Signature, required: &contract::Formula, source: &program::Program, effort: &graph::Tuning) -> Option<checker::Footprint> {
  match (flatten::same_widths((match source { program::Program { input_widths: input_widths, statements: _, output_atoms: _ } => input_widths }), &signature::widths_in(sg))) {
    true => match (checker::obligations(abi, text, &contract::Contract { signature_of: Clone::clone(sg), requires: Clone::clone(required), ensures: contract::Formula::All(List::new()) })) {
      checker::Lifting::Owes(cases) => match (list::forallb(&{
        let __3 = source;
        {
          let __2 = required;
          {
            let __1 = sg;
            {
              let __0 = effort;
              {
                let __0 = Clone::clone(__0);
                let __1 = Clone::clone(__1);
                let __2 = Clone::clone(__2);
                let __3 = Clone::clone(__3);
                Fun::new(move |__4| against::computes(&__0, &__1, &__2, &__3, __4))
              }
            }
          }
        }
      }, &cases)) {
        true => Some(checker::footprint_of(&cases)),
        false => None,
      },
      checker::Lifting::Declines(_, _, _) => None,
    },
    false => None,
  }
}

pub fn computes(effort: &graph::Tuning, sg: &signature::Signature, required: &contract::Formula, source: &program::Program, o: &checker::Obligation) -> bool {
  match (against::is_identical(source, (match (match o { checker::Obligation { case_of: _, lifted_of: lifted_of, owed: _ } => lifted_of }) { lift::Lifted { lifted_program: lifted_program, origins: _, depth_used: _, clobbered: _, path: _ } => lifted_program }))) {
    true => true,
    false => match (same::same(effort, &against::required_in(o, sg, required), source, (match (match o { checker::Obligation { case_of: _, lifted_of: lifted_of, owed: _ } => lifted_of }) { lift::Lifted { lifted_program: lifted_program, origins: _, depth_used: _, clobbered: _, path: _ } => lifted_program }))) {
      same::Verdict::Equivalent => true,
      _ => false,
    },
  }
}

pub fn is_identical(p: &program::Program, q: &program::Program) -> bool {
  match (against::are_alike(&{
    Fun::new(move |s| {
      let s = Clone::clone(s);
      Fun::new(move |t| match (Int::eqb((match &s { program::Statement { word_size: word_size, operator: _ } => word_size }), (match t { program::Statement { word_size: word_size, operator: _ } => word_size }))) {
        true => against::is_identical_op((match &s { program::Statement { word_size: _, operator: operator } => operator }), (match t { program::Statement { word_size: _, operator: operator } => operator })),
        false => false,
      })
    })
  }, (match p { program::Program { input_widths: _, statements: statements, output_atoms: _ } => statements }), (match q { program::Program { input_widths: _, statements: statements, output_atoms: _ } => statements }))) {
    true => against::are_alike(&{
      Fun::new(move |__0| {
        let __0 = Clone::clone(__0);
        Fun::new(move |__1| value::atom_eqb(&__0, __1))
      })
    }, (match p { program::Program { input_widths: _, statements: _, output_atoms: output_atoms } => output_atoms }), (match q { program::Program { input_widths: _, statements: _, output_atoms: output_atoms } => output_atoms })),
    false => false,
  }
}

pub fn is_identical_op(o: &program::Op, o__: &program::Op) -> bool {
  match (o) {
    program::Op::Add(a, b, c) => match (o__) {
      program::Op::Add(a__, b__, c__) => match (match (value::atom_eqb(a, a__)) {
        true => value::atom_eqb(b, b__),
        false => false,
      }) {
        true => value::atom_eqb(c, c__),
        false => false,
      },
      _ => false,
    },
    program::Op::Sub(a, b, c) => match (o__) {
      program::Op::Sub(a__, b__, c__) => match (match (value::atom_eqb(a, a__)) {
        true => value::atom_eqb(b, b__),
        false => false,
      }) {
        true => value::atom_eqb(c, c__),
        false => false,
      },
      _ => false,
    },
    program::Op::Mul(a, b) => match (o__) {
      program::Op::Mul(a__, b__) => match (value::atom_eqb(a, a__)) {
        true => value::atom_eqb(b, b__),
        false => false,
      },
      _ => false,
    },
    program::Op::MulSigned(a, b) => match (o__) {
      program::Op::MulSigned(a__, b__) => match (value::atom_eqb(a, a__)) {
        true => value::atom_eqb(b, b__),
        false => false,
      },
      _ => false,
    },
    program::Op::Split(a, k) => match (o__) {
      program::Op::Split(a__, k__) => match (value::atom_eqb(a, a__)) {
        true => Int::eqb(k, k__),
        false => false,
      },
      _ => false,
    },
    program::Op::Join(a, b, k) => match (o__) {
      program::Op::Join(a__, b__, k__) => match (match (value::atom_eqb(a, a__)) {
        true => value::atom_eqb(b, b__),
        false => false,
      }) {
        true => Int::eqb(k, k__),
        false => false,
      },
      _ => false,
    },
    program::Op::Shl(a, k) => match (o__) {
      program::Op::Shl(a__, k__) => match (value::atom_eqb(a, a__)) {
        true => Int::eqb(k, k__),
        false => false,
      },
      _ => false,
    },
    program::Op::Sar(a, k) => match (o__) {
      program::Op::Sar(a__, k__) => match (value::atom_eqb(a, a__)) {
        true => Int::eqb(k, k__),
        false => false,
      },
      _ => false,
    },
    program::Op::Bitwise(f, a, b) => match (o__) {
      program::Op::Bitwise(f__, a__, b__) => match (match (graph::same_bit_op(f, f__)) {
        true => value::atom_eqb(a, a__),
        false => false,
      }) {
        true => value::atom_eqb(b, b__),
        false => false,
      },
      _ => false,
    },
    program::Op::Select(a, b, c) => match (o__) {
      program::Op::Select(a__, b__, c__) => match (match (value::atom_eqb(a, a__)) {
        true => value::atom_eqb(b, b__),
        false => false,
      }) {
        true => value::atom_eqb(c, c__),
        false => false,
      },
      _ => false,
    },
    program::Op::NonZero(a) => match (o__) {
      program::Op::NonZero(a__) => value::atom_eqb(a, a__),
      _ => false,
    },
  }
}

pub fn required_in(o: &checker::Obligation, sg: &signature::Signature, required: &contract::Formula) -> contract::Formula {
  {
    let places = map::numbered(&call::input_places(sg));
    {
      let coincides = {
        let o = Clone::clone(o);
        let places = Clone::clone(&places);
        Fun::new(move |place| contract::Formula::Equal(contract::Expr::InputAt(entry::first_name((match (match &o { checker::Obligation { case_of: case_of, lifted_of: _, owed: _ } => case_of }) { bytes::Aliasing { equal_pairs: equal_pairs, possible_pairs: _ } => equal_pairs }), &places, (match place { (x, _) => x }))), contract::Expr::InputAt(match (place) {
          (x, _) => Clone::clone(x),
        })))
      };
      contract::Formula::All(List::cons(Clone::clone(required), list::map(&coincides, &places)))
    }
  }
}
