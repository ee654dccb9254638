//! Extracted from `Limbsmith.Drivers.Tally`. Do not edit.

use crate::prelude::*;

pub fn and_of(__0: &pattern::Pattern, __1: &pattern::Pattern) -> pattern::Pattern {
  jump::of_two(&pattern::Former::AndOf, __0, __1)
}

pub fn enter_stage() -> pattern::Stage {
  thread_local!(static VALUE: pattern::Stage = {
    let word = pattern::Pattern::Given(Int::small(0));
    pattern::Stage { consumed: Int::small(4), produced: List::cons(jump::of_one(&pattern::Former::ShiftedSigned(Int::small(2)), &word), List::cons(pattern::Pattern::Given(Int::small(2)), List::cons(pattern::Pattern::Given(Int::small(3)), List::cons(tally::shifted_left(&Int::small(2), &word), List::cons(tally::shifted_left(&Int::small(2), &word), List::cons(tally::xor_of(&tally::shifted_left(&Int::small(62), &word), &tally::shifted_left(&Int::small(63), &tally::and_of(&word, &pattern::Pattern::Given(Int::small(1))))), List::new())))))) }
  });
  VALUE.with(Clone::clone)
}

pub fn first_matrix_stage() -> pattern::Stage {
  thread_local!(static VALUE: pattern::Stage = pattern::Stage { consumed: Int::small(8), produced: datatypes::app(&list::map(&{
      Fun::new(move |x| pattern::Pattern::Given(Clone::clone(x)))
    }, &List::cons(Int::small(0), List::cons(Int::small(1), List::cons(Int::small(2), List::cons(Int::small(3), List::cons(Int::small(4), List::cons(Int::small(5), List::cons(Int::small(6), List::new())))))))), &List::cons(tally::xor_of(&pattern::Pattern::Given(Int::small(7)), &pattern::Pattern::Given(Int::small(2))), List::new())) });
  VALUE.with(Clone::clone)
}

pub fn later_matrix_stage() -> pattern::Stage {
  thread_local!(static VALUE: pattern::Stage = {
    let product = jump::product_entries(&list::map(&{
      Fun::new(move |x| pattern::Pattern::Given(Clone::clone(x)))
    }, &List::cons(Int::small(1), List::cons(Int::small(2), List::cons(Int::small(3), List::cons(Int::small(4), List::new()))))), &list::map(&{
      Fun::new(move |x| pattern::Pattern::Given(Clone::clone(x)))
    }, &List::cons(Int::small(7), List::cons(Int::small(8), List::cons(Int::small(9), List::cons(Int::small(10), List::new()))))));
    {
      let v = list::nth(&Int::small(1), &product, &pattern::Pattern::Fixed(Int::small(0)));
      pattern::Stage { consumed: Int::small(12), produced: List::cons(pattern::Pattern::Given(Int::small(0)), datatypes::app(&product, &List::cons(pattern::Pattern::Given(Int::small(5)), List::cons(pattern::Pattern::Given(Int::small(6)), List::cons(tally::xor_of(&tally::xor_of(&pattern::Pattern::Given(Int::small(11)), &pattern::Pattern::Given(Int::small(2))), &tally::and_of(&tally::xor_of(&pattern::Pattern::Given(Int::small(8)), &v), &tally::xor_of(&pattern::Pattern::Given(Int::small(2)), &v))), List::new()))))) }
    }
  });
  VALUE.with(Clone::clone)
}

pub fn later_runs(taken: &Int, runs: &List<Int>) -> List<pattern::Stage> {
  match List::split(runs) {
    None => List::cons(tally::leave_stage(taken), List::new()),
    Some((n, rest)) => List::cons(tally::resume_stage(taken), datatypes::app(&tally::tallied_run(n), &List::cons(tally::later_matrix_stage(), tally::later_runs(&Int::add(n, taken), rest)))),
  }
}

pub fn leave_stage(steps: &Int) -> pattern::Stage {
  {
    let v = pattern::Pattern::Given(Int::small(2));
    {
      let negative = pattern::Pattern::Given(Int::small(8));
      {
        let gathered = tally::xor_of(&tally::xor_of(&tally::xor_of(&tally::xor_of(&pattern::Pattern::Given(Int::small(7)), &pattern::Pattern::Given(Int::small(5))), &pattern::Pattern::Given(Int::small(6))), &tally::shifted_left(&Int::small(63), &pattern::Pattern::Given(Int::small(5)))), &tally::shifted_left(&Int::small(62), &pattern::Pattern::Given(Int::small(6))));
        {
          let if_positive = tally::and_of(&jump::of_one(&pattern::Former::BitsAbove(Int::small(62)), &tally::xor_of(&gathered, &tally::and_of(&tally::shifted_left(&Int::small(63), &negative), &v))), &pattern::Pattern::Fixed(Int::small(2)));
          {
            let differs = tally::and_of(&tally::xor_of(&tally::xor_of(&negative, &pattern::Pattern::Fixed(Int::small(1))), &jump::of_one(&pattern::Former::BitsAbove(Int::small(63)), &v)), &pattern::Pattern::Fixed(Int::small(1)));
            pattern::Stage { consumed: Int::small(9), produced: List::cons(jump::of_two(&pattern::Former::SumOf, &jump::of_two(&pattern::Former::SumOf, &tally::shifted_left(&Int::small(2), &pattern::Pattern::Given(Int::small(0))), &if_positive), &differs), list::map(&{
                let steps = Clone::clone(steps);
                Fun::new(move |i| jump::offset_by(&Int::pow(&Int::small(2), &steps), &pattern::Pattern::Given(Clone::clone(i))))
              }, &List::cons(Int::small(1), List::cons(Int::small(2), List::cons(Int::small(3), List::cons(Int::small(4), List::new())))))) }
          }
        }
      }
    }
  }
}

