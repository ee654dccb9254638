//! What all representations in full words share: sums, differences, products before their
//! reduction, and the last correction that restores the invariant.
//!
//! The invariant is a value below p, below 2p, or anything that fits.

use dashu_int::UBig;
use ir::{Atom, Builder, Representation};

use super::{Element, Recipe, Style};
use crate::multiword::product::{Rows, Scan};
use crate::multiword::{Chains, Int, Masks, Scaling, Term, ZERO, bit_length, power_of_two};
use crate::shape::Shape;

/// With fewer words than this, the additions that Karatsuba's method takes cost more than it saves.
const KARATSUBA_FROM: usize = 14;

/// Elements in full words.
pub struct Packed {
    /// The prime.
    pub p: UBig,
    /// The word size.
    pub word_bits: u32,
    /// The number of words, n.
    pub len: usize,
    /// The largest value of an element.
    pub max: UBig,
    /// Wⁿ.
    pub radix: UBig,
}

/// Which word products are taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Factors {
    /// All of a·b.
    Product,
    /// For a·b: three products of half the length (Karatsuba, 1962).
    Halves,
    /// For a²: the products aᵢ·aⱼ with i < j, whose sum is doubled, and then the aᵢ².
    Triangle,
    /// For a²: as [`Rows::square_of_doubled`].
    DoubledOperand,
}

/// How to multiply, without reducing.
#[derive(Clone, Copy)]
pub struct Multiplication {
    /// Which word products are taken.
    pub factors: Factors,
    /// In which order they are summed.
    pub scan: Scan,
    /// How carries are threaded.
    pub chains: Chains,
}

impl Multiplication {
    /// The name of these choices in a variant's name, but for the chains.
    pub fn name(self) -> String {
        let factors = match self.factors {
            Factors::Product => "",
            Factors::Halves => "Karatsuba in ",
            Factors::Triangle => "doubled triangle in ",
            Factors::DoubledOperand => "doubled operand in ",
        };
        format!("{factors}{}", self.scan.name())
    }

    /// The rows to sum. The first and last operands are the same for a square.
    pub fn rows(self, ir: &mut Builder, a: &Int, b: &Int) -> Rows {
        match self.factors {
            Factors::Product | Factors::Halves => Rows::product(a, b),
            Factors::Triangle => Rows::triangle(a),
            Factors::DoubledOperand => Rows::square_of_doubled(ir, a),
        }
    }

    /// a·b.
    pub fn product(self, ir: &mut Builder, a: &Int, b: &Int) -> Int {
        let (product, _) = self.product_withholding(ir, a, b, false);
        product.at_most(ir, a.max() * b.max())
    }

    /// t and h with a·b = t + h·W^(2n−1). If `withhold`, h is the high word of the highest word
    /// product, which is known long before the carries reach it. Otherwise it is 0.
    pub fn product_withholding(
        self,
        ir: &mut Builder,
        a: &Int,
        b: &Int,
        withhold: bool,
    ) -> (Int, Atom) {
        if self.factors == Factors::Halves {
            return (a.karatsuba(ir, b, self.scan, self.chains), ZERO);
        }
        let mut rows = self.rows(ir, a, b);
        let top = |ir: &mut Builder, rows: &mut Rows| {
            if withhold {
                rows.withhold_top(ir)
            } else {
                ZERO
            }
        };
        if self.factors != Factors::Triangle {
            let high = top(ir, &mut rows);
            return (rows.sum(ir, self.scan, self.chains), high);
        }
        let triangle = rows.sum(ir, self.scan, self.chains);
        let mut diagonal = Rows::diagonal(a);
        let high = top(ir, &mut diagonal);
        (triangle.doubled_plus(ir, &diagonal, self.chains), high)
    }
}

impl Packed {
    /// The elements of a representation whose limbs are full words.
    pub fn new(representation: &Representation) -> Packed {
        let len = representation.weights.len();
        Packed {
            p: representation.modulus.clone(),
            word_bits: representation.word_bits,
            len,
            max: representation.value_max.clone(),
            radix: power_of_two(len as u32 * representation.word_bits),
        }
    }

