//! Extracted from `Limbsmith.Drivers.Safegcd`. Do not edit.

use crate::prelude::*;

pub fn at_most(x: &contract::Expr, c: &Int) -> contract::Formula {
  contract::Formula::AtMost(Clone::clone(x), contract::Expr::Number(Clone::clone(c)))
}

pub fn batch_steps(s: &safegcd::Safegcd) -> Int {
  Int::add(&Int::add((match s { safegcd::Safegcd { batches: _, first_run: first_run, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => first_run }), (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: second_run, third_run: _, fg_words: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => second_run })), (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: third_run, fg_words: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => third_run }))
}

pub fn de_length(s: &safegcd::Safegcd) -> Int {
  Int::add(&Int::small(2), &Int::mul(&Int::small(2), (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: de_words, de_max: _, de_offset: _, first_e: _ } => de_words })))
}

pub fn entries_bounded(s: &safegcd::Safegcd) -> List<contract::Formula> {
  list::map(&{
    let s = Clone::clone(s);
    Fun::new(move |i| safegcd::at_most(&contract::Expr::InputAt(Clone::clone(i)), &Int::mul(&Int::small(2), &Int::pow(&Int::small(2), &safegcd::batch_steps(&s)))))
  }, &List::cons(Int::small(1), List::cons(Int::small(2), List::cons(Int::small(3), List::cons(Int::small(4), List::new())))))
}

pub fn fg_length(s: &safegcd::Safegcd) -> Int {
  Int::add(&Int::small(5), &Int::mul(&Int::small(2), (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: fg_words, de_words: _, de_max: _, de_offset: _, first_e: _ } => fg_words })))
}

pub fn input_number(start: &Int, words: &Int) -> contract::Expr {
  operation::value_of(&safegcd::word_positions(words), &operation::inputs_from(start, &safegcd::word_positions(words)))
}

pub fn is_negative_contract(s: &safegcd::Safegcd) -> contract::Contract {
  contract::Contract { signature_of: signature::Signature { parameters: List::cons(safegcd::words_of(&safegcd::fg_length(s), &signature::Access::Read), List::new()), returns: Some(operation::int_bits()), may_alias: List::new() }, requires: safegcd::at_most(&contract::Expr::InputAt(Int::small(1)), &Int::small(1)), ensures: contract::Formula::Equal(contract::Expr::OutputAt(Int::small(0)), contract::Expr::InputAt(Int::small(1))) }
}

pub fn is_run(n: &Int) -> bool {
  match (Int::leb(&Int::small(1), n)) {
    true => Int::leb(n, &Int::small(20)),
    false => false,
  }
}

