//! Extracted from `Limbsmith.Same.Same`. Do not edit.

use crate::prelude::*;

pub fn compare_outputs(g: &graph::Graph, i: &Int, xs: &List<problem::Operand>, ys: &List<problem::Operand>) -> same::Verdict {
  let mut g = g;
  let mut i = Clone::clone(i);
  let mut xs = xs;
  let mut ys = ys;
  loop {
    let __next = match List::split(xs) {
      None => match List::split(ys) {
        None => return same::Verdict::Equivalent,
        Some((_, _)) => return same::Verdict::Incomparable,
      },
      Some((x, xs__)) => match List::split(ys) {
        None => return same::Verdict::Incomparable,
        Some((y, ys__)) => match (match (poly::same_poly(&graph::short_form(g, x), &graph::short_form(g, y))) {
          true => true,
          false => poly::same_poly(&graph::long_form(g, x), &graph::long_form(g, y)),
        }) {
          true => (g, Int::succ(&i), xs__, ys__, ),
          false => return same::Verdict::OutputUnmatched(i),
        },
      },
    };
    (g, i, xs, ys, ) = __next;
  }
}

pub fn flatten_after(d: &flatten::Draft, p: &program::Program) -> Option<(flatten::Draft, List<problem::Operand>)> {
  match (flatten::flatten_statements(&same::needed_by(p), &flatten::Flat { flat_draft: Clone::clone(d), flat_bounds: bounds::bounds_of_inputs((match p { program::Program { input_widths: input_widths, statements: _, output_atoms: _ } => input_widths })), names: table::empty_table(), origins: List::new() }, (match p { program::Program { input_widths: _, statements: statements, output_atoms: _ } => statements }))) {
    (f, complete) => match (match (complete) {
      true => list::forallb(&{
        let f = Clone::clone(&f);
        Fun::new(move |a| match (flatten::is_named((match &f { flatten::Flat { flat_draft: _, flat_bounds: _, names: names, origins: _ } => names }), a)) {
          true => Int::leb(&Int::small(0), &bounds::largest((match &f { flatten::Flat { flat_draft: _, flat_bounds: flat_bounds, names: _, origins: _ } => flat_bounds }), a)),
          false => false,
        })
      }, (match p { program::Program { input_widths: _, statements: _, output_atoms: output_atoms } => output_atoms })),
      false => false,
    }) {
      true => Some((match (&f) {
        flatten::Flat { flat_draft: flat_draft, flat_bounds: _, names: _, origins: _ } => Clone::clone(flat_draft),
      }, list::map(&{
        let __0 = (match &f { flatten::Flat { flat_draft: _, flat_bounds: _, names: names, origins: _ } => names });
        {
          let __0 = Clone::clone(__0);
          Fun::new(move |__1| flatten::name_of(&__0, __1))
        }
      }, (match p { program::Program { input_widths: _, statements: _, output_atoms: output_atoms } => output_atoms })))),
      false => None,
    },
  }
}

pub fn graph_of(how: &graph::Policy, widths: &List<Int>, pre: &problem::Claim, ds: &List<problem::Definition>) -> Option<graph::Graph> {
  match (context::define_all(widths, &context::Setting { defined: table::empty_table(), equations: table::empty_table(), assumed: table::empty_table() }, &table::empty_table(), &Int::small(0), ds)) {
    context::Start::Started(_, known) => Some(explain::explain_all(how, &list::fold_left(&{
      Fun::new(move |__0| {
        let __0 = Clone::clone(__0);
        Fun::new(move |__1| explain::assume(&__0, __1))
      })
    }, &problem::conjuncts(pre), &graph::Graph { intervals: known, forms: table::empty_table(), memo: table::empty_table(), dividends: table::empty_table() }), &Int::small(0), ds)),
    context::Start::Unusable(_) => None,
  }
}