    /// The value of an element.
    pub fn value(&self, ir: &mut Builder, a: &[Atom]) -> Int {
        Int::new(ir, a).at_most(ir, self.max.clone())
    }

    /// The values of the first and the last operand, which are the same if there is only one.
    pub fn operands(&self, ir: &mut Builder, operands: &[Element]) -> (Int, Int) {
        (
            self.value(ir, &operands[0]),
            self.value(ir, &operands[operands.len() - 1]),
        )
    }

    /// Whether any n words are an element.
    fn holds_any_value(&self) -> bool {
        &self.max + 1u8 == self.radix
    }

    /// An element congruent to x. Each bit by which x is too long costs one correction.
    pub fn settle(&self, ir: &mut Builder, mut x: Int, masks: Masks) -> Element {
        while *x.max() > self.max {
            x = if self.holds_any_value() && *x.max() < &self.radix << 1 {
                x.wrap_carry(ir, self.len, &self.p, masks)
            } else {
                x.reduced_once(ir, &halving_multiple(&self.p, x.max()))
            };
        }
        x.padded(self.len)
    }

    /// The ways to multiply two elements, or to square one, that suit the style.
    pub fn multiplications(&self, square: bool, style: Style) -> Vec<Multiplication> {
        let mut all_factors = vec![if square {
            Factors::Triangle
        } else {
            Factors::Product
        }];
        if square && self.has_spare_bit() {
            all_factors.push(Factors::DoubledOperand);
        }
        let mut choices = Vec::new();
        for factors in all_factors {
            for &chains in style.chains() {
                let scan = Scan::Rows;
                choices.push(Multiplication {
                    factors,
                    scan,
                    chains,
                });
            }
            let (scan, chains) = (Scan::Columns, style.usual_chains());
            choices.push(Multiplication {
                factors,
                scan,
                chains,
            });
        }
        if !square && self.len >= KARATSUBA_FROM {
            let (factors, scan, chains) = (Factors::Halves, Scan::Rows, style.usual_chains());
            choices.push(Multiplication {
                factors,
                scan,
                chains,
            });
        }
        choices
    }

    /// What a way to multiply loses beyond its count of operations, in percent. The figures come from
    /// timing unsearched code on Zen 3, and from compiling with GCC 12 and Clang 19.
    pub fn handicap(&self, product: Multiplication, style: Style) -> u32 {
        let chains = match (style, product.chains) {
            // Compilers hold a 32-bit carry in a 64-bit sum, which is what short chains in rows become.
            (Style::Portable, chains) if self.word_bits == 32 => {
                40 * u32::from(chains != Chains::Short || product.scan != Scan::Rows)
            }
            (Style::Adx, Chains::EvenOdd) => 5,
            (Style::Adx, Chains::RowFirst) => 3,
            _ => 0,
        };
        // A triangle's words all wait in registers for its doubling.
        let waits =
            product.factors == Factors::Triangle && self.has_spare_bit() && style == Style::Adx;
        chains + 4 * u32::from(waits)
    }

    /// Whether twice an element still fits in n words.
    fn has_spare_bit(&self) -> bool {
        &self.max << 1 < self.radix
    }

