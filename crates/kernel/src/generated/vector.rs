//! Extracted from `Limbsmith.Machine.Vector`. Do not edit.

use crate::prelude::*;

pub fn alignment_check(lanes: &Int, o: &instruction::VectorOperand) -> List<micro::Micro> {
  match (o) {
    instruction::VectorOperand::Aligned(a) => List::cons(micro::Micro::RequireAligned(Int::mul(&Int::small(8), lanes), operands::address_term(a)), List::new()),
    _ => List::new(),
  }
}

pub fn broadcast_meaning(e: &instruction::Encoding, dst: &Int, src: &instruction::VectorOperand) -> List<micro::Micro> {
  datatypes::app(&vector::read_lanes(&Int::small(1), &Int::small(0), src), &vector::write_lanes(e, &instruction::VectorOperand::Ymm(Clone::clone(dst)), &{
    Fun::new(move |_| vector::source(&Int::small(0)))
  }))
}

pub fn by_dword(f: &Fun<micro::Expression, Fun<micro::Expression, micro::Expression>>, i: &Int) -> micro::Expression {
  operands::join(&Int::small(64), &Int::small(32), &Fun::call(&Fun::call(f, &vector::dword(&Int::mul(&Int::small(2), i))), &vector::dword(&Int::add(&Int::small(8), &Int::mul(&Int::small(2), i)))), &Fun::call(&Fun::call(f, &vector::dword(&Int::add(&Int::mul(&Int::small(2), i), &Int::small(1)))), &vector::dword(&Int::add(&Int::small(9), &Int::mul(&Int::small(2), i)))))
}

pub fn cancels_lanes(o: &instruction::Packed, a: &Int, b: &instruction::VectorOperand) -> bool {
  match (o) {
    instruction::Packed::PXOR => match (b) {
      instruction::VectorOperand::Ymm(v) => Int::eqb(a, v),
      _ => false,
    },
    instruction::Packed::PANDN => match (b) {
      instruction::VectorOperand::Ymm(v) => Int::eqb(a, v),
      _ => false,
    },
    instruction::Packed::PSUBQ => match (b) {
      instruction::VectorOperand::Ymm(v) => Int::eqb(a, v),
      _ => false,
    },
    instruction::Packed::PSUBD => match (b) {
      instruction::VectorOperand::Ymm(v) => Int::eqb(a, v),
      _ => false,
    },
    instruction::Packed::PCMPEQD => match (b) {
      instruction::VectorOperand::Ymm(v) => Int::eqb(a, v),
      _ => false,
    },
    instruction::Packed::PCMPEQQ => match (b) {
      instruction::VectorOperand::Ymm(v) => Int::eqb(a, v),
      _ => false,
    },
    _ => false,
  }
}

pub fn clear_upper(v: &Int) -> List<micro::Micro> {
  List::cons(micro::Micro::Put(instruction::lane(v, &Int::small(2)), operands::zero()), List::cons(micro::Micro::Put(instruction::lane(v, &Int::small(3)), operands::zero()), List::new()))
}

pub fn deposit(w: &Int, start: &Int, bits: &micro::Expression, x: &micro::Expression) -> micro::Expression {
  {
    let upper = match (Int::eqb(&Int::add(start, w), &Int::small(64))) {
      true => Clone::clone(bits),
      false => operands::join(&Int::small(64), w, bits, &operands::shr(&Int::small(64), &Int::add(start, w), x)),
    };
    match (Int::eqb(start, &Int::small(0))) {
      true => upper,
      false => operands::join(&Int::small(64), start, x, &upper),
    }
  }
}

pub fn dword(j: &Int) -> micro::Expression {
  match (Int::eqb(&Int::modulo(j, &Int::small(2)), &Int::small(0))) {
    true => micro::Expression::Truncate(Int::small(32), Rc::new(vector::source(&Int::div(j, &Int::small(2))))),
    false => operands::shr(&Int::small(64), &Int::small(32), &vector::source(&Int::div(j, &Int::small(2)))),
  }
}

