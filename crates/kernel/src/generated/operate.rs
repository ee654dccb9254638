//! Extracted from `Limbsmith.Lift.Operate`. Do not edit.

use crate::prelude::*;

pub fn above(k: &Int, v: &value::Value) -> Option<value::Value> {
  let mut k = Clone::clone(k);
  let mut v = v;
  loop {
    let __next = match (v) {
      value::Value::Made(how, _, high, _) => match (how) {
        value::Recipe::Joined(j) => match (Int::eqb(&k, j)) {
          true => return Some(Clone::clone(&**high)),
          false => match (match (Int::leb(&Int::small(0), j)) {
            true => Int::ltb(j, &k),
            false => false,
          }) {
            true => (Int::sub(&k, j), &**high, ),
            false => return None,
          },
        },
        _ => return None,
      },
      _ => return None,
    };
    (k, v, ) = __next;
  }
}

pub fn answer(w: &Int, q: &operate::Request, b: &value::Builder) -> ((value::Value, value::Value), value::Builder) {
  match (operate::identity(w, q)) {
    Some(v) => ((v, value::constant(&Int::small(0))), Clone::clone(b)),
    None => match (value::whole((match q { operate::Request { asked: _, left: left, right: _, third: _ } => left }))) {
      value::Value::Known(x) => {
        let x0 = value::Value::Known(Clone::clone(&x));
        match (value::whole((match q { operate::Request { asked: _, left: _, right: right, third: _ } => right }))) {
          value::Value::Known(y) => {
            let y0 = value::Value::Known(Clone::clone(&y));
            match (value::whole((match q { operate::Request { asked: _, left: _, right: _, third: third } => third }))) {
              value::Value::Known(z) => operate::on_numbers(w, (match q { operate::Request { asked: asked, left: _, right: _, third: _ } => asked }), &x, &y, &z, b),
              x1 => {
                let culprit = match (&x0) {
                  value::Value::Known(_) => match (&y0) {
                    value::Value::Known(_) => x1,
                    _ => Clone::clone(&y0),
                  },
                  _ => Clone::clone(&x0),
                };
                {
                  let lost = value::spoiled(&culprit, (match b { value::Builder { lines: _, line_count: _, current: current } => current }));
                  ((match (operate::pointer_arithmetic(w, q)) {
                    Some(v) => v,
                    None => Clone::clone(&lost),
                  }, Clone::clone(&lost)), Clone::clone(b))
                }
              },
            }
          },
          x1 => {
            let culprit = match (&x0) {
              value::Value::Known(_) => match (&x1) {
                value::Value::Known(_) => value::whole((match q { operate::Request { asked: _, left: _, right: _, third: third } => third })),
                _ => Clone::clone(&x1),
              },
              _ => Clone::clone(&x0),
            };
            {
              let lost = value::spoiled(&culprit, (match b { value::Builder { lines: _, line_count: _, current: current } => current }));
              ((match (operate::pointer_arithmetic(w, q)) {
                Some(v) => v,
                None => Clone::clone(&lost),
              }, Clone::clone(&lost)), Clone::clone(b))
            }
          },
        }
      },
      x => {
        let culprit = match (&x) {
          value::Value::Known(_) => match (value::whole((match q { operate::Request { asked: _, left: _, right: right, third: _ } => right }))) {
            value::Value::Known(_) => value::whole((match q { operate::Request { asked: _, left: _, right: _, third: third } => third })),
            _ => value::whole((match q { operate::Request { asked: _, left: _, right: right, third: _ } => right })),
          },
          _ => Clone::clone(&x),
        };
        {
          let lost = value::spoiled(&culprit, (match b { value::Builder { lines: _, line_count: _, current: current } => current }));
          ((match (operate::pointer_arithmetic(w, q)) {
            Some(v) => v,
            None => Clone::clone(&lost),
          }, Clone::clone(&lost)), Clone::clone(b))
        }
      },
    },
  }
}

