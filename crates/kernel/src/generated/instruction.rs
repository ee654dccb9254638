//! Extracted from `Limbsmith.Machine.Instruction`. Do not edit.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
  pub anchor_of: instruction::Anchor,
  pub index_of: Option<(Int, Int)>,
  pub displacement: Int,
}
impl Term for Address {
  fn write(&self, out: &mut String) {
    match *self {
      instruction::Address { anchor_of: ref x0, index_of: ref x1, displacement: ref x2 } => write_application(out, "@Limbsmith.Machine.Instruction.Address", &[x0, x1, x2]),
    }
  }
}

pub fn all_registers() -> List<Int> {
  thread_local!(static VALUE: List<Int> = list::map(&{
    Fun::new(move |__0| Int::to_natural(__0))
  }, &map::up_to(&Int::small(80))));
  VALUE.with(Clone::clone)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Anchor {
  NoBase,
  BaseRegister(Int),
  InCode,
  InData(Int),
}
impl Term for Anchor {
  fn write(&self, out: &mut String) {
    match *self {
      instruction::Anchor::NoBase => write_application(out, "@Limbsmith.Machine.Instruction.NoBase", &[]),
      instruction::Anchor::BaseRegister(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.BaseRegister", &[x0]),
      instruction::Anchor::InCode => write_application(out, "@Limbsmith.Machine.Instruction.InCode", &[]),
      instruction::Anchor::InData(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.InData", &[x0]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum Binary {
  ADD,
  ADC,
  SUB,
  SBB,
  CMP,
  AND,
  OR,
  XOR,
  TEST,
  ADCX,
  ADOX,
}
impl Term for Binary {
  fn write(&self, out: &mut String) {
    match *self {
      instruction::Binary::ADD => write_application(out, "@Limbsmith.Machine.Instruction.ADD", &[]),
      instruction::Binary::ADC => write_application(out, "@Limbsmith.Machine.Instruction.ADC", &[]),
      instruction::Binary::SUB => write_application(out, "@Limbsmith.Machine.Instruction.SUB", &[]),
      instruction::Binary::SBB => write_application(out, "@Limbsmith.Machine.Instruction.SBB", &[]),
      instruction::Binary::CMP => write_application(out, "@Limbsmith.Machine.Instruction.CMP", &[]),
      instruction::Binary::AND => write_application(out, "@Limbsmith.Machine.Instruction.AND", &[]),
      instruction::Binary::OR => write_application(out, "@Limbsmith.Machine.Instruction.OR", &[]),
      instruction::Binary::XOR => write_application(out, "@Limbsmith.Machine.Instruction.XOR", &[]),
      instruction::Binary::TEST => write_application(out, "@Limbsmith.Machine.Instruction.TEST", &[]),
      instruction::Binary::ADCX => write_application(out, "@Limbsmith.Machine.Instruction.ADCX", &[]),
      instruction::Binary::ADOX => write_application(out, "@Limbsmith.Machine.Instruction.ADOX", &[]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum BitTest {
  BT,
  BTS,
  BTR,
  BTC,
}
impl Term for BitTest {
  fn write(&self, out: &mut String) {
    match *self {
      instruction::BitTest::BT => write_application(out, "@Limbsmith.Machine.Instruction.BT", &[]),
      instruction::BitTest::BTS => write_application(out, "@Limbsmith.Machine.Instruction.BTS", &[]),
      instruction::BitTest::BTR => write_application(out, "@Limbsmith.Machine.Instruction.BTR", &[]),
      instruction::BitTest::BTC => write_application(out, "@Limbsmith.Machine.Instruction.BTC", &[]),
    }
  }
}

pub fn code_of(listing: &List<(Int, (instruction::Instruction, Int))>) -> table::Table<(instruction::Instruction, Int)> {
  list::fold_left(&{
    Fun::new(move |m| {
      let m = Clone::clone(m);
      Fun::new(move |line| map::add_at(&m, (match line { (x, _) => x }), (match line { (_, y) => y })))
    })
  }, listing, &table::empty_table())
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
  IfOverflow,
  IfBelow,
  IfZero,
  IfBelowOrEqual,
  IfSign,
  IfParity,
  IfLess,
  IfLessOrEqual,
  IfNot(Rc<instruction::Condition>),
}
impl Term for Condition {
  fn write(&self, out: &mut String) {
    match *self {
      instruction::Condition::IfOverflow => write_application(out, "@Limbsmith.Machine.Instruction.IfOverflow", &[]),
      instruction::Condition::IfBelow => write_application(out, "@Limbsmith.Machine.Instruction.IfBelow", &[]),
      instruction::Condition::IfZero => write_application(out, "@Limbsmith.Machine.Instruction.IfZero", &[]),
      instruction::Condition::IfBelowOrEqual => write_application(out, "@Limbsmith.Machine.Instruction.IfBelowOrEqual", &[]),
      instruction::Condition::IfSign => write_application(out, "@Limbsmith.Machine.Instruction.IfSign", &[]),
      instruction::Condition::IfParity => write_application(out, "@Limbsmith.Machine.Instruction.IfParity", &[]),
      instruction::Condition::IfLess => write_application(out, "@Limbsmith.Machine.Instruction.IfLess", &[]),
      instruction::Condition::IfLessOrEqual => write_application(out, "@Limbsmith.Machine.Instruction.IfLessOrEqual", &[]),
      instruction::Condition::IfNot(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.IfNot", &[x0]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum Encoding {
  Sse,
  Vex128,
  Vex256,
}
impl Term for Encoding {
  fn write(&self, out: &mut String) {
    match *self {
      instruction::Encoding::Sse => write_application(out, "@Limbsmith.Machine.Instruction.Sse", &[]),
      instruction::Encoding::Vex128 => write_application(out, "@Limbsmith.Machine.Instruction.Vex128", &[]),
      instruction::Encoding::Vex256 => write_application(out, "@Limbsmith.Machine.Instruction.Vex256", &[]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
  pub code: table::Table<(instruction::Instruction, Int)>,
  pub segments: List<instruction::Segment>,
  pub entry: Int,
}
impl Term for Image {
  fn write(&self, out: &mut String) {
    match *self {
      instruction::Image { code: ref x0, segments: ref x1, entry: ref x2 } => write_application(out, "@Limbsmith.Machine.Instruction.Image", &[x0, x1, x2]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instruction {
  NOP,
  MOV(Int, instruction::Operand, instruction::Operand),
  MOVZX(Int, Int, instruction::Operand, instruction::Operand),
  MOVSX(Int, Int, instruction::Operand, instruction::Operand),
  MOVBE(Int, instruction::Operand, instruction::Operand),
  LEA(Int, instruction::Operand, instruction::Address),
  XCHG(Int, instruction::Operand, instruction::Operand),
  CMOV(instruction::Condition, Int, instruction::Operand, instruction::Operand),
  SETCC(instruction::Condition, instruction::Operand),
  Binary(instruction::Binary, Int, instruction::Operand, instruction::Operand),
  Unary(instruction::Unary, Int, instruction::Operand),
  ANDN(Int, instruction::Operand, instruction::Operand, instruction::Operand),
  MUL(Int, instruction::Operand),
  IMUL1(Int, instruction::Operand),
  IMUL(Int, instruction::Operand, instruction::Operand, instruction::Operand),
  MULX(Int, instruction::Operand, instruction::Operand, instruction::Operand),
  Shift(instruction::Shift, Int, instruction::Operand, instruction::Operand),
  ShiftX(instruction::Shift, Int, instruction::Operand, instruction::Operand, instruction::Operand),
  SHLD(Int, instruction::Operand, instruction::Operand, instruction::Operand),
  SHRD(Int, instruction::Operand, instruction::Operand, instruction::Operand),
  BZHI(Int, instruction::Operand, instruction::Operand, instruction::Operand),
  BEXTR(Int, instruction::Operand, instruction::Operand, instruction::Operand),
  BitTest(instruction::BitTest, Int, instruction::Operand, instruction::Operand),
  CLC,
  STC,
  CMC,
  CQO(Int),
  PUSH(instruction::Operand),
  POP(Int),
  LEAVE,
  JMP(Int),
  JCC(instruction::Condition, Int),
  JRCXZ(Int),
  CALL(Int),
  RET,
  STOS(bool, Int),
  MOVS(bool, Int),
  MOVDQ(instruction::Encoding, instruction::VectorOperand, instruction::VectorOperand),
  Packed(instruction::Packed, instruction::Encoding, Int, Int, instruction::VectorOperand),
  MOVD(instruction::Encoding, Int, Int, instruction::Operand),
  PINSR(instruction::Encoding, Int, Int, Int, instruction::Operand, Int),
  PEXTR(Int, instruction::Operand, Int, Int),
  BROADCASTQ(instruction::Encoding, Int, instruction::VectorOperand),
  INSERT128(Int, Int, instruction::VectorOperand, Int),
  EXTRACT128(instruction::VectorOperand, Int, Int),
  VZEROUPPER,
}
impl Term for Instruction {
  fn write(&self, out: &mut String) {
    match *self {
      instruction::Instruction::NOP => write_application(out, "@Limbsmith.Machine.Instruction.NOP", &[]),
      instruction::Instruction::MOV(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Machine.Instruction.MOV", &[x0, x1, x2]),
      instruction::Instruction::MOVZX(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.Instruction.MOVZX", &[x0, x1, x2, x3]),
      instruction::Instruction::MOVSX(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.Instruction.MOVSX", &[x0, x1, x2, x3]),
      instruction::Instruction::MOVBE(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Machine.Instruction.MOVBE", &[x0, x1, x2]),
      instruction::Instruction::LEA(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Machine.Instruction.LEA", &[x0, x1, x2]),
      instruction::Instruction::XCHG(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Machine.Instruction.XCHG", &[x0, x1, x2]),
      instruction::Instruction::CMOV(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.Instruction.CMOV", &[x0, x1, x2, x3]),
      instruction::Instruction::SETCC(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Instruction.SETCC", &[x0, x1]),
      instruction::Instruction::Binary(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.Instruction.Binary", &[x0, x1, x2, x3]),
      instruction::Instruction::Unary(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Machine.Instruction.Unary", &[x0, x1, x2]),
      instruction::Instruction::ANDN(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.Instruction.ANDN", &[x0, x1, x2, x3]),
      instruction::Instruction::MUL(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Instruction.MUL", &[x0, x1]),
      instruction::Instruction::IMUL1(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Instruction.IMUL1", &[x0, x1]),
      instruction::Instruction::IMUL(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.Instruction.IMUL", &[x0, x1, x2, x3]),
      instruction::Instruction::MULX(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.Instruction.MULX", &[x0, x1, x2, x3]),
      instruction::Instruction::Shift(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.Instruction.Shift", &[x0, x1, x2, x3]),
      instruction::Instruction::ShiftX(ref x0, ref x1, ref x2, ref x3, ref x4) => write_application(out, "@Limbsmith.Machine.Instruction.ShiftX", &[x0, x1, x2, x3, x4]),
      instruction::Instruction::SHLD(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.Instruction.SHLD", &[x0, x1, x2, x3]),
      instruction::Instruction::SHRD(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.Instruction.SHRD", &[x0, x1, x2, x3]),
      instruction::Instruction::BZHI(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.Instruction.BZHI", &[x0, x1, x2, x3]),
      instruction::Instruction::BEXTR(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.Instruction.BEXTR", &[x0, x1, x2, x3]),
      instruction::Instruction::BitTest(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.Instruction.BitTest", &[x0, x1, x2, x3]),
      instruction::Instruction::CLC => write_application(out, "@Limbsmith.Machine.Instruction.CLC", &[]),
      instruction::Instruction::STC => write_application(out, "@Limbsmith.Machine.Instruction.STC", &[]),
      instruction::Instruction::CMC => write_application(out, "@Limbsmith.Machine.Instruction.CMC", &[]),
      instruction::Instruction::CQO(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.CQO", &[x0]),
      instruction::Instruction::PUSH(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.PUSH", &[x0]),
      instruction::Instruction::POP(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.POP", &[x0]),
      instruction::Instruction::LEAVE => write_application(out, "@Limbsmith.Machine.Instruction.LEAVE", &[]),
      instruction::Instruction::JMP(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.JMP", &[x0]),
      instruction::Instruction::JCC(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Instruction.JCC", &[x0, x1]),
      instruction::Instruction::JRCXZ(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.JRCXZ", &[x0]),
      instruction::Instruction::CALL(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.CALL", &[x0]),
      instruction::Instruction::RET => write_application(out, "@Limbsmith.Machine.Instruction.RET", &[]),
      instruction::Instruction::STOS(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Instruction.STOS", &[x0, x1]),
      instruction::Instruction::MOVS(ref x0, ref x1) => write_application(out, "@Limbsmith.Machine.Instruction.MOVS", &[x0, x1]),
      instruction::Instruction::MOVDQ(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Machine.Instruction.MOVDQ", &[x0, x1, x2]),
      instruction::Instruction::Packed(ref x0, ref x1, ref x2, ref x3, ref x4) => write_application(out, "@Limbsmith.Machine.Instruction.Packed", &[x0, x1, x2, x3, x4]),
      instruction::Instruction::MOVD(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.Instruction.MOVD", &[x0, x1, x2, x3]),
      instruction::Instruction::PINSR(ref x0, ref x1, ref x2, ref x3, ref x4, ref x5) => write_application(out, "@Limbsmith.Machine.Instruction.PINSR", &[x0, x1, x2, x3, x4, x5]),
      instruction::Instruction::PEXTR(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.Instruction.PEXTR", &[x0, x1, x2, x3]),
      instruction::Instruction::BROADCASTQ(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Machine.Instruction.BROADCASTQ", &[x0, x1, x2]),
      instruction::Instruction::INSERT128(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Machine.Instruction.INSERT128", &[x0, x1, x2, x3]),
      instruction::Instruction::EXTRACT128(ref x0, ref x1, ref x2) => write_application(out, "@Limbsmith.Machine.Instruction.EXTRACT128", &[x0, x1, x2]),
      instruction::Instruction::VZEROUPPER => write_application(out, "@Limbsmith.Machine.Instruction.VZEROUPPER", &[]),
    }
  }
}

pub fn lane(vector: &Int, index: &Int) -> Int {
  Int::add(&Int::add(&Int::small(16), &Int::mul(&Int::small(4), vector)), &Int::to_natural(index))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
  Gpr(Int),
  HighByte(Int),
  Immediate(Int),
  Memory(instruction::Address),
}
impl Term for Operand {
  fn write(&self, out: &mut String) {
    match *self {
      instruction::Operand::Gpr(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.Gpr", &[x0]),
      instruction::Operand::HighByte(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.HighByte", &[x0]),
      instruction::Operand::Immediate(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.Immediate", &[x0]),
      instruction::Operand::Memory(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.Memory", &[x0]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Packed {
  PXOR,
  PAND,
  PANDN,
  POR,
  PADDQ,
  PSUBQ,
  PMULUDQ,
  PADDD,
  PSUBD,
  PCMPEQD,
  PCMPEQQ,
  PUNPCKLQDQ,
  PUNPCKHQDQ,
  PUNPCKLDQ,
  PUNPCKHDQ,
  MOVHLPS,
  MOVSD,
  MOVQ,
  SHUFPD(Int),
  SHUFPS(Int),
  PSHUFD(Int),
  PBLENDD(Int),
  PERMQ(Int),
  PSLLQ(Int),
  PSRLQ(Int),
  PSLLD(Int),
  PSRLD(Int),
  PSRAD(Int),
  PSLLDQ(Int),
  PSRLDQ(Int),
  PALIGNR(Int),
}
impl Term for Packed {
  fn write(&self, out: &mut String) {
    match *self {
      instruction::Packed::PXOR => write_application(out, "@Limbsmith.Machine.Instruction.PXOR", &[]),
      instruction::Packed::PAND => write_application(out, "@Limbsmith.Machine.Instruction.PAND", &[]),
      instruction::Packed::PANDN => write_application(out, "@Limbsmith.Machine.Instruction.PANDN", &[]),
      instruction::Packed::POR => write_application(out, "@Limbsmith.Machine.Instruction.POR", &[]),
      instruction::Packed::PADDQ => write_application(out, "@Limbsmith.Machine.Instruction.PADDQ", &[]),
      instruction::Packed::PSUBQ => write_application(out, "@Limbsmith.Machine.Instruction.PSUBQ", &[]),
      instruction::Packed::PMULUDQ => write_application(out, "@Limbsmith.Machine.Instruction.PMULUDQ", &[]),
      instruction::Packed::PADDD => write_application(out, "@Limbsmith.Machine.Instruction.PADDD", &[]),
      instruction::Packed::PSUBD => write_application(out, "@Limbsmith.Machine.Instruction.PSUBD", &[]),
      instruction::Packed::PCMPEQD => write_application(out, "@Limbsmith.Machine.Instruction.PCMPEQD", &[]),
      instruction::Packed::PCMPEQQ => write_application(out, "@Limbsmith.Machine.Instruction.PCMPEQQ", &[]),
      instruction::Packed::PUNPCKLQDQ => write_application(out, "@Limbsmith.Machine.Instruction.PUNPCKLQDQ", &[]),
      instruction::Packed::PUNPCKHQDQ => write_application(out, "@Limbsmith.Machine.Instruction.PUNPCKHQDQ", &[]),
      instruction::Packed::PUNPCKLDQ => write_application(out, "@Limbsmith.Machine.Instruction.PUNPCKLDQ", &[]),
      instruction::Packed::PUNPCKHDQ => write_application(out, "@Limbsmith.Machine.Instruction.PUNPCKHDQ", &[]),
      instruction::Packed::MOVHLPS => write_application(out, "@Limbsmith.Machine.Instruction.MOVHLPS", &[]),
      instruction::Packed::MOVSD => write_application(out, "@Limbsmith.Machine.Instruction.MOVSD", &[]),
      instruction::Packed::MOVQ => write_application(out, "@Limbsmith.Machine.Instruction.MOVQ", &[]),
      instruction::Packed::SHUFPD(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.SHUFPD", &[x0]),
      instruction::Packed::SHUFPS(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.SHUFPS", &[x0]),
      instruction::Packed::PSHUFD(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.PSHUFD", &[x0]),
      instruction::Packed::PBLENDD(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.PBLENDD", &[x0]),
      instruction::Packed::PERMQ(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.PERMQ", &[x0]),
      instruction::Packed::PSLLQ(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.PSLLQ", &[x0]),
      instruction::Packed::PSRLQ(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.PSRLQ", &[x0]),
      instruction::Packed::PSLLD(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.PSLLD", &[x0]),
      instruction::Packed::PSRLD(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.PSRLD", &[x0]),
      instruction::Packed::PSRAD(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.PSRAD", &[x0]),
      instruction::Packed::PSLLDQ(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.PSLLDQ", &[x0]),
      instruction::Packed::PSRLDQ(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.PSRLDQ", &[x0]),
      instruction::Packed::PALIGNR(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.PALIGNR", &[x0]),
    }
  }
}

pub fn r12() -> Int {
  Int::small(12)
}

pub fn r13() -> Int {
  Int::small(13)
}

pub fn r14() -> Int {
  Int::small(14)
}

pub fn r15() -> Int {
  Int::small(15)
}

pub fn r8() -> Int {
  Int::small(8)
}

pub fn r9() -> Int {
  Int::small(9)
}

pub fn rax() -> Int {
  Int::small(0)
}

pub fn rbp() -> Int {
  Int::small(5)
}

pub fn rbx() -> Int {
  Int::small(3)
}

pub fn rcx() -> Int {
  Int::small(1)
}

pub fn rdi() -> Int {
  Int::small(7)
}

pub fn rdx() -> Int {
  Int::small(2)
}

pub fn rsi() -> Int {
  Int::small(6)
}

pub fn rsp() -> Int {
  Int::small(4)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
  pub alignment: Int,
  pub contents: List<Int>,
}
impl Term for Segment {
  fn write(&self, out: &mut String) {
    match *self {
      instruction::Segment { alignment: ref x0, contents: ref x1 } => write_application(out, "@Limbsmith.Machine.Instruction.Segment", &[x0, x1]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum Shift {
  SHL,
  SHR,
  SAR,
  ROL,
  ROR,
  RCL,
  RCR,
}
impl Term for Shift {
  fn write(&self, out: &mut String) {
    match *self {
      instruction::Shift::SHL => write_application(out, "@Limbsmith.Machine.Instruction.SHL", &[]),
      instruction::Shift::SHR => write_application(out, "@Limbsmith.Machine.Instruction.SHR", &[]),
      instruction::Shift::SAR => write_application(out, "@Limbsmith.Machine.Instruction.SAR", &[]),
      instruction::Shift::ROL => write_application(out, "@Limbsmith.Machine.Instruction.ROL", &[]),
      instruction::Shift::ROR => write_application(out, "@Limbsmith.Machine.Instruction.ROR", &[]),
      instruction::Shift::RCL => write_application(out, "@Limbsmith.Machine.Instruction.RCL", &[]),
      instruction::Shift::RCR => write_application(out, "@Limbsmith.Machine.Instruction.RCR", &[]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq, Copy, Hash, PartialOrd, Ord)]
pub enum Unary {
  NEG,
  NOT,
  INC,
  DEC,
}
impl Term for Unary {
  fn write(&self, out: &mut String) {
    match *self {
      instruction::Unary::NEG => write_application(out, "@Limbsmith.Machine.Instruction.NEG", &[]),
      instruction::Unary::NOT => write_application(out, "@Limbsmith.Machine.Instruction.NOT", &[]),
      instruction::Unary::INC => write_application(out, "@Limbsmith.Machine.Instruction.INC", &[]),
      instruction::Unary::DEC => write_application(out, "@Limbsmith.Machine.Instruction.DEC", &[]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VectorOperand {
  Ymm(Int),
  Unaligned(instruction::Address),
  Aligned(instruction::Address),
}
impl Term for VectorOperand {
  fn write(&self, out: &mut String) {
    match *self {
      instruction::VectorOperand::Ymm(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.Ymm", &[x0]),
      instruction::VectorOperand::Unaligned(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.Unaligned", &[x0]),
      instruction::VectorOperand::Aligned(ref x0) => write_application(out, "@Limbsmith.Machine.Instruction.Aligned", &[x0]),
    }
  }
}