    /// Algorithms for a + b.
    pub fn sums(&self) -> Vec<Recipe<'_>> {
        let sum = |ir: &mut Builder, operands: &[Element]| {
            let (a, b) = self.operands(ir, operands);
            a.plus(ir, &b, 0)
        };
        if self.holds_any_value() {
            return both_masks("wrapped twice", move |ir, operands, masks| {
                let sum = sum(ir, operands);
                self.settle(ir, sum, masks)
            });
        }
        let modulus = &self.max + 1u8;
        let mut recipes = both_masks("subtract and add back", move |ir, operands, masks| {
            sum(ir, operands)
                .reduced_in_place(ir, &modulus, masks)
                .padded(self.len)
        });
        let trial = Recipe::new("trial subtraction", move |ir, operands| {
            let sum = sum(ir, operands);
            Some(self.settle(ir, sum, Masks::And))
        });
        recipes.push(Recipe::new("fold the top words first", |ir, operands| {
            self.sum_folding_top(ir, operands)
        }));
        // A trial subtraction has the shortest path, as long as both of its results fit in registers.
        let handicap = if self.len <= 6 { 35 } else { 0 };
        let others = recipes.into_iter().map(|recipe| recipe.handicap(handicap));
        [trial].into_iter().chain(others).collect()
    }

    /// a + b for p = 2^k − δ. The top words are added first, and what they hold above bit k is folded
    /// into the sum of the others, which then stream through on two chains.
    fn sum_folding_top(&self, ir: &mut Builder, operands: &[Element]) -> Option<Element> {
        let (shape, last) = (Shape::of(&self.p), self.len - 1);
        let [a, b] = [&operands[0], &operands[1]];
        let top = Int::from_word(ir, a[last]).plus(ir, &Int::from_word(ir, b[last]), 0);
        let (kept, excess) = top.split_bits(
            ir,
            shape.exponent.checked_sub(last as u32 * self.word_bits)?,
        );
        let excess = excess.times(
            ir,
            &UBig::try_from(shape.delta).ok()?,
            Scaling::plain(Chains::Two),
        );
        let &[excess] = excess.words() else {
            return None;
        };
        let mut terms: Vec<Term> = (0..last).map(|i| Term::word(i, b[i])).collect();
        terms.push(Term::word(0, excess));
        let sum = Int::new(ir, &[&a[..last], &kept.padded(1)].concat()).plus_terms(
            ir,
            &terms,
            Chains::Two,
        );
        (*sum.max() <= self.max).then(|| sum.padded(self.len))
    }

    /// Algorithms for a − b.
    pub fn differences(&self) -> Vec<Recipe<'_>> {
        if self.holds_any_value() {
            return both_masks("wrapped twice", |ir, operands, masks| {
                let (a, b) = self.operands(ir, operands);
                a.minus_wrapping(ir, &b, self.len, &self.p, masks)
                    .padded(self.len)
            });
        }
        let modulus = || &self.max + 1u8;
        let mut recipes = both_masks("add back", move |ir, operands, masks| {
            let (a, b) = self.operands(ir, operands);
            a.minus_modulo(ir, &b, &modulus(), masks).padded(self.len)
        });
        if bit_length(&(&self.radix - modulus())) <= self.word_bits {
            recipes.push(Recipe::new(
                "take off the complement",
                move |ir, operands| {
                    let (a, b) = self.operands(ir, operands);
                    Some(
                        a.minus_modulo_near(ir, &b, self.len, &modulus())
                            .padded(self.len),
                    )
                },
            ));
        }
        recipes
    }
}

fn both_masks<'a>(
    name: &str,
    build: impl Fn(&mut Builder, &[Element], Masks) -> Element + Clone + 'a,
) -> Vec<Recipe<'a>> {
    let recipe = |masks: Masks| {
        let build = build.clone();
        let name = format!("{name}, {}", masks.name());
        Recipe::new(name, move |ir, operands| Some(build(ir, operands, masks)))
    };
    [Masks::And, Masks::Select].map(recipe).into()
}

/// The largest p·2^j that is at most `max`. One conditional subtraction brings a number below it.
fn halving_multiple(p: &UBig, max: &UBig) -> UBig {
    p << (bit_length(&(max / p)) - 1) as usize
}

/// x mod p. Each bit by which x is too long costs one conditional subtraction.
pub fn canonical(ir: &mut Builder, mut x: Int, p: &UBig) -> Int {
    while x.max() >= p {
        x = x.reduced_once(ir, &halving_multiple(p, x.max()));
    }
    x
}
