//! Other ways to compute a word program's sums.
//!
//! Source code adds its words in whatever order its author or generator found natural. Here the
//! additions are read back as sums of many words (`sums`), whose terms are gathered into rows,
//! shared subtotals and multiples of one constant (`groups`), and added again (`rebuild`). No
//! modulus and no algorithm is recognised, yet a Montgomery multiplication comes back with half the
//! products if it is a square, and with the shortcuts that its prime's shape allows.
//!
//! Nothing here is trusted: the checker compares the final machine code with the source.

mod groups;
mod multiple;
mod number;
mod opaque;
mod rebuild;
mod sums;

use ir::{Expr, Formula, Program};

pub use opaque::opaque_variants;

/// Longer programs are left as they are. The analysis is quadratic at worst.
const LONGEST: usize = 4000;

/// How to add the terms again.
#[derive(Clone, Copy, Debug)]
struct Style {
    /// Add at once all that waits for no word of the sum itself, and compute repeated products once.
    /// Otherwise each row is added when its lowest word is wanted.
    is_separated: bool,
    /// Shift, where a constant factor allows it.
    shifts: bool,
}

/// A program that should compute the same as another.
#[derive(Clone, Debug)]
pub struct Variant {
    /// How it was made.
    pub name: &'static str,
    /// The program.
    pub program: Program,
}

/// Well-formed programs, all different, that agree with `program` on inputs that satisfy `requires`.
pub fn variants(program: &Program, requires: &Formula) -> Vec<Variant> {
    const STYLES: [(&str, bool, bool); 4] = [
        ("separated, with shifts", true, true),
        ("interleaved, with shifts", false, true),
        ("separated", true, false),
        ("interleaved", false, false),
    ];
    if program.statements.len() > LONGEST {
        return Vec::new();
    }
    let mut maxima = vec![u64::MAX; program.inputs.len()];
    note_bounds(requires, &mut maxima);
    let source = sums::Analysis::of(program, &maxima);
    let mut found: Vec<Variant> = Vec::new();
    for (name, is_separated, shifts) in STYLES {
        let style = Style {
            is_separated,
            shifts,
        };
        // Values are rebuilt by recursion, when they are first wanted.
        let rebuilt = kernel::with_stack(|| rebuild::rebuild(&source, &maxima, style));
        let is_new = |new: &Program| new != program && found.iter().all(|v| v.program != *new);
        if let Some(program) = rebuilt.filter(|new| is_new(new) && new.is_well_formed()) {
            found.push(Variant { name, program });
        }
    }
    found
}

fn note_bounds(requires: &Formula, maxima: &mut [u64]) {
    match requires {
        Formula::All(parts) => parts.iter().for_each(|part| note_bounds(part, maxima)),
        Formula::AtMost(Expr::Input(index), Expr::Const(most)) => {
            if let (Some(max), Ok(most)) = (maxima.get_mut(*index as usize), most.try_into()) {
                *max = u64::min(*max, most);
            }
        }
        _ => {}
    }
}
