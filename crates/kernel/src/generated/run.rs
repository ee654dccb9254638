//! Extracted from `Limbsmith.Machine.Run`. Do not edit.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
  Running(state::State),
  Arrived(state::State),
  Stopped(state::State, micro::Fault),
}
impl Term for Progress {
  fn write(&self, out: &mut String) {
    match *self {
      run::Progress::Running(ref x0) => write_application(out, "@Limbsmith.Machine.Run.Running", &[x0]),
      run::Progress::Arrived(ref x0) => write_application(out, "@Limbsmith.Machine.Run.Arrived", &[x0]),
      run::Progress::Stopped(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Run.Stopped", &[x0, x1]),
    }
  }
}

pub fn run_until(p: &state::Process, goal: &Int, doublings: &Int, s: &state::State) -> run::Progress {
  let mut p = p;
  let mut goal = goal;
  let mut doublings = Clone::clone(doublings);
  let mut s = Clone::clone(s);
  loop {
    let __next = match Int::as_nat(&doublings) {
      None => return run::step_towards(p, goal, &s),
      Some(n) => match (run::run_until(p, goal, &n, &s)) {
        run::Progress::Running(s__) => (p, goal, Clone::clone(&n), s__, ),
        x => return x,
      },
    };
    (p, goal, doublings, s, ) = __next;
  }
}

pub fn step_towards(p: &state::Process, goal: &Int, s: &state::State) -> run::Progress {
  match (Int::eqb((match s { state::State { rip: rip, registers: _, flags: _, memory: _, trace: _ } => rip }), goal)) {
    true => run::Progress::Arrived(Clone::clone(s)),
    false => match (step::step(p, s)) {
      micro::Outcome::Continue(s__) => run::Progress::Running(s__),
      micro::Outcome::Faulted(why) => run::Progress::Stopped(Clone::clone(s), why),
    },
  }
}
