//! Extracted from `Limbsmith.Flow.Validate`. Do not edit.

use crate::prelude::*;

pub fn answer_cells(result: &source::Port) -> dag::Cells {
  dag::parts(&dag::Whole::Answer, (match result { source::Port { port_variable: port_variable, port_place: _, port_size: _ } => port_variable }), (match result { source::Port { port_variable: _, port_place: _, port_size: port_size } => port_size }))
}

pub fn argument_contents(c: &lockstep::Setting, p: &lockstep::Picture, where_: &source::Place, n: &Int) -> Option<dag::Cells> {
  match (where_) {
    source::Place::InRegister(_) => validate::contents(c, p, where_, n),
    source::Place::OnStack(offset) => match (Int::ltb(&Int::sub(offset, &Int::small(8)), (match c { lockstep::Setting { text_of: _, pool_size: _, layout: _, upper: upper, limit: _, base_address: _, assumed: _ } => upper }))) {
      true => validate::contents(c, p, &source::Place::OnStack(Int::sub(offset, &Int::small(8))), n),
      false => None,
    },
  }
}

pub fn arrives_in(r: &Int, result: &source::Port) -> bool {
  match ((match result { source::Port { port_variable: _, port_place: port_place, port_size: _ } => port_place })) {
    source::Place::InRegister(r__) => Int::eqb(r__, r),
    source::Place::OnStack(_) => false,
  }
}

pub fn boundary_at(x: &validate::Context, pc: &Int, l: &Int) -> lockstep::Verdict<stack_frame::Boundary> {
  match (table::lookup((match x { validate::Context { setting_of: _, boundary_table: boundary_table, fuel: _, base_cells: _, arrays: _ } => boundary_table }), l)) {
    Some(b) => lockstep::Verdict::Accepted(b),
    None => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::NoBoundary),
  }
}

pub fn call_facts(fr: &stack_frame::Frame, back: &Int) -> List<(source::Place, term::Term)> {
  List::cons((source::Place::InRegister(instruction::rsp()), stack_frame::with_word(&term::LaneOp::Add, &stack_frame::base_term(fr), &Int::small(-8))), List::cons((source::Place::OnStack(Int::small(0)), stack_frame::with_word(&term::LaneOp::Add, &stack_frame::word(&term::Origin::Code, &Int::small(0)), back)), List::new()))
}

pub fn check_block(t: &validate::Task, b: &source::Block, from: &stack_frame::Boundary) -> lockstep::Verdict<(List<lockstep::Mark>, List<lockstep::Mark>)> {
  match (normalize::normalize(&{
    Fun::new(move |__0| validate::given_names(__0))
  }, &dag::empty_dag(), &stack_frame::base_term((match t { validate::Task { task_text: _, task_pool_size: _, task_frame: task_frame, task_locals: _, task_incoming: _, task_boundaries: _, task_fuel: _ } => task_frame })))) {
    (g, frame_base) => match (normalize::normalize(&{
      Fun::new(move |__1| validate::given_names(__1))
    }, &g, &stack_frame::with_word(&term::LaneOp::Add, &stack_frame::base_term((match t { validate::Task { task_text: _, task_pool_size: _, task_frame: task_frame, task_locals: _, task_incoming: _, task_boundaries: _, task_fuel: _ } => task_frame })), (match (match t { validate::Task { task_text: _, task_pool_size: _, task_frame: task_frame, task_locals: _, task_incoming: _, task_boundaries: _, task_fuel: _ } => task_frame }) { stack_frame::Frame { drop: _, frame_alignment: _, slots: slots } => slots })))) {
      (g0, stack_arrays) => match (normalize::normalize_all(&{
        let __3 = table::empty_table();
        {
          let __2 = &stack_arrays;
          {
            let __2 = Clone::clone(__2);
            let __3 = __3;
            Fun::new(move |__4| lockstep::source_names(&__2, &__3, __4))
          }
        }
      }, &g0, (match from { stack_frame::Boundary { start: _, facts: facts } => facts }))) {
        (g1, given) => {
          let r = lockstep::summarize(&stack_arrays, (match b { source::Block { body: body, ending: _ } => body }), &g1, &table::empty_table(), &Int::small(0), &Int::small(0));
          {
            let c = validate::setting_for(t, &normalize::as_affine(&g1, &Int::small(8), &frame_base), (match &r { lockstep::Summary { summary_dag: _, final_variables: _, errands: _, assumptions: assumptions } => assumptions }));
            match (validate::suppose(&c, (match from { stack_frame::Boundary { start: start, facts: _ } => start }), &given, &lockstep::Picture { held: table::empty_table(), flagged: table::empty_table(), spilled: table::empty_table(), agenda: match (&r) {
                lockstep::Summary { summary_dag: _, final_variables: _, errands: errands, assumptions: _ } => Clone::clone(errands),
              }, marks: List::new() })) {
              lockstep::Verdict::Accepted(p) => {
                let x = validate::Context { setting_of: Clone::clone(&c), boundary_table: match (t) {
                    validate::Task { task_text: _, task_pool_size: _, task_frame: _, task_locals: _, task_incoming: _, task_boundaries: task_boundaries, task_fuel: _ } => Clone::clone(task_boundaries),
                  }, fuel: match (t) {
                    validate::Task { task_text: _, task_pool_size: _, task_frame: _, task_locals: _, task_incoming: _, task_boundaries: _, task_fuel: task_fuel } => Clone::clone(task_fuel),
                  }, base_cells: Clone::clone(&frame_base), arrays: Clone::clone(&stack_arrays) };
                match (validate::check_ending(&x, (match &r { lockstep::Summary { summary_dag: _, final_variables: final_variables, errands: _, assumptions: _ } => final_variables }), (match b { source::Block { body: _, ending: ending } => ending }), (match from { stack_frame::Boundary { start: start, facts: _ } => start }), (match &r { lockstep::Summary { summary_dag: summary_dag, final_variables: _, errands: _, assumptions: _ } => summary_dag }), &p)) {
                  lockstep::Verdict::Accepted(x0) => match (x0) {
                    (g2, seen) => match (dag::acyclic(&g2)) {
                      true => lockstep::Verdict::Accepted(seen),
                      false => lockstep::Verdict::Rejected(match (from) {
                        stack_frame::Boundary { start: start, facts: _ } => Clone::clone(start),
                      }, lockstep::Reason::Cyclic),
                    },
                  },
                  lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
                }
              },
              lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
            }
          }
        },
      },
    },
  }
}