pub fn dwords(low: &Int, high: &Int) -> micro::Expression {
  match (match (Int::eqb(&Int::modulo(low, &Int::small(2)), &Int::small(0))) {
    true => Int::eqb(high, &Int::add(low, &Int::small(1))),
    false => false,
  }) {
    true => vector::source(&Int::div(low, &Int::small(2))),
    false => operands::join(&Int::small(64), &Int::small(32), &vector::dword(low), &vector::dword(high)),
  }
}

pub fn equal_mask(w: &Int, x: &micro::Expression, y: &micro::Expression) -> micro::Expression {
  operands::minus(w, &operands::zero(), &operands::is_zero(w, &operands::logic(&program::BitOp::Xor, w, x, y)))
}

pub fn extract128_meaning(dst: &instruction::VectorOperand, src: &Int, half: &Int) -> List<micro::Micro> {
  datatypes::app(&vector::read_lanes(&Int::small(4), &Int::small(0), &instruction::VectorOperand::Ymm(Clone::clone(src))), &vector::write_lanes(&instruction::Encoding::Vex128, dst, &{
    let half = Clone::clone(half);
    Fun::new(move |i| vector::source(&Int::add(&Int::mul(&Int::small(2), &Int::modulo(&half, &Int::small(2))), i)))
  }))
}

pub fn field(imm: &Int, width: &Int, j: &Int) -> Int {
  Int::modulo(&Int::div(imm, &Int::pow(&Int::small(2), &Int::mul(width, j))), &Int::pow(&Int::small(2), width))
}

pub fn insert128_meaning(dst: &Int, a: &Int, b: &instruction::VectorOperand, half: &Int) -> List<micro::Micro> {
  datatypes::app(&vector::read_lanes(&Int::small(4), &Int::small(0), &instruction::VectorOperand::Ymm(Clone::clone(a))), &datatypes::app(&vector::read_lanes(&Int::small(2), &Int::mul(&Int::small(2), &Int::modulo(half, &Int::small(2))), b), &vector::write_lanes(&instruction::Encoding::Vex256, &instruction::VectorOperand::Ymm(Clone::clone(dst)), &{
    Fun::new(move |__0| vector::source(__0))
  })))
}

pub fn lane_address(a: &instruction::Address, i: &Int) -> micro::Expression {
  operands::plus(&Int::small(64), &operands::address_term(a), &micro::Expression::Lit(Int::mul(&Int::small(8), i)))
}

pub fn lane_count(e: &instruction::Encoding) -> Int {
  match (e) {
    instruction::Encoding::Vex256 => Int::small(4),
    _ => Int::small(2),
  }
}

pub fn movd_meaning(e: &instruction::Encoding, w: &Int, dst: &Int, src: &instruction::Operand) -> List<micro::Micro> {
  List::cons(operands::read(w, &operands::ta(), src), vector::write_lanes(e, &instruction::VectorOperand::Ymm(Clone::clone(dst)), &{
    Fun::new(move |i| match (Int::eqb(i, &Int::small(0))) {
      true => micro::Expression::Temp(operands::ta()),
      false => operands::zero(),
    })
  }))
}

pub fn movdq_meaning(e: &instruction::Encoding, dst: &instruction::VectorOperand, src: &instruction::VectorOperand) -> List<micro::Micro> {
  datatypes::app(&vector::read_lanes(&vector::lane_count(e), &Int::small(0), src), &vector::write_lanes(e, dst, &{
    Fun::new(move |__0| vector::source(__0))
  }))
}

