//! Extracted from `Limbsmith.Machine.Step`. Do not edit.

use crate::prelude::*;

pub fn advance(r: &Int, bytes: &Int) -> micro::Micro {
  micro::Micro::Put(Clone::clone(r), operands::plus(&Int::small(64), &micro::Expression::Reg(Clone::clone(r)), &micro::Expression::Lit(Clone::clone(bytes))))
}

pub fn control(i: &instruction::Instruction) -> micro::Expression {
  match (i) {
    instruction::Instruction::Shift(_, _, _, n) => step::count_term(&Int::small(8), n),
    instruction::Instruction::ShiftX(_, _, _, _, n) => step::count_term(&Int::small(8), n),
    instruction::Instruction::SHLD(_, _, _, n) => step::count_term(&Int::small(8), n),
    instruction::Instruction::SHRD(_, _, _, n) => step::count_term(&Int::small(8), n),
    instruction::Instruction::BZHI(_, _, _, n) => step::count_term(&Int::small(8), n),
    instruction::Instruction::BEXTR(_, _, _, n) => step::count_term(&Int::small(16), n),
    instruction::Instruction::BitTest(_, _, _, n) => step::count_term(&Int::small(8), n),
    instruction::Instruction::STOS(repeated, _) => match (repeated) {
      true => micro::Expression::Reg(instruction::rcx()),
      false => operands::zero(),
    },
    instruction::Instruction::MOVS(repeated, _) => match (repeated) {
      true => micro::Expression::Reg(instruction::rcx()),
      false => operands::zero(),
    },
    _ => operands::zero(),
  }
}

pub fn count_term(w: &Int, o: &instruction::Operand) -> micro::Expression {
  match (o) {
    instruction::Operand::Gpr(r) => micro::Expression::Truncate(Clone::clone(w), Rc::new(micro::Expression::Reg(Clone::clone(r)))),
    instruction::Operand::Immediate(c) => micro::Expression::Lit(Clone::clone(c)),
    _ => operands::zero(),
  }
}

pub fn fetch(text: &instruction::Image, offset: &Int) -> Option<(instruction::Instruction, Int)> {
  match (match (Int::leb(&Int::small(0), offset)) {
    true => Int::ltb(offset, &Int::pow(&Int::small(2), &Int::small(31))),
    false => false,
  }) {
    true => map::find_at((match text { instruction::Image { code: code, segments: _, entry: _ } => code }), offset),
    false => None,
  }
}