pub fn at_width(w: &Int, o: &micro::Primitive, x: &value::Value, y: &value::Value, z: &value::Value, b: &value::Builder) -> ((value::Value, value::Value), value::Builder) {
  match (value::narrow(w, x, b)) {
    (x0, b0) => match (value::narrow(w, y, &b0)) {
      (y0, b1) => match (value::narrow(&Int::small(1), z, &b1)) {
        (z0, b2) => {
          let q = operate::through_select(w, &operate::restate(w, &operate::commute(&operate::Request { asked: Clone::clone(o), left: x0, right: y0, third: z0 })));
          match (operate::answer(w, &q, &b2)) {
            (r, b3) => (operate::remember(w, &q, &r), b3),
          }
        },
      },
    },
  }
}

pub fn branch(bit: &program::Atom, set: &bool, v: &value::Value) -> value::Value {
  match (v) {
    value::Value::Made(how, a, b, _) => match (how) {
      value::Recipe::Selected(bit__) => match (value::atom_eqb(bit__, bit)) {
        true => match (set) {
          true => Clone::clone(&**a),
          false => Clone::clone(&**b),
        },
        false => Clone::clone(v),
      },
      _ => Clone::clone(v),
    },
    _ => Clone::clone(v),
  }
}

pub fn by_bit(bit: &program::Atom, n: &value::Number) -> Option<(Int, Int)> {
  match (n) {
    value::Number::Constant(c) => Some((Clone::clone(c), Clone::clone(c))),
    value::Number::Word(_, _) => None,
    value::Number::Choice(bit__, x, y) => match (value::atom_eqb(bit__, bit)) {
      true => Some((Clone::clone(x), Clone::clone(y))),
      false => None,
    },
  }
}

pub fn commute(q: &operate::Request) -> operate::Request {
  match ((match q { operate::Request { asked: asked, left: _, right: _, third: _ } => asked })) {
    micro::Primitive::Plus => match (Int::ltb(&operate::simplicity((match q { operate::Request { asked: _, left: _, right: right, third: _ } => right })), &operate::simplicity((match q { operate::Request { asked: _, left: left, right: _, third: _ } => left })))) {
      true => operate::Request { asked: match (q) {
          operate::Request { asked: asked, left: _, right: _, third: _ } => Clone::clone(asked),
        }, left: match (q) {
          operate::Request { asked: _, left: _, right: right, third: _ } => Clone::clone(right),
        }, right: match (q) {
          operate::Request { asked: _, left: left, right: _, third: _ } => Clone::clone(left),
        }, third: match (q) {
          operate::Request { asked: _, left: _, right: _, third: third } => Clone::clone(third),
        } },
      false => Clone::clone(q),
    },
    micro::Primitive::Logic(_) => match (Int::ltb(&operate::simplicity((match q { operate::Request { asked: _, left: _, right: right, third: _ } => right })), &operate::simplicity((match q { operate::Request { asked: _, left: left, right: _, third: _ } => left })))) {
      true => operate::Request { asked: match (q) {
          operate::Request { asked: asked, left: _, right: _, third: _ } => Clone::clone(asked),
        }, left: match (q) {
          operate::Request { asked: _, left: _, right: right, third: _ } => Clone::clone(right),
        }, right: match (q) {
          operate::Request { asked: _, left: left, right: _, third: _ } => Clone::clone(left),
        }, third: match (q) {
          operate::Request { asked: _, left: _, right: _, third: third } => Clone::clone(third),
        } },
      false => Clone::clone(q),
    },
    _ => Clone::clone(q),
  }
}

pub fn deciding_bit(n: &value::Number, otherwise: &program::Atom) -> program::Atom {
  match (n) {
    value::Number::Choice(bit, _, _) => Clone::clone(bit),
    _ => Clone::clone(otherwise),
  }
}

