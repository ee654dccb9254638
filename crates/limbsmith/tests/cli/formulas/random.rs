//! Seeded random formulas. Their values are worked out as their text is written, with big integers
//! and no help from the reader.

use dashu_int::ops::RemEuclid;
use dashu_int::{IBig, UBig};
use library::Manifest;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

const SAMPLES: usize = 24;

/// Called by the random formulas, from after them in the file.
const HELPER: &str = "formula mix(a, b, c: bit) -> (x, y)\n x = a*b - 3*a\n y = select(x, -b, c)\n";

/// Text, and its value on each sample.
#[derive(Clone)]
struct Term(String, Vec<IBig>);

/// A formula, with its arguments and results on each sample.
pub struct Case {
    elements: Vec<Term>,
    bit: Vec<u64>,
    results: Vec<Term>,
    text: String,
}

struct Writer {
    rng: Random,
    p: IBig,
    names: Vec<Term>,
    bit: Vec<u64>,
}

impl Writer {
    fn term(&self, text: String, value: impl Fn(usize) -> IBig) -> Term {
        Term(
            text,
            (0..SAMPLES)
                .map(|i| value(i).rem_euclid(&self.p).into())
                .collect(),
        )
    }

    fn number(&mut self) -> IBig {
        let bytes = (0..150).map(|_| self.rng.random()).collect::<Vec<u8>>();
        let small = [0, 1, 2, 3, 4, 8, 21, 121_666, 1 << 35, u64::MAX];
        match self.rng.random_range(0..5) {
            0 | 1 => UBig::from_le_bytes(&bytes).into(),
            2 => &self.p - self.rng.random_range(0..3u8),
            _ => (*small.choose(&mut self.rng).unwrap()).into(),
        }
    }

    fn choice(&self, i: usize, a: &Term, b: &Term) -> IBig {
        if self.bit[i] == 0 {
            a.1[i].clone()
        } else {
            b.1[i].clone()
        }
    }

    fn expression(&mut self, depth: u32) -> Term {
        if depth == 0 {
            let (c, recent) = (self.number(), self.names.len().saturating_sub(6));
            return match self.rng.random_range(0..12) {
                0 => self.term(c.to_string(), |_| c.clone()),
                1 => self.term(format!("{c:#x}"), |_| c.clone()),
                _ => self.names[recent..].choose(&mut self.rng).unwrap().clone(),
            };
        }
        let [a, b] = [(); 2].map(|()| {
            let depth = self.rng.random_range(0..depth);
            self.expression(depth)
        });
        let (x, y, k) = (&a.0, &b.0, self.rng.random_range(0..6));
        match self.rng.random_range(0..13) {
            0..3 => self.term(format!("({x} + {y})"), |i| &a.1[i] + &b.1[i]),
            3..6 => self.term(format!("({x} - {y})"), |i| &a.1[i] - &b.1[i]),
            6..9 => self.term(format!("({x} * {y})"), |i| &a.1[i] * &b.1[i]),
            9 => self.term(format!("({k} * {x})"), |i| k * &a.1[i]),
            10 => self.term(format!("({x}^{k})"), |i| a.1[i].pow(k)),
            11 => self.term(format!("(-{x})"), |i| -&a.1[i]),
            _ => self.term(format!("select({x}, {y}, c)"), |i| self.choice(i, &a, &b)),
        }
    }

    fn line(&mut self) -> String {
        let [t, u] = [0, 1].map(|offset| format!("t{}", self.names.len() + offset));
        let (a, b) = (self.expression(2), self.expression(1));
        let (line, names) = match self.rng.random_range(0..10) {
            0 => {
                let line = format!("{t}, {u} = cswap({}, {}, c)", a.0, b.0);
                (
                    line,
                    vec![
                        self.term(t, |i| self.choice(i, &a, &b)),
                        self.term(u, |i| self.choice(i, &b, &a)),
                    ],
                )
            }
            1 => {
                let line = format!("{t}, {u} = mix({}, {}, c)", a.0, b.0);
                let x = self.term(t, |i| &a.1[i] * (&b.1[i] - 3));
                let minus = self.term(String::new(), |i| -&b.1[i]);
                (line, vec![self.term(u, |i| self.choice(i, &x, &minus)), x])
            }
            _ => {
                let last = self.names.last().unwrap();
                (
                    format!("{t} = {} + {}", a.0, last.0),
                    vec![self.term(t, |i| &a.1[i] + &last.1[i])],
                )
            }
        };
        self.names.extend(names);
        format!("    {line}\n")
    }
}

