//! Extracted from `Limbsmith.Formula.Fused`. Do not edit.

use crate::prelude::*;

pub fn are_results(prime: &Int, gs: &table::Table<circuit::Gate>, r: &representation::Representation, known: &table::Table<fused::Content>, found: &List<(Int, List<Int>)>, outs: &List<Int>) -> bool {
  let mut prime = prime;
  let mut gs = gs;
  let mut r = r;
  let mut known = known;
  let mut found = found;
  let mut outs = outs;
  loop {
    let __next = match List::split(found) {
      None => match List::split(outs) {
        None => return true,
        Some((_, _)) => return false,
      },
      Some((p, found__)) => match (p) {
        (i, wires) => match List::split(outs) {
          None => return false,
          Some((wire, outs__)) => match (fused::carries(prime, gs, known, r, wires, &representation::montgomery_factor(r), i, wire)) {
            true => (prime, gs, r, known, found__, outs__, ),
            false => return false,
          },
        },
      },
    };
    (prime, gs, r, known, found, outs, ) = __next;
  }
}

pub fn argument_contents(r: &representation::Representation, wire: &Int, ks: &List<formulas::Kind>) -> List<fused::Content> {
  match List::split(ks) {
    None => List::new(),
    Some((k, rest)) => List::cons(match (k) {
      formulas::Kind::Element => fused::Content::Limbs(Clone::clone(r), poly::scale(&representation::montgomery_factor(r), &poly::variable(wire))),
      formulas::Kind::Bit => fused::Content::Condition(Clone::clone(wire)),
    }, fused::argument_contents(r, &Int::succ(wire), rest)),
  }
}

pub fn carries(prime: &Int, gs: &table::Table<circuit::Gate>, known: &table::Table<fused::Content>, shape: &representation::Representation, wires: &List<Int>, factor: &Int, i: &Int, wire: &Int) -> bool {
  match (fused::operand_in(known, shape, i)) {
    Some(p) => fused::vanishes(prime, gs, wires, &poly::minus(&p, &poly::scale(factor, &poly::variable(wire)))),
    None => false,
  }
}

pub fn check_formula(r: &representation::Representation, f: &formulas::Written, plan: &steps::Fusion, certs: &List<certificate::Certificate>) -> bool {
  match (representation::is_representation(r)) {
    true => match (fused::check_steps(r, f, plan)) {
      true => fused::check_pieces((match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus }), (match plan { steps::Fusion { pieces: pieces, fused_steps: _, fused_results: _ } => pieces }), certs),
      false => false,
    },
    false => false,
  }
}

pub fn check_pieces(prime: &Int, ps: &List<steps::Piece>, certs: &List<certificate::Certificate>) -> bool {
  let mut prime = prime;
  let mut ps = ps;
  let mut certs = certs;
  loop {
    let __next = match List::split(ps) {
      None => return true,
      Some((p, ps__)) => match List::split(certs) {
        None => return false,
        Some((cert, certs__)) => match (fused::is_piece(prime, p)) {
          true => match (check::meets((match p { steps::Piece { effect_of: _, result_shape: _, piece_program: piece_program } => piece_program }), &fused::piece_contract(prime, p), cert)) {
            true => (prime, ps__, certs__, ),
            false => return false,
          },
          false => return false,
        },
      },
    };
    (prime, ps, certs, ) = __next;
  }
}

