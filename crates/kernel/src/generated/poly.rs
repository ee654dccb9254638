//! Extracted from `Limbsmith.Meets.Poly`. Do not edit.

use crate::prelude::*;

pub fn add_product(s: &poly::PartialSum, p: &poly::Poly, q: &poly::Poly) -> poly::PartialSum {
  let mut s = Clone::clone(s);
  let mut p = p;
  let mut q = q;
  loop {
    let __next = match List::split(p) {
      None => return s,
      Some((t, rest)) => (poly::add_run(&s, &poly::times_term(t, q)), rest, q, ),
    };
    (s, p, q, ) = __next;
  }
}

pub fn add_run(s: &poly::PartialSum, p: &poly::Poly) -> poly::PartialSum {
  match List::split(s) {
    None => List::cons(Some(Clone::clone(p)), List::new()),
    Some((o, rest)) => match (o) {
      Some(q) => List::cons(None, poly::add_run(rest, &poly::plus(p, q))),
      None => List::cons(Some(Clone::clone(p)), Clone::clone(rest)),
    },
  }
}

pub fn compare_monomials(m: &poly::Monomial, n: &poly::Monomial) -> Ordering {
  let mut m = m;
  let mut n = n;
  loop {
    let __next = match List::split(m) {
      None => match List::split(n) {
        None => return Ordering::Equal,
        Some((_, _)) => return Ordering::Less,
      },
      Some((x, m__)) => match List::split(n) {
        None => return Ordering::Greater,
        Some((y, n__)) => match (Int::compare(x, y)) {
          Ordering::Equal => (m__, n__, ),
          x0 => return x0,
        },
      },
    };
    (m, n, ) = __next;
  }
}

pub fn constant(c: &Int) -> poly::Poly {
  match (Int::eqb(c, &Int::small(0))) {
    true => List::new(),
    false => List::cons((Clone::clone(c), List::new()), List::new()),
  }
}

pub fn divide_all(m: &Int, p: &poly::Poly) -> poly::Poly {
  list::map(&{
    let m = Clone::clone(m);
    Fun::new(move |t| (Int::div((match t { (x, _) => x }), &m), match (t) {
      (_, y) => Clone::clone(y),
    }))
  }, p)
}

pub fn divides_all(m: &Int, p: &poly::Poly) -> bool {
  list::forallb(&{
    let m = Clone::clone(m);
    Fun::new(move |t| Int::eqb(&Int::modulo((match t { (x, _) => x }), &m), &Int::small(0)))
  }, p)
}

pub fn is_nil<T1: Clone + 'static>(items: &List<T1>) -> bool {
  match List::split(items) {
    None => true,
    Some((_, _)) => false,
  }
}

pub fn merge(p: &poly::Poly, q: &poly::Poly, done: &poly::Poly) -> poly::Poly {
  let mut p = p;
  let mut q = Clone::clone(q);
  let mut done = Clone::clone(done);
  loop {
    let __next = match List::split(p) {
      None => return list::rev_append(&done, &q),
      Some((t, rest)) => match List::split(&q) {
        None => return list::rev_append(&done, p),
        Some((_, _)) => match (poly::merge_term(t, &q, &done)) {
          (done__, q__) => (rest, q__, done__, ),
        },
      },
    };
    (p, q, done, ) = __next;
  }
}

pub fn merge_term(t: &poly::Term, q: &poly::Poly, done: &poly::Poly) -> (poly::Poly, poly::Poly) {
  let mut t = t;
  let mut q = q;
  let mut done = Clone::clone(done);
  loop {
    let __next = match List::split(q) {
      None => return (List::cons(Clone::clone(t), done), Clone::clone(q)),
      Some((u, rest)) => match (poly::compare_monomials((match t { (_, y) => y }), (match u { (_, y) => y }))) {
        Ordering::Equal => {
          let c = Int::add((match t { (x, _) => x }), (match u { (x, _) => x }));
          return (match (Int::eqb(&c, &Int::small(0))) {
            true => done,
            false => List::cons((Clone::clone(&c), match (t) {
              (_, y) => Clone::clone(y),
            }), done),
          }, Clone::clone(rest))
        },
        Ordering::Less => (t, rest, List::cons(Clone::clone(u), done), ),
        Ordering::Greater => return (List::cons(Clone::clone(t), done), Clone::clone(q)),
      },
    };
    (t, q, done, ) = __next;
  }
}

