//! Extracted from `Limbsmith.Drivers.Jump`. Do not edit.

use crate::prelude::*;

pub fn advance_stage(n: &Int) -> pattern::Stage {
  {
    let row = {
      let n = Clone::clone(n);
      Fun::new(move |a| {
        let a = Clone::clone(a);
        let n = Clone::clone(&n);
        Fun::new(move |b| jump::of_one(&pattern::Former::BitsAbove(Clone::clone(&n)), &jump::dot(&pattern::Pattern::Given(Clone::clone(&a)), &pattern::Pattern::Given(Int::small(5)), &pattern::Pattern::Given(Clone::clone(b)), &pattern::Pattern::Given(Int::small(6)))))
      })
    };
    pattern::Stage { consumed: Int::small(7), produced: List::cons(pattern::Pattern::Given(Int::small(0)), List::cons(Fun::call(&Fun::call(&row, &Int::small(1)), &Int::small(2)), List::cons(Fun::call(&Fun::call(&row, &Int::small(3)), &Int::small(4)), List::cons(pattern::Pattern::Given(Int::small(1)), List::cons(pattern::Pattern::Given(Int::small(2)), List::cons(pattern::Pattern::Given(Int::small(3)), List::cons(pattern::Pattern::Given(Int::small(4)), List::new()))))))) }
  }
}

pub fn advancing_run_of(n: &Int) -> List<pattern::Stage> {
  List::cons(jump::keep_stage(), datatypes::app(&jump::run_of(n), &List::cons(jump::advance_stage(n), List::new())))
}

pub fn dot(a: &pattern::Pattern, x: &pattern::Pattern, b: &pattern::Pattern, y: &pattern::Pattern) -> pattern::Pattern {
  jump::of_two(&pattern::Former::SumOf, &jump::of_two(&pattern::Former::ProductOf, a, x), &jump::of_two(&pattern::Former::ProductOf, b, y))
}

pub fn jump_stages(first: &Int, second: &Int, third: &Int) -> List<pattern::Stage> {
  datatypes::app(&jump::advancing_run_of(first), &datatypes::app(&jump::advancing_run_of(second), &datatypes::app(&jump::run_of(third), &List::cons(jump::product_stage(&Int::add(&Int::add(first, second), third)), List::new()))))
}

pub fn keep_stage() -> pattern::Stage {
  thread_local!(static VALUE: pattern::Stage = {
    let negated = {
      let __1 = pattern::Pattern::Fixed(Int::small(0));
      {
        let __0 = pattern::Former::DifferenceOf;
        {
          let __0 = __0;
          let __1 = __1;
          Fun::new(move |__2| jump::of_two(&__0, &__1, __2))
        }
      }
    };
    pattern::Stage { consumed: Int::small(3), produced: List::cons(pattern::Pattern::Given(Int::small(0)), List::cons(pattern::Pattern::Given(Int::small(1)), List::cons(pattern::Pattern::Given(Int::small(2)), List::cons(Fun::call(&negated, &pattern::Pattern::Given(Int::small(1))), List::cons(Fun::call(&negated, &pattern::Pattern::Given(Int::small(2))), List::new()))))) }
  });
  VALUE.with(Clone::clone)
}

pub fn literal(c: &Int) -> pattern::Pattern {
  pattern::Pattern::Fixed(jump::word_of(c))
}

pub fn middle_field(k: &Int, x: &pattern::Pattern) -> pattern::Pattern {
  jump::of_one(&pattern::Former::ShiftedSigned(Int::small(43)), &jump::of_one(&pattern::Former::ShiftedLeft(Int::sub(&Int::small(43), k)), &jump::offset_by(&Int::pow(&Int::small(2), &Int::sub(k, &Int::small(1))), x)))
}

pub fn of_one(f: &pattern::Former, a: &pattern::Pattern) -> pattern::Pattern {
  pattern::Pattern::Formed(Clone::clone(f), Rc::new(Clone::clone(a)), Rc::new(pattern::Pattern::Fixed(Int::small(0))), Rc::new(pattern::Pattern::Fixed(Int::small(0))))
}