pub fn identity(w: &Int, q: &operate::Request) -> Option<value::Value> {
  {
    let x = (match q { operate::Request { asked: _, left: left, right: _, third: _ } => left });
    {
      let y = (match q { operate::Request { asked: _, left: _, right: right, third: _ } => right });
      match ((match q { operate::Request { asked: asked, left: _, right: _, third: _ } => asked })) {
        micro::Primitive::Plus => match (match (value::is_constant(&Int::small(0), y)) {
          true => value::is_constant(&Int::small(0), (match q { operate::Request { asked: _, left: _, right: _, third: third } => third })),
          false => false,
        }) {
          true => Some(Clone::clone(x)),
          false => None,
        },
        micro::Primitive::Minus => match (match (value::is_constant(&Int::small(0), y)) {
          true => value::is_constant(&Int::small(0), (match q { operate::Request { asked: _, left: _, right: _, third: third } => third })),
          false => false,
        }) {
          true => Some(Clone::clone(x)),
          false => None,
        },
        micro::Primitive::SplitAt(k) => match (value::fits(k, x)) {
          true => Some(Clone::clone(x)),
          false => None,
        },
        micro::Primitive::JoinAt(k) => match (match (value::is_constant(&Int::small(0), y)) {
          true => value::fits(k, x),
          false => false,
        }) {
          true => Some(Clone::clone(x)),
          false => None,
        },
        micro::Primitive::Logic(f) => match (f) {
          program::BitOp::And => match (value::is_constant(&Int::small(0), y)) {
            true => Some(Clone::clone(y)),
            false => match (match (value::is_constant(&Int::sub(&Int::pow(&Int::small(2), w), &Int::small(1)), y)) {
              true => true,
              false => value::same(x, y),
            }) {
              true => Some(Clone::clone(x)),
              false => None,
            },
          },
          program::BitOp::Or => match (match (value::is_constant(&Int::small(0), y)) {
            true => true,
            false => value::same(x, y),
          }) {
            true => Some(Clone::clone(x)),
            false => None,
          },
          program::BitOp::Xor => match (value::is_constant(&Int::small(0), y)) {
            true => Some(Clone::clone(x)),
            false => None,
          },
        },
        micro::Primitive::Choose => match (value::is_constant(&Int::small(0), (match q { operate::Request { asked: _, left: _, right: _, third: third } => third }))) {
          true => Some(Clone::clone(y)),
          false => match (match (value::is_constant(&Int::small(1), (match q { operate::Request { asked: _, left: _, right: _, third: third } => third }))) {
            true => true,
            false => value::same(x, y),
          }) {
            true => Some(Clone::clone(x)),
            false => None,
          },
        },
        _ => None,
      }
    }
  }
}

pub fn is_modular(o: &micro::Primitive) -> bool {
  match (o) {
    micro::Primitive::TimesSigned => false,
    micro::Primitive::SplitAt(_) => false,
    micro::Primitive::JoinAt(_) => false,
    micro::Primitive::ShiftSigned(_) => false,
    micro::Primitive::IsNonZero => false,
    _ => true,
  }
}

pub fn moved(b: &value::Base, offset: &Int) -> value::Value {
  value::Value::Pointer(Clone::clone(b), Int::sub(&state::wrap(&Int::add(offset, &Int::pow(&Int::small(2), &Int::small(63)))), &Int::pow(&Int::small(2), &Int::small(63))))
}

pub fn on_numbers(w: &Int, o: &micro::Primitive, x: &value::Number, y: &value::Number, z: &value::Number, b: &value::Builder) -> ((value::Value, value::Value), value::Builder) {
  {
    let bit = operate::deciding_bit(x, &operate::deciding_bit(y, &operate::deciding_bit(z, &program::Atom::Const(Int::small(0)))));
    match (operate::by_bit(&bit, x)) {
      Some(x0) => match (operate::by_bit(&bit, y)) {
        Some(y0) => match (operate::by_bit(&bit, z)) {
          Some(z0) => {
            let set = micro::on_constants(w, o, (match &x0 { (x1, _) => x1 }), (match &y0 { (x1, _) => x1 }), (match &z0 { (x1, _) => x1 }));
            {
              let clear = micro::on_constants(w, o, (match &x0 { (_, y1) => y1 }), (match &y0 { (_, y1) => y1 }), (match &z0 { (_, y1) => y1 }));
              ((value::choice(&bit, (match &set { (x1, _) => x1 }), (match &clear { (x1, _) => x1 })), value::choice(&bit, (match &set { (_, y1) => y1 }), (match &clear { (_, y1) => y1 }))), Clone::clone(b))
            }
          },
          None => match (value::materialize(w, x, b)) {
            (x1, b0) => match (value::materialize(w, y, &b0)) {
              (y1, b1) => match (value::materialize(w, z, &b1)) {
                (z0, b2) => value::emit(w, o, &x1, &y1, &z0, &b2),
              },
            },
          },
        },
        None => match (value::materialize(w, x, b)) {
          (x1, b0) => match (value::materialize(w, y, &b0)) {
            (y0, b1) => match (value::materialize(w, z, &b1)) {
              (z0, b2) => value::emit(w, o, &x1, &y0, &z0, &b2),
            },
          },
        },
      },
      None => match (value::materialize(w, x, b)) {
        (x0, b0) => match (value::materialize(w, y, &b0)) {
          (y0, b1) => match (value::materialize(w, z, &b1)) {
            (z0, b2) => value::emit(w, o, &x0, &y0, &z0, &b2),
          },
        },
      },
    }
  }
}

