//! Tests a generated C library against big-integer arithmetic, through its public interface alone.
//!
//! A random walk over a few elements calls each function on the results of earlier calls, often in
//! place, so it also tests that the library is closed.

// This runs generated code.
#![allow(unsafe_code)]

use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use dashu_int::{UBig, fast_div::ConstDivisor, ops::BitTest};
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

const ELEMENTS: usize = 4;
const STEPS: usize = 3000;

/// The cheap functions come often, so that the walk goes far between two fresh values.
const FUNCTIONS: [&str; 29] = [
    "from_bytes",
    "from_bytes",
    "from_bytes_be",
    "from_wide",
    "from_u64",
    "zero",
    "one",
    "add",
    "add",
    "add",
    "sub",
    "sub",
    "sub",
    "neg",
    "neg",
    "mul",
    "mul",
    "mul",
    "square",
    "square",
    "select",
    "cswap",
    "equal",
    "equal",
    "is_zero",
    "is_odd",
    "inv",
    "sqrt",
    "legendre",
];

/// Compiles the library `name` in `folder` as its users do, with `flags` added, and tests it.
pub fn test(folder: &Path, name: &str, p: &UBig, flags: &[&str]) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let shared = scratch.path().join("library.so");
    let sources = ["c", "S"].map(|extension| folder.join(format!("{name}.{extension}")));
    let mut cc = Command::new("cc");
    cc.args(["-O2", "-shared", "-fPIC", "-Wl,-z,text"])
        .args(flags);
    peers::run(
        cc.args(sources.iter().filter(|source| source.exists()))
            .arg("-o")
            .arg(&shared),
    )?;
    let mut walk = Walk {
        // SAFETY: it was just built from generated source, which has no initializer.
        library: unsafe { libloading::Library::new(shared)? },
        name,
        p,
        rng: Xoshiro256PlusPlus::seed_from_u64(0),
        limbs: [[0; 64]; ELEMENTS],
        values: Default::default(),
    };
    (0..STEPS).try_for_each(|_| walk.step())
}

struct Walk<'a> {
    library: libloading::Library,
    name: &'a str,
    p: &'a UBig,
    rng: Xoshiro256PlusPlus,
    limbs: [[u64; 64]; ELEMENTS],
    values: [UBig; ELEMENTS],
}

