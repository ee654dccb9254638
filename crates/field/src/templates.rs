//! Word programs for the library's functions.
//!
//! Each representation supplies its arithmetic and two conversions, through [`Arithmetic`]. The
//! other functions are written once, in terms of those.

pub(crate) mod cost;
mod montgomery;
mod packed;
pub mod pieces;
mod plumbing;
mod saturated;
pub mod unsaturated;

use ir::{Atom, Builder, Operation, Program, Representation};

use crate::multiword::{Chains, Int, ZERO};
use crate::{Layout, Method};

/// What a program will be turned into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    /// x86-64 with `mulx`, which leaves the flags alone, and two carry flags.
    Adx,
    /// x86-64 with `mul`, which overwrites the one carry flag.
    Baseline,
    /// Source code for a compiler.
    Portable,
}

/// One algorithm for a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    /// Its choices, in words.
    pub name: String,
    /// Its statements, in an order that keeps few values alive.
    pub program: Program,
}

/// Limbs that satisfy the representation's invariant.
pub type Element = Vec<Atom>;

/// Builds the result of a function from its operands, or gives up if their bounds do not allow it.
type Build<'a> = Box<dyn Fn(&mut Builder, &[Element]) -> Option<Element> + 'a>;

/// An algorithm that has not been built yet.
struct Recipe<'a> {
    name: String,
    /// A correction to the count of its operations, in percent, for what the count cannot see.
    handicap: u32,
    build: Build<'a>,
}

impl<'a> Recipe<'a> {
    fn new(
        name: impl Into<String>,
        build: impl Fn(&mut Builder, &[Element]) -> Option<Element> + 'a,
    ) -> Self {
        let (name, build) = (name.into(), Box::new(build));
        Recipe {
            name,
            handicap: 0,
            build,
        }
    }

    fn handicap(mut self, handicap: u32) -> Self {
        self.handicap += handicap;
        self
    }
}

/// What differs between representations.
trait Arithmetic {
    /// Algorithms for a + b.
    fn sums(&self, style: Style) -> Vec<Recipe<'_>>;
    /// Algorithms for a − b.
    fn differences(&self, style: Style) -> Vec<Recipe<'_>>;
    /// Algorithms for a·b.
    fn products(&self, style: Style) -> Vec<Recipe<'_>>;
    /// Algorithms for a².
    fn squares(&self, style: Style) -> Vec<Recipe<'_>>;
    /// The element for an integer of at most twice as many words as p, or of two words.
    fn encode(&self, ir: &mut Builder, x: &Int, style: Style) -> Element;
    /// The number that the limbs spell, with any Montgomery factor still in it.
    fn value(&self, ir: &mut Builder, a: &[Atom]) -> Int;
    /// x mod p, for an x that is a few times an element's value at most.
    fn canonical(&self, ir: &mut Builder, x: Int, style: Style) -> Int;
    /// The integer below p for an element.
    fn decode(&self, ir: &mut Builder, a: &[Atom], style: Style) -> Int {
        self.residue(ir, a, style)
    }
    /// An integer below p that is 0 just if the element is.
    fn residue(&self, ir: &mut Builder, a: &[Atom], style: Style) -> Int {
        let value = self.value(ir, a);
        self.canonical(ir, value, style)
    }
}

impl Style {
    /// The ways to thread carries that suit the style, the usual one first.
    pub(crate) fn chains(self) -> &'static [Chains] {
        match self {
            Style::Adx => &[Chains::Two, Chains::EvenOdd, Chains::RowFirst],
            Style::Baseline => &[Chains::Short],
            Style::Portable => &[Chains::Short, Chains::RowFirst],
        }
    }

    pub(crate) fn usual_chains(self) -> Chains {
        self.chains()[0]
    }
}

/// The algorithms for a function, the one expected to be fastest first. There is at least one.
///
/// Inputs and outputs are in the order that [`ir::Signature`] gives the function's C declaration.
/// The layout comes from [`crate::choose`] or [`crate::contenders`], or has passed [`Layout::check`].
pub fn variants(layout: &Layout, operation: Operation, style: Style) -> Vec<Variant> {
    let representation = &layout.representation;
    let arithmetic = arithmetic(layout);
    let zero = || vec![ZERO; layout.limbs()];
    let (recipes, arity) = match operation {
        Operation::Add => (arithmetic.sums(style), 2),
        Operation::Sub => (arithmetic.differences(style), 2),
        Operation::Mul => (arithmetic.products(style), 2),
        Operation::Square => (arithmetic.squares(style), 1),
        Operation::Neg => {
            let from_zero = |Recipe {
                                 name,
                                 handicap,
                                 build,
                             }| {
                let build: Build = build;
                Recipe::new(name, move |ir, a| build(ir, &[zero(), a[0].clone()]))
                    .handicap(handicap)
            };
            (
                arithmetic
                    .differences(style)
                    .into_iter()
                    .map(from_zero)
                    .collect(),
                1,
            )
        }
        _ => {
            let program = plumbing::program(representation, &*arithmetic, operation, style);
            let name = "plain".to_owned();
            return vec![Variant { name, program }];
        }
    };
    let built = recipes.iter().filter_map(|recipe| {
        let program = build(representation, recipe, arity)?;
        let name = recipe.name.clone();
        Some((Variant { name, program }, recipe.handicap))
    });
    cost::shortlist(built.collect())
}

fn build(representation: &Representation, recipe: &Recipe, arity: usize) -> Option<Program> {
    let mut ir = Builder::new(representation.word_bits);
    let operands: Vec<Element> = (0..arity).map(|_| input(&mut ir, representation)).collect();
    let result = (recipe.build)(&mut ir, &operands)?;
    Some(ir.finish(result))
}

fn arithmetic(layout: &Layout) -> Box<dyn Arithmetic + '_> {
    let representation = &layout.representation;
    match layout.method {
        Method::Montgomery => Box::new(montgomery::Montgomery::new(representation)),
        Method::Saturated => Box::new(saturated::Saturated::new(representation)),
        Method::Unsaturated => Box::new(unsaturated::Unsaturated::new(representation)),
    }
}

/// The value of an element's limbs modulo p, with any Montgomery factor left in.
pub(crate) fn reduced_value(ir: &mut Builder, layout: &Layout, a: &[Atom], style: Style) -> Int {
    arithmetic(layout).residue(ir, a, style)
}

/// Limbs whose value is congruent to x, which is not much above p.
pub(crate) fn with_value(ir: &mut Builder, layout: &Layout, x: Int, style: Style) -> Element {
    match layout.method {
        Method::Montgomery if x.max() <= &layout.representation.value_max => {
            x.padded(layout.limbs())
        }
        Method::Montgomery => {
            packed::canonical(ir, x, &layout.representation.modulus).padded(layout.limbs())
        }
        Method::Saturated | Method::Unsaturated => arithmetic(layout).encode(ir, &x, style),
    }
}

/// Declares the limbs of an element as the next inputs.
pub(crate) fn input(ir: &mut Builder, representation: &Representation) -> Element {
    let limb = |&max| {
        let word = ir.input(representation.word_bits);
        ir.assume_at_most(word, max)
    };
    representation.limb_max.iter().map(limb).collect()
}