pub fn meaning(i: &instruction::Instruction, here: &Int, next: &Int, n: &Int) -> List<micro::Micro> {
  {
    let a = micro::Expression::Temp(operands::ta());
    {
      let b = micro::Expression::Temp(operands::tb());
      match (i) {
        instruction::Instruction::NOP => List::new(),
        instruction::Instruction::MOV(w, dst, src) => List::cons(operands::read(w, &operands::ta(), src), List::cons(operands::write(w, dst, &a), List::new())),
        instruction::Instruction::MOVZX(w, from, dst, src) => List::cons(operands::read(from, &operands::ta(), src), List::cons(operands::write(w, dst, &a), List::new())),
        instruction::Instruction::MOVSX(w, from, dst, src) => List::cons(operands::read(from, &operands::ta(), src), List::cons(operands::write(w, dst, &operands::sar(w, &Int::sub(w, from), &operands::shl(w, &Int::sub(w, from), &a))), List::new())),
        instruction::Instruction::MOVBE(w, dst, src) => List::cons(operands::read(w, &operands::ta(), src), datatypes::app(&integer::reverse_bytes(w), &List::cons(operands::write(w, dst, &micro::Expression::Temp(operands::tlow())), List::new()))),
        instruction::Instruction::LEA(w, dst, a0) => List::cons(operands::write(w, dst, &operands::address_term(a0)), List::new()),
        instruction::Instruction::XCHG(w, dst, r) => List::cons(operands::read(w, &operands::ta(), dst), List::cons(operands::read(w, &operands::tb(), r), List::cons(operands::write(w, dst, &b), List::cons(operands::write(w, r, &a), List::new())))),
        instruction::Instruction::CMOV(c, w, dst, src) => datatypes::app(&operands::read_flags(c), &List::cons(operands::read(w, &operands::tb(), src), List::cons(operands::read(w, &operands::ta(), dst), List::cons(operands::write(w, dst, &micro::Expression::First(Clone::clone(w), micro::Primitive::Choose, Rc::new(b), Rc::new(a), Rc::new(operands::condition_term(c)))), List::new())))),
        instruction::Instruction::SETCC(c, dst) => datatypes::app(&operands::read_flags(c), &List::cons(operands::write(&Int::small(8), dst, &operands::condition_term(c)), List::new())),
        instruction::Instruction::Binary(o, w, dst, src) => integer::binary_meaning(o, w, dst, src),
        instruction::Instruction::Unary(o, w, dst) => integer::unary_meaning(o, w, dst),
        instruction::Instruction::ANDN(w, dst, a0, b0) => integer::andn_meaning(w, dst, a0, b0),
        instruction::Instruction::MUL(w, src) => integer::widening_meaning(&false, w, src),
        instruction::Instruction::IMUL1(w, src) => integer::widening_meaning(&true, w, src),
        instruction::Instruction::IMUL(w, dst, a0, b0) => integer::imul_meaning(w, dst, a0, b0),
        instruction::Instruction::MULX(w, high, low, src) => integer::mulx_meaning(w, high, low, src),
        instruction::Instruction::Shift(o, w, dst, _) => integer::shift_meaning(o, w, dst, n),
        instruction::Instruction::ShiftX(o, w, dst, src, _) => integer::shiftx_meaning(o, w, dst, src, n),
        instruction::Instruction::SHLD(w, dst, src, _) => integer::shld_meaning(w, dst, src, n),
        instruction::Instruction::SHRD(w, dst, src, _) => integer::shrd_meaning(w, dst, src, n),
        instruction::Instruction::BZHI(w, dst, src, _) => integer::bzhi_meaning(w, dst, src, n),
        instruction::Instruction::BEXTR(w, dst, src, _) => integer::bextr_meaning(w, dst, src, n),
        instruction::Instruction::BitTest(o, w, dst, index) => integer::bit_test_meaning(o, w, dst, index, n),
        instruction::Instruction::CLC => List::cons(micro::Micro::SetFlag(state::Flag::CF, operands::zero()), List::new()),
        instruction::Instruction::STC => List::cons(micro::Micro::SetFlag(state::Flag::CF, operands::one()), List::new()),
        instruction::Instruction::CMC => List::cons(micro::Micro::GetFlag(operands::ta(), state::Flag::CF), List::cons(micro::Micro::SetFlag(state::Flag::CF, operands::complement(&Int::small(1), &a)), List::new())),
        instruction::Instruction::CQO(w) => List::cons(operands::write(w, &instruction::Operand::Gpr(instruction::rdx()), &operands::sar(w, &Int::sub(w, &Int::small(1)), &micro::Expression::Reg(instruction::rax()))), List::new()),
        instruction::Instruction::PUSH(src) => List::cons(operands::read(&Int::small(64), &operands::ta(), src), step::push(&a)),
        instruction::Instruction::POP(r) => datatypes::app(&step::pop(&operands::ta()), &List::cons(micro::Micro::Put(Clone::clone(r), a), List::new())),
        instruction::Instruction::LEAVE => List::cons(micro::Micro::Put(instruction::rsp(), micro::Expression::Reg(instruction::rbp())), datatypes::app(&step::pop(&operands::ta()), &List::cons(micro::Micro::Put(instruction::rbp(), a), List::new()))),
        instruction::Instruction::JMP(target) => List::cons(micro::Micro::JumpIf(operands::one(), micro::Expression::CodeAt(Clone::clone(target))), List::new()),
        instruction::Instruction::JCC(c, target) => datatypes::app(&operands::read_flags(c), &List::cons(micro::Micro::JumpIf(operands::condition_term(c), micro::Expression::CodeAt(Clone::clone(target))), List::new())),
        instruction::Instruction::JRCXZ(target) => List::cons(micro::Micro::JumpIf(operands::is_zero(&Int::small(64), &micro::Expression::Reg(instruction::rcx())), micro::Expression::CodeAt(Clone::clone(target))), List::new()),
        instruction::Instruction::CALL(target) => datatypes::app(&step::push(&micro::Expression::CodeAt(Clone::clone(next))), &List::cons(micro::Micro::JumpIf(operands::one(), micro::Expression::CodeAt(Clone::clone(target))), List::new())),
        instruction::Instruction::RET => datatypes::app(&step::pop(&operands::ta()), &List::cons(micro::Micro::JumpIf(operands::one(), a), List::new())),
        instruction::Instruction::STOS(repeated, w) => step::string_meaning(repeated, here, n, &List::cons(micro::Micro::Store(Int::div(w, &Int::small(8)), micro::Expression::Reg(instruction::rdi()), micro::Expression::Reg(instruction::rax())), List::cons(step::advance(&instruction::rdi(), &Int::div(w, &Int::small(8))), List::new()))),
        instruction::Instruction::MOVS(repeated, w) => step::string_meaning(repeated, here, n, &List::cons(micro::Micro::Load(operands::ta(), Int::div(w, &Int::small(8)), micro::Expression::Reg(instruction::rsi())), List::cons(micro::Micro::Store(Int::div(w, &Int::small(8)), micro::Expression::Reg(instruction::rdi()), a), List::cons(step::advance(&instruction::rsi(), &Int::div(w, &Int::small(8))), List::cons(step::advance(&instruction::rdi(), &Int::div(w, &Int::small(8))), List::new()))))),
        instruction::Instruction::MOVDQ(e, dst, src) => vector::movdq_meaning(e, dst, src),
        instruction::Instruction::Packed(o, e, dst, a0, b0) => vector::packed_meaning(o, e, dst, a0, b0),
        instruction::Instruction::MOVD(e, w, dst, src) => vector::movd_meaning(e, w, dst, src),
        instruction::Instruction::PINSR(e, w, dst, a0, src, index) => vector::pinsr_meaning(e, w, dst, a0, src, index),
        instruction::Instruction::PEXTR(w, dst, src, index) => vector::pextr_meaning(w, dst, src, index),
        instruction::Instruction::BROADCASTQ(e, dst, src) => vector::broadcast_meaning(e, dst, src),
        instruction::Instruction::INSERT128(dst, a0, b0, half) => vector::insert128_meaning(dst, a0, b0, half),
        instruction::Instruction::EXTRACT128(dst, src, half) => vector::extract128_meaning(dst, src, half),
        instruction::Instruction::VZEROUPPER => vector::vzeroupper_meaning(),
      }
    }
  }
}