pub fn of_two(f: &pattern::Former, a: &pattern::Pattern, b: &pattern::Pattern) -> pattern::Pattern {
  pattern::Pattern::Formed(Clone::clone(f), Rc::new(Clone::clone(a)), Rc::new(Clone::clone(b)), Rc::new(pattern::Pattern::Fixed(Int::small(0))))
}

pub fn offset_by(c: &Int, a: &pattern::Pattern) -> pattern::Pattern {
  jump::of_two(&pattern::Former::SumOf, a, &jump::literal(c))
}

pub fn pack_stage(n: &Int) -> pattern::Stage {
  pattern::Stage { consumed: Int::small(3), produced: List::cons(pattern::Pattern::Given(Int::small(0)), List::cons(jump::offset_by(&Int::opp(&Int::pow(&Int::small(2), &Int::add(&Int::small(20), n))), &jump::of_two(&pattern::Former::AndOf, &jump::of_one(&pattern::Former::BitsAbove(Int::small(1)), &pattern::Pattern::Given(Int::small(1))), &pattern::Pattern::Fixed(Int::sub(&Int::pow(&Int::small(2), &Int::small(19)), &Int::small(1))))), List::cons(jump::offset_by(&Int::opp(&Int::pow(&Int::small(2), &Int::add(&Int::small(42), n))), &jump::of_two(&pattern::Former::AndOf, &pattern::Pattern::Given(Int::small(2)), &pattern::Pattern::Fixed(Int::sub(&Int::pow(&Int::small(2), &Int::small(20)), &Int::small(1))))), List::new()))) }
}

pub fn product_entries(a: &List<pattern::Pattern>, b: &List<pattern::Pattern>) -> List<pattern::Pattern> {
  match List::split(a) {
    None => List::new(),
    Some((u, l)) => match List::split(l) {
      None => List::new(),
      Some((v, l0)) => match List::split(l0) {
        None => List::new(),
        Some((q, l1)) => match List::split(l1) {
          None => List::new(),
          Some((r, l2)) => match List::split(l2) {
            None => match List::split(b) {
              None => List::new(),
              Some((u__, l3)) => match List::split(l3) {
                None => List::new(),
                Some((v__, l4)) => match List::split(l4) {
                  None => List::new(),
                  Some((q__, l5)) => match List::split(l5) {
                    None => List::new(),
                    Some((r__, l6)) => match List::split(l6) {
                      None => List::cons(jump::dot(u, u__, v, q__), List::cons(jump::dot(u, v__, v, r__), List::cons(jump::dot(q, u__, r, q__), List::cons(jump::dot(q, v__, r, r__), List::new())))),
                      Some((_, _)) => List::new(),
                    },
                  },
                },
              },
            },
            Some((_, _)) => List::new(),
          },
        },
      },
    },
  }
}

pub fn product_stage(steps: &Int) -> pattern::Stage {
  {
    let at_ = {
      Fun::new(move |i| List::cons(pattern::Pattern::Given(Clone::clone(i)), List::cons(pattern::Pattern::Given(Int::add(i, &Int::small(1))), List::cons(pattern::Pattern::Given(Int::add(i, &Int::small(2))), List::cons(pattern::Pattern::Given(Int::add(i, &Int::small(3))), List::new())))))
    };
    pattern::Stage { consumed: Int::small(13), produced: List::cons(pattern::Pattern::Given(Int::small(0)), list::map(&{
        let __1 = pattern::Pattern::Fixed(Int::pow(&Int::small(2), steps));
        {
          let __0 = pattern::Former::DifferenceOf;
          {
            let __0 = __0;
            let __1 = __1;
            Fun::new(move |__2| jump::of_two(&__0, &__1, __2))
          }
        }
      }, &jump::product_entries(&Fun::call(&at_, &Int::small(1)), &jump::product_entries(&Fun::call(&at_, &Int::small(5)), &Fun::call(&at_, &Int::small(9)))))) }
  }
}