pub fn check_blocks(t: &validate::Task, l: &Int, rest: &List<source::Block>) -> validate::Report {
  match List::split(rest) {
    None => validate::Report::Valid(List::new()),
    Some((b, rest0)) => match (table::lookup((match t { validate::Task { task_text: _, task_pool_size: _, task_frame: _, task_locals: _, task_incoming: _, task_boundaries: task_boundaries, task_fuel: _ } => task_boundaries }), l)) {
      Some(from) => match (validate::check_block(t, b, &from)) {
        lockstep::Verdict::Accepted(seen) => match (validate::check_blocks(t, &Int::succ(l), rest0)) {
          validate::Report::Valid(others) => validate::Report::Valid(List::cons(seen, others)),
          validate::Report::Invalid(in_block, offset, why) => validate::Report::Invalid(in_block, offset, why),
        },
        lockstep::Verdict::Rejected(offset, why) => validate::Report::Invalid(Clone::clone(l), offset, why),
      },
      None => validate::Report::Invalid(Clone::clone(l), Int::small(0), lockstep::Reason::NoBoundary),
    },
  }
}

pub fn check_branch(x: &validate::Context, vars: &table::Table<dag::Cells>, condition: &term::Term, yes: &source::Edge, no: &source::Edge, r: &lockstep::Stretch) -> lockstep::Verdict<(dag::Dag, (List<lockstep::Mark>, List<lockstep::Mark>))> {
  match ((match r { lockstep::Stretch { last_dag: _, last_picture: _, last_offset: _, halted: halted } => halted })) {
    lockstep::Halt::Forked(v, if_true, if_false) => match (normalize::normalize(&{
      let __1 = vars;
      {
        let __0 = (match x { validate::Context { setting_of: _, boundary_table: _, fuel: _, base_cells: _, arrays: arrays } => arrays });
        {
          let __0 = Clone::clone(__0);
          let __1 = Clone::clone(__1);
          Fun::new(move |__2| lockstep::source_names(&__0, &__1, __2))
        }
      }
    }, (match r { lockstep::Stretch { last_dag: last_dag, last_picture: _, last_offset: _, halted: _ } => last_dag }), condition)) {
      (g, wanted) => match (normalize::core(&g, &wanted)) {
        (ours, even) => match (normalize::core(&g, v)) {
          (theirs, even__) => match (dag::same_cells(&ours, &theirs)) {
            true => {
              let alike = bool::eqb(&even, &even__);
              match (validate::check_edge(x, vars, yes, &match (&alike) {
                true => Clone::clone(if_true),
                false => Clone::clone(if_false),
              }, &g, (match r { lockstep::Stretch { last_dag: _, last_picture: last_picture, last_offset: _, halted: _ } => last_picture }))) {
                lockstep::Verdict::Accepted(x0) => match (x0) {
                  (g0, first) => match (validate::check_edge(x, vars, no, &match (&alike) {
                    true => Clone::clone(if_false),
                    false => Clone::clone(if_true),
                  }, &g0, (match r { lockstep::Stretch { last_dag: _, last_picture: last_picture, last_offset: _, halted: _ } => last_picture }))) {
                    lockstep::Verdict::Accepted(x1) => match (x1) {
                      (g1, second) => lockstep::Verdict::Accepted((g1, (first, second))),
                    },
                    lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
                  },
                },
                lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
              }
            },
            false => lockstep::Verdict::Rejected(match (r) {
              lockstep::Stretch { last_dag: _, last_picture: _, last_offset: last_offset, halted: _ } => Clone::clone(last_offset),
            }, lockstep::Reason::Differs(lockstep::Subject::Condition, Clone::clone(&g), Clone::clone(&ours), Clone::clone(&theirs))),
          },
        },
      },
    },
    _ => lockstep::Verdict::Rejected(match (r) {
      lockstep::Stretch { last_dag: _, last_picture: _, last_offset: last_offset, halted: _ } => Clone::clone(last_offset),
    }, lockstep::Reason::WrongTransfer),
  }
}

