//! Extracted from `Limbsmith.Machine.Integer`. Do not edit.

use crate::prelude::*;

pub fn andn_meaning(w: &Int, dst: &instruction::Operand, a: &instruction::Operand, b: &instruction::Operand) -> List<micro::Micro> {
  datatypes::app(&List::cons(operands::read(w, &operands::ta(), a), List::cons(micro::Micro::Assign(operands::ta(), operands::complement(w, &micro::Expression::Temp(operands::ta()))), List::cons(operands::read(w, &operands::tb(), b), List::new()))), &datatypes::app(&integer::logical(&program::BitOp::And, w), &List::cons(micro::Micro::Undefine(state::Flag::PF), List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::new()))))
}

pub fn bextr_meaning(w: &Int, dst: &instruction::Operand, src: &instruction::Operand, n: &Int) -> List<micro::Micro> {
  List::cons(operands::read(w, &operands::ta(), src), List::cons(micro::Micro::Assign(operands::tlow(), operands::low_bits(&Int::min(&Int::div(n, &Int::small(256)), w), &operands::shr(w, &Int::modulo(n, &Int::small(256)), &micro::Expression::Temp(operands::ta())))), List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::cons(micro::Micro::SetFlag(state::Flag::CF, operands::zero()), List::cons(micro::Micro::SetFlag(state::Flag::OF, operands::zero()), List::cons(micro::Micro::SetFlag(state::Flag::ZF, operands::is_zero(w, &micro::Expression::Temp(operands::tlow()))), List::cons(micro::Micro::Undefine(state::Flag::SF), List::cons(micro::Micro::Undefine(state::Flag::PF), List::new()))))))))
}

pub fn binary_meaning(o: &instruction::Binary, w: &Int, dst: &instruction::Operand, src: &instruction::Operand) -> List<micro::Micro> {
  datatypes::app(&match (match (integer::cancels(o)) {
    true => operands::same_register(dst, src),
    false => false,
  }) {
    true => List::cons(micro::Micro::Assign(operands::ta(), operands::zero()), List::cons(micro::Micro::Assign(operands::tb(), operands::zero()), List::new())),
    false => List::cons(operands::read(w, &operands::ta(), dst), List::cons(operands::read(w, &operands::tb(), src), List::new())),
  }, &match (o) {
    instruction::Binary::ADD => datatypes::app(&integer::sum(w, &operands::zero()), &List::cons(micro::Micro::SetFlag(state::Flag::CF, micro::Expression::Temp(operands::thigh())), List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::new()))),
    instruction::Binary::ADC => List::cons(micro::Micro::GetFlag(operands::tc(), state::Flag::CF), datatypes::app(&integer::sum(w, &micro::Expression::Temp(operands::tc())), &List::cons(micro::Micro::SetFlag(state::Flag::CF, micro::Expression::Temp(operands::thigh())), List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::new())))),
    instruction::Binary::SUB => datatypes::app(&integer::difference(w, &operands::zero()), &List::cons(micro::Micro::SetFlag(state::Flag::CF, micro::Expression::Temp(operands::thigh())), List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::new()))),
    instruction::Binary::SBB => List::cons(micro::Micro::GetFlag(operands::tc(), state::Flag::CF), datatypes::app(&integer::difference(w, &micro::Expression::Temp(operands::tc())), &List::cons(micro::Micro::SetFlag(state::Flag::CF, micro::Expression::Temp(operands::thigh())), List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::new())))),
    instruction::Binary::CMP => datatypes::app(&integer::difference(w, &operands::zero()), &List::cons(micro::Micro::SetFlag(state::Flag::CF, micro::Expression::Temp(operands::thigh())), List::new())),
    instruction::Binary::AND => datatypes::app(&integer::logical(&program::BitOp::And, w), &List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::new())),
    instruction::Binary::OR => datatypes::app(&integer::logical(&program::BitOp::Or, w), &List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::new())),
    instruction::Binary::XOR => datatypes::app(&integer::logical(&program::BitOp::Xor, w), &List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::new())),
    instruction::Binary::TEST => integer::logical(&program::BitOp::And, w),
    instruction::Binary::ADCX => datatypes::app(&integer::carry_through(&state::Flag::CF, w), &List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::new())),
    instruction::Binary::ADOX => datatypes::app(&integer::carry_through(&state::Flag::OF, w), &List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::new())),
  })
}

