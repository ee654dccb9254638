//! Writes a finished proof as a certificate, with only the steps that its conclusion uses.

use ir::certificate::{self, Certificate, Combination, Premise, Proof, Step};
use itertools::Itertools;

use crate::ledger::{Case, FactId, Ledger, Multiple, Outline, Reason};
use crate::poly::Poly;
use crate::system::System;

/// The certificate of a proof that has no hole.
pub fn certificate(system: &System, ledger: &Ledger, proof: &Case<Outline>) -> Certificate {
    let mut writer = Writer {
        ledger,
        is_needed: needed(ledger, proof),
        heights: vec![0; ledger.len()],
        height: 0,
    };
    Certificate {
        definitions: system.added.clone(),
        proof: writer.branch(proof),
    }
}

fn conclusions(case: &Case<Outline>, found: &mut Vec<FactId>) {
    fn of_outline(outline: &Outline, found: &mut Vec<FactId>) {
        match outline {
            Outline::Open => {}
            Outline::By(fact) => found.push(*fact),
            Outline::Each(parts) => parts.iter().for_each(|part| of_outline(part, found)),
            Outline::Choose(_, part) => of_outline(part, found),
            Outline::Cases(_, cases) => cases.iter().for_each(|case| conclusions(case, found)),
            Outline::Alternatives(_, cases) => cases.iter().for_each(|c| conclusions(c, found)),
        }
    }
    match &case.ending {
        Ok(outline) => of_outline(outline, found),
        Err(falsehood) => found.push(*falsehood),
    }
}

fn premises(reason: &Reason) -> Vec<FactId> {
    match reason {
        Reason::Given(_) | Reason::Supposed | Reason::Direct(_) => Vec::new(),
        Reason::Sum(sum)
        | Reason::Bound(_, sum)
        | Reason::Disjoint { multiple: sum, .. }
        | Reason::SameOperands(_, sum) => sum.iter().map(|multiple| multiple.fact).collect(),
        Reason::Product(a, b) | Reason::Squeeze(a, b) => vec![*a, *b],
        Reason::Cancel(a, _) | Reason::Narrow(a) | Reason::Also(a) => vec![*a],
        Reason::Lemma(_, cases) => {
            let endings = cases.iter().map(|case| case.ending.clone());
            endings
                .flat_map(|e| e.unwrap_or_else(|f| vec![f]))
                .collect()
        }
    }
}

fn needed(ledger: &Ledger, proof: &Case<Outline>) -> Vec<bool> {
    let mut is_needed = vec![false; ledger.len()];
    let mut pending = Vec::new();
    conclusions(proof, &mut pending);
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_needed[id.0], true) {
            pending.extend(premises(&ledger[id].reason));
            pending.extend(&ledger[id].narrowings);
        }
    }
    is_needed
}

struct Writer<'a> {
    ledger: &'a Ledger,
    is_needed: Vec<bool>,
    /// Where each written fact lies on the checker's stack.
    heights: Vec<u32>,
    height: u32,
}

impl Writer<'_> {
    fn branch(&mut self, case: &Case<Outline>) -> Proof {
        let height = self.height;
        let steps = self.steps(&case.facts);
        let rest = match &case.ending {
            Ok(outline) => self.proof(outline),
            Err(falsehood) => Proof::Impossible(self.premise(*falsehood)),
        };
        self.height = height;
        Proof::After(steps, Box::new(rest))
    }

    fn proof(&mut self, outline: &Outline) -> Proof {
        match outline {
            Outline::Open => unreachable!("only finished proofs are written"),
            Outline::By(fact) => Proof::By(vec![(Poly::constant(1).export(), self.premise(*fact))]),
            Outline::Each(parts) => Proof::Each(parts.iter().map(|p| self.proof(p)).collect()),
            Outline::Choose(index, part) => Proof::Choose(*index as u32, self.proof(part).into()),
            Outline::Cases(poly, cases) => {
                let [yes, no] = cases.each_ref().map(|case| Box::new(self.branch(case)));
                Proof::Cases(poly.export(), yes, no)
            }
            Outline::Alternatives(index, cases) => {
                let proofs = cases.iter().map(|case| self.branch(case));
                Proof::Alternatives(*index as u32, proofs.collect())
            }
        }
    }

    fn lemma_case(&mut self, case: &Case<Vec<FactId>>) -> certificate::Case {
        let height = self.height;
        let steps = self.steps(&case.facts);
        self.height = height;
        match &case.ending {
            Ok(facts) => {
                let premises = facts.iter().map(|fact| self.premise(*fact));
                certificate::Case::Concludes(steps, premises.collect())
            }
            Err(falsehood) => certificate::Case::Impossible(steps, self.premise(*falsehood)),
        }
    }

    fn steps(&mut self, facts: &[FactId]) -> Vec<Step> {
        let mut steps = Vec::new();
        for &id in facts {
            let is_needed = self.is_needed[id.0];
            if is_needed {
                steps.extend(self.step(id));
            }
            let is_pushed = match self.ledger[id].reason {
                Reason::Given(_) | Reason::Narrow(_) => false,
                Reason::Supposed => true,
                Reason::Also(lemma) => self.is_needed[lemma.0],
                _ => is_needed,
            };
            if is_pushed {
                self.heights[id.0] = self.height;
                self.height += 1;
            }
        }
        steps
    }

    fn step(&mut self, id: FactId) -> Option<Step> {
        let fact = &self.ledger[id];
        Some(match &fact.reason {
            Reason::Given(_) | Reason::Supposed | Reason::Also(_) => return None,
            Reason::Sum(sum) => Step::Sum(self.combination(sum)),
            Reason::Product(a, b) => Step::Product(self.premise(*a), self.premise(*b)),
            Reason::Bound(scale, sum) => {
                Step::Bound(fact.poly.export(), scale.clone(), self.combination(sum))
            }
            Reason::Cancel(a, divisor) => Step::Cancel(self.premise(*a), divisor.clone()),
            Reason::Squeeze(a, b) => Step::Squeeze(self.premise(*a), self.premise(*b)),
            Reason::Narrow(a) => Step::Narrow(self.premise(*a)),
            Reason::Direct(step) => step.clone(),
            Reason::Disjoint {
                definition,
                position,
                first_is_high,
                multiple,
            } => Step::Disjoint {
                definition: *definition as u32,
                position: *position as u32,
                first_is_high: *first_is_high,
                multiple: self.combination(multiple),
            },
            Reason::SameOperands(definition, sum) => Step::SameOperands {
                definition: *definition as u32,
                sum: self.combination(sum),
            },
            Reason::Lemma(poly, cases) => {
                let [yes, no] = cases.each_ref().map(|case| self.lemma_case(case));
                Step::Lemma(poly.export(), yes, no)
            }
        })
    }

    /// Each fact once, in order, so that neighbours cancel early in the checker's merge.
    fn combination(&self, sum: &[Multiple]) -> Combination {
        let by_fact = sum.iter().sorted_by_key(|m| m.fact).chunk_by(|m| m.fact);
        let multipliers = by_fact.into_iter().map(|(fact, multiples)| {
            let terms = multiples.map(|m| (m.monomial, m.coefficient.clone()));
            (terms.collect::<Poly>().export(), self.premise(fact))
        });
        multipliers.filter(|(poly, _)| !poly.is_empty()).collect()
    }

    fn premise(&self, id: FactId) -> Premise {
        match self.ledger[id].reason {
            Reason::Given(premise) => premise,
            _ => Premise::Derived(self.heights[id.0]),
        }
    }
}