pub fn operate(w: &Int, o: &micro::Primitive, x: &value::Value, y: &value::Value, z: &value::Value, b: &value::Builder) -> ((value::Value, value::Value), value::Builder) {
  match (Int::ltb(&Int::small(0), w)) {
    true => match (operate::at_width(w, o, x, y, z, b)) {
      (r, b0) => {
        let k = operate::prefix_width(x, &operate::prefix_width(y, w));
        match (match (match (Int::ltb(&k, w)) {
          true => Int::ltb(&Int::small(0), &k),
          false => false,
        }) {
          true => operate::is_modular(o),
          false => false,
        }) {
          true => match (operate::at_width(&k, o, x, y, z, &b0)) {
            (low, b1) => ((value::prefix(&k, (match &low { (x0, _) => x0 }), (match &r { (x0, _) => x0 })), match (&r) {
              (_, y0) => Clone::clone(y0),
            }), b1),
          },
          false => (Clone::clone(&r), b0),
        }
      },
    },
    false => ((value::Value::Unknown(value::Cause::IllFormed, match (b) {
      value::Builder { lines: _, line_count: _, current: current } => Clone::clone(current),
    }), value::Value::Unknown(value::Cause::IllFormed, match (b) {
      value::Builder { lines: _, line_count: _, current: current } => Clone::clone(current),
    })), Clone::clone(b)),
  }
}

pub fn overlay(w: &Int, low: &value::Value, rest: &value::Value, b: &value::Builder) -> (value::Value, value::Builder) {
  match (value::narrow(w, low, b)) {
    (low0, b0) => match (operate::operate(&Int::small(64), &micro::Primitive::SplitAt(Clone::clone(w)), rest, &value::constant(&Int::small(0)), &value::constant(&Int::small(0)), &b0)) {
      (high, b1) => match (operate::operate(&Int::small(64), &micro::Primitive::JoinAt(Clone::clone(w)), &low0, (match &high { (_, y) => y }), &value::constant(&Int::small(0)), &b1)) {
        (all, b2) => (match (match (Int::leb(&Int::small(0), w)) {
          true => Int::leb(w, &Int::small(64)),
          false => false,
        }) {
          true => value::prefix(w, &low0, (match &all { (x, _) => x })),
          false => match (all) {
            (x, _) => x,
          },
        }, b2),
      },
    },
  }
}

pub fn pointer_arithmetic(w: &Int, q: &operate::Request) -> Option<value::Value> {
  match (match (Int::eqb(w, &Int::small(64))) {
    true => value::is_constant(&Int::small(0), (match q { operate::Request { asked: _, left: _, right: _, third: third } => third })),
    false => false,
  }) {
    true => match ((match q { operate::Request { asked: asked, left: _, right: _, third: _ } => asked })) {
      micro::Primitive::Plus => match (value::whole((match q { operate::Request { asked: _, left: left, right: _, third: _ } => left }))) {
        value::Value::Pointer(b, o) => match (value::whole((match q { operate::Request { asked: _, left: _, right: right, third: _ } => right }))) {
          value::Value::Known(n) => match (n) {
            value::Number::Constant(c) => Some(operate::moved(&b, &Int::add(&o, &c))),
            _ => None,
          },
          _ => None,
        },
        _ => None,
      },
      micro::Primitive::Minus => match (value::whole((match q { operate::Request { asked: _, left: left, right: _, third: _ } => left }))) {
        value::Value::Pointer(b, o) => match (value::whole((match q { operate::Request { asked: _, left: _, right: right, third: _ } => right }))) {
          value::Value::Known(n) => match (n) {
            value::Number::Constant(c) => Some(operate::moved(&b, &Int::sub(&o, &c))),
            _ => None,
          },
          value::Value::Pointer(b__, o__) => match (value::base_eqb(&b, &b__)) {
            true => Some(value::constant(&state::wrap(&Int::sub(&o, &o__)))),
            false => None,
          },
          _ => None,
        },
        _ => None,
      },
      _ => None,
    },
    false => None,
  }
}