pub fn bit_test_meaning(o: &instruction::BitTest, w: &Int, dst: &instruction::Operand, index: &instruction::Operand, n: &Int) -> List<micro::Micro> {
  {
    let mask = Int::pow(&Int::small(2), &Int::modulo(n, w));
    match (dst) {
      instruction::Operand::Memory(_) => match (index) {
        instruction::Operand::Gpr(_) => List::cons(micro::Micro::Fault, List::new()),
        _ => datatypes::app(&List::cons(operands::read(w, &operands::ta(), dst), List::cons(micro::Micro::SetFlag(state::Flag::CF, operands::bit(&Int::modulo(n, w), &micro::Expression::Temp(operands::ta()))), List::cons(micro::Micro::Undefine(state::Flag::OF), List::cons(micro::Micro::Undefine(state::Flag::SF), List::cons(micro::Micro::Undefine(state::Flag::PF), List::new()))))), &match (o) {
          instruction::BitTest::BT => List::new(),
          instruction::BitTest::BTS => List::cons(operands::write(w, dst, &operands::logic(&program::BitOp::Or, w, &micro::Expression::Temp(operands::ta()), &micro::Expression::Lit(mask))), List::new()),
          instruction::BitTest::BTR => List::cons(operands::write(w, dst, &operands::logic(&program::BitOp::And, w, &micro::Expression::Temp(operands::ta()), &micro::Expression::Lit(Int::sub(&Int::sub(&Int::pow(&Int::small(2), w), &Int::small(1)), &mask)))), List::new()),
          instruction::BitTest::BTC => List::cons(operands::write(w, dst, &operands::logic(&program::BitOp::Xor, w, &micro::Expression::Temp(operands::ta()), &micro::Expression::Lit(mask))), List::new()),
        }),
      },
      _ => datatypes::app(&List::cons(operands::read(w, &operands::ta(), dst), List::cons(micro::Micro::SetFlag(state::Flag::CF, operands::bit(&Int::modulo(n, w), &micro::Expression::Temp(operands::ta()))), List::cons(micro::Micro::Undefine(state::Flag::OF), List::cons(micro::Micro::Undefine(state::Flag::SF), List::cons(micro::Micro::Undefine(state::Flag::PF), List::new()))))), &match (o) {
        instruction::BitTest::BT => List::new(),
        instruction::BitTest::BTS => List::cons(operands::write(w, dst, &operands::logic(&program::BitOp::Or, w, &micro::Expression::Temp(operands::ta()), &micro::Expression::Lit(mask))), List::new()),
        instruction::BitTest::BTR => List::cons(operands::write(w, dst, &operands::logic(&program::BitOp::And, w, &micro::Expression::Temp(operands::ta()), &micro::Expression::Lit(Int::sub(&Int::sub(&Int::pow(&Int::small(2), w), &Int::small(1)), &mask)))), List::new()),
        instruction::BitTest::BTC => List::cons(operands::write(w, dst, &operands::logic(&program::BitOp::Xor, w, &micro::Expression::Temp(operands::ta()), &micro::Expression::Lit(mask))), List::new()),
      }),
    }
  }
}

