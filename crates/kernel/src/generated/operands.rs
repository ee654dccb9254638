//! Extracted from `Limbsmith.Machine.Operands`. Do not edit.

use crate::prelude::*;

pub fn address_term(a: &instruction::Address) -> micro::Expression {
  {
    let d = (match a { instruction::Address { anchor_of: _, index_of: _, displacement: displacement } => displacement });
    {
      let offset = {
        let d = Clone::clone(d);
        Fun::new(move |x| match (Int::eqb(&d, &Int::small(0))) {
          true => Clone::clone(x),
          false => operands::plus(&Int::small(64), x, &micro::Expression::Lit(Clone::clone(&d))),
        })
      };
      {
        let indexed = {
          let a = Clone::clone(a);
          Fun::new(move |x| match ((match &a { instruction::Address { anchor_of: _, index_of: index_of, displacement: _ } => index_of })) {
            Some(p) => match (p) {
              (r, n) => operands::plus(&Int::small(64), x, &operands::shl(&Int::small(64), n, &micro::Expression::Reg(Clone::clone(r)))),
            },
            None => Clone::clone(x),
          })
        };
        match ((match a { instruction::Address { anchor_of: anchor_of, index_of: _, displacement: _ } => anchor_of })) {
          instruction::Anchor::NoBase => Fun::call(&offset, &Fun::call(&indexed, &operands::zero())),
          instruction::Anchor::BaseRegister(r) => Fun::call(&offset, &Fun::call(&indexed, &micro::Expression::Reg(Clone::clone(r)))),
          instruction::Anchor::InCode => Fun::call(&indexed, &micro::Expression::CodeAt(Clone::clone(d))),
          instruction::Anchor::InData(segment) => Fun::call(&indexed, &micro::Expression::DataAt(Clone::clone(segment), Clone::clone(d))),
        }
      }
    }
  }
}

pub fn bit(n: &Int, x: &micro::Expression) -> micro::Expression {
  operands::shr(&Int::add(n, &Int::small(1)), n, x)
}

pub fn complement(w: &Int, x: &micro::Expression) -> micro::Expression {
  operands::logic(&program::BitOp::Xor, w, x, &micro::Expression::Lit(Int::sub(&Int::pow(&Int::small(2), w), &Int::small(1))))
}

pub fn condition_term(c: &instruction::Condition) -> micro::Expression {
  match (c) {
    instruction::Condition::IfOverflow => operands::flag_term(&state::Flag::OF),
    instruction::Condition::IfBelow => operands::flag_term(&state::Flag::CF),
    instruction::Condition::IfZero => operands::flag_term(&state::Flag::ZF),
    instruction::Condition::IfBelowOrEqual => operands::logic(&program::BitOp::Or, &Int::small(1), &operands::flag_term(&state::Flag::CF), &operands::flag_term(&state::Flag::ZF)),
    instruction::Condition::IfSign => operands::flag_term(&state::Flag::SF),
    instruction::Condition::IfParity => operands::flag_term(&state::Flag::PF),
    instruction::Condition::IfLess => operands::logic(&program::BitOp::Xor, &Int::small(1), &operands::flag_term(&state::Flag::SF), &operands::flag_term(&state::Flag::OF)),
    instruction::Condition::IfLessOrEqual => operands::logic(&program::BitOp::Or, &Int::small(1), &operands::flag_term(&state::Flag::ZF), &operands::logic(&program::BitOp::Xor, &Int::small(1), &operands::flag_term(&state::Flag::SF), &operands::flag_term(&state::Flag::OF))),
    instruction::Condition::IfNot(c0) => operands::complement(&Int::small(1), &operands::condition_term(&**c0)),
  }
}

pub fn difference_overflows(w: &Int, a: &micro::Expression, b: &micro::Expression, r: &micro::Expression) -> micro::Expression {
  operands::logic(&program::BitOp::And, &Int::small(1), &operands::logic(&program::BitOp::Xor, &Int::small(1), &operands::sign(w, a), &operands::sign(w, r)), &operands::logic(&program::BitOp::Xor, &Int::small(1), &operands::sign(w, a), &operands::sign(w, b)))
}

pub fn flag_term(f: &state::Flag) -> micro::Expression {
  micro::Expression::Temp(operands::tflag(f))
}

pub fn flags_read(c: &instruction::Condition) -> List<state::Flag> {
  let mut c = c;
  loop {
    let __next = match (c) {
      instruction::Condition::IfOverflow => return List::cons(state::Flag::OF, List::new()),
      instruction::Condition::IfBelow => return List::cons(state::Flag::CF, List::new()),
      instruction::Condition::IfZero => return List::cons(state::Flag::ZF, List::new()),
      instruction::Condition::IfBelowOrEqual => return List::cons(state::Flag::CF, List::cons(state::Flag::ZF, List::new())),
      instruction::Condition::IfSign => return List::cons(state::Flag::SF, List::new()),
      instruction::Condition::IfParity => return List::cons(state::Flag::PF, List::new()),
      instruction::Condition::IfLess => return List::cons(state::Flag::SF, List::cons(state::Flag::OF, List::new())),
      instruction::Condition::IfLessOrEqual => return List::cons(state::Flag::ZF, List::cons(state::Flag::SF, List::cons(state::Flag::OF, List::new()))),
      instruction::Condition::IfNot(c0) => (&**c0, ),
    };
    (c, ) = __next;
  }
}

