//! Extracted from `Limbsmith.Formula.Steps`. Do not edit.

use crate::prelude::*;

pub fn argument_atoms(start: &Int, widths: &List<List<Int>>) -> List<List<program::Atom>> {
  match List::split(widths) {
    None => List::new(),
    Some((w, rest)) => List::cons(list::map(&{
      Fun::new(move |i| program::Atom::Input(Clone::clone(i)))
    }, &operation::indices(start, w)), steps::argument_atoms(&Int::add(start, &representation::count(w)), rest)),
  }
}

pub fn atoms_at(t: &table::Table<List<program::Atom>>, i: &Int) -> List<program::Atom> {
  match (table::lookup(t, i)) {
    Some(atoms) => atoms,
    None => List::new(),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
  Evaluates(List<representation::Representation>, poly::Poly, Int),
  Selects,
}
impl Term for Effect {
  fn write(&self, out: &mut String) {
    match *self {
      steps::Effect::Evaluates(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Formula.Steps.Evaluates", &[x0, x1, x2]),
      steps::Effect::Selects => write_application(out, "@Limbsmith.Formula.Steps.Selects", &[]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FusedStep {
  pub piece_index: Int,
  pub sources: List<Int>,
  pub destination: Int,
  pub claimed: poly::Poly,
  pub unfolded: List<Int>,
}
impl Term for FusedStep {
  fn write(&self, out: &mut String) {
    match *self {
      steps::FusedStep { piece_index: ref x0, sources: ref x1, destination: ref x2, claimed: ref x3, unfolded: ref x4 } => write_application(out, "@Limbsmith.Formula.Steps.FusedStep", &[x0, x1, x2, x3, x4]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fusion {
  pub pieces: List<steps::Piece>,
  pub fused_steps: List<steps::FusedStep>,
  pub fused_results: List<(Int, List<Int>)>,
}
impl Term for Fusion {
  fn write(&self, out: &mut String) {
    match *self {
      steps::Fusion { pieces: ref x0, fused_steps: ref x1, fused_results: ref x2 } => write_application(out, "@Limbsmith.Formula.Steps.Fusion", &[x0, x1, x2]),
    }
  }
}

pub fn inline_step(ps: &table::Table<steps::Piece>, state: &steps::Inlining, s: &steps::FusedStep) -> steps::Inlining {
  {
    let p = steps::program_at(ps, (match s { steps::FusedStep { piece_index: piece_index, sources: _, destination: _, claimed: _, unfolded: _ } => piece_index }));
    {
      let arguments = list::flat_map(&{
        let state = Clone::clone(state);
        Fun::new(move |i| steps::atoms_at((match &state { steps::Inlining { placed: _, placed_count: _, atoms_in: atoms_in } => atoms_in }), i))
      }, (match s { steps::FusedStep { piece_index: _, sources: sources, destination: _, claimed: _, unfolded: _ } => sources }));
      {
        let base = (match state { steps::Inlining { placed: _, placed_count: placed_count, atoms_in: _ } => placed_count });
        match (steps::place_statements(&arguments, base, &Int::small(0), (match &p { program::Program { input_widths: _, statements: statements, output_atoms: _ } => statements }), (match state { steps::Inlining { placed: placed, placed_count: _, atoms_in: _ } => placed }))) {
          (known, done) => steps::Inlining { placed: done, placed_count: Int::add(base, &known), atoms_in: table::insert((match state { steps::Inlining { placed: _, placed_count: _, atoms_in: atoms_in } => atoms_in }), (match s { steps::FusedStep { piece_index: _, sources: _, destination: destination, claimed: _, unfolded: _ } => destination }), &list::map(&{
              let arguments = Clone::clone(&arguments);
              let base = Clone::clone(base);
              let known = Clone::clone(&known);
              Fun::new(move |a| steps::placed_atom(&arguments, &base, &known, a))
            }, (match &p { program::Program { input_widths: _, statements: _, output_atoms: output_atoms } => output_atoms }))) },
        }
      }
    }
  }
}

pub fn inlined(widths: &List<List<Int>>, plan: &steps::Fusion) -> program::Program {
  {
    let ps = table::table_of((match plan { steps::Fusion { pieces: pieces, fused_steps: _, fused_results: _ } => pieces }));
    {
      let state = list::fold_left(&{
        let ps = ps;
        Fun::new(move |state| {
          let ps = Clone::clone(&ps);
          let state = Clone::clone(state);
          Fun::new(move |s| steps::inline_step(&ps, &state, s))
        })
      }, (match plan { steps::Fusion { pieces: _, fused_steps: fused_steps, fused_results: _ } => fused_steps }), &steps::Inlining { placed: List::new(), placed_count: Int::small(0), atoms_in: table::table_of(&steps::argument_atoms(&Int::small(0), widths)) });
      program::Program { input_widths: list::flat_map(&{
          Fun::new(move |w| Clone::clone(w))
        }, widths), statements: list::rev_append((match &state { steps::Inlining { placed: placed, placed_count: _, atoms_in: _ } => placed }), &List::new()), output_atoms: list::flat_map(&{
          let state = Clone::clone(&state);
          Fun::new(move |result| steps::atoms_at((match &state { steps::Inlining { placed: _, placed_count: _, atoms_in: atoms_in } => atoms_in }), (match result { (x, _) => x })))
        }, (match plan { steps::Fusion { pieces: _, fused_steps: _, fused_results: fused_results } => fused_results })) }
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inlining {
  pub placed: List<program::Statement>,
  pub placed_count: Int,
  pub atoms_in: table::Table<List<program::Atom>>,
}
impl Term for Inlining {
  fn write(&self, out: &mut String) {
    match *self {
      steps::Inlining { placed: ref x0, placed_count: ref x1, atoms_in: ref x2 } => write_application(out, "@Limbsmith.Formula.Steps.Inlining", &[x0, x1, x2]),
    }
  }
}

pub fn map_operands(f: &Fun<program::Atom, program::Atom>, o: &program::Op) -> program::Op {
  match (o) {
    program::Op::Add(a, b, c) => program::Op::Add(Fun::call(f, a), Fun::call(f, b), Fun::call(f, c)),
    program::Op::Sub(a, b, c) => program::Op::Sub(Fun::call(f, a), Fun::call(f, b), Fun::call(f, c)),
    program::Op::Mul(a, b) => program::Op::Mul(Fun::call(f, a), Fun::call(f, b)),
    program::Op::MulSigned(a, b) => program::Op::MulSigned(Fun::call(f, a), Fun::call(f, b)),
    program::Op::Split(a, k) => program::Op::Split(Fun::call(f, a), Clone::clone(k)),
    program::Op::Join(a, b, k) => program::Op::Join(Fun::call(f, a), Fun::call(f, b), Clone::clone(k)),
    program::Op::Shl(a, k) => program::Op::Shl(Fun::call(f, a), Clone::clone(k)),
    program::Op::Sar(a, k) => program::Op::Sar(Fun::call(f, a), Clone::clone(k)),
    program::Op::Bitwise(g, a, b) => program::Op::Bitwise(Clone::clone(g), Fun::call(f, a), Fun::call(f, b)),
    program::Op::Select(c, a, b) => program::Op::Select(Fun::call(f, c), Fun::call(f, a), Fun::call(f, b)),
    program::Op::NonZero(a) => program::Op::NonZero(Fun::call(f, a)),
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
  pub effect_of: steps::Effect,
  pub result_shape: representation::Representation,
  pub piece_program: program::Program,
}
impl Term for Piece {
  fn write(&self, out: &mut String) {
    match *self {
      steps::Piece { effect_of: ref x0, result_shape: ref x1, piece_program: ref x2 } => write_application(out, "@Limbsmith.Formula.Steps.Piece", &[x0, x1, x2]),
    }
  }
}

pub fn place_statements(arguments: &List<program::Atom>, base: &Int, known: &Int, body: &List<program::Statement>, done: &List<program::Statement>) -> (Int, List<program::Statement>) {
  let mut arguments = arguments;
  let mut base = base;
  let mut known = Clone::clone(known);
  let mut body = body;
  let mut done = Clone::clone(done);
  loop {
    let __next = match List::split(body) {
      None => return (Clone::clone(&known), done),
      Some((s, rest)) => (arguments, base, Int::succ(&known), rest, List::cons(program::Statement { word_size: match (s) {
          program::Statement { word_size: word_size, operator: _ } => Clone::clone(word_size),
        }, operator: steps::map_operands(&{
          let arguments = Clone::clone(arguments);
          let base = Clone::clone(base);
          let known = Clone::clone(&known);
          Fun::new(move |a| steps::placed_atom(&arguments, &base, &known, a))
        }, (match s { program::Statement { word_size: _, operator: operator } => operator })) }, done), ),
    };
    (arguments, base, known, body, done, ) = __next;
  }
}

pub fn placed_atom(arguments: &List<program::Atom>, base: &Int, known: &Int, a: &program::Atom) -> program::Atom {
  match (a) {
    program::Atom::Const(c) => program::Atom::Const(Clone::clone(c)),
    program::Atom::Input(i) => list::nth(&Int::clone(i), arguments, &program::Atom::Const(Int::small(0))),
    program::Atom::Low(i) => match (Int::ltb(i, known)) {
      true => program::Atom::Low(Int::add(base, i)),
      false => program::Atom::Const(Int::small(0)),
    },
    program::Atom::High(i) => match (Int::ltb(i, known)) {
      true => program::Atom::High(Int::add(base, i)),
      false => program::Atom::Const(Int::small(0)),
    },
  }
}

pub fn program_at(ps: &table::Table<steps::Piece>, i: &Int) -> program::Program {
  match (table::lookup(ps, i)) {
    Some(p) => match (p) {
      steps::Piece { effect_of: _, result_shape: _, piece_program: piece_program } => piece_program,
    },
    None => program::Program { input_widths: List::new(), statements: List::new(), output_atoms: List::new() },
  }
}