pub fn bzhi_meaning(w: &Int, dst: &instruction::Operand, src: &instruction::Operand, n: &Int) -> List<micro::Micro> {
  List::cons(operands::read(w, &operands::ta(), src), List::cons(micro::Micro::Assign(operands::tlow(), operands::low_bits(&Int::min(n, w), &micro::Expression::Temp(operands::ta()))), List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::cons(micro::Micro::SetFlag(state::Flag::CF, match (Int::ltb(n, w)) {
    true => operands::zero(),
    false => operands::one(),
  }), List::cons(micro::Micro::SetFlag(state::Flag::OF, operands::zero()), List::cons(micro::Micro::SetFlag(state::Flag::ZF, operands::is_zero(w, &micro::Expression::Temp(operands::tlow()))), List::cons(micro::Micro::SetFlag(state::Flag::SF, operands::sign(w, &micro::Expression::Temp(operands::tlow()))), List::cons(micro::Micro::Undefine(state::Flag::PF), List::new()))))))))
}

pub fn cancels(o: &instruction::Binary) -> bool {
  match (o) {
    instruction::Binary::SUB => true,
    instruction::Binary::SBB => true,
    instruction::Binary::CMP => true,
    instruction::Binary::XOR => true,
    _ => false,
  }
}

pub fn carry_through(f: &state::Flag, w: &Int) -> List<micro::Micro> {
  List::cons(micro::Micro::GetFlag(operands::tc(), Clone::clone(f)), List::cons(micro::Micro::Compute(operands::tlow(), operands::thigh(), Clone::clone(w), micro::Primitive::Plus, micro::Expression::Temp(operands::ta()), micro::Expression::Temp(operands::tb()), micro::Expression::Temp(operands::tc())), List::cons(micro::Micro::SetFlag(Clone::clone(f), micro::Expression::Temp(operands::thigh())), List::new())))
}

pub fn counted(w: &Int, n: &Int, dst: &instruction::Operand, body: &List<micro::Micro>) -> List<micro::Micro> {
  List::cons(operands::read(w, &operands::ta(), dst), match (Int::eqb(n, &Int::small(0))) {
    true => List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::ta())), List::new()),
    false => datatypes::app(body, &List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::new())),
  })
}

pub fn difference(w: &Int, borrow: &micro::Expression) -> List<micro::Micro> {
  List::cons(micro::Micro::Compute(operands::tlow(), operands::thigh(), Clone::clone(w), micro::Primitive::Minus, micro::Expression::Temp(operands::ta()), micro::Expression::Temp(operands::tb()), Clone::clone(borrow)), List::cons(micro::Micro::SetFlag(state::Flag::OF, operands::difference_overflows(w, &micro::Expression::Temp(operands::ta()), &micro::Expression::Temp(operands::tb()), &micro::Expression::Temp(operands::tlow()))), operands::result_flags(w, &micro::Expression::Temp(operands::tlow()))))
}

pub fn imul_meaning(w: &Int, dst: &instruction::Operand, a: &instruction::Operand, b: &instruction::Operand) -> List<micro::Micro> {
  datatypes::app(&List::cons(operands::read(w, &operands::ta(), a), List::cons(operands::read(w, &operands::tb(), b), List::cons(micro::Micro::Assign(operands::tlow(), micro::Expression::First(Clone::clone(w), micro::Primitive::Times, Rc::new(micro::Expression::Temp(operands::ta())), Rc::new(micro::Expression::Temp(operands::tb())), Rc::new(operands::zero()))), List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::new())))), &integer::product_flags(&integer::signed_product_overflows(w, &micro::Expression::Second(Clone::clone(w), micro::Primitive::TimesSigned, Rc::new(micro::Expression::Temp(operands::ta())), Rc::new(micro::Expression::Temp(operands::tb())), Rc::new(operands::zero())))))
}

pub fn logical(f: &program::BitOp, w: &Int) -> List<micro::Micro> {
  List::cons(micro::Micro::Assign(operands::tlow(), operands::logic(f, w, &micro::Expression::Temp(operands::ta()), &micro::Expression::Temp(operands::tb()))), List::cons(micro::Micro::SetFlag(state::Flag::CF, operands::zero()), List::cons(micro::Micro::SetFlag(state::Flag::OF, operands::zero()), operands::result_flags(w, &micro::Expression::Temp(operands::tlow())))))
}