pub fn minus(p: &poly::Poly, q: &poly::Poly) -> poly::Poly {
  poly::plus(p, &poly::negate(q))
}

pub type Monomial = List<poly::Var>;

pub fn negate(p: &poly::Poly) -> poly::Poly {
  poly::scale(&Int::small(-1), p)
}

pub fn normalize(p: &poly::Poly) -> poly::Poly {
  poly::times(p, &List::cons((Int::small(1), List::new()), List::new()))
}

pub type PartialSum = List<Option<poly::Poly>>;

pub fn plus(p: &poly::Poly, q: &poly::Poly) -> poly::Poly {
  poly::merge(p, q, &List::new())
}

pub type Poly = List<poly::Term>;

pub fn same_poly(p: &poly::Poly, q: &poly::Poly) -> bool {
  poly::is_nil(&poly::minus(p, q))
}

pub fn scale(c: &Int, p: &poly::Poly) -> poly::Poly {
  match (Int::eqb(c, &Int::small(0))) {
    true => List::new(),
    false => match (Int::eqb(c, &Int::small(1))) {
      true => Clone::clone(p),
      false => list::map(&{
        let c = Clone::clone(c);
        Fun::new(move |t| (Int::mul(&c, (match t { (x, _) => x })), match (t) {
          (_, y) => Clone::clone(y),
        }))
      }, p),
    },
  }
}

pub type Term = (Int, poly::Monomial);

pub fn times(p: &poly::Poly, q: &poly::Poly) -> poly::Poly {
  poly::total(&poly::add_product(&List::new(), p, q))
}

pub fn times_monomial(m: &poly::Monomial, n: &poly::Monomial) -> poly::Monomial {
  let mut m = m;
  let mut n = Clone::clone(n);
  loop {
    let __next = match List::split(m) {
      None => return n,
      Some((x, rest)) => (rest, poly::times_var(x, &n), ),
    };
    (m, n, ) = __next;
  }
}

pub fn times_term(t: &poly::Term, p: &poly::Poly) -> poly::Poly {
  match List::split((match t { (_, y) => y })) {
    None => poly::scale((match t { (x, _) => x }), p),
    Some((_, _)) => list::map(&{
      let t = Clone::clone(t);
      Fun::new(move |u| (match (u) {
        (x, _) => Clone::clone(x),
      }, poly::times_monomial((match &t { (_, y) => y }), (match u { (_, y) => y }))))
    }, &poly::scale((match t { (x, _) => x }), p)),
  }
}

pub fn times_var(x: &poly::Var, m: &poly::Monomial) -> poly::Monomial {
  match List::split(m) {
    None => List::cons(Clone::clone(x), List::new()),
    Some((y, rest)) => match (Int::ltb(x, y)) {
      true => List::cons(Clone::clone(y), poly::times_var(x, rest)),
      false => List::cons(Clone::clone(x), Clone::clone(m)),
    },
  }
}

pub fn total(s: &poly::PartialSum) -> poly::Poly {
  poly::total_onto(s, &List::new())
}

pub fn total_onto(s: &poly::PartialSum, p: &poly::Poly) -> poly::Poly {
  let mut s = s;
  let mut p = Clone::clone(p);
  loop {
    let __next = match List::split(s) {
      None => return p,
      Some((o, rest)) => match (o) {
        Some(q) => (rest, poly::plus(&p, q), ),
        None => (rest, p, ),
      },
    };
    (s, p, ) = __next;
  }
}

pub type Var = Int;

pub fn variable(x: &poly::Var) -> poly::Poly {
  List::cons((Int::small(1), List::cons(Clone::clone(x), List::new())), List::new())
}