pub fn is_safegcd(r: &representation::Representation, s: &safegcd::Safegcd) -> bool {
  {
    let p = (match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus });
    {
      let bits = Int::add(&Int::log2(p), &Int::small(1));
      {
        let k = safegcd::batch_steps(s);
        {
          let b = Int::clone((match s { safegcd::Safegcd { batches: batches, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => batches }));
          match (match (match (match (match (match (match (match (Int::eqb((match r { representation::Representation { modulus: _, word_bits: word_bits, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => word_bits }), &Int::small(64))) {
            true => Int::leb(&bits, &Int::small(1024)),
            false => false,
          }) {
            true => safegcd::is_run((match s { safegcd::Safegcd { batches: _, first_run: first_run, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => first_run })),
            false => false,
          }) {
            true => safegcd::is_run((match s { safegcd::Safegcd { batches: _, first_run: _, second_run: second_run, third_run: _, fg_words: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => second_run })),
            false => false,
          }) {
            true => safegcd::is_run((match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: third_run, fg_words: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => third_run })),
            false => false,
          }) {
            true => Int::leb((match s { safegcd::Safegcd { batches: batches, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => batches }), &Int::small(4096)),
            false => false,
          }) {
            true => Int::leb((match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: fg_words, de_words: _, de_max: _, de_offset: _, first_e: _ } => fg_words }), &Int::small(64)),
            false => false,
          }) {
            true => Int::leb((match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: de_words, de_max: _, de_offset: _, first_e: _ } => de_words }), &Int::small(64)),
            false => false,
          }) {
            true => match (match (match (match (match (match (match (match (Int::leb(&Int::add(&Int::mul(&Int::small(9437), &bits), &Int::small(1)), &Int::mul(&Int::small(4096), &Int::mul(&k, &b)))) {
              true => Int::ltb(p, &Int::pow(&Int::small(2), &Int::mul(&Int::small(64), &Int::clone((match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: fg_words, de_words: _, de_max: _, de_offset: _, first_e: _ } => fg_words }))))),
              false => false,
            }) {
              true => Int::leb(&Int::small(0), (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: _, de_offset: _, first_e: first_e } => first_e })),
              false => false,
            }) {
              true => Int::leb((match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: _, de_offset: _, first_e: first_e } => first_e }), (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: de_max, de_offset: _, first_e: _ } => de_max })),
              false => false,
            }) {
              true => Int::ltb((match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: de_max, de_offset: _, first_e: _ } => de_max }), &Int::pow(&Int::small(2), &Int::mul(&Int::small(64), &Int::clone((match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: de_words, de_max: _, de_offset: _, first_e: _ } => de_words }))))),
              false => false,
            }) {
              true => Int::eqb(&Int::modulo((match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: _, de_offset: de_offset, first_e: _ } => de_offset }), p), &Int::small(0)),
              false => false,
            }) {
              true => Int::leb(&Int::mul(&Int::pow(&Int::small(2), &k), (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: de_max, de_offset: _, first_e: _ } => de_max })), (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: _, de_offset: de_offset, first_e: _ } => de_offset })),
              false => false,
            }) {
              true => Int::leb(&Int::add(&Int::add(&Int::mul(&Int::pow(&Int::small(2), &k), (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: de_max, de_offset: _, first_e: _ } => de_max })), (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: _, de_offset: de_offset, first_e: _ } => de_offset })), &Int::mul(&Int::pow(&Int::small(2), &Int::small(64)), p)), &Int::mul(&Int::pow(&Int::small(2), &Int::small(64)), (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: de_max, de_offset: _, first_e: _ } => de_max }))),
              false => false,
            }) {
              true => Int::eqb(&Int::modulo(&Int::mul((match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: _, de_offset: _, first_e: first_e } => first_e }), &Int::pow(&Int::small(2), &Int::mul(&k, &b))), p), &Int::modulo(&Int::mul(&Int::mul(&representation::montgomery_factor(r), &representation::montgomery_factor(r)), &Int::pow(&Int::small(2), &Int::mul(&Int::small(64), &b))), p)),
              false => false,
            },
            false => false,
          }
        }
      }
    }
  }
}

pub fn jump_contract(s: &safegcd::Safegcd) -> contract::Contract {
  contract::Contract { signature_of: signature::Signature { parameters: List::cons(safegcd::words_of(&Int::small(5), &signature::Access::Write), List::cons(safegcd::words_of(&safegcd::fg_length(s), &signature::Access::Read), List::new())), returns: None, may_alias: List::new() }, requires: contract::Formula::All(List::new()), ensures: contract::Formula::All(List::new()) }
}

pub fn leave_de_contract(r: &representation::Representation, s: &safegcd::Safegcd) -> contract::Contract {
  {
    let d = safegcd::input_number(&Int::small(2), (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: de_words, de_max: _, de_offset: _, first_e: _ } => de_words }));
    contract::Contract { signature_of: signature::Signature { parameters: List::cons(operation::element(r, &signature::Access::Write), List::cons(safegcd::words_of(&safegcd::de_length(s), &signature::Access::Read), List::new())), returns: None, may_alias: List::new() }, requires: safegcd::at_most(&d, (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: de_max, de_offset: _, first_e: _ } => de_max })), ensures: operation::valid_with(r, &operation::result_value(r), &d) }
  }
}

pub fn output_number(start: &Int, words: &Int) -> contract::Expr {
  operation::value_of(&safegcd::word_positions(words), &operation::outputs_from(start, &safegcd::word_positions(words)))
}