pub fn funnel(w: &Int, n: &Int, high: &micro::Expression, low: &micro::Expression) -> micro::Expression {
  match (Int::eqb(n, &Int::small(0))) {
    true => Clone::clone(low),
    false => match (Int::eqb(n, w)) {
      true => Clone::clone(high),
      false => operands::join(w, &Int::sub(w, n), &operands::shr(w, n, low), high),
    },
  }
}

pub fn is_zero(w: &Int, x: &micro::Expression) -> micro::Expression {
  operands::complement(&Int::small(1), &operands::non_zero(w, x))
}

pub fn join(w: &Int, k: &Int, low: &micro::Expression, high: &micro::Expression) -> micro::Expression {
  micro::Expression::First(Clone::clone(w), micro::Primitive::JoinAt(Clone::clone(k)), Rc::new(Clone::clone(low)), Rc::new(Clone::clone(high)), Rc::new(operands::zero()))
}

pub fn logic(f: &program::BitOp, w: &Int, x: &micro::Expression, y: &micro::Expression) -> micro::Expression {
  micro::Expression::First(Clone::clone(w), micro::Primitive::Logic(Clone::clone(f)), Rc::new(Clone::clone(x)), Rc::new(Clone::clone(y)), Rc::new(operands::zero()))
}

pub fn low_bits(n: &Int, x: &micro::Expression) -> micro::Expression {
  match (Int::eqb(n, &Int::small(0))) {
    true => operands::zero(),
    false => micro::Expression::Truncate(Clone::clone(n), Rc::new(Clone::clone(x))),
  }
}

pub fn minus(w: &Int, x: &micro::Expression, y: &micro::Expression) -> micro::Expression {
  micro::Expression::First(Clone::clone(w), micro::Primitive::Minus, Rc::new(Clone::clone(x)), Rc::new(Clone::clone(y)), Rc::new(operands::zero()))
}

pub fn non_zero(w: &Int, x: &micro::Expression) -> micro::Expression {
  micro::Expression::First(Clone::clone(w), micro::Primitive::IsNonZero, Rc::new(Clone::clone(x)), Rc::new(operands::zero()), Rc::new(operands::zero()))
}

pub fn one() -> micro::Expression {
  thread_local!(static VALUE: micro::Expression = micro::Expression::Lit(Int::small(1)));
  VALUE.with(Clone::clone)
}

pub fn parity(x: &micro::Expression) -> micro::Expression {
  {
    let nibble = operands::logic(&program::BitOp::Xor, &Int::small(4), x, &operands::shr(&Int::small(8), &Int::small(4), x));
    {
      let pair = operands::logic(&program::BitOp::Xor, &Int::small(2), &nibble, &operands::shr(&Int::small(4), &Int::small(2), &nibble));
      operands::complement(&Int::small(1), &operands::logic(&program::BitOp::Xor, &Int::small(1), &pair, &operands::shr(&Int::small(2), &Int::small(1), &pair)))
    }
  }
}

pub fn plus(w: &Int, x: &micro::Expression, y: &micro::Expression) -> micro::Expression {
  micro::Expression::First(Clone::clone(w), micro::Primitive::Plus, Rc::new(Clone::clone(x)), Rc::new(Clone::clone(y)), Rc::new(operands::zero()))
}

pub fn read(w: &Int, t: &Int, o: &instruction::Operand) -> micro::Micro {
  match (o) {
    instruction::Operand::Gpr(r) => micro::Micro::Assign(Clone::clone(t), micro::Expression::Truncate(Clone::clone(w), Rc::new(micro::Expression::Reg(Clone::clone(r))))),
    instruction::Operand::HighByte(r) => micro::Micro::Assign(Clone::clone(t), operands::shr(&Int::small(16), &Int::small(8), &micro::Expression::Reg(Clone::clone(r)))),
    instruction::Operand::Immediate(c) => micro::Micro::Assign(Clone::clone(t), micro::Expression::Lit(Int::modulo(c, &Int::pow(&Int::small(2), w)))),
    instruction::Operand::Memory(a) => micro::Micro::Load(Clone::clone(t), Int::div(w, &Int::small(8)), operands::address_term(a)),
  }
}

pub fn read_flags(c: &instruction::Condition) -> List<micro::Micro> {
  list::map(&{
    Fun::new(move |f| micro::Micro::GetFlag(operands::tflag(f), Clone::clone(f)))
  }, &operands::flags_read(c))
}

