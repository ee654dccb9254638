//! One word program for each way in which equal pointers change what a function computes.
//!
//! A word program cannot tell whether two pointers are equal. So for each hazard the function is
//! imported again with the two as one, which may leave further hazards. The programs form a tree:
//! a call goes to the first child whose pair of pointers is equal, and stays where there is none.

use serde::{Deserialize, Serialize};

use crate::symbolic::Subject;
use crate::{Hazard, Kind, Refusal, Source, symbolic};

/// The most cases of one function.
pub const MAX_CASES: usize = 63;

/// What a function computes when certain of its pointers are equal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Case {
    /// The earlier case that this one is part of, numbered from 1, or 0 for the function as imported.
    pub parent: usize,
    /// The two parameters that are equal here, and need not be there.
    pub equal: (usize, usize),
    /// The program. Of equal pointers it uses the first, and takes the others as unused scalars.
    pub source: Source,
}

/// For each of `count` parameters, the first that is the same pointer in case `number`.
pub(crate) fn representatives(cases: &[Case], number: usize, count: usize) -> Vec<usize> {
    match number.checked_sub(1).map(|index| &cases[index]) {
        None => (0..count).collect(),
        Some(case) => merged(&representatives(cases, case.parent, count), case.equal),
    }
}

fn merged(first: &[usize], (a, b): (usize, usize)) -> Vec<usize> {
    first
        .iter()
        .map(|&own| if own == a.max(b) { a.min(b) } else { own })
        .collect()
}

/// Appends the cases below `parent`, which has these hazards. The pairs `apart` are known to differ.
pub(crate) fn split(
    subject: Subject,
    cases: &mut Vec<Case>,
    parent: usize,
    hazards: &[Hazard],
    mut apart: Vec<(usize, usize)>,
) -> Result<(), Refusal> {
    let first = representatives(cases, parent, subject.function.parameters.len());
    for Hazard { pair, cause } in hazards {
        if apart
            .iter()
            .any(|&(a, b)| [(first[a], first[b]), (first[b], first[a])].contains(pair))
        {
            continue;
        }
        if cases.len() == MAX_CASES {
            let what = format!(
                "{}, which with the others makes more than {MAX_CASES} cases",
                cause.what
            );
            return Err(Refusal {
                kind: Kind::General,
                location: cause.location.clone(),
                what,
            });
        }
        let mut translation = symbolic::translate(subject, &merged(&first, *pair))?;
        translation.source.declaration = None;
        cases.push(Case {
            parent,
            equal: *pair,
            source: translation.source,
        });
        let number = cases.len();
        split(subject, cases, number, &translation.hazards, apart.clone())?;
        apart.push(*pair);
    }
    Ok(())
}