pub fn row_times(s: &safegcd::Safegcd, i: &Int, x: &contract::Expr, y: &contract::Expr) -> contract::Expr {
  {
    let entry = {
      let s = Clone::clone(s);
      Fun::new(move |i0| contract::Expr::Sum(List::cons(contract::Expr::InputAt(Clone::clone(i0)), List::cons(contract::Expr::Number(Int::opp(&Int::pow(&Int::small(2), &safegcd::batch_steps(&s)))), List::new()))))
    };
    contract::Expr::Sum(List::cons(contract::Expr::Product(List::cons(Fun::call(&entry, i), List::cons(Clone::clone(x), List::new()))), List::cons(contract::Expr::Product(List::cons(Fun::call(&entry, &Int::succ(i)), List::cons(Clone::clone(y), List::new()))), List::new())))
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Safegcd {
  pub batches: Int,
  pub first_run: Int,
  pub second_run: Int,
  pub third_run: Int,
  pub fg_words: Int,
  pub de_words: Int,
  pub de_max: Int,
  pub de_offset: Int,
  pub first_e: Int,
}
impl Term for Safegcd {
  fn write(&self, out: &mut String) {
    match *self {
      safegcd::Safegcd { batches: ref x0, first_run: ref x1, second_run: ref x2, third_run: ref x3, fg_words: ref x4, de_words: ref x5, de_max: ref x6, de_offset: ref x7, first_e: ref x8 } => write_application(out, "@Limbsmith.Drivers.Safegcd.Safegcd", &[x0, x1, x2, x3, x4, x5, x6, x7, x8]),
    }
  }
}

pub fn safegcd_script(r: &representation::Representation, s: &safegcd::Safegcd) -> script::Script {
  {
    let element0 = operation::limb_count(r);
    {
      let p = (((Int::small(2), Int::small(3)), Int::small(4)), Int::small(5));
      {
        let negated = Int::small(6);
        match (p) {
          (p0, root) => match (p0) {
            (p1, matrix) => match (p1) {
              (fg, de) => script::Script { lengths: List::cons(Clone::clone(&element0), List::cons(Clone::clone(&element0), List::cons(safegcd::fg_length(s), List::cons(safegcd::de_length(s), List::cons(Int::small(5), List::cons(Clone::clone(&element0), List::cons(Clone::clone(&element0), List::new()))))))), loops: datatypes::app(&script::once(&List::cons(script::fills(&script::Kernel::StartFg, &fg, &List::cons(script::operand_slot(), List::new())), List::cons(script::fills(&script::Kernel::StartDe, &de, &List::new()), List::new()))), &datatypes::app(&script::times((match s { safegcd::Safegcd { batches: batches, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: _, de_offset: _, first_e: _ } => batches }), &List::cons(script::fills(&script::Kernel::JumpSteps, &matrix, &List::cons(Clone::clone(&fg), List::new())), List::cons(script::fills(&script::Kernel::UpdateFg, &fg, &List::cons(Clone::clone(&matrix), List::cons(Clone::clone(&fg), List::new()))), List::cons(script::fills(&script::Kernel::UpdateDe, &de, &List::cons(Clone::clone(&matrix), List::cons(Clone::clone(&de), List::new()))), List::new())))), &script::once(&List::cons(script::fills(&script::Kernel::LeaveDe, &root, &List::cons(Clone::clone(&de), List::new())), List::cons(script::fills(&script::Kernel::Library(operation::Operation::FieldNeg), &negated, &List::cons(Clone::clone(&root), List::new())), List::cons(script::tests(&script::Kernel::IsNegative, &List::cons(Clone::clone(&fg), List::new())), List::new())))))), last_invocation: script::selects(&script::result_slot(), &negated, &root) },
            },
          },
        }
      }
    }
  }
}

pub fn scaled(c: &Int, x: &contract::Expr) -> contract::Expr {
  contract::Expr::Product(List::cons(contract::Expr::Number(Clone::clone(c)), List::cons(Clone::clone(x), List::new())))
}

pub fn start_de_contract(s: &safegcd::Safegcd) -> contract::Contract {
  {
    let n = (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: de_words, de_max: _, de_offset: _, first_e: _ } => de_words });
    contract::Contract { signature_of: signature::Signature { parameters: List::cons(safegcd::words_of(&safegcd::de_length(s), &signature::Access::Write), List::new()), returns: None, may_alias: List::new() }, requires: contract::Formula::All(List::new()), ensures: contract::Formula::All(List::cons(contract::Formula::Equal(safegcd::output_number(&Int::small(2), n), contract::Expr::Number(Int::small(0))), List::cons(contract::Formula::Equal(safegcd::output_number(&Int::add(&Int::small(2), n), n), contract::Expr::Number(match (s) {
        safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: _, de_offset: _, first_e: first_e } => Clone::clone(first_e),
      })), List::new()))) }
  }
}