impl Walk<'_> {
    /// Calls a function. Each takes at most four words, and ignores any more.
    fn call(&self, function: &str, arguments: &[usize]) -> Result<i32> {
        let mut words = [0; 4];
        words[..arguments.len()].copy_from_slice(arguments);
        let symbol = format!("{}_{function}", self.name);
        // SAFETY: the arguments are scalars, or point to buffers that hold the widest field.
        unsafe {
            let function = self
                .library
                .get::<extern "C" fn(usize, usize, usize, usize) -> i32>(symbol.as_bytes())?;
            Ok(function(words[0], words[1], words[2], words[3]))
        }
    }

    fn bytes(&self) -> usize {
        self.p.bit_len().div_ceil(8)
    }

    /// A number of `len` bytes that is close to a multiple of p, or has long runs of equal bits.
    fn carry_heavy(&mut self, len: usize) -> UBig {
        let end = UBig::ONE << (8 * len);
        let mut bytes = vec![0; len];
        for run in bytes.chunks_mut(*[1, 4, 8, len].choose(&mut self.rng).expect("not empty")) {
            match self.rng.random_range(0..3) {
                0 => run.fill(0xff),
                1 => self.rng.fill(run),
                _ => {}
            }
        }
        let x = UBig::from_le_bytes(&bytes);
        let centre = if self.rng.random() {
            &x - &x % self.p
        } else {
            x
        };
        (centre + &end + self.rng.random_range(0..3u8) - 1u8) % end
    }

    fn step(&mut self) -> Result<()> {
        let function = *FUNCTIONS.choose(&mut self.rng).expect("not empty");
        let [i, j, k] = [(); 3].map(|()| self.rng.random_range(0..ELEMENTS));
        let first = self.limbs.as_mut_ptr();
        let [r, a, b] = [i, j, k].map(|index| first.wrapping_add(index) as usize);
        let (p, x, y) = (self.p, self.values[j].clone(), self.values[k].clone());
        let c = *[0, 0, 1, 1 << 32, 1 << 63]
            .choose(&mut self.rng)
            .expect("not empty");
        let ring = ConstDivisor::new(p.clone());
        let euler = || ring.reduce(x.clone()).pow(&(p >> 1)).residue();
        let (arguments, result, returned) = match function {
            "from_bytes" | "from_bytes_be" | "from_wide" => return self.load(function, i),
            "from_u64" => {
                let word = u64::try_from(self.carry_heavy(8))?;
                (vec![r, word as usize], Some(word.into()), None)
            }
            "zero" => (vec![r], Some(UBig::ZERO), None),
            "one" => (vec![r], Some(UBig::ONE), None),
            "add" => (vec![r, a, b], Some(&x + y), None),
            "sub" => (vec![r, a, b], Some(&x + p - y), None),
            "neg" => (vec![r, a], Some(p - &x), None),
            "mul" => (vec![r, a, b], Some(&x * y), None),
            "square" => (vec![r, a], Some(x.sqr()), None),
            "select" => (
                vec![r, a, b, c],
                Some(if c == 0 { x.clone() } else { y }),
                None,
            ),
            "cswap" => {
                self.values.swap(i, if c == 0 { i } else { j });
                (vec![r, a, c], None, None)
            }
            "equal" => (vec![a, b], None, Some((x == y).into())),
            "is_zero" => (vec![a], None, Some(x.is_zero().into())),
            "is_odd" => (vec![a], None, Some(x.bit(0).into())),
            "inv" => (
                vec![r, a],
                Some(
                    ring.reduce(x.clone())
                        .inv()
                        .map_or(UBig::ZERO, |y| y.residue()),
                ),
                None,
            ),
            "legendre" => (
                vec![a],
                None,
                Some(
                    i32::try_from(euler())
                        .ok()
                        .filter(|&e| e <= 1)
                        .unwrap_or(-1),
                ),
            ),
            "sqrt" => {
                let is_square = euler() <= UBig::ONE;
                let returned = self.call(function, &[r, a])?;
                let root = self.read(i)?;
                let is_right = if is_square {
                    root.sqr() % p == x && !root.bit(0)
                } else {
                    root.is_zero()
                };
                ensure!(
                    is_right && returned == i32::from(is_square),
                    "sqrt({x:#x}) gave {root:#x} and {returned}"
                );
                self.values[i] = root;
                return Ok(());
            }
            _ => bail!("the walk has no rule for {function}"),
        };
        let actual = self.call(function, &arguments)?;
        ensure!(
            returned.is_none_or(|expected| expected == actual),
            "{function}({x:#x}) returned {actual}"
        );
        if let Some(result) = result {
            self.values[i] = result % p;
        }
        self.compare(function)
    }

    fn load(&mut self, function: &str, index: usize) -> Result<()> {
        let len = if function == "from_wide" { 2 } else { 1 } * self.bytes();
        let x = self.carry_heavy(len);
        let mut bytes = x.to_le_bytes().into_vec();
        bytes.resize(len, 0);
        if function.ends_with("_be") {
            bytes.reverse();
        }
        let element = self.limbs[index].as_mut_ptr() as usize;
        let returned = self.call(function, &[element, bytes.as_ptr() as usize])?;
        ensure!(
            function == "from_wide" || returned == i32::from(&x < self.p),
            "{function}({x:#x}) returned {returned}"
        );
        self.values[index] = x % self.p;
        self.compare(function)
    }

    fn read(&self, index: usize) -> Result<UBig> {
        let [mut little, mut big] = [(); 2].map(|()| vec![0u8; self.bytes()]);
        let element = self.limbs[index].as_ptr() as usize;
        self.call("to_bytes", &[little.as_mut_ptr() as usize, element])?;
        self.call("to_bytes_be", &[big.as_mut_ptr() as usize, element])?;
        ensure!(
            little.iter().eq(big.iter().rev()),
            "the two byte orders disagree"
        );
        Ok(UBig::from_le_bytes(&little))
    }

    fn compare(&self, function: &str) -> Result<()> {
        for (index, expected) in self.values.iter().enumerate() {
            let actual = self.read(index)?;
            ensure!(
                actual == *expected,
                "after {function}, an element is {actual:#x}, not {expected:#x}"
            );
        }
        Ok(())
    }
}