pub fn check_steps(r: &representation::Representation, f: &formulas::Written, plan: &steps::Fusion) -> bool {
  match (circuit::circuit_of(f)) {
    (outs, c) => {
      let gs = fused::gate_table(&c);
      match (circuit::is_acyclic(&circuit::first_gate(f), (match &c { circuit::Circuit { gates: _, next_wire: next_wire } => next_wire }), (match &c { circuit::Circuit { gates: gates, next_wire: _ } => gates }))) {
        true => match (fused::follow((match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus }), &gs, &table::table_of((match plan { steps::Fusion { pieces: pieces, fused_steps: _, fused_results: _ } => pieces })), &table::table_of(&fused::argument_contents(r, &Int::small(1), (match (match f { formulas::Written { main: main, callees: _ } => main }) { formulas::Block { kinds: kinds, lines: _, results: _ } => kinds }))), (match plan { steps::Fusion { pieces: _, fused_steps: fused_steps, fused_results: _ } => fused_steps }))) {
          Some(known) => fused::are_results((match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus }), &gs, r, &known, (match plan { steps::Fusion { pieces: _, fused_steps: _, fused_results: fused_results } => fused_results }), &outs),
          None => false,
        },
        false => false,
      }
    },
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
  Limbs(representation::Representation, poly::Poly),
  Condition(Int),
}
impl Term for Content {
  fn write(&self, out: &mut String) {
    match *self {
      fused::Content::Limbs(ref x0, ref x1) => write_application(out, "@Limbsmith.Formula.Fused.Limbs", &[x0, x1]),
      fused::Content::Condition(ref x0) => write_application(out, "@Limbsmith.Formula.Fused.Condition", &[x0]),
    }
  }
}

pub fn follow(prime: &Int, gs: &table::Table<circuit::Gate>, ps: &table::Table<steps::Piece>, known: &table::Table<fused::Content>, steps: &List<steps::FusedStep>) -> Option<table::Table<fused::Content>> {
  let mut prime = prime;
  let mut gs = gs;
  let mut ps = ps;
  let mut known = Clone::clone(known);
  let mut steps = steps;
  loop {
    let __next = match List::split(steps) {
      None => return Some(Clone::clone(&known)),
      Some((s, rest)) => match (table::lookup(ps, (match s { steps::FusedStep { piece_index: piece_index, sources: _, destination: _, claimed: _, unfolded: _ } => piece_index }))) {
        Some(p) => match (fused::is_step(prime, gs, &known, &p, s)) {
          true => (prime, gs, ps, table::insert(&known, (match s { steps::FusedStep { piece_index: _, sources: _, destination: destination, claimed: _, unfolded: _ } => destination }), &fused::Content::Limbs(match (&p) {
            steps::Piece { effect_of: _, result_shape: result_shape, piece_program: _ } => Clone::clone(result_shape),
          }, match (s) {
            steps::FusedStep { piece_index: _, sources: _, destination: _, claimed: claimed, unfolded: _ } => Clone::clone(claimed),
          })), rest, ),
          false => return None,
        },
        None => return None,
      },
    };
    (prime, gs, ps, known, steps, ) = __next;
  }
}