pub fn start_fg_contract(r: &representation::Representation, s: &safegcd::Safegcd) -> contract::Contract {
  {
    let n = (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: fg_words, de_words: _, de_max: _, de_offset: _, first_e: _ } => fg_words });
    {
      let g = safegcd::output_number(&Int::add(&Int::small(5), n), n);
      contract::Contract { signature_of: signature::Signature { parameters: List::cons(safegcd::words_of(&safegcd::fg_length(s), &signature::Access::Write), List::cons(operation::element(r, &signature::Access::Read), List::new())), returns: None, may_alias: List::new() }, requires: operation::first_valid(r), ensures: contract::Formula::All(List::cons(contract::Formula::Equal(contract::Expr::OutputAt(Int::small(0)), contract::Expr::Number(Int::sub(&Int::pow(&Int::small(2), &Int::small(64)), &Int::small(1)))), List::cons(contract::Formula::Equal(contract::Expr::OutputAt(Int::small(1)), contract::Expr::Number(Int::small(0))), List::cons(contract::Formula::Equal(contract::Expr::OutputAt(Int::small(2)), contract::Expr::Number(Int::small(0))), List::cons(contract::Formula::Equal(safegcd::output_number(&Int::small(5), n), contract::Expr::Number(match (r) {
          representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => Clone::clone(modulus),
        })), List::cons(safegcd::at_most(&g, &Int::sub((match r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus }), &Int::small(1))), List::cons(contract::Formula::Congruent(Clone::clone(&g), operation::first_value(r), match (r) {
          representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => Clone::clone(modulus),
        }), List::new()))))))) }
    }
  }
}

pub fn update_de_contract(r: &representation::Representation, s: &safegcd::Safegcd) -> contract::Contract {
  {
    let n = (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: de_words, de_max: _, de_offset: _, first_e: _ } => de_words });
    {
      let d = safegcd::input_number(&Int::small(7), n);
      {
        let e = safegcd::input_number(&Int::add(&Int::small(7), n), n);
        {
          let row = {
            let d = Clone::clone(&d);
            let e = Clone::clone(&e);
            let n = Clone::clone(n);
            let r = Clone::clone(r);
            let s = Clone::clone(s);
            Fun::new(move |entries| {
              let d = Clone::clone(&d);
              let e = Clone::clone(&e);
              let entries = Clone::clone(entries);
              let n = Clone::clone(&n);
              let r = Clone::clone(&r);
              let s = Clone::clone(&s);
              Fun::new(move |start| {
                let d = Clone::clone(&d);
                let e = Clone::clone(&e);
                let entries = Clone::clone(&entries);
                let n = Clone::clone(&n);
                let r = Clone::clone(&r);
                let s = Clone::clone(&s);
                let start = Clone::clone(start);
                Fun::new(move |multiple| contract::Formula::Congruent(safegcd::scaled(&Int::pow(&Int::small(2), &Int::small(64)), &safegcd::output_number(&start, &n)), contract::Expr::Sum(List::cons(safegcd::row_times(&s, &entries, &d, &e), List::cons(contract::Expr::Number(match (&s) {
                  safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: _, de_offset: de_offset, first_e: _ } => Clone::clone(de_offset),
                }), List::cons(safegcd::scaled((match &r { representation::Representation { modulus: modulus, word_bits: _, weights: _, limb_max: _, value_max: _, montgomery_bits: _ } => modulus }), &contract::Expr::OutputAt(Clone::clone(multiple))), List::new())))), Int::mul(&Int::pow(&Int::small(2), &Int::small(64)), &Int::pow(&Int::small(2), &Int::mul(&Int::small(64), &Int::clone(&n))))))
              })
            })
          };
          contract::Contract { signature_of: safegcd::update_signature(&safegcd::de_length(s)), requires: contract::Formula::All(List::cons(safegcd::at_most(&d, (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: de_max, de_offset: _, first_e: _ } => de_max })), List::cons(safegcd::at_most(&e, (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: _, de_words: _, de_max: de_max, de_offset: _, first_e: _ } => de_max })), safegcd::entries_bounded(s)))), ensures: contract::Formula::All(List::cons(Fun::call(&Fun::call(&Fun::call(&row, &Int::small(1)), &Int::small(2)), &Int::small(0)), List::cons(Fun::call(&Fun::call(&Fun::call(&row, &Int::small(3)), &Int::add(&Int::small(2), n)), &Int::small(1)), List::new()))) }
        }
      }
    }
  }
}