pub fn masked_count(w: &Int, n: &Int) -> Int {
  Int::modulo(n, &match (Int::eqb(w, &Int::small(64))) {
    true => Int::small(64),
    false => Int::small(32),
  })
}

pub fn mulx_meaning(w: &Int, high: &instruction::Operand, low: &instruction::Operand, src: &instruction::Operand) -> List<micro::Micro> {
  List::cons(operands::read(w, &operands::tb(), src), List::cons(micro::Micro::Compute(operands::tlow(), operands::thigh(), Clone::clone(w), micro::Primitive::Times, micro::Expression::Reg(instruction::rdx()), micro::Expression::Temp(operands::tb()), operands::zero()), List::cons(operands::write(w, low, &micro::Expression::Temp(operands::tlow())), List::cons(operands::write(w, high, &micro::Expression::Temp(operands::thigh())), List::new()))))
}

pub fn product_flags(overflows: &micro::Expression) -> List<micro::Micro> {
  List::cons(micro::Micro::SetFlag(state::Flag::CF, Clone::clone(overflows)), List::cons(micro::Micro::SetFlag(state::Flag::OF, Clone::clone(overflows)), List::cons(micro::Micro::Undefine(state::Flag::ZF), List::cons(micro::Micro::Undefine(state::Flag::SF), List::cons(micro::Micro::Undefine(state::Flag::PF), List::new())))))
}

pub fn reverse_bytes(w: &Int) -> List<micro::Micro> {
  List::cons(micro::Micro::Assign(operands::tlow(), operands::zero()), list::flat_map(&{
    let w = Clone::clone(w);
    Fun::new(move |_| List::cons(micro::Micro::Compute(operands::tb(), operands::ta(), Clone::clone(&w), micro::Primitive::SplitAt(Int::small(8)), micro::Expression::Temp(operands::ta()), operands::zero(), operands::zero()), List::cons(micro::Micro::Assign(operands::tlow(), operands::join(&w, &Int::small(8), &micro::Expression::Temp(operands::tb()), &micro::Expression::Temp(operands::tlow()))), List::new())))
  }, &map::up_to(&Int::div(w, &Int::small(8)))))
}

pub fn shift_flags(w: &Int, n: &Int, carry: &micro::Expression) -> List<micro::Micro> {
  List::cons(micro::Micro::SetFlag(state::Flag::CF, Clone::clone(carry)), List::cons(match (Int::eqb(n, &Int::small(1))) {
    true => micro::Micro::SetFlag(state::Flag::OF, operands::logic(&program::BitOp::Xor, &Int::small(1), &operands::sign(w, &micro::Expression::Temp(operands::ta())), &operands::sign(w, &micro::Expression::Temp(operands::tlow())))),
    false => micro::Micro::Undefine(state::Flag::OF),
  }, List::new()))
}

pub fn shift_meaning(o: &instruction::Shift, w: &Int, dst: &instruction::Operand, count: &Int) -> List<micro::Micro> {
  {
    let n = integer::masked_count(w, count);
    {
      let result = micro::Micro::Assign(operands::tlow(), integer::shifted(o, w, &n));
      {
        let by_one = {
          let n = Clone::clone(&n);
          let result = Clone::clone(&result);
          let w = Clone::clone(w);
          Fun::new(move |carry| match (Int::eqb(&n, &Int::small(1))) {
            true => List::cons(micro::Micro::GetFlag(operands::tc(), state::Flag::CF), List::cons(Clone::clone(&result), integer::shift_flags(&w, &n, carry))),
            false => List::cons(micro::Micro::Fault, List::new()),
          })
        };
        integer::counted(w, &n, dst, &match (o) {
          instruction::Shift::SHL => List::cons(Clone::clone(&result), integer::shifted_out(w, &n, &operands::bit(&Int::sub(w, &n), &micro::Expression::Temp(operands::ta())))),
          instruction::Shift::ROL => List::cons(Clone::clone(&result), integer::shift_flags(w, &n, &operands::bit(&Int::small(0), &micro::Expression::Temp(operands::tlow())))),
          instruction::Shift::ROR => List::cons(Clone::clone(&result), integer::shift_flags(w, &n, &operands::sign(w, &micro::Expression::Temp(operands::tlow())))),
          instruction::Shift::RCL => Fun::call(&by_one, &operands::sign(w, &micro::Expression::Temp(operands::ta()))),
          instruction::Shift::RCR => Fun::call(&by_one, &operands::bit(&Int::small(0), &micro::Expression::Temp(operands::ta()))),
          _ => List::cons(Clone::clone(&result), integer::shifted_out(w, &n, &operands::bit(&Int::sub(&n, &Int::small(1)), &micro::Expression::Temp(operands::ta())))),
        })
      }
    }
  }
}