pub fn check_call(x: &validate::Context, vars: &table::Table<dag::Cells>, callee: &term::Term, passed: &List<(source::Place, term::Term)>, results: &List<source::Port>, e: &source::Edge, r: &lockstep::Stretch) -> lockstep::Verdict<dag::Dag> {
  {
    let c = (match x { validate::Context { setting_of: setting_of, boundary_table: _, fuel: _, base_cells: _, arrays: _ } => setting_of });
    {
      let p = (match r { lockstep::Stretch { last_dag: _, last_picture: last_picture, last_offset: _, halted: _ } => last_picture });
      {
        let pc = (match r { lockstep::Stretch { last_dag: _, last_picture: _, last_offset: last_offset, halted: _ } => last_offset });
        match (validate::boundary_at(x, pc, (match e { source::Edge { target: target, arguments: _ } => target }))) {
          lockstep::Verdict::Accepted(b) => match (stack_frame::divides(&Int::small(16), (match (match c { lockstep::Setting { text_of: _, pool_size: _, layout: layout, upper: _, limit: _, base_address: _, assumed: _ } => layout }) { stack_frame::Frame { drop: _, frame_alignment: frame_alignment, slots: _ } => frame_alignment }))) {
            true => match (validate::check_departure(x, vars, callee, r)) {
              lockstep::Verdict::Accepted(g) => match (normalize::normalize_all(&{
                let __1 = vars;
                {
                  let __0 = (match x { validate::Context { setting_of: _, boundary_table: _, fuel: _, base_cells: _, arrays: arrays } => arrays });
                  {
                    let __0 = Clone::clone(__0);
                    let __1 = Clone::clone(__1);
                    Fun::new(move |__2| lockstep::source_names(&__0, &__1, __2))
                  }
                }
              }, &g, &validate::call_facts((match c { lockstep::Setting { text_of: _, pool_size: _, layout: layout, upper: _, limit: _, base_address: _, assumed: _ } => layout }), (match &b { stack_frame::Boundary { start: start, facts: _ } => start })))) {
                (g0, linkage) => match (normalize::normalize_all(&{
                  let __4 = vars;
                  {
                    let __3 = (match x { validate::Context { setting_of: _, boundary_table: _, fuel: _, base_cells: _, arrays: arrays } => arrays });
                    {
                      let __3 = Clone::clone(__3);
                      let __4 = Clone::clone(__4);
                      Fun::new(move |__5| lockstep::source_names(&__3, &__4, __5))
                    }
                  }
                }, &g0, passed)) {
                  (g1, values) => match (validate::confirm(&{
                    let __7 = p;
                    {
                      let __6 = c;
                      {
                        let __6 = Clone::clone(__6);
                        let __7 = Clone::clone(__7);
                        Fun::new(move |__8| {
                          let __6 = Clone::clone(&__6);
                          let __7 = Clone::clone(&__7);
                          let __8 = Clone::clone(__8);
                          Fun::new(move |__9| validate::argument_contents(&__6, &__7, &__8, __9))
                        })
                      }
                    }
                  }, &g1, pc, &datatypes::app(&linkage, &values))) {
                    lockstep::Verdict::Accepted(_) => {
                      let used = stack_frame::stack_used(&stack_frame::sizes(&values));
                      match (Int::leb(&Int::sub(&used, &Int::small(8)), (match (match c { lockstep::Setting { text_of: _, pool_size: _, layout: layout, upper: _, limit: _, base_address: _, assumed: _ } => layout }) { stack_frame::Frame { drop: _, frame_alignment: _, slots: slots } => slots }))) {
                        true => {
                          let answers = list::map(&{
                            Fun::new(move |result| (match (result) {
                              source::Port { port_variable: port_variable, port_place: _, port_size: _ } => Clone::clone(port_variable),
                            }, validate::answer_cells(result)))
                          }, results);
                          match (validate::facts_after(x, &g1, &validate::insert_all(vars, &answers), e, &b)) {
                            (g2, wanted) => match (validate::confirm(&{
                              let __14 = results;
                              {
                                let __13 = &used;
                                {
                                  let __12 = (match x { validate::Context { setting_of: _, boundary_table: _, fuel: _, base_cells: base_cells, arrays: _ } => base_cells });
                                  {
                                    let __11 = p;
                                    {
                                      let __10 = c;
                                      {
                                        let __10 = Clone::clone(__10);
                                        let __11 = Clone::clone(__11);
                                        let __12 = Clone::clone(__12);
                                        let __13 = Clone::clone(__13);
                                        let __14 = Clone::clone(__14);
                                        Fun::new(move |__15| {
                                          let __10 = Clone::clone(&__10);
                                          let __11 = Clone::clone(&__11);
                                          let __12 = Clone::clone(&__12);
                                          let __13 = Clone::clone(&__13);
                                          let __14 = Clone::clone(&__14);
                                          let __15 = Clone::clone(__15);
                                          Fun::new(move |__16| validate::contents_after(&__10, &__11, &__12, &__13, &__14, &__15, __16))
                                        })
                                      }
                                    }
                                  }
                                }
                              }
                            }, &g2, (match &b { stack_frame::Boundary { start: start, facts: _ } => start }), &wanted)) {
                              lockstep::Verdict::Accepted(_) => lockstep::Verdict::Accepted(Clone::clone(&g2)),
                              lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
                            },
                          }
                        },
                        false => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::BadFrame),
                      }
                    },
                    lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
                  },
                },
              },
              lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
            },
            false => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::BadFrame),
          },
          lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
        }
      }
    }
  }
}