impl Case {
    /// The formula `f{seed}`, with this many lines.
    pub fn new(field: &str, seed: u64, lines: usize) -> Case {
        let prime: field::prime::Prime = field.parse().unwrap();
        let mut rng = Random::seed_from_u64(seed);
        let bit = (0..SAMPLES)
            .map(|_| *[0, 0, 1, 1 << 63].choose(&mut rng).unwrap())
            .collect();
        let (inputs, outputs) = (rng.random_range(1..7), rng.random_range(1..5));
        let mut writer = Writer {
            rng,
            p: prime.value().clone().into(),
            names: Vec::new(),
            bit,
        };
        for index in 0..inputs {
            let values: Vec<_> = (0..SAMPLES).map(|_| writer.number()).collect();
            writer
                .names
                .push(writer.term(format!("t{index}"), |i| values[i].clone()));
        }
        let elements = writer.names.clone();
        let body: String = (0..lines).map(|_| writer.line()).collect();
        let mut results = vec![writer.names.last().unwrap().clone()];
        results.extend((1..outputs).map(|_| writer.names.choose(&mut writer.rng).unwrap().clone()));
        let list = |stem, count| {
            (0..count)
                .map(|i| format!("{stem}{i}"))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let head = format!(
            "formula f{seed}(c: bit, {}) -> ({})\n",
            list("t", inputs),
            list("r", outputs)
        );
        let tail = results
            .iter()
            .enumerate()
            .map(|(i, term)| format!("    r{i} = {}\n", term.0));
        Case {
            text: head + &body + &tail.collect::<String>(),
            elements,
            bit: writer.bit,
            results,
        }
    }

    /// The file of these formulas.
    pub fn file(cases: &[Case]) -> String {
        cases
            .iter()
            .map(|case| &case.text[..])
            .chain([HELPER])
            .collect()
    }

    /// Runs the portable program and the machine code of the library's formula with this index.
    pub fn test(&self, manifest: &Manifest, index: usize) {
        let (r, function) = (&manifest.layout.representation, &manifest.formulas[index]);
        let written = manifest.written().unwrap().swap_remove(index).written;
        let (program, signature) = (function.portable.program(r, &written), written.signature(r));
        let outputs = self.results.len();
        for sample in 0..SAMPLES {
            let residue = |term: &Term| UBig::try_from(term.1[sample].clone()).unwrap();
            let mut inputs = vec![self.bit[sample]];
            inputs.extend(
                self.elements
                    .iter()
                    .flat_map(|term| r.encode(&residue(term))),
            );
            let mut runs = vec![program.run(&inputs)];
            // Output i is the element after i, or the one after that.
            let elements = outputs + 1 + sample % 2..signature.parameters.len();
            let aliases: Vec<_> = (0..outputs).zip(elements).collect();
            for code in function
                .assembly
                .iter()
                .filter(|code| search::host_runs(&code.target))
            {
                let routine = search::Executable::new(&code.routine, code.target.abi).unwrap();
                runs.push(routine.call(&signature, &inputs));
                runs.push(routine.call_aliased(&signature, &inputs, &aliases));
            }
            for limbs in runs {
                let found: Vec<_> = limbs
                    .chunks(r.limbs())
                    .map(|x| r.is_valid(x).then(|| r.decode(x)))
                    .collect();
                let expected: Vec<_> = self
                    .results
                    .iter()
                    .map(|term| Some(residue(term)))
                    .collect();
                assert_eq!(found, expected, "{} in {}", self.text, manifest.layout);
            }
        }
    }
}
