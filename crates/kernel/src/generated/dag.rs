//! Extracted from `Limbsmith.Flow.Dag`. Do not edit.

use crate::prelude::*;

pub fn acyclic(g: &dag::Dag) -> bool {
  dag::acyclic_below(g, &Int::clone((match g { dag::Dag { node_count: node_count, nodes: _, by_hash: _ } => node_count })))
}

pub fn acyclic_below(g: &dag::Dag, n: &Int) -> bool {
  let mut g = g;
  let mut n = Clone::clone(n);
  loop {
    let __next = match Int::as_nat(&n) {
      None => return true,
      Some(n0) => match (dag::node_at(g, &Int::clone(&n0))) {
        Some(x) => match (dag::node_older(&Int::clone(&n0), &x)) {
          true => (g, Clone::clone(&n0), ),
          false => return false,
        },
        None => return false,
      },
    };
    (g, n, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Affine {
  pub base: dag::Cells,
  pub scale: Int,
  pub shift: Int,
}
impl Term for Affine {
  fn write(&self, out: &mut String) {
    match *self {
      dag::Affine { base: ref x0, scale: ref x1, shift: ref x2 } => write_application(out, "@Limbsmith.Flow.Dag.Affine", &[x0, x1, x2]),
    }
  }
}

pub fn among(g: &dag::Dag, x: &dag::Node, candidates: &List<Int>) -> Option<Int> {
  let mut g = g;
  let mut x = x;
  let mut candidates = candidates;
  loop {
    let __next = match List::split(candidates) {
      None => return None,
      Some((id, rest)) => match (dag::node_at(g, id)) {
        Some(y) => match (dag::same_node(x, &y)) {
          true => return Some(Clone::clone(id)),
          false => (g, x, rest, ),
        },
        None => (g, x, rest, ),
      },
    };
    (g, x, candidates, ) = __next;
  }
}

pub fn bit_code(f: &program::BitOp) -> Int {
  match (f) {
    program::BitOp::And => Int::small(0),
    program::BitOp::Or => Int::small(1),
    program::BitOp::Xor => Int::small(2),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cell {
  Known(Int),
  Part(dag::Whole, Int, Int),
  Slot(Int),
}
impl Term for Cell {
  fn write(&self, out: &mut String) {
    match *self {
      dag::Cell::Known(ref x0) => write_application(out, "@Limbsmith.Flow.Dag.Known", &[x0]),
      dag::Cell::Part(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Flow.Dag.Part", &[x0, x1, x2]),
      dag::Cell::Slot(ref x0) => write_application(out, "@Limbsmith.Flow.Dag.Slot", &[x0]),
    }
  }
}

pub fn cell_code(x: &dag::Cell) -> Int {
  match (x) {
    dag::Cell::Known(c) => Clone::clone(c),
    dag::Cell::Part(k, id, i) => Int::add(&Int::add(&Int::add(&Int::small(256), &dag::whole_code(k)), &Int::mul(&Int::small(16), &Int::clone(i))), &Int::mul(&Int::small(1024), &Int::clone(id))),
    dag::Cell::Slot(c) => Clone::clone(c),
  }
}

pub type Cells = List<dag::Cell>;

pub fn constants(v: &term::Value) -> dag::Cells {
  match List::split(v) {
    None => List::new(),
    Some((c, rest)) => List::cons(dag::Cell::Known(Clone::clone(c)), dag::constants(rest)),
  }
}

pub fn cut(n: &Int, v: &dag::Cells) -> dag::Cells {
  match (Int::eqb(&datatypes::length(v), n)) {
    true => Clone::clone(v),
    false => dag::padded(n, v),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dag {
  pub node_count: Int,
  pub nodes: table::Table<dag::Node>,
  pub by_hash: table::Table<List<Int>>,
}
impl Term for Dag {
  fn write(&self, out: &mut String) {
    match *self {
      dag::Dag { node_count: ref x0, nodes: ref x1, by_hash: ref x2 } => write_application(out, "@Limbsmith.Flow.Dag.Dag", &[x0, x1, x2]),
    }
  }
}

pub fn empty_dag() -> dag::Dag {
  thread_local!(static VALUE: dag::Dag = dag::Dag { node_count: Int::small(0), nodes: table::empty_table(), by_hash: table::empty_table() });
  VALUE.with(Clone::clone)
}

pub fn hash(x: &dag::Node) -> Int {
  Int::to_natural(&Int::modulo(&match (x) {
    dag::Node::Operation(_, a, b, c) => dag::hash_cells(&dag::hash_cells(&dag::hash_cells(&Int::small(1), a), b), c),
    dag::Node::Linear(_, a) => dag::hash_cells(&Int::add(&Int::mul((match a { dag::Affine { base: _, scale: scale, shift: _ } => scale }), &Int::small(257)), (match a { dag::Affine { base: _, scale: _, shift: shift } => shift })), (match a { dag::Affine { base: base, scale: _, shift: _ } => base })),
    dag::Node::Loaded(_, k, a) => dag::hash_cells(&Int::clone(k), a),
  }, &Int::small(32749)))
}

pub fn hash_cells(h: &Int, v: &dag::Cells) -> Int {
  let mut h = Clone::clone(h);
  let mut v = v;
  loop {
    let __next = match List::split(v) {
      None => return h,
      Some((x, rest)) => (Int::land(&Int::add(&Int::mul(&h, &Int::small(40503)), &dag::cell_code(x)), &Int::small(68719476735)), rest, ),
    };
    (h, v, ) = __next;
  }
}

pub fn intern(g: &dag::Dag, x: &dag::Node) -> (dag::Dag, dag::Cells) {
  {
    let h = dag::hash(x);
    {
      let bucket = match (table::lookup((match g { dag::Dag { node_count: _, nodes: _, by_hash: by_hash } => by_hash }), &h)) {
        Some(ids) => ids,
        None => List::new(),
      };
      match (dag::among(g, x, &bucket)) {
        Some(id) => (Clone::clone(g), dag::parts(&dag::Whole::Computed, &id, &dag::node_size(x))),
        None => {
          let id = (match g { dag::Dag { node_count: node_count, nodes: _, by_hash: _ } => node_count });
          (dag::Dag { node_count: Int::succ(id), nodes: table::insert((match g { dag::Dag { node_count: _, nodes: nodes, by_hash: _ } => nodes }), id, x), by_hash: table::insert((match g { dag::Dag { node_count: _, nodes: _, by_hash: by_hash } => by_hash }), &h, &List::cons(Clone::clone(id), Clone::clone(&bucket))) }, dag::parts(&dag::Whole::Computed, id, &dag::node_size(x)))
        },
      }
    }
  }
}

pub fn known(v: &dag::Cells) -> Option<term::Value> {
  match List::split(v) {
    None => Some(List::new()),
    Some((c0, rest)) => match (c0) {
      dag::Cell::Known(c) => match (dag::known(rest)) {
        Some(bytes) => Some(List::cons(Int::modulo(c, &Int::small(256)), bytes)),
        None => None,
      },
      _ => None,
    },
  }
}

pub fn lane_code(f: &term::LaneOp) -> Int {
  match (f) {
    term::LaneOp::Add => Int::small(0),
    term::LaneOp::Sub => Int::small(1),
    term::LaneOp::Mul => Int::small(2),
    term::LaneOp::MulHigh => Int::small(3),
    term::LaneOp::MulHighSigned => Int::small(4),
    term::LaneOp::Shl => Int::small(5),
    term::LaneOp::Shr => Int::small(6),
    term::LaneOp::Sar => Int::small(7),
    term::LaneOp::EqualMask => Int::small(8),
    term::LaneOp::GreaterMask => Int::small(9),
    term::LaneOp::RoundDown => Int::small(10),
    term::LaneOp::Quotient => Int::small(11),
    term::LaneOp::Remainder => Int::small(12),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
  Operation(term::Operator, dag::Cells, dag::Cells, dag::Cells),
  Linear(Int, dag::Affine),
  Loaded(Int, Int, dag::Cells),
}
impl Term for Node {
  fn write(&self, out: &mut String) {
    match *self {
      dag::Node::Operation(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Flow.Dag.Operation", &[x0, x1, x2, x3]),
      dag::Node::Linear(ref x0, ref x1) => write_application(out, "@Limbsmith.Flow.Dag.Linear", &[x0, x1]),
      dag::Node::Loaded(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Flow.Dag.Loaded", &[x0, x1, x2]),
    }
  }
}

pub fn node_at(g: &dag::Dag, id: &Int) -> Option<dag::Node> {
  match (Int::ltb(id, (match g { dag::Dag { node_count: node_count, nodes: _, by_hash: _ } => node_count }))) {
    true => table::lookup((match g { dag::Dag { node_count: _, nodes: nodes, by_hash: _ } => nodes }), id),
    false => None,
  }
}

pub fn node_of(g: &dag::Dag, v: &dag::Cells) -> Option<dag::Node> {
  match List::split(v) {
    None => None,
    Some((c, _)) => match (c) {
      dag::Cell::Part(k, id, _) => match (k) {
        dag::Whole::Computed => match (dag::node_at(g, id)) {
          Some(x) => match (dag::same_cells(v, &dag::parts(&dag::Whole::Computed, id, &dag::node_size(&x)))) {
            true => Some(Clone::clone(&x)),
            false => None,
          },
          None => None,
        },
        _ => None,
      },
      _ => None,
    },
  }
}

pub fn node_older(id: &Int, x: &dag::Node) -> bool {
  match (x) {
    dag::Node::Operation(_, a, b, c) => match (match (dag::older(id, a)) {
      true => dag::older(id, b),
      false => false,
    }) {
      true => dag::older(id, c),
      false => false,
    },
    dag::Node::Linear(_, a) => dag::older(id, (match a { dag::Affine { base: base, scale: _, shift: _ } => base })),
    dag::Node::Loaded(_, _, a) => dag::older(id, a),
  }
}

pub fn node_size(x: &dag::Node) -> Int {
  match (x) {
    dag::Node::Operation(o, _, _, _) => term::result_size(o),
    dag::Node::Linear(n, _) => Clone::clone(n),
    dag::Node::Loaded(n, _, _) => Clone::clone(n),
  }
}

pub fn older(id: &Int, v: &dag::Cells) -> bool {
  let mut id = id;
  let mut v = v;
  loop {
    let __next = match List::split(v) {
      None => return true,
      Some((c, rest)) => match (c) {
        dag::Cell::Part(k, id__, _) => match (k) {
          dag::Whole::Computed => match (Int::ltb(id__, id)) {
            true => (id, rest, ),
            false => return false,
          },
          _ => (id, rest, ),
        },
        _ => (id, rest, ),
      },
    };
    (id, v, ) = __next;
  }
}

pub fn padded(n: &Int, v: &dag::Cells) -> dag::Cells {
  match Int::as_nat(n) {
    None => List::new(),
    Some(n0) => List::cons(list::hd(&dag::Cell::Known(Int::small(0)), v), dag::padded(&n0, &list::tl(v))),
  }
}

pub fn parts(k: &dag::Whole, id: &Int, n: &Int) -> dag::Cells {
  dag::parts_from(k, id, &Int::small(0), n)
}

pub fn parts_from(k: &dag::Whole, id: &Int, i: &Int, n: &Int) -> dag::Cells {
  match Int::as_nat(n) {
    None => List::new(),
    Some(n0) => List::cons(dag::Cell::Part(Clone::clone(k), Clone::clone(id), Clone::clone(i)), dag::parts_from(k, id, &Int::succ(&Clone::clone(i)), &n0)),
  }
}

pub fn same_cell(x: &dag::Cell, y: &dag::Cell) -> bool {
  match (x) {
    dag::Cell::Known(c) => match (y) {
      dag::Cell::Known(d) => Int::eqb(c, d),
      _ => false,
    },
    dag::Cell::Part(k, id, i) => match (y) {
      dag::Cell::Part(k__, id__, i__) => match (match (Int::eqb(id, id__)) {
        true => Int::eqb(i, i__),
        false => false,
      }) {
        true => Int::eqb(&dag::whole_code(k), &dag::whole_code(k__)),
        false => false,
      },
      _ => false,
    },
    dag::Cell::Slot(c) => match (y) {
      dag::Cell::Slot(d) => Int::eqb(c, d),
      _ => false,
    },
  }
}

pub fn same_cells(a: &dag::Cells, b: &dag::Cells) -> bool {
  let mut a = a;
  let mut b = b;
  loop {
    let __next = match List::split(a) {
      None => match List::split(b) {
        None => return true,
        Some((_, _)) => return false,
      },
      Some((x, a0)) => match List::split(b) {
        None => return false,
        Some((y, b0)) => match (dag::same_cell(x, y)) {
          true => (a0, b0, ),
          false => return false,
        },
      },
    };
    (a, b, ) = __next;
  }
}

pub fn same_node(x: &dag::Node, y: &dag::Node) -> bool {
  match (x) {
    dag::Node::Operation(o, a, b, c) => match (y) {
      dag::Node::Operation(o__, a__, b__, c__) => match (match (match (dag::same_operator(o, o__)) {
        true => dag::same_cells(a, a__),
        false => false,
      }) {
        true => dag::same_cells(b, b__),
        false => false,
      }) {
        true => dag::same_cells(c, c__),
        false => false,
      },
      _ => false,
    },
    dag::Node::Linear(n, a) => match (y) {
      dag::Node::Linear(n__, a__) => match (match (match (Int::eqb(n, n__)) {
        true => dag::same_cells((match a { dag::Affine { base: base, scale: _, shift: _ } => base }), (match a__ { dag::Affine { base: base, scale: _, shift: _ } => base })),
        false => false,
      }) {
        true => Int::eqb((match a { dag::Affine { base: _, scale: scale, shift: _ } => scale }), (match a__ { dag::Affine { base: _, scale: scale, shift: _ } => scale })),
        false => false,
      }) {
        true => Int::eqb((match a { dag::Affine { base: _, scale: _, shift: shift } => shift }), (match a__ { dag::Affine { base: _, scale: _, shift: shift } => shift })),
        false => false,
      },
      _ => false,
    },
    dag::Node::Loaded(n, k, a) => match (y) {
      dag::Node::Loaded(n__, k__, a__) => match (match (Int::eqb(n, n__)) {
        true => Int::eqb(k, k__),
        false => false,
      }) {
        true => dag::same_cells(a, a__),
        false => false,
      },
      _ => false,
    },
  }
}

pub fn same_operator(o: &term::Operator, o__: &term::Operator) -> bool {
  match (o) {
    term::Operator::Lanes(f, w, n) => match (o__) {
      term::Operator::Lanes(f__, w__, n__) => match (match (Int::eqb(&dag::lane_code(f), &dag::lane_code(f__))) {
        true => Int::eqb(w, w__),
        false => false,
      }) {
        true => Int::eqb(n, n__),
        false => false,
      },
      _ => false,
    },
    term::Operator::Bitwise(f, n) => match (o__) {
      term::Operator::Bitwise(f__, n__) => match (Int::eqb(&dag::bit_code(f), &dag::bit_code(f__))) {
        true => Int::eqb(n, n__),
        false => false,
      },
      _ => false,
    },
    term::Operator::Test(t, n) => match (o__) {
      term::Operator::Test(t__, n__) => match (Int::eqb(&dag::test_code(t), &dag::test_code(t__))) {
        true => Int::eqb(n, n__),
        false => false,
      },
      _ => false,
    },
    term::Operator::Select(n) => match (o__) {
      term::Operator::Select(n__) => Int::eqb(n, n__),
      _ => false,
    },
    term::Operator::Shuffle(n) => match (o__) {
      term::Operator::Shuffle(n__) => Int::eqb(n, n__),
      _ => false,
    },
    term::Operator::Opaque(row, n) => match (o__) {
      term::Operator::Opaque(row__, n__) => match (Int::eqb(row, row__)) {
        true => Int::eqb(n, n__),
        false => false,
      },
      _ => false,
    },
  }
}

pub fn test_code(t: &term::Test) -> Int {
  match (t) {
    term::Test::Equal => Int::small(0),
    term::Test::Less => Int::small(1),
    term::Test::Carry => Int::small(2),
    term::Test::Borrow => Int::small(3),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Whole {
  Computed,
  Answer,
  Given(term::Origin),
}
impl Term for Whole {
  fn write(&self, out: &mut String) {
    match *self {
      dag::Whole::Computed => write_application(out, "@Limbsmith.Flow.Dag.Computed", &[]),
      dag::Whole::Answer => write_application(out, "@Limbsmith.Flow.Dag.Answer", &[]),
      dag::Whole::Given(ref x0) => write_application(out, "@Limbsmith.Flow.Dag.Given", &[x0]),
    }
  }
}

pub fn whole_code(k: &dag::Whole) -> Int {
  match (k) {
    dag::Whole::Computed => Int::small(0),
    dag::Whole::Answer => Int::small(1),
    dag::Whole::Given(o) => match (o) {
      term::Origin::Var => Int::small(2),
      term::Origin::Symbol => Int::small(3),
      term::Origin::Locals => Int::small(4),
      term::Origin::Register => Int::small(5),
      term::Origin::Code => Int::small(6),
      term::Origin::Initial => Int::small(7),
      term::Origin::ReturnAddress => Int::small(8),
    },
  }
}