pub fn update_fg_contract(s: &safegcd::Safegcd) -> contract::Contract {
  {
    let n = (match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: fg_words, de_words: _, de_max: _, de_offset: _, first_e: _ } => fg_words });
    {
      let k = safegcd::batch_steps(s);
      {
        let f = safegcd::with_sign(s, &safegcd::input_number(&Int::small(10), n), &contract::Expr::InputAt(Int::small(6)));
        {
          let g = safegcd::with_sign(s, &safegcd::input_number(&Int::add(&Int::small(10), n), n), &contract::Expr::InputAt(Int::small(7)));
          {
            let row = {
              let f = f;
              let g = g;
              let k = Clone::clone(&k);
              let n = Clone::clone(n);
              let s = Clone::clone(s);
              Fun::new(move |entries| {
                let entries = Clone::clone(entries);
                let f = Clone::clone(&f);
                let g = Clone::clone(&g);
                let k = Clone::clone(&k);
                let n = Clone::clone(&n);
                let s = Clone::clone(&s);
                Fun::new(move |start| {
                  let entries = Clone::clone(&entries);
                  let f = Clone::clone(&f);
                  let g = Clone::clone(&g);
                  let k = Clone::clone(&k);
                  let n = Clone::clone(&n);
                  let s = Clone::clone(&s);
                  let start = Clone::clone(start);
                  Fun::new(move |sign| {
                    let entries = Clone::clone(&entries);
                    let f = Clone::clone(&f);
                    let g = Clone::clone(&g);
                    let k = Clone::clone(&k);
                    let n = Clone::clone(&n);
                    let s = Clone::clone(&s);
                    let sign = Clone::clone(sign);
                    let start = Clone::clone(&start);
                    Fun::new(move |shifted_out| contract::Formula::All(List::cons(safegcd::at_most(&contract::Expr::OutputAt(Clone::clone(&sign)), &Int::small(1)), List::cons(safegcd::at_most(&contract::Expr::OutputAt(Clone::clone(shifted_out)), &Int::sub(&Int::pow(&Int::small(2), &k), &Int::small(1))), List::cons(contract::Formula::Congruent(contract::Expr::Sum(List::cons(safegcd::scaled(&Int::pow(&Int::small(2), &k), &safegcd::with_sign(&s, &safegcd::output_number(&start, &n), &contract::Expr::OutputAt(Clone::clone(&sign)))), List::cons(contract::Expr::OutputAt(Clone::clone(shifted_out)), List::new()))), safegcd::row_times(&s, &entries, &f, &g), Int::mul(&Int::pow(&Int::small(2), &k), &Int::mul(&Int::small(2), &Int::pow(&Int::small(2), &Int::mul(&Int::small(64), &Int::clone(&n)))))), List::new())))))
                  })
                })
              })
            };
            contract::Contract { signature_of: safegcd::update_signature(&safegcd::fg_length(s)), requires: contract::Formula::All(List::cons(safegcd::at_most(&contract::Expr::InputAt(Int::small(6)), &Int::small(1)), List::cons(safegcd::at_most(&contract::Expr::InputAt(Int::small(7)), &Int::small(1)), safegcd::entries_bounded(s)))), ensures: contract::Formula::All(List::cons(contract::Formula::Equal(contract::Expr::OutputAt(Int::small(0)), contract::Expr::InputAt(Int::small(0))), List::cons(Fun::call(&Fun::call(&Fun::call(&Fun::call(&row, &Int::small(1)), &Int::small(5)), &Int::small(1)), &Int::small(3)), List::cons(Fun::call(&Fun::call(&Fun::call(&Fun::call(&row, &Int::small(3)), &Int::add(&Int::small(5), n)), &Int::small(2)), &Int::small(4)), List::new())))) }
          }
        }
      }
    }
  }
}

pub fn update_signature(len: &Int) -> signature::Signature {
  signature::Signature { parameters: List::cons(safegcd::words_of(len, &signature::Access::Write), List::cons(safegcd::words_of(&Int::small(5), &signature::Access::Read), List::cons(safegcd::words_of(len, &signature::Access::Read), List::new()))), returns: None, may_alias: List::cons((Int::small(0), Int::small(2)), List::new()) }
}

pub fn with_sign(s: &safegcd::Safegcd, low: &contract::Expr, sign: &contract::Expr) -> contract::Expr {
  contract::Expr::Sum(List::cons(Clone::clone(low), List::cons(safegcd::scaled(&Int::opp(&Int::pow(&Int::small(2), &Int::mul(&Int::small(64), &Int::clone((match s { safegcd::Safegcd { batches: _, first_run: _, second_run: _, third_run: _, fg_words: fg_words, de_words: _, de_max: _, de_offset: _, first_e: _ } => fg_words }))))), sign), List::new())))
}

pub fn word_positions(words: &Int) -> List<Int> {
  list::map(&{
    Fun::new(move |i| Int::mul(&Int::small(64), &Int::clone(i)))
  }, &list::seq(&Int::small(0), &Int::clone(words)))
}

pub fn words_of(len: &Int, a: &signature::Access) -> signature::Passing {
  signature::Passing::Array(Int::small(64), Clone::clone(len), Clone::clone(a))
}
