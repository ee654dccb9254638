//! The contracts that `--op`, `--repr` and `--limbs` stand for.

use field::prime::Prime;

use super::{ContractFile, Direction, Error, MAX_LIMBS, Parameter, VERSION, invalid};

/// What a function `(out, a)` or `(out, a, b)` computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// a·b.
    Mul,
    /// a².
    Square,
    /// a + b.
    Add,
    /// a − b.
    Sub,
    /// −a.
    Neg,
    /// 2a.
    Double,
    /// a / 2.
    Halve,
    /// a·R, where R = 2^(64·limbs).
    ToMontgomery,
    /// a / R.
    FromMontgomery,
}

/// How its 64-bit limbs stand for field elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Below p, and multiplied by R.
    Montgomery,
    /// Below p.
    Canonical,
    /// Any limbs.
    Saturated,
    /// Fiat Cryptography's unsaturated limbs: loose bounds in, and tight bounds out.
    Solinas,
    /// Limbs of equal width but the last, with the bounds of Fiat Cryptography's Dettman code.
    Dettman,
}

/// The widest unsaturated limb that is chosen by default. It gives Fiat's counts for its curves.
const WIDEST_DEFAULT_LIMB: usize = 58;
/// A loose limb is up to three times its tight bound, and must fit a word.
const WIDEST_LIMB: usize = 62;

impl Operation {
    fn congruence(self, layout: Layout) -> &'static str {
        match self {
            Operation::Mul if layout == Layout::Montgomery => "out * R = a * b (mod p)",
            Operation::Mul => "out = a * b (mod p)",
            Operation::Square if layout == Layout::Montgomery => "out * R = a * a (mod p)",
            Operation::Square => "out = a * a (mod p)",
            Operation::Add => "out = a + b (mod p)",
            Operation::Sub => "out = a - b (mod p)",
            Operation::Neg => "out = -a (mod p)",
            Operation::Double => "out = 2 * a (mod p)",
            Operation::Halve => "2 * out = a (mod p)",
            Operation::ToMontgomery => "out = a * R (mod p)",
            Operation::FromMontgomery => "out * R = a (mod p)",
        }
    }

    fn operands(self) -> &'static [&'static str] {
        match self {
            Operation::Mul | Operation::Add | Operation::Sub => &["a", "b"],
            _ => &["a"],
        }
    }
}

impl Layout {
    fn is_unsaturated(self) -> bool {
        matches!(self, Layout::Solinas | Layout::Dettman)
    }

    /// The bit position of each limb, and then that of the end of the last.
    fn boundaries(self, bits: usize, limbs: Option<usize>) -> Result<Vec<usize>, Error> {
        let (usual, widest) = if self.is_unsaturated() {
            (WIDEST_DEFAULT_LIMB, WIDEST_LIMB)
        } else {
            (64, 64)
        };
        let count = limbs.unwrap_or(bits.div_ceil(usual));
        let refuse = |cause: String| Err(invalid(format!("--limbs {count}"), cause));
        if count < bits.div_ceil(widest) {
            return refuse(format!(
                "a {bits}-bit prime needs at least {} limbs",
                bits.div_ceil(widest)
            ));
        }
        let boundary = |index: usize| match self {
            Layout::Solinas => (bits * index).div_ceil(count),
            Layout::Dettman => (bits.div_ceil(count) * index).min(bits),
            _ => 64 * index,
        };
        if count > MAX_LIMBS || (0..count).any(|index| boundary(index) == boundary(index + 1)) {
            return refuse(format!("that is too many for a {bits}-bit prime"));
        }
        Ok((0..=count).map(boundary).collect())
    }

    fn bounds(self, name: &str, is_output: bool, boundaries: &[usize]) -> Vec<String> {
        let last = boundaries.len() - 2;
        let limb_bound = |index: usize| {
            let width = boundaries[index + 1] - boundaries[index];
            let most = match (self, is_output) {
                (Layout::Solinas, true) => format!("2^{width}"),
                (Layout::Solinas, false) => format!("3 * 2^{width}"),
                (_, true) if index == last => format!("3 * 2^{} - 1", width - 1),
                _ => format!("2 * (2^{width} - 1)"),
            };
            format!("{name}[{index}] <= {most}")
        };
        match self {
            Layout::Montgomery | Layout::Canonical => vec![format!("{name} < p")],
            Layout::Saturated => Vec::new(),
            Layout::Solinas | Layout::Dettman => (0..=last).map(limb_bound).collect(),
        }
    }
}

impl ContractFile {
    /// The contract of a field operation, any of whose pointers may be equal.
    pub fn of_operation(
        prime: &Prime,
        layout: Layout,
        operation: Operation,
        limbs: Option<usize>,
    ) -> Result<ContractFile, Error> {
        if layout.is_unsaturated()
            && matches!(
                operation,
                Operation::ToMontgomery | Operation::FromMontgomery
            )
        {
            return Err(invalid(
                "--op",
                "Montgomery conversion needs --repr montgomery, canonical or saturated",
            ));
        }
        let boundaries = layout.boundaries(prime.bits(), limbs)?;
        let count = boundaries.len() - 1;
        let weights = || {
            boundaries[..count]
                .iter()
                .map(|&weight| weight as u16)
                .collect()
        };
        let parameter = |name: &str, access| Parameter {
            name: name.into(),
            access: Some(access),
            limbs: Some(count),
            weights: layout.is_unsaturated().then(weights),
            ..Parameter::default()
        };
        let (operands, congruence) = (operation.operands().iter(), operation.congruence(layout));
        let mut parameters = vec![parameter("out", Direction::Write)];
        parameters.extend(
            operands
                .clone()
                .map(|name| parameter(name, Direction::Read)),
        );
        let factor = congruence
            .contains('R')
            .then(|| ("R".into(), format!("2^{}", 64 * count).into()));
        let mut file = ContractFile {
            version: VERSION,
            constants: factor.into_iter().collect(),
            may_alias: vec![parameters.iter().map(|p| p.name.clone()).collect()],
            parameters,
            requires: operands
                .flat_map(|name| layout.bounds(name, false, &boundaries))
                .collect(),
            ensures: [
                layout.bounds("out", true, &boundaries),
                vec![congruence.into()],
            ]
            .concat(),
            ..ContractFile::default()
        };
        file.set_field(prime);
        Ok(file)
    }
}