pub fn check_departure(x: &validate::Context, vars: &table::Table<dag::Cells>, e: &term::Term, r: &lockstep::Stretch) -> lockstep::Verdict<dag::Dag> {
  match ((match r { lockstep::Stretch { last_dag: _, last_picture: _, last_offset: _, halted: halted } => halted })) {
    lockstep::Halt::Left(a) => match (normalize::normalize(&{
      let __1 = vars;
      {
        let __0 = (match x { validate::Context { setting_of: _, boundary_table: _, fuel: _, base_cells: _, arrays: arrays } => arrays });
        {
          let __0 = Clone::clone(__0);
          let __1 = Clone::clone(__1);
          Fun::new(move |__2| lockstep::source_names(&__0, &__1, __2))
        }
      }
    }, (match r { lockstep::Stretch { last_dag: last_dag, last_picture: _, last_offset: _, halted: _ } => last_dag }), e)) {
      (g, wanted) => match (dag::same_cells(&dag::cut(&Int::small(8), &wanted), a)) {
        true => match (validate::stores_done((match r { lockstep::Stretch { last_dag: _, last_picture: _, last_offset: last_offset, halted: _ } => last_offset }), (match r { lockstep::Stretch { last_dag: _, last_picture: last_picture, last_offset: _, halted: _ } => last_picture }))) {
          lockstep::Verdict::Accepted(_) => lockstep::Verdict::Accepted(g),
          lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
        },
        false => lockstep::Verdict::Rejected(match (r) {
          lockstep::Stretch { last_dag: _, last_picture: _, last_offset: last_offset, halted: _ } => Clone::clone(last_offset),
        }, lockstep::Reason::Differs(lockstep::Subject::Destination, g, Clone::clone(&wanted), Clone::clone(a))),
      },
    },
    _ => lockstep::Verdict::Rejected(match (r) {
      lockstep::Stretch { last_dag: _, last_picture: _, last_offset: last_offset, halted: _ } => Clone::clone(last_offset),
    }, lockstep::Reason::WrongTransfer),
  }
}

