//! A problem in the prover's own terms, with what can be read off its text: who uses each
//! variable, which results are dropped, and each variable's first range.

use dashu_int::IBig;
use dashu_int::ops::{DivEuclid, DivRemEuclid};
use ir::BitOp;
use ir::problem::{self, Operand, Problem};
use rustc_hash::FxHashMap;

use crate::poly::{MAX_VARS, Poly, Var};
use crate::range::{Range, Ranges};
use crate::residues::squared_operand;
use crate::xor_choice::XorChoice;

/// Mirrors [`problem::Definition`].
pub enum Definition {
    Input(u32),
    Name(Poly),
    Divide(Poly, IBig),
    Bitwise(BitOp, u32, Operand, Operand),
    Select(Operand, Operand, Operand),
}

/// Mirrors [`problem::Claim`].
pub enum Claim {
    Zero(Poly),
    NonNegative(Poly),
    Multiple(Poly, IBig),
    All(Vec<Claim>),
    Any(Vec<Claim>),
}

/// A problem, indexed.
pub struct System {
    pub definitions: Vec<Definition>,
    pub assumptions: Vec<Claim>,
    pub goal: Claim,
    /// Each variable's first range.
    pub ranges: Vec<Range>,
    /// The live definitions that mention each variable, other than its own.
    pub users: Vec<Vec<usize>>,
    /// Whether the goal or an assumption depends on each variable.
    pub is_used: Vec<bool>,
    /// The last of the definitions, which the certificate adds to the problem's.
    pub added: Vec<problem::Definition>,
    /// The added definition that the proof about a definition may need.
    pub helpers: FxHashMap<usize, usize>,
}

/// The variable of a definition, which for a division is the remainder.
pub fn result(definition: usize) -> Var {
    2 * definition
}

/// The quotient of a division.
pub fn quotient(definition: usize) -> Var {
    2 * definition + 1
}

/// The definition that gives a variable.
pub fn origin(x: Var) -> usize {
    x / 2
}

/// The other result of the same division.
pub fn partner(x: Var) -> Var {
    x ^ 1
}

/// Whether a variable is the quotient of its definition.
pub fn is_quotient(x: Var) -> bool {
    x % 2 == 1
}

/// An operand as a polynomial.
pub fn operand_poly(operand: Operand) -> Poly {
    match operand {
        Operand::Var(x) => Poly::var(x.0 as Var),
        Operand::Const(c) => Poly::constant(c),
    }
}

/// The variable, unless the operand is a constant.
pub fn operand_var(operand: Operand) -> Option<Var> {
    match operand {
        Operand::Var(x) => Some(x.0 as Var),
        Operand::Const(_) => None,
    }
}

/// A variable as an operand.
pub fn var_operand(x: Var) -> Operand {
    Operand::Var(problem::Var(x as u32))
}

/// a op b.
pub fn apply(op: BitOp, a: &IBig, b: &IBig) -> IBig {
    match op {
        BitOp::And => a & b,
        BitOp::Or => a | b,
        BitOp::Xor => a ^ b,
    }
}

/// a if c is 1, and b if it is 0.
pub fn choice(c: Operand, a: Operand, b: Operand) -> Poly {
    let (c, a, b) = (operand_poly(c), operand_poly(a), operand_poly(b));
    &b + &(&c * &(&a - &b))
}

impl Definition {
    fn import(definition: &problem::Definition) -> Option<Self> {
        use problem::Definition as Given;
        Some(match definition {
            Given::Input(bits) => Self::Input(*bits),
            Given::Name(poly) => Self::Name(Poly::import(poly)?),
            Given::Divide(poly, m) => Self::Divide(Poly::import(poly)?, m.clone().into()),
            Given::Bitwise(op, bits, a, b) => Self::Bitwise(*op, *bits, *a, *b),
            Given::Select(c, a, b) => Self::Select(*c, *a, *b),
        })
    }

