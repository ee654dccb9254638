//! Extracted from `Limbsmith.Same.Against`. Do not edit.

use crate::prelude::*;

pub fn check_against(abi: &call::Convention, text: &instruction::Image, sg: &signature::Signature, required: &contract::Formula, source: &program::Program, effort: &graph::Tuning) -> Option<checker::Footprint> {
  match (flatten::same_widths((match source { program::Program { input_widths: input_widths, statements: _, output_atoms: _ } => input_widths }), &signature::widths_in(sg))) {
    true => match (checker::obligations(abi, text, &contract::Contract { signature_of: Clone::clone(sg), requires: Clone::clone(required), ensures: contract::Formula::All(List::new()) })) {
      checker::Lifting::Owes(cases) => match (list::forallb(&{
        let __3 = source;
        {
          let __2 = required;
          {
            let __1 = sg;
            {
              let __0 = effort;
              {
                let __0 = Clone::clone(__0);
                let __1 = Clone::clone(__1);
                let __2 = Clone::clone(__2);
                let __3 = Clone::clone(__3);
                Fun::new(move |__4| against::computes(&__0, &__1, &__2, &__3, __4))
              }
            }
          }
        }
      }, &cases)) {
        true => Some(checker::footprint_of(&cases)),
        false => None,
      },
      checker::Lifting::Declines(_, _, _) => None,
    },
    false => None,
  }
}

pub fn computes(effort: &graph::Tuning, sg: &signature::Signature, required: &contract::Formula, source: &program::Program, o: &checker::Obligation) -> bool {
  match (same::same(effort, &against::required_in(o, sg, required), source, (match (match o { checker::Obligation { case_of: _, lifted_of: lifted_of, owed: _ } => lifted_of }) { lift::Lifted { lifted_program: lifted_program, origins: _, depth_used: _, clobbered: _, path: _ } => lifted_program }))) {
    same::Verdict::Equivalent => true,
    _ => false,
  }
}

pub fn required_in(o: &checker::Obligation, sg: &signature::Signature, required: &contract::Formula) -> contract::Formula {
  {
    let places = map::numbered(&call::input_places(sg));
    {
      let coincides = {
        let o = Clone::clone(o);
        let places = Clone::clone(&places);
        Fun::new(move |place| contract::Formula::Equal(contract::Expr::InputAt(entry::first_name((match (match &o { checker::Obligation { case_of: case_of, lifted_of: _, owed: _ } => case_of }) { bytes::Aliasing { equal_pairs: equal_pairs, possible_pairs: _ } => equal_pairs }), &places, (match place { (x, _) => x }))), contract::Expr::InputAt(match (place) {
          (x, _) => Clone::clone(x),
        })))
      };
      contract::Formula::All(List::cons(Clone::clone(required), list::map(&coincides, &places)))
    }
  }
}