pub fn check_edge(x: &validate::Context, vars: &table::Table<dag::Cells>, e: &source::Edge, pc: &Int, g: &dag::Dag, p: &lockstep::Picture) -> lockstep::Verdict<(dag::Dag, List<lockstep::Mark>)> {
  match (validate::boundary_at(x, pc, (match e { source::Edge { target: target, arguments: _ } => target }))) {
    lockstep::Verdict::Accepted(b) => match (lockstep::trace_lines((match x { validate::Context { setting_of: _, boundary_table: _, fuel: fuel, base_cells: _, arrays: _ } => fuel }), (match x { validate::Context { setting_of: setting_of, boundary_table: _, fuel: _, base_cells: _, arrays: _ } => setting_of }), (match &b { stack_frame::Boundary { start: start, facts: _ } => start }), pc, g, p)) {
      lockstep::Verdict::Accepted(r) => match ((match &r { lockstep::Stretch { last_dag: _, last_picture: _, last_offset: _, halted: halted } => halted })) {
        lockstep::Halt::Arrived => match (validate::facts_after(x, (match &r { lockstep::Stretch { last_dag: last_dag, last_picture: _, last_offset: _, halted: _ } => last_dag }), vars, e, &b)) {
          (g0, wanted) => match (validate::stores_done((match &b { stack_frame::Boundary { start: start, facts: _ } => start }), (match &r { lockstep::Stretch { last_dag: _, last_picture: last_picture, last_offset: _, halted: _ } => last_picture }))) {
            lockstep::Verdict::Accepted(_) => match (validate::confirm(&{
              let __1 = (match &r { lockstep::Stretch { last_dag: _, last_picture: last_picture, last_offset: _, halted: _ } => last_picture });
              {
                let __0 = (match x { validate::Context { setting_of: setting_of, boundary_table: _, fuel: _, base_cells: _, arrays: _ } => setting_of });
                {
                  let __0 = Clone::clone(__0);
                  let __1 = Clone::clone(__1);
                  Fun::new(move |__2| {
                    let __0 = Clone::clone(&__0);
                    let __1 = Clone::clone(&__1);
                    let __2 = Clone::clone(__2);
                    Fun::new(move |__3| validate::contents(&__0, &__1, &__2, __3))
                  })
                }
              }
            }, &g0, (match &b { stack_frame::Boundary { start: start, facts: _ } => start }), &wanted)) {
              lockstep::Verdict::Accepted(_) => lockstep::Verdict::Accepted((Clone::clone(&g0), match ((match &r { lockstep::Stretch { last_dag: _, last_picture: last_picture, last_offset: _, halted: _ } => last_picture })) {
                lockstep::Picture { held: _, flagged: _, spilled: _, agenda: _, marks: marks } => Clone::clone(marks),
              })),
              lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
            },
            lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
          },
        },
        _ => lockstep::Verdict::Rejected(match (&r) {
          lockstep::Stretch { last_dag: _, last_picture: _, last_offset: last_offset, halted: _ } => Clone::clone(last_offset),
        }, lockstep::Reason::WrongTransfer),
      },
      lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
    },
    lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
  }
}

pub fn check_ending(x: &validate::Context, vars: &table::Table<dag::Cells>, t: &source::Terminator, pc: &Int, g: &dag::Dag, p: &lockstep::Picture) -> lockstep::Verdict<(dag::Dag, (List<lockstep::Mark>, List<lockstep::Mark>))> {
  match (t) {
    source::Terminator::Jump(e) => match (validate::check_edge(x, vars, e, pc, g, p)) {
      lockstep::Verdict::Accepted(x0) => match (x0) {
        (g0, seen) => lockstep::Verdict::Accepted((g0, (seen, List::new()))),
      },
      lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
    },
    source::Terminator::Branch(condition, yes, no) => match (lockstep::trace_lines((match x { validate::Context { setting_of: _, boundary_table: _, fuel: fuel, base_cells: _, arrays: _ } => fuel }), (match x { validate::Context { setting_of: setting_of, boundary_table: _, fuel: _, base_cells: _, arrays: _ } => setting_of }), &Int::small(-1), pc, g, p)) {
      lockstep::Verdict::Accepted(r) => validate::check_branch(x, vars, condition, yes, no, &r),
      lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
    },
    source::Terminator::Invoke(callee, passed, results, e) => match (lockstep::trace_lines((match x { validate::Context { setting_of: _, boundary_table: _, fuel: fuel, base_cells: _, arrays: _ } => fuel }), (match x { validate::Context { setting_of: setting_of, boundary_table: _, fuel: _, base_cells: _, arrays: _ } => setting_of }), &Int::small(-1), pc, g, p)) {
      lockstep::Verdict::Accepted(r) => match (validate::check_call(x, vars, callee, passed, results, e, &r)) {
        lockstep::Verdict::Accepted(g0) => lockstep::Verdict::Accepted((g0, (match ((match &r { lockstep::Stretch { last_dag: _, last_picture: last_picture, last_offset: _, halted: _ } => last_picture })) {
          lockstep::Picture { held: _, flagged: _, spilled: _, agenda: _, marks: marks } => Clone::clone(marks),
        }, List::new()))),
        lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
      },
      lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
    },
    source::Terminator::Return(results) => match (lockstep::trace_lines((match x { validate::Context { setting_of: _, boundary_table: _, fuel: fuel, base_cells: _, arrays: _ } => fuel }), (match x { validate::Context { setting_of: setting_of, boundary_table: _, fuel: _, base_cells: _, arrays: _ } => setting_of }), &Int::small(-1), pc, g, p)) {
      lockstep::Verdict::Accepted(r) => match (validate::check_return(x, vars, results, &r)) {
        lockstep::Verdict::Accepted(g0) => lockstep::Verdict::Accepted((g0, (match ((match &r { lockstep::Stretch { last_dag: _, last_picture: last_picture, last_offset: _, halted: _ } => last_picture })) {
          lockstep::Picture { held: _, flagged: _, spilled: _, agenda: _, marks: marks } => Clone::clone(marks),
        }, List::new()))),
        lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
      },
      lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
    },
    source::Terminator::Unreachable => lockstep::Verdict::Accepted((Clone::clone(g), (List::new(), List::new()))),
  }
}

