//! Finds instructions for any movement of bytes between vectors.
//!
//! One instruction is tried first, and then one whose operands each take one more. Failing that,
//! the bytes are split in two groups, which are moved apart and blended. The groups get simpler
//! until one shift or one `pshufb` moves each.

use iced_x86::Mnemonic::{self, *};
use rustc_hash::FxHashMap;

use crate::features::{Feature, Features};
use crate::machine::Size;

/// What one byte of a result is to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Want<S> {
    Any,
    Zero,
    From(S, u8),
}

use Want::{Any, From, Zero};

type Wants = Vec<Want<u8>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Plan {
    Source(u8),
    Constant(Vec<u8>),
    Step {
        mnemonic: Mnemonic,
        immediate: Option<u8>,
        operands: Vec<(Plan, Size)>,
    },
}

impl Plan {
    /// The cost of one instruction. A constant costs 1.
    pub const STEP: u32 = 4;

    pub fn cost(&self) -> u32 {
        match self {
            Plan::Source(_) => 0,
            Plan::Constant(_) => 1,
            Plan::Step {
                mnemonic, operands, ..
            } => {
                let crosses_halves = matches!(mnemonic, Vpermq | Vperm2i128);
                let distinct = operands
                    .iter()
                    .enumerate()
                    .filter(|&(at, operand)| !operands[..at].contains(operand));
                Plan::STEP
                    + 2 * u32::from(crosses_halves)
                    + distinct.map(|(_, operand)| operand.0.cost()).sum::<u32>()
            }
        }
    }

    fn step(
        mnemonic: Mnemonic,
        immediate: Option<u8>,
        size: usize,
        operands: impl IntoIterator<Item = Plan>,
    ) -> Plan {
        Plan::Step {
            mnemonic,
            immediate,
            operands: operands
                .into_iter()
                .map(|plan| (plan, size as Size))
                .collect(),
        }
    }

    /// With these plans for its sources.
    fn after(self, sources: &impl Fn(u8) -> Plan) -> Plan {
        match self {
            Plan::Source(source) => sources(source),
            Plan::Constant(_) => self,
            Plan::Step {
                mnemonic,
                immediate,
                operands,
            } => Plan::Step {
                mnemonic,
                immediate,
                operands: operands
                    .into_iter()
                    .map(|(plan, size)| (plan.after(sources), size))
                    .collect(),
            },
        }
    }
}

/// What one instruction with one immediate does. Its sources are its operands.
struct Pattern {
    mnemonic: Mnemonic,
    immediate: Option<u8>,
    operands: Vec<Size>,
    bytes: Wants,
    /// Whether it is worth trying on operands that are shuffles themselves.
    is_outer: bool,
}

/// Collects the patterns for one size, from the most preferred.
struct Catalogue {
    size: usize,
    patterns: Vec<Pattern>,
}

impl Catalogue {
    /// `lane` maps an immediate and the index of a lane to an operand and its lane, or to zero.
    fn add(
        &mut self,
        mnemonic: Mnemonic,
        immediates: &[Option<u8>],
        operands: &[usize],
        width: usize,
        lane: impl Fn(usize, usize) -> Option<(usize, usize)>,
    ) {
        for &immediate in immediates {
            let byte = |at: usize| match lane(immediate.unwrap_or(0).into(), at / width) {
                Some((operand, from)) => From(operand as u8, (from * width + at % width) as u8),
                None => Zero,
            };
            let (operands, bytes) = (
                operands.iter().map(|&size| size as Size).collect(),
                (0..self.size).map(byte).collect(),
            );
            self.patterns.push(Pattern {
                mnemonic,
                immediate,
                operands,
                bytes,
                is_outer: immediates.len() < 256,
            });
        }
    }