pub fn needed_by(p: &program::Program) -> table::Table<()> {
  flatten::mark_needed(&list::rev_append((match p { program::Program { input_widths: _, statements: statements, output_atoms: _ } => statements }), &List::new()), &list::fold_left(&{
    Fun::new(move |i| {
      let i = Clone::clone(i);
      Fun::new(move |_| Int::succ(&i))
    })
  }, (match p { program::Program { input_widths: _, statements: statements, output_atoms: _ } => statements }), &Int::small(0)), &list::fold_left(&{
    Fun::new(move |__0| {
      let __0 = Clone::clone(__0);
      Fun::new(move |__1| flatten::mark(&__0, __1))
    })
  }, (match p { program::Program { input_widths: _, statements: _, output_atoms: output_atoms } => output_atoms }), &table::empty_table()))
}

pub fn same(effort: &graph::Tuning, required: &contract::Formula, source: &program::Program, target: &program::Program) -> same::Verdict {
  match ((match effort { graph::Tuning { most_terms: _, cuts_bits: _, most_steps: _, bounds_every_carry: _, target_first: target_first } => target_first })) {
    true => match (flatten::same_widths((match source { program::Program { input_widths: input_widths, statements: _, output_atoms: _ } => input_widths }), (match target { program::Program { input_widths: input_widths, statements: _, output_atoms: _ } => input_widths }))) {
      true => same::same_in_order(effort, required, target, source),
      false => same::Verdict::Incomparable,
    },
    false => same::same_in_order(effort, required, source, target),
  }
}

pub fn same_in_order(effort: &graph::Tuning, required: &contract::Formula, source: &program::Program, target: &program::Program) -> same::Verdict {
  {
    let widths = (match source { program::Program { input_widths: input_widths, statements: _, output_atoms: _ } => input_widths });
    {
      let inputs = flatten::extend(&flatten::Draft { newest_first: List::new(), next: Int::small(0) }, &list::map(&{
        Fun::new(move |x| problem::Definition::Given(Clone::clone(x)))
      }, widths));
      match (flatten::same_widths(widths, (match target { program::Program { input_widths: input_widths, statements: _, output_atoms: _ } => input_widths }))) {
        true => match (flatten::flatten_formula(&flatten::Scope { input_count: Int::clone(&datatypes::length(widths)), outputs: table::empty_table() }, &true, &inputs, required)) {
          Some(p) => match (p) {
            (d, pre) => match (same::flatten_after(&d, source)) {
              Some(p0) => match (p0) {
                (d1, xs) => match (same::flatten_after(&d1, target)) {
                  Some(p1) => match (p1) {
                    (d2, ys) => {
                      let used = eliminate::used_variables((match &d2 { flatten::Draft { newest_first: newest_first, next: _ } => newest_first }), (match &d2 { flatten::Draft { newest_first: _, next: next } => next }), &eliminate::mark_operands(&eliminate::mark_operands(&table::empty_table(), &xs), &ys));
                      match (same::graph_of(&graph::Policy { tuned: Clone::clone(effort), source_end: problem::first_var((match &d1 { flatten::Draft { newest_first: _, next: next } => next })), used: used }, widths, &pre, &list::rev_append((match &d2 { flatten::Draft { newest_first: newest_first, next: _ } => newest_first }), &List::new()))) {
                        Some(g) => same::compare_outputs(&g, &Int::small(0), &xs, &ys),
                        None => same::Verdict::Incomparable,
                      }
                    },
                  },
                  None => same::Verdict::Incomparable,
                },
              },
              None => same::Verdict::Incomparable,
            },
          },
          None => same::Verdict::Incomparable,
        },
        false => same::Verdict::Incomparable,
      }
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
  Equivalent,
  OutputUnmatched(Int),
  Incomparable,
}
impl Term for Verdict {
  fn write(&self, out: &mut String) {
    match *self {
      same::Verdict::Equivalent => write_application(out, "@Limbsmith.Same.Same.Equivalent", &[]),
      same::Verdict::OutputUnmatched(ref x0) => write_application(out, "@Limbsmith.Same.Same.OutputUnmatched", &[x0]),
      same::Verdict::Incomparable => write_application(out, "@Limbsmith.Same.Same.Incomparable", &[]),
    }
  }
}
