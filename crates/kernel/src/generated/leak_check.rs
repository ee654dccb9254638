//! Extracted from `Limbsmith.Leak.LeakCheck`. Do not edit.

use crate::prelude::*;

pub fn advance_by(p: &leak_transfer::Subject, count: &Int, pc: &Int, a: &leak_transfer::Fact) -> Option<(Int, leak_transfer::Fact)> {
  let mut p = p;
  let mut count = Clone::clone(count);
  let mut pc = Clone::clone(pc);
  let mut a = Clone::clone(a);
  loop {
    let __next = match Int::as_nat(&count) {
      None => return Some((pc, a)),
      Some(count0) => match (leak_transfer::advance(p, &pc, &a)) {
        leak_transfer::Outcome::Next(pc0, a0) => (p, count0, pc0, a0, ),
        _ => return None,
      },
    };
    (p, count, pc, a, ) = __next;
  }
}

pub fn all_imply(r: &leak_check::Arrival, rs: &leak_memory::Runs, hi: &Int, target: &leak_memory::Content) -> bool {
  let mut r = r;
  let mut rs = rs;
  let mut hi = hi;
  let mut target = target;
  loop {
    let __next = match List::split(rs) {
      None => return leak_memory::alike(target, &leak_memory::Content::Secret),
      Some((p, rest)) => match (p) {
        (upto, c) => match (leak_check::implies_content(r, c, target)) {
          true => match (Int::leb(hi, upto)) {
            true => return true,
            false => (r, rest, hi, target, ),
          },
          false => return false,
        },
      },
    };
    (r, rs, hi, target, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrival {
  pub arrival_known: leak_linear::Knowledge,
  pub arrival_symbols: Int,
  pub arrival_witness: leak_check::Witness,
}
impl Term for Arrival {
  fn write(&self, out: &mut String) {
    match *self {
      leak_check::Arrival { arrival_known: ref x0, arrival_symbols: ref x1, arrival_witness: ref x2 } => write_application(out, "@Limbsmith.Leak.LeakCheck.Arrival", &[x0, x1, x2]),
    }
  }
}

pub fn check_leaks(p: &leak_transfer::Subject, pc: &Int, entry: &leak_transfer::Fact, first: &leak_check::Route, nodes: &List<leak_check::Node>) -> bool {
  {
    let numbered = table::table_of(nodes);
    match (leak_check::follow(p, &numbered, first, &true, pc, entry)) {
      true => list::forallb(&{
        let __1 = &numbered;
        {
          let __0 = p;
          {
            let __0 = Clone::clone(__0);
            let __1 = Clone::clone(__1);
            Fun::new(move |__2| leak_check::check_node(&__0, &__1, __2))
          }
        }
      }, nodes),
      false => false,
    }
  }
}

pub fn check_node(p: &leak_transfer::Subject, nodes: &table::Table<leak_check::Node>, n: &leak_check::Node) -> bool {
  leak_check::follow(p, nodes, (match n { leak_check::Node { node_pc: _, node_fact: _, node_route: node_route } => node_route }), &false, (match n { leak_check::Node { node_pc: node_pc, node_fact: _, node_route: _ } => node_pc }), (match n { leak_check::Node { node_pc: _, node_fact: node_fact, node_route: _ } => node_fact }))
}

pub fn entries<T1: Clone + 'static>(t: &table::Table<T1>) -> List<(Int, T1)> {
  list::map(&{
    Fun::new(move |entry| (Int::pred((match entry { (x, _) => x })), match (entry) {
      (_, y) => Clone::clone(y),
    }))
  }, &fmap_positive::positive_map_elements(t))
}

pub fn follow(p: &leak_transfer::Subject, nodes: &table::Table<leak_check::Node>, r: &leak_check::Route, moved: &bool, pc: &Int, a: &leak_transfer::Fact) -> bool {
  let mut p = p;
  let mut nodes = nodes;
  let mut r = r;
  let mut moved = Clone::clone(moved);
  let mut pc = Clone::clone(pc);
  let mut a = Clone::clone(a);
  loop {
    let __next = match (r) {
      leak_check::Route::Arrive(i, w) => match (table::lookup(nodes, i)) {
        Some(n) => match (match (&moved) {
          true => Int::eqb(&pc, (match &n { leak_check::Node { node_pc: node_pc, node_fact: _, node_route: _ } => node_pc })),
          false => false,
        }) {
          true => return leak_check::implies(p, &a, (match &n { leak_check::Node { node_pc: _, node_fact: node_fact, node_route: _ } => node_fact }), w),
          false => return false,
        },
        None => return false,
      },
      leak_check::Route::Steps(count, next) => match (leak_check::advance_by(p, count, &pc, &a)) {
        Some(p0) => match (p0) {
          (pc0, a0) => (p, nodes, &**next, match (&moved) {
            true => true,
            false => Int::ltb(&Int::small(0), count),
          }, pc0, a0, ),
        },
        None => return false,
      },
      leak_check::Route::Fork(non_zero, zero) => match (leak_transfer::advance(p, &pc, &a)) {
        leak_transfer::Outcome::Forked(yes, a0, no, b) => match (leak_check::follow(p, nodes, &**non_zero, &true, &yes, &a0)) {
          true => (p, nodes, &**zero, true, no, b, ),
          false => return false,
        },
        _ => return false,
      },
      leak_check::Route::Cases(t, bound, low, high) => match (match (leak_transfer::scoped((match &a { leak_transfer::Fact { symbols: symbols, known: _, values: _, contents: _ } => symbols }), t)) {
        true => match (leak_linear::assume_at_most((match &a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), t, bound)) {
          Some(k) => leak_check::follow(p, nodes, &**low, &moved, &pc, &leak_transfer::knowing(&a, &k)),
          None => true,
        },
        false => false,
      }) {
        true => match (leak_linear::assume_at_most((match &a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), &leak_linear::add_scaled(&Int::small(-1), t, &List::new()), &Int::sub(&Int::opp(bound), &Int::small(1)))) {
          Some(k) => (p, nodes, &**high, Clone::clone(&moved), Clone::clone(&pc), leak_transfer::knowing(&a, &k), ),
          None => return true,
        },
        false => return false,
      },
      leak_check::Route::Finish => match (leak_transfer::advance(p, &pc, &a)) {
        leak_transfer::Outcome::Halted => return true,
        _ => return false,
      },
    };
    (p, nodes, r, moved, pc, a, ) = __next;
  }
}

pub fn implies(p: &leak_transfer::Subject, a: &leak_transfer::Fact, target: &leak_transfer::Fact, w: &leak_check::Witness) -> bool {
  {
    let r = leak_check::Arrival { arrival_known: match (a) {
        leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => Clone::clone(known),
      }, arrival_symbols: match (target) {
        leak_transfer::Fact { symbols: symbols, known: _, values: _, contents: _ } => Clone::clone(symbols),
      }, arrival_witness: Clone::clone(w) };
    {
      let vs = (match a { leak_transfer::Fact { symbols: _, known: _, values: values, contents: _ } => values });
      match (match (match (list::forallb(&{
        let __0 = &r;
        {
          let __0 = Clone::clone(__0);
          Fun::new(move |__1| leak_check::implies_range(&__0, __1))
        }
      }, &leak_check::entries((match (match target { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }) { leak_linear::Knowledge { ranges: ranges, limits: _ } => ranges })))) {
        true => list::forallb(&{
          let r = Clone::clone(&r);
          Fun::new(move |limit| leak_check::implies_limit(&r, (match limit { (x, _) => x }), (match limit { (_, y) => y })))
        }, (match (match target { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }) { leak_linear::Knowledge { ranges: _, limits: limits } => limits })),
        false => false,
      }) {
        true => list::forallb(&{
          let r = Clone::clone(&r);
          let vs = Clone::clone(vs);
          Fun::new(move |entry| leak_check::implies_value(&r, &leak_value::variable(&vs, (match entry { (x, _) => x })), (match entry { (_, y) => y })))
        }, &leak_check::entries((match target { leak_transfer::Fact { symbols: _, known: _, values: values, contents: _ } => values }))),
        false => false,
      }) {
        true => leak_check::implies_blocks((match p { leak_transfer::Subject { code: _, image: image, blocks: _ } => image }), &r, a, target, (match p { leak_transfer::Subject { code: _, image: _, blocks: blocks } => blocks }), &Int::small(0)),
        false => false,
      }
    }
  }
}

pub fn implies_blocks(image: &Fun<Int, Int>, r: &leak_check::Arrival, a: &leak_transfer::Fact, target: &leak_transfer::Fact, bs: &List<leak_transfer::Block>, i: &Int) -> bool {
  let mut image = image;
  let mut r = r;
  let mut a = a;
  let mut target = target;
  let mut bs = bs;
  let mut i = Clone::clone(i);
  loop {
    let __next = match List::split(bs) {
      None => return true,
      Some((b, rest)) => match (match (match (leak_check::keeps(r, (match (match b { leak_transfer::Block { block_base: block_base, block_size: _, tag: _ } => block_base }) { (x, _) => x }))) {
        true => leak_check::keeps(r, (match (match b { leak_transfer::Block { block_base: _, block_size: block_size, tag: _ } => block_size }) { (x, _) => x })),
        false => false,
      }) {
        true => leak_check::implies_runs(image, r, &leak_check::least_size((match a { leak_transfer::Fact { symbols: _, known: known, values: _, contents: _ } => known }), b), &leak_transfer::runs_in(a, &i), &Int::small(0), &leak_transfer::runs_in(target, &i)),
        false => false,
      }) {
        true => (image, r, a, target, rest, Int::succ(&i), ),
        false => return false,
      },
    };
    (image, r, a, target, bs, i, ) = __next;
  }
}

pub fn implies_content(_: &leak_check::Arrival, c: &leak_memory::Content, target: &leak_memory::Content) -> bool {
  match (target) {
    leak_memory::Content::Secret => true,
    leak_memory::Content::Public => leak_memory::plain(c),
    leak_memory::Content::Zeros => match (c) {
      leak_memory::Content::Zeros => true,
      _ => false,
    },
    leak_memory::Content::Image(shift) => match (c) {
      leak_memory::Content::Image(other) => Int::eqb(shift, other),
      _ => false,
    },
    leak_memory::Content::Word(_, _) => false,
  }
}

pub fn implies_limit(r: &leak_check::Arrival, t: &leak_linear::Terms, bound: &Int) -> bool {
  match (leak_check::substitute((match r { leak_check::Arrival { arrival_known: _, arrival_symbols: _, arrival_witness: arrival_witness } => arrival_witness }), t)) {
    (u, c) => match (leak_transfer::scoped((match r { leak_check::Arrival { arrival_known: _, arrival_symbols: arrival_symbols, arrival_witness: _ } => arrival_symbols }), t)) {
      true => leak_linear::at_most((match r { leak_check::Arrival { arrival_known: arrival_known, arrival_symbols: _, arrival_witness: _ } => arrival_known }), &Int::small(1), &u, &Int::sub(bound, &c)),
      false => false,
    },
  }
}

pub fn implies_number(r: &leak_check::Arrival, n: &leak_value::Number, target: &leak_value::Number) -> bool {
  match (target) {
    leak_value::Number::Any => true,
    leak_value::Number::Form(t) => match (leak_check::substitute((match r { leak_check::Arrival { arrival_known: _, arrival_symbols: _, arrival_witness: arrival_witness } => arrival_witness }), (match t { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of }))) {
      (u, c) => {
        let excess = leak_linear::minus(&leak_value::linear_of(n), &leak_transfer::linear_from(&(u, Int::add(&c, (match t { leak_linear::Linear { terms_of: _, least: least, most: _ } => least })))));
        match (leak_transfer::scoped((match r { leak_check::Arrival { arrival_known: _, arrival_symbols: arrival_symbols, arrival_witness: _ } => arrival_symbols }), (match t { leak_linear::Linear { terms_of: terms_of, least: _, most: _ } => terms_of }))) {
          true => Int::leb(&match (leak_linear::interval((match r { leak_check::Arrival { arrival_known: arrival_known, arrival_symbols: _, arrival_witness: _ } => arrival_known }), &excess)) {
            (_, y) => y,
          }, &Int::sub((match t { leak_linear::Linear { terms_of: _, least: _, most: most } => most }), (match t { leak_linear::Linear { terms_of: _, least: least, most: _ } => least }))),
          false => false,
        }
      },
    },
    leak_value::Number::Truth(_, _, _) => false,
  }
}

pub fn implies_range(r: &leak_check::Arrival, entry: &(Int, (Int, Int))) -> bool {
  match (entry) {
    (s, p) => match (p) {
      (lo, hi) => match (leak_check::implies_limit(r, &List::cons((Clone::clone(s), Int::small(1)), List::new()), hi)) {
        true => leak_check::implies_limit(r, &List::cons((Clone::clone(s), Int::small(-1)), List::new()), &Int::opp(lo)),
        false => false,
      },
    },
  }
}

pub fn implies_run(image: &Fun<Int, Int>, r: &leak_check::Arrival, size: &Int, rs: &leak_memory::Runs, lo: &Int, hi: &Int, target: &leak_memory::Content) -> bool {
  match (target) {
    leak_memory::Content::Word(start, t) => match (match List::split(rs) {
      None => false,
      Some((p, _)) => match (p) {
        (upto, c) => match (c) {
          leak_memory::Content::Word(other, v) => match (match (Int::eqb(start, other)) {
            true => Int::leb(hi, upto),
            false => false,
          }) {
            true => leak_check::implies_value(r, v, t),
            false => false,
          },
          _ => false,
        },
      },
    }) {
      true => true,
      false => match (match (match (Int::eqb(start, lo)) {
        true => Int::leb(hi, &Int::min(size, &Int::add(lo, &Int::small(8)))),
        false => false,
      }) {
        true => Int::leb(hi, &leak_memory::plain_until(lo, hi, rs)),
        false => false,
      }) {
        true => leak_check::implies_value(r, &leak_memory::assemble(image, rs, lo, &Int::sub(hi, lo)), t),
        false => false,
      },
    },
    _ => leak_check::all_imply(r, rs, hi, target),
  }
}

pub fn implies_runs(image: &Fun<Int, Int>, r: &leak_check::Arrival, size: &Int, rs: &leak_memory::Runs, lo: &Int, target: &leak_memory::Runs) -> bool {
  let mut image = image;
  let mut r = r;
  let mut size = size;
  let mut rs = Clone::clone(rs);
  let mut lo = Clone::clone(lo);
  let mut target = target;
  loop {
    let __next = match List::split(target) {
      None => return true,
      Some((p, rest)) => match (p) {
        (hi, c) => {
          let rs0 = leak_memory::skip(&lo, &rs);
          match (match (Int::leb(hi, &lo)) {
            true => true,
            false => leak_check::implies_run(image, r, size, &rs0, &lo, hi, c),
          }) {
            true => (image, r, size, Clone::clone(&rs0), Int::max(&lo, hi), rest, ),
            false => return false,
          }
        },
      },
    };
    (image, r, size, rs, lo, target, ) = __next;
  }
}

pub fn implies_value(r: &leak_check::Arrival, v: &leak_value::Value, target: &leak_value::Value) -> bool {
  match (match (Int::leb((match target { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }), (match v { leak_value::Value { public_bits: public_bits, origin: _, number_of: _ } => public_bits }))) {
    true => match (leak_transfer::is_some((match target { leak_value::Value { public_bits: _, origin: origin, number_of: _ } => origin }))) {
      true => leak_transfer::is_some(&leak_value::same_origin((match v { leak_value::Value { public_bits: _, origin: origin, number_of: _ } => origin }), (match target { leak_value::Value { public_bits: _, origin: origin, number_of: _ } => origin }))),
      false => true,
    },
    false => false,
  }) {
    true => leak_check::implies_number(r, (match v { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of }), (match target { leak_value::Value { public_bits: _, origin: _, number_of: number_of } => number_of })),
    false => false,
  }
}

pub fn keeps(r: &leak_check::Arrival, t: &leak_linear::Terms) -> bool {
  match (leak_transfer::scoped((match r { leak_check::Arrival { arrival_known: _, arrival_symbols: arrival_symbols, arrival_witness: _ } => arrival_symbols }), t)) {
    true => list::forallb(&{
      let r = Clone::clone(r);
      Fun::new(move |term| match (leak_transfer::is_some(&table::lookup((match &r { leak_check::Arrival { arrival_known: _, arrival_symbols: _, arrival_witness: arrival_witness } => arrival_witness }), (match term { (x, _) => x })))) {
        true => false,
        false => true,
      })
    }, t),
    false => false,
  }
}

pub fn least_size(k: &leak_linear::Knowledge, b: &leak_transfer::Block) -> Int {
  match (leak_linear::upper(k, &Int::small(-1), (match (match b { leak_transfer::Block { block_base: _, block_size: block_size, tag: _ } => block_size }) { (x, _) => x }))) {
    Some(l) => Int::sub((match (match b { leak_transfer::Block { block_base: _, block_size: block_size, tag: _ } => block_size }) { (_, y) => y }), &l),
    None => Int::small(0),
  }
}

pub fn meaning_of(w: &leak_check::Witness, s: &Int) -> leak_transfer::Affine {
  match (table::lookup(w, s)) {
    Some(a) => a,
    None => (List::cons((Clone::clone(s), Int::small(1)), List::new()), Int::small(0)),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
  pub node_pc: Int,
  pub node_fact: leak_transfer::Fact,
  pub node_route: leak_check::Route,
}
impl Term for Node {
  fn write(&self, out: &mut String) {
    match *self {
      leak_check::Node { node_pc: ref x0, node_fact: ref x1, node_route: ref x2 } => write_application(out, "@Limbsmith.Leak.LeakCheck.Node", &[x0, x1, x2]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Route {
  Arrive(Int, leak_check::Witness),
  Steps(Int, Rc<leak_check::Route>),
  Fork(Rc<leak_check::Route>, Rc<leak_check::Route>),
  Cases(leak_linear::Terms, Int, Rc<leak_check::Route>, Rc<leak_check::Route>),
  Finish,
}
impl Term for Route {
  fn write(&self, out: &mut String) {
    match *self {
      leak_check::Route::Arrive(ref x0, ref x1) => write_application(out, "@Limbsmith.Leak.LeakCheck.Arrive", &[x0, x1]),
      leak_check::Route::Steps(ref x0, ref x1) => write_application(out, "@Limbsmith.Leak.LeakCheck.Steps", &[x0, x1]),
      leak_check::Route::Fork(ref x0, ref x1) => write_application(out, "@Limbsmith.Leak.LeakCheck.Fork", &[x0, x1]),
      leak_check::Route::Cases(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Leak.LeakCheck.Cases", &[x0, x1, x2, x3]),
      leak_check::Route::Finish => write_application(out, "@Limbsmith.Leak.LeakCheck.Finish", &[]),
    }
  }
}

pub fn substitute(w: &leak_check::Witness, t: &leak_linear::Terms) -> leak_transfer::Affine {
  match List::split(t) {
    None => (List::new(), Int::small(0)),
    Some((p, rest)) => match (p) {
      (s, c) => match (leak_check::meaning_of(w, s)) {
        (u, x) => match (leak_check::substitute(w, rest)) {
          (v, y) => (leak_linear::add_scaled(c, &u, &v), Int::add(&Int::mul(c, &x), &y)),
        },
      },
    },
  }
}

pub type Witness = table::Table<leak_transfer::Affine>;
