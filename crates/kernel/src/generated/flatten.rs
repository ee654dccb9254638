//! Extracted from `Limbsmith.Meets.Flatten`. Do not edit.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
  pub newest_first: List<problem::Definition>,
  pub next: Int,
}
impl Term for Draft {
  fn write(&self, out: &mut String) {
    match *self {
      flatten::Draft { newest_first: ref x0, next: ref x1 } => write_application(out, "@Limbsmith.Meets.Flatten.Draft", &[x0, x1]),
    }
  }
}

pub fn extend(d: &flatten::Draft, ds: &List<problem::Definition>) -> flatten::Draft {
  flatten::Draft { newest_first: list::rev_append(ds, (match d { flatten::Draft { newest_first: newest_first, next: _ } => newest_first })), next: lower::after((match d { flatten::Draft { newest_first: _, next: next } => next }), ds) }
}

pub fn find_division(p: &poly::Poly, m: &Int, last_first: &List<problem::Definition>, count: &Int) -> Option<Int> {
  let mut p = p;
  let mut m = m;
  let mut last_first = last_first;
  let mut count = Clone::clone(count);
  loop {
    let __next = match List::split(last_first) {
      None => return None,
      Some((d, rest)) => {
        let found = match (d) {
          problem::Definition::Divide(q, m__) => match (Int::eqb(m, m__)) {
            true => poly::same_poly(p, q),
            false => false,
          },
          _ => false,
        };
        match (found) {
          true => return Some(Int::natural_pred(&count)),
          false => (p, m, rest, Int::natural_pred(&count), ),
        }
      },
    };
    (p, m, last_first, count, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flat {
  pub flat_draft: flatten::Draft,
  pub flat_bounds: bounds::Bounds,
  pub names: table::Table<(problem::Operand, problem::Operand)>,
  pub origins: List<(Int, Int)>,
}
impl Term for Flat {
  fn write(&self, out: &mut String) {
    match *self {
      flatten::Flat { flat_draft: ref x0, flat_bounds: ref x1, names: ref x2, origins: ref x3 } => write_application(out, "@Limbsmith.Meets.Flatten.Flat", &[x0, x1, x2, x3]),
    }
  }
}

pub fn flatten_difference(s: &flatten::Scope, d: &flatten::Draft, a: &contract::Expr, b: &contract::Expr) -> Option<(flatten::Draft, poly::Poly)> {
  flatten::flatten_expr(s, d, &contract::Expr::Sum(List::cons(Clone::clone(a), List::cons(contract::Expr::Product(List::cons(contract::Expr::Number(Int::small(-1)), List::cons(Clone::clone(b), List::new()))), List::new()))))
}

pub fn flatten_each<T1: Clone + 'static, T2: Clone + 'static>(f: &Fun<flatten::Draft, Fun<T1, Option<(flatten::Draft, T2)>>>, d: &flatten::Draft, items: &List<T1>) -> Option<(flatten::Draft, List<T2>)> {
  match List::split(items) {
    None => Some((Clone::clone(d), List::new())),
    Some((x, rest)) => match (Fun::call(&Fun::call(f, d), x)) {
      Some(p) => match (p) {
        (d__, y) => match (flatten::flatten_each(f, &d__, rest)) {
          Some(p0) => match (p0) {
            (d____, ys) => Some((d____, List::cons(y, ys))),
          },
          None => None,
        },
      },
      None => None,
    },
  }
}

pub fn flatten_expr(s: &flatten::Scope, d: &flatten::Draft, e: &contract::Expr) -> Option<(flatten::Draft, poly::Poly)> {
  match (e) {
    contract::Expr::Number(c) => Some((Clone::clone(d), poly::constant(c))),
    contract::Expr::InputAt(i) => match (Int::ltb(i, (match s { flatten::Scope { input_count: input_count, outputs: _ } => input_count }))) {
      true => Some((Clone::clone(d), poly::variable(&problem::first_var(i)))),
      false => None,
    },
    contract::Expr::OutputAt(i) => match (table::lookup((match s { flatten::Scope { input_count: _, outputs: outputs } => outputs }), i)) {
      Some(a) => Some((Clone::clone(d), problem::poly_of(&a))),
      None => None,
    },
    contract::Expr::Sum(terms) => match (flatten::flatten_each(&{
      let s = Clone::clone(s);
      Fun::new(move |d__| {
        let d__ = Clone::clone(d__);
        let s = Clone::clone(&s);
        Fun::new(move |t| flatten::flatten_expr(&s, &d__, t))
      })
    }, d, terms)) {
      Some(p) => match (p) {
        (d__, ps) => Some((d__, poly::total(&list::fold_left(&{
          Fun::new(move |__0| {
            let __0 = Clone::clone(__0);
            Fun::new(move |__1| poly::add_run(&__0, __1))
          })
        }, &ps, &List::new())))),
      },
      None => None,
    },
    contract::Expr::Product(factors) => match (flatten::flatten_each(&{
      let s = Clone::clone(s);
      Fun::new(move |d__| {
        let d__ = Clone::clone(d__);
        let s = Clone::clone(&s);
        Fun::new(move |t| flatten::flatten_expr(&s, &d__, t))
      })
    }, d, factors)) {
      Some(p) => match (p) {
        (d__, ps) => Some((d__, list::fold_left(&{
          Fun::new(move |__2| {
            let __2 = Clone::clone(__2);
            Fun::new(move |__3| poly::times(&__2, __3))
          })
        }, &ps, &poly::constant(&Int::small(1))))),
      },
      None => None,
    },
    contract::Expr::Mod(a, m) => match (flatten::flatten_expr(s, d, &**a)) {
      Some(p0) => match (p0) {
        (d__, p) => flatten::remainder(&d__, &p, m),
      },
      None => None,
    },
  }
}

pub fn flatten_formula(s: &flatten::Scope, assumed: &bool, d: &flatten::Draft, f: &contract::Formula) -> Option<(flatten::Draft, problem::Claim)> {
  match (f) {
    contract::Formula::Equal(a, b) => match (flatten::flatten_difference(s, d, a, b)) {
      Some(p0) => match (p0) {
        (d__, p) => Some((d__, problem::Claim::IsZero(p))),
      },
      None => None,
    },
    contract::Formula::AtMost(a, b) => match (flatten::flatten_difference(s, d, b, a)) {
      Some(p0) => match (p0) {
        (d__, p) => Some((d__, problem::Claim::IsNonNegative(p))),
      },
      None => None,
    },
    contract::Formula::Congruent(a, b, m) => match (flatten::flatten_difference(s, d, a, b)) {
      Some(p0) => match (p0) {
        (d__, p) => match (assumed) {
          true => match (flatten::remainder(&d__, &p, m)) {
            Some(p1) => match (p1) {
              (d____, r) => Some((d____, problem::Claim::IsZero(r))),
            },
            None => None,
          },
          false => match (Int::ltb(&Int::small(0), m)) {
            true => Some((d__, problem::Claim::IsMultiple(p, Clone::clone(m)))),
            false => None,
          },
        },
      },
      None => None,
    },
    contract::Formula::All(parts) => match (flatten::flatten_each(&{
      let assumed = Clone::clone(assumed);
      let s = Clone::clone(s);
      Fun::new(move |d__| {
        let assumed = Clone::clone(&assumed);
        let d__ = Clone::clone(d__);
        let s = Clone::clone(&s);
        Fun::new(move |g| flatten::flatten_formula(&s, &assumed, &d__, g))
      })
    }, d, parts)) {
      Some(p) => match (p) {
        (d__, cs) => Some((d__, problem::Claim::AllOf(cs))),
      },
      None => None,
    },
    contract::Formula::Any(parts) => match (flatten::flatten_each(&{
      let assumed = Clone::clone(assumed);
      let s = Clone::clone(s);
      Fun::new(move |d__| {
        let assumed = Clone::clone(&assumed);
        let d__ = Clone::clone(d__);
        let s = Clone::clone(&s);
        Fun::new(move |g| flatten::flatten_formula(&s, &assumed, &d__, g))
      })
    }, d, parts)) {
      Some(p) => match (p) {
        (d__, cs) => Some((d__, problem::Claim::AnyOf(cs))),
      },
      None => None,
    },
  }
}

pub fn flatten_program(p: &program::Program) -> (flatten::Flat, bool) {
  {
    let count = list::fold_left(&{
      Fun::new(move |i| {
        let i = Clone::clone(i);
        Fun::new(move |_| Int::succ(&i))
      })
    }, (match p { program::Program { input_widths: _, statements: statements, output_atoms: _ } => statements }), &Int::small(0));
    {
      let needed = flatten::mark_needed(&list::rev_append((match p { program::Program { input_widths: _, statements: statements, output_atoms: _ } => statements }), &List::new()), &count, &list::fold_left(&{
        Fun::new(move |__0| {
          let __0 = Clone::clone(__0);
          Fun::new(move |__1| flatten::mark(&__0, __1))
        })
      }, (match p { program::Program { input_widths: _, statements: _, output_atoms: output_atoms } => output_atoms }), &table::empty_table()));
      {
        let inputs = flatten::extend(&flatten::Draft { newest_first: List::new(), next: Int::small(0) }, &list::map(&{
          Fun::new(move |x| problem::Definition::Given(Clone::clone(x)))
        }, (match p { program::Program { input_widths: input_widths, statements: _, output_atoms: _ } => input_widths })));
        flatten::flatten_statements(&needed, &flatten::Flat { flat_draft: inputs, flat_bounds: bounds::bounds_of_inputs((match p { program::Program { input_widths: input_widths, statements: _, output_atoms: _ } => input_widths })), names: table::empty_table(), origins: List::new() }, (match p { program::Program { input_widths: _, statements: statements, output_atoms: _ } => statements }))
      }
    }
  }
}

pub fn flatten_statement(needed: &table::Table<()>, f: &flatten::Flat, s: &program::Statement) -> Option<flatten::Flat> {
  {
    let b = (match f { flatten::Flat { flat_draft: _, flat_bounds: flat_bounds, names: _, origins: _ } => flat_bounds });
    {
      let i = (match b { bounds::Bounds { input_bounds: _, result_bounds: _, statement_count: statement_count } => statement_count });
      match (bounds::in_order(&{
        let __0 = b;
        {
          let __0 = Clone::clone(__0);
          Fun::new(move |__1| bounds::largest(&__0, __1))
        }
      }, s)) {
        true => match (flatten::has(needed, i)) {
          true => match (list::forallb(&{
            let __2 = (match f { flatten::Flat { flat_draft: _, flat_bounds: _, names: names, origins: _ } => names });
            {
              let __2 = Clone::clone(__2);
              Fun::new(move |__3| flatten::is_named(&__2, __3))
            }
          }, &program::operands((match s { program::Statement { word_size: _, operator: operator } => operator })))) {
            true => {
              let n = (match (match f { flatten::Flat { flat_draft: flat_draft, flat_bounds: _, names: _, origins: _ } => flat_draft }) { flatten::Draft { newest_first: _, next: next } => next });
              {
                let l = lower::lower(n, &{
                  let __4 = (match f { flatten::Flat { flat_draft: _, flat_bounds: _, names: names, origins: _ } => names });
                  {
                    let __4 = Clone::clone(__4);
                    Fun::new(move |__5| flatten::name_of(&__4, __5))
                  }
                }, &{
                  let __6 = b;
                  {
                    let __6 = Clone::clone(__6);
                    Fun::new(move |__7| bounds::largest(&__6, __7))
                  }
                }, s);
                Some(flatten::Flat { flat_draft: flatten::extend((match f { flatten::Flat { flat_draft: flat_draft, flat_bounds: _, names: _, origins: _ } => flat_draft }), (match &l { lower::Lowered { added: added, low: _, high: _ } => added })), flat_bounds: bounds::bounds_after(b, s), names: table::insert((match f { flatten::Flat { flat_draft: _, flat_bounds: _, names: names, origins: _ } => names }), i, &(match (&l) {
                    lower::Lowered { added: _, low: low, high: _ } => Clone::clone(low),
                  }, match (&l) {
                    lower::Lowered { added: _, low: _, high: high } => Clone::clone(high),
                  })), origins: List::cons((Clone::clone(i), Clone::clone(n)), match (f) {
                    flatten::Flat { flat_draft: _, flat_bounds: _, names: _, origins: origins } => Clone::clone(origins),
                  }) })
              }
            },
            false => None,
          },
          false => Some(flatten::Flat { flat_draft: match (f) {
              flatten::Flat { flat_draft: flat_draft, flat_bounds: _, names: _, origins: _ } => Clone::clone(flat_draft),
            }, flat_bounds: bounds::bounds_after(b, s), names: match (f) {
              flatten::Flat { flat_draft: _, flat_bounds: _, names: names, origins: _ } => Clone::clone(names),
            }, origins: match (f) {
              flatten::Flat { flat_draft: _, flat_bounds: _, names: _, origins: origins } => Clone::clone(origins),
            } }),
        },
        false => None,
      }
    }
  }
}

pub fn flatten_statements(needed: &table::Table<()>, f: &flatten::Flat, body: &List<program::Statement>) -> (flatten::Flat, bool) {
  let mut needed = needed;
  let mut f = Clone::clone(f);
  let mut body = body;
  loop {
    let __next = match List::split(body) {
      None => return (Clone::clone(&f), true),
      Some((s, rest)) => match (flatten::flatten_statement(needed, &f, s)) {
        Some(f__) => (needed, f__, rest, ),
        None => return (Clone::clone(&f), false),
      },
    };
    (needed, f, body, ) = __next;
  }
}

pub fn has<T1: Clone + 'static>(t: &table::Table<T1>, i: &Int) -> bool {
  match (table::lookup(t, i)) {
    Some(_) => true,
    None => false,
  }
}

pub fn is_named(names: &table::Table<(problem::Operand, problem::Operand)>, a: &program::Atom) -> bool {
  match (a) {
    program::Atom::Low(i) => flatten::has(names, i),
    program::Atom::High(i) => flatten::has(names, i),
    _ => true,
  }
}

pub fn mark(needed: &table::Table<()>, a: &program::Atom) -> table::Table<()> {
  match (a) {
    program::Atom::Low(i) => table::insert(needed, i, &()),
    program::Atom::High(i) => table::insert(needed, i, &()),
    _ => Clone::clone(needed),
  }
}

pub fn mark_needed(last_first: &List<program::Statement>, count: &Int, needed: &table::Table<()>) -> table::Table<()> {
  let mut last_first = last_first;
  let mut count = Clone::clone(count);
  let mut needed = Clone::clone(needed);
  loop {
    let __next = match List::split(last_first) {
      None => return Clone::clone(&needed),
      Some((s, rest)) => {
        let i = Int::natural_pred(&count);
        (rest, Clone::clone(&i), match (flatten::has(&needed, &i)) {
          true => list::fold_left(&{
            Fun::new(move |__0| {
              let __0 = Clone::clone(__0);
              Fun::new(move |__1| flatten::mark(&__0, __1))
            })
          }, &program::operands((match s { program::Statement { word_size: _, operator: operator } => operator })), &needed),
          false => Clone::clone(&needed),
        }, )
      },
    };
    (last_first, count, needed, ) = __next;
  }
}

pub fn name_of(names: &table::Table<(problem::Operand, problem::Operand)>, a: &program::Atom) -> problem::Operand {
  match (a) {
    program::Atom::Const(c) => problem::Operand::Literal(Clone::clone(c)),
    program::Atom::Input(i) => lower::first_of(i),
    program::Atom::Low(i) => match (table::lookup(names, i)) {
      Some(r) => match (r) {
        (x, _) => x,
      },
      None => problem::Operand::Literal(Int::small(0)),
    },
    program::Atom::High(i) => match (table::lookup(names, i)) {
      Some(r) => match (r) {
        (_, y) => y,
      },
      None => problem::Operand::Literal(Int::small(0)),
    },
  }
}

pub fn pose_contract(f: &flatten::Flat, p: &program::Program, c: &contract::Contract, fitting: &List<problem::Claim>) -> flatten::Posed {
  {
    let count = list::fold_left(&{
      Fun::new(move |i| {
        let i = Clone::clone(i);
        Fun::new(move |_| Int::succ(&i))
      })
    }, (match p { program::Program { input_widths: input_widths, statements: _, output_atoms: _ } => input_widths }), &Int::small(0));
    {
      let results = table::table_of(&list::map(&{
        let __0 = (match f { flatten::Flat { flat_draft: _, flat_bounds: _, names: names, origins: _ } => names });
        {
          let __0 = Clone::clone(__0);
          Fun::new(move |__1| flatten::name_of(&__0, __1))
        }
      }, (match p { program::Program { input_widths: _, statements: _, output_atoms: output_atoms } => output_atoms })));
      match (flatten::flatten_formula(&flatten::Scope { input_count: Clone::clone(&count), outputs: table::empty_table() }, &true, (match f { flatten::Flat { flat_draft: flat_draft, flat_bounds: _, names: _, origins: _ } => flat_draft }), (match c { contract::Contract { signature_of: _, requires: requires, ensures: _ } => requires }))) {
        Some(p0) => match (p0) {
          (d, pre) => match (flatten::flatten_formula(&flatten::Scope { input_count: Clone::clone(&count), outputs: results }, &false, &d, (match c { contract::Contract { signature_of: _, requires: _, ensures: ensures } => ensures }))) {
            Some(p1) => match (p1) {
              (d__, post) => {
                let wanted = match (poly::is_nil(fitting)) {
                  true => post,
                  false => problem::Claim::AllOf(List::cons(post, Clone::clone(fitting))),
                };
                flatten::Posed::Posed(problem::Problem { definitions: list::rev_append((match &d__ { flatten::Draft { newest_first: newest_first, next: _ } => newest_first }), &List::new()), assumptions: problem::conjuncts(&pre), goal: wanted }, match (f) {
                  flatten::Flat { flat_draft: _, flat_bounds: _, names: _, origins: origins } => Clone::clone(origins),
                }, match ((match f { flatten::Flat { flat_draft: flat_draft, flat_bounds: _, names: _, origins: _ } => flat_draft })) {
                  flatten::Draft { newest_first: _, next: next } => Clone::clone(next),
                })
              },
            },
            None => flatten::Posed::WrongContract,
          },
        },
        None => flatten::Posed::WrongContract,
      }
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Posed {
  Posed(problem::Problem, List<(Int, Int)>, Int),
  WrongInputs,
  WrongStatement(Int),
  WrongOutputs,
  WrongContract,
}
impl Term for Posed {
  fn write(&self, out: &mut String) {
    match *self {
      flatten::Posed::Posed(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Meets.Flatten.Posed", &[x0, x1, x2]),
      flatten::Posed::WrongInputs => write_application(out, "@Limbsmith.Meets.Flatten.WrongInputs", &[]),
      flatten::Posed::WrongStatement(ref x0) => write_application(out, "@Limbsmith.Meets.Flatten.WrongStatement", &[x0]),
      flatten::Posed::WrongOutputs => write_application(out, "@Limbsmith.Meets.Flatten.WrongOutputs", &[]),
      flatten::Posed::WrongContract => write_application(out, "@Limbsmith.Meets.Flatten.WrongContract", &[]),
    }
  }
}

pub fn problem_of(p: &program::Program, c: &contract::Contract) -> flatten::Posed {
  match (flatten::same_widths((match p { program::Program { input_widths: input_widths, statements: _, output_atoms: _ } => input_widths }), &signature::widths_in((match c { contract::Contract { signature_of: signature_of, requires: _, ensures: _ } => signature_of })))) {
    true => match (flatten::flatten_program(p)) {
      (f, complete) => match (complete) {
        true => match (flatten::width_claims(&f, &signature::widths_out((match c { contract::Contract { signature_of: signature_of, requires: _, ensures: _ } => signature_of })), (match p { program::Program { input_widths: _, statements: _, output_atoms: output_atoms } => output_atoms }))) {
          Some(fitting) => flatten::pose_contract(&f, p, c, &fitting),
          None => flatten::Posed::WrongOutputs,
        },
        false => flatten::Posed::WrongStatement(match ((match &f { flatten::Flat { flat_draft: _, flat_bounds: flat_bounds, names: _, origins: _ } => flat_bounds })) {
          bounds::Bounds { input_bounds: _, result_bounds: _, statement_count: statement_count } => Clone::clone(statement_count),
        }),
      },
    },
    false => flatten::Posed::WrongInputs,
  }
}

pub fn remainder(d: &flatten::Draft, p: &poly::Poly, m: &Int) -> Option<(flatten::Draft, poly::Poly)> {
  match (Int::ltb(&Int::small(0), m)) {
    true => match (flatten::find_division(p, m, (match d { flatten::Draft { newest_first: newest_first, next: _ } => newest_first }), (match d { flatten::Draft { newest_first: _, next: next } => next }))) {
      Some(i) => Some((Clone::clone(d), poly::variable(&problem::first_var(&i)))),
      None => Some((flatten::extend(d, &List::cons(problem::Definition::Divide(Clone::clone(p), Clone::clone(m)), List::new())), poly::variable(&problem::first_var((match d { flatten::Draft { newest_first: _, next: next } => next }))))),
    },
    false => None,
  }
}

pub fn same_widths(xs: &List<Int>, ys: &List<Int>) -> bool {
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
        Some((y, ys__)) => match (match (Int::eqb(x, y)) {
          true => bounds::is_width(x),
          false => false,
        }) {
          true => (xs__, ys__, ),
          false => return false,
        },
      },
    };
    (xs, ys, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
  pub input_count: Int,
  pub outputs: table::Table<problem::Operand>,
}
impl Term for Scope {
  fn write(&self, out: &mut String) {
    match *self {
      flatten::Scope { input_count: ref x0, outputs: ref x1 } => write_application(out, "@Limbsmith.Meets.Flatten.Scope", &[x0, x1]),
    }
  }
}

pub fn width_claims(f: &flatten::Flat, widths: &List<Int>, atoms: &List<program::Atom>) -> Option<List<problem::Claim>> {
  match List::split(widths) {
    None => match List::split(atoms) {
      None => Some(List::new()),
      Some((_, _)) => None,
    },
    Some((bits, widths__)) => match List::split(atoms) {
      None => None,
      Some((a, atoms__)) => {
        let m = bounds::largest((match f { flatten::Flat { flat_draft: _, flat_bounds: flat_bounds, names: _, origins: _ } => flat_bounds }), a);
        match (match (match (bounds::is_width(bits)) {
          true => bounds::below(&Int::pow(&Int::small(2), &Int::small(64)), &m),
          false => false,
        }) {
          true => flatten::is_named((match f { flatten::Flat { flat_draft: _, flat_bounds: _, names: names, origins: _ } => names }), a),
          false => false,
        }) {
          true => match (flatten::width_claims(f, widths__, atoms__)) {
            Some(cs) => Some(match (Int::ltb(&m, &Int::pow(&Int::small(2), bits))) {
              true => cs,
              false => List::cons(problem::Claim::IsNonNegative(lower::affine(&Int::sub(&Int::pow(&Int::small(2), bits), &Int::small(1)), &List::cons((Int::small(-1), flatten::name_of((match f { flatten::Flat { flat_draft: _, flat_bounds: _, names: names, origins: _ } => names }), a)), List::new()))), cs),
            }),
            None => None,
          },
          false => None,
        }
      },
    },
  }
}