pub fn pop(t: &Int) -> List<micro::Micro> {
  List::cons(micro::Micro::Load(Clone::clone(t), Int::small(8), micro::Expression::Reg(instruction::rsp())), List::cons(step::advance(&instruction::rsp(), &Int::small(8)), List::new()))
}

pub fn push(x: &micro::Expression) -> List<micro::Micro> {
  List::cons(step::advance(&instruction::rsp(), &Int::small(-8)), List::cons(micro::Micro::Store(Int::small(8), micro::Expression::Reg(instruction::rsp()), Clone::clone(x)), List::new()))
}

pub fn step(p: &state::Process, s: &state::State) -> micro::Outcome<state::State> {
  {
    let here = state::wrap(&Int::sub((match s { state::State { rip: rip, registers: _, flags: _, memory: _, trace: _ } => rip }), (match p { state::Process { image_of: _, code_origin: code_origin, data_origins: _, mappings: _ } => code_origin })));
    match (step::fetch((match p { state::Process { image_of: image_of, code_origin: _, data_origins: _, mappings: _ } => image_of }), &here)) {
      Some(p0) => match (p0) {
        (i, next) => {
          let started = micro::set_rip(&micro::observe(s, &state::Event::Fetch(match (s) {
            state::State { rip: rip, registers: _, flags: _, memory: _, trace: _ } => Clone::clone(rip),
          })), &state::wrap(&Int::add((match p { state::Process { image_of: _, code_origin: code_origin, data_origins: _, mappings: _ } => code_origin }), &next)));
          {
            let n = micro::term_value(p, &started, &table::empty_table(), &step::control(&i));
            micro::execute_all(p, &step::meaning(&i, &here, &next, &n), &started, &table::empty_table())
          }
        },
      },
      None => micro::Outcome::Faulted(micro::Fault::NoInstruction),
    }
  }
}

pub fn string_meaning(repeated: &bool, here: &Int, n: &Int, element: &List<micro::Micro>) -> List<micro::Micro> {
  match (repeated) {
    true => match (Int::eqb(n, &Int::small(0))) {
      true => List::new(),
      false => datatypes::app(element, &List::cons(step::advance(&instruction::rcx(), &Int::small(-1)), List::cons(micro::Micro::JumpIf(operands::one(), micro::Expression::CodeAt(Clone::clone(here))), List::new()))),
    },
    false => Clone::clone(element),
  }
}