    /// The variables that it reads.
    pub fn operands(&self) -> Vec<Var> {
        let vars = |operands: &[Operand]| operands.iter().filter_map(|a| operand_var(*a)).collect();
        match self {
            Self::Input(_) => Vec::new(),
            Self::Name(poly) | Self::Divide(poly, _) => poly.vars().collect(),
            Self::Bitwise(_, _, a, b) => vars(&[*a, *b]),
            Self::Select(c, a, b) => vars(&[*c, *a, *b]),
        }
    }

    /// The polynomial that is zero by this definition, given its index.
    pub fn equation(&self, index: usize) -> Option<Poly> {
        let x = Poly::var(result(index));
        match self {
            Self::Input(_) | Self::Bitwise(..) => None,
            Self::Name(poly) => Some(poly - &x),
            Self::Divide(poly, m) => Some(&(poly - &x) - &Poly::var(quotient(index)).scaled(m)),
            Self::Select(c, a, b) => Some(&choice(*c, *a, *b) - &x),
        }
    }

    fn first_ranges(&self, known: &[Range]) -> [Range; 2] {
        let of = |operand: &Operand| known.poly_range(&operand_poly(*operand));
        let only = |range| [range, Range::default()];
        match self {
            Self::Input(bits) | Self::Bitwise(_, bits, ..) => {
                only(Range::below(&(IBig::ONE << *bits as usize)))
            }
            Self::Name(poly) => only(known.poly_range(poly)),
            Self::Divide(poly, m) => {
                let Range { lo, hi } = known.poly_range(poly);
                let (lo, hi) = (lo.div_euclid(m), hi.div_euclid(m));
                [Range::below(m), Range { lo, hi }]
            }
            Self::Select(c, a, b) if of(c).lo >= IBig::ZERO && of(c).hi <= IBig::ONE => {
                only(of(a).hull(of(b)))
            }
            Self::Select(c, a, b) => only(known.poly_range(&choice(*c, *a, *b))),
        }
    }

    /// The two results, given the values of earlier variables. An input is left to the caller.
    pub fn evaluate(&self, values: &[IBig]) -> [IBig; 2] {
        let of = |operand: &Operand| match operand {
            Operand::Var(x) => values[x.0 as Var].clone(),
            Operand::Const(c) => IBig::from(*c),
        };
        let only = |value| [value, IBig::ZERO];
        match self {
            Self::Input(_) => only(IBig::ZERO),
            Self::Name(poly) => only(poly.value(|x| &values[x])),
            Self::Divide(poly, m) => {
                let (q, r) = poly.value(|x| &values[x]).div_rem_euclid(m);
                [r.into(), q]
            }
            Self::Bitwise(op, _, a, b) => only(apply(*op, &of(a), &of(b))),
            Self::Select(c, a, b) => only(of(b) + of(c) * (of(a) - of(b))),
        }
    }
}

impl Claim {
    fn import(claim: &problem::Claim) -> Option<Self> {
        use problem::Claim as Given;
        let each = |parts: &[Given]| parts.iter().map(Self::import).collect::<Option<_>>();
        Some(match claim {
            Given::Zero(poly) => Self::Zero(Poly::import(poly)?),
            Given::NonNegative(poly) => Self::NonNegative(Poly::import(poly)?),
            Given::Multiple(poly, m) => Self::Multiple(Poly::import(poly)?, m.clone().into()),
            Given::All(parts) => Self::All(each(parts)?),
            Given::Any(parts) => Self::Any(each(parts)?),
        })
    }

    /// Whether the claim is true of these values.
    pub fn holds(&self, values: &[IBig]) -> bool {
        match self {
            Self::Zero(poly) => poly.value(|x| &values[x]).is_zero(),
            Self::NonNegative(poly) => poly.value(|x| &values[x]) >= IBig::ZERO,
            Self::Multiple(poly, m) => (poly.value(|x| &values[x]) % m).is_zero(),
            Self::All(parts) => parts.iter().all(|part| part.holds(values)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(values)),
        }
    }