pub fn shifted(o: &instruction::Shift, w: &Int, n: &Int) -> micro::Expression {
  match (o) {
    instruction::Shift::SHL => operands::shl(w, n, &micro::Expression::Temp(operands::ta())),
    instruction::Shift::SHR => operands::shr(w, n, &micro::Expression::Temp(operands::ta())),
    instruction::Shift::SAR => operands::sar(w, n, &micro::Expression::Temp(operands::ta())),
    instruction::Shift::ROL => operands::funnel(w, &Int::sub(w, &Int::modulo(n, w)), &micro::Expression::Temp(operands::ta()), &micro::Expression::Temp(operands::ta())),
    instruction::Shift::ROR => operands::funnel(w, &Int::modulo(n, w), &micro::Expression::Temp(operands::ta()), &micro::Expression::Temp(operands::ta())),
    instruction::Shift::RCL => operands::join(w, &Int::small(1), &micro::Expression::Temp(operands::tc()), &micro::Expression::Temp(operands::ta())),
    instruction::Shift::RCR => operands::funnel(w, &Int::small(1), &micro::Expression::Temp(operands::tc()), &micro::Expression::Temp(operands::ta())),
  }
}

pub fn shifted_out(w: &Int, n: &Int, last: &micro::Expression) -> List<micro::Micro> {
  datatypes::app(&operands::result_flags(w, &micro::Expression::Temp(operands::tlow())), &match (Int::ltb(n, w)) {
    true => integer::shift_flags(w, n, last),
    false => List::cons(micro::Micro::Undefine(state::Flag::CF), List::cons(micro::Micro::Undefine(state::Flag::OF), List::new())),
  })
}

pub fn shiftx_meaning(o: &instruction::Shift, w: &Int, dst: &instruction::Operand, src: &instruction::Operand, count: &Int) -> List<micro::Micro> {
  List::cons(operands::read(w, &operands::ta(), src), List::cons(operands::write(w, dst, &integer::shifted(o, w, &integer::masked_count(w, count))), List::new()))
}

pub fn shld_meaning(w: &Int, dst: &instruction::Operand, src: &instruction::Operand, count: &Int) -> List<micro::Micro> {
  {
    let n = integer::masked_count(w, count);
    match (Int::ltb(&n, w)) {
      true => integer::counted(w, &n, dst, &List::cons(operands::read(w, &operands::tb(), src), List::cons(micro::Micro::Assign(operands::tlow(), operands::funnel(w, &Int::sub(w, &n), &micro::Expression::Temp(operands::ta()), &micro::Expression::Temp(operands::tb()))), integer::shifted_out(w, &n, &operands::bit(&Int::sub(w, &n), &micro::Expression::Temp(operands::ta())))))),
      false => List::cons(micro::Micro::Fault, List::new()),
    }
  }
}

pub fn shrd_meaning(w: &Int, dst: &instruction::Operand, src: &instruction::Operand, count: &Int) -> List<micro::Micro> {
  {
    let n = integer::masked_count(w, count);
    match (Int::ltb(&n, w)) {
      true => integer::counted(w, &n, dst, &List::cons(operands::read(w, &operands::tb(), src), List::cons(micro::Micro::Assign(operands::tlow(), operands::funnel(w, &n, &micro::Expression::Temp(operands::tb()), &micro::Expression::Temp(operands::ta()))), integer::shifted_out(w, &n, &operands::bit(&Int::sub(&n, &Int::small(1)), &micro::Expression::Temp(operands::ta())))))),
      false => List::cons(micro::Micro::Fault, List::new()),
    }
  }
}

