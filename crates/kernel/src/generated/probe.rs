//! Extracted from `Limbsmith.Extraction.Probe`. Do not edit.

use crate::prelude::*;

pub type Action<TA> = Fun<probe::Counter, Option<(TA, probe::Counter)>>;

pub fn bind<T1: Clone + 'static, T2: Clone + 'static>(first: &probe::Action<T1>, next: &Fun<T1, probe::Action<T2>>, c: &probe::Counter) -> Option<(T2, probe::Counter)> {
  match (Fun::call(first, c)) {
    Some(p) => match (p) {
      (x, c__) => Fun::call(&Fun::call(next, &x), &c__),
    },
    None => None,
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Chain<TA> {
  Stop,
  Link(Rc<probe::Tree<TA>>),
}
impl<TA: Term> Term for Chain<TA> {
  fn write(&self, out: &mut String) {
    match *self {
      probe::Chain::Stop => write_application(out, "@Limbsmith.Extraction.Probe.Stop _", &[]),
      probe::Chain::Link(ref x0) => write_application(out, "@Limbsmith.Extraction.Probe.Link _", &[x0]),
    }
  }
}

pub fn chain_labels<T1: Clone + 'static>(c: &probe::Chain<T1>) -> List<T1> {
  match (c) {
    probe::Chain::Stop => List::new(),
    probe::Chain::Link(t) => probe::labels(&**t),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counter {
  pub count: Int,
  pub advance: Fun<Int, Fun<Int, Int>>,
}
impl Term for Counter {
  fn write(&self, out: &mut String) {
    match *self {
      probe::Counter { count: ref x0, advance: ref x1 } => write_application(out, "@Limbsmith.Extraction.Probe.Build_counter", &[x0, x1]),
    }
  }
}

pub fn fibonacci(n: &Int, a: &Int, b: &Int) -> Int {
  let mut n = Clone::clone(n);
  let mut a = Clone::clone(a);
  let mut b = Clone::clone(b);
  loop {
    let __next = match Int::as_nat(&n) {
      None => return a,
      Some(n__) => (n__, Clone::clone(&b), Int::modulo(&Int::add(&a, &b), &Int::pow(&Int::small(2), &Int::small(200))), ),
    };
    (n, a, b, ) = __next;
  }
}

pub fn labels<T1: Clone + 'static>(t: &probe::Tree<T1>) -> List<T1> {
  match (t) {
    probe::Tree::Leaf => List::new(),
    probe::Tree::Node(x, children, next) => List::cons(Clone::clone(x), datatypes::app(&{
      let __0 = {
        Fix::new(move |all, (ts, )| {
          match List::split(&ts) {
            None => List::new(),
            Some((t__, ts__)) => datatypes::app(&probe::labels(t__), &Fix::call(all, (Clone::clone(ts__),))),
          }
        })
      };
      Fix::call(&__0, (Clone::clone(children),))
    }, &probe::chain_labels(&**next))),
  }
}

pub fn large() -> Int {
  thread_local!(static VALUE: Int = Int::succ_double(&Int::double(&Int::double(&Int::succ_double(&Int::double(&Int::double(&Int::double(&Int::succ_double(&Int::succ_double(&Int::succ_double(&Int::succ_double(&Int::double(&Int::double(&Int::succ_double(&Int::succ_double(&Int::double(&Int::succ_double(&Int::double(&Int::succ_double(&Int::double(&Int::double(&Int::double(&Int::succ_double(&Int::double(&Int::succ_double(&Int::succ_double(&Int::double(&Int::double(&Int::double(&Int::succ_double(&Int::double(&Int::double(&Int::succ_double(&Int::double(&Int::small(96791428813066939459173270682019789760))))))))))))))))))))))))))))))))))));
  VALUE.with(Clone::clone)
}

pub fn merge(xs: &List<Int>, __0: &List<Int>) -> List<Int> {
  {
    let __1 = {
      let xs = Clone::clone(xs);
      Fix::new(move |onto, (ys, )| {
        match List::split(&xs) {
          None => Clone::clone(&ys),
          Some((x, xs__)) => match List::split(&ys) {
            None => Clone::clone(&xs),
            Some((y, ys__)) => match (Int::leb(x, y)) {
              true => List::cons(Clone::clone(x), probe::merge(xs__, &ys)),
              false => List::cons(Clone::clone(y), Fix::call(onto, (Clone::clone(ys__),))),
            },
          },
        }
      })
    };
    Fix::call(&__1, (Clone::clone(__0),))
  }
}

pub fn negate_positive(a: &Int) -> Int {
  {
    let __0 = Int::add(a, &Int::small(1));
    match Int::as_z(&__0) {
      Signed::Positive(p) => Int::opp(&p),
      _ => {
        let x = &__0;
        Clone::clone(x)
      },
    }
  }
}

pub fn on_exponents(a: &Int, k: &Int) -> ((((List<Int>, bool), List<Int>), bool), List<Int>) {
  {
    let n = Int::abs(a);
    {
      let j = Int::abs(k);
      {
        let p = Int::to_pos(a);
        ((((List::cons(Int::shiftl(a, k), List::cons(Int::shiftr(a, k), List::cons(Int::pow(&Int::small(2), k), List::cons(Int::pow(a, &Int::rem(k, &Int::small(4))), List::new())))), Int::testbit(a, k)), List::cons(Int::shiftl(&n, &j), List::cons(Int::shiftr(&n, &j), List::cons(Int::pow(&n, &Int::modulo(&j, &Int::small(4))), List::new())))), Int::testbit(&n, &j)), List::cons(Int::shiftl(&p, &j), List::cons(Int::pow(&p, &Int::succ(&Int::modulo(&j, &Int::small(4)))), List::new())))
      }
    }
  }
}

pub fn on_integers(a: &Int, b: &Int) -> (((List<Int>, List<bool>), Ordering), (Int, Int)) {
  (((List::cons(Int::add(a, b), List::cons(Int::sub(a, b), List::cons(Int::mul(a, b), List::cons(Int::div(a, b), List::cons(Int::modulo(a, b), List::cons(Int::quot(a, b), List::cons(Int::rem(a, b), List::cons(Int::gcd(a, b), List::cons(Int::min(a, b), List::cons(Int::max(a, b), List::cons(Int::land(a, b), List::cons(Int::lor(a, b), List::cons(Int::lxor(a, b), List::cons(Int::ldiff(a, b), List::cons(Int::lnot(a), List::cons(Int::opp(a), List::cons(Int::abs(a), List::cons(Int::sgn(a), List::cons(Int::succ(a), List::cons(Int::pred(a), List::cons(Int::double(a), List::cons(Int::div2(a), List::cons(Int::log2(a), List::cons(Int::to_pos(a), List::cons(Int::clone(&Int::to_natural(a)), List::cons(Int::clone(&Int::abs(a)), List::cons(match Int::as_z(a) {
    Signed::Zero => Int::small(7),
    Signed::Positive(p) => Int::opp(&Int::succ_double(&p)),
    Signed::Negative(p) => Int::double(&p),
  }, List::new()))))))))))))))))))))))))))), List::cons(Int::eqb(a, b), List::cons(Int::ltb(a, b), List::cons(Int::leb(a, b), List::cons(Int::gtb(a, b), List::cons(Int::geb(a, b), List::cons(Int::even(a), List::cons(Int::odd(a), List::cons(match (Int::eqb(a, b)) {
    true => true,
    false => false,
  }, List::new()))))))))), Int::compare(a, b)), Int::div_eucl(a, b))
}

pub fn on_naturals(a: &Int, b: &Int) -> (((List<Int>, List<bool>), Ordering), (Int, Int)) {
  (((List::cons(Int::add(a, b), List::cons(Int::natural_sub(a, b), List::cons(Int::mul(a, b), List::cons(Int::div(a, b), List::cons(Int::modulo(a, b), List::cons(Int::gcd(a, b), List::cons(Int::min(a, b), List::cons(Int::max(a, b), List::cons(Int::land(a, b), List::cons(Int::lor(a, b), List::cons(Int::lxor(a, b), List::cons(Int::ldiff(a, b), List::cons(Int::succ(a), List::cons(Int::natural_pred(a), List::cons(Int::double(a), List::cons(Int::div2(a), List::cons(Int::log2(a), List::cons(match Int::as_n(a) {
    None => Int::small(7),
    Some(p) => Int::pred(&p),
  }, List::new())))))))))))))))))), List::cons(Int::eqb(a, b), List::cons(Int::ltb(a, b), List::cons(Int::leb(a, b), List::cons(Int::even(a), List::cons(Int::odd(a), List::cons(match (Int::eqb(a, b)) {
    true => true,
    false => false,
  }, List::new()))))))), Int::compare(a, b)), Int::div_eucl(a, b))
}

pub fn on_positives(a: &Int, b: &Int) -> ((List<Int>, List<bool>), Ordering) {
  ((List::cons(Int::add(a, b), List::cons(Int::mul(a, b), List::cons(Int::gcd(a, b), List::cons(Int::min(a, b), List::cons(Int::max(a, b), List::cons(Int::lor(a, b), List::cons(Int::succ(a), List::cons(match Int::as_positive(a) {
    Binary::Odd(p) => Int::double(&p),
    Binary::Even(p) => p,
    Binary::One => Clone::clone(b),
  }, List::new())))))))), List::cons(Int::eqb(a, b), List::cons(Int::ltb(a, b), List::cons(Int::leb(a, b), List::cons(match (Int::eqb(a, b)) {
    true => true,
    false => false,
  }, List::new()))))), Int::compare(a, b))
}

pub fn on_structures(t: &probe::Tree<Int>) -> (((List<Int>, List<Option<(Int, probe::Tree<Int>)>>), Option<List<Int>>), Int) {
  {
    let xs = probe::labels(t);
    {
      let table = list::fold_left(&{
        let t = Clone::clone(t);
        Fun::new(move |m| {
          let m = Clone::clone(m);
          let t = Clone::clone(&t);
          Fun::new(move |x| fmap_positive::positive_map_add(&Int::to_pos(x), &(Clone::clone(x), Clone::clone(&t)), &m))
        })
      }, &xs, &fmap_positive::positive_map_empty());
      (((probe::merge(&xs, &list::map(&{
        let __0 = probe::large();
        {
          let __0 = __0;
          Fun::new(move |__1| Int::sub(&__0, __1))
        }
      }, &list::map(&{
        Fun::new(move |__2| probe::negate_positive(__2))
      }, &xs))), list::map(&{
        let table = table;
        Fun::new(move |x| fmap_positive::positive_map_find(&Int::to_pos(&Int::add(x, &Int::small(1))), &table))
      }, &xs)), datatypes::option_map(&{
        Fun::new(move |p| match (p) {
          (x, _) => Clone::clone(x),
        })
      }, &Fun::call(&probe::ticks(&xs), &probe::Counter { count: Int::small(1), advance: {
          Fun::new(move |__3| {
            let __3 = Clone::clone(__3);
            Fun::new(move |__4| Int::sub(&__3, __4))
          })
        } }))), {
        let __5 = {
          Fix::new(move |sum, (xs0, total, )| {
            let mut xs0 = xs0;
            let mut total = total;
            loop {
              let __next = match List::split(&xs0) {
                None => return total,
                Some((x, xs__)) => (Clone::clone(xs__), Int::add(x, &Int::mul(&Int::small(2), &total)), ),
              };
              (xs0, total, ) = __next;
            }
          })
        };
        Fix::call(&__5, (Clone::clone(&xs), Int::small(0),))
      })
    }
  }
}

pub fn on_unary(a: &Int, b: &Int) -> ((List<Int>, List<bool>), Ordering) {
  ((List::cons(Int::add(a, b), List::cons(Int::natural_sub(a, b), List::cons(Int::mul(a, b), List::cons(Int::div(a, b), List::cons(Int::modulo(a, b), List::cons(Int::pow(a, b), List::cons(Int::gcd(a, b), List::cons(Int::min(a, b), List::cons(Int::max(a, b), List::cons(Int::land(a, b), List::cons(Int::lor(a, b), List::cons(Int::lxor(a, b), List::cons(Int::ldiff(a, b), List::cons(Int::shiftl(a, b), List::cons(Int::shiftr(a, b), List::cons(Int::succ(a), List::cons(Int::natural_pred(a), List::cons(Int::double(a), List::cons(Int::div2(a), List::cons(Int::log2(a), List::cons(Int::clone(&Int::clone(a)), List::cons(Int::clone(&Int::to_pos(a)), List::cons(Int::clone(&Int::succ(a)), List::cons(Int::to_natural(&Int::sub(&Int::clone(a), &Int::small(2))), List::cons(Int::abs(&Int::sub(&Int::clone(a), &Int::small(2))), List::cons(match Int::as_nat(a) {
    None => Clone::clone(b),
    Some(n) => Int::succ(&Int::succ(&n)),
  }, List::new())))))))))))))))))))))))))), List::cons(Int::eqb(a, b), List::cons(Int::ltb(a, b), List::cons(Int::leb(a, b), List::cons(Int::even(a), List::cons(Int::odd(a), List::cons(Int::testbit(a, b), List::cons(match (Int::eqb(a, b)) {
    true => true,
    false => false,
  }, List::new())))))))), Int::compare(a, b))
}

pub fn tick(x: &Int, c: &probe::Counter) -> Option<(Int, probe::Counter)> {
  match (Int::eqb(x, &Int::small(13))) {
    true => None,
    false => Some((match (c) {
      probe::Counter { count: count, advance: _ } => Clone::clone(count),
    }, probe::Counter { count: match (c) {
        probe::Counter { count: _, advance: advance } => Fun::call(&Fun::call(advance, (match c { probe::Counter { count: count, advance: _ } => count })), x),
      }, advance: match (c) {
        probe::Counter { count: _, advance: advance } => Clone::clone(advance),
      } })),
  }
}

pub fn ticks(xs: &List<Int>) -> probe::Action<List<Int>> {
  match List::split(xs) {
    None => {
      Fun::new(move |c| Some((List::new(), Clone::clone(c))))
    },
    Some((x, xs__)) => {
      let __1 = {
        let xs__ = Clone::clone(xs__);
        Fun::new(move |y| {
          let __4 = {
            let y = Clone::clone(y);
            Fun::new(move |ys| {
              let y = Clone::clone(&y);
              let ys = Clone::clone(ys);
              Fun::new(move |c| Some((List::cons(Clone::clone(&y), Clone::clone(&ys)), Clone::clone(c))))
            })
          };
          {
            let __3 = probe::ticks(&xs__);
            {
              let __3 = __3;
              let __4 = __4;
              Fun::new(move |__5| probe::bind(&__3, &__4, __5))
            }
          }
        })
      };
      {
        let __0 = {
          let __6 = x;
          {
            let __6 = Clone::clone(__6);
            Fun::new(move |__7| probe::tick(&__6, __7))
          }
        };
        {
          let __0 = __0;
          let __1 = __1;
          Fun::new(move |__2| probe::bind(&__0, &__1, __2))
        }
      }
    },
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tree<TA> {
  Leaf,
  Node(TA, List<probe::Tree<TA>>, Rc<probe::Chain<TA>>),
}
impl<TA: Term> Term for Tree<TA> {
  fn write(&self, out: &mut String) {
    match *self {
      probe::Tree::Leaf => write_application(out, "@Limbsmith.Extraction.Probe.Leaf _", &[]),
      probe::Tree::Node(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Extraction.Probe.Node _", &[x0, x1, x2]),
    }
  }
}