    /// The equations, inequalities and congruences that it is made of.
    pub fn atoms(&self) -> Vec<&Claim> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::atoms).collect(),
            _ => vec![self],
        }
    }

    /// The polynomial of an atom.
    pub fn poly(&self) -> Option<&Poly> {
        match self {
            Self::Zero(poly) | Self::NonNegative(poly) | Self::Multiple(poly, _) => Some(poly),
            Self::All(_) | Self::Any(_) => None,
        }
    }

    /// Every variable that it mentions, with repeats.
    pub fn vars(&self) -> impl Iterator<Item = Var> {
        let polys = self.atoms().into_iter().filter_map(Self::poly);
        polys.flat_map(Poly::vars)
    }
}

impl System {
    /// Indexes a problem. Returns `None` if it has too many variables or too high a degree.
    pub fn new(problem: &Problem) -> Option<Self> {
        // Each definition has two variables, and may get an added definition.
        if 4 * problem.definitions.len() > MAX_VARS {
            return None;
        }
        let given = problem.definitions.iter().map(Definition::import);
        let mut definitions: Vec<Definition> = given.collect::<Option<_>>()?;
        let (mut added, mut helpers) = (Vec::new(), FxHashMap::default());
        for index in 0..definitions.len() {
            let halving = squared_operand(&definitions[index])
                .map(|a| problem::Definition::Divide(Poly::var(a).export(), 2u8.into()));
            let comparison = || Some(XorChoice::of(&definitions, index)?.comparison());
            if let Some(helper) = halving.or_else(comparison) {
                helpers.insert(index, definitions.len());
                definitions.push(Definition::import(&helper)?);
                added.push(helper);
            }
        }
        let count = 2 * definitions.len();
        let assumptions = problem.assumptions.iter().map(Claim::import);
        let mut system = Self {
            definitions,
            assumptions: assumptions.collect::<Option<_>>()?,
            goal: Claim::import(&problem.goal)?,
            ranges: Vec::with_capacity(count),
            users: vec![Vec::new(); count],
            is_used: vec![false; count],
            added,
            helpers,
        };
        for definition in &system.definitions {
            let ranges = definition.first_ranges(&system.ranges);
            system.ranges.extend(ranges);
        }
        system.find_uses();
        Some(system)
    }

    fn find_uses(&mut self) {
        for x in self
            .assumptions
            .iter()
            .chain([&self.goal])
            .flat_map(Claim::vars)
        {
            self.is_used[x] = true;
        }
        for (index, definition) in self.definitions.iter().enumerate().rev() {
            if !self.is_live(index) {
                continue;
            }
            for x in definition.operands() {
                self.is_used[x] = true;
                if self.users[x].last() != Some(&index) {
                    self.users[x].push(index);
                }
            }
        }
    }

    /// Whether either result of a definition is used.
    pub fn is_live(&self, definition: usize) -> bool {
        self.is_used[result(definition)] || self.is_used[quotient(definition)]
    }

    /// The divisor, if the variable comes from a division.
    pub fn divisor(&self, x: Var) -> Option<&IBig> {
        match &self.definitions[origin(x)] {
            Definition::Divide(_, m) => Some(m),
            _ => None,
        }
    }

    /// The number of inputs.
    pub fn input_count(&self) -> usize {
        let is_input = |definition: &&Definition| matches!(definition, Definition::Input(_));
        self.definitions.iter().take_while(is_input).count()
    }

    /// The value of every variable, for these inputs.
    pub fn run(&self, inputs: &[u64]) -> Vec<IBig> {
        let mut values = Vec::with_capacity(self.ranges.len());
        values.extend(inputs.iter().flat_map(|&x| [x.into(), IBig::ZERO]));
        for definition in &self.definitions[inputs.len()..] {
            let results = definition.evaluate(&values);
            values.extend(results);
        }
        values
    }

    /// Whether these values meet every assumption.
    pub fn admits(&self, values: &[IBig]) -> bool {
        self.assumptions.iter().all(|claim| claim.holds(values))
    }
}