    fn patterns(features: Features, size: usize) -> Vec<Pattern> {
        let mut this = Catalogue {
            size,
            patterns: Vec::new(),
        };
        let (one, two) = (&[size][..], &[size, size][..]);
        let below = |end: usize, step| {
            (step..end)
                .step_by(step)
                .map(|byte| Some(byte as u8))
                .collect::<Vec<_>>()
        };
        let every: Vec<_> = (0..=255).map(Some).collect();
        let field = |immediate: usize, index: usize| immediate >> (2 * (index % 4)) & 3;
        this.add(Pshufd, &every, one, 4, |imm, i| {
            Some((0, i / 4 * 4 + field(imm, i)))
        });
        if features.has(Feature::Avx2) {
            this.add(Vpblendd, &every, two, 4, |imm, i| Some((imm >> i & 1, i)));
        }
        for (width, low, high) in [
            (8, Punpcklqdq, Punpckhqdq),
            (4, Punpckldq, Punpckhdq),
            (2, Punpcklwd, Punpckhwd),
            (1, Punpcklbw, Punpckhbw),
        ] {
            let count = 16 / width;
            this.add(low, &[None], two, width, |_, i| {
                Some((i % 2, i - i % count + i % count / 2))
            });
            this.add(high, &[None], two, width, |_, i| {
                Some((i % 2, i - i % count + (count + i % count) / 2))
            });
        }
        for (width, left, right) in [
            (16, Pslldq, Psrldq),
            (8, Psllq, Psrlq),
            (4, Pslld, Psrld),
            (2, Psllw, Psrlw),
        ] {
            let unit = if width == 16 { 1 } else { 8 };
            let counts = below(width * unit, unit);
            this.add(left, &counts, one, 1, |imm, i| {
                (i % width >= imm / unit).then(|| (0, i - imm / unit))
            });
            this.add(right, &counts, one, 1, |imm, i| {
                (i % width + imm / unit < width).then(|| (0, i + imm / unit))
            });
        }
        if features.has(Feature::Ssse3) {
            this.add(Palignr, &below(16, 1), two, 1, |imm, i| {
                Some((usize::from(i % 16 + imm < 16), i / 16 * 16 + (i + imm) % 16))
            });
        }
        if features.has(Feature::Sse41) {
            this.add(Pblendw, &every, two, 2, |imm, i| {
                Some((imm >> (i % 8) & 1, i))
            });
            for (mnemonic, from, to) in [
                (Pmovzxbw, 1, 2),
                (Pmovzxbd, 1, 4),
                (Pmovzxbq, 1, 8),
                (Pmovzxwd, 2, 4),
                (Pmovzxwq, 2, 8),
                (Pmovzxdq, 4, 8),
            ] {
                this.add(mnemonic, &[None], &[16], from, |_, i| {
                    (i % (to / from) == 0).then_some((0, i / (to / from)))
                });
            }
        }
        this.add(Pshuflw, &every, one, 2, |imm, i| {
            Some((
                0,
                if i % 8 < 4 {
                    i / 4 * 4 + field(imm, i)
                } else {
                    i
                },
            ))
        });
        this.add(Pshufhw, &every, one, 2, |imm, i| {
            Some((
                0,
                if i % 8 < 4 {
                    i
                } else {
                    i / 4 * 4 + field(imm, i)
                },
            ))
        });
        this.add(Shufps, &every, two, 4, |imm, i| {
            Some((i % 4 / 2, i / 4 * 4 + field(imm, i)))
        });
        if features.has(Feature::Avx2) {
            for (width, mnemonic) in [
                (8, Vpbroadcastq),
                (4, Vpbroadcastd),
                (2, Vpbroadcastw),
                (1, Vpbroadcastb),
            ] {
                this.add(mnemonic, &[None], &[16], width, |_, _| Some((0, 0)));
            }
        }
        if size == 32 {
            this.add(Vinserti128, &[Some(1)], &[32, 16], 16, |_, i| Some((i, 0)));
            this.add(Vpermq, &every, one, 8, |imm, i| Some((0, field(imm, i))));
            this.add(Vperm2i128, &[Some(0x21), Some(0x31)], two, 16, |imm, i| {
                Some((imm >> (4 * i + 1) & 1, imm >> (4 * i) & 1))
            });
        }
        this.patterns
    }
}

/// Remembers the patterns and the plans for each set of extensions.
#[derive(Default)]
pub struct Planner {
    catalogues: FxHashMap<(Features, usize), Vec<Pattern>>,
    plans: FxHashMap<(Features, Wants), Plan>,
}