pub fn packed_lane(o: &instruction::Packed, i: &Int) -> micro::Expression {
  {
    let a = vector::source(i);
    {
      let b = vector::source(&Int::add(&Int::small(4), i));
      {
        let j = Int::modulo(i, &Int::small(2));
        {
          let h = Int::sub(i, &j);
          {
            let shuffled = {
              let j = Clone::clone(&j);
              Fun::new(move |first| {
                let first = Clone::clone(first);
                let j = Clone::clone(&j);
                Fun::new(move |imm| vector::dwords(&Int::add(&first, &vector::field(imm, &Int::small(2), &Int::mul(&Int::small(2), &j))), &Int::add(&first, &vector::field(imm, &Int::small(2), &Int::add(&Int::mul(&Int::small(2), &j), &Int::small(1))))))
              })
            };
            match (o) {
              instruction::Packed::PXOR => operands::logic(&program::BitOp::Xor, &Int::small(64), &a, &b),
              instruction::Packed::PAND => operands::logic(&program::BitOp::And, &Int::small(64), &a, &b),
              instruction::Packed::PANDN => operands::logic(&program::BitOp::And, &Int::small(64), &operands::complement(&Int::small(64), &a), &b),
              instruction::Packed::POR => operands::logic(&program::BitOp::Or, &Int::small(64), &a, &b),
              instruction::Packed::PADDQ => operands::plus(&Int::small(64), &a, &b),
              instruction::Packed::PSUBQ => operands::minus(&Int::small(64), &a, &b),
              instruction::Packed::PMULUDQ => micro::Expression::First(Int::small(64), micro::Primitive::Times, Rc::new(micro::Expression::Truncate(Int::small(32), Rc::new(a))), Rc::new(micro::Expression::Truncate(Int::small(32), Rc::new(b))), Rc::new(operands::zero())),
              instruction::Packed::PADDD => vector::by_dword(&{
                Fun::new(move |x| {
                  let x = Clone::clone(x);
                  Fun::new(move |y| operands::plus(&Int::small(32), &x, y))
                })
              }, i),
              instruction::Packed::PSUBD => vector::by_dword(&{
                Fun::new(move |x| {
                  let x = Clone::clone(x);
                  Fun::new(move |y| operands::minus(&Int::small(32), &x, y))
                })
              }, i),
              instruction::Packed::PCMPEQD => vector::by_dword(&{
                Fun::new(move |x| {
                  let x = Clone::clone(x);
                  Fun::new(move |y| vector::equal_mask(&Int::small(32), &x, y))
                })
              }, i),
              instruction::Packed::PCMPEQQ => vector::equal_mask(&Int::small(64), &a, &b),
              instruction::Packed::PUNPCKLQDQ => vector::source(&Int::add(&Int::mul(&Int::small(4), &j), &h)),
              instruction::Packed::PUNPCKHQDQ => vector::source(&Int::add(&Int::add(&Int::mul(&Int::small(4), &j), &h), &Int::small(1))),
              instruction::Packed::PUNPCKLDQ => vector::dwords(&Int::add(&Int::mul(&Int::small(2), &h), &j), &Int::add(&Int::add(&Int::small(8), &Int::mul(&Int::small(2), &h)), &j)),
              instruction::Packed::PUNPCKHDQ => vector::dwords(&Int::add(&Int::add(&Int::mul(&Int::small(2), &h), &Int::small(2)), &j), &Int::add(&Int::add(&Int::small(10), &Int::mul(&Int::small(2), &h)), &j)),
              instruction::Packed::MOVHLPS => match (Int::eqb(&j, &Int::small(0))) {
                true => vector::source(&Int::small(5)),
                false => a,
              },
              instruction::Packed::MOVSD => match (Int::eqb(&j, &Int::small(0))) {
                true => b,
                false => a,
              },
              instruction::Packed::MOVQ => match (Int::eqb(&j, &Int::small(0))) {
                true => b,
                false => operands::zero(),
              },
              instruction::Packed::SHUFPD(imm) => vector::source(&Int::add(&Int::add(&Int::mul(&Int::small(4), &j), &h), &vector::field(imm, &Int::small(1), i))),
              instruction::Packed::SHUFPS(imm) => Fun::call(&Fun::call(&shuffled, &Int::add(&Int::mul(&Int::small(8), &j), &Int::mul(&Int::small(2), &h))), imm),
              instruction::Packed::PSHUFD(imm) => Fun::call(&Fun::call(&shuffled, &Int::add(&Int::small(8), &Int::mul(&Int::small(2), &h))), imm),
              instruction::Packed::PBLENDD(imm) => vector::dwords(&Int::add(&Int::mul(&Int::small(2), i), &Int::mul(&Int::small(8), &vector::field(imm, &Int::small(1), &Int::mul(&Int::small(2), i)))), &Int::add(&Int::add(&Int::mul(&Int::small(2), i), &Int::small(1)), &Int::mul(&Int::small(8), &vector::field(imm, &Int::small(1), &Int::add(&Int::mul(&Int::small(2), i), &Int::small(1)))))),
              instruction::Packed::PERMQ(imm) => vector::source(&Int::add(&Int::small(4), &vector::field(imm, &Int::small(2), i))),
              instruction::Packed::PSLLQ(n) => operands::shl(&Int::small(64), n, &b),
              instruction::Packed::PSRLQ(n) => operands::shr(&Int::small(64), n, &b),
              instruction::Packed::PSLLD(n) => vector::by_dword(&{
                let n = Clone::clone(n);
                Fun::new(move |_| {
                  let n = Clone::clone(&n);
                  Fun::new(move |y| operands::shl(&Int::small(32), &n, y))
                })
              }, i),
              instruction::Packed::PSRLD(n) => vector::by_dword(&{
                let n = Clone::clone(n);
                Fun::new(move |_| {
                  let n = Clone::clone(&n);
                  Fun::new(move |y| operands::shr(&Int::small(32), &n, y))
                })
              }, i),
              instruction::Packed::PSRAD(n) => vector::by_dword(&{
                let n = Clone::clone(n);
                Fun::new(move |_| {
                  let n = Clone::clone(&n);
                  Fun::new(move |y| operands::sar(&Int::small(32), &n, y))
                })
              }, i),
              instruction::Packed::PSLLDQ(n) => vector::window(&List::cons(vector::source(&Int::add(&Int::small(4), &h)), List::cons(vector::source(&Int::add(&Int::small(5), &h)), List::new())), &Int::sub(&Int::mul(&Int::small(8), &j), n)),
              instruction::Packed::PSRLDQ(n) => vector::window(&List::cons(vector::source(&Int::add(&Int::small(4), &h)), List::cons(vector::source(&Int::add(&Int::small(5), &h)), List::new())), &Int::add(&Int::mul(&Int::small(8), &j), n)),
              instruction::Packed::PALIGNR(n) => vector::window(&List::cons(vector::source(&Int::add(&Int::small(4), &h)), List::cons(vector::source(&Int::add(&Int::small(5), &h)), List::cons(vector::source(&h), List::cons(vector::source(&Int::add(&Int::small(1), &h)), List::new())))), &Int::add(&Int::mul(&Int::small(8), &j), n)),
            }
          }
        }
      }
    }
  }
}