pub fn result_flags(w: &Int, r: &micro::Expression) -> List<micro::Micro> {
  List::cons(micro::Micro::SetFlag(state::Flag::ZF, operands::is_zero(w, r)), List::cons(micro::Micro::SetFlag(state::Flag::SF, operands::sign(w, r)), List::cons(micro::Micro::SetFlag(state::Flag::PF, operands::parity(r)), List::new())))
}

pub fn same_register(a: &instruction::Operand, b: &instruction::Operand) -> bool {
  match (a) {
    instruction::Operand::Gpr(r) => match (b) {
      instruction::Operand::Gpr(r__) => Int::eqb(r, r__),
      _ => false,
    },
    _ => false,
  }
}

pub fn sar(w: &Int, n: &Int, x: &micro::Expression) -> micro::Expression {
  match (Int::eqb(n, &Int::small(0))) {
    true => micro::Expression::Truncate(Clone::clone(w), Rc::new(Clone::clone(x))),
    false => match (Int::ltb(n, &Int::sub(w, &Int::small(1)))) {
      true => micro::Expression::First(Clone::clone(w), micro::Primitive::ShiftSigned(Clone::clone(n)), Rc::new(Clone::clone(x)), Rc::new(operands::zero()), Rc::new(operands::zero())),
      false => operands::minus(w, &operands::zero(), &operands::sign(w, x)),
    },
  }
}

pub fn shl(w: &Int, n: &Int, x: &micro::Expression) -> micro::Expression {
  match (Int::eqb(n, &Int::small(0))) {
    true => micro::Expression::Truncate(Clone::clone(w), Rc::new(Clone::clone(x))),
    false => match (Int::ltb(n, w)) {
      true => micro::Expression::First(Clone::clone(w), micro::Primitive::ShiftLeft(Clone::clone(n)), Rc::new(Clone::clone(x)), Rc::new(operands::zero()), Rc::new(operands::zero())),
      false => operands::zero(),
    },
  }
}

pub fn shr(w: &Int, n: &Int, x: &micro::Expression) -> micro::Expression {
  match (Int::eqb(n, &Int::small(0))) {
    true => micro::Expression::Truncate(Clone::clone(w), Rc::new(Clone::clone(x))),
    false => match (Int::ltb(n, w)) {
      true => micro::Expression::Second(Clone::clone(w), micro::Primitive::SplitAt(Clone::clone(n)), Rc::new(Clone::clone(x)), Rc::new(operands::zero()), Rc::new(operands::zero())),
      false => operands::zero(),
    },
  }
}

pub fn sign(w: &Int, x: &micro::Expression) -> micro::Expression {
  operands::bit(&Int::sub(w, &Int::small(1)), x)
}

pub fn sum_overflows(w: &Int, a: &micro::Expression, b: &micro::Expression, r: &micro::Expression) -> micro::Expression {
  operands::logic(&program::BitOp::And, &Int::small(1), &operands::logic(&program::BitOp::Xor, &Int::small(1), &operands::sign(w, a), &operands::sign(w, r)), &operands::logic(&program::BitOp::Xor, &Int::small(1), &operands::sign(w, b), &operands::sign(w, r)))
}

pub fn ta() -> Int {
  Int::small(0)
}

pub fn tb() -> Int {
  Int::small(1)
}

pub fn tc() -> Int {
  Int::small(2)
}

pub fn tflag(f: &state::Flag) -> Int {
  Int::add(&Int::small(5), &state::flag_index(f))
}

pub fn thigh() -> Int {
  Int::small(4)
}

pub fn tlow() -> Int {
  Int::small(3)
}

pub fn write(w: &Int, o: &instruction::Operand, x: &micro::Expression) -> micro::Micro {
  match (o) {
    instruction::Operand::Gpr(r) => micro::Micro::Put(Clone::clone(r), match (Int::eqb(w, &Int::small(64))) {
      true => Clone::clone(x),
      false => match (Int::eqb(w, &Int::small(32))) {
        true => micro::Expression::Truncate(Int::small(32), Rc::new(Clone::clone(x))),
        false => micro::Expression::Merge(Clone::clone(w), Rc::new(Clone::clone(x)), Rc::new(micro::Expression::Reg(Clone::clone(r)))),
      },
    }),
    instruction::Operand::HighByte(r) => micro::Micro::Put(Clone::clone(r), micro::Expression::Merge(Int::small(16), Rc::new(operands::join(&Int::small(16), &Int::small(8), &micro::Expression::Reg(Clone::clone(r)), x)), Rc::new(micro::Expression::Reg(Clone::clone(r))))),
    instruction::Operand::Immediate(_) => micro::Micro::Fault,
    instruction::Operand::Memory(a) => micro::Micro::Store(Int::div(w, &Int::small(8)), operands::address_term(a), Clone::clone(x)),
  }
}

pub fn zero() -> micro::Expression {
  thread_local!(static VALUE: micro::Expression = micro::Expression::Lit(Int::small(0)));
  VALUE.with(Clone::clone)
}