pub fn run_of(n: &Int) -> List<pattern::Stage> {
  List::cons(jump::pack_stage(n), datatypes::app(&list::repeat(&jump::step_stage(), &Int::to_natural(n)), &List::cons(jump::unpack_stage(), List::new())))
}

pub fn step_stage() -> pattern::Stage {
  thread_local!(static VALUE: pattern::Stage = {
    let z = pattern::Pattern::Given(Int::small(0));
    {
      let f = pattern::Pattern::Given(Int::small(1));
      {
        let g = pattern::Pattern::Given(Int::small(2));
        {
          let may_swap = jump::of_one(&pattern::Former::BitsAbove(Int::small(63)), &z);
          {
            let odd = jump::of_one(&pattern::Former::BitsBelow(Int::small(1)), &g);
            {
              let half = jump::of_one(&pattern::Former::ShiftedSigned(Int::small(1)), &g);
              {
                let swaps = jump::of_two(&pattern::Former::AndOf, &g, &may_swap);
                {
                  let addend = jump::of_two(&pattern::Former::XorOf, &f, &pattern::Pattern::Formed(pattern::Former::ChoiceOf, Rc::new(Clone::clone(&may_swap)), Rc::new(jump::literal(&Int::small(-1))), Rc::new(pattern::Pattern::Fixed(Int::small(0)))));
                  pattern::Stage { consumed: Int::small(3), produced: List::cons(pattern::Pattern::Formed(pattern::Former::ChoiceOf, Rc::new(Clone::clone(&swaps)), Rc::new(jump::of_two(&pattern::Former::DifferenceOf, &jump::literal(&Int::small(-2)), &z)), Rc::new(jump::offset_by(&Int::small(-1), &z))), List::cons(pattern::Pattern::Formed(pattern::Former::ChoiceOf, Rc::new(Clone::clone(&swaps)), Rc::new(Clone::clone(&half)), Rc::new(Clone::clone(&f))), List::cons(pattern::Pattern::Formed(pattern::Former::SumOf, Rc::new(pattern::Pattern::Formed(pattern::Former::ChoiceOf, Rc::new(Clone::clone(&odd)), Rc::new(addend), Rc::new(pattern::Pattern::Fixed(Int::small(0))))), Rc::new(Clone::clone(&half)), Rc::new(Clone::clone(&odd))), List::new()))) }
                }
              }
            }
          }
        }
      }
    }
  });
  VALUE.with(Clone::clone)
}

pub fn top_field(k: &Int, x: &pattern::Pattern) -> pattern::Pattern {
  jump::of_one(&pattern::Former::ShiftedSigned(Int::add(k, &Int::small(21))), &jump::offset_by(&Int::add(&Int::pow(&Int::small(2), &Int::sub(k, &Int::small(1))), &Int::pow(&Int::small(2), &Int::add(k, &Int::small(20)))), x))
}

pub fn unpack_stage() -> pattern::Stage {
  thread_local!(static VALUE: pattern::Stage = pattern::Stage { consumed: Int::small(3), produced: List::cons(pattern::Pattern::Given(Int::small(0)), List::cons(jump::middle_field(&Int::small(20), &pattern::Pattern::Given(Int::small(1))), List::cons(jump::top_field(&Int::small(20), &pattern::Pattern::Given(Int::small(1))), List::cons(jump::middle_field(&Int::small(21), &pattern::Pattern::Given(Int::small(2))), List::cons(jump::top_field(&Int::small(21), &pattern::Pattern::Given(Int::small(2))), List::new()))))) });
  VALUE.with(Clone::clone)
}

pub fn word_of(x: &Int) -> Int {
  Int::modulo(x, &Int::pow(&Int::small(2), &Int::small(64)))
}