impl Planner {
    pub fn plan(&mut self, features: Features, wants: &[Want<u8>]) -> Plan {
        let patterns = self
            .catalogues
            .entry((features, wants.len()))
            .or_insert_with(|| Catalogue::patterns(features, wants.len()));
        let search = Search {
            patterns,
            has_pshufb: features.has(Feature::Ssse3),
        };
        self.plans
            .entry((features, wants.into()))
            .or_insert_with(|| search.plan(wants, true))
            .clone()
    }
}

struct Search<'a> {
    patterns: &'a [Pattern],
    has_pshufb: bool,
}

/// The only source, if there is just one.
fn only_source(wants: &[Want<u8>]) -> Option<u8> {
    let mut sources = wants.iter().filter_map(|want| {
        if let From(source, _) = want {
            Some(*source)
        } else {
            None
        }
    });
    let first = sources.next()?;
    sources.all(|source| source == first).then_some(first)
}

fn crosses(at: usize, want: Want<u8>) -> bool {
    matches!(want, From(_, from) if usize::from(from) / 16 != at / 16)
}

fn mapped(wants: &[Want<u8>], f: impl Fn(usize, Want<u8>) -> Want<u8>) -> Wants {
    wants
        .iter()
        .enumerate()
        .map(|(at, &want)| f(at, want))
        .collect()
}

impl Pattern {
    fn with(&self, operands: impl IntoIterator<Item = Plan>) -> Plan {
        Plan::Step {
            mnemonic: self.mnemonic,
            immediate: self.immediate,
            operands: operands.into_iter().zip(self.operands.clone()).collect(),
        }
    }

    /// The instruction on sources, or on zero, if that gives what is wanted.
    fn on_sources(&self, wants: &[Want<u8>]) -> Option<Plan> {
        let mut bound: [Option<Option<u8>>; 2] = [None; 2];
        for (&want, &given) in wants.iter().zip(&self.bytes) {
            let (operand, source) = match (want, given) {
                (Any, _) | (Zero, Zero) => continue,
                (Zero, From(operand, _)) => (operand, None),
                (From(source, at), From(operand, from)) if at == from => (operand, Some(source)),
                _ => return None,
            };
            if *bound[usize::from(operand)].get_or_insert(source) != source {
                return None;
            }
        }
        let operand = |at: usize| {
            bound[at]
                .or(bound[1 - at])
                .flatten()
                .map_or_else(|| Plan::Constant(vec![0; wants.len()]), Plan::Source)
        };
        Some(self.with([0, 1].map(operand)))
    }

    /// What the operands must be for the instruction to give what is wanted.
    fn needs(&self, wants: &[Want<u8>]) -> Option<Vec<Wants>> {
        let mut needs = vec![vec![Any; wants.len()]; self.operands.len()];
        for (&want, &given) in wants.iter().zip(&self.bytes) {
            match (want, given) {
                (Any, _) | (Zero, Zero) => {}
                (_, From(operand, at)) => {
                    let need = &mut needs[usize::from(operand)][usize::from(at)];
                    if ![Any, want].contains(&std::mem::replace(need, want)) {
                        return None;
                    }
                }
                _ => return None,
            }
        }
        Some(needs)
    }
}

