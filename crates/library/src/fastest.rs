//! `--repr fastest`.

use field::Layout;
use field::prime::Prime;
use ir::{Contract, Operation};

use crate::tune::Tuner;
use crate::{Error, Event, Observer, Options, plan, timing};

/// Races the representations that fit the prime, each with its best unsearched algorithms.
pub(crate) fn layout(
    prime: &Prime,
    options: &Options,
    by_rule: Layout,
    tuner: Option<&mut Tuner>,
    observer: &dyn Observer,
) -> Result<Layout, Error> {
    let mut targets = plan::targets(options).into_iter();
    let (Some(tuner), Some(target)) = (tuner, targets.find(search::host_runs)) else {
        observer.notify(Event::Warning(
            "--repr fastest needs a search, so the fixed rule picks the representation",
        ));
        return Ok(by_rule);
    };
    let mut layouts = field::contenders(prime.value(), options.word);
    layouts.retain(|layout| {
        options
            .limbs
            .is_none_or(|limbs| limbs == layout.representation.limbs())
    });
    layouts.insert(0, by_rule);
    let objective = tuner.objective();
    let race = || {
        let mut costs = vec![0.0; layouts.len()];
        for operation in [
            Operation::Mul,
            Operation::Square,
            Operation::Add,
            Operation::Sub,
        ] {
            let (mut owners, mut entrants) = (Vec::new(), Vec::new());
            for (index, layout) in layouts.iter().enumerate() {
                let signature = Contract::of(&layout.representation, operation).signature;
                for variant in field::variants(layout, operation, plan::style(&target)) {
                    entrants.push((
                        search::compile(&variant.program, &signature, &target)?,
                        signature.clone(),
                    ));
                    owners.push(index);
                }
            }
            let timings = timing::routines(&entrants, target.abi)?;
            for (index, cost) in costs.iter_mut().enumerate() {
                let own = owners
                    .iter()
                    .zip(&timings)
                    .filter(|&(&owner, _)| owner == index);
                *cost += own
                    .map(|(_, timing)| timing.cost(objective))
                    .fold(f64::INFINITY, f64::min);
            }
        }
        Ok(timing::least(costs))
    };
    Ok(layouts[tuner.decide_once(layouts.len(), race)?].clone())
}
