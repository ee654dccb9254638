//! What a search starts from: the algorithms for a function, and the best of their unsearched code.

use field::Variant;
use import::Source;
use library::Error;
use search::Target;
use x86::Routine;

use crate::prove;

/// The proved beginnings of a search. They are the same on every machine.
#[derive(Clone, Debug)]
pub struct Start {
    /// The code that the static model likes best.
    pub routine: Routine,
    /// The algorithms whose unsearched code was proved: the source's own, then the most promising.
    pub variants: Vec<Variant>,
}

impl Start {
    /// Compiles and proves the function as written and regrouped, or else in a form that hides its
    /// operands from the simplifications that the checker did not follow.
    pub fn of(source: &Source, target: &Target) -> Result<Start, Error> {
        let proved = |regroup::Variant { name, program }| {
            let routine = search::compile(&program, &source.signature, target)?;
            prove(source, target.abi, &routine)?;
            let name = name.into();
            Ok::<_, Error>((Variant { name, program }, routine))
        };
        let written = proved(regroup::Variant {
            name: "as written",
            program: source.program.clone(),
        });
        let first = written.or_else(|error| {
            let mut resorts = regroup::opaque_variants(&source.program).into_iter();
            resorts
                .find_map(|variant| proved(variant).ok())
                .ok_or(error)
        })?;
        let regrouped = regroup::variants(&source.program, &source.requires).into_iter();
        let mut others: Vec<_> = regrouped
            .filter_map(|variant| proved(variant).ok())
            .collect();
        let cost = |(_, routine): &(Variant, Routine)| search::static_cost(routine);
        others.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        let best = others.first().filter(|other| cost(other) < cost(&first));
        Ok(Start {
            routine: best.unwrap_or(&first).1.clone(),
            variants: [first]
                .into_iter()
                .chain(others)
                .map(|(variant, _)| variant)
                .collect(),
        })
    }
}