pub fn signed_product_overflows(w: &Int, high: &micro::Expression) -> micro::Expression {
  operands::non_zero(w, &operands::logic(&program::BitOp::Xor, w, high, &operands::sar(w, &Int::sub(w, &Int::small(1)), &micro::Expression::Temp(operands::tlow()))))
}

pub fn sum(w: &Int, carry: &micro::Expression) -> List<micro::Micro> {
  List::cons(micro::Micro::Compute(operands::tlow(), operands::thigh(), Clone::clone(w), micro::Primitive::Plus, micro::Expression::Temp(operands::ta()), micro::Expression::Temp(operands::tb()), Clone::clone(carry)), List::cons(micro::Micro::SetFlag(state::Flag::OF, operands::sum_overflows(w, &micro::Expression::Temp(operands::ta()), &micro::Expression::Temp(operands::tb()), &micro::Expression::Temp(operands::tlow()))), operands::result_flags(w, &micro::Expression::Temp(operands::tlow()))))
}

pub fn unary_meaning(o: &instruction::Unary, w: &Int, dst: &instruction::Operand) -> List<micro::Micro> {
  match (o) {
    instruction::Unary::NEG => List::cons(micro::Micro::Assign(operands::ta(), operands::zero()), List::cons(operands::read(w, &operands::tb(), dst), datatypes::app(&integer::difference(w, &operands::zero()), &List::cons(micro::Micro::SetFlag(state::Flag::CF, micro::Expression::Temp(operands::thigh())), List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::new()))))),
    instruction::Unary::NOT => List::cons(operands::read(w, &operands::ta(), dst), List::cons(operands::write(w, dst, &operands::complement(w, &micro::Expression::Temp(operands::ta()))), List::new())),
    instruction::Unary::INC => List::cons(operands::read(w, &operands::ta(), dst), List::cons(micro::Micro::Assign(operands::tb(), operands::one()), datatypes::app(&integer::sum(w, &operands::zero()), &List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::new())))),
    instruction::Unary::DEC => List::cons(operands::read(w, &operands::ta(), dst), List::cons(micro::Micro::Assign(operands::tb(), operands::one()), datatypes::app(&integer::difference(w, &operands::zero()), &List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::new())))),
  }
}

pub fn widening_meaning(is_signed: &bool, w: &Int, src: &instruction::Operand) -> List<micro::Micro> {
  datatypes::app(&List::cons(operands::read(w, &operands::tb(), src), List::cons(micro::Micro::Compute(operands::tlow(), operands::thigh(), Clone::clone(w), match (is_signed) {
    true => micro::Primitive::TimesSigned,
    false => micro::Primitive::Times,
  }, micro::Expression::Reg(instruction::rax()), micro::Expression::Temp(operands::tb()), operands::zero()), List::new())), &datatypes::app(&integer::product_flags(&match (is_signed) {
    true => integer::signed_product_overflows(w, &micro::Expression::Temp(operands::thigh())),
    false => operands::non_zero(w, &micro::Expression::Temp(operands::thigh())),
  }), &match (Int::eqb(w, &Int::small(8))) {
    true => List::cons(operands::write(&Int::small(16), &instruction::Operand::Gpr(instruction::rax()), &operands::join(&Int::small(16), &Int::small(8), &micro::Expression::Temp(operands::tlow()), &micro::Expression::Temp(operands::thigh()))), List::new()),
    false => List::cons(operands::write(w, &instruction::Operand::Gpr(instruction::rax()), &micro::Expression::Temp(operands::tlow())), List::cons(operands::write(w, &instruction::Operand::Gpr(instruction::rdx()), &micro::Expression::Temp(operands::thigh())), List::new())),
  }))
}