pub fn negation_of(__0: &pattern::Pattern) -> pattern::Pattern {
  jump::of_two(&pattern::Former::DifferenceOf, &pattern::Pattern::Fixed(Int::small(0)), __0)
}

pub fn resume_stage(taken: &Int) -> pattern::Stage {
  {
    let row = {
      let taken = Clone::clone(taken);
      Fun::new(move |a| {
        let a = Clone::clone(a);
        let taken = Clone::clone(&taken);
        Fun::new(move |b| jump::of_one(&pattern::Former::BitsAbove(Clone::clone(&taken)), &jump::dot(&pattern::Pattern::Given(Clone::clone(&a)), &pattern::Pattern::Given(Int::small(8)), &pattern::Pattern::Given(Clone::clone(b)), &pattern::Pattern::Given(Int::small(9)))))
      })
    };
    pattern::Stage { consumed: Int::small(10), produced: datatypes::app(&List::cons(pattern::Pattern::Given(Int::small(0)), List::cons(Fun::call(&Fun::call(&row, &Int::small(1)), &Int::small(2)), List::cons(Fun::call(&Fun::call(&row, &Int::small(3)), &Int::small(4)), List::new()))), &list::map(&{
        Fun::new(move |x| pattern::Pattern::Given(Clone::clone(x)))
      }, &List::cons(Int::small(5), List::cons(Int::small(6), List::cons(Int::small(1), List::cons(Int::small(2), List::cons(Int::small(3), List::cons(Int::small(4), List::cons(Int::small(7), List::new()))))))))) }
  }
}

pub fn runs_reach(steps: &Int, taken: &Int, runs: &List<Int>) -> bool {
  let mut steps = steps;
  let mut taken = Clone::clone(taken);
  let mut runs = runs;
  loop {
    let __next = match List::split(runs) {
      None => return Int::eqb(&taken, steps),
      Some((n, rest)) => match (match (match (Int::leb(&Int::small(1), n)) {
        true => Int::leb(n, &Int::small(18)),
        false => false,
      }) {
        true => Int::leb(&taken, &Int::small(44)),
        false => false,
      }) {
        true => (steps, Int::add(n, &taken), rest, ),
        false => return false,
      },
    };
    (steps, taken, runs, ) = __next;
  }
}

pub fn shifted_left(k: &Int, __0: &pattern::Pattern) -> pattern::Pattern {
  jump::of_one(&pattern::Former::ShiftedLeft(Clone::clone(k)), __0)
}

pub fn tallied_run(n: &Int) -> List<pattern::Stage> {
  List::cons(jump::pack_stage(n), datatypes::app(&list::concat(&list::repeat(&tally::tallied_step(), &Int::to_natural(n))), &List::cons(jump::unpack_stage(), List::cons(pattern::Stage { consumed: Int::small(5), produced: List::cons(pattern::Pattern::Given(Int::small(0)), list::map(&{
      Fun::new(move |i| tally::negation_of(&pattern::Pattern::Given(Clone::clone(i))))
    }, &List::cons(Int::small(1), List::cons(Int::small(2), List::cons(Int::small(3), List::cons(Int::small(4), List::new())))))) }, List::new()))))
}

pub fn tallied_step() -> List<pattern::Stage> {
  thread_local!(static VALUE: List<pattern::Stage> = List::cons(pattern::Stage { consumed: Int::small(3), produced: List::cons(pattern::Pattern::Given(Int::small(0)), List::cons(pattern::Pattern::Given(Int::small(1)), List::cons(pattern::Pattern::Given(Int::small(2)), List::cons(pattern::Pattern::Given(Int::small(1)), List::new())))) }, List::cons(jump::step_stage(), List::cons(pattern::Stage { consumed: Int::small(6), produced: List::cons(pattern::Pattern::Given(Int::small(0)), List::cons(pattern::Pattern::Given(Int::small(1)), List::cons(pattern::Pattern::Given(Int::small(2)), List::cons(tally::xor_of(&pattern::Pattern::Given(Int::small(4)), &jump::of_two(&pattern::Former::OrOf, &pattern::Pattern::Given(Int::small(3)), &pattern::Pattern::Given(Int::small(1)))), List::cons(tally::xor_of(&pattern::Pattern::Given(Int::small(5)), &pattern::Pattern::Given(Int::small(3))), List::new()))))) }, List::new()))));
  VALUE.with(Clone::clone)
}

pub fn tally_stages(runs: &List<Int>) -> List<pattern::Stage> {
  match List::split(runs) {
    None => List::new(),
    Some((n, rest)) => List::cons(tally::enter_stage(), datatypes::app(&tally::tallied_run(n), &List::cons(tally::first_matrix_stage(), tally::later_runs(n, rest)))),
  }
}

pub fn tally_start<T1: Clone + 'static>(runs: &List<Int>, word: &T1, negative: &T1, f: &T1, g: &T1) -> List<T1> {
  List::cons(Clone::clone(word), List::cons(Clone::clone(negative), datatypes::app(&list::flat_map(&{
    let f = Clone::clone(f);
    let g = Clone::clone(g);
    Fun::new(move |_| List::cons(Clone::clone(&f), List::cons(Clone::clone(&g), List::new())))
  }, runs), &List::cons(Clone::clone(negative), List::new()))))
}

pub fn xor_of(__0: &pattern::Pattern, __1: &pattern::Pattern) -> pattern::Pattern {
  jump::of_two(&pattern::Former::XorOf, __0, __1)
}