pub fn packed_meaning(o: &instruction::Packed, e: &instruction::Encoding, dst: &Int, a: &Int, b: &instruction::VectorOperand) -> List<micro::Micro> {
  datatypes::app(&match (vector::cancels_lanes(o, a, b)) {
    true => list::map(&{
      Fun::new(move |i| micro::Micro::Assign(vector::tlane(i), operands::zero()))
    }, &map::up_to(&Int::small(8))),
    false => datatypes::app(&vector::read_lanes(&vector::lane_count(e), &Int::small(0), &instruction::VectorOperand::Ymm(Clone::clone(a))), &vector::read_lanes(&vector::lane_count(e), &Int::small(4), b)),
  }, &vector::write_lanes(e, &instruction::VectorOperand::Ymm(Clone::clone(dst)), &{
    let o = Clone::clone(o);
    Fun::new(move |i| vector::packed_lane(&o, i))
  }))
}

pub fn pextr_meaning(w: &Int, dst: &instruction::Operand, src: &Int, index: &Int) -> List<micro::Micro> {
  {
    let start = Int::modulo(&Int::mul(w, index), &Int::small(128));
    List::cons(operands::write(&match (dst) {
      instruction::Operand::Gpr(_) => Int::small(64),
      _ => Clone::clone(w),
    }, dst, &micro::Expression::Truncate(Clone::clone(w), Rc::new(operands::shr(&Int::small(64), &Int::modulo(&start, &Int::small(64)), &micro::Expression::Reg(instruction::lane(src, &Int::div(&start, &Int::small(64)))))))), List::new())
  }
}