pub fn check_return(x: &validate::Context, vars: &table::Table<dag::Cells>, results: &List<(source::Place, term::Term)>, r: &lockstep::Stretch) -> lockstep::Verdict<dag::Dag> {
  match (validate::check_departure(x, vars, &stack_frame::word(&term::Origin::ReturnAddress, &Int::small(0)), r)) {
    lockstep::Verdict::Accepted(g) => match (normalize::normalize_all(&{
      let __1 = vars;
      {
        let __0 = (match x { validate::Context { setting_of: _, boundary_table: _, fuel: _, base_cells: _, arrays: arrays } => arrays });
        {
          let __0 = Clone::clone(__0);
          let __1 = Clone::clone(__1);
          Fun::new(move |__2| lockstep::source_names(&__0, &__1, __2))
        }
      }
    }, &g, &datatypes::app(&stack_frame::exit_facts(), results))) {
      (g0, wanted) => match (validate::confirm(&{
        let __4 = (match r { lockstep::Stretch { last_dag: _, last_picture: last_picture, last_offset: _, halted: _ } => last_picture });
        {
          let __3 = (match x { validate::Context { setting_of: setting_of, boundary_table: _, fuel: _, base_cells: _, arrays: _ } => setting_of });
          {
            let __3 = Clone::clone(__3);
            let __4 = Clone::clone(__4);
            Fun::new(move |__5| {
              let __3 = Clone::clone(&__3);
              let __4 = Clone::clone(&__4);
              let __5 = Clone::clone(__5);
              Fun::new(move |__6| validate::result_contents(&__3, &__4, &__5, __6))
            })
          }
        }
      }, &g0, (match r { lockstep::Stretch { last_dag: _, last_picture: _, last_offset: last_offset, halted: _ } => last_offset }), &wanted)) {
        lockstep::Verdict::Accepted(_) => lockstep::Verdict::Accepted(Clone::clone(&g0)),
        lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
      },
    },
    lockstep::Verdict::Rejected(offset, why) => lockstep::Verdict::Rejected(offset, why),
  }
}

pub fn confirm(look: &Fun<source::Place, Fun<Int, Option<dag::Cells>>>, g: &dag::Dag, pc: &Int, wanted: &List<(source::Place, dag::Cells)>) -> lockstep::Verdict<()> {
  let mut look = look;
  let mut g = g;
  let mut pc = pc;
  let mut wanted = wanted;
  loop {
    let __next = match List::split(wanted) {
      None => return lockstep::Verdict::Accepted(()),
      Some((p, rest)) => match (p) {
        (where_, v) => match (Fun::call(&Fun::call(look, where_), &datatypes::length(v))) {
          Some(found) => match (dag::same_cells(v, &found)) {
            true => (look, g, pc, rest, ),
            false => return lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::Differs(lockstep::Subject::Contents(Clone::clone(where_)), Clone::clone(g), Clone::clone(v), Clone::clone(&found))),
          },
          None => return lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::NotKept(Clone::clone(where_))),
        },
      },
    };
    (look, g, pc, wanted, ) = __next;
  }
}

pub fn contents(c: &lockstep::Setting, p: &lockstep::Picture, where_: &source::Place, n: &Int) -> Option<dag::Cells> {
  match (where_) {
    source::Place::InRegister(r) => Some(list::firstn(n, &lockstep::register_cells(p, r))),
    source::Place::OnStack(offset) => match (lockstep::is_slot(c, offset, n)) {
      true => Some(lockstep::slot_cells((match p { lockstep::Picture { held: _, flagged: _, spilled: spilled, agenda: _, marks: _ } => spilled }), offset, n)),
      false => None,
    },
  }
}