pub fn prefix_width(v: &value::Value, w: &Int) -> Int {
  match (v) {
    value::Value::Prefix(k, _, _) => Int::min(k, w),
    _ => Clone::clone(w),
  }
}

pub fn remember(w: &Int, q: &operate::Request, r: &(value::Value, value::Value)) -> (value::Value, value::Value) {
  {
    let made = {
      let q = Clone::clone(q);
      let r = Clone::clone(r);
      Fun::new(move |how| match ((match &r { (x, _) => x })) {
        value::Value::Known(n) => match (n) {
          value::Number::Word(_, _) => (value::Value::Made(Clone::clone(how), Rc::new(match (&q) {
            operate::Request { asked: _, left: left, right: _, third: _ } => Clone::clone(left),
          }), Rc::new(match (&q) {
            operate::Request { asked: _, left: _, right: right, third: _ } => Clone::clone(right),
          }), Rc::new(match (&r) {
            (x, _) => Clone::clone(x),
          })), match (&r) {
            (_, y) => Clone::clone(y),
          }),
          _ => Clone::clone(&r),
        },
        _ => Clone::clone(&r),
      })
    };
    match ((match q { operate::Request { asked: asked, left: _, right: _, third: _ } => asked })) {
      micro::Primitive::SplitAt(k) => (match ((match q { operate::Request { asked: _, left: left, right: _, third: _ } => left })) {
        value::Value::Made(how, low, _, _) => match (how) {
          value::Recipe::Joined(j) => match (Int::eqb(k, j)) {
            true => Clone::clone(&**low),
            false => match (r) {
              (x, _) => Clone::clone(x),
            },
          },
          _ => match (r) {
            (x, _) => Clone::clone(x),
          },
        },
        _ => match (r) {
          (x, _) => Clone::clone(x),
        },
      }, match (operate::above(k, (match q { operate::Request { asked: _, left: left, right: _, third: _ } => left }))) {
        Some(high) => high,
        None => match (r) {
          (_, y) => Clone::clone(y),
        },
      }),
      micro::Primitive::JoinAt(k) => match (match (match (match (Int::leb(&Int::small(0), k)) {
        true => Int::leb(k, w),
        false => false,
      }) {
        true => value::fits(k, (match q { operate::Request { asked: _, left: left, right: _, third: _ } => left })),
        false => false,
      }) {
        true => value::fits(&Int::sub(w, k), (match q { operate::Request { asked: _, left: _, right: right, third: _ } => right })),
        false => false,
      }) {
        true => Fun::call(&made, &value::Recipe::Joined(Clone::clone(k))),
        false => Clone::clone(r),
      },
      micro::Primitive::Logic(f) => match (f) {
        program::BitOp::Xor => Fun::call(&made, &value::Recipe::Xored),
        _ => Clone::clone(r),
      },
      micro::Primitive::Choose => match ((match q { operate::Request { asked: _, left: _, right: _, third: third } => third })) {
        value::Value::Known(n) => match (n) {
          value::Number::Choice(bit, x, y) => match (match (Int::eqb(x, &Int::small(1))) {
            true => Int::eqb(y, &Int::small(0)),
            false => false,
          }) {
            true => Fun::call(&made, &value::Recipe::Selected(Clone::clone(bit))),
            false => Clone::clone(r),
          },
          _ => Clone::clone(r),
        },
        _ => Clone::clone(r),
      },
      _ => Clone::clone(r),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
  pub asked: micro::Primitive,
  pub left: value::Value,
  pub right: value::Value,
  pub third: value::Value,
}
impl Term for Request {
  fn write(&self, out: &mut String) {
    match *self {
      operate::Request { asked: ref x0, left: ref x1, right: ref x2, third: ref x3 } => write_application(out, "@Limbsmith.Lift.Operate.Request", &[x0, x1, x2, x3]),
    }
  }
}

pub fn restate(w: &Int, q: &operate::Request) -> operate::Request {
  match ((match q { operate::Request { asked: asked, left: _, right: _, third: _ } => asked })) {
    micro::Primitive::Minus => match (value::same((match q { operate::Request { asked: _, left: left, right: _, third: _ } => left }), (match q { operate::Request { asked: _, left: _, right: right, third: _ } => right }))) {
      true => operate::Request { asked: match (q) {
          operate::Request { asked: asked, left: _, right: _, third: _ } => Clone::clone(asked),
        }, left: value::constant(&Int::small(0)), right: value::constant(&Int::small(0)), third: match (q) {
          operate::Request { asked: _, left: _, right: _, third: third } => Clone::clone(third),
        } },
      false => Clone::clone(q),
    },
    micro::Primitive::Logic(f) => match (f) {
      program::BitOp::And => match ((match q { operate::Request { asked: _, left: _, right: right, third: _ } => right })) {
        value::Value::Known(n) => match (n) {
          value::Number::Constant(c) => match ((match q { operate::Request { asked: _, left: left, right: _, third: _ } => left })) {
            value::Value::Prefix(k, low, _) => match (match (Int::leb(&Int::small(0), k)) {
              true => Int::ltb(c, &Int::pow(&Int::small(2), k)),
              false => false,
            }) {
              true => operate::Request { asked: micro::Primitive::Logic(program::BitOp::And), left: Clone::clone(&**low), right: match (q) {
                  operate::Request { asked: _, left: _, right: right, third: _ } => Clone::clone(right),
                }, third: match (q) {
                  operate::Request { asked: _, left: _, right: _, third: third } => Clone::clone(third),
                } },
              false => Clone::clone(q),
            },
            _ => Clone::clone(q),
          },
          value::Number::Word(_, _) => Clone::clone(q),
          value::Number::Choice(bit, x, y) => match (match (Int::eqb(x, &Int::sub(&Int::pow(&Int::small(2), w), &Int::small(1)))) {
            true => Int::eqb(y, &Int::small(0)),
            false => false,
          }) {
            true => operate::Request { asked: micro::Primitive::Choose, left: match (q) {
                operate::Request { asked: _, left: left, right: _, third: _ } => Clone::clone(left),
              }, right: value::constant(&Int::small(0)), third: operate::set_if(bit) },
            false => match (match (Int::eqb(x, &Int::small(0))) {
              true => Int::eqb(y, &Int::sub(&Int::pow(&Int::small(2), w), &Int::small(1))),
              false => false,
            }) {
              true => operate::Request { asked: micro::Primitive::Choose, left: value::constant(&Int::small(0)), right: match (q) {
                  operate::Request { asked: _, left: left, right: _, third: _ } => Clone::clone(left),
                }, third: operate::set_if(bit) },
              false => Clone::clone(q),
            },
          },
        },
        _ => Clone::clone(q),
      },
      program::BitOp::Or => Clone::clone(q),
      program::BitOp::Xor => match (value::same((match q { operate::Request { asked: _, left: left, right: _, third: _ } => left }), (match q { operate::Request { asked: _, left: _, right: right, third: _ } => right }))) {
        true => operate::Request { asked: match (q) {
            operate::Request { asked: asked, left: _, right: _, third: _ } => Clone::clone(asked),
          }, left: value::constant(&Int::small(0)), right: value::constant(&Int::small(0)), third: match (q) {
            operate::Request { asked: _, left: _, right: _, third: third } => Clone::clone(third),
          } },
        false => Clone::clone(q),
      },
    },
    micro::Primitive::Choose => match ((match q { operate::Request { asked: _, left: _, right: _, third: third } => third })) {
      value::Value::Known(n) => match (n) {
        value::Number::Choice(bit, x, y) => match (match (Int::eqb(x, &Int::small(0))) {
          true => Int::eqb(y, &Int::small(1)),
          false => false,
        }) {
          true => operate::Request { asked: micro::Primitive::Choose, left: match (q) {
              operate::Request { asked: _, left: _, right: right, third: _ } => Clone::clone(right),
            }, right: match (q) {
              operate::Request { asked: _, left: left, right: _, third: _ } => Clone::clone(left),
            }, third: operate::set_if(bit) },
          false => Clone::clone(q),
        },
        _ => Clone::clone(q),
      },
      _ => Clone::clone(q),
    },
    _ => Clone::clone(q),
  }
}

pub fn selector(v: &value::Value) -> Option<program::Atom> {
  match (v) {
    value::Value::Made(how, _, _, _) => match (how) {
      value::Recipe::Selected(bit) => Some(Clone::clone(bit)),
      _ => None,
    },
    _ => None,
  }
}

pub fn set_if(bit: &program::Atom) -> value::Value {
  value::Value::Known(value::Number::Choice(Clone::clone(bit), Int::small(1), Int::small(0)))
}

pub fn shortcut(w: &Int, f: &program::BitOp, x: &value::Value, y: &value::Value) -> Option<value::Value> {
  match (match (value::fits(w, x)) {
    true => value::fits(w, y),
    false => false,
  }) {
    true => match (operate::identity(w, &operate::commute(&operate::Request { asked: micro::Primitive::Logic(Clone::clone(f)), left: Clone::clone(x), right: Clone::clone(y), third: value::constant(&Int::small(0)) }))) {
      Some(v) => Some(v),
      None => match (f) {
        program::BitOp::Xor => match (operate::uncrossed(x, y)) {
          Some(v) => Some(v),
          None => operate::uncrossed(y, x),
        },
        _ => None,
      },
    },
    false => None,
  }
}

pub fn simplicity(v: &value::Value) -> Int {
  match (v) {
    value::Value::Known(n) => match (n) {
      value::Number::Constant(_) => Int::small(2),
      value::Number::Word(_, _) => Int::small(0),
      value::Number::Choice(_, _, _) => Int::small(1),
    },
    _ => Int::small(0),
  }
}

pub fn through_select(w: &Int, q: &operate::Request) -> operate::Request {
  match ((match q { operate::Request { asked: asked, left: _, right: _, third: _ } => asked })) {
    micro::Primitive::Logic(f) => match (match (operate::selector((match q { operate::Request { asked: _, left: _, right: right, third: _ } => right }))) {
      Some(bit) => Some(bit),
      None => operate::selector((match q { operate::Request { asked: _, left: left, right: _, third: _ } => left })),
    }) {
      Some(bit) => match (operate::shortcut(w, f, &operate::branch(&bit, &true, (match q { operate::Request { asked: _, left: left, right: _, third: _ } => left })), &operate::branch(&bit, &true, (match q { operate::Request { asked: _, left: _, right: right, third: _ } => right })))) {
        Some(a) => match (operate::shortcut(w, f, &operate::branch(&bit, &false, (match q { operate::Request { asked: _, left: left, right: _, third: _ } => left })), &operate::branch(&bit, &false, (match q { operate::Request { asked: _, left: _, right: right, third: _ } => right })))) {
          Some(b) => operate::Request { asked: micro::Primitive::Choose, left: a, right: b, third: operate::set_if(&bit) },
          None => Clone::clone(q),
        },
        None => Clone::clone(q),
      },
      None => Clone::clone(q),
    },
    _ => Clone::clone(q),
  }
}

pub fn uncrossed(x: &value::Value, y: &value::Value) -> Option<value::Value> {
  match (y) {
    value::Value::Made(how, a, b, _) => match (how) {
      value::Recipe::Xored => match (value::same(x, &**a)) {
        true => Some(Clone::clone(&**b)),
        false => match (value::same(x, &**b)) {
          true => Some(Clone::clone(&**a)),
          false => None,
        },
      },
      _ => None,
    },
    _ => None,
  }
}
