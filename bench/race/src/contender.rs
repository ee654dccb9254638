//! One implementation of one field, linked with the timed loops and loaded into this process.

// This is where generated code, and its peers, are run.
#![allow(unsafe_code)]

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{fs, iter};

use anyhow::{Result, ensure};
use dashu_int::UBig;

/// A timed loop of `c/cells.c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    symbol: &'static str,
    pub title: &'static str,
    /// The operations in one round of the loop.
    pub operations: u32,
}

pub const fn cell(symbol: &'static str, title: &'static str, operations: u32) -> Cell {
    Cell {
        symbol,
        title,
        operations,
    }
}

pub const CLOCK: Cell = cell("cell_clock", "cycle", 12);
pub const PROBE: Cell = cell("cell_probe", "probe", 1);
pub const MUL_CHAIN: Cell = cell("cell_mul_chain", "mul, chain", 4);
pub const MUL_APART: Cell = cell("cell_mul_apart", "mul, independent", 4);
pub const SQUARE_CHAIN: Cell = cell("cell_square_chain", "square, chain", 4);
pub const SQUARE_APART: Cell = cell("cell_square_apart", "square, independent", 4);
pub const DOUBLING: Cell = cell("cell_doubling", "doubling mix", 1);
pub const INV: Cell = cell("cell_inv", "inv", 2);
pub const SQRT: Cell = cell("cell_sqrt", "sqrt", 1);
pub const LEGENDRE: Cell = cell("cell_legendre", "legendre", 1);

/// The elements that the loops work on: eight operands, then results.
#[derive(Clone)]
#[repr(C, align(4096))]
pub struct State([[u64; 24]; 14]);

/// How a contender's limbs stand for a field element.
#[derive(Clone)]
pub struct Limbs {
    /// The bit position of each limb.
    pub weights: Vec<u32>,
    /// The exponent of the Montgomery factor.
    pub montgomery_bits: u32,
    /// Whether every result is below p.
    pub canonical: bool,
}

impl Limbs {
    /// Full words that hold a value below p.
    pub fn words(count: usize, montgomery: bool) -> Limbs {
        Limbs {
            weights: (0..count as u32).map(|i| 64 * i).collect(),
            montgomery_bits: if montgomery { 64 * count as u32 } else { 0 },
            canonical: true,
        }
    }

    fn encode(&self, value: &UBig) -> [u64; 24] {
        let mut limbs = [0; 24];
        let mut rest = value.clone();
        for (limb, &weight) in iter::zip(&mut limbs, &self.weights).rev() {
            let top = &rest >> weight as usize;
            rest -= &top << weight as usize;
            *limb = top.try_into().expect("limbs are at most a word apart");
        }
        limbs
    }

    fn value(&self, limbs: &[u64]) -> UBig {
        let terms = iter::zip(limbs, &self.weights);
        terms
            .map(|(&limb, &weight)| UBig::from(limb) << weight as usize)
            .sum()
    }
}

/// How to build a contender.
#[derive(Clone)]
pub struct Recipe {
    pub name: String,
    pub limbs: Limbs,
    /// C that declares its symbols and defines the macros that `c/cells.c` calls.
    pub binding: String,
    /// The files and flags to link.
    pub inputs: Vec<OsString>,
    /// Whether it may count as the best peer. Code that is shown only for scale does not.
    pub rival: bool,
}

/// Binds a macro of `c/cells.c` to a function of pointers, which takes `extra` arguments last.
pub fn bind(name: &str, symbol: &str, extra: &str) -> String {
    format!("void {symbol}();\n#define {name}(...) {symbol}(__VA_ARGS__{extra})\n")
}

/// A loaded contender.
pub struct Contender {
    pub recipe: Recipe,
    library: libloading::Library,
    operands: State,
}

/// A loop of a loaded contender.
pub struct Loop<'a> {
    function: libloading::Symbol<'a, unsafe extern "C" fn(*mut State, u64)>,
    operands: &'a State,
}

impl Loop<'_> {
    /// Puts the contender's operands in place.
    pub fn reset(&self, state: &mut State) {
        state.clone_from(self.operands);
    }

    pub fn run(&self, state: &mut State, rounds: u64) {
        // SAFETY: the loops stay within the elements of a state, which hold the widest field.
        unsafe { (self.function)(state, rounds) }
    }
}

impl State {
    pub fn new() -> Box<State> {
        Box::new(State([[0; 24]; 14]))
    }
}

impl Contender {
    /// Links and loads a contender, and checks that it multiplies in the field.
    pub fn load(recipe: Recipe, modulus: &UBig, path: &Path) -> Result<Contender> {
        let source = path.with_extension("c");
        let cells = include_str!("../c/cells.c");
        fs::write(
            &source,
            format!("#include <stdint.h>\n{}{cells}", recipe.binding),
        )?;
        let flags = [
            "-O2",
            "-std=gnu17",
            "-shared",
            "-fPIC",
            "-Wl,-Bsymbolic,-z,defs,-z,noexecstack",
        ];
        let mut cc = Command::new("gcc");
        peers::run(
            cc.args(flags)
                .arg(&source)
                .args(&recipe.inputs)
                .arg("-o")
                .arg(path),
        )?;
        let mut operands = *State::new();
        for (element, base) in iter::zip(&mut operands.0[..8], [3u8, 5, 7, 11, 13, 17, 19, 23]) {
            *element = recipe.limbs.encode(&(UBig::from(base).pow(1000) % modulus));
        }
        // SAFETY: the library was just built, and has no initializer of its own.
        let library = unsafe { libloading::Library::new(path)? };
        let contender = Contender {
            recipe,
            library,
            operands,
        };
        contender.check(MUL_APART, 4, modulus)?;
        contender.check(SQUARE_APART, 0, modulus)?;
        Ok(contender)
    }

    /// The contender's loop for a cell, if it has the operations.
    pub fn cell(&self, cell: Cell) -> Option<Loop<'_>> {
        // SAFETY: every cell has this signature.
        let function = unsafe { self.library.get(cell.symbol.as_bytes()) }.ok()?;
        Some(Loop {
            function,
            operands: &self.operands,
        })
    }

    /// The first result of one round of a cell.
    pub fn result(&self, cell: Cell) -> Option<[u64; 24]> {
        let mut state = self.operands.clone();
        self.cell(cell)?.run(&mut state, 1);
        Some(state.0[8])
    }

    /// The cell must leave the product of operands 0 and `other` in the first result.
    fn check(&self, cell: Cell, other: usize, modulus: &UBig) -> Result<()> {
        let Some(products) = self.cell(cell) else {
            return Ok(());
        };
        let mut state = self.operands.clone();
        products.run(&mut state, 1);
        let value = |index: usize| self.recipe.limbs.value(&state.0[index]);
        let product = value(8) << self.recipe.limbs.montgomery_bits as usize;
        let is_right = product % modulus == value(0) * value(other) % modulus;
        ensure!(is_right, "{} is wrong in {}", self.recipe.name, cell.title);
        Ok(())
    }
}