pub fn formula_program(r: &representation::Representation, f: &formulas::Written, plan: &steps::Fusion) -> program::Program {
  steps::inlined(&list::map(&{
    let r = Clone::clone(r);
    Fun::new(move |k| match (k) {
      formulas::Kind::Element => list::map(&{
        let r = Clone::clone(&r);
        Fun::new(move |_| match (&r) {
          representation::Representation { modulus: _, word_bits: word_bits, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => Clone::clone(word_bits),
        })
      }, (match &r { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights })),
      formulas::Kind::Bit => List::cons(Int::small(64), List::new()),
    })
  }, (match (match f { formulas::Written { main: main, callees: _ } => main }) { formulas::Block { kinds: kinds, lines: _, results: _ } => kinds })), plan)
}

pub fn gate_table(c: &circuit::Circuit) -> table::Table<circuit::Gate> {
  list::fold_left(&{
    Fun::new(move |t| {
      let t = Clone::clone(t);
      Fun::new(move |p| table::insert(&t, (match p { (x, _) => x }), (match p { (_, y) => y })))
    })
  }, (match c { circuit::Circuit { gates: gates, next_wire: _ } => gates }), &table::empty_table())
}

pub fn instantiate(f: &Fun<Int, poly::Poly>, p: &poly::Poly) -> poly::Poly {
  match List::split(p) {
    None => List::new(),
    Some((t, rest)) => match (t) {
      (c, m) => poly::plus(&poly::scale(c, &fused::instantiate_monomial(f, m)), &fused::instantiate(f, rest)),
    },
  }
}

pub fn instantiate_monomial(f: &Fun<Int, poly::Poly>, m: &poly::Monomial) -> poly::Poly {
  match List::split(m) {
    None => poly::constant(&Int::small(1)),
    Some((x, rest)) => poly::times(&Fun::call(f, x), &fused::instantiate_monomial(f, rest)),
  }
}

pub fn is_modest(p: &poly::Poly) -> bool {
  match (Int::leb(&representation::count(p), &Int::small(512))) {
    true => list::forallb(&{
      Fun::new(move |t| Int::leb(&representation::count((match t { (_, y) => y })), &Int::small(64)))
    }, p),
    false => false,
  }
}

pub fn is_piece(prime: &Int, p: &steps::Piece) -> bool {
  match (representation::is_representation((match p { steps::Piece { effect_of: _, result_shape: result_shape, piece_program: _ } => result_shape }))) {
    true => match ((match p { steps::Piece { effect_of: effect_of, result_shape: _, piece_program: _ } => effect_of })) {
      steps::Effect::Evaluates(shapes, _, divisor) => match (list::forallb(&{
        Fun::new(move |__0| representation::is_representation(__0))
      }, shapes)) {
        true => Int::eqb(&Int::gcd(prime, divisor), &Int::small(1)),
        false => false,
      },
      steps::Effect::Selects => true,
    },
    false => false,
  }
}

pub fn is_selection(prime: &Int, gs: &table::Table<circuit::Gate>, known: &table::Table<fused::Content>, shape: &representation::Representation, s: &steps::FusedStep) -> bool {
  match List::split((match s { steps::FusedStep { piece_index: _, sources: sources, destination: _, claimed: _, unfolded: _ } => sources })) {
    None => false,
    Some((i, l)) => match List::split(l) {
      None => false,
      Some((j, l0)) => match List::split(l0) {
        None => false,
        Some((k, l1)) => match List::split(l1) {
          None => match List::split((match s { steps::FusedStep { piece_index: _, sources: _, destination: _, claimed: claimed, unfolded: _ } => claimed })) {
            None => false,
            Some((t, l2)) => match (t) {
              (factor, m) => match List::split(m) {
                None => false,
                Some((wire, l3)) => match List::split(l3) {
                  None => match List::split(l2) {
                    None => match (table::lookup(gs, wire)) {
                      Some(g) => match (g) {
                        circuit::Gate::Selection(a, b, c) => match (table::lookup(known, k)) {
                          Some(c0) => match (c0) {
                            fused::Content::Limbs(_, _) => false,
                            fused::Content::Condition(c__) => match (match (Int::eqb(&c, &c__)) {
                              true => fused::carries(prime, gs, known, shape, (match s { steps::FusedStep { piece_index: _, sources: _, destination: _, claimed: _, unfolded: unfolded } => unfolded }), factor, i, &a),
                              false => false,
                            }) {
                              true => fused::carries(prime, gs, known, shape, (match s { steps::FusedStep { piece_index: _, sources: _, destination: _, claimed: _, unfolded: unfolded } => unfolded }), factor, j, &b),
                              false => false,
                            },
                          },
                          None => false,
                        },
                        _ => false,
                      },
                      None => false,
                    },
                    Some((_, _)) => false,
                  },
                  Some((_, _)) => false,
                },
              },
            },
          },
          Some((_, _)) => false,
        },
      },
    },
  }
}

pub fn is_step(prime: &Int, gs: &table::Table<circuit::Gate>, known: &table::Table<fused::Content>, p: &steps::Piece, s: &steps::FusedStep) -> bool {
  match ((match p { steps::Piece { effect_of: effect_of, result_shape: _, piece_program: _ } => effect_of })) {
    steps::Effect::Evaluates(shapes, q, divisor) => match (fused::operands_in(known, shapes, (match s { steps::FusedStep { piece_index: _, sources: sources, destination: _, claimed: _, unfolded: _ } => sources }))) {
      Some(ps) => fused::vanishes(prime, gs, (match s { steps::FusedStep { piece_index: _, sources: _, destination: _, claimed: _, unfolded: unfolded } => unfolded }), &poly::minus(&poly::scale(divisor, (match s { steps::FusedStep { piece_index: _, sources: _, destination: _, claimed: claimed, unfolded: _ } => claimed })), &fused::instantiate(&{
        let ps = ps;
        Fun::new(move |i| list::nth(&Int::clone(i), &ps, &List::new()))
      }, q))),
      None => false,
    },
    steps::Effect::Selects => fused::is_selection(prime, gs, known, (match p { steps::Piece { effect_of: _, result_shape: result_shape, piece_program: _ } => result_shape }), s),
  }
}

pub fn is_within(s: &representation::Representation, t: &representation::Representation) -> bool {
  match (match (fused::pairwise(&{
    Fun::new(move |__0| {
      let __0 = Clone::clone(__0);
      Fun::new(move |__1| Int::eqb(&__0, __1))
    })
  }, (match s { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights }), (match t { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights }))) {
    true => fused::pairwise(&{
      Fun::new(move |__2| {
        let __2 = Clone::clone(__2);
        Fun::new(move |__3| Int::leb(&__2, __3))
      })
    }, (match s { representation::Representation { modulus: _, word_bits: _, weights: _, limb_max: limb_max, value_max: _, montgomery_bits: _ } => limb_max }), (match t { representation::Representation { modulus: _, word_bits: _, weights: _, limb_max: limb_max, value_max: _, montgomery_bits: _ } => limb_max })),
    false => false,
  }) {
    true => Int::leb((match s { representation::Representation { modulus: _, word_bits: _, weights: _, limb_max: _, value_max: value_max, montgomery_bits: _ } => value_max }), (match t { representation::Representation { modulus: _, word_bits: _, weights: _, limb_max: _, value_max: value_max, montgomery_bits: _ } => value_max })),
    false => false,
  }
}

pub fn operand_in(known: &table::Table<fused::Content>, shape: &representation::Representation, i: &Int) -> Option<poly::Poly> {
  match (table::lookup(known, i)) {
    Some(c) => match (c) {
      fused::Content::Limbs(s, p) => match (fused::is_within(&s, shape)) {
        true => Some(p),
        false => None,
      },
      fused::Content::Condition(_) => None,
    },
    None => None,
  }
}

pub fn operand_values(start: &Int, shapes: &List<representation::Representation>) -> List<contract::Expr> {
  match List::split(shapes) {
    None => List::new(),
    Some((s, rest)) => List::cons(operation::value_of((match s { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights }), &operation::inputs_from(start, (match s { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights }))), fused::operand_values(&Int::add(start, &operation::limb_count(s)), rest)),
  }
}

pub fn operands_in(known: &table::Table<fused::Content>, shapes: &List<representation::Representation>, variables: &List<Int>) -> Option<List<poly::Poly>> {
  match List::split(shapes) {
    None => match List::split(variables) {
      None => Some(List::new()),
      Some((_, _)) => None,
    },
    Some((s, shapes__)) => match List::split(variables) {
      None => None,
      Some((i, variables__)) => match (fused::operand_in(known, s, i)) {
        Some(p) => match (fused::operands_in(known, shapes__, variables__)) {
          Some(ps) => Some(List::cons(p, ps)),
          None => None,
        },
        None => None,
      },
    },
  }
}

pub fn operands_valid(start: &Int, shapes: &List<representation::Representation>) -> List<contract::Formula> {
  match List::split(shapes) {
    None => List::new(),
    Some((s, rest)) => List::cons(operation::is_valid(s, &operation::inputs_from(start, (match s { representation::Representation { modulus: _, word_bits: _, weights: weights, limb_max: _, value_max: _, montgomery_bits: _ } => weights }))), fused::operands_valid(&Int::add(start, &operation::limb_count(s)), rest)),
  }
}

pub fn pairwise(test: &Fun<Int, Fun<Int, bool>>, xs: &List<Int>, ys: &List<Int>) -> bool {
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

pub fn piece_contract(prime: &Int, p: &steps::Piece) -> contract::Contract {
  {
    let out = (match p { steps::Piece { effect_of: _, result_shape: result_shape, piece_program: _ } => result_shape });
    match ((match p { steps::Piece { effect_of: effect_of, result_shape: _, piece_program: _ } => effect_of })) {
      steps::Effect::Evaluates(shapes, q, divisor) => contract::Contract { signature_of: signature::Signature { parameters: List::cons(operation::element(out, &signature::Access::Write), list::map(&{
            Fun::new(move |s| operation::element(s, &signature::Access::Read))
          }, shapes)), returns: None, may_alias: List::new() }, requires: contract::Formula::All(fused::operands_valid(&Int::small(0), shapes)), ensures: contract::Formula::All(List::cons(operation::is_valid(out, &operation::result(out)), List::cons(contract::Formula::Congruent(contract::Expr::Product(List::cons(operation::result_value(out), List::cons(contract::Expr::Number(Clone::clone(divisor)), List::new()))), fused::poly_expr(&fused::operand_values(&Int::small(0), shapes), q), Clone::clone(prime)), List::new()))) },
      steps::Effect::Selects => operation::contract_of(out, &operation::Operation::FieldSelect),
    }
  }
}

pub fn poly_expr(values: &List<contract::Expr>, p: &poly::Poly) -> contract::Expr {
  contract::Expr::Sum(list::map(&{
    let values = Clone::clone(values);
    Fun::new(move |t| contract::Expr::Product(List::cons(contract::Expr::Number(match (t) {
      (x, _) => Clone::clone(x),
    }), list::map(&{
      let values = Clone::clone(&values);
      Fun::new(move |i| list::nth(&Int::clone(i), &values, &contract::Expr::Number(Int::small(0))))
    }, (match t { (_, y) => y })))))
  }, p))
}

pub fn reduced_terms(prime: &Int, p: &poly::Poly) -> poly::Poly {
  let mut prime = prime;
  let mut p = p;
  loop {
    let __next = match List::split(p) {
      None => return List::new(),
      Some((t, rest)) => match (t) {
        (c, m) => match (Int::eqb(&Int::modulo(c, prime), &Int::small(0))) {
          true => (prime, rest, ),
          false => return List::cons((Int::modulo(c, prime), Clone::clone(m)), fused::reduced_terms(prime, rest)),
        },
      },
    };
    (prime, p, ) = __next;
  }
}

pub fn unfolding(gs: &table::Table<circuit::Gate>, x: &Int) -> poly::Poly {
  match (table::lookup(gs, x)) {
    Some(g) => match (g) {
      circuit::Gate::Constant(c) => poly::constant(&c),
      circuit::Gate::Addition(a, b) => poly::plus(&poly::variable(&a), &poly::variable(&b)),
      circuit::Gate::Subtraction(a, b) => poly::minus(&poly::variable(&a), &poly::variable(&b)),
      circuit::Gate::Multiplication(a, b) => poly::times(&poly::variable(&a), &poly::variable(&b)),
      circuit::Gate::Selection(_, _, _) => match (Int::eqb(x, &Int::small(0))) {
        true => List::new(),
        false => poly::variable(x),
      },
    },
    None => match (Int::eqb(x, &Int::small(0))) {
      true => List::new(),
      false => poly::variable(x),
    },
  }
}

pub fn vanishes(prime: &Int, gs: &table::Table<circuit::Gate>, wires: &List<Int>, p: &poly::Poly) -> bool {
  let mut prime = prime;
  let mut gs = gs;
  let mut wires = wires;
  let mut p = Clone::clone(p);
  loop {
    let __next = match List::split(&fused::reduced_terms(prime, &p)) {
      None => return true,
      Some((t, l)) => {
        let q = List::cons(Clone::clone(t), Clone::clone(l));
        match List::split(wires) {
          None => return false,
          Some((x, rest)) => match (fused::is_modest(&q)) {
            true => (prime, gs, rest, fused::instantiate(&{
              let gs = Clone::clone(gs);
              let x = Clone::clone(x);
              Fun::new(move |y| match (Int::eqb(y, &x)) {
                true => fused::unfolding(&gs, &x),
                false => poly::variable(y),
              })
            }, &q), ),
            false => return false,
          },
        }
      },
    };
    (prime, gs, wires, p, ) = __next;
  }
}