pub fn contents_after(c: &lockstep::Setting, p: &lockstep::Picture, frame_base: &dag::Cells, used: &Int, results: &List<source::Port>, where_: &source::Place, n: &Int) -> Option<dag::Cells> {
  match (where_) {
    source::Place::InRegister(r) => match (Int::eqb(r, &instruction::rsp())) {
      true => Some(list::firstn(n, frame_base)),
      false => match (list::existsb(&{
        let __0 = r;
        {
          let __0 = Clone::clone(__0);
          Fun::new(move |__1| Int::eqb(&__0, __1))
        }
      }, &match (call::system_v()) {
        call::Convention { argument_registers: _, preserved: preserved, shadow_space: _, red_zone: _ } => preserved,
      })) {
        true => validate::contents(c, p, where_, n),
        false => match (list::find(&{
          let __2 = r;
          {
            let __2 = Clone::clone(__2);
            Fun::new(move |__3| validate::arrives_in(&__2, __3))
          }
        }, results)) {
          Some(result) => Some(list::firstn(n, &validate::answer_cells(&result))),
          None => None,
        },
      },
    },
    source::Place::OnStack(offset) => match (Int::leb(&Int::sub(used, &Int::small(8)), offset)) {
      true => validate::contents(c, p, where_, n),
      false => None,
    },
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Context {
  pub setting_of: lockstep::Setting,
  pub boundary_table: table::Table<stack_frame::Boundary>,
  pub fuel: Int,
  pub base_cells: dag::Cells,
  pub arrays: dag::Cells,
}
impl Term for Context {
  fn write(&self, out: &mut String) {
    match *self {
      validate::Context { setting_of: ref x0, boundary_table: ref x1, fuel: ref x2, base_cells: ref x3, arrays: ref x4 } => write_application(out, "@Limbsmith.Flow.Validate.Context", &[x0, x1, x2, x3, x4]),
    }
  }
}

pub fn facts_after(x: &validate::Context, g: &dag::Dag, vars: &table::Table<dag::Cells>, e: &source::Edge, b: &stack_frame::Boundary) -> (dag::Dag, List<(source::Place, dag::Cells)>) {
  match (normalize::normalize_all(&{
    let __1 = vars;
    {
      let __0 = (match x { validate::Context { setting_of: _, boundary_table: _, fuel: _, base_cells: _, arrays: arrays } => arrays });
      {
        let __0 = Clone::clone(__0);
        let __1 = Clone::clone(__1);
        Fun::new(move |__2| lockstep::source_names(&__0, &__1, __2))
      }
    }
  }, g, (match e { source::Edge { target: _, arguments: arguments } => arguments }))) {
    (g0, moves) => normalize::normalize_all(&{
      let __4 = validate::insert_all(vars, &moves);
      {
        let __3 = (match x { validate::Context { setting_of: _, boundary_table: _, fuel: _, base_cells: _, arrays: arrays } => arrays });
        {
          let __3 = Clone::clone(__3);
          let __4 = __4;
          Fun::new(move |__5| lockstep::source_names(&__3, &__4, __5))
        }
      }
    }, &g0, (match b { stack_frame::Boundary { start: _, facts: facts } => facts })),
  }
}

pub fn given_names(l: &term::Leaf) -> dag::Cells {
  lockstep::source_names(&List::new(), &table::empty_table(), l)
}

pub fn insert_all(vars: &table::Table<dag::Cells>, items: &List<(Int, dag::Cells)>) -> table::Table<dag::Cells> {
  list::fold_left(&{
    Fun::new(move |vars0| {
      let vars0 = Clone::clone(vars0);
      Fun::new(move |item| table::insert(&vars0, (match item { (x, _) => x }), (match item { (_, y) => y })))
    })
  }, items, vars)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Report {
  Valid(List<(List<lockstep::Mark>, List<lockstep::Mark>)>),
  Invalid(Int, Int, lockstep::Reason),
}
impl Term for Report {
  fn write(&self, out: &mut String) {
    match *self {
      validate::Report::Valid(ref x0) => write_application(out, "@Limbsmith.Flow.Validate.Valid", &[x0]),
      validate::Report::Invalid(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Flow.Validate.Invalid", &[x0, x1, x2]),
    }
  }
}

pub fn result_contents(c: &lockstep::Setting, p: &lockstep::Picture, where_: &source::Place, n: &Int) -> Option<dag::Cells> {
  match (where_) {
    source::Place::InRegister(_) => validate::contents(c, p, where_, n),
    source::Place::OnStack(_) => None,
  }
}

pub fn setting_for(t: &validate::Task, frame_base: &dag::Affine, known_true: &List<dag::Cells>) -> lockstep::Setting {
  {
    let fr = (match t { validate::Task { task_text: _, task_pool_size: _, task_frame: task_frame, task_locals: _, task_incoming: _, task_boundaries: _, task_fuel: _ } => task_frame });
    lockstep::Setting { text_of: match (t) {
        validate::Task { task_text: task_text, task_pool_size: _, task_frame: _, task_locals: _, task_incoming: _, task_boundaries: _, task_fuel: _ } => Clone::clone(task_text),
      }, pool_size: match (t) {
        validate::Task { task_text: _, task_pool_size: task_pool_size, task_frame: _, task_locals: _, task_incoming: _, task_boundaries: _, task_fuel: _ } => Clone::clone(task_pool_size),
      }, layout: Clone::clone(fr), upper: Int::add((match fr { stack_frame::Frame { drop: _, frame_alignment: _, slots: slots } => slots }), (match t { validate::Task { task_text: _, task_pool_size: _, task_frame: _, task_locals: task_locals, task_incoming: _, task_boundaries: _, task_fuel: _ } => task_locals })), limit: Int::add((match fr { stack_frame::Frame { drop: drop, frame_alignment: _, slots: _ } => drop }), (match t { validate::Task { task_text: _, task_pool_size: _, task_frame: _, task_locals: _, task_incoming: task_incoming, task_boundaries: _, task_fuel: _ } => task_incoming })), base_address: Clone::clone(frame_base), assumed: Clone::clone(known_true) }
  }
}

pub fn stores_done(pc: &Int, p: &lockstep::Picture) -> lockstep::Verdict<()> {
  match (lockstep::next_store((match p { lockstep::Picture { held: _, flagged: _, spilled: _, agenda: agenda, marks: _ } => agenda }))) {
    Some(_) => lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::MissingStore),
    None => lockstep::Verdict::Accepted(()),
  }
}

pub fn suppose(c: &lockstep::Setting, pc: &Int, given: &List<(source::Place, dag::Cells)>, p: &lockstep::Picture) -> lockstep::Verdict<lockstep::Picture> {
  let mut c = c;
  let mut pc = pc;
  let mut given = given;
  let mut p = Clone::clone(p);
  loop {
    let __next = match List::split(given) {
      None => return lockstep::Verdict::Accepted(Clone::clone(&p)),
      Some((p0, rest)) => match (p0) {
        (p1, v) => match (p1) {
          source::Place::InRegister(r) => (c, pc, rest, lockstep::with_register(&p, r, &datatypes::app(v, &list::skipn(&datatypes::length(v), &lockstep::register_cells(&p, r)))), ),
          source::Place::OnStack(offset) => match (lockstep::is_slot(c, offset, &datatypes::length(v))) {
            true => (c, pc, rest, lockstep::Picture { held: match (&p) {
                lockstep::Picture { held: held, flagged: _, spilled: _, agenda: _, marks: _ } => Clone::clone(held),
              }, flagged: match (&p) {
                lockstep::Picture { held: _, flagged: flagged, spilled: _, agenda: _, marks: _ } => Clone::clone(flagged),
              }, spilled: map::fill((match &p { lockstep::Picture { held: _, flagged: _, spilled: spilled, agenda: _, marks: _ } => spilled }), offset, v), agenda: match (&p) {
                lockstep::Picture { held: _, flagged: _, spilled: _, agenda: agenda, marks: _ } => Clone::clone(agenda),
              }, marks: match (&p) {
                lockstep::Picture { held: _, flagged: _, spilled: _, agenda: _, marks: marks } => Clone::clone(marks),
              } }, ),
            false => return lockstep::Verdict::Rejected(Clone::clone(pc), lockstep::Reason::OutsideFrame(source::Place::OnStack(Clone::clone(offset)))),
          },
        },
      },
    };
    (c, pc, given, p, ) = __next;
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
  pub task_text: target::Text,
  pub task_pool_size: Int,
  pub task_frame: stack_frame::Frame,
  pub task_locals: Int,
  pub task_incoming: Int,
  pub task_boundaries: table::Table<stack_frame::Boundary>,
  pub task_fuel: Int,
}
impl Term for Task {
  fn write(&self, out: &mut String) {
    match *self {
      validate::Task { task_text: ref x0, task_pool_size: ref x1, task_frame: ref x2, task_locals: ref x3, task_incoming: ref x4, task_boundaries: ref x5, task_fuel: ref x6 } => write_application(out, "@Limbsmith.Flow.Validate.Task", &[x0, x1, x2, x3, x4, x5, x6]),
    }
  }
}

pub fn task_for(f: &source::Function, code: &target::Text, hints: &stack_frame::Certificate, effort: &Int) -> validate::Task {
  validate::Task { task_text: Clone::clone(code), task_pool_size: Int::clone(&datatypes::length((match code { target::Text { lines: _, pool: pool } => pool }))), task_frame: match (hints) {
      stack_frame::Certificate { frame_of: frame_of, boundaries: _ } => Clone::clone(frame_of),
    }, task_locals: match (f) {
      source::Function { parameters: _, locals: locals, blocks: _ } => Clone::clone(locals),
    }, task_incoming: stack_frame::incoming(f), task_boundaries: table::table_of(&List::cons(stack_frame::entry_boundary((match hints { stack_frame::Certificate { frame_of: frame_of, boundaries: _ } => frame_of }), f), match (hints) {
      stack_frame::Certificate { frame_of: _, boundaries: boundaries } => Clone::clone(boundaries),
    })), task_fuel: Clone::clone(effort) }
}

pub fn validate(f: &source::Function, code: &target::Text, hints: &stack_frame::Certificate, effort: &Int) -> validate::Report {
  match (stack_frame::frame_fits((match hints { stack_frame::Certificate { frame_of: frame_of, boundaries: _ } => frame_of }), f)) {
    true => validate::check_blocks(&validate::task_for(f, code, hints, effort), &Int::small(0), (match f { source::Function { parameters: _, locals: _, blocks: blocks } => blocks })),
    false => validate::Report::Invalid(Int::small(0), Int::small(0), lockstep::Reason::BadFrame),
  }
}
