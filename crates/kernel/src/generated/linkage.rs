//! Extracted from `Limbsmith.Drivers.Linkage`. Do not edit.

use crate::prelude::*;

pub fn after_wiping(text: &instruction::Image, needed: &List<Int>, d: &script::Script, fuel: &Int, offset: &Int) -> Int {
  let mut text = text;
  let mut needed = needed;
  let mut d = d;
  let mut fuel = Clone::clone(fuel);
  let mut offset = Clone::clone(offset);
  loop {
    let __next = match Int::as_nat(&fuel) {
      None => return Clone::clone(&offset),
      Some(fuel__) => match (step::fetch(text, &offset)) {
        Some(p) => match (p) {
          (i, next) => match (linkage::wipes(needed, d, &i)) {
            true => (text, needed, d, fuel__, next, ),
            false => return Clone::clone(&offset),
          },
        },
        None => return Clone::clone(&offset),
      },
    };
    (text, needed, d, fuel, offset, ) = __next;
  }
}

pub fn argument_register(abi: &call::Convention, i: &Int) -> Int {
  list::nth(i, (match abi { call::Convention { argument_registers: argument_registers, preserved: _, shadow_space: _, red_zone: _ } => argument_registers }), &instruction::rax())
}

pub fn check_driver_code(abi: &call::Convention, text: &instruction::Image, r: &representation::Representation, how: &plan::Plan, certificates: &List<certificate::Certificate>) -> Option<checker::Footprint> {
  match (match (match (plan::check_plan(r, how)) {
    true => Int::eqb((match r { representation::Representation { modulus: _, word_bits: word_bits, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => word_bits }), &Int::small(64)),
    false => false,
  }) {
    true => linkage::is_driver_convention(abi),
    false => false,
  }) {
    true => {
      let d = plan::script_of(r, how);
      {
        let entries = linkage::kernel_entries(text, &d);
        match (match (Int::ltb(&linkage::frame_size(&d), &Int::pow(&Int::small(2), &Int::small(31)))) {
          true => linkage::spells_script(abi, text, &plan::operation_of(how), &d, &entries),
          false => false,
        }) {
          true => match (linkage::check_kernels(abi, text, &entries, r, how, &plan::kernels_of(&d), certificates)) {
            Some(depth) => Some(checker::Footprint { stack_bytes: Int::add(&Int::add(&linkage::frame_size(&d), &Int::small(8)), &depth), clobbers: list::filter(&{
                let abi = Clone::clone(abi);
                Fun::new(move |x| match (list::existsb(&{
                  let x = Clone::clone(x);
                  Fun::new(move |kept| Int::eqb(&x, kept))
                }, &List::cons(instruction::rsp(), match (&abi) {
                  call::Convention { argument_registers: _, preserved: preserved, shadow_space: _, red_zone: _ } => Clone::clone(preserved),
                }))) {
                  true => false,
                  false => true,
                })
              }, &instruction::all_registers()) }),
            None => None,
          },
          false => None,
        }
      }
    },
    false => None,
  }
}

pub fn check_kernels(abi: &call::Convention, text: &instruction::Image, entries: &List<(script::Kernel, Int)>, r: &representation::Representation, how: &plan::Plan, kernels: &List<script::Kernel>, certificates: &List<certificate::Certificate>) -> Option<Int> {
  match List::split(kernels) {
    None => match List::split(certificates) {
      None => Some(Int::small(0)),
      Some((_, _)) => None,
    },
    Some((k, kernels__)) => match List::split(certificates) {
      None => None,
      Some((cert, certificates__)) => match (linkage::lift_kernel(abi, text, entries, &plan::kernel_signature(r, how, k), k)) {
        refusal::Attempt::Done(l) => match (plan::check_kernel(r, how, k, (match &l { lift::Lifted { lifted_program: lifted_program, origins: _, depth_used: _, clobbered: _, path: _ } => lifted_program }), cert)) {
          true => match (linkage::check_kernels(abi, text, entries, r, how, kernels__, certificates__)) {
            Some(depth) => Some(Int::max((match &l { lift::Lifted { lifted_program: _, origins: _, depth_used: depth_used, clobbered: _, path: _ } => depth_used }), &depth)),
            None => None,
          },
          false => None,
        },
        refusal::Attempt::Refused(_, _) => None,
      },
    },
  }
}

pub fn close_frame(frame_pointer: &bool, d: &script::Script) -> List<instruction::Instruction> {
  match (frame_pointer) {
    true => List::cons(instruction::Instruction::Binary(instruction::Binary::ADD, Int::small(64), instruction::Operand::Gpr(instruction::rsp()), instruction::Operand::Immediate(Int::sub(&linkage::frame_size(d), &Int::small(8)))), List::cons(instruction::Instruction::POP(instruction::rbp()), List::new())),
    false => List::cons(instruction::Instruction::Binary(instruction::Binary::ADD, Int::small(64), instruction::Operand::Gpr(instruction::rsp()), instruction::Operand::Immediate(linkage::frame_size(d))), List::new()),
  }
}

pub fn counter_offset() -> Int {
  Int::small(48)
}

pub fn entered_at(text: &instruction::Image, offset: &Int) -> instruction::Image {
  instruction::Image { code: match (text) {
      instruction::Image { code: code, segments: _, entry: _ } => Clone::clone(code),
    }, segments: match (text) {
      instruction::Image { code: _, segments: segments, entry: _ } => Clone::clone(segments),
    }, entry: Clone::clone(offset) }
}

pub fn entries_from(text: &instruction::Image, fuel: &Int, offset: &Int, calls: &List<script::Invocation>, found: &List<(script::Kernel, Int)>) -> List<(script::Kernel, Int)> {
  let mut text = text;
  let mut fuel = fuel;
  let mut offset = Clone::clone(offset);
  let mut calls = calls;
  let mut found = Clone::clone(found);
  loop {
    let __next = match List::split(calls) {
      None => return Clone::clone(&found),
      Some((i, rest)) => match (linkage::next_call(text, fuel, &offset)) {
        (callee, next) => (text, fuel, next, rest, match (list::existsb(&{
          let i = Clone::clone(i);
          Fun::new(move |known| plan::same_kernel((match known { (x, _) => x }), (match &i { script::Invocation { invoked: invoked, target: _, sources: _, takes_flag: _ } => invoked })))
        }, &found)) {
          true => Clone::clone(&found),
          false => List::cons((match (i) {
            script::Invocation { invoked: invoked, target: _, sources: _, takes_flag: _ } => Clone::clone(invoked),
          }, callee), Clone::clone(&found)),
        }, ),
      },
    };
    (text, fuel, offset, calls, found, ) = __next;
  }
}

pub fn flag_offset() -> Int {
  Int::small(56)
}

pub fn frame_offset_of(a: &instruction::Address) -> Option<Int> {
  match ((match a { instruction::Address { anchor_of: anchor_of, index_of: _, displacement: _ } => anchor_of })) {
    instruction::Anchor::BaseRegister(r) => match ((match a { instruction::Address { anchor_of: _, index_of: index_of, displacement: _ } => index_of })) {
      Some(_) => None,
      None => match (Int::eqb(r, &instruction::rsp())) {
        true => Some(match (a) {
          instruction::Address { anchor_of: _, index_of: _, displacement: displacement } => Clone::clone(displacement),
        }),
        false => None,
      },
    },
    _ => None,
  }
}

pub fn frame_size(d: &script::Script) -> Int {
  Int::add(&Int::small(72), &Int::mul(&linkage::stride(d), &Int::clone(&Int::natural_sub(&datatypes::length((match d { script::Script { lengths: lengths, loops: _, last_invocation: _ } => lengths })), &Int::small(2)))))
}

pub fn in_frame(offset: &Int) -> instruction::Address {
  instruction::Address { anchor_of: instruction::Anchor::BaseRegister(instruction::rsp()), index_of: None, displacement: Clone::clone(offset) }
}

pub fn invocation_code(abi: &call::Convention, d: &script::Script, entries: &List<(script::Kernel, Int)>, i: &script::Invocation) -> List<instruction::Instruction> {
  datatypes::app(&linkage::pass_all(abi, d, &Int::small(0), &script::actuals(i)), &List::cons(instruction::Instruction::CALL(plan::value_for(&Int::small(0), entries, (match i { script::Invocation { invoked: invoked, target: _, sources: _, takes_flag: _ } => invoked }))), match ((match i { script::Invocation { invoked: _, target: target, sources: _, takes_flag: _ } => target })) {
    Some(_) => List::new(),
    None => List::cons(instruction::Instruction::MOV(Int::small(32), instruction::Operand::Memory(linkage::in_frame(&linkage::flag_offset())), instruction::Operand::Gpr(instruction::rax())), List::new()),
  }))
}

pub fn is_among(r: &Int, registers: &List<Int>) -> bool {
  list::existsb(&{
    let r = Clone::clone(r);
    Fun::new(move |other| Int::eqb(&r, other))
  }, registers)
}

pub fn is_driver_convention(abi: &call::Convention) -> bool {
  match List::split((match abi { call::Convention { argument_registers: argument_registers, preserved: _, shadow_space: _, red_zone: _ } => argument_registers })) {
    None => false,
    Some((a, l)) => match List::split(l) {
      None => false,
      Some((b, l0)) => match List::split(l0) {
        None => false,
        Some((c, l1)) => match List::split(l1) {
          None => false,
          Some((d, _)) => match (match (match (match (match (match (match (match (match (match (Int::eqb(a, b)) {
            true => true,
            false => Int::eqb(a, c),
          }) {
            true => true,
            false => Int::eqb(a, d),
          }) {
            true => true,
            false => Int::eqb(b, c),
          }) {
            true => true,
            false => Int::eqb(b, d),
          }) {
            true => true,
            false => Int::eqb(c, d),
          }) {
            true => false,
            false => list::forallb(&{
              Fun::new(move |r| match (Int::eqb(r, &instruction::rsp())) {
                true => false,
                false => true,
              })
            }, &List::cons(Clone::clone(a), List::cons(Clone::clone(b), List::cons(Clone::clone(c), List::cons(Clone::clone(d), List::new()))))),
          }) {
            true => list::forallb(&{
              let abi = Clone::clone(abi);
              Fun::new(move |r| list::forallb(&{
                let r = Clone::clone(r);
                Fun::new(move |kept| match (Int::eqb(&r, kept)) {
                  true => false,
                  false => true,
                })
              }, (match &abi { call::Convention { argument_registers: _, preserved: preserved, shadow_space: _, red_zone: _ } => preserved })))
            }, &List::cons(instruction::rsp(), List::cons(instruction::rax(), List::cons(Clone::clone(a), List::cons(Clone::clone(b), List::cons(Clone::clone(c), List::cons(Clone::clone(d), List::new()))))))),
            false => false,
          }) {
            true => Int::leb(&Int::small(0), (match abi { call::Convention { argument_registers: _, preserved: _, shadow_space: shadow_space, red_zone: _ } => shadow_space })),
            false => false,
          }) {
            true => Int::leb((match abi { call::Convention { argument_registers: _, preserved: _, shadow_space: shadow_space, red_zone: _ } => shadow_space }), &Int::small(32)),
            false => false,
          }) {
            true => Int::leb(&Int::small(0), (match abi { call::Convention { argument_registers: _, preserved: _, shadow_space: _, red_zone: red_zone } => red_zone })),
            false => false,
          },
        },
      },
    },
  }
}

pub fn keeps_frame_pointer(abi: &call::Convention, text: &instruction::Image) -> bool {
  match (linkage::spells(text, &linkage::prologue_start(text), &List::cons(instruction::Instruction::PUSH(instruction::Operand::Gpr(instruction::rbp())), List::new()))) {
    Some(_) => linkage::is_among(&instruction::rbp(), (match abi { call::Convention { argument_registers: _, preserved: preserved, shadow_space: _, red_zone: _ } => preserved })),
    None => false,
  }
}

pub fn kernel_entries(text: &instruction::Image, d: &script::Script) -> List<(script::Kernel, Int)> {
  linkage::entries_from(text, &Int::small(16), (match text { instruction::Image { code: _, segments: _, entry: entry } => entry }), &plan::invocations_of(d), &List::new())
}

pub fn lift_kernel(abi: &call::Convention, text: &instruction::Image, entries: &List<(script::Kernel, Int)>, sg: &signature::Signature, k: &script::Kernel) -> refusal::Attempt<lift::Lifted> {
  lift::lift(&symbolic::Setting { abi_of: Clone::clone(abi), text_of: linkage::entered_at(text, &plan::value_for(&Int::small(0), entries, k)), aliasing_of: bytes::Aliasing { equal_pairs: List::new(), possible_pairs: entry::hazards(sg) } }, sg)
}

pub fn load_answer() -> instruction::Instruction {
  thread_local!(static VALUE: instruction::Instruction = instruction::Instruction::MOV(Int::small(32), instruction::Operand::Gpr(instruction::rax()), instruction::Operand::Memory(linkage::in_frame(&linkage::flag_offset()))));
  VALUE.with(Clone::clone)
}

pub fn local_offset(d: &script::Script, slot: &Int) -> Int {
  Int::add(&Int::small(64), &Int::mul(&linkage::stride(d), &Int::sub(&Int::clone(slot), &Int::small(2))))
}

pub fn needed_at_exit(abi: &call::Convention, answers: &bool) -> List<Int> {
  List::cons(instruction::rsp(), datatypes::app((match abi { call::Convention { argument_registers: _, preserved: preserved, shadow_space: _, red_zone: _ } => preserved }), &match (answers) {
    true => List::cons(instruction::rax(), List::new()),
    false => List::new(),
  }))
}

pub fn next_call(text: &instruction::Image, fuel: &Int, offset: &Int) -> (Int, Int) {
  let mut text = text;
  let mut fuel = Clone::clone(fuel);
  let mut offset = Clone::clone(offset);
  loop {
    let __next = match Int::as_nat(&fuel) {
      None => return (Int::small(0), Clone::clone(&offset)),
      Some(fuel__) => match (step::fetch(text, &offset)) {
        Some(p) => match (p) {
          (i, next) => match (i) {
            instruction::Instruction::CALL(callee) => return (callee, next),
            _ => (text, fuel__, next, ),
          },
        },
        None => return (Int::small(0), Clone::clone(&offset)),
      },
    };
    (text, fuel, offset, ) = __next;
  }
}

pub fn open_frame(frame_pointer: &bool, d: &script::Script) -> List<instruction::Instruction> {
  match (frame_pointer) {
    true => List::cons(instruction::Instruction::PUSH(instruction::Operand::Gpr(instruction::rbp())), List::cons(instruction::Instruction::MOV(Int::small(64), instruction::Operand::Gpr(instruction::rbp()), instruction::Operand::Gpr(instruction::rsp())), List::cons(instruction::Instruction::Binary(instruction::Binary::SUB, Int::small(64), instruction::Operand::Gpr(instruction::rsp()), instruction::Operand::Immediate(Int::sub(&linkage::frame_size(d), &Int::small(8)))), List::new()))),
    false => List::cons(instruction::Instruction::Binary(instruction::Binary::SUB, Int::small(64), instruction::Operand::Gpr(instruction::rsp()), instruction::Operand::Immediate(linkage::frame_size(d))), List::new()),
  }
}

pub fn operand_position(has_result0: &bool) -> Int {
  match (has_result0) {
    true => Int::small(1),
    false => Int::small(0),
  }
}

pub fn pass(d: &script::Script, r: &Int, a: &script::Actual) -> instruction::Instruction {
  match (a) {
    script::Actual::Written(slot) => match (Int::ltb(slot, &Int::small(2))) {
      true => instruction::Instruction::MOV(Int::small(64), instruction::Operand::Gpr(Clone::clone(r)), instruction::Operand::Memory(linkage::in_frame(&linkage::pointer_offset(slot)))),
      false => instruction::Instruction::LEA(Int::small(64), instruction::Operand::Gpr(Clone::clone(r)), linkage::in_frame(&linkage::local_offset(d, slot))),
    },
    script::Actual::Consulted(slot) => match (Int::ltb(slot, &Int::small(2))) {
      true => instruction::Instruction::MOV(Int::small(64), instruction::Operand::Gpr(Clone::clone(r)), instruction::Operand::Memory(linkage::in_frame(&linkage::pointer_offset(slot)))),
      false => instruction::Instruction::LEA(Int::small(64), instruction::Operand::Gpr(Clone::clone(r)), linkage::in_frame(&linkage::local_offset(d, slot))),
    },
    script::Actual::TheFlag => instruction::Instruction::MOV(Int::small(32), instruction::Operand::Gpr(Clone::clone(r)), instruction::Operand::Memory(linkage::in_frame(&linkage::flag_offset()))),
  }
}

pub fn pass_all(abi: &call::Convention, d: &script::Script, position: &Int, arguments: &List<script::Actual>) -> List<instruction::Instruction> {
  match List::split(arguments) {
    None => List::new(),
    Some((a, rest)) => List::cons(linkage::pass(d, &linkage::argument_register(abi, position), a), linkage::pass_all(abi, d, &Int::succ(&Clone::clone(position)), rest)),
  }
}

pub fn pointer_offset(slot: &Int) -> Int {
  Int::add(&Int::small(32), &Int::mul(&Int::small(8), &Int::clone(slot)))
}

pub fn prologue(abi: &call::Convention, has_result0: &bool, frame_pointer: &bool, d: &script::Script) -> List<instruction::Instruction> {
  datatypes::app(&linkage::open_frame(frame_pointer, d), &List::cons(instruction::Instruction::MOV(Int::small(64), instruction::Operand::Memory(linkage::in_frame(&linkage::pointer_offset(&script::result_slot()))), instruction::Operand::Gpr(linkage::argument_register(abi, &Int::small(0)))), List::cons(instruction::Instruction::MOV(Int::small(64), instruction::Operand::Memory(linkage::in_frame(&linkage::pointer_offset(&script::operand_slot()))), instruction::Operand::Gpr(linkage::argument_register(abi, &linkage::operand_position(has_result0)))), List::new())))
}

pub fn prologue_start(text: &instruction::Image) -> Int {
  match (linkage::spells(text, (match text { instruction::Image { code: _, segments: _, entry: entry } => entry }), &List::cons(instruction::Instruction::NOP, List::new()))) {
    Some(next) => next,
    None => match (text) {
      instruction::Image { code: _, segments: _, entry: entry } => Clone::clone(entry),
    },
  }
}

pub fn same_address(a: &instruction::Address, b: &instruction::Address) -> bool {
  match (linkage::frame_offset_of(a)) {
    Some(x) => match (linkage::frame_offset_of(b)) {
      Some(y) => Int::eqb(&x, &y),
      None => false,
    },
    None => false,
  }
}

pub fn same_instruction(i: &instruction::Instruction, j: &instruction::Instruction) -> bool {
  match (i) {
    instruction::Instruction::NOP => match (j) {
      instruction::Instruction::NOP => true,
      _ => false,
    },
    instruction::Instruction::MOV(w, a, b) => match (j) {
      instruction::Instruction::MOV(w__, a__, b__) => match (match (Int::eqb(w, w__)) {
        true => linkage::same_operand(a, a__),
        false => false,
      }) {
        true => linkage::same_operand(b, b__),
        false => false,
      },
      _ => false,
    },
    instruction::Instruction::LEA(w, a, x) => match (j) {
      instruction::Instruction::LEA(w__, a__, x__) => match (match (Int::eqb(w, w__)) {
        true => linkage::same_operand(a, a__),
        false => false,
      }) {
        true => linkage::same_address(x, x__),
        false => false,
      },
      _ => false,
    },
    instruction::Instruction::Binary(o, w, a, b) => match (o) {
      instruction::Binary::ADD => match (j) {
        instruction::Instruction::Binary(o0, w__, a__, b__) => match (o0) {
          instruction::Binary::ADD => match (match (Int::eqb(w, w__)) {
            true => linkage::same_operand(a, a__),
            false => false,
          }) {
            true => linkage::same_operand(b, b__),
            false => false,
          },
          _ => false,
        },
        _ => false,
      },
      instruction::Binary::SUB => match (j) {
        instruction::Instruction::Binary(o0, w__, a__, b__) => match (o0) {
          instruction::Binary::SUB => match (match (Int::eqb(w, w__)) {
            true => linkage::same_operand(a, a__),
            false => false,
          }) {
            true => linkage::same_operand(b, b__),
            false => false,
          },
          _ => false,
        },
        _ => false,
      },
      _ => false,
    },
    instruction::Instruction::PUSH(a) => match (j) {
      instruction::Instruction::PUSH(a__) => linkage::same_operand(a, a__),
      _ => false,
    },
    instruction::Instruction::POP(r) => match (j) {
      instruction::Instruction::POP(r__) => Int::eqb(r, r__),
      _ => false,
    },
    instruction::Instruction::JCC(c, t) => match (c) {
      instruction::Condition::IfNot(c0) => match (&**c0) {
        instruction::Condition::IfZero => match (j) {
          instruction::Instruction::JCC(c1, t__) => match (c1) {
            instruction::Condition::IfNot(c2) => match (&**c2) {
              instruction::Condition::IfZero => Int::eqb(t, t__),
              _ => false,
            },
            _ => false,
          },
          _ => false,
        },
        _ => false,
      },
      _ => false,
    },
    instruction::Instruction::CALL(t) => match (j) {
      instruction::Instruction::CALL(t__) => Int::eqb(t, t__),
      _ => false,
    },
    instruction::Instruction::RET => match (j) {
      instruction::Instruction::RET => true,
      _ => false,
    },
    _ => false,
  }
}

pub fn same_operand(a: &instruction::Operand, b: &instruction::Operand) -> bool {
  match (a) {
    instruction::Operand::Gpr(r) => match (b) {
      instruction::Operand::Gpr(r__) => Int::eqb(r, r__),
      _ => false,
    },
    instruction::Operand::HighByte(_) => false,
    instruction::Operand::Immediate(c) => match (b) {
      instruction::Operand::Immediate(c__) => Int::eqb(c, c__),
      _ => false,
    },
    instruction::Operand::Memory(x) => match (b) {
      instruction::Operand::Memory(y) => linkage::same_address(x, y),
      _ => false,
    },
  }
}

pub fn spells(text: &instruction::Image, offset: &Int, expected: &List<instruction::Instruction>) -> Option<Int> {
  let mut text = text;
  let mut offset = Clone::clone(offset);
  let mut expected = expected;
  loop {
    let __next = match List::split(expected) {
      None => return Some(offset),
      Some((i, rest)) => match (step::fetch(text, &offset)) {
        Some(p) => match (p) {
          (found, next) => match (linkage::same_instruction(i, &found)) {
            true => (text, next, rest, ),
            false => return None,
          },
        },
        None => return None,
      },
    };
    (text, offset, expected, ) = __next;
  }
}

pub fn spells_exit(abi: &call::Convention, text: &instruction::Image, answers: &bool, d: &script::Script, offset: &Int) -> bool {
  {
    let wiped = linkage::after_wiping(text, &linkage::needed_at_exit(abi, answers), d, &Int::to_natural(&Int::add(&Int::div(&linkage::frame_size(d), &Int::small(8)), &Int::small(16))), offset);
    match (linkage::spells(text, &wiped, &datatypes::app(&linkage::close_frame(&linkage::keeps_frame_pointer(abi, text), d), &List::cons(instruction::Instruction::RET, List::new())))) {
      Some(_) => true,
      None => false,
    }
  }
}

pub fn spells_loop(abi: &call::Convention, text: &instruction::Image, d: &script::Script, entries: &List<(script::Kernel, Int)>, offset: &Int, l: &script::Loop) -> Option<Int> {
  {
    let body = list::flat_map(&{
      let abi = Clone::clone(abi);
      let d = Clone::clone(d);
      let entries = Clone::clone(entries);
      Fun::new(move |i| linkage::invocation_code(&abi, &d, &entries, i))
    }, (match l { script::Loop { rounds: _, invocations: invocations } => invocations }));
    {
      let counter = instruction::Operand::Memory(linkage::in_frame(&linkage::counter_offset()));
      match (Int::eqb((match l { script::Loop { rounds: rounds, invocations: _ } => rounds }), &Int::small(1))) {
        true => linkage::spells(text, offset, &body),
        false => match (linkage::spells(text, offset, &List::cons(instruction::Instruction::MOV(Int::small(64), Clone::clone(&counter), instruction::Operand::Immediate(Int::clone((match l { script::Loop { rounds: rounds, invocations: _ } => rounds })))), List::new()))) {
          Some(top) => linkage::spells(text, &top, &datatypes::app(&body, &List::cons(instruction::Instruction::Binary(instruction::Binary::SUB, Int::small(64), Clone::clone(&counter), instruction::Operand::Immediate(Int::small(1))), List::cons(instruction::Instruction::JCC(instruction::Condition::IfNot(Rc::new(instruction::Condition::IfZero)), Clone::clone(&top)), List::new())))),
          None => None,
        },
      }
    }
  }
}

pub fn spells_loops(abi: &call::Convention, text: &instruction::Image, d: &script::Script, entries: &List<(script::Kernel, Int)>, offset: &Int, body: &List<script::Loop>) -> Option<Int> {
  let mut abi = abi;
  let mut text = text;
  let mut d = d;
  let mut entries = entries;
  let mut offset = Clone::clone(offset);
  let mut body = body;
  loop {
    let __next = match List::split(body) {
      None => return Some(offset),
      Some((l, rest)) => match (linkage::spells_loop(abi, text, d, entries, &offset, l)) {
        Some(next) => (abi, text, d, entries, next, rest, ),
        None => return None,
      },
    };
    (abi, text, d, entries, offset, body, ) = __next;
  }
}

pub fn spells_script(abi: &call::Convention, text: &instruction::Image, o: &plan::DriverOperation, d: &script::Script, entries: &List<(script::Kernel, Int)>) -> bool {
  match (linkage::spells(text, &linkage::prologue_start(text), &linkage::prologue(abi, &plan::has_result(o), &linkage::keeps_frame_pointer(abi, text), d))) {
    Some(first) => match (linkage::spells_loops(abi, text, d, entries, &first, (match d { script::Script { lengths: _, loops: loops, last_invocation: _ } => loops }))) {
      Some(last) => match (linkage::spells(text, &last, &datatypes::app(&linkage::invocation_code(abi, d, entries, (match d { script::Script { lengths: _, loops: _, last_invocation: last_invocation } => last_invocation })), &List::cons(linkage::load_answer(), List::new())))) {
        Some(loaded) => linkage::spells_exit(abi, text, &plan::has_answer(o), d, &loaded),
        None => false,
      },
      None => false,
    },
    None => false,
  }
}

pub fn stride(d: &script::Script) -> Int {
  Int::mul(&Int::small(16), &Int::div(&Int::add(&Int::clone(&list::fold_right(&{
    Fun::new(move |__0| {
      let __0 = Clone::clone(__0);
      Fun::new(move |__1| Int::max(&__0, __1))
    })
  }, &Int::small(0), (match d { script::Script { lengths: lengths, loops: _, last_invocation: _ } => lengths }))), &Int::small(1)), &Int::small(2)))
}

pub fn wipes(needed: &List<Int>, d: &script::Script, i: &instruction::Instruction) -> bool {
  match (i) {
    instruction::Instruction::MOV(w, dst, src) => match (dst) {
      instruction::Operand::Gpr(r) => match (src) {
        instruction::Operand::Immediate(c) => match (match (Int::eqb(w, &Int::small(32))) {
          true => Int::eqb(c, &Int::small(0)),
          false => false,
        }) {
          true => match (linkage::is_among(r, needed)) {
            true => false,
            false => true,
          },
          false => false,
        },
        _ => false,
      },
      instruction::Operand::Memory(a) => match (src) {
        instruction::Operand::Gpr(_) => match (linkage::frame_offset_of(a)) {
          Some(offset) => match (match (Int::eqb(w, &Int::small(64))) {
            true => Int::leb(&Int::small(0), &offset),
            false => false,
          }) {
            true => Int::leb(&offset, &Int::sub(&linkage::frame_size(d), &Int::small(16))),
            false => false,
          },
          None => false,
        },
        _ => false,
      },
      _ => false,
    },
    _ => false,
  }
}