impl Search<'_> {
    /// A plan of at most one instruction.
    fn simple(&self, wants: &[Want<u8>]) -> Option<Plan> {
        let (size, source) = (wants.len(), only_source(wants));
        if wants.iter().all(|want| matches!(want, Any | Zero)) {
            return Some(Plan::Constant(vec![0; size]));
        }
        let stays = (0..)
            .zip(wants)
            .all(|(at, want)| !matches!(*want, From(_, from) if from != at));
        let constant = |byte: fn(Want<u8>) -> u8| {
            Plan::Constant(wants.iter().map(|&want| byte(want)).collect())
        };
        match source {
            Some(source) if stays && !wants.contains(&Zero) => return Some(Plan::Source(source)),
            Some(source) if stays => {
                return Some(Plan::step(
                    Pand,
                    None,
                    size,
                    [
                        Plan::Source(source),
                        constant(|want| if want == Zero { 0 } else { 255 }),
                    ],
                ));
            }
            _ => {}
        }
        self.patterns
            .iter()
            .find_map(|pattern| pattern.on_sources(wants))
            .or_else(|| {
                let is_within_halves = wants
                    .iter()
                    .enumerate()
                    .all(|(at, &want)| !crosses(at, want));
                let control = constant(|want| {
                    if let From(_, at) = want {
                        at % 16
                    } else {
                        0x80
                    }
                });
                (self.has_pshufb && is_within_halves).then_some(Plan::step(
                    Pshufb,
                    None,
                    size,
                    [Plan::Source(source?), control],
                ))
            })
    }

    fn plan(&self, wants: &[Want<u8>], is_thorough: bool) -> Plan {
        if let Some(plan) = self.simple(wants) {
            return plan;
        }
        let outer = self
            .patterns
            .iter()
            .filter(|pattern| pattern.is_outer && is_thorough);
        let nested = outer.filter_map(|pattern| {
            let operands = pattern
                .needs(wants)?
                .into_iter()
                .map(|needs| self.simple(&needs));
            Some(pattern.with(operands.collect::<Option<Vec<_>>>()?))
        });
        let plans = self
            .by_halves(wants)
            .into_iter()
            .chain([self.divided(wants)])
            .chain(nested);
        plans.min_by_key(Plan::cost).expect("dividing always works")
    }

    /// Moves the low eight bytes of each half among themselves, and then the high eight.
    fn by_halves(&self, wants: &[Want<u8>]) -> Option<Plan> {
        let source = only_source(wants)?;
        let is_within = wants
            .iter()
            .enumerate()
            .all(|(at, want)| !matches!(*want, From(_, from) if usize::from(from) / 8 != at / 8));
        let part = |half| {
            self.simple(&mapped(wants, |at, want| {
                if at % 16 / 8 == half {
                    want
                } else {
                    From(source, at as u8)
                }
            }))
        };
        let low = part(0).filter(|_| is_within)?;
        Some(part(1)?.after(&|_| low.clone()))
    }

    fn divided(&self, wants: &[Want<u8>]) -> Plan {
        let size = wants.len();
        let group = |at: usize, want: Want<u8>| match want {
            From(source, from) if only_source(wants).is_some() && !self.has_pshufb => {
                Some((source, false, from.wrapping_sub(at as u8)))
            }
            From(source, _) => Some((source, crosses(at, want), 0)),
            _ => None,
        };
        let groups: Vec<_> = wants
            .iter()
            .enumerate()
            .map(|(at, &want)| group(at, want))
            .collect();
        let first = groups.iter().flatten().next().copied();
        if groups.iter().flatten().all(|&group| Some(group) == first) {
            return match first {
                Some((source, true, _)) => {
                    let swapped = Plan::step(Vpermq, Some(0x4e), size, [Plan::Source(source)]);
                    let within = mapped(wants, |_, want| {
                        if let From(_, at) = want {
                            From(source, at ^ 16)
                        } else {
                            want
                        }
                    });
                    self.plan(&within, false).after(&|_| swapped.clone())
                }
                _ => {
                    let moved = self.plan(
                        &mapped(wants, |_, want| if want == Zero { Any } else { want }),
                        false,
                    );
                    let masked = mapped(wants, |at, want| {
                        if let From(..) = want {
                            From(0, at as u8)
                        } else {
                            want
                        }
                    });
                    self.plan(&masked, false).after(&|_| moved.clone())
                }
            };
        }
        // A byte that does not matter is still zero on one side, or the validator sees no blend.
        let side = |is_first: bool, others| {
            let wants = mapped(wants, |at, want| {
                if (want == Any || groups[at] == first) == is_first {
                    want
                } else {
                    others
                }
            });
            self.plan(&wants, false)
        };
        let choice = mapped(wants, |at, want| {
            if want == Any {
                Any
            } else {
                From((groups[at] != first).into(), at as u8)
            }
        });
        match self.simple(&choice) {
            Some(blend) => {
                let sides = [side(true, Any), side(false, Any)];
                blend.after(&|source| sides[usize::from(source)].clone())
            }
            None => Plan::step(Por, None, size, [side(true, Zero), side(false, Zero)]),
        }
    }
}