pub fn pinsr_meaning(e: &instruction::Encoding, w: &Int, dst: &Int, a: &Int, src: &instruction::Operand, index: &Int) -> List<micro::Micro> {
  {
    let start = Int::modulo(&Int::mul(w, index), &Int::small(128));
    List::cons(operands::read(w, &operands::ta(), src), datatypes::app(&vector::read_lanes(&Int::small(2), &Int::small(0), &instruction::VectorOperand::Ymm(Clone::clone(a))), &vector::write_lanes(e, &instruction::VectorOperand::Ymm(Clone::clone(dst)), &{
      let start = Clone::clone(&start);
      let w = Clone::clone(w);
      Fun::new(move |i| match (Int::eqb(i, &Int::div(&start, &Int::small(64)))) {
        true => vector::deposit(&w, &Int::modulo(&start, &Int::small(64)), &micro::Expression::Temp(operands::ta()), &vector::source(i)),
        false => vector::source(i),
      })
    })))
  }
}

pub fn read_lanes(lanes: &Int, first: &Int, o: &instruction::VectorOperand) -> List<micro::Micro> {
  datatypes::app(&vector::alignment_check(lanes, o), &list::map(&{
    let first = Clone::clone(first);
    let o = Clone::clone(o);
    Fun::new(move |i| match (&o) {
      instruction::VectorOperand::Ymm(v) => micro::Micro::Assign(vector::tlane(&Int::add(&first, i)), micro::Expression::Reg(instruction::lane(v, i))),
      instruction::VectorOperand::Unaligned(a) => micro::Micro::Load(vector::tlane(&Int::add(&first, i)), Int::small(8), vector::lane_address(a, i)),
      instruction::VectorOperand::Aligned(a) => micro::Micro::Load(vector::tlane(&Int::add(&first, i)), Int::small(8), vector::lane_address(a, i)),
    })
  }, &map::up_to(lanes)))
}

pub fn source(i: &Int) -> micro::Expression {
  micro::Expression::Temp(vector::tlane(i))
}

pub fn tlane(i: &Int) -> Int {
  Int::to_natural(&Int::add(&Int::small(10), i))
}

pub fn vzeroupper_meaning() -> List<micro::Micro> {
  thread_local!(static VALUE: List<micro::Micro> = list::flat_map(&{
    Fun::new(move |v| vector::clear_upper(&Int::to_natural(v)))
  }, &map::up_to(&Int::small(16))));
  VALUE.with(Clone::clone)
}

pub fn window(lanes: &List<micro::Expression>, offset: &Int) -> micro::Expression {
  {
    let at_index = {
      let lanes = Clone::clone(lanes);
      Fun::new(move |j| match (Int::ltb(j, &Int::small(0))) {
        true => operands::zero(),
        false => list::nth(&Int::to_natural(j), &lanes, &operands::zero()),
      })
    };
    operands::funnel(&Int::small(64), &Int::mul(&Int::small(8), &Int::modulo(offset, &Int::small(8))), &Fun::call(&at_index, &Int::add(&Int::div(offset, &Int::small(8)), &Int::small(1))), &Fun::call(&at_index, &Int::div(offset, &Int::small(8))))
  }
}

pub fn write_lanes(e: &instruction::Encoding, o: &instruction::VectorOperand, result: &Fun<Int, micro::Expression>) -> List<micro::Micro> {
  datatypes::app(&vector::alignment_check(&vector::lane_count(e), o), &datatypes::app(&list::map(&{
    let o = Clone::clone(o);
    let result = Clone::clone(result);
    Fun::new(move |i| match (&o) {
      instruction::VectorOperand::Ymm(v) => micro::Micro::Put(instruction::lane(v, i), Fun::call(&result, i)),
      instruction::VectorOperand::Unaligned(a) => micro::Micro::Store(Int::small(8), vector::lane_address(a, i), Fun::call(&result, i)),
      instruction::VectorOperand::Aligned(a) => micro::Micro::Store(Int::small(8), vector::lane_address(a, i), Fun::call(&result, i)),
    })
  }, &map::up_to(&vector::lane_count(e))), &match (e) {
    instruction::Encoding::Vex128 => match (o) {
      instruction::VectorOperand::Ymm(v) => vector::clear_upper(v),
      _ => List::new(),
    },
    _ => List::new(),
  }))
}
